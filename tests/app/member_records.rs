//! One private record for each person, whatever lists come later.

use crate::imports::import;
use crate::mailed_codes::{join, with_mail};
use crate::members::{bring_in, links, upload};
use crate::support::workbook::{workbook_of, workbook_row};
use crate::support::*;

/// The members' export without the admin's row, as the cells of these columns.
fn exported(admin: &Visitor, columns: &[&str]) -> Vec<String> {
    let sheet = admin.visit("/admin/members.csv");
    let columns: Vec<_> = columns.iter().map(|name| sheet.column(name)).collect();
    let row = |line: usize| {
        columns
            .iter()
            .map(|cells| cells[line].as_str())
            .collect::<Vec<_>>()
            .join("|")
    };
    (1..columns[0].len()).map(row).collect()
}

fn preview(admin: &Visitor, sheet: impl AsRef<[u8]>) -> Page {
    admin.follow_redirect(&upload(admin, sheet))
}

fn import_as(admin: &Visitor, preview: &Page, ticks: Fields) {
    let path = admin
        .submit(&preview.form("/import"), ticks)
        .header("Location")
        .to_owned();
    wait_for("the import", || admin.visit(&path).says("has been erased"));
}

#[test]
fn a_lists_own_columns_are_kept_privately_and_an_odd_cell_is_only_a_remark() {
    let app = TestApp::start();
    let admin = app.admin();
    admin.act(
        "/admin/places",
        &[("handle", "orchard"), ("name", "Orchard Road")],
    );
    let sheet = "会员卡号,Name,Mobile,Branch,Language,Accepts Email Marketing,Points,简介\n\
                 A-0017,张伟,9123 4567,orchard road,中文,no,40,Likes tea\n\
                 A-0018,张伟,1.38E+10,Atlantis,Klingon,maybe,0,\n\
                 A-0018,Tom,N/A,,en_GB,subscribed,0,\n";
    let shown = preview(&admin, sheet);
    assert_eq!(
        shown.texts("#first-members li:first-child dd"),
        [
            "简体中文",
            "A-0017",
            "9123 4567",
            "Orchard Road",
            "No",
            "Likes tea"
        ]
    );
    assert!(shown.texts("#left-out")[0].ends_with("7. Points"));
    assert_eq!(
        shown.texts("#remarks td:first-child"),
        ["3", "3", "3", "3", "4"]
    );
    import_as(&admin, &shown, &[]);
    let columns = ["member_number", "phone", "language", "home_place", "offers"];
    assert_eq!(
        exported(&admin, &columns),
        [
            "A-0017|9123 4567|zh-Hans|orchard|no",
            "A-0018||||",
            "||en||yes"
        ]
    );
    assert_eq!(
        admin
            .post("/admin/members/links", &[])
            .column("member_number"),
        ["A-0017", "A-0018", ""]
    );
    let first = admin.visit("/admin/members.csv").column("handle").remove(1);
    for query in ["a0017", "%2B65+9123-4567"] {
        assert_eq!(
            admin.listed(&format!("/admin/diners?q={query}")),
            [first.as_str()]
        );
        assert!(app.guest().listed(&format!("/diners?q={query}")).is_empty());
    }

    let other = TestApp::start();
    let its_admin = other.admin();
    its_admin.act(
        "/admin/places",
        &[("handle", "orchard"), ("name", "Orchard Road")],
    );
    assert!(import(&other, "diners", app.run(&["export", "diners"]), &[]).succeeded);
    assert_eq!(exported(&its_admin, &columns), exported(&admin, &columns));
}

#[test]
fn a_code_claims_the_invited_record_and_publishes_none_of_it() {
    let (app, inbox) = with_mail();
    let admin = app.admin();
    admin.act(
        "/admin/places",
        &[("handle", "orchard"), ("name", "Orchard")],
    );
    let sheet = |offers| {
        format!(
            "member_number,name,email,home_place,bio,offers\n200001,Kelvin Tan,k@example.com,orchard,Owes money,{offers}\n"
        )
    };
    bring_in(&admin, &sheet("no"));
    let kelvin = join(&app, &inbox, "k@example.com", "Kel");
    assert_eq!(app.count("follows"), 0);
    kelvin.press("/", "Follow Orchard");
    assert!(app.count("follows") == 1 && kelvin.visit("/").texts(".home-place").is_empty());
    let profile = app.guest().visit("/diners/kel");
    assert!(
        ["Tan", "Owes", "200001"]
            .iter()
            .all(|private| !profile.says(private))
    );

    kelvin.act("/settings/offers", &[]);
    assert!(import(&app, "diners", sheet("yes"), &["--invited"]).succeeded);
    assert_eq!(
        exported(&admin, &["name", "member_number", "offers"]),
        ["Kel|200001|no"]
    );
}

