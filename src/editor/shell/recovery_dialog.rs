//! The dialog that offers to restore unsaved edits after a crash.

use std::time::Duration;

use adjutant_core::model::pluralize;
use egui::Ui;

use super::dialogs::{bullets_ui, buttons_ui, default_button, title_ui};
use super::job::{Job, JobOutput};
use super::{Dialog, Next};
use crate::editor::document::Document;
use crate::editor::recovery::OrphanedEdits;
use crate::editor::widgets;

/// Offers one at a time. Those that are neither restored nor discarded wait for the next start.
pub fn offer_ui(ui: &mut Ui, orphans: &mut Vec<OrphanedEdits>) -> Next {
    let Some(OrphanedEdits { snapshot, .. }) = orphans.first() else { return Next::Close };
    title_ui(ui, "Restore unsaved edits?");
    ui.label(format!("Adjutant ended with unsaved edits, the last made {}.", ago(snapshot.age())));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.label(widgets::strong(&snapshot.name, ui));
        let root = snapshot.root.as_ref().map(|root| root.display().to_string());
        ui.label(root.unwrap_or_else(|| "A copy with no folder".to_owned()));
        bullets_ui(ui, snapshot.captions.iter().cloned());
    });
    if orphans.len() > 1 {
        let others = pluralize(orphans.len() - 1, "other window");
        ui.weak(format!("There are also edits from {others}."));
    }
    let (restore, later, discard) = buttons_ui(ui, |ui| {
        let restore = default_button(ui, "Restore", None);
        let later = ui.button("Later").on_hover_text("They are offered again at the next start");
        let discard = ui.button("Discard").on_hover_text("This cannot be undone");
        (restore, later.clicked(), discard.clicked())
    });
    match (restore, later, discard) {
        (_, _, true) => orphans.remove(0).file.remove(),
        (_, true, _) => _ = orphans.remove(0),
        (true, ..) => return restore_from(orphans.remove(0)),
        _ => {}
    }
    if orphans.is_empty() { Next::Close } else { Next::Stay }
}

fn restore_from(OrphanedEdits { snapshot, file }: OrphanedEdits) -> Next {
    let on_failure = |why: &str| Dialog::failure("Cannot restore the edits", why);
    Job::start_read("Restoring the edits", on_failure, move |progress| {
        let (project, origin) = snapshot.restore(progress)?;
        progress.begin("Checking", 0);
        let document = Box::new(Document::restored(project, origin));
        Ok(JobOutput::new(|_| Next::Restore(document, file)))
    })
}

fn ago(age: Duration) -> String {
    match usize::try_from(age.as_secs() / 60).unwrap_or(usize::MAX) {
        0 => "a moment ago".to_owned(),
        minutes @ ..60 => format!("{} ago", pluralize(minutes, "minute")),
        minutes @ ..1440 => format!("{} ago", pluralize(minutes / 60, "hour")),
        minutes => format!("{} ago", pluralize(minutes / 1440, "day")),
    }
}
