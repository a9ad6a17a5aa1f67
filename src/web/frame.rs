//! What a request knows apart from its own page: the language, the cookie, the posted form and the masthead.
//! Templates have it as `f`.

use std::cell::{OnceCell, RefCell};
use std::future::{Ready, ready};
use std::net::IpAddr;
use std::rc::Rc;

use actix_session::{Session, SessionExt};
use actix_web::dev::Payload;
use actix_web::http::Method;
use actix_web::web::Data;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use anyhow::anyhow;
use tokio::sync::Mutex;

use super::failure::Failure;
use super::masthead::Masthead;
use super::posted::Posted;
use super::site::{Choices, Site};
use super::{assets, client, urls};
use crate::base::clock::Moment;
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::i18n::{Countable, Language, Message, message};

#[derive(Clone)]
pub struct Frame(Rc<Visit>);

pub struct Visit {
    pub config: Data<Config>,
    pub site: Site,
    pub language: Language,
    /// Whom limits by address apply to.
    pub address: IpAddr,
    pub user_agent: String,
    pub path: String,
    /// For the script's poll of a live page: the `data-version` that it already shows, which may be empty.
    pub poll: Option<String>,
    /// The path and query of a GET.
    location: Option<String>,
    pub(super) session: Session,
    pub(super) posted: RefCell<Posted>,
    pub(super) csrf: OnceCell<String>,
    pub(super) failure: OnceCell<Failure>,
    pub(super) extractors_turn: Mutex<()>,
    once: OnceCell<String>,
    masthead: RefCell<Option<Masthead>>,
}

impl std::ops::Deref for Frame {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        &self.0
    }
}

impl Frame {
    pub fn new(request: &HttpRequest, config: Data<Config>, site: Site, posted: Posted) -> Self {
        let location = request
            .uri()
            .path_and_query()
            .filter(|_| request.method() == Method::GET);
        Self(Rc::new(Visit {
            language: posted
                .new_language()
                .or_else(|| client::language(request))
                .unwrap_or(site.usual_language()),
            address: client::address(request, &config),
            user_agent: client::user_agent(request),
            path: request.path().to_owned(),
            poll: client::poll(request),
            location: location.map(ToString::to_string),
            session: request.get_session(),
            posted: RefCell::new(posted),
            csrf: OnceCell::new(),
            failure: OnceCell::new(),
            extractors_turn: Mutex::default(),
            once: OnceCell::new(),
            masthead: RefCell::default(),
            site,
            config,
        }))
    }

    pub fn of(request: &HttpRequest) -> Result<Self> {
        request
            .extensions()
            .get()
            .cloned()
            .ok_or_else(|| anyhow!("the route has no frame").into())
    }
}

impl Visit {
    pub fn t(&self, key: &'static str) -> Message {
        message(key).in_language(self.language)
    }

    pub fn say(&self, message: &Message) -> Message {
        message.clone().in_language(self.language)
    }

    pub fn count(&self, count: impl Countable) -> String {
        self.language.count(count.to_count())
    }

    pub fn date(&self, moment: &Moment) -> String {
        self.language.date(*moment, &self.site.zone)
    }

    pub fn time(&self, moment: &Moment) -> String {
        self.language.time(*moment, &self.site.zone)
    }

    pub fn url(&self, path: impl std::fmt::Display) -> String {
        format!("{}{path}", self.config.origin())
    }

    pub fn masthead(&self) -> Option<Masthead> {
        self.masthead.borrow().clone()
    }

    pub fn set_masthead(&self, masthead: Masthead) {
        self.masthead.replace(Some(masthead));
    }

    pub fn set_unread(&self, unread: String) {
        if let Some(masthead) = self.masthead.borrow_mut().as_mut() {
            masthead.unread = unread;
        }
    }

    pub fn is_admin(&self) -> bool {
        self.masthead
            .borrow()
            .as_ref()
            .is_some_and(|masthead| masthead.is_admin)
    }

    pub fn is_guest(&self) -> bool {
        self.masthead.borrow().is_none()
    }

    /// Whether to offer it: the visitor is a guest, and sign-ups are open.
    pub fn may_sign_up(&self) -> bool {
        self.is_guest() && self.site.sign_ups_are_open
    }

    /// On a members-only site, a guest sees places and no people.
    pub fn hides_people(&self) -> bool {
        self.site.choices.members_only && self.is_guest()
    }

    pub fn may_name(&self, is_place: &bool) -> bool {
        *is_place || !self.hides_people()
    }

    /// For a page that shows people.
    pub fn ensure_may_see_people(&self) -> Result<()> {
        if self.hides_people() {
            Err(Error::SignInFirst)
        } else {
            Ok(())
        }
    }

    /// The logo, or else the pot.
    pub fn icon(&self) -> String {
        self.site
            .choices
            .logo
            .as_deref()
            .map_or_else(|| assets::path("icon.svg").to_owned(), urls::picture)
    }

    pub fn headline(&self) -> String {
        let chosen = &self.site.choices.headline;
        if chosen.is_empty() {
            self.t("tagline").to_string()
        } else {
            chosen.clone()
        }
    }

    /// For a link's preview, where the page has no picture of its own.
    pub fn preview_picture(&self, own: &Option<String>) -> String {
        let Choices { hero, logo, .. } = &self.site.choices;
        let id = own.as_ref().or(hero.as_ref()).or(logo.as_ref());
        self.url(id.map_or_else(
            || assets::path("share.png").to_owned(),
            |id| urls::picture(id),
        ))
    }

    /// Marks one filling of this page's forms, so that a second press can be told from a second filling.
    pub fn once(&self) -> &str {
        self.once
            .get_or_init(|| format!("{:016x}", rand::random::<u64>()))
    }

    /// The page that the visitor is on: this one, or the one that a form was sent from.
    pub fn here(&self) -> String {
        let location = self
            .location
            .as_deref()
            .and_then(urls::on_this_site)
            .map(str::to_owned);
        let here = location
            .or_else(|| self.path_field("page"))
            .or_else(|| self.next());
        here.unwrap_or_else(|| "/".to_owned())
    }

    /// Where a guest should be once signed in: here, or the page that they were already on the way to.
    pub fn onward(&self) -> String {
        let here = self.here();
        if !urls::is_step_of_getting_in(&here) && !urls::is_step_of_getting_in(&self.path) {
            return here;
        }
        let query = Posted::parse(
            here.split_once('?')
                .map_or("", |(_, query)| query)
                .as_bytes(),
        );
        let asked = query
            .get("next")
            .and_then(urls::on_this_site)
            .map(str::to_owned);
        self.next().or(asked).unwrap_or_default()
    }

    pub fn is_in(&self, section: &str) -> bool {
        self.path == section || section != "/" && self.path.starts_with(section)
    }
}

impl FromRequest for Frame {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Self::of(request))
    }
}
