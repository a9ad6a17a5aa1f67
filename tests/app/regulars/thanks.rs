//! What a lottery gives to those who don't win.

use super::*;

const THANKS: Fields = &[("thanks", "An egg tart")];

/// Entrants `fan1` and so on, each with an address of her own.
fn enter_fans(group: &Group, lottery: &str, count: usize) -> Vec<(String, Visitor)> {
    let handles = numbered("fan", count);
    group.app.load(&handles.join(" "), "");
    let enter = |handle: String| {
        group.give_address(&handle, &format!("{handle}@example.com"));
        let fan = group.app.sign_in(&handle);
        fan.enter(lottery);
        (handle, fan)
    };
    handles.into_iter().map(enter).collect()
}

fn thanked(fans: &[(String, Visitor)]) -> Vec<String> {
    let holders = fans.iter().filter(|(_, fan)| !vouchers(fan).is_empty());
    holders.map(|(handle, _)| handle.clone()).collect()
}

#[test]
fn a_thank_you_waits_for_the_last_reveal_and_leads_on_to_the_next_draw() {
    let group = Group::open();
    let (lottery, next) = (
        group.lottery(THANKS),
        group.lottery(&[("title", "Next week")]),
    );
    let fans = enter_fans(&group, &lottery, 3);
    assert!(
        fans[0]
            .1
            .visit(&lottery)
            .says("An egg tart, to use within 30 days")
    );
    group.admin.step(&lottery, "close", &[]);
    group.admin.step(&lottery, "draw", &[("reveal", "later")]);
    group.wait_for_thanks();
    assert_eq!(group.app.count("vouchers"), 0);

    group.admin.step(&lottery, "reveal", &[("prize", "0")]);
    group.wait_for_thanks();
    let winner = group.admin.visit(&lottery).winners().remove(0);
    for (handle, fan) in &fans {
        assert_eq!(vouchers(fan).len(), usize::from(*handle != winner));
    }
    let (_, loser) = fans.iter().find(|(handle, _)| *handle != winner).unwrap();
    for page in [&lottery, "/notifications"].map(|path| loser.visit(path)) {
        let links = page.values("main a", "href");
        assert!(
            links.contains(&format!("/wallet?show={}", vouchers(loser)[0]))
                && links.contains(&next)
        );
    }
    assert_eq!(group.app.verify(&lottery)["version"], 1);
}

#[test]
fn it_needs_an_address_or_a_visit_and_one_mailbox_holds_one_at_a_time() {
    let group = Group::open();
    let lotteries = [(); 3].map(|()| group.lottery(THANKS));
    let diners = group.people(["mei", "tom", "ana", "sam"]);
    group.give_address("mei", "mei@example.com");
    group.give_address("tom", "Mei+two@example.com");
    group.eat(&diners[2], "orchard");
    group.eat(&diners[3], "bund");
    let holders = || diners.each_ref().map(|diner| vouchers(diner).len());
    let mut expected = [0; 4];
    for lottery in &lotteries {
        diners.iter().for_each(|diner| diner.enter(lottery));
        assert_eq!(
            diners
                .each_ref()
                .map(|diner| diner.visit(lottery).says("You have neither yet")),
            [false, false, false, true]
        );
        let winner = group.draw(lottery);
        if expected[0] + expected[1] == 0 {
            expected[usize::from(winner == "mei")] = 1;
        }
        expected[2] |= usize::from(winner != "ana");
        assert_eq!(holders(), expected);
        if lottery == &lotteries[1] {
            let holder = expected.iter().position(|count| *count == 1).unwrap();
            assert_eq!(
                hand_over(&group.admin, &vouchers(&diners[holder])[0]),
                CONFIRMED
            );
            expected[holder] = 0;
        }
    }
}

#[test]
fn with_a_most_they_go_to_those_next_in_line_and_a_successor_gives_hers_back() {
    let group = Group::open();
    let lottery = group.lottery(&[THANKS[0], ("most_thanks", "2")]);
    let fans = enter_fans(&group, &lottery, 8);
    group.draw(&lottery);
    let first_thanked = thanked(&fans);

    let successors = [(); 2].map(|()| {
        let form = group
            .admin
            .visit(&format!("/admin{lottery}"))
            .form("/replace");
        group.admin.submit(&form, &[("reason", "Gone home")]);
        group.admin.visit(&lottery).winners().remove(0)
    });
    assert_eq!(first_thanked, sorted(successors.to_vec()));
    assert!(thanked(&fans).is_empty());
}
