//! Drawing from a guest list.

use crate::support::workbook::{workbook, workbook_row};
use crate::support::*;

fn upload(admin: &Visitor, lottery: &str, file: &[u8]) -> Page {
    admin.upload_as(
        "file",
        &format!("/admin{lottery}/guests"),
        &[("csrf", &admin.csrf())],
        &[file],
    )
}

/// Each as "name/table/chances".
fn stored(admin: &Visitor, lottery: &str) -> Vec<String> {
    let sheet = admin.visit(&format!("/admin{lottery}/entrants.csv"));
    let [names, tables, chances] = ["name", "table", "chances"].map(|name| sheet.column(name));
    (0..names.len())
        .map(|row| format!("{}/{}/{}", names[row], tables[row], chances[row]))
        .collect()
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.banquet(&[1], "Nobody");
    let tabs = "Name\tTable\tChances\r\n王芳\t1\t2\r\nLee, Tom\t主桌\t\r\n";
    let utf16: Vec<_> = format!("\u{feff}{tabs}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let rows = [
        (1, &["年会名单"][..]),
        (3, &["姓名", "桌号", "抽奖次数"]),
        (4, &["王芳", "1", "2.0"]),
        (6, &["Lee, Tom", "主桌"]),
    ];
    let files: [&[u8]; 6] = [
        tabs.as_bytes(),
        &utf16,
        "\u{feff}name,table,chances\n王芳,1,2\n\n\"Lee, Tom\",主桌,1\n,,\n".as_bytes(),
        "sep=;\r机会;部门; 姓名 ;桌号\r２;财务;王芳;1\r;;Lee, Tom;主桌".as_bytes(),
        "Guests,,\nGuest name,Table No.,Tickets\n王芳,1,2\nGuest name,Table No.,Tickets\n\"Lee, Tom\",主桌".as_bytes(),
        &workbook(&rows.map(|(line, cells)| workbook_row(line, cells)).concat()),
    ];
    for file in files {
        admin.follow_redirect(&upload(&admin, &lottery, file));
        assert_eq!(
            stored(&admin, &lottery),
            ["王芳/1/2", "Lee, Tom/主桌/1"],
            "{}",
            String::from_utf8_lossy(file)
        );
    }
}

#[test]
fn lists_as_people_keep_them_give_just_their_guests() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.banquet(&[1], "Nobody");
    let cases = [
        (
            "人员,身份,桌号\n王芳,嘉宾,1\n李明,员工,2",
            "王芳/1/1 李明/2/1",
        ),
        ("人员,身份\n王芳,嘉宾\n李明,员工", "王芳//1 李明//1"),
        (
            "Name,Surname\nBo,Lee\nAna Lim,Lim\n芳,王",
            "Bo Lee//1 Ana Lim//1 王芳//1",
        ),
        ("Name\nAna\n#N/A\nName\nGuest\nTotal: 2", "Ana//1 Guest//1"),
        (
            "姓名\n第1桌（10人）\n王芳\n第二桌\n李明\nN/A\n总共2人\n共计\n共2人",
            "王芳/第1桌/1 李明/第二桌/1",
        ),
        ("Name\nTable 1\nTable 2", "Table 1//1 Table 2//1"),
        (
            "No.,Name,Table\n1,Ana,#N/A\n3,,\n序号,姓名,桌号\n合计,1,",
            "Ana//1",
        ),
        ("Guest Names,Chances\n\"Bo\nLee\",3.00", "Bo Lee//3"),
        ("姓名，桌号\n王芳，1\n李明,2", "王芳/1/1 李明/2/1"),
        ("Name,Table\nAna,２\n-,2\nBen,2.0\n```", "Ana/2/1 Ben/2/1"),
        ("Date,2026-01-01\nName,Team\nAna,Sales", "Ana//1"),
    ];
    for (list, guests) in cases {
        admin.step(&lottery, "guests", &[("list", list)]);
        assert_eq!(stored(&admin, &lottery).join(" "), guests, "{list}");
    }
    let csrf = admin.csrf();
    let fields = [("csrf", csrf.as_str()), ("encoding", "GBK")];
    admin.upload_as(
        "file",
        &format!("/admin{lottery}/guests"),
        &fields,
        &[b"\xd0\xd5\xc3\xfb\n\xcd\xf5\xb7\xbc"],
    );
    assert_eq!(stored(&admin, &lottery), ["王芳//1"]);
}

