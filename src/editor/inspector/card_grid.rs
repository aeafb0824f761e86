//! The grid in which a kind's command card is laid out by dragging.

use adjutant_core::model::{
    AssetKind, CardLayout, CardPage, CardSlot, CommandId, FlatKind, IconState, Submenu, limits,
    unique_name,
};
use adjutant_project::{CardClash, CardEntry, card_clashes};
use egui::{Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::editor::form::Form;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, FieldPath, Item, NO_FIELD, glyphs, row};

const MAX_PITCH: f32 = 46.0;
const GAP: f32 = 4.0;

/// A button, with its place.
#[derive(Clone)]
struct Button {
    entry: CardEntry,
    page: CardPage,
    slot: CardSlot,
}

#[derive(Clone, Copy)]
enum Destination {
    Slot(CardSlot),
    Page(CardPage),
}

struct CardGrid<'g, 'a> {
    form: &'g Form<'a>,
    layout: &'g mut CardLayout,
    buttons: Vec<Button>,
    clashes: Vec<CardClash>,
    page: CardPage,
    moved: Option<(CardEntry, Destination)>,
}

pub fn layout_ui(ui: &mut Ui, form: &Form<'_>, kind: &mut FlatKind) {
    let (page_id, clashes) = (ui.id().with("page"), card_clashes(&form.pack.content, kind));
    let page = ui.data(|data| data.get_temp::<CardPage>(page_id)).flatten();
    let page = page.filter(|&at| at < kind.card.submenus.len());
    let buttons = buttons_of(form, kind);
    let mut grid = CardGrid { form, layout: &mut kind.card, buttons, clashes, page, moved: None };
    row(ui, NO_FIELD, "Page", "Drop a button on a page to move it there.", |ui| grid.pages_ui(ui));
    grid.slots_ui(ui);
    grid.clashes_ui(ui);
    if let Some((entry, destination)) = grid.moved.take() {
        grid.move_button(&entry, destination);
    }
    widgets::within(ui, "card", |ui| grid.settings_ui(ui));
    ui.data_mut(|data| data.insert_temp(page_id, grid.page));
}

fn buttons_of(form: &Form<'_>, kind: &FlatKind) -> Vec<Button> {
    let givable =
        form.pack.content.commands.iter().filter(|(_, it)| !it.template).map(|(id, _)| id);
    let most = (limits::CARD_SIDE * limits::CARD_SIDE) as usize;
    let ids: Vec<&CommandId> = if kind.has_every_command() {
        givable.take(most).collect()
    } else {
        kind.commands.iter().collect()
    };
    let places = kind.card.arrange(ids.iter().map(|id| &***id));
    let commands = ids.into_iter().zip(places).map(|(id, (page, slot))| Button {
        entry: CardEntry::Command(id.clone()),
        page,
        slot,
    });
    let submenus = kind.card.submenus.iter().enumerate();
    commands
        .chain(submenus.map(|(at, it)| Button {
            entry: CardEntry::Submenu(at),
            page: None,
            slot: it.slot,
        }))
        .collect()
}

impl CardGrid<'_, '_> {
    fn page_name(&self, page: CardPage) -> &str {
        page.map_or("Top", |at| &self.layout.submenus[at].name)
    }

    fn title(&self, entry: &CardEntry) -> String {
        match entry {
            CardEntry::Command(id) => self.form.project.title(&AssetKind::Command.with_id(id)),
            &CardEntry::Submenu(at) => self.page_name(Some(at)).to_owned(),
        }
    }

    fn on_page(&self, page: CardPage) -> impl Iterator<Item = &Button> {
        self.buttons.iter().filter(move |button| button.page == page)
    }

    fn free_slot(&self, page: CardPage) -> CardSlot {
        let is_free = |slot: &CardSlot| self.on_page(page).all(|button| button.slot != *slot);
        CardSlot::all(self.layout.valid_columns()).find(is_free).unwrap_or_default()
    }

    fn pages_ui(&mut self, ui: &mut Ui) {
        for page in Vec::from_iter(self.layout.pages().map(|(page, _)| page)) {
            let (name, colors) = (self.page_name(page).to_owned(), palette(ui));
            let tone = if page == self.page { colors.accent } else { colors.plain() };
            let chip = widgets::chip(ui, &name, tone, Sense::click());
            let chip = widgets::as_button(chip, &format!("Page {name}"), page == self.page);
            self.page = if chip.clicked() { page } else { self.page };
            self.accept_drop(&chip, Destination::Page(page));
        }
        if widgets::add_button(ui, "Add submenu").clicked() {
            let name = unique_name("Submenu", ' ', |it| {
                self.layout.submenus.iter().any(|other| other.name == it)
            });
            let (slot, at) = (self.free_slot(None), self.layout.submenus.len());
            self.layout.submenus.push(Submenu { name, slot, ..Submenu::default() });
            self.page = Some(at);
        }
    }

