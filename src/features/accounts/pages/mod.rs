//! Getting in and out.

mod recovery;
mod sign_in;
mod sign_up;

use actix_web::web::ServiceConfig;
use serde::Deserialize;

use crate::web::paths;

pub fn routes(site: &mut ServiceConfig) {
    site.service((sign_in::form, sign_in::submit, sign_in::sign_out));
    site.service((sign_up::form, sign_up::submit, sign_up::first_admin_form, sign_up::first_admin_submit));
    site.service((recovery::ask_form, recovery::ask, recovery::reset_form, recovery::reset));
    site.service((recovery::confirm_form, recovery::confirm));
}

/// The page that the visitor was on the way to.
#[derive(Deserialize)]
struct NextPage {
    #[serde(default)]
    next: String,
}

impl NextPage {
    fn path(&self) -> &str {
        paths::on_this_site(&self.next).unwrap_or_default()
    }
}
