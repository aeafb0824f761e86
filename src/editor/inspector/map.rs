//! The page of a map: its size, and its walls to paint.

use egui::{DragValue, Rect, Sense, Ui, Vec2, vec2};

use super::{Page, notes_ui};
use crate::editor::theme::palette;
use crate::editor::widgets;
use crate::model::{GROUND, Map, WALL, limits};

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
    notes_ui(ui, &mut map.notes);
}

fn painting_ui(ui: &mut Ui, map: &mut Map) {
    let tiles = vec2(map.width() as f32, map.rows.len() as f32);
    let side = (ui.available_width() / tiles.x).min(24.0);
    if side < SMALLEST_TILE || tiles.y * side > 1000.0 {
        ui.weak("This map is too large to paint here.");
        return;
    }
    ui.weak("Drag with the left button for walls, and with the right for ground.");
    let (rect, response) = ui.allocate_exact_size(tiles * side, Sense::drag());
    if let Some(pointer) = response.interact_pointer_pos() {
        let brush = if ui.input(|input| input.pointer.secondary_down()) { GROUND } else { WALL };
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
        for (x, _) in row.chars().enumerate().filter(|&(_, tile)| tile != GROUND) {
            let tile =
                Rect::from_min_size(rect.min + vec2(x as f32, y as f32) * side, Vec2::splat(side));
            painter.rect_filled(tile, 0.0, colors.wall);
        }
    }
    widgets::as_button(response, "Map tiles", false);
}
