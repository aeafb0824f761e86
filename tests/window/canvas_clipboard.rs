//! Selecting, copying, cutting, pasting and duplicating nodes.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;

use crate::canvas_hands::{TREE, desk_with, desk_with_behavior};
use crate::desk::{Desk, assert_in_order};

const PAIR: &str = r#"(name: "R", children: [
    (name: "A", transitions: [(on: Succeeded, to: State("B"))]),
    (name: "B", transitions: [(on: Succeeded, to: State("C"))]),
    (name: "C"),
])"#;

#[test]
fn a_box_selects_nodes_and_they_move_together() {
    let mut desk = Desk::new("outpost");
    let both = desk.rect_of("Node Wind up").union(desk.rect_of("Node Strike"));
    desk.drag(both.left_bottom() + vec2(-15.0, 40.0), both.right_center());
    let (strike, fight) = (desk.at("Node Strike"), desk.at("Node Fight"));
    desk.drag_by("Node Wind up", [0.0, 100.0]);
    assert!((desk.at("Node Strike") - strike - vec2(0.0, 100.0)).length() < 8.0);
    assert_eq!(desk.at("Node Fight"), fight);
    desk.click("Delete nodes");
    assert_eq!(desk.node_count(), 5);
}

#[test]
fn shift_adds_to_the_selection_and_takes_from_it() {
    let mut desk = desk_with(PAIR);
    desk.click("Node A");
    for node in ["Node B", "Node C", "Node A"] {
        desk.click_at(desk.at(node), PointerButton::Primary, Modifiers::SHIFT);
    }
    desk.tap(Key::Delete);
    assert!(desk.has("Node A") && desk.node_count() == 2);
}

#[test]
fn a_copy_has_fresh_names_its_own_transitions_and_the_same_arrangement() {
    let mut desk = desk_with(PAIR);
    desk.click("Node A");
    desk.click_at(desk.at("Node B"), PointerButton::Primary, Modifiers::SHIFT);
    let (text, spot, root) = (desk.clip(Event::Copy), desk.empty_spot(), desk.at("Node R"));
    desk.paste_at(spot, &text);
    assert!(desk.rect_of("Node A 2").center_top().distance(spot) < 2.0);
    let apart = |first: &str, second: &str| desk.at(second) - desk.at(first);
    assert!((apart("Node A", "Node B") - apart("Node A 2", "Node B 2")).length() < 2.0);
    assert_eq!(desk.at("Node R"), root);
    let parts = [r#"to: State("B")"#, "loose", r#""A 2""#, r#"State("B 2")"#, r#"State("C")"#];
    assert_in_order(&desk.saved(TREE), &parts);

    desk.click("Node A 2");
    desk.click("Uncancellable");
    let saved = desk.saved(TREE);
    assert!(saved.find("uncancellable").unwrap() > saved.find("loose").unwrap());
}

#[test]
fn a_cut_branch_goes_to_another_window_with_the_variables_that_it_reads() {
    let mut desk = Desk::new("outpost");
    desk.click("Node Fight");
    let text = desk.clip(Event::Cut);
    assert_eq!(desk.node_count(), 3);

    let mut other = Desk::new("outpost");
    other.click("Tree Guard");
    other.right_click(other.at("Node Escort"));
    other.paste_by("Paste as children", &text);
    let saved = other.saved("trees/guard.ron");
    assert_in_order(&saved, &[r#""damage""#, r#""reach""#, r#"name: "Escort""#, "Fight", "Strike"]);
    assert!(!saved.contains("loose") && !saved.contains("chase"));
}

#[test]
fn pasted_behavior_nodes_get_new_ids_and_one_undo_removes_them() {
    let mut desk = desk_with_behavior(
        "root: (id: 1, node: Invert, children: [(id: 7, node: Condition(Always))])",
    );
    desk.click("Node Invert");
    let text = desk.clip(Event::Copy);
    desk.paste_by("Paste nodes", &text);
    assert_in_order(&desk.saved("trees/drill.ron"), &["id: 7", "loose", "id: 8", "id: 9"]);
    let cards: Vec<_> = desk.harness.get_all_by_label("Node Invert").map(|it| it.rect()).collect();
    assert!(!cards[0].intersects(cards[1]), "a paste from the toolbar finds room");
    desk.shortcut(Key::Z);
    assert_eq!(desk.node_count(), 2);
}

#[test]
fn a_node_from_a_file_can_be_pasted() {
    let mut desk = Desk::new("outpost");
    desk.paste_at(desk.empty_spot(), "  (name: \"休息\"),\n");
    assert!(desk.has("Node 休息"));
}

#[test]
fn a_bad_paste_says_why_and_changes_nothing() {
    let mut desk = Desk::new("outpost");
    let nested = |depth: usize| r#"(name: "x", children: ["#.repeat(depth) + &"])".repeat(depth);
    let value =
        format!(r#"(name: "x", enter_when: {}Always{})"#, "Not(".repeat(70), ")".repeat(70));
    for (text, why) in [
        ("Dear reader".to_owned(), "holds no nodes"),
        (r#"StateNodes(nodes: [(nam: "x")])"#.to_owned(), "unknown field `nam`"),
        ("StateNodes(nodes: [])".to_owned(), "no nodes to paste"),
        ("(id: 1, node: Sequence)".to_owned(), "cannot be pasted into a state tree"),
        (nested(65), "tree would be deeper than the limit of 64"),
        (nested(5000), "this is nested deeper than the limit of 64"),
        (value, "a value is nested deeper"),
        (format!("StateNodes(nodes: [{}])", r#"(name: "x"),"#.repeat(20_000)), "limit of 20,000"),
        ("(".repeat(17 << 20), "limit of 16 MiB"),
    ] {
        desk.paste_at(desk.empty_spot(), &text);
        desk.sees(why);
        desk.sees("Outpost · saved");
    }
    desk.click("Paste nodes");
    desk.sees("the clipboard holds no text");
}

#[test]
fn duplicates_follow_their_originals_and_lead_to_each_other() {
    let mut desk = desk_with(PAIR);
    desk.click("Node R");
    desk.tap(Key::B);
    desk.shortcut(Key::D);
    let parts = [r#"name: "C""#, r#"name: "A 2""#, r#"State("B 2")"#, r#"State("C 2")"#];
    assert_in_order(&desk.saved(TREE), &parts);
    assert_eq!(desk.node_count(), 7);
}

#[test]
fn a_copy_takes_along_the_evaluators_that_it_reads() {
    let text = r#"StateNodes(
        nodes: [(name: "Rest", actions: [(action: "wait", with: {"seconds": Var("pause")})])],
        variables: {"base": Number(2.0), "unread": Number(1.0)},
        evaluators: {"pause": Var("base")},
    )"#;
    let mut desk = desk_with(PAIR);
    desk.paste_at(desk.empty_spot(), text);
    assert_in_order(&desk.saved(TREE), &[r#""base""#, "evaluators", r#""pause": Var("base")"#]);
    let copied = desk.clip(Event::Copy);
    assert_in_order(&copied, &[r#""base""#, "evaluators", r#""pause": Var("base")"#]);
    assert!(!copied.contains("unread"));
}
