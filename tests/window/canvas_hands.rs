//! What the tests of the node editor share.

use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Rect, vec2};
use egui_kittest::kittest::Queryable;

use crate::desk::Desk;

pub const TREE: &str = "trees/attack.ron";
pub const LAYOUT: &str = "trees/attack.layout.ron";

/// The outpost, with this in place of the root of the attack tree.
pub fn desk_with(tree: &str) -> Desk {
    let mut desk = Desk::prepared("outpost", |project| {
        let file = project.join(TREE);
        let variables =
            r#"variables: {"damage": Number(10.0), "reach": Number(1.5), "chase": Number(9.0)}"#;
        std::fs::write(file, format!("StateTree({variables}, root: {tree})")).unwrap();
    });
    desk.click("Command Attack");
    desk
}

/// The outpost, showing one more behavior tree, `trees/drill.ron`.
pub fn desk_with_behavior(fields: &str) -> Desk {
    let mut desk = Desk::prepared("outpost", |project| {
        std::fs::write(project.join("trees/drill.ron"), format!("BehaviorTree({fields})")).unwrap();
    });
    desk.click("Tree Drill");
    desk
}

impl Desk {
    pub fn rect_of(&self, label: &str) -> Rect {
        self.harness.get_by_label(label).rect()
    }

    /// A point of the canvas above the tree.
    pub fn empty_spot(&self) -> Pos2 {
        let bar = self.rect_of("All node actions");
        bar.center() + vec2(-600.0, 80.0)
    }

    pub fn node_count(&self) -> usize {
        self.labels().iter().filter(|it| it.starts_with("Node ") && *it != "Node section").count()
    }

    pub fn right_click(&mut self, at: Pos2) {
        self.click_at(at, PointerButton::Secondary, Modifiers::NONE);
    }

    /// Picks from the menu of a node or a comment.
    #[track_caller]
    pub fn pick_for(&mut self, label: &str, entry: &str) {
        self.right_click(self.at(label));
        self.click(entry);
    }

    pub fn tap(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    /// Sends `Event::Copy` or `Event::Cut`, and gives what reaches the clipboard.
    pub fn clip(&mut self, event: Event) -> String {
        self.harness.input_mut().events.push(event);
        self.harness.step();
        let commands = &self.harness.output().platform_output.commands;
        let text = commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        self.settle();
        text.unwrap()
    }

    pub fn paste_at(&mut self, at: Pos2, text: &str) {
        self.point_at(at);
        self.harness.event(Event::Paste(text.to_owned()));
        self.settle();
    }

    /// Clicks something that asks the system for the clipboard, and answers with `text`.
    #[track_caller]
    pub fn paste_by(&mut self, label: &str, text: &str) {
        let (pos, button, modifiers) = (self.at(label), PointerButton::Primary, Modifiers::NONE);
        self.point_at(pos);
        for pressed in [true, false] {
            self.harness.input_mut().events.push(Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers,
            });
            self.harness.step();
        }
        let mut commands =
            self.harness.output().viewport_output.values().flat_map(|it| &it.commands);
        assert!(commands.any(|command| *command == egui::ViewportCommand::RequestPaste));
        self.harness.event(Event::Paste(text.to_owned()));
        self.settle();
    }
}
