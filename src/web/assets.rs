//! The files in `static/`: fingerprinted and compressed once, and then cached for ever.

use std::io::Read;
use std::sync::LazyLock;

use actix_web::http::header::{AcceptEncoding, CACHE_CONTROL, CONTENT_ENCODING, Encoding, VARY};
use actix_web::{HttpMessage, HttpRequest, HttpResponse, get, web};
use flate2::Compression;
use flate2::read::GzEncoder;
use rust_embed::Embed;

use super::headers::KEEP_FOR_EVER;
use crate::base::secrets;

#[derive(Embed)]
#[folder = "static"]
struct Static;

struct Asset {
    name: &'static str,
    path: String,
    content_type: &'static str,
    plain: Vec<u8>,
    gzipped: Vec<u8>,
}

static ASSETS: LazyLock<[Asset; 9]> = LazyLock::new(|| {
    [
        Asset::new("site.css", "css/", "text/css; charset=utf-8"),
        Asset::new("site.js", "js/", "text/javascript; charset=utf-8"),
        Asset::new("stage.js", "stage/", "text/javascript; charset=utf-8"),
        Asset::new("push.js", "push/", "text/javascript; charset=utf-8"),
        Asset::new("till.css", "till/till.css", "text/css; charset=utf-8"),
        Asset::new("till.js", "till/till.js", "text/javascript; charset=utf-8"),
        Asset::new("icon.svg", "icon.svg", "image/svg+xml"),
        Asset::new("app-icon.png", "app-icon.png", "image/png"),
        Asset::new("share.png", "share.png", "image/png"),
    ]
});

impl Asset {
    /// Joins the files whose paths start with `source`, in the order of their names.
    fn new(name: &'static str, source: &str, content_type: &'static str) -> Self {
        let files = Static::iter()
            .filter(|file| file.starts_with(source))
            .filter_map(|file| Static::get(&file));
        let plain: Vec<u8> = files.flat_map(|file| file.data.into_owned()).collect();
        let mut gzipped = Vec::new();
        GzEncoder::new(plain.as_slice(), Compression::best())
            .read_to_end(&mut gzipped)
            .expect("memory is readable");
        Self {
            name,
            path: format!("/static/{}/{name}", &secrets::sha(&plain)[..12]),
            content_type,
            plain,
            gzipped,
        }
    }
}

pub fn path(name: &str) -> &'static str {
    ASSETS
        .iter()
        .find(|asset| asset.name == name)
        .map_or("", |asset| &asset.path)
}

#[get("/static/{fingerprint}/{name}")]
pub async fn serve(request: HttpRequest, path: web::Path<(String, String)>) -> HttpResponse {
    let Some(asset) = ASSETS.iter().find(|asset| asset.name == path.1) else {
        return HttpResponse::NotFound().finish();
    };
    let mut response = HttpResponse::Ok();
    // During an upgrade, a page from one release can ask a server of another. That answer must not be kept.
    response.insert_header(if request.path() == asset.path {
        KEEP_FOR_EVER
    } else {
        (CACHE_CONTROL, "no-cache")
    });
    response
        .content_type(asset.content_type)
        .insert_header((VARY, "Accept-Encoding"));
    let offered = [Encoding::gzip(), Encoding::identity()];
    let chosen = request
        .get_header::<AcceptEncoding>()
        .and_then(|accepted| accepted.negotiate(offered.iter()));
    if chosen == Some(Encoding::gzip()) {
        response
            .insert_header((CONTENT_ENCODING, "gzip"))
            .body(asset.gzipped.as_slice())
    } else {
        response.body(asset.plain.as_slice())
    }
}
