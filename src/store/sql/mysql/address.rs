//! `DATABASE_URL` as hosts hand it out, turned into what diesel understands. Diesel ignores any other option.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use url::Url;
use url::form_urlencoded::byte_serialize;

pub const USUAL_PORT: u16 = 3306;

#[derive(Clone)]
pub struct Address {
    pub url: Url,
    /// The client library would go on in plain text if the server offered nothing better.
    pub needs_tls: bool,
    pub ignored_options: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tls {
    Off,
    IfOffered,
    Encrypted,
    Verified,
}

impl Address {
    /// `password` takes the place of the URL's, and needs no escaping.
    pub fn parse(after_scheme: &str, password: Option<&str>) -> Result<Self> {
        let mut url = Url::parse(&format!("mysql://{after_scheme}")).context("it is not a URL")?;
        let (mut options, mut tls, mut ignored_options) = (BTreeMap::new(), None, Vec::new());
        for (name, value) in url.query_pairs().into_owned() {
            let key = match plain(&name).as_str() {
                "sslmode" | "ssl" | "tls" | "usessl" | "requiressl" | "sslaccept" => {
                    tls = tls.max(Some(Tls::parse(&name, &value)?));
                    continue;
                }
                "sslca" | "sslrootcert" => "ssl_ca",
                "sslcert" => "ssl_cert",
                "sslkey" => "ssl_key",
                "unixsocket" | "socket" => "unix_socket",
                other
                    if ["ssl", "tls", "cert"]
                        .iter()
                        .any(|word| other.contains(word)) =>
                {
                    bail!(
                        "its option {name:?} can't be honoured; use ssl-mode, ssl-ca, ssl-cert and ssl-key"
                    )
                }
                _ => {
                    ignored_options.push(name);
                    continue;
                }
            };
            options.insert(key, value);
        }
        if options.contains_key("ssl_ca") && tls != Some(Tls::Off) {
            tls = Some(Tls::Verified);
        }
        options.extend(tls.map(|tls| ("ssl_mode", tls.for_diesel().to_owned())));
        // To the client library, "localhost" means the default socket, whatever the port. Sites may rely on that for 3306.
        if url.host_str() == Some("localhost")
            && url.port().is_some_and(|port| port != USUAL_PORT)
            && !options.contains_key("unix_socket")
        {
            url.set_host(Some("127.0.0.1"))?;
        }
        if let Some(password) = password {
            let escaped = byte_serialize(password.as_bytes())
                .collect::<String>()
                .replace('+', "%20");
            ensure!(url.set_password(Some(&escaped)).is_ok(), "it names no host");
        }
        url.query_pairs_mut().clear().extend_pairs(options);
        Ok(Self {
            url,
            needs_tls: tls >= Some(Tls::Encrypted),
            ignored_options,
        })
    }
}

impl Tls {
    fn parse(name: &str, value: &str) -> Result<Self> {
        Ok(match plain(value).as_str() {
            "disabled" | "disable" | "false" | "0" => Self::Off,
            "preferred" | "prefer" => Self::IfOffered,
            // Diesel's own spelling has always checked the certificate, and sites may rely on that.
            "required" if name == "ssl_mode" => Self::Verified,
            "required" | "require" | "skipverify" | "acceptinvalidcerts" => Self::Encrypted,
            "verifyca" | "verifyidentity" | "verifyfull" | "strict" | "true" | "1" => {
                Self::Verified
            }
            _ => bail!(
                "its option {name}={value} can't be honoured; use ssl-mode=REQUIRED or VERIFY_IDENTITY"
            ),
        })
    }

    fn for_diesel(self) -> &'static str {
        match self {
            Self::Off => "disabled",
            // Its "required" would also check the certificate.
            Self::IfOffered | Self::Encrypted => "preferred",
            Self::Verified => "verify_identity",
        }
    }
}

fn plain(word: &str) -> String {
    word.to_ascii_lowercase().replace(['-', '_'], "")
}
