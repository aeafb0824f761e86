//! The command wheel: the card's commands in a ring, aimed at where it was opened.

use std::f32::consts::TAU;

use egui::{Align2, Pos2, Rect, Stroke, Ui, Vec2};

use super::card::Button;
use super::orders::{self, Orders};
use crate::editor::preview::Preview;
use crate::editor::theme::palette;
use crate::editor::widgets;
use crate::model::Location;
use crate::runtime::{ActorId, Target};

const BUTTON: f32 = 36.0;
const SMALLEST_RADIUS: f32 = 62.0;

pub struct Wheel {
    center: Pos2,
    at: Location,
    pointed: Option<ActorId>,
}

impl Wheel {
    pub fn new(center: Pos2, at: Location, pointed: Option<ActorId>) -> Self {
        Self { center, at, pointed }
    }

    /// Says whether it stays open.
    pub fn show(&self, ui: &Ui, area: Rect, preview: &mut Preview, orders: &mut Orders) -> bool {
        let (commands, colors) = (orders::card_of(preview), palette(ui));
        let radius = (commands.len() as f32 * (BUTTON + 12.0) / TAU).max(SMALLEST_RADIUS);
        let outer = radius + BUTTON * 0.8;
        let inside = area.shrink(outer);
        let center = self.center.min(inside.max).max(inside.min);
        ui.painter().circle(
            center,
            outer,
            colors.panel.gamma_multiply(0.94),
            Stroke::new(1.0, colors.hover),
        );

        let mut words = self.pointed.map_or_else(
            || crate::sandbox::center_of(crate::sandbox::tile_of(self.at)).to_string(),
            |actor| preview.sandbox.world.name(actor).to_owned(),
        );
        let modifiers = ui.input(|input| input.modifiers);
        for (index, &command) in commands.iter().enumerate() {
            let along = Vec2::angled(TAU * (index as f32 / commands.len() as f32 - 0.25));
            let target = orders::target_for(preview, command, self.at, self.pointed);
            let rect =
                Rect::from_center_size((center + along * radius).round(), Vec2::splat(BUTTON));
            let response =
                Button { command, target, is_armed: false, name: "Wheel" }.show(ui, rect, preview);
            if response.hovered() {
                words = preview.sandbox.command_name(command).to_owned();
            }
            if response.clicked()
                && orders::can_be_given(&orders::availability(preview, command, target))
            {
                match target {
                    Target::None => orders.press(preview, command, modifiers),
                    target => orders.give(preview, command, target, modifiers),
                }
                return false;
            }
        }
        let line =
            widgets::line(ui.painter(), &words, widgets::body(), 2.0 * radius - BUTTON - 8.0);
        widgets::paint_line(ui.painter(), center, Align2::CENTER_CENTER, line, colors.strong);
        !commands.is_empty()
    }
}
