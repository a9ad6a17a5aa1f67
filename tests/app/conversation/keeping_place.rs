//! A press leaves a page's rows where they were, and no page repeats another's.

use super::*;

fn write_many(author: &Visitor, count: usize, given: Fields) {
    for body in numbered("Meal ", count) {
        author.write(&body, given);
    }
}

#[track_caller]
fn assert_each_once(notes: Vec<String>, count: usize) {
    let mut distinct = sorted(notes.clone());
    distinct.dedup();
    assert_eq!([notes.len(), distinct.len()], [count; 2]);
}

#[test]
fn a_like_leaves_a_page_as_it_was_though_others_have_posted() {
    let Circle {
        app: _app,
        mei,
        fay,
        ..
    } = Circle::gather();
    write_many(&mei, 25, &[]);
    for path in ["/", "/feed", "/search", "/notes?q=meal"] {
        let before = fay.visit(path);
        let newer = mei.write("A newer meal", &[]);
        let after = fay.follow_redirect(&fay.submit(&before.form("/like"), &[]));
        let shape = |page: &Page| (page.notes(), page.link("prev"), page.link("next"));
        assert_eq!(shape(&after), shape(&before), "{path}");
        assert_eq!(fay.visit(path).notes()[0], newer);
    }
}

#[test]
fn someone_who_follows_nobody_sees_a_places_note_once_and_so_a_pinned_one() {
    let Circle {
        app: _app,
        admin,
        mei,
        sam,
        ..
    } = Circle::gather();
    admin.open_place("orchard", "mei", &[]);
    let oldest = mei.write("Menu", &[("as", "orchard")]);
    write_many(&mei, 24, &[("as", "orchard")]);
    write_many(&mei, 25, &[]);
    mei.tap(&oldest, "pin");
    for (path, count) in [("/", 50), ("/diners/orchard", 25)] {
        let first = sam.visit(path);
        let ids = first.values("[data-note]", "data-note");
        let shown = ids.iter().map(|id| format!("/notes/{id}"));
        assert_each_once(
            shown
                .chain(sam.notes(&first.link("next").unwrap()))
                .collect(),
            count,
        );
    }
}

#[test]
fn an_unfollowed_row_stays_in_my_own_list_to_be_undone() {
    let Circle { app, mei, .. } = Circle::gather();
    let after = mei.press("/diners/mei/following", "Unfollow");
    assert_eq!(after.diners(), ["tom"]);
    assert!(mei.listed("/diners/mei/following").is_empty());
    mei.submit(&after.form("/tom/follow"), &[]);
    assert_eq!(app.follows().len(), 3);
}

#[test]
fn a_suggestions_buttons_lead_back_to_something_that_is_still_there() {
    let Circle { app: _app, sam, .. } = Circle::gather();
    sam.tap("/diners/fay", "follow");
    for button in ["/dismiss", "/follow"] {
        let answer = sam.submit(&sam.visit("/suggestions").form(button), &[]);
        let anchor = answer.header("Location").split_once('#').unwrap().1;
        assert_eq!(
            sam.follow_redirect(&answer)
                .texts(&format!("#{anchor}"))
                .len(),
            1
        );
    }
}

#[test]
fn a_guest_is_offered_to_sign_in_for_a_friends_note_as_for_a_missing_one() {
    let Circle { app, mei, .. } = Circle::gather();
    let note = mei.write("For friends", &[("audience", "friends")]);
    for path in [note.as_str(), "/notes/99"] {
        let page = app.guest().get(path);
        assert_eq!(page.status, 404);
        assert_eq!(
            page.values("main [href^='/signin']", "href"),
            [format!("/signin?next={}", path.replace('/', "%2F"))]
        );
    }
    let public = mei.write("For all", &[]);
    assert_eq!(
        app.guest()
            .visit(&public)
            .values("[property='og:url']", "content"),
        [format!("{}{public}", app.server.origin)]
    );
}

#[test]
fn words_sent_after_the_session_has_ended_come_back_without_javascript() {
    let Circle { app, mei, .. } = Circle::gather();
    let form = mei.visit("/notes/new").form("/notes");
    app.run(&["diner", "password", "mei"]);
    let page = mei.submit(&form, &[("body", "Half a thought"), ("photo", "")]);
    assert_eq!(
        (page.status, page.texts("textarea")),
        (403, vec!["Half a thought".to_owned()])
    );
    assert_eq!(
        page.values("main [href^='/signin']", "href"),
        ["/signin?next=%2Fnotes%2Fnew"]
    );
}
