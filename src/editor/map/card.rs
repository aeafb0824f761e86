//! The command card, built from the commands' own icons and descriptions.

use egui::{Align2, Rect, RectAlign, Response, RichText, Sense, Ui, Vec2, vec2};

use super::orders::{self, Orders};
use super::page::Page;
use crate::editor::debugger::hindrances;
use crate::editor::outline::Outline;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets;
use crate::model::{Choice, Real};
use crate::runtime::{ActorId, Availability, CommandIndex, Order, Reason, Target, Way};
use crate::sandbox::Sandbox;

/// The room that the map leaves free for one row of buttons.
pub const HEIGHT: f32 = 52.0;
const BUTTON: f32 = 40.0;
const SMALLEST_BUTTON: f32 = 28.0;
const GAP: f32 = 4.0;
const MOST_ROWS: usize = 2;

pub fn card_ui(ui: &mut Ui, area: Rect, preview: &mut Preview, orders: &mut Orders) {
    let (commands, asked) = (orders.card(preview), orders.asked());
    if commands.is_empty() {
        let hint = widgets::line(
            ui.painter(),
            "Click a unit, or drag a box, to give orders.",
            widgets::body(),
            area.width() - 24.0,
        );
        widgets::paint_line(
            ui.painter(),
            area.left_bottom() + vec2(12.0, -HEIGHT / 2.0),
            Align2::LEFT_CENTER,
            hint,
            palette(ui).dim,
        );
        return;
    }
    let room = (area.width() - 3.0 * GAP).max(SMALLEST_BUTTON + GAP);
    let pitch = (room / commands.len() as f32).floor().clamp(SMALLEST_BUTTON + GAP, BUTTON + GAP);
    let columns = ((room / pitch) as usize).clamp(1, commands.len());
    let page = Page::of(ui, "card", &commands, columns * MOST_ROWS);
    let size =
        vec2(columns as f32, page.places.div_ceil(columns) as f32) * pitch + Vec2::splat(GAP);
    let tray = Align2::LEFT_BOTTOM.anchor_size(area.left_bottom() + vec2(GAP, -2.0), size);
    ui.painter().rect_filled(tray, theme::GAP, palette(ui).panel);

    let place = |index: usize| {
        let cell = vec2((index % columns) as f32, (index / columns) as f32);
        Rect::from_min_size(tray.min + cell * pitch + Vec2::splat(GAP), Vec2::splat(pitch - GAP))
    };
    page.turner_ui(ui, place(page.places - 1));
    let modifiers = ui.input(|input| input.modifiers);
    for (index, &command) in page.commands.iter().enumerate() {
        let rect = place(index);
        let button = Button {
            command,
            target: Target::None,
            is_armed: orders.is_armed(command),
            lacks_actor: false,
            name: "Order",
            tooltip: (RectAlign::TOP_START, rect.with_min_y(tray.top())),
        };
        if button.show(ui, rect, preview, &asked).clicked() {
            orders.press(preview, command, modifiers);
        }
    }
}

/// How an order is given while no modifier is held.
pub fn ways_ui(ui: &mut Ui, orders: &mut Orders) {
    let ways = [
        (Way::Issue, "Issue", "Replace the current order and the queue."),
        (Way::Append, "Append", "Join the end of the queue. Or hold Shift."),
        (
            Way::InsertFront,
            "Insert",
            "Displace the current order, whatever its policy. Or hold Alt.",
        ),
    ];
    let modifiers = ui.input(|input| input.modifiers);
    let mut way = orders.way_with(modifiers);
    if widgets::segmented(ui, &mut way, &ways) {
        orders.way = way;
    }
}

/// A command's button, on the card or on the wheel.
pub struct Button {
    pub command: CommandIndex,
    /// `Target::None` asks about the command alone.
    pub target: Target,
    pub is_armed: bool,
    /// On the wheel: the command needs an actor, and there is none at the spot.
    pub lacks_actor: bool,
    /// What its name starts with.
    pub name: &'static str,
    /// Its tooltip stands on this side of this area, where it covers no other button.
    pub tooltip: (RectAlign, Rect),
}

