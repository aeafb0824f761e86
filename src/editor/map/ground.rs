//! Painting the ground and the walls.

use egui::{Mesh, Rect, Stroke, Ui};

use super::camera::Lens;
use crate::editor::theme::palette;
use crate::grid::Tile;
use crate::model::Location;
use crate::sandbox::{Sandbox, tile_of};

/// Below this size of a tile, lines between tiles are only noise.
const SMALLEST_LINED: f32 = 9.0;
/// Smaller tiles are sampled, so that a huge map costs no more than a screenful.
const SMALLEST_DRAWN: f32 = 2.0;

pub fn paint(ui: &Ui, lens: Lens, sandbox: &Sandbox) {
    let (painter, colors, terrain) = (ui.painter(), palette(ui), &sandbox.world.terrain);
    let (first, last) =
        (tile_of(lens.to_world(ui.clip_rect().min)), tile_of(lens.to_world(ui.clip_rect().max)));
    let columns = first.x.max(0)..last.x.saturating_add(1).min(terrain.grid().width().into());
    let rows = first.y.max(0)..last.y.saturating_add(1).min(terrain.grid().height().into());
    let corner = |x: i32, y: i32| {
        lens.to_screen(Location::new(f64::from(x) - 0.5, f64::from(y) - 0.5)).round()
    };
    let shown =
        Rect::from_min_max(corner(columns.start, rows.start), corner(columns.end, rows.end));
    painter.rect_filled(ui.clip_rect(), 0.0, colors.canvas);
    painter.rect_filled(shown, 0.0, colors.ground);
    if lens.tile >= SMALLEST_LINED {
        let stroke = Stroke::new(1.0, colors.ground_line);
        columns.clone().for_each(|x| _ = painter.vline(corner(x, 0).x, shown.y_range(), stroke));
        rows.clone().for_each(|y| _ = painter.hline(shown.x_range(), corner(0, y).y, stroke));
    }

    // A mesh has no soft edges, and so no seams between tiles.
    let (mut walls, step) = (Mesh::default(), (SMALLEST_DRAWN / lens.tile).ceil() as i32);
    for y in rows.step_by(step as usize) {
        for x in
            columns.clone().step_by(step as usize).filter(|&x| terrain.is_wall(Tile::new(x, y)))
        {
            walls.add_colored_rect(
                Rect::from_min_max(corner(x, y), corner(x + step, y + step)),
                colors.wall,
            );
        }
    }
    painter.add(walls);
}
