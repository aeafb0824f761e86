//! Marks the fields that have problems, and highlights the field that a link led to.
//!
//! Sections, boxes and rows give their [`FieldPath`] as they are drawn. The innermost one on a
//! mark's path shows the mark.

use adjutant_core::model::Step;
use egui::{Align, Align2, Id, Rangef, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::{FieldPath, severity_icon};
use crate::editor::fonts;
use crate::editor::theme::{self, palette};

#[derive(Clone)]
pub struct FieldMark {
    /// This is the path to the field from the top of the page.
    pub steps: Vec<Step>,
    pub kind: MarkKind,
}

#[derive(Clone, PartialEq)]
pub enum MarkKind {
    Problem { is_error: bool, message: String },
    Highlight(HighlightPhase),
}

/// A highlight takes several frames, since a field has no position until its section is open.
#[derive(Clone, Copy, PartialEq)]
pub enum HighlightPhase {
    Unfold,
    Scroll,
    Shown,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MarkScope {
    /// It takes the marks of its fields that nothing in it takes, and adds nothing to the path.
    Section,
    /// A row or a box. It takes leftover marks too, and paths inside it are relative to its own.
    Field,
    /// It only makes the paths inside it relative.
    Prefix,
}

#[derive(Clone)]
struct MarkSearch {
    /// Each mark is taken out once it has been drawn.
    marks: Vec<Option<FieldMark>>,
    /// These marks may lie in the current container: each index, with the steps matched so far.
    candidates: Vec<(usize, usize)>,
    page_x_range: Rangef,
}

fn with_search<R>(ui: &Ui, read: impl FnOnce(&mut MarkSearch) -> R) -> Option<R> {
    ui.data_mut(|data| {
        data.get_temp_mut_or_default::<Option<MarkSearch>>(Id::NULL).as_mut().map(read)
    })
}

/// Shows a page with marks on its fields.
pub fn with_field_marks(ui: &mut Ui, marks: Vec<FieldMark>, page: impl FnOnce(&mut Ui)) {
    let search = (!marks.is_empty()).then(|| MarkSearch {
        candidates: (0..marks.len()).map(|index| (index, 0)).collect(),
        marks: marks.into_iter().map(Some).collect(),
        page_x_range: ui.max_rect().x_range(),
    });
    ui.data_mut(|data| data.insert_temp(Id::NULL, search));
    page(ui);
    ui.data_mut(|data| data.insert_temp(Id::NULL, None::<MarkSearch>));
}

/// Returns the phase of the highlight, if its field has not been drawn yet.
pub fn pending_highlight(ui: &Ui) -> Option<HighlightPhase> {
    with_search(ui, |search| {
        search.marks.iter().flatten().find_map(|mark| match mark.kind {
            MarkKind::Highlight(phase) => Some(phase),
            MarkKind::Problem { .. } => None,
        })
    })?
}

/// Makes the field paths in `content` relative to `path`. It draws nothing itself.
pub fn within<R>(ui: &mut Ui, path: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    container_ui(ui, MarkScope::Prefix, path.into(), "", |ui| (content(ui), Rect::NOTHING))
}

/// Ties `content` to `field`, and marks it if a problem lies there. `content` also returns its
/// rectangle. `name` is only for screen readers.
pub(super) fn container_ui<R>(
    ui: &mut Ui,
    container: MarkScope,
    field: FieldPath<'_>,
    name: &str,
    content: impl FnOnce(&mut Ui) -> (R, Rect),
) -> R {
    if field.is_none() {
        return content(ui).0;
    }
    let entered = with_search(ui, |search| {
        let outer = std::mem::take(&mut search.candidates);
        let mut own = Vec::new();
        for &(index, depth) in &outer {
            let Some(mark) = &search.marks[index] else { continue };
            let matched = field.matched_steps(&mark.steps[depth..]);
            own.extend((matched.is_some() && container != MarkScope::Prefix).then_some(index));
            let consumed = if container == MarkScope::Section { Some(0) } else { matched };
            search.candidates.extend(consumed.map(|count| (index, depth + count)));
        }
        (outer, own)
    });
    let (result, rect) = content(ui);
    let Some((outer, own)) = entered else { return result };
    let leftover = with_search(ui, |search| {
        search.candidates = outer;
        let marks = own.into_iter().filter_map(|index| search.marks[index].take());
        (marks.collect::<Vec<FieldMark>>(), search.page_x_range)
    });
    if let Some((marks, page)) = leftover.filter(|(marks, _)| !marks.is_empty()) {
        marks_ui(ui, Rect::from_x_y_ranges(page, rect.y_range()), name, &marks);
    }
    result
}

fn marks_ui(ui: &Ui, rect: Rect, name: &str, marks: &[FieldMark]) {
    let colors = palette(ui);
    let frame = rect.expand2(vec2(1.0, 2.0));
    let id = ui.next_auto_id().with(("spot", name));
    let label = |rect: Rect, id: Id, message: String| {
        let response = ui.interact(rect, id, Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, &message));
        response
    };
    let mut has_error = false;
    let mut problems = Vec::new();
    for mark in marks {
        match &mark.kind {
            MarkKind::Problem { is_error, message } => {
                has_error |= is_error;
                problems.push(message.as_str());
            }
            &MarkKind::Highlight(phase) => {
                let fill = colors.accent.text.gamma_multiply(0.1);
                let edge = Stroke::new(1.5, colors.accent.text);
                ui.painter().rect(frame, theme::CORNER, fill, edge, StrokeKind::Outside);
                let left_edge = frame.with_max_x(frame.left() + 1.0);
                label(left_edge, id.with("lit"), format!("Shown: {name}"));
                if phase == HighlightPhase::Scroll {
                    let top = frame.with_max_y(frame.bottom().min(frame.top() + 8.0 * theme::ROW));
                    let at_once = egui::style::ScrollAnimation::none();
                    ui.scroll_to_rect_animation(top, Some(Align::Center), at_once);
                }
            }
        }
    }
    if !problems.is_empty() {
        let ((glyph, color), message) = (severity_icon(ui, has_error), problems.join("\n"));
        let middle = pos2(rect.left() - 6.5, rect.top() + theme::ROW / 2.0 - 1.0);
        ui.painter().rect_filled(frame, theme::CORNER, color.gamma_multiply(0.09));
        // The circle hides the override bar behind the icon.
        ui.painter().circle_filled(middle, 7.0, palette(ui).panel);
        ui.painter().text(middle, Align2::CENTER_CENTER, glyph, fonts::icons(11.0), color);
        let sign = Rect::from_center_size(middle, vec2(12.0, theme::ROW));
        label(sign, id, format!("{name} has a problem: {message}")).on_hover_text(message);
    }
}
