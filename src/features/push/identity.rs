//! The key pair by which push services know this site (RFC 8292). Every subscription is tied to it.

use std::time::Duration;

use base64::prelude::*;
use url::Url;
use web_push_native::jwt_simple::algorithms::{
    ECDSAP256KeyPairLike, ECDSAP256PublicKeyLike, ES256KeyPair,
};
use web_push_native::jwt_simple::claims::Claims;

use crate::base::error::Result;
use crate::services::site_settings;
use crate::store::{Sql, Tx};

const SETTING: &str = "push_key";
/// Half of what is allowed, as two clocks may differ.
const SIGNATURES_LIFE: Duration = Duration::from_hours(12);

pub fn stored(sql: &mut Sql) -> Result<Option<ES256KeyPair>> {
    let Some(secret) = site_settings::get(sql, SETTING)? else {
        return Ok(None);
    };
    Ok(Some(ES256KeyPair::from_bytes(
        &hex::decode(secret).map_err(anyhow::Error::from)?,
    )?))
}

pub fn stored_or_new(tx: &mut Tx) -> Result<ES256KeyPair> {
    if let Some(pair) = stored(tx.sql)? {
        return Ok(pair);
    }
    let pair = ES256KeyPair::generate();
    site_settings::set(tx, SETTING, &hex::encode(pair.to_bytes()))?;
    Ok(pair)
}

/// As a browser wants it.
pub fn public_key(pair: &ES256KeyPair) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(pair.public_key().public_key().to_bytes_uncompressed())
}

/// The `Authorization` header. `web-push-native` can make it too, but leaves the endpoint's port out of what it signs.
pub fn authorization(pair: &ES256KeyPair, endpoint: &str, site: &str) -> anyhow::Result<String> {
    let service = Url::parse(endpoint)?.origin().ascii_serialization();
    let claims = Claims::create(SIGNATURES_LIFE.into())
        .with_audience(service)
        .with_subject(site);
    Ok(format!(
        "vapid t={}, k={}",
        pair.sign(claims)?,
        public_key(pair)
    ))
}
