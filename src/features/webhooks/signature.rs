//! Secrets and signatures, as Standard Webhooks 1.0 has them.

use base64::prelude::*;
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};

use crate::base::error::{Error, Result};

const PREFIX: &str = "whsec_";

/// The standard asks for at least 24 bytes.
pub fn secret_from(token: &str) -> String {
    format!("{PREFIX}{}", BASE64_STANDARD.encode(Sha256::digest(token)))
}

/// The `webhook-signature` header: one signature for each secret.
pub fn header(secrets: &[&str], id: &str, timestamp: i64, body: &str) -> Result<String> {
    let mut signatures = Vec::new();
    for secret in secrets {
        let key = BASE64_STANDARD
            .decode(secret.trim_start_matches(PREFIX))
            .map_err(Error::fault)?;
        let mac = Hmac::<Sha256>::new_from_slice(&key)
            .map_err(Error::fault)?
            .chain_update(format!("{id}.{timestamp}.{body}"));
        let signature = BASE64_STANDARD.encode(mac.finalize().into_bytes());
        signatures.push(format!("v1,{signature}"));
    }
    Ok(signatures.join(" "))
}
