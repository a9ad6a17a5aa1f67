use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::support::*;

/// White on the left, black on the right.
fn halves() -> RgbImage {
    RgbImage::from_fn(64, 64, |x, _| Rgb([if x < 32 { 255 } else { 0 }; 3]))
}

pub fn encoded(format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    halves().write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn avatar(diner: &Visitor) -> Page {
    diner.visit(&diner.visit("/settings").values("img.avatar", "src")[0])
}

#[test]
fn a_phones_photo_is_turned_upright_and_loses_its_metadata() {
    let (app, mut photo) = (TestApp::start(), Vec::new());
    let mut encoder = JpegEncoder::new(&mut photo);
    // One tag: orientation 6, a quarter turn clockwise.
    encoder
        .set_exif_metadata(
            b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0my kitchen".to_vec(),
        )
        .unwrap();
    halves().write_with_encoder(encoder).unwrap();
    let mei = app.diner("mei");
    assert_eq!(mei.upload("/settings/avatar", &photo).status, 303);

    let served = avatar(&mei);
    let picture = image::load_from_memory(&served.bytes).unwrap().into_luma8();
    assert_eq!(
        (
            picture.dimensions(),
            picture[(300, 20)][0] > 200,
            picture[(20, 300)][0] < 50
        ),
        ((320, 320), true, true)
    );
    assert!(!served.body.contains("kitchen"));
}

#[test]
fn png_and_webp_serve_as_avatars_and_as_a_lotterys_photo() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[]);
    assert_eq!(
        admin
            .upload("/settings/avatar", &encoded(ImageFormat::WebP))
            .status,
        303
    );
    assert_eq!(avatar(&admin).header("Content-Type"), "image/jpeg");
    assert_eq!(
        admin
            .upload(
                &format!("/admin{lottery}/photo"),
                &encoded(ImageFormat::Png)
            )
            .status,
        303
    );
    let shared = admin
        .visit(&lottery)
        .values("[property='og:image']", "content")[0]
        .replace(&app.server.origin, "");
    assert_eq!(
        image::load_from_memory(&admin.visit(&shared).bytes)
            .unwrap()
            .width(),
        1200
    );
}

#[test]
fn what_is_no_picture_or_too_large_is_refused_with_the_reason() {
    let app = TestApp::start();
    let (mei, mut vast) = (app.diner("mei"), encoded(ImageFormat::Jpeg));
    let frame = vast
        .windows(2)
        .position(|marker| marker == [0xff, 0xc0])
        .unwrap();
    vast[frame + 5..frame + 9].copy_from_slice(&[0x30, 0, 0x30, 0]);
    let cut_short = encoded(ImageFormat::Png)[..70].to_vec();
    for (upload, reason) in [
        (b"<svg/>".to_vec(), "can't be read"),
        (cut_short, "can't be read"),
        (vast, "megapixels"),
        (vec![0; (10 << 20) + 1], "10 MB"),
    ] {
        assert!(
            mei.upload("/settings/avatar", &upload)
                .texts("#reason, .problem")[0]
                .contains(reason),
            "{reason}"
        );
    }
}

fn lottery_photo(upload: &[u8]) -> RgbImage {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[]);
    assert_eq!(
        admin
            .upload(&format!("/admin{lottery}/photo"), upload)
            .status,
        303
    );
    let served = admin.visit(&admin.visit(&lottery).values(".cover img", "src")[0]);
    image::load_from_memory(&served.bytes).unwrap().into_rgb8()
}

#[test]
fn a_places_photo_is_on_its_table_card_and_on_a_poster_that_has_none() {
    let app = TestApp::start();
    let admin = app.admin();
    admin.open_place("orchard", "chef", &[]);
    let lottery = admin.publish(&[1], &[("host", "orchard")]);
    let fields = [("csrf", &*admin.csrf()), ("name", "Orchard")];
    admin.upload_with("/admin/places/orchard", &fields, &encoded(ImageFormat::Png));
    let photo = |path: &str| admin.visit(path).values(".photo img", "src").remove(0);
    let own = photo("/diners/orchard");
    assert_eq!(photo("/admin/places/orchard/card"), own);
    assert_eq!(photo(&format!("/admin{lottery}/poster")), own);
}

