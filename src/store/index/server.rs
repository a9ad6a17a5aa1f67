//! Where Redis is: at one address, or wherever its sentinels say.

use std::sync::mpsc::channel;
use std::time::Duration;

use anyhow::Context;
use redis::sentinel::{Sentinel, SentinelNodeConnectionInfo};
use redis::{
    Client, ConnectionAddr, ConnectionInfo, ErrorKind, IntoConnectionInfo, RedisResult, TlsMode,
};

use super::private_redis;
use crate::base::config::{Config, given};

pub const CONNECT_PATIENCE: Duration = Duration::from_secs(2);

pub enum Server {
    Fixed(Client),
    Watched {
        sentinels: Vec<ConnectionInfo>,
        group: Group,
    },
}

/// A primary and its replicas.
#[derive(Clone)]
pub struct Group {
    name: String,
    credentials: SentinelNodeConnectionInfo,
}

impl Server {
    pub fn of(config: &Config) -> anyhow::Result<Option<Self>> {
        let address = match given(&config.redis_url) {
            Some("off") => return Ok(None),
            Some(url) => url
                .into_connection_info()
                .context("REDIS_URL is not a Redis URL, such as redis://127.0.0.1:6379")?,
            None if private_redis::is_running(config) => {
                ConnectionAddr::Unix(private_redis::socket(config)).into_connection_info()?
            }
            None => return Ok(None),
        };
        let Some(urls) = given(&config.redis_sentinels) else {
            return Ok(Some(Self::Fixed(Client::open(address)?)));
        };
        let sentinels = urls
            .split(',')
            .map(|url| url.trim().into_connection_info())
            .collect::<Result<_, _>>();
        Ok(Some(Self::Watched {
            sentinels: sentinels.context(
                "POTLUCK_REDIS_SENTINELS is not a list of URLs, such as redis://host:26379",
            )?,
            group: Group::named_by(&address).context(
                "with sentinels, REDIS_URL must be redis://NAME, after the name that they monitor",
            )?,
        }))
    }

    pub fn connect(&self) -> RedisResult<redis::Connection> {
        match self {
            Self::Fixed(client) => client.get_connection_with_timeout(CONNECT_PATIENCE),
            Self::Watched { sentinels, group } => {
                let primary = sentinels
                    .iter()
                    .find_map(|sentinel| group.primary_by(sentinel));
                primary
                    .ok_or((
                        ErrorKind::Client,
                        "no sentinel names a primary that answers",
                    ))?
                    .get_connection_with_timeout(CONNECT_PATIENCE)
            }
        }
    }
}

impl Group {
    fn named_by(address: &ConnectionInfo) -> Option<Self> {
        let credentials = SentinelNodeConnectionInfo::default()
            .set_redis_connection_info(address.redis_settings().clone());
        let (name, credentials) = match address.addr() {
            ConnectionAddr::Tcp(name, _) => (name, credentials),
            ConnectionAddr::TcpTls { host, .. } => {
                (host, credentials.set_tls_mode(TlsMode::Secure))
            }
            _ => return None,
        };
        Some(Self {
            name: name.clone(),
            credentials,
        })
    }

    /// The crate's questions have no timeout, so each is asked on a thread that can be left behind.
    fn primary_by(&self, sentinel: &ConnectionInfo) -> Option<Client> {
        let (group, sentinel, (reply, answer)) = (self.clone(), sentinel.clone(), channel());
        let ask = move || {
            Sentinel::build(vec![sentinel])?.master_for(&group.name, Some(&group.credentials))
        };
        std::thread::spawn(move || reply.send(ask()).is_ok());
        let found = answer.recv_timeout(CONNECT_PATIENCE / 2).ok()?;
        found
            .inspect_err(|error| tracing::debug!("a sentinel gave no primary: {error}"))
            .ok()
    }
}
