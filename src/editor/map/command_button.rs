//! A command's button, built from its own icons and description.

use adjutant_core::model::{Choice, Icon, Icons, Real};
use adjutant_core::runtime::{
    ActorId, Availability, ButtonState, CommandIndex, Order, Reason, Target,
};
use adjutant_sandbox::WorldView;
use egui::{Align2, Rect, RectAlign, Response, RichText, Sense, Stroke, StrokeKind, Ui, vec2};

use super::orders;
use crate::editor::debugger::ability_blockers;
use crate::editor::outline::CommandOutline;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets;

/// A smaller button has no room for its hotkey.
const MIN_WIDTH_FOR_HOTKEY: f32 = 30.0;
/// How much of its name a button with the plain icon shows.
const NAME_LETTERS: usize = 2;

/// A command's button, on the card or on the wheel.
pub struct CommandButton<'a> {
    pub command: CommandIndex,
    /// With `Target::None`, availability is checked without a target.
    pub target: Target,
    pub is_armed: bool,
    /// Whether the command needs an actor and the wheel was not opened on one.
    pub lacks_actor: bool,
    pub hotkey: Option<&'a str>,
    /// The prefix of the button's accessible name.
    pub name_prefix: &'static str,
    /// The tooltip appears on this side of this rectangle, where it covers no other button.
    pub tooltip_anchor: (RectAlign, Rect),
}

impl CommandButton<'_> {
    pub fn show(&self, ui: &Ui, rect: Rect, preview: &Preview, units: &[ActorId]) -> Response {
        let (world, pack) = (&*preview.world, preview.world.pack());
        let response =
            ui.interact(rect, ui.id().with((self.name_prefix, self.command)), Sense::click());
        let flat = pack.content.commands.get(pack.command_id(self.command));
        let Some((info, flat)) = pack.command_info(self.command).zip(flat) else { return response };
        let ButtonState {
            mut availability, is_lit, autocast, cooldown, price, description, ..
        } = world.runtime().button_state(world.host(), units, self.command);
        if self.target != Target::None {
            availability = orders::best_availability(preview, units, self.command, self.target);
        }
        if self.lacks_actor && orders::can_be_given(&availability) {
            availability = Availability::Unavailable(Reason::InvalidTarget);
        }
        let is_available = orders::can_be_given(&availability);
        let state = widgets::icon_state(&response, is_available, self.is_armed);
        let icons = preview.command_icons(self.command).unwrap_or(&flat.icons);
        widgets::paint_command_button(ui, preview.project(), icons, state, rect);
        paint_marks(ui, rect, is_lit, autocast);
        if has_plain_icon(icons) {
            let start = String::from_iter(info.name.as_str().chars().take(NAME_LETTERS));
            widgets::paint_corner_text(ui, rect, Align2::LEFT_TOP, &start, palette(ui).text);
        }
        if let Some(left) = cooldown {
            let seconds = Real::new(pack.seconds(left).ceil()).to_string();
            ui.painter().rect_filled(
                rect,
                theme::CORNER + 1.0,
                palette(ui).panel.gamma_multiply(0.6),
            );
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                seconds,
                widgets::body_font(),
                palette(ui).strong,
            );
        }
        if let Some(key) = self.hotkey.filter(|_| rect.width() > MIN_WIDTH_FOR_HOTKEY) {
            let color = if self.is_armed { palette(ui).on_selection } else { palette(ui).dim };
            widgets::paint_corner_text(ui, rect, Align2::RIGHT_BOTTOM, key, color);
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
            let units = world.runtime().units_with(units, self.command);
            if !description.is_empty() {
                ui.label(description);
            }
            for (attribute, amount) in price {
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

/// Every new command starts with this icon, so it does not tell buttons apart.
fn has_plain_icon(icons: &Icons) -> bool {
    matches!(&icons.normal, Some(Icon::Builtin(name)) if name == "order")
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
                    ui.spacing_mut().item_spacing.x = 4.0;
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
