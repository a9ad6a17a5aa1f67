//! The importer writes only what it has understood, and understands what other programs write.

use crate::imports::import;
use crate::support::workbook::{workbook, workbook_row};
use crate::support::*;

/// These columns of every diner, with a slash between them.
fn exported(app: &TestApp, columns: &[&str]) -> Vec<String> {
    let sheet = app.run(&["export", "diners"]);
    let rows = csv::Reader::from_reader(sheet.as_bytes()).into_deserialize();
    let pick = |row: std::collections::HashMap<String, String>| {
        columns
            .iter()
            .map(|name| row[*name].as_str())
            .collect::<Vec<_>>()
            .join("/")
    };
    rows.map(|row| pick(row.unwrap())).collect()
}

#[track_caller]
fn imported(app: &TestApp, what: &str, file: impl AsRef<[u8]>, flags: &[&str]) -> String {
    let ran = import(app, what, file, flags);
    assert!(ran.succeeded, "{}", ran.err);
    ran.out
}

#[test]
fn an_unknown_header_stops_the_import_until_its_columns_are_named() {
    let app = TestApp::stopped(&[]);
    app.load("mei tom", "");
    for header in ["idol_id,admirer_id", "偶像,粉丝", "mei,nobody"] {
        let ran = import(&app, "follows", format!("{header}\n1,2\n"), &[]);
        assert!(
            !ran.succeeded && ran.err.contains("--column diner_id=HEADER"),
            "{}",
            ran.err
        );
        assert!(header.split(',').all(|name| ran.err.contains(name)) && app.follows().is_empty());
    }
    let columns = [
        "--column",
        "diner_id=admirer_id",
        "--column",
        "follow_diner_id=idol_id",
    ];
    imported(&app, "follows", "idol_id,admirer_id\n1,2\n", &columns);
    assert_eq!(app.follows(), ["2 1"]);
}

#[test]
fn ids_are_kept_under_their_usual_names_and_their_lack_is_said() {
    let app = TestApp::stopped(&[]);
    imported(&app, "diners", "uid,username\n5,ana\n6,ben\n", &[]);
    assert_eq!(exported(&app, &["id", "handle"]), ["5/ana", "6/ben"]);
    assert!(
        imported(&app, "diners", "number,username\n1,cy\n", &[])
            .contains("must name these diners by handle")
    );
}

#[test]
fn an_sql_dump_is_refused() {
    let app = TestApp::stopped(&[]);
    let ran = import(
        &app,
        "diners",
        "CREATE TABLE `t_diners` (\n  `id` int,\n  `username` text,\n  name text\n);\n",
        &[],
    );
    assert!(
        !ran.succeeded && ran.err.contains("SQL dump") && ran.err.contains("docs/migrating.md")
    );
}

#[test]
fn standing_and_joining_dates_come_along_and_are_no_sign_ups() {
    let app = TestApp::start();
    let file = "username,is_valid,create_date\nana,1,2019-05-01 08:00:00\nben,0,2020-01-01\n";
    let said = imported(&app, "diners", file, &["--time-zone", "Asia/Shanghai"]);
    assert!(said.contains("Made public: 1") && said.contains("Warning: without --invited"));
    assert_eq!(
        exported(&app, &["is_valid", "joined_at"]),
        ["1/2019-05-01T00:00:00Z", "0/2019-12-31T16:00:00Z"]
    );
    assert_eq!(app.guest().listed("/diners"), ["ana"]);
    assert_eq!(
        app.admin().visit("/admin").texts("figcaption"),
        ["New sign-ups 1", "Follows 0", "Entries 0", "Imported 2"]
    );
}

#[test]
fn follows_may_name_people_as_the_diners_file_did() {
    let app = TestApp::stopped(&[]);
    imported(
        &app,
        "diners",
        "username,email\n王伟,\n13800138000,\nmei.lin,mei@example.com\n",
        &[],
    );
    imported(
        &app,
        "follows",
        "follower,followee\n王伟,13800138000\nMei@example.com,王伟\n13800138000,mei.lin\n",
        &[],
    );
    assert_eq!(app.follows(), ["1 2", "2 3", "3 1"]);
}

