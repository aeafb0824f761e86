//! Other programs change the project's folder.

use std::fs;

use egui::Key;

use crate::desk::Desk;
use crate::files::{ICON, is_close_refused, use_icon};

const ATTACK: &str = "commands/attack.ron";
const GUARD: &str = "commands/guard.ron";
const QUESTION: &str = "Changed here and on disk";

fn rewrite(desk: &Desk, file: &str, from: &str, to: &str) {
    let text = fs::read_to_string(desk.path(file)).unwrap();
    assert!(text.contains(from), "{text}");
    fs::write(desk.path(file), text.replace(from, to)).unwrap();
}

fn in_conflict() -> Desk {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    rewrite(&desk, ATTACK, "\"Attack\"", "\"Theirs\"");
    desk.comes_to_see(QUESTION);
    desk
}

#[test]
fn files_with_no_edits_reload_and_the_edits_stay() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    rewrite(&desk, GUARD, "\"Guard\"", "\"Escort\"");
    desk.comes_to_see("Command Escort");
    fs::write(desk.path("commands/wave.ron"), "Command(name: \"Wave\")").unwrap();
    desk.comes_to_see("Command Wave");
    fs::remove_file(desk.path("commands/wave.ron")).unwrap();
    desk.until("it to go", |desk| !desk.shows("Command Wave"));
    desk.sees("Command Smite");
    desk.sees("1 unsaved change");
}

#[test]
fn undo_never_brings_back_what_a_reload_replaced() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    desk.click("Command Guard");
    desk.fill("Name", "Shield");
    desk.shortcut(Key::S);
    rewrite(&desk, GUARD, "Shield", "Escort");
    // It names one file, so the editor's own save was no change.
    desk.comes_to_see("Reloaded commands/guard.ron from disk");
    desk.shortcut(Key::Z);
    desk.sees("Command Attack");
    desk.sees("Command Escort");
    desk.shortcut(Key::Z);
    desk.sees("There is nothing to undo");
    assert!(desk.saved(GUARD).contains("Escort"));
}

#[test]
fn a_step_that_a_reload_has_overtaken_is_not_undone_by_half() {
    let mut desk = Desk::new("starter");
    desk.fill("Name", "Sortie");
    desk.shortcut(Key::N);
    desk.type_text("Wave");
    desk.click("Create");
    desk.shortcut(Key::S);
    rewrite(&desk, "actors/soldier.ron", "\"Soldier\"", "\"Trooper\"");
    desk.comes_to_see("Actor kind Trooper");
    desk.shortcut(Key::Z);
    assert!(desk.has("Command Wave") && !desk.has("Command Sortie"));
    desk.shortcut(Key::Z);
    desk.sees("There is nothing to undo");
}

#[test]
fn an_icon_reloads_unless_it_is_broken() {
    let mut desk = Desk::new("outpost");
    use_icon(&mut desk, "bolt.svg", ICON.as_bytes());
    desk.shortcut(Key::S);
    fs::write(desk.path("icons/bolt.svg"), &ICON[..20]).unwrap();
    desk.comes_to_see("1 file broken on disk");
    desk.sees("No problems");
    fs::write(desk.path("icons/bolt.svg"), ICON.replace("red", "blue")).unwrap();
    desk.comes_to_see("Reloaded icons/bolt.svg");
    fs::remove_file(desk.path("icons/bolt.svg")).unwrap();
    desk.until("a problem", |desk| !desk.has("No problems"));
}

#[test]
fn a_conflict_can_keep_the_edits() {
    let mut desk = in_conflict();
    desk.click("Use only my version");
    assert!(desk.saved(ATTACK).contains("Smite"));
}

#[test]
fn a_conflict_can_take_the_disk_and_undo_brings_the_edits_back() {
    let mut desk = in_conflict();
    desk.click("Use the version on disk");
    desk.sees("Command Theirs");
    desk.sees("Outpost · saved");
    desk.shortcut(Key::Z);
    desk.sees("Command Smite");
    desk.sees("1 unsaved change");
}

#[test]
fn a_conflict_that_is_put_off_stops_a_save_and_ends_with_the_edits() {
    let mut desk = in_conflict();
    desk.click("Decide later");
    assert!(desk.saved(ATTACK).contains("Theirs"));
    desk.click("Decide later");
    desk.click("1 file changed on disk");
    desk.click("Decide later");
    desk.shortcut(Key::Z);
    desk.comes_to_see("Command Theirs");
    desk.sees("Outpost · saved");
}

