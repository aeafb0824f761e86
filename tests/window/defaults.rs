//! What the window does when the designer chooses nothing, or only renames something.

use std::fs;
use std::path::PathBuf;

use egui::{Event, Key, Modifiers, PointerButton};

use crate::desk::Desk;

fn starter_with(files: &[(&str, &str)]) -> Desk {
    Desk::prepared("starter", |project: PathBuf| {
        files.iter().for_each(|(file, text)| fs::write(project.join(file), text).unwrap());
    })
}

#[test]
fn among_many_kinds_a_new_command_joins_only_the_cards_that_are_ticked() {
    let kind = r#"ActorKind(default_command: "stop", commands: ["stop"])"#;
    let files: Vec<String> = (1..=9).map(|number| format!("actors/kind_{number}.ron")).collect();
    let mut desk = starter_with(&files.iter().map(|file| (&**file, kind)).collect::<Vec<_>>());
    desk.shortcut(Key::N);
    desk.type_text("Taunt");
    desk.click("On the card of Kind 2");
    desk.click("Create");
    let has_it = |file: &&String| desk.saved(file).contains("taunt");
    assert_eq!(files.iter().filter(has_it).collect::<Vec<_>>(), ["actors/kind_2.ron"]);
}

#[test]
fn a_new_command_can_stay_off_the_only_card() {
    let mut desk = starter_with(&[]);
    desk.shortcut(Key::N);
    desk.type_text("Train");
    desk.click("On the card of Soldier");
    desk.click("Create");
    assert!(desk.saved("commands/train.ron").contains("Train"));
    assert!(!desk.saved("actors/soldier.ron").contains("train"));
}

#[test]
fn a_dialogs_menu_stays_in_front_after_a_quick_click() {
    let mut desk = starter_with(&[]);
    for _ in 0..2 {
        desk.shortcut(Key::N);
        let pos = desk.at("Inherits from: Unit order");
        desk.point_at(pos);
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        let tap =
            [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
        desk.harness.input_mut().events.extend(tap);
        desk.settle();
        let layer_at = |pos| desk.harness.ctx.layer_id_at(pos);
        assert_ne!(layer_at(desk.at("Pick Attack")), layer_at(pos));
        (0..2).for_each(|_| desk.press(Modifiers::NONE, Key::Escape));
    }
}

#[test]
fn testing_every_scenario_counts_those_that_cannot_run() {
    let mut desk = starter_with(&[
        ("scenarios/torn.ron", "Scenario(map: "),
        ("scenarios/lost.ron", r#"Scenario(map: "nowhere")"#),
    ]);
    desk.click("Run");
    desk.click(&desk.label_starting("Test every scenario"));
    desk.comes_to_see("1 scenario passed, 0 failed, 2 could not run");
}

#[test]
fn a_scenario_that_is_not_tested_says_so_and_a_click_tests_it() {
    let long = r#"Scenario(map: "field", seconds: 601, expect: [(0, Holds(Never))])"#;
    let mut desk = starter_with(&[("scenarios/long.ron", long)]);
    desk.click("Long has yet to be tested");
    desk.comes_to_see("Long fails");
}

#[test]
fn a_scenario_keeps_its_newcomers_when_their_kind_gets_another_name() {
    let scenario = r#"Scenario(map: "field", seconds: 2, later: ["Grunt #1"], script: [(1, Remove(actor: "Grunt #1"))])"#;
    let mut desk = starter_with(&[
        ("actors/orc.ron", r#"ActorKind(name: "Grunt")"#),
        ("scenarios/raid.ron", scenario),
    ]);
    desk.click("Actor kind Grunt");
    desk.fill("Name", "Brute");
    let raid = desk.saved("scenarios/raid.ron");
    assert_eq!(raid.matches("orc #1").count(), 2, "{raid}");
}

#[test]
fn a_tag_that_only_begins_like_a_relation_can_be_given() {
    let mut desk = Desk::prepared("starter", |project: PathBuf| {
        let tags = fs::read_to_string(project.join("tags.ron")).unwrap();
        fs::write(
            project.join("tags.ron"),
            tags.replacen('[', r#"[(name: "Relationship.Wed"),"#, 1),
        )
        .unwrap();
    });
    desk.click("Unit Sentry");
    desk.click("Variables");
    desk.click("Give a tag");
    assert!(desk.has("Pick Relationship.Wed") && !desk.has("Pick Relation.Hostile"));
}

#[test]
fn a_need_that_is_added_to_a_child_leaves_the_inherited_one_inherited() {
    let mut desk =
        starter_with(&[("commands/zap.ron", r#"Command(parent: "use_ability", name: "Zap")"#)]);
    desk.click("Command Zap");
    desk.click("Add need");
    let zap = desk.saved("commands/zap.ron");
    assert!(
        zap.contains("Not ready") && !zap.contains("CanUse") && !zap.contains("replaces"),
        "{zap}"
    );
}
