//! The command card, built from the commands' own icons and descriptions.

use adjutant_core::model::{Choice, Real};
use adjutant_core::runtime::{ActorId, Availability, CommandIndex, Order, Reason, Target, Way};
use adjutant_sandbox::WorldView;
use egui::{Align2, Rect, RectAlign, Response, RichText, Sense, Ui, Vec2, vec2};

use super::orders::{self, OrderControls};
use super::page::Page;
use crate::editor::debugger::ability_blockers;
use crate::editor::outline::CommandOutline;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets;

/// The height that the map reserves for one row of buttons.
pub const HEIGHT: f32 = 52.0;
const BUTTON_SIZE: f32 = 40.0;
const MIN_BUTTON_SIZE: f32 = 28.0;
const GAP: f32 = 4.0;
const MAX_ROWS: usize = 2;

pub fn card_ui(ui: &mut Ui, area: Rect, preview: &mut Preview, orders: &mut OrderControls) {
    let (commands, units) = (orders.card_commands(preview), orders.sampled_units());
    if commands.is_empty() {
        let hint = "Click a unit, or drag a box, to give orders.";
        let hint =
            widgets::layout_line(ui.painter(), hint, widgets::body_font(), area.width() - 24.0);
        let at = area.left_bottom() + vec2(12.0, -HEIGHT / 2.0);
        widgets::paint_line(ui.painter(), at, Align2::LEFT_CENTER, hint, palette(ui).dim);
        return;
    }
    let room = (area.width() - 3.0 * GAP).max(MIN_BUTTON_SIZE + GAP);
    let pitch =
        (room / commands.len() as f32).floor().clamp(MIN_BUTTON_SIZE + GAP, BUTTON_SIZE + GAP);
    let columns = ((room / pitch) as usize).clamp(1, commands.len());
    let page = Page::current(ui, "card", &commands, columns * MAX_ROWS);
    let size = vec2(columns as f32, page.slots.div_ceil(columns) as f32) * pitch + Vec2::splat(GAP);
    let tray = Align2::LEFT_BOTTOM.anchor_size(area.left_bottom() + vec2(GAP, -2.0), size);
    ui.painter().rect_filled(tray, theme::GAP, palette(ui).panel);

    let place = |index: usize| {
        let cell = vec2((index % columns) as f32, (index / columns) as f32);
        Rect::from_min_size(tray.min + cell * pitch + Vec2::splat(GAP), Vec2::splat(pitch - GAP))
    };
    page.next_button_ui(ui, place(page.slots - 1));
    let modifiers = ui.input(|input| input.modifiers);
    for (index, &command) in page.commands.iter().enumerate() {
        let rect = place(index);
        let button = CommandButton {
            command,
            target: Target::None,
            is_armed: orders.is_armed(command),
            lacks_actor: false,
            name_prefix: "Order",
            tooltip_anchor: (RectAlign::TOP_START, rect.with_min_y(tray.top())),
        };
        if button.show(ui, rect, preview, &units).clicked() {
            orders.press(preview, command, modifiers);
        }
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

/// A command's button, on the card or on the wheel.
pub struct CommandButton {
    pub command: CommandIndex,
    /// With `Target::None`, availability is checked without a target.
    pub target: Target,
    pub is_armed: bool,
    /// Whether the command needs an actor and the wheel was not opened on one.
    pub lacks_actor: bool,
    /// The prefix of the button's accessible name.
    pub name_prefix: &'static str,
    /// The tooltip appears on this side of this rectangle, where it covers no other button.
    pub tooltip_anchor: (RectAlign, Rect),
}

impl CommandButton {
    pub fn show(&self, ui: &Ui, rect: Rect, preview: &Preview, units: &[ActorId]) -> Response {
        let (world, pack) = (&*preview.world, preview.world.pack());
        let response =
            ui.interact(rect, ui.id().with((self.name_prefix, self.command)), Sense::click());
        let flat = pack.content.commands.get(pack.command_id(self.command));
        let Some((info, flat)) = pack.command_info(self.command).zip(flat) else { return response };
        let mut availability = orders::best_availability(preview, units, self.command, self.target);
        if self.lacks_actor && orders::can_be_given(&availability) {
            availability = Availability::Unavailable(Reason::InvalidTarget);
        }
        let is_available = orders::can_be_given(&availability);
        let state = widgets::icon_state(&response, is_available, self.is_armed);
        widgets::paint_command_button(ui, preview.project(), &flat.icons, state, rect);
        if let Some(key) = info.hotkey.filter(|_| rect.width() > MIN_BUTTON_SIZE + 2.0) {
            let color = if self.is_armed { palette(ui).on_selection } else { palette(ui).dim };
            let font = egui::FontId::proportional(9.5);
            ui.painter().text(rect.max - vec2(2.5, 1.0), Align2::RIGHT_BOTTOM, key, font, color);
        }
        widgets::paint_focus(ui, &response, theme::CORNER);
        let name = format!("{} {}", self.name_prefix, info.name);
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::WidgetType::Button, is_available, self.is_armed, &name)
        });
        let mut tooltip = egui::Tooltip::for_enabled(&response);
        tooltip.popup = tooltip.popup.anchor(self.tooltip_anchor.1).align(self.tooltip_anchor.0);
        tooltip.show(|ui| {
            ui.label(widgets::strong(info.name.as_str(), ui));
            if !info.description.as_str().is_empty() {
                ui.label(info.description.as_str());
            }
            let target = info.target.label().to_lowercase();
            let summary = format!("{} · target: {target}", info.policy.label());
            ui.label(RichText::new(summary).small().weak());
            availability_ui(ui, world, &availability);
            if is_available {
                let costs = units.first().map(|&unit| cost_lines(world, unit, self.command));
                for cost in costs.into_iter().flatten() {
                    ui.label(cost);
                }
                if let Some(warning) = &preview.discard_warning() {
                    ui.colored_label(palette(ui).warning.text, warning);
                }
            } else if let Some(&unit) = units.first() {
                for line in &ability_blockers(world, unit, &Order::new(self.command, self.target)) {
                    ui.label(line);
                }
            }
        });
        response
    }
}

