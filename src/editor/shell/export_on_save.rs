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
        let has_moved = self.stored.as_ref().is_some_and(|(kept_root, _)| kept_root != root);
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

    /// Records a successful export from the Export dialog.
    pub(super) fn record_export(&mut self, folder: PathBuf) {
        let folder = std::path::absolute(&folder).unwrap_or(folder);
        self.target = Some(ExportTarget { folder, is_on_save: self.wants_on_save });
        self.failure = None;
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
        workspace
            .notify(format!("Saved to {}. Export on save is off for this copy.", root.display()));
    }
    let out = workspace.export.target.clone().filter(|target| target.is_on_save)?.folder;
    let project = workspace.document.folder()?.project().clone();
    Some(Job::start_save(then.clone(), move |progress, then| {
        progress.begin("Checking", 0);
        let checked = adjutant_project::check(&project, None);
        let outcome = adjutant_project::export(&project, &checked, Some(&root), &out, progress);
        Ok(JobOutput::ExportedOnSave(outcome, then))
    }))
}

/// Unfinished projects are saved often, so a failure opens a dialog only if the user is leaving.
pub fn finish(
    workspace: &mut Workspace,
    outcome: Result<Exported, Error>,
    then: Option<LeaveAction>,
) -> Next {
    let remark = outcome.as_ref().ok().and_then(|exported| exported.note.as_ref());
    let remark = remark.map_or(String::new(), |remark| format!(". {remark}."));
    let failure = outcome.err().map(|error| match error {
        Error::HasErrors => "The project has errors, which the Problems panel lists".to_owned(),
        error => capitalized(&error.to_string()),
    });
    workspace.notify(match (&failure, workspace.export.folder()) {
        (Some(why), _) => format!("Saved, but not exported. {why}."),
        (None, out) => {
            format!("Saved, and exported to {}{remark}", out.unwrap_or(Path::new("")).display())
        }
    });
    workspace.export.failure = failure;
    match (then, workspace.export.warning()) {
        (None, _) => Next::Close,
        (Some(_), Some((_, dialog))) => Next::Show(dialog),
        (Some(leaving), None) => files::leave_or_ask(workspace, leaving),
    }
}
