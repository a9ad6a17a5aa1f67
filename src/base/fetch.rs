//! Requests to other sites.

use std::time::Duration;

use ureq::Agent;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

pub fn agent(patience: Duration) -> Agent {
    Agent::config_builder()
        .tls_config(tls())
        .timeout_global(Some(patience))
        .build()
        .into()
}

/// It trusts the system's authorities, and Mozilla's as well, since a small container may have none.
pub fn tls() -> TlsConfig {
    let of_system = rustls_native_certs::load_native_certs().certs;
    let roots = of_system
        .iter()
        .chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    let roots: Vec<_> = roots
        .map(|root| Certificate::from_der(root).to_owned())
        .collect();
    TlsConfig::builder()
        .root_certs(RootCerts::new_with_certs(&roots))
        .build()
}
