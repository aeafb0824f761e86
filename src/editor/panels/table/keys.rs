//! The table's keyboard: moving, typing, copying and pasting.

use egui::{Event, EventFilter, Key, Rect, Response, TextEdit, Ui};

use super::TablePanel;
use super::selection::{Position, Selection};
use crate::editor::theme::{self, palette};
use crate::editor::widgets;
use crate::editor::workspace::Workspace;

impl TablePanel {
    /// Handles this frame's keys. `grid` must have the focus.
    pub(super) fn handle_keys(
        &mut self,
        ui: &Ui,
        workspace: &mut Workspace,
        grid: &Response,
        last: Position,
    ) {
        let arrows = EventFilter {
            horizontal_arrows: true,
            vertical_arrows: true,
            ..EventFilter::default()
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(grid.id, arrows));
        let page = (grid.rect.height() / theme::ROW) as isize;
        for event in ui.input(|input| input.events.clone()) {
            let project = workspace.document.project();
            match event {
                Event::Copy => ui.ctx().copy_text(self.copied_text(project)),
                Event::Paste(text) => {
                    let edits = self.pasted_edits(project, &text);
                    self.apply(workspace, edits);
                }
                Event::Text(text) => self.typed.get_or_insert_default().push_str(&text),
                Event::Key { key, pressed: true, modifiers, .. } if self.typed.is_none() => {
                    let far = if modifiers.command { isize::MAX } else { 1 };
                    let step = match key {
                        Key::ArrowUp => [-far, 0],
                        Key::ArrowDown => [far, 0],
                        Key::ArrowLeft => [0, -far],
                        Key::ArrowRight => [0, far],
                        Key::PageUp => [-page, 0],
                        Key::PageDown => [page, 0],
                        Key::Home => [0, -isize::MAX],
                        Key::End => [0, isize::MAX],
                        _ => {
                            self.handle_command_key(workspace, key, modifiers.command, last);
                            continue;
                        }
                    };
                    self.selection.step(step, last, modifiers.shift);
                    self.wants_cursor_in_view = true;
                }
                _ => {}
            }
        }
        self.wants_cursor_in_view |= self.typed.is_some();
    }

    fn handle_command_key(
        &mut self,
        workspace: &mut Workspace,
        key: Key,
        has_command: bool,
        last: Position,
    ) {
        match key {
            Key::A if has_command => {
                self.selection = Selection { anchor: last, cursor: Position::default() }
            }
            Key::Enter | Key::F2 => self.start_typing(workspace),
            Key::Delete | Key::Backspace => {
                let edits = self.typed_edits(workspace.document.project(), "");
                self.apply(workspace, edits);
            }
            _ => {}
        }
    }

    pub(super) fn start_typing(&mut self, workspace: &Workspace) {
        let number = self.cell(workspace.document.project(), self.selection.cursor).number();
        self.typed = Some(number.map(|it| it.get().to_string()).unwrap_or_default());
    }

    /// Shows the text field over the cursor's cell. Enter and Tab move on, as in a spreadsheet.
    pub(super) fn field_ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        rect: Rect,
        grid: &Response,
        last: Position,
    ) {
        let Some(mut typed) = self.typed.take() else { return };
        let id = grid.id.with("field");
        let is_new = grid.has_focus();
        if is_new {
            // The keys that opened the field are in its text already.
            ui.input_mut(|input| {
                input.events.retain(|it| !matches!(it, Event::Text(_) | Event::Key { .. }))
            });
            ui.data_mut(|data| data.remove::<egui::text_edit::TextEditState>(id));
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let color = self.error.as_ref().map(|_| palette(ui).bad.text);
        let [is_tab, is_enter, is_escape] =
            [Key::Tab, Key::Enter, Key::Escape].map(|key| ui.input(|it| it.key_pressed(key)));
        ui.input_mut(|input| {
            input.events.retain(|it| !matches!(it, Event::Key { key: Key::Tab, .. }))
        });
        let field = TextEdit::singleline(&mut typed).id(id).lock_focus(true).text_color_opt(color);
        let field = field.horizontal_align(egui::Align::Max).vertical_align(egui::Align::Center);
        let field = widgets::named(ui.place(rect, field), "New value");
        if field.changed() {
            self.error = None;
        }
        if is_escape {
            self.error = None;
            return grid.request_focus();
        }
        if field.has_focus() && !is_tab {
            return self.typed = Some(typed);
        }
        let edits = self.typed_edits(workspace.document.project(), &typed);
        let is_applied = self.apply(workspace, edits);
        if !(is_enter || is_tab) {
            return;
        }
        if is_applied {
            if self.selection.anchor == self.selection.cursor {
                self.selection.step([is_enter.into(), is_tab.into()], last, false);
            }
            self.wants_cursor_in_view = true;
            grid.request_focus();
        } else {
            self.typed = Some(typed);
            field.request_focus();
        }
    }
}
