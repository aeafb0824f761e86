//! A declared action, made in the window and used in a new behavior tree.

use egui::{Key, Modifiers, vec2};

use crate::canvas_hands::desk_with_behavior;
use crate::desk::{Desk, assert_in_order};

const ACTION: &str = "actions/播放动画.ron";

/// An action with one argument of text.
fn declared() -> Desk {
    let mut desk = Desk::new("starter");
    desk.click("New asset");
    desk.click("Pick Action");
    // Too soon, and the field must keep the keyboard.
    desk.press(Modifiers::NONE, Key::Enter);
    desk.search("播放动画");
    desk.click("Add argument");
    desk.search("Text");
    desk
}

#[test]
fn an_argument_is_declared_used_and_renamed() {
    let mut desk = declared();
    desk.fill("Default", "挥手");
    desk.fill("Tooltip", "片段的名字");
    desk.shortcut(Key::N);
    desk.type_text("Wave");
    desk.click("Behavior tree");
    desk.click("Create");
    desk.click("Add node");
    desk.search("播放");
    desk.fill("Text", "鞠躬");

    desk.click("Action 播放动画");
    desk.fill("Argument name", "clip");
    assert_in_order(&desk.saved(ACTION), &["\"clip\"", "挥手", "片段的名字"]);
    assert!(desk.saved("trees/wave.ron").contains(r#""clip": Text("鞠躬")"#));
    desk.sees("No problems");
}

#[test]
fn a_default_keeps_its_clear_button_on_its_line_in_a_small_window() {
    let mut desk = declared();
    desk.harness.set_size(vec2(1280.0, 720.0));
    desk.settle();
    let (field, clear) = (desk.rect_of("Default"), desk.rect_of("Clear Default"));
    assert!(field.y_range().contains(clear.center().y) && field.right() <= clear.left());
    desk.click("Clear Default");
    desk.click("Optional");
    assert!(desk.saved(ACTION).contains("optional: true"));
}

#[test]
fn a_problem_leads_to_the_default_of_its_argument() {
    let mut desk = Desk::prepared("starter", |project| {
        let text =
            r#"Action(arguments: {"a": (takes: Text), "b": (takes: Number, default: Always)})"#;
        std::fs::create_dir_all(project.join("actions")).unwrap();
        std::fs::write(project.join("actions/play.ron"), text).unwrap();
    });
    desk.click("1 error");
    desk.click(&desk.label_starting("Problem: "));
    assert!((desk.at("Shown: Default").y - desk.at("Clear Default").y).abs() < 16.0);
}

#[test]
fn what_a_composite_or_a_decorator_does_fits_on_its_card() {
    let kinds =
        ["Sequence", "Fallback", "ReactiveSequence", "Invert", "RepeatForever", "Uncancellable"];
    let tree = kinds
        .iter()
        .zip(1..)
        .fold("(id: 0, node: Condition(Never))".to_owned(), |child, (kind, id)| {
            format!("(id: {id}, node: {kind}, children: [{child}])")
        });
    let desk = desk_with_behavior(&format!("root: {tree}"));
    assert_eq!(desk.node_count(), kinds.len() + 1);
    assert_eq!(desk.cut_texts(), [""; 0]);
}
