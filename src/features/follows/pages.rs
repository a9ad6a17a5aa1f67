//! The buttons on a diner.

use actix_web::post;
use actix_web::web::{Data, Path, ServiceConfig};
use serde::Deserialize;

use super::changes::{self, FollowChange};
use super::{blocks, parting};
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::features::accounts::{Diner, Handle, Viewer, diner};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::services::resumable::Resumable;
use crate::store::Tx;
use crate::store::sql::batch::{self, Batch, Outcomes};
use crate::web::{Form, NoFields, PageResult};

pub fn routes(site: &mut ServiceConfig) {
    site.service((set_following, act_on_diner));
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
    describe: |db, handle, hides_people| {
        let them = diner::visible(db.sql, &parse_handle(handle)?)?;
        if hides_people && !them.summary.is_place {
            return Err(Error::NotFound);
        }
        Ok(message("intent-follow").with("name", them.summary.name))
    },
    perform: |tx, me, handle, _, _| {
        Toggle {
            me,
            them: parse_handle(handle)?,
            is_following: true,
        }
        .run_alone(tx)
    },
};

fn parse_handle(text: &str) -> Result<Handle> {
    text.parse().map_err(|_| Error::NotFound)
}

struct Toggle {
    me: DinerId,
    them: Handle,
    is_following: bool,
}

impl Batch for Toggle {
    type Outcome = Answer;

    fn goes_with(&self, other: &Self) -> bool {
        self.me != other.me || self.them.key() != other.them.key()
    }

    fn run_all(tx: &mut Tx, batch: &[&Self]) -> Result<Outcomes<Answer>> {
        let diners = diner::find_all(tx.sql, batch.iter().map(|toggle| &toggle.them))?;
        let to_wish = |toggle: &&Self| {
            // A suspended diner can't be followed, but nobody has to wait for their return to be rid of them.
            let them = diners
                .get(&toggle.them.key())
                .filter(|them| them.is_active() || !toggle.is_following)
                .ok_or(Error::NotFound)?;
            Ok((
                FollowChange {
                    fan: toggle.me,
                    star: them.id(),
                    is_following: toggle.is_following,
                },
                them,
            ))
        };
        batch::and_then_all(batch.iter().map(to_wish).collect(), |found| {
            let changed =
                changes::apply_all(tx, &Vec::from_iter(found.iter().map(|(wish, _)| *wish)))?;
            let to_answer = |(changed, (wish, them)): (Result<bool>, (FollowChange, &Diner))| match (
                wish.is_following,
                changed?,
            ) {
                (true, true) => Ok(answer("notice-followed", them)),
                (true, false) => Ok(answer("notice-already-following", them)),
                (false, _) => Ok(answer("notice-unfollowed", them)),
            };
            Ok(changed.into_iter().zip(found).map(to_answer).collect())
        })
    }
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
    press
        .write_with_others(Toggle {
            me: me.id,
            them,
            is_following: matches!(button, Following::Follow),
        })
        .await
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
