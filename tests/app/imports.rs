use std::io::Write;

use crate::support::*;

pub fn import(app: &TestApp, what: &str, file: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    app.try_run(&[&["import", what, "-"], flags].concat(), file.as_ref())
}

#[test]
fn the_same_follows_come_out_of_every_spelling() {
    let app = TestApp::stopped(&[]);
    app.load("mei tom ana", "");
    let mut gzipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzipped.write_all(b"1 2\n3 2\n").unwrap();
    let utf16 = "\u{feff}diner_id\tfollow_diner_id\r\n1\t2\r\n3\t2\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        "\u{feff}Follow Diner ID;DINER_ID;Is_Valid\r\n\"2\";\"1\";TRUE\r\n;;\r\n\r\n2; 3 ;yes\r\n1;2;否\r\n",
        "All diner_id and follow_diner_id pairs,,\n\ndiner_id,follow_diner_id,note\n1,2,\"two\nlines\"\n# a remark\n3.0,2,",
        "# FromNodeId\tToNodeId\n% 2 edges\n1\t2\n  3   2\n1 1\n1 2\n",
        "Who follows whom\r@MEI,tom\rana,2\r",
        "+---+---+\n| diner_id | follow_diner_id |\n+---+---+\n|   1 |   2 |\n|   3 |   2 |\n+---+---+\n2 rows in set (0.001 sec)\n",
    ];
    for file in texts
        .map(Vec::from)
        .into_iter()
        .chain([gzipped.finish().unwrap(), utf16])
    {
        app.sql("DELETE FROM follows");
        let ran = import(&app, "follows", &file, &[]);
        assert!(
            ran.succeeded && app.follows() == ["1 2", "3 2"],
            "{}\n{}",
            String::from_utf8_lossy(&file),
            ran.err
        );
    }
}

#[test]
fn bad_rows_are_listed_by_line_and_the_rest_applied() {
    let app = TestApp::start();
    app.load("mei tom ana", "");
    app.sign_in("ana").act("/diners/mei/block", &[]);
    let file = "diner_id,follow_diner_id,is_valid,create_date\r\n1,2,1,\r\n\r\n# note\r\nNULL,2,1,\r\n1,99,1,\r\n2,1,,\r\n\
                2,3,1,03/04/2021\r\n1,3,1,\r\n1,2\r\n3,2,1,\\N\r\n#N/A,1,1,\r\n2,1,1,2999-01-01\r\n";
    let ran = import(&app, "follows", file, &[]);
    for reason in [
        "5: diner_id is empty",
        "6: no diner has the id 99",
        "7: is_valid is empty",
        "8: in \"03/04/2021\", day and month",
        "9: one of them has blocked",
        "10: it has 2 cells",
        "12: \"#N/A\" is no diner's",
        "13: \"2999-01-01\" is in the future",
    ] {
        assert!(
            !ran.succeeded && ran.err.contains(&format!("line {reason}")),
            "{reason} in {}",
            ran.err
        );
    }
    assert_eq!(app.guest().listed("/diners/tom/fans"), ["ana", "mei"]);
}

#[test]
fn a_file_that_cannot_be_read_names_the_cause() {
    let app = TestApp::stopped(&[]);
    let (gbk, ..) = encoding_rs::GBK.encode("handle,name\nmei,林梅\n");
    let cases: [(_, &[u8], _); 8] = [
        (
            "diners",
            b"handle,bio\n\nmei,\"Noodles\ntom,secret\n",
            "Line 3 opens a quotation mark",
        ),
        (
            "diners",
            b"handle\tbio\nmei\t\"Noodles\ntom\t\"Big\" Tom\n",
            "Line 2 opens a quotation mark",
        ),
        (
            "follows",
            b"idol_id,follower_id\n1,2\n",
            "The header was not understood",
        ),
        ("diners", &gbk, "--encoding"),
        ("diners", b"", "empty"),
        (
            "diners",
            b"who,what\nmei,Mei\n",
            "has the columns \"who\", \"what\"",
        ),
        (
            "diners",
            b"handle,name,Name\nmei,a,b\n",
            "two columns called name",
        ),
        (
            "follows",
            b"1 2 1 1600000000\n2 1 1 1600000001\n",
            "must start with two ids",
        ),
    ];
    for (what, file, cause) in cases {
        let ran = import(&app, what, file, &[]);
        assert!(
            !ran.succeeded && ran.err.contains(cause),
            "{cause}: {}",
            ran.err
        );
    }
    assert!(import(&app, "diners", gbk, &["--encoding", "GBK"]).succeeded);
    assert!(app.run(&["diner", "links"]).contains("1,mei,林梅,"));
}

