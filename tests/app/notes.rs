//! Writing a note, its photos, who may read it, and likes.

use std::io::Cursor;

use image::{ImageFormat, RgbImage};

use crate::support::*;

pub fn png(width: u32, height: u32) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbImage::new(width, height)
        .write_to(&mut file, ImageFormat::Png)
        .unwrap();
    file.into_inner()
}

#[test]
fn links_become_links_and_nothing_else_is_markup() {
    let app = TestApp::start();
    let mei = app.diner("mei");
    let note = mei.write(
        "<b>Good</b> **really**: https://example.com/?a=1&b=\"2 javascript:alert(1)",
        &[],
    );
    let page = app.guest().visit(&note);
    assert_eq!(
        page.values(".prose a", "href"),
        ["https://example.com/?a=1&b="]
    );
    assert!(page.texts(".prose :not(a)").is_empty() && page.says("<b>Good</b> **really**"));
}

#[test]
fn a_refused_note_keeps_its_text_and_stores_nothing() {
    let app = TestApp::start();
    let (mei, dot) = (app.diner("mei"), png(1, 1));
    let long = "饺".repeat(1001);
    let cases: [(&str, Fields, &[&[u8]], &str); 6] = [
        (&long, &[], &[], "1000"),
        (" \u{200b}", &[], &[], "Write something"),
        ("Kept", &[("place", "mei")], &[], "no such place"),
        ("Kept", &[("as", "mei")], &[], "managers"),
        ("Kept", &[], &[&dot, b"no picture"], "can't be read"),
        ("Kept", &[], &[dot.as_slice(); 5], "up to 4"),
    ];
    for (body, more, photos, reason) in cases {
        let page = mei.upload_all(
            "/notes",
            &[&[("csrf", mei.csrf().as_str()), ("body", body)], more].concat(),
            photos,
        );
        assert!(
            page.texts("#reason, .problem")
                .concat()
                .replace(',', "")
                .contains(reason),
            "{reason}"
        );
        assert_eq!(page.texts("textarea"), [body.trim()]);
    }
    mei.write(&"饺".repeat(1000), &[]);
    app.shift_clock(3601);
    wait_for("the loose photo to go", || app.count("picture_files") == 0);
    assert_eq!(app.count("notes"), 1);
}

#[test]
fn photos_keep_their_shape_in_two_sizes_and_go_with_an_edit_or_the_note() {
    let app = TestApp::start();
    let (mei, guest) = (app.diner("mei"), app.guest());
    let fields = [
        ("csrf", &*mei.csrf()),
        ("description", "Tall \"tart\""),
        ("description", ""),
    ];
    let note = mei
        .upload_all("/notes", &fields, &[&png(1080, 1800), &png(30, 20)])
        .header("Location")
        .to_owned();
    let page = guest.visit(&note);
    let of_images = |attribute| page.values(".photos img", attribute);
    assert_eq!(
        [of_images("width"), of_images("height")],
        [["432", "30"], ["720", "20"]]
    );
    assert_eq!(of_images("alt"), ["Tall \"tart\"", "A photo by mei"]);
    let large = guest
        .visit(&format!("{note}/photos"))
        .values("figure img", "src");
    assert!(page.values("[property='og:image']", "content")[0].ends_with(&large[0]));
    let served = guest.visit(&large[0]);
    assert_eq!(
        image::load_from_memory(&served.bytes)
            .unwrap()
            .into_rgb8()
            .dimensions(),
        (960, 1600)
    );
    assert_eq!(served.header("Cache-Control"), "public, max-age=3600");

    let form = mei.visit(&format!("{note}/edit")).form("/edit");
    let first = form
        .hidden
        .iter()
        .find(|(name, _)| name == "described")
        .unwrap()
        .1
        .clone();
    let edited = mei.follow_redirect(&mei.submit(
        &form,
        &[
            ("description", ""),
            ("description", "Small"),
            ("remove", &first),
        ],
    ));
    assert!(edited.says("Edited") && edited.values(".photos img", "alt") == ["Small"]);
    assert_eq!(
        [guest.get(&large[0]).status, guest.get(&large[1]).status],
        [404, 200]
    );

    assert_eq!(
        app.diner("tom").post(&format!("{note}/delete"), &[]).status,
        403
    );
    (0..2).for_each(|_| mei.tap(&note, "delete"));
    assert_eq!(
        [guest.get(&note).status, guest.get(&large[1]).status],
        [404; 2]
    );
    assert_eq!(app.count("picture_files"), 0);
}

