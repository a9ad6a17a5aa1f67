//! Profiles, lists and follows, for a diner's app.

use actix_web::http::StatusCode;
use actix_web::web::{Data, Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse};
use serde::Serialize;
use utoipa::ToSchema;

use super::access::DinerKey;
use super::list::{Items, Paging};
use super::writing::{ApiAnswer, Writing};
use crate::base::error::Result;
use crate::base::paging::{Key, PAGE_SIZE};
use crate::features::accounts::{Handle, diner};
use crate::features::follows::changes::FollowEffect;
use crate::features::follows::lists::List;
use crate::features::follows::request::FollowRequest;
use crate::features::follows::rows::{self, DinerRow, Relationships};
use crate::features::follows::{FANS, FOLLOWING};
use crate::features::suggestions::cache::Rankings;
use crate::features::suggestions::offers::{self, Offer};
use crate::services::rate_limit::{Limit, Limits};
use crate::store::index::sets::Questions;
use crate::web::{Db, client, urls};

/// A person or a place, with how they stand to the key's diner.
#[derive(Serialize, ToSchema)]
#[schema(as = Diner)]
pub struct ListedDiner {
    handle: String,
    name: String,
    /// The path of their picture.
    avatar: Option<String>,
    is_place: bool,
    is_followed: bool,
    /// A request to follow them waits for their approval.
    is_requested: bool,
    follows_me: bool,
}

impl From<DinerRow> for ListedDiner {
    fn from(row: DinerRow) -> Self {
        Self {
            handle: row.summary.handle,
            name: row.summary.name,
            avatar: row.summary.avatar.as_deref().map(urls::picture),
            is_place: row.summary.is_place,
            is_followed: row.is_followed,
            is_requested: row.is_requested,
            follows_me: row.follows_me,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Profile {
    #[serde(flatten)]
    diner: ListedDiner,
    bio: String,
    fans: u64,
    following: u64,
    /// Nobody else may read their lists.
    hides_lists: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Suggestion {
    #[serde(flatten)]
    diner: ListedDiner,
    /// In the language of `Accept-Language`.
    reason: String,
}

/// A profile
#[utoipa::path(get, path = "/diners/{handle}", tag = "diner", params(("handle" = String, Path)),
    responses((status = 200, description = "The diner or place", body = Profile)))]
pub async fn get_diner(
    DinerKey(me): DinerKey,
    handle: Path<Handle>,
    store: Db,
) -> Result<Json<Profile>> {
    let profile = store.read(move |db| {
        let them = diner::visible(db.sql, &handle)?;
        let mut questions = Questions::default();
        let relationships = Relationships::ask(&mut questions, Some(me), &[them.id()]);
        let fans = questions.count(FANS.of(them.id()));
        let following = questions.count(FOLLOWING.of(them.id()));
        let answers = db.ask(&questions)?;
        let row = relationships
            .rows(db.sql, &answers, vec![them.summary])?
            .remove(0);
        Ok(Profile {
            diner: row.into(),
            bio: them.bio,
            fans: answers[fans],
            following: answers[following],
            hides_lists: them.hides_lists,
        })
    });
    profile.await.map(Json)
}

/// One of a profile's six lists
///
/// `common` has those whom both follow, `known-fans` those whom the key's diner follows among their fans, and
/// `discover` those whom they follow and the key's diner does not.
#[utoipa::path(get, path = "/diners/{handle}/{list}", tag = "diner",
    params(("handle" = String, Path), ("list" = inline(List), Path), Paging),
    responses((status = 200, description = "Up to 20 diners", body = Items<ListedDiner>)))]
pub async fn list_diners(
    DinerKey(me): DinerKey,
    request: HttpRequest,
    path: Path<(Handle, List)>,
    Query(paging): Query<Paging>,
    store: Db,
) -> Result<Json<Items<ListedDiner>>> {
    let (handle, list) = path.into_inner();
    let page = store.read(move |db| {
        let them = diner::visible(db.sql, &handle)?;
        let ids = list.page(db, &them, Some(me), paging.cursor())?;
        rows::load_page(db, Some(me), &ids)
    });
    Ok(Items::of_page(&request, page.await?.map(ListedDiner::from)))
}

/// People whom the key's diner may know
#[utoipa::path(get, path = "/suggestions", tag = "diner",
    responses((status = 200, description = "The best 20", body = Items<Suggestion>)))]
pub async fn list_suggestions(
    DinerKey(me): DinerKey,
    request: HttpRequest,
    rankings: Data<Rankings>,
    store: Db,
) -> Result<Json<Items<Suggestion>>> {
    let offers = store.read(move |db| offers::ranked_now(db, &rankings, me, PAGE_SIZE));
    let language = client::language(&request);
    let to_suggestion = |offer: Offer| Suggestion {
        diner: offer.row.into(),
        reason: offer.reason.in_language(language).to_string(),
    };
    let suggestions = offers.await?.into_iter().map(to_suggestion).collect();
    Ok(Items::new(&request, suggestions, None::<Key>))
}

/// Follow
#[utoipa::path(put, path = "/following/{handle}", tag = "diner", params(("handle" = String, Path)),
    responses(
        (status = 204, description = "They are followed"),
        (status = 202, description = "The request waits for their approval"),
    ))]
pub async fn follow(
    DinerKey(me): DinerKey,
    handle: Path<Handle>,
    limits: Data<Limits>,
    writing: Writing,
) -> Result<HttpResponse> {
    let request = FollowRequest {
        me,
        them: handle.into_inner(),
        is_following: true,
    };
    set_following(request, &limits, writing).await
}

/// Unfollow, or take a request back
#[utoipa::path(delete, path = "/following/{handle}", tag = "diner", params(("handle" = String, Path)),
    responses((status = 204, description = "They are not followed")))]
pub async fn unfollow(
    DinerKey(me): DinerKey,
    handle: Path<Handle>,
    limits: Data<Limits>,
    writing: Writing,
) -> Result<HttpResponse> {
    let request = FollowRequest {
        me,
        them: handle.into_inner(),
        is_following: false,
    };
    set_following(request, &limits, writing).await
}

async fn set_following(
    request: FollowRequest,
    limits: &Limits,
    writing: Writing,
) -> Result<HttpResponse> {
    limits.spend(Limit::Follow, request.me)?;
    let written = writing.write_with_others(request, |outcome| match outcome.effect {
        FollowEffect::Requested => ApiAnswer::empty(StatusCode::ACCEPTED),
        _ => ApiAnswer::empty(StatusCode::NO_CONTENT),
    });
    written.await
}
