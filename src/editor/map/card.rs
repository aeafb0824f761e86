//! The command card, built from the commands' own icons and descriptions.

use adjutant_core::model::{Choice, Real};
use adjutant_core::runtime::{ActorId, Availability, CommandIndex, Order, Reason, Target, Way};
use adjutant_project::Input;
use adjutant_sandbox::WorldView;
use egui::{
    Align2, Rect, RectAlign, Response, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2,
};

use super::orders::{self, OrderControls};
use super::page::Page;
use super::production;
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
            has_hotkey: orders::hotkey_owner(preview, &commands, command) == Some(command),
            name_prefix: "Order",
            tooltip_anchor: (RectAlign::TOP_START, rect.with_min_y(tray.top())),
        };
        let response = button.show(ui, rect, preview, &units);
        if response.clicked() {
            orders.press(preview, command, modifiers);
        } else if response.secondary_clicked() {
            toggle_autocast(preview, command);
        }
    }
    production::queue_ui(ui, Rect::from_min_max(tray.right_top(), area.max), preview);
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

/// A command's button, on the card or on the wheel.
pub struct CommandButton {
    pub command: CommandIndex,
    /// With `Target::None`, availability is checked without a target.
    pub target: Target,
    pub is_armed: bool,
    /// Whether the command needs an actor and the wheel was not opened on one.
    pub lacks_actor: bool,
    /// Of several commands with one hotkey, only the first shows it, since only that one gets it.
    pub has_hotkey: bool,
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
        let runtime = world.runtime();
        let is_all_on = |state: &dyn Fn(ActorId) -> Option<bool>| {
            let has_command = |&&unit: &&ActorId| {
                runtime.kind_of(unit).is_some_and(|kind| pack.card(kind).contains(&self.command))
            };
            units.iter().filter(has_command).filter_map(|&unit| state(unit)).reduce(|a, b| a && b)
        };
        let is_lit = is_all_on(&|unit| runtime.is_switched_on(unit, self.command)) == Some(true);
        let autocast = is_all_on(&|unit| runtime.is_autocast_on(unit, self.command));
        paint_marks(ui, rect, is_lit, autocast);
        if let Some(key) =
            info.hotkey.filter(|_| self.has_hotkey && rect.width() > MIN_BUTTON_SIZE + 2.0)
        {
            let color = if self.is_armed { palette(ui).on_selection } else { palette(ui).dim };
            let font = egui::FontId::proportional(9.5);
            ui.painter().text(rect.max - vec2(2.5, 1.0), Align2::RIGHT_BOTTOM, key, font, color);
        }
        widgets::paint_focus(ui, &response, theme::CORNER);
        let name = format!("{} {}", self.name_prefix, info.name);
        response.widget_info(|| {
            egui::WidgetInfo::selected(
                egui::WidgetType::Button,
                is_available,
                self.is_armed || is_lit,
                &name,
            )
        });
        let mut tooltip = egui::Tooltip::for_enabled(&response);
        tooltip.popup = tooltip.popup.anchor(self.tooltip_anchor.1).align(self.tooltip_anchor.0);
        tooltip.show(|ui| {
            ui.label(widgets::strong(info.name.as_str(), ui));
            if !info.description.as_str().is_empty() {
                let text = info.description.as_str();
                let fill =
                    |&unit: &ActorId| runtime.fill_in(world.host(), unit, self.command, text);
                ui.label(units.first().map_or(text.to_owned(), fill));
            }
            let price = units.first().map(|&unit| runtime.price(world.host(), unit, self.command));
            for (attribute, amount) in price.into_iter().flatten() {
                ui.label(format!("Costs {} {}", Real::new(amount), pack.attribute_name(attribute)));
            }
            if let Some(is_on) = autocast {
                let [now, then] = if is_on { ["on", "off"] } else { ["off", "on"] };
                ui.weak(format!("Autocast is {now}. Right-click to turn it {then}."));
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

/// A switch that is on has a green frame. A command that can be autocast has an amber corner, which
/// is filled while that is on.
fn paint_marks(ui: &Ui, rect: Rect, is_lit: bool, autocast: Option<bool>) {
    let (painter, colors) = (ui.painter(), palette(ui));
    if is_lit {
        let (fill, stroke) =
            (colors.good.text.gamma_multiply(0.18), Stroke::new(2.0, colors.good.text));
        painter.rect(rect, theme::CORNER + 1.0, fill, stroke, StrokeKind::Inside);
    }
    if let Some(is_on) = autocast {
        let fill = if is_on { colors.warning.text } else { egui::Color32::TRANSPARENT };
        painter.circle(
            rect.right_top() + vec2(-6.0, 6.0),
            3.0,
            fill,
            Stroke::new(1.2, colors.warning.text),
        );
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
