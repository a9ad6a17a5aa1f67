//! What a request knows apart from its own page: the language, the cookie, the posted form and the masthead.
//! Templates have it as `f`.

mod layout;
mod look;
mod navigation;
mod visitor;
mod words;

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

use super::client;
use super::failure::Failure;
use super::masthead::Masthead;
use super::posted::Posted;
use super::site::Site;
use crate::base::caller::Caller;
use crate::base::clock::Moment;
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::i18n::Language;

#[derive(Clone)]
pub struct Frame(Rc<Visit>);

pub struct Visit {
    pub config: Data<Config>,
    pub site: Site,
    pub language: Language,
    /// With the switch, on this page or earlier. `None` if the browser or the site decided.
    pub chosen_language: Option<Language>,
    /// When the request came.
    pub now: Moment,
    /// Whom limits by address apply to.
    pub address: IpAddr,
    pub user_agent: String,
    pub path: String,
    /// For the script's poll of a live page: the `data-version` that it already shows, which may be empty.
    pub poll: Option<String>,
    /// The path and query of a GET.
    location: Option<String>,
    /// An address that shows this page's rows again, whatever has come or gone since.
    pinned: OnceCell<String>,
    pub(super) session: Session,
    pub(super) posted: RefCell<Posted>,
    pub(super) csrf: OnceCell<String>,
    pub(super) failure: OnceCell<Failure>,
    pub(super) extractors_turn: Mutex<()>,
    once: OnceCell<String>,
    caller: OnceCell<Caller>,
    masthead: RefCell<Option<Masthead>>,
}

impl std::ops::Deref for Frame {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        &self.0
    }
}

impl Frame {
    pub fn new(
        request: &HttpRequest,
        config: Data<Config>,
        site: Site,
        posted: Posted,
        now: Moment,
        members_language: Option<Language>,
    ) -> Self {
        let chosen_language = posted
            .new_language()
            .or(members_language)
            .or_else(|| client::chosen_language(request));
        let wanted = chosen_language
            .into_iter()
            .chain(client::accepted_languages(request));
        let location = request
            .uri()
            .path_and_query()
            .filter(|_| request.method() == Method::GET);
        Self(Rc::new(Visit {
            language: site.choices.language_for(wanted),
            chosen_language,
            address: client::address(request, &config),
            user_agent: client::user_agent(request),
            path: request.path().to_owned(),
            poll: client::poll(request),
            location: location.map(ToString::to_string),
            pinned: OnceCell::new(),
            session: request.get_session(),
            posted: RefCell::new(posted),
            csrf: OnceCell::new(),
            failure: OnceCell::new(),
            extractors_turn: Mutex::default(),
            once: OnceCell::new(),
            caller: OnceCell::new(),
            masthead: RefCell::default(),
            now,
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
    pub fn url(&self, path: impl std::fmt::Display) -> String {
        format!("{}{path}", self.config.origin())
    }

    /// Marks one filling of this page's forms, so that a second press can be told from a second filling.
    pub fn once(&self) -> &str {
        self.once
            .get_or_init(|| format!("{:016x}", rand::random::<u64>()))
    }
}

impl FromRequest for Frame {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Self::of(request))
    }
}

/// Anyone signed in.
impl FromRequest for Caller {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Frame::of(request).and_then(|f| f.caller().cloned().ok_or(Error::SignInFirst)))
    }
}
