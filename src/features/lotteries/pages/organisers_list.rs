//! The organiser's list of lotteries.

use std::collections::BTreeSet;

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::caller::Reach;
use crate::base::error::Result;
use crate::base::i18n::message;
use crate::base::paging::{Cursor, Page};
use crate::base::revision::Revision;
use crate::features::accounts::{Admin, Handle};
use crate::features::lotteries::draw::holding;
use crate::features::lotteries::rows::selection::{self, Listing, Selection};
use crate::features::lotteries::views::agenda::{self, AgendaRow};
use crate::features::lotteries::views::attention::Attention;
use crate::features::lotteries::views::cards::{self, Card};
use crate::features::lotteries::{Lottery, State};
use crate::features::places::access::Organiser;
use crate::features::places::{Place, place};
use crate::services::presses::{Answer, Press};
use crate::store::Reader;
use crate::store::sql::visibility::Audience;
use crate::web::forms::ReasonForm;
use crate::web::{Db, Form, Frame, PageResult, show, urls};

#[derive(Template)]
#[template(path = "lotteries/admin_all.html")]
struct AllPage<'a> {
    f: &'a Frame,
    lists: Lists,
    filter: &'a ListFilter,
}

struct Lists {
    attention: Attention,
    /// Only on the first page of a list of every state.
    agenda: Vec<AgendaRow>,
    page: Page<Card>,
    places: Vec<Place>,
    /// Those of the place that the list is of.
    on_hold: Vec<Lottery>,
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
    let lists = store
        .read(move |db| Lists::load(db, &organiser.manages, &wanted, cursor))
        .await?;
    show(&AllPage {
        f: &f,
        lists,
        filter: &filter,
    })
}

impl Lists {
    fn load(db: &mut Reader, reach: &Reach, filter: &ListFilter, cursor: Cursor) -> Result<Self> {
        let mut places = place::all(db.sql, Audience::Admins)?;
        places.retain(|place| reach.includes(place.id()));
        let mut selection = Selection::within(reach);
        let chosen = places
            .iter()
            .find(|place| place.account.summary.handle == filter.place);
        if let Some(place) = chosen {
            selection = selection.hosted_by(place.id());
        }
        let listing = LISTINGS.iter().find(|(value, ..)| *value == filter.state);
        let paged = Selection {
            listing: Some(listing.map_or(Listing::Over, |(.., listing)| *listing)),
            ..selection.clone()
        };
        let page = paged.page(db.sql, cursor)?;
        let not_over = if listing.is_none() && page.previous.is_none() {
            selection.not_over(db.sql)?
        } else {
            Vec::new()
        };
        let on_hold = match chosen {
            Some(place) => selection::on_hold(db.sql, Some(place.id()))?,
            None => Vec::new(),
        };
        Ok(Self {
            on_hold,
            attention: Attention::load(db, reach)?,
            agenda: agenda::load(db, not_over)?,
            page: page.with(cards::load(db, None, page.items.clone())?),
            places,
        })
    }
}

fn revision_of(on_hold: &[Lottery]) -> Revision {
    let ids: BTreeSet<_> = on_hold.iter().map(|lottery| lottery.id).collect();
    Revision::of("held", ids)
}

#[post("/admin/places/{handle}/cancel-lotteries")]
pub async fn cancel_held(
    press: Press,
    admin: Admin,
    Form(sent): Form<ReasonForm>,
    handle: Path<Handle>,
) -> PageResult {
    let (reason, shown) = (sent.parse()?, press.shown());
    let cancelled = press.write(move |tx| {
        let host = place::requested(tx.sql, &handle)?.id();
        shown.ensure_is_still(&revision_of(&selection::on_hold(tx.sql, Some(host))?))?;
        let count = holding::cancel_all(tx, host, &reason, admin.actor())?;
        Ok(Answer::new(
            message("notice-lotteries-cancelled").number(count),
            format!("/admin/lotteries?place={handle}"),
        ))
    });
    cancelled.await
}
