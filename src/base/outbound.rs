//! The one client for addresses that other people give, which must not lead into the server's own network.

use std::net::IpAddr;
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use ipnet::IpNet;
use ureq::Agent;
use ureq::http::uri::Scheme;
use ureq::http::{Request, Response, Uri};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};

use super::fetch;

const PATIENCE: Duration = Duration::from_secs(5);
const MOST_HEADER_BYTES: usize = 16 * 1024;

/// What IANA's registries of special addresses don't call globally reachable, with multicast and tunnels.
/// Of IPv6, all that is outside 2000::/3 too.
const NOT_PUBLIC: &str = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
    192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
    ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20";

#[derive(Clone)]
pub struct Outbound {
    guard: Guard,
    /// Loading the authorities takes a while, and many sites never need them.
    agent: Arc<OnceLock<Agent>>,
}

impl Outbound {
    pub fn new(private_targets: &[IpNet]) -> Self {
        Self {
            guard: Guard(private_targets.to_vec()),
            agent: Arc::default(),
        }
    }

    /// Follows no redirect, and reads only the reply's status and headers.
    pub fn send(&self, request: Request<Vec<u8>>) -> Result<Response<()>, ureq::Error> {
        let agent = self.agent.get_or_init(|| {
            let config = Agent::config_builder()
                .tls_config(fetch::tls())
                .timeout_global(Some(PATIENCE))
                .max_redirects(0)
                .max_response_header_size(MOST_HEADER_BYTES)
                .http_status_as_error(false)
                // A proxy would look the name up by itself, unguarded.
                .proxy(None);
            Agent::with_parts(
                config.build(),
                DefaultConnector::default(),
                self.guard.clone(),
            )
        });
        Ok(agent.run(request)?.map(drop))
    }
}

/// It judges the addresses that are then connected to, so a name can't change its meaning in between.
#[derive(Clone, Debug)]
struct Guard(Vec<IpNet>);

impl Resolver for Guard {
    fn resolve(
        &self,
        uri: &Uri,
        config: &ureq::config::Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let (is_https, mut allowed) = (uri.scheme() == Some(&Scheme::HTTPS), self.empty());
        for address in &DefaultResolver::default().resolve(uri, config, timeout)? {
            if may_reach(address.ip(), is_https, &self.0) {
                allowed.push(*address);
            }
        }
        if allowed.is_empty() {
            return Err(std::io::Error::other("its address is not a public one").into());
        }
        Ok(allowed)
    }
}

/// For an address that has just been given. Where a host's name leads is judged each time that something is sent.
pub fn may_be_reachable(url: &str, private_targets: &[IpNet]) -> bool {
    let Ok(uri) = url.parse::<Uri>() else {
        return false;
    };
    let (Some(scheme @ ("http" | "https")), Some(host)) = (uri.scheme_str(), uri.host()) else {
        return false;
    };
    let is_https = scheme == "https";
    match host.trim_matches(['[', ']']).parse() {
        Ok(address) => may_reach(address, is_https, private_targets),
        Err(_) => !host.is_empty() && (is_https || !private_targets.is_empty()),
    }
}

fn may_reach(address: IpAddr, is_https: bool, private_targets: &[IpNet]) -> bool {
    static BARRED: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
        NOT_PUBLIC
            .split_whitespace()
            .map(|network| network.parse().expect("a test reads them"))
            .collect()
    });
    let is_in = |networks: &[IpNet]| {
        networks
            .iter()
            .any(|network| network.contains(&address.to_canonical()))
    };
    is_in(private_targets) || is_https && !is_in(&BARRED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_public_address_is_reached_and_only_by_https() {
        for address in [
            "8.8.8.8",
            "172.32.0.1",
            "223.255.255.255",
            "::ffff:8.8.8.8",
            "2606:4700::1",
        ] {
            let address = address.parse().unwrap();
            assert!(
                may_reach(address, true, &[]) && !may_reach(address, false, &[]),
                "{address}"
            );
        }
        let private = "0.0.0.0 10.1.2.3 100.100.100.200 127.9.9.9 169.254.169.254 172.31.0.1 192.168.0.1 224.0.0.1
            255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 2001::1 2002:a00:1:: fd00:ec2::254 fe80::1 ff02::1";
        for address in private.split_whitespace() {
            assert!(!may_reach(address.parse().unwrap(), true, &[]), "{address}");
        }
    }

    #[test]
    fn an_address_that_could_never_be_reached_is_known_at_once() {
        let fit = ["https://example.com/hook", "https://8.8.8.8:8443/"];
        assert!(fit.iter().all(|url| may_be_reachable(url, &[])));
        let unfit = "http://example.com ftp://example.com example.com /hook https://:1 https://10.0.0.1 https://[::1]/";
        for url in unfit.split_whitespace() {
            assert!(!may_be_reachable(url, &[]), "{url}");
        }
    }

    #[test]
    fn a_named_network_is_let_through_by_http_too() {
        let named = ["10.1.0.0/16".parse().unwrap()];
        let reached = ["10.1.2.3", "10.2.0.1"]
            .map(|address| may_reach(address.parse().unwrap(), false, &named));
        assert_eq!(reached, [true, false]);
    }
}
