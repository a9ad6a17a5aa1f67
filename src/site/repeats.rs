//! Gives a second press the first one's answer.
//!
//! A second press can fail in many ways: its write is refused as a repeat, the handle is now taken, the link
//! is spent, the session has ended. So any form that fails is looked up among the stored answers.

use actix_web::HttpResponse;

use crate::base::error::Result;
use crate::features::accounts::{password, sessions};
use crate::services::presses::{CookieChange, StoredAnswer, memory};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Db, Frame};

pub async fn earlier_answer(
    f: &Frame,
    store: &Db,
    limits: &Limits,
) -> Result<Option<HttpResponse>> {
    let Some(filling) = f.filling_digest() else {
        return Ok(None);
    };
    let Some(answer) = store
        .read(move |db| memory::find(db.sql, &filling, db.now))
        .await?
    else {
        return Ok(None);
    };
    if f.has_former_csrf() {
        // The first answer's cookie has arrived, so only its words are missing.
        let is_still_true = match answer.cookie {
            CookieChange::SignIn { .. } => !f.is_guest(),
            CookieChange::SignOut | CookieChange::Forget => f.is_guest(),
            CookieChange::None
            | CookieChange::GoOn
            | CookieChange::AwaitCode { .. }
            | CookieChange::ShowSecret { .. } => false,
        };
        return Ok(is_still_true.then(|| answer.deliver_words(f)));
    }
    let may_have_it = f.has_valid_csrf() && may_sign_in_again(f, &answer, store, limits).await?;
    Ok(may_have_it.then(|| answer.deliver(f)))
}

/// The digest leaves passwords out, so this one is checked as at a sign-in. The session must still stand, too.
async fn may_sign_in_again(
    f: &Frame,
    answer: &StoredAnswer,
    store: &Db,
    limits: &Limits,
) -> Result<bool> {
    let (diner, needs_session, needs_password) = match answer.cookie {
        CookieChange::SignIn {
            diner, is_by_code, ..
        } => (diner, true, !is_by_code),
        CookieChange::AwaitCode { diner, is_by_code } => (diner, false, !is_by_code),
        _ => return Ok(true),
    };
    limits.spend(Limit::Account, diner)?;
    let token = answer.secret(f);
    let found = store.read(move |db| {
        Ok((
            sessions::viewer(db, &token)?,
            password::hash_of(db.sql, diner)?,
        ))
    });
    let (session, stored) = found.await?;
    if needs_session && session.is_none() {
        return Ok(false);
    }
    let typed = f
        .field("new_password")
        .or_else(|| f.field("password"))
        .unwrap_or_default();
    Ok(!needs_password || password::check(stored, typed).await?.is_some())
}
