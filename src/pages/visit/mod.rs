//! Where a place's code leads: one button, and then what the visit did.

mod effects;

use actix_web::web::{Data, Query};
use actix_web::{get, post};
use askama::Template;
use jiff::tz::TimeZone;
use serde::Deserialize;

use self::effects::Effects;
use crate::base::error::{Error, Problems, Refusal, Result};
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::features::accounts::Viewer;
use crate::features::places::venues::Venue;
use crate::features::visits::codes::code::{Browser, PlaceCode};
use crate::features::visits::rules::{Ruling, VisitRules};
use crate::features::visits::scanning::{self, HOLD, Scan};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::services::resumable::Resumable;
use crate::store::Reader;
use crate::store::sql::batch::Batch;
use crate::web::{Db, Form, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "visits/visit.html")]
struct VisitPage<'a> {
    f: &'a Frame,
    typed: &'a str,
    venue: Option<Venue>,
    step: Step,
}

enum Step {
    /// With the reason why the last one won't do, unless a failed press gives that.
    TypeCode(Option<Message>),
    Press(PlaceCode),
    Counted(Box<Effects>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodeForm {
    code: String,
}

pub const VISIT: Resumable = Resumable {
    before: "/visit",
    after: "",
    fields: &["code"],
    wait: HOLD,
    describe: |_, _, _| Ok(message("intent-visit").number(HOLD.as_mins())),
    perform: |tx, me, _, fields, sender| {
        let scan = Scan {
            me,
            code: PlaceCode::parse(&fields.deserialize::<CodeForm>()?.code)?,
            browser: Browser::with_mark(&sender.browser_mark),
        };
        scan.run_alone(tx)?;
        Ok(answer(&scan, ()))
    },
};

fn answer(scan: &Scan, (): ()) -> Answer {
    Answer::wordless(scan.code.path())
}

/// Looking tells a right code from a wrong one, so it is limited as pressing is.
fn spend_a_guess(f: &Frame, me: Option<DinerId>, limits: &Limits) -> Result<()> {
    match me {
        Some(me) => limits.spend(Limit::Visit, me),
        None => {
            limits.spend(Limit::VisitByAddress(f.site.choices.room), f.address)?;
            limits.spend(Limit::Visit, f.browser_mark())
        }
    }
}

#[get("/visit")]
pub async fn view(
    f: Frame,
    me: Option<Viewer>,
    Query(typed): Query<CodeForm>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    let page = |venue, step| {
        show(&VisitPage {
            f: &f,
            typed: &typed.code,
            venue,
            step,
        })
    };
    if typed.code.trim().is_empty() {
        return page(None, Step::TypeCode(None));
    }
    let me = me.map(|me| me.id);
    spend_a_guess(&f, me, &limits)?;
    let code = match PlaceCode::parse(&typed.code) {
        Ok(code) => code,
        Err(refusal) => return page(None, Step::TypeCode(Some(refusal.reason().message()))),
    };
    let (browser, zone) = (Browser::with_mark(&f.browser_mark()), f.site.zone.clone());
    let (venue, step) = store
        .read(move |db| look_up(db, code, me, browser, &zone))
        .await?;
    if let Some(venue) = &venue {
        f.note_place(venue.summary.id);
    }
    page(venue, step)
}

fn look_up(
    db: &mut Reader,
    code: PlaceCode,
    me: Option<DinerId>,
    browser: Browser,
    site_zone: &TimeZone,
) -> Result<(Option<Venue>, Step)> {
    let rules = VisitRules::load(db.sql, db.now, site_zone.clone(), &[code], me.as_slice())?;
    let step = match rules.judge(code, me, browser) {
        Ok(Ruling::New(..)) => Step::Press(code),
        Ok(Ruling::Counted(visit)) => Step::Counted(Box::new(Effects::of(db, visit, site_zone)?)),
        Err(Error::Refused(refusal)) => Step::TypeCode(Some(refusal.reason().message())),
        Err(fault) => return Err(fault),
    };
    Ok((
        rules
            .venue_of(code)
            .filter(|venue| venue.is_open())
            .cloned(),
        step,
    ))
}

#[post("/visit")]
pub async fn count(
    press: Press,
    me: Option<Viewer>,
    sent: Result<Form<CodeForm>>,
    limits: Data<Limits>,
) -> PageResult {
    let has_code = sent.as_ref().is_ok_and(|Form(sent)| !sent.code.is_empty());
    if me.is_none() && !has_code {
        return Err(Error::SignInFirst);
    }
    let (me, Form(sent)) = (me.map(|me| me.id), sent?);
    let attempt = async {
        spend_a_guess(&press, me, &limits)?;
        let (code, browser) = (
            PlaceCode::parse(&sent.code)?,
            Browser::with_mark(&press.browser_mark()),
        );
        let Some(me) = me else {
            press
                .store
                .write(move |tx| scanning::hold_for_guest(tx, code, browser))
                .await?;
            return Err(Error::SignInFirst);
        };
        press
            .write_with_others(Scan { me, code, browser }, answer)
            .await
    };
    let show_again = async |_: &Problems| {
        show(&VisitPage {
            f: &press,
            typed: &sent.code,
            venue: None,
            step: Step::TypeCode(None),
        })
    };
    press.try_form(attempt, show_again).await
}
