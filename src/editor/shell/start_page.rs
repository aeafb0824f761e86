//! The start page, which offers a new project, an existing one or a sample.

use std::path::PathBuf;

use adjutant_core::model::id_to_title;
use egui::{Align2, Response, Sense, Ui, vec2};

use super::dialogs::{buttons_ui, title_ui};
use super::{Dialog, LeaveAction, Next};
use crate::editor::fonts;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};
use crate::samples;

const WIDTH: f32 = 720.0;
const ENTRY_HEIGHT: f32 = 44.0;

pub fn start_ui(ui: &mut Ui, recent: &[PathBuf]) -> Next {
    ui.set_width(WIDTH.min(ui.ctx().content_rect().width() - 8.0 * theme::GAP));
    title_ui(ui, "Adjutant");
    ui.weak(env!("CARGO_PKG_DESCRIPTION"));
    let height = ui.ctx().content_rect().height() - 200.0;
    let area = egui::ScrollArea::vertical().max_height(height);
    let chosen = area.show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0 * theme::GAP, 0.0);
        ui.columns_const(|[left, right]| start_options_ui(left).or(recent_ui(right, recent)))
    });
    let (is_closed, is_cleared) = buttons_ui(ui, |ui| {
        let is_closed = ui.button("Close").clicked();
        (is_closed, !recent.is_empty() && ui.button("Clear the recent projects").clicked())
    });
    match chosen.inner {
        Some(leaving) => Next::Show(Dialog::Unsaved(leaving)),
        None if is_closed => Next::Close,
        None if is_cleared => Next::ClearRecent,
        None => Next::Stay,
    }
}

fn start_options_ui(ui: &mut Ui) -> Option<LeaveAction> {
    let mut chosen = None;
    heading_ui(ui, "Start");
    let (title, detail) = ("New project…", "With the general-purpose commands");
    if entry_ui(ui, glyphs::FILE_PLUS, title, detail, title).clicked() {
        chosen = Some(LeaveAction::NewProject);
    }
    let (title, detail) = ("Open…", "A folder that holds a project.ron");
    if entry_ui(ui, glyphs::FOLDER_OPEN, title, detail, title).clicked() {
        chosen = Some(LeaveAction::Open);
    }
    heading_ui(ui, "Open a copy of a sample");
    for name in samples::names() {
        let (glyph, detail) = describe(name);
        let title = id_to_title(name);
        if entry_ui(ui, glyph, &title, detail, &format!("Sample {title}")).clicked() {
            chosen = Some(LeaveAction::Sample(name));
        }
    }
    chosen
}

fn describe(sample: &str) -> (&'static str, &'static str) {
    match sample {
        "colony" => (glyphs::SHOVEL, "Workers, needs and task weights"),
        "heist" => (glyphs::EYE, "Guards that see, hear and search"),
        "outpost" => (glyphs::FLAG, "Soldiers and workers under a raid"),
        "skirmish" => (glyphs::SWORD, "Squads, spells and morale"),
        "stronghold" => (glyphs::CASTLE_TURRET, "Gold, production and a balanced duel"),
        _ => (glyphs::CUBE, "What a new project starts with"),
    }
}

fn recent_ui(ui: &mut Ui, recent: &[PathBuf]) -> Option<LeaveAction> {
    let mut chosen = None;
    heading_ui(ui, "Recent");
    if recent.is_empty() {
        ui.weak("Projects that you open or save are listed here.");
    }
    for root in recent {
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let path = root.display().to_string();
        let entry = entry_ui(ui, glyphs::FOLDER, &name, &path, &format!("Open {path}"));
        if entry.on_hover_text(path).clicked() {
            chosen = Some(LeaveAction::Recent(root.clone()));
        }
    }
    chosen
}

fn heading_ui(ui: &mut Ui, title: &str) {
    ui.add_space(theme::GAP);
    ui.label(widgets::strong(title, ui));
    ui.add_space(theme::GAP / 2.0);
}

/// `name` is for screen readers and tests.
fn entry_ui(ui: &mut Ui, glyph: &str, title: &str, detail: &str, name: &str) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ENTRY_HEIGHT), Sense::click());
    let (painter, colors) = (ui.painter(), palette(ui));
    if response.hovered() {
        painter.rect_filled(rect, theme::CORNER, colors.surface);
    }
    let at = rect.left_center();
    let icon = fonts::icons(20.0);
    painter.text(at + vec2(20.0, 0.0), Align2::CENTER_CENTER, glyph, icon, colors.accent.text);
    for (text, font, color, down) in [
        (title, widgets::body_font(), colors.strong, -8.0),
        (detail, widgets::small_font(), colors.dim, 9.0),
    ] {
        let line = widgets::layout_line(painter, text, font, rect.width() - 48.0);
        widgets::paint_line(painter, at + vec2(40.0, down), Align2::LEFT_CENTER, line, color);
    }
    widgets::paint_focus(ui, &response, theme::CORNER);
    widgets::as_button(response, name, false)
}
