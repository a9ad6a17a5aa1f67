//! What a newcomer's first page offers her to follow.

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::member_record;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::follows::graph;
use crate::features::suggestions::offers;
use crate::store::Reader;
use crate::web::masthead::FollowOffer;

pub fn offers(db: &mut Reader, me: DinerId) -> Result<Vec<FollowOffer>> {
    let found = [
        (home_place(db, me)?, "home-place-offer"),
        (offers::inviter_of(db, me)?, "inviter-offer"),
    ];
    let to_offer = |(summary, why): (Option<DinerSummary>, _)| {
        summary.map(|summary| FollowOffer {
            path: summary.path(),
            name: summary.name,
            why,
        })
    };
    Ok(found.into_iter().filter_map(to_offer).collect())
}

/// Unless she follows it already.
fn home_place(db: &mut Reader, me: DinerId) -> Result<Option<DinerSummary>> {
    let Some(place) = member_record::of(db.sql, me)?.home_place_id else {
        return Ok(None);
    };
    if graph::is_following(db.sql, me, place)? {
        return Ok(None);
    }
    Ok(Summaries::load(db.sql, [place])?.get(place))
}
