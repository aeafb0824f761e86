//! The Problems panel, and the marks that problems leave in the inspector.

use std::path::Path;
use std::process::Command;

use egui::Key;

use crate::desk::Desk;

const SCENARIO: &str = "scenarios/first_orders.ron";

fn spoil(project: &Path, file: &str, good: &str, bad: &str) {
    let text = std::fs::read_to_string(project.join(file)).unwrap();
    assert!(text.contains(good), "no {good:?} in {text}");
    std::fs::write(project.join(file), text.replacen(good, bad, 1)).unwrap();
}

/// The starter with one fault, and Problems in front.
fn spoiled(file: &str, good: &str, bad: &str) -> Desk {
    let mut desk = Desk::prepared("starter", |project| spoil(&project, file, good, bad));
    show_problems(&mut desk);
    desk
}

fn show_problems(desk: &mut Desk) {
    desk.click(&desk.label_starting("Problems "));
}

/// The command line must print the place and the excerpt that the panel has.
#[track_caller]
fn assert_printed(desk: &Desk, shown: &str) {
    let check =
        Command::new(env!("CARGO_BIN_EXE_adjutant")).arg("check").arg(desk.path("")).output();
    let printed = String::from_utf8(check.unwrap().stderr).unwrap().replace('\\', "/");
    let (place, excerpt) = shown.split_once(": ").unwrap();
    assert!(printed.contains(place) && printed.contains(excerpt), "no {shown:?} in {printed}");
}

#[test]
fn a_problem_has_the_place_and_the_excerpt_that_check_prints() {
    let desk = spoiled(SCENARIO, r#"command: "patrol""#, r#"command:   "petrol""#);
    let shown = desk.label_starting("scenarios/first_orders.ron:");
    assert!(shown.contains(r#"command:   "petrol""#));
    assert!(desk.has("In Scenario First orders"));
    assert_printed(&desk, &shown);
}

#[test]
fn an_unsaved_edit_has_the_excerpt_that_saving_will_give_it() {
    let mut desk = Desk::new("starter");
    desk.click("Edit the scene");
    desk.click("Placed Escort");
    desk.fill("At x", "0");
    show_problems(&mut desk);
    desk.sees("At has a problem: \"Escort\" is inside a wall");
    desk.click("Go to the field: \"Escort\" is inside a wall, at 0, 6");
    assert!(desk.has("Shown: At"));
    let shown = desk.label_starting("scenarios/first_orders.ron:");
    assert!(shown.contains("at: (0.0, 6"));
    desk.shortcut(Key::S);
    assert_printed(&desk, &shown);
}

#[test]
fn a_click_unfolds_the_section_and_scrolls_to_the_field() {
    let mut desk = spoiled(SCENARIO, r#"current: "patrol""#, r#"current: "petrol""#);
    desk.harness.set_size([1500.0, 800.0].into());
    desk.settle();
    desk.click("Scenario First orders");
    desk.sees("Expectations has a problem");
    desk.click(r#"Problem: there is no command "petrol""#);
    let (lit, field) = (desk.at("Shown: Current"), desk.at("Current: petrol (missing)"));
    assert!((lit.y - field.y).abs() < 16.0 && (80.0..760.0).contains(&lit.y), "{lit:?} {field:?}");
    assert!(!desk.has("Add step"));
    desk.click("Current: petrol (missing)");
    desk.search("Patrol");
    assert!(!desk.has("Shown: Current"));
    desk.sees("No problems");
}

#[test]
fn a_click_reaches_a_step_of_a_long_script_that_is_not_being_drawn() {
    let steps = r#"(0.0, Cancel(unit: "Escort")),"#.repeat(90);
    let script = format!(r#"script: [{steps} (0.0, Cancel(unit: "Ghost")),"#);
    let mut desk = spoiled(SCENARIO, "script: [", &script);
    desk.click("Scenario First orders");
    desk.click("Script section");
    assert!(desk.has("Remove step 2") && !desk.has("Remove step 91"));
    desk.click(&desk.label_starting("Problem: "));
    let (lit, field) = (desk.at("Shown: Unit"), desk.at("Unit: Ghost"));
    assert!((lit.y - field.y).abs() < 16.0 && lit.y < 1800.0, "{lit:?} {field:?}");
}

#[test]
fn a_click_leads_to_the_row_in_each_kind_of_page() {
    for (file, good, bad, row) in [
        (SCENARIO, r#""Sentry", kind: "soldier""#, r#""Sentry", kind: "ghost""#, "Kind"),
        (SCENARIO, r#""Status.Fighting""#, r#""ghost""#, "Condition"),
        ("actors/soldier.ron", r#""health""#, r#""ghost""#, "Held while"),
        ("project.ron", r#""first_orders""#, r#""ghost""#, "Opens with"),
        ("commands/attack.ron", r#""Status.Invulnerable""#, r#""ghost""#, "Target lacks"),
        ("trees/attack.ron", r#"Var("reach")"#, r#"Var("ghost")"#, "Enter when"),
    ] {
        let mut desk = spoiled(file, good, bad);
        let mut labels = desk.labels().into_iter();
        let problem = labels.find(|it| it.starts_with("Problem: ") && it.contains("ghost"));
        desk.click(&problem.unwrap());
        let lit = desk.label_starting(&format!("Shown: {row}"));
        desk.sees(&format!("{} has a problem: There is no", &lit["Shown: ".len()..]));
    }
}