    fn accept_drop(&mut self, target: &Response, destination: Destination) {
        if let Some(entry) = target.dnd_release_payload::<CardEntry>() {
            self.moved = Some((CardEntry::clone(&entry), destination));
        }
    }

    fn slots_ui(&mut self, ui: &mut Ui) {
        let columns = self.layout.valid_columns();
        let rows = self
            .on_page(self.page)
            .map(|it| it.slot.row.saturating_add(2))
            .max()
            .unwrap_or(1)
            .min(limits::CARD_SIDE);
        let pitch = (ui.available_width() / columns as f32).floor().min(MAX_PITCH);
        let (_, area) = ui.allocate_space(vec2(columns as f32, rows as f32) * pitch);
        for slot in CardSlot::all(columns).take((columns * rows) as usize) {
            let corner = area.min + vec2(slot.column as f32, slot.row as f32) * pitch;
            self.slot_ui(ui, slot, Rect::from_min_size(corner, Vec2::splat(pitch - GAP)));
        }
        if self.page.is_some() && self.on_page(self.page).next().is_none() {
            ui.weak("It is empty. On the page Top, drag commands onto its button.");
        }
    }

    fn slot_ui(&mut self, ui: &Ui, slot: CardSlot, rect: Rect) {
        let here: Vec<CardEntry> = self
            .on_page(self.page)
            .filter(|it| it.slot == slot)
            .map(|it| it.entry.clone())
            .collect();
        let sense = if here.is_empty() { Sense::hover() } else { Sense::click_and_drag() };
        let (response, colors) =
            (ui.interact(rect, ui.id().with((self.page, slot)), sense), palette(ui));
        let is_target = response.dnd_hover_payload::<CardEntry>().is_some();
        self.accept_drop(&response, Destination::Slot(slot));
        let titles = Vec::from_iter(here.iter().map(|entry| self.title(entry))).join(" / ");
        let name = format!(
            "Slot {}, {}: {}",
            slot.column,
            slot.row,
            if here.is_empty() { "empty" } else { &titles }
        );
        let response = widgets::as_button(response, &name, false);
        let mut outline = Stroke::new(1.0, colors.line);
        if let Some(entry) = here.last() {
            self.paint_button(ui, entry, rect);
            if here.len() > 1 {
                widgets::paint_corner_text(
                    ui,
                    rect,
                    egui::Align2::LEFT_TOP,
                    &here.len().to_string(),
                    colors.dim,
                );
            }
            if self.clashes.iter().any(|clash| clash.entries.iter().any(|it| here.contains(it))) {
                outline = Stroke::new(2.0, colors.bad.text);
            }
            response.dnd_set_drag_payload(entry.clone());
            if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                let above = egui::LayerId::new(egui::Order::Tooltip, response.id);
                let ui = Ui::new(
                    ui.ctx().clone(),
                    response.id.with("dragged"),
                    egui::UiBuilder::new().layer_id(above),
                );
                self.paint_button(&ui, entry, Rect::from_center_size(pointer, rect.size() * 0.8));
            }
            let picked = widgets::pick(&response.clone().on_hover_text(titles), || {
                self.destinations(entry, slot)
            });
            if response.secondary_clicked() {
                egui::Popup::open_id(ui.ctx(), egui::Popup::default_response_id(&response));
            }
            self.moved = picked.map(|to| (entry.clone(), to)).or(self.moved.take());
        }
        let outline = if is_target { Stroke::new(2.0, colors.accent.text) } else { outline };
        ui.painter().rect_stroke(rect, theme::CORNER + 1.0, outline, StrokeKind::Inside);
        widgets::paint_focus(ui, &response, theme::CORNER);
    }

    fn paint_button(&self, ui: &Ui, entry: &CardEntry, rect: Rect) {
        let command_of = |entry: &CardEntry| match entry {
            CardEntry::Command(id) => self.form.pack.content.commands.get(id),
            CardEntry::Submenu(_) => None,
        };
        let (face, hotkey) = match *entry {
            CardEntry::Submenu(at) => (
                self.on_page(Some(at)).find_map(|it| command_of(&it.entry)),
                self.layout.submenus[at].hotkey.as_ref(),
            ),
            _ => (command_of(entry), command_of(entry).and_then(|it| it.hotkey.as_ref())),
        };
        match face {
            Some(command) => widgets::paint_command_button(
                ui,
                self.form.project,
                &command.icons,
                IconState::Normal,
                rect,
            ),
            None => _ = ui.painter().rect_filled(rect, theme::CORNER + 1.0, palette(ui).raised),
        }
        if matches!(entry, CardEntry::Submenu(_)) {
            widgets::paint_submenu_mark(ui, rect);
        }
        if let Some(key) = hotkey {
            widgets::paint_corner_text(ui, rect, egui::Align2::RIGHT_BOTTOM, key, palette(ui).dim);
        }
    }

    /// Lists the moves of a button's menu, for those who do not drag.
    fn destinations(&self, entry: &CardEntry, slot: CardSlot) -> Vec<Item<Destination>> {
        let steps = [
            ("Move left", glyphs::ARROW_LEFT, [-1, 0]),
            ("Move right", glyphs::ARROW_RIGHT, [1, 0]),
            ("Move up", glyphs::ARROW_UP, [0, -1]),
            ("Move down", glyphs::ARROW_DOWN, [0, 1]),
        ];
        let steps = steps.into_iter().filter_map(|(label, glyph, [x, y])| {
            let to = CardSlot {
                column: slot.column.checked_add_signed(x)?,
                row: slot.row.checked_add_signed(y)?,
            };
            self.layout.contains(to).then(|| Item::new(label, Destination::Slot(to)).glyph(glyph))
        });
        let pages = self.layout.pages().map(|(page, _)| page);
        let pages =
            pages.filter(|&page| page != self.page && matches!(entry, CardEntry::Command(_)));
        let pages = pages.map(|page| {
            Item::new(format!("Move to {}", self.page_name(page)), Destination::Page(page))
                .glyph(glyphs::SQUARES_FOUR)
        });
        steps.chain(pages).collect()
    }

    /// A button that is in the way changes places with it, unless both can be hidden and so take turns.
    fn move_button(&mut self, entry: &CardEntry, destination: Destination) {
        let Some(from) = self.buttons.iter().position(|it| it.entry == *entry) else { return };
        let (old, is_command) =
            (self.buttons[from].clone(), matches!(entry, CardEntry::Command(_)));
        let commands = &self.form.pack.content.commands;
        let hides = |entry: &CardEntry| matches!(entry, CardEntry::Command(id) if commands.get(id).is_some_and(|it| it.can_hide()));
        let (page, slot) = match destination {
            Destination::Page(page) if is_command && page != old.page => {
                (page, self.free_slot(page))
            }
            Destination::Page(_) => return,
            Destination::Slot(slot) => {
                match self.on_page(self.page).find(|it| it.slot == slot).map(|it| &it.entry) {
                    Some(&CardEntry::Submenu(at)) if is_command => {
                        (Some(at), self.free_slot(Some(at)))
                    }
                    _ => (self.page, slot),
                }
            }
        };
        for other in self.buttons.iter_mut().filter(|it| (it.page, it.slot) == (page, slot)) {
            if !(hides(entry) && hides(&other.entry)) {
                (other.page, other.slot) = (old.page, old.slot);
            }
        }
        (self.buttons[from].page, self.buttons[from].slot) = (page, slot);
        self.store();
    }

    /// Writes down every button's slot, so that none moves up into a gap.
    fn store(&mut self) {
        for Button { entry, page, slot } in &self.buttons {
            match entry {
                CardEntry::Submenu(at) => self.layout.submenus[*at].slot = *slot,
                CardEntry::Command(id) => {
                    let is_inside = self.layout.contains(*slot);
                    for (at, slots) in self.layout.pages_mut().enumerate() {
                        if at.checked_sub(1) == *page && is_inside {
                            slots.insert(id.to_string(), *slot);
                        } else {
                            slots.shift_remove(&**id);
                        }
                    }
                }
            }
        }
    }

    fn clashes_ui(&self, ui: &mut Ui) {
        for CardClash { entries, hotkey } in self.clashes.iter().take(4) {
            let [first, second] = entries.each_ref().map(|entry| self.title(entry));
            let what =
                hotkey.as_ref().map_or("one slot".to_owned(), |key| format!("the hotkey {key}"));
            ui.colored_label(palette(ui).bad.text, format!("{first} and {second} share {what}."));
        }
    }

    fn settings_ui(&mut self, ui: &mut Ui) {
        let Some(at) = self.page else {
            let placed = self.layout.pages().flat_map(|(_, slots)| slots.values());
            let placed = placed.chain(self.layout.submenus.iter().map(|it| &it.slot));
            let least = placed.map(|slot| slot.column.saturating_add(1)).max().unwrap_or(1);
            return row(ui, "columns", "Columns", "The width of the grid, on every page.", |ui| {
                if widgets::count_ui(ui, &mut self.layout.columns, least, "").changed() {
                    self.layout.columns = self.layout.valid_columns();
                }
            });
        };
        let submenu = &mut self.layout.submenus[at];
        widgets::field_scope(ui, FieldPath::Index("submenus", at), "Submenu", |ui| {
            row(ui, "name", "Submenu name", "Players read this.", |ui| {
                widgets::text_ui(ui, &mut submenu.name, "")
            });
            row(ui, "hotkey", "Submenu key", "A letter, a digit, or F1 to F12.", |ui| {
                widgets::hotkey_ui(ui, &mut submenu.hotkey)
            });
        });
        let remove = widgets::flat_button(ui, glyphs::TRASH, "Remove submenu");
        if remove.on_hover_text("Its commands go back to the top page.").clicked() {
            self.layout.submenus.remove(at);
            self.page = None;
        }
    }
}
