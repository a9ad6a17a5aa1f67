//! Diners, follows and links as CSV.

use std::io::Write;

use anyhow::Result;

use super::members::listing::{self, ListedMember};
use crate::base::clock::Moment;
use crate::base::ids::DinerId;
use crate::base::paging::Key;
use crate::base::{error, spreadsheet};
use crate::features::accounts::link_purpose::Purpose;
use crate::features::accounts::links::Link;
use crate::features::accounts::{Diner, diner, member_record};
use crate::features::follows::bulk;
use crate::store::sql::visibility::Status;
use crate::store::{Reader, Sql, Store};

pub const LINK_COLUMNS: [&str; 6] = ["id", "handle", "name", "email", "link", "member_number"];
pub const ROWS_AT_ONCE: i64 = 1000;

/// In the columns that `import diners` reads.
pub fn diners(store: &Store, mut out: impl Write) -> Result<()> {
    out.write_all(&spreadsheet::rows([listing::COLUMNS])?)?;
    let mut place = DinerId(0);
    while let Some((rows, last)) = store.read_blocking(|db| diner_rows(db, place))? {
        out.write_all(&rows)?;
        place = last;
    }
    Ok(())
}

/// The next rows, and the last one's id.
pub fn diner_rows(db: &mut Reader, after: DinerId) -> error::Result<Option<(Vec<u8>, DinerId)>> {
    let batch = diner::people_after(db.sql, after, ROWS_AT_ONCE)?;
    let Some(last) = batch.last().map(Diner::id) else {
        return Ok(None);
    };
    let members = ListedMember::load_all(db.sql, batch)?;
    let rows = members.into_iter().map(ListedMember::into_cells);
    Ok(Some((spreadsheet::rows(rows)?, last)))
}

/// Of diners, each with the path of their link. It also gives the last one's id.
pub fn link_rows(
    sql: &mut Sql,
    issued: Vec<(Diner, String)>,
    origin: &str,
) -> error::Result<Option<(Vec<u8>, DinerId)>> {
    let Some(last) = issued.last().map(|(diner, _)| diner.id()) else {
        return Ok(None);
    };
    let ids: Vec<_> = issued.iter().map(|(diner, _)| diner.id()).collect();
    let mut records = member_record::of_each(sql, &ids)?;
    let row = |(diner, path): (Diner, String)| {
        let number = records.remove(&diner.id()).and_then(|record| record.number);
        [
            diner.id().to_string(),
            diner.summary.handle,
            diner.summary.name,
            diner.email.unwrap_or_default(),
            format!("{origin}{path}"),
            number.unwrap_or_default(),
        ]
    };
    Ok(Some((
        spreadsheet::rows(issued.into_iter().map(row))?,
        last,
    )))
}

/// In the columns that `import follows` reads.
pub fn follows(store: &Store, mut out: impl Write) -> Result<()> {
    out.write_all(&spreadsheet::rows([[
        "diner_id",
        "follow_diner_id",
        "is_valid",
        "create_date",
        "update_date",
    ]])?)?;
    // Their rows may not have been swept yet.
    let mut deleted = store.read_blocking(|db| Ok(diner::with_status(db.sql, Status::Deleted)?))?;
    deleted.sort_unstable();
    let mut place = Key::of_id(0);
    loop {
        let batch = store.read_blocking(|db| Ok(bulk::after(db.sql, place, 5000)?))?;
        let Some(last) = batch.last() else {
            return Ok(());
        };
        place = Key::new(last.fan, last.star);
        let live = batch.iter().filter(|row| {
            row.is_valid
                && [row.fan, row.star]
                    .iter()
                    .all(|id| deleted.binary_search(id).is_err())
        });
        out.write_all(&spreadsheet::rows(live.map(|row| {
            let date = |at: Moment| {
                if row.is_dated {
                    at.timestamp().to_string()
                } else {
                    String::new()
                }
            };
            [
                row.fan.to_string(),
                row.star.to_string(),
                "1".to_owned(),
                date(row.created_at),
                date(row.updated_at),
            ]
        }))?)?;
    }
}

pub fn password_links(store: &Store, origin: &str, mut out: impl Write) -> Result<()> {
    out.write_all(&spreadsheet::header(&LINK_COLUMNS)?)?;
    let mut place = DinerId(0);
    loop {
        let issued = store.write_batch(move |tx| {
            let mut issued = Vec::new();
            for diner in diner::without_password(tx.sql, place, ROWS_AT_ONCE)? {
                let purpose = if diner.is_invited() {
                    Purpose::Invitation
                } else {
                    Purpose::FirstPassword
                };
                let path = Link::new(purpose, Some(diner.id())).issue(tx)?;
                issued.push((diner, path));
            }
            Ok(issued)
        })?;
        let Some((rows, last)) = store.read_blocking(|db| link_rows(db.sql, issued, origin))?
        else {
            return Ok(());
        };
        out.write_all(&rows)?;
        place = last;
    }
}
