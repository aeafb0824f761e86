//! The size at which an actor is drawn, in Play and in Edit alike.

use adjutant_core::model::{Extent, FlatKind, Footprint, Location};
use egui::{Painter, Rect, Shape, Stroke, Ui, Vec2};

use super::camera::Projection;
use crate::editor::theme::palette;

/// The share of a tile that an object leaves free on each side.
const OBJECT_MARGIN: f32 = 0.02;

#[derive(Clone, Copy)]
pub enum Figure {
    /// A body is drawn at its true radius, in tiles.
    Body(f64),
    /// A unit with no body has no size, so it is drawn at one that is easy to see.
    Token {
        is_worker: bool,
    },
    Tiles(Footprint),
}

impl Figure {
    pub fn of(kind: &FlatKind) -> Self {
        match kind.radius() {
            Some(radius) => Self::Body(radius),
            None if kind.default_command.is_some() && kind.footprint.is_none() => {
                Self::Token { is_worker: kind.worker }
            }
            None => Self::Tiles(kind.valid_footprint()),
        }
    }

    pub fn is_round(self) -> bool {
        !matches!(self, Self::Tiles(_))
    }

    pub fn rect(self, proj: Projection, at: Location) -> Rect {
        let tile = proj.tile_size;
        let (center, size) = match self {
            Self::Body(radius) => (at, Vec2::splat((2.0 * radius as f32 * tile).max(3.0))),
            Self::Token { .. } => (at, Vec2::splat((0.9 * tile).clamp(15.0, 40.0))),
            Self::Tiles(footprint @ Footprint(width, height)) => {
                let tiles =
                    Vec2::new(width.into(), height.into()) - Vec2::splat(2.0 * OBJECT_MARGIN);
                (Extent { at, footprint }.center(), tiles * tile)
            }
        };
        Rect::from_center_size(proj.to_screen(center), size)
    }
}

/// Returns the square in the middle of a rectangle that an icon fills, less a margin.
pub fn icon_rect(rect: Rect, margin_share: f32) -> Rect {
    let side = rect.size().min_elem() * (1.0 - 2.0 * margin_share);
    Rect::from_center_size(rect.center(), Vec2::splat(side))
}

/// Draws a pointer on the rim of a figure.
pub fn paint_facing(ui: &Ui, painter: &Painter, rect: Rect, facing: Location) {
    let (facing, radius) =
        (Vec2::new(facing.x as f32, facing.y as f32), rect.size().min_elem() / 2.0);
    let length = (radius * 0.5).min(7.0);
    let tip = rect.center() + facing * (radius + 0.25 * length);
    let (base, across) = (tip - facing * length, facing.rot90() * length * 0.7);
    let edge = Stroke::new(0.8, palette(ui).canvas);
    painter.add(Shape::convex_polygon(
        vec![tip, base + across, base - across],
        palette(ui).strong,
        edge,
    ));
}
