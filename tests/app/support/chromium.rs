//! A real Chromium, driven by the keyboard, or by taps. Any error in its console fails the test.

use std::sync::LazyLock;
use std::time::Duration;

use actix_web::rt::Runtime;
use base64::prelude::*;
use serde_json::{Value, json};
use thirtyfour::prelude::*;

use super::{PASSWORD, Process, free_port, in_project, wait_for};

/// The features that are turned off draw the address bar, which takes half the time of a start.
const FLAGS: &str = "--headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-dev-shm-usage \
                     --disable-background-networking --disable-component-update --disable-sync \
                     --disable-features=PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup";

static AXE: LazyLock<String> = LazyLock::new(|| {
    let file = in_project("target/tools/node_modules/axe-core/axe.min.js");
    std::fs::read_to_string(file).expect("run scripts/test")
});

pub struct Chromium {
    driver: WebDriver,
    runtime: Runtime,
    origin: String,
    _server: Process,
}

impl Chromium {
    pub fn open(origin: &str, has_javascript: bool) -> Self {
        let (port, runtime) = (free_port(), Runtime::new().unwrap());
        let server = Process::started("chromedriver", &[&format!("--port={port}")]);
        wait_for("chromedriver", || {
            std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        let mut wanted = DesiredCapabilities::chrome();
        FLAGS
            .split_whitespace()
            .for_each(|flag| wanted.add_arg(flag).unwrap());
        let scripts = json!({"profile.managed_default_content_settings.javascript": if has_javascript { 1 } else { 2 }});
        wanted.add_experimental_option("prefs", scripts).unwrap();
        let driver = runtime
            .block_on(async { WebDriver::new(format!("http://127.0.0.1:{port}"), wanted).await })
            .unwrap();
        Self {
            driver,
            runtime,
            origin: origin.to_owned(),
            _server: server,
        }
    }

    pub fn devtools(&self, command: &str, parameters: Value) {
        self.runtime
            .block_on(self.driver.cdp().send_raw(command, parameters))
            .unwrap();
    }

    /// On paper of this size, in inches.
    pub fn printed_sheets(&self, width: f64, height: f64) -> usize {
        let paper = json!({"paperWidth": width, "paperHeight": height});
        let reply = self
            .runtime
            .block_on(self.driver.cdp().send_raw("Page.printToPDF", paper))
            .unwrap();
        let pdf = BASE64_STANDARD
            .decode(reply["data"].as_str().unwrap())
            .unwrap();
        String::from_utf8_lossy(&pdf)
            .matches("/Type /Page\n")
            .count()
    }

    /// A PNG.
    pub fn screenshot(&self) -> Vec<u8> {
        self.runtime
            .block_on(self.driver.screenshot_as_png())
            .unwrap()
    }

    pub fn look(&self, width: u32, theme: &str) {
        self.devtools(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false}),
        );
        let features = json!([{"name": "prefers-color-scheme", "value": theme}, {"name": "prefers-reduced-motion", "value": "reduce"}]);
        self.devtools(
            "Emulation.setEmulatedMedia",
            json!({ "features": features }),
        );
    }

    pub fn visit(&self, path: &str) {
        self.runtime
            .block_on(self.driver.goto(format!("{}{path}", self.origin)))
            .unwrap();
    }

    pub fn choose_file(&self, selector: &str, path: &str) {
        let chosen = async {
            self.driver
                .find(thirtyfour::By::Css(selector))
                .await?
                .send_keys(path)
                .await
        };
        self.runtime.block_on(chosen).unwrap();
    }

    pub fn reload(&self) {
        self.runtime.block_on(self.driver.refresh()).unwrap();
    }

    /// Null while the page is being replaced.
    pub fn eval(&self, script: &str) -> Value {
        self.runtime
            .block_on(self.driver.execute(script, Vec::new()))
            .map_or(Value::Null, |reply| reply.json().clone())
    }

