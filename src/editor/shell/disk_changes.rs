//! Applies changes that other programs make to the project's folder, and asks about conflicts.

use adjutant_core::model::{capitalized, pluralize};
use adjutant_project::ron_text::mistakes::CONFLICT_MESSAGE;
use adjutant_project::{Error, ProjectFile};
use egui::{Button, Ui};

use super::dialogs::{bullets_ui, buttons_ui, default_button, title_ui};
use super::{Dialog, LeaveAction, Next, files};
use crate::editor::document::UnresolvedFiles;
use crate::editor::watcher::Scan;
use crate::editor::workspace::{DiskChanges, FolderLoss, Request, Workspace};

#[derive(Clone)]
pub enum AfterConflict {
    Nothing,
    Save(Option<LeaveAction>),
}

/// Reloads the files that it can, and records the rest as unresolved.
pub fn apply_scan(workspace: &mut Workspace, scan: Scan) {
    let selection = workspace.selection();
    let (document, changes) = (&mut workspace.document, &mut workspace.disk_changes);
    let last_scan = match scan {
        Ok(last_scan) => last_scan,
        Err(error) => {
            let is_gone = matches!(error, Error::NotAProject(_));
            let why = match error {
                Error::NotAProject(root) => {
                    format!("{} or its project.ron was moved or removed.", root.display())
                }
                other => capitalized(&format!("{other}.")),
            };
            let needs_prompt = changes.needs_prompt || changes.loss.is_none();
            let loss = Some(FolderLoss { why, is_gone });
            *changes = DiskChanges { loss, needs_prompt, ..DiskChanges::default() };
            return document.mark_folder_lost();
        }
    };
    let (reloaded, unresolved) = document.reload(&last_scan);
    // A file that does not parse may be half written, so it raises no question until a save.
    let is_new = |file: &ProjectFile| {
        is_readable_conflict(&unresolved, file) && !is_readable_conflict(&changes.unresolved, file)
    };
    let has_conflicts = !unresolved.conflicts.is_empty();
    let needs_prompt =
        (changes.needs_prompt && has_conflicts) || unresolved.conflicts.iter().any(is_new);
    let last_scan = (has_conflicts || !unresolved.damaged.is_empty()).then_some(last_scan);
    *changes =
        DiskChanges { last_scan, unresolved, loss: None, needs_prompt, contradictions: None };
    workspace.reselect(selection);
    let what = match reloaded.as_slice() {
        [] => return,
        [file] => workspace.document.project().file_path(file),
        files => format!("{} files", files.len()),
    };
    workspace.notify(format!("Reloaded {what} from disk"));
}

fn is_readable_conflict(unresolved: &UnresolvedFiles, file: &ProjectFile) -> bool {
    unresolved.conflicts.contains(file)
        && !unresolved.damaged.iter().any(|(other, _)| other == file)
}

impl DiskChanges {
    pub fn has_conflicts(&self) -> bool {
        !self.unresolved.conflicts.is_empty()
    }

    /// Returns each dialog only once. The status bar can open it again.
    pub fn take_new_dialog(&mut self) -> Option<Dialog> {
        if self.needs_prompt { self.dialog_before(AfterConflict::Nothing) } else { None }
    }

    pub fn dialog_before(&mut self, then: AfterConflict) -> Option<Dialog> {
        (self.needs_prompt, self.contradictions) = (false, None);
        match (&self.loss, then) {
            (Some(_), AfterConflict::Save(leaving)) => Some(Dialog::FolderLost(leaving)),
            (Some(_), AfterConflict::Nothing) => Some(Dialog::FolderLost(None)),
            (None, then) => self.has_conflicts().then_some(Dialog::Conflict(then)),
        }
    }

    /// Returns the status bar warnings, each with the dialog that it opens.
    pub fn warnings(&self) -> Vec<(String, Dialog)> {
        let UnresolvedFiles { conflicts, damaged } = &self.unresolved;
        let mut warnings = Vec::new();
        if self.loss.is_some() {
            warnings.push(("The folder is lost".to_owned(), Dialog::FolderLost(None)));
        }
        if !conflicts.is_empty() {
            let text = format!("{} changed on disk", pluralize(conflicts.len(), "file"));
            warnings.push((text, Dialog::Conflict(AfterConflict::Nothing)));
        }
        // Merge conflicts have a warning of their own.
        if let count @ 1.. = damaged.iter().filter(|(_, why)| why != CONFLICT_MESSAGE).count() {
            let text = format!("{} broken on disk", pluralize(count, "file"));
            warnings.push((text, Dialog::Damaged(None)));
        }
        warnings
    }
}

