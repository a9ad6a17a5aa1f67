//! What is counted.

use std::ops::{AddAssign, Index};

use crate::base::columns::enum_column;
use crate::web::site::Site;

enum_column! {
    Figure { Joined = 0, AgreedToOffers = 1, Entered = 2, Visits = 3, Visitors = 4, CameBack = 5, VouchersGiven = 6, VouchersUsed = 7 }
}

/// Catalogue keys, and a spreadsheet's header.
pub struct FigureNames {
    pub label: &'static str,
    pub meaning: &'static str,
    pub column: &'static str,
}

impl Figure {
    pub const ALL: [Self; 8] = [
        Self::Joined,
        Self::AgreedToOffers,
        Self::Entered,
        Self::Visits,
        Self::Visitors,
        Self::CameBack,
        Self::VouchersGiven,
        Self::VouchersUsed,
    ];

    /// Those that can be above zero there.
    pub fn of_site(site: &Site) -> Vec<Self> {
        let is_in_use = |figure: &Self| match figure {
            Self::Joined | Self::AgreedToOffers | Self::Entered => true,
            Self::Visits | Self::Visitors | Self::CameBack => site.has_places,
            Self::VouchersGiven | Self::VouchersUsed => site.choices.has_wallets,
        };
        Self::ALL.into_iter().filter(is_in_use).collect()
    }

    pub fn names(self) -> FigureNames {
        let (label, meaning, column) = match self {
            Self::Joined => ("figure-joined", "meaning-joined", "joined"),
            Self::AgreedToOffers => ("figure-agreed", "meaning-agreed", "agreed_to_offers"),
            Self::Entered => ("figure-entered", "meaning-entered", "entered"),
            Self::Visits => ("figure-visits", "meaning-visits", "visits"),
            Self::Visitors => ("figure-visitors", "meaning-visitors", "visited"),
            Self::CameBack => ("figure-came-back", "meaning-came-back", "came_back"),
            Self::VouchersGiven => ("figure-given", "meaning-given", "vouchers_given"),
            Self::VouchersUsed => ("figure-used", "meaning-used", "vouchers_used"),
        };
        FigureNames {
            label,
            meaning,
            column,
        }
    }
}

/// A number for each figure.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Figures([i64; Figure::ALL.len()]);

impl Figures {
    pub fn is_blank(&self) -> bool {
        *self == Self::default()
    }
}

impl Index<Figure> for Figures {
    type Output = i64;

    fn index(&self, figure: Figure) -> &i64 {
        &self.0[figure as usize]
    }
}

impl AddAssign<(Figure, i64)> for Figures {
    fn add_assign(&mut self, (figure, more): (Figure, i64)) {
        self.0[figure as usize] += more;
    }
}
