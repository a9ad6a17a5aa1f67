use actix_web::web::{Data, Path, Query};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use serde::Deserialize;

use super::NextPage;
use crate::base::error::{Error, Problems, Result};
use crate::base::i18n::message;
use crate::features::accounts::diner::{self, NewDiner};
use crate::features::accounts::links::{self, Purpose};
use crate::features::accounts::password::Password;
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::{Handle, Role, sessions, viewer};
use crate::services::audit;
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Sql;
use crate::web::{Db, Form, Frame, PageResult, show, show_form};

#[derive(Template)]
#[template(path = "accounts/sign_up.html")]
struct SignUpPage<'a> {
    f: &'a Frame,
    sent: &'a Details,
    next: &'a str,
    /// The token of the link that makes the first admin.
    setup: Option<&'a str>,
    problems: &'a Problems,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    handle: String,
    name: String,
    password: String,
}

impl Details {
    async fn parse(&self) -> Result<NewDiner> {
        let mut problems = Problems::default();
        let name = problems.check("name", diner::parse_name(&self.name));
        let handle = problems.check("handle", Handle::chosen(&self.handle));
        let password = problems.check("password", Password::new(&self.password));
        let (Some(name), Some(handle), Some(password)) = (name, handle, password) else {
            return Err(Error::Invalid(problems));
        };
        Ok(NewDiner { name, password: Some(password.hash().await?), ..NewDiner::named_after(handle) })
    }

    fn again(&self, f: &Frame, setup: Option<&str>, error: Error) -> PageResult {
        let (problems, next) = (&error.into_problems()?, &f.next().unwrap_or_default());
        show_form(&SignUpPage { f, sent: self, next, setup, problems }, problems)
    }
}

#[get("/signup")]
pub async fn form(f: Frame, onward: Query<NextPage>, store: Db) -> PageResult {
    store.read(|db| ensure_open(db.sql)).await?;
    show(&SignUpPage {
        f: &f,
        sent: &Details::default(),
        next: onward.path(),
        setup: None,
        problems: &Problems::default(),
    })
}

#[post("/signup")]
pub async fn submit(
    f: Frame,
    Form(sent): Form<Details>,
    request: HttpRequest,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    limits.spend(Limit::SignUp, f.address)?;
    let browser = viewer::browser(&request);
    let joined = async {
        let new = sent.parse().await?;
        let join = store.write(move |tx| {
            ensure_open(tx.sql)?;
            let id = diner::create(tx, &new)?;
            Ok((sessions::start(tx, id, &browser)?, new.handle.key()))
        });
        join.await
    };
    match joined.await {
        Ok((token, handle)) => viewer::sign_in(&f, &token, &handle),
        Err(error) => return sent.again(&f, None, error),
    }
    f.confirm(message("notice-welcome").with("site", &f.config.site_name), "/suggestions")
}

fn ensure_open(sql: &mut Sql) -> Result<()> {
    if diner::sign_ups_are_open(sql)? { Ok(()) } else { Err(AccountRefusal::SignUpsClosed.into()) }
}

#[get("/setup/{token}")]
pub async fn first_admin_form(f: Frame, token: Path<String>, store: Db) -> PageResult {
    check_setup_link(&store, token.clone()).await?;
    show(&SignUpPage {
        f: &f,
        sent: &Details::default(),
        next: "",
        setup: Some(&token),
        problems: &Problems::default(),
    })
}

#[post("/setup/{token}")]
pub async fn first_admin_submit(
    f: Frame,
    Form(sent): Form<Details>,
    link: Path<String>,
    request: HttpRequest,
    store: Db,
) -> PageResult {
    check_setup_link(&store, link.clone()).await?;
    let (browser, token) = (viewer::browser(&request), link.clone());
    let joined = async {
        let new = NewDiner { role: Role::Admin, ..sent.parse().await? };
        let join = store.write(move |tx| {
            ensure_no_admin(tx.sql)?;
            links::spend(tx, Purpose::FirstAdmin, &token)?;
            let id = diner::create(tx, &new)?;
            audit::act("audit-made-admin").on_diner(id).record(tx, None)?;
            Ok((sessions::start(tx, id, &browser)?, new.handle.key()))
        });
        join.await
    };
    match joined.await {
        Ok((token, handle)) => viewer::sign_in(&f, &token, &handle),
        Err(error) => return sent.again(&f, Some(&link), error),
    }
    f.confirm(message("notice-welcome").with("site", &f.config.site_name), "/admin")
}

async fn check_setup_link(store: &Db, token: String) -> Result<()> {
    store
        .read(move |db| links::peek(db.sql, db.now, Purpose::FirstAdmin, &token).and(ensure_no_admin(db.sql)))
        .await
}

/// Each start without an admin prints another link. Using one must retire them all.
fn ensure_no_admin(sql: &mut Sql) -> Result<()> {
    if diner::active_admins(sql)?.is_empty() { Ok(()) } else { Err(AccountRefusal::LinkSpent.into()) }
}
