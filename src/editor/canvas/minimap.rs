//! The minimap, which shows the whole tree.

use egui::emath::RectTransform;
use egui::{Area, Order, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::camera::Camera;
use super::diagram::{Card, Diagram};
use crate::editor::theme::{self, palette};
use crate::editor::widgets;

const SIZE: Vec2 = vec2(132.0, 80.0);
/// A very wide tree is squeezed sideways only, so that its rows can still be told apart.
const MIN_ROW_SCALE: f32 = 0.08;
/// With no more than this out of view, the minimap would hide more than it shows.
const MAX_HIDDEN_EDGE: f32 = 64.0;

/// Returns the cards as rectangles on the minimap. Those that touch are merged, so there are few.
pub fn marks(bounds: Rect, cards: &[Card]) -> Vec<Rect> {
    let to_minimap = minimap_transform(bounds);
    let mut marks: Vec<Rect> = cards.iter().map(|card| mark(&to_minimap, card.rect)).collect();
    marks.sort_by(|a, b| a.top().total_cmp(&b.top()).then(a.left().total_cmp(&b.left())));
    marks.dedup_by(|next, run| {
        let joins = next.top() == run.top() && next.left() <= run.right();
        if joins {
            *run = run.union(*next);
        }
        joins
    });
    marks
}

fn minimap_transform(bounds: Rect) -> RectTransform {
    let fit = (SIZE - Vec2::splat(2.0 * theme::GAP)) / bounds.size();
    let scale = vec2(fit.min_elem(), fit.y.min(fit.x.max(MIN_ROW_SCALE)));
    let small = Rect::from_center_size((SIZE / 2.0).to_pos2(), bounds.size() * scale);
    RectTransform::from_to(bounds, small)
}

fn mark(to_minimap: &RectTransform, rect: Rect) -> Rect {
    let small = to_minimap.transform_rect(rect);
    let corner = Pos2::new(small.left(), small.top().round());
    Rect::from_min_size(corner, small.size().max(Vec2::splat(2.0)))
}

/// Returns whether more than an edge of the tree is out of view, and there is room for the minimap.
pub fn shows_by_default(area: Rect, camera: &Camera, diagram: &Diagram) -> bool {
    !camera.visible_rect(area).expand(MAX_HIDDEN_EDGE).contains_rect(diagram.bounds())
        && area.size().min_elem() >= 2.0 * SIZE.y
}

pub fn screen_rect(area: Rect) -> Rect {
    Rect::from_min_size(area.right_bottom() - SIZE - Vec2::splat(theme::GAP), SIZE)
}

pub fn show(ui: &Ui, area: Rect, camera: &mut Camera, diagram: &Diagram, active: &[usize]) {
    // Nodes are layers of their own, so only another layer can lie over them.
    let corner = screen_rect(area).min;
    let layer = Area::new(ui.id().with("minimap")).order(Order::Middle).fixed_pos(corner);
    layer.show(ui.ctx(), |ui| {
        let (rect, response) = ui.allocate_exact_size(SIZE, Sense::click_and_drag());
        let painter = ui.painter_at(rect);
        let colors = palette(ui);
        let to_minimap = minimap_transform(diagram.bounds());
        let origin = rect.min.to_vec2();
        let edge = Stroke::new(1.0, colors.line);
        painter.rect(rect, theme::CORNER, colors.panel, edge, StrokeKind::Inside);
        for mark in &diagram.minimap_marks {
            painter.rect_filled(mark.translate(origin), 0.0, colors.wire);
        }
        for &card in active {
            let mark = mark(&to_minimap, diagram.cards[card].rect);
            painter.rect_filled(mark.translate(origin), 0.0, colors.good.text);
        }
        let seen = mark(&to_minimap, camera.visible_rect(area)).translate(origin);
        let seen = seen.intersect(rect.shrink(1.0));
        painter.rect_stroke(seen, 1.0, Stroke::new(1.0, colors.accent.text), StrokeKind::Inside);
        if let Some(pointer) = response.interact_pointer_pos() {
            camera.center_on(diagram.bounds().clamp(to_minimap.inverse() * (pointer - origin)));
        }
        widgets::as_button(response, "Minimap", false);
    });
}
