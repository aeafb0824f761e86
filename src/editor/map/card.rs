//! The command card on the map: a grid if the selection's kinds lay one out, and otherwise a strip.

use adjutant_core::model::{CardSlot, IconState};
use adjutant_core::runtime::{ActorId, CardCommand, CardSubmenu, CommandIndex, Pack, Target, Way};
use adjutant_project::Input;
use egui::{Align2, Rect, RectAlign, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::command_button::CommandButton;
use super::orders::OrderControls;
use super::page::Page;
use super::production;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};

/// The height of a card with one row of buttons.
pub const HEIGHT: f32 = 52.0;
const BUTTON_SIZE: f32 = 40.0;
const MIN_BUTTON_SIZE: f32 = 28.0;
const GAP: f32 = 4.0;
const MAX_ROWS: usize = 2;
/// A grid that would cover more of the map's height becomes a strip.
const MAX_GRID_SHARE: f32 = 0.35;

enum Button {
    Command(CardCommand),
    Submenu(usize, CardSubmenu),
    Back,
}

/// Returns the height that the map leaves free. It suits every kind, so that a selection moves nothing.
pub fn reserved_height(pack: &Pack, area: Rect) -> f32 {
    if is_low(area) {
        return HEIGHT - BUTTON_SIZE + MIN_BUTTON_SIZE;
    }
    let layouts = pack.kinds.iter().map(|(.., kind)| &kind.layout);
    let slots = layouts.flat_map(|layout| {
        let commands = layout.pages().flat_map(|(_, slots)| slots.values().copied());
        commands.chain(layout.submenus.iter().map(|it| it.slot))
    });
    let last_row = slots.map(|slot| slot.row).max().unwrap_or(0);
    let tallest = HEIGHT + last_row as f32 * (BUTTON_SIZE + GAP);
    tallest.min(area.height() * MAX_GRID_SHARE).max(HEIGHT)
}

/// In a low panel, the card is one strip of small buttons, so that the map keeps the room.
fn is_low(area: Rect) -> bool {
    area.height() < 340.0
}

pub fn card_ui(ui: &mut Ui, area: Rect, preview: &mut Preview, orders: &mut OrderControls) {
    let (buttons, units) = (buttons_of(orders), orders.sampled_units());
    if buttons.is_empty() {
        let hint = "Click a unit, or drag a box, to give orders.";
        let hint =
            widgets::layout_line(ui.painter(), hint, widgets::body_font(), area.width() - 24.0);
        let at = area.left_bottom() + vec2(12.0, -MIN_BUTTON_SIZE * 0.75);
        widgets::paint_line(ui.painter(), at, Align2::LEFT_CENTER, hint, palette(ui).dim);
        return;
    }
    let room = (area.width() - 3.0 * GAP).max(MIN_BUTTON_SIZE + GAP);
    let extent = |of: fn(CardSlot) -> u32| {
        buttons.iter().map(|it| of(it.0) as f32 + 1.0).fold(1.0, f32::max)
    };
    // Every page has the rows of the tallest, so that no slot moves when a submenu opens.
    let slots = orders
        .card()
        .commands
        .iter()
        .map(|it| it.slot)
        .chain(orders.card().submenus.iter().map(|it| it.slot));
    let rows = slots.map(|it| it.row as f32 + 1.0).fold(extent(|it| it.row), f32::max);
    let grid = vec2(extent(|it| it.column).max(orders.card().columns as f32), rows);
    let pitch = (room / grid.x).min(area.height() * MAX_GRID_SHARE / grid.y).floor();
    let is_grid = orders.card().is_laid_out && !is_low(area) && pitch >= MIN_BUTTON_SIZE + GAP;
    let pitch = if is_grid { pitch } else { (room / buttons.len() as f32).floor() };
    let pitch = pitch.clamp(
        MIN_BUTTON_SIZE + GAP,
        if is_low(area) { MIN_BUTTON_SIZE } else { BUTTON_SIZE } + GAP,
    );
    let columns = ((room / pitch) as usize).clamp(1, buttons.len());
    let page = Page::current(
        ui,
        "card",
        &buttons,
        if is_grid { buttons.len() } else { columns * MAX_ROWS },
    );
    let cells =
        if is_grid { grid } else { vec2(columns as f32, page.slots.div_ceil(columns) as f32) };
    let tray = Align2::LEFT_BOTTOM
        .anchor_size(area.left_bottom() + vec2(GAP, -2.0), cells * pitch + Vec2::splat(GAP));
    ui.painter().rect_filled(tray, theme::GAP, palette(ui).panel);
    // A click on an empty slot must not reach the map.
    ui.interact(tray, ui.id().with("tray"), Sense::CLICK | Sense::DRAG);

    let place = |CardSlot { column, row }: CardSlot| {
        let corner = tray.min + vec2(column as f32, row as f32) * pitch + Vec2::splat(GAP);
        Rect::from_min_size(corner, Vec2::splat(pitch - GAP))
    };
    let in_strip =
        |index: usize| CardSlot { column: (index % columns) as u32, row: (index / columns) as u32 };
    page.next_button_ui(ui, place(in_strip(page.slots - 1)));
    for slot in
        CardSlot::all(grid.x as u32).take(if is_grid { (grid.x * grid.y) as usize } else { 0 })
    {
        let outline = Stroke::new(1.0, palette(ui).surface);
        ui.painter().rect_stroke(place(slot), theme::CORNER + 1.0, outline, StrokeKind::Inside);
    }
    for (index, (slot, button)) in page.buttons.iter().enumerate() {
        let rect = place(if is_grid { *slot } else { in_strip(index) });
        match button {
            Button::Command(on_card) => {
                let button = CommandButton {
                    command: on_card.command,
                    target: Target::None,
                    is_armed: orders.is_armed(on_card.command),
                    lacks_actor: false,
                    hotkey: on_card.hotkey.as_deref(),
                    name_prefix: "Order",
                    tooltip_anchor: (RectAlign::TOP_START, rect.with_min_y(tray.top())),
                };
                let response = button.show(ui, rect, preview, &units);
                if response.clicked() {
                    orders.press(preview, on_card.command, ui.input(|input| input.modifiers));
                } else if response.secondary_clicked() {
                    toggle_autocast(preview, on_card.command);
                }
            }
            Button::Submenu(at, submenu) if submenu_ui(ui, rect, preview, submenu) => {
                orders.open_page(Some(*at))
            }
            Button::Back if back_ui(ui, rect) => orders.open_page(None),
            Button::Submenu(..) | Button::Back => {}
        }
    }
    production::queue_ui(ui, Rect::from_min_max(tray.right_top(), area.max), preview);
}

