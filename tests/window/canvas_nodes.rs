//! Changing a node's type, disabling, extracting, and wires that are refused.

use egui::{Event, Key, Modifiers, PointerButton};

use crate::canvas_hands::{TREE, desk_with, desk_with_behavior};
use crate::desk::{Desk, assert_in_order};

const DRILL: &str = "trees/drill.ron";
const WAIT: &str = r#"(action: "wait", with: {"seconds": Var("reach")})"#;

#[test]
fn a_new_type_keeps_the_children_or_is_refused() {
    let mut desk = desk_with_behavior(
        "root: (id: 1, node: Sequence, children: [(id: 2, node: Condition(Always)),
            (id: 3, node: Timeout(Number(7)), children: [(id: 4, node: Condition(Never))])])",
    );
    desk.pick_for("Node Sequence", "Change type");
    desk.search("Invert");
    desk.sees("A decorator takes one child");
    desk.click("Change type");
    desk.search("Fallback");
    desk.click("Node Timeout");
    desk.tap(Key::T);
    desk.search("Delay");
    assert_in_order(&desk.saved(DRILL), &["Fallback", "id: 2", "Delay(Number(7", "id: 4"]);
}

#[test]
fn the_type_of_a_state_is_how_it_selects() {
    let mut desk = Desk::new("outpost");
    desk.pick_for("Node Fight", "Change type");
    desk.click("Pick A child at random");
    assert_in_order(&desk.saved(TREE), &["Fight", "select: AtRandom", "Wind up", "Strike"]);
}

#[test]
fn a_disabled_state_is_saved_and_not_checked() {
    let mut desk = desk_with(
        r#"(name: "R", children: [(name: "A", enter_when: Var("nothing")), (name: "B")])"#,
    );
    desk.sees("1 error");
    desk.pick_for("Node A", "Disable nodes");
    desk.sees("No problems");
    assert_in_order(&desk.saved(TREE), &[r#""A""#, "disabled: true", r#""B""#]);
    assert!(desk.has("Enable nodes"));
    desk.click("Disabled");
    desk.sees("1 error");

    desk.click("Node R");
    desk.tap(Key::D);
    desk.sees("Select a node other than the root");
}

#[test]
fn a_state_is_extracted_with_its_variables_in_one_step() {
    let mut desk = Desk::new("outpost");
    let before = desk.saved(TREE);
    desk.pick_for("Node Fight", "Extract to a linked tree");
    desk.sees("No problems");
    let saved = desk.saved(TREE);
    assert!(saved.contains(r#"link: (tree: "fight", with: {"damage": Var("damage")})"#), "{saved}");
    assert!(!saved.contains("Strike"));
    let parts =
        [r#""damage": Number(10"#, "hold_tag", "Wind up", "Strike", "to: Succeed", "to: Fail"];
    assert_in_order(&desk.saved("trees/fight.ron"), &parts);
    desk.shortcut(Key::Z);
    assert_eq!(desk.saved(TREE), before);
    assert!(!desk.path("trees/fight.ron").exists());
}

#[test]
fn a_state_that_needs_its_tree_is_not_extracted() {
    let set = r#"(action: "set_variable", with: {"variable": Text("reach"), "to": Number(1)})"#;
    let cases = [
        (
            format!("actions: [{WAIT}], transitions: [(on: Failed, to: Fail)]"),
            "ends the whole tree",
        ),
        (
            format!(r#"actions: [{WAIT}], transitions: [(on: Failed, to: State("R"))]"#),
            "would cross",
        ),
        (format!("actions: [{WAIT}], enter_when: Never"), "none of its children can start"),
        (format!("actions: [{set}]"), "sets the variable “reach”"),
        (format!("actions: [{WAIT}], utility: EventMagnitude"), "reads the last event"),
        (String::new(), "would succeed at once"),
    ];
    for (fields, why) in cases {
        let mut desk = desk_with(&format!(
            r#"(name: "R", actions: [{WAIT}], children: [(name: "A", children: [(name: "B", {fields})])])"#
        ));
        desk.click("Node A");
        desk.tap(Key::E);
        desk.sees(why);
        desk.sees("Outpost · saved");
    }
}

#[test]
fn a_behavior_branch_is_extracted_unless_its_variable_changes_under_it() {
    let mut desk = desk_with_behavior(&format!(
        r#"variables: {{"reach": Number(2), "roll": Number(0)}}, evaluators: {{"roll": Random(Number(0), Number(1))}},
        root: (id: 1, node: Sequence, children: [
            (id: 2, name: "Luck", node: Condition(Chance(Var("roll")))),
            (id: 3, name: "Rest", node: ForceSuccess, children: [(id: 4, node: Action({WAIT}))]),
        ])"#
    ));
    desk.pick_for("Node Luck", "Extract to a linked tree");
    desk.sees("“roll” can change while it runs");
    desk.click("Node Rest");
    desk.click("Extract to a linked tree");
    assert!(
        desk.saved(DRILL).contains(r#"Subtree((tree: "rest", with: {"reach": Var("reach")}))"#)
    );
    assert_in_order(
        &desk.saved("trees/rest.ron"),
        &[r#""reach": Number(2"#, "ForceSuccess", "wait"],
    );
    desk.sees("No problems");
}

#[test]
fn a_branch_with_no_name_is_named_after_its_tree_when_it_is_extracted() {
    let mut desk = desk_with_behavior(
        "root: (id: 1, node: ForceSuccess, children: [
            (id: 2, node: Sequence, children: [(id: 3, node: Condition(Never))])])",
    );
    desk.pick_for("Node Sequence", "Extract to a linked tree");
    desk.sees("Moved the branch to the tree “Drill sequence”");
    assert!(desk.has("Tree Drill sequence"));
}

#[test]
fn an_illegal_wire_says_why_before_it_is_dropped() {
    let mut desk = Desk::new("outpost");
    desk.pick_for("Node Lost sight", "Unwire");
    let before = desk.saved(TREE);
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let (from, to) = (desk.at("Transition handle of Strike"), desk.at("Node Lost sight"));
    desk.point_at(from);
    desk.harness.event(button(from, true));
    desk.point_at(from.lerp(to, 0.5));
    desk.point_at(to);
    desk.sees("a state that is not wired in");
    desk.harness.event(button(to, false));
    desk.settle();
    desk.sees("a state that is not wired in");
    assert_eq!(desk.saved(TREE), before);
}

#[test]
fn the_keyboard_walks_the_tree_and_adds_to_it() {
    let mut desk = Desk::new("outpost");
    desk.point_at(desk.empty_spot());
    [Key::ArrowDown, Key::ArrowDown, Key::ArrowRight, Key::ArrowDown, Key::ArrowRight, Key::R]
        .into_iter()
        .for_each(|key| desk.tap(key));
    desk.search("Succeed");
    assert_in_order(&desk.saved(TREE), &["Wind up", "to: Succeed", r#"name: "Strike""#]);
    let before = desk.at("Node Wind up");
    desk.press(Modifiers::SHIFT, Key::ArrowDown);
    assert!(desk.at("Node Wind up").y > before.y + 15.0);
}
