//! What the headers say about whoever is asking.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use actix_web::HttpRequest;
use actix_web::http::header::{
    AcceptLanguage, COOKIE, Header, HeaderMap, HeaderValue, Quality, X_FORWARDED_FOR,
};

use crate::base::config::Config;
use crate::base::i18n::Language;

pub const LANGUAGE_COOKIE: &str = "language";

/// In the log, and in the `x-request-id` header.
#[derive(Clone)]
pub struct RequestId(pub String);

/// Another program on the same domain may set a cookie that is not text, and actix would then read none at all.
pub fn drop_unreadable_cookies(headers: &mut HeaderMap) {
    if headers.get_all(COOKIE).all(|line| line.to_str().is_ok()) {
        return;
    }
    for line in headers.remove(COOKIE) {
        let cookies = line.as_bytes().split(|byte| *byte == b';');
        for cookie in cookies
            .filter(|cookie| cookie.is_ascii())
            .flat_map(HeaderValue::from_bytes)
        {
            headers.append(COOKIE, cookie);
        }
    }
}

pub fn user_agent(request: &HttpRequest) -> String {
    let header = request.headers().get(actix_web::http::header::USER_AGENT);
    header
        .and_then(|agent| agent.to_str().ok())
        .unwrap_or_default()
        .to_owned()
}

/// With the switch, in this browser.
pub fn chosen_language(request: &HttpRequest) -> Option<Language> {
    Language::of_tag(request.cookie(LANGUAGE_COOKIE)?.value())
}

/// The best first.
pub fn accepted_languages(request: &HttpRequest) -> Vec<Language> {
    let Ok(mut accepted) = AcceptLanguage::parse(request) else {
        return Vec::new();
    };
    accepted.retain(|language| language.quality > Quality::ZERO);
    let ranked = accepted.ranked();
    ranked
        .iter()
        .filter_map(|tag| Language::of_tag(tag.item()?.as_str()))
        .collect()
}

/// For an answer that is no page, and so has no site to ask.
pub fn language(request: &HttpRequest) -> Language {
    accepted_languages(request)
        .first()
        .copied()
        .unwrap_or_default()
}

/// The nearest hop that is not one of our proxies. Whatever stands before it, the client could have written.
pub fn address(request: &HttpRequest, config: &Config) -> IpAddr {
    let mut client = request
        .peer_addr()
        .map_or(Ipv6Addr::UNSPECIFIED.into(), |peer| {
            peer.ip().to_canonical()
        });
    let lines = request
        .headers()
        .get_all(X_FORWARDED_FOR)
        .filter_map(|line| line.to_str().ok());
    let mut hops: Vec<&str> = lines.flat_map(|line| line.split(',')).collect();
    while config
        .trusted_proxies
        .iter()
        .any(|proxies| proxies.contains(&client))
    {
        let Some(hop) = hops.pop().and_then(parse_hop) else {
            break;
        };
        client = hop.to_canonical();
    }
    match client {
        // One subscriber has a whole /64.
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

/// Some load balancers add the port.
fn parse_hop(hop: &str) -> Option<IpAddr> {
    let with_port = hop.trim().parse::<SocketAddr>().map(|socket| socket.ip());
    with_port
        .or_else(|_| hop.trim().trim_matches(['[', ']']).parse())
        .ok()
}

pub fn poll(request: &HttpRequest) -> Option<String> {
    let shown = request.headers().get("Potluck-Poll")?;
    shown.to_str().ok().map(str::to_owned)
}
