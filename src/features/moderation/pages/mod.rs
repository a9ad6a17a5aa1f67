//! The form that reports something, and the admins' queue.

pub mod queue;
pub mod reporting;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        reporting::form_for_note,
        reporting::report_note,
        reporting::form_for_reply,
        reporting::report_reply,
        reporting::form_for_diner,
        reporting::report_diner,
    ));
    site.service((
        queue::view,
        queue::serve_photo,
        queue::dismiss,
        queue::remove_note,
        queue::remove_reply,
        queue::remove_from_profile,
    ));
}
