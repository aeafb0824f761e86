//! Senses, places, curves and formulas, in the Heist sample.

use std::fs;

use egui::{Key, Modifiers, vec2};

use crate::desk::Desk;

fn playing(scenario: &str) -> Desk {
    Desk::prepared("heist", |project| {
        let file = project.join("project.ron");
        fs::write(&file, fs::read_to_string(&file).unwrap().replace("the_job", scenario)).unwrap();
    })
}

#[test]
fn a_guards_work_shows_on_the_map_in_queues_and_on_the_timeline() {
    let mut desk = playing("investigates_a_stone");
    desk.sees("Sight of Guard");
    desk.sees("Patrol");
    desk.step(32);
    desk.sees("Noise at 2, 2");
    desk.sees("Guard last sensed Thief at 2, 2");
    desk.sees("Investigate");
    desk.click("Show Senses");
    assert!(!desk.shows("Sight of Guard") && !desk.shows("Noise at"));
    desk.click("Timeline");
    desk.click("Mark of Guard: Heard Thief");
    desk.comes_to_see("within its loudness");
}

#[test]
fn pointing_at_an_actor_says_why_it_is_not_seen() {
    for (scenario, guard, other, why) in [
        ("the_job", "Gardener", "Thief", "too far"),
        ("sneaks_behind_a_guard", "Guard", "Thief", "outside the cone"),
        ("grows_suspicious", "Guard", "Thief", "Guard can see Thief"),
    ] {
        let mut desk = playing(scenario);
        desk.click(&format!("Unit {guard}"));
        desk.hover(&format!("Actor {other}"));
        desk.sees(why);
    }
}

#[test]
fn a_selected_query_colors_the_map_and_explains_each_place() {
    let mut desk = playing("archer_takes_cover");
    desk.go_to("Take cover");
    desk.sees("Places for Archer: 17, 5 is best, with -1");
    let (archer, thief) = (desk.at("Actor Archer"), desk.at("Actor Thief"));
    let tile = (archer.x - thief.x) / 7.0;
    for (offset, words) in
        [(vec2(1.0, -2.0), "18, 4 scores -2.41"), (vec2(0.0, 2.0), "17, 8 fails")]
    {
        desk.point_at(archer + offset * tile);
        desk.wait(1.0);
        desk.sees(words);
    }
}

#[test]
fn a_state_that_selects_by_utility_shows_its_ranking() {
    let mut desk = playing("archer_keeps_its_distance");
    desk.go_to("Fight");
    for score in ["Back off scores 0.99", "Take cover scores closed", "Shoot scores 0.5"] {
        desk.sees(score);
    }
    desk.hover("Node Fight");
    desk.comes_to_see("1. Back off");
}

#[test]
fn a_curve_shows_its_live_input_and_takes_a_preset() {
    let mut desk = playing("archer_keeps_its_distance");
    desk.go_to("Back off");
    desk.sees("Curve of 3 points, 2");
    desk.pick_in("Shape of the curve", "Linear");
    assert!(desk.saved("trees/skirmish.ron").contains("[(2.0, 1.0), (5.0, 0.0)]"));
}

#[test]
fn a_formula_is_completed_checked_and_applied() {
    let mut desk = playing("the_job");
    desk.go_to("Archer");
    desk.click("Type Notices as a formula");
    desk.type_text("9 < candidate.helth");
    desk.sees("\"health\"");
    desk.shortcut(Key::A);
    desk.type_text("9 < candidate.hea");
    desk.press(Modifiers::NONE, Key::Tab);
    desk.press(Modifiers::NONE, Key::Enter);
    let saved = desk.saved("actors/archer.ron");
    assert!(
        saved.contains(r#"notices: Compare(Number(9.0), Below, Attribute(Candidate, "health"))"#),
        "{saved}"
    );
}

#[test]
fn a_formula_replaces_the_word_whose_menu_opened_it() {
    let mut desk = playing("the_job");
    desk.go_to("Archer");
    desk.pick_in("Change what Sight (tiles) is", "Type a formula");
    desk.enter("2 ^ 3");
    assert!(desk.saved("actors/archer.ron").contains("sight: Power(Number(2.0), Number(3.0))"));
}

#[test]
fn an_open_formula_leaves_the_keys_to_a_dialog_above_it() {
    let mut desk = playing("the_job");
    desk.go_to("Archer");
    desk.click("Type Notices as a formula");
    desk.go_to("Attach to a game");
    desk.sees("No game is listening");
}
