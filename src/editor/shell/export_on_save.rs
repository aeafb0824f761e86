//! Exporting after each save, so that a game which reloads its pack follows the editor.

use std::path::{Path, PathBuf};

use adjutant_core::model::capitalized;
use adjutant_project::{Error, Exported};
use egui::Ui;

use super::job::{Job, JobOutput};
use super::{Dialog, LeaveAction, Next, files};
use crate::editor::user_state::ExportTarget;
use crate::editor::widgets;
use crate::editor::workspace::{ExportState, Workspace};

impl ExportState {
    /// Stops a copy of a project from exporting over the original's pack. Returns whether it would.
    fn stop_if_moved(&mut self, root: &Path) -> bool {
        let has_moved = self.stored.as_ref().is_some_and(|(stored_root, _)| stored_root != root);
        let Some(target) = self.target.as_mut().filter(|_| has_moved) else { return false };
        self.failure = None;
        std::mem::take(&mut target.is_on_save)
    }

    pub(super) fn prepare_dialog(&mut self, wants_on_save: bool) {
        self.wants_on_save = wants_on_save || self.is_on_save();
    }

    pub(super) fn switch_ui(&mut self, ui: &mut Ui) {
        widgets::switch_ui(ui, &mut self.wants_on_save, "Export here on every save")
            .on_hover_text("A game that reloads its pack then follows each save");
    }

    /// Returns the status bar warning, and its dialog, if the last export on save failed.
    pub(super) fn warning(&self) -> Option<(String, Dialog)> {
        let why = self.failure.as_ref()?;
        let folder = self.folder()?.display();
        let text =
            format!("{why}.\n\nThe pack in {folder} is unchanged. The next save tries again.");
        Some(("Pack not exported".to_owned(), Dialog::failure("Saved, but not exported", text)))
    }
}

/// Records a successful export from the Export dialog.
pub fn finish_export(workspace: &mut Workspace, exported: Exported, out: PathBuf) -> Next {
    let note = exported.note.map_or(String::new(), |note| format!(". {note}."));
    workspace.notify(format!("Exported {} files to {}{note}", exported.files, out.display()));
    let (export, folder) = (&mut workspace.export, std::path::absolute(&out).unwrap_or(out));
    export.target = Some(ExportTarget { folder, is_on_save: export.wants_on_save });
    export.failure = None;
    Next::Close
}

/// Toggles export on save. If no folder has been chosen yet, this opens the Export dialog.
pub fn toggle_export_on_save(workspace: &mut Workspace) -> Next {
    let Some(target) = &mut workspace.export.target else {
        let next = files::export(workspace);
        workspace.export.prepare_dialog(true);
        return next;
    };
    target.is_on_save ^= true;
    let notice = if target.is_on_save {
        format!("Each save now exports to {}", target.folder.display())
    } else {
        "Saving no longer exports".to_owned()
    };
    workspace.export.failure = None;
    workspace.notify(notice);
    Next::Stay
}

/// Starts the export after a save, if enabled. It exports what was saved, without later edits.
pub fn after_save(workspace: &mut Workspace, then: &Option<LeaveAction>) -> Option<Next> {
    let root = workspace.document.folder()?.root().to_owned();
    if workspace.export.stop_if_moved(&root) {
        let root = root.display();
        workspace.notify(format!("Saved to {root}. Export on save is off for this copy."));
    }
    let out = workspace.export.target.clone().filter(|target| target.is_on_save)?.folder;
    let project = workspace.document.folder()?.project().clone();
    Some(Job::start_save(then.clone(), move |progress, then| {
        progress.begin("Checking", 0);
        let checked = adjutant_project::check(&project, None);
        let outcome = adjutant_project::export(&project, &checked, Some(&root), &out, progress);
        Ok(JobOutput::new(move |workspace| finish(workspace, outcome, then)))
    }))
}

/// Unfinished projects are saved often, so a failure opens a dialog only if the user is leaving.
fn finish(
    workspace: &mut Workspace,
    outcome: Result<Exported, Error>,
    then: Option<LeaveAction>,
) -> Next {
    let note = outcome.as_ref().ok().and_then(|exported| exported.note.as_ref());
    let note = note.map_or(String::new(), |note| format!(". {note}."));
    let failure = outcome.err().map(|error| match error {
        Error::HasErrors => "The project has errors, which the Problems panel lists".to_owned(),
        error => capitalized(&error.to_string()),
    });
    let out = workspace.export.folder().unwrap_or(Path::new("")).display();
    workspace.notify(match &failure {
        Some(why) => format!("Saved, but not exported. {why}."),
        None => format!("Saved, and exported to {out}{note}"),
    });
    workspace.export.failure = failure;
    match (then, workspace.export.warning()) {
        (None, _) => Next::Close,
        (Some(_), Some((_, dialog))) => Next::Show(dialog),
        (Some(leaving), None) => files::leave_or_ask(workspace, leaving),
    }
}
