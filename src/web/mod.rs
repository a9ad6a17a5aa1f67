//! What every page shares. It knows no feature.

pub mod assets;
pub mod errors;
pub mod forms;
pub mod frame;
pub mod headers;
pub mod paths;
pub mod qr;

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::http::header::{CONTENT_DISPOSITION, ContentType, LOCATION};
use actix_web::web::Bytes;
use askama::Template;
use futures_util::{Stream, StreamExt, stream};

use crate::base::error::{Problems, Result};
use crate::store::Reader;

pub use self::forms::{Form, NoFields, SearchQuery};
pub use self::frame::Frame;

pub type PageResult = Result<HttpResponse>;
pub type Db = actix_web::web::Data<crate::store::Store>;

pub fn show(page: &impl Template) -> PageResult {
    show_with_status(StatusCode::OK, page)
}

/// A page with a form on it: 422 if the form came back with problems.
pub fn show_form(page: &impl Template, problems: &Problems) -> PageResult {
    show_with_status(
        if problems.first().is_some() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK },
        page,
    )
}

fn show_with_status(status: StatusCode, page: &impl Template) -> PageResult {
    Ok(HttpResponse::build(status).content_type(ContentType::html()).body(page.render()?))
}

pub fn see_other(path: &str) -> HttpResponse {
    HttpResponse::SeeOther().insert_header((LOCATION, path)).finish()
}

/// `file_name` must not come from a user.
pub fn download(file_name: &str, content_type: &'static str) -> actix_web::HttpResponseBuilder {
    let mut response = HttpResponse::Ok();
    response.content_type(content_type);
    response.insert_header((CONTENT_DISPOSITION, format!("attachment; filename=\"{file_name}\"")));
    response
}

/// A long body that is never in memory whole. `next` gives the part at a place, and the place after it.
pub fn in_parts<Place: Copy + Send + 'static>(
    store: Db,
    opening: Vec<u8>,
    start: Place,
    next: impl Fn(&mut Reader, Place) -> Result<Option<(Vec<u8>, Place)>> + Copy + Send + 'static,
) -> impl Stream<Item = Result<Bytes>> {
    let parts = stream::try_unfold(start, move |place| {
        let store = store.clone();
        async move { store.read(move |db| next(db, place)).await }
    });
    stream::iter([Ok(opening)]).chain(parts).map(|part| part.map(Bytes::from))
}
