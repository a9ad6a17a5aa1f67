//! Writing a note, and editing one.

use actix_web::web::{Data, Path, Query};
use actix_web::{get, post};
use askama::Template;

use super::form::{Composer, NoteForm};
use crate::base::caller::Caller;
use crate::base::error::{Error, Problems, Result};
use crate::base::i18n::message;
use crate::base::ids::NoteId;
use crate::features::accounts::diner;
use crate::features::notes::access::Repliers;
use crate::features::notes::photos::{self, MOST_PHOTOS, Photo, Photos};
use crate::features::notes::{Note, note, writing};
use crate::services::pictures::Intake;
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Db, Form, Frame, PageResult, Upload, show};

#[derive(Template)]
#[template(path = "notes/new.html")]
struct NewPage<'a> {
    f: &'a Frame,
    composer: Composer,
    problems: &'a Problems,
}

#[get("/notes/new")]
pub async fn new_form(
    f: Frame,
    author: Caller,
    Query(link): Query<NoteForm>,
    store: Db,
) -> PageResult {
    let blank = NoteForm {
        place: link.place,
        replies: if link.account.is_empty() {
            Repliers::Followed
        } else {
            Repliers::Nobody
        }
        .tag()
        .to_owned(),
        account: link.account,
        ..NoteForm::default()
    };
    show_new(&f, &store, author, blank, &Problems::default()).await
}

async fn show_new(
    f: &Frame,
    store: &Db,
    author: Caller,
    sent: NoteForm,
    problems: &Problems,
) -> PageResult {
    let composer = store
        .read(move |db| Composer::load(db.sql, &author, sent.clone()))
        .await?;
    show(&NewPage {
        f,
        composer,
        problems,
    })
}

#[post("/notes")]
pub async fn create(
    press: Press,
    author: Option<Caller>,
    sent: Upload<NoteForm>,
    limits: Data<Limits>,
) -> PageResult {
    // Only now that the form has been read, so that whoever was signed out meanwhile gets her words back.
    let author = author.ok_or(Error::SignInFirst)?;
    let attempt = async {
        press.refuse_repeat().await?;
        let (typed, author) = (sent.fields.clone(), author.clone());
        let checked = press.store.read(move |db| {
            Ok((
                typed.account(db.sql, &author)?,
                typed.parse(db.sql)?,
                author.clone(),
            ))
        });
        let (account, mut content, author) = checked.await?;
        limits.spend(Limit::Post, author.id)?;
        let intake = Intake::new(&sent, &press, &limits, author.id);
        content.photos = store_photos(&sent, intake).await?;
        let posted = press.write(move |tx| {
            let id = writing::post(tx, &author, &account, &content)?;
            Ok(Answer::new(message("notice-posted"), note::path(id)))
        });
        posted.await
    };
    let show_again = async |problems: &Problems| {
        show_new(
            &press,
            &press.store,
            author.clone(),
            sent.fields.clone(),
            problems,
        )
        .await
    };
    press.try_form(attempt, show_again).await
}

async fn store_photos(sent: &Upload<NoteForm>, intake: Intake<'_, NoteForm>) -> Result<Photos> {
    if sent.files("photo")?.len() > MOST_PHOTOS {
        return Err(Error::invalid(
            "photo",
            message("problem-too-many-photos").number(MOST_PHOTOS),
        ));
    }
    let stored = intake.guarded("photo", photos::SIZES).await?;
    let described = stored
        .into_iter()
        .enumerate()
        .map(|(position, [small, large])| Photo {
            description: sent.fields.description(position).trim().to_owned(),
            small: small.into(),
            large: large.into(),
        });
    Ok(Photos(described.collect()))
}

#[derive(Template)]
#[template(path = "notes/edit.html")]
struct EditPage<'a> {
    f: &'a Frame,
    note: Note,
    is_places: bool,
    composer: Composer,
    problems: &'a Problems,
}

#[get("/notes/{id}/edit")]
pub async fn edit_form(f: Frame, author: Caller, id: Path<NoteId>, store: Db) -> PageResult {
    show_edit(&f, &store, author, *id, None, &Problems::default()).await
}

async fn show_edit(
    f: &Frame,
    store: &Db,
    author: Caller,
    id: NoteId,
    sent: Option<NoteForm>,
    problems: &Problems,
) -> PageResult {
    let found = store.read(move |db| {
        let own = writing::own(db.sql, &author, id)?;
        let place = own
            .note
            .place_id
            .map(|place| diner::get(db.sql, place))
            .transpose()?;
        let stored = NoteForm::of(&own.note, place.map(|place| place.summary));
        Ok((
            Composer::load(db.sql, &author, sent.clone().unwrap_or(stored))?,
            own,
        ))
    });
    let (composer, own) = found.await?;
    show(&EditPage {
        f,
        note: own.note,
        is_places: own.account.is_place,
        composer,
        problems,
    })
}

#[post("/notes/{id}/edit")]
pub async fn edit(
    press: Press,
    author: Caller,
    Form(sent): Form<NoteForm>,
    id: Path<NoteId>,
    limits: Data<Limits>,
) -> PageResult {
    let (id, typed, editor) = (*id, sent.clone(), author.clone());
    let attempt = async {
        limits.spend(Limit::Post, editor.id)?;
        let shown = press.shown();
        let edited = press.write(move |tx| {
            let own = writing::own(tx.sql, &editor, id)?;
            shown.ensure_is_still(&own.note.revision())?;
            let content = typed.revise(tx.sql, &own.note)?;
            writing::edit(tx, &editor, &own, &content)?;
            Ok(Answer::new(message("notice-saved"), note::path(id)))
        });
        edited.await
    };
    press
        .try_form(attempt, async |problems| {
            show_edit(&press, &press.store, author, id, Some(sent), problems).await
        })
        .await
}
