//! Who may change a stamp card.

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};
use futures_util::future::LocalBoxFuture;

use crate::base::caller::Caller;
use crate::base::error::{Error, Result};
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::viewer;
use crate::features::visits::cards::card::{self, Card, CardId};
use crate::web::{in_turn, store_of};

/// An admin, or the manager of every place on the card whose id is in the path.
pub struct CardManager {
    pub organiser: Caller,
    pub card: Card,
}

impl FromRequest for CardManager {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        in_turn(request, async |request| {
            let organiser = viewer::caller_who(&request, Caller::is_organiser)?;
            let id = CardId(request.match_info().query("id").parse().unwrap_or(0));
            let store = store_of(&request);
            let found = store.quick_read(move |db| Ok(card::by_id(db.sql, &[id])?.pop()));
            match found.await? {
                Some(card) if card.is_wholly_within(&organiser.manages) => {
                    Ok(Self { organiser, card })
                }
                None if organiser.is_admin() => Err(Error::NotFound),
                _ => Err(AccountRefusal::Role.into()),
            }
        })
    }
}
