//! Holds the winners that a page announces against the proof.

use std::collections::HashSet;

use scraper::{ElementRef, Html, Selector};

use super::record::{Number, Proof};

/// What a page that contradicts nothing has shown.
#[derive(Debug, PartialEq)]
pub enum Agreement {
    Everyone,
    Some {
        shown: usize,
        of: usize,
    },
    /// As from an older server.
    NoNumbers,
}

#[derive(Debug, thiserror::Error)]
pub enum Contradiction {
    #[error("it names number {0:?} as a winner, and by the proof they do not hold that prize")]
    FalseWinner(String),
    #[error("it leaves out number {0}, who holds a prize by the proof")]
    LeftOut(Number),
}

/// `html` is every page of the list, end to end.
pub fn check(html: &str, proof: &Proof) -> Result<Agreement, Contradiction> {
    let page = Html::parse_document(html);
    let holders_of = |prize| proof.holders(prize).map(move |number| (prize, number));
    let mut unseen: HashSet<(usize, Number)> =
        (0..proof.winners.len()).flat_map(holders_of).collect();
    let of = unseen.len();
    for winner in page.select(&selector("[data-number]")) {
        let claimed = winner.attr("data-number").unwrap_or_default();
        let mut prizes = prize_above(winner).map_or(0..=proof.winners.len(), |prize| prize..=prize);
        if !claimed
            .parse()
            .is_ok_and(|number| prizes.any(|prize| unseen.remove(&(prize, Number(number)))))
        {
            return Err(Contradiction::FalseWinner(claimed.to_owned()));
        }
    }
    let claims_everyone = page
        .select(&selector("[data-holders=all], [data-holders=paged]"))
        .next()
        .is_some();
    match unseen.iter().min() {
        None => Ok(Agreement::Everyone),
        Some((_, number)) if claims_everyone => Err(Contradiction::LeftOut(*number)),
        Some(_) if unseen.len() == of => Ok(Agreement::NoNumbers),
        Some(_) => Ok(Agreement::Some {
            shown: of - unseen.len(),
            of,
        }),
    }
}

pub fn has_more_winners(html: &str) -> bool {
    Html::parse_document(html)
        .select(&selector("[data-more-winners]"))
        .next()
        .is_some()
}

fn prize_above(winner: ElementRef) -> Option<usize> {
    let mut around = winner.ancestors().filter_map(ElementRef::wrap);
    around.find_map(|element| element.attr("data-prize")?.parse().ok())
}

fn selector(css: &'static str) -> Selector {
    Selector::parse(css).expect("the selector is valid")
}