#[test]
fn confirming_the_listed_address_under_the_listed_name_claims_the_record_too() {
    let (app, inbox) = with_mail();
    let admin = app.admin();
    app.diner("tom");
    bring_in(
        &admin,
        "handle,member_number,name,email\nlisted,17,Mei,mei@example.com\n",
    );
    assert!(
        import(
            &app,
            "follows",
            "follower,followee\nlisted,tom\ntom,listed\n",
            &[]
        )
        .succeeded
    );
    let mei = app.diner("mei");
    mei.act(
        "/settings/email",
        &[("email", "mei@example.com"), ("password", PASSWORD)],
    );
    mei.act(&inbox.next().path, &[]);
    assert_eq!(
        exported(&admin, &["handle", "member_number"]),
        ["tom|", "mei|17"]
    );
    for list in ["fans", "following"] {
        assert_eq!(mei.listed(&format!("/diners/mei/{list}")), ["tom"]);
    }
}

#[test]
fn a_second_list_corrects_an_invited_member_and_their_first_link_ends() {
    let app = TestApp::start();
    let admin = app.admin();
    bring_in(
        &admin,
        "member_number,name,email,phone\n0017,Wie,wrong@example.com,5550101\n",
    );
    let link = links(&admin).remove(0);
    let corrected = "member_number,name,email,phone\n17,Wei,wei@example.com,\n";
    let said = import(
        &app,
        "diners",
        corrected.replace("Wei,wei", "Public,public"),
        &["--dry-run"],
    )
    .out;
    assert!(said.contains("Made public: 1") && said.contains("somebody else's"));
    assert!(bring_in(&admin, corrected).says("earlier links stop working"));
    assert_eq!(
        exported(&admin, &["name", "email", "phone"]),
        ["Wei|wei@example.com|5550101"]
    );
    assert_eq!(app.guest().get(&link).status, 403);
}

#[test]
fn an_address_that_is_here_under_another_name_is_merged_only_if_ticked() {
    let (app, inbox) = with_mail();
    let admin = app.admin();
    for name in ["Kel", "Ana"] {
        join(
            &app,
            &inbox,
            &format!("{}@example.com", name.to_lowercase()),
            name,
        );
    }
    let sheet =
        "name,email,phone\nKelvin Tan,kel@example.com,5550101\nAna's son,ana@example.com,5550102\n";
    let shown = preview(&admin, sheet);
    assert_eq!(
        shown.values(".question input", "name"),
        ["tick_2", "tick_3"]
    );
    import_as(&admin, &shown, &[("tick_2", "on")]);
    assert_eq!(
        exported(&admin, &["name", "phone"]),
        ["Kel|5550101", "Ana|", "Ana's son|5550102"]
    );
    assert!(preview(&admin, sheet).says("2 rows are of people who are already here"));
}

#[test]
fn a_list_brings_back_the_withdrawn_only_if_ticked_and_the_erased_never() {
    let (app, inbox) = with_mail();
    let admin = app.admin();
    let sheet = "handle,email,member_number\nwei,wei@example.com,17\nfang,fang@example.com,18\n";
    bring_in(&admin, sheet);
    admin.tap("/admin/diners/wei", "uninvite");
    admin.act("/admin/diners/fang/erase", &[("reason", "She phoned")]);
    assert!(admin.visit("/admin/audit").says("She phoned"));
    app.run(&["backup", &app.file("backup", "")]);
    assert!(!crate::backups::text_of(&app.path("backup")).contains("fang@"));
    assert!(
        import(
            &app,
            "diners",
            "name,member_number\nFang Wang,018\n",
            &["--invited"]
        )
        .out
        .contains("not brought back: 1")
    );

    let shown = preview(&admin, sheet);
    assert!(shown.says("Nobody would be imported") && shown.says("was erased"));
    import_as(&admin, &shown, &[("tick_2", "on"), ("tick_3", "on")]);
    join(&app, &inbox, "fang@example.com", "Fang");
    assert_eq!(
        exported(&admin, &["name", "member_number"]),
        ["wei|17", "Fang|"]
    );
}

#[test]
fn an_admin_stops_offers_and_has_a_link_mailed_that_they_never_see() {
    let (app, inbox) = with_mail();
    let (admin, emma) = (app.admin(), join(&app, &inbox, "emma@example.com", "Emma"));
    emma.act("/settings/offers", &[("offers", "on")]);
    admin.press("/admin/diners/emma", "Stop offers");
    assert!(emma.visit("/settings/news").says("You are sent no offers"));
    let page = admin.press("/admin/diners/emma", "Email them a link");
    let (link, log) = (inbox.next().path, admin.visit("/admin/audit"));
    assert!(log.says("Stopped offers") && log.says("a link to their data"));
    assert!(!page.body.contains(&link) && !log.body.contains(&link));
    let file = app
        .guest()
        .visit(&link)
        .values("main .button", "href")
        .remove(0);
    assert!(app.guest().visit(&file).body.contains("emma@example.com"));
    app.shift_clock(3 * DAY + 1);
    assert_eq!(app.guest().get(&file).status, 403);
}

