//! Editors for map positions, which can be typed or picked with the pointer.

use adjutant_core::model::{Location, Real};
use egui::Ui;

use super::Form;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, glyphs, row};
use crate::editor::workspace::{MapPick, PickedPlace};

impl Form<'_> {
    /// Shows a button that starts a pick on the map. Returns the result on the frame after it.
    pub fn pick_place_ui(&mut self, ui: &mut Ui, takes_area: bool) -> Option<PickedPlace> {
        let field = ui.next_auto_id();
        let is_waiting = self.map_pick.as_ref().is_some_and(|pick| pick.field == field);
        let color = if is_waiting { palette(ui).accent.text } else { palette(ui).dim };
        let name = format!("Pick {} on the map", widgets::row_name(ui));
        let button = widgets::tinted_icon_button(ui, glyphs::CROSSHAIR, &name, color);
        if button.on_hover_text("Pick it on the map").clicked() {
            self.map_pick = (!is_waiting).then_some(MapPick { field, takes_area, result: None });
        }
        self.map_pick.take_if(|pick| pick.field == field && pick.result.is_some())?.result
    }

    /// Edits the x and y of a location, and keeps its height.
    pub fn location_ui(&mut self, ui: &mut Ui, at: &mut Location) {
        coordinates_ui(ui, at);
        if let Some(picked) = self.pick_place_ui(ui, false) {
            *at = Location { z: at.z, ..picked.at };
        }
    }

    /// Edits `at` and `to`: one tile, or an area between two corners.
    pub fn area_ui(&mut self, ui: &mut Ui, at: &mut Location, to: &mut Option<Location>) {
        row(ui, "at", "At", "In tiles, from the top left.", |ui| {
            coordinates_ui(ui, at);
            if let Some(picked) = self.pick_place_ui(ui, true) {
                (*at, *to) = (picked.at, picked.to);
            }
        });
        row(ui, "to", "To", "The opposite corner.", |ui| {
            widgets::optional_ui(ui, to, "One tile", *at, coordinates_ui);
        });
    }
}

fn coordinates_ui(ui: &mut Ui, at: &mut Location) {
    for (coordinate, axis) in [(&mut at.x, "x"), (&mut at.y, "y")] {
        let mut number = Real::new(*coordinate);
        let field = widgets::number_ui(ui, &mut number, "");
        if widgets::named(field, &format!("{} {axis}", widgets::row_name(ui))).changed() {
            *coordinate = number.get();
        }
    }
}
