//! Many phones at once.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::support::*;

#[test]
fn stalled_bodies_are_ended_and_do_not_use_up_a_low_limit_on_open_files() {
    let mut app = TestApp::stopped(&[]);
    app.server.process = Process::new(limited_by("--nofile=100:", &app.server.process.command));
    app.server.start();
    let stall = |_| {
        let mut stream = TcpStream::connect(app.server.origin.replace("http://", "")).unwrap();
        let head = "POST /signin HTTP/1.1\r\nHost: x\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 60\r\n\r\ncsrf=";
        stream.write_all(head.as_bytes()).unwrap();
        stream
    };
    let stalled = Vec::from_iter((0..150).map(stall));
    app.guest().visit("/healthz");
    assert!(!app.server.process.log().contains("Too many open files"));
    for mut stream in stalled {
        let mut answer = String::new();
        stream
            .set_read_timeout(Some(std::time::Duration::from_secs(60)))
            .unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 400"));
    }
}
