//! A browser without JavaScript.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use scraper::ElementRef;
use ureq::http::Request;

use super::page::{Form, Page, css, text_of};

const HEADERS_ROOM: usize = 16 << 10;

pub type Fields<'a> = &'a [(&'a str, &'a str)];

pub struct Visitor {
    pub origin: String,
    pub headers: Vec<(&'static str, String)>,
    cookies: Mutex<BTreeMap<String, String>>,
    csrf: Mutex<Option<String>>,
}

impl Visitor {
    pub fn new(origin: &str) -> Self {
        Self {
            origin: origin.to_owned(),
            headers: Vec::new(),
            cookies: Mutex::default(),
            csrf: Mutex::default(),
        }
    }

    pub fn with_cookie(self, name: &str, value: &str) -> Self {
        self.cookies
            .lock()
            .unwrap()
            .insert(name.to_owned(), value.to_owned());
        self
    }

    /// The same cookies, sent to another server.
    pub fn at(&self, origin: &str) -> Self {
        Self {
            cookies: self.cookies.lock().unwrap().clone().into(),
            csrf: self.csrf.lock().unwrap().clone().into(),
            ..Self::new(origin)
        }
    }

    /// As the header has them.
    pub fn cookies(&self) -> String {
        let cookies = self.cookies.lock().unwrap();
        cookies
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect::<Vec<_>>()
            .join("; ")
    }

