//! The statement with which every page begins. Requests that arrive together share it.

use diesel::prelude::*;

use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::base::pooling::Pooling;
use crate::base::secrets;
use crate::features::accounts::language;
use crate::features::accounts::sessions::{SignIn, with_diners};
use crate::features::lotteries::rows::awards;
use crate::features::notifications::inbox;
use crate::features::places::team;
use crate::services::site_settings::StoredSite;
use crate::store::sql::conditions::among_texts;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::sessions;
use crate::store::sql::versions::Versions;
use crate::store::{Reader, Store};

/// By the digest of the session's token, if there is one.
pub type FirstReads = Pooling<Option<String>, FirstRead>;

pub struct FirstRead {
    pub site: StoredSite,
    pub versions: Versions,
    pub session: Option<(SignIn, SessionFacts)>,
}

#[derive(Clone, Queryable)]
pub struct SessionFacts {
    pub may_have_unread: bool,
    pub may_be_on_team: bool,
    pub prize_in: Option<LotteryId>,
    pub chosen_language: Option<String>,
}

#[derive(Queryable)]
struct SessionRow {
    site: StoredSite,
    versions: Versions,
    digest: String,
    session: (SignIn, SessionFacts),
}

impl FirstRead {
    pub async fn of(store: &Store, others: &FirstReads, token: Option<String>) -> Result<Self> {
        store
            .read_with_others(others, token.map(secrets::sha), read_all)
            .await
    }
}

fn read_all(db: &mut Reader, digests: &[Option<String>]) -> Result<Vec<FirstRead>> {
    let rows = session_rows(db, digests.iter().flatten().collect())?;
    let (site, versions) = match rows.first() {
        Some(row) => (row.site.clone(), row.versions),
        None => each_dialect!(db.sql, |sql| {
            diesel::select((StoredSite::columns(), Versions::columns())).get_result(sql)
        })?,
    };
    let to_read = |digest: &Option<String>| {
        let row = rows.iter().find(|row| Some(&row.digest) == digest.as_ref());
        FirstRead {
            site: site.clone(),
            versions,
            session: row.map(|row| row.session.clone()),
        }
    };
    Ok(digests.iter().map(to_read).collect())
}

fn session_rows(db: &mut Reader, digests: Vec<&String>) -> QueryResult<Vec<SessionRow>> {
    if digests.is_empty() {
        return Ok(Vec::new());
    }
    let facts = (
        inbox::may_have_unread(),
        team::may_be_on_one(),
        awards::waiting_in(db.now),
        language::chosen_tag(),
    );
    let found = with_diners().filter(among_texts(sessions::token_hash, digests));
    each_dialect!(db.sql, |sql| {
        let session = (SignIn::as_select(), facts);
        found
            .select((
                StoredSite::columns(),
                Versions::columns(),
                sessions::token_hash,
                session,
            ))
            .load(sql)
    })
}
