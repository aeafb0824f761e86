//! The window as it is drawn. It is a package of its own, so that `cargo test` needs no renderer.

#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

#[path = "../window/desk.rs"]
#[expect(dead_code, reason = "the window tests use the rest")]
mod desk;
#[path = "../window/tutorial.rs"]
mod tutorial;

use egui_kittest::{SnapshotOptions, SnapshotResults};
use tutorial::follow_the_tutorial;

/// The pictures of the tutorial are snapshots. `UPDATE_SNAPSHOTS=1` takes them anew.
#[test]
fn the_window_looks_as_the_tutorial_shows() {
    // Renderers differ a little in how they smooth edges.
    let options = SnapshotOptions::new()
        .output_path("../../docs/images/tutorial")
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
