//! Mail through a relay that wants STARTTLS and a sign-in, and does not always say yes.

use crate::support::*;

fn site(password: &str) -> (TestApp, Inbox, Certificate) {
    let certificate = Certificate::new();
    let inbox = Inbox::behind_tls(&certificate);
    let url = inbox
        .url()
        .replace("://", &format!("://potluck:{password}@"))
        + "?tls=required";
    let app = TestApp::with(&[
        ("POTLUCK_SMTP_URL", &url),
        ("SSL_CERT_FILE", &certificate.file),
        ("POTLUCK_PUBLIC_URL", "http://diners.example.com"),
    ]);
    (app, inbox, certificate)
}

fn give_address(diner: &Visitor, address: &str) -> u16 {
    diner
        .post(
            "/settings/email",
            &[("email", address), ("password", PASSWORD)],
        )
        .status
}

#[test]
fn a_letter_has_the_headers_and_the_greeting_that_relays_expect() {
    let (app, inbox, _certificate) = site("sesame");
    let mut mei = app.diner("mei");
    mei.headers.push(("Accept-Language", "zh".into()));
    assert_eq!(
        ["a@qq", "梅@qq.com", "a@[127.0.0.1]", "mei@例子。中国"]
            .map(|address| give_address(&mei, address)),
        [422, 422, 422, 303]
    );
    let letter = inbox.next();
    assert!(letter.raw.is_ascii() && letter.subject.contains("确认"));
    assert!(
        letter.raw.contains("MIME-Version: 1.0")
            && letter.raw.contains("Auto-Submitted: auto-generated")
    );
    assert!(
        inbox
            .log()
            .contains("diners.example.com to mei@xn--fsqu00a.xn--fiqs8s")
    );
}

#[test]
fn a_final_refusal_is_not_repeated_and_admins_see_each_failure() {
    let (app, inbox, _certificate) = site("sesame");
    let admin = app.admin();
    for name in ["unknown", "busy"] {
        give_address(&app.diner(name), &format!("{name}@example.com"));
    }
    let marks = || admin.visit("/admin/mail").texts("[data-list] .mark");
    wait_for("both failures", || {
        marks() == ["Will be tried again", "Not sent"]
    });
    assert!(
        admin.visit("/admin/mail").says("No such user")
            && admin.visit("/admin").says("2 letters failed")
    );
    app.shift_clock(DAY);
    wait_for("another try", || {
        inbox.log().matches("to busy@").count() == 2
    });
    assert_eq!(inbox.log().matches("to unknown@").count(), 1);

    assert!(
        admin
            .post("/admin/mail/test", &[("email", "unknown@example.com")])
            .says("No such user")
    );
    admin.act("/admin/mail/test", &[("email", "chef@example.com")]);
    assert_eq!(inbox.next().subject, "A test letter from Potluck");
}

#[test]
fn a_letter_outlasts_a_wrong_password_and_its_link_is_neither_stored_nor_stale() {
    let (mut app, inbox, _certificate) = site("wrong");
    app.load("mei", "");
    app.sql("UPDATE diners SET email = 'mei@example.com'");
    app.guest().act("/reset", &[("email", "mei@example.com")]);
    wait_for("the refusal", || {
        app.server.process.log().contains("will be tried again")
    });
    app.run(&["backup", &app.file("backup", "")]);
    assert!(!crate::backups::text_of(&app.path("backup")).contains("/reset/"));

    let mended = app.setting("POTLUCK_SMTP_URL").replace("wrong", "sesame");
    app.server.process.kill();
    app.server.process.command.env("POTLUCK_SMTP_URL", mended);
    app.shift_clock(DAY);
    app.server.start();
    app.guest().visit(&inbox.next().path);
    wait_for("the failure to be forgotten", || {
        app.count("mail_failures") == 0
    });
}

#[test]
fn a_slow_relay_gets_a_letter_once_from_two_servers() {
    let (app, inbox, _certificate) = site("sesame");
    let _other = app.second_server();
    give_address(&app.diner("mei"), "slow@example.com");
    inbox.next();
    app.shift_clock(300);
    wait_for("the job to end", || app.count("jobs") == 0);
    assert_eq!(inbox.log().matches("to slow@").count(), 1);
}

const SPENT_QUOTA: &str = "550 You have reached your daily email sending quota.";

