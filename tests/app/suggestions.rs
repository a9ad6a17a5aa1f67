use crate::support::*;

fn reasons(diner: &Visitor) -> Vec<String> {
    let page = diner.visit("/suggestions");
    page.diners()
        .iter()
        .zip(page.texts("[data-diner] .hint"))
        .map(|(handle, why)| format!("{handle}: {why}"))
        .collect()
}

#[test]
fn friends_of_friends_come_with_true_reasons_with_or_without_redis() {
    let mut app = TestApp::start();
    app.load(
        "mei tom ana ben cy di",
        "mei tom, mei ana, tom ben, ana ben, tom cy, di mei",
    );
    let mei = app.sign_in("mei");
    let expected = [
        "di: Follows you",
        "ben: Followed by tom and ana",
        "cy: Followed by tom",
    ];
    assert_eq!(reasons(&mei), expected);
    assert_eq!(
        mei.visit("/diners/tom")
            .values(".offers [data-diner]", "data-diner"),
        ["cy", "ben", "di"]
    );

    app.redis.process.kill();
    app.server.process.kill();
    app.server.start();
    assert_eq!(reasons(&mei), expected);
}

#[test]
fn whoever_may_not_be_offered_drops_out_at_once() {
    let app = TestApp::start();
    let others = [
        "followed",
        "dismissed",
        "blocked",
        "blocker",
        "suspended",
        "deleted",
        "shy",
        "kept",
    ];
    app.load(
        &format!("mei tom {}", others.join(" ")),
        &format!("mei tom, tom {}", others.join(", tom ")),
    );
    let (mei, admin) = (app.sign_in("mei"), app.admin());
    assert_eq!(mei.listed("/suggestions").len(), 9);

    let phone = app.sign_in("mei");
    for path in ["followed/follow", "dismissed/dismiss", "blocked/block"] {
        phone.act(&format!("/diners/{path}"), &[]);
    }
    app.sign_in("blocker").act("/diners/mei/block", &[]);
    admin.act("/admin/diners/suspended/suspend", &[("reason", "Spam")]);
    app.sign_in("deleted")
        .act("/settings/delete", &[("password", PASSWORD)]);
    app.sign_in("shy")
        .act("/settings/privacy", &[("never_suggest", "on")]);
    assert_eq!(
        mei.visit("/diners/tom")
            .values(".offers [data-diner]", "data-diner"),
        ["kept", "chef"]
    );
    assert_eq!(mei.listed("/suggestions"), ["kept", "chef"]);
}

#[test]
fn hidden_follows_feed_no_suggestion() {
    let app = TestApp::start();
    app.load("mei tom ana", "mei tom, tom ana");
    let mei = app.sign_in("mei");
    assert_eq!(reasons(&mei), ["ana: Followed by tom"]);
    app.sign_in("tom")
        .act("/settings/privacy", &[("hide_lists", "on")]);
    assert_eq!(reasons(&mei), ["ana: Also dines here"]);
}

#[test]
fn a_stranger_who_hides_their_lists_leaves_my_ranking_standing() {
    let app = TestApp::start();
    app.load("mei tom ana stranger", "mei tom, tom ana");
    let mei = app.sign_in("mei");
    let ranked = mei.listed("/suggestions");
    // Only a new ranking would know of them.
    app.diner("newcomer");
    let hide = |handle| {
        app.sign_in(handle)
            .act("/settings/privacy", &[("hide_lists", "on")])
    };
    hide("stranger");
    assert_eq!(mei.listed("/suggestions"), ranked);
    hide("tom");
    assert!(mei.listed("/suggestions").contains(&"newcomer".to_owned()));
}