#[test]
fn columns_that_no_header_names_are_matched_by_hand() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.banquet(&[1], "Nobody");
    let list = [("list", "7,\"Lee, Bo\"\n\n8,Ana\n9,"), ("preview", "on")];
    let asked = admin.post(&format!("/admin{lottery}/guests"), &list);
    assert!(asked.says("Choose the column") && !asked.says("Use this list"));
    let preview = admin.submit(
        &asked.form("/guests"),
        &[("name", "1"), ("table", "0"), ("no_header", "on")],
    );
    assert!(preview.says("2 guests") && preview.says("Line 4 has no name"));
    admin.submit(&preview.form("/guests"), &[]);
    assert_eq!(stored(&admin, &lottery), ["Lee, Bo/7/1", "Ana/8/1"]);
}

#[test]
fn rows_above_what_is_taken_for_the_header_are_named_and_can_be_kept() {
    let app = TestApp::start();
    let admin = app.admin();
    let list = format!("/admin{}/guests", admin.banquet(&[1], "Nobody"));
    let sent = [("list", "Ana\nBo\nGuest\nCy"), ("preview", "on")];
    assert!(
        admin
            .post(&list, &sent)
            .says("Line 2 stands above the header")
    );
    let matched = [("matched", "on"), ("name", "0"), ("no_header", "on")];
    assert!(
        admin
            .post(&list, &[&sent[..], &matched].concat())
            .says("4 guests")
    );
}

#[test]
fn a_bad_list_is_named_by_line_and_changes_nothing() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.banquet(&[1], "Ana,1,1");
    let too_many = format!("name\n{}", "A\n".repeat(100_001));
    let bad_cell = workbook(
        &[
            workbook_row(2, &["name", "chances"]),
            workbook_row(7, &["Ben", "1.5"]),
        ]
        .concat(),
    );
    let cases: [(&[u8], &str); 14] = [
        (
            b"name,chances\r\nBen,1\r\n\r\n\r\nCy,0\r\n",
            "Line 5: chances",
        ),
        (b"name,chances\nBen,101", "Line 2: chances"),
        (b"name,table\nLee, Tom,2", "Line 2 has more cells"),
        (b"name,note\nBen,\"late\nCy,\n", "Line 2 opens a quotation"),
        (b"name,Name\nBen,Cy", "means the same"),
        (b"Ben,1,2\nCy,1,2", "No header"),
        (b"name\n", "no guests"),
        (
            b"name,table\nAna,1\nName,Table,Chances\nCy,3,2",
            "Line 4 has more cells",
        ),
        (
            b"name,table\nAna,1\nTable,Name\n2,Bo",
            "Line 3 is another header",
        ),
        (
            b"Name,Table,Guest Name,Table No\nAna,1,Bo,2",
            "means the same",
        ),
        (b"name\n\xcd\xf5\xb7\xbc", "choose its encoding"),
        (b"PK\x03\x04 cut short", "damaged"),
        (&bad_cell, "Line 7: chances"),
        (too_many.as_bytes(), "at most 100"),
    ];
    for (file, complaint) in cases {
        let refused = upload(&admin, &lottery, file);
        assert!(
            refused.status == 422 && refused.texts(".problem")[0].contains(complaint),
            "{complaint}: {:?}",
            refused.texts(".problem")
        );
    }
    let pasted = admin.post(
        &format!("/admin{lottery}/guests"),
        &[("list", "name,chances\nBen,many")],
    );
    assert_eq!(pasted.texts("textarea"), ["name,chances Ben,many"]);
    assert_eq!(stored(&admin, &lottery), ["Ana/1/1"]);
}

#[test]
fn a_preview_has_the_totals_and_the_repeats_and_saves_nothing_until_it_is_confirmed() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.banquet(&[1], "Ana,1,1");
    let list = "name,table,chances,phone\n王芳,1,2,\n王芳,2,1,\n王芳,1,3,\n\"=\"\"Q\"\", <b>\",,,";
    let preview = admin.post(
        &format!("/admin{lottery}/guests"),
        &[("list", list), ("preview", "on")],
    );
    for words in [
        "4 guests · 7 chances · 2 tables",
        "1 row has",
        "王芳: lines 2 and 4",
        "not used: phone",
    ] {
        assert!(preview.says(words), "{words}");
    }
    assert_eq!(stored(&admin, &lottery), ["Ana/1/1"]);
    assert!(
        admin
            .follow_redirect(&admin.submit(&preview.form("/guests"), &[]))
            .notice()
            .contains("One row repeats")
    );
    assert_eq!(
        stored(&admin, &lottery),
        ["王芳/1/2", "王芳/2/1", "王芳/1/3", "'=\"Q\", <b>//1"]
    );
}

