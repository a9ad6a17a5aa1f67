//! What a database says about its own tables, at whichever version it is.

use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel::sql_types::Text;

use super::dialect::Sql;

pub const MIGRATIONS: &str = "__diesel_schema_migrations";
/// The tables that belong to no feature.
pub const STORES_OWN: [&str; 7] = [
    MIGRATIONS,
    "change_log",
    "write_lock",
    "diner_trigrams",
    "note_trigrams",
    "diner_packs",
    "note_packs",
];

pub struct TableShape {
    pub name: String,
    pub columns: Vec<String>,
    pub integer_columns: Vec<String>,
    pub binary_columns: Vec<String>,
    pub primary_key: Vec<String>,
    /// The tables that its foreign keys refer to.
    pub parents: Vec<String>,
}

/// One question, in each dialect. It gives a column called `answer`, and its `?` is a table's name.
struct Question {
    sqlite: &'static str,
    mysql: &'static str,
}

const COLUMNS: Question = Question {
    sqlite: "SELECT name AS answer FROM pragma_table_info(?)",
    mysql: "SELECT CAST(column_name AS CHAR) AS answer FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = ? ORDER BY ordinal_position",
};
const INTEGER_COLUMNS: Question = Question {
    sqlite: "SELECT name AS answer FROM pragma_table_info(?) WHERE type = 'INTEGER'",
    mysql: "SELECT CAST(column_name AS CHAR) AS answer FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = ? AND data_type LIKE '%int'",
};
const BINARY_COLUMNS: Question = Question {
    sqlite: "SELECT name AS answer FROM pragma_table_info(?) WHERE type = 'BLOB'",
    mysql: "SELECT CAST(column_name AS CHAR) AS answer FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = ? AND data_type LIKE '%blob'",
};
const PRIMARY_KEY: Question = Question {
    sqlite: "SELECT name AS answer FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk",
    mysql: "SELECT CAST(column_name AS CHAR) AS answer FROM information_schema.key_column_usage
            WHERE table_schema = DATABASE() AND table_name = ? AND constraint_name = 'PRIMARY'
            ORDER BY ordinal_position",
};
const PARENTS: Question = Question {
    sqlite: "SELECT `table` AS answer FROM pragma_foreign_key_list(?)",
    mysql: "SELECT CAST(referenced_table_name AS CHAR) AS answer FROM information_schema.key_column_usage
            WHERE table_schema = DATABASE() AND table_name = ? AND referenced_table_name IS NOT NULL",
};
const LAST_ID: Question = Question {
    sqlite: "SELECT CAST(seq AS TEXT) AS answer FROM sqlite_sequence WHERE name = ?",
    mysql: "SELECT CAST(auto_increment - 1 AS CHAR) AS answer FROM information_schema.tables
            WHERE table_schema = DATABASE() AND table_name = ? AND auto_increment IS NOT NULL",
};
const TABLES_LIKE: Question = Question {
    sqlite: "SELECT name AS answer FROM pragma_table_list
             WHERE type IN ('table', 'virtual') AND name LIKE ? AND name NOT LIKE 'sqlite%'",
    mysql: "SELECT CAST(table_name AS CHAR) AS answer FROM information_schema.tables
            WHERE table_schema = DATABASE() AND table_name LIKE ?",
};

impl Question {
    fn ask(&self, sql: &mut Sql, table: &str) -> QueryResult<Vec<String>> {
        #[derive(QueryableByName)]
        struct CatalogueAnswer {
            #[diesel(sql_type = Text)]
            answer: String,
        }
        let text = if sql.is_sqlite() {
            self.sqlite
        } else {
            self.mysql
        };
        let rows: Vec<CatalogueAnswer> =
            diesel::sql_query(text).bind::<Text, _>(table).load(sql)?;
        Ok(rows.into_iter().map(|row| row.answer).collect())
    }
}

/// On MySQL, these may include another program's.
pub fn table_names(sql: &mut Sql) -> QueryResult<Vec<String>> {
    TABLES_LIKE.ask(sql, "%")
}

pub fn describe(sql: &mut Sql, table: &str) -> QueryResult<TableShape> {
    Ok(TableShape {
        name: table.to_owned(),
        columns: COLUMNS.ask(sql, table)?,
        integer_columns: INTEGER_COLUMNS.ask(sql, table)?,
        binary_columns: BINARY_COLUMNS.ask(sql, table)?,
        primary_key: PRIMARY_KEY.ask(sql, table)?,
        parents: PARENTS.ask(sql, table)?,
    })
}

/// The highest id that the table has ever given out, whether or not that row is still there.
pub fn last_id(sql: &mut Sql, table: &str) -> QueryResult<Option<i64>> {
    if !sql.is_sqlite() {
        // Oracle's server would otherwise answer from a cache up to a day old. MariaDB skips the comment.
        sql.batch_execute("DO 0; /*!80000 SET SESSION information_schema_stats_expiry = 0 */")?;
    }
    Ok(LAST_ID
        .ask(sql, table)?
        .first()
        .and_then(|id| id.parse().ok()))
}

/// Runs `load` without SQLite's indexes, and then sorts each once. Filling them row by row slows as they outgrow the
/// cache. Call it in a transaction.
pub fn without_indexes<T>(
    sql: &mut Sql,
    load: impl FnOnce(&mut Sql) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    if !sql.is_sqlite() {
        return load(sql);
    }
    let made = "name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL";
    let indexes: Vec<(String, String)> =
        diesel::select(diesel::dsl::sql::<(Text, Text)>(made)).load(sql)?;
    // Dropping an index drops the planner's fixed statistics of it.
    sql.batch_execute("CREATE TEMP TABLE kept_statistics AS SELECT * FROM sqlite_stat1")?;
    for (name, _) in &indexes {
        sql.batch_execute(&format!("DROP INDEX {name}"))?;
    }
    let loaded = load(sql)?;
    for (_, creation) in &indexes {
        sql.batch_execute(creation)?;
    }
    sql.batch_execute("DELETE FROM sqlite_stat1; INSERT INTO sqlite_stat1 SELECT * FROM kept_statistics; DROP TABLE kept_statistics")?;
    Ok(loaded)
}

/// For a table that is still empty. On MySQL this commits.
pub fn set_last_id(sql: &mut Sql, table: &TableShape, last_id: i64) -> QueryResult<()> {
    let name = &table.name;
    sql.batch_execute(&if sql.is_sqlite() {
        format!("DELETE FROM sqlite_sequence WHERE name = '{name}'; INSERT INTO sqlite_sequence VALUES ('{name}', {last_id})")
    } else {
        format!("ALTER TABLE {name} AUTO_INCREMENT = {}", last_id.saturating_add(1))
    })
}
