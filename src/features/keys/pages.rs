//! One page of keys, for a diner, a place or the site.

use actix_web::web::{Data, Path, ServiceConfig};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::keeping;
use super::key::{self, ApiKey, Owner};
use crate::base::caller::Caller;
use crate::base::error::{Error, Problems, Result};
use crate::base::i18n::{Message, message};
use crate::base::secrets;
use crate::features::accounts::pages::proof::Proof;
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Admin, Viewer, diner, password};
use crate::features::places::access::PlaceManager;
use crate::services::presses::{Answer, CookieChange, Press};
use crate::services::rate_limit::Limits;
use crate::store::Sql;
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

/// A key in the encrypted cookie.
const NEW_KEY: &str = "new_api_key";

pub fn routes(site: &mut ServiceConfig) {
    site.service((view_mine, view_places, view_sites));
    site.service((make_mine, make_places, make_sites, act_on_key));
}

/// Whose keys a page has.
#[derive(Clone)]
enum Keyring {
    Mine,
    Place(DinerSummary),
    Site,
}

impl Keyring {
    fn of(sql: &mut Sql, owner: Owner) -> Result<Self> {
        Ok(match owner {
            Owner::Diner(_) => Self::Mine,
            Owner::Place(place) => Self::Place(diner::get(sql, place)?.summary),
            Owner::Site => Self::Site,
        })
    }

    fn owner(&self, me: &Viewer) -> Owner {
        match self {
            Self::Mine => Owner::Diner(me.id),
            Self::Place(place) => Owner::Place(place.id),
            Self::Site => Owner::Site,
        }
    }

    fn path(&self) -> String {
        match self {
            Self::Mine => "/settings/keys".to_owned(),
            Self::Place(place) => format!("/admin/places/{}/keys", place.handle),
            Self::Site => "/admin/keys".to_owned(),
        }
    }

    fn title(&self) -> Message {
        match self {
            Self::Mine => message("my-keys"),
            Self::Place(place) => message("keys-of-place").with("name", &place.name),
            Self::Site => message("keys-of-site"),
        }
    }

    fn lead(&self) -> &'static str {
        match self {
            Self::Mine => "my-keys-lead",
            Self::Place(_) => "keys-of-place-lead",
            Self::Site => "keys-of-site-lead",
        }
    }
}

#[derive(Template)]
#[template(path = "keys/keys.html")]
struct KeysPage<'a> {
    f: &'a Frame,
    keyring: &'a Keyring,
    keys: Vec<ListedKey>,
    /// Only on the site's page.
    of_places: Vec<ListedKey>,
    new_key: Option<String>,
    typed_name: &'a str,
    has_password: bool,
    problems: &'a Problems,
}

struct ListedKey {
    key: ApiKey,
    keyring: Keyring,
    is_stopped: bool,
    is_place_closed: bool,
}