    pub fn text(&self, expression: &str) -> String {
        self.eval(&format!("return {expression}"))
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    pub fn keys(&self, keys: &str) {
        self.runtime
            .block_on(self.driver.action_chain().send_keys(keys).perform())
            .unwrap();
    }

    pub fn focused(&self) -> String {
        let label = "(it => it.matches('main, body') ? '' : (it.labels?.[0] ?? it).textContent.trim() + (it.ariaLabel ?? ''))";
        self.text(&format!("{label}(document.activeElement)"))
    }

    #[track_caller]
    pub fn tab_to(&self, label: &str) {
        for _ in 0..200 {
            if self.focused().starts_with(label) {
                return;
            }
            self.keys(&Key::Tab.value().to_string());
        }
        panic!("no {label} at {}", self.text("location.href"));
    }

    #[track_caller]
    pub fn fill(&self, label: &str, text: &str) {
        self.tab_to(label);
        self.keys(text);
    }

    /// Any other key tells the page that the next press is no second half of the last one.
    pub fn begin_new_press(&self) {
        self.keys(&Key::F2.value().to_string());
    }

    /// Presses a button or link, and waits until the page shows `outcome`.
    #[track_caller]
    pub fn press(&self, label: &str, outcome: &str) {
        self.begin_new_press();
        self.fill(label, &Key::Enter.value().to_string());
        self.sees(outcome);
    }

    #[track_caller]
    pub fn sees(&self, words: &str) {
        wait_for(words, || {
            self.text("document.readyState == 'complete' && document.body.innerText")
                .contains(words)
        });
    }

    /// Taps the middle of an element, and the same spot again after a pause.
    pub fn double_tap(&self, selector: &str, pause_ms: u64) {
        let middle = self.eval(&format!(
            "const it = document.querySelector({selector:?}); it.scrollIntoView({{block: 'center'}});
             const box = it.getBoundingClientRect(); return [box.x + box.width / 2, box.y + box.height / 2]"
        ));
        let [x, y] = [0, 1].map(|axis| middle[axis].as_f64().unwrap() as i64);
        let first = self
            .driver
            .action_chain_with_delay(None, Some(Duration::ZERO))
            .move_to(x, y)
            .click();
        self.runtime.block_on(first.perform()).unwrap();
        std::thread::sleep(Duration::from_millis(pause_ms));
        self.runtime
            .block_on(
                self.driver
                    .action_chain_with_delay(None, Some(Duration::ZERO))
                    .click()
                    .perform(),
            )
            .unwrap();
    }

    /// Runs this on every page, before the site's own script.
    pub fn before_each_page(&self, script: &str) {
        self.devtools(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": script }),
        );
    }

    pub fn sign_in(&self, handle: &str) {
        self.visit("/signin");
        self.fill("Username", handle);
        self.fill("Password", PASSWORD);
        self.press("Sign in", "Signed in");
    }

    /// For a test that checks many pages: it is quicker than sending axe-core to each.
    pub fn keep_axe(&self) {
        self.before_each_page(&AXE);
    }

    /// What axe-core finds against WCAG 2.2 AA and good practice, and whether the page scrolls sideways.
    pub fn violations(&self) -> String {
        self.run_axe("rules: {'target-size': {enabled: true}}")
    }

    /// As [`Self::violations`], with only the rules that a change of theme can break.
    pub fn colour_violations(&self) -> String {
        self.run_axe("runOnly: ['color-contrast', 'link-in-text-block']")
    }

    fn run_axe(&self, options: &str) -> String {
        if self.eval("return !window.axe") == true {
            self.eval(&AXE);
        }
        let script = "return axe.run({preload: false, resultTypes: ['violations'], OPTIONS}).then(found => JSON.stringify([
            ...found.violations.map(rule => rule.id + ' ' + rule.nodes[0].html),
            ...(document.documentElement.scrollWidth > innerWidth ? ['too wide'] : [])]))";
        self.eval(&script.replace("OPTIONS", options))
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn take_errors(&self) -> Vec<String> {
        self.runtime
            .block_on(self.driver.browser_log())
            .unwrap()
            .into_iter()
            .map(|entry| entry.message)
            .collect()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        let errors = if std::thread::panicking() {
            Vec::new()
        } else {
            self.take_errors()
        };
        let _ = self.runtime.block_on(self.driver.clone().quit());
        assert_eq!(errors, Vec::<String>::new());
    }
}
