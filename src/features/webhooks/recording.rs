//! Turns what a transaction announced into events for other programs, in that same transaction.

use std::collections::{HashMap, HashSet};

use super::kind::EventKind;
use super::log::{self, Happening};
use super::webhook;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::features::accounts::diner;
use crate::features::keys::key::{self, Owner};
use crate::store::Tx;
use crate::store::sql::visibility::Status;

pub(super) fn record(tx: &mut Tx, announced: &[Event]) -> Result<()> {
    let is_import = |event: &Event| matches!(event, Event::Imported(_));
    // A million rows would be read by nobody: a program that starts later reads the whole list first.
    let skips_imports = announced.iter().any(is_import) && !has_readers(tx)?;
    let heard = announced
        .iter()
        .filter(|event| !(skips_imports && is_import(event)));
    let happenings: Vec<_> = heard.filter_map(happening_of).collect();
    if happenings.is_empty() {
        return Ok(());
    }
    let named: Vec<_> = happenings.iter().filter_map(|what| what.diner_id).collect();
    let members = diner::statuses_of_people(tx.sql, &named)?;
    let news = settle(happenings, &members);
    let erasures = news
        .iter()
        .filter(|what| what.kind == EventKind::MemberErased);
    for diner in erasures.filter_map(|what| what.diner_id) {
        log::erase_about(tx, diner)?;
    }
    log::append(tx, &news)?;
    webhook::wake_couriers(tx);
    Ok(())
}

fn has_readers(tx: &mut Tx) -> Result<bool> {
    Ok(!webhook::all(tx.sql)?.is_empty() || !key::of_owner(tx.sql, Owner::Site)?.is_empty())
}

fn about(kind: EventKind, diner: impl Into<Option<DinerId>>) -> Happening {
    Happening {
        kind,
        diner_id: diner.into(),
        place_id: None,
        lottery_id: None,
        day: None,
    }
}

fn happening_of(event: &Event) -> Option<Happening> {
    Some(match *event {
        Event::BecameMember(diner) | Event::Imported(diner) => {
            about(EventKind::MemberJoined, diner)
        }
        Event::MemberChanged(diner) => about(EventKind::MemberChanged, diner),
        Event::MemberLeft(diner) => about(EventKind::MemberErased, diner),
        Event::Visited { diner, place, day } => Happening {
            place_id: Some(place),
            day: Some(day),
            ..about(EventKind::VisitRecorded, diner)
        },
        Event::VisitVoided { diner, place, day } => Happening {
            place_id: Some(place),
            day: Some(day),
            ..about(EventKind::VisitVoided, diner)
        },
        Event::VoucherUsed { diner, place } => Happening {
            place_id: Some(place),
            ..about(EventKind::VoucherRedeemed, diner)
        },
        Event::PrizeHandedOver {
            lottery,
            host,
            diner,
        } => Happening {
            place_id: Some(host),
            lottery_id: Some(lottery),
            ..about(EventKind::VoucherRedeemed, diner)
        },
        Event::AllRevealed(lottery) => Happening {
            lottery_id: Some(lottery),
            ..about(EventKind::LotteryDrawn, None)
        },
        _ => return None,
    })
}

/// Keeps what is news as the transaction ends. `members` has those who are then on the list of members.
fn settle(all: Vec<Happening>, members: &HashMap<DinerId, Status>) -> Vec<Happening> {
    let joining = all
        .iter()
        .filter(|what| what.kind == EventKind::MemberJoined);
    let joined: HashSet<_> = joining.filter_map(|what| what.diner_id).collect();
    let (mut changed, mut news) = (HashSet::new(), Vec::new());
    for mut what in all {
        let Some(diner) = what.diner_id else {
            news.push(what);
            continue;
        };
        let is_news = match (what.kind, members.get(&diner)) {
            // A new place was never on the list.
            (EventKind::MemberErased, _) => !joined.contains(&diner),
            (_, None) => false,
            (EventKind::MemberChanged, _) => !joined.contains(&diner) && changed.insert(diner),
            // Whoever is only invited will join by accepting.
            (EventKind::MemberJoined, Some(status)) if *status != Status::Active => {
                what.kind = EventKind::MemberChanged;
                true
            }
            _ => true,
        };
        if is_news {
            news.push(what);
        }
    }
    news
}
