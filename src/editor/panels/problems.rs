//! The project's problems. They are the ones that `adjutant check` prints, with the same excerpts.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use adjutant_core::model::{Place, Problem, Source, capitalized};
use adjutant_project::ron_text::{Tokens, line_at};
use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, FontId, Id, Rect, Response, RichText, Sense, TextFormat, Ui, vec2};

use crate::editor::document::{Document, Revision};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::{Prompt, Workspace};

const PAGE_SIZE: usize = 100;
const LINE_HEIGHT: f32 = 17.0;

/// The part of a line of a file that a problem is in.
#[derive(Clone)]
struct Excerpt {
    path: String,
    line: usize,
    column: usize,
    /// The text before the error, the error's own span, and the text after it.
    parts: [String; 3],
}

/// The excerpts of the rows that have been in view since the project last changed or was saved.
#[derive(Clone, Default)]
struct ExcerptCache {
    version: Option<(Revision, usize)>,
    by_place: HashMap<Place, Excerpt>,
}

pub fn problems_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let has_conflict = conflicts_ui(ui, workspace);
    let document = &workspace.document;
    let id = ui.id().with("problems");
    let problems = &document.checked().problems;
    if problems.is_empty() && !has_conflict {
        return widgets::hint_ui(ui, "No problems. Any that an edit causes will be listed here.");
    }
    let mut clicked = None;
    let listed = ui.data(|data| data.get_temp(id)).unwrap_or(PAGE_SIZE);
    widgets::list_ui(ui, |ui| {
        let mut in_view: Vec<(&Problem, Rect)> = Vec::new();
        for (index, problem) in problems.iter().take(listed).enumerate() {
            widgets::culled_ui(ui, index, index, |ui| {
                let (row, room) = problem_ui(ui, problem);
                in_view.extend(ui.is_rect_visible(room).then_some((problem, room)));
                if row.clicked() {
                    clicked = Some(problem.place.clone());
                }
            });
        }
        let mut excerpts: ExcerptCache =
            ui.data_mut(|data| std::mem::take(data.get_temp_mut_or_default(id)));
        excerpts.load(document, in_view.iter().map(|(problem, _)| &problem.place));
        for (index, (problem, room)) in in_view.into_iter().enumerate() {
            if let Some(excerpt) = excerpts.by_place.get(&problem.place) {
                let caption = document.project().caption(&problem.place.source);
                excerpt_ui(ui, id.with(index), room, problem, &caption, excerpt);
            }
        }
        ui.data_mut(|data| data.insert_temp(id, excerpts));
        if problems.len() > listed {
            let more = format!("Show more ({} left)", problems.len() - listed);
            if widgets::flat_button(ui, glyphs::CARET_DOWN, &more).clicked() {
                ui.data_mut(|data| data.insert_temp(id, listed + PAGE_SIZE));
            }
        }
    });
    if let Some(place) = &clicked {
        workspace.reveal(place);
    }
}

/// Returns whether any file has a merge conflict.
fn conflicts_ui(ui: &mut Ui, workspace: &mut Workspace) -> bool {
    let project = workspace.document.project();
    let files = Vec::from_iter(workspace.conflicted_files().map(|it| project.path_of(it)));
    if files.is_empty() {
        return false;
    }
    egui::Frame::new().inner_margin(egui::Margin::symmetric(12, 6)).show(ui, |ui| {
        ui.colored_label(palette(ui).bad.text, format!("There is a merge conflict in {}.", files.join(", ")));
        ui.label("Settle that first. Until then the editor has none of the other branch's changes there, which can cause problems that go away by themselves.");
        if ui.button("Settle the merge…").clicked() {
            workspace.prompt(Prompt::SettleMerge);
        }
    });
    true
}

/// Also returns the space reserved for the location and the excerpt.
fn problem_ui(ui: &mut Ui, problem: &Problem) -> (Response, Rect) {
    let row = ui.scope_builder(egui::UiBuilder::new().sense(Sense::click()), |ui| {
        let is_highlighted = ui.response().hovered() || ui.response().has_focus();
        let fill = if is_highlighted { palette(ui).surface } else { egui::Color32::TRANSPARENT };
        let frame = egui::Frame::new().fill(fill).inner_margin(egui::Margin::symmetric(12, 6));
        let message_ui = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(capitalized(&problem.message));
            ui.label(RichText::new(capitalized(&problem.fix)).small().weak());
            ui.allocate_space(vec2(ui.available_width(), 2.0 * LINE_HEIGHT)).1
        };
        let marked = |ui: &mut Ui| {
            let (glyph, color) = widgets::severity_icon(ui, problem.is_error());
            ui.label(widgets::glyph(glyph).color(color));
            ui.vertical(message_ui).inner
        };
        frame.show(ui, |ui| ui.horizontal_top(marked).inner).inner
    });
    (widgets::as_button(row.response, &format!("Problem: {}", problem.message), false), row.inner)
}

