//! A place with 100,000 fans announces a note.

use crate::load::Site;
use crate::support::{TestApp, wait_for};
use crate::{graph, scenes};

const FANS: usize = 100_000;

pub fn measure(mut app: TestApp) {
    let graph = graph::write(&app, FANS);
    app.run(&["import", "diners", &graph.diners_file]);
    app.run(&["import", "follows", &graph.follows_file]);
    let crowd = graph::sign_in(&app);
    app.server.start();
    let admin = app.admin();
    admin.act("/admin/diners/diner1/make-place", &[]);
    app.sql(
        "UPDATE diners SET email = CONCAT(handle, '@example.com') WHERE id > 1;
         INSERT INTO offer_consents (diner_id, agrees, words, source, decided_at) SELECT id, 1, '', 1, 0 FROM diners WHERE id > 1",
    );
    app.settle();
    let site = Site {
        origin: app.server.origin.clone(),
        process: app.server.process.id(),
        crowd,
    };

    println!(
        "| Long work | Seconds | Slowest page meanwhile, ms | Slowest follow meanwhile, ms |\n|---|---|---|---|"
    );
    for dish in ["Crab", "Duck", "Eel"] {
        let desk = format!("{}/announce", admin.write(dish, &[("as", "diner1")]));
        scenes::meanwhile(&site, "Count whom it would reach", || {
            assert_eq!(admin.visit(&desk).count("told"), FANS)
        });
        scenes::meanwhile(&site, "Announce, and notify every fan", || {
            admin.act(&desk, &[]);
            wait_for("the notifications", || {
                app.count("jobs WHERE kind = 'tell_fans'") == 0
            });
        });
        assert_eq!(admin.visit(&desk).count("told"), FANS);
    }
}
