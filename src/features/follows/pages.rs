//! The buttons on a diner.

use actix_web::post;
use actix_web::web::{Data, Path, ServiceConfig};
use serde::Deserialize;

use super::{blocks, graph};
use crate::base::error::Result;
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::features::accounts::{Handle, Viewer, diner};
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Tx;
use crate::web::{Db, Form, Frame, NoFields, PageResult, paths};

pub fn routes(site: &mut ServiceConfig) {
    site.service(press);
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Button {
    Follow,
    Unfollow,
    Block,
    Unblock,
    RemoveFan,
}

impl Button {
    /// Gives the key of the confirmation.
    fn act(self, tx: &mut Tx, me: DinerId, them: DinerId) -> Result<&'static str> {
        Ok(match self {
            Self::Follow if graph::follow(tx, me, them)? => "notice-followed",
            Self::Follow => "notice-already-following",
            Self::Unfollow => graph::unfollow(tx, me, them).map(|_| "notice-unfollowed")?,
            Self::RemoveFan => graph::unfollow(tx, them, me).map(|_| "notice-fan-removed")?,
            Self::Block => blocks::block(tx, me, them).map(|()| "notice-blocked")?,
            Self::Unblock => blocks::unblock(tx, me, them).map(|()| "notice-unblocked")?,
        })
    }
}

#[post("/diners/{handle}/{button:follow|unfollow|block|unblock|remove-fan}")]
async fn press(
    f: Frame,
    me: Viewer,
    _: Form<NoFields>,
    path: Path<(Handle, Button)>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    limits.spend(Limit::Follow, me.id)?;
    let (handle, button) = path.into_inner();
    let pressed = store.write(move |tx| {
        let them = diner::visible(tx.sql, &handle)?.summary;
        Ok((button.act(tx, me.id, them.id)?, them))
    });
    let (notice, them) = pressed.await?;
    f.confirm(message(notice).with("name", &them.name), &paths::diner(&them.handle))
}
