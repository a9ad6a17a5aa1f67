//! What many pages show in the same way. Each is a template of its own, as askama compiles an included one again for
//! every page.

use askama::Template;
use askama::filters::Safe;

use super::Frame;

pub struct Layout<'a>(&'a Frame);

impl Frame {
    pub fn layout(&self) -> Layout<'_> {
        Layout(self)
    }
}

impl<'a> Layout<'a> {
    pub fn links(self) -> Safe<Links<'a>> {
        Safe(Links { f: self.0 })
    }

    pub fn masthead(self) -> Safe<Header<'a>> {
        Safe(Header { f: self.0 })
    }

    pub fn alerts(self) -> Safe<Alerts<'a>> {
        Safe(Alerts { f: self.0 })
    }

    pub fn admin_tabs(self, has_mail: bool) -> Safe<AdminTabs<'a>> {
        Safe(AdminTabs {
            f: self.0,
            has_mail,
        })
    }

    pub fn footer(self) -> Safe<Footer<'a>> {
        Safe(Footer { f: self.0 })
    }
}

#[derive(Template)]
#[template(path = "layout/links.html")]
pub struct Links<'a> {
    f: &'a Frame,
}

#[derive(Template)]
#[template(path = "layout/masthead.html")]
pub struct Header<'a> {
    f: &'a Frame,
}

#[derive(Template)]
#[template(path = "layout/alerts.html")]
pub struct Alerts<'a> {
    f: &'a Frame,
}

#[derive(Template)]
#[template(path = "layout/admin_tabs.html")]
pub struct AdminTabs<'a> {
    f: &'a Frame,
    has_mail: bool,
}

#[derive(Template)]
#[template(path = "layout/footer.html")]
pub struct Footer<'a> {
    f: &'a Frame,
}
