//! Everything that the site holds about one diner.

use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::features::accounts::{Diner, sessions};
use crate::features::lotteries::collect::awards;
use crate::store::Reader;
use crate::store::sql::schema::{blocks, diners, dismissals, entries, follows};
use crate::web::paths;

pub fn json(db: &mut Reader, diner: &Diner) -> Result<Vec<u8>> {
    let me = diner.id();
    // The handles of the visible diners in `$other`, among the rows that meet `$condition`.
    macro_rules! handles {
        ($table:ident, $other:expr, $condition:expr) => {
            $table::table
                .inner_join(diners::table.on(diners::id.eq($other)))
                .filter($condition.and(diners::status.lt(1)))
                .select(diners::handle)
                .load::<String>(db.sql)?
        };
    }
    let entered =
        entries::table.filter(entries::diner_id.eq(me)).select((entries::lottery_id, entries::created_at));
    let entry =
        |(lottery, at): (LotteryId, Moment)| json!({"lottery": lottery, "entered_at": at.timestamp()});
    let win = |win: awards::Win| {
        let claimed_at = win.award.claimed_at.map(Moment::timestamp);
        json!({"lottery": win.lottery.id, "title": win.lottery.plan.title, "prize": win.prize(), "claimed_at": claimed_at})
    };
    let session = |session: sessions::Session| json!({"browser": session.browser, "since": session.created_at.timestamp()});
    let data = json!({
        "id": me,
        "handle": diner.summary.handle,
        "name": diner.summary.name,
        "bio": diner.bio,
        "email": diner.email,
        "avatar": diner.summary.avatar.as_deref().map(paths::picture),
        "joined_at": diner.created_at.timestamp(),
        "role": diner.role,
        "hides_lists": diner.hides_lists,
        "may_be_suggested": diner.is_suggestible,
        "following": handles!(follows, follows::follow_diner_id, follows::diner_id.eq(me).and(follows::is_valid)),
        "fans": handles!(follows, follows::diner_id, follows::follow_diner_id.eq(me).and(follows::is_valid)),
        "blocked": handles!(blocks, blocks::blocked_id, blocks::diner_id.eq(me)),
        "dismissed": handles!(dismissals, dismissals::dismissed_id, dismissals::diner_id.eq(me)),
        "entries": Value::from_iter(entered.load(db.sql)?.into_iter().map(entry)),
        "wins": Value::from_iter(awards::wins_of(db.sql, me, i64::MAX)?.into_iter().map(win)),
        "sessions": Value::from_iter(sessions::of_diner(db, me)?.into_iter().map(session)),
    });
    Ok(serde_json::to_vec_pretty(&data)?)
}
