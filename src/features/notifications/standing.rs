//! News of something that can be undone: a follow, a like, a request.
//!
//! It is shown only while it stands. Done again within a week, it comes back as it was, read or unread, so that nobody
//! can ring the bell over and over.

use diesel::prelude::*;
use jiff::SignedDuration;

use super::ageing::{self, ReadState};
use super::news::{News, StoredNews};
use crate::base::clock::{Moment, days};
use crate::base::ids::DinerId;
use crate::store::sql::conditions::{ColumnName, among, among_pairs};
use crate::store::sql::dialect::{each_dialect, store_rows};
use crate::store::sql::schema::notifications;
use crate::store::{Sql, Tx};

const QUIET_TIME: SignedDuration = days(7);

/// When something counts as having happened, if it also did at an `earlier` time.
pub fn counts_from(earlier: Option<Moment>, now: Moment) -> Moment {
    earlier
        .filter(|earlier| now < *earlier + QUIET_TIME)
        .unwrap_or(now)
}

#[derive(Clone, Copy)]
pub enum Standing {
    /// It has just been done, perhaps not for the first time.
    Done,
    /// For news of several people's acts: when the latest that stands counts from.
    Since(Moment),
    Undone,
}

/// Of two changes to the same news, the later holds.
pub fn change(tx: &mut Tx, changes: &[(DinerId, News, Standing)]) -> QueryResult<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let stored = load(tx.sql, changes)?;
    let (mut kept, mut fresh, mut outdated) = (Vec::new(), Vec::new(), Vec::new());
    for (position, &(diner_id, news, standing)) in changes.iter().enumerate() {
        if changes[position + 1..]
            .iter()
            .any(|later| (later.0, later.1) == (diner_id, news))
        {
            continue;
        }
        let earlier = stored
            .iter()
            .find(|(_, row)| row.diner_id == diner_id && row.news.parse() == Some(news));
        let Some((state, row)) = earlier else {
            fresh.extend(
                standing
                    .since(None, tx.now)
                    .map(|since| NotificationRow::unread(diner_id, news, since, Moment(0))),
            );
            continue;
        };
        let seen_until = if state.has_been_read() {
            row.seen_until.max(row.created_at)
        } else {
            row.seen_until
        };
        match standing.since(Some(row.created_at), tx.now) {
            Some(since) if since > row.created_at.max(seen_until) => {
                outdated.push(state.id);
                fresh.push(NotificationRow::unread(diner_id, news, since, seen_until));
            }
            since => {
                let created_at = since.unwrap_or(row.created_at);
                let is_read = created_at <= seen_until;
                let row = NotificationRow {
                    created_at,
                    seen_until,
                    is_read,
                    is_withdrawn: since.is_none(),
                    ..*row
                };
                kept.push((notifications::id.eq(state.id), row));
            }
        }
    }
    if !outdated.is_empty() {
        diesel::delete(notifications::table.filter(among(notifications::id, &outdated)))
            .execute(tx.sql)?;
    }
    store_rows!(tx.sql, diesel::replace_into(notifications::table), kept)?;
    store_rows!(tx.sql, diesel::insert_into(notifications::table), fresh)?;
    Ok(())
}

impl Standing {
    fn since(self, told_at: Option<Moment>, now: Moment) -> Option<Moment> {
        match self {
            Self::Done => Some(counts_from(told_at, now)),
            Self::Since(since) => Some(since),
            Self::Undone => None,
        }
    }
}

#[derive(Clone, Copy, Queryable, Selectable, Insertable)]
#[diesel(table_name = notifications, treat_none_as_default_value = false)]
struct NotificationRow {
    diner_id: DinerId,
    #[diesel(embed)]
    news: StoredNews,
    created_at: Moment,
    seen_until: Moment,
    is_read: bool,
    is_withdrawn: bool,
}

impl NotificationRow {
    fn unread(diner_id: DinerId, news: News, created_at: Moment, seen_until: Moment) -> Self {
        Self {
            diner_id,
            news: news.into(),
            created_at,
            seen_until,
            is_read: false,
            is_withdrawn: false,
        }
    }
}

/// It may give other news of the same diners and subjects too.
fn load(
    sql: &mut Sql,
    changes: &[(DinerId, News, Standing)],
) -> QueryResult<Vec<(ReadState, NotificationRow)>> {
    let (mut by_actor, mut by_subject) = (Vec::new(), Vec::new());
    for &(diner, news, _) in changes {
        let StoredNews {
            actor_id,
            subject_id,
            ..
        } = news.into();
        by_actor.extend(actor_id.map(|actor| (actor.0, diner)));
        by_subject.extend(subject_id.map(|subject| (subject, diner)));
    }
    let columns = [
        ColumnName::from(notifications::actor_id),
        notifications::subject_id.into(),
    ];
    let mut rows = Vec::new();
    for (column, pairs) in columns.into_iter().zip([by_actor, by_subject]) {
        if !pairs.is_empty() {
            let found =
                notifications::table.filter(among_pairs((column, notifications::diner_id), &pairs));
            rows.extend(each_dialect!(sql, |sql| {
                found
                    .select((ageing::read_state(), NotificationRow::as_select()))
                    .load::<(ReadState, NotificationRow)>(sql)
            })?);
        }
    }
    Ok(rows)
}
