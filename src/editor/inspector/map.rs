//! The page of a map: its size and its terrain. Its tiles are painted in the Map panel.

use adjutant_core::model::{AssetKind, GROUND, Map, TerrainType, limits};
use adjutant_nav::Grid;
use egui::{DragValue, Ui};

use super::landmarks::landmarks_ui;
use super::{Page, notes_ui};
use crate::editor::form::Form;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, FieldPath, NO_FIELD, glyphs, row, section};

/// Each terrain type needs its own letter, lowercase or uppercase.
const MAX_TERRAIN_TYPES: usize = 52;

pub fn map_ui(ui: &mut Ui, mut page: Page<'_, '_>, map: &mut Map) {
    page.header_ui(ui, |_| ());
    page.form.is_for_objects = true;
    section(ui, NO_FIELD, "Tiles", |ui| {
        // Apply the size only when it is final, so that passing a smaller one cuts off no tiles.
        let id = ui.id().with("size");
        let actual = [map.width(), map.rows.len()];
        let mut size = ui.data(|data| data.get_temp(id)).unwrap_or(actual);
        let mut is_dragged = false;
        row(
            ui,
            "rows",
            "Size",
            "It grows and shrinks at the right and the bottom. A wall along such an edge moves with it.",
            |ui| {
                let labels = [("Width", "×"), ("Height", "tiles")];
                for (side, (name, after)) in size.iter_mut().zip(labels) {
                    let field = DragValue::new(side).speed(0.1).update_while_editing(false);
                    let field = field.range(1..=limits::MAP_SIDE).clamp_existing_to_range(false);
                    is_dragged |= widgets::named(ui.add(field), name).dragged();
                    ui.weak(after);
                }
            },
        );
        if is_dragged {
            ui.data_mut(|data| data.insert_temp(id, size));
        } else {
            ui.data_mut(|data| data.remove::<[usize; 2]>(id));
        }
        if size != actual && !is_dragged {
            resize(map, size);
        }
        let paint = row(ui, NO_FIELD, "", "", |ui| {
            widgets::button(ui, glyphs::PAINT_BRUSH, "Paint on the map")
        });
        page.effects.edits_scene = paint.clicked();
    });
    section(ui, "routes|zones", "Routes and zones", |ui| landmarks_ui(ui, &mut page, map));
    section(ui, "terrain", "Terrain", |ui| terrain_ui(ui, page.form, map));
    notes_ui(ui, &mut map.notes);
}

fn resize(map: &mut Map, [width, height]: [usize; 2]) {
    let mut rows: Vec<Vec<char>> = map.rows.iter().map(|row| row.chars().collect()).collect();
    for length in [height, width] {
        let is_wall =
            |line: Option<&Vec<char>>| line.is_some_and(|it| it.iter().all(|&it| map.is_wall(it)));
        let across = rows.first().map_or(1, Vec::len);
        let border =
            (rows.len() > 2 && length > 2 && is_wall(rows.last())).then(|| rows.pop()).flatten();
        // The walls along the sides grow too.
        let added = (0..across).map(|at| {
            let is_side = border.is_some() && (at == 0 || at + 1 == across);
            let side = || rows.iter().map(|row| row.get(at).copied().unwrap_or(GROUND));
            side()
                .next_back()
                .filter(|_| is_side && side().all(|it| map.is_wall(it)))
                .unwrap_or(GROUND)
        });
        let added: Vec<char> = added.collect();
        rows.resize(length.max(1) - usize::from(border.is_some()), added);
        rows.extend(border);
        let column =
            |at: usize| rows.iter().map(|row| row.get(at).copied().unwrap_or(GROUND)).collect();
        rows = (0..across).map(column).collect();
    }
    map.rows = rows.into_iter().map(String::from_iter).collect();
}

fn terrain_ui(ui: &mut Ui, form: &mut Form<'_>, map: &mut Map) {
    let symbols: Vec<String> = map.terrain.keys().cloned().collect();
    let mut entries: Vec<(String, TerrainType)> = map.terrain.drain(..).collect();
    let path_of = |index: usize| FieldPath::Key("terrain", &symbols[index]);
    widgets::keyed_boxes_ui(ui, path_of, "terrain", &mut entries, None, |ui, (_, terrain)| {
        let color = palette(ui).terrain_color(terrain).lerp_to_gamma(palette(ui).text, 0.3);
        widgets::box_title(ui, "name", "Terrain name", (glyphs::SQUARE_HALF, color), |ui| {
            widgets::text_ui(ui, &mut terrain.name, "Name")
        });
        let help = "A cost of 3 takes as long as three tiles of ground.";
        row(ui, "wall|cost", "Walking", help, |ui| {
            widgets::switch_ui(ui, &mut terrain.wall, "Wall");
            if !terrain.wall {
                let field = DragValue::new(&mut terrain.cost).range(1..=Grid::MAX_COST).speed(0.05);
                let field = field.clamp_existing_to_range(false).prefix("cost ");
                widgets::named(ui.add(field), "Cost");
            }
        });
        let help = "Water is a wall that is not opaque, and smoke is opaque but no wall.";
        row(ui, "opaque", "Sight", help, |ui| {
            let mut is_opaque = terrain.is_opaque();
            if widgets::switch_ui(ui, &mut is_opaque, "Opaque").changed() {
                terrain.opaque = (is_opaque != terrain.wall).then_some(is_opaque);
            }
        });
        let help = "The actor kind that tasks treat this tile as, such as rock.";
        row(ui, "kind", "Works as", help, |ui| {
            form.optional_asset_ui(ui, AssetKind::ActorKind, &mut terrain.kind, "Nothing");
        });
        row(ui, "color", "Tint", "", |ui| {
            widgets::optional_ui(ui, &mut terrain.color, "None", (150, 110, 60), |ui, color| {
                let mut rgb: [u8; 3] = (*color).into();
                widgets::named(ui.color_edit_button_srgb(&mut rgb), "Tint");
                *color = rgb.into();
            });
        });
    });
    map.terrain.extend(entries);
    // The tiles of a terrain that is removed become ground.
    for gone in symbols.iter().filter(|it| !map.terrain.contains_key(*it) && it.len() == 1) {
        for tiles in &mut map.rows {
            *tiles = tiles.replace(gone, &GROUND.to_string());
        }
    }
    let has_room = map.terrain.len() < MAX_TERRAIN_TYPES;
    let add = ui.add_enabled_ui(has_room, |ui| widgets::add_button(ui, "Add terrain")).inner;
    if add.on_disabled_hover_text("A map has no letters for more").clicked() {
        map.add_terrain();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resized(rows: &str, size: [usize; 2]) -> String {
        let mut map = Map { rows: rows.split(' ').map(str::to_owned).collect(), ..Map::default() };
        resize(&mut map, size);
        map.rows.join(" ")
    }

    #[test]
    fn a_border_of_walls_moves_with_the_edge() {
        assert_eq!(resized("#### #.## #..# ####", [5, 5]), "##### #.#.# #...# #...# #####");
        assert_eq!(resized("#### #.## #..# ####", [3, 3]), "### #.# ###");
        assert_eq!(resized("#.. ..# ...", [4, 4]), "#... ..#. .... ....");
    }
}
