//! A storage at an S3-compatible service.

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use percent_encoding::percent_decode_str;
use rusty_s3::{Credentials, S3Action, UrlStyle};
use ureq::Agent;
use ureq::http::{Method, Request, StatusCode};
use url::Url;

use crate::base::config::{Config, given};
use crate::base::fetch;

const PATIENCE: Duration = Duration::from_secs(10);
/// It also allows for a clock that is behind.
const SIGNATURES_LIFETIME: Duration = Duration::from_mins(15);
/// S3 asks its clients to try again after a 500 or a 503.
const PAUSES_BEFORE_RETRIES: [Duration; 2] =
    [Duration::from_millis(100), Duration::from_millis(500)];
/// No column of the database holds more.
const LARGEST_FILE: u64 = 16 << 20;

pub struct Bucket {
    bucket: rusty_s3::Bucket,
    /// Empty, or ends with a slash.
    prefix: String,
    credentials: Credentials,
    agent: Agent,
}

impl Bucket {
    pub fn at(url: &Url, config: &Config) -> Result<Self> {
        let name = url.host_str().context("it names no bucket")?.to_owned();
        let (key_id, secret) = given(&config.s3_key_id)
            .zip(given(&config.s3_secret))
            .context("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")?;
        let region = config.s3_region.clone();
        let amazons = format!("https://s3.{region}.amazonaws.com");
        let endpoint = Url::parse(given(&config.s3_endpoint).unwrap_or(&amazons))
            .context("AWS_ENDPOINT_URL is not a URL")?;
        let (endpoint, style) = without_bucket(endpoint, &name)?;
        let prefix = match percent_decode_str(url.path())
            .decode_utf8()?
            .trim_matches('/')
        {
            "" => String::new(),
            folders => format!("{folders}/"),
        };
        Ok(Self {
            bucket: rusty_s3::Bucket::new(endpoint, style, name, region)
                .context("AWS_ENDPOINT_URL must start with https:// or http://")?,
            prefix,
            credentials: Credentials::new(key_id, secret),
            agent: fetch::agent(PATIENCE),
        })
    }

    pub fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let key = self.prefix.clone() + name;
        let action = self.bucket.get_object(Some(&self.credentials), &key);
        self.call(Method::GET, &action.sign(SIGNATURES_LIFETIME), &[])
    }

    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let key = self.prefix.clone() + name;
        let action = self.bucket.put_object(Some(&self.credentials), &key);
        self.call(Method::PUT, &action.sign(SIGNATURES_LIFETIME), bytes)?
            .context("the service took it for a missing file")?;
        Ok(())
    }

    pub fn delete(&self, name: &str) -> Result<()> {
        let key = self.prefix.clone() + name;
        let action = self.bucket.delete_object(Some(&self.credentials), &key);
        self.call(Method::DELETE, &action.sign(SIGNATURES_LIFETIME), &[])?;
        Ok(())
    }

    /// `None` for a file that is not there. A bucket that is not there is an error.
    fn call(&self, method: Method, signed: &Url, body: &[u8]) -> Result<Option<Vec<u8>>> {
        let mut reply = self.send(&method, signed, body)?;
        for pause in PAUSES_BEFORE_RETRIES {
            if reply.0.is_server_error() {
                sleep(pause);
                reply = self.send(&method, signed, body)?;
            }
        }
        let (status, body) = reply;
        if status.is_success() {
            return Ok(Some(body));
        }
        // The rest of an error's text can quote the signature.
        let text = String::from_utf8_lossy(&body);
        let code = text
            .split_once("<Code>")
            .and_then(|(_, rest)| rest.split_once('<'));
        match code.map_or("", |(code, _)| code) {
            "NoSuchKey" => Ok(None),
            code => bail!("it answered {status} {code}"),
        }
    }

    fn send(&self, method: &Method, signed: &Url, body: &[u8]) -> Result<(StatusCode, Vec<u8>)> {
        let request = Request::builder()
            .method(method)
            .uri(signed.as_str())
            .body(body)?;
        let configured = self
            .agent
            .configure_request(request)
            .http_status_as_error(false);
        let mut reply = self.agent.run(configured.max_redirects(0).build())?;
        let body = reply
            .body_mut()
            .with_config()
            .limit(LARGEST_FILE)
            .read_to_vec()?;
        Ok((reply.status(), body))
    }
}

/// Some services want the bucket in the host's name, and not in the path. An endpoint that starts with it asks for that.
fn without_bucket(mut endpoint: Url, bucket: &str) -> Result<(Url, UrlStyle)> {
    let host = endpoint.host_str().unwrap_or_default().to_owned();
    let Some(service) = host.strip_prefix(&format!("{bucket}.")) else {
        return Ok((endpoint, UrlStyle::Path));
    };
    endpoint.set_host(Some(service))?;
    Ok((endpoint, UrlStyle::VirtualHost))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bucket_goes_in_the_path_unless_the_endpoint_starts_with_it() {
        let address = |endpoint: &str| {
            let (endpoint, style) = without_bucket(endpoint.parse().unwrap(), "meals").unwrap();
            let bucket = rusty_s3::Bucket::new(endpoint, style, "meals", "north").unwrap();
            bucket.object_url("a.jpg").to_string()
        };
        assert_eq!(
            address("https://s3.example"),
            "https://s3.example/meals/a.jpg"
        );
        assert_eq!(
            address("https://meals.s3.example"),
            "https://meals.s3.example/a.jpg"
        );
    }
}