    pub fn send(
        &self,
        method: &str,
        path: &str,
        content_type: &str,
        body: &[u8],
    ) -> Result<Page, ureq::Error> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.origin));
        let request = request
            .header("Cookie", self.cookies())
            .header("Content-Type", content_type);
        let request = self.headers.iter().fold(request, |request, (name, value)| {
            request.header(*name, value)
        });
        let config = ureq::config::Config::builder()
            .max_redirects(0)
            .http_status_as_error(false)
            .proxy(None)
            // The usual buffers take longer to clear than most requests take to answer.
            .max_response_header_size(HEADERS_ROOM)
            .input_buffer_size(HEADERS_ROOM)
            .output_buffer_size(HEADERS_ROOM + path.len());
        let agent = config
            .timeout_global(Some(Duration::from_secs(60)))
            .build()
            .new_agent();
        let mut reply = if ["POST", "PUT"].contains(&method) {
            agent.run(request.body(body)?)
        } else {
            agent.run(request.body(())?)
        }?;
        for cookie in reply.headers().get_all("Set-Cookie") {
            let (name, value) = cookie
                .to_str()
                .unwrap()
                .split(';')
                .next()
                .unwrap()
                .split_once('=')
                .unwrap();
            self.cookies
                .lock()
                .unwrap()
                .insert(name.to_owned(), value.to_owned());
        }
        let bytes = reply.body_mut().with_config().read_to_vec()?;
        Ok(Page::new(
            reply.status().as_u16(),
            reply.headers().clone(),
            bytes,
        ))
    }

    pub fn try_get(&self, path: &str) -> Result<Page, ureq::Error> {
        self.send("GET", path, "text/plain", &[])
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Page {
        self.try_get(path).unwrap()
    }

    #[track_caller]
    pub fn visit(&self, path: &str) -> Page {
        let page = self.get(path);
        assert_eq!(page.status, 200, "{path}: {:?}", page.texts("#reason"));
        page
    }

    pub fn csrf(&self) -> String {
        self.csrf
            .lock()
            .unwrap()
            .get_or_insert_with(|| {
                self.visit("/signin")
                    .values("[name=csrf]", "value")
                    .remove(0)
            })
            .clone()
    }

    /// Sends exactly these fields.
    pub fn try_post(&self, path: &str, fields: Fields) -> Result<Page, ureq::Error> {
        let body = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(fields)
            .finish();
        let page = self.send(
            "POST",
            path,
            "application/x-www-form-urlencoded",
            body.as_bytes(),
        )?;
        if page.status == 303
            && [
                "/sign",
                "/reset/",
                "/setup/",
                "/invitation/",
                "/settings/password",
                "/settings/delete",
            ]
            .iter()
            .any(|start| path.starts_with(start))
        {
            *self.csrf.lock().unwrap() = None;
        }
        Ok(page)
    }

    #[track_caller]
    pub fn post(&self, path: &str, fields: Fields) -> Page {
        self.try_post(path, &[&[("csrf", self.csrf().as_str())], fields].concat())
            .unwrap()
    }

    /// Posts a form that must succeed, and gives where it leads.
    #[track_caller]
    pub fn act(&self, path: &str, fields: Fields) -> String {
        let page = self.post(path, fields);
        assert_eq!(
            page.status,
            303,
            "{path}: {:?}",
            page.texts("#reason, .problem")
        );
        page.header("Location").to_owned()
    }

    /// Opens a page, presses the first button with this label, and follows the answer.
    #[track_caller]
    pub fn press(&self, path: &str, label: &str) -> Page {
        let page = self.visit(path);
        let has_label = |form: &ElementRef| {
            form.select(&css("button"))
                .any(|button| text_of(button).starts_with(label))
        };
        let form = page
            .html()
            .select(&css("main form"))
            .find(has_label)
            .unwrap_or_else(|| panic!("no {label} on {path}"));
        let inputs: Vec<_> = form
            .select(&css("input"))
            .filter_map(|input| input.attr("name").zip(input.attr("value")))
            .collect();
        let reply = self
            .try_post(form.attr("action").unwrap(), &inputs)
            .unwrap();
        if reply.status == 303 {
            self.visit(reply.header("Location").split('#').next().unwrap())
        } else {
            reply
        }
    }

    pub fn upload(&self, path: &str, photo: &[u8]) -> Page {
        self.upload_with(path, &[("csrf", &self.csrf())], photo)
    }

    /// Sends exactly these fields, and the photo.
    pub fn upload_with(&self, path: &str, fields: Fields, photo: &[u8]) -> Page {
        self.upload_all(path, fields, &[photo])
    }

    pub fn upload_all(&self, path: &str, fields: Fields, photos: &[&[u8]]) -> Page {
        self.upload_as("photo", path, fields, photos)
    }

    pub fn upload_as(&self, field: &str, path: &str, fields: Fields, files: &[&[u8]]) -> Page {
        let body = multipart(field, fields, files);
        self.send("POST", path, "multipart/form-data; boundary=edge", &body)
            .unwrap()
    }

    /// This browser as it is now: a second press is sent before the first one's cookie comes back.
    pub fn twin(&self) -> Self {
        self.at(&self.origin)
    }

    /// Sends a form as it stands on a page, with `typed` filled in.
    #[track_caller]
    pub fn submit(&self, form: &Form, typed: Fields) -> Page {
        let hidden = form
            .hidden
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()));
        let fields: Vec<_> = hidden.chain(typed.iter().copied()).collect();
        match fields.split_last() {
            Some((("photo", _), others)) => self.upload_with(&form.action, others, &one_pixel()),
            Some((("file", text), others)) => {
                self.upload_as("file", &form.action, others, &[text.as_bytes()])
            }
            _ => self.try_post(&form.action, &fields).unwrap(),
        }
    }

    #[track_caller]
    pub fn follow_redirect(&self, answer: &Page) -> Page {
        assert_eq!(
            answer.status,
            303,
            "{:?}",
            answer.texts("#reason, .problem")
        );
        self.visit(answer.header("Location").split('#').next().unwrap())
    }

    /// Every diner in a list, over all its pages.
    #[track_caller]
    pub fn listed(&self, path: &str) -> Vec<String> {
        let page = self.visit(path);
        [
            page.diners(),
            page.link("next")
                .map(|next| self.listed(&next))
                .unwrap_or_default(),
        ]
        .concat()
    }

    /// Every note in a list, over all its pages.
    #[track_caller]
    pub fn notes(&self, path: &str) -> Vec<String> {
        let page = self.visit(path);
        [
            page.notes(),
            page.link("next")
                .map(|next| self.notes(&next))
                .unwrap_or_default(),
        ]
        .concat()
    }

    /// Gives the new note's path.
    #[track_caller]
    pub fn write(&self, body: &str, given: Fields) -> String {
        self.act("/notes", &[&[("body", body)], given].concat())
    }

    /// Gives the paths of the new note and of its small photo.
    #[track_caller]
    pub fn write_with_photo(&self, given: Fields) -> (String, String) {
        let posted = self.upload_with(
            "/notes",
            &[&[("csrf", self.csrf().as_str())], given].concat(),
            &one_pixel(),
        );
        let photo = self
            .follow_redirect(&posted)
            .values(".photos img", "src")
            .remove(0);
        (posted.header("Location").to_owned(), photo)
    }

    /// Presses a button that has no fields, such as "like" on a note.
    #[track_caller]
    pub fn tap(&self, page: &str, button: &str) {
        self.act(&format!("{page}/{button}"), &[]);
    }

    /// An admin's new place, named after its handle, with this manager.
    #[track_caller]
    pub fn open_place(&self, handle: &str, manager: &str, given: Fields) {
        self.act(
            "/admin/places",
            &[&[("handle", handle), ("name", handle)], given].concat(),
        );
        self.appoint(handle, manager, "manager");
    }

    #[track_caller]
    pub fn appoint(&self, place: &str, handle: &str, role: &str) {
        self.act(
            &format!("/admin/places/{place}/team"),
            &[("handle", handle), ("role", role)],
        );
    }

    /// An admin's new lottery, with a prize for each count. `given` overrides the usual fields.
    pub fn draft(&self, counts: &[usize], given: Fields) -> Page {
        let closes_at = super::in_seconds(3600);
        let usual = [
            ("title", "Supper"),
            ("closes_at", &closes_at),
            ("time_zone", "UTC"),
            ("one_prize_each", "on"),
        ];
        let mut fields: Vec<_> = usual
            .into_iter()
            .filter(|(name, _)| given.iter().all(|(other, _)| other != name))
            .collect();
        let prizes: Vec<_> = counts
            .iter()
            .enumerate()
            .map(|(index, count)| (format!("Dish {index}"), count.to_string()))
            .collect();
        fields.extend(
            prizes
                .iter()
                .flat_map(|(name, count)| [("prize_name", name.as_str()), ("prize_count", count)]),
        );
        self.post("/admin/lotteries", &[&fields, given].concat())
    }

    /// As [`Self::draft`], and gives the public path.
    #[track_caller]
    pub fn publish(&self, counts: &[usize], given: Fields) -> String {
        let draft = self.draft(counts, given);
        assert_eq!(draft.status, 303, "{:?}", draft.texts(".problem"));
        self.act(&format!("{}/publish", draft.header("Location")), &[])
            .replace("/admin", "")
    }

    /// A published lottery that draws from these rows of name, table and chances.
    #[track_caller]
    pub fn banquet(&self, counts: &[usize], rows: &str) -> String {
        let lottery = self.publish(counts, &[("entrants", "guests")]);
        self.step(
            &lottery,
            "guests",
            &[("list", &format!("name,table,chances\n{rows}"))],
        );
        lottery
    }

    /// Makes visit codes, and gives all that the lottery has.
    #[track_caller]
    pub fn visit_codes(&self, lottery: &str, count: usize) -> Vec<String> {
        self.step(lottery, "codes", &[("count", &count.to_string())]);
        self.visit(&format!("/admin{lottery}/codes.csv"))
            .column("code")
    }

    /// An admin's step on a lottery, such as "close".
    #[track_caller]
    pub fn step(&self, lottery: &str, step: &str, fields: Fields) {
        self.act(&format!("/admin{lottery}/{step}"), fields);
    }

    #[track_caller]
    pub fn enter(&self, lottery: &str) {
        self.act(&format!("{lottery}/enter"), &[]);
    }
}

pub fn one_pixel() -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(1, 1)
        .write_to(&mut file, image::ImageFormat::Png)
        .unwrap();
    file.into_inner()
}

pub fn multipart(field: &str, fields: Fields, files: &[&[u8]]) -> Vec<u8> {
    let texts = fields.iter().map(|(name, value)| (*name, value.as_bytes()));
    let mut body = Vec::new();
    for (name, bytes) in texts.chain(files.iter().map(|file| (field, *file))) {
        let head = format!("--edge\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n");
        body.extend([head.as_bytes(), bytes, b"\r\n"].concat());
    }
    body.extend(b"--edge--\r\n");
    body
}
