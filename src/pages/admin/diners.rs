//! What an admin sees of a diner, and may do about them.

use actix_web::web::{Data, Path};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::{Error, Problems, Result};
use crate::base::i18n::message;
use crate::features::accounts::consent::{self, Consent};
use crate::features::accounts::member_record::{self, MemberRecord};
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::accounts::{
    Admin, Diner, Handle, Role, diner, email, membership, recovery, roles,
};
use crate::features::lotteries::draw::holding;
use crate::features::lotteries::enter::withdrawing;
use crate::features::places::pages::manage;
use crate::features::places::place;
use crate::features::visits::cards::card;
use crate::features::visits::cards::held::{self, Progress};
use crate::services::audit;
use crate::services::feature::Features;
use crate::services::presses::{Answer, CookieChange, Press};
use crate::store::Sql;
use crate::store::sql::visibility::Audience;
use crate::web::forms::ReasonForm;
use crate::web::shown::Shown;
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

#[derive(Template)]
#[template(path = "admin/diner.html")]
struct DinerPage<'a> {
    f: &'a Frame,
    diner: Diner,
    /// From the audit log, while they are suspended.
    suspension: Option<audit::Record>,
    listed: Listed,
    reason: &'a str,
    reset_link: Option<String>,
    problems: &'a Problems,
}

/// What only admins see of a member.
struct Listed {
    record: MemberRecord,
    home: Option<DinerSummary>,
    consent: Option<Consent>,
    has_confirmed_address: bool,
    is_last_admin: bool,
    cards: Vec<Progress>,
    /// Those that are on a stamp card.
    stamping_places: Vec<DinerSummary>,
}

impl Listed {
    fn load(sql: &mut Sql, diner: &Diner) -> Result<Self> {
        let record = member_record::of(sql, diner.id())?;
        let places = Summaries::load_for(Audience::Admins, sql, record.home_place_id)?;
        Ok(Self {
            home: record.home_place_id.and_then(|place| places.get(place)),
            consent: consent::of(sql, diner.id())?,
            has_confirmed_address: email::confirmed(sql, diner)?.is_some(),
            is_last_admin: roles::is_last_admin(sql, diner.id())?,
            cards: held::in_wallet(sql, diner.id())?,
            stamping_places: card::stamping_places(sql)?,
            record,
        })
    }
}

#[get("/admin/diners/{handle}")]
pub async fn view(f: Frame, _: Admin, handle: Path<Handle>, store: Db) -> PageResult {
    render(&f, &store, handle.clone(), "", &Problems::default()).await
}

pub(super) async fn render(
    f: &Frame,
    store: &Db,
    handle: Handle,
    reason: &str,
    problems: &Problems,
) -> PageResult {
    let found = store.read(move |db| {
        let diner = requested(db.sql, &handle)?;
        let suspension = audit::latest_on_diner(db.sql, "audit-suspended", diner.id())?;
        Ok((
            suspension.filter(|_| diner.is_suspended()),
            Listed::load(db.sql, &diner)?,
            diner,
        ))
    });
    let (suspension, listed, diner) = found.await?;
    let token = f.take(&reset_link_key(&diner));
    let reset_link = token.map(|token| {
        f.url(format!(
            "{}/{token}",
            recovery::admins_link_purpose(&diner).route()
        ))
    });
    show(&DinerPage {
        f,
        diner,
        suspension,
        listed,
        reason,
        reset_link,
        problems,
    })
}

fn requested(sql: &mut Sql, handle: &Handle) -> Result<Diner> {
    diner::find_or_invited(sql, handle)?.ok_or(Error::NotFound)
}

/// The diner whom a form names, unless the handle or the role has changed hands since it was drawn.
pub(super) fn as_shown(sql: &mut Sql, handle: &Handle, shown: &Shown) -> Result<Diner> {
    let diner = requested(sql, handle)?;
    shown.ensure_is_still(&diner.account_revision())?;
    Ok(diner)
}

pub(super) fn path_of(handle: &Handle) -> String {
    format!("/admin/diners/{handle}")
}

