//! Who may run a lottery.

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};
use futures_util::future::LocalBoxFuture;

use super::rows::lottery;
use crate::base::caller::Caller;
use crate::base::error::{Error, Result};
use crate::base::ids::LotteryId;
use crate::features::accounts::viewer;
use crate::features::places::access::admit;
use crate::services::audit::Actor;
use crate::web::{in_turn, store_of};

/// An admin, or a manager of the place that hosts the lottery whose id is in the path.
#[derive(Clone)]
pub struct LotteryOrganiser(pub Caller);

impl LotteryOrganiser {
    pub fn actor(&self) -> Actor {
        Some(self.0.id)
    }
}

impl FromRequest for LotteryOrganiser {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        in_turn(request, async |request| {
            let organiser = viewer::caller_who(&request, Caller::is_organiser)?;
            if !organiser.is_admin() {
                let id = LotteryId(request.match_info().query("id").parse().unwrap_or(0));
                let found = store_of(&request)
                    .quick_read(move |db| lottery::requested(db.sql, id))
                    .await;
                admit(&organiser, found, |lottery| lottery.plan.host)?;
            }
            Ok(Self(organiser))
        })
    }
}
