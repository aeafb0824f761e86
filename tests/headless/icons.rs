//! Icons come out as their makers saw them, or with a warning.

use std::io::Cursor;

use base64::Engine;
use image::{ImageEncoder, ImageFormat, Rgb, RgbImage, RgbaImage};

use crate::import_tags::with_tags;
use crate::support::Answer;

fn exported(icon: impl AsRef<[u8]>) -> (Answer, RgbaImage) {
    let project = with_tags("")
        .with("commands/c", r#"Command(policy: Instant, icons: (normal: File("icons/i")))"#);
    project.write("icons/i", icon);
    let answer = project.call("export p --out pack").exits(0);
    (answer, image::open(project.path("pack/icons/c.normal.png")).unwrap().into_rgba8())
}

fn svg(content: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64">{content}</svg>"#)
}

/// Red on the left, and blue on the right.
fn flag() -> RgbImage {
    RgbImage::from_fn(32, 16, |x, _| if x < 16 { Rgb([255, 0, 0]) } else { Rgb([0, 0, 255]) })
}

#[test]
fn text_and_embedded_bitmaps_are_drawn() {
    let mut png = Cursor::new(Vec::new());
    flag().write_to(&mut png, ImageFormat::Png).unwrap();
    let png = base64::engine::general_purpose::STANDARD.encode(png.into_inner());
    for content in [
        r#"<text y="50" font-size="56" font-family="No such font" fill="red">S</text>"#,
        &format!(r#"<image width="64" height="64" href="data:image/png;base64,{png}"/>"#),
    ] {
        let (answer, image) = exported(svg(content));
        assert!(image.pixels().filter(|it| it.0 == [255, 0, 0, 255]).count() > 500, "{content}");
        assert!(!answer.err.contains("warning"), "{}", answer.err);
    }
}

#[test]
fn what_is_missing_from_a_picture_is_named() {
    for (content, words) in [
        (
            r#"<rect width="9" height="9"/><image href="art.png"/>"#,
            r#"the image "art.png", which is not embedded"#,
        ),
        (r#"<image href="data:image/png;base64,AAAA"/>"#, "an image that is damaged"),
        ("<text y='9'>&#x10FFFD;</text>", "no font on this machine"),
        ("", "it draws nothing"),
    ] {
        exported(svg(content)).0.says("is not fully drawn").says(words);
    }
}

#[test]
fn a_photo_is_turned_as_its_camera_noted() {
    // One entry, the orientation, which says to turn it a quarter clockwise.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.encode_image(&flag()).unwrap();
    let image = exported(jpeg).1;
    assert_eq!(image.dimensions(), (16, 32));
    assert!(image[(8, 4)].0[0] > 200 && image[(8, 28)].0[2] > 200);
}