#[post("/admin/diners/{handle}/{act:suspend|restore}")]
pub async fn moderate(
    press: Press,
    admin: Admin,
    Form(sent): Form<ReasonForm>,
    path: Path<(Handle, Verdict)>,
    features: Data<Features>,
) -> PageResult {
    let (handle, verdict) = path.into_inner();
    let attempt = async {
        let (reason, handle) = (sent.parse()?, handle.clone());
        let shown = press.shown();
        let moderated = press.write(move |tx| {
            let account = as_shown(tx.sql, &handle, &shown)?;
            match verdict {
                Verdict::Suspend => {
                    membership::suspend(tx, **features, account.id(), &reason, admin.actor())?
                }
                Verdict::Restore => {
                    membership::restore(tx, **features, account.id(), &reason, admin.actor())?
                }
            }
            let notice = verdict.notice(account.summary.is_place);
            Ok(Answer::new(message(notice), path_of(&handle)))
        });
        moderated.await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, &press.store, handle.clone(), &sent.reason, problems).await
        })
        .await
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Suspend,
    Restore,
}

impl Verdict {
    fn notice(self, is_place: bool) -> &'static str {
        match self {
            Self::Suspend if is_place => "notice-place-closed",
            Self::Restore if is_place => "notice-place-reopened",
            Self::Suspend => "notice-suspended",
            Self::Restore => "notice-restored",
        }
    }
}

#[derive(Deserialize)]
struct Appointment {
    role: Role,
}

#[post("/admin/diners/{handle}/role")]
pub async fn set_role(
    press: Press,
    admin: Admin,
    Form(sent): Form<Appointment>,
    handle: Path<Handle>,
) -> PageResult {
    let shown = press.shown();
    let appointed = press.write(move |tx| {
        let diner = as_shown(tx.sql, &handle, &shown)?;
        roles::appoint(tx, &diner, sent.role, admin.actor())?;
        let has_stepped_down = diner.id() == admin.0 && sent.role != Role::Admin;
        Ok(Answer::new(
            message("notice-saved"),
            if has_stepped_down {
                "/".to_owned()
            } else {
                path_of(&handle)
            },
        ))
    });
    appointed.await
}

#[post("/admin/diners/{handle}/reset-link")]
pub async fn issue_reset_link(
    press: Press,
    admin: Admin,
    _: Form<NoFields>,
    handle: Path<Handle>,
) -> PageResult {
    let token = press.secret();
    let shown = press.shown();
    let issued = press.write(move |tx| {
        let diner = as_shown(tx.sql, &handle, &shown)?;
        recovery::issue_admins_link(tx, &diner, admin.0, &token)?;
        // It travels in the encrypted cookie, so it is shown once and is in no address bar.
        let shown_once = CookieChange::ShowSecret {
            key: reset_link_key(&diner),
        };
        Ok(Answer::new(message("notice-link-made"), path_of(&handle)).with(shown_once))
    });
    issued.await
}

#[post("/admin/diners/{handle}/uninvite")]
pub async fn uninvite(
    press: Press,
    admin: Admin,
    _: Form<NoFields>,
    handle: Path<Handle>,
    features: Data<Features>,
) -> PageResult {
    let shown = press.shown();
    let removed = press.write(move |tx| {
        let id = as_shown(tx.sql, &handle, &shown)?.id();
        membership::uninvite(tx, **features, id, admin.actor())?;
        Ok(Answer::new(message("notice-uninvited"), "/admin/diners"))
    });
    removed.await
}

#[post("/admin/diners/{handle}/make-place")]
pub async fn make_place(
    press: Press,
    admin: Admin,
    _: Form<NoFields>,
    handle: Path<Handle>,
) -> PageResult {
    let shown = press.shown();
    let converted = press.write(move |tx| {
        let diner = diner::requested(tx.sql, &handle)?;
        shown.ensure_is_still(&diner.account_revision())?;
        place::convert(tx, &diner, admin.actor())?;
        withdrawing::withdraw_from_all(tx, diner.id())?;
        holding::follow_host(tx, diner.id())?;
        Ok(Answer::new(
            message("notice-place-created"),
            manage::path_of(&diner.summary.handle),
        ))
    });
    converted.await
}

fn reset_link_key(diner: &Diner) -> String {
    format!("reset_link_{}", diner.id())
}
