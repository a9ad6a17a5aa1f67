//! Two servers at once give each code, day and voucher one use.

use super::*;

#[test]
fn a_code_and_a_day_make_one_visit() {
    let (group, handles) = (Group::open(), numbered("fan", 8));
    let other = group.app.second_server();
    let origins = [&group.app.server.origin, &other.origin];
    group.app.load(&handles.join(" "), "");
    group.card(30, &["orchard"]);
    let fans: Vec<_> = handles
        .iter()
        .map(|handle| group.app.sign_in(handle))
        .collect();
    let [mei] = group.people(["mei"]);
    fans.iter()
        .chain([&mei])
        .for_each(|diner| drop(diner.csrf()));
    for day in 1..=5 {
        group.at(&format!("03-0{day} 12:00"));
        let codes = group.codes("orchard", 9);
        let for_one_code = at_once(8, |n| scan(&fans[n].at(origins[n % 2]), &codes[8]).status);
        assert_eq!(
            sorted(for_one_code),
            [303, 403, 403, 403, 403, 403, 403, 403]
        );
        let for_one_day = at_once(8, |n| scan(&mei.at(origins[n % 2]), &codes[n]).status);
        assert_eq!(
            sorted(for_one_day),
            [303, 409, 409, 409, 409, 409, 409, 409]
        );
    }
    assert_eq!(stamps(&mei), ["5 / 30"]);
    assert_eq!(
        ["visits", "place_codes WHERE state = 1"].map(|rows| group.app.count(rows)),
        [10, 10]
    );
}

#[test]
fn one_of_many_tills_is_told_to_hand_a_voucher_over() {
    let group = Group::open();
    let other = group.app.second_server();
    let origins = [&group.app.server.origin, &other.origin];
    let [mei, sam, lin] = group.people(["mei", "sam", "lin"]);
    group.card(2, &["orchard"]);
    group.add_stamps("mei", 12);
    let codes = vouchers(&mei);
    assert_eq!(codes.len(), 6);
    for code in codes {
        let verdicts = at_once(8, |n| {
            hand_over(&[&sam, &lin][n / 4].at(origins[n % 2]), &code)
        });
        assert_eq!(
            verdicts
                .iter()
                .filter(|verdict| *verdict == CONFIRMED)
                .count(),
            1,
            "{verdicts:?}"
        );
    }
}
