//! What every page shares. It knows no feature.

pub mod assets;
pub mod client;
pub mod cookie;
pub mod errors;
pub mod failure;
pub mod fields;
pub mod forms;
pub mod frame;
pub mod headers;
pub mod limits;
pub mod markdown;
pub mod masthead;
mod multipart;
pub mod pace;
pub mod posted;
pub mod printing;
pub mod qr;
pub mod refusal;
pub mod retry;
pub mod shown;
pub mod site;
pub mod theme;
pub mod trail;
mod upload_budget;
pub mod uploads;
pub mod urls;

use std::rc::Rc;

use actix_web::dev::{Extensions, ServiceRequest};
use actix_web::http::Method;
use actix_web::http::header::{CONTENT_DISPOSITION, ContentType, LOCATION};
use actix_web::web::Bytes;
use actix_web::{HttpRequest, HttpResponse};
use askama::Template;
use futures_util::future::LocalBoxFuture;
use futures_util::{Stream, StreamExt, stream};

use crate::base::error::Result;
use crate::store::Reader;
use crate::store::sql::versions::Versions;

pub use self::forms::{Form, NoFields, SearchQuery};
pub use self::frame::Frame;
pub use self::multipart::Spooled;
pub use self::uploads::{LongUpload, Upload};

pub type PageResult = Result<HttpResponse>;
pub type Db = actix_web::web::Data<crate::store::Store>;

/// Most are smaller. Askama's own guess leaves out loops and nested templates.
const ROOM_FOR_A_PAGE: usize = 32 << 10;

pub fn show(page: &impl Template) -> PageResult {
    let mut html = String::with_capacity(ROOM_FOR_A_PAGE);
    page.render_into(&mut html)?;
    Ok(HttpResponse::Ok()
        .content_type(ContentType::html())
        .body(html))
}

/// A GET changes no set and no summary, so all its reads can go by the versions that stood when it came.
pub fn share_versions(request: &mut ServiceRequest, store: &Db, versions: Versions) {
    if request.method() == Method::GET {
        let mut for_this_request = Extensions::new();
        for_this_request.insert(Db::new(store.as_of(versions)));
        request.add_data_container(Rc::new(for_this_request));
    }
}

/// For an extractor.
pub fn store_of(request: &HttpRequest) -> Db {
    request
        .app_data::<Db>()
        .expect("the server has a store")
        .clone()
}

/// For an extractor. Actix runs a handler's side by side, and answers with the first error. Those made here run in the
/// order of its signature, so a permission that takes a query is settled before a form is read.
pub fn in_turn<T>(
    request: &HttpRequest,
    extract: impl AsyncFnOnce(HttpRequest) -> Result<T> + 'static,
) -> LocalBoxFuture<'static, Result<T>> {
    let request = request.clone();
    Box::pin(async move {
        let f = Frame::of(&request)?;
        let _turn = f.extractors_turn.lock().await;
        extract(request).await
    })
}

/// Answers a poll, and leaves its page as it is.
pub fn nothing_new() -> HttpResponse {
    HttpResponse::NoContent().finish()
}

pub fn see_other(path: &str) -> HttpResponse {
    HttpResponse::SeeOther()
        .insert_header((LOCATION, path))
        .finish()
}

/// `file_name` must not come from a user.
pub fn download(file_name: &str, content_type: &'static str) -> actix_web::HttpResponseBuilder {
    let mut response = HttpResponse::Ok();
    response.content_type(content_type);
    response.insert_header((
        CONTENT_DISPOSITION,
        format!("attachment; filename=\"{file_name}\""),
    ));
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
    stream::iter([Ok(opening)])
        .chain(parts)
        .map(|part| part.map(Bytes::from))
}
