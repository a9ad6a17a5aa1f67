//! Where Redis is: at one address, or wherever its sentinels say.

use std::time::Duration;

use anyhow::Context;
use redis::{Client, ConnectionAddr, IntoConnectionInfo, RedisResult};

use super::private_redis;
use super::sentinels::Group;
use crate::base::config::{Config, given};

pub const CONNECT_PATIENCE: Duration = Duration::from_secs(2);

pub enum Server {
    Fixed(Client),
    Watched(Group),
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
        let sentinels = sentinels
            .context("POTLUCK_REDIS_SENTINELS is not a list of URLs, such as redis://host:26379")?;
        let group = Group::new(sentinels, address).context(
            "with sentinels, REDIS_URL must be redis://NAME, after the name that they monitor",
        )?;
        Ok(Some(Self::Watched(group)))
    }

    pub fn connect(&self) -> RedisResult<redis::Connection> {
        match self {
            Self::Fixed(client) => client.get_connection_with_timeout(CONNECT_PATIENCE),
            Self::Watched(group) => group.connect(),
        }
    }
}
