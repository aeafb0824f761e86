//! The whole tree in small, for when the canvas does not show all of it.

use std::collections::HashSet;

use egui::emath::RectTransform;
use egui::{Area, Order, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::diagram::Diagram;
use super::graph::View;
use crate::editor::theme::{self, palette};
use crate::editor::widgets;
use crate::model::NodeKey;

const SIZE: Vec2 = vec2(132.0, 80.0);

pub fn show(ui: &Ui, area: Rect, view: &mut View, diagram: &Diagram, active: &HashSet<NodeKey>) {
    let (bounds, visible) = (diagram.bounds(), view.visible(area));
    if visible.contains_rect(bounds) || area.size().min_elem() < 2.0 * SIZE.y {
        return;
    }
    // Nodes are layers of their own, so only another layer can lie over them.
    let corner = area.right_bottom() - SIZE - Vec2::splat(theme::GAP);
    Area::new(ui.id().with("minimap")).order(Order::Middle).fixed_pos(corner).show(
        ui.ctx(),
        |ui| {
            let (rect, response) = ui.allocate_exact_size(SIZE, Sense::click_and_drag());
            let (painter, colors) = (ui.painter_at(rect), palette(ui));
            painter.rect(
                rect,
                theme::CORNER,
                colors.panel,
                Stroke::new(1.0, colors.line),
                StrokeKind::Inside,
            );
            let scale = ((SIZE - Vec2::splat(2.0 * theme::GAP)) / bounds.size()).min_elem();
            let to_small = RectTransform::from_to(
                bounds,
                Rect::from_center_size(rect.center(), bounds.size() * scale),
            );
            for card in &diagram.cards {
                let color = if active.contains(&card.key) { colors.good.text } else { colors.wire };
                painter.rect_filled(to_small.transform_rect(card.rect), 1.0, color);
            }
            painter.rect_stroke(
                to_small.transform_rect(visible),
                1.0,
                Stroke::new(1.0, colors.accent.text),
                StrokeKind::Inside,
            );
            if let Some(pointer) = response.interact_pointer_pos() {
                view.center_on(bounds.clamp(to_small.inverse() * pointer));
            }
            widgets::as_button(response, "Minimap", false);
        },
    );
}
