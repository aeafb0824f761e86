//! Random clicks, drags and keys. `ADJUTANT_MONKEY_STEPS` makes the run longer.

use egui::{Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::NodeT;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::desk::Desk;

/// These lead to the file system, or away from the project.
const AVOIDED: [&str; 7] = [
    "File",
    "View",
    "Export",
    "Go to anything",
    "From a PNG, JPEG or SVG file…",
    "Browse…",
    "Play",
];

/// The middle of each named widget in view, with those of an open menu or dialog last.
fn targets(desk: &Desk) -> Vec<Pos2> {
    let window = desk.harness.ctx.content_rect();
    let named = desk.harness.root().children_recursive().filter(|node| {
        let node = node.accesskit_node();
        node.bounding_box().is_some()
            && node.label().is_some_and(|label| !AVOIDED.contains(&label.as_str()))
    });
    // The bar at the top holds what is avoided, and a stray click must not reach it.
    named
        .map(|node| node.rect().center())
        .filter(|&at| window.contains(at) && at.y > 40.0)
        .collect()
}

/// While it plays, the window is in the Sandbox arrangement, and a third of the steps are in time.
fn monkey(sample: &str, size: [f32; 2], seed: u64, is_playing: bool) {
    let steps = std::env::var("ADJUTANT_MONKEY_STEPS").map_or(60, |steps| steps.parse().unwrap());
    let (mut desk, mut random) = (Desk::new(sample), Pcg32::seed_from_u64(seed));
    let mut below = |bound: usize| random.next_u32() as usize % bound;
    desk.harness.set_size(size.into());
    desk.settle();
    if is_playing {
        desk.shortcut(Key::Num2);
    }
    let mut has_edited = false;
    // Where the clicks land depends on the layout, so it goes on until one has made an edit.
    for step in 0..4 * steps {
        if step >= steps && has_edited {
            break;
        }
        if desk.has("Browse…") || desk.has("From a PNG, JPEG or SVG file…") {
            desk.press(Modifiers::NONE, Key::Escape);
        }
        let targets = targets(&desk);
        let is_asked = desk.harness.ctx.any_popup_open() || desk.has("Cancel");
        let choices = if is_asked { targets.len().min(10) } else { targets.len() };
        let (at, other) =
            (targets[targets.len() - 1 - below(choices)], targets[below(targets.len())]);
        if is_playing && desk.has("Play") && !is_asked && below(2) == 0 {
            desk.shortcut(Key::P);
        }
        match below(if is_playing { 18 } else { 12 }) {
            12 | 13 => desk.step(20),
            14 => desk.shortcut(Key::Comma),
            15 => desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::R),
            16 | 17 if desk.has("Time") => desk.drag_by("Time", [-(below(400) as f32), 0.0]),
            0 | 1 => desk.drag(at, other),
            2 => desk.click_at(at, PointerButton::Secondary, Modifiers::NONE),
            3 => desk.press(
                Modifiers::NONE,
                [Key::Delete, Key::Space, Key::Enter, Key::Escape][below(4)],
            ),
            4 => desk.type_text(["-1e300", "名", "a.b", "0"][below(4)]),
            5 => desk.step(3),
            _ => desk.click_at(at, PointerButton::Primary, Modifiers::NONE),
        }
        has_edited |= desk.labels().iter().any(|label| label.contains("unsaved change"));
    }
    assert!(has_edited);

    (0..2).for_each(|_| desk.press(Modifiers::NONE, Key::Escape));
    for _ in 0..8 * steps {
        if desk.has("There is nothing to undo") {
            break;
        }
        desk.shortcut(Key::Z);
    }
    desk.sees(" · saved");
}

#[test]
fn nothing_panics_and_undoing_restores_the_outpost() {
    monkey("outpost", [1600.0, 940.0], 1, false);
}

#[test]
fn nothing_panics_and_undoing_restores_the_skirmish_in_the_smallest_window() {
    monkey("skirmish", [960.0, 600.0], 2, false);
}

#[test]
fn nothing_panics_and_undoing_restores_the_colony_while_it_plays_and_is_rewound() {
    monkey("colony", [1600.0, 940.0], 3, true);
}