#[test]
fn a_newcomer_is_offered_the_popular_then_fellow_entrants_then_friends_of_friends() {
    let app = TestApp::start();
    app.load(
        "star tom ana ben cy di",
        "tom star, ana star, ben star, cy star, di star, star ben",
    );
    let lottery = app.admin().publish(&[1], &[]);
    app.sign_in("ana").enter(&lottery);
    let mei = app.guest();
    assert_eq!(
        mei.act(
            "/signup",
            &[("handle", "mei"), ("name", "Mei"), ("password", PASSWORD)]
        ),
        "/suggestions"
    );
    assert_eq!(
        reasons(&mei)[..2],
        ["star: Popular here", "ben: Also dines here"]
    );
    mei.enter(&lottery);
    assert_eq!(reasons(&mei)[0], "ana: Entered the same lottery as you");
    mei.act("/diners/star/follow", &[]);
    assert_eq!(reasons(&mei)[0], "ben: Followed by star");
}

#[test]
fn a_reason_that_has_stopped_being_true_is_not_shown() {
    let app = TestApp::start();
    app.load(
        "mei star tom ana ben cy",
        "mei star, tom star, ana star, tom ben, ana ben",
    );
    let lottery = app.admin().publish(&[1], &[]);
    let [mei, tom, cy] = ["mei", "tom", "cy"].map(|handle| app.sign_in(handle));
    [&mei, &cy].iter().for_each(|diner| diner.enter(&lottery));
    assert_eq!(
        reasons(&mei)[..2],
        [
            "ben: Followed by diners like you",
            "cy: Entered the same lottery as you"
        ]
    );

    tom.act("/diners/ben/unfollow", &[]);
    mei.act(&format!("{lottery}/withdraw"), &[]);
    assert_eq!(
        reasons(&mei)[..2],
        ["ben: Also dines here", "cy: Also dines here"]
    );
}

#[test]
fn someone_just_unfollowed_is_not_offered_again() {
    let app = TestApp::start();
    app.load("mei tom ana", "mei tom, mei ana, ana tom");
    let mei = app.sign_in("mei");
    mei.act("/diners/tom/unfollow", &[]);
    assert!(mei.listed("/suggestions").is_empty());
}

#[test]
fn search_finds_any_part_of_a_name_with_exact_matches_first() {
    let app = TestApp::start();
    let noodles: String = (1..=30).map(|n| format!("fan{n},Noodle {n}\n")).collect();
    let diners = format!(
        "handle,name\nmei,林小梅\nmeiling,Ling\nzoe,ZOË Almeida\nsale,100% Ἀθηνᾶ\njg,José García\nzw,张 伟\nsean,Seán O’Brien\n{noodles}"
    );
    app.run(&["import", "diners", &app.file("diners.csv", diners)]);
    let find = |query: &str| {
        app.guest().listed(&format!(
            "/diners?q={}",
            url::form_urlencoded::byte_serialize(query.as_bytes()).collect::<String>()
        ))
    };
    assert_eq!(find(" MEI "), ["mei", "meiling", "zoe"]);
    assert_eq!(find("@mei")[0], "mei");
    assert_eq!(
        ["小梅", "zoë a", "%", "ἀθηνᾶ", "_", "\0"].map(|query| find(query).join(" ")),
        ["mei", "zoe", "sale", "sale", "", ""]
    );
    assert_eq!(
        ["garcia jose", "Jose\u{301}", "张伟", "o'brien"].map(|query| find(query).join(" ")),
        ["jg", "jg", "zw", "sean"]
    );
    assert_eq!(
        [find("oodle").len(), find("noodle").len(), find("").len()],
        [30, 30, 37]
    );
}

#[test]
fn a_search_that_takes_several_chunks_misses_nobody() {
    let app = TestApp::start();
    let name = |id| {
        if [1, 999, 1000, 1001, 21_000].contains(&id) {
            "Almeida"
        } else {
            "Tom"
        }
    };
    let rows: String = (1..=21_000)
        .map(|id| format!("{id},fan{id},{}\n", name(id)))
        .collect();
    app.run(&[
        "import",
        "diners",
        &app.file("diners.csv", format!("id,handle,name\n{rows}21001,mei,Mei")),
    ]);
    assert_eq!(
        app.guest().listed("/diners?q=mei"),
        ["mei", "fan21000", "fan1001", "fan1000", "fan999", "fan1"]
    );
}
