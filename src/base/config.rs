//! Settings. Each is an environment variable and a flag.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use ipnet::IpNet;
use jiff::tz::TimeZone;
use lettre::message::Mailbox;
use url::Url;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Settings")]
pub struct Config {
    /// The address to listen on
    #[arg(
        long,
        env = "POTLUCK_BIND",
        global = true,
        default_value = "127.0.0.1:8080"
    )]
    pub bind: String,

    /// The folder for the SQLite database and the private Redis's socket
    #[arg(
        long,
        env = "POTLUCK_DATA_DIR",
        global = true,
        default_value = "potluck-data"
    )]
    pub data_dir: PathBuf,

    /// The site's address as visitors see it, for links, QR codes and the cookie's Secure flag
    #[arg(long, env = "POTLUCK_PUBLIC_URL", global = true, value_parser = site_root)]
    pub public_url: Option<Url>,

    /// The name in the header, titles and mail
    #[arg(
        long,
        env = "POTLUCK_SITE_NAME",
        global = true,
        default_value = "Potluck"
    )]
    pub site_name: String,

    /// The zone of the dates on pages, such as Asia/Shanghai. Each lottery has its own
    #[arg(long, env = "POTLUCK_TIME_ZONE", global = true, default_value = "UTC", value_parser = time_zone)]
    pub site_time_zone: TimeZone,

    /// mysql://user:password@host/database [default: SQLite in the data folder]
    #[arg(long, env = "DATABASE_URL", global = true, hide_env_values = true)]
    pub database_url: Option<String>,

    /// The database's password, as it is, in place of one in its URL
    #[arg(
        long,
        env = "POTLUCK_DATABASE_PASSWORD",
        global = true,
        hide_env_values = true
    )]
    pub database_password: Option<String>,

    /// The most connections that this server opens to the database
    #[arg(long, env = "POTLUCK_DATABASE_CONNECTIONS", global = true, default_value_t = 25, value_parser = clap::value_parser!(u32).range(8..=500))]
    pub database_connections: u32,

    /// redis://, rediss:// or unix:// URL, or "off" [default: a private Redis]
    #[arg(long, env = "REDIS_URL", global = true, hide_env_values = true)]
    pub redis_url: Option<String>,

    /// Sentinels' URLs, separated by commas. REDIS_URL's host is then the name that they monitor
    #[arg(
        long,
        env = "POTLUCK_REDIS_SENTINELS",
        global = true,
        hide_env_values = true
    )]
    pub redis_sentinels: Option<String>,

    /// Put before every Redis key, such as "potluck:"
    #[arg(long, env = "POTLUCK_REDIS_PREFIX", global = true, default_value = "")]
    pub redis_prefix: String,

    /// Where new pictures go: file:///folder or s3://bucket/prefix [default: the database]
    #[arg(long, env = "POTLUCK_PICTURES_URL", global = true)]
    pub pictures_url: Option<String>,

    /// The address of an S3-compatible service [default: Amazon's, for the region]
    #[arg(long, env = "AWS_ENDPOINT_URL", global = true)]
    pub s3_endpoint: Option<String>,

    /// The bucket's region
    #[arg(long, env = "AWS_REGION", global = true, default_value = "us-east-1")]
    pub s3_region: String,

    /// The id of the key for the bucket
    #[arg(long, env = "AWS_ACCESS_KEY_ID", global = true, hide_env_values = true)]
    pub s3_key_id: Option<String>,

    /// That key's secret
    #[arg(
        long,
        env = "AWS_SECRET_ACCESS_KEY",
        global = true,
        hide_env_values = true
    )]
    pub s3_secret: Option<String>,

    /// A relay of the drand beacon
    #[arg(
        long,
        env = "POTLUCK_DRAND_URL",
        global = true,
        default_value = "https://api.drand.sh"
    )]
    pub drand_url: Url,

    /// smtps://user:password@host, or smtp://host?tls=required for STARTTLS [default: no mail]
    #[arg(long, env = "POTLUCK_SMTP_URL", global = true, hide_env_values = true)]
    pub smtp_url: Option<String>,

    /// In place of sending them. Only the demo sets it.
    #[arg(skip)]
    pub prints_letters: bool,

    /// The sender of mail [default: potluck@ the public URL's host]
    #[arg(long, env = "POTLUCK_MAIL_FROM", global = true)]
    pub mail_from: Option<Mailbox>,

    /// Turn off only for benchmarks
    #[arg(long, env = "POTLUCK_RATE_LIMITS", global = true, default_value = "on")]
    pub rate_limits: Switch,

    /// Addresses or networks whose X-Forwarded-For is believed, separated by commas
    #[arg(long, env = "POTLUCK_TRUSTED_PROXIES", global = true, value_delimiter = ',', value_parser = network)]
    pub trusted_proxies: Vec<IpNet>,

    /// Private networks that push messages and webhooks may be sent to, by plain http too, separated by commas
    #[arg(long, env = "POTLUCK_PRIVATE_TARGETS", global = true, value_delimiter = ',', value_parser = network)]
    pub private_targets: Vec<IpNet>,

    /// A private address on which to serve /metrics [default: none]
    #[arg(long, env = "POTLUCK_METRICS_BIND", global = true)]
    pub metrics_bind: Option<String>,

    /// What to log, such as "warn" or "potluck=debug" [default: info for serve, else error]
    #[arg(long, env = "RUST_LOG", global = true)]
    pub log: Option<String>,

    /// The form of log lines
    #[arg(
        long,
        env = "POTLUCK_LOG_FORMAT",
        global = true,
        default_value = "text"
    )]
    pub log_format: LogFormat,

    /// For the test suite: a file of seconds to add to the clock
    #[arg(long, env = "POTLUCK_TEST_CLOCK", global = true, hide = true)]
    pub test_clock: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl Config {
    /// The site's root, with no trailing slash.
    pub fn origin(&self) -> String {
        match (&self.public_url, self.bind.parse::<SocketAddr>()) {
            (Some(url), _) => url.origin().ascii_serialization(),
            (None, Ok(any)) if any.ip().is_unspecified() => {
                format!("http://localhost:{}", any.port())
            }
            (None, _) => format!("http://{}", self.bind),
        }
    }

    pub fn is_https(&self) -> bool {
        self.public_url
            .as_ref()
            .is_some_and(|url| url.scheme() == "https")
    }

    /// Whether links to the site would be useless on anyone's phone.
    pub fn is_loopback(&self) -> bool {
        Url::parse(&self.origin()).is_ok_and(|url| match url.host() {
            Some(url::Host::Ipv4(address)) => address.is_loopback(),
            Some(url::Host::Ipv6(address)) => address.is_loopback(),
            other => other == Some(url::Host::Domain("localhost")),
        })
    }
}

/// An empty flag undoes a variable.
pub fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().filter(|value| !value.is_empty())
}

pub fn time_zone(name: &str) -> Result<TimeZone, &'static str> {
    let name = if name.is_empty() { "UTC" } else { name };
    let zone = TimeZone::get(name)
        .ok()
        .filter(|zone| zone.iana_name().is_some());
    zone.ok_or("expected a zone's name, such as Asia/Shanghai")
}

fn site_root(text: &str) -> Result<Url, &'static str> {
    Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/")
        .ok_or("expected an address with no path, such as https://diners.example.com")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "expected an address or a network, such as 10.0.0.0/8")
}
