//! Posts that are sent by hand, to see what the server does before they end.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use super::Visitor;

pub const FORM: &str = "application/x-www-form-urlencoded";
pub const MULTIPART: &str = "multipart/form-data; boundary=edge";

/// A post whose head has been sent, and none of its body.
pub struct Begun(pub TcpStream);

impl Begun {
    pub fn new(sender: &Visitor, path: &str, content_type: &str, length: &str) -> Self {
        let host = sender.origin.trim_start_matches("http://");
        let mut socket = TcpStream::connect(host).unwrap();
        let cookies = sender.cookies();
        let head = format!(
            "Host: {host}\r\nCookie: {cookies}\r\nContent-Type: {content_type}\r\n{length}"
        );
        write!(socket, "POST {path} HTTP/1.1\r\n{head}\r\n\r\n").unwrap();
        Self(socket)
    }

    pub fn of_megabytes(
        sender: &Visitor,
        path: &str,
        content_type: &str,
        megabytes: usize,
    ) -> Self {
        Self::new(
            sender,
            path,
            content_type,
            &format!("Content-Length: {}", megabytes << 20),
        )
    }

    /// Keeps it from being ended as stalled, for a minute.
    pub fn trickle(mut self) -> Self {
        let part = "--edge\r\nContent-Disposition: form-data; name=\"photo\"\r\n\r\n";
        write!(self.0, "{part}{}", "x".repeat(60_000)).unwrap();
        self
    }

    pub fn status(self) -> u16 {
        let mut line = String::new();
        BufReader::new(self.0).read_line(&mut line).unwrap();
        line.split(' ').nth(1).unwrap().parse().unwrap()
    }
}
