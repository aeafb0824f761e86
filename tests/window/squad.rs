//! "A squad that routs" in `docs/guide/recipes.md`, step by step.

use egui::{Key, vec2};

use crate::desk::Desk;

fn make_the_kind(desk: &mut Desk) {
    desk.click("Add to Actor kinds");
    desk.type_text("Squad");
    desk.click("Group");
    desk.click("Create");
    desk.pick_in("Set an attribute", "morale");
    desk.enter("100");
    desk.pick_in("Add drift", "morale");
    desk.fill_in("Changes by", "-40");
    desk.pick_in("While: always", "has fighting");
    desk.pick_in("While: Unit", "Leader");
}

fn make_the_commands(desk: &mut Desk) {
    desk.click("Command Unit order");
    desk.click("Add refusal");
    desk.pick_in("Refuses when: a chance of", "Compare morale");
    desk.pick_in("Refuses when: Unit", "Squad of");
    desk.fill_in("Refuses when", "30");
    desk.fill("And says", "We are broken!");
    desk.click("Command Stop");
    desk.pick_in("Parent: None", "Unit order");

    desk.shortcut(Key::N);
    desk.enter("Rout");
    desk.click("Remove refusal 1");
    desk.pick_in("Add node", "flee");
    desk.click("Transition handle of Flee from enemies");
    desk.click("Pick Succeed");
    desk.pick_in("Transition: succeeded", "completed");

    desk.shortcut(Key::N);
    desk.type_text("Rally");
    desk.click("No tree");
    desk.click("Create");
    desk.click("Remove refusal 1");
    desk.pick_in("Add start action", "Set attribute");
    desk.pick_in("Actor: Unit", "Squad of");
    desk.pick_in("Attribute: health", "morale");
    desk.fill_in("To", "100");
}

fn make_the_brain(desk: &mut Desk) {
    desk.click("Actor kind Squad");
    desk.pick_in("Brain: None", "new");
    desk.enter("Squad brain");
    desk.pick_in("Add node", "Issue order");
    desk.pick_in("Command: Attack", "Rout");
    desk.pick_in("Add a condition to Enter when", "Compare morale");
    desk.fill_in("Enter when", "30");
}

#[test]
fn it_routs_refuses_and_obeys_once_it_is_rallied() {
    let mut desk = Desk::new("starter");
    make_the_kind(&mut desk);
    make_the_commands(&mut desk);
    make_the_brain(&mut desk);
    desk.click("Edit the scene");
    let (first, last) = (desk.at("Placed Captain"), desk.at("Placed Sentry"));
    desk.drag(first + vec2(40.0, -40.0), last + vec2(-40.0, 25.0));
    desk.click("Squad: No squad");
    desk.click("Pick New squad “Alpha”");
    desk.sees("Squad's kind: Squad");
    desk.sees("No problems");

    desk.step(160);
    desk.sees("Captain is doing Rout");
    desk.click("Select squad Alpha");
    let order_a_move = |desk: &mut Desk| {
        desk.click("Order Move");
        desk.click("Actor Sentry");
        desk.step(1);
    };
    order_a_move(&mut desk);
    desk.sees("Refused Move. “We are broken!”");
    desk.sees("Captain is doing Rout");
    desk.click("Order Stop");
    desk.sees("Refused Stop. “We are broken!”");
    desk.click("Order Rally");
    order_a_move(&mut desk);
    desk.sees("Captain is doing Move");
    assert!(!desk.shows("Stuck on"));
}
