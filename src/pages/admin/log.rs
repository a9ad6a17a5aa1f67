use actix_web::get;
use actix_web::web::Query;
use askama::Template;

use crate::base::i18n::Message;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::Admin;
use crate::features::accounts::summary::Summaries;
use crate::services::audit::{self, Record};
use crate::store::sql::visibility::Audience;
use crate::web::{Db, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "admin/log.html")]
struct LogPage<'a> {
    f: &'a Frame,
    records: Page<Record>,
    summaries: Summaries,
}

impl LogPage<'_> {
    fn act(&self, record: &Record) -> Message {
        Message::named(record.key.clone()).in_language(self.f.language)
    }

    fn handle(&self, id: &DinerId) -> Option<String> {
        self.summaries.get(*id).map(|summary| summary.handle)
    }
}

#[get("/admin/audit")]
pub async fn view(f: Frame, _: Admin, Query(cursor): Query<Cursor>, store: Db) -> PageResult {
    let found = store.read(move |db| {
        let records = audit::page(db.sql, cursor)?;
        let named = records
            .items
            .iter()
            .flat_map(|record| [record.actor, record.diner, record.successor])
            .flatten();
        Ok((
            Summaries::load_for(Audience::Admins, db.sql, named)?,
            records,
        ))
    });
    let (summaries, records) = found.await?;
    show(&LogPage {
        f: &f,
        records,
        summaries,
    })
}
