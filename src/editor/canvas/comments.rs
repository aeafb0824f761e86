//! Draws and edits the comments on the canvas.

use std::sync::Arc;

use adjutant_core::model::Comment;
use egui::text::LayoutJob;
use egui::{Color32, Galley, Painter, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2};

use super::auto_layout;
use crate::editor::theme::{self, palette};
use crate::editor::widgets;
use crate::editor::workspace::TreeChange;

const WIDTH: f32 = 220.0;
const PADDING: f32 = 10.0;
/// A longer comment is cut short on the canvas, and shows in full while it is edited.
const MAX_ROWS: usize = 24;
const MAX_CHARS: usize = 2000;

pub struct CommentBox {
    pub text: String,
    pub rect: Rect,
}

impl CommentBox {
    pub fn new(painter: &Painter, comment: &Comment) -> Self {
        let text: String = comment.text.chars().take(MAX_CHARS).collect();
        let size =
            (lay_out(painter, &text).size() + Vec2::splat(2.0 * PADDING)).max(Vec2::X * 64.0);
        Self { text, rect: Rect::from_min_size(auto_layout::to_canvas(comment.at), size) }
    }

    /// Shows the comment, offset by the distance that it has been `dragged`.
    pub fn ui(&self, ui: &Ui, index: usize, dragged: Vec2, is_selected: bool) -> Response {
        let rect = self.rect.translate(dragged);
        let painter = ui.painter();
        let colors = palette(ui);
        let response = ui.interact(rect, ui.id().with(("comment", index)), Sense::click_and_drag());
        let outline = match (is_selected, response.hovered() || response.has_focus()) {
            (true, _) => Stroke::new(2.0, colors.accent.text),
            (false, true) => Stroke::new(1.0, colors.warning.text),
            (false, false) => Stroke::NONE,
        };
        painter.rect(rect, theme::CORNER, colors.warning.fill, outline, StrokeKind::Outside);
        widgets::paint_galley(
            painter,
            rect.min + Vec2::splat(PADDING),
            lay_out(painter, &self.text),
            colors.text,
        );
        let name = format!("Comment {}", self.text.lines().next().unwrap_or_default());
        widgets::as_button(response, &name, is_selected)
    }
}

fn lay_out(painter: &Painter, text: &str) -> Arc<Galley> {
    let mut job =
        LayoutJob::simple(text.to_owned(), widgets::body_font(), Color32::PLACEHOLDER, WIDTH);
    job.wrap.max_rows = MAX_ROWS;
    painter.layout_job(job)
}

/// Shows the editor of the comment at `index`. A new comment is created by its first character.
pub fn editor_ui(ui: &mut Ui, comments: &[Comment], index: usize, at: Pos2) -> Option<TreeChange> {
    ui.set_width(WIDTH + 2.0 * PADDING);
    let mut text = comments.get(index).map_or(String::new(), |comment| comment.text.clone());
    let field = |ui: &mut Ui| {
        widgets::flow(ui, "Comment", |ui| widgets::paragraph_ui(ui, &mut text, "Type a comment"))
    };
    let field = egui::ScrollArea::vertical().max_height(320.0).show(ui, field).inner;
    widgets::hold_focus(&field);
    ui.small("Esc or a click elsewhere finishes");
    field.changed().then_some(TreeChange::WriteComment { index, at, text })
}
