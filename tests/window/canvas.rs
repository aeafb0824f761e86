use egui::{Key, Modifiers};

use crate::desk::{Desk, assert_in_order};

const TREE: &str = "trees/attack.ron";

#[test]
fn a_wire_reparents_a_state_and_a_cycle_is_refused() {
    let mut desk = Desk::new("outpost");
    desk.drag_between("Child socket of Wind up", "Node Fight");
    desk.sees("cannot be a child of itself");
    desk.sees("Outpost · saved");

    desk.drag_between("Parent socket of Lost sight", "Node Close in");
    assert_in_order(
        &desk.saved(TREE),
        &[r#"name: "Fight""#, r#"name: "Close in""#, "children", r#"name: "Lost sight""#],
    );
}

#[test]
fn dragging_a_state_past_its_sibling_reorders_them_and_tidying_keeps_that() {
    let mut desk = Desk::new("outpost");
    desk.drag_by("Node Wind up", [560.0, 0.0]);
    assert_in_order(&desk.saved(TREE), &[r#"name: "Strike""#, r#"name: "Wind up""#]);
    assert!(desk.path("trees/attack.layout.ron").exists());

    desk.click("Tidy the layout");
    assert_in_order(&desk.saved(TREE), &[r#"name: "Strike""#, r#"name: "Wind up""#]);
    assert!(!desk.path("trees/attack.layout.ron").exists());
}

#[test]
fn moving_a_state_changes_only_the_layout() {
    let mut desk = Desk::new("outpost");
    let before = desk.saved(TREE);
    desk.drag_by("Node Strike", [40.0, 60.0]);
    assert_eq!(desk.saved(TREE), before);
    assert!(desk.saved("trees/attack.layout.ron").contains("Strike"));
}

#[test]
fn deleting_takes_the_transitions_along_and_undoing_brings_all_back() {
    let mut desk = Desk::new("outpost");
    let before = desk.saved(TREE);
    desk.click("Node Fight");
    desk.point_at(desk.at("Ground"));
    desk.press(Modifiers::NONE, Key::Delete);
    assert!(desk.has("Node Fight"), "Delete counts only over the canvas");

    desk.point_at(desk.at("Node Fight"));
    desk.press(Modifiers::NONE, Key::Delete);
    assert!(!desk.saved(TREE).contains(r#""Fight""#));
    desk.shortcut(Key::Z);
    assert_eq!(desk.saved(TREE), before);
}

#[test]
fn deleting_a_transition_leaves_its_state() {
    let mut desk = Desk::new("outpost");
    let before = desk.saved(TREE);
    desk.click("Transition 2 of Close in");
    desk.press(Modifiers::NONE, Key::Delete);
    let after = desk.saved(TREE);
    assert!(desk.has("Node Close in"));
    assert_eq!(after.matches("to: Fail").count(), before.matches("to: Fail").count() - 1);
}

#[test]
fn renaming_a_state_is_one_step_and_its_transitions_follow() {
    let mut desk = Desk::new("outpost");
    desk.click("Node Fight");
    desk.fill("Name", "Close in for the kill");
    desk.click("Node Strike");
    assert!(desk.saved(TREE).contains(r#"to: State("Close in for the kill")"#));
    desk.shortcut(Key::Z);
    desk.sees("Node Fight");
}

#[test]
fn a_transition_is_dragged_out_and_given_a_condition() {
    let mut desk = Desk::new("outpost");
    desk.drag_between("Transition handle of Strike", "Node Close in");
    desk.click("Add a condition to If");
    desk.search("Target is in range");
    desk.click("If: ≤");
    desk.click("Pick >");
    let wanted =
        r#"when: Compare(Distance(Unit, Target), Above, Number(1.5)), to: State("Close in")"#;
    assert!(desk.saved(TREE).contains(wanted));
}

#[test]
fn a_loose_node_is_saved_and_can_become_the_root_of_a_behavior_tree() {
    let mut desk = Desk::new("outpost");
    desk.click("New asset");
    desk.click("Pick Tree");
    desk.type_text("Lookout");
    desk.click("Behavior tree");
    desk.click("Create");
    desk.sees("1 error");
    desk.click("Add node");
    desk.search("Wait");
    desk.click("Add node");
    desk.search("Condition");
    desk.drag_between("Parent socket of Wait", "Node Condition");
    desk.sees("A leaf takes no children");

    let empty = desk.at("Node Sequence") - egui::vec2(330.0, 120.0);
    desk.click_at(empty, egui::PointerButton::Secondary, Modifiers::NONE);
    desk.search("Repeat forever");
    assert_in_order(
        &desk.saved("trees/lookout.ron"),
        &["Sequence", "wait", "loose", "RepeatForever"],
    );

    desk.drag_between("Child socket of Repeat forever", "Node Sequence");
    assert_in_order(
        &desk.saved("trees/lookout.ron"),
        &["root", "RepeatForever", "Sequence", "wait"],
    );
    desk.sees("No problems");
}

#[test]
fn the_selection_follows_its_node_through_an_undo() {
    let mut desk = Desk::new("outpost");
    desk.click("Node Lost sight");
    desk.click("Move later");
    desk.shortcut(Key::Z);
    desk.click("Delete nodes");
    assert!(desk.has("Node Fight") && !desk.has("Node Lost sight"));
}

#[test]
fn a_tap_within_one_frame_selects_a_node() {
    let mut desk = Desk::new("outpost");
    desk.click("Node Lost sight");
    let (pos, button, modifiers) =
        (desk.at("Node Close in"), egui::PointerButton::Primary, Modifiers::NONE);
    desk.point_at(pos);
    let tap =
        [true, false].map(|pressed| egui::Event::PointerButton { pos, button, pressed, modifiers });
    desk.harness.input_mut().events.extend(tap);
    desk.settle();
    desk.press(Modifiers::NONE, Key::Delete);
    assert!(desk.has("Node Lost sight") && !desk.has("Node Close in"));
}