#[test]
fn a_dry_run_writes_nothing_and_a_second_run_undoes_nothing() {
    let app = TestApp::start();
    let (diners, follows) = ("id,handle\n1,mei\n2,tom\n3,梅\n", "1 2\n2 1\n1 17\n");
    assert!(
        import(&app, "diners", diners, &["--dry-run"])
            .out
            .contains("Imported: 3")
    );
    assert!(
        import(&app, "follows", follows, &["--dry-run", "--create-missing"])
            .out
            .contains("Diners created: 3\nImported: 3")
    );
    assert!(app.guest().listed("/diners").is_empty());

    let both = || {
        [
            ("diners", diners, &[][..]),
            ("follows", follows, &["--create-missing"]),
        ]
        .map(|(what, file, flags)| import(&app, what, file, flags).out)
    };
    both();
    app.run(&["diner", "password", "mei"]);
    app.sign_in("mei").act("/diners/tom/unfollow", &[]);
    assert!(
        both().iter().all(|summary| summary.contains("Already here: 3\n") && summary.contains("Imported: 0"))
    );
    assert_eq!(app.follows(), ["1 17", "2 1"]);
    assert_eq!(
        app.guest().listed("/diners"),
        ["diner17", "mei_3", "tom", "mei"]
    );
}

#[test]
fn an_id_that_is_someone_elses_stops_the_import_before_any_write() {
    let app = TestApp::start();
    app.load("mei", "");
    for file in ["id,handle\n2,tom\n1,ana\n", "id,handle\n2,tom\n2,ana\n"] {
        let ran = import(&app, "diners", file, &[]);
        assert!(
            !ran.succeeded
                && ran.err.contains("line 3")
                && app.guest().listed("/diners") == ["mei"]
        );
    }
}

#[test]
fn a_name_may_start_like_a_comment_and_a_row_with_no_id_never_takes_one() {
    let app = TestApp::start();
    assert!(
        import(
            &app,
            "diners",
            "name,handle,id\n#1 fan,mei,\n# a remark\nTom,tom,1\n",
            &[]
        )
        .succeeded
    );
    assert_eq!(
        app.guest().visit("/diners").texts("[data-list] bdi"),
        ["#1 fan", "Tom"]
    );
}

