//! Filters out key presses that an input method editor (IME) has already handled.
//!
//! Some systems report a key both to the input method and as a key press. egui acts on both, so
//! the Backspace that ends a composition would also delete committed text, and the Enter or
//! Escape that ends one would also answer the dialog around it.

use egui::{Event, FullOutput, ImeEvent, RawInput};

pub fn install(ctx: &egui::Context) {
    ctx.add_plugin(ImeKeyFilter::default());
}

#[derive(Default)]
struct ImeKeyFilter {
    is_composing: bool,
}

impl egui::Plugin for ImeKeyFilter {
    fn debug_name(&self) -> &'static str {
        "input method"
    }

    fn input_hook(&mut self, _: &egui::Context, input: &mut RawInput) {
        // The key that empties a composition may arrive just after the event that reports it.
        let mut owns_keys = self.is_composing;
        input.events.retain(|event| {
            match event {
                Event::Ime(ImeEvent::Preedit { text, .. }) => {
                    self.is_composing = !text.is_empty();
                    owns_keys |= self.is_composing;
                }
                Event::Ime(ImeEvent::Commit(text)) => {
                    self.is_composing = false;
                    owns_keys &= text.is_empty();
                }
                Event::PointerButton { pressed: true, .. } | Event::WindowFocused(false) => {
                    self.is_composing = false;
                    owns_keys = false;
                }
                Event::Key { pressed: true, modifiers, .. } => {
                    return !owns_keys || modifiers.command;
                }
                _ => {}
            }
            true
        });
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut FullOutput) {
        // When a field disappears, its composition ends without any event.
        self.is_composing &= output.platform_output.ime.is_some();
    }
}
