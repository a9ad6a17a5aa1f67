//! What one diner's visits to one place count for. It is pure.

use super::figure::Figure;
use crate::base::calendar::{Day, Month};

const CAME_BACK_WITHIN_DAYS: i64 = 30;
/// A visit can change the figures only of months that begin, and by way of visits that lie, within so many days of it.
pub const DAYS_THAT_MATTER: i64 = CAME_BACK_WITHIN_DAYS + 31;

/// Each stands for one in that month's figure.
pub fn part_in_figures(mut days: Vec<Day>) -> Vec<(Month, Figure)> {
    days.sort_unstable();
    let (mut parts, mut last_month) = (Vec::new(), None);
    for (position, day) in days.iter().enumerate() {
        let month = day.month();
        parts.push((month, Figure::Visits));
        if last_month == Some(month) {
            continue;
        }
        last_month = Some(month);
        parts.push((month, Figure::Visitors));
        if days
            .get(position + 1)
            .is_some_and(|next| *next <= day.plus(CAME_BACK_WITHIN_DAYS))
        {
            parts.push((month, Figure::CameBack));
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Day 0 is 1 January.
    fn months_of(figure: Figure, days: &[i64]) -> Vec<String> {
        let parts = part_in_figures(days.iter().copied().map(Day).collect());
        let of_figure = parts.into_iter().filter(|(_, counted)| *counted == figure);
        of_figure.map(|(month, _)| month.to_string()).collect()
    }

    #[test]
    fn a_return_counts_for_the_month_of_the_first_visit_and_only_within_thirty_days() {
        assert_eq!(
            months_of(Figure::Visitors, &[40, 10, 11]),
            ["1970-01", "1970-02"]
        );
        assert_eq!(months_of(Figure::CameBack, &[10, 40]), ["1970-01"]);
        assert_eq!(months_of(Figure::CameBack, &[10, 41, 42]), ["1970-02"]);
    }
}
