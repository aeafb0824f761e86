//! Menus that can be searched by typing.

use egui::{Event, Key, Modifiers, Popup, PopupCloseBehavior, Response, RichText, Ui};

use super::{
    ListRow, RowIcon, RowSuffix, body_font, flow, glyphs, layout_line, paint_glyph, text_ui,
};
use crate::editor::theme::{self, palette};

/// A menu with more entries than this has a search field.
const MAX_UNSEARCHED_ITEMS: usize = 8;
const WIDTH: f32 = 260.0;
const MAX_WIDTH: f32 = 460.0;
/// The width of an item's margins, glyph and check mark.
const AROUND: f32 = 80.0;
const MAX_HEIGHT: f32 = 13.5 * theme::ROW;
/// Rows further out of view are skipped, since a menu of actors can have thousands.
const CULL_MARGIN: f32 = 200.0 * theme::ROW;

pub struct Item<T> {
    label: String,
    help: String,
    group: &'static str,
    glyph: Option<&'static str>,
    is_last: bool,
    value: T,
}

impl<T> Item<T> {
    pub fn new(label: impl Into<String>, value: T) -> Self {
        Self {
            label: label.into(),
            help: String::new(),
            group: "",
            glyph: None,
            is_last: false,
            value,
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Sets the word at the end of the item's row, which searches also match.
    pub fn group(self, group: &'static str) -> Self {
        Self { group, ..self }
    }

    pub fn glyph(self, glyph: &'static str) -> Self {
        Self { glyph: Some(glyph), ..self }
    }

    /// Ranks it below every other match.
    pub fn last(self) -> Self {
        Self { is_last: true, ..self }
    }

    pub fn label(&self) -> &str {
        &self.label
    }

    /// Ranks the item for a lowercase query: 0 is best, and `None` is no match. The words can come
    /// in any order, and a match in the help text ranks last.
    fn rank(&self, query: &str) -> Option<u8> {
        let label = self.label.to_lowercase();
        let row = format!("{label} {}", self.group.to_lowercase());
        let has_words = |text: &str| query.split_whitespace().all(|word| text.contains(word));
        let first_word = query.split_whitespace().next().unwrap_or_default();
        match () {
            () if self.is_last => has_words(&row).then_some(6),
            () if label == query => Some(0),
            () if label.starts_with(query) => Some(1),
            () if row.contains(query) => Some(2),
            () if has_words(&row) => Some(if label.starts_with(first_word) { 3 } else { 4 }),
            () => has_words(&format!("{row} {}", self.help.to_lowercase())).then_some(5),
        }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Item<U> {
        let Self { label, help, group, glyph, is_last, value } = self;
        Item { label, help, group, glyph, is_last, value: convert(value) }
    }
}

/// The state of an open menu: the typed query, and the item that Enter would pick.
#[derive(Clone, Default)]
pub struct SearchMenu {
    width: f32,
    query: String,
    cursor: usize,
    /// This is the text on the menu's button. The item with the same label gets a check mark.
    current_label: Option<String>,
}

/// Records the text on a button, so that the menu that it opens can mark the current choice.
pub fn note_current_choice(button: Response, text: &str) -> Response {
    if button.clicked() {
        button.ctx.data_mut(|data| data.insert_temp(button.id.with("choice"), text.to_owned()));
    }
    button
}

/// Shows a menu under `button`. `items` is called only while the menu is open.
pub fn pick<T>(button: &Response, items: impl FnOnce() -> Vec<Item<T>>) -> Option<T> {
    pick_with(button, false, |_| items())
}

/// Shows a menu like [`pick`], with items that depend on the typed query.
pub fn pick_with<T>(
    button: &Response,
    always_searches: bool,
    items: impl FnOnce(&str) -> Vec<Item<T>>,
) -> Option<T> {
    let id = button.id.with("search");
    let shown = toggled_popup(button).gap(2.0).show(|ui| {
        // A quick click raises a dialog in the same frame as its menu, which could then stay behind.
        ui.ctx().move_to_top(ui.layer_id());
        let kept = ui.data(|data| data.get_temp::<SearchMenu>(id)).filter(|_| !button.clicked());
        let mut search = kept.unwrap_or_default();
        if button.clicked() {
            // The Enter that opened the menu must not pick from it too.
            ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        }
        let items = items(search.query.trim());
        if button.clicked() {
            search.current_label = ui.data_mut(|data| data.remove_temp(button.id.with("choice")));
            let is_in_view = |index: &usize| (index + 1) as f32 * theme::ROW <= MAX_HEIGHT;
            search.cursor = search.current_index(&items).filter(is_in_view).unwrap_or(0);
        }
        let has_field = always_searches || items.len() > MAX_UNSEARCHED_ITEMS;
        let width = if has_field {
            // It only ever widens, so that it holds still while a query is typed.
            search.width = search.width.max(searched_width(ui, &items));
            search.width
        } else {
            fitted_width(ui, &items).max(button.rect.width())
        };
        let picked = search.show(ui, width, has_field, items);
        ui.data_mut(|data| data.insert_temp(id, search));
        if picked.is_some() {
            ui.close();
        }
        picked
    });
    shown?.inner
}

/// Returns a popup that `button` opens and closes, and that a click inside it leaves open.
pub fn toggled_popup(button: &Response) -> Popup<'static> {
    Popup::from_toggle_button_response(button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
}

/// Opens the menu under `button`, as a click would.
pub fn open_menu(button: &Response) {
    button.ctx.data_mut(|data| data.remove::<SearchMenu>(button.id.with("search")));
    Popup::open_id(&button.ctx, Popup::default_response_id(button));
}

/// Returns whether a menu has the keyboard, even one that is drawn later in this frame.
pub fn is_menu_open(ctx: &egui::Context) -> bool {
    ctx.any_popup_open() || Popup::is_any_open(ctx)
}

/// Returns a width that just fits the items, so that a short menu stays under its button.
fn searched_width<T>(ui: &Ui, items: &[Item<T>]) -> f32 {
    let longest = items.iter().max_by_key(|item| item.label.len() + item.group.len());
    let text = longest.map(|item| format!("{}{}", item.label, item.group)).unwrap_or_default();
    (layout_line(ui.painter(), &text, body_font(), MAX_WIDTH).size().x + AROUND)
        .clamp(WIDTH, MAX_WIDTH)
}

fn fitted_width<T>(ui: &Ui, items: &[Item<T>]) -> f32 {
    let width = |text: &str| layout_line(ui.painter(), text, body_font(), WIDTH).size().x;
    let widths = items.iter().map(|item| width(&item.label) + width(item.group) + AROUND);
    widths.fold(WIDTH / 2.0, f32::max).min(WIDTH)
}

impl SearchMenu {
    pub fn query(&self) -> &str {
        self.query.trim()
    }

    /// Returns the index of the current choice, or `None` if two items share its label.
    fn current_index<T>(&self, items: &[Item<T>]) -> Option<usize> {
        let current = self.current_label.as_ref()?;
        let mut found = (0..items.len()).filter(|&index| items[index].label == *current);
        found.next().filter(|_| found.next().is_none())
    }

    /// Adds typed text to the query, so that a menu with no search field can be searched too.
    fn consume_typed_text(&mut self, ui: &Ui) {
        ui.input_mut(|input| {
            input.events.retain(|event| {
                match event {
                    Event::Text(text) if self.query.is_empty() && text == " " => return true,
                    Event::Text(text) => self.query += text,
                    Event::Key { key: Key::Backspace, pressed: true, .. } => _ = self.query.pop(),
                    _ => return true,
                }
                self.cursor = 0;
                false
            })
        });
    }

    pub fn show<T>(
        &mut self,
        ui: &mut Ui,
        width: f32,
        has_field: bool,
        mut items: Vec<Item<T>>,
    ) -> Option<T> {
        ui.set_width(width);
        let height = (items.len().max(1) as f32 * theme::ROW).min(MAX_HEIGHT);
        let [down, up, enter] =
            [Key::ArrowDown, Key::ArrowUp, Key::Enter].map(|key| super::take_key(ui, key));
        if has_field {
            let field = flow(ui, "Search", |ui| text_ui(ui, &mut self.query, "Type to search"));
            super::hold_focus(&field);
            if field.changed() {
                self.cursor = 0;
            }
        } else {
            self.consume_typed_text(ui);
        }
        let query = self.query.trim().to_lowercase();
        if !query.is_empty() {
            items.retain(|item| item.rank(&query).is_some());
            items.sort_by_cached_key(|item| item.rank(&query));
        }
        let last = items.len().saturating_sub(1);
        self.cursor = (self.cursor + usize::from(down)).saturating_sub(usize::from(up)).min(last);

        let current = self.current_index(&items);
        let shows_cursor = has_field || !query.is_empty() || self.cursor > 0 || current.is_some();
        let mut picked = (enter && !items.is_empty()).then_some(self.cursor);
        // A steady height keeps the menu from jumping as the search narrows.
        let scroll = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        scroll.auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if items.is_empty() {
                ui.weak(if query.is_empty() { "There are none yet" } else { "Nothing matches" });
            }
            for (index, item) in items.iter().enumerate() {
                let is_selected = shows_cursor && index == self.cursor;
                let near = ui.clip_rect().y_range().expand(CULL_MARGIN);
                if !is_selected && !near.contains(ui.cursor().top()) {
                    ui.allocate_space(egui::vec2(0.0, theme::ROW));
                    continue;
                }
                let icon = item.glyph.map_or(RowIcon::None, RowIcon::Glyph);
                let row = ListRow {
                    is_selected,
                    suffix: RowSuffix::Text(item.group),
                    end_margin: current.map_or(0.0, |_| theme::ICON + 4.0),
                    ..ListRow::new(icon, &item.label)
                };
                let mut response = row.show(ui, &format!("Pick {}", item.label));
                if current == Some(index) {
                    mark_current(ui, &response, is_selected);
                }
                if is_selected && (down || up) {
                    response.scroll_to_me(None);
                }
                if !item.help.is_empty() {
                    response = response.on_hover_text(&item.help);
                }
                if response.clicked() {
                    picked = Some(index);
                }
            }
        });
        if !has_field && !query.is_empty() {
            let typed = RichText::new(format!("  “{}”", self.query)).weak();
            ui.add(egui::Label::new(typed).truncate());
        }
        picked.map(|index| items.swap_remove(index).value)
    }
}

fn mark_current(ui: &Ui, row: &Response, is_selected: bool) {
    let color = if is_selected { palette(ui).on_selection } else { palette(ui).accent.text };
    let center = row.rect.right_center() - egui::Vec2::X * (theme::ICON + 2.0);
    paint_glyph(ui.painter(), center, glyphs::CHECK, color);
    ui.ctx().accesskit_node_builder(row.id, |node| node.set_description("Current"));
}
