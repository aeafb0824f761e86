//! The small parts that panels are made of. Each names itself for screen readers and tests.

mod buttons;
mod fields;
mod focus;
mod icon;
mod keyboard;
mod list;
mod paint;
mod picker;
mod rows;
mod spotlight;
mod tags;

pub use buttons::*;
pub use fields::*;
pub use focus::FocusGuard;
pub use icon::*;
pub use keyboard::{PATIENCE_FRAMES, ask_for_keyboard, take_keyboard};
pub use list::*;
pub use paint::*;
pub use picker::*;
pub use rows::*;
pub use spotlight::*;
pub use tags::*;

/// The window's own icons, as characters of the icon font.
pub use egui_phosphor::regular as glyphs;

/// Gives a widget the name by which screen readers and tests find it.
pub fn named(response: egui::Response, name: &str) -> egui::Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// Words that name keys, as this system's keyboard has them.
pub fn with_own_keys(ctx: &egui::Context, words: &str) -> String {
    if ctx.os().is_mac() { words.replace("Ctrl", "Cmd") } else { words.to_owned() }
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
            assert_eq!(super::with_own_keys(&ctx, "Ctrl+D"), words);
        }
    }
}