#[test]
fn a_hundred_thousand_guests_can_be_pasted_and_drawn() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.banquet(
        &[2],
        &(0..100_000)
            .map(|row| format!("宾客{row},{}\n", row / 10))
            .collect::<String>(),
    );
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    assert_eq!(admin.visit(&lottery).count("entrants"), 100_000);
    assert!(
        admin
            .visit(&format!("{lottery}/entrants.txt"))
            .body
            .ends_with("\n100000 1\n")
    );
    app.verify(&lottery);
}

#[test]
fn names_reach_the_team_and_never_the_public_and_can_be_erased() {
    let app = TestApp::start();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    let lottery = admin.banquet(&[2], "Zhou Lan,7,3\nZhou Lan,8,1");
    assert_eq!(mei.post(&format!("{lottery}/enter"), &[]).status, 403);
    assert_eq!(
        admin
            .post(&format!("/admin{lottery}/guests/erase"), &[])
            .status,
        409
    );
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    let naming = |pages: &[&str], start: &str| {
        pages
            .iter()
            .filter(|page| {
                admin
                    .visit(&format!("{start}{lottery}{page}"))
                    .body
                    .contains("Zhou")
            })
            .count()
    };
    let public = [
        "",
        "/entrants",
        "/proof",
        "/rules.json",
        "/entrants.txt",
        "/proof.json",
    ];
    let private = [
        "",
        "/draw",
        "/guests",
        "/guests/slips",
        "/guests/tables",
        "/guests/board",
        "/winners.csv",
        "/entrants.csv",
    ];
    assert_eq!(
        [naming(&public, ""), naming(&private, "/admin")],
        [0, private.len()]
    );
    assert_eq!(
        mei.visit(&format!("{lottery}/entrants"))
            .texts("[data-list] li"),
        ["No. 1 · 3 chances", "No. 2 · 1 chance"]
    );
    // Guest number 2 is not the diner whose id is 2.
    assert!(!mei.visit(&lottery).says("You won") && !mei.visit("/notifications").says("Supper"));

    admin.step(&lottery, "guests/erase", &[]);
    assert_eq!(naming(&private, "/admin"), 0);
    assert_eq!(
        app.verify(&lottery)["winners"][0].as_array().unwrap().len(),
        2
    );
}

#[test]
fn staff_hand_over_by_number_or_name_and_only_their_own_places_prizes() {
    let app = TestApp::start();
    app.load("manager rival", "");
    let admin = app.admin();
    admin.open_place("orchard", "manager", &[]);
    admin.open_place("jingan", "rival", &[]);
    let (manager, rival) = (app.sign_in("manager"), app.sign_in("rival"));
    let lottery = manager.banquet(&[3], "José Lim,7\nJosé Lim,8\n王 芳,8");
    ["close", "draw"]
        .iter()
        .for_each(|step| manager.step(&lottery, step, &[]));
    let found = |staff: &Visitor, typed: &str| {
        staff
            .visit(&format!("/redeem?guest={typed}"))
            .values("[data-list] a", "href")
    };
    assert_eq!(
        ["lim,+jose", "2", "No.+2", "%E7%8E%8B%E8%8A%B3", "4"]
            .map(|typed| found(&manager, typed).len()),
        [2, 1, 1, 1, 0]
    );
    assert!(found(&rival, "jose").is_empty() && !rival.visit("/redeem").says("guest"));

    let receipt = manager.press(&found(&manager, "2")[0], "Confirm");
    assert!(receipt.says("Hand the prize over") && receipt.says("No. 2 · Table 8"));
    assert!(manager.visit("/redeem?guest=2").says("Collected"));
}

#[test]
fn nothing_changes_a_list_after_the_close() {
    let app = TestApp::start();
    let (admin, mei, tom) = (app.admin(), app.diner("mei"), app.diner("tom"));
    let (banquet, till) = (
        admin.banquet(&[1], "Ana,1,2"),
        admin.publish(&[1], &[("most_visit_codes", "5")]),
    );
    let codes = admin.visit_codes(&till, 3);
    mei.act(&format!("{till}/enter"), &[("code", &codes[0])]);
    app.shift_clock(3600);
    let refusals = [
        admin.post(&format!("/admin{banquet}/guests"), &[("list", "name\nBen")]),
        admin.post(&format!("/admin{till}/codes"), &[("count", "1")]),
        admin.post(
            &format!("/admin{till}/strike"),
            &[("handle", "mei"), ("reason", "Late")],
        ),
        mei.post(&format!("{till}/enter"), &[("code", &codes[1])]),
        tom.post(&format!("{till}/enter"), &[("code", &codes[2])]),
        mei.post(&format!("{till}/withdraw"), &[]),
    ];
    assert_eq!(refusals.map(|page| page.status), [409; 6]);
    assert_eq!(
        [banquet, till].map(|lottery| mei.visit(&format!("{lottery}/entrants.txt")).body),
        ["1 2\n", "2 1\n"]
    );
}