pub fn conflict_ui(ui: &mut Ui, workspace: &mut Workspace, then: &AfterConflict) -> Next {
    let (document, changes) = (&mut workspace.document, &mut workspace.disk_changes);
    let Some(found) = changes.last_scan.as_ref().filter(|_| changes.has_conflicts()) else {
        return Next::Close;
    };
    let conflicts = &changes.unresolved.conflicts;
    title_ui(ui, "Changed here and on disk");
    ui.label("Each of these has unsaved edits, and has changed on disk:");
    let lines = conflicts.iter().map(|file| {
        let damage = found.project().read_error(file).map(|why| format!(", broken on disk: {why}"));
        let is_removed = !found.project().has_file(file);
        let note = damage.or(is_removed.then(|| ", removed from the disk".to_owned()));
        let caption = document.project().file_caption(file);
        format!("{caption} ({}){}", document.project().file_path(file), note.unwrap_or_default())
    });
    bullets_ui(ui, lines);
    let mut readable = conflicts.clone();
    readable.retain(|file| found.project().read_error(file).is_none());
    let is_marked =
        |file: &ProjectFile| found.project().read_error(file).as_deref() == Some(CONFLICT_MESSAGE);
    if conflicts.iter().any(is_marked) {
        ui.label(
            "Saving now would lose what the other branch has changed. Settle the merge first.",
        );
        return buttons_ui(ui, |ui| {
            match (ui.button("Settle the merge…").clicked(), ui.button("Decide later").clicked())
            {
                (true, _) => Next::Show(Dialog::FirstMerge),
                (_, true) => Next::Close,
                _ => Next::Stay,
            }
        });
    }
    let contradictions =
        changes.contradictions.get_or_insert_with(|| document.contradictions(found, &readable));
    if !contradictions.is_empty() {
        ui.label("The two contradict each other here. Merging takes ours, which is your edit:");
        bullets_ui(ui, contradictions.iter().map(|it| capitalized(it)));
    }
    // There is no default button, since this can appear while the user is typing.
    let (both, ours, theirs, later) = buttons_ui(ui, |ui| {
        let both = ui
            .add_enabled(!readable.is_empty(), Button::new("Merge both"))
            .on_hover_text("Keep your edits, and all that has changed on disk besides");
        let ours = ui
            .button("Use only my version")
            .on_hover_text("Saving then drops all that has changed on disk");
        let theirs = ui
            .add_enabled(!readable.is_empty(), Button::new("Use the version on disk"))
            .on_hover_text("Undo brings your edits back")
            .on_disabled_hover_text("The version on disk cannot be read");
        (both.clicked(), ours.clicked(), theirs.clicked(), ui.button("Decide later").clicked())
    });
    let resolved = if both {
        let merged = document.merge_with(found, &readable);
        if merged.len() < conflicts.len() {
            let notice =
                "An icon, or a file that was removed, cannot be merged. Choose one version";
            workspace.requests.push(Request::Notice(notice.to_owned()));
        }
        merged
    } else if ours {
        document.keep_ours(found, conflicts);
        conflicts.clone()
    } else if theirs {
        document.take_theirs(found, &readable);
        readable
    } else {
        return if later { Next::Close } else { Next::Stay };
    };
    changes.unresolved.conflicts.retain(|file| !resolved.contains(file));
    changes.unresolved.damaged.retain(|(file, _)| !resolved.contains(file));
    changes.needs_prompt = false;
    changes.contradictions = None;
    if changes.has_conflicts() {
        return Next::Stay;
    }
    match then {
        AfterConflict::Nothing => Next::Close,
        AfterConflict::Save(leaving) => files::save(workspace, leaving.clone()),
    }
}

/// With `leaving`, this is the last chance to keep the good versions.
pub fn damaged_ui(ui: &mut Ui, workspace: &mut Workspace, leaving: &Option<LeaveAction>) -> Next {
    if workspace.document.damaged_files().next().is_none() {
        return leaving.clone().map_or(Next::Close, |it| files::leave_or_ask(workspace, it));
    }
    let DiskChanges { last_scan, unresolved, .. } = &workspace.disk_changes;
    title_ui(ui, "Broken on disk");
    ui.label(match leaving {
        Some(_) => "Only the editor has the last good version of each, and it would be lost:",
        None => "The last good version of each stays here, and it reloads once it is repaired.",
    });
    let project = workspace.document.project();
    let lines =
        unresolved.damaged.iter().map(|(file, why)| format!("{}: {why}", project.file_path(file)));
    bullets_ui(ui, lines);
    // There is no default button when leaving, since either choice loses a version.
    let (writes, stays, leaves) = buttons_ui(ui, |ui| {
        let is_noted = leaving.is_none() && default_button(ui, "OK", None);
        let writes = ui
            .add_enabled(last_scan.is_some(), Button::new("Save the last good versions"))
            .on_hover_text("They replace the broken files")
            .on_disabled_hover_text("The folder is still being read");
        let mut answer = |text: &str| leaving.is_some() && ui.button(text).clicked();
        (writes.clicked(), is_noted | answer("Cancel"), answer("Leave them broken"))
    });
    if let Some(last_scan) = last_scan.as_ref().filter(|_| writes) {
        let files: Vec<_> = unresolved.damaged.iter().map(|(file, _)| file.clone()).collect();
        if unresolved.damaged.iter().any(|(_, why)| why == CONFLICT_MESSAGE) {
            return Next::Show(Dialog::FirstMerge);
        }
        workspace.document.keep_ours(last_scan, &files);
        return files::save(workspace, leaving.clone());
    }
    match leaving {
        Some(leaving) if leaves => files::leave(workspace, leaving.clone()),
        _ if stays => Next::Close,
        _ => Next::Stay,
    }
}

pub fn folder_lost_ui(ui: &mut Ui, workspace: &mut Workspace, then: &Option<LeaveAction>) -> Next {
    let Some(FolderLoss { why, is_gone }) = &workspace.disk_changes.loss else {
        return Next::Close;
    };
    title_ui(ui, "The project's folder is lost");
    ui.add(egui::Label::new(why).selectable(true));
    ui.label("The whole project is still here, with your edits.");
    let (elsewhere, again, later) = buttons_ui(ui, |ui| {
        let elsewhere = default_button(ui, "Save to another folder…", None);
        let again = *is_gone && ui.button("Write it there again").clicked();
        (elsewhere, again, ui.button("Not now").clicked())
    });
    match (elsewhere, again, later) {
        (_, _, true) => Next::Close,
        (_, true, _) => files::write(workspace, then.clone()),
        (true, ..) => files::save_as(workspace, then.clone()),
        _ => Next::Stay,
    }
}