#[test]
fn a_portrait_keeps_its_top_and_bottom() {
    let portrait = RgbImage::from_fn(100, 300, |_, y| {
        Rgb([if (20..280).contains(&y) { 255 } else { 0 }; 3])
    });
    let mut file = Cursor::new(Vec::new());
    portrait.write_to(&mut file, ImageFormat::Png).unwrap();
    let shown = lottery_photo(file.get_ref());
    assert_eq!(shown.dimensions(), (400, 1200));
    assert_eq!(
        [10, 600, 1190].map(|y| shown[(200, y)][0] > 128),
        [false, true, false]
    );
}

#[test]
fn display_p3_colours_are_converted() {
    let mut photo = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut photo, 100);
    encoder
        .set_icc_profile(moxcms::ColorProfile::new_display_p3().encode().unwrap())
        .unwrap();
    // This is sRGB's pure red, as Display P3 spells it.
    RgbImage::from_pixel(16, 16, Rgb([234, 51, 35]))
        .write_with_encoder(encoder)
        .unwrap();
    let Rgb([red, green, blue]) = lottery_photo(&photo)[(8, 8)];
    assert!(red > 250 && green < 15 && blue < 15, "{red} {green} {blue}");
}

#[test]
fn a_tiny_file_that_declares_four_gigabytes_is_refused_and_the_server_lives() {
    let mut app = TestApp::stopped(&[]);
    app.server.process = Process::new(capped(&app.server.process.command, 3000));
    app.server.start();
    let pixels = &encoded(ImageFormat::WebP)[12..];
    let with_exif = b"RIFF\xf0\xff\xff\xffWEBPVP8X\x0a\0\0\0\x08\0\0\0\x3f\0\0\x3f\0\0";
    let file = [with_exif, pixels, b"EXIF\0\0\0\xf0II"].concat();
    let mei = app.diner("mei");
    let refusal = mei.upload("/settings/avatar", &file);
    assert!(
        refusal.status == 422 && refusal.says("too much memory"),
        "{:?}",
        refusal.texts(".problem")
    );
    assert_eq!(
        mei.upload("/settings/avatar", &encoded(ImageFormat::WebP))
            .status,
        303
    );
}

#[test]
fn a_long_strip_is_scaled_within_the_cap() {
    let mut file = Cursor::new(Vec::new());
    RgbImage::new(60_000, 50)
        .write_to(&mut file, ImageFormat::Png)
        .unwrap();
    assert_eq!(lottery_photo(file.get_ref()).dimensions(), (1200, 1));
}

#[test]
fn copies_of_a_lottery_share_its_pictures_and_the_last_to_go_removes_them() {
    let app = TestApp::start();
    let (admin, picture) = (app.admin(), encoded(ImageFormat::Png));
    let dress = |lottery: &str| {
        admin.upload(&format!("{lottery}/photo"), &picture);
        let backdrop = [("csrf", admin.csrf()), ("slot", "-1".to_owned())];
        let fields = backdrop
            .each_ref()
            .map(|(name, value)| (*name, value.as_str()));
        admin.upload_with(&format!("{lottery}/scenery"), &fields, &picture);
    };
    let draft = admin.draft(&[1], &[]).header("Location").to_owned();
    dress(&draft);
    let copy = admin.act(&format!("{draft}/copy"), &[]);
    let photo = admin.visit(&copy).values(".cover img", "src").remove(0);
    admin.tap(&draft, "discard");
    assert_eq!(
        (app.count("picture_files"), admin.get(&photo).status),
        (2, 200)
    );
    admin.tap(&copy, "discard");
    assert_eq!(
        (app.count("picture_files"), admin.get(&photo).status),
        (0, 404)
    );

    let weekly = admin.publish(&[1], &[]);
    dress(&format!("/admin{weekly}"));
    admin.step(&weekly, "repeat", &[("weeks", "26")]);
    assert_eq!(app.count("picture_files"), 2);
}

