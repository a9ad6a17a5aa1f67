//! A real SMTP server on loopback, and the letters that reach it.

use std::fs;
use std::path::PathBuf;

use mail_parser::MessageParser;
use tempfile::TempDir;

use super::{Certificate, Page, Process, free_port, in_project, wait_for};

pub struct Inbox {
    address: String,
    folder: TempDir,
    server: Option<Process>,
}

pub struct Letter {
    pub to: String,
    pub subject: String,
    /// Of its first link.
    pub path: String,
    pub body: String,
    pub html: Page,
    pub raw: String,
}

impl Letter {
    #[track_caller]
    pub fn header(&self, name: &str) -> String {
        let mail = MessageParser::default().parse(&self.raw).unwrap();
        mail.header_raw(name).unwrap().trim().to_owned()
    }

    /// The path at which a mail service unsubscribes its reader.
    #[track_caller]
    pub fn one_click(&self) -> String {
        assert_eq!(
            self.header("List-Unsubscribe-Post"),
            "List-Unsubscribe=One-Click"
        );
        let link = url::Url::parse(self.header("List-Unsubscribe").trim_matches(['<', '>']));
        link.unwrap().path().to_owned()
    }
}

impl Inbox {
    pub fn open() -> Self {
        let mut inbox = Self::closed();
        inbox.start();
        inbox
    }

    /// Letters stay queued until [`Self::start`].
    pub fn closed() -> Self {
        Self {
            address: format!("127.0.0.1:{}", free_port()),
            folder: TempDir::new().unwrap(),
            server: None,
        }
    }

    pub fn start(&mut self) {
        let maildir = self.folder.path().join("mail").display().to_string();
        let words = [
            "-n",
            "-l",
            &self.address,
            "-c",
            "aiosmtpd.handlers.Mailbox",
            &maildir,
        ];
        self.run(Process::started("aiosmtpd", &words));
    }

    /// See `mail_relay.py`.
    pub fn behind_tls(certificate: &Certificate) -> Self {
        let mut inbox = Self::closed();
        let paths = [
            in_project("tests/app/support/mail_relay.py"),
            inbox.folder.path().join("mail"),
        ];
        let [script, maildir] = paths.each_ref().map(|path| path.to_str().unwrap());
        let port = inbox.address.rsplit(':').next().unwrap();
        // Debian's aiosmtpd is for Debian's Python.
        let server = Process::started(
            "/usr/bin/python3",
            &[script, port, maildir, &certificate.file, &certificate.key],
        );
        inbox.run(server);
        inbox
    }

    /// Has the relay of [`Self::behind_tls`] answer a command so, or as usual if `reply` is empty.
    /// It keeps a letter whose `DATA` it refuses.
    pub fn answer(&self, command: &str, reply: &str) {
        fs::write(self.folder.path().join("mail").join(command), reply).unwrap();
    }

    pub fn log(&self) -> String {
        self.server.as_ref().unwrap().log()
    }

    fn run(&mut self, server: Process) {
        self.server = Some(server);
        wait_for("the mail server", || {
            std::net::TcpStream::connect(&self.address).is_ok()
        });
    }

    pub fn url(&self) -> String {
        format!("smtp://{}", self.address)
    }

    pub fn is_empty(&self) -> bool {
        self.first_to("").is_none()
    }

    /// Takes every letter that has come.
    pub fn all(&self) -> Vec<Letter> {
        std::iter::from_fn(|| (!self.is_empty()).then(|| self.next())).collect()
    }

    #[track_caller]
    pub fn next(&self) -> Letter {
        self.next_to("")
    }

    /// For any address that starts so.
    #[track_caller]
    pub fn next_to(&self, address: &str) -> Letter {
        wait_for("a letter", || self.first_to(address).is_some());
        let file = self.first_to(address).unwrap();
        let raw = fs::read(&file).unwrap();
        fs::remove_file(file).unwrap();
        let mail = MessageParser::default().parse(&raw).unwrap();
        let body = mail.body_text(0).unwrap();
        let link =
            url::Url::parse(body.lines().find(|line| line.starts_with("http")).unwrap()).unwrap();
        let to = mail.header_raw("X-RcptTo").unwrap().trim().to_owned();
        Letter {
            to,
            subject: mail.subject().unwrap().to_owned(),
            path: link.path().to_owned(),
            body: body.into_owned(),
            html: Page::of_html(&mail.body_html(0).unwrap()),
            raw: String::from_utf8_lossy(&raw).into_owned(),
        }
    }

    /// The six digits in the next letter's subject.
    #[track_caller]
    pub fn code_for(&self, address: &str) -> String {
        let code = self
            .next_to(address)
            .subject
            .replace(|c: char| !c.is_ascii_digit(), "");
        assert_eq!(code.len(), 6);
        code
    }

    fn first_to(&self, address: &str) -> Option<PathBuf> {
        let header = format!("X-RcptTo: {address}");
        let files = fs::read_dir(self.folder.path().join("mail/new")).unwrap();
        let mut paths = files.flatten().map(|file| file.path());
        paths.find(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).contains(&header))
    }
}
