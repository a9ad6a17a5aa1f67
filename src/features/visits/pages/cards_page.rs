//! Where stamp cards are made, changed and ended.

use actix_web::{get, post};
use askama::Template;

use super::access::CardManager;
use super::card_form::CardForm;
use crate::base::caller::Reach;
use crate::base::error::Problems;
use crate::base::i18n::message;
use crate::features::places::access::Organiser;
use crate::features::places::venues::Venues;
use crate::features::places::{Place, place};
use crate::features::visits::cards::card::{self, Card};
use crate::features::visits::cards::editing;
use crate::services::presses::{Answer, Press};
use crate::store::sql::visibility::Audience;
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

const CARDS: &str = "/admin/cards";

#[derive(Template)]
#[template(path = "visits/cards.html")]
struct CardsPage<'a> {
    f: &'a Frame,
    reach: &'a Reach,
    /// The one that is being changed. With none, the page lists `cards`, and its form makes a new one.
    changed: Option<&'a Card>,
    cards: Vec<Card>,
    venues: Venues,
    /// Those that the form offers.
    places: Vec<&'a Place>,
    sent: CardForm,
    problems: &'a Problems,
}

#[get("/admin/cards")]
pub async fn index(f: Frame, Organiser(organiser): Organiser, store: Db) -> PageResult {
    render(
        &f,
        &store,
        &organiser.manages,
        None,
        None,
        &Problems::default(),
    )
    .await
}

#[get("/admin/cards/{id}")]
pub async fn view(f: Frame, manager: CardManager, store: Db) -> PageResult {
    render(
        &f,
        &store,
        &manager.organiser.manages,
        Some(&manager.card),
        None,
        &Problems::default(),
    )
    .await
}

async fn render(
    f: &Frame,
    store: &Db,
    reach: &Reach,
    changed: Option<&Card>,
    sent: Option<CardForm>,
    problems: &Problems,
) -> PageResult {
    let found = store.read(|db| {
        let cards = card::running(db.sql)?;
        let venues = Venues::load(db.sql, cards.iter().flat_map(Card::places))?;
        Ok((cards, venues, place::all(db.sql, Audience::Admins)?))
    });
    let (mut cards, venues, all_places) = found.await?;
    let is_on_another = |place: &Place| {
        let mut others = cards
            .iter()
            .filter(|card| Some(card.id) != changed.map(|own| own.id));
        others.any(|card| card.is_running_at(place.id()))
    };
    let places: Vec<_> = all_places
        .iter()
        .filter(|place| reach.includes(place.id()) && !is_on_another(place))
        .collect();
    cards.retain(|card| card.places().into_iter().any(|place| reach.includes(place)));
    let sent = sent.unwrap_or_else(|| match changed {
        Some(card) => CardForm::of(card, &all_places),
        None => CardForm::blank(&places),
    });
    show(&CardsPage {
        f,
        reach,
        changed,
        cards,
        venues,
        places,
        sent,
        problems,
    })
}

#[post("/admin/cards")]
pub async fn create(
    press: Press,
    Organiser(organiser): Organiser,
    Form(sent): Form<CardForm>,
) -> PageResult {
    let (typed, by) = (sent.clone(), organiser.clone());
    let attempt = press.write(move |tx| {
        let (terms, places) = typed.parse(&place::all(tx.sql, Audience::Admins)?)?;
        editing::create(tx, &terms, &places, &by)?;
        Ok(Answer::new(message("notice-card-made"), CARDS))
    });
    let show_again = async |problems: &Problems| {
        render(
            &press,
            &press.store,
            &organiser.manages,
            None,
            Some(sent),
            problems,
        )
        .await
    };
    press.try_form(attempt, show_again).await
}

#[post("/admin/cards/{id}")]
pub async fn change(press: Press, manager: CardManager, Form(sent): Form<CardForm>) -> PageResult {
    let (id, typed, by, shown) = (
        manager.card.id,
        sent.clone(),
        manager.organiser.clone(),
        press.shown(),
    );
    let attempt = press.write(move |tx| {
        let card = card::requested(tx.sql, id)?;
        shown.ensure_is_still(&card.revision())?;
        let (terms, places) = typed.parse(&place::all(tx.sql, Audience::Admins)?)?;
        editing::change(tx, &card, &terms, &places, &by)?;
        Ok(Answer::new(message("notice-saved"), CARDS))
    });
    let show_again = async |problems: &Problems| {
        let reach = &manager.organiser.manages;
        render(
            &press,
            &press.store,
            reach,
            Some(&manager.card),
            Some(sent),
            problems,
        )
        .await
    };
    press.try_form(attempt, show_again).await
}

#[post("/admin/cards/{id}/end")]
pub async fn end(press: Press, manager: CardManager, _: Form<NoFields>) -> PageResult {
    let shown = press.shown();
    let ended = press.write(move |tx| {
        let card = card::requested(tx.sql, manager.card.id)?;
        if card.is_running() {
            shown.ensure_is_still(&card.revision())?;
        }
        editing::end(tx, &card, &manager.organiser)?;
        Ok(Answer::new(message("card-has-ended"), CARDS))
    });
    ended.await
}
