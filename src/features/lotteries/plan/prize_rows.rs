//! The prizes of a form, as they are typed.

use crate::base::i18n::{Message, message};
use crate::base::text;
use crate::features::lotteries::proof::record::{MAX_PRIZE_COUNT, MAX_PRIZES, Prize};

const MAX_NAME: usize = 100;

pub struct PrizeRows<'a> {
    pub names: &'a [String],
    pub counts: &'a [String],
}

impl<'a> PrizeRows<'a> {
    pub fn parse(&self) -> Result<Vec<Prize>, Message> {
        let rows = (0..self.names.len().max(self.counts.len())).filter(|row| self.is_used(*row));
        let prizes = rows
            .map(|row| self.prize(row))
            .collect::<Result<Vec<_>, Message>>()?;
        if (1..=MAX_PRIZES).contains(&prizes.len()) {
            Ok(prizes)
        } else {
            Err(message("problem-prizes").number(MAX_PRIZES))
        }
    }

    /// The rows in use and a few more, and then the others, which a page folds away. Each has its number first.
    pub fn shown_and_folded(&self) -> [Vec<(usize, &'a str, &'a str)>; 2] {
        let used = (0..MAX_PRIZES)
            .rfind(|row| self.is_used(*row))
            .map_or(0, |row| row + 1);
        let shown = (used + 1).clamp(3, MAX_PRIZES);
        let numbered = |row: usize| {
            let (name, count) = self.typed(row);
            (row + 1, name, count)
        };
        [0..shown, shown..MAX_PRIZES].map(|rows| rows.map(numbered).collect())
    }

    fn prize(&self, row: usize) -> Result<Prize, Message> {
        let (name, count) = self.typed(row);
        let problem = |key| message(key).with("row", row + 1);
        let name = text::line(name, MAX_NAME)
            .map_err(|_| problem("problem-prize-name").number(MAX_NAME))?;
        let count = text::number(count, 1, MAX_PRIZE_COUNT, 1)
            .map_err(|_| problem("problem-prize-count").number(MAX_PRIZE_COUNT))?;
        Ok(Prize {
            name,
            count: count as usize,
        })
    }

    fn is_used(&self, row: usize) -> bool {
        self.typed(row) != ("", "")
    }

    fn typed(&self, row: usize) -> (&'a str, &'a str) {
        let cell = |column: &'a [String]| column.get(row).map_or("", |cell| cell.trim());
        (cell(self.names), cell(self.counts))
    }
}

/// The names and the counts with which a form starts.
pub fn as_typed(prizes: &[Prize]) -> (Vec<String>, Vec<String>) {
    let row = |prize: &Prize| (prize.name.clone(), prize.count.to_string());
    prizes.iter().map(row).unzip()
}
