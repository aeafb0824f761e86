//! Painting the ground, its terrain and the walls.

use adjutant_core::model::{IconState, TerrainType};
use adjutant_nav::Tile;
use adjutant_project::Project;
use egui::{Mesh, Rect, Stroke, Ui, Vec2, vec2};

use super::camera::{MapExtent, Projection};
use crate::editor::theme::palette;
use crate::editor::widgets;

/// Below this size of a tile, lines and marks are only noise.
const MIN_DETAILED_TILE_SIZE: f32 = 9.0;

pub fn paint_floor(ui: &Ui, proj: Projection, extent: MapExtent) {
    let (painter, colors) = (ui.painter(), palette(ui));
    painter.rect_filled(ui.clip_rect(), 0.0, colors.canvas);
    painter.rect_filled(proj.map_rect(extent).intersect(ui.clip_rect()), 0.0, colors.ground);
}

/// Draws over any floor overlay. `look_up` returns whether a tile is a wall, and its terrain.
pub fn paint_terrain<'a>(
    ui: &Ui,
    proj: Projection,
    extent: MapExtent,
    project: &Project,
    look_up: impl Fn(Tile) -> (bool, Option<&'a TerrainType>),
) {
    let (painter, colors) = (ui.painter(), palette(ui));
    let is_detailed = proj.tile_size >= MIN_DETAILED_TILE_SIZE;
    if let Some(area) = proj.visible_area(ui.clip_rect(), extent).filter(|_| is_detailed) {
        let [first, last] = area.corners();
        let stroke = Stroke::new(1.0, colors.ground_line);
        let shown = proj.area_rect(area);
        for x in first.x..=last.x {
            painter.vline(proj.tile_rect(Tile::new(x, 0)).left(), shown.y_range(), stroke);
        }
        for y in first.y..=last.y {
            painter.hline(shown.x_range(), proj.tile_rect(Tile::new(0, y)).top(), stroke);
        }
    }

    // A mesh is not antialiased, so there are no seams between tiles.
    let mut mesh = Mesh::default();
    let mut icon_tiles = Vec::new();
    for (tile, rect) in proj.visible_tiles(ui.clip_rect(), extent) {
        let (is_wall, kind) = look_up(tile);
        let Some(kind) = kind else {
            if is_wall {
                mesh.add_colored_rect(rect, colors.wall);
            }
            continue;
        };
        let color = colors.terrain_color(kind);
        let is_solid = kind.wall && kind.is_opaque();
        mesh.add_colored_rect(rect, if is_solid { color } else { color.gamma_multiply(0.7) });
        if is_detailed && kind.color.is_some() && kind.kind.is_some() {
            icon_tiles.push((rect, kind));
        } else if is_detailed && kind.wall && !is_solid {
            // Rails show a wall that can be seen past, such as a fence or water.
            let (ink, size) =
                (color.lerp_to_gamma(colors.text, 0.35), rect.size() * vec2(1.0, 0.07));
            for at in [vec2(0.5, 0.33), vec2(0.5, 0.67)] {
                mesh.add_colored_rect(
                    Rect::from_center_size(rect.lerp_inside(at), size.max(Vec2::splat(1.0))),
                    ink,
                );
            }
        } else if is_detailed {
            // Specks distinguish rock from bedrock, and mud from ground, without relying on color.
            let ink = color.lerp_to_gamma(colors.text, 0.16);
            let side = (proj.tile_size * 0.07).max(1.0);
            let size =
                if kind.is_opaque() { Vec2::splat(side) } else { vec2(3.5 * side, 0.7 * side) };
            for at in [vec2(0.27, 0.3), vec2(0.72, 0.48), vec2(0.4, 0.76)] {
                mesh.add_colored_rect(Rect::from_center_size(rect.lerp_inside(at), size), ink);
            }
        }
    }
    painter.add(mesh);
    for (rect, kind) in icon_tiles {
        let icon = kind.kind.as_ref().and_then(|id| project.kinds.flat().get(id)?.icon.as_deref());
        let Some(icons) = icon.map(widgets::builtin_icons) else { continue };
        let rect = rect.shrink(proj.tile_size * 0.24);
        let ink = colors.terrain_color(kind).lerp_to_gamma(colors.strong, 0.4);
        widgets::paint_icon(painter, project, &icons, IconState::Normal, rect, ink);
    }
}
