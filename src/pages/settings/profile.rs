//! What others see of a diner.

use actix_multipart::Multipart;
use actix_web::web::Data;
use actix_web::{HttpRequest, post};
use serde::Deserialize;

use super::page::{Typed, conclude};
use crate::base::error::{Error, Problems};
use crate::base::i18n::message;
use crate::features::accounts::{Viewer, diner};
use crate::services::pictures;
use crate::services::rate_limit::{Limit, Limits};
use crate::web::forms::checkbox;
use crate::web::{Db, Form, Frame, NoFields, PageResult};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Profile {
    name: String,
    bio: String,
}

#[post("/settings/profile")]
pub async fn edit(f: Frame, me: Viewer, Form(sent): Form<Profile>, store: Db) -> PageResult {
    let mut problems = Problems::default();
    let (name, bio) = (
        problems.check("name", diner::parse_name(&sent.name)),
        problems.check("bio", diner::parse_bio(&sent.bio)),
    );
    let saved = match name.zip(bio) {
        Some((name, bio)) => store.write(move |tx| diner::set_profile(tx, me.id, &name, &bio)).await,
        None => Err(Error::Invalid(problems)),
    };
    let typed = Typed { name: &sent.name, bio: &sent.bio, ..Typed::stored(&me) };
    conclude(&f, &me, typed, saved.map(|()| "notice-saved"), &store).await
}

#[post("/settings/avatar")]
pub async fn upload_avatar(
    f: Frame,
    me: Viewer,
    request: HttpRequest,
    form: Multipart,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    let id = me.id;
    limits.spend(Limit::Upload, id)?;
    let saved = async {
        let jpeg = pictures::prepare(f.receive_photo(&request, form).await?, pictures::AVATAR).await?;
        store
            .write(move |tx| {
                diner::ensure_active(tx, id).and_then(|()| diner::set_avatar(tx, id, Some(&jpeg)))
            })
            .await
    };
    conclude(&f, &me, Typed::stored(&me), saved.await.map(|()| "notice-saved"), &store).await
}

#[post("/settings/avatar/remove")]
pub async fn remove_avatar(f: Frame, me: Viewer, _: Form<NoFields>, store: Db) -> PageResult {
    store.write(move |tx| diner::set_avatar(tx, me.id, None)).await?;
    f.confirm(message("notice-saved"), "/settings")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Privacy {
    #[serde(deserialize_with = "checkbox")]
    hide_lists: bool,
    #[serde(deserialize_with = "checkbox")]
    never_suggest: bool,
}

#[post("/settings/privacy")]
pub async fn privacy(
    f: Frame,
    me: Viewer,
    Form(sent): Form<Privacy>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    limits.spend(Limit::Account, me.id)?;
    store.write(move |tx| diner::set_privacy(tx, me.id, sent.hide_lists, !sent.never_suggest)).await?;
    f.confirm(message("notice-saved"), "/settings")
}
