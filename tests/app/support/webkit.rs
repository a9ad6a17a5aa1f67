//! A real WebKit, the engine of Safari, on a display of its own.

use std::process::Command;
use std::time::Duration;

use actix_web::rt::Runtime;
use actix_web::rt::time::timeout;
use thirtyfour::prelude::*;

use super::{Process, free_port, wait_for};

pub struct WebKit {
    driver: WebDriver,
    runtime: Runtime,
    origin: String,
    _server: Process,
    display: Process,
}

impl WebKit {
    pub fn open(origin: &str) -> Self {
        // It takes a free display, and prints the number.
        let display = Process::started("Xvfb", &["-displayfd", "1", "-nolisten", "tcp"]);
        let number = || {
            display
                .log()
                .lines()
                .find_map(|line| line.parse::<u32>().ok())
        };
        wait_for("a display", || number().is_some());
        let (port, runtime) = (free_port(), Runtime::new().unwrap());
        let mut server = Process::new(Command::new("WebKitWebDriver"));
        server
            .command
            .arg(format!("--port={port}"))
            .env("DISPLAY", format!(":{}", number().unwrap()));
        server.start();
        wait_for("WebKitWebDriver", || {
            std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        let driver = runtime
            .block_on(async {
                WebDriver::new(format!("http://127.0.0.1:{port}"), Capabilities::new()).await
            })
            .unwrap();
        Self {
            driver,
            runtime,
            origin: origin.to_owned(),
            _server: server,
            display,
        }
    }

    pub fn visit(&self, path: &str) {
        self.runtime
            .block_on(self.driver.goto(format!("{}{path}", self.origin)))
            .unwrap();
    }

    /// A file field takes a path.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        let typed = async {
            self.driver
                .find(By::Css(selector))
                .await?
                .send_keys(text)
                .await
        };
        self.runtime.block_on(typed).unwrap();
    }

    /// Clicks, and waits until the page shows `outcome`.
    #[track_caller]
    pub fn press(&self, selector: &str, outcome: &str) {
        let click = async || {
            let element = self.driver.find(By::Css(selector)).await?;
            element.scroll_into_view().await?;
            element.click().await
        };
        // A page that has just answered a press ignores clicks for a moment.
        wait_for(selector, || self.runtime.block_on(click()).is_ok());
        wait_for(outcome, || {
            let shown = self.runtime.block_on(self.loaded_text());
            shown.is_some_and(|text| text.contains(outcome))
        });
    }

    /// The driver never answers for a script that it sent to a page just as Back left it.
    async fn loaded_text(&self) -> Option<String> {
        let script = "return document.readyState == 'complete' && document.body.innerText";
        let reading = self.driver.execute(script, Vec::new());
        let answer = timeout(Duration::from_secs(5), reading).await.ok()?;
        answer.ok()?.convert().ok()
    }
}

impl Drop for WebKit {
    fn drop(&mut self) {
        let _ = self.runtime.block_on(self.driver.clone().quit());
        // Killed outright, it would leave its socket behind.
        self.display.signal("TERM");
        self.display.wait();
    }
}
