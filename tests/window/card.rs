//! Production, the smart order, switches, autocast and balancing, in the Stronghold sample.

use std::fs;

use egui::{Event, Key, Modifiers, PointerButton};

use crate::desk::{Desk, assert_in_order};

pub fn playing(scenario: &str) -> Desk {
    Desk::prepared("stronghold", |project| {
        let file = project.join("project.ron");
        fs::write(&file, fs::read_to_string(&file).unwrap().replace("the_siege", scenario))
            .unwrap();
    })
}

fn right_click(desk: &mut Desk, label: &str) {
    desk.click_at(desk.at(label), PointerButton::Secondary, Modifiers::NONE);
}

#[test]
fn clicks_queue_units_until_the_gold_is_gone_and_a_click_on_one_cancels_it() {
    let mut desk = playing("the_siege");
    desk.click("Unit Hall");
    (0..5).for_each(|_| desk.click("Order Train a peasant"));
    assert!(desk.has("Cancel Train a peasant, number 4") && !desk.shows("number 5"));
    desk.hover("Order Train a peasant");
    ["Ready in 4 seconds.", "Costs 30 gold", "Needs 30 more gold"]
        .iter()
        .for_each(|it| desk.sees(it));
    desk.click("Cancel Train a peasant, number 2");
    desk.click("Order Train a peasant");
    assert!(desk.has("Cancel Train a peasant, number 4"));
    right_click(&mut desk, "Actor Mine");
    desk.sees("Hall rallies at 3, 2");
}

#[test]
fn a_right_click_gives_the_smart_order_and_holding_opens_the_wheel() {
    let mut desk = playing("the_siege");
    desk.click("Unit Peasant 1");
    desk.hover("Actor Mine");
    desk.sees("Not Attack: Target lacks Relation.Hostile");
    right_click(&mut desk, "Actor Mine");
    desk.sees("Peasant 1 is doing Gather");

    let (pos, button, modifiers) =
        (desk.at("Actor Serf 1"), PointerButton::Secondary, Modifiers::NONE);
    desk.point_at(pos);
    for pressed in [true, false] {
        desk.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
        desk.settle();
        desk.wait(0.4);
    }
    assert!(desk.has("Wheel Attack"));
    desk.sees("Peasant 1 is doing Gather");
}

#[test]
fn a_right_click_on_a_button_turns_its_autocast_off() {
    let mut desk = playing("a_priest_heals_by_itself");
    desk.click("Unit Priest");
    right_click(&mut desk, "Order Heal");
    desk.hover("Order Heal");
    desk.sees("Autocast is off");
    desk.step(30);
    desk.sees("Priest is doing Move");
}

#[test]
fn the_inspector_gives_a_command_a_price() {
    let mut desk = playing("stances");
    desk.go_to("Gather");
    desk.pick_in("Add a price", "mana");
    desk.fill_in("Refund", "75");
    let saved = desk.saved("commands/gather.ron");
    assert!(saved.contains(r#"pays: {"mana": Number(50.0)}, refund: 0.75"#), "{saved}");
}

#[test]
fn a_fight_is_solved_and_a_cell_of_a_sweep_opens_its_run() {
    let mut desk = playing("duel");
    desk.go_to("Compare settings");
    desk.pick_in("Setting to vary: Nothing but the seed", "Knight: own damage");
    desk.fill_in("Values to try", "10, 30");
    desk.fill_in("Seeds", "2");
    desk.click("Solve");
    desk.comes_to_see("\"red wins\" is");
    desk.click(&desk.label_starting("Use "));
    assert!(desk.shows("The project uses") && !desk.shows("Stale"));
    desk.click("Command Attack");
    desk.fill("Name", "Smite");
    desk.go_to("Compare settings");
    desk.sees("before the last edits");
    desk.sees("The project uses");
    desk.shortcut(Key::Z);
    desk.pick_in("Second setting: Nothing else", "Red: how many");
    desk.click("Run the comparison");
    desk.comes_to_see("red wins at 30, 4");
    desk.click(&desk.label_starting("red wins at 30, 4"));
    desk.sees("Actor Red 2 +2");
    desk.sees("Undo takes that back");
    assert!(desk.saved("scenarios/duel.ron").contains(r#""damage": 30.0"#));
    // The same run again changes nothing, so there is nothing to undo.
    desk.go_to("Compare settings");
    desk.click(&desk.label_starting("red wins at 30, 4"));
    assert!(!desk.shows("Undo takes that back"));
}

#[test]
fn a_building_is_picked_from_a_submenu_and_its_ghost_says_what_is_in_the_way() {
    let mut desk = playing("the_siege");
    desk.click("Unit Peasant 1");
    desk.click("Submenu Build");
    assert!(!desk.has("Order Move") && !desk.has("Order Build a tower"));
    desk.click("Order Build a barracks");
    desk.point_at(desk.at("Actor Mine"));
    desk.sees("Barracks does not fit at");
    let free =
        desk.at("Actor Soldier 1") + (desk.at("Actor Soldier 1") - desk.at("Actor Peasant 3"));
    desk.point_at(free);
    desk.sees("Barracks fits at");
    desk.click_at(free, PointerButton::Primary, Modifiers::NONE);
    desk.sees("Peasant 1 is doing Build a barracks");
}

#[test]
fn a_card_is_laid_out_by_dragging_and_shows_a_clash_in_place() {
    let mut desk = playing("stances");
    desk.go_to("Peasant");
    desk.click("Page Top");
    desk.drag_between("Slot 0, 0: Move", "Slot 2, 0: Attack");
    desk.drag_between("Slot 0, 1: Gather", "Slot 1, 1: Build");
    let saved = desk.saved("actors/peasant.ron");
    assert_in_order(
        &saved,
        &[r#""move": (2, 0)"#, r#""attack": (0, 0)"#, "Build", r#""gather": (2, 0)"#],
    );
    right_click(&mut desk, "Slot 1, 0: Stop");
    desk.search("Move right");
    assert!(desk.has("Slot 2, 0: Stop"));
    desk.click("Page Build");
    desk.fill_in("Submenu key", "A");
    desk.sees("Attack and Build share the hotkey A.");
}

#[test]
fn each_step_of_an_attribute_has_a_why_and_so_has_a_smart_order() {
    let mut desk = playing("duel");
    desk.step(90);
    desk.click("Actor Knight");
    desk.click("Variables");
    desk.click("Attribute health");
    desk.sees("Plot of health");
    let why =
        desk.labels().into_iter().find(|it| it.starts_with("Why?") && it.contains(", by Red"));
    desk.click(&why.unwrap());
    desk.sees("was running Stand ready");
    desk.press(Modifiers::NONE, Key::Escape);
    desk.step(240);
    desk.sees("Knight is gone");
    desk.sees("Plot of health");

    let mut desk = playing("the_siege");
    desk.shortcut(Key::Num2);
    desk.click("Events");
    desk.fill("Filter events", "smart");
    let why = desk.labels().into_iter().find(|it| it.starts_with("Why?") && it.contains("Smart"));
    desk.click(&why.unwrap());
    desk.sees("Not Attack: Target lacks Relation.Hostile");
}
