use crate::support::*;

#[test]
fn suspension_hides_a_diner_everywhere_and_restoring_brings_all_back() {
    let app = TestApp::start();
    app.load("mei tom", "mei tom, tom mei");
    let (admin, tom) = (app.admin(), app.sign_in("tom"));
    let lottery = admin.publish(&[1], &[]);
    tom.enter(&lottery);
    let traces = || {
        let mei = admin.visit("/diners/mei");
        let lists = [
            "/diners/mei/fans",
            "/diners/mei/friends",
            "/diners?q=tom",
            &format!("{lottery}/entrants"),
        ];
        [
            [
                mei.count("fans"),
                mei.count("following"),
                admin.visit(&lottery).count("entrants"),
            ]
            .as_slice(),
            &lists.map(|list| admin.listed(list).len()),
        ]
        .concat()
    };

    assert_eq!(
        admin
            .post("/admin/diners/tom/suspend", &[("reason", " ")])
            .status,
        422
    );
    admin.act("/admin/diners/tom/suspend", &[("reason", "Spam")]);
    assert_eq!(traces(), [0; 7]);
    assert_eq!(
        [tom.get("/settings").status, tom.get("/diners/tom").status],
        [303, 404]
    );
    assert_eq!(
        tom.post("/signin", &[("handle", "tom"), ("password", PASSWORD)])
            .status,
        403
    );
    assert_eq!(admin.listed("/admin/diners?q=tom"), ["tom"]);

    admin.act("/admin/diners/tom/restore", &[("reason", "Appeal")]);
    assert_eq!(traces(), [1; 7]);
    let log = admin.visit("/admin/audit");
    assert!(
        log.says("Suspended a diner · @tom · Spam") && log.says("Restored a diner · @tom · Appeal")
    );
    app.sign_in("tom")
        .act("/settings/delete", &[("password", PASSWORD)]);
    assert!(!admin.visit("/admin/audit").says("Spam"));
}

#[test]
fn the_last_admin_cannot_go() {
    let app = TestApp::start();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    let fields = [
        ("role", "diner"),
        ("reason", "Tired"),
        ("password", PASSWORD),
    ];
    for path in [
        "/admin/diners/chef/role",
        "/admin/diners/chef/suspend",
        "/settings/delete",
    ] {
        assert_eq!(admin.post(path, &fields).status, 409, "{path}");
    }
    let offered = || {
        admin
            .visit("/admin/diners/chef")
            .values("main form", "action")
    };
    assert_eq!(offered(), ["/admin/diners/chef/reset-link"]);
    admin.act("/admin/diners/mei/role", &[("role", "admin")]);
    assert!(offered().contains(&"/admin/diners/chef/suspend".to_owned()));
    admin.act("/admin/diners/chef/role", &fields);
    assert_eq!(
        [admin.get("/admin").status, mei.get("/admin").status],
        [403, 200]
    );
}

#[test]
fn sign_ups_can_be_closed_and_opened() {
    let app = TestApp::start();
    let admin = app.admin();
    admin.act("/admin/sign-ups", &[]);
    assert_eq!(
        app.guest()
            .post(
                "/signup",
                &[("handle", "mei"), ("name", "Mei"), ("password", PASSWORD)]
            )
            .status,
        403
    );
    for path in ["/", "/signin", "/diners/chef", &admin.publish(&[1], &[])] {
        let page = app.guest().visit(path);
        assert!(
            page.values("[href^='/signup']", "href").is_empty() && !page.says("sign up"),
            "{path}"
        );
    }
    admin.act("/admin/sign-ups", &[("open", "on")]);
    app.diner("mei");
    assert_eq!(
        admin.visit("/admin").texts("figcaption strong"),
        ["2", "0", "0"]
    );
}

#[test]
fn an_admins_reset_link_dies_with_their_role_and_the_log_tells_the_whole_story() {
    let app = TestApp::start();
    app.load("rosa mei tom", "");
    let admin = app.admin();
    admin.act("/admin/diners/rosa/role", &[("role", "admin")]);
    let [used, unused] = ["mei", "tom"].map(|handle| {
        let page = app
            .sign_in("rosa")
            .press(&format!("/admin/diners/{handle}"), "Make a reset link");
        page.texts("#reset-link")[0].replace(&app.server.origin, "")
    });
    app.guest().act(&used, &[("password", PASSWORD)]);
    admin.act("/admin/diners/rosa/role", &[("role", "diner")]);
    assert_eq!(app.guest().get(&unused).status, 403);

    app.run(&["diner", "password", "tom"]);
    assert_eq!(
        admin
            .visit("/admin/audit")
            .texts("[data-list] li > :first-child")[..3],
        [
            "Set a password by command · @tom",
            "Took the admin role away · @rosa",
            "An admin's reset link was used · @mei"
        ]
    );
}
