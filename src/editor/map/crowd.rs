//! Level of detail: when too many actors are visible, each is drawn as a plain mark.

use adjutant_core::model::pluralize;
use egui::{Align2, Color32, Mesh, Rect, Shape, Stroke, Ui, Vec2, vec2};

use crate::editor::theme::{Tone, palette};
use crate::editor::widgets;

/// This many actors can be drawn in detail in about a quarter of a frame.
pub const MAX_DETAILED: usize = 400;
pub const MAX_DETAILED_SELECTION: usize = 24;

/// Which actors are plain marks. Objects lose their detail before units do.
#[derive(Clone, Copy, Default)]
pub struct LevelOfDetail {
    pub plain_units: bool,
    pub plain_objects: bool,
}

impl LevelOfDetail {
    /// The limits have hysteresis, or the view would flicker.
    pub fn update(ui: &Ui, units: usize, actors: usize) -> Self {
        let id = ui.id().with("level of detail");
        let was: Self = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let is_over = |count: usize, was: bool| {
            count > MAX_DETAILED - if was { MAX_DETAILED / 10 } else { 0 }
        };
        let now = Self {
            plain_units: is_over(units, was.plain_units),
            plain_objects: is_over(actors, was.plain_objects),
        };
        ui.data_mut(|data| data.insert_temp(id, now));
        now
    }

    pub fn is_plain(self, is_unit: bool) -> bool {
        if is_unit { self.plain_units } else { self.plain_objects }
    }
}

/// Plain marks, which need no texture and so are drawn in one batch.
#[derive(Default)]
pub struct CrowdBatch {
    squares: Mesh,
    discs: Vec<Shape>,
}

impl CrowdBatch {
    /// A unit stays visible, however small `tile` is.
    pub fn unit_radius(tile: f32) -> f32 {
        (tile * 0.44).clamp(1.5, 20.0)
    }

    pub fn add(&mut self, rect: Rect, is_round: bool, color: Color32, rim: Option<Color32>) {
        let rim = rim.map(|rim| (rect.expand((rect.width() * 0.12).max(1.0)), rim));
        for (rect, color) in rim.into_iter().chain([(rect, color)]) {
            if is_round {
                self.discs.push(Shape::circle_filled(rect.center(), rect.width() / 2.0, color));
            } else {
                // A mesh is not antialiased, so a smaller square could fall between pixels.
                let size = rect.size().max(Vec2::splat(1.0));
                self.squares.add_colored_rect(Rect::from_center_size(rect.center(), size), color);
            }
        }
    }

    /// Draws the marks, and a note above `bottom` that explains the missing detail.
    pub fn show(self, ui: &Ui, in_view: usize, bottom: f32) {
        let (painter, colors, view) = (ui.painter(), palette(ui), ui.clip_rect());
        painter.add(self.squares);
        painter.extend(self.discs);

        let text = format!("{} in view. Zoom in for detail.", pluralize(in_view, "actor"));
        let line = widgets::layout_line(painter, &text, widgets::small_font(), view.width() - 32.0);
        let corner = view.with_max_y(bottom).right_bottom() - vec2(8.0, 4.0);
        let center = Align2::RIGHT_BOTTOM.anchor_size(corner, widgets::pill_size(&line)).center();
        let tone = Tone { text: colors.text, fill: colors.panel };
        let rect = widgets::paint_pill(painter, center, line, tone, Stroke::new(1.0, colors.line));
        super::add_accessible_label(ui, rect, "crowd", &text);
    }
}
