//! Finding a diner, and what an admin may do about them.

use actix_web::web::{Data, Path, Query};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::clock::days;
use crate::base::error::{Error, Problems, Result};
use crate::base::i18n::message;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::links::Link;
use crate::features::accounts::{Admin, Diner, Handle, Role, diner, membership, search};
use crate::services::audit;
use crate::services::feature::Features;
use crate::store::Sql;
use crate::store::sql::visibility::Audience;
use crate::web::forms::ReasonForm;
use crate::web::{Db, Form, Frame, NoFields, PageResult, SearchQuery, show, show_form};

#[derive(Template)]
#[template(path = "admin/diners.html")]
struct FindPage<'a> {
    f: &'a Frame,
    query: &'a SearchQuery,
    diners: Page<Diner>,
}

#[get("/admin/diners")]
pub async fn find(
    f: Frame,
    _: Admin,
    query: Query<SearchQuery>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let text = query.q.clone();
    let diners = store.scan(move |db| {
        let ids = search::page(db.sql, &text, Audience::Admins, cursor)?;
        Ok(ids.with(ids.items.iter().map(|id| diner::get(db.sql, *id)).collect::<Result<_, _>>()?))
    });
    show(&FindPage { f: &f, query: &query, diners: diners.await? })
}

#[derive(Template)]
#[template(path = "admin/diner.html")]
struct DinerPage<'a> {
    f: &'a Frame,
    diner: Diner,
    reason: &'a str,
    reset_link: Option<String>,
    problems: &'a Problems,
}

#[get("/admin/diners/{handle}")]
pub async fn view(f: Frame, _: Admin, handle: Path<Handle>, store: Db) -> PageResult {
    render(&f, &store, handle.clone(), "", &Problems::default()).await
}

async fn render(f: &Frame, store: &Db, handle: Handle, reason: &str, problems: &Problems) -> PageResult {
    let diner = store.read(move |db| named(db.sql, &handle)).await?;
    let reset_link = f.take(&reset_link_key(&diner));
    show_form(&DinerPage { f, diner, reason, reset_link, problems }, problems)
}

fn named(sql: &mut Sql, handle: &Handle) -> Result<Diner> {
    diner::find(sql, handle)?.ok_or(Error::NotFound)
}

fn path_of(handle: &Handle) -> String {
    format!("/admin/diners/{handle}")
}

#[post("/admin/diners/{handle}/{act:suspend|restore}")]
pub async fn moderate(
    f: Frame,
    admin: Admin,
    Form(sent): Form<ReasonForm>,
    path: Path<(Handle, String)>,
    features: Data<Features>,
    store: Db,
) -> PageResult {
    let (handle, is_suspension) = (path.0.clone(), path.1 == "suspend");
    let reason = match sent.parse() {
        Ok(reason) => reason,
        Err(error) => return render(&f, &store, handle, &sent.reason, &error.into_problems()?).await,
    };
    let moderated = store.write(move |tx| {
        let id = named(tx.sql, &handle)?.id();
        let act = if is_suspension { membership::suspend } else { membership::restore };
        act(tx, **features, id, &reason, admin.actor())
    });
    moderated.await?;
    f.confirm(message(if is_suspension { "notice-suspended" } else { "notice-restored" }), &path_of(&path.0))
}

#[derive(Deserialize)]
struct Appointment {
    role: Role,
}

#[post("/admin/diners/{handle}/role")]
pub async fn set_role(
    f: Frame,
    admin: Admin,
    Form(sent): Form<Appointment>,
    handle: Path<Handle>,
    store: Db,
) -> PageResult {
    let back = path_of(&handle);
    let appointed = store.write(move |tx| {
        let diner = named(tx.sql, &handle)?;
        if diner.role != sent.role {
            diner::ensure_not_last_admin(tx, diner.id())?;
            diner::set_role(tx, diner.id(), sent.role)?;
            let act = match sent.role {
                Role::Diner => "audit-made-diner",
                Role::Staff => "audit-made-staff",
                Role::Admin => "audit-made-admin",
            };
            audit::act(act).on_diner(diner.id()).record(tx, admin.actor())?;
        }
        Ok(diner.id() == admin.0 && sent.role != Role::Admin)
    });
    let stepped_down = appointed.await?;
    f.confirm(message("notice-saved"), if stepped_down { "/" } else { &back })
}

#[post("/admin/diners/{handle}/reset-link")]
pub async fn issue_reset_link(
    f: Frame,
    admin: Admin,
    _: Form<NoFields>,
    handle: Path<Handle>,
    store: Db,
) -> PageResult {
    let back = path_of(&handle);
    let issued = store.write(move |tx| {
        let diner = diner::visible(tx.sql, &handle)?;
        audit::act("audit-reset-link").on_diner(diner.id()).record(tx, admin.actor())?;
        Ok((Link::set_password(diner.id()).issue(tx, days(1))?, diner))
    });
    let (link, diner) = issued.await?;
    // It travels in the encrypted cookie, so it is shown once and is in no address bar.
    f.remember(&reset_link_key(&diner), &f.url(link));
    f.confirm(message("notice-link-made"), &back)
}

fn reset_link_key(diner: &Diner) -> String {
    format!("reset_link_{}", diner.id())
}