#[cfg(feature = "mysql")]
#[test]
fn on_mysql_a_photo_is_stored_while_someone_else_holds_the_write_lock() {
    use diesel::Connection;
    use diesel::connection::SimpleConnection;
    let app = TestApp::with(&[("DATABASE_URL", &database::SHARED.create())]);
    let mei = app.diner("mei");
    let mut holder = diesel::MysqlConnection::establish(app.setting("DATABASE_URL")).unwrap();
    holder
        .batch_execute("BEGIN; SELECT id FROM write_lock FOR UPDATE")
        .unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| mei.write_with_photo(&[]));
        wait_for("the photo's two sizes", || app.count("picture_files") == 2);
        assert_eq!(app.count("notes"), 0);
        holder.batch_execute("COMMIT").unwrap();
    });
    assert_eq!(
        [app.count("notes"), app.count("pictures WHERE holders = 0")],
        [1, 0]
    );
}

#[test]
fn a_note_for_friends_and_its_photo_are_judged_at_each_reading() {
    let app = TestApp::start();
    app.load("mei tom fan idol", "mei tom, tom mei, fan mei, mei idol");
    let [mei, mut tom, fan, idol] = ["mei", "tom", "fan", "idol"].map(|handle| app.sign_in(handle));
    let (note, photo) = mei.write_with_photo(&[("audience", "friends"), ("body", "Quiet")]);
    let (_, public_photo) = mei.write_with_photo(&[]);
    let by_another_note = photo.replace(&note, "/notes/2");
    for outsider in [&fan, &idol, &app.guest(), &app.admin()] {
        assert_eq!(
            [&note, &photo, &by_another_note, &public_photo].map(|path| outsider.get(path).status),
            [404, 404, 404, 200]
        );
        assert!(
            ["/", "/diners/mei", "/diners/mei/notes"]
                .iter()
                .all(|path| !outsider.visit(path).says("Quiet"))
        );
    }
    assert_eq!(fan.post(&format!("{note}/like"), &[]).status, 404);
    assert!(
        tom.visit(&note)
            .values("[property^=og]", "content")
            .is_empty()
    );
    let served = tom.visit(&photo);
    assert_eq!(served.header("Cache-Control"), "private, no-cache");

    mei.act(&format!("{note}/edit"), &[("body", "Still quiet")]);
    assert_eq!(fan.get(&note).status, 404);
    tom.headers
        .push(("If-None-Match", served.header("ETag").to_owned()));
    assert_eq!(tom.get(&photo).status, 304);
    let weakened = format!("\"another\", W/{}", served.header("ETag"));
    tom.headers = vec![("If-None-Match", weakened)];
    assert_eq!(tom.get(&photo).status, 304);
    mei.tap("/diners/tom", "unfollow");
    assert_eq!([tom.get(&note).status, tom.get(&photo).status], [404; 2]);
}

#[test]
fn on_a_members_only_site_guests_see_only_what_places_write() {
    let app = TestApp::start();
    let (admin, mei, guest) = (app.admin(), app.diner("mei"), app.guest());
    admin.open_place("orchard", "mei", &[]);
    let (hers, her_photo) = mei.write_with_photo(&[("place", "orchard"), ("body", "Private life")]);
    let (its, its_photo) = mei.write_with_photo(&[("as", "orchard")]);
    admin.act("/admin/site/access", &[("members_only", "on")]);
    for path in [
        &*hers,
        &her_photo,
        "/notes/99",
        "/diners/mei/notes",
        "/diners/orchard/mentions",
    ] {
        assert!(
            guest.get(path).header("Location").starts_with("/signin"),
            "{path}"
        );
    }
    assert!(
        guest.notes("/diners/orchard") == [its]
            && !guest.visit("/diners/orchard").says("Private life")
    );
    assert!(
        guest
            .visit(&its_photo)
            .header("Cache-Control")
            .starts_with("public")
    );
    assert!(
        admin
            .visit(&her_photo)
            .header("Cache-Control")
            .starts_with("private")
    );
    assert!(
        admin
            .visit(&hers)
            .values("[property^=og]", "content")
            .is_empty()
    );
}

