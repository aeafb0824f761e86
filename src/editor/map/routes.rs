//! Draws units' routes, at a cost that is bounded however many units there are.

use adjutant_core::runtime::ActorId;
use egui::{Color32, Pos2, Rect, Shape, Stroke, Ui};

use super::actors::ActorSprite;
use super::crowd::MAX_DETAILED;

/// More routes than this are drawn as thin solid lines, since each dash or dot is a shape.
const MAX_DASHED: usize = 32;

/// Returns the units whose routes are drawn: all of a few, else the visible ones, none in a crowd.
pub fn units_to_draw(mut units: Vec<ActorId>, sprites: &[ActorSprite]) -> Vec<ActorId> {
    if units.len() > MAX_DASHED {
        let in_view = sprites.iter().filter(|sprite| sprite.is_unit).map(|sprite| sprite.actor);
        let mut in_view: Vec<ActorId> = in_view.collect();
        in_view.sort();
        units.retain(|unit| in_view.binary_search(unit).is_ok());
    }
    if units.len() > MAX_DETAILED { Vec::new() } else { units }
}

pub fn are_detailed(count: usize) -> bool {
    count <= MAX_DASHED
}

/// Paints one of `count` routes. While there are few, `detailed` makes its dashes or dots.
pub fn paint(
    ui: &Ui,
    mut points: Vec<Pos2>,
    count: usize,
    color: Color32,
    detailed: impl FnOnce(&[Pos2]) -> Vec<Shape>,
) {
    if points.len() < 2 || !Rect::from_points(&points).intersects(ui.clip_rect()) {
        return;
    }
    // An order can aim far off the map, and dashes to there would never end.
    let near = ui.clip_rect().expand(2000.0);
    for point in &mut points {
        *point = near.clamp(*point);
    }
    if are_detailed(count) {
        return ui.painter().extend(detailed(&points));
    }
    let is_turn = |three: &&[Pos2]| (three[1] - three[0] - (three[2] - three[1])).length_sq() > 0.1;
    let turns = points.windows(3).filter(is_turn).map(|three| three[1]);
    let corners = [points[0]].into_iter().chain(turns).chain(points.last().copied());
    ui.painter().line(corners.collect(), Stroke::new(1.0, color.gamma_multiply(0.45)));
}