#[test]
fn invitations_are_in_each_members_language_and_never_go_to_a_refusal() {
    let (app, inbox) = with_mail();
    let admin = app.admin();
    bring_in(
        &admin,
        "name,email,language,Unsubscribed\nA,a@example.com,,yes\nB,b@example.com,zh-CN,no\nC,c@example.com,,\n",
    );
    let saved = admin.post(
        "/admin/members/letter",
        &[("language", "zh-Hans"), ("lines", "新品上市 <b>{ $url }")],
    );
    assert!(admin.follow_redirect(&saved).texts("#letter")[0].contains("新品上市 <b>{ $url }"));
    assert_eq!(exported(&admin, &["offers"]), ["no", "", ""]);
    assert!(admin.visit("/admin/members").says("refused offers: 1"));
    admin.act(
        "/admin/members/mail",
        &[("per_hour", "60"), ("language", "en")],
    );
    let first = inbox.next();
    assert!(first.to == "b@example.com" && first.body.contains("新品上市 <b>{ $url }"));
    app.shift_clock(61);
    assert!(inbox.next_to("c@").subject.starts_with("You are invited") && inbox.is_empty());
}

#[test]
fn sheets_are_read_as_their_writers_meant() {
    let app = TestApp::start();
    let admin = app.admin();
    let read = |sheet: &str| preview(&admin, sheet).texts("#first-members li");
    assert_eq!(read("名字,姓\n伟,王\n王芳,王\n"), ["王伟", "王芳"]);
    let headless = preview(&admin, "Mei Lin,mei@example.com\nTom,tom@example.com\n");
    import_as(&admin, &headless, &[]);
    assert_eq!(
        exported(&admin, &["name", "email"]),
        ["Mei Lin|mei@example.com", "Tom|tom@example.com"]
    );
    let dates = "name,email,joined\nA,无,Tue Aug 04 2020 10:00:00 GMT+0000\nB,,44269\nC,,02/05/2023\nD,,25/05/2023\n";
    assert_eq!(
        preview(&admin, dates).texts("#first-members dd"),
        [
            "4 Aug 2020 (UTC)",
            "14 Mar 2021 (UTC)",
            "2 May 2023 (UTC)",
            "25 May 2023 (UTC)"
        ]
    );
    assert!(preview(&admin, "name,是否有效\nA,\n").says("是否有效 is empty"));
    assert!(
        upload(&admin, encoding_rs::GBK.encode("姓名\n王芳\n").0)
            .says("choose its encoding in the menu")
    );
}

#[test]
fn any_of_a_workbooks_tabs_can_be_chosen() {
    let app = TestApp::start();
    let admin = app.admin();
    let [north, south] =
        ["Wei", "Fang"].map(|name| [workbook_row(1, &["name"]), workbook_row(2, &[name])].concat());
    let file = workbook_of(&[("Blank", ""), ("North", &north), ("South", &south)]);
    let first = preview(&admin, &file);
    assert_eq!(
        first.texts("#tabs strong, #first-members li"),
        ["North", "Wei"]
    );
    import_as(
        &admin,
        &admin.visit(&first.values("#tabs a", "href")[1]),
        &[],
    );
    assert_eq!(exported(&admin, &["name"]), ["Fang"]);
    let said = app.run(&[
        "import",
        "diners",
        &app.file("members.xlsx", file),
        "--invited",
        "--tab",
        "2",
    ]);
    assert!(said.contains("--tab 3 reads it") && said.contains("Imported: 1"));
}

#[test]
fn no_data_is_mailed_to_an_address_that_only_a_list_has_given() {
    let (app, _inbox) = with_mail();
    let admin = app.admin();
    bring_in(&admin, "handle,email\nwei,typo@example.com\n");
    assert!(!admin.visit("/admin/diners/wei").says("Email them a link"));
    assert_eq!(admin.post("/admin/diners/wei/mail-data", &[]).status, 409);
}

#[test]
fn an_invitation_that_waits_for_the_relay_is_stopped_by_a_refusal() {
    let mut inbox = Inbox::closed();
    let app = TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    let admin = app.admin();
    bring_in(&admin, "handle,email\nwei,wei@example.com\n");
    admin.act(
        "/admin/members/mail",
        &[("per_hour", "60"), ("language", "en")],
    );
    wait_for("a failed try", || {
        app.server.process.log().contains("(mail_link) failed")
    });
    admin.act("/admin/diners/wei/stop-offers", &[]);
    inbox.start();
    app.shift_clock(DAY);
    wait_for("the job to end", || app.count("jobs") == 0);
    assert!(inbox.is_empty());
    app.guest().act("/reset", &[("email", "wei@example.com")]);
    assert!(inbox.next().subject.starts_with("You are invited"));
}

