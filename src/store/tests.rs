//! The writer and the readers, on a real SQLite file.

use std::sync::mpsc::channel;

use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use futures_util::future::{join, join_all};

use super::sql::schema::site_settings;
use super::testing::TestDatabase;
use super::*;

fn insert(tx: &mut Tx, name: &str) -> Result<()> {
    Ok(tx
        .sql
        .batch_execute(&format!("INSERT INTO site_settings VALUES ('{name}', '')"))?)
}

fn names(db: &mut Reader) -> Result<Vec<String>> {
    Ok(site_settings::table
        .select(site_settings::name)
        .order(site_settings::name)
        .load(db.sql)?)
}

#[test]
fn a_write_that_fails_or_panics_leaves_nothing_and_spares_those_that_share_its_commit() {
    let test = TestDatabase::new();
    let store = test.store();
    let (entered, has_entered) = channel();
    let (release, held) = channel();
    let blocker = store.shared.writer.submit(Lone::new(move |_| {
        Ok(entered.send(()).is_ok() && held.recv().is_ok())
    }));
    has_entered.recv().unwrap();

    let writes: [fn(&mut Tx) -> Result<()>; 4] = [
        |tx| insert(tx, "first"),
        |tx| {
            insert(tx, "failed").and_then(|()| Ok(tx.sql.batch_execute("SELECT no_such_column")?))
        },
        |tx| insert(tx, "panicked").map(|()| panic!("a bug")),
        |tx| insert(tx, "last"),
    ];
    let waiting = writes.map(|write| store.shared.writer.submit(Lone::new(write)).unwrap());
    release.send(()).unwrap();
    let outcomes = waiting.map(|outcome| outcome.blocking_recv().unwrap());

    assert!(blocker.unwrap().blocking_recv().unwrap().unwrap());
    assert!(matches!(
        outcomes,
        [Ok(()), Err(Error::Fault(_)), Err(Error::Fault(_)), Ok(())]
    ));
    assert_eq!(store.read_blocking(names).unwrap(), ["first", "last"]);
}

/// Its outcome is the size of its batch.
struct Named(&'static str);

impl Batch for Named {
    type Outcome = usize;

    fn goes_with(&self, other: &Self) -> bool {
        self.0[..1] == other.0[..1]
    }

    fn run_all(tx: &mut Tx, batch: &[&Self]) -> Result<Vec<Result<usize>>> {
        batch
            .iter()
            .map(|Self(name)| insert(tx, name).map(|()| Ok(batch.len())))
            .collect()
    }
}

#[test]
fn writes_of_a_kind_run_together_and_one_by_one_if_that_fails() {
    let test = TestDatabase::new();
    let store = test.store();
    let ((entered, has_entered), (release, held)) = (channel(), channel());
    let _blocker = store.shared.writer.submit(Lone::new(move |_| {
        Ok(entered.send(()).is_ok() && held.recv().is_ok())
    }));
    has_entered.recv().unwrap();
    let waiting =
        ["a1", "b1", "a2", "b1", "b2"].map(|name| store.shared.writer.submit(Named(name)).unwrap());
    release.send(()).unwrap();
    let sizes = waiting.map(|outcome| outcome.blocking_recv().unwrap().ok());
    assert_eq!(sizes, [Some(2), Some(1), Some(2), None, Some(1)]);
    assert_eq!(
        store.read_blocking(names).unwrap(),
        ["a1", "a2", "b1", "b2"]
    );
}

#[actix_web::test]
async fn a_read_that_panics_leaves_no_connection_in_a_transaction() {
    let test = TestDatabase::new();
    let store = test.store();
    for _ in 0..test.config.database_connections {
        let outcome: Result<()> = store.read(|db| names(db).map(|_| panic!("a bug"))).await;
        assert!(matches!(outcome, Err(Error::Fault(_))));
    }
    store.write(|tx| insert(tx, "later")).await.unwrap();
    assert_eq!(store.read(names).await.unwrap(), ["later"]);
}

#[actix_web::test]
async fn urgent_work_does_not_wait_behind_long_work() {
    let test = TestDatabase::new();
    let store = test.store();
    let (releases, held): (Vec<_>, Vec<_>) = (0..8).map(|_| channel::<()>()).unzip();
    let downloads = held
        .into_iter()
        .map(|held| store.run_long(move |_| Ok(held.recv().is_err())));
    let draw = async {
        let drawn = timeout(WRITE_PATIENCE, store.run_urgent(|_| Ok("drawn"))).await;
        drop(releases);
        drawn
    };
    let (_, drawn) = join(join_all(downloads), draw).await;
    assert_eq!(drawn.unwrap().unwrap(), "drawn");
}

#[actix_web::test]
async fn bad_sql_and_a_missing_row_are_faults() {
    let test = TestDatabase::new();
    let store = test.store();
    let bad_sql = store
        .read(|db| Ok(db.sql.batch_execute("SELECT no_such_column")?))
        .await;
    let missing = store
        .read(|db| Ok(site_settings::table.first::<(String, String)>(db.sql)?))
        .await;
    assert!(matches!(
        (bad_sql, missing),
        (Err(Error::Fault(_)), Err(Error::Fault(_)))
    ));
}
