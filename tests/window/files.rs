use std::process::Command;

use egui::{Key, ViewportCommand, ViewportEvent, ViewportId};

use crate::desk::Desk;

pub const ICON: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><rect width="2" height="2" fill="red"/></svg>"#;

/// Makes a file an icon of the command in focus.
pub fn use_icon(desk: &mut Desk, name: &str, bytes: &[u8]) {
    let file = desk.dir.path().join(name);
    std::fs::write(&file, bytes).unwrap();
    desk.click("Pressed icon");
    desk.click("From a PNG, JPEG or SVG file…");
    desk.answer_path(file);
}

/// Asks the window to close, and says whether the editor held it open.
pub fn is_close_refused(desk: &mut Desk) -> bool {
    desk.harness
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    desk.harness.step();
    let is_refused = desk.harness.output().viewport_output[&ViewportId::ROOT]
        .commands
        .contains(&ViewportCommand::CancelClose);
    desk.settle();
    is_refused
}

#[test]
fn closing_with_unsaved_edits_asks_first() {
    let mut desk = Desk::new("outpost");
    assert!(!is_close_refused(&mut desk));
    desk.fill("Name", "Smite");
    assert!(is_close_refused(&mut desk));
    desk.click("Cancel");
    assert!(is_close_refused(&mut desk));
    desk.click("Save");
    assert!(std::fs::read_to_string(desk.path("commands/attack.ron")).unwrap().contains("Smite"));
    assert!(!is_close_refused(&mut desk));
}

#[test]
fn a_broken_file_shows_its_place_and_is_left_untouched() {
    const BROKEN: &str = "Command(\n    nmae: \"Guard\",\n)";
    let mut desk = Desk::prepared("outpost", |project| {
        std::fs::write(project.join("commands/guard.ron"), BROKEN).unwrap()
    });
    desk.click("1 error");
    desk.sees("commands/guard.ron:2:5: nmae: \"Guard\",");
    desk.sees("Did you mean \"name\"?");

    desk.fill("Name", "Smite");
    desk.sees("Order Smite");
    assert!(desk.saved("commands/attack.ron").contains("Smite"));
    assert_eq!(std::fs::read_to_string(desk.path("commands/guard.ron")).unwrap(), BROKEN);
    desk.click("Export");
    desk.sees("A project with errors does not export");
}

#[test]
fn a_failed_save_says_why_keeps_the_edits_and_offers_another_folder() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    let file = desk.path("commands/attack.ron");
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&file, permissions).unwrap();
    desk.shortcut(Key::S);
    desk.click("Try again");
    desk.sees("attack.ron is read-only. Check it out");
    desk.sees("1 unsaved change");

    desk.click("Save to another folder…");
    desk.answer_path(desk.path(""));
    desk.sees("already holds files");
    let copy = desk.dir.path().join("copy");
    desk.answer_path(copy.clone());
    desk.sees("Outpost · saved");
    assert!(std::fs::read_to_string(copy.join("commands/attack.ron")).unwrap().contains("Smite"));
    assert!(!std::fs::read_to_string(file).unwrap().contains("Smite"));
}

#[test]
fn a_damaged_or_huge_icon_is_refused_with_the_reason() {
    let png = |width: u32| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::RgbaImage::new(width, 8).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    let mut desk = Desk::new("outpost");
    for (bytes, reason) in [
        (&png(5000)[..], "5000 × 8 pixels, past the limit of 4096 × 4096"),
        (&png(8)[..45], "the image is damaged or cut short"),
        (b"GIF89a", "it is a GIF image"),
        (b"", "it is not a PNG, JPEG or valid SVG"),
    ] {
        use_icon(&mut desk, "bad.png", bytes);
        desk.sees(reason);
        desk.click("Cancel");
    }
    desk.sees("Outpost · saved");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_editor_points_to_the_command_line() {
    let mut editor = Command::new(env!("CARGO_BIN_EXE_adjutant"));
    let output = editor
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(said.contains("needs a display") && said.contains("adjutant --help"), "{said}");
}

#[test]
#[ignore = "needs an X display, a renderer and xdotool"]
fn the_real_window_opens_on_the_first_sample() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Command::new(env!("CARGO_BIN_EXE_adjutant"))
        .env("XDG_DATA_HOME", home.path())
        .env("ADJUTANT_STATE_DIR", home.path())
        .spawn()
        .unwrap();
    // The title names the project only once a whole frame has been drawn.
    let search = ["120", "xdotool", "search", "--sync", "--name", "Outpost"];
    let found = Command::new("timeout").args(search).output().unwrap();
    let has_ended = editor.try_wait().unwrap().is_some();
    editor.kill().unwrap();
    editor.wait().unwrap();
    assert!(found.status.success() && !has_ended);
}

#[derive(Debug)]
pub struct Dropped(pub std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn an_image_that_is_dropped_on_the_window_becomes_the_icon() {
    let mut desk = Desk::new("outpost");
    for (name, text) in [("bolt.svg", ICON), ("notes.txt", "words")] {
        let file = desk.dir.path().join(name);
        std::fs::write(&file, text).unwrap();
        desk.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(file)));
        desk.settle();
    }
    desk.sees("notes.txt cannot be an icon");
    desk.click("OK");
    assert!(desk.saved("commands/attack.ron").contains(r#"File("icons/bolt.svg")"#));
}