#[test]
fn a_refusal_that_is_not_of_the_recipient_loses_no_letter() {
    let (app, inbox, _certificate) = site("sesame");
    let mei = app.diner("mei");
    let refusals = [
        ("MAIL", SPENT_QUOTA),
        ("MAIL", "553 5.1.1 No such user"),
        ("RCPT", SPENT_QUOTA),
    ];
    for (day, (command, refusal)) in (1..).zip(refusals) {
        inbox.answer(command, refusal);
        give_address(&mei, "mei@example.com");
        wait_for("the refusal", || {
            let log = app.server.process.log();
            log.matches("will be tried again").count() == day
        });
        inbox.answer(command, "");
        app.shift_clock(day as i64 * DAY);
        assert_eq!(inbox.next().to, "mei@example.com");
    }
}

#[test]
fn a_retry_keeps_its_message_id_and_the_first_copys_link_still_works() {
    let (app, inbox, _certificate) = site("sesame");
    let mei = app.diner("mei");
    let message_id = |raw: &str| {
        let line = raw.lines().find(|line| line.starts_with("Message-ID"));
        line.unwrap().to_owned()
    };
    inbox.answer("DATA", "451 Lost in transit");
    give_address(&mei, "mei@example.com");
    let first = inbox.next();
    wait_for("the failure", || app.count("mail_failures") == 1);
    inbox.answer("DATA", "");
    app.shift_clock(DAY);
    let second = inbox.next();
    assert_eq!(message_id(&first.raw), message_id(&second.raw));
    mei.press(&first.path, "This is my address");
    assert_eq!(mei.get(&second.path).status, 403);

    give_address(&mei, "mei@example.com");
    assert_ne!(message_id(&inbox.next().raw), message_id(&first.raw));
}

#[test]
fn an_admin_resends_letters_that_were_given_up_and_a_winner_gets_one_reminder() {
    let (app, inbox, _certificate) = site("sesame");
    app.load("mei tom ana", "");
    app.sql("UPDATE diners SET email = CONCAT(handle, '@example.com')");
    let admin = app.admin();
    let lottery = admin.publish(&[3], &[]);
    for handle in ["mei", "tom", "ana"] {
        app.sign_in(handle).enter(&lottery);
    }
    inbox.answer("RCPT", "550 5.1.1 Wrongly set up");
    admin.step(&lottery, "close", &[]);
    admin.step(&lottery, "draw", &[]);
    let marks = || admin.visit("/admin/mail").texts("[data-list] .mark");
    wait_for("the refusals", || marks() == ["Not sent"; 3]);

    inbox.answer("RCPT", "");
    let stale = admin.visit("/admin/mail").form("/resend");
    admin.press("/admin/mail", "Send again");
    let resent = admin.press("/admin/mail", "Send all again");
    assert!(resent.notice().starts_with("2 letters"));
    let again = admin.follow_redirect(&admin.submit(&stale, &[]));
    assert!(again.notice().contains("already"));
    assert_eq!(
        sorted([(); 3].map(|()| inbox.next().to).into()),
        ["ana@example.com", "mei@example.com", "tom@example.com"]
    );
    wait_for("only the reminders to be left", || app.count("jobs") == 3);
    assert!(marks().is_empty() && inbox.is_empty());
}

#[test]
fn a_member_counts_as_mailed_only_once_the_relay_has_taken_the_letter() {
    let (app, inbox, _certificate) = site("sesame");
    let sheet = app.file("members.csv", "name,email\nMei,mei@example.com\n");
    app.run(&["import", "diners", "--invited", &sheet]);
    let admin = app.admin();
    let mail = || admin.act("/admin/members/mail", &[("per_hour", "1200")]);
    inbox.answer("MAIL", SPENT_QUOTA);
    mail();
    wait_for("the refusal", || app.count("mail_failures") == 1);
    mail();
    wait_for("the second mailing to find nobody", || {
        app.count("jobs WHERE kind = 'mail_invitations'") == 0
    });
    assert_eq!(app.count("jobs"), 1);
    assert!(admin.visit("/admin/members").says("Mailed: 0."));

    admin.act("/admin/members/stop-mail", &[]);
    assert_eq!(app.count("jobs"), 0);
    inbox.answer("MAIL", "");
    mail();
    assert_eq!(inbox.next().to, "mei@example.com");
    wait_for("the tally", || {
        admin.visit("/admin/members").says("Mailed: 1.")
    });
    assert_eq!(app.count("mail_failures"), 0);
}
