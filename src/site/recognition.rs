//! What every page must know first: the site's settings, and who is asking. For most visitors the first read says it all.

use super::first_read::{FirstRead, SessionFacts};
use crate::base::caller::Caller;
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::i18n::Language;
use crate::features::accounts::sessions::SignIn;
use crate::features::accounts::{Diner, Role, Viewer};
use crate::features::lotteries::paths;
use crate::features::moderation::reports;
use crate::features::notifications::inbox;
use crate::features::places::powers::Powers;
use crate::features::places::team::Teams;
use crate::store::sql::versions::Versions;
use crate::store::{Sql, Store};
use crate::web::masthead::Masthead;
use crate::web::site::{Choices, Site};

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

/// What takes statements of its own, and so is read only for those whom it may concern.
struct Particulars {
    powers: Powers,
    unread: usize,
    reports: usize,
}

impl Particulars {
    async fn of(store: &Store, site: &Site, diner: &Diner, facts: &SessionFacts) -> Result<Self> {
        if diner.role == Role::Diner && !facts.may_be_on_team && !facts.may_have_unread {
            let powers = Powers {
                granted: Caller::diner(diner.id()),
                lacks_two_step: false,
            };
            return Ok(Self {
                powers,
                unread: 0,
                reports: 0,
            });
        }
        let (choices, diner, facts) = (site.choices.clone(), diner.clone(), facts.clone());
        store
            .quick_read(move |db| Self::load(db.sql, &choices, &diner, &facts))
            .await
    }

    fn load(sql: &mut Sql, site: &Choices, diner: &Diner, facts: &SessionFacts) -> Result<Self> {
        let teams = if facts.may_be_on_team {
            Teams::of(sql, diner.id())?
        } else {
            Teams::default()
        };
        let unread = if facts.may_have_unread {
            inbox::unread(sql, diner.id())?
        } else {
            0
        };
        let powers = Powers::of(sql, diner, &teams, site)?;
        let reports = if powers.granted.is_admin() {
            reports::count(sql, diner.id())? as usize
        } else {
            0
        };
        Ok(Self {
            powers,
            unread,
            reports,
        })
    }
}

pub async fn recognise(store: &Store, config: &Config, read: FirstRead) -> Result<Recognised> {
    let site = read.site.parse(config)?;
    let member = match read.session {
        Some((sign_in, facts)) => load_member(store, &site, sign_in, &facts).await?,
        None => None,
    };
    Ok(Recognised {
        site,
        versions: read.versions,
        member,
    })
}

/// `None` if the session no longer stands, or their powers call for a fresher sign-in.
async fn load_member(
    store: &Store,
    site: &Site,
    sign_in: SignIn,
    facts: &SessionFacts,
) -> Result<Option<Member>> {
    let (term, now) = (sign_in.term, store.now());
    let Some(viewer) = sign_in.viewer(now) else {
        return Ok(None);
    };
    let Particulars {
        powers,
        unread,
        reports,
    } = Particulars::of(store, site, &viewer.diner, facts).await?;
    let is_organiser = powers.granted.is_organiser();
    if is_organiser && term.is_too_old_for_an_organiser(now) {
        return Ok(None);
    }
    let summary = &viewer.diner.summary;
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
        reports: inbox::badge(reports),
        approves_fans: summary.approves_fans,
        to_follow: Vec::new(),
        prize_path: facts.prize_in.map(paths::lottery),
    };
    Ok(Some(Member {
        is_due_for_renewal: !is_organiser && term.is_due_for_renewal(now),
        chosen_language: facts.chosen_language.as_deref().and_then(Language::of_tag),
        viewer,
        powers,
        masthead,
    }))
}
