//! CSV on standard output.

use std::io::Write;

use anyhow::Result;

use crate::base::clock::Moment;
use crate::base::ids::DinerId;
use crate::base::paging::Key;
use crate::base::spreadsheet;
use crate::features::accounts::diner;
use crate::features::accounts::links::{Link, Purpose};
use crate::features::follows::bulk;
use crate::store::Store;
use crate::store::sql::visibility::Status;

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
    out.write_all(&spreadsheet::header(&[
        "id", "handle", "name", "email", "link",
    ])?)?;
    let mut place = DinerId(0);
    loop {
        let batch = store.write_batch(move |tx| {
            let diners = diner::without_password(tx.sql, place, 1000)?.into_iter();
            diners
                .map(|diner| {
                    let purpose = if diner.is_invited() {
                        Purpose::Invitation
                    } else {
                        Purpose::FirstPassword
                    };
                    Ok((Link::new(purpose, Some(diner.id())).issue(tx)?, diner))
                })
                .collect::<Result<Vec<_>, _>>()
        })?;
        let Some((_, last)) = batch.last() else {
            return Ok(());
        };
        place = last.id();
        out.write_all(&spreadsheet::rows(batch.into_iter().map(
            |(path, diner)| {
                [
                    diner.id().to_string(),
                    diner.summary.handle,
                    diner.summary.name,
                    diner.email.unwrap_or_default(),
                    format!("{origin}{path}"),
                ]
            },
        ))?)?;
    }
}
