//! The manual's recipes, run as they are written.

use std::fs;
use std::process::Command;

use super::*;

/// Runs the script under this heading, in the test's folder, and gives what it prints.
#[track_caller]
fn run_recipe(app: &TestApp, heading: &str, program: &Program, variables: Fields) -> String {
    let manual = fs::read_to_string(in_project("docs/api.md")).unwrap();
    let (_, section) = manual.split_once(&format!("### {heading}")).unwrap();
    let script = |text: &str| {
        text.split("```sh\n")
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap()
            .to_owned()
    };
    let preamble = script(manual.split_once("## Recipes").unwrap().1);
    let output = Command::new("bash")
        .args(["-c", &format!("{preamble}{}", script(section))])
        .current_dir(app.path(""))
        .envs([
            ("SITE", app.server.origin.as_str()),
            ("KEY", &program.key),
            ("no_proxy", "*"),
        ])
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_till_prints_a_code_and_takes_a_voucher() {
    let (app, admin) = restaurants(&[]);
    let (till, mei) = (app.program("till", "--place orchard"), app.sign_in("mei"));
    let voucher = earn_voucher(&admin, "mei", &mei);
    let run = || {
        run_recipe(
            &app,
            "A till",
            &till,
            &[("BILL", "0017"), ("VOUCHER", &voucher)],
        )
    };
    let printed = run();
    let (url, handover) = printed.split_once('\n').unwrap();
    assert_eq!(handover, "Hand over: Tea\n");
    let counted = mei.press(&url[url.find("/visit").unwrap()..], "Count my visit");
    assert!(counted.says("Your visit is counted"));
}

#[test]
fn a_script_keeps_a_mailing_list_in_step() {
    let (app, admin) = restaurants(&[]);
    let rows: String = numbered("guest", 120)
        .iter()
        .map(|guest| format!("{guest},{guest}@example.com,no\n"))
        .collect();
    app.run(&[
        "import",
        "diners",
        &app.file("guests.csv", format!("handle,email,offers\n{rows}")),
    ]);
    let sheet = "handle,email,offers\nana,ana@example.com,yes\nben,ben@example.com,yes\n";
    app.run(&["import", "diners", &app.file("agreed.csv", sheet)]);
    app.sql("UPDATE diners SET email = 'mei@example.com' WHERE handle = 'mei'");
    let list = app.program("list", "--site");
    let addresses = || {
        sorted(
            run_recipe(&app, "A mailing list", &list, &[])
                .lines()
                .map(str::to_owned)
                .collect(),
        )
    };
    assert_eq!(addresses(), ["ana@example.com", "ben@example.com"]);

    app.sign_in("mei")
        .act("/settings/offers", &[("offers", "on")]);
    admin.tap("/admin/diners/ana", "stop-offers");
    moderate(&admin, "ben", "erase");
    assert_eq!([addresses(), addresses()], [["mei@example.com"]; 2]);
}

#[test]
fn a_recipe_gets_past_an_answer_that_it_must_retry() {
    let (app, admin) = restaurants(&[("POTLUCK_RATE_LIMITS", "on")]);
    let till = app.program("till", "--place orchard");
    let voucher = earn_voucher(&admin, "mei", &app.sign_in("mei"));
    while till.outcome("GET /vouchers/guess", "") != "429 too-fast" {}
    let printed = run_recipe(
        &app,
        "A till",
        &till,
        &[("BILL", "1"), ("VOUCHER", &voucher)],
    );
    assert!(printed.ends_with("\nHand over: Tea\n"), "{printed}");
}

#[test]
fn an_app_follows_someone_and_lists_common_follows() {
    let app = TestApp::start();
    app.load("mei tom ana ben", "mei ana, tom ana, tom ben");
    let printed = run_recipe(&app, "An app", &app.program("app", "--diner mei"), &[]);
    assert_eq!(printed, "ana\n");
    assert_eq!(app.guest().listed("/diners/tom/fans"), ["mei"]);
}
