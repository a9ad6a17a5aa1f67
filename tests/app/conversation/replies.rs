use super::*;

fn shown(reader: &Visitor, note: &str) -> Vec<String> {
    reader.visit(note).texts("[data-reply] .prose")
}

#[test]
fn the_author_says_who_may_reply_and_the_box_is_offered_to_just_those() {
    let Circle {
        app: _app,
        mei,
        tom,
        fay,
        ..
    } = Circle::gather();
    for (given, expected) in [
        (&[][..], [303, 303, 403]),
        (&[("replies", "everyone")], [303, 303, 303]),
        (&[("replies", "nobody")], [403, 403, 403]),
        (
            &[("replies", "everyone"), ("audience", "friends")],
            [303, 303, 404],
        ),
    ] {
        let note = mei.write("Who is in?", given);
        for (diner, status) in [&mei, &tom, &fay].into_iter().zip(expected) {
            assert_eq!(
                diner.get(&note).texts(".reply-box").len(),
                usize::from(status == 303),
                "{given:?}"
            );
            assert_eq!(
                diner
                    .post(&format!("{note}/replies"), &[("body", "Me")])
                    .status,
                status,
                "{given:?}"
            );
        }
    }
}

#[test]
fn a_place_takes_no_replies_until_it_allows_them_and_then_its_manager_is_told() {
    let Circle {
        app: _app,
        admin,
        mei,
        tom,
        ..
    } = Circle::gather();
    admin.open_place("orchard", "mei", &[]);
    let note = mei.write("New menu", &[("as", "orchard")]);
    assert_eq!(
        tom.post(&format!("{note}/replies"), &[("body", "Yum")])
            .status,
        403
    );
    mei.act(
        &format!("{note}/edit"),
        &[("body", "New menu"), ("replies", "everyone")],
    );
    let written = reply(&tom, &note, "Yum");
    assert_eq!(told(&mei), ["tom replied Yum"]);
    assert!(!tom.visit(&note).says("Edited"));
    mei.tap(&written, "delete");
    assert!(shown(&tom, &note).is_empty() && told(&mei).is_empty());
}

#[test]
fn a_thread_is_oldest_first_over_its_pages_and_a_list_has_its_last_two() {
    let Circle {
        app: _app,
        mei,
        tom,
        fay,
        ..
    } = Circle::gather();
    let (note, bodies) = (mei.write("Who is in?", &[]), numbered("Reply ", 25));
    for body in &bodies {
        reply(&tom, &note, body);
    }
    let earlier = fay
        .visit(&note)
        .link("next")
        .unwrap()
        .replace("#replies", "");
    assert_eq!([shown(&fay, &earlier), shown(&fay, &note)].concat(), bodies);
    assert_eq!(
        fay.visit("/feed").texts("[data-reply]"),
        ["tom Reply 24", "tom Reply 25"]
    );
}

#[test]
fn a_refused_reply_keeps_its_words_and_an_emoji_counts_as_one() {
    let Circle {
        app: _app,
        mei,
        tom,
        ..
    } = Circle::gather();
    let note = mei.write("Who is in?", &[]);
    let (path, long) = (format!("{note}/replies"), "饺".repeat(301));
    let page = tom.post(&path, &[("body", &long)]);
    assert_eq!((page.status, page.texts("textarea")), (422, vec![long]));
    assert_eq!(tom.post(&path, &[("body", " \u{200b}")]).status, 422);
    let thumbs = "👍🏽".repeat(300);
    reply(&tom, &note, &thumbs);
    reply(&tom, &note, "<b>Bold</b>");
    assert_eq!(shown(&mei, &note), [thumbs.as_str(), "<b>Bold</b>"]);
}

#[test]
fn a_block_hides_replies_either_way_and_the_authors_hides_them_from_all() {
    let Circle {
        app,
        mei,
        tom,
        fay,
        sam,
        ..
    } = Circle::gather();
    let note = mei.write("Who is in?", &[("replies", "everyone")]);
    let toms = reply(&tom, &note, "Tom");
    reply(&fay, &note, "Fay");
    tom.tap("/diners/fay", "block");
    assert_eq!([shown(&tom, &note), shown(&fay, &note)], [["Tom"], ["Fay"]]);
    assert_eq!(fay.visit("/feed").texts("[data-reply]"), ["fay Fay"]);
    assert_eq!(fay.get(&format!("{toms}/report")).status, 404);
    assert_eq!(shown(&sam, &note), ["Tom", "Fay"]);

    mei.tap("/diners/tom", "block");
    assert_eq!(shown(&app.guest(), &note), ["Fay"]);
    assert_eq!(shown(&tom, &note), ["Tom"]);
    assert_eq!(tom.post(&format!("{note}/save"), &[]).status, 403);
    assert_eq!(told(&mei), ["fay replied Fay"]);
    assert_eq!(
        tom.post(&format!("{note}/replies"), &[("body", "Hey")])
            .status,
        403
    );
}

