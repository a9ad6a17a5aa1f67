//! The stage on a ballroom's projector, driven from the host's phone.

use serde_json::json;

use crate::support::chromium::Chromium;
use crate::support::*;

/// Whatever of a winner is cut off, covered or too small to read from the back.
const FLAWS: &str = "
    document.getAnimations().forEach((animation) => animation.finish());
    const scene = document.querySelector('.scene').getBoundingClientRect();
    const controls = document.querySelector('.controls').getBoundingClientRect();
    const isFlawed = (winner) => {
        const box = winner.getBoundingClientRect();
        const isInside = box.top >= scene.top && box.bottom <= Math.min(scene.bottom, controls.top) + 1
            && box.left >= 0 && box.right <= innerWidth && winner.scrollWidth <= winner.clientWidth + 1;
        return !isInside || parseFloat(getComputedStyle(winner).fontSize) < 18;
    };
    const flaws = [...document.querySelectorAll('.winners > li')].filter(isFlawed).map((winner) => winner.innerText);
    return document.documentElement.scrollHeight > innerHeight ? [...flaws, 'the page scrolls'] : flaws";

/// In how many of the winners' rotations a name lies below the fold.
const OVERFLOWING_ORDERS: &str = "
    const [scene, list] = ['.scene', '.winners'].map((selector) => document.querySelector(selector));
    return [...list.children].filter((winner) => {
        list.append(winner);
        dispatchEvent(new Event('resize'));
        return scene.scrollHeight > scene.clientHeight;
    }).length";

#[track_caller]
fn assert_shows(projector: &Chromium, winners: usize) {
    wait_for("the winners", || {
        projector.eval("return document.querySelectorAll('[data-winner]').length") == winners
    });
    assert_eq!(projector.eval(FLAWS), json!([]));
}

#[test]
fn a_thirty_prize_banquet_fits_a_720p_projector() {
    let app = TestApp::start();
    let host = app.admin();
    let names = [
        "王芳",
        "欧阳娜娜",
        "Christopher Tan",
        "Siti Nurhaliza",
        "Li Na",
    ];
    let rows: String = (0..200)
        .map(|row| format!("{},{},{}\n", names[row % 5], row / 10 + 1, row % 3 + 1))
        .collect();
    let lottery = host.banquet(&[1, 5, 30], &rows);
    host.step(&lottery, "close", &[]);
    let projector = Chromium::open(&app.server.origin, true);
    projector.devtools(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false}),
    );
    projector.sign_in("chef");
    projector.visit(&format!("/admin{lottery}/draw"));
    let digests_end = "return document.querySelector('.digests').getBoundingClientRect().bottom";
    assert!(projector.eval(digests_end).as_f64().unwrap() <= 720.0);
    projector.press("Draw", "Reveal: Dish 2");
    projector.press("Reveal: Dish 2", "of the 20 left");
    assert_shows(&projector, 10);
    assert!(!projector.text("document.body.innerText").contains("Reason"));

    host.step(&lottery, "reveal", &[("prize", "2")]);
    assert_shows(&projector, 20);
    projector.press("✓ Dish 2", "Dish 2");
    assert_shows(&projector, 30);
    assert_eq!(projector.eval(OVERFLOWING_ORDERS), 0);
    let absent = host.visit(&lottery).numbers().remove(0);
    host.step(
        &lottery,
        "replace",
        &[("prize", "2"), ("handle", &absent), ("reason", "Gone home")],
    );
    assert_shows(&projector, 1);
    for (prize, winners) in [("1", 5), ("0", 1)] {
        host.step(&lottery, "reveal", &[("prize", prize)]);
        assert_shows(&projector, winners);
    }
    projector.press("All winners", "See the proof of this draw");
    assert_shows(&projector, 36);
    // The space bar would press whatever has the focus.
    assert_eq!(projector.focused(), "");
    projector.visit(&format!("/admin{lottery}/guests/board"));
    assert_eq!(projector.eval(FLAWS), json!([]));
    app.verify(&lottery);
}

#[test]
fn the_pages_for_guests_and_codes_are_accessible_on_a_phone() {
    let app = TestApp::start();
    let admin = app.admin();
    let (banquet, till) = (
        admin.banquet(&[1, 2], "王芳,1,2\nAna,1\nBen,主桌"),
        admin.publish(&[1], &[("most_visit_codes", "3")]),
    );
    admin.act(
        &format!("{till}/enter"),
        &[("code", &admin.visit_codes(&till, 4)[0])],
    );
    let phone = Chromium::open(&app.server.origin, true);
    phone.look(360, "dark");
    phone.sign_in("chef");
    let check = |start: &str, pages: &[&str]| {
        for page in pages {
            phone.visit(&format!("{start}{page}"));
            assert_eq!(phone.violations(), "[]", "{start}{page}");
        }
    };
    check(
        &format!("/admin{banquet}"),
        &[
            "/guests",
            "/guests/slips",
            "/guests/tables",
            "/guests/board",
            "/scenery",
        ],
    );
    check(
        &format!("/admin{till}"),
        &["/codes", "/codes/slips", "/review"],
    );
    check(&till, &["", "/entrants"]);
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&banquet, step, &[]));
    check(&banquet, &["", "/proof"]);
    check(
        "",
        &[
            "/redeem?guest=1",
            &format!("/admin{banquet}/draw"),
            &format!("/admin{banquet}/draw?prize=0"),
        ],
    );
}