#[test]
fn a_half_written_file_loses_nothing() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    let whole = fs::read_to_string(desk.path(GUARD)).unwrap();
    for file in [ATTACK, GUARD] {
        fs::write(desk.path(file), &whole[..40]).unwrap();
    }
    desk.comes_to_see("2 files broken on disk");
    assert!(!desk.has(QUESTION));
    desk.sees("Command Guard");
    desk.sees("No problems");

    fs::write(desk.path(GUARD), whole.replace("\"Guard\"", "\"Escort\"")).unwrap();
    desk.comes_to_see("Command Escort");
    assert!(!desk.saved(ATTACK).contains("Smite"));
    desk.click("Use only my version");
    assert!(fs::read_to_string(desk.path(ATTACK)).unwrap().contains("Smite"));
    desk.sees("Outpost · saved");
}

#[test]
fn a_project_whose_folder_vanishes_can_be_saved_elsewhere() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    fs::rename(desk.path(""), desk.dir.path().join("moved")).unwrap();
    desk.comes_to_see("was moved or removed");
    desk.click("Save to another folder…");
    let copy = desk.dir.path().join("copy");
    desk.answer_path(copy.clone());
    desk.sees("Outpost · saved");
    assert!(fs::read_to_string(copy.join(ATTACK)).unwrap().contains("Smite"));
    assert!(copy.join(GUARD).exists() && !desk.path("").exists());
}

#[test]
fn a_vanished_folder_may_come_back_or_be_written_again() {
    let mut desk = Desk::new("outpost");
    let (root, away) = (desk.dir.path().join("project"), desk.dir.path().join("moved"));
    fs::rename(&root, &away).unwrap();
    desk.comes_to_see("was moved or removed");
    fs::rename(&away, &root).unwrap();
    desk.comes_to_see("Outpost · saved");

    fs::rename(&root, &away).unwrap();
    desk.comes_to_see("was moved or removed");
    desk.click("Not now");
    assert!(is_close_refused(&mut desk));
    desk.click("Cancel");
    desk.click("The folder is lost");
    desk.click("Write it there again");
    rewrite(&desk, GUARD, "\"Guard\"", "\"Escort\"");
    desk.comes_to_see("Command Escort");
    desk.sees("Outpost · saved");
}

#[test]
fn undo_brings_back_given_up_edits_and_removed_files_after_later_reloads() {
    let mut desk = in_conflict();
    desk.click("Use the version on disk");
    rewrite(&desk, ATTACK, "Theirs", "Later");
    desk.comes_to_see("Command Later");
    fs::remove_file(desk.path(GUARD)).unwrap();
    desk.until("it to go", |desk| !desk.shows("Command Guard"));
    (0..3).for_each(|_| desk.shortcut(Key::Z));
    desk.sees("Command Guard");
    desk.sees("Command Smite");
}

#[test]
fn the_last_good_version_of_a_broken_file_can_be_saved() {
    let mut desk = Desk::new("outpost");
    fs::write(desk.path(GUARD), "Comm").unwrap();
    desk.comes_to_see("1 file broken on disk");
    desk.click("1 file broken on disk");
    desk.click("Save the last good versions");
    assert!(fs::read_to_string(desk.path(GUARD)).unwrap().contains("\"Guard\""));
}

#[test]
fn closing_asks_about_the_last_good_version_of_a_broken_file() {
    let mut desk = Desk::new("outpost");
    fs::write(desk.path(GUARD), "Comm").unwrap();
    desk.comes_to_see("1 file broken on disk");
    desk.fill("Name", "Smite");
    assert!(is_close_refused(&mut desk));
    desk.sees("Command Guard (broken on disk)");

    // Saving the edits is no answer about the other file.
    desk.click("Save");
    assert_eq!(fs::read_to_string(desk.path(GUARD)).unwrap(), "Comm");
    desk.sees("Leave them broken");
    desk.click("Cancel");
    assert!(is_close_refused(&mut desk));
    desk.click("Save the last good versions");
    assert!(fs::read_to_string(desk.path(GUARD)).unwrap().contains("\"Guard\""));
    assert!(!is_close_refused(&mut desk));
}

#[test]
fn merging_keeps_the_edit_that_contradicts_the_disk_and_all_else_from_the_disk() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    rewrite(&desk, ATTACK, "\"Attack\"", "\"Theirs\", endless: true");
    desk.comes_to_see("Name: Smite in ours, Theirs in theirs");
    desk.click("Merge both");
    let text = desk.saved(ATTACK);
    assert!(text.contains("Smite") && text.contains("endless: true"), "{text}");
}

#[test]
fn a_conflict_says_that_the_file_was_removed() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    fs::remove_file(desk.path(ATTACK)).unwrap();
    desk.comes_to_see("removed from the disk");
}
