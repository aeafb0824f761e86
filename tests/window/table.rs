//! The table of numbers, and kinds that inherit.

use std::fs;

use egui::{Event, Key, Modifiers};

use crate::card::playing;
use crate::desk::Desk;

fn table() -> Desk {
    let mut desk = playing("stances");
    desk.go_to("Table of numbers");
    desk.fill("Filter rows", "person");
    desk
}

#[test]
fn one_entry_changes_all_selected_cells_as_one_undo_step() {
    let mut desk = table();
    desk.drag_between("Peasant, health: 100, inherited", "Person, speed: 3, inherited");
    desk.type_text("*1.5");
    desk.press(Modifiers::NONE, Key::Enter);
    let cells = ["Person, speed: 4.5", "Person, health: 150", "Soldier, health: 150, inherited"];
    cells.iter().for_each(|it| assert!(desk.has(it), "{it} in {:?}", desk.labels()));
    desk.shortcut(Key::Z);
    assert!(
        desk.has("Soldier, health: 100, inherited") && desk.has("Peasant, speed: 3, inherited")
    );
}

#[test]
fn a_block_is_pasted_whole_or_not_at_all_and_delete_makes_a_cell_inherit() {
    let mut desk = table();
    let paste = |desk: &mut Desk, text: &str| {
        desk.harness.event(Event::Paste(text.to_owned()));
        desk.settle();
    };
    desk.click("Peasant, health: 100, inherited");
    paste(&mut desk, "40\tfast\r\n");
    desk.sees("Nothing was pasted");
    paste(&mut desk, "40\t2,5\r\n");
    assert!(desk.saved("actors/peasant.ron").contains(r#""health": 40.0, "speed": 2.5"#));
    desk.click("Sort by health");
    assert!(desk.at("Row Peasant").y < desk.at("Row Soldier").y);
    desk.click("Sort by health");
    assert!(desk.at("Row Peasant").y > desk.at("Row Soldier").y);
    desk.click("Peasant, health: 40");
    desk.press(Modifiers::NONE, Key::Delete);
    assert!(desk.has("Peasant, health: 100, inherited"));
}

#[test]
fn a_file_shows_what_it_would_change_before_it_does() {
    let mut desk = table();
    let file = desk.path("../balance.csv");
    fs::write(&file, "Balance\nkind;health;speed\nperson;120;2,5\n").unwrap();
    desk.click("Import CSV…");
    desk.answer_path(file);
    desk.comes_to_see("Soldier: health 100 → 120, by inheritance");
    assert!(desk.has("Person, speed: 3, inherited"));
    desk.click("Apply");
    assert!(desk.has("Person, speed: 2.5"));
    desk.shortcut(Key::Z);
    assert!(desk.has("Person, health: 100, inherited"));
}

#[test]
fn a_kinds_page_overrides_an_inherited_value_and_reverts_it() {
    let mut desk = playing("stances");
    desk.go_to("Barracks");
    desk.fill_in("Queue limit", "2");
    desk.fill_in("sight", "9");
    let saved = desk.saved("actors/barracks.ron");
    assert!(saved.contains("queue_limit: 2") && saved.contains(r#""sight": 9.0"#), "{saved}");
    desk.click("Revert Queue limit");
    assert!(!desk.saved("actors/barracks.ron").contains("queue_limit"));
}
