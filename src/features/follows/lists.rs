//! The six lists on a profile.

use diesel::prelude::*;
use serde::Deserialize;
use utoipa::ToSchema;

use super::known_fans::KnownFans;
use super::refusal::FollowRefusal;
use super::{FANS, FOLLOWING};
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, Page};
use crate::features::accounts::Diner;
use crate::store::index::sets::Questions;
use crate::store::sql::conditions::{beyond, seek};
use crate::store::sql::schema::follows;
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum List {
    Fans,
    Following,
    /// They follow each other.
    Friends,
    /// Both they and I follow.
    Common,
    /// People I follow who follow them.
    KnownFans,
    /// They follow, and I don't.
    Discover,
}

/// A list's path segment, and the keys of its title and of what it says when empty.
pub struct Words {
    pub slug: &'static str,
    pub title: &'static str,
    pub empty: &'static str,
}

impl List {
    pub const ALL: [Self; 6] = [
        Self::Fans,
        Self::Following,
        Self::Friends,
        Self::Common,
        Self::KnownFans,
        Self::Discover,
    ];

    pub fn words(self) -> Words {
        let (slug, title, empty) = match self {
            Self::Fans => ("fans", "list-fans", "list-fans-empty"),
            Self::Following => ("following", "list-following", "list-following-empty"),
            Self::Friends => ("friends", "list-friends", "list-friends-empty"),
            Self::Common => ("common", "list-common", "list-common-empty"),
            Self::KnownFans => ("known-fans", "list-known-fans", "list-known-fans-empty"),
            Self::Discover => ("discover", "list-discover", "list-discover-empty"),
        };
        Words { slug, title, empty }
    }

    pub fn depends_on_viewer(self) -> bool {
        matches!(self, Self::Common | Self::KnownFans | Self::Discover)
    }

    /// In the viewer's own list.
    pub fn loses_the_unfollowed(self) -> bool {
        matches!(self, Self::Following | Self::Friends)
    }

    /// Fans and following are newest first, from SQL. The others are sets, which have no order but that of ids.
    pub fn page(
        self,
        db: &mut Reader,
        diner: &Diner,
        me: Option<DinerId>,
        cursor: Cursor,
    ) -> Result<Page<DinerId>> {
        let them = diner.id();
        if diner.hides_lists && me != Some(them) {
            return Err(FollowRefusal::ListsHidden.into());
        }
        let mut questions = Questions::default();
        let members = match (self, me) {
            (Self::Fans, _) => return Ok(fans(db.sql, them, cursor)?),
            (Self::Following, _) => return Ok(following(db.sql, them, cursor)?),
            (Self::Friends, _) => questions.intersection(FOLLOWING.of(them), FANS.of(them)),
            (Self::Common, Some(me)) => {
                questions.intersection(FOLLOWING.of(me), FOLLOWING.of(them))
            }
            (Self::KnownFans, Some(me)) => {
                let known_fans = KnownFans::new(&mut questions, me).ask_about(&mut questions, them);
                return Ok(Page::slice(
                    cursor,
                    known_fans.read(&db.ask(&questions)?),
                    |id| Key::of_id(*id),
                ));
            }
            (Self::Discover, Some(me)) => {
                questions.difference(FOLLOWING.of(them), FOLLOWING.of(me))
            }
            (_, None) => return Err(Error::SignInFirst),
        };
        let mut ids = db.ask(&questions)?[members].clone();
        ids.retain(|id| self != Self::Discover || Some(*id) != me);
        Ok(Page::slice(cursor, ids, |id| Key::of_id(*id)))
    }
}

/// One page of the diners in `$listed`, among the live follows whose `$owner` is `$diner`.
macro_rules! newest_first {
    ($sql:expr, $cursor:expr, $owner:expr, $diner:expr, $listed:expr) => {{
        let live = follows::table
            .filter($owner.eq($diner))
            .filter(follows::is_valid.eq(true))
            .filter(visible($listed));
        let rows: Vec<(Moment, DinerId)> = seek!(
            $sql,
            live.select((follows::updated_at, $listed)),
            $cursor,
            (follows::updated_at, $listed)
        )?;
        Ok(Page::new($cursor, rows, |(at, id)| Key::new(*at, *id)).map(|(_, id)| id))
    }};
}

pub fn fans(sql: &mut Sql, diner: DinerId, cursor: Cursor) -> QueryResult<Page<DinerId>> {
    newest_first!(
        sql,
        cursor,
        follows::follow_diner_id,
        diner,
        follows::diner_id
    )
}

pub fn following(sql: &mut Sql, diner: DinerId, cursor: Cursor) -> QueryResult<Page<DinerId>> {
    newest_first!(
        sql,
        cursor,
        follows::diner_id,
        diner,
        follows::follow_diner_id
    )
}

/// A batch of a diner's fans, newest first, each with when they followed. It starts just past the given one.
pub fn fans_before(
    sql: &mut Sql,
    diner: DinerId,
    (since, fan): (Moment, DinerId),
    limit: i64,
) -> QueryResult<Vec<(Moment, DinerId)>> {
    let columns = (follows::updated_at, follows::diner_id);
    let live = follows::table
        .filter(follows::follow_diner_id.eq(diner))
        .filter(follows::is_valid.eq(true));
    let older = live
        .filter(beyond(sql, columns, Key::new(since, fan), false))
        .filter(visible(follows::diner_id));
    older
        .order((follows::updated_at.desc(), follows::diner_id.desc()))
        .limit(limit)
        .select(columns)
        .load(sql)
}