/// Runs the two queries in `docs/migrating.md`, as they stand there.
#[cfg(feature = "mysql")]
#[test]
fn an_old_mysql_site_moves_in_with_matching_counts_and_working_passwords() {
    let (old, hash) = (
        database::SHARED.create(),
        bcrypt::hash(PASSWORD, 4).unwrap(),
    );
    let old = database::name_in(&old);
    database::SHARED.query(&format!(
        "USE {old};
         CREATE TABLE t_diners (id INT, username TEXT, nickname TEXT, email TEXT, password TEXT, is_valid TINYINT, create_date DATETIME) CHARSET utf8mb4;
         INSERT INTO t_diners VALUES (5, 'mei', '\"May\" 梅', 'mei@example.com', '{hash}', 1, '2019-05-01'),
             (6, '王伟', NULL, NULL, 'e10adc39', 1, NULL), (9, '13800138000', NULL, NULL, NULL, 1, NULL),
             (10, 'gone', NULL, NULL, NULL, 0, NULL);
         CREATE TABLE t_follow (id INT, diner_id INT, follow_diner_id INT, is_valid TINYINT, create_date DATETIME, update_date DATETIME);
         INSERT INTO t_follow VALUES (1, 6, 5, 1, '2021-03-01 08:00', NULL), (2, 9, 5, 1, '2020-01-01', '2021-02-01'),
             (3, 5, 6, 0, '2021-01-01', '2021-06-01'), (4, 5, 6, 1, '2021-01-01', '2021-01-01'), (5, NULL, 5, 1, NULL, NULL)"
    ));
    let guide = std::fs::read_to_string(in_project("docs/migrating.md")).unwrap();
    let queries: Vec<_> = guide
        .split("```sql")
        .skip(1)
        .map(|block| block.split("```").next().unwrap())
        .collect();
    let export = |query: &str| {
        database::SHARED
            .client()
            .args(["--batch", "--raw", old, "-e", query])
            .output()
            .unwrap()
            .stdout
    };

    let app = TestApp::start();
    let diners = import(&app, "diners", export(queries[0]), &[]);
    assert!(
        diners.succeeded
            && diners.out.contains("becomes wang_wei")
            && diners.out.contains("becomes diner9"),
        "{}",
        diners.err
    );
    let follows = import(
        &app,
        "follows",
        export(queries[1]),
        &["--time-zone", "Asia/Shanghai"],
    );
    assert!(
        follows.err.starts_with("line 6: diner_id is empty"),
        "{}",
        follows.err
    );
    assert_eq!(
        String::from_utf8(export(queries[2])).unwrap(),
        format!("live\n{}\n", app.follows().len())
    );
    assert!(
        app.run(&["export", "follows"])
            .contains("6,5,1,2021-03-01T00:00:00Z")
    );

    assert!(
        app.run(&["export", "diners"])
            .contains("2019-05-01T00:00:00Z")
    );
    assert_eq!(app.guest().get("/diners/gone").status, 404);
    let mei = app.sign_in("mei");
    assert_eq!(mei.listed("/diners/mei/fans"), ["wang_wei", "diner9"]);
    assert!(mei.visit("/diners").says("\"May\" 梅") && !mei.visit("/diners").says("138"));
    app.run(&["backup", &app.file("backup", "")]);
    assert!(
        crate::backups::text_of(&app.path("backup")).contains("$argon2id$"),
        "the old hash is upgraded"
    );

    let links = app.run(&["diner", "links"]);
    assert_eq!(links.lines().count(), 3);
    app.guest().act(
        &links[links.find("/reset/").unwrap()..][..39],
        &[("password", PASSWORD)],
    );
    app.sign_in("wang_wei");
}

#[test]
fn whatever_is_left_aside_is_named() {
    let app = TestApp::stopped(&[]);
    app.load("mei tom", "");
    let said = import(
        &app,
        "diners",
        "handle,name,city\nmei,Another Mei,Leeds\n",
        &[],
    )
    .out;
    assert!(
        said.contains("\"city\" is ignored")
            && said.contains("line 2: mei is already here, with another name")
    );
    assert!(
        import(&app, "follows", "All of our follows\n1,2\n", &[])
            .out
            .contains("Line 1 is taken for a title")
    );
    for first in ["n/a", "#N/A", "about 1"] {
        assert!(
            import(&app, "follows", format!("{first},2\n1,2\n"), &[])
                .err
                .contains("nothing was imported"),
            "{first}"
        );
    }
}

#[test]
fn a_sign_up_never_takes_an_id_that_an_unfinished_import_needs() {
    let app = TestApp::start();
    app.load("taken", "");
    assert!(!import(&app, "diners", "id,handle\n2,mei\n3,taken\n", &[]).succeeded);
    app.diner("newcomer");
    assert!(import(&app, "diners", "id,handle\n2,mei\n3,tom\n", &[]).succeeded);
}
