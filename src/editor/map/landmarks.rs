//! Draws a map's routes and zones.

use adjutant_core::model::{Landmark, Map, ZoneArea};
use adjutant_nav::{Area, tile_of};
use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::camera::Projection;
use super::{add_accessible_label, routes};
use crate::editor::theme::palette;
use crate::editor::widgets;

/// Below this size of a tile, names and numbers are only noise.
const MIN_LABELLED_TILE_SIZE: f32 = 10.0;

/// How strongly they are drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Emphasis {
    /// In Play, where they are only a background.
    Faint,
    /// In Edit, with the one that is being drawn, by its position among its kind.
    Editing(Option<(Landmark, usize)>),
}

pub fn area_of(zone: ZoneArea) -> Area {
    Area::from_corners(tile_of(zone.from), tile_of(zone.to))
}

pub fn paint(ui: &Ui, proj: Projection, map: &Map, emphasis: Emphasis) {
    let (painter, colors) = (ui.painter(), palette(ui));
    let strength = |landmark: Landmark, position: usize| match emphasis {
        Emphasis::Faint => 0.4,
        Emphasis::Editing(held) if held == Some((landmark, position)) => 1.0,
        Emphasis::Editing(_) => 0.7,
    };
    let caption = |at: Pos2, anchor: Align2, name: &str, what: &str, color: Color32| {
        if proj.tile_size >= MIN_LABELLED_TILE_SIZE {
            let line = widgets::layout_line(painter, name, widgets::small_font(), 140.0);
            let rect = widgets::paint_line(painter, at, anchor, line, color);
            add_accessible_label(ui, rect, (what, name), &format!("{what} {name} on the map"));
        }
    };
    for (position, (name, areas)) in map.zones.iter().enumerate() {
        let color = colors.condition.gamma_multiply(strength(Landmark::Zone, position));
        let rects = areas
            .iter()
            .map(|&it| proj.area_rect(area_of(it)).intersect(ui.clip_rect().expand(40.0)));
        let rects: Vec<Rect> = rects.filter(Rect::is_positive).collect();
        for &rect in &rects {
            painter.rect(
                rect,
                0.0,
                color.gamma_multiply(0.13),
                Stroke::new(1.0, color),
                StrokeKind::Inside,
            );
        }
        if let Some(first) = rects.first() {
            caption(
                first.min + vec2(4.0, 2.0),
                Align2::LEFT_TOP,
                name,
                "Zone",
                color.gamma_multiply(1.5),
            );
        }
    }
    for (position, (name, route)) in map.routes.iter().enumerate() {
        let color = colors.accent.text.gamma_multiply(strength(Landmark::Route, position));
        let points: Vec<Pos2> = route.iter().map(|&at| proj.to_screen(at)).collect();
        routes::paint(ui, points.clone(), map.routes.len(), color, |points| {
            Shape::dashed_line(points, Stroke::new(1.3, color), 7.0, 4.0)
        });
        let is_numbered = emphasis != Emphasis::Faint && proj.tile_size >= MIN_LABELLED_TILE_SIZE;
        for (number, &at) in (1..).zip(&points).filter(|(_, at)| ui.clip_rect().contains(**at)) {
            if is_numbered {
                painter.circle(at, 8.0, colors.accent.fill, Stroke::new(1.2, color));
                painter.text(
                    at,
                    Align2::CENTER_CENTER,
                    number,
                    widgets::small_font(),
                    colors.strong,
                );
            } else {
                painter.circle_filled(at, 2.5, color);
            }
        }
        if let Some(&first) = points.first().filter(|_| emphasis != Emphasis::Faint) {
            caption(
                first - Vec2::Y * 0.5 * proj.tile_size.max(20.0),
                Align2::CENTER_BOTTOM,
                name,
                "Route",
                color,
            );
        }
    }
}
