//! What the encrypted cookie holds: the CSRF token, the session's token, and notes for the next page.

use actix_session::SessionExt;
use actix_web::{HttpRequest, HttpResponse};

use super::frame::Visit;
use super::{PageResult, see_other, urls};
use crate::base::i18n::Message;
use crate::base::secrets;

const CSRF: &str = "csrf";
/// A second press may come with the first one's new cookie, and its form's old token.
const FORMER_CSRF: &str = "former_csrf";
const SESSION_TOKEN: &str = "token";
const NEWCOMER: &str = "newcomer";
const SECOND_STEP_TOKEN: &str = "second_step";
/// The handle that last signed in with this browser. It outlives signing out.
const KNOWN_AS: &str = "known_as";
/// A random token that shows an organiser which entries came from one browser. It too outlives signing out.
const BROWSER_MARK: &str = "browser";

pub fn session_token(request: &HttpRequest) -> Option<String> {
    request.get_session().get(SESSION_TOKEN).ok().flatten()
}

impl Visit {
    pub fn csrf(&self) -> &str {
        self.csrf.get_or_init(|| {
            self.recall(CSRF).unwrap_or_else(|| {
                let token = secrets::token();
                self.remember(CSRF, &token);
                token
            })
        })
    }

    /// For a form. Only a guest's page may be compressed, and so needs the mask.
    pub fn shown_csrf(&self) -> String {
        if self.is_guest() {
            secrets::mask(self.csrf())
        } else {
            self.csrf().to_owned()
        }
    }

    pub fn has_valid_csrf(&self) -> bool {
        self.posted_csrf_is(CSRF)
    }

    /// Whether the form is from just before the last sign-in or sign-out.
    pub fn has_former_csrf(&self) -> bool {
        self.posted_csrf_is(FORMER_CSRF)
    }

    fn posted_csrf_is(&self, key: &str) -> bool {
        self.recall(key)
            .zip(self.unchecked_field(CSRF))
            .is_some_and(|(token, sent)| secrets::same(&token, &secrets::unmask(&sent)))
    }

    pub fn known_as(&self) -> Option<String> {
        self.recall(KNOWN_AS)
    }

    pub fn set_known_as(&self, handle_key: &str) {
        self.remember(KNOWN_AS, handle_key);
    }

    pub fn has_signed_in_before(&self) -> bool {
        self.known_as().is_some_and(|handle| !handle.is_empty())
    }

    pub fn browser_mark(&self) -> String {
        self.recall(BROWSER_MARK).unwrap_or_else(|| {
            let mark = secrets::token();
            self.remember(BROWSER_MARK, &mark);
            mark
        })
    }

    pub fn sign_in(&self, token: &str, handle: &str) {
        self.start_afresh(Some(handle.to_ascii_lowercase()));
        self.remember(SESSION_TOKEN, token);
    }

    pub fn session_token(&self) -> Option<String> {
        self.recall(SESSION_TOKEN)
    }

    pub fn mark_newcomer(&self) {
        self.remember(NEWCOMER, "");
    }

    /// True only on the first page after joining.
    pub fn take_newcomers_mark(&self) -> bool {
        self.take(NEWCOMER).is_some()
    }

    /// Sends the cookie again, which puts its end off.
    pub fn renew_cookie(&self) {
        self.session.renew();
    }

    /// Leads to the page that asks for a code, and from there to wherever the form was going.
    pub fn ask_for_code(&self, token: &str, notice: &str) -> HttpResponse {
        self.remember(SECOND_STEP_TOKEN, token);
        self.remember("notice", notice);
        see_other(&urls::second_step(&self.next().unwrap_or_default()))
    }

    pub fn second_step_token(&self) -> String {
        self.recall(SECOND_STEP_TOKEN).unwrap_or_default()
    }

    /// Empties the cookie, which signs its holder out and retires its CSRF token.
    pub fn start_afresh(&self, known_as: Option<String>) {
        let (former_csrf, browser_mark) = (self.recall(CSRF), self.browser_mark());
        self.session.clear();
        self.remember(BROWSER_MARK, &browser_mark);
        self.remember(FORMER_CSRF, &former_csrf.unwrap_or_else(secrets::token));
        self.remember(KNOWN_AS, &known_as.unwrap_or_default());
    }

    /// Confirms an action in words, on the page that the form asked to return to, or else on `fallback`.
    pub fn confirm(&self, notice: Message, fallback: &str) -> PageResult {
        Ok(self.confirm_with_text(&self.say(&notice).to_string(), fallback))
    }

    /// Goes back to the page of the form with nothing to say. That page still lets the rest of a double tap go by.
    pub fn return_quietly(&self) -> HttpResponse {
        self.confirm_with_text("", &self.here())
    }

    /// To a further step, whatever page the form asked to return to.
    pub fn go_on(&self, notice: &str, path: &str) -> HttpResponse {
        self.remember("notice", notice);
        see_other(path)
    }

    pub fn confirm_with_text(&self, notice: &str, fallback: &str) -> HttpResponse {
        self.go_on(notice, self.next().as_deref().unwrap_or(fallback))
    }

    /// Something that the last action left to be shown once, such as its `notice`.
    pub fn take(&self, key: &str) -> Option<String> {
        // Removing even a missing key would rewrite the cookie on every page.
        let value = self.recall(key)?;
        self.session.remove(key);
        Some(value)
    }

    pub fn recall(&self, key: &str) -> Option<String> {
        self.session.get(key).ok().flatten()
    }

    pub fn remember(&self, key: &str, value: &str) {
        self.session
            .insert(key, value)
            .expect("a string is valid JSON");
    }
}
