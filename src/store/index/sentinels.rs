//! Finds the primary through its sentinels. The `redis` crate's own way has no timeout, and drops the cause of a failure.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use redis::{Client, Connection, ConnectionAddr, ConnectionInfo, ErrorKind, RedisResult, Role};

/// For each step, so that a frozen sentinel leaves time for the next.
const PATIENCE: Duration = Duration::from_secs(1);
const ANNOUNCE_HOSTNAMES: &str = "a sentinel gives IP addresses unless it has `resolve-hostnames yes` and \
    `announce-hostnames yes`, so set those, or put the address in Redis's certificate";

/// A primary and its replicas.
pub struct Group {
    sentinels: Vec<ConnectionInfo>,
    name: String,
    /// The primary's password and TLS, with the group's name where its host should be.
    settings: ConnectionInfo,
}

impl Group {
    pub fn new(sentinels: Vec<ConnectionInfo>, settings: ConnectionInfo) -> Option<Self> {
        let (ConnectionAddr::Tcp(name, _) | ConnectionAddr::TcpTls { host: name, .. }) =
            settings.addr()
        else {
            return None;
        };
        Some(Self {
            sentinels,
            name: name.clone(),
            settings,
        })
    }

    pub fn connect(&self) -> RedisResult<Connection> {
        let mut causes = Vec::new();
        for sentinel in &self.sentinels {
            match self.connect_through(sentinel) {
                Ok(connection) => return Ok(connection),
                Err(cause) => causes.push(format!("{cause:#}")),
            }
        }
        causes.dedup();
        let summary = "no sentinel names a primary that answers";
        Err((ErrorKind::Client, summary, causes.join("; ")).into())
    }

    fn connect_through(&self, sentinel: &ConnectionInfo) -> Result<Connection> {
        let (host, port) = self
            .ask_for_primary(sentinel)
            .with_context(|| format!("the sentinel at {}", sentinel.addr()))?;
        let is_ip_address = host.parse::<IpAddr>().is_ok();
        let primary = self.at(host, port);
        let place = format!("the primary at {}", primary.addr());
        let mut connection = match open(primary) {
            Err(error) if is_ip_address && error.to_string().contains("not valid for name") => {
                bail!("{place}: {error} ({ANNOUNCE_HOSTNAMES})")
            }
            outcome => outcome.with_context(|| place.clone())?,
        };
        // A sentinel can be behind the times. A user who may not ask has to take its word.
        let role = redis::cmd("ROLE").query::<Role>(&mut connection);
        if !role
            .as_ref()
            .is_err_and(|error| error.code() == Some("NOPERM"))
        {
            let is_primary = matches!(role.with_context(|| place.clone())?, Role::Primary { .. });
            ensure!(is_primary, "{place} is one no longer");
        }
        Ok(connection)
    }

    fn ask_for_primary(&self, sentinel: &ConnectionInfo) -> Result<(String, u16)> {
        let address: Option<(String, u16)> = redis::cmd("SENTINEL")
            .arg("get-master-addr-by-name")
            .arg(&self.name)
            .query(&mut open(sentinel.clone())?)?;
        address.with_context(|| format!("it monitors nothing called {:?}", self.name))
    }

    fn at(&self, new_host: String, new_port: u16) -> ConnectionInfo {
        let mut address = self.settings.addr().clone();
        if let ConnectionAddr::Tcp(host, port) | ConnectionAddr::TcpTls { host, port, .. } =
            &mut address
        {
            (*host, *port) = (new_host, new_port);
        }
        self.settings.clone().set_addr(address)
    }
}

fn open(address: ConnectionInfo) -> RedisResult<Connection> {
    let connection = Client::open(address)?.get_connection_with_timeout(PATIENCE)?;
    connection.set_read_timeout(Some(PATIENCE))?;
    Ok(connection)
}
