//! The six-digit codes of an authenticator app (RFC 6238).

use totp_rs::{Builder, Secret};

use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::secrets;

/// What the app and the site share.
#[derive(Clone)]
pub struct Authenticator(Secret);

impl Authenticator {
    pub fn random() -> Self {
        Self(secrets::random_bytes::<20>().into())
    }

    pub fn from_hex(secret: &str) -> Result<Self> {
        Ok(Self(hex::decode(secret).map_err(Error::fault)?.into()))
    }

    pub fn to_hex(&self) -> String {
        hex::encode(self.0.as_bytes())
    }

    /// For typing into an app.
    pub fn key(&self) -> String {
        self.0.to_base32()
    }

    /// For a QR code.
    pub fn url(&self, site: &str, handle: &str) -> Result<String> {
        // A colon divides the two in the app's label.
        let labelled = self
            .builder()
            .with_issuer(Some(site.replace(':', " ")))
            .with_account_name(handle);
        labelled
            .build()
            .and_then(|totp| totp.to_url())
            .map_err(Error::fault)
    }

    /// The 30-second step that `code` is of, if it is the present one or a neighbour.
    pub fn step_of(&self, code: &str, now: Moment) -> Result<Option<i64>> {
        let totp = self.builder().build().map_err(Error::fault)?;
        Ok(totp
            .check(code, now.timestamp().as_second().unsigned_abs())
            .map(u64::cast_signed))
    }

    fn builder(&self) -> Builder {
        Builder::new().with_secret(self.0.clone()).with_skew(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Appendix B, for SHA-1. It gives eight digits, of which a six-digit code is the last six.
    const RFC_6238: [(i64, &str); 6] = [
        (59, "94287082"),
        (1_111_111_109, "07081804"),
        (1_111_111_111, "14050471"),
        (1_234_567_890, "89005924"),
        (2_000_000_000, "69279037"),
        (20_000_000_000, "65353130"),
    ];

    #[test]
    fn the_standards_codes_hold_for_their_own_step_and_the_next_only() {
        let authenticator = Authenticator::from_hex(&hex::encode("12345678901234567890")).unwrap();
        for (second, code) in RFC_6238 {
            let step_after = |wait: i64| {
                authenticator
                    .step_of(&code[2..], Moment((second + wait) * 1_000_000))
                    .unwrap()
            };
            assert_eq!(
                [0, 30, 60].map(step_after),
                [Some(second / 30), Some(second / 30), None]
            );
        }
    }
}
