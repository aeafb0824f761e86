//! Tabs, two views side by side, going back, and panels that suit the world.

use egui::{Key, Modifiers};

use crate::desk::Desk;

fn tabs(desk: &Desk) -> Vec<String> {
    desk.labels().iter().filter_map(|it| it.strip_prefix("Tab ").map(str::to_owned)).collect()
}

#[test]
fn a_tab_stays_once_it_is_edited_and_the_history_leads_back() {
    let mut desk = Desk::new("skirmish");
    desk.go_to("Charge command");
    desk.fill("Hotkey", "Q");
    desk.go_to("Rally command");
    desk.go_to("Patrol command");
    assert_eq!(tabs(&desk), ["Command Charge", "Command Patrol"]);
    desk.press(Modifiers::ALT, Key::ArrowLeft);
    assert_eq!(tabs(&desk), ["Command Charge", "Command Rally"]);
    desk.click("Go forward");
    desk.sees("Patrol tree");
    desk.shortcut(Key::W);
    desk.sees("Charge tree");
    assert_eq!(tabs(&desk), [""; 0]);
}

#[test]
fn two_trees_are_edited_side_by_side() {
    let mut desk = Desk::new("skirmish");
    desk.go_to("Execute tree");
    desk.go_to("Guard tree");
    desk.shortcut(Key::Backslash);
    assert!(desk.at("Node Execute").x < desk.at("Node Guard").x);
    desk.click("Node Execute");
    desk.fill("Notes", "On the left");
    assert!(desk.at("Node Execute").x < desk.at("Node Guard").x);
    assert!(desk.saved("trees/execute.ron").contains("On the left"));
    desk.click("Close the view of Tree Execute");
    assert!(desk.has("Node Guard") && !desk.has("Node Execute"));
}

#[test]
fn the_palette_finds_attributes_variables_and_any_text() {
    let mut desk = Desk::new("skirmish");
    desk.shortcut(Key::K);
    desk.type_text("order buys a");
    desk.comes_to_see("Pick Tree Attack › Strike › notes: “…");
    desk.press(Modifiers::NONE, Key::Enter);
    desk.sees("Attack tree");
    for (words, row) in
        [("morale attribute", "Pick morale"), ("chase variable", "Pick Attack › chase")]
    {
        desk.shortcut(Key::K);
        desk.type_text(words);
        assert!(desk.has(row), "{row}");
        desk.press(Modifiers::NONE, Key::Escape);
    }
}

#[test]
fn colony_panels_are_there_only_with_workers_and_a_panel_can_fill_the_window() {
    assert!(Desk::new("colony").has("Task weights"));
    let mut desk = Desk::new("skirmish");
    assert!(!desk.has("Task weights") && !desk.has("Preferences"));
    desk.click("Enlarge the Map panel");
    assert!(desk.has("Ground") && !desk.has("Canvas"));
    desk.click("Restore the Map panel");
    assert!(desk.has("Canvas"));
}
