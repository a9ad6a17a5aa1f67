//! Finding a note again: by its words, or by having saved it.

use super::*;

fn found(reader: &Visitor, words: &str) -> Vec<String> {
    let query: String = url::form_urlencoded::byte_serialize(words.as_bytes()).collect();
    reader.notes(&format!("/notes?q={query}"))
}

#[test]
fn a_note_is_found_by_any_part_of_its_words_in_any_order_and_script() {
    let Circle { app: _app, mei, .. } = Circle::gather();
    let soup = mei.write("Soup DUMPLINGS: 这家的小笼包很好吃, 100% worth it", &[]);
    let (noodles, _) =
        mei.write_with_photo(&[("body", "Phở at dawn"), ("description", "A steaming bowl")]);
    for words in [
        "dumpling",
        "ling soup",
        "ＳＯＵＰ",
        "小笼",
        "“小笼包”？",
        "#dumplings,",
        "包",
        "小笼包 soup",
        "100%",
        "it",
    ] {
        assert_eq!(found(&mei, words), [soup.as_str()], "{words}");
    }
    for words in ["pho", "bowl"] {
        assert_eq!(found(&mei, words), [noodles.as_str()], "{words}");
    }
    for words in ["笼小", "soup dawn", "s_up", "\"soup\" OR *", "\0"] {
        assert!(found(&mei, words).is_empty(), "{words}");
    }
    mei.act(&format!("{soup}/edit"), &[("body", "Laksa")]);
    assert!(found(&mei, "dumpling").is_empty());
    assert_eq!(found(&mei, "laksa"), [soup]);
}

#[test]
fn a_search_pages_both_ways_past_many_notes_that_are_not_for_me() {
    let Circle {
        app: _app,
        mei,
        fay,
        ..
    } = Circle::gather();
    let mut public = Vec::new();
    for number in 0..150 {
        if number % 6 == 0 {
            public.insert(0, mei.write("Laksa", &[]));
        } else {
            mei.write("Laksa", &[("audience", "friends")]);
        }
    }
    for words in ["laksa", "la"] {
        assert_eq!(found(&fay, words), public);
        let second = fay.visit(
            &fay.visit(&format!("/notes?q={words}"))
                .link("next")
                .unwrap(),
        );
        assert_eq!(
            fay.visit(&second.link("prev").unwrap()).notes(),
            public[..20]
        );
    }
}

#[test]
fn neither_search_nor_the_saved_list_shows_what_i_may_no_longer_read() {
    let Circle {
        app,
        admin,
        mei,
        tom,
        fay,
        sam,
    } = Circle::gather();
    let notes = [
        (&mei, "friends"),
        (&mei, "everyone"),
        (&fay, "everyone"),
        (&sam, "everyone"),
    ]
    .map(|(author, audience)| author.write("Laksa", &[("audience", audience)]));
    for note in &notes {
        tom.tap(note, "save");
    }
    assert_eq!(fay.post(&format!("{}/save", notes[0]), &[]).status, 404);
    assert!(mei.notes("/saved").is_empty() && unread(&mei).is_empty());
    let assert_left = |left: &[String]| {
        assert_eq!(sorted(tom.notes("/saved")), left);
        assert_eq!(sorted(found(&tom, "laksa")), left);
    };
    assert_left(&notes);
    mei.tap("/diners/tom", "unfollow");
    assert_left(&notes[1..]);
    mei.tap("/diners/tom", "block");
    assert_left(&notes[2..]);
    admin.act("/admin/diners/fay/suspend", &[("reason", "Spam")]);
    assert_left(&notes[3..]);
    sam.tap(&notes[3], "delete");
    assert_left(&[]);
    assert_eq!(app.count("saved_notes"), 3);
}

#[test]
fn one_box_finds_places_people_and_notes_but_no_people_for_an_outsider() {
    let Circle {
        app,
        admin,
        mei,
        tom,
        ..
    } = Circle::gather();
    admin.open_place("dumpling_house", "tom", &[]);
    mei.act("/settings/profile", &[("name", "王小明 Dumpling")]);
    let note = tom.write("Dumplings", &[]);
    let accounts = |reader: &Visitor, words: &str| {
        reader
            .visit(&format!("/search?q={words}"))
            .values("[data-diner]", "data-diner")
    };
    assert_eq!(accounts(&tom, "Dumpling"), ["dumpling_house", "mei"]);
    assert_eq!(tom.notes("/search?q=Dumpling"), [note]);
    for words in ["小明 王", "王小明 @mei"] {
        let query: String = url::form_urlencoded::byte_serialize(words.as_bytes()).collect();
        assert_eq!(accounts(&tom, &query), ["mei"], "{words}");
    }
    admin.act("/admin/site/access", &[("members_only", "on")]);
    assert_eq!(accounts(&app.guest(), "Dumpling"), ["dumpling_house"]);
    assert!(app.guest().notes("/search?q=Dumpling").is_empty());
}
