//! The buttons on a diner.

use actix_web::post;
use actix_web::web::{Data, Path, ServiceConfig};
use serde::Deserialize;

use super::{blocks, graph};
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::features::accounts::{Handle, Viewer, diner};
use crate::services::intents::Resumable;
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Tx;
use crate::web::{Form, NoFields, PageResult};

pub fn routes(site: &mut ServiceConfig) {
    site.service(act_on_diner);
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

pub const FOLLOW: Resumable = Resumable {
    before: "/diners/",
    after: "/follow",
    fields: &[],
    describe: |db, handle, hides_people| {
        let them = diner::visible(db.sql, &parse_handle(handle)?)?;
        if hides_people && !them.summary.is_place {
            return Err(Error::NotFound);
        }
        Ok(message("intent-follow").with("name", them.summary.name))
    },
    perform: |tx, me, handle, _, _| Button::Follow.act(tx, me, &parse_handle(handle)?),
};

fn parse_handle(text: &str) -> Result<Handle> {
    text.parse().map_err(|_| Error::NotFound)
}

impl Button {
    fn act(self, tx: &mut Tx, me: DinerId, handle: &Handle) -> Result<Answer> {
        // A suspended diner can't be followed, but nobody has to wait for their return to be rid of them.
        let diner = diner::requested(tx.sql, handle)?;
        let them = diner.id();
        let notice = match self {
            Self::Follow if !diner.is_active() => return Err(Error::NotFound),
            Self::Follow if graph::follow(tx, me, them)? => "notice-followed",
            Self::Follow => "notice-already-following",
            Self::Unfollow => graph::unfollow(tx, me, them).map(|()| "notice-unfollowed")?,
            Self::RemoveFan => graph::remove_fan(tx, me, them).map(|()| "notice-fan-removed")?,
            Self::Block => blocks::block(tx, me, them).map(|()| "notice-blocked")?,
            Self::Unblock => blocks::unblock(tx, me, them).map(|()| "notice-unblocked")?,
        };
        Ok(if diner.is_active() {
            Answer::new(
                message(notice).with("name", &diner.summary.name),
                diner.summary.path(),
            )
        } else {
            Answer::new(
                message(notice).with("name", format!("@{handle}")),
                "/settings/blocks",
            )
        })
    }
}

#[post("/diners/{handle}/{button:follow|unfollow|block|unblock|remove-fan}")]
async fn act_on_diner(
    press: Press,
    me: Viewer,
    _: Form<NoFields>,
    path: Path<(Handle, Button)>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Follow, me.id)?;
    let (handle, button) = path.into_inner();
    press.write(move |tx| button.act(tx, me.id, &handle)).await
}
