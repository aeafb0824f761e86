//! The list of controls.

use egui::Ui;

use super::Next;
use super::dialogs::{ok_button_ui, title_ui};
use crate::editor::widgets;

pub fn controls_ui(ui: &mut Ui) -> Next {
    const CANVAS: [(&str, &str); 9] = [
        ("Lower socket", "Drag to a node to make it a child, or to empty space to add one"),
        ("Upper socket", "Drag to a new parent, or to empty space to disconnect"),
        ("Orange dot", "Drag to a state for a transition, or click for Succeed or Fail"),
        ("Drag a node", "Move it; siblings run from left to right"),
        ("Space", "Search for a new node; a double-click does too"),
        ("Right-click a node", "Copy, change type, disable, collapse, extract, with their keys"),
        ("W, F9", "Ask why about the selected node, or set a breakpoint on it"),
        ("Arrows, Ctrl+F", "Move the selection, or find a node"),
        ("Right-drag", "Pan; Ctrl and the wheel zoom, and F frames all"),
    ];
    const MAP: [(&str, &str); 7] = [
        ("Click, drag", "Select a unit or a box; a double-click selects its squad"),
        ("Card, hotkey", "Pick a command, then its target; Escape cancels"),
        ("Right-click", "Give the smart order; hold it for the command wheel"),
        ("Shift, Alt", "Append, or insert in front"),
        ("Ctrl", "Give the order to the most suitable unit alone"),
        ("Colony tools", "Click a tile or drag an area; Escape deselects the tool"),
        ("Right-drag", "Pan; the wheel zooms, and F frames all"),
    ];
    for (title, controls) in [("In the node editor", &CANVAS[..]), ("On the map", &MAP)] {
        title_ui(ui, title);
        egui::Grid::new(title).min_col_width(130.0).spacing([12.0, 2.0]).show(ui, |ui| {
            for (input, effect) in controls {
                ui.weak(widgets::with_platform_keys(ui.ctx(), input));
                ui.label(widgets::with_platform_keys(ui.ctx(), effect));
                ui.end_row();
            }
        });
    }
    ok_button_ui(ui)
}
