//! The winners that one screen of the stage shows.

use crate::features::lotteries::rows::spotlight::Spotlight;
use crate::features::lotteries::views::board::{Board, PrizeResult};
use crate::features::lotteries::views::roster::Entrant;

/// More could not be read from the back of a room.
pub const MOST_ON_SCREEN: usize = 40;
/// Each takes a heading's room, however few its winners.
const MOST_PRIZES_ON_SCREEN: usize = 6;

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
        let mut screens = screenfuls(self.groups);
        self.screens = screens.len();
        self.screen = screen.clamp(1, self.screens);
        self.groups = screens.swap_remove(self.screen - 1);
        self
    }

    pub fn size(&self) -> usize {
        self.groups.iter().map(|group| group.winners.len()).sum()
    }

    /// The prize that the scene is about, unless it is about them all.
    pub fn prize(&self) -> Option<usize> {
        match self.kind {
            Kind::Reveal | Kind::OnePrize => self.groups.first().map(|group| group.prize),
            _ => None,
        }
    }
}

/// There is always one. A prize's winners may run on to the next.
fn screenfuls(groups: Vec<Group>) -> Vec<Vec<Group>> {
    let (mut screens, mut screen, mut room) = (Vec::new(), Vec::new(), MOST_ON_SCREEN);
    for Group { prize, winners } in groups {
        let mut waiting = winners.into_iter();
        loop {
            if room == 0 || screen.len() == MOST_PRIZES_ON_SCREEN {
                screens.push(std::mem::take(&mut screen));
                room = MOST_ON_SCREEN;
            }
            let winners: Vec<_> = waiting.by_ref().take(room).collect();
            room -= winners.len();
            screen.push(Group { prize, winners });
            if waiting.len() == 0 {
                break;
            }
        }
    }
    screens.push(screen);
    screens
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