impl Button {
    pub fn show(&self, ui: &Ui, rect: Rect, preview: &Preview, asked: &[ActorId]) -> Response {
        let (sandbox, pack) = (&preview.sandbox, preview.sandbox.pack());
        let response = ui.interact(rect, ui.id().with((self.name, self.command)), Sense::click());
        let Some((info, flat)) = pack
            .command_info(self.command)
            .zip(pack.content.commands.get(pack.command_id(self.command)))
        else {
            return response;
        };
        let availability = match orders::best_answer(preview, asked, self.command, self.target) {
            answer if self.lacks_actor && orders::can_be_given(&answer) => {
                Availability::Unavailable(Reason::InvalidTarget)
            }
            answer => answer,
        };
        let is_available = orders::can_be_given(&availability);
        let state = widgets::icon_state(&response, is_available, self.is_armed);
        widgets::paint_command_button(ui, preview.project(), &flat.icons, state, rect);
        if let Some(key) = info.hotkey.filter(|_| rect.width() > SMALLEST_BUTTON + 2.0) {
            let color = if self.is_armed { palette(ui).on_selection } else { palette(ui).dim };
            ui.painter().text(
                rect.max - vec2(2.5, 1.0),
                Align2::RIGHT_BOTTOM,
                key,
                egui::FontId::proportional(9.5),
                color,
            );
        }
        widgets::paint_focus(ui, &response, theme::CORNER);
        let name = format!("{} {}", self.name, info.name);
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::WidgetType::Button, is_available, self.is_armed, &name)
        });
        let mut tooltip = egui::Tooltip::for_enabled(&response);
        tooltip.popup = tooltip.popup.anchor(self.tooltip.1).align(self.tooltip.0);
        tooltip.show(|ui| {
            ui.label(widgets::strong(info.name.as_str(), ui));
            if !info.description.as_str().is_empty() {
                ui.label(info.description.as_str());
            }
            ui.label(
                RichText::new(format!(
                    "{} · target: {}",
                    info.policy.label(),
                    info.target.label().to_lowercase()
                ))
                .small()
                .weak(),
            );
            availability_ui(ui, sandbox, &availability);
            if is_available {
                let prices = asked.first().map(|&unit| prices(sandbox, unit, self.command));
                prices.into_iter().flatten().for_each(|price| _ = ui.label(price));
                let loss = preview.loss_of_an_input();
                loss.iter().for_each(|loss| _ = ui.colored_label(palette(ui).warning.text, loss));
            } else if let Some(&unit) = asked.first() {
                let lines = hindrances(sandbox, unit, &Order::new(self.command, self.target));
                lines.iter().for_each(|line| _ = ui.label(line));
            }
        });
        response
    }
}

/// The costs and cooldowns of the abilities that a command casts, as the unit's kind has them.
fn prices(sandbox: &Sandbox, unit: ActorId, command: CommandIndex) -> Vec<String> {
    let pack = sandbox.pack();
    let outline = Outline::of(&pack.content, pack.command_id(command));
    let (kind, casts) = (sandbox.runtime.kind_def(unit), outline.iter().flat_map(Outline::casts));
    let mut lines = Vec::new();
    for ability in casts.filter_map(|cast| kind?.ability(pack.tag(&cast.tag.0)?)) {
        for &(attribute, cost) in &ability.cost {
            lines.push(format!("Costs {} {}", Real::new(cost), pack.attribute_name(attribute)));
        }
        let cooldown = ability.cooldown.map(|(_, span)| sandbox.describe_span(span));
        lines.extend(cooldown.map(|span| format!("Cools down for {span}")));
    }
    lines
}

/// Why a button is grey, or may be refused.
fn availability_ui(ui: &mut Ui, sandbox: &Sandbox, availability: &Availability) {
    let colors = palette(ui);
    match availability {
        Availability::Available => {}
        Availability::MayRefuse { chance, says } => {
            ui.colored_label(
                colors.warning.text,
                format!("{:.0} % chance of refusing: “{says}”", chance * 100.0),
            );
        }
        Availability::Unavailable(Reason::Requirements(unmet)) => {
            for offending in &unmet.tags {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = GAP;
                    ui.label(offending.list.failure());
                    widgets::chip(
                        ui,
                        sandbox.pack().tag_name(offending.tag),
                        colors.bad,
                        Sense::hover(),
                    );
                    offending.time_left.into_iter().for_each(|left| {
                        _ = ui.label(format!("for {}", sandbox.describe_span(left)))
                    });
                });
            }
            unmet
                .needs
                .iter()
                .for_each(|reason| _ = ui.colored_label(colors.bad.text, reason.as_str()));
        }
        Availability::Unavailable(reason) => {
            _ = ui.colored_label(colors.bad.text, sandbox.describe_reason(reason))
        }
    }
}
