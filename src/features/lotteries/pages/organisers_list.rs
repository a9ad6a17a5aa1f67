//! The organiser's list of lotteries.

use actix_web::get;
use actix_web::web::Query;
use askama::Template;
use serde::Deserialize;

use crate::base::paging::{Cursor, Page};
use crate::features::lotteries::State;
use crate::features::lotteries::rows::selection::{Listing, Selection};
use crate::features::lotteries::views::attention::Attention;
use crate::features::lotteries::views::cards::{self, Card};
use crate::features::places::access::Organiser;
use crate::features::places::{Place, place};
use crate::store::sql::visibility::Audience;
use crate::web::{Db, Frame, PageResult, show, urls};

#[derive(Template)]
#[template(path = "lotteries/admin_all.html")]
struct AllPage<'a> {
    f: &'a Frame,
    attention: Attention,
    page: Page<Card>,
    places: Vec<Place>,
    filter: &'a ListFilter,
}

/// Each with its value in the query string, and its catalogue key.
const LISTINGS: [(&str, &str, Listing); 6] = [
    ("draft", "state-draft", Listing::In(State::Draft)),
    ("upcoming", "state-upcoming", Listing::Upcoming),
    ("open", "state-open", Listing::In(State::Open)),
    ("closed", "state-closed", Listing::In(State::Closed)),
    ("drawn", "state-drawn", Listing::In(State::Drawn)),
    (
        "cancelled",
        "state-cancelled",
        Listing::In(State::Cancelled),
    ),
];

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct ListFilter {
    place: String,
    state: String,
}

impl ListFilter {
    fn query_string(&self) -> String {
        format!(
            "place={}&state={}&",
            urls::encode(&self.place),
            urls::encode(&self.state)
        )
    }
}

#[get("/admin/lotteries")]
pub async fn index(
    f: Frame,
    Organiser(organiser): Organiser,
    Query(filter): Query<ListFilter>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let wanted = filter.clone();
    let found = store.read(move |db| {
        let mut places = place::all(db.sql, Audience::Admins)?;
        places.retain(|place| organiser.manages.includes(place.id()));
        let mut selection = Selection::within(&organiser.manages);
        selection.listing = LISTINGS
            .iter()
            .find(|(value, ..)| *value == wanted.state)
            .map(|(.., listing)| *listing);
        if let Some(place) = places
            .iter()
            .find(|place| place.account.summary.handle == wanted.place)
        {
            selection = selection.hosted_by(place.id());
        }
        let lotteries = selection.page(db.sql, cursor)?;
        Ok((
            lotteries.with(cards::load(db, None, lotteries.items.clone())?),
            places,
            Attention::load(db, &organiser.manages)?,
        ))
    });
    let (page, places, attention) = found.await?;
    show(&AllPage {
        f: &f,
        attention,
        page,
        places,
        filter: &filter,
    })
}
