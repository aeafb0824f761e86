//! What screen readers and keyboards need.

use std::collections::BTreeSet;

use egui::accesskit::{Action, Role};
use egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT;

use crate::desk::Desk;

/// The controls that have no name, each with its role and its place.
fn nameless(desk: &Desk) -> Vec<String> {
    let nodes = desk.harness.root().children_recursive().map(|node| node.accesskit_node());
    let controls = nodes.filter(|node| {
        let roles = [
            Role::Button,
            Role::CheckBox,
            Role::ColorWell,
            Role::ComboBox,
            Role::MultilineTextInput,
            Role::SpinButton,
            Role::TextInput,
        ];
        roles.contains(&node.role()) && node.data().supports_action(Action::Focus)
    });
    let nameless = controls.filter(|node| node.label().is_none_or(|label| label.trim().is_empty()));
    nameless.map(|node| format!("{:?} at {:?}", node.role(), node.bounding_box())).collect()
}

#[test]
fn every_control_of_every_page_has_a_name() {
    let mut desk = Desk::new("colony");
    let pages = [
        "Command Cook",
        "Tree Cook",
        "Actor kind Worker",
        "Task type Eat",
        "Task type Repair",
        "Map Cavern",
    ];
    for page in pages {
        desk.click(page);
        assert_eq!(nameless(&desk), [""; 0], "{page}");
    }
    for goal in ["Aging ends the wait", "Compare settings"] {
        desk.go_to(goal);
        assert_eq!(nameless(&desk), [""; 0], "{goal}");
    }
    desk.shortcut(Key::Num2);
    assert_eq!(nameless(&desk), [""; 0]);
}

#[test]
fn the_tab_key_reaches_each_panel() {
    let (mut desk, mut reached) = (Desk::new("starter"), BTreeSet::new());
    for _ in 0..150 {
        desk.harness.key_press_modifiers(Modifiers::NONE, Key::Tab);
        desk.harness.step();
        let mut nodes = desk.harness.root().children_recursive().map(|node| node.accesskit_node());
        reached.extend(nodes.find(|node| node.is_focused()).and_then(|node| node.label()));
    }
    for control in
        ["File", "Command Move", "Add node", "Order Attack", "Unit Sentry", "Description"]
    {
        assert!(reached.contains(control), "{control} is not in {reached:?}");
    }
}