#[test]
fn a_reply_is_seen_only_with_its_note_and_never_by_an_outsider() {
    let Circle {
        app,
        admin,
        mei,
        tom,
        fay,
        ..
    } = Circle::gather();
    let note = mei.write("Who is in?", &[("replies", "everyone")]);
    reply(&fay, &note, "Fay");
    let toms = reply(&tom, &note, "Secret");
    assert_eq!(told(&fay), ["tom replied Secret"]);
    mei.act(
        &format!("{note}/edit"),
        &[("body", "Who is in?"), ("audience", "friends")],
    );
    assert!(!fay.visit("/notifications").says("Secret"));
    assert_eq!(fay.get(&format!("{toms}/report")).status, 404);

    admin.open_place("orchard", "mei", &[]);
    let menu = mei.write("Menu", &[("as", "orchard"), ("replies", "everyone")]);
    reply(&tom, &menu, "Secret");
    admin.act("/admin/site/access", &[("members_only", "on")]);
    for path in [&menu, "/diners/orchard", "/search", "/notes?q=menu"] {
        let page = app.guest().visit(path);
        assert!(page.says("Menu") && !page.says("Secret"), "{path}");
    }
}

#[test]
fn its_writer_and_the_author_delete_a_reply_and_an_admin_removes_a_reported_one() {
    let Circle {
        app,
        admin,
        mei,
        tom,
        fay,
        ..
    } = Circle::gather();
    let note = mei.write("Who is in?", &[]);
    let [first, second, rude] = ["One", "Two", "Rude"].map(|body| reply(&tom, &note, body));
    assert_eq!(fay.post(&format!("{first}/delete"), &[]).status, 403);
    tom.tap(&first, "delete");
    mei.tap(&second, "delete");
    fay.act(&format!("{rude}/report"), &[("reason", "Unkind")]);
    assert_eq!(admin.visit("/admin/reports").texts("blockquote"), ["Rude"]);
    admin.act(
        &format!("/admin{rude}/remove"),
        &[("reason", "House rules")],
    );
    let news = tom.visit("/notifications");
    assert!(news.says("An admin removed a reply") && news.says("House rules"));
    assert_eq!(
        ["replies", "reports", "notes WHERE reply_count <> 0"].map(|rows| app.count(rows)),
        [0; 3]
    );
}

#[test]
fn replies_go_with_their_writer_and_with_their_note() {
    let Circle {
        app,
        admin,
        mei,
        tom,
        fay,
        ..
    } = Circle::gather();
    let note = mei.write("Who is in?", &[("replies", "everyone")]);
    reply(&tom, &note, "Tom");
    reply(&fay, &note, "Fay");
    admin.act("/admin/diners/fay/suspend", &[("reason", "Spam")]);
    assert_eq!(shown(&mei, &note), ["Tom"]);
    tom.act("/settings/delete", &[("password", PASSWORD)]);
    wait_for("the erasure", || app.count("replies") == 1);
    mei.tap(&note, "delete");
    assert_eq!(
        ["replies", "note_words", "notifications WHERE kind = 16"].map(|rows| app.count(rows)),
        [0; 3]
    );
}

#[test]
fn a_note_is_opened_to_no_more_readers_than_a_reply_was_written_for() {
    let Circle {
        app: _app,
        mei,
        tom,
        ..
    } = Circle::gather();
    let note = mei.write("Who is in?", &[("audience", "fans")]);
    reply(&tom, &note, "I live on Elm Street");
    let edit = |audience| {
        mei.post(
            &format!("{note}/edit"),
            &[("body", "Who is in?"), ("audience", audience)],
        )
        .status
    };
    assert_eq!(["everyone", "friends", "fans"].map(edit), [422, 303, 303]);
}

#[test]
fn a_notification_leads_to_its_reply_and_on_to_later_ones_only_if_there_are_any() {
    let Circle {
        app: _app,
        mei,
        tom,
        ..
    } = Circle::gather();
    let note = mei.write("Who is in?", &[]);
    for body in ["One", "Two"] {
        reply(&tom, &note, body);
    }
    let links = mei.visit("/notifications").values("[data-list] a", "href");
    let has_later = |link: &String| {
        mei.visit(link.split('#').next().unwrap())
            .says("Later replies")
    };
    assert_eq!(
        links.iter().map(has_later).collect::<Vec<_>>(),
        [false, true]
    );
}

#[test]
fn an_earlier_reply_takes_a_hidden_ones_place_in_the_feed() {
    let Circle {
        app: _app,
        admin,
        mei,
        tom,
        fay,
        sam,
    } = Circle::gather();
    let note = mei.write("Who is in?", &[("replies", "everyone")]);
    for (writer, body) in [
        (&mei, "One"),
        (&fay, "Two"),
        (&tom, "Three"),
        (&sam, "Four"),
    ] {
        reply(writer, &note, body);
    }
    let in_feed = || fay.visit("/feed").texts("[data-reply]");
    assert_eq!(in_feed(), ["tom Three", "sam Four"]);
    admin.act("/admin/diners/sam/suspend", &[("reason", "Spam")]);
    assert_eq!(in_feed(), ["fay Two", "tom Three"]);
    mei.tap("/diners/tom", "block");
    assert_eq!(in_feed(), ["mei One", "fay Two"]);
}
