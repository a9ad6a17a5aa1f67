//! Who may use each route, and what becomes of awkward text.

use std::collections::BTreeSet;

use regex::Regex;

use crate::support::*;

/// By the least role that may use them: guest, diner, staff, another place's manager, this place's manager, admin.
const ROUTES: [&str; 6] = [
    "get / /healthz /readyz /metrics /static/*/* /pictures/* /signin /signup /reset /reset/* /setup/* /confirm/*
     /diners /diners/* /diners/*/qr /diners/*/fans /diners/*/following /diners/*/friends
     /lotteries /lotteries/open /lotteries/* /lotteries/*/entrants /lotteries/*/left-out /lotteries/*/proof
     /lotteries/*/version /lotteries/*/rules.json /lotteries/*/entrants.txt /lotteries/*/proof.json
     /places /places/*/lottery /terms /privacy /contact /robots.txt /theme/*.css /notes/* /notes/*/photos/*.jpg
         /diners/*/notes /diners/*/mentions /unsubscribe/* /invitation/* /signup/handle /signin/code
     post /invitation/* /signin/code /signin /signup /reset /reset/* /setup/* /confirm/* /language /unsubscribe/*
     get /signin/mail/code /signin/mail/account
     post /signin/mail /signin/mail/code /signin/mail/account
     get /my-data/* /my-data/*/my-data.json
     get /visit
     get /search /notes
     get /notes/*/photos
     get /diners/*/photos
     get /offers/* post /offers/*
     get /manifest.webmanifest /app-icon/*.png
     get /offline /worker.js",
    "get /suggestions /notifications /lotteries/mine /settings /settings/blocks /settings/my-data.json
     /diners/*/common /diners/*/known-fans /diners/*/discover
     /feed /notes/new /notes/*/edit /notes/*/report /diners/*/report /settings/two-step
     post /settings/two-step /settings/two-step/codes /settings/two-step/off /notes /notes/*/edit /notes/*/like /notes/*/unlike /notes/*/delete /notes/*/report /notes/*/pin /notes/*/unpin
          /notes/*/take-off /notes/*/put-back /diners/*/report /settings/letter
          /diners/*/follow /diners/*/unfollow /diners/*/block /diners/*/unblock /diners/*/remove-fan /diners/*/dismiss
     /lotteries/*/enter /lotteries/*/withdraw /lotteries/*/mail /settings/profile /settings/avatar
     /settings/avatar/remove /settings/privacy /settings/password /settings/email /settings/delete
     /settings/sessions/end /notifications/read /signout
     post /settings/offers
     post /settings/code /settings/handle
     get /settings/two-step/recovery-codes.txt
     get /wallet
     post /visit
     get /requests post /settings/fans /diners/*/approve /diners/*/decline
     get /saved /diners/*/taken-off post /notes/*/save /notes/*/unsave
     post /notes/*/replies /replies/*/delete
     get /replies/*/report post /replies/*/report
     get /settings/push.json post /settings/push /settings/push/off /settings/push/topics
     get /notes/*/announce post /notes/*/announce /notes/*/call-off /notes/*/trial-letter
     post /diners/*/mute /diners/*/unmute
     get /settings/news
     get /settings/keys post /settings/keys /keys/*/revoke /keys/*/adopt",
    "get /redeem post /redeem
     get /till/* /till/*/code",
    "get /admin/places /admin/lotteries /admin/lotteries/new /admin/lotteries/compare post /admin/lotteries
     get /admin/cards post /admin/cards
     get /admin/insights /admin/insights.csv
     post /admin/insights/letter",
    "get /admin/places/* /admin/places/*/card /admin/lotteries/* /admin/lotteries/*/edit /admin/lotteries/*/draw
         /admin/lotteries/*/poster /admin/lotteries/*/report /admin/lotteries/*/entrants.csv
         /admin/lotteries/*/winners.csv /admin/lotteries/*/former-winners.csv /admin/lotteries/*/guests /admin/lotteries/*/guests/slips
     /admin/lotteries/*/guests/tables /admin/lotteries/*/guests/board /admin/lotteries/*/codes
     /admin/lotteries/*/codes.csv /admin/lotteries/*/codes/slips /admin/lotteries/*/review /admin/lotteries/*/scenery
     post /admin/places/* /admin/places/*/team /admin/lotteries/*/edit /admin/lotteries/*/photo
          /admin/lotteries/*/copy /admin/lotteries/*/repeat /admin/lotteries/*/publish /admin/lotteries/*/discard
          /admin/lotteries/*/close /admin/lotteries/*/cancel /admin/lotteries/*/rehearse /admin/lotteries/*/draw
          /admin/lotteries/*/reveal /admin/lotteries/*/replace /admin/lotteries/*/show-everyone
     /admin/lotteries/*/guests /admin/lotteries/*/guests/erase /admin/lotteries/*/codes /admin/lotteries/*/strike
     /admin/lotteries/*/scenery
     get /admin/lotteries/*/repeat
     post /admin/lotteries/*/skip /admin/lotteries/*/end-series
     get /admin/lotteries/*/revise post /admin/lotteries/*/revise
     post /admin/lotteries/*/photo/remove
     get /admin/cards/* post /admin/cards/* /admin/cards/*/end
     get /admin/places/*/codes /admin/places/*/codes.csv /admin/places/*/codes/*/slips
     post /admin/places/*/codes /admin/places/*/codes/*/void
     get /admin/places/*/visits post /admin/places/*/visits/*/void
     get /admin/places/*/links /admin/places/*/links/* /admin/places/*/links/*/qr.png
     post /admin/places/*/links /admin/places/*/links/*
     get /admin/places/*/keys post /admin/places/*/keys",
    "get /admin /admin/audit /admin/diners /admin/diners/* /admin/site /admin/site/pages/terms
         /admin/site/pages/privacy /admin/site/pages/contact
     /admin/reports /admin/reports/*/photos/*.jpg /admin/members /admin/members.csv /admin/members/sheets/*
         /admin/mail
     post /admin/mail/test /admin/mail/resend /admin/members /admin/members/links /admin/members/mail /admin/members/stop-mail /admin/site/two-step
          /admin/members/sheets/*/import /admin/members/sheets/*/discard /admin/diners/*/uninvite
          /admin/reports/*/dismiss /admin/notes/*/remove /admin/diners/*/remove-bio /admin/diners/*/remove-picture
          /admin/sign-ups /admin/diners/*/role /admin/diners/*/reset-link /admin/diners/*/suspend
          /admin/diners/*/restore /admin/diners/*/make-place /admin/places /admin/site /admin/site/access /admin/site/languages
          /admin/site/pages/terms /admin/site/pages/privacy /admin/site/pages/contact
     post /admin/diners/*/erase /admin/diners/*/stop-offers /admin/diners/*/mail-data
     get /admin/members/letter
     post /admin/members/letter
     post /admin/places/*/cancel-lotteries
     post /admin/diners/*/stamps
     post /admin/replies/*/remove
     post /admin/mail/pace
     get /admin/keys /admin/webhooks /admin/webhooks/*
     post /admin/keys /admin/webhooks /admin/webhooks/* /admin/webhooks/*/test /admin/webhooks/*/secret
          /admin/webhooks/*/pause /admin/webhooks/*/resume /admin/webhooks/*/delete
          /admin/webhooks/*/deliveries/*/resend",
];