#[test]
fn a_notes_photo_is_served_by_no_route_but_its_own() {
    let app = TestApp::start();
    let (_, photo) = app
        .diner("mei")
        .write_with_photo(&[("audience", "friends")]);
    let file = photo.rsplit('/').next().unwrap();
    assert_eq!(app.guest().get(&format!("/pictures/{file}")).status, 404);
}

/// It hardly compresses, so it fills many of the database's pages.
pub fn noise(width: u32, height: u32) -> Vec<u8> {
    let mut chance = StdRng::seed_from_u64(1);
    let picture = RgbImage::from_fn(width, height, |_, _| Rgb(chance.random()));
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

#[test]
fn a_deleted_accounts_photo_leaves_sqlites_files() {
    let app = TestApp::with(&[("DATABASE_URL", "")]);
    let mei = app.diner("mei");
    mei.upload("/settings/avatar", &noise(320, 320));
    let served = avatar(&mei).bytes;
    let pieces: Vec<&[u8]> = served[1000..].chunks_exact(32).step_by(200).collect();
    let pieces_in_files = || {
        let read = |name| std::fs::read(app.path(name)).unwrap();
        let files = ["data/potluck.db", "data/potluck.db-wal"]
            .map(read)
            .concat();
        let is_in_files = |piece: &&&[u8]| files.windows(32).any(|window| window == **piece);
        pieces.iter().filter(is_in_files).count()
    };
    assert!(pieces_in_files() > 2);
    mei.act("/settings/delete", &[("password", PASSWORD)]);
    wait_for("the photo to be overwritten", || pieces_in_files() == 0);
}

/// The large size of a note's photo, or the page that refuses it.
fn posted(diner: &Visitor, upload: &[u8]) -> Result<Page, Page> {
    let answer = diner.upload("/notes", upload);
    if answer.status != 303 {
        return Err(answer);
    }
    let viewer = diner.visit(&format!("{}/photos", answer.header("Location")));
    Ok(diner.visit(&viewer.values("figure img", "src")[0]))
}

fn pixels(served: &Page) -> RgbaImage {
    image::load_from_memory(&served.bytes).unwrap().into_rgba8()
}

/// A white bar, on nothing.
fn white_logo() -> Vec<u8> {
    let is_bar = |y| (30..70).contains(&y);
    let logo = RgbaImage::from_fn(100, 100, |_, y| Rgba([if is_bar(y) { 255 } else { 0 }; 4]));
    let mut file = Cursor::new(Vec::new());
    logo.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

#[test]
fn a_white_logo_stays_clear_with_no_dark_fringe_and_shows_in_a_note() {
    let app = TestApp::start();
    let admin = app.admin();
    admin.open_place("orchard", "chef", &[]);
    let csrf = admin.csrf();
    for form in ["/admin/site", "/admin/places/orchard"] {
        admin.upload_as(
            "logo",
            form,
            &[("csrf", &csrf), ("name", "Orchard")],
            &[&white_logo()],
        );
    }
    let logos = admin
        .visit("/diners/orchard")
        .values(".brand img, .profile img.avatar", "src");
    assert_eq!(logos.len(), 2);
    for path in logos {
        let served = admin.visit(&path);
        let logo = pixels(&served);
        assert_eq!(served.header("Content-Type"), "image/png");
        assert_eq!([logo[(160, 0)][3], logo[(160, 160)][3]], [0, 255]);
        assert!(logo.pixels().all(|pixel| pixel[3] == 0 || pixel[0] > 250));
        assert_eq!(admin.get(&format!("{path}.jpg")).status, 404);
    }

    let photo = pixels(&posted(&admin, &white_logo()).ok().unwrap());
    assert!(photo[(50, 5)][0] < 80 && photo[(50, 50)][0] > 240);
}

#[test]
fn a_long_menu_keeps_its_width() {
    let app = TestApp::start();
    let menu = posted(&app.diner("mei"), &crate::notes::png(750, 5000));
    assert_eq!(pixels(&menu.ok().unwrap()).dimensions(), (750, 5000));
}

/// A flat grey progressive JPEG with full-size colour, the kind that takes most memory to decode.
/// It is spelt out, since an encoder would take minutes over it.
fn grey_progressive(width: u16, height: u16) -> Vec<u8> {
    let segment = |marker: u8, body: &[u8]| {
        [
            &[0xff, marker][..],
            &(body.len() as u16 + 2).to_be_bytes(),
            body,
        ]
        .concat()
    };
    let size = [height.to_be_bytes(), width.to_be_bytes()].concat();
    let blocks = 3 * usize::from(width.div_ceil(8)) * usize::from(height.div_ceil(8));
    [
        vec![0xff, 0xd8],
        segment(0xdb, &[&[0][..], &[1; 64]].concat()),
        segment(
            0xc2,
            &[&[8][..], &size, &[3, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0]].concat(),
        ),
        // One code, the bit 0, for "the same as the last block".
        segment(0xc4, &[&[0, 1][..], &[0; 16]].concat()),
        segment(0xda, &[3, 1, 0, 2, 0, 3, 0, 0, 0, 0]),
        vec![0; blocks.div_ceil(8)],
        vec![0xff, 0xd9],
    ]
    .concat()
}

#[test]
fn a_progressive_jpeg_of_45_megapixels_is_read() {
    let app = TestApp::start();
    let mei = app.diner("mei");
    assert_eq!(
        mei.upload("/settings/avatar", &grey_progressive(8256, 5504))
            .status,
        303
    );
    assert_eq!(
        pixels(&avatar(&mei))[(160, 300)],
        Rgba([128, 128, 128, 255])
    );
}

#[test]
fn a_jpeg_that_is_cut_off_is_refused_and_one_with_more_after_its_end_is_not() {
    let app = TestApp::start();
    let mei = app.diner("mei");
    let picture = image::load_from_memory(&noise(200, 200))
        .unwrap()
        .into_rgb8();
    for is_progressive in [false, true] {
        let encoder = mozjpeg_rs::Encoder::fastest().progressive(is_progressive);
        let whole = encoder.encode_rgb(&picture, 200, 200).unwrap();
        for tenths in [2, 5, 9] {
            let refusal = posted(&mei, &whole[..whole.len() * tenths / 10]).err();
            assert!(
                refusal.is_some_and(|page| page.says("cut off")),
                "{is_progressive} {tenths}"
            );
        }
        assert!(posted(&mei, &[&whole[..], b"a motion photo's video"].concat()).is_ok());
        let without_end_marker = posted(&mei, &whole[..whole.len() - 2]);
        assert_eq!(without_end_marker.is_err(), is_progressive);
    }
}

#[test]
fn a_picture_takes_far_fewer_bytes_than_a_plain_encoders_and_stays_close_to_the_original() {
    let app = TestApp::start();
    let dish = image::open(in_project("src/data/demo/dishes/hot_pot.jpg"))
        .unwrap()
        .into_rgb8();
    let mut plain = Vec::new();
    dish.write_with_encoder(JpegEncoder::new_with_quality(&mut plain, 85))
        .unwrap();
    let served = posted(&app.diner("mei"), &plain).ok().unwrap();
    assert!(
        served.bytes.len() * 100 < plain.len() * 55,
        "{} of {}",
        served.bytes.len(),
        plain.len()
    );
    let shown = image::load_from_memory(&served.bytes).unwrap().into_rgb8();
    let error: usize = dish
        .iter()
        .zip(shown.iter())
        .map(|(was, is)| usize::from(was.abs_diff(*is)))
        .sum();
    assert!(error < 4 * dish.len(), "{error} over {}", dish.len());
}
