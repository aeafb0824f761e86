//! What the steps of "A harvester" in `docs/guide/recipes.md` rest on.

use std::path::Path;

use egui::{Key, Modifiers};

use crate::desk::{Desk, assert_in_order, make_project};

/// A new command, with the variable `tree` for the nearest other actor.
fn with_harvest() -> Desk {
    let mut desk = Desk::new("starter");
    desk.shortcut(Key::N);
    desk.type_text("Harvest");
    desk.click("Create");
    desk.click("Tree variables");
    desk.click("Add variable");
    desk.search("Actor");
    desk.enter("tree");
    desk.click("tree: nobody");
    desk.search("nearest");
    desk
}

fn add_state(desk: &mut Desk, action: &str) {
    desk.click("Node Harvest");
    desk.click("Add node");
    desk.search(action);
}

fn press_on_canvas(desk: &mut Desk, key: Key) {
    desk.point_at(desk.at("Node Harvest"));
    desk.press(Modifiers::NONE, key);
}

#[test]
fn a_state_that_is_lifted_from_under_its_only_parent_comes_after_it() {
    let mut desk = with_harvest();
    add_state(&mut desk, "move to");
    desk.click("Add node");
    desk.search("wait");
    desk.drag_between("Parent socket of Wait", "Node Harvest");
    assert!(desk.at("Node Move to").x < desk.at("Node Wait").x);
    assert_eq!(desk.at("Node Move to").y, desk.at("Node Wait").y);
}

