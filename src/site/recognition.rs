//! What every page must know first: the site's settings, and who is asking. For most visitors that is one statement.

use diesel::prelude::*;

use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::features::accounts::sessions::{self, SignIn};
use crate::features::accounts::{Role, Viewer, two_step};
use crate::features::lotteries::paths;
use crate::features::lotteries::rows::awards;
use crate::features::notifications::inbox;
use crate::features::places::team::{self, TeamRole, Teams};
use crate::services::site_settings::StoredSite;
use crate::store::Reader;
use crate::store::index::change_log::{self, Position};
use crate::store::sql::dialect::each_dialect;
use crate::web::masthead::Masthead;
use crate::web::site::Site;

pub struct Recognised {
    pub site: Site,
    pub head: Position,
    pub member: Option<Member>,
}

/// Whoever is signed in.
pub struct Member {
    pub viewer: Viewer,
    pub teams: Teams,
    pub masthead: Masthead,
    /// An admin or a manager without the two-step sign-in that the site requires of them.
    pub lacks_two_step: bool,
}

#[derive(Queryable)]
struct SessionFacts {
    may_have_unread: bool,
    may_be_on_team: bool,
    prize_in: Option<LotteryId>,
}

pub fn recognise(db: &mut Reader, config: &Config, token: Option<&str>) -> Result<Recognised> {
    let everyones = || (StoredSite::columns(), change_log::head_columns());
    if let Some(token) = token {
        let facts = (
            inbox::may_have_unread(),
            team::may_be_on_one(),
            awards::waiting_in(db.now),
        );
        let found: Option<((StoredSite, Position), SignIn, SessionFacts)> =
            each_dialect!(db.sql, |sql| {
                sessions::with_token(token)
                    .select((everyones(), SignIn::as_select(), facts))
                    .get_result(sql)
                    .optional()
            })?;
        if let Some(((site, head), sign_in, facts)) = found {
            let site = site.parse(config)?;
            let member = sign_in
                .viewer(db.now)
                .map(|viewer| load_member(db, &site, viewer, &facts));
            return Ok(Recognised {
                member: member.transpose()?,
                site,
                head,
            });
        }
    }
    let (site, head): (StoredSite, Position) =
        each_dialect!(db.sql, |sql| diesel::select(everyones()).get_result(sql))?;
    Ok(Recognised {
        site: site.parse(config)?,
        head,
        member: None,
    })
}

fn load_member(
    db: &mut Reader,
    site: &Site,
    viewer: Viewer,
    facts: &SessionFacts,
) -> Result<Member> {
    let summary = &viewer.diner.summary;
    let teams = if facts.may_be_on_team {
        Teams::of(db.sql, viewer.id)?
    } else {
        Teams::default()
    };
    let unread = if facts.may_have_unread {
        inbox::unread(db.sql, viewer.id)?
    } else {
        0
    };
    let masthead = Masthead {
        profile_path: summary.path(),
        avatar: summary.avatar.clone(),
        initial: summary.initial().to_owned(),
        glaze: summary.glaze(),
        is_staff: viewer.diner.role >= Role::Staff || !teams.places(TeamRole::Staff).is_empty(),
        is_manager: !teams.places(TeamRole::Manager).is_empty(),
        is_admin: viewer.diner.role == Role::Admin,
        unread: inbox::badge(unread),
        prize_path: facts.prize_in.map(paths::lottery),
    };
    let needs_two_step = site.choices.needs_two_step && (masthead.is_admin || masthead.is_manager);
    Ok(Member {
        lacks_two_step: needs_two_step && !two_step::is_on(db.sql, viewer.id)?,
        viewer,
        teams,
        masthead,
    })
}
