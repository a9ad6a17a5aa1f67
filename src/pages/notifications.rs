//! The notifications page. Those that it shows become read.

use std::collections::HashMap;

use actix_web::web::Query;
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::Result;
use crate::base::i18n::message;
use crate::base::ids::{DinerId, LotteryId, NoteId, ReplyId, VoucherId};
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::Viewer;
use crate::features::accounts::summary::{DinerGroup, Summaries};
use crate::features::announcements::announcement;
use crate::features::follows::rows::{self, DinerRow};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::rows::awards::{self, Award};
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::views::consolation::{self, Consolation};
use crate::features::moderation::removals::{self, Removal};
use crate::features::notes::access::Onlooker;
use crate::features::notes::cards::{self, NoteCard};
use crate::features::notes::replies::{Reply, reply};
use crate::features::notes::{Note, likes, note, prose};
use crate::features::notifications::News;
use crate::features::notifications::inbox::{self, Notification};
use crate::features::vouchers::claim::Claim;
use crate::features::vouchers::{Voucher, voucher};
use crate::services::presses::{Answer, Press};
use crate::store::Reader;
use crate::web::{Db, Form, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "home/notifications.html")]
struct NotificationsPage<'a> {
    f: &'a Frame,
    page: Page<Notification>,
    subjects: Subjects,
    /// On other pages.
    has_more_unread: bool,
}

/// Whom and what the page's notifications are about.
struct Subjects {
    diners: Vec<DinerRow>,
    lotteries: HashMap<LotteryId, Lottery>,
    hosts: Summaries,
    consolations: HashMap<LotteryId, Consolation>,
    /// The viewer's, in those lotteries.
    awards: Vec<Award>,
    removals: Vec<Removal>,
    vouchers: Vec<Voucher>,
    replies: Vec<(Reply, Note)>,
    /// Places' notes, which are for everyone.
    announced: Vec<Note>,
    /// The viewer's own, each with those who like it.
    notes: Vec<(NoteCard, DinerGroup)>,
}

#[get("/notifications")]
pub async fn view(f: Frame, me: Viewer, Query(cursor): Query<Cursor>, store: Db) -> PageResult {
    let found = store.read(move |db| {
        let page = inbox::page(db.sql, me.id, cursor)?;
        Ok((Subjects::load(db, me.id, &page.items)?, page))
    });
    let (subjects, mut page) = found.await?;
    let unread: Vec<i64> = page
        .items
        .iter()
        .filter(|item| !item.is_read)
        .map(|item| item.id)
        .collect();
    if !unread.is_empty() {
        let still_unread = store.write(move |tx| {
            inbox::mark_read(tx, &unread)?;
            Ok(inbox::unread(tx.sql, me.id)?)
        });
        f.set_unread(inbox::badge(still_unread.await?));
    }
    page.items.retain(|item| subjects.still_stands(&item.news));
    // What was new when the page was opened stays marked through a press on it.
    let still_new = f.pinned_rows();
    for item in &mut page.items {
        item.is_read &= !still_new.contains(item.id);
    }
    f.pin(
        &page
            .items
            .iter()
            .filter(|item| !item.is_read)
            .map(|item| item.id)
            .collect(),
    );
    let has_more_unread = f
        .masthead()
        .is_some_and(|masthead| !masthead.unread.is_empty());
    show(&NotificationsPage {
        f: &f,
        page,
        subjects,
        has_more_unread,
    })
}

#[derive(Deserialize)]
struct NewestSeen {
    through: i64,
}

#[post("/notifications/read")]
pub async fn mark_all_read(press: Press, me: Viewer, Form(sent): Form<NewestSeen>) -> PageResult {
    let marked = press.write(move |tx| {
        inbox::mark_all_read(tx, me.id, sent.through)?;
        Ok(Answer::new(message("notice-all-read"), "/notifications"))
    });
    marked.await
}

