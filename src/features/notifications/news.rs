//! What a notification tells of, and how that is stored.

use diesel::prelude::*;
use serde::Serialize;

use crate::base::columns::enum_column;
use crate::base::ids::{DinerId, LotteryId, NoteId, ReplyId, VoucherId};
use crate::store::sql::schema::notifications;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    NewFan(DinerId),
    EntriesClosed(LotteryId),
    Won(LotteryId),
    Cancelled(LotteryId),
    Replaced(LotteryId),
    Lost(LotteryId),
    /// As `Replaced`, with nobody left to take the prize.
    PrizeWithdrawn(LotteryId),
    /// The organiser struck their entry.
    Struck(LotteryId),
    /// By a place that the diner follows.
    Opened(LotteryId),
    /// One for a note, however many like it.
    Liked(NoteId),
    /// With the id of the record of what an admin removed.
    Removed(i64),
    VoucherExpiring(VoucherId),
    /// By this place.
    VisitVoided(DinerId),
    /// By a link that the diner shared.
    FriendJoined(DinerId),
    FanRequested(DinerId),
    Replied {
        reply: ReplyId,
        writer: DinerId,
    },
    /// By this diner, whom they had asked to follow.
    RequestApproved(DinerId),
    Announced {
        note: NoteId,
        place: DinerId,
    },
    /// For admins, with its id.
    WebhookDied(i64),
}

enum_column! {
    Kind { NewFan = 0, EntriesClosed = 1, Won = 2, Cancelled = 3, Replaced = 4, Lost = 5, PrizeWithdrawn = 6, Opened = 7, Liked = 8, Removed = 9, Struck = 10, VoucherExpiring = 11, VisitVoided = 12, FriendJoined = 13, FanRequested = 14, RequestApproved = 15, Replied = 16, Announced = 17, WebhookDied = 18 }
}

#[derive(Clone, Copy, Queryable, Selectable, Insertable)]
#[diesel(table_name = notifications, treat_none_as_default_value = false)]
pub struct StoredNews {
    pub kind: Kind,
    /// The diner who caused it. The notification is hidden while they are.
    pub actor_id: Option<DinerId>,
    /// The id of what it is about, in the table that its kind implies.
    pub subject_id: Option<i64>,
}

/// Negated, or every search for the news of a reply or a lottery with the same id would walk past a row for each fan.
pub(super) fn announced_subject(note: NoteId) -> i64 {
    -note.0
}

impl From<News> for StoredNews {
    fn from(news: News) -> Self {
        let about = |kind, subject: i64| Self {
            kind,
            actor_id: None,
            subject_id: Some(subject),
        };
        match news {
            News::NewFan(fan) => Self::caused_by(Kind::NewFan, fan),
            News::EntriesClosed(lottery) => about(Kind::EntriesClosed, lottery.0),
            News::Won(lottery) => about(Kind::Won, lottery.0),
            News::Cancelled(lottery) => about(Kind::Cancelled, lottery.0),
            News::Replaced(lottery) => about(Kind::Replaced, lottery.0),
            News::Lost(lottery) => about(Kind::Lost, lottery.0),
            News::PrizeWithdrawn(lottery) => about(Kind::PrizeWithdrawn, lottery.0),
            News::Struck(lottery) => about(Kind::Struck, lottery.0),
            News::Opened(lottery) => about(Kind::Opened, lottery.0),
            News::Liked(note) => about(Kind::Liked, note.0),
            News::Removed(removal) => about(Kind::Removed, removal),
            News::VoucherExpiring(voucher) => about(Kind::VoucherExpiring, voucher.0),
            News::FriendJoined(friend) => Self::caused_by(Kind::FriendJoined, friend),
            News::FanRequested(fan) => Self::caused_by(Kind::FanRequested, fan),
            News::RequestApproved(star) => Self::caused_by(Kind::RequestApproved, star),
            News::Replied { reply, writer } => Self {
                actor_id: Some(writer),
                ..about(Kind::Replied, reply.0)
            },
            News::Announced { note, place } => Self {
                actor_id: Some(place),
                ..about(Kind::Announced, announced_subject(note))
            },
            News::WebhookDied(webhook) => about(Kind::WebhookDied, webhook),
            News::VisitVoided(place) => Self::caused_by(Kind::VisitVoided, place),
        }
    }
}

impl StoredNews {
    fn caused_by(kind: Kind, actor: DinerId) -> Self {
        Self {
            kind,
            actor_id: Some(actor),
            subject_id: None,
        }
    }

    /// `None` if the row lacks a column that its kind needs.
    pub fn parse(self) -> Option<News> {
        let lottery = self.subject_id.map(LotteryId);
        Some(match self.kind {
            Kind::NewFan => News::NewFan(self.actor_id?),
            Kind::EntriesClosed => News::EntriesClosed(lottery?),
            Kind::Won => News::Won(lottery?),
            Kind::Cancelled => News::Cancelled(lottery?),
            Kind::Replaced => News::Replaced(lottery?),
            Kind::Lost => News::Lost(lottery?),
            Kind::PrizeWithdrawn => News::PrizeWithdrawn(lottery?),
            Kind::Struck => News::Struck(lottery?),
            Kind::Opened => News::Opened(lottery?),
            Kind::Liked => News::Liked(NoteId(self.subject_id?)),
            Kind::Removed => News::Removed(self.subject_id?),
            Kind::VoucherExpiring => News::VoucherExpiring(VoucherId(self.subject_id?)),
            Kind::FriendJoined => News::FriendJoined(self.actor_id?),
            Kind::FanRequested => News::FanRequested(self.actor_id?),
            Kind::RequestApproved => News::RequestApproved(self.actor_id?),
            Kind::Replied => News::Replied {
                reply: ReplyId(self.subject_id?),
                writer: self.actor_id?,
            },
            Kind::Announced => News::Announced {
                note: NoteId(-self.subject_id?),
                place: self.actor_id?,
            },
            Kind::WebhookDied => News::WebhookDied(self.subject_id?),
            Kind::VisitVoided => News::VisitVoided(self.actor_id?),
        })
    }
}