/// Describes the costs and cooldowns of the abilities that a command casts for this unit's kind.
fn cost_lines(world: &dyn WorldView, unit: ActorId, command: CommandIndex) -> Vec<String> {
    let pack = world.pack();
    let outline = CommandOutline::of(&pack.content, pack.command_id(command));
    let kind = world.runtime().kind_def(unit);
    let casts = outline.iter().flat_map(CommandOutline::ability_uses);
    let mut lines = Vec::new();
    for ability in casts.filter_map(|cast| kind?.ability(pack.tag(&cast.tag.0)?)) {
        for &(attribute, cost) in &ability.cost {
            lines.push(format!("Costs {} {}", Real::new(cost), pack.attribute_name(attribute)));
        }
        let cooldown = ability.cooldown.map(|(_, span)| world.describe_ticks(span));
        lines.extend(cooldown.map(|span| format!("Cools down for {span}")));
    }
    lines
}

/// Explains why a command is unavailable, or may be refused.
fn availability_ui(ui: &mut Ui, world: &dyn WorldView, availability: &Availability) {
    let colors = palette(ui);
    match availability {
        Availability::Available => {}
        Availability::MayRefuse { chance, says } => {
            let text = format!("{:.0} % chance of refusing: “{says}”", chance * 100.0);
            ui.colored_label(colors.warning.text, text);
        }
        Availability::Unavailable(Reason::Requirements(unmet)) => {
            for offending in &unmet.tags {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = GAP;
                    ui.label(offending.list.failure_label());
                    let tag = world.pack().tag_name(offending.tag);
                    widgets::chip(ui, tag, colors.bad, Sense::hover());
                    if let Some(left) = offending.time_left {
                        ui.label(format!("for {}", world.describe_ticks(left)));
                    }
                });
            }
            for reason in unmet.needs.iter() {
                ui.colored_label(colors.bad.text, reason.as_str());
            }
        }
        Availability::Unavailable(reason) => {
            _ = ui.colored_label(colors.bad.text, world.describe_reason(reason))
        }
    }
}