impl Subjects {
    fn load(db: &mut Reader, me: DinerId, notifications: &[Notification]) -> Result<Self> {
        let (mut diners, mut lotteries) = (Vec::new(), Vec::new());
        let (mut notes, mut removed) = (Vec::new(), Vec::new());
        let (mut vouchers, mut replies, mut announced) = (Vec::new(), Vec::new(), Vec::new());
        for notification in notifications {
            match notification.news {
                News::NewFan(diner)
                | News::FanRequested(diner)
                | News::RequestApproved(diner)
                | News::FriendJoined(diner)
                | News::VisitVoided(diner) => diners.push(diner),
                News::WebhookDied(_) => {}
                News::Removed(removal) => removed.push(removal),
                News::VoucherExpiring(voucher) => vouchers.push(voucher),
                News::Liked(note) => notes.push(note),
                News::Announced { note, place } => {
                    announced.push(note);
                    diners.push(place);
                }
                News::Replied { reply, writer } => {
                    replies.push(reply);
                    diners.push(writer);
                }
                News::EntriesClosed(id)
                | News::Won(id)
                | News::Cancelled(id)
                | News::Replaced(id)
                | News::Lost(id)
                | News::PrizeWithdrawn(id)
                | News::Struck(id)
                | News::Opened(id) => lotteries.push(id),
            }
        }
        let found = lottery::by_id(db.sql, lotteries.iter().copied())?;
        let is_lost = |lottery: &&Lottery| {
            notifications
                .iter()
                .any(|item| item.news == News::Lost(lottery.id))
        };
        let lost: Vec<_> = found.values().filter(is_lost).collect();
        Ok(Self {
            consolations: consolation::for_each(db, me, &lost)?,
            diners: rows::load(db, Some(me), &diners)?,
            removals: removals::by_id(db.sql, &removed)?,
            vouchers: voucher::by_id(db.sql, &vouchers)?,
            replies: reply::those_readable(db.sql, &replies, me)?,
            announced: note::by_id_unchecked(db.sql, &announced)?,
            notes: with_likers(db, me, &notes)?,
            awards: if lotteries.is_empty() {
                Vec::new()
            } else {
                awards::of_diner_in(db.sql, me, &lotteries)?
            },
            hosts: Summaries::recall(db, found.values().map(|lottery| lottery.plan.host))?,
            lotteries: found,
        })
    }

    fn prizes_won(&self, id: &LotteryId) -> String {
        let won = self.awards.iter().filter(|award| award.lottery_id == *id);
        let names =
            won.filter_map(|award| Some(self.lotteries.get(id)?.plan.prize_name(award.prize)));
        names.collect::<Vec<_>>().join(" + ")
    }

    fn note(&self, id: &NoteId) -> Option<&(NoteCard, DinerGroup)> {
        self.notes.iter().find(|(card, _)| card.note.id == *id)
    }

    /// A suspension, or a change in who may read a note, hides a like or a reply and leaves its news.
    fn still_stands(&self, news: &News) -> bool {
        match news {
            News::Liked(id) => self.note(id).is_some(),
            News::Announced { note, .. } => self.announced(note).is_some(),
            News::Replied { reply, .. } => self.reply(reply).is_some(),
            _ => true,
        }
    }

    fn announced(&self, id: &NoteId) -> Option<&Note> {
        self.announced.iter().find(|note| note.id == *id)
    }

    fn reply(&self, id: &ReplyId) -> Option<&(Reply, Note)> {
        self.replies.iter().find(|(reply, _)| reply.id == *id)
    }

    fn voucher(&self, id: &VoucherId) -> Option<&Voucher> {
        self.vouchers.iter().find(|voucher| voucher.id == *id)
    }

    fn removal(&self, id: &i64) -> Option<&Removal> {
        self.removals.iter().find(|removal| removal.id == *id)
    }

    fn diner(&self, id: &DinerId) -> Option<&DinerRow> {
        self.diners.iter().find(|row| row.summary.id == *id)
    }
}

fn with_likers(
    db: &mut Reader,
    me: DinerId,
    ids: &[NoteId],
) -> Result<Vec<(NoteCard, DinerGroup)>> {
    let (notes, mut found) = (note::by_id_unchecked(db.sql, ids)?, Vec::new());
    for card in cards::load(db, Onlooker::Diner(me), notes)? {
        let latest = likes::latest_news(db.sql, card.note.id, me)?;
        let latest: Vec<_> = latest.into_iter().map(|(liker, _)| liker).collect();
        let total = (card.likes as usize)
            .saturating_sub(card.is_liked.into())
            .max(latest.len());
        if let Some(likers) = DinerGroup::new(&latest, &Summaries::recall(db, latest.clone())?) {
            found.push((card, DinerGroup { total, ..likers }));
        }
    }
    Ok(found)
}
