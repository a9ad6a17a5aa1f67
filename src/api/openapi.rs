//! The API's description, made from its handlers' types.

use std::sync::LazyLock;

use actix_web::web::Json;
use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};
use utoipa::{OpenApi, PartialSchema};

use super::problem::{self, Problem};
use super::writing::IDEMPOTENCY_KEY;
use super::{diners, lotteries, site, till};

#[derive(OpenApi)]
#[openapi(
    info(title = "Potluck", version = "1", description = "Each tag is the kind of key that its routes take."),
    servers((url = "/api/v1")),
    security(("key" = [])),
    tags(
        (name = "diner", description = "For an app that acts as one diner"),
        (name = "place", description = "For a place's till"),
        (name = "site", description = "For the site's own programs, such as its mailing list"),
    ),
    paths(
        diners::get_diner,
        diners::list_diners,
        diners::list_suggestions,
        diners::follow,
        diners::unfollow,
        lotteries::list_lotteries,
        lotteries::get_lottery,
        lotteries::list_entrants,
        lotteries::list_winners,
        lotteries::enter,
        lotteries::withdraw,
        till::make_visit_code,
        till::void_visit_code,
        till::get_voucher,
        till::redeem_voucher,
        site::list_members,
        site::get_member,
        site::list_events,
    ),
    components(schemas(Problem)),
)]
struct Description;

pub async fn serve() -> Json<&'static openapi::OpenApi> {
    static DOCUMENT: LazyLock<openapi::OpenApi> = LazyLock::new(describe);
    Json(&DOCUMENT)
}

/// With what all the routes share.
fn describe() -> openapi::OpenApi {
    let mut document = Description::openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document
        .components
        .get_or_insert_default()
        .add_security_scheme("key", bearer);
    for path in document.paths.paths.values_mut() {
        path.get.iter_mut().for_each(add_problems);
        for write in [&mut path.put, &mut path.post, &mut path.delete]
            .into_iter()
            .flatten()
        {
            add_problems(write);
            add_idempotency_key(write);
        }
    }
    document
}

fn add_problems(operation: &mut Operation) {
    let problems = [
        (
            "4XX",
            "The request was refused, and nothing was done. A 429 has a `Retry-After`",
        ),
        (
            "5XX",
            "The site could not answer. It is safe to send the request again",
        ),
    ];
    for (status, meaning) in problems {
        let body = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new()
            .description(meaning)
            .content(problem::MEDIA_TYPE, body);
        operation
            .responses
            .responses
            .insert(status.to_owned(), response.into());
    }
}

fn add_idempotency_key(operation: &mut Operation) {
    let header = ParameterBuilder::new()
        .name(IDEMPOTENCY_KEY)
        .parameter_in(ParameterIn::Header)
        .required(openapi::Required::False)
        .description(Some(
            "For a day after a success, the same request with the same value gets the same answer",
        ))
        .schema(Some(String::schema()));
    operation
        .parameters
        .get_or_insert_default()
        .push(header.build().into());
}
