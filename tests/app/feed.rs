//! The feed, the panel on a profile, and the weekly letter.

use crate::support::*;

#[test]
fn the_feed_pages_to_the_first_note_with_no_repeat_or_gap_while_people_write() {
    let app = TestApp::start();
    app.load("mei tom ana stranger", "mei tom, mei ana");
    let authors = ["mei", "tom", "ana", "stranger"].map(|handle| app.sign_in(handle));
    let written: Vec<_> = (0..80)
        .map(|turn| (turn % 4, authors[turn % 4].write("Lunch", &[])))
        .collect();
    let expected: Vec<_> = written
        .into_iter()
        .rev()
        .filter(|(author, _)| *author < 3)
        .map(|(_, note)| note)
        .collect();
    let (mut seen, mut next) = (Vec::new(), Some("/".to_owned()));
    while let Some(path) = next {
        let page = authors[0].visit(&path);
        seen.extend(page.notes());
        next = page.link("next");
        authors[1].write("Meanwhile", &[]);
    }
    assert_eq!(seen, expected);
}

#[test]
fn someone_who_follows_hundreds_gets_the_same_feed_whether_they_are_busy_or_quiet() {
    let app = TestApp::start();
    let stars = numbered("star", 320);
    app.load(
        &format!("mei stranger {}", stars.join(" ")),
        &format!("star1 mei, mei {}", stars.join(", mei ")),
    );
    // Busy, then a silence longer than any walk, then busy again. Every seventh note is for friends.
    let author = |id: i64| {
        if (60..1300).contains(&id) {
            2
        } else {
            1 + id % 9
        }
    };
    let rows: Vec<_> = (1..1400)
        .map(|id| {
            format!(
                "({id}, {}, {}, 0, 'Lunch', '[]')",
                author(id),
                i64::from(id % 7 == 0)
            )
        })
        .collect();
    app.sql(&format!(
        "INSERT INTO notes (id, author_id, audience, created_at, body, photos) VALUES {}",
        rows.join(",")
    ));
    let is_for_mei = |id: &i64| author(*id) != 2 && (id % 7 != 0 || [1, 3].contains(&author(*id)));
    let expected: Vec<_> = (1..1400)
        .rev()
        .filter(is_for_mei)
        .map(|id| format!("/notes/{id}"))
        .collect();
    assert_feed_both_ways(&app.sign_in("mei"), &expected);
}

#[test]
fn a_feed_is_whole_however_its_notes_are_spread_among_dozens_of_authors() {
    let app = TestApp::start();
    let stars = numbered("star", 30);
    app.load(
        &format!("mei {}", stars.join(" ")),
        &format!("mei {}", stars.join(", mei ")),
    );
    // All take turns, then one writes alone, then three. Every fifth note is for friends.
    // On MySQL, the pages with over 1,000 notes beyond them are found in another way than the rest.
    let author = |id: i64| match id % 150 {
        0..70 => 2 + id * 7 % 30,
        70..110 => 2 + id / 150,
        _ => 1 + id % 3,
    };
    let row = |id| {
        format!(
            "({id}, {}, {}, 0, 'Lunch', '[]')",
            author(id),
            i64::from(id % 5 == 0)
        )
    };
    app.sql(&format!(
        "INSERT INTO notes (id, author_id, audience, created_at, body, photos) VALUES {}",
        (1..1800).map(row).collect::<Vec<_>>().join(",")
    ));
    let expected: Vec<_> = (1..1800)
        .rev()
        .filter(|id| id % 5 != 0 || author(*id) == 1)
        .map(|id| format!("/notes/{id}"))
        .collect();
    assert_feed_both_ways(&app.sign_in("mei"), &expected);
}

#[track_caller]
fn assert_feed_both_ways(reader: &Visitor, expected: &[String]) {
    assert_eq!(reader.notes("/feed"), expected);
    let (mut backward, mut previous) = (Vec::new(), Some("/feed?before=0_0".to_owned()));
    while let Some(path) = previous {
        let page = reader.visit(&path);
        backward.splice(..0, page.notes());
        previous = page.link("prev");
    }
    assert_eq!(backward, expected);
}

#[test]
fn a_suspended_followees_notes_leave_no_hole_in_a_page() {
    let app = TestApp::start();
    app.load("mei tom spammer", "mei tom, mei spammer");
    let rows: Vec<_> = (1..=90)
        .map(|id| {
            let author = if id % 3 == 0 && id < 70 { 2 } else { 3 };
            format!("({id}, {author}, 0, 0, 'Lunch', '[]')")
        })
        .collect();
    app.sql(&format!(
        "INSERT INTO notes (id, author_id, audience, created_at, body, photos) VALUES {}",
        rows.join(",")
    ));
    app.admin()
        .act("/admin/diners/spammer/suspend", &[("reason", "Spam")]);
    let (mei, toms) = (
        app.sign_in("mei"),
        (1..=23)
            .rev()
            .map(|number| format!("/notes/{}", 3 * number))
            .collect::<Vec<_>>(),
    );
    assert_eq!(mei.visit("/feed").notes(), toms[..20]);
    assert_eq!(mei.notes("/feed"), toms);

    app.sql("DELETE FROM notes WHERE id > 9 AND author_id = 3 OR id <= 9 AND author_id = 2");
    let only_page = mei.visit("/feed");
    assert_eq!(
        (only_page.notes().len(), only_page.link("next")),
        (20, None)
    );
}

