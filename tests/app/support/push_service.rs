//! A push service on loopback, and the messages that reach it. See `push_service.cjs`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Process, Visitor, free_port, in_project, wait_for};

pub struct PushService {
    pub origin: String,
    _server: Process,
}

/// As a phone reads it.
#[derive(Debug, Deserialize)]
pub struct Pushed {
    pub to: String,
    pub title: String,
    pub body: String,
    pub path: String,
    /// In seconds.
    pub ttl: i64,
    is_signed: bool,
}

pub type Subscription = BTreeMap<String, String>;

impl PushService {
    pub fn open() -> Self {
        let (port, script) = (
            free_port(),
            in_project("tests/app/support/push_service.cjs"),
        );
        let server = Process::started("node", &[script.to_str().unwrap(), &port.to_string()]);
        wait_for("the push service", || {
            std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        Self {
            origin: format!("http://127.0.0.1:{port}"),
            _server: server,
        }
    }

    /// What a new browser gets when it subscribes with the site's key.
    pub fn subscription(&self, diner: &Visitor, name: &str) -> Subscription {
        let state: Value = serde_json::from_str(&diner.visit("/settings/push.json").body).unwrap();
        self.ask("/subscribe", json!({"name": name, "key": state["key"]}))
    }

    /// Turns push on for this visitor's browser.
    #[track_caller]
    pub fn subscribe(&self, diner: &Visitor, name: &str) -> Subscription {
        let subscription = self.subscription(diner, name);
        diner.act("/settings/push", &fields_of(&subscription));
        subscription
    }

    /// With a status of 0, it never answers.
    pub fn answer(&self, status: u16, headers: Value) {
        self.ask::<Value>("/answer", json!({"status": status, "headers": headers}));
    }

    /// Takes every message that has come, whatever it was answered with.
    #[track_caller]
    pub fn all(&self) -> Vec<Pushed> {
        let messages: Vec<Pushed> = self.ask("/received", Value::Null);
        assert!(
            messages.iter().all(|message| message.is_signed),
            "{messages:?}"
        );
        messages
    }

    #[track_caller]
    pub fn only(&self) -> Pushed {
        let mut messages = Vec::new();
        wait_for("a push message", || {
            messages = self.all();
            !messages.is_empty()
        });
        assert_eq!(messages.len(), 1, "{messages:?}");
        messages.remove(0)
    }

    fn ask<T: serde::de::DeserializeOwned>(&self, path: &str, body: Value) -> T {
        let reply = Visitor::new(&self.origin).send(
            "POST",
            path,
            "application/json",
            body.to_string().as_bytes(),
        );
        serde_json::from_str(&reply.unwrap().body).unwrap()
    }
}

pub fn fields_of(subscription: &Subscription) -> Vec<(&str, &str)> {
    subscription
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()))
        .collect()
}
