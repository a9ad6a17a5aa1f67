//! Who works at each place.

use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::columns::enum_column;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::Diner;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::services::audit::{self, Actor};
use crate::store::sql::conditions::{Condition, among};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{diners, place_teams};
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql, Tx};

enum_column! {
    /// A manager may do all that staff may.
    TeamRole { Staff = 1, Manager = 2 }
}

/// One diner's roles, at the places that are not suspended.
#[derive(Clone, Default)]
pub struct Teams(Vec<(DinerId, TeamRole)>);

impl Teams {
    pub fn of(sql: &mut Sql, diner: DinerId) -> QueryResult<Self> {
        let mine = place_teams::table
            .filter(place_teams::diner_id.eq(diner))
            .filter(visible(place_teams::place_id));
        each_dialect!(sql, |sql| mine
            .select((place_teams::place_id, place_teams::role))
            .load(sql))
        .map(Self)
    }

    /// The places at which they have at least this role.
    pub fn places(&self, least: TeamRole) -> Vec<DinerId> {
        self.0
            .iter()
            .filter(|(_, role)| *role >= least)
            .map(|(place, _)| *place)
            .collect()
    }
}

/// For a query on `diners`: false only if [`Teams::of`] would be empty.
pub fn may_be_on_one() -> Condition {
    Condition::exists("place_teams WHERE place_teams.diner_id = diners.id")
}

pub fn members(sql: &mut Sql, place: DinerId) -> QueryResult<Vec<(Diner, TeamRole)>> {
    let team =
        place_teams::table.inner_join(diners::table.on(diners::id.eq(place_teams::diner_id)));
    let team = team
        .filter(place_teams::place_id.eq(place))
        .order((place_teams::role.desc(), diners::id));
    team.select((Diner::as_select(), place_teams::role))
        .load(sql)
}

/// Each of these diners' seats, as the diner and the place.
pub fn seats_of(sql: &mut Sql, diners: &[DinerId]) -> QueryResult<Vec<(DinerId, DinerId)>> {
    let seats = place_teams::table
        .filter(among(place_teams::diner_id, diners))
        .select((place_teams::diner_id, place_teams::place_id));
    each_dialect!(sql, |sql| seats.load(sql))
}

pub fn role_of(sql: &mut Sql, place: DinerId, diner: DinerId) -> QueryResult<Option<TeamRole>> {
    place_teams::table
        .find((diner, place))
        .select(place_teams::role)
        .first(sql)
        .optional()
}

/// `None` takes them off the team.
pub fn appoint(
    tx: &mut Tx,
    place: &DinerSummary,
    member: &Diner,
    role: Option<TeamRole>,
    actor: Actor,
) -> Result<()> {
    member.ensure_person()?;
    if role_of(tx.sql, place.id, member.id())? == role {
        return Ok(());
    }
    diesel::delete(place_teams::table.find((member.id(), place.id))).execute(tx.sql)?;
    if let Some(role) = role {
        let row = (
            place_teams::diner_id.eq(member.id()),
            place_teams::place_id.eq(place.id),
            place_teams::role.eq(role),
        );
        diesel::insert_into(place_teams::table)
            .values(row)
            .execute(tx.sql)?;
    }
    let act = match role {
        Some(TeamRole::Manager) => "audit-team-manager",
        Some(TeamRole::Staff) => "audit-team-staff",
        None => "audit-team-removed",
    };
    audit::act(act)
        .on_diner(member.id())
        .because(&format!("@{}", place.handle))
        .record(tx, actor)
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(place_teams::table.filter(place_teams::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let teams = Teams::of(db.sql, diner)?;
    Ok(json!({
        "works_at": Summaries::handles(db.sql, &teams.places(TeamRole::Staff))?,
        "manages": Summaries::handles(db.sql, &teams.places(TeamRole::Manager))?,
    }))
}

/// Who is told of what concerns an account. Nobody signs in to a place, so for one that is its managers.
pub fn speakers_for(sql: &mut Sql, account: &DinerSummary) -> QueryResult<Vec<DinerId>> {
    if !account.is_place {
        return Ok(vec![account.id]);
    }
    let managers = members(sql, account.id)?
        .into_iter()
        .filter(|(_, role)| *role == TeamRole::Manager);
    Ok(managers.map(|(manager, _)| manager.id()).collect())
}
