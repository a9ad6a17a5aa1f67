//! What the overview suggests until the site has published its first lottery.

use crate::base::caller::Reach;
use crate::base::error::Result;
use crate::features::lotteries::State;
use crate::features::lotteries::rows::selection::{Listing, Selection};
use crate::features::places::place;
use crate::store::Sql;
use crate::web::site::{Site, SitePage};

pub struct Step {
    /// A catalogue key.
    pub label: &'static str,
    pub path: &'static str,
    pub is_done: bool,
}

pub fn load(sql: &mut Sql, site: &Site) -> Result<Vec<Step>> {
    let all = Selection::within(&Reach::WholeSite);
    let drafts = Selection {
        listing: Some(Listing::In(State::Draft)),
        ..all.clone()
    };
    if all.count(sql)? > drafts.count(sql)? {
        return Ok(Vec::new());
    }
    let step = |label, path, is_done| Step {
        label,
        path,
        is_done,
    };
    let has_look = !site.choices.name.is_empty() || site.choices.logo.is_some();
    Ok(vec![
        step("step-look", super::SITE_SETTINGS, has_look),
        step(
            "step-place",
            "/admin/places",
            !place::summaries(sql)?.is_empty(),
        ),
        step(
            "step-terms",
            "/admin/site/pages/terms",
            site.pages().contains(&SitePage::Terms),
        ),
        step("step-lottery", "/admin/lotteries/new", false),
    ])
}
