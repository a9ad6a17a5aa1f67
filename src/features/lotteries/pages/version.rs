//! What phones poll in place of a lottery's page.

use std::fmt;

use actix_web::web::{Path, Query};
use actix_web::{HttpRequest, HttpResponse, get};
use serde::Deserialize;

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::features::accounts::sessions;
use crate::features::lotteries::rows::awards;
use crate::features::lotteries::rows::{lottery, spotlight};
use crate::features::lotteries::{ENTRANTS, Lottery, State, paths};
use crate::features::vouchers::claim::Claim;
use crate::store::Reader;
use crate::store::index::sets::Questions;
use crate::web::{Db, PageResult, cookie, nothing_new};

/// It changes whenever the page should. Each part must be read before, or with, what the page shows of it.
pub struct Version {
    lottery: LotteryId,
    phase_key: &'static str,
    is_list_fixed: bool,
    last_turn: Option<Moment>,
    extra_chances: i64,
    pub entrants: u64,
    /// The viewer's own.
    pub uncollected: usize,
}

impl Version {
    pub fn of(db: &mut Reader, lottery: &Lottery) -> Result<Self> {
        Ok(Self {
            lottery: lottery.id,
            phase_key: lottery.state_key(&db.now),
            is_list_fixed: lottery.closed_at.is_some(),
            last_turn: if lottery.state == State::Drawn {
                spotlight::last_turn(db.sql, lottery.id)?
            } else {
                None
            },
            extra_chances: lottery.extra_chances,
            entrants: 0,
            uncollected: 0,
        })
    }

    /// Only a winner's polls need their session looked up.
    pub fn path(&self) -> String {
        format!(
            "{}/version?mine={}",
            paths::lottery(self.lottery),
            self.uncollected > 0
        )
    }

    fn load(db: &mut Reader, id: LotteryId, session: Option<&str>) -> Result<Self> {
        let lottery = lottery::published(db.sql, id)?;
        let mut version = Self::of(db, &lottery)?;
        let mut questions = Questions::default();
        let count = lottery
            .entrant_count
            .is_none()
            .then(|| questions.count(ENTRANTS.of(id)));
        let answers = db.ask(&questions)?;
        version.entrants = lottery.entrants(count.map_or(0, |count| answers[count]));
        if let Some(token) = session
            && let Some(me) = sessions::viewer(db, token)?
        {
            let mine = awards::of_diner_in(db.sql, me.id, &[id])?;
            version.uncollected = mine
                .iter()
                .filter(|award| award.claim(db.now) == Claim::Waiting)
                .count();
        }
        Ok(version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let turn = self.last_turn.map_or(0, |turn| turn.0);
        write!(
            f,
            "{}-{}-{turn}-{}-{}-{}",
            self.phase_key,
            u8::from(self.is_list_fixed),
            self.entrants,
            self.extra_chances,
            self.uncollected
        )
    }
}

#[derive(Deserialize)]
struct Watcher {
    #[serde(default)]
    mine: bool,
}

#[get("/lotteries/{id}/version")]
pub async fn view(
    request: HttpRequest,
    id: Path<LotteryId>,
    watcher: Query<Watcher>,
    store: Db,
) -> PageResult {
    let session = cookie::session_token(&request).filter(|_| watcher.mine);
    let version = store
        .read(move |db| Version::load(db, *id, session.as_deref()))
        .await?;
    Ok(if spotlight::is_too_soon(version.last_turn, store.now()) {
        nothing_new()
    } else {
        HttpResponse::Ok().body(version.to_string())
    })
}
