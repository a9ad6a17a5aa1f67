//! A banquet with a million chances, from the pasted list to the verified proof.

use crate::support::TestApp;
use crate::usage::timed;

const GUESTS: usize = 100_000;
const CHANCES_EACH: usize = 10;

pub fn measure(mut app: TestApp) {
    app.server.start();
    app.settle();
    let admin = app.admin();
    let lottery = admin.publish(&[1, 5, 30], &[("entrants", "guests")]);
    let rows = (0..GUESTS).map(|row| format!("宾客{row}\t{}\t{CHANCES_EACH}\n", row / 10));
    let list = format!(
        "name\ttable\tchances\n{}",
        rows.into_iter().collect::<String>()
    );
    println!("| Work | Seconds |\n|---|---|");
    timed("Load the list", || {
        admin.step(&lottery, "guests", &[("list", &list)])
    });
    timed("Close", || admin.step(&lottery, "close", &[]));
    timed("Draw three prizes", || admin.step(&lottery, "draw", &[]));
    let absent = admin.visit(&lottery).numbers().remove(0);
    let replacement = [("prize", "0"), ("handle", &absent), ("reason", "Absent")];
    timed("Replace a winner", || {
        admin.step(&lottery, "replace", &replacement)
    });
    timed("Verify", || drop(app.verify(&lottery)));
}
