//! Which events are news, and to whom.

use super::stale_news::ClearOpenings;
use super::{News, inbox};
use crate::base::error::Result;
use crate::base::event::Event;
use crate::store::Tx;

/// News for a whole audience, such as a lottery's entrants, is sent by the feature that knows the audience.
pub fn hear(tx: &mut Tx, events: &[Event]) -> Result<()> {
    let (mut news, mut likes, mut wins) = (Vec::new(), Vec::new(), Vec::new());
    for event in events {
        match *event {
            // Only a first follow or like is news, so toggling cannot pester anyone.
            Event::Followed {
                fan,
                star,
                is_first: true,
            } => news.push((star, News::NewFan(fan))),
            Event::Liked {
                note,
                author,
                diner,
                is_first: true,
            } if diner != author => {
                let like = (author, News::Liked(note));
                if !likes.contains(&like) {
                    likes.push(like);
                }
            }
            Event::FanRemoved { fan, star } => inbox::retract(tx, star, News::NewFan(fan))?,
            Event::LastLikeWithdrawn { note, author } | Event::NoteDeleted { note, author } => {
                inbox::retract(tx, author, News::Liked(note))?;
            }
            Event::ContentRemoved { removal, owner } => news.push((owner, News::Removed(removal))),
            Event::VisitVoided { diner, place, .. } => news.push((diner, News::VisitVoided(place))),
            Event::FriendBrought { friend, inviter } => {
                news.push((inviter, News::FriendJoined(friend)))
            }
            Event::EntryStruck { lottery, diner } => news.push((diner, News::Struck(lottery))),
            Event::Closed(lottery) | Event::Cancelled(lottery) => {
                ClearOpenings::start(tx, lottery)?
            }
            Event::Awarded { lottery, diner, .. } => wins.push((diner, News::Won(lottery))),
            Event::WinnerReplaced {
                lottery,
                out,
                successor: None,
            } => news.push((out, News::PrizeWithdrawn(lottery))),
            Event::WinnerReplaced {
                lottery,
                out,
                successor: Some(successor),
            } => {
                news.push((out, News::Replaced(lottery)));
                inbox::retract(tx, successor, News::Lost(lottery))?;
            }
            _ => {}
        }
    }
    inbox::notify_each(tx, &news)?;
    // One notification tells of all a note's likes, and one of all a diner's prizes in a lottery.
    inbox::renew(tx, &likes)?;
    Ok(inbox::renew(tx, &wins)?)
}