/// Returns the buttons of the open page, row by row if the card is laid out.
fn buttons_of(orders: &OrderControls) -> Vec<(CardSlot, Button)> {
    let (card, page) = (orders.card(), orders.page());
    let commands = card.commands.iter().filter(|it| it.submenu == page);
    let mut buttons: Vec<_> = commands.map(|it| (it.slot, Button::Command(it.clone()))).collect();
    if page.is_none() {
        let submenus = card.submenus.iter().enumerate();
        buttons.extend(submenus.map(|(at, it)| (it.slot, Button::Submenu(at, it.clone()))));
    } else {
        // Back is at the bottom right, as players expect, or else under what stands there.
        let column = card.columns.saturating_sub(1);
        let bottom = buttons.iter().map(|(slot, _)| slot.row).max().unwrap_or(0);
        let is_taken = buttons.iter().any(|(slot, _)| (slot.column, slot.row) == (column, bottom));
        buttons
            .push((CardSlot { column, row: bottom.saturating_add(is_taken.into()) }, Button::Back));
    }
    if card.is_laid_out {
        buttons.sort_by_key(|(slot, _)| (slot.row, slot.column));
    }
    buttons
}

/// Returns whether it was clicked.
fn submenu_ui(ui: &Ui, rect: Rect, preview: &Preview, submenu: &CardSubmenu) -> bool {
    let response =
        ui.interact(rect, ui.id().with(("submenu", submenu.name.as_str())), Sense::click());
    let state = if response.hovered() { IconState::Hovered } else { IconState::Normal };
    if let Some(icons) = preview.command_icons(submenu.icon) {
        widgets::paint_command_button(ui, preview.project(), icons, state, rect);
    }
    widgets::paint_submenu_mark(ui, rect);
    if let Some(key) = &submenu.hotkey {
        widgets::paint_corner_text(ui, rect, Align2::RIGHT_BOTTOM, key, palette(ui).dim);
    }
    widgets::paint_focus(ui, &response, theme::CORNER);
    let response = widgets::as_button(response, &format!("Submenu {}", submenu.name), false);
    response.on_hover_text(format!("{} ›", submenu.name)).clicked()
}

/// Returns whether it was clicked.
fn back_ui(ui: &Ui, rect: Rect) -> bool {
    let (response, colors) = (ui.interact(rect, ui.id().with("back"), Sense::click()), palette(ui));
    let fill = if response.hovered() { colors.hover } else { colors.raised };
    ui.painter().rect_filled(rect, theme::CORNER + 1.0, fill);
    widgets::paint_glyph(ui.painter(), rect.center(), glyphs::ARROW_U_UP_LEFT, colors.strong);
    widgets::paint_focus(ui, &response, theme::CORNER);
    widgets::as_button(response, "Back to the card", false).on_hover_text("Back (Esc)").clicked()
}

/// Turns autocast on for the whole selection, unless it is on for all of it already.
fn toggle_autocast(preview: &mut Preview, command: CommandIndex) {
    let state =
        |unit: ActorId| Some((unit, preview.world.runtime().is_autocast_on(unit, command)?));
    let casters: Vec<(ActorId, bool)> = preview.each_selected_unit().filter_map(state).collect();
    let on = !casters.iter().all(|&(_, is_on)| is_on);
    let changed = casters.into_iter().filter(|&(_, is_on)| is_on != on);
    let inputs = Vec::from_iter(changed.map(|(unit, _)| Input::SetAutocast { unit, command, on }));
    if !inputs.is_empty() {
        preview.input(inputs);
    }
}

/// Shows the choice of how orders are given when no modifier key is held.
pub fn order_mode_ui(ui: &mut Ui, orders: &mut OrderControls) {
    let ways = [
        (Way::Issue, "Issue", "Replace the current order and the queue."),
        (Way::Append, "Append", "Add the order to the end of the queue (hold Shift)."),
        (Way::InsertFront, "Insert", "Run it first, whatever the current policy (hold Alt)."),
    ];
    let mut way = orders.way_with(ui.input(|input| input.modifiers));
    if widgets::segmented(ui, &mut way, &ways) {
        orders.way = way;
    }
}
