//! Making keys, and what ends or stops them.

use super::*;
use crate::backups::text_of;

#[track_caller]
fn make(maker: &Visitor, page: &str, name: &str) -> Program {
    let shown = maker.follow_redirect(&maker.post(page, &[("name", name), ("password", PASSWORD)]));
    Program::new(&maker.origin, &shown.texts("#secret")[0])
}

#[test]
fn a_key_needs_a_password_is_shown_once_and_is_revoked_at_once_on_every_server() {
    let (app, admin) = restaurants(&[]);
    let (mei, page) = (app.sign_in("mei"), "/settings/keys");
    let refusal = mei.post(page, &[("name", "Phone"), ("password", "a guess")]);
    assert!(refusal.says("not your password") && refusal.values("#name", "value") == ["Phone"]);
    let key = make(&mei, page, "Phone").key;
    assert!(mei.visit(page).says("Never used") && !mei.visit(page).body.contains(&key));
    assert!(
        mei.post(page, &[("name", "Phone"), ("password", PASSWORD)])
            .says("of that name already")
    );
    app.run(&["backup", &app.file("backup", "")]);
    assert!(!text_of(&app.path("backup")).contains(&key[8..]));

    let second = app.second_server();
    let program = Program::new(&second.origin, &key);
    program.get("/diners/tom");
    wait_for("the use to be noted", || mei.visit(page).says("Last used"));
    assert!(mei.visit("/settings/my-data.json").body.contains("Phone"));
    assert!(
        !admin.visit("/admin/audit").says("Phone") && !admin.visit("/admin/keys").says("Phone")
    );
    assert_eq!(admin.post("/keys/1/revoke", &[]).status, 404);
    let stale = mei.visit(page).form("/revoke");
    mei.press(page, "Yes, revoke it");
    assert_eq!(program.outcome("GET /diners/tom", ""), "401 no-key");
    assert!(
        mei.follow_redirect(&mei.submit(&stale, &[]))
            .says("revoked already")
    );
}

#[test]
fn a_diners_key_ends_with_a_new_password_a_suspension_or_the_account() {
    let (app, admin) = restaurants(&[]);
    let untouched = app.program("app", "--diner wu");
    let ends_by = |handle: &str, act: &dyn Fn()| {
        let program = app.program("app", &format!("--diner {handle}"));
        program.get("/suggestions");
        act();
        assert_eq!(program.outcome("GET /suggestions", ""), "401 no-key");
    };
    ends_by("mei", &|| drop(app.run(&["diner", "password", "mei"])));
    ends_by("mei", &|| {
        ["suspend", "restore"]
            .iter()
            .for_each(|act| moderate(&admin, "mei", act))
    });
    ends_by("mei", &|| moderate(&admin, "mei", "erase"));
    ends_by("tom", &|| admin.tap("/admin/diners/tom", "make-place"));
    untouched.get("/suggestions");
    assert_eq!(app.count("api_keys"), 1);
}

#[test]
fn a_places_or_the_sites_key_stops_with_its_makers_role_until_it_is_adopted() {
    let (app, admin) = restaurants(&[]);
    admin.act("/admin/diners/tom/role", &[("role", "admin")]);
    let till = make(&app.sign_in("lin"), "/admin/places/orchard/keys", "Till");
    let list = make(&app.sign_in("tom"), "/admin/keys", "List");
    let outcomes = || {
        [
            till.outcome("GET /vouchers/x", ""),
            list.outcome("GET /events", ""),
        ]
    };
    assert_eq!(outcomes(), ["404 not-found", "200"]);

    admin.appoint("orchard", "lin", "staff");
    moderate(&admin, "tom", "erase");
    assert_eq!(outcomes(), ["403 key-stopped"; 2]);
    assert!(admin.visit("/admin").says("Keys that are stopped: 2"));
    for outsider in ["lin", "wu"] {
        assert_eq!(app.sign_in(outsider).post("/keys/1/adopt", &[]).status, 404);
    }
    admin.press("/admin/places/orchard/keys", "Adopt");
    assert!(
        admin
            .press("/admin/keys", "Adopt")
            .says("Looked after by @chef")
    );
    assert_eq!(outcomes(), ["404 not-found", "200"]);
    moderate(&admin, "orchard", "suspend");
    assert_eq!(outcomes(), ["403 place-closed", "200"]);
}

#[test]
fn the_commands_say_what_is_wrong() {
    let (app, _) = restaurants(&[]);
    for (words, cause) in [
        ("add app", "--diner"),
        ("add app --site --diner mei", "cannot be used with"),
        ("add app --diner orchard", "use --place"),
        ("add app --place mei", "use --diner"),
        ("add app --diner nobody", "no diner or place"),
        ("revoke app", "no such key"),
    ] {
        let words: Vec<_> = ["key"].into_iter().chain(words.split(' ')).collect();
        assert!(app.fail(&words).contains(cause), "{words:?}");
    }
    let [mei, till] = ["--diner mei", "--place orchard"].map(|whose| app.program("app", whose));
    assert_eq!(app.run(&["key", "list"]), "app\t@orchard\tnever used\n");
    assert!(app.fail(&["key", "revoke", "app"]).contains("several keys"));
    app.run(&["key", "revoke", "app", "--place", "orchard"]);
    assert_eq!(
        [mei, till].map(|program| program.outcome("GET /suggestions", "")),
        ["200", "401 no-key"]
    );
}
