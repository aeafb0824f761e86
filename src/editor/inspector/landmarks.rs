//! The lists of a map's routes and zones. They are drawn in the Map panel.

use adjutant_core::model::{Choice, Landmark, Map, capitalized, pluralize};
use egui::Ui;

use super::Page;
use crate::editor::theme;
use crate::editor::widgets::{self, FieldPath, glyphs};

pub fn landmarks_ui(ui: &mut Ui, page: &mut Page<'_, '_>, map: &mut Map) {
    if map.routes.is_empty() && map.zones.is_empty() {
        ui.weak("Draw them on the map, in Edit.");
    }
    for &landmark in Landmark::ALL {
        let names: Vec<String> = map.names_of(landmark).map(str::to_owned).collect();
        for (position, name) in names.iter().enumerate() {
            let (field, size) = match landmark {
                Landmark::Route => {
                    ("routes", pluralize(map.routes.get(name).map_or(0, Vec::len), "point"))
                }
                Landmark::Zone => {
                    ("zones", pluralize(map.zones.get(name).map_or(0, Vec::len), "rectangle"))
                }
            };
            let label = format!("{} {}", capitalized(landmark.label()), position + 1);
            let help = format!("It has {size}. Trees and scenarios follow a rename.");
            let mut is_removed = false;
            let remove = |ui: &mut Ui| {
                is_removed =
                    widgets::icon_button(ui, glyphs::X, &format!("Remove {name}")).clicked()
            };
            let field_ui = |ui: &mut Ui| widgets::unique_name_ui(ui, name, &names);
            let path = FieldPath::Key(field, name);
            let renamed =
                widgets::row_with_end(ui, path, &label, &help, theme::ROW, field_ui, remove).inner;
            if let Some(new) = renamed {
                let (id, old) = (page.asset.id.clone(), name.clone());
                page.effects
                    .also_edit(move |project| project.rename_landmark(&id, landmark, &old, &new));
            }
            match landmark {
                Landmark::Route if is_removed => _ = map.routes.shift_remove(name),
                Landmark::Zone if is_removed => _ = map.zones.shift_remove(name),
                _ => {}
            }
        }
    }
}