#[test]
fn a_search_is_built_once_and_passes_over_the_unit() {
    let mut desk = with_harvest();
    desk.click("Add a tag to tree, with");
    desk.search("Resource.Tree");
    desk.click("Add evaluator");
    desk.click("Pick tree");
    let search = [r#""tree": First("#, r#"has: ["Resource.Tree"]"#, r#"lacks: ["Relation.Self"]"#];
    let parts = [&[r#""tree": Nobody"#, "evaluators"], &search[..]].concat();
    assert_in_order(&desk.saved("trees/harvest.ron"), &parts);
}

#[test]
fn conditions_are_found_by_name_joined_and_copied() {
    let mut desk = with_harvest();
    add_state(&mut desk, "walks");
    desk.click("Add a condition to Enter when");
    desk.search("compare sight");
    desk.click("Add another condition to Enter when");
    desk.search("tree exists");
    desk.click("Enter when: all of");
    desk.click("Pick Copy this");
    add_state(&mut desk, "Wait");
    desk.click("Add a condition to Enter when");
    desk.search("Paste");
    let both = ["All(", r#"Attribute(Unit, "sight")"#, r#"Exists(Var("tree"))"#];
    let parts = [&both[..], &["move_to"], &both, &["wait"]].concat();
    assert_in_order(&desk.saved("trees/harvest.ron"), &parts);
}

#[test]
fn an_amount_to_hand_over_starts_as_the_units() {
    let mut desk = with_harvest();
    add_state(&mut desk, "Change attribute");
    desk.click("Change what By is");
    desk.search("damage");
    assert!(desk.saved("trees/harvest.ron").contains(r#""by": Attribute(Unit, "damage")"#));
}

#[test]
fn a_new_state_is_named_from_the_toolbar_and_led_on_from_the_inspector() {
    let mut desk = with_harvest();
    add_state(&mut desk, "Wait");
    desk.point_at(desk.at("Add node"));
    desk.press(Modifiers::NONE, Key::F2);
    desk.enter("Rest");
    assert!(desk.has("Node Rest"));

    desk.point_at(desk.at("Add a condition to Enter when"));
    desk.press(Modifiers::NONE, Key::Delete);
    desk.press(Modifiers::NONE, Key::R);
    desk.search("Say");
    assert!(desk.has("Node Rest") && desk.has("Node Say"));
}

#[test]
fn siblings_are_grouped_and_named_from_the_canvas() {
    let mut desk = with_harvest();
    ["Wait", "Say", "Heal"].into_iter().for_each(|action| add_state(&mut desk, action));
    desk.click("Node Say");
    desk.click_at(desk.at("Node Heal"), egui::PointerButton::Primary, Modifiers::SHIFT);
    press_on_canvas(&mut desk, Key::G);
    press_on_canvas(&mut desk, Key::F2);
    desk.enter("Rest");
    let parts = [r#""Wait""#, r#""Rest", children"#, r#""Say""#, r#""Heal""#];
    assert_in_order(&desk.saved("trees/harvest.ron"), &parts);

    desk.click("Node Wait");
    desk.click_at(desk.at("Node Heal"), egui::PointerButton::Primary, Modifiers::SHIFT);
    press_on_canvas(&mut desk, Key::G);
    desk.sees("Only nodes that have the same parent can be grouped");
}

#[test]
fn a_kept_test_expects_the_attributes_that_changed() {
    let mut desk = with_harvest();
    add_state(&mut desk, "Change attribute");
    desk.click("Transition handle of Change attribute");
    desk.click("Pick Succeed");
    desk.click("Order Harvest");
    desk.step(2);
    desk.go_to("Keep as test");
    desk.click("Keep");
    let expected = [r#"Attribute(Actor("Captain"), "health")"#, "Equal", "Number(101"];
    assert_in_order(&desk.saved("scenarios/first_orders_test.ron"), &expected);
}

#[test]
fn why_tells_how_an_order_can_outlive_its_target() {
    let mut desk = Desk::new("starter");
    desk.shortcut(Key::N);
    desk.type_text("Harvest");
    desk.click("Actor");
    desk.click("Create");
    add_state(&mut desk, "Remove");
    desk.click("Order Harvest");
    desk.click("Actor Bandit");
    desk.step(2);
    desk.click(&desk.label_starting("Why"));
    desk.sees("The target of Harvest is gone. To carry on without it");
}

#[test]
fn a_breakpoint_is_remembered_for_its_project_alone() {
    let home = tempfile::tempdir().unwrap();
    let [one, other, state] = ["one", "other", "state"].map(|name| home.path().join(name));
    [&one, &other].into_iter().for_each(|project| make_project(project, "starter"));
    let breakpoints_of = |project: &Path| {
        let mut desk = Desk::start(Some(project), &state);
        desk.click("Timeline");
        desk.click("Breakpoints");
        desk
    };
    let mut desk = Desk::start(Some(&one), &state);
    desk.click("Node Engage");
    desk.press(Modifiers::NONE, Key::F9);
    drop(desk);

    let remove = "Remove the breakpoint on Attack-move › Engage";
    assert!(!breakpoints_of(&other).has(remove));
    breakpoints_of(&one).click(remove);
    assert!(!breakpoints_of(&one).has(remove));
}

#[test]
fn a_tag_is_found_by_its_name_and_a_blank_one_opens_its_menu() {
    let mut desk = with_harvest();
    add_state(&mut desk, "Wait");
    desk.click("Add a condition to Enter when");
    desk.search("lacks hidden");
    desk.click("Add another condition to Enter when");
    desk.search("Has a tag");
    desk.enter("Status.Laden");
    desk.click("Add action");
    desk.search("Add tag");
    desk.enter("Status.Weary");
    let parts =
        ["Not(HasTag(", "Status.Hidden", "HasTag(", "Status.Laden", "add_tag", "Status.Weary"];
    assert_in_order(&desk.saved("trees/harvest.ron"), &parts);
}

#[test]
fn a_long_line_of_a_node_wraps_and_is_not_cut() {
    let mut desk = with_harvest();
    add_state(&mut desk, "Wait");
    add_state(&mut desk, "Damage an area");
    assert!(desk.at("Node Damage an area").y > desk.at("Node Wait").y + 5.0);
    assert!(!desk.cut_texts().iter().any(|text| text.contains("Hostile")));
}

#[test]
fn trying_a_command_lays_out_the_objects_that_it_searches_for() {
    let mut desk = with_harvest();
    desk.click("Add a tag to tree, with");
    desk.search("Object.Tree");
    desk.click("Add to Actor kinds");
    desk.type_text("Tree");
    desk.click("Object");
    desk.click("Create");
    desk.click("Command Harvest");
    desk.click("Try");
    assert!(desk.has("Actor Tree 4"));
    desk.click("Edit the scene");
    desk.sees("Playing: Harvest practice");
    assert!(desk.has("Placed Tree 4"));
    assert!(desk.saved("scenarios/harvest_practice.ron").contains(r#"map: "harvest_practice""#));
}

#[test]
fn a_trial_starts_over_only_for_a_kind_that_it_lays_out() {
    let mut desk = with_harvest();
    desk.click("Add a tag to tree, with");
    desk.search("Object.Tree");
    desk.click("Command Harvest");
    desk.click("Try");
    desk.step(20);
    let played = desk.clock();
    for (kind, goes_on) in [("Rock", true), ("Tree", false)] {
        desk.click("Add to Actor kinds");
        desk.type_text(kind);
        desk.click("Object");
        desk.click("Create");
        assert_eq!(desk.clock() == played, goes_on, "after {kind}");
    }
    assert!(desk.has("Actor Tree 4"));
}

#[test]
fn why_leads_to_the_evaluator_that_found_nobody() {
    let mut desk = with_harvest();
    desk.click("Add a tag to tree, with");
    desk.search("Object.Tree");
    desk.pick_in("Add evaluator", "tree");
    add_state(&mut desk, "Work");
    desk.pick_in("On: Target", "tree");
    desk.click("Transition handle of Work");
    desk.click("Pick Fail");
    desk.click("Order Harvest");
    desk.step(2);
    desk.click(&desk.label_starting("Why"));
    desk.click_first("Show in Harvest");
    assert!(desk.at("Shown: tree").y > desk.at("Add variable").y);
}