fn invite(app: &TestApp, sheet: &str) -> String {
    import(app, "diners", sheet, &["--invited"]).out
}

#[test]
fn an_erased_member_keeps_out_no_namesake_who_has_another_number() {
    let app = TestApp::start();
    let admin = app.admin();
    invite(&app, "name,member_number\n张伟,1001\n");
    let handle = exported(&admin, &["handle"]).remove(0);
    admin.act(
        &format!("/admin/diners/{handle}/erase"),
        &[("reason", "Asked")],
    );
    assert!(invite(&app, "name\n张伟\n").contains("not brought back: 1"));
    invite(&app, "name,member_number\n张伟,2002\n");
    assert_eq!(exported(&admin, &["member_number"]), ["2002"]);
}

#[test]
fn a_number_that_a_list_gives_twice_never_turns_one_member_into_the_other() {
    let app = TestApp::start();
    let admin = app.admin();
    let [header, alice, bob] = [
        "name,email,member_number\n",
        "Alice,a@example.com,1001\n",
        "Bob,b@example.com,1001\n",
    ];
    for sheet in [[header, alice, bob], [header, bob, alice]] {
        assert!(invite(&app, &sheet.concat()).contains("somebody else's"));
        assert_eq!(
            exported(&admin, &["name", "email", "member_number"]),
            ["Alice|a@example.com|1001", "Bob|b@example.com|"]
        );
    }
}

#[test]
fn a_refusal_in_any_row_stands_and_an_unreadable_one_is_pointed_out_each_time() {
    let app = TestApp::start();
    let admin = app.admin();
    invite(
        &app,
        "name,email,offers\nMei,m@example.com,yes\nMei,m@example.com,no\n",
    );
    assert_eq!(exported(&admin, &["offers"]), ["no"]);
    assert!(invite(&app, "name,email,offers\nMei,m@example.com,Ask later\n").contains("Ask later"));
}

#[test]
fn each_row_is_offered_its_own_account_and_no_account_takes_two() {
    let app = TestApp::start();
    let admin = app.admin();
    let family = "handle,name,email\nmei,Mei,chen@example.com\nwei,Wei,chen@example.com\n";
    assert!(import(&app, "diners", family, &[]).succeeded);
    let sheet = "name,email,member_number\nWei Chen,chen@example.com,1\nMei Chen,chen@example.com,2\nMei Ling,chen@example.com,3\n";
    import_as(
        &admin,
        &preview(&admin, sheet),
        &[("tick_2", "on"), ("tick_3", "on"), ("tick_4", "on")],
    );
    assert_eq!(
        exported(&admin, &["handle", "member_number"]),
        ["mei|2", "wei|1"]
    );
}

#[test]
fn a_row_that_there_is_no_room_to_ask_about_waits_for_the_next_upload() {
    let app = TestApp::start();
    let admin = app.admin();
    let sheet = |name: &str| {
        let rows: String = (0..201)
            .map(|n| format!("{name},m{n}@example.com\n"))
            .collect();
        format!("name,email\n{rows}")
    };
    assert!(import(&app, "diners", sheet("Mei"), &[]).succeeded);
    let shown = preview(&admin, sheet("Mei Chen"));
    assert!(shown.texts(".question").len() == 200 && shown.says("no room for another question"));
    import_as(&admin, &shown, &[]);
    assert_eq!(
        preview(&admin, sheet("Mei Chen")).values(".question input", "name"),
        ["tick_202"]
    );
}

#[test]
fn someone_withdrawn_who_joins_can_be_merged_and_an_erased_address_is_no_correction() {
    let (app, inbox) = with_mail();
    let admin = app.admin();
    let sheet = "handle,name,email,member_number\nlisted,Mei Chen,mei@example.com,17\ntom,Tom,typo@example.com,18\n";
    bring_in(&admin, sheet);
    admin.tap("/admin/diners/listed", "uninvite");
    join(&app, &inbox, "mei@example.com", "Mei");
    join(&app, &inbox, "tom@example.com", "Thomas");
    admin.act("/admin/diners/thomas/erase", &[("reason", "Asked")]);
    import_as(
        &admin,
        &preview(&admin, sheet.replace("typo@", "tom@")),
        &[("tick_2", "on")],
    );
    assert_eq!(
        exported(&admin, &["email", "member_number"]),
        ["typo@example.com|18", "mei@example.com|17"]
    );
}
