//! A receiver of webhooks, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::Value;
use standardwebhooks::Webhook;
use ureq::http::{HeaderMap, HeaderName};

use super::{Fields, Visitor, wait_for};

/// As a status: it takes the request, and never answers.
pub const HANG: u16 = 0;

pub struct Receiver {
    pub url: String,
    status: Arc<AtomicU16>,
    calls: Arc<Mutex<Vec<Call>>>,
}

#[derive(Clone)]
pub struct Call {
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    #[allow(dead_code, reason = "only the benchmark reads it")]
    pub at: Instant,
}

impl Call {
    pub fn event(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn is_signed_with(&self, secret: &str) -> bool {
        Webhook::new(secret)
            .unwrap()
            .verify(&self.body, &self.headers)
            .is_ok()
    }
}

impl Receiver {
    pub fn open(status: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let receiver = Self {
            url: format!("http://{}/hook", listener.local_addr().unwrap()),
            status: Arc::new(status.into()),
            calls: Arc::default(),
        };
        let (status, calls) = (receiver.status.clone(), receiver.calls.clone());
        std::thread::spawn(move || {
            let mut left_hanging = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let Some(call) = read_call(&stream) else {
                    continue;
                };
                let status = status.load(Ordering::SeqCst);
                calls.lock().unwrap().push(call);
                if status == HANG {
                    left_hanging.push(stream);
                } else {
                    let _ = write!(
                        stream,
                        "HTTP/1.1 {status} \r\nLocation: /moved\r\nConnection: close\r\n\r\n"
                    );
                }
            }
        });
        receiver
    }

    pub fn answer(&self, status: u16) {
        self.status.store(status, Ordering::SeqCst);
    }

    /// Gives the webhook's path and its secret.
    #[track_caller]
    pub fn register(&self, admin: &Visitor, more: Fields) -> (String, String) {
        let path = admin.act(
            "/admin/webhooks",
            &[&[("url", self.url.as_str())], more].concat(),
        );
        let secret = admin.visit(&path).texts("#secret").remove(0);
        (path, secret)
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }

    /// All that have come, once there are at least so many.
    #[track_caller]
    pub fn wait_for(&self, count: usize) -> Vec<Call> {
        wait_for("webhooks", || self.calls.lock().unwrap().len() >= count);
        self.calls()
    }
}

fn read_call(stream: &TcpStream) -> Option<Call> {
    let (mut reader, mut headers) = (BufReader::new(stream), HeaderMap::new());
    for line in reader.by_ref().lines().skip(1) {
        let line = line.ok()?;
        let Some((name, value)) = line.split_once(": ") else {
            break;
        };
        headers.append(name.parse::<HeaderName>().ok()?, value.parse().ok()?);
    }
    let mut body = vec![0; headers.get("Content-Length")?.to_str().ok()?.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    Some(Call {
        headers,
        body,
        at: Instant::now(),
    })
}
