//! What every page must know first: the site's settings, and who is asking. For most visitors that is one statement.

use diesel::prelude::*;

use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::i18n::Language;
use crate::base::ids::LotteryId;
use crate::features::accounts::sessions::{self, SignIn, Term};
use crate::features::accounts::{Viewer, language};
use crate::features::lotteries::paths;
use crate::features::lotteries::rows::awards;
use crate::features::moderation::reports;
use crate::features::notifications::inbox;
use crate::features::places::powers::Powers;
use crate::features::places::team::{self, Teams};
use crate::services::site_settings::StoredSite;
use crate::store::Reader;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::versions::Versions;
use crate::web::masthead::Masthead;
use crate::web::site::Site;

pub struct Recognised {
    pub site: Site,
    pub versions: Versions,
    pub member: Option<Member>,
}

/// Whoever is signed in.
pub struct Member {
    pub viewer: Viewer,
    pub powers: Powers,
    pub masthead: Masthead,
    pub is_due_for_renewal: bool,
    pub chosen_language: Option<Language>,
}

#[derive(Queryable)]
struct SessionFacts {
    may_have_unread: bool,
    may_be_on_team: bool,
    prize_in: Option<LotteryId>,
    chosen_language: Option<String>,
}

pub fn recognise(db: &mut Reader, config: &Config, token: Option<&str>) -> Result<Recognised> {
    let everyones = || (StoredSite::columns(), Versions::columns());
    if let Some(token) = token {
        let facts = (
            inbox::may_have_unread(),
            team::may_be_on_one(),
            awards::waiting_in(db.now),
            language::chosen_tag(),
        );
        let found: Option<((StoredSite, Versions), SignIn, SessionFacts)> =
            each_dialect!(db.sql, |sql| {
                sessions::with_token(token)
                    .select((everyones(), SignIn::as_select(), facts))
                    .get_result(sql)
                    .optional()
            })?;
        if let Some(((site, versions), sign_in, facts)) = found {
            let site = site.parse(config)?;
            let term = sign_in.term;
            let member = match sign_in.viewer(db.now) {
                Some(viewer) => load_member(db, &site, viewer, term, &facts)?,
                None => None,
            };
            return Ok(Recognised {
                member,
                site,
                versions,
            });
        }
    }
    let (site, versions): (StoredSite, Versions) =
        each_dialect!(db.sql, |sql| diesel::select(everyones()).get_result(sql))?;
    Ok(Recognised {
        site: site.parse(config)?,
        versions,
        member: None,
    })
}

/// `None` if their powers call for a fresher sign-in.
fn load_member(
    db: &mut Reader,
    site: &Site,
    viewer: Viewer,
    term: Term,
    facts: &SessionFacts,
) -> Result<Option<Member>> {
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
    let powers = Powers::of(db.sql, &viewer.diner, &teams, &site.choices)?;
    let is_organiser = powers.granted.is_organiser();
    if is_organiser && term.is_too_old_for_an_organiser(db.now) {
        return Ok(None);
    }
    let reports = if powers.granted.is_admin() {
        reports::count(db.sql, viewer.id)?
    } else {
        0
    };
    let masthead = Masthead {
        handle: summary.handle.clone(),
        avatar: summary.avatar.clone(),
        initial: summary.initial().to_owned(),
        glaze: summary.glaze(),
        // Even while they lack a second step, the links lead them to where it is asked for.
        is_staff: powers.granted.is_staff(),
        is_organiser,
        is_admin: powers.granted.is_admin(),
        unread: inbox::badge(unread),
        reports: inbox::badge(reports as usize),
        approves_fans: summary.approves_fans,
        to_follow: Vec::new(),
        prize_path: facts.prize_in.map(paths::lottery),
    };
    Ok(Some(Member {
        is_due_for_renewal: !is_organiser && term.is_due_for_renewal(db.now),
        chosen_language: facts.chosen_language.as_deref().and_then(Language::of_tag),
        viewer,
        powers,
        masthead,
    }))
}
