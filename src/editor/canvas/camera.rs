//! The camera, which decides what part of the canvas is in view.

use egui::emath::RectTransform;
use egui::{Pos2, Rangef, Rect, Vec2};

use super::diagram::Diagram;
use super::minimap;

/// The minimum is enough to frame a tree with thousands of leaves.
pub const ZOOM_RANGE: Rangef = Rangef { min: 0.0002, max: 2.0 };
/// A tree opens at no less than this zoom.
const MIN_READABLE_ZOOM: f32 = 0.7;
/// Below this zoom, cards are plain boxes.
pub const MIN_DETAIL_ZOOM: f32 = 0.15;
const MARGIN: f32 = 24.0;

pub struct Camera {
    pub scene_rect: Rect,
    /// Until the designer pans, zooms or places something, the camera keeps the tree in view.
    pub is_manual: bool,
    /// The designer asked to see the whole tree, however small that makes it.
    shows_all: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { scene_rect: Rect::ZERO, is_manual: false, shows_all: false }
    }
}

impl Camera {
    pub fn frame_all(&mut self) {
        (self.is_manual, self.shows_all) = (false, true);
    }

    /// Frames the tree unless the camera is manual, and keeps the selected `card` in view.
    pub fn update(&mut self, area: Rect, diagram: &Diagram, card: Option<Rect>, must_show: bool) {
        if !self.is_manual {
            let bounds = diagram.bounds().expand(MARGIN);
            let min_zoom = if self.shows_all { ZOOM_RANGE.min } else { MIN_READABLE_ZOOM };
            let size =
                area.size() / (area.size() / bounds.size()).min_elem().min(1.0).max(min_zoom);
            // If the tree does not fit, center as near to the root as the tree's edges allow.
            let slack =
                Rect::from_center_size(bounds.center(), (bounds.size() - size).max(Vec2::ZERO));
            let root = diagram.cards.first().map_or(bounds, |root| root.rect);
            self.scene_rect = Rect::from_center_size(slack.clamp(root.center()).round(), size);
        }
        if let Some(card) = card.filter(|_| must_show || !(self.is_manual || self.shows_all)) {
            self.reveal(area, card);
        }
    }

    /// Zooms out if the whole tree is in view but the minimap would cover part of it.
    pub fn avoid_minimap(&mut self, area: Rect, diagram: &Diagram) {
        let minimap = minimap::screen_rect(area);
        let bounds = diagram.bounds().expand(MARGIN);
        if self.is_manual || !self.visible_rect(area).contains_rect(diagram.bounds()) {
            return;
        }
        // Zoomed far out, rows fill the height, so the tree has to go beside the minimap.
        let is_far = |zoom: f32| zoom < MIN_DETAIL_ZOOM;
        let covered = self.to_screen(area).inverse().transform_rect(minimap);
        if !is_far(self.zoom(area)) && diagram.parts_in(covered).is_empty() {
            return;
        }
        let zoom_in = |room: Rect| (room.size() / bounds.size()).min_elem().min(1.0);
        let (beside, above) = (area.with_max_x(minimap.left()), area.with_max_y(minimap.top()));
        let is_above = zoom_in(above) > zoom_in(beside) && !is_far(zoom_in(above));
        let room = if is_above { above } else { beside };
        if room.is_positive() {
            let zoom = ZOOM_RANGE.clamp(zoom_in(room));
            let center = bounds.center() + (area.center() - room.center()) / zoom;
            self.scene_rect = Rect::from_center_size(center.round(), area.size() / zoom);
        }
    }

    /// Pans as little as possible to show `card`.
    fn reveal(&mut self, area: Rect, card: Rect) {
        let visible = self.visible_rect(area);
        let wanted = card.expand(MARGIN - 1.0);
        if !visible.intersects(card) {
            return self.jump_to(area, card.center());
        }
        let shift =
            (wanted.max - visible.max).max(Vec2::ZERO) + (wanted.min - visible.min).min(Vec2::ZERO);
        self.scene_rect = self.scene_rect.translate(shift);
        // If the view had to move, part of the tree is hidden, so the minimap is showing.
        let covered = self.to_screen(area).inverse().transform_rect(minimap::screen_rect(area));
        if shift != Vec2::ZERO && covered.intersects(card) {
            let rise =
                (wanted.bottom() - covered.top()).min(wanted.top() - self.visible_rect(area).top());
            self.scene_rect = self.scene_rect.translate(Vec2::Y * rise.max(0.0));
        }
        // From here on, selecting another node must not move the view.
        self.is_manual |= shift != Vec2::ZERO;
    }

    /// Centers on a point, at a readable zoom.
    pub fn jump_to(&mut self, area: Rect, center: Pos2) {
        self.scene_rect =
            Rect::from_center_size(center, area.size() / self.zoom(area).max(MIN_READABLE_ZOOM));
        self.is_manual = true;
    }

    pub fn center_on(&mut self, center: Pos2) {
        self.scene_rect.set_center(center);
        self.is_manual = true;
    }

    pub fn zoom(&self, area: Rect) -> f32 {
        let zoom = (area.size() / self.scene_rect.size()).min_elem();
        if zoom.is_finite() { ZOOM_RANGE.clamp(zoom) } else { 1.0 }
    }

    pub fn visible_rect(&self, area: Rect) -> Rect {
        Rect::from_center_size(self.scene_rect.center(), area.size() / self.zoom(area))
    }

    /// Returns a transform that spreads the rows apart when zoomed far out, where a very wide tree
    /// would be a single line. It also centers the view on them vertically.
    pub fn spread_rows(&mut self, area: Rect, bounds: Rect) -> RectTransform {
        let row_zoom = (0.9 * area.height() / bounds.height()).min(MIN_DETAIL_ZOOM);
        let stretch = (row_zoom / self.zoom(area)).max(1.0);
        if stretch > 1.0 {
            self.scene_rect.set_center(Pos2::new(self.scene_rect.center().x, bounds.center().y));
        }
        RectTransform::from_to(bounds, bounds.scale_from_center2(Vec2::new(1.0, stretch)))
    }

    pub fn to_screen(&self, area: Rect) -> RectTransform {
        RectTransform::from_to(self.visible_rect(area), area)
    }
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};

    use super::*;

    #[test]
    fn a_card_is_not_revealed_under_the_minimap() {
        let area = Rect::from_min_size(Pos2::ZERO, vec2(900.0, 400.0));
        let card = Rect::from_min_size(pos2(800.0, 300.0), vec2(216.0, 70.0));
        let mut camera = Camera { scene_rect: area, ..Camera::default() };
        camera.reveal(area, card);
        let shown = camera.to_screen(area).transform_rect(card);
        assert!(area.contains_rect(shown) && !shown.intersects(minimap::screen_rect(area)));
    }
}