#[test]
fn erased_names_leave_an_open_stage_and_the_next_backup() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.publish(&[2], &[("entrants", "guests")]);
    let (list, stage) = (
        format!("/admin{lottery}/guests"),
        format!("/admin{lottery}/draw"),
    );
    let preview = admin.submit(
        &admin.visit(&list).form("/guests"),
        &[("list", "name\nZhou Lan\nZhou Lan")],
    );
    admin.submit(&preview.form("/guests"), &[]);
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    let version = admin
        .visit(&stage)
        .values("[data-version]", "data-version")
        .remove(0);

    admin.step(&lottery, "guests/erase", &[]);
    let mut projector = admin.twin();
    projector.headers.push(("Potluck-Poll", version));
    let polled = projector.get(&stage);
    assert!(polled.status == 200 && !polled.says("Zhou Lan"));
    app.run(&["backup", &app.file("backup", "")]);
    assert!(!crate::backups::text_of(&app.path("backup")).contains("Zhou Lan"));
}

#[test]
fn no_press_leaves_a_banquet_without_guests() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[("entrants", "guests")]);
    for (step, complaint) in [("close", "list is empty"), ("repeat", "Copy it")] {
        let refused = admin.post(&format!("/admin{lottery}/{step}"), &[("weeks", "2")]);
        assert!(refused.status == 409 && refused.says(complaint), "{step}");
    }
    assert_eq!(app.count("lotteries WHERE state = 1"), 1);
}

#[test]
fn editing_a_draft_moves_photos_with_their_prizes_and_drops_a_list_that_it_no_longer_uses() {
    let app = TestApp::start();
    let admin = app.admin();
    let desk = admin
        .draft(&[1, 1], &[("entrants", "guests")])
        .header("Location")
        .to_owned();
    admin.act(
        &format!("{desk}/guests"),
        &[("list", "name,chances\nAna,5")],
    );
    let scenery = format!("{desk}/scenery");
    admin.upload_with(
        &scenery,
        &[("csrf", &admin.csrf()), ("slot", "1")],
        &visitor::one_pixel(),
    );
    let pictured = |prizes: &[&str]| {
        let closes_at = in_seconds(DAY);
        let mut plan = vec![
            ("title", "Supper"),
            ("closes_at", &closes_at),
            ("time_zone", "UTC"),
        ];
        plan.extend(prizes.iter().map(|name| ("prize_name", *name)));
        admin.act(&format!("{desk}/edit"), &plan);
        admin.visit(&scenery).texts("main form h2").concat()
    };
    assert_eq!(pictured(&["Wok", "Dish 0", "Dish 1"]), "Dish 1");
    assert_eq!(pictured(&["Wok", "Dish 0", "Tea"]), "Tea");
    assert_eq!(pictured(&["Wok", "Dish 0"]), "");
    assert_eq!(
        ["guests", "pictures", "lotteries WHERE extra_chances > 0"].map(|rows| app.count(rows)),
        [0; 3]
    );
}

#[test]
fn the_form_warns_before_it_deletes_a_drafts_guest_list() {
    let app = TestApp::start();
    let admin = app.admin();
    admin.draft(&[1], &[("entrants", "guests")]);
    admin.step("/lotteries/1", "guests", &[("list", "name\nAna\nBen")]);
    let closes_at = in_seconds(DAY);
    let plan = [
        ("title", "Supper"),
        ("closes_at", &closes_at),
        ("time_zone", "UTC"),
        ("prize_name", "Tea"),
    ];
    let warned = admin.submit(&admin.visit("/admin/lotteries/1/edit").form("/edit"), &plan);
    assert!(warned.says("a list of 2 guests") && app.count("guests") == 2);
    admin.submit(
        &warned.form("/edit"),
        &[&plan[..], &[("drops_guests", "on")]].concat(),
    );
    assert_eq!(app.count("guests"), 0);
}

#[test]
fn table_sheets_are_in_the_order_of_their_numbers() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.banquet(&[1], "Ana,10号桌\nBen,2号桌\nCy,主桌");
    let board = admin.visit(&format!("/admin{lottery}/guests/board"));
    assert_eq!(board.texts(".groups h2"), ["主桌", "2号桌", "10号桌"]);
}
