//! Mail, through a real SMTP server on loopback.

use std::fs;

use mail_parser::MessageParser;
use tempfile::TempDir;

use crate::support::*;

struct Inbox {
    folder: TempDir,
    _server: Process,
}

struct Letter {
    to: String,
    subject: String,
    path: String,
}

fn site() -> (TestApp, Inbox) {
    let (folder, address) = (TempDir::new().unwrap(), format!("127.0.0.1:{}", free_port()));
    let maildir = folder.path().join("mail").display().to_string();
    let server =
        Process::started("aiosmtpd", &["-n", "-l", &address, "-c", "aiosmtpd.handlers.Mailbox", &maildir]);
    wait_for("the mail server", || std::net::TcpStream::connect(&address).is_ok());
    (TestApp::with(&[("POTLUCK_SMTP_URL", &format!("smtp://{address}"))]), Inbox { folder, _server: server })
}

impl Inbox {
    fn next(&self) -> Letter {
        let first = || fs::read_dir(self.folder.path().join("mail/new")).unwrap().flatten().next();
        wait_for("a letter", || first().is_some());
        let file = first().unwrap().path();
        let raw = fs::read(&file).unwrap();
        fs::remove_file(file).unwrap();
        let mail = MessageParser::default().parse(&raw).unwrap();
        let body = mail.body_text(0).unwrap();
        let link = url::Url::parse(body.lines().find(|line| line.starts_with("http")).unwrap()).unwrap();
        let to = mail.header_raw("X-RcptTo").unwrap().trim().to_owned();
        Letter { to, subject: mail.subject().unwrap().to_owned(), path: link.path().to_owned() }
    }
}

#[test]
fn a_confirmed_address_gets_a_reset_link_that_works_once_and_expires() {
    let (app, inbox) = site();
    let (mei, guest) = (app.diner("mei"), app.guest());
    let set = |address| mei.post("/settings/email", &[("email", address), ("password", PASSWORD)]).status;
    assert_eq!(["a@example.com\r\nBcc: b@example.com", "Mei@Example.com"].map(set), [422, 303]);
    mei.press(&inbox.next().path, "This is my address");

    let ask = |address| guest.visit(&guest.act("/reset", &[("email", address)])).body;
    assert_eq!(ask("nobody@example.com"), ask("mei@example.com"));
    let letter = inbox.next();
    assert_eq!(letter.to, "mei@example.com");
    guest.act(&letter.path, &[("password", "a brand new password")]);
    assert_eq!([guest.get("/settings"), guest.get(&letter.path)].map(|page| page.status), [200, 403]);

    ask("mei@example.com");
    let late = inbox.next();
    app.shift_clock(3601);
    assert_eq!(guest.get(&late.path).status, 403);
}

#[test]
fn a_winner_who_asked_is_told_and_then_reminded() {
    let (app, inbox) = site();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    let lottery = admin.publish(&[], &[("prize_name", "火锅 <b>\"Bcc: x\"</b> 🥟")]);
    assert!(mei.press(&lottery, "Enter").says("Email me if I win"));
    let ask = |password| {
        mei.post(
            &format!("{lottery}/mail"),
            &[("wants_mail", "on"), ("email", "mei@example.com"), ("password", password)],
        )
        .status
    };
    assert_eq!(["a borrowed session", PASSWORD].map(ask), [422, 303]);
    mei.press(&inbox.next().path, "This is my address");

    ["close", "draw"].iter().for_each(|step| admin.step(&lottery, step, &[]));
    let news = inbox.next();
    assert_eq!((news.subject.as_str(), news.path), ("You won: 火锅 <b>\"Bcc: x\"</b> 🥟", lottery));
    app.shift_clock(13 * DAY + 60);
    assert!(inbox.next().subject.starts_with("Your prize is waiting"));
}
