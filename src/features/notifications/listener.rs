//! Which events are news, and to whom.

use super::stale_news::ClearOpenings;
use super::standing::{self, Standing};
use super::{News, inbox};
use crate::base::error::Result;
use crate::base::event::Event;
use crate::store::Tx;

/// News for a whole audience, such as a lottery's entrants, is sent by the feature that knows the audience.
pub fn hear(tx: &mut Tx, events: &[Event]) -> Result<()> {
    let (mut news, mut changes, mut wins) = (Vec::new(), Vec::new(), Vec::new());
    let mut deleted_replies = Vec::new();
    for event in events {
        match *event {
            Event::Followed {
                fan,
                star,
                is_approved: true,
                ..
            } => changes.push((fan, News::RequestApproved(star), Standing::Done)),
            // A first follow has no earlier news to look for.
            Event::Followed {
                fan,
                star,
                is_first: true,
                ..
            } => news.push((star, News::NewFan(fan))),
            Event::Followed { fan, star, .. } => {
                changes.push((star, News::NewFan(fan), Standing::Done))
            }
            Event::Unfollowed { fan, star } => {
                changes.push((star, News::NewFan(fan), Standing::Undone));
                changes.push((fan, News::RequestApproved(star), Standing::Undone));
            }
            Event::FanRequested { fan, star } => {
                changes.push((star, News::FanRequested(fan), Standing::Done))
            }
            Event::FanRequestEnded { fan, star } => {
                changes.push((star, News::FanRequested(fan), Standing::Undone))
            }
            // If that fan comes back, it is news at once.
            Event::FanRemoved { fan, star } => {
                inbox::retract(tx, star, News::NewFan(fan))?;
                inbox::retract(tx, star, News::FanRequested(fan))?;
            }
            Event::Blocked { diner, other } => inbox::withdraw_all_between(tx, diner, other)?,
            Event::LikesChanged {
                note,
                author,
                latest,
            } => {
                changes.push((
                    author,
                    News::Liked(note),
                    latest.map_or(Standing::Undone, Standing::Since),
                ));
            }
            Event::Replied { reply, writer, to } => {
                news.push((to, News::Replied { reply, writer }))
            }
            Event::VoucherExpiring { voucher, diner, .. } => {
                news.push((diner, News::VoucherExpiring(voucher)))
            }
            Event::WebhookDied { webhook, admin } => news.push((admin, News::WebhookDied(webhook))),
            Event::ReplyDeleted(reply) => deleted_replies.push(reply),
            Event::NoteDeleted { note, author } => inbox::retract(tx, author, News::Liked(note))?,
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
    inbox::retract_replies(tx, &deleted_replies)?;
    standing::change(tx, &changes)?;
    // One notification tells of all a diner's prizes in a lottery.
    Ok(inbox::renew(tx, &wins)?)
}
