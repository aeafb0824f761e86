//! The row above the map: the chips of groups, the way to give orders, and the overlays.

use egui::{Rect, Ui, UiBuilder, vec2};

use super::{MapView, card, layers, overlays, toolbar};
use crate::editor::preview::Preview;
use crate::editor::theme;
use crate::editor::widgets::{self, glyphs};

const CHIP_WIDTH: f32 = 68.0;
const ORDER_MODE_WIDTH: f32 = 168.0;

impl MapView {
    /// Where the chips need the room, the rest goes into a menu, since they show the teams' gold.
    pub(super) fn header_ui(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        preview: &mut Preview,
        has_senses: bool,
        has_toolbar: bool,
    ) {
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(area.shrink2(vec2(theme::GAP, 2.0))));
        let controls_ui = |ui: &mut Ui| {
            card::order_mode_ui(ui, &mut self.orders);
            ui.add_space(theme::GAP);
            ui.spacing_mut().item_spacing.x = 4.0;
            if has_senses {
                let mut is_on = !self.hides_senses;
                let help = "Cones of sight, last known places and noises. Select a unit and point at another to see why it is seen or not.";
                toolbar::layer_chip(ui, &mut is_on, "Senses", help);
                self.hides_senses = !is_on;
            }
            // The other overlays are about colonies.
            if !has_toolbar {
                let (layer, label, help) = layers::LAYERS[layers::Layer::Routes as usize];
                toolbar::layer_chip(ui, self.layers.enabled_mut(layer), label, help);
            }
        };
        let width =
            ORDER_MODE_WIDTH + CHIP_WIDTH * (f32::from(!has_toolbar) + f32::from(has_senses));
        let id = ui.id().with("width of the chips");
        let wanted: f32 = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let chips_ui = |ui: &mut Ui| overlays::groups_ui(ui, preview);
        let used = if wanted + width <= ui.available_width() {
            widgets::with_end(ui, width, chips_ui, controls_ui)
        } else {
            widgets::with_end(ui, theme::ROW, chips_ui, |ui| {
                let button =
                    widgets::icon_button(ui, glyphs::DOTS_THREE, "Order mode and overlays");
                widgets::toggled_popup(&button).show(|ui| ui.horizontal(controls_ui));
            })
        };
        // It only grows while it is near the last, so that a digit more or less moves no button.
        let kept = if used < wanted - 4.0 * theme::GAP { used } else { wanted.max(used) };
        ui.data_mut(|data| data.insert_temp(id, kept));
    }
}
