//! The Compare panel.

use std::fs;

use egui::Key;

use crate::desk::Desk;

/// On a scenario of two workers and one wall.
fn desk() -> Desk {
    let mut desk = Desk::new("colony");
    desk.go_to("Compare settings");
    desk.click("Scenario to compare: First days");
    desk.search("Supply at pickup");
    desk
}

fn set_seeds(desk: &mut Desk, count: &str) {
    desk.fill_in("Seeds", count);
}

#[test]
fn a_comparison_is_run_and_saved_as_the_command_line_has_it() {
    let mut desk = desk();
    set_seeds(&mut desk, "2");
    desk.click("Run the comparison");
    desk.comes_to_see("Supply scheme in Supply at pickup");
    desk.sees("Plot of Distance walked");
    desk.sees("The seed changed no measure");

    desk.click("Save CSV…");
    let settings = fs::read(desk.path("project.ron")).unwrap();
    desk.answer_path(desk.path("project.ron"));
    desk.sees("must end in .csv");
    assert_eq!(fs::read(desk.path("project.ron")).unwrap(), settings);

    let file = desk.dir.path().join("runs.csv");
    desk.answer_path(file.clone());
    desk.sees("Saved to");
    let mut adjutant = std::process::Command::new(env!("CARGO_BIN_EXE_adjutant"));
    adjutant.arg("compare").arg(desk.path("")).args(["supply_at_pickup", "--seeds=2", "--csv=-"]);
    let saved = fs::read_to_string(file).unwrap();
    assert_eq!(saved.lines().count(), 5);
    assert_eq!(saved.as_bytes(), adjutant.output().unwrap().stdout);
}

#[test]
fn cancelling_keeps_the_earlier_results_and_an_edit_makes_them_stale() {
    let mut desk = desk();
    set_seeds(&mut desk, "1");
    desk.click("Run the comparison");
    desk.comes_to_see("1 seed from 0");

    desk.click("Scenario to compare: Supply at pickup");
    desk.search("One hour");
    set_seeds(&mut desk, "10000");
    desk.click("Run the comparison");
    assert!(desk.has("Progress of the comparison"));
    desk.click("Cancel the comparison");
    assert!(desk.has("Run the comparison") && !desk.has("Progress of the comparison"));
    desk.sees("Supply scheme in Supply at pickup");

    desk.fill("Filter assets", "takeover");
    desk.click("Scenario Takeover");
    desk.fill("Seed", "5");
    assert!(!desk.shows("Stale"), "another scenario has no part in the results");
    desk.fill("Filter assets", "build");
    desk.click("Task type Build");
    desk.fill("Name", "Erect");
    desk.sees("Stale");
    desk.shortcut(Key::Z);
    assert!(!desk.shows("Stale"));
}

#[test]
fn values_are_offered_and_wrong_ones_are_explained() {
    let mut desk = desk();
    set_seeds(&mut desk, "1");
    desk.click("Setting to vary: Supply scheme");
    desk.search("Worker: speed");
    desk.click("Run the comparison");
    desk.comes_to_see("Worker: speed in Supply at pickup");
    assert!(desk.has("1.5") && desk.has("6"));

    desk.click("Setting to vary: Worker: speed");
    desk.search("Takeover margin");
    desk.fill("Values to try", "2, soon");
    desk.sees("\"soon\" is not a valid value for takeover_margin; use a number or None");
    desk.fill("Values to try", "2, 1");
    desk.click("Run the comparison");
    desk.comes_to_see("With takeover_margin at 1");
}

#[test]
fn a_first_comparison_under_way_does_not_ask_for_run() {
    let mut desk = desk();
    desk.click("Scenario to compare: Supply at pickup");
    desk.search("One hour");
    set_seeds(&mut desk, "10000");
    desk.click("Run the comparison");
    assert!(desk.shows("Playing each value") && !desk.shows("press Run"));
}
