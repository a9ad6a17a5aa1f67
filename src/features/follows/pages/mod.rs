//! The buttons on a diner.

mod requests;

use actix_web::post;
use actix_web::web::{Data, Path, ServiceConfig};
use serde::Deserialize;

use super::changes::FollowEffect;
use super::request::{FollowOutcome, FollowRequest};
use super::{blocks, parting};
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::features::accounts::{Diner, Handle, Viewer, diner};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::services::resumable::{Resumable, USUAL_WAIT};
use crate::store::Tx;
use crate::store::sql::batch::Batch;
use crate::web::{Form, NoFields, PageResult};

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        set_following,
        act_on_diner,
        requests::view,
        requests::decide,
        requests::set_approval,
    ));
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Following {
    Follow,
    Unfollow,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Button {
    Block,
    Unblock,
    RemoveFan,
}

pub const FOLLOW: Resumable = Resumable {
    before: "/diners/",
    after: "/follow",
    fields: &[],
    wait: USUAL_WAIT,
    describe: |db, handle, hides_people| {
        let them = diner::visible(db.sql, &parse_handle(handle)?)?;
        if hides_people && !them.summary.is_place {
            return Err(Error::NotFound);
        }
        Ok(message("intent-follow").with("name", them.summary.name))
    },
    perform: |tx, me, handle, _, _| {
        let request = FollowRequest {
            me,
            them: parse_handle(handle)?,
            is_following: true,
        };
        Ok(answer_follow(&request, request.run_alone(tx)?))
    },
};

fn parse_handle(text: &str) -> Result<Handle> {
    text.parse().map_err(|_| Error::NotFound)
}

fn answer_follow(request: &FollowRequest, outcome: FollowOutcome) -> Answer {
    let notice = match (request.is_following, outcome.effect) {
        (_, FollowEffect::Requested) => "notice-fan-requested",
        (_, FollowEffect::RequestTakenBack) => "notice-request-taken-back",
        (true, FollowEffect::Changed) => "notice-followed",
        (true, FollowEffect::Unchanged) => "notice-already-following",
        (false, _) => "notice-unfollowed",
    };
    answer(notice, &outcome.them)
}

impl Button {
    fn act(self, tx: &mut Tx, me: DinerId, handle: &Handle) -> Result<Answer> {
        let diner = diner::requested(tx.sql, handle)?;
        let them = diner.id();
        let notice = match self {
            Self::RemoveFan => parting::remove_fan(tx, me, them).map(|()| "notice-fan-removed")?,
            Self::Block => parting::block(tx, me, them).map(|()| "notice-blocked")?,
            Self::Unblock => blocks::unblock(tx, me, them).map(|()| "notice-unblocked")?,
        };
        Ok(answer(notice, &diner))
    }
}

fn answer(notice: &'static str, them: &Diner) -> Answer {
    if them.is_active() {
        Answer::new(
            message(notice).with("name", &them.summary.name),
            them.summary.path(),
        )
    } else {
        Answer::new(
            message(notice).with("name", format!("@{}", them.summary.handle)),
            "/settings/blocks",
        )
    }
}

#[post("/diners/{handle}/{button:follow|unfollow}")]
async fn set_following(
    press: Press,
    me: Viewer,
    _: Form<NoFields>,
    path: Path<(Handle, Following)>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Follow, me.id)?;
    let (them, button) = path.into_inner();
    let request = FollowRequest {
        me: me.id,
        them,
        is_following: matches!(button, Following::Follow),
    };
    press.write_with_others(request, answer_follow).await
}

#[post("/diners/{handle}/{button:block|unblock|remove-fan}")]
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