pub fn table() -> Vec<(usize, &'static str, &'static str)> {
    let (mut routes, mut method) = (Vec::new(), "");
    for (role, words) in ROUTES.iter().enumerate() {
        for word in words.split_whitespace() {
            if word.starts_with('/') {
                routes.push((role, method, word))
            } else {
                method = word
            }
        }
    }
    routes
}

#[test]
fn the_table_holds_every_route() {
    let (route, hole) = (
        Regex::new(r#"#\[(get|post|put|delete|route)\("([^":]*?)(?:\{\w+:(.*)\})?"\)\]"#).unwrap(),
        Regex::new(r"\{\w+\}").unwrap(),
    );
    let mut mounted = BTreeSet::new();
    for found in route.captures_iter(&sources("src")) {
        let endings = found
            .get(3)
            .map_or("", |endings| endings.as_str())
            .split('|');
        mounted.extend(
            endings.map(|ending| {
                format!("{} {}{ending}", &found[1], hole.replace_all(&found[2], "*"))
            }),
        );
    }
    assert_eq!(
        mounted,
        table()
            .iter()
            .map(|(_, method, path)| format!("{method} {path}"))
            .collect()
    );
}

#[test]
fn each_route_admits_only_its_roles_and_each_form_needs_its_token() {
    let app = TestApp::start();
    app.load("mei waiter rival manager tom", "");
    let admin = app.admin();
    admin.act("/admin/diners/waiter/role", &[("role", "staff")]);
    admin.open_place("orchard", "manager", &[]);
    admin.open_place("jingan", "rival", &[]);
    admin.publish(&[1], &[("host", "orchard")]);
    admin.act(
        "/admin/cards",
        &[("stamps", "2"), ("reward", "Tea"), ("place", "orchard")],
    );
    let visitors = || {
        [
            app.guest(),
            app.sign_in("mei"),
            app.sign_in("waiter"),
            app.sign_in("rival"),
            app.sign_in("manager"),
            admin.at(&app.server.origin),
        ]
    };
    let (mut routes, everyone) = (table(), visitors());
    routes.sort_by_key(|(_, _, path)| *path == "/signout");

    for (least, method, pattern) in routes {
        let subject = match pattern {
            _ if pattern.contains("/diners") => "tom",
            _ if pattern.contains("/places") || pattern.starts_with("/till") => "orchard",
            _ => "1",
        };
        let path = pattern.replacen('*', subject, 1).replace('*', "1");
        for (role, visitor) in everyone.iter().enumerate() {
            let fields = [
                ("csrf", visitor.csrf()),
                ("language", "en".into()),
                ("role", "diner".into()),
                ("open", "on".into()),
            ];
            let fields = fields
                .each_ref()
                .map(|(name, value)| (*name, value.as_str()));
            // A mail service posts an unsubscription with no token of ours but the one in its path.
            if method == "post"
                && (role > 0 || least == 0)
                && !["/unsubscribe/*", "/offers/*"].contains(&pattern)
            {
                for forged in [&fields[1..], &[("csrf", "guess")]] {
                    let page = visitor.try_post(&path, forged).unwrap();
                    assert!(
                        page.status == 403 && page.says("out of date") == (role >= least),
                        "{path} as {role}"
                    );
                }
            }
            let page = match method {
                "get" => visitor.get(&path),
                _ if path.ends_with("/avatar") || path.ends_with("/photo") => {
                    visitor.upload(&path, b"no picture")
                }
                _ => visitor.try_post(&path, &fields).unwrap(),
            };
            let is_sent_to_sign_in = page.header("Location").starts_with("/signin?")
                || page.header("Location") == "/signin";
            let is_barred = page.status == 403 && page.says("may not use this page");
            let is_rivals_till = role == 3 && pattern.starts_with("/till");
            assert_eq!(
                [is_sent_to_sign_in, is_barred],
                [
                    role == 0 && least > 0,
                    role > 0 && role < least || is_rivals_till
                ],
                "{method} {path} as {role}"
            );
            assert!(
                page.status < 500
                    && page
                        .header("Content-Security-Policy")
                        .starts_with("default-src 'none'"),
                "{path}"
            );
            assert_eq!(page.header("Cache-Control"), "private, no-store", "{path}");
        }
    }
}

const AWKWARD: [&str; 6] = [
    "=1+1<script>alert('x')</script>",
    "\"><img src=x> & {{ 7*7 }} { $n }",
    "🥟👩‍👩‍👧 שלום",
    "'; DROP TABLE diners; -- \\",
    "a\0b",
    "a\r\nBcc: b",
];

#[test]
fn awkward_text_comes_out_as_text_or_is_refused() {
    let app = TestApp::start();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    let long = "W".repeat(5000);
    for text in AWKWARD.into_iter().chain([long.as_str()]) {
        let is_fit = !text.contains(char::is_control) && text.len() < 100;
        let fields = [
            "name",
            "bio",
            "title",
            "description",
            "prize_name",
            "collect_at",
            "witness",
            "reason",
        ]
        .map(|name| (name, text));
        let (saved, draft) = (
            mei.post("/settings/profile", &fields),
            admin.draft(&[], &fields),
        );
        assert_eq!(
            [saved.status, draft.status],
            [if is_fit { 303 } else { 422 }; 2],
            "{text}"
        );
        let mut pages = vec![
            saved,
            draft,
            app.guest().post(
                "/signin",
                &[("handle", text), ("password", text), ("next", text)],
            ),
        ];
        pages.push(
            admin.draft(
                &[],
                &[
                    "host",
                    "must_follow",
                    "entry_code",
                    "time_zone",
                    "closes_at",
                    "claim_days",
                    "chance",
                ]
                .map(|name| (name, text)),
            ),
        );

        if is_fit {
            let lottery = admin.publish(&[], &fields);
            mei.enter(&lottery);
            ["close", "draw"]
                .iter()
                .for_each(|step| admin.step(&lottery, step, &fields));
            for path in [
                "/diners/mei",
                "/diners",
                &lottery,
                &format!("{lottery}/proof"),
                &format!("/admin{lottery}/draw?prize=0"),
            ] {
                pages.push(admin.visit(path));
                assert!(pages.last().unwrap().says(text), "{text} on {path}");
            }
            for sheet in ["entrants", "winners"]
                .map(|name| admin.visit(&format!("/admin{lottery}/{name}.csv")).bytes)
            {
                let row = csv::Reader::from_reader(&sheet[..])
                    .records()
                    .next()
                    .unwrap()
                    .unwrap();
                assert!(
                    sheet.starts_with("\u{feff}".as_bytes()) && row[2] == text.replace("=1", "'=1")
                );
            }
            admin.step(&lottery, "cancel", &fields);
            pages.extend([admin.visit("/admin/audit"), admin.visit(&lottery)]);
            app.verify(&lottery);
        }
        assert!(
            pages
                .iter()
                .all(|page| page.status < 500 && page.texts("body script, img[src=x]").is_empty())
        );
    }
}
