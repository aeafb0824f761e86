//! The page of a map: its size, its terrain, and its tiles to paint.

use egui::{DragValue, Rect, Sense, Ui, Vec2, vec2};

use super::{Page, notes_ui};
use crate::editor::form::Form;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item, glyphs};
use crate::grid::Grid;
use crate::model::{AssetKind, GROUND, Map, TerrainType, WALL, limits};

/// A tile smaller than this cannot be aimed at.
const SMALLEST_TILE: f32 = 2.0;

pub fn map_ui(ui: &mut Ui, page: Page<'_, '_>, map: &mut Map) {
    page.start(ui, |_| ());
    widgets::section(ui, "Tiles", |ui| {
        // A size that is half typed, or only dragged through, must cut no tiles off.
        let (id, actual) = (ui.id().with("size"), [map.width(), map.rows.len()]);
        let (mut size, mut is_dragged) =
            (ui.data(|data| data.get_temp(id)).unwrap_or(actual), false);
        widgets::row(ui, "Size", "It grows and shrinks at the right and the bottom.", |ui| {
            for (side, name) in size.iter_mut().zip(["Width", "Height"]) {
                let field =
                    DragValue::new(side).range(1..=limits::MAP_SIDE).update_while_editing(false);
                is_dragged |=
                    widgets::named(ui.add(field.clamp_existing_to_range(false).speed(0.1)), name)
                        .dragged();
            }
        });
        ui.data_mut(|data| {
            if is_dragged {
                data.insert_temp(id, size);
            } else {
                data.remove::<[usize; 2]>(id)
            }
        });
        if size != actual && !is_dragged {
            map.rows.resize(size[1].max(1), String::new());
            for row in &mut map.rows {
                *row = row.chars().chain(std::iter::repeat(GROUND)).take(size[0].max(1)).collect();
            }
        }
        painting_ui(ui, map);
    });
    widgets::section(ui, "Terrain", |ui| terrain_ui(ui, page.form, map));
    notes_ui(ui, &mut map.notes);
}

fn terrain_ui(ui: &mut Ui, form: &mut Form<'_>, map: &mut Map) {
    let mut entries: Vec<(String, TerrainType)> = map.terrain.drain(..).collect();
    let symbols: Vec<String> = entries.iter().map(|(symbol, _)| symbol.clone()).collect();
    widgets::boxes_ui(ui, "terrain", &mut entries, None, |ui, (_, terrain)| {
        let mark =
            (glyphs::SQUARE_HALF, palette(ui).tile(terrain).lerp_to_gamma(palette(ui).text, 0.3));
        widgets::box_title(ui, "Terrain name", mark, |ui| {
            widgets::text_ui(ui, &mut terrain.name, "Name")
        });
        widgets::row(ui, "Walking", "A cost of 3 takes as long as three tiles of ground.", |ui| {
            widgets::switch_ui(ui, &mut terrain.wall, "Wall");
            if !terrain.wall {
                let field = DragValue::new(&mut terrain.cost).range(1..=Grid::DEAREST).speed(0.05);
                widgets::named(
                    ui.add(field.clamp_existing_to_range(false).prefix("cost ")),
                    "Cost",
                );
            }
        });
        widgets::row(
            ui,
            "Works as",
            "The kind of object that a tile is to a task, such as rock.",
            |ui| {
                form.optional_asset_ui(ui, AssetKind::ActorKind, &mut terrain.kind, "Nothing");
            },
        );
        widgets::row(ui, "Tint", "", |ui| {
            widgets::optional_ui(ui, &mut terrain.color, "None", (150, 110, 60), |ui, color| {
                let mut rgb: [u8; 3] = (*color).into();
                widgets::named(ui.color_edit_button_srgb(&mut rgb), "Tint");
                *color = rgb.into();
            });
        });
    });
    map.terrain.extend(entries);
    // The tiles of a terrain that is removed become ground.
    for gone in
        symbols.iter().filter(|symbol| !map.terrain.contains_key(*symbol) && symbol.len() == 1)
    {
        map.rows.iter_mut().for_each(|row| *row = row.replace(gone, &GROUND.to_string()));
    }
    let free = ('a'..='z').chain('A'..='Z').find(|&symbol| map.terrain_of(symbol).is_none());
    if let Some(symbol) = free.filter(|_| widgets::add_button(ui, "Add terrain").clicked()) {
        let terrain =
            TerrainType { name: "Rough ground".to_owned(), cost: 2, ..TerrainType::default() };
        map.terrain.insert(symbol.to_string(), terrain);
    }
}

/// Gives what the left button paints.
fn brush_ui(ui: &mut Ui, map: &Map) -> char {
    let id = ui.id().with("brush");
    let kept = ui.data(|data| data.get_temp(id)).filter(|&symbol| map.terrain_of(symbol).is_some());
    let name = |symbol: char| map.terrain_of(symbol).map_or("Wall", |terrain| &terrain.name);
    let symbols =
        || [WALL].into_iter().chain(map.terrain.names().filter_map(|key| key.chars().next()));
    let picked =
        widgets::row(ui, "Brush", "The left button paints this, and the right one ground.", |ui| {
            let button = widgets::dropdown(ui, name(kept.unwrap_or(WALL)));
            widgets::pick(&button, || {
                symbols().map(|symbol| Item::new(name(symbol), symbol)).collect()
            })
        });
    let brush = picked.or(kept).unwrap_or(WALL);
    ui.data_mut(|data| data.insert_temp(id, brush));
    brush
}

fn painting_ui(ui: &mut Ui, map: &mut Map) {
    let tiles = vec2(map.width() as f32, map.rows.len() as f32);
    let side = (ui.available_width() / tiles.x).min(24.0);
    if side < SMALLEST_TILE || tiles.y * side > 1000.0 {
        ui.weak("This map is too large to paint here.");
        return;
    }
    let chosen = brush_ui(ui, map);
    ui.weak("Drag with the left button to paint, and with the right for ground.");
    let (rect, response) = ui.allocate_exact_size(tiles * side, Sense::drag());
    if let Some(pointer) = response.interact_pointer_pos() {
        let brush = if ui.input(|input| input.pointer.secondary_down()) { GROUND } else { chosen };
        let is_down = ui.input(|input| input.pointer.any_down());
        // A quick stroke leaves no gaps.
        let from = pointer - response.drag_delta();
        let steps = (response.drag_delta().length() / side * 2.0).ceil().max(1.0);
        for at in (0..=steps as usize)
            .map(|step| from.lerp(pointer, step as f32 / steps))
            .filter(|&at| is_down && rect.contains(at))
        {
            let Vec2 { x, y } = (at - rect.min) / side;
            if let Some(row) = map.rows.get_mut(y as usize) {
                *row = row
                    .chars()
                    .enumerate()
                    .map(|(column, tile)| if column == x as usize { brush } else { tile })
                    .collect();
            }
        }
    }
    let (painter, colors) = (ui.painter_at(rect), palette(ui));
    painter.rect_filled(rect, 0.0, colors.ground);
    for (y, row) in map.rows.iter().enumerate() {
        for (x, symbol) in row.chars().enumerate().filter(|&(_, tile)| tile != GROUND) {
            let tile =
                Rect::from_min_size(rect.min + vec2(x as f32, y as f32) * side, Vec2::splat(side));
            painter.rect_filled(
                tile,
                0.0,
                map.terrain_of(symbol).map_or(colors.wall, |it| colors.tile(it)),
            );
        }
    }
    widgets::as_button(response, "Map tiles", false);
}
