use egui::{Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;

use crate::desk::Desk;

const ATTACK: &str = "commands/attack.ron";

#[test]
fn looking_at_every_asset_and_node_changes_nothing() {
    let mut desk = Desk::new("skirmish");
    let kinds =
        ["Command ", "Tree ", "Actor kind ", "Action ", "Map ", "Scenario ", "Project settings"];
    let is_asset = |label: &String| {
        kinds.iter().any(|kind| label.starts_with(kind)) && label != "Tree variables"
    };
    let assets: Vec<String> = desk.labels().into_iter().filter(is_asset).collect();
    assert!(assets.len() > 40);
    for asset in assets {
        desk.click(&asset);
        let parts = desk.labels().into_iter().filter(|label| match asset.as_str() {
            "Tree Patrol" | "Tree Use ability" => {
                label.starts_with("Node ") && label != "Node section"
            }
            "Scenario Hold the pass" => {
                ["Expectations section", "Script section", "Squads section", "Actors section"]
                    .contains(&label.as_str())
            }
            _ => false,
        });
        parts.rev().collect::<Vec<_>>().iter().for_each(|part| desk.click(part));
    }
    desk.sees("Skirmish · saved");
}

#[test]
fn an_inherited_tag_list_is_added_to_with_a_tag_made_in_place_and_reverted() {
    let mut desk = Desk::new("outpost");
    desk.click("Add a tag to Unit lacks");
    desk.search("Status.睡着");
    assert!(desk.saved(ATTACK).contains(r#"also_requires: (unit_lacks: ["Status.睡着"])"#));
    assert!(desk.saved("tags.ron").contains("Status.睡着"));
    desk.click("Revert Unit lacks");
    assert!(!desk.saved(ATTACK).contains("unit_lacks"));
}

#[test]
fn an_override_back_to_the_default_is_written() {
    let mut desk = Desk::new("outpost");
    desk.click("Stop if one lapses");
    assert!(desk.saved(ATTACK).contains("watch_requirements: false"));
}

#[test]
fn typing_is_one_undo_step_and_undoing_clears_the_unsaved_mark() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    desk.click("Location");
    desk.sees("1 unsaved change");
    desk.shortcut(Key::Z);
    desk.sees("Command Smite");
    desk.shortcut(Key::Z);
    desk.sees("Outpost · saved");
    desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    desk.sees("Order Smite");
}

#[test]
fn renaming_a_parameter_a_tag_or_an_attribute_updates_every_use() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name of parameter 1", "harm");
    assert!(desk.saved("trees/attack.ron").contains(r#"Var("harm")"#));
    desk.click("Project settings");
    desk.fill("Name of attribute 1", "hit points");
    desk.click("Tags");
    for index in 1..=4 {
        desk.click(&format!("Tag {index}"));
        desk.press(Modifiers::NONE, Key::End);
        desk.type_text("_new");
    }
    assert_eq!(desk.saved("tags.ron").matches("_new").count(), 4);
    assert!(desk.saved("project.ron").contains("hit points"));
    desk.sees("No problems");
}

#[test]
fn an_asset_is_duplicated_renamed_and_deleted() {
    let mut desk = Desk::new("outpost");
    let menu = |desk: &mut Desk, asset: &str, entry: &str| {
        desk.click_at(desk.at(asset), PointerButton::Secondary, Modifiers::NONE);
        desk.click(entry);
    };
    menu(&mut desk, "Command Move", "Duplicate…");
    desk.type_text("Sneak");
    desk.click("Duplicate");
    desk.sees("Order Sneak");
    assert!(desk.saved("commands/sneak.ron").contains(r#"StateTree("sneak")"#));
    menu(&mut desk, "Command Move", "Rename id…");
    desk.fill("Id", "SNEAK");
    desk.sees("it is taken");
    desk.fill("Id", "walk");
    desk.click("Rename");
    menu(&mut desk, "Command Sneak", "Delete…");
    desk.click("Delete");
    desk.sees("No problems");
    assert!(desk.saved("commands/walk.ron").contains(r#"name: "Move""#));
    assert!(!desk.path("commands/move.ron").exists() && !desk.path("commands/sneak.ron").exists());
}

#[test]
fn an_icon_comes_from_a_file_and_a_bad_one_changes_nothing() {
    let mut desk = Desk::new("outpost");
    let (bad, good) = (desk.dir.path().join("bad.png"), desk.dir.path().join("Red Square.svg"));
    std::fs::write(&bad, "not an image").unwrap();
    std::fs::write(&good, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><rect width="2" height="2" fill="red"/></svg>"#).unwrap();
    desk.click("Pressed icon");
    desk.click("From a PNG, JPEG or SVG file…");
    desk.answer_path(bad);
    desk.sees("cannot be an icon");
    desk.sees("Outpost · saved");
    desk.answer_path(good);
    assert!(desk.saved(ATTACK).contains(r#"pressed: File("icons/red_square.svg")"#));
    assert!(desk.path("icons/red_square.svg").exists());
}

#[test]
fn a_rename_that_passes_through_a_tied_name_merges_nothing() {
    let mut desk = Desk::prepared("outpost", |project| {
        let tree = std::fs::read_to_string(project.join("trees/attack.ron")).unwrap();
        let tree = tree.replacen("variables: {", r#"variables: {"hit": Number(7.0), "#, 1);
        std::fs::write(project.join("trees/attack.ron"), tree).unwrap();
    });
    desk.fill("Name of parameter 1", "hit_points");
    assert!(
        desk.saved("trees/attack.ron").contains(r#""hit": Number(7.0), "hit_points": Number("#)
    );
}

#[test]
fn enter_opens_a_menu_without_picking_from_it() {
    let mut desk = Desk::new("outpost");
    desk.harness.get_by_label("Runs: Attack").focus();
    desk.settle();
    desk.press(Modifiers::NONE, Key::Enter);
    assert!(desk.has("Pick Nothing"));
    desk.sees("Outpost · saved");
}
