//! What proxies, other programs and hosts really hand over.

use std::io::{Read, Write};

use crate::support::*;

#[test]
fn an_empty_variable_is_unset_for_every_setting() {
    let mut app = TestApp::stopped(&[]);
    let help = app.run(&["--help"]);
    let names = regex::Regex::new(r"\[env:\s+(\w+)").unwrap();
    let names: Vec<_> = names
        .captures_iter(&help)
        .map(|found| found[1].to_owned())
        .collect();
    assert!(names.len() > 15);
    let folder = app.path("");
    app.server
        .process
        .command
        .current_dir(folder)
        .envs(names.iter().map(|name| (name, "")));
    app.server.start();
    assert!(app.guest().visit("/").says("Potluck") && app.path("potluck-data/potluck.db").exists());
}

#[test]
fn a_forwarded_address_may_have_a_port() {
    let app = TestApp::with(&[
        ("POTLUCK_RATE_LIMITS", "on"),
        ("POTLUCK_TRUSTED_PROXIES", "127.0.0.1"),
    ]);
    let search = |address: &str| {
        let mut guest = app.guest();
        guest.headers.push(("X-Forwarded-For", address.into()));
        guest.post("/reset", &[]).status
    };
    assert!((0..200).any(|_| search("192.0.2.1") == 429));
    assert!((0..2).any(|_| search("192.0.2.1:50123") == 429));
    assert!((0..200).any(|_| search("2001:db8::1") == 429));
    assert!((0..2).any(|_| search("[2001:db8::1]:50123") == 429));
}

#[test]
fn another_programs_cookie_signs_nobody_out_and_a_refused_language_is_not_chosen() {
    let app = TestApp::start();
    app.load("mei", "");
    let signed_in = app
        .guest()
        .post("/signin", &[("handle", "mei"), ("password", PASSWORD)]);
    let ours = signed_in.header("Set-Cookie").split(';').next().unwrap();
    for theirs in [&b"name=\xcd\xf5"[..], b"name=%ff", b"nameless"] {
        let mut stream =
            std::net::TcpStream::connect(app.server.origin.replace("http://", "")).unwrap();
        let head = b"GET /settings HTTP/1.0\r\nAccept-Language: zh;q=0\r\nCookie: ";
        stream
            .write_all(&[head, theirs, b"; ", ours.as_bytes(), b"\r\n\r\n"].concat())
            .unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        assert!(
            answer.starts_with("HTTP/1.0 200")
                && answer.contains("lang=\"en\"")
                && answer.contains("Settings")
        );
    }
}

#[test]
fn verify_trusts_the_systems_authorities() {
    let (app, certificate, port) = (TestApp::start(), Certificate::new(), free_port());
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[]);
    admin.enter(&lottery);
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    let front = format!(
        "OPENSSL-LISTEN:{port},bind=127.0.0.1,fork,verify=0,cert={},key={}",
        certificate.file, certificate.key
    );
    let _proxy = Process::started(
        "socat",
        &[&front, &app.server.origin.replace("http://", "TCP:")],
    );
    wait_for("the proxy", || {
        std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()
    });
    let words = ["verify", &format!("https://127.0.0.1:{port}{lottery}")];
    assert!(app.fail(&words).contains("certificate"));
    assert!(
        app.command()
            .env("SSL_CERT_FILE", &certificate.file)
            .args(words)
            .output()
            .unwrap()
            .status
            .success()
    );
}
