//! Addresses that no route takes.

use actix_web::http::Method;
use actix_web::{HttpRequest, HttpResponse};

use crate::base::error::{Error, Result};
use crate::features::accounts::Admin;
use crate::web::{see_other, urls};

pub async fn respond(
    request: HttpRequest,
    admin: Result<Admin, actix_web::Error>,
) -> Result<HttpResponse, actix_web::Error> {
    let path = request.path();
    if request.method() == Method::GET {
        let trimmed = path.trim_end_matches('/');
        if trimmed != path
            && request.resource_map().has_resource(trimmed)
            && urls::on_this_site(trimmed).is_some()
        {
            let query = request
                .uri()
                .query()
                .map(|query| format!("?{query}"))
                .unwrap_or_default();
            return Ok(see_other(&format!("{trimmed}{query}")));
        }
    }
    if path.starts_with("/admin/") {
        admin?;
    }
    // A form that failed leaves its own address in the address bar, to be reloaded.
    if request.method() == Method::GET && request.resource_map().has_resource(path) {
        return Ok(see_other(urls::page_above(&request)));
    }
    Err(Error::NotFound.into())
}
