//! The bar at the bottom of the window.

use adjutant_core::model::{capitalized, pluralize};
use egui::{Align, Button, Color32, Layout, RichText, Sense, Ui};

use super::Dialog;
use super::job::Job;
use crate::editor::dock_layout::Pane;
use crate::editor::preview::STILL_WORKING;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::{Request, Workspace};

/// Returns the dialog of a warning that was clicked.
pub fn status_bar_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    notice: Option<&str>,
    recovery_error: Option<&str>,
    job: Option<&Job>,
) -> Option<Dialog> {
    let (document, colors) = (&workspace.document, palette(ui));
    let saving = match (document.unsaved().len(), document.folder()) {
        (0, Some(_)) => "saved".to_owned(),
        (0, None) if workspace.is_from_pack => "read from the game's pack".to_owned(),
        (0, None) => "a copy of a sample".to_owned(),
        (count, _) => pluralize(count, "unsaved change"),
    };
    let folder = document.folder().map(|folder| folder.root().display().to_string());
    let folder = folder.as_deref().unwrap_or("It has no folder until you save it");
    ui.weak(format!("{} · {saving}", document.project().settings.name)).on_hover_text(folder);

    let problems = &document.checked().problems;
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let ((glyph, color), label) = match (errors, problems.len()) {
        (_, 0) => ((glyphs::CHECK_CIRCLE, colors.good.text), "No problems".to_owned()),
        (0, warnings) => (widgets::severity_icon(ui, false), pluralize(warnings, "warning")),
        (errors, _) => (widgets::severity_icon(ui, true), pluralize(errors, "error")),
    };
    // The check has seen only the last good version of a file that is in conflict.
    let is_all_clear_wrong = problems.is_empty() && workspace.conflicted_files().next().is_some();
    if !is_all_clear_wrong && button_ui(ui, (glyph, color), RichText::new(label).weak()) {
        workspace.requests.push(Request::ShowPane(Pane::Problems));
    }
    let warning = warnings_ui(ui, workspace, recovery_error);
    verdicts_ui(ui, workspace);
    tests_ui(ui, workspace);

    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let (world, workers) = (&*workspace.preview.world, workspace.preview.workers().count());
        if workers > 0 {
            let workers = pluralize(workers, "worker");
            let tasks = pluralize(world.board().task_count(), "task");
            ui.weak(format!("{workers} · {tasks}"));
            ui.add_space(theme::GAP);
        }
        if let Some(job) = job {
            return job.status_ui(ui);
        }
        if workspace.preview.is_busy() {
            let then =
                if workspace.preview.is_behind() { " · What you asked for is next" } else { "" };
            ui.colored_label(palette(ui).warning.text, format!("{STILL_WORKING}{then}"));
            return;
        }
        let mut hint = if workspace.focus.is_editing_scene {
            "Pick from the list, then click or drag · Esc deselects"
        } else if workspace.preview.is_live() {
            "Orders and edits go to the game · Drag the timeline to look back"
        } else if workspace.preview.game().is_some() {
            "Drag the timeline to any tick · Click an event to ask why"
        } else if workspace.preview.is_in_the_past() {
            "Looking at the past · Play goes on from here · An order replaces what came after"
        } else if workspace.preview.world.pack().kinds.iter().any(|(.., it)| !it.smart.is_empty()) {
            "Right-click to order · Shift appends · Hold the right button for the wheel"
        } else {
            "Click to order · Shift appends · Alt inserts in front · Right-click opens the wheel"
        };
        let width = |text: &str| {
            widgets::layout_line(ui.painter(), text, widgets::body_font(), f32::INFINITY).size().x
        };
        while !hint.is_empty() && width(hint) > ui.available_width() {
            hint = hint.rsplit_once(" · ").map_or("", |(start, _)| start);
        }
        let hint = RichText::new(hint).weak();
        let text = notice.map_or(hint, |notice| RichText::new(notice).color(colors.accent.text));
        ui.add(egui::Label::new(text).truncate());
    });
    warning
}

/// Shows how many of the playing scenario's expectations have been met so far.
fn verdicts_ui(ui: &mut Ui, workspace: &Workspace) {
    let (world, colors) = (&*workspace.preview.world, palette(ui));
    let failures = world.verdicts().iter().filter_map(|verdict| verdict.failure.as_ref());
    let failures: Vec<&str> = failures.map(|failure| failure.for_window.as_str()).collect();
    let met = world.verdicts().len() - failures.len();
    let all = world.scenario().expectations.len();
    if all == 0 {
        return;
    }
    let tail = if world.verdicts().len() < all { " so far" } else { "" };
    let text = RichText::new(format!("{met} of {} met{tail}", pluralize(all, "expectation")));
    let color = if failures.is_empty() { colors.dim } else { colors.warning.text };
    let label = ui.add(egui::Label::new(text.color(color)).sense(Sense::hover()));
    label.on_hover_ui(|ui| {
        ui.weak("Each expectation is checked at its own time. Your own orders and edits can change the outcome.");
        for failure in failures.iter().take(8) { ui.label(capitalized(failure)); }
    });
}

/// Shows test progress and the number of failing scenarios.
fn tests_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let preview = &workspace.preview;
    if let Some(goal) = preview.run_until.filter(|_| preview.is_playing) {
        let text = format!("Running to {}…", preview.world.describe_time(goal));
        ui.colored_label(palette(ui).accent.text, text);
    }
    if workspace.tester.is_running() {
        ui.weak("Testing…");
    }
    let failing = workspace.tester.failing().count();
    let color = palette(ui).bad.text;
    if failing > 0 {
        let label = pluralize(failing, "failing scenario");
        if button_ui(ui, (glyphs::X_CIRCLE, color), RichText::new(label).color(color)) {
            workspace.explain_failures(None);
        }
    }
}

/// Shows warnings about work at risk. Each stays until it is resolved, and opens a dialog.
fn warnings_ui(ui: &mut Ui, workspace: &Workspace, recovery_error: Option<&str>) -> Option<Dialog> {
    let mut warnings = workspace.disk_changes.warnings();
    warnings.extend(super::merging::conflict_warning(workspace));
    warnings.extend(workspace.export.warning());
    warnings.extend(recovery_error.map(|why| {
        let text = format!("{why}.\n\nUntil you save, a crash would lose your edits.");
        ("No recovery file".to_owned(), Dialog::failure("Cannot write the recovery file", text))
    }));
    let mut clicked = None;
    for (label, dialog) in warnings {
        let (glyph, color) = widgets::severity_icon(ui, false);
        if button_ui(ui, (glyph, color), RichText::new(label).color(color)) {
            clicked = Some(dialog);
        }
    }
    clicked
}

fn button_ui(ui: &mut Ui, (glyph, color): (&str, Color32), label: RichText) -> bool {
    let button = Button::new((widgets::glyph(glyph).color(color), label.clone()));
    widgets::named(ui.add(button.frame_when_inactive(false)), label.text()).clicked()
}