#[test]
fn edge_lists_may_have_weights_and_may_go_both_ways() {
    let app = TestApp::stopped(&[]);
    app.load("mei tom ana", "");
    assert!(imported(&app, "follows", "1 2 0.5\n1 3 2\n", &[]).contains("taken for a weight"));
    assert!(
        imported(&app, "follows", "% sym unweighted\n% 1 3 3\n2 3\n", &[]).contains("both ways")
    );
    assert!(
        import(&app, "follows", "2 1 -1\n", &[])
            .err
            .contains("line 1: its weight")
    );
    assert_eq!(app.follows(), ["1 2", "1 3", "2 3", "3 2"]);
}

#[test]
fn other_programs_headers_are_read() {
    let files = [
        "ID,user_login,user_pass,user_email,display_name\n7,fang,$P$Bx,fang@example.com,王芳\n",
        "Email Address,First Name,Last Name,MEMBER_RATING\nfang@example.com,芳,王,2\n",
        "用户名,昵称,邮箱\nfang,王芳,fang@example.com\n",
    ];
    for file in files {
        let app = TestApp::stopped(&[]);
        imported(&app, "diners", file, &[]);
        assert_eq!(
            exported(&app, &["name", "email"]),
            ["王芳/fang@example.com"],
            "{file}"
        );
    }
    let app = TestApp::stopped(&[]);
    imported(
        &app,
        "diners",
        "handle\tname\ntom\t\"Big\" Tom\nmei\tMei\n",
        &[],
    );
    imported(&app, "follows", "following_id,user_id\n1,2\n", &[]);
    assert_eq!(
        (&*exported(&app, &["name"])[0], &*app.follows()[0]),
        ("\"Big\" Tom", "2 1")
    );
}

#[test]
fn a_workbook_is_read_with_its_dates() {
    let app = TestApp::stopped(&[]);
    let rows = [
        workbook_row(1, &["Our members"]),
        workbook_row(3, &["id", "用户名", "注册时间"]),
        workbook_row(4, &["12", "mei", "day 44256.5"]),
    ];
    imported(&app, "diners", workbook(&rows.concat()), &[]);
    assert_eq!(
        exported(&app, &["id", "handle", "joined_at"]),
        ["12/mei/2021-03-01T12:00:00Z"]
    );
}

#[test]
fn errors_come_in_line_order_and_a_long_list_is_cut_short() {
    let app = TestApp::stopped(&[]);
    app.load("mei", "");
    let said = import(
        &app,
        "follows",
        format!("source,target\n{}", "1,99\n1,\n".repeat(60)),
        &[],
    )
    .err;
    let lines = said
        .lines()
        .filter_map(|line| line.strip_prefix("line ")?.split(':').next()?.parse().ok());
    assert_eq!(
        lines.into_iter().collect::<Vec<u64>>(),
        (2..102).collect::<Vec<_>>()
    );
    assert!(said.contains("and 20 more"));
}

#[test]
fn a_hash_that_would_take_days_to_check_is_no_password() {
    let app = TestApp::stopped(&[]);
    let bcrypt = bcrypt::hash(PASSWORD, 4).unwrap().replace("$04$", "$31$");
    let argon = "$argon2id$v=19$m=4194304,t=2,p=1$c29tZXNhbHQ$RdescudvJCsgt3ub+b+dWRWJTmaaJObG";
    let said = imported(
        &app,
        "diners",
        format!("handle\tpassword\nmei\t{bcrypt}\ntom\t{argon}\n"),
        &[],
    );
    assert!(said.contains("With no password; see `potluck diner links`: 2"));
}

#[test]
fn an_export_moves_into_another_site_unchanged() {
    let (here, there) = (TestApp::stopped(&[]), TestApp::stopped(&[]));
    imported(
        &here,
        "diners",
        "handle,name,bio,is_valid,is_invited\nmei,=梅,a;=b,1,0\ntom,Tom,,0,0\nana,Ana,,1,1\n",
        &[],
    );
    let sheet = here.run(&["export", "diners"]);
    imported(&there, "diners", &sheet, &[]);
    assert_eq!(there.run(&["export", "diners"]), sheet);
}
