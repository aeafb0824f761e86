//! What the editor of format 1 kept for itself opens whole. See `tests/format_1/README.md`.

use std::fs;
use std::path::Path;

use egui::{Key, Theme};

use crate::desk::Desk;
use crate::files::ICON;

/// The folder that the frozen files know the project and its pack to be in.
const FROZEN_HOME: &str = "/designer";

fn copy(from: &Path, to: &Path, adapt: &dyn Fn(Vec<u8>) -> Vec<u8>) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to, adapt);
        } else {
            fs::write(to, adapt(fs::read(from).unwrap())).unwrap();
        }
    }
}

#[test]
fn unsaved_edits_and_all_that_was_remembered_come_back() {
    let dir = tempfile::tempdir().unwrap();
    let home = dir.path().canonicalize().unwrap();
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format_1");
    copy(&frozen.join("skirmish/project"), &home.join("game"), &|bytes| bytes);
    copy(&frozen.join("skirmish/editor"), &home.join("state"), &|bytes| {
        let text = String::from_utf8(bytes).unwrap();
        let moved = ["game", "pack"].into_iter().fold(text, |text, folder| {
            let path = serde_json::to_string(&home.join(folder)).unwrap();
            text.replace(&format!("\"{FROZEN_HOME}/{folder}\""), &path)
        });
        moved.into_bytes()
    });

    let mut desk = Desk::start(None, &home.join("state"));
    assert_eq!(desk.harness.ctx.theme(), Theme::Light);
    desk.click("Restore");
    desk.sees("Command Smite");
    assert_eq!(desk.at("Assets").y, desk.at("Inspector").y);
    assert!(desk.at("Assets").x > desk.at("Map").x, "the assets were docked with the inspector");

    desk.shortcut(Key::S);
    desk.comes_to_see("Saved, and exported");
    for folder in ["game", "pack"] {
        let command = fs::read_to_string(home.join(folder).join("commands/attack.ron"));
        assert!(command.unwrap().contains("Smite"), "{folder}");
    }
    assert_eq!(fs::read_to_string(home.join("game/icons/bolt.svg")).unwrap(), ICON);

    desk.click("Timeline");
    desk.click("Breakpoints");
    desk.sees("Remove the breakpoint on Smite › Lost sight");
    desk.in_file_menu("Start page");
    desk.sees(&format!("Open {}", home.join("game").display()));
}
