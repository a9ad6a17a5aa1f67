//! "Safari on iPhone", from a User-Agent header.

use crate::base::i18n::{Message, message};

/// The first match holds: nearly every browser also claims to be Chrome or Safari.
const BROWSERS: [(&str, &str); 11] = [
    ("MicroMessenger/", "WeChat"),
    ("Instagram", "Instagram"),
    ("FBAV/", "Facebook"),
    ("SamsungBrowser/", "Samsung Internet"),
    ("OPR/", "Opera"),
    ("Edg", "Edge"),
    ("Firefox/", "Firefox"),
    ("FxiOS/", "Firefox"),
    ("CriOS/", "Chrome"),
    ("Chrome/", "Chrome"),
    ("Safari/", "Safari"),
];
const SYSTEMS: [(&str, &str); 8] = [
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("Harmony", "HarmonyOS"),
    ("Android", "Android"),
    ("CrOS", "ChromeOS"),
    ("Windows", "Windows"),
    ("Macintosh", "Mac"),
    ("Linux", "Linux"),
];

pub fn describe(user_agent: &str) -> Message {
    let first_in = |names: &[(&str, &'static str)]| {
        names
            .iter()
            .find(|(mark, _)| user_agent.contains(mark))
            .map(|(_, name)| *name)
    };
    match (first_in(&BROWSERS), first_in(&SYSTEMS)) {
        (Some(browser), Some(system)) => message("browser-on-system")
            .with("browser", browser)
            .with("system", system),
        (None, Some(system)) => message("app-on-system").with("system", system),
        (_, None) => message("unknown-device"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_browser_is_named_for_what_it_is_and_not_for_what_it_imitates() {
        let cases = [
            (
                "Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) Version/17.4 Mobile/15E148 Safari/604.1",
                "Safari on iPhone",
            ),
            (
                "Mozilla/5.0 (Linux; Android 14; wv) Chrome/116.0 Mobile Safari/537.36 MicroMessenger/8.0",
                "WeChat on Android",
            ),
            (
                "Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/124.0 Safari/537.36 Edg/124.0",
                "Edge on Windows",
            ),
            ("curl/8.5.0", "An unknown device"),
        ];
        for (user_agent, name) in cases {
            assert_eq!(describe(user_agent).to_string(), name);
        }
    }
}
