//! What verbs announce. A feature that cares for an event declares a listener, so no verb names another feature.

use super::calendar::Day;
use super::clock::Moment;
use super::ids::{DinerId, LotteryId, NoteId, ReplyId, VoucherId};
use super::source::Source;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// By making an account, or by accepting an invitation.
    Joined {
        diner: DinerId,
        place: Option<DinerId>,
        source: Source,
        /// Only for a new account.
        brought_by: Option<DinerId>,
    },
    /// In any way but an import, by command too. A new place's account is one until it becomes the place.
    BecameMember(DinerId),
    Imported(DinerId),
    /// In something that the list of members has.
    MemberChanged(DinerId),
    /// The account is erased, or has become a place.
    MemberLeft(DinerId),
    /// A newcomer whom the inviter brought is no second account of a mailbox, as far as is known yet.
    FriendBrought {
        friend: DinerId,
        inviter: DinerId,
    },
    AddressConfirmed(DinerId),
    /// In her own words, and not a list's.
    OffersAgreed(DinerId),
    OffersWithdrawn {
        diner: DinerId,
        agreed_at: Moment,
    },
    /// The diner was hidden, or a hidden one is shown.
    VisibilityChanged {
        diner: DinerId,
        is_visible: bool,
    },

    /// By a new password, a suspension or a command. Whatever was got with the old password must end too.
    SignedOutEverywhere(DinerId),

    /// A diner has shown that an invited record is theirs. It is about to be erased.
    RecordClaimed {
        record: DinerId,
        by: DinerId,
    },

    Followed {
        fan: DinerId,
        star: DinerId,
        /// The fan has never followed them before.
        is_first: bool,
        /// The star has just approved it.
        is_approved: bool,
    },
    /// By the link in a letter, which may have announced `note`.
    Unsubscribed {
        diner: DinerId,
        note: Option<NoteId>,
    },
    FanRequested {
        fan: DinerId,
        star: DinerId,
    },
    /// It was approved, declined or taken back.
    FanRequestEnded {
        fan: DinerId,
        star: DinerId,
    },
    Unfollowed {
        fan: DinerId,
        star: DinerId,
    },
    Blocked {
        diner: DinerId,
        other: DinerId,
    },
    /// By the star, who may also have blocked them.
    FanRemoved {
        fan: DinerId,
        star: DinerId,
    },

    /// A like came or went. `latest` is when the newest one that is news to the author counts from, if there is any.
    LikesChanged {
        note: NoteId,
        author: DinerId,
        latest: Option<Moment>,
    },
    /// One for each diner whom the reply answers.
    Replied {
        reply: ReplyId,
        writer: DinerId,
        to: DinerId,
    },
    ReplyDeleted(ReplyId),
    /// It is about to be, so what refers to it is still there.
    NoteDeleted {
        note: NoteId,
        author: DinerId,
    },
    /// An admin removed something that `owner` answers for. `removal` is the id of its record.
    ContentRemoved {
        removal: i64,
        owner: DinerId,
    },

    /// `day` is on the place's clock.
    Visited {
        diner: DinerId,
        place: DinerId,
        day: Day,
    },
    VisitVoided {
        diner: DinerId,
        place: DinerId,
        day: Day,
    },
    /// `place` is whoever gave it, wherever it is used.
    VoucherGiven {
        diner: DinerId,
        place: DinerId,
    },
    VoucherUsed {
        diner: DinerId,
        place: DinerId,
    },
    VoucherExpiring {
        voucher: VoucherId,
        diner: DinerId,
        place: DinerId,
    },
    VoucherTakenBack {
        diner: DinerId,
        place: DinerId,
        given_at: Moment,
    },

    Opened(LotteryId),
    EntryStruck {
        lottery: LotteryId,
        diner: DinerId,
    },
    Closed(LotteryId),
    /// A win of a diner's is revealed. Guests' wins are not announced.
    Awarded {
        award: i64,
        lottery: LotteryId,
        diner: DinerId,
    },
    /// `diner` is `None` for a guest.
    PrizeHandedOver {
        lottery: LotteryId,
        host: DinerId,
        diner: Option<DinerId>,
    },
    /// The last winner is revealed.
    AllRevealed(LotteryId),
    /// `successor` is `None` if nobody was left to take the prize.
    WinnerReplaced {
        lottery: LotteryId,
        out: DinerId,
        successor: Option<DinerId>,
    },
    Cancelled(LotteryId),

    /// Once for each admin who is to hear of it.
    WebhookDied {
        webhook: i64,
        admin: DinerId,
    },
}
