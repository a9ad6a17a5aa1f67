//! Sixteen connections, each sending its next request when the last is answered.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use ureq::Agent;

use crate::graph::CSRF;
use crate::support::at_once;
use crate::usage;

const CONNECTIONS: usize = 16;
const ROUNDS: usize = 7;

/// Gives the sender and the request of each number.
pub type Requests<'a> = &'a (dyn Fn(usize) -> (usize, Request) + Sync);

pub struct Site {
    pub origin: String,
    pub process: u32,
    /// The signed-in diners' cookies.
    pub crowd: Vec<String>,
}

pub enum Request {
    /// A path, and what its page must hold.
    Get(String, String),
    /// A path, and the status with which it must be refused.
    Refused(String, u16),
    Post(String),
    /// A place's code.
    Scan(String),
    /// It must have a next page.
    ApiList {
        key: String,
        path: String,
    },
    /// A new one.
    Receipt {
        key: String,
        number: usize,
    },
    /// To another program: a path, and its CSRF token.
    PostToPeer(String, String),
}

#[derive(Clone, Copy)]
pub enum Until {
    Seconds(u64),
    Requests(usize),
}

impl Site {
    pub fn agent(&self) -> Agent {
        Agent::config_builder()
            .max_redirects(0)
            .proxy(None)
            .build()
            .new_agent()
    }

    /// Panics at a wrong answer.
    pub fn send(
        &self,
        agent: &Agent,
        who: usize,
        request: &Request,
    ) -> Result<Duration, ureq::Error> {
        let (started, cookie) = (Instant::now(), &self.crowd[who]);
        match request {
            Request::Get(path, expected) => {
                let mut reply = agent
                    .get(format!("{}{path}", self.origin))
                    .header("Cookie", cookie)
                    .call()?;
                assert!(
                    reply.body_mut().read_to_string()?.contains(expected),
                    "{path} lacks {expected}"
                );
            }
            Request::Refused(path, status) => {
                let request = agent.get(format!("{}{path}", self.origin));
                let mut reply = request
                    .config()
                    .http_status_as_error(false)
                    .build()
                    .call()?;
                assert!(reply.status() == *status && !reply.body_mut().read_to_vec()?.is_empty());
            }
            Request::PostToPeer(path, token) => {
                let request = agent
                    .post(format!("{}{path}", self.origin))
                    .header("Cookie", cookie);
                let mut reply = request.send_form([("_csrf", token)])?;
                assert!(reply.status() == 200 && !reply.body_mut().read_to_vec()?.is_empty());
            }
            Request::ApiList { key, path } => {
                let request = agent.get(format!("{}/api/v1{path}", self.origin));
                let mut reply = request
                    .header("Authorization", format!("Bearer {key}"))
                    .call()?;
                assert!(reply.body_mut().read_to_string()?.contains("?after="));
            }
            Request::Receipt { key, number } => {
                let mut reply = agent
                    .post(format!("{}/api/v1/visit-codes", self.origin))
                    .header("Authorization", format!("Bearer {key}"))
                    .send(format!(r#"{{"receipt": "{number}"}}"#))?;
                assert!(reply.status() == 201 && !reply.body_mut().read_to_vec()?.is_empty());
            }
            Request::Post(path) => self.post(agent, cookie, path, ("body", "Lunch"))?,
            Request::Scan(code) => self.post(agent, cookie, "/visit", ("code", code))?,
        }
        Ok(started.elapsed())
    }

    fn post(
        &self,
        agent: &Agent,
        cookie: &str,
        path: &str,
        field: (&str, &str),
    ) -> Result<(), ureq::Error> {
        let reply = agent
            .post(format!("{}{path}", self.origin))
            .header("Cookie", cookie)
            .send_form([("csrf", CSRF), field])?;
        assert!(
            reply.status() == 303
                && !reply.headers()["Location"]
                    .as_bytes()
                    .starts_with(b"/signin")
        );
        Ok(())
    }

    /// Prints a row of the table.
    pub fn measure(&self, name: &str, until: Until, requests: Requests) {
        println!("| {name} {}", self.load(until, requests));
    }

    /// Prints each one's median round. They take turns, so that a machine whose speed drifts treats them alike.
    pub fn compare(&self, note: &str, rivals: &[(&str, Requests)]) {
        let mut rounds: Vec<_> = rivals.iter().map(|_| Vec::new()).collect();
        for _ in 0..ROUNDS {
            for ((_, requests), rounds) in rivals.iter().zip(&mut rounds) {
                rounds.push(self.load(Until::Seconds(1), requests));
            }
        }
        for ((name, _), mut rounds) in rivals.iter().zip(rounds) {
            rounds.sort_by(|one, other| one.rate.total_cmp(&other.rate));
            println!("| {name}{note} {}", rounds[ROUNDS / 2]);
        }
    }

    pub fn load(&self, until: Until, requests: Requests) -> Figures {
        self.load_over(CONNECTIONS, until, requests)
    }

    pub fn load_over(&self, connections: usize, until: Until, requests: Requests) -> Figures {
        let (started, cpu, sent, shed) = (
            Instant::now(),
            usage::cpu(self.process),
            AtomicUsize::new(0),
            AtomicUsize::new(0),
        );
        let goes_on = |number: &usize| match until {
            Until::Seconds(seconds) => started.elapsed().as_secs() < seconds,
            Until::Requests(count) => *number < count,
        };
        let connection = |_| {
            let (agent, numbers) = (
                self.agent(),
                std::iter::repeat_with(|| sent.fetch_add(1, Ordering::Relaxed)),
            );
            let send = |(who, request)| match self.send(&agent, who, &request) {
                Err(ureq::Error::StatusCode(503)) => {
                    shed.fetch_add(1, Ordering::Relaxed);
                    None
                }
                answer => Some(answer.unwrap()),
            };
            numbers
                .take_while(goes_on)
                .map(requests)
                .filter_map(send)
                .collect::<Vec<_>>()
        };
        let mut times = at_once(connections, connection).concat();
        times.sort_unstable();
        Figures {
            rate: times.len() as f64 / started.elapsed().as_secs_f64(),
            cpu: usage::cpu(self.process) - cpu,
            shed: shed.into_inner(),
            times,
        }
    }
}

pub struct Figures {
    pub rate: f64,
    /// Of each answered request, shortest first.
    times: Vec<Duration>,
    cpu: Duration,
    shed: usize,
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            rate,
            times,
            cpu,
            shed,
        } = self;
        let [p50, p99] = [50, 99].map(|part| {
            times
                .get(times.len() * part / 100)
                .map_or(f64::NAN, |time| time.as_secs_f64() * 1e3)
        });
        let cpu = cpu.as_micros() / times.len().max(1) as u128;
        write!(f, "| {rate:.0} | {p50:.1} | {p99:.1} | {cpu} |")?;
        if *shed > 0 {
            write!(f, " {shed} shed with 503")
        } else {
            Ok(())
        }
    }
}
