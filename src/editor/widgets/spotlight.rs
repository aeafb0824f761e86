//! Marks on the fields that have problems, and the light on the one that was asked for.
//!
//! A page knows nothing of this. Its sections, boxes and rows give their names as they are drawn,
//! and the innermost one that lies on a spot's trail takes the mark.

use egui::{Align, Align2, Id, Rangef, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::severity_mark;
use crate::editor::fonts;
use crate::editor::theme::{self, palette};

/// The way to a field: for each box or row on it, the names that it may have.
pub type Trail = Vec<Vec<String>>;

#[derive(Clone)]
pub struct Spot {
    pub trail: Trail,
    pub purpose: Purpose,
}

#[derive(Clone, PartialEq)]
pub enum Purpose {
    Problem { is_error: bool, words: String },
    Light(Phase),
}

/// Where a field is cannot be known until the sections around it have opened.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Unfold,
    Scroll,
    Stay,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    /// It takes only the marks that nothing in it does.
    Section,
    /// A trail that does not lead into it ends outside.
    Box,
    Row,
}

#[derive(Clone)]
struct Search {
    /// Each is taken out once it is placed.
    spots: Vec<Option<Spot>>,
    /// The spots that may lie in the present holder, and how far along its trail each is.
    open: Vec<(usize, usize)>,
    page: Rangef,
}

fn search<R>(ui: &Ui, read: impl FnOnce(&mut Search) -> R) -> Option<R> {
    ui.data_mut(|data| data.get_temp_mut_or_default::<Option<Search>>(Id::NULL).as_mut().map(read))
}

/// Shows a page with marks on its fields.
pub fn with_spots(ui: &mut Ui, spots: Vec<Spot>, page: impl FnOnce(&mut Ui)) {
    let (open, span) = ((0..spots.len()).map(|spot| (spot, 0)).collect(), ui.max_rect().x_range());
    let spots: Vec<Option<Spot>> = spots.into_iter().map(Some).collect();
    let search = (!spots.is_empty()).then_some(Search { spots, open, page: span });
    ui.data_mut(|data| data.insert_temp(Id::NULL, search));
    page(ui);
    ui.data_mut(|data| data.insert_temp(Id::NULL, None::<Search>));
}

/// The phase of the light, while its field has yet to be drawn.
pub fn pending_light(ui: &Ui) -> Option<Phase> {
    search(ui, |search| {
        search.spots.iter().flatten().find_map(|spot| match spot.purpose {
            Purpose::Light(phase) => Some(phase),
            Purpose::Problem { .. } => None,
        })
    })?
}

/// A row that a trail can lead to, for one that is not made by [`super::flow`].
pub fn spot_ui<R>(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    holder_ui(ui, Holder::Row, name, |ui| {
        let scope = ui.scope(content);
        (scope.inner, scope.response.rect)
    })
}

/// `content` also gives the room that it took.
pub(super) fn holder_ui<R>(
    ui: &mut Ui,
    holder: Holder,
    name: &str,
    content: impl FnOnce(&mut Ui) -> (R, Rect),
) -> R {
    let entered = search(ui, |search| {
        let (outer, mut own) = (std::mem::take(&mut search.open), Vec::new());
        for &(spot, depth) in &outer {
            let names = search.spots[spot].as_ref().and_then(|spot| spot.trail.get(depth));
            let is_on_trail = names.is_some_and(|it| it.iter().any(|it| is_same(it, name)));
            own.extend(is_on_trail.then_some(spot));
            match (holder, is_on_trail) {
                (Holder::Box, false) => {}
                (Holder::Section, _) | (Holder::Row, false) => search.open.push((spot, depth)),
                (_, true) => search.open.push((spot, depth + 1)),
            }
        }
        (outer, own)
    });
    let (result, rect) = content(ui);
    let left = entered.and_then(|(outer, own)| {
        search(ui, |search| {
            search.open = outer;
            let spots = own.into_iter().filter_map(|spot| search.spots[spot].take());
            (spots.collect::<Vec<Spot>>(), search.page)
        })
    });
    if let Some((spots, page)) = left.filter(|(spots, _)| !spots.is_empty()) {
        marks_ui(ui, Rect::from_x_y_ranges(page, rect.y_range()), name, &spots);
    }
    result
}

/// Files spell `max_range` what a row calls "Max range".
fn is_same(a: &str, b: &str) -> bool {
    let fold = |letter: char| if letter == '_' { ' ' } else { letter.to_ascii_lowercase() };
    a.chars().map(fold).eq(b.chars().map(fold))
}

fn marks_ui(ui: &Ui, rect: Rect, name: &str, spots: &[Spot]) {
    let (colors, frame) = (palette(ui), rect.expand2(vec2(1.0, 2.0)));
    let id = ui.next_auto_id().with(("spot", name));
    let label = |rect: Rect, id: Id, words: String| {
        let response = ui.interact(rect, id, Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, &words));
        response
    };
    let (mut has_error, mut problems) = (false, Vec::new());
    for spot in spots {
        match &spot.purpose {
            Purpose::Problem { is_error, words } => {
                has_error |= is_error;
                problems.push(words.as_str());
            }
            &Purpose::Light(phase) => {
                let (fill, edge) = (colors.accent.text.gamma_multiply(0.1), colors.accent.text);
                let edge = Stroke::new(1.5, edge);
                ui.painter().rect(frame, theme::CORNER, fill, edge, StrokeKind::Outside);
                label(
                    frame.with_max_x(frame.left() + 1.0),
                    id.with("lit"),
                    format!("Shown: {name}"),
                );
                if phase == Phase::Scroll {
                    let top = frame.with_max_y(frame.bottom().min(frame.top() + 8.0 * theme::ROW));
                    let at_once = egui::style::ScrollAnimation::none();
                    ui.scroll_to_rect_animation(top, Some(Align::Center), at_once);
                }
            }
        }
    }
    if !problems.is_empty() {
        let ((glyph, color), words) = (severity_mark(ui, has_error), problems.join("\n"));
        let middle = pos2(rect.left() - 6.5, rect.top() + theme::ROW / 2.0 - 1.0);
        ui.painter().rect_filled(frame, theme::CORNER, color.gamma_multiply(0.09));
        // It stands over the mark of an override.
        ui.painter().circle_filled(middle, 7.0, palette(ui).panel);
        ui.painter().text(middle, Align2::CENTER_CENTER, glyph, fonts::icons(11.0), color);
        let sign = Rect::from_center_size(middle, vec2(12.0, theme::ROW));
        label(sign, id, format!("{name} has a problem: {words}")).on_hover_text(words);
    }
}
