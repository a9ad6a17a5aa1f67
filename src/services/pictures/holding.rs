//! Who needs a picture. Several rows may share one, and the last to let go removes it.
//!
//! A picture is stored before the write that uses it, so that no other write waits for its bytes. Until that write
//! holds it, it is *loose*, and is swept away if none does.

use anyhow::anyhow;
use diesel::prelude::*;
use jiff::SignedDuration;

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::store::sql::schema::{picture_files, pictures};
use crate::store::{Sql, Tx};

const LOOSE_LIFETIME: SignedDuration = SignedDuration::from_hours(1);

/// Which route may serve a picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Exposure {
    /// `/pictures/`.
    Public,
    /// Only its holder's own, which checks the reader.
    Guarded,
}

pub struct NewPicture {
    pub id: String,
    pub bytes: Vec<u8>,
    pub exposure: Exposure,
}

impl NewPicture {
    pub fn store_in_sql(&self, sql: &mut Sql, now: Moment) -> QueryResult<()> {
        let row = (
            pictures::id.eq(&self.id),
            pictures::holders.eq(0),
            pictures::loose_until.eq(now + LOOSE_LIFETIME),
            pictures::is_guarded.eq(self.exposure == Exposure::Guarded),
        );
        diesel::insert_into(pictures::table)
            .values(row)
            .execute(sql)?;
        let file = (
            picture_files::id.eq(&self.id),
            picture_files::bytes.eq(&self.bytes),
        );
        diesel::insert_into(picture_files::table)
            .values(file)
            .execute(sql)?;
        Ok(())
    }
}

pub fn hold(tx: &mut Tx, id: &str) -> Result<()> {
    let is_kept = pictures::loose_until
        .is_null()
        .or(pictures::loose_until.gt(tx.now));
    let held = (
        pictures::holders.eq(pictures::holders + 1),
        pictures::loose_until.eq(None::<Moment>),
    );
    let found = diesel::update(pictures::table.find(id).filter(is_kept))
        .set(held)
        .execute(tx.sql)?;
    if found == 0 {
        return Err(anyhow!("picture {id} has been swept away").into());
    }
    Ok(())
}

/// Call it once the holder's row no longer names the picture.
pub fn release(tx: &mut Tx, id: &str) -> Result<()> {
    let picture = || pictures::table.find(id);
    diesel::update(picture())
        .set(pictures::holders.eq(pictures::holders - 1))
        .execute(tx.sql)?;
    let holders = picture().select(pictures::holders).first::<i64>(tx.sql);
    if holders.optional()? == Some(0) {
        delete(tx, id)?;
    }
    Ok(())
}

/// For a row whose picture has changed.
pub fn exchange(tx: &mut Tx, old: Option<&str>, new: Option<&str>) -> Result<()> {
    if let Some(new) = new {
        hold(tx, new)?;
    }
    match old {
        Some(old) => release(tx, old),
        None => Ok(()),
    }
}

pub(super) fn delete(tx: &mut Tx, id: &str) -> QueryResult<()> {
    diesel::delete(picture_files::table.find(id)).execute(tx.sql)?;
    diesel::delete(pictures::table.find(id)).execute(tx.sql)?;
    Ok(())
}
