//! Large bodies, on a server that may allocate only what its gigabyte leaves beside the decoder's 400 MB.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::support::begun::{Begun, FORM, MULTIPART};
use crate::support::visitor::multipart;
use crate::support::{Process, TestApp, Visitor, at_once, capped, numbered};
use crate::usage::timed;

const CAP_MEGABYTES: u64 = 624;
const PHONES: usize = 40;

pub fn measure(mut app: TestApp) {
    let handles = numbered("fan", PHONES);
    app.load(&handles.join(" "), "");
    app.server.process = Process::new(capped(&app.server.process.command, CAP_MEGABYTES));
    app.server.start();
    let admin = app.admin();
    let phones: Vec<_> = handles.iter().map(|handle| app.sign_in(handle)).collect();
    let photo = grainy_photo();
    println!(
        "A photo is {:.1} MB.\n\n| Work | Server's peak MB | Outcome |\n|---|---|---|",
        photo.len() as f64 / 1e6
    );
    let mut with_peak = |name: &str, work: &dyn Fn() -> String| {
        app.server.process.kill();
        app.server.start();
        let outcome = work();
        println!(
            "| {name} | {} | {outcome} |",
            app.server.process.peak_megabytes()
        );
    };

    let guests = format!(
        "/admin{}/guests",
        admin.publish(&[1], &[("entrants", "guests")])
    );
    let countless = "a&".repeat(7_900_000);
    for (name, sender) in [("a diner", &phones[0]), ("the organiser", &admin)] {
        with_peak(&format!("16 MB of fields, from {name}"), &|| {
            post(sender, &guests, FORM, countless.as_bytes())
                .0
                .to_string()
        });
    }
    with_peak("40 phones post four photos each", &|| {
        all_post(&phones, &photo)
    });
    for _ in 0..25 {
        admin.upload_all("/notes", &[("csrf", &admin.csrf())], &[&photo[..]; 4]);
    }
    with_peak("Ten slow downloads of 100 photos", &|| {
        download_slowly(&admin)
    });

    let weekly = admin.publish(&[1], &[]);
    admin.upload(&format!("/admin{weekly}/photo"), &photo);
    println!("\n| Work | Seconds |\n|---|---|");
    timed("Repeat a lottery with a photo for 26 weeks", || {
        admin.step(&weekly, "repeat", &[("weeks", "26")])
    });
    timed("Back up", || {
        drop(app.run(&["backup", &app.file("backup", "")]))
    });
    let pictures = app.number("SELECT SUM(LENGTH(bytes)) FROM picture_files") as f64;
    let backup = app.path("backup").metadata().unwrap().len() as f64;
    println!(
        "| The backup is {:.3} times the pictures' {:.0} MB |",
        backup / pictures,
        pictures / 1e6
    );
}

/// Twelve megapixels, with enough grain to fill 8 MB.
fn grainy_photo() -> Vec<u8> {
    let mut chance = StdRng::seed_from_u64(1);
    let picture = RgbImage::from_fn(4000, 3000, |x, y| {
        let (grain, patch) = (chance.random_range(0..52), (x / 7 * 31 + y / 5 * 57) % 97);
        Rgb([x / 40, y / 30, 60].map(|tone| (tone + patch + grain) as u8))
    });
    let mut file = Vec::new();
    picture
        .write_with_encoder(JpegEncoder::new_with_quality(&mut file, 90))
        .unwrap();
    file
}

/// As a browser, it hears an answer that comes before the body has gone. Gives the status, and how long that took.
fn post(sender: &Visitor, path: &str, content_type: &str, body: &[u8]) -> (u16, Duration) {
    let started = Instant::now();
    let begun = Begun::new(
        sender,
        path,
        content_type,
        &format!("Content-Length: {}", body.len()),
    );
    let mut socket = begun.0.try_clone().unwrap();
    thread::scope(|scope| {
        scope.spawn(move || socket.write_all(body).is_ok());
        (begun.status(), started.elapsed())
    })
}

fn all_post(phones: &[Visitor], photo: &[u8]) -> String {
    let body_of = |phone: &Visitor| multipart("photo", &[("csrf", &phone.csrf())], &[photo; 4]);
    let bodies: Vec<_> = phones.iter().map(body_of).collect();
    let answers = at_once(phones.len(), |number| {
        post(&phones[number], "/notes", MULTIPART, &bodies[number])
    });
    assert!(
        answers
            .iter()
            .all(|(status, _)| [303, 503].contains(status))
    );
    let describe = |wanted: u16| {
        let times: Vec<_> = answers
            .iter()
            .filter(|(status, _)| *status == wanted)
            .map(|(_, time)| *time)
            .collect();
        format!(
            "{} within {:.1?}",
            times.len(),
            times.iter().max().unwrap_or(&Duration::ZERO)
        )
    };
    format!("Posted: {}. Refused: {}", describe(303), describe(503))
}

/// Each waits ten seconds before it reads.
fn download_slowly(diner: &Visitor) -> String {
    let lengths = at_once(10, |_| {
        let mut socket = TcpStream::connect(diner.origin.trim_start_matches("http://")).unwrap();
        let headers = format!(
            "Host: potluck\r\nCookie: {}\r\nConnection: close",
            diner.cookies()
        );
        write!(
            socket,
            "GET /settings/my-data.json HTTP/1.1\r\n{headers}\r\n\r\n"
        )
        .unwrap();
        thread::sleep(Duration::from_secs(10));
        socket.read_to_end(&mut Vec::new()).unwrap()
    });
    format!("{} MB each", lengths.iter().min().unwrap() / 1_000_000)
}
