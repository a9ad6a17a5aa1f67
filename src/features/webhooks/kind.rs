//! The kinds of event that other programs are told of.

use crate::base::columns::{enum_column, integer_column};

enum_column! {
    EventKind {
        MemberJoined = 0,
        MemberChanged = 1,
        MemberErased = 2,
        VisitRecorded = 3,
        VisitVoided = 4,
        VoucherRedeemed = 5,
        LotteryDrawn = 6,
    }
}

impl EventKind {
    pub const ALL: [Self; 7] = [
        Self::MemberJoined,
        Self::MemberChanged,
        Self::MemberErased,
        Self::VisitRecorded,
        Self::VisitVoided,
        Self::VoucherRedeemed,
        Self::LotteryDrawn,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::MemberJoined => "member.joined",
            Self::MemberChanged => "member.changed",
            Self::MemberErased => "member.erased",
            Self::VisitRecorded => "visit.recorded",
            Self::VisitVoided => "visit.voided",
            Self::VoucherRedeemed => "voucher.redeemed",
            Self::LotteryDrawn => "lottery.drawn",
        }
    }

    /// The catalogue key of what it means.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::MemberJoined => "event-member-joined",
            Self::MemberChanged => "event-member-changed",
            Self::MemberErased => "event-member-erased",
            Self::VisitRecorded => "event-visit-recorded",
            Self::VisitVoided => "event-visit-voided",
            Self::VoucherRedeemed => "event-voucher-redeemed",
            Self::LotteryDrawn => "event-lottery-drawn",
        }
    }
}

integer_column! {
    /// A bit for each that was chosen. Choosing none asks for every kind, later ones too.
    Kinds
}

impl Kinds {
    pub const EVERY: Self = Self(0);

    /// `None` if a name is no kind's.
    pub fn of_names(names: &[String]) -> Option<Self> {
        let mut bits = 0;
        for name in names {
            let kind = EventKind::ALL.iter().find(|kind| kind.name() == name)?;
            bits |= 1 << *kind as i64;
        }
        Some(Self(bits))
    }

    pub fn has_chosen(self, kind: &EventKind) -> bool {
        self.0 & (1 << *kind as i64) != 0
    }

    pub fn wants(self, kind: EventKind) -> bool {
        self == Self::EVERY || self.has_chosen(&kind)
    }
}
