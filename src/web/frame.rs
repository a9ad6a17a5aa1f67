//! What a request knows apart from its own page: the language, the cookie, and who is in the header.

use std::cell::{OnceCell, RefCell};
use std::future::{Ready, ready};
use std::net::{IpAddr, Ipv6Addr};
use std::rc::Rc;

use actix_session::{Session, SessionExt};
use actix_web::dev::Payload;
use actix_web::http::Method;
use actix_web::http::header::{AcceptLanguage, Header, X_FORWARDED_FOR};
use actix_web::web::{Bytes, Data};
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use anyhow::anyhow;
use jiff::tz::TimeZone;

use super::{PageResult, paths, see_other};
use crate::base::clock::Moment;
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::i18n::{Countable, Language, Message, message};
use crate::base::ids::LotteryId;
use crate::base::secrets;
use crate::features::accounts::summary::DinerSummary;

pub const LANGUAGE_COOKIE: &str = "language";

/// The signed-in diner, as the header shows them.
#[derive(Clone)]
pub struct Masthead {
    pub summary: DinerSummary,
    pub is_staff: bool,
    pub is_admin: bool,
    /// Ready to print; empty when there is nothing unread.
    pub unread: String,
    pub unclaimed_win: Option<LotteryId>,
}

#[derive(Clone)]
pub struct Frame(Rc<Visit>);

pub struct Visit {
    pub config: Data<Config>,
    pub language: Language,
    pub session: Session,
    /// Whom limits by address apply to.
    pub address: IpAddr,
    /// The path and query of a GET.
    location: Option<String>,
    pub(super) form: OnceCell<Bytes>,
    masthead: RefCell<Option<Masthead>>,
    csrf: OnceCell<String>,
}

impl std::ops::Deref for Frame {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        &self.0
    }
}

impl Frame {
    pub fn new(request: &HttpRequest, config: Data<Config>) -> Self {
        let location = request.uri().path_and_query().filter(|_| request.method() == Method::GET);
        Self(Rc::new(Visit {
            language: language(request),
            session: request.get_session(),
            address: client_address(request, &config),
            location: location.map(ToString::to_string),
            form: OnceCell::new(),
            masthead: RefCell::default(),
            csrf: OnceCell::new(),
            config,
        }))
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
        self.language.date(*moment, &TimeZone::UTC)
    }

    pub fn time(&self, moment: &Moment) -> String {
        self.language.time(*moment, &TimeZone::UTC)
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

    pub fn is_guest(&self) -> bool {
        self.masthead.borrow().is_none()
    }

    /// The page that the visitor is on: this one, or the one that a form was sent from.
    pub fn here(&self) -> String {
        let location = self.location.as_deref().and_then(paths::on_this_site);
        location.map(str::to_owned).or_else(|| self.next()).unwrap_or_else(|| "/".to_owned())
    }

    pub fn is_in(&self, section: &str) -> bool {
        self.location
            .as_ref()
            .is_some_and(|here| here == section || section != "/" && here.starts_with(section))
    }

    pub fn csrf(&self) -> &str {
        self.csrf.get_or_init(|| {
            self.recall("csrf").unwrap_or_else(|| {
                let token = secrets::token();
                self.remember("csrf", &token);
                token
            })
        })
    }

    /// Something that the last action left to be shown once, such as its `notice`.
    pub fn take(&self, key: &str) -> Option<String> {
        // Removing even a missing key would rewrite the cookie on every page.
        self.recall(key).inspect(|_| drop(self.session.remove(key)))
    }

    /// Confirms an action in words, on the page that the form asked to return to, or else on `fallback`.
    pub fn confirm(&self, notice: Message, fallback: &str) -> PageResult {
        self.remember("notice", &notice.in_language(self.language).to_string());
        Ok(see_other(self.next().as_deref().unwrap_or(fallback)))
    }

    pub fn recall(&self, key: &str) -> Option<String> {
        self.session.get(key).ok().flatten()
    }

    pub fn remember(&self, key: &str, value: &str) {
        self.session.insert(key, value).expect("a string is valid JSON");
    }
}

impl FromRequest for Frame {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(request.extensions().get().cloned().ok_or_else(|| anyhow!("the route has no frame").into()))
    }
}

fn language(request: &HttpRequest) -> Language {
    let chosen = request.cookie(LANGUAGE_COOKIE).and_then(|cookie| Language::of_tag(cookie.value()));
    let preferred = || {
        let ranked = AcceptLanguage::parse(request).ok()?.ranked();
        ranked.iter().find_map(|tag| Language::of_tag(tag.item()?.as_str()))
    };
    chosen.or_else(preferred).unwrap_or_default()
}

/// The nearest hop that is not one of our proxies. Whatever stands before it, the client could have written.
fn client_address(request: &HttpRequest, config: &Config) -> IpAddr {
    let mut client =
        request.peer_addr().map_or(Ipv6Addr::UNSPECIFIED.into(), |peer| peer.ip().to_canonical());
    let lines = request.headers().get_all(X_FORWARDED_FOR).filter_map(|line| line.to_str().ok());
    let mut hops: Vec<&str> = lines.flat_map(|line| line.split(',')).collect();
    while config.trusted_proxies.iter().any(|proxies| proxies.contains(&client)) {
        let Some(Ok(hop)) = hops.pop().map(|hop| hop.trim().parse::<IpAddr>()) else { break };
        client = hop.to_canonical();
    }
    match client {
        // One subscriber has a whole /64.
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}
