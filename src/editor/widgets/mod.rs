//! The widgets that panels are made of. Each has an accessible name for screen readers and tests.

mod buttons;
mod field_marks;
mod field_path;
mod fields;
mod focus;
mod icon;
mod keyboard;
mod list;
mod paint;
mod picker;
mod rows;
mod tags;

pub use buttons::*;
pub use field_marks::*;
pub use field_path::{FieldPath, NO_FIELD};
pub use fields::*;
pub use focus::FocusGuard;
pub use icon::*;
pub use keyboard::{REQUEST_FRAMES, focus_and_select, hold_focus, request_field_focus, take_key};
pub use list::*;
pub use paint::*;
pub use picker::*;
pub use rows::*;
pub use tags::*;

/// The editor's own icons are characters of the icon font.
pub use egui_phosphor::regular as glyphs;

/// Gives a widget the name by which screen readers and tests find it.
pub fn named(response: egui::Response, name: &str) -> egui::Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// Replaces "Ctrl" with "Cmd" on macOS.
pub fn with_platform_keys(ctx: &egui::Context, text: &str) -> String {
    if ctx.os().is_mac() { text.replace("Ctrl", "Cmd") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use egui::os::OperatingSystem;

    #[test]
    fn a_mac_has_cmd_for_ctrl() {
        let ctx = egui::Context::default();
        for (system, words) in
            [(OperatingSystem::Mac, "Cmd+D"), (OperatingSystem::Windows, "Ctrl+D")]
        {
            ctx.set_os(system);
            assert_eq!(super::with_platform_keys(&ctx, "Ctrl+D"), words);
        }
    }
}