#[test]
fn a_places_page_has_its_pinned_note_first_and_then_diners_notes_with_those_i_follow_first() {
    let app = TestApp::start();
    app.load("ana ben mei tom", "mei tom");
    let admin = app.admin();
    admin.open_place("orchard", "ana", &[]);
    admin.open_place("jingan", "ben", &[]);
    let [ana, ben, mei, tom] = ["ana", "ben", "mei", "tom"].map(|handle| app.sign_in(handle));
    let own = ["Old", "Middle", "New"]
        .map(|body| ana.write(body, &[("as", "orchard"), ("place", "orchard")]));
    assert_eq!(
        ben.post("/notes", &[("body", "Hi"), ("as", "orchard")])
            .status,
        403
    );
    assert_eq!(ben.post(&format!("{}/pin", own[0]), &[]).status, 403);
    [&own[1], &own[0]]
        .iter()
        .for_each(|note| ana.tap(note, "pin"));
    assert_eq!(
        mei.notes("/diners/orchard"),
        [0, 2, 1].map(|position| own[position].clone())
    );
    assert!(admin.visit("/admin/audit").texts("[data-list] li")[0].contains("@ana"));

    let mut by = [Vec::new(), Vec::new()];
    for turn in 0..50 {
        by[turn % 2].insert(
            0,
            [&tom, &ben][turn % 2].write("Ate here", &[("place", "orchard")]),
        );
    }
    assert_eq!(mei.notes("/diners/orchard/mentions"), by.concat());
    let second = mei.visit(&mei.visit("/diners/orchard/mentions").link("next").unwrap());
    let third = mei.visit(&second.link("next").unwrap());
    assert_eq!(
        mei.visit(&third.link("prev").unwrap()).notes(),
        second.notes()
    );

    let unwanted = by[0].remove(0);
    assert_eq!(ben.post(&format!("{unwanted}/take-off"), &[]).status, 403);
    assert_eq!(ana.post(&format!("{unwanted}/delete"), &[]).status, 403);
    ana.tap(&unwanted, "take-off");
    assert_eq!(mei.notes("/diners/orchard/mentions"), by.concat());
    assert!(mei.notes("/feed").contains(&unwanted) && tom.visit(&unwanted).says("taken off"));
}

#[test]
fn likes_make_one_notification_and_name_those_i_follow() {
    let app = TestApp::start();
    app.load("mei a1 a2 a3 a4 tom", "tom a1, tom a2, tom a3");
    let (mei, tom) = (app.sign_in("mei"), app.sign_in("tom"));
    let note = mei.write("Dumplings", &[]);
    let news = || mei.visit("/notifications").texts("[data-list] li").concat();
    ["like", "unlike"]
        .iter()
        .for_each(|button| tom.tap(&note, button));
    mei.tap(&note, "like");
    assert_eq!(news(), "");

    for handle in ["a1", "a2", "a3", "a4", "a4"] {
        app.sign_in(handle).tap(&note, "like");
    }
    assert!(news().contains("a4, a3 and 2 others liked your note Dumplings New"));
    assert_eq!(app.count("notifications"), 1);
    let page = tom.visit(&note);
    assert!(page.count("likes") == 5 && page.says("Liked by a1, a2 and 1 other you follow"));

    mei.tap("/diners/tom", "block");
    assert_eq!(tom.post(&format!("{note}/like"), &[]).status, 403);
    mei.tap(&note, "delete");
    assert_eq!(news(), "");
}

#[test]
fn a_guests_like_is_done_once_they_have_signed_up() {
    let app = TestApp::start();
    let (note, guest) = (app.diner("mei").write("Dumplings", &[]), app.guest());
    guest.submit(&guest.visit(&note).form("/like"), &[]);
    assert!(guest.visit("/signup").says("like a note by mei"));
    guest.act(
        "/signup",
        &[("handle", "tom"), ("name", "Tom"), ("password", PASSWORD)],
    );
    assert_eq!(guest.visit(&note).count("likes"), 1);
}

