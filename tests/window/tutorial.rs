//! The steps of `docs/tutorial.md`, and the look of the window along the way.

use egui::Key;

use egui_kittest::{SnapshotOptions, SnapshotResults};

use crate::desk::Desk;

/// `look` is called with the name of each picture, at the moment that it shows.
fn follow_the_tutorial(mut look: impl FnMut(&mut Desk, &str)) {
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

/// The pictures of the tutorial are snapshots. `UPDATE_SNAPSHOTS=1` takes them anew.
#[test]
#[ignore = "needs a renderer"]
fn the_window_looks_as_the_tutorial_shows() {
    // Renderers differ a little in how they smooth edges.
    let options = SnapshotOptions::new()
        .output_path("docs/images/tutorial")
        .threshold(2.0)
        .max_failed_pixels(200);
    let mut results = SnapshotResults::new();
    follow_the_tutorial(|desk, name| {
        let tall = desk.harness.ctx.content_rect().size();
        desk.harness.set_size([1440.0, 860.0].into());
        desk.settle();
        if name != "new-command" {
            desk.click("Frame all");
        }
        desk.harness.remove_cursor();
        desk.wait(10.0);
        desk.wait(1.0);
        results.add(desk.harness.try_snapshot_options(name, &options));
        desk.harness.set_size(tall);
        desk.settle();
    });
}
