//! Folders in the list of assets, and saving over files that have comments.

use std::fs;
use std::path::PathBuf;

use egui::{Key, Modifiers, PointerButton};

use crate::desk::Desk;

const TAUNT: &str = "Command(\r\n    // Shouts.\r\n    name: \"Taunt\", // for now\r\n    policy: Instant,\r\n)\r\n";

fn with_taunt() -> Desk {
    Desk::prepared("starter", |project: PathBuf| {
        fs::create_dir(project.join("commands/barks")).unwrap();
        fs::write(project.join("commands/barks/taunt.ron"), TAUNT).unwrap();
    })
}

fn choose(desk: &mut Desk, row: &str, item: &str) {
    desk.click_at(desk.at(row), PointerButton::Secondary, Modifiers::NONE);
    desk.click(item);
}

#[test]
fn an_asset_is_dragged_to_a_new_folder_and_one_undo_takes_it_back() {
    let mut desk = with_taunt();
    choose(&mut desk, "Commands", "New folder…");
    desk.enter("Voice");
    desk.drag_between("Command Taunt", "Folder Voice of Commands");
    desk.saved("commands/Voice/taunt.ron");
    assert!(!desk.path("commands/barks").exists());
    desk.shortcut(Key::Z);
    desk.saved("commands/barks/taunt.ron");
    assert_eq!(fs::read_to_string(desk.path("commands/barks/taunt.ron")).unwrap(), TAUNT);
}

#[test]
fn folders_are_renamed_filled_and_left_by_their_menus() {
    let mut desk = with_taunt();
    choose(&mut desk, "Folder barks of Commands", "Rename folder…");
    desk.fill_in("Folder name", "shouts");
    desk.click("Add to Folder shouts of Commands");
    desk.enter("Cheer");
    choose(&mut desk, "Command Taunt", "Move to folder…");
    desk.type_text("..");
    desk.sees("That cannot be a folder");
    desk.click("Commands, in no folder");
    desk.click("Move");
    assert!(desk.saved("commands/shouts/cheer.ron").contains("Cheer"));
    assert!(desk.path("commands/taunt.ron").exists() && !desk.path("commands/barks").exists());
}

#[test]
fn a_save_keeps_comments_unasked_also_one_that_is_added_meanwhile() {
    let (mut desk, text) = (with_taunt(), TAUNT.replace("Instant,", "Instant, // at once"));
    desk.click("Command Taunt");
    desk.fill("Name", "Jeer");
    fs::write(desk.path("commands/barks/taunt.ron"), &text).unwrap();
    desk.saved("commands/barks/taunt.ron");
    assert_eq!(
        fs::read_to_string(desk.path("commands/barks/taunt.ron")).unwrap(),
        text.replace("Taunt", "Jeer")
    );
}

#[test]
fn a_second_file_with_an_id_is_an_error_at_once_and_never_takes_the_place_of_the_first() {
    let mut desk = with_taunt();
    fs::write(desk.path("commands/taunt.ron"), "Command(name: \"Copy\")").unwrap();
    desk.comes_to_see("1 error");
    assert!(desk.has("Command Taunt") && !desk.has("Command Copy"));
    fs::remove_file(desk.path("commands/taunt.ron")).unwrap();
    desk.comes_to_see("No problems");
}