fn excerpt_ui(ui: &Ui, id: Id, room: Rect, problem: &Problem, caption: &str, excerpt: &Excerpt) {
    let (painter, colors) = (ui.painter(), palette(ui));
    let (head, code) = room.split_top_bottom_at_fraction(0.5);
    let place = format!("{}:{}:{}", excerpt.path, excerpt.line, excerpt.column);
    let line = widgets::layout_line(painter, caption, widgets::small_font(), head.width());
    let color = colors.accent.text;
    let named = widgets::paint_line(painter, head.left_center(), Align2::LEFT_CENTER, line, color);
    // The file location matters less, so a narrow panel omits it.
    let line = widgets::layout_line(painter, &place, widgets::small_font(), f32::INFINITY);
    if named.right() + theme::GAP + line.size().x <= head.right() {
        widgets::paint_line(painter, head.right_center(), Align2::RIGHT_CENTER, line, colors.dim);
    }

    let font = FontId::monospace(theme::SMALL - 0.5);
    let [before, error, after] = &excerpt.parts;
    // The error's span must stay visible in a narrow panel, so the text before it is cut.
    let letters = (code.width() / (0.62 * font.size)) as usize;
    let lead = letters.saturating_sub(error.chars().count() + 4).max(letters / 4);
    let cut = before.chars().count().saturating_sub(lead);
    let lead: String =
        (cut > 0).then_some('…').into_iter().chain(before.chars().skip(cut)).collect();
    let tone = if problem.is_error() { colors.bad } else { colors.warning };
    let wrap = TextWrapping::truncate_at_width((code.width() - theme::GAP).max(0.0));
    let mut job = LayoutJob { wrap, ..LayoutJob::default() };
    let plain = TextFormat::simple(font, colors.dim);
    let underline = egui::Stroke::new(1.0, tone.text);
    job.append(&lead, 0.0, plain.clone());
    job.append(error, 0.0, TextFormat { color: tone.text, underline, ..plain.clone() });
    job.append(after, 0.0, plain);
    painter.rect_filled(code, theme::CORNER, colors.canvas);
    let start = code.left_center() + vec2(theme::GAP / 2.0, 0.0);
    widgets::paint_line(painter, start, Align2::LEFT_CENTER, painter.layout_job(job), colors.dim);
    let excerpt = format!("{place}: {before}{error}{after}");
    for (rect, text) in [(head, format!("In {caption}")), (code, excerpt)] {
        let label = ui.interact(rect, id.with(&text), Sense::hover());
        label.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, &text));
        label.on_hover_text(&place);
    }
}

impl ExcerptCache {
    /// Finds the excerpts that are not cached yet, tokenizing each file once.
    fn load<'a>(&mut self, document: &Document, places: impl Iterator<Item = &'a Place>) {
        let now = Some((document.revision(), document.unsaved().len()));
        if std::mem::replace(&mut self.version, now) != now {
            self.by_place.clear();
        }
        let new: Vec<&Place> = places.filter(|&place| !self.by_place.contains_key(place)).collect();
        for of_one_file in new.chunk_by(|a, b| a.source == b.source) {
            let text = text_of(document, &of_one_file[0].source);
            let tokens = Tokens::new(&text);
            let path = document.project().path_of(&of_one_file[0].source);
            for &place in of_one_file {
                let excerpt = Excerpt::at(&path, &text, tokens.locate(&place.steps));
                self.by_place.insert(place.clone(), excerpt);
            }
        }
    }
}

/// Returns a file's text on disk, or the text that a save would write if it has edits.
fn text_of<'a>(document: &'a Document, source: &Source) -> Cow<'a, str> {
    match document.folder().filter(|_| !document.unsaved().contains(source)) {
        Some(folder) => folder.text(source),
        None => document.project().text_of(source).ok().flatten().unwrap_or_default().into(),
    }
}

impl Excerpt {
    fn at(path: &str, text: &str, span: Range<usize>) -> Self {
        /// The limit for each part, since a line can be megabytes long.
        const MAX_CHARS: usize = 160;
        let (line, whole) = line_at(text, span.start);
        let before = &text[whole.start..span.start];
        let end = span.end.min(whole.end);
        let start = before.char_indices().rev().nth(MAX_CHARS).map_or(0, |(start, _)| start);
        let parts = [before[start..].trim_start(), &text[span.start..end], &text[end..whole.end]];
        let parts = parts.map(|part| part.chars().take(MAX_CHARS + 1).collect());
        Self { path: path.to_owned(), line, column: before.chars().count() + 1, parts }
    }
}
