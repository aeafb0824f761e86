//! The steps of "Riflemen and towers", "Removing the fallen" and "Day and night" in
//! `docs/guide/recipes.md`.

use egui::{Key, Modifiers, Shape};

use crate::desk::Desk;

const FOE: &str = "first(find(unit, reach, has: [Relation.Hostile, Status.Alive], when: clear_line(unit, candidate)))";

#[test]
fn an_idle_rifleman_waits_for_a_foe_and_shoots() {
    let mut desk = Desk::new("starter");
    desk.shortcut(Key::N);
    desk.type_text("Overwatch");
    desk.click("Create");
    desk.click("Not meant to end");
    desk.click("Tree variables");
    desk.pick_in("Add variable", "Actor");
    desk.enter("foe");
    desk.click("foe: nobody");
    desk.search(FOE);
    desk.pick_in("Add evaluator", "foe");
    desk.pick_in("Add node", "Run command");
    desk.pick_in("Target: Target", "foe");
    desk.pick_in("Add a condition to Enter when", "foe exists");
    desk.click("Node Overwatch");
    desk.pick_in("Add node", "Wait until");
    desk.pick_in("That: always", "foe exists");
    desk.click("Actor kind Soldier");
    desk.pick_in("When idle: Stop", "Overwatch");
    desk.fill_in("reach", "2");
    desk.step(3);
    desk.click("Tree Overwatch");
    desk.click("Run command could not start");
    desk.comes_to_see("tiles away, not within 2");
    desk.click("Actor kind Soldier");
    desk.fill_in("reach", "14");
    desk.sees("No problems");
    desk.step(20);
    desk.sees("Escort health −10");
}

#[test]
fn an_evaluator_that_is_added_before_its_search_gets_a_warning() {
    let mut desk = Desk::new("starter");
    desk.click("Tree Move");
    desk.click("Tree variables");
    desk.pick_in("Add variable", "Actor");
    desk.enter("foe");
    desk.pick_in("Add evaluator", "foe");
    desk.click("1 warning");
    desk.sees("sets foe to itself");
}

#[test]
fn a_brain_has_the_fallen_removed() {
    let mut desk = Desk::new("starter");
    desk.shortcut(Key::N);
    desk.type_text("Fall");
    desk.pick_in("Inherits from: Unit order", "None");
    desk.click("Create");
    desk.pick_in("Add node", "Remove");
    desk.pick_in("Actor: Target", "Unit");
    desk.click("Transition handle of Remove");
    desk.click("Pick Succeed");
    desk.click("Actor kind Soldier");
    desk.pick_in("Brain: None", "new");
    desk.enter("Mortal");
    desk.pick_in("Add node", "Issue order");
    desk.click("1 warning");
    desk.sees("needs a target, and this order has none");
    desk.pick_in("Command: Attack", "Fall");
    desk.pick_in("Add a condition to Enter when", "Lacks Status.Alive");
    desk.sees("No problems");
    desk.sees("Actor Bandit");
    desk.step(310);
    assert!(!desk.shows("Actor Bandit"));
}

#[test]
fn a_director_spawns_raiders_at_a_place_that_is_picked_on_the_map() {
    let mut desk = Desk::new("starter");
    desk.go_to("New actor kind");
    desk.type_text("Horde");
    desk.click("Group");
    desk.click("Create");
    desk.pick_in("Brain: None", "new");
    desk.enter("Raids");
    desk.pick_in("Add node", "Spawn");
    desk.pick_in("At: Unit", "A fixed location");
    desk.click("Pick At on the map");
    desk.point_at(desk.at("Placed Sentry"));
    assert!(!desk.has("New terrain"));
    desk.press(Modifiers::NONE, Key::Escape);
    assert!(desk.has("Ground") && !desk.has("Placed Sentry"));
    desk.click("Pick At on the map");
    desk.click("Placed Sentry");
    let tree = desk.saved("trees/raids.ron");
    assert!(tree.contains(r#"Kind("soldier")"#) && tree.contains("Location(2.0, 10.0)"), "{tree}");
}

#[test]
fn selecting_a_node_of_a_tree_that_is_left_over_goes_to_its_tab() {
    let mut desk = Desk::new("starter");
    desk.go_to("Project settings");
    assert!(!desk.shows("Tab Tree Attack-move"));
    desk.click("Node Engage");
    desk.fill_in("Name", "Fight");
    desk.go_to("Project settings");
    desk.sees("Tab Tree Attack-move");
}

#[test]
fn a_tree_that_is_left_over_is_dimmed_with_its_nodes() {
    let is_veiled = |desk: &Desk| {
        let mut shapes = desk.harness.output().shapes.iter().map(|it| &it.shape);
        let title = shapes.find_map(|shape| match shape {
            Shape::Text(text) if text.galley.text() == "Press on" => Some(text.pos),
            _ => None,
        });
        let title = title.unwrap();
        shapes.any(|shape| {
            matches!(shape, Shape::Rect(it) if it.rect.contains(title) && it.fill.a() > 100)
        })
    };
    let mut desk = Desk::new("starter");
    assert!(!is_veiled(&desk));
    desk.go_to("Project settings");
    assert!(is_veiled(&desk));
}

#[test]
fn a_new_building_is_alive_and_so_can_run_a_units_command() {
    let mut desk = Desk::new("starter");
    desk.go_to("New actor kind");
    desk.type_text("Tower");
    desk.click("Building");
    desk.click("Create");
    assert!(desk.saved("actors/tower.ron").contains("Status.Alive"));
}
