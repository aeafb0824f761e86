//! The steps of `docs/guide/tutorial.md`, and the look of the window along the way.

use egui::Key;

use crate::desk::Desk;

/// `look` is called with the name of each picture, at the moment that it shows.
pub fn follow_the_tutorial(mut look: impl FnMut(&mut Desk, &str)) {
    let mut desk = Desk::new("starter");
    desk.shortcut(Key::N);
    desk.type_text("Taunt");
    desk.click("Actor");
    look(&mut desk, "new-command");
    desk.click("Create");
    desk.fill("Description", "Walk up to an enemy and dare it to fight.");
    desk.click("Add a tag to Target has");
    desk.search("Relation.Hostile");

    desk.click("Add node");
    desk.search("Move to");
    desk.drag_by("Transition handle of Move to", [240.0, 0.0]);
    desk.search("Say");
    desk.fill("Text", "Is that all you have?");
    desk.click("Transition handle of Say");
    desk.click("Pick Succeed");
    desk.sees("No problems");

    desk.click("Unit Sentry");
    desk.click("Order Taunt");
    desk.click("Actor Bandit");
    desk.sees("Sentry is doing Taunt → Bandit");
    desk.step(20);
    look(&mut desk, "running");

    desk.click("Command Taunt");
    desk.click("Add refusal");
    desk.fill("And says", "After you.");
    desk.fill_in("Refuses when", "1");
    desk.click("Unit Escort");
    desk.click("Order Taunt");
    desk.click("Actor Bandit");
    desk.sees("Escort: Refused Taunt. “After you.”");
    look(&mut desk, "refused");
    desk.shortcut(Key::Z);

    desk.click("Instant");
    desk.sees("the last good version is running");
    desk.shortcut(Key::Z);
    desk.sees("No problems");
    assert!(desk.saved("commands/taunt.ron").contains("Chance(Number(0.5))"));
}

#[test]
fn the_tutorial_can_be_followed() {
    follow_the_tutorial(|_, _| ());
}