#[test]
fn someone_who_follows_nobody_sees_places_and_recent_notes_but_not_across_a_block() {
    let app = TestApp::start();
    app.load("mei tom rude", "");
    let admin = app.admin();
    admin.open_place("orchard", "chef", &[]);
    admin.write("New menu", &[("as", "orchard")]);
    let [mei, tom, rude] = ["mei", "tom", "rude"].map(|handle| app.sign_in(handle));
    let recent: Vec<_> = (0..21).map(|_| tom.write("Lunch", &[])).collect();
    rude.write("Blocked", &[]);
    rude.tap("/diners/mei", "block");
    let home = mei.visit("/");
    assert!(home.says("New menu") && !home.says("Blocked"));
    assert_eq!(home.notes()[0], recent[20]);

    mei.tap("/diners/chef", "follow");
    assert!(mei.notes("/feed").is_empty() && mei.visit("/").says("Lunch"));
}

#[test]
fn a_page_of_long_notes_with_photos_and_replies_is_under_sixty_kilobytes() {
    let app = TestApp::start();
    let (mei, body) = (app.diner("mei"), "饺".repeat(1000));
    for _ in 0..21 {
        let (note, _) =
            mei.write_with_photo(&[("body", &body), ("description", "A steamer of dumplings")]);
        for _ in 0..3 {
            mei.act(&format!("{note}/replies"), &[("body", &"饺".repeat(300))]);
        }
    }
    for path in ["/", "/feed"] {
        let page = mei.visit(path);
        assert!(
            page.notes().len() == 20 && page.bytes.len() < 60_000,
            "{}",
            page.bytes.len()
        );
    }
}

#[test]
fn a_profiles_panel_leads_with_their_circle_at_once_and_has_one_follow_back_at_most() {
    let app = TestApp::start();
    app.load(
        "mei tom pal idol back1 back2 back3 shy known",
        "tom pal, pal tom, tom idol, tom known, mei known, tom back1, back1 mei, back2 mei, back3 mei, shy tom",
    );
    app.sign_in("shy")
        .act("/settings/privacy", &[("hide_lists", "on")]);
    let mei = app.sign_in("mei");
    let panel = || {
        let page = mei.visit("/diners/tom");
        let offers = page
            .values(".offers [data-diner]", "data-diner")
            .into_iter()
            .zip(page.texts(".offers .hint"));
        offers
            .map(|(handle, reason)| format!("{handle}: {reason}"))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        panel(),
        [
            "pal: Friends with tom",
            "back1: Followed by tom",
            "idol: Followed by tom",
            "shy: Also dines here"
        ]
    );
    app.sign_in("tom")
        .act("/settings/privacy", &[("hide_lists", "on")]);
    assert!(
        !panel().concat().contains("tom") && panel().concat().matches("Follows you").count() == 1
    );
}

#[test]
fn the_weekly_letter_is_asked_for_has_only_the_weeks_notes_of_my_places_and_ends_with_one_click() {
    let inbox = Inbox::open();
    let app = TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    let (admin, mei) = (app.admin(), app.diner("mei"));
    ["orchard", "jingan"]
        .iter()
        .for_each(|place| admin.open_place(place, "chef", &[]));
    ["orchard", "chef"]
        .iter()
        .for_each(|star| mei.tap(&format!("/diners/{star}"), "follow"));
    assert_eq!(
        mei.post("/settings/letter", &[("weekly_letter", "on")])
            .status,
        422
    );
    mei.act(
        "/settings/email",
        &[("email", "mei@example.com"), ("password", PASSWORD)],
    );
    mei.act(&inbox.next().path, &[]);
    assert!(
        mei.visit("/settings/news")
            .values("[name=weekly_letter][checked]", "name")
            .is_empty()
    );
    admin.write("Before", &[("as", "orchard")]);
    mei.act("/settings/letter", &[("weekly_letter", "on")]);
    let note = admin.write("New menu", &[("as", "orchard")]);
    admin.write("Elsewhere", &[("as", "jingan")]);
    admin.write("Personal", &[]);

    app.shift_clock(7 * DAY + 60);
    let letter = inbox.next();
    assert!(letter.path == note && letter.body.contains("New menu"));
    assert!(
        ["Before", "Elsewhere", "Personal"]
            .iter()
            .all(|words| !letter.body.contains(words))
    );
    assert!(
        letter
            .raw
            .contains("List-Unsubscribe-Post: List-Unsubscribe=One-Click")
    );
    let header = letter
        .raw
        .split_once("List-Unsubscribe:")
        .unwrap()
        .1
        .trim_start();
    let link = header[1..header.find('>').unwrap()].replace(&app.server.origin, "");

    assert!(app.guest().visit(&link).says("Stop sending"));
    for _ in 0..2 {
        assert_eq!(
            app.guest()
                .try_post(&link, &[("List-Unsubscribe", "One-Click")])
                .unwrap()
                .status,
            200
        );
    }
    assert_eq!(app.count("weekly_letters WHERE due_at IS NOT NULL"), 0);
    assert!(inbox.is_empty());
}

#[test]
fn the_feeds_tab_is_marked_on_its_later_pages_too() {
    let app = TestApp::start();
    let mei = app.diner("mei");
    let marked = |path| mei.visit(path).texts(".sections [aria-current]").concat();
    assert_eq!(
        ["/", "/feed", "/lotteries"].map(marked),
        ["Feed", "Feed", "Lotteries"]
    );
}
