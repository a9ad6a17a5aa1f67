//! The winners that one screen of the stage shows.

use crate::features::lotteries::rows::spotlight::Spotlight;
use crate::features::lotteries::views::board::{Board, PrizeResult};
use crate::features::lotteries::views::roster::Entrant;

/// More could not be read from the back of a room.
pub const MOST_ON_SCREEN: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Winners who are news, and so come after a drum roll.
    Reveal,
    OnePrize,
    Everyone,
    Rehearsal,
}

pub struct Scene {
    pub kind: Kind,
    pub groups: Vec<Group>,
    pub in_place_of: Option<Entrant>,
    /// From 1.
    pub screen: usize,
    pub screens: usize,
}

pub struct Group {
    pub prize: usize,
    pub winners: Vec<Entrant>,
}

impl Scene {
    pub fn of_spotlight(board: &Board, spotlight: &Spotlight) -> Self {
        let prize = &board.prizes[spotlight.prize];
        let mut group = Group::of(prize);
        group
            .winners
            .retain(|winner| spotlight.winners.contains(&winner.number));
        let mut replaced = prize.changes.iter().map(|change| &change.out);
        let in_place_of = replaced
            .find(|out| Some(out.number) == spotlight.in_place_of)
            .cloned();
        Self {
            in_place_of,
            ..Self::new(Kind::Reveal, vec![group])
        }
    }

    pub fn of_prize(prize: &PrizeResult) -> Self {
        Self::new(Kind::OnePrize, vec![Group::of(prize)])
    }

    /// `None` before the first reveal.
    pub fn of_everyone(board: &Board) -> Option<Self> {
        let groups: Vec<_> = board
            .prizes
            .iter()
            .filter(|prize| prize.has_begun())
            .map(Group::of)
            .collect();
        (!groups.is_empty()).then(|| Self::new(Kind::Everyone, groups))
    }

    pub fn rehearsal(board: &Board, pretenders: &[Entrant]) -> Self {
        let mut pool = pretenders.iter().cloned();
        let pretend = |prize: &PrizeResult| Group {
            prize: prize.index,
            winners: pool.by_ref().take(prize.count).collect(),
        };
        let groups = board
            .prizes
            .iter()
            .map(pretend)
            .filter(|group| !group.winners.is_empty());
        Self::new(Kind::Rehearsal, groups.collect())
    }

    fn new(kind: Kind, groups: Vec<Group>) -> Self {
        Self {
            kind,
            groups,
            in_place_of: None,
            screen: 1,
            screens: 1,
        }
    }

    /// Keeps only those on that screen, or on the nearest that there is.
    pub fn turned_to(mut self, screen: usize) -> Self {
        self.screens = self.size().div_ceil(MOST_ON_SCREEN).max(1);
        self.screen = screen.clamp(1, self.screens);
        if self.screens > 1 {
            let mut screen_of_each = (0..).map(|place| place / MOST_ON_SCREEN + 1);
            for group in &mut self.groups {
                group
                    .winners
                    .retain(|_| screen_of_each.next() == Some(self.screen));
            }
            self.groups.retain(|group| !group.winners.is_empty());
        }
        self
    }

    pub fn size(&self) -> usize {
        self.groups.iter().map(|group| group.winners.len()).sum()
    }

    /// The prize that the scene is about, unless it is about them all.
    pub fn prize(&self) -> Option<usize> {
        let group = self
            .groups
            .first()
            .filter(|_| matches!(self.kind, Kind::Reveal | Kind::OnePrize));
        group.map(|group| group.prize)
    }
}

impl Group {
    fn of(prize: &PrizeResult) -> Self {
        Self {
            prize: prize.index,
            winners: prize
                .holders
                .iter()
                .map(|holder| holder.who.clone())
                .collect(),
        }
    }
}
