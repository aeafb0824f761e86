//! Places, collapsing, comments, and finding one's way in a large tree.

use egui::{Key, Modifiers, vec2};

use crate::canvas_hands::{LAYOUT, TREE, desk_with};
use crate::desk::Desk;

/// 2,041 states, from "S0" to "S39 49".
fn large_tree() -> Desk {
    let branch = |i: usize| {
        let leaves: String =
            (0..50).map(|j| format!(r#"(name: "S{i} {j}", enter_when: Never),"#)).collect();
        format!(r#"(name: "S{i}", children: [{leaves}]),"#)
    };
    desk_with(&format!(r#"(name: "R", children: [{}])"#, (0..40).map(branch).collect::<String>()))
}

#[test]
fn a_dropped_node_stays_where_it_is_dropped_and_the_rest_hold_still() {
    let mut desk = Desk::new("outpost");
    let (spot, fight) = (desk.at("Node Strike") + vec2(30.0, 200.0), desk.at("Node Fight"));
    desk.drag(desk.at("Child socket of Strike"), spot);
    desk.search("Empty state");
    assert!(desk.rect_of("Node State").center_top().distance(spot) < 2.0);
    assert_eq!(desk.at("Node Fight"), fight);

    desk.click("Node Lost sight");
    desk.click("Delete nodes");
    assert!(desk.rect_of("Node State").center_top().distance(spot) < 2.0);
    assert_eq!(desk.at("Node Fight"), fight);
}

#[test]
fn a_collapsed_branch_is_kept_in_the_layout_and_moves_as_one() {
    let mut desk = Desk::new("outpost");
    let before = desk.saved(TREE);
    desk.drag_by("Node Strike", [0.0, 60.0]);
    let apart = desk.at("Node Strike").x - desk.at("Node Fight").x;
    desk.pick_for("Node Fight", "Collapse nodes");
    assert!(!desk.has("Node Strike"));
    assert_eq!(desk.saved(TREE), before);
    desk.fill("Name", "Brawl");
    assert!(desk.saved(LAYOUT).contains(r#"collapsed: ["Brawl"]"#));

    desk.drag_by("Node Brawl", [50.0, 30.0]);
    desk.click("Expand nodes");
    assert!((desk.at("Node Strike").x - desk.at("Node Brawl").x - apart).abs() < 2.0);
    assert!(!desk.saved(LAYOUT).contains("collapsed"));
}

#[test]
fn finding_a_hidden_node_shows_it_without_an_edit() {
    let mut desk = Desk::new("outpost");
    desk.click("Node Fight");
    desk.tap(Key::H);
    desk.saved(LAYOUT);
    desk.shortcut(Key::F);
    desk.search("faster BLOW");
    desk.sees("Outpost · saved");
    assert!(desk.has("Node Strike"));
    desk.click("Delete nodes");
    assert!(!desk.saved(TREE).contains("Strike"));
}

#[test]
fn a_comment_is_added_moved_edited_and_deleted() {
    let mut desk = Desk::new("outpost");
    let (before, spot) = (desk.saved(TREE), desk.empty_spot());
    desk.right_click(spot);
    desk.click("Pick Add a comment");
    desk.type_text("先看 range");
    desk.tap(Key::Escape);
    assert!(desk.rect_of("Comment 先看 range").min.distance(spot) < 2.0);
    desk.drag_by("Comment 先看 range", [90.0, 40.0]);
    assert!(desk.rect_of("Comment 先看 range").min.distance(spot + vec2(90.0, 40.0)) < 2.0);

    desk.pick_for("Comment 先看 range", "Edit the comment");
    desk.shortcut(Key::A);
    desk.type_text("Tuned");
    desk.tap(Key::Escape);
    desk.click("Tidy the layout");
    assert!(desk.saved(LAYOUT).contains(r#"text: "Tuned""#));
    assert_eq!(desk.saved(TREE), before);

    desk.click("Comment Tuned");
    desk.tap(Key::Delete);
    assert!(!desk.has("Comment Tuned"));
    (0..3).for_each(|_| desk.shortcut(Key::Z));
    assert!(desk.has("Comment 先看 range"), "typing is one step");
}

#[test]
fn a_comment_that_is_left_empty_is_not_kept() {
    let mut desk = Desk::new("outpost");
    desk.click("Add a comment");
    desk.type_text("x");
    desk.tap(Key::Backspace);
    desk.tap(Key::Escape);
    assert!(!desk.saved(LAYOUT).contains("comments"));
}

#[test]
fn a_dialog_takes_the_keyboard_from_a_comment() {
    let mut desk = Desk::new("outpost");
    desk.click("Add a comment");
    desk.type_text("Mind the gate");
    desk.shortcut(Key::N);
    desk.type_text("Lunge");
    assert!(desk.has("Saved as commands/lunge.ron."));
}

#[test]
fn a_large_tree_opens_on_its_root_and_only_what_is_in_view_is_built() {
    let mut desk = large_tree();
    assert!(desk.rect_of("Node R").width() > 150.0 && desk.node_count() < 30);
    desk.click("Find a node");
    desk.search("S39 49");
    assert!(desk.has("Node S39 49") && !desk.has("Node R") && desk.node_count() < 30);

    let minimap = desk.rect_of("Minimap");
    desk.drag(minimap.center(), minimap.left_center() + vec2(2.0, 0.0));
    assert!(desk.has("Node S0 0") && !desk.has("Node S39 49"));

    desk.click("Frame all");
    assert!(!desk.has("Minimap"), "all of it is in view");
    desk.click("Show or hide the minimap");
    assert!(desk.has("Minimap"));

    assert_eq!(desk.node_count(), 0, "from afar, nodes are plain boxes");
    let middle = desk.empty_spot() + vec2(60.0, 380.0);
    desk.click_at(middle, egui::PointerButton::Primary, Modifiers::NONE);
    assert!(desk.node_count() > 0);
}

#[test]
fn all_of_a_large_tree_is_selected_duplicated_and_undone() {
    let mut desk = large_tree();
    desk.point_at(desk.empty_spot());
    desk.shortcut(Key::A);
    desk.sees("Node R");
    desk.shortcut(Key::D);
    assert_eq!(desk.saved(TREE).matches("name:").count(), 4081);
    desk.shortcut(Key::A);
    desk.shortcut(Key::Z);
    assert_eq!(desk.saved(TREE).matches("name:").count(), 2041);
    desk.press(Modifiers::NONE, Key::Delete);
    assert_eq!(desk.saved(TREE).matches("name:").count(), 1);
}

#[test]
fn a_narrow_toolbar_keeps_every_action_in_its_menu() {
    let mut desk = Desk::new("outpost");
    desk.click("Node Fight");
    desk.harness.set_size(vec2(960.0, 720.0));
    desk.settle();
    assert!(!desk.has("Collapse nodes"));
    desk.click("All node actions");
    desk.click("Collapse nodes");
    assert!(desk.saved(LAYOUT).contains("collapsed"));
}

#[test]
fn the_minimap_covers_no_node_after_frame_all() {
    let leaf = |name: &str| format!(r#"(name: "{name}", enter_when: Never)"#);
    let [a, b, c, d] = ["A", "B", "C", "D"].map(leaf);
    let mut desk = desk_with(&format!(
        r#"(name: "R", children: [(name: "M", children: [(name: "N", children: [{a}, {b}, {c}, {d}])])])"#
    ));
    desk.point_at(desk.empty_spot());
    desk.tap(Key::M);
    desk.tap(Key::F);
    for size in [vec2(1280.0, 720.0), vec2(1500.0, 800.0), vec2(1100.0, 900.0)] {
        desk.harness.set_size(size);
        desk.settle();
        for node in ["R", "A", "D"].map(|name| desk.rect_of(&format!("Node {name}"))) {
            assert!(!node.intersects(desk.rect_of("Minimap")), "{node:?} at {size:?}");
        }
    }
}
