//! One address in front of a database, as a managed service has.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicUsize, Ordering::SeqCst};
use std::thread;

use super::free_port;

#[derive(Clone)]
pub struct Relay {
    pub url: String,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    target: AtomicU16,
    /// A connection from an earlier era passes nothing on, and is never closed.
    era: AtomicUsize,
    is_silent: AtomicBool,
    falls_silent_at_commit: AtomicBool,
}

impl Relay {
    pub fn to(database_url: &str) -> Self {
        let (mut url, port) = (url::Url::parse(database_url).unwrap(), free_port());
        let state = Arc::new(State {
            target: url.port().unwrap().into(),
            ..State::default()
        });
        url.set_port(Some(port)).unwrap();
        let (listener, shared) = (
            TcpListener::bind(("127.0.0.1", port)).unwrap(),
            state.clone(),
        );
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let Ok(far) = TcpStream::connect(("127.0.0.1", shared.target.load(SeqCst))) else {
                    continue;
                };
                for (from, to) in [(&near, &far), (&far, &near)] {
                    let ends = [from, to].map(|end| end.try_clone().unwrap());
                    let (state, era) = (shared.clone(), shared.era.load(SeqCst));
                    thread::spawn(move || state.carry(ends, era));
                }
            }
        });
        Self {
            url: url.into(),
            state,
        }
    }

    pub fn fall_silent_at_next_commit(&self) {
        self.state.falls_silent_at_commit.store(true, SeqCst);
    }

    pub fn is_silent(&self) -> bool {
        self.state.is_silent.load(SeqCst)
    }

    /// For new connections. The others hang for ever.
    pub fn lead_to(&self, port: u16) {
        self.state.target.store(port, SeqCst);
        self.state.era.fetch_add(1, SeqCst);
    }
}

impl State {
    fn carry(&self, [mut from, mut to]: [TcpStream; 2], era: usize) {
        to.set_nodelay(true).unwrap();
        let mut buffer = [0; 1 << 14];
        loop {
            let length = from.read(&mut buffer).unwrap_or(0);
            if self.falls_silent_at_commit.load(SeqCst) && buffer[..length].ends_with(b"COMMIT") {
                self.is_silent.store(true, SeqCst);
            }
            if self.is_silent.load(SeqCst) || self.era.load(SeqCst) != era {
                return std::mem::forget([from, to]);
            }
            if length == 0 || to.write_all(&buffer[..length]).is_err() {
                return drop(to.shutdown(Shutdown::Both));
            }
        }
    }
}
