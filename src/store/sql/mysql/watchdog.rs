//! Ends the waits on a server that is frozen, or cut off with no reset.
//!
//! The client library waits for ever, and diesel offers neither a timeout nor the socket. So one connection asks for
//! a sign of life, and when none comes, every socket to the database is shut. Each wait then fails as on any lost
//! connection. A statement that is merely slow is left alone.

use std::os::fd::RawFd;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;
use std::{fs, io, thread};

use diesel::connection::SimpleConnection;
use nix::sys::socket::{self, Shutdown, SockaddrIn, SockaddrIn6, SockaddrStorage};

use super::address::USUAL_PORT;
use super::{Address, READERS_SILENCE, connect};

const ASK_EVERY: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(10);

pub fn start(address: Address) {
    let (port, (report, reports)) = (address.url.port().unwrap_or(USUAL_PORT), channel());
    thread::spawn(move || keep_asking(&address, &report));
    thread::spawn(move || {
        loop {
            match reports.recv_timeout(PATIENCE) {
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => match hang_up(port) {
                    Ok(()) => tracing::error!(
                        "the database has fallen silent, so its connections are made afresh"
                    ),
                    Err(error) => tracing::error!(
                        "the database has fallen silent, and cannot be hung up on: {error}"
                    ),
                },
            }
        }
    });
}

/// An error is a sign of life too: nobody is left waiting.
fn keep_asking(address: &Address, report: &Sender<()>) {
    let mut kept = None;
    while report.send(()).is_ok() {
        kept = kept.or_else(|| connect(address, READERS_SILENCE).ok());
        kept.take_if(|sql| sql.batch_execute("DO 0").is_err());
        thread::sleep(ASK_EVERY);
    }
}

/// By port alone, since the host's name may lead elsewhere by now.
fn hang_up(port: u16) -> io::Result<()> {
    let open =
        fs::read_dir("/dev/fd")?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    for descriptor in open.filter(|descriptor| far_port(*descriptor) == Some(port)) {
        // It may have been closed meanwhile.
        let _ = socket::shutdown(descriptor, Shutdown::Both);
    }
    Ok(())
}

fn far_port(descriptor: RawFd) -> Option<u16> {
    let peer: SockaddrStorage = socket::getpeername(descriptor).ok()?;
    peer.as_sockaddr_in()
        .map(SockaddrIn::port)
        .or(peer.as_sockaddr_in6().map(SockaddrIn6::port))
}