impl ListedKey {
    fn load(sql: &mut Sql, key: ApiKey) -> Result<Self> {
        Ok(Self {
            keyring: Keyring::of(sql, key.owner())?,
            is_stopped: key.is_stopped(sql)?,
            is_place_closed: key.is_of_closed_place(sql)?,
            key,
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct KeyForm {
    name: String,
    password: String,
}

#[get("/settings/keys")]
async fn view_mine(f: Frame, me: Viewer, store: Db) -> PageResult {
    render(&f, &me, &store, &Keyring::Mine, "", &Problems::default()).await
}

#[get("/admin/places/{handle}/keys")]
async fn view_places(f: Frame, manager: PlaceManager, me: Viewer, store: Db) -> PageResult {
    let keyring = Keyring::Place(manager.place.account.summary);
    render(&f, &me, &store, &keyring, "", &Problems::default()).await
}

#[get("/admin/keys")]
async fn view_sites(f: Frame, _: Admin, me: Viewer, store: Db) -> PageResult {
    render(&f, &me, &store, &Keyring::Site, "", &Problems::default()).await
}

async fn render(
    f: &Frame,
    me: &Viewer,
    store: &Db,
    keyring: &Keyring,
    typed_name: &str,
    problems: &Problems,
) -> PageResult {
    let (me, owner) = (me.id, keyring.owner(me));
    let found = store.read(move |db| {
        let keys = match owner {
            Owner::Site => key::all_but_diners(db.sql)?,
            Owner::Diner(_) | Owner::Place(_) => key::of_owner(db.sql, owner)?,
        };
        let listed = keys.into_iter().map(|key| ListedKey::load(db.sql, key));
        let listed = listed.collect::<Result<Vec<_>>>()?;
        Ok((listed, password::hash_of(db.sql, me)?.is_some()))
    });
    let (listed, has_password) = found.await?;
    let (keys, of_places): (Vec<_>, _) = listed
        .into_iter()
        .partition(|listed| listed.key.owner() == owner);
    // The cookie may be from an answer that was lost, for another page or a key that has gone since.
    let is_listed = |new: &String| keys.iter().any(|row| row.key.digest == secrets::sha(new));
    let new_key = f.take(NEW_KEY).map(|token| keeping::spelled(&token));
    show(&KeysPage {
        f,
        keyring,
        new_key: new_key.filter(is_listed),
        keys,
        of_places,
        typed_name,
        has_password,
        problems,
    })
}

#[post("/settings/keys")]
async fn make_mine(
    press: Press,
    me: Viewer,
    Form(sent): Form<KeyForm>,
    limits: Data<Limits>,
) -> PageResult {
    make(&press, &me, &Keyring::Mine, &sent, &limits).await
}

#[post("/admin/places/{handle}/keys")]
async fn make_places(
    press: Press,
    manager: PlaceManager,
    me: Viewer,
    Form(sent): Form<KeyForm>,
    limits: Data<Limits>,
) -> PageResult {
    let keyring = Keyring::Place(manager.place.account.summary);
    make(&press, &me, &keyring, &sent, &limits).await
}

#[post("/admin/keys")]
async fn make_sites(
    press: Press,
    _: Admin,
    me: Viewer,
    Form(sent): Form<KeyForm>,
    limits: Data<Limits>,
) -> PageResult {
    make(&press, &me, &Keyring::Site, &sent, &limits).await
}

async fn make(
    press: &Press,
    me: &Viewer,
    keyring: &Keyring,
    sent: &KeyForm,
    limits: &Limits,
) -> PageResult {
    let attempt = async {
        let name = keeping::parse_name(&sent.name)?;
        let proof = Proof::check(press, me, &sent.password, "password", limits).await?;
        let (maker, owner) = (me.id, keyring.owner(me));
        let (token, path) = (press.secret(), keyring.path());
        let made = press.write(move |tx| {
            proof.spend(tx)?;
            keeping::make(tx, owner, &name, &token, Some(maker))?;
            let key = NEW_KEY.to_owned();
            Ok(Answer::wordless(&path).with(CookieChange::ShowSecret { key }))
        });
        made.await
    };
    let show_again = async |problems: &Problems| {
        render(press, me, &press.store, keyring, &sent.name, problems).await
    };
    press.try_form(attempt, show_again).await
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum KeyButton {
    Revoke,
    Adopt,
}

#[post("/keys/{id}/{button:revoke|adopt}")]
async fn act_on_key(
    press: Press,
    caller: Caller,
    _: Form<NoFields>,
    path: Path<(i64, KeyButton)>,
) -> PageResult {
    let ((id, button), here) = (*path, press.here());
    let done = press.write(move |tx| {
        let Some(key) = key::find(tx.sql, id)? else {
            return Ok(Answer::new(message("notice-key-gone"), &here));
        };
        if !key.owner().is_kept_by(&caller) {
            return Err(Error::NotFound);
        }
        let notice = match button {
            KeyButton::Revoke => {
                keeping::revoke(tx, &key, Some(caller.id))?;
                message("notice-key-revoked")
            }
            KeyButton::Adopt => {
                keeping::adopt(tx, &key, caller.id)?;
                message("notice-key-adopted")
            }
        };
        let path = Keyring::of(tx.sql, key.owner())?.path();
        Ok(Answer::new(notice.with("name", &key.name), path))
    });
    done.await
}
