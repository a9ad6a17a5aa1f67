//! The one shape of a list.

use std::fmt::Display;

use actix_web::HttpRequest;
use actix_web::web::Json;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::base::paging::{Cursor, Key, Page};

#[derive(Serialize, ToSchema)]
pub struct Items<T> {
    items: Vec<T>,
    /// The path of the next page, or null on the last.
    next: Option<String>,
}

impl<T> Items<T> {
    /// `after` is what the next page's query is to have.
    pub fn new(request: &HttpRequest, items: Vec<T>, after: Option<impl Display>) -> Json<Self> {
        let next = after.map(|after| format!("{}?after={after}", request.path()));
        Json(Self { items, next })
    }

    pub fn of_page(request: &HttpRequest, page: Page<T>) -> Json<Self> {
        Self::new(request, page.items, page.next)
    }
}

#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// As the last page's `next` has it.
    #[param(value_type = Option<String>, pattern = "^-?[0-9]{1,18}_-?[0-9]{1,18}$")]
    after: Option<Key>,
}

impl Paging {
    pub fn cursor(self) -> Cursor {
        Cursor {
            after: self.after,
            before: None,
        }
    }
}
