//! Finding uses, and making in place what a menu lacks.

use egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::desk::Desk;

const SOLDIER: &str = "actors/soldier.ron";

#[test]
fn a_use_of_an_attribute_leads_to_its_field() {
    let mut desk = Desk::new("starter");
    desk.click("Project settings");
    desk.click("Find uses of health");
    desk.click("Use in actors/soldier.ron: Tag rule 1 › When");
    assert!(desk.has("Shown: Held while"));
    desk.sees("Starter · saved");
}

#[test]
fn removing_a_tag_in_use_lists_the_uses_first() {
    let mut desk = Desk::new("starter");
    desk.click("Tags");
    desk.click("Remove Status.Fighting");
    desk.sees("Use in scenarios/first_orders.ron: Expectation 2");
    desk.sees("Starter · saved");
    desk.click("Remove it anyway");
    assert!(!desk.saved("tags.ron").contains("Status.Fighting"));
    desk.click("Add tag");
    desk.click("Remove Status.New");
    assert!(!desk.saved("tags.ron").contains("Status.New"));
}

#[test]
fn the_uses_of_a_blackboard_entry_are_found() {
    let mut desk = Desk::prepared("starter", |project| {
        let settings = r#"Project(format: 1, attributes: {"health": 1.0}, blackboard: {"angry": Always, "spare": Always})"#;
        std::fs::write(project.join("project.ron"), settings).unwrap();
        let kind = r#"ActorKind(tag_rules: [(tag: "Ability", when: Blackboard(Unit, "angry"))])"#;
        std::fs::write(project.join("actors/ogre.ron"), kind).unwrap();
    });
    desk.click("Project settings");
    desk.click("Find uses of spare");
    desk.sees("Nothing uses spare");
    desk.press(Modifiers::NONE, Key::Escape);
    desk.click("Remove angry");
    desk.sees("angry has 1 use");
    desk.sees("Use in actors/ogre.ron: Tag rule 1");
}

#[test]
fn the_filter_narrows_the_tags_and_keeps_the_one_being_renamed() {
    let mut desk = Desk::new("starter");
    desk.click("Tags");
    desk.fill("Filter the tags", "stun");
    assert!(desk.has("Remove Status.Stunned") && !desk.has("Remove Status.Alive"));
    desk.fill("Tag 7", "Dazed");
    assert!(desk.has("Remove Dazed"));
}

#[test]
fn an_attribute_is_declared_from_its_menu_in_one_undo_step() {
    let mut desk = Desk::new("starter");
    desk.click("Actor kind Soldier");
    desk.click("Add drift");
    desk.search("hunger");
    assert!(desk.saved(SOLDIER).contains(r#"attribute: "hunger""#));
    assert!(desk.saved("project.ron").contains(r#""hunger": 0.0"#));
    desk.shortcut(Key::Z);
    assert!(
        !desk.saved("project.ron").contains("hunger") && !desk.saved(SOLDIER).contains("hunger")
    );
}

#[test]
fn assets_are_made_from_the_menus_that_refer_to_them() {
    let mut desk = Desk::new("starter");
    desk.click("Actor kind Soldier");
    desk.click("Brain: None");
    desk.click("Pick New behavior tree…");
    desk.search("Wits");
    assert!(desk.saved(SOLDIER).contains(r#"brain: "wits""#));
    assert!(desk.saved("trees/wits.ron").starts_with("BehaviorTree"));
    desk.click("Add a command to the card");
    desk.search("Dance");
    assert_eq!(desk.saved(SOLDIER).matches(r#""dance""#).count(), 1);
    assert!(desk.has("Command Dance"));
    desk.click("Scenario First orders");
    desk.click("Map: Field");
    desk.click("Pick New map…");
    desk.type_text("Arena");
    desk.click("Create");
    assert!(desk.has("Map Arena") && desk.has("Map: Arena"));
    desk.click("Add actor");
    desk.search("Ogre");
    assert!(desk.has("Actor kind Ogre") && desk.has("Kind: Ogre"));
}

#[test]
fn a_kind_made_for_terrain_takes_no_orders() {
    let mut desk = Desk::new("starter");
    desk.click("Map Field");
    desk.click("Add terrain");
    desk.click("Works as: Nothing");
    desk.search("Rock");
    assert_eq!(desk.saved("actors/rock.ron"), r#"ActorKind( name: "Rock", )"#);
}

#[test]
fn a_need_leads_to_its_drift_and_adds_one_that_is_missing() {
    let mut desk = Desk::new("colony");
    desk.click("Task type Eat");
    desk.click("Felt when: hunger");
    desk.search("thirst");
    desk.click("Worker: add a drift");
    desk.sees("Shown: Drift ");
    assert!(desk.saved("actors/worker.ron").contains(r#"attribute: "thirst", per_second: 1.0"#));
    desk.click("Task type Eat");
    desk.click("Worker: 1 a second");
    desk.sees("Shown: Drift ");
    desk.sees(" · saved");
}

#[test]
fn a_long_condition_goes_under_its_label_in_a_narrow_inspector() {
    let mut desk = Desk::new("starter");
    desk.click("Actor kind Soldier");
    let mut left_of = |width: f32| {
        desk.harness.set_size([width, 1900.0].into());
        desk.settle();
        let left = |label: &str| desk.harness.get_by_label(label).rect().left();
        left("Held while: Unit") - left("When idle: Stop")
    };
    assert!(left_of(2400.0) >= 0.0);
    assert!(left_of(1280.0) < -60.0);
}

#[test]
fn an_attribute_that_a_field_already_names_is_declared_from_its_menu() {
    let mut desk = Desk::prepared("starter", |project| {
        let text = std::fs::read_to_string(project.join(SOLDIER)).unwrap();
        let drift = r#"drifts: [(attribute: "thirst", per_second: 1.0, until: 9.0)], receivers:"#;
        std::fs::write(project.join(SOLDIER), text.replace("receivers:", drift)).unwrap();
    });
    desk.click("Actor kind Soldier");
    let field = desk.labels().into_iter().find(|label| label.ends_with(": thirst"));
    desk.click(&field.unwrap());
    desk.search("thirst");
    assert!(desk.saved("project.ron").contains(r#""thirst": 0.0"#));
}

#[test]
fn a_menu_marks_its_current_entry_and_enter_keeps_it() {
    let mut desk = Desk::new("outpost");
    desk.click("Runs: Attack");
    let is_current = |label: &str| {
        desk.harness.get_by_label(label).accesskit_node().description().as_deref()
            == Some("Current")
    };
    assert!(is_current("Pick Attack") && !is_current("Pick Nothing"));
    desk.press(Modifiers::NONE, Key::Enter);
    assert!(!desk.has("Pick Attack"));
    desk.sees("Outpost · saved");
}
