//! Another program, with a key to the API.

use serde_json::Value;

use super::{Page, TestApp, Visitor};

pub struct Program {
    pub key: String,
    origin: String,
}

impl TestApp {
    /// `whose` is as the command takes it, such as "--diner mei".
    #[track_caller]
    pub fn program(&self, name: &str, whose: &str) -> Program {
        let words: Vec<_> = ["key", "add", name]
            .into_iter()
            .chain(whose.split(' '))
            .collect();
        Program::new(&self.server.origin, self.run(&words).trim_end())
    }
}

impl Program {
    pub fn new(origin: &str, key: &str) -> Self {
        Self {
            key: key.to_owned(),
            origin: origin.to_owned(),
        }
    }

    /// `request` is such as "PUT /following/tom".
    pub fn send(&self, request: &str, body: &str, headers: &[(&'static str, &str)]) -> Page {
        let (method, path) = request.split_once(' ').unwrap();
        let mut visitor = Visitor::new(&self.origin);
        visitor
            .headers
            .push(("Authorization", format!("Bearer {}", self.key)));
        visitor.headers.extend(
            headers
                .iter()
                .map(|(name, value)| (*name, value.to_string())),
        );
        let path = format!("/api/v1{}", path.trim_start_matches("/api/v1"));
        visitor
            .send(method, &path, "application/json", body.as_bytes())
            .unwrap()
    }

    /// The status, and the code if it is a problem's: "204", or "409 closed".
    pub fn outcome(&self, request: &str, body: &str) -> String {
        self.send(request, body, &[]).outcome()
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        let page = self.send(&format!("GET {path}"), "", &[]);
        assert_eq!(page.status, 200, "{path}: {}", page.body);
        page.json()
    }

    /// Over all its pages.
    #[track_caller]
    pub fn items(&self, path: &str) -> Vec<Value> {
        let page = self.get(path);
        let later = page["next"].as_str().map(|next| self.items(next));
        [
            page["items"].as_array().unwrap().clone(),
            later.unwrap_or_default(),
        ]
        .concat()
    }

    /// One field of each item that has it.
    #[track_caller]
    pub fn column(&self, path: &str, field: &str) -> Vec<String> {
        let items = self.items(path);
        items
            .iter()
            .filter_map(|item| Some(item[field].as_str()?.to_owned()))
            .collect()
    }

    #[track_caller]
    pub fn code_for(&self, receipt: &str) -> String {
        let body = serde_json::json!({"receipt": receipt}).to_string();
        let answer = self.send("POST /visit-codes", &body, &[]).json();
        answer["code"].as_str().unwrap().to_owned()
    }
}

impl Page {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    pub fn outcome(&self) -> String {
        if self.status < 400 {
            return self.status.to_string();
        }
        assert_eq!(self.header("Content-Type"), "application/problem+json");
        format!("{} {}", self.status, self.json()["code"].as_str().unwrap())
    }
}
