//! The invitation as members will read it, and the restaurant's own lines in it.

use actix_web::web::Query;
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::{InField, Problems};
use crate::base::i18n::{Language, Message, message};
use crate::base::revision::Revision;
use crate::base::text;
use crate::features::accounts::Admin;
use crate::features::accounts::invitation_letter::{self, MAX_OWN_LINES};
use crate::services::presses::{Answer, Press};
use crate::web::{Db, Form, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "admin/invitation_letter.html")]
struct LetterPage<'a> {
    f: &'a Frame,
    language: Language,
    typed: &'a str,
    stored: String,
    problems: &'a Problems,
}

impl LetterPage<'_> {
    fn in_letter(&self, words: Message) -> Message {
        let member = message("sample-member").in_language(self.language);
        words
            .with("site", &self.f.site.name)
            .with("name", member)
            .with("url", self.f.url("/invitation/…"))
            .in_language(self.language)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LinesForm {
    language: Option<Language>,
    lines: String,
}

fn revision_of(lines: &str) -> Revision {
    Revision::of("invitation", lines)
}

#[get("/admin/members/letter")]
pub async fn view(f: Frame, _: Admin, Query(link): Query<LinesForm>, store: Db) -> PageResult {
    render(
        &f,
        &store,
        link.language.unwrap_or(f.language),
        None,
        &Problems::default(),
    )
    .await
}

async fn render(
    f: &Frame,
    store: &Db,
    language: Language,
    typed: Option<&str>,
    problems: &Problems,
) -> PageResult {
    let stored = store
        .read(move |db| Ok(invitation_letter::own_lines(db.sql, language)?))
        .await?;
    show(&LetterPage {
        f,
        language,
        typed: typed.unwrap_or(&stored),
        stored: stored.clone(),
        problems,
    })
}

#[post("/admin/members/letter")]
pub async fn save(press: Press, admin: Admin, Form(sent): Form<LinesForm>) -> PageResult {
    let language = sent.language.unwrap_or(press.language);
    let attempt = async {
        let lines = text::paragraphs(&sent.lines, MAX_OWN_LINES).in_field("lines")?;
        let shown = press.shown();
        let saved = press.write(move |tx| {
            shown.ensure_is_still(&revision_of(&invitation_letter::own_lines(
                tx.sql, language,
            )?))?;
            invitation_letter::set_own_lines(tx, language, &lines, admin.actor())?;
            Ok(Answer::new(
                message("notice-saved"),
                format!("/admin/members/letter?language={}", language.tag()),
            ))
        });
        saved.await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, &press.store, language, Some(&sent.lines), problems).await
        })
        .await
}
