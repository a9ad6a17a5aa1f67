//! A note's own page, the forms that write it, and its buttons.

pub mod buttons;
pub mod compose;
pub mod form;
pub mod note_page;
pub mod replies;
pub mod saving;
pub mod unsubscribe;
pub mod viewer;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    // `/notes/new` must be tried before `/notes/{id}`.
    site.service((
        compose::new_form,
        compose::create,
        compose::edit_form,
        compose::edit,
    ));
    site.service((replies::create, replies::delete));
    site.service((saving::view, saving::set_saved));
    site.service((unsubscribe::ask, unsubscribe::confirm));
    site.service((
        note_page::serve_photo,
        note_page::view,
        viewer::view,
        buttons::set_liked,
        buttons::delete,
        buttons::arrange,
    ));
}
