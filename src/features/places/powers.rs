//! The one place that turns someone's roles, on the site and at places, into what they may do.

use super::team::{TeamRole, Teams};
use crate::base::caller::{Caller, Reach};
use crate::base::error::Result;
use crate::features::accounts::{Diner, Role, two_step};
use crate::store::Sql;
use crate::web::site::Choices;

pub struct Powers {
    /// What their roles give them.
    pub granted: Caller,
    /// They are an admin or a manager, without the two-step sign-in that the site requires of those.
    pub lacks_two_step: bool,
}

impl Powers {
    pub fn of(sql: &mut Sql, diner: &Diner, teams: &Teams, site: &Choices) -> Result<Self> {
        let granted = granted(diner, teams);
        let needs_two_step = site.needs_two_step && granted.is_organiser();
        Ok(Self {
            lacks_two_step: needs_two_step && !two_step::is_on(sql, diner.id())?,
            granted,
        })
    }

    /// What they may do now. Until they have a required second step, that is what any diner may.
    pub fn into_caller(self) -> Caller {
        if self.lacks_two_step {
            Caller::diner(self.granted.id)
        } else {
            self.granted
        }
    }
}

/// What their roles give them, whether or not they have a required second step.
pub fn granted_to(sql: &mut Sql, diner: &Diner) -> Result<Caller> {
    Ok(granted(diner, &Teams::of(sql, diner.id())?))
}

fn granted(diner: &Diner, teams: &Teams) -> Caller {
    let reach = |site_role, team_role| {
        if diner.role >= site_role {
            Reach::WholeSite
        } else {
            Reach::Places(teams.places(team_role))
        }
    };
    Caller {
        id: diner.id(),
        manages: reach(Role::Admin, TeamRole::Manager),
        serves: reach(Role::Staff, TeamRole::Staff),
        key: None,
    }
}