#[test]
fn a_deleted_notes_many_likes_are_swept() {
    let app = TestApp::start();
    app.load(&format!("mei {}", numbered("fan", 2100).join(" ")), "");
    let mei = app.sign_in("mei");
    let note = mei.write("Dumplings", &[]);
    mei.tap(&note, "like");
    app.sql("INSERT INTO likes SELECT 1, id, 1, id FROM diners WHERE id > 1");
    app.run(&["index", "rebuild"]);
    assert_eq!(mei.visit(&note).count("likes"), 2101);
    mei.tap(&note, "delete");
    wait_for("the sweep", || app.count("likes") == 0);
    app.settle();
    assert!(app.redis.members("potluck:likes:1").is_empty());
}

#[test]
fn an_edit_keeps_the_audience_and_the_place_that_its_form_could_not_offer() {
    let app = TestApp::start();
    app.load("mei tom", "mei tom, tom mei");
    let (admin, mei, tom) = (app.admin(), app.sign_in("mei"), app.sign_in("tom"));
    admin.open_place("orchard", "tom", &[]);
    let note = mei.write("Soup", &[("audience", "friends"), ("place", "orchard")]);
    admin.act("/admin/diners/mei/make-place", &[]);
    admin.appoint("mei", "tom", "manager");
    admin.act("/admin/diners/orchard/suspend", &[("reason", "Closed")]);

    let form = tom.visit(&format!("{note}/edit")).form("/edit");
    assert!(
        tom.follow_redirect(&tom.submit(&form, &[("body", "Good soup")]))
            .says("Good soup")
    );
    assert_eq!(app.guest().get(&note).status, 404);
    assert_eq!(app.count("notes WHERE place_id IS NOT NULL"), 1);
}

#[test]
fn a_manager_sees_a_note_about_the_place_across_a_block_and_an_admin_can_remove_the_places_own() {
    let app = TestApp::start();
    let (admin, mei, lin) = (app.admin(), app.diner("mei"), app.diner("lin"));
    admin.open_place("orchard", "lin", &[]);
    mei.write("Cold soup", &[("place", "orchard")]);
    mei.act("/diners/lin/block", &[]);
    assert!(lin.visit("/diners/orchard/mentions").says("Cold soup"));

    let form = admin
        .visit(&lin.write("Rude reply", &[("as", "orchard")]))
        .form("/remove");
    admin.submit(&form, &[("reason", "Be civil")]);
    assert!(lin.visit("/notifications").says("Be civil"));
}

#[test]
fn a_place_with_many_notes_pages_through_them_both_ways_with_those_i_follow_first() {
    let app = TestApp::start();
    let fans = numbered("fan", 130);
    let followed: Vec<_> = fans
        .iter()
        .step_by(5)
        .map(|fan| format!("mei {fan}"))
        .collect();
    app.load(&format!("{} mei", fans.join(" ")), &followed.join(", "));
    app.admin().open_place("orchard", "chef", &[]);
    app.sql(
        "INSERT INTO notes (id, author_id, place_id, audience, created_at, body, photos)
         SELECT id, id, diner_id, 0, 0, 'Lunch', '[]' FROM diners, places WHERE id <= 130",
    );
    let mut ids: Vec<_> = (1..=130).rev().collect();
    ids.sort_by_key(|id| id % 5 != 1);
    let expected: Vec<_> = ids.iter().map(|id| format!("/notes/{id}")).collect();
    let mei = app.sign_in("mei");
    let turn = |first: Page, way: &'static str| {
        std::iter::successors(Some(first), |page| Some(mei.visit(&page.link(way)?)))
            .collect::<Vec<_>>()
    };
    let mut onward = turn(mei.visit("/diners/orchard/mentions"), "next");
    assert_eq!(
        onward.iter().flat_map(Page::notes).collect::<Vec<_>>(),
        expected
    );
    let back = turn(onward.pop().unwrap(), "prev");
    assert_eq!(
        back.iter().rev().flat_map(Page::notes).collect::<Vec<_>>(),
        expected
    );
}
