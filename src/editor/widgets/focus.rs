//! Keeps the focus that is reported to screen readers on a widget that exists.
//!
//! For one frame, egui's focus can be on a widget that is not drawn, and AccessKit panics on that.

use egui::FullOutput;

pub struct FocusGuard;

impl egui::Plugin for FocusGuard {
    fn debug_name(&self) -> &'static str {
        "focus guard"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut FullOutput) {
        if let Some(update) = &mut output.platform_output.accesskit_update
            && update.nodes.iter().all(|(id, _)| *id != update.focus)
        {
            update.focus = egui::accesskit_root_id().accesskit_id();
        }
    }
}
