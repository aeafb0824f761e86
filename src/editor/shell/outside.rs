//! Applies changes that other programs make to the project's folder, and asks about conflicts.

use egui::{Button, Ui};

use super::dialogs::{bullets_ui, buttons_ui, default_button, title_ui};
use super::{Dialog, Leaving, Next, files};
use crate::editor::document::Unsettled;
use crate::editor::watcher::Scan;
use crate::editor::workspace::{Loss, Outside, Workspace};
use crate::model::{capitalized, counted};
use crate::project::{Error, ProjectFile};

#[derive(Clone)]
pub enum Then {
    Nothing,
    Save(Option<Leaving>),
}

/// Reloads the files that it can, and records the rest as unresolved.
pub fn take_scan(workspace: &mut Workspace, scan: Scan) {
    let old_scenario = workspace.scenario_in_focus();
    let (document, outside) = (&mut workspace.document, &mut workspace.outside);
    let found = match scan {
        Ok(found) => found,
        Err(error) => {
            let is_gone = matches!(error, Error::NotAProject(_));
            let why = match error {
                Error::NotAProject(root) => {
                    format!("{} or its project.ron was moved or removed.", root.display())
                }
                other => capitalized(&format!("{other}.")),
            };
            let has_news = outside.has_news || outside.loss.is_none();
            *outside =
                Outside { loss: Some(Loss { why, is_gone }), has_news, ..Outside::default() };
            return document.lose_folder();
        }
    };
    let (reloaded, unsettled) = document.reload(&found);
    // A file that does not parse may be half written, so it raises no question until a save.
    let is_new = |file: &ProjectFile| {
        is_pressing(&unsettled, file) && !is_pressing(&outside.unsettled, file)
    };
    let has_conflicts = !unsettled.conflicts.is_empty();
    let has_news = (outside.has_news && has_conflicts) || unsettled.conflicts.iter().any(is_new);
    let found = (has_conflicts || !unsettled.damaged.is_empty()).then_some(found);
    *outside = Outside { found, unsettled, loss: None, has_news };
    workspace.keep_actors_selected(old_scenario);
    match reloaded.as_slice() {
        [] => {}
        [file] => workspace
            .notify(format!("Reloaded {} from disk", workspace.document.project().file_path(file))),
        files => workspace.notify(format!("Reloaded {} files from disk", files.len())),
    }
}

fn is_pressing(unsettled: &Unsettled, file: &ProjectFile) -> bool {
    unsettled.conflicts.contains(file) && !unsettled.damaged.iter().any(|(other, _)| other == file)
}

impl Outside {
    pub fn has_conflicts(&self) -> bool {
        !self.unsettled.conflicts.is_empty()
    }

    /// Returns each dialog only once. The status bar can open it again.
    pub fn take_question(&mut self) -> Option<Dialog> {
        if self.has_news { self.question_before(Then::Nothing) } else { None }
    }

    pub fn question_before(&mut self, then: Then) -> Option<Dialog> {
        self.has_news = false;
        match (&self.loss, then) {
            (Some(_), Then::Save(leaving)) => Some(Dialog::Lost(leaving)),
            (Some(_), Then::Nothing) => Some(Dialog::Lost(None)),
            (None, then) => self.has_conflicts().then_some(Dialog::Conflict(then)),
        }
    }

    pub fn note_saved(&mut self) {
        self.loss = None;
    }

    /// Returns the status bar warnings, each with the dialog that it opens.
    pub fn warnings(&self) -> Vec<(String, Dialog)> {
        let Unsettled { conflicts, damaged } = &self.unsettled;
        let mut warnings = Vec::new();
        if self.loss.is_some() {
            warnings.push(("The folder is lost".to_owned(), Dialog::Lost(None)));
        }
        if !conflicts.is_empty() {
            let text = format!("{} changed on disk", counted(conflicts.len(), "file"));
            warnings.push((text, Dialog::Conflict(Then::Nothing)));
        }
        if !damaged.is_empty() {
            let text = format!("{} broken on disk", counted(damaged.len(), "file"));
            warnings.push((text, Dialog::Damaged(None)));
        }
        warnings
    }
}

pub fn conflict_ui(ui: &mut Ui, workspace: &mut Workspace, then: &Then) -> Next {
    let (document, outside) = (&mut workspace.document, &mut workspace.outside);
    let Some(found) = outside.found.as_ref().filter(|_| outside.has_conflicts()) else {
        return Next::Close;
    };
    let conflicts = &outside.unsettled.conflicts;
    title_ui(ui, "Changed here and on disk");
    ui.label("Each of these has unsaved edits, and was changed by another program:");
    let lines = conflicts.iter().map(|file| {
        let damage = found.project().damage(file).map(|why| format!(", broken on disk: {why}"));
        let caption = document.project().file_caption(file);
        format!("{caption} ({}){}", document.project().file_path(file), damage.unwrap_or_default())
    });
    bullets_ui(ui, lines);
    let mut readable = conflicts.clone();
    readable.retain(|file| found.project().damage(file).is_none());
    // There is no default button, since this can appear while the user is typing.
    let (ours, theirs, later) = buttons_ui(ui, |ui| {
        let ours = ui.button("Keep my edits").on_hover_text("Saving then replaces what is on disk");
        let theirs = ui
            .add_enabled(!readable.is_empty(), Button::new("Use the version on disk"))
            .on_hover_text("Undo brings your edits back")
            .on_disabled_hover_text("The version on disk cannot be read");
        (ours.clicked(), theirs.clicked(), ui.button("Decide later").clicked())
    });
    let settled = if ours {
        document.keep_ours(found, conflicts);
        conflicts.clone()
    } else if theirs {
        document.take_theirs(found, &readable);
        readable
    } else {
        return if later { Next::Close } else { Next::Stay };
    };
    outside.unsettled.conflicts.retain(|file| !settled.contains(file));
    outside.unsettled.damaged.retain(|(file, _)| !settled.contains(file));
    outside.has_news = false;
    if outside.has_conflicts() {
        return Next::Stay;
    }
    match then {
        Then::Nothing => Next::Close,
        Then::Save(leaving) => files::save(workspace, leaving.clone()),
    }
}

/// With `leaving`, this is the last chance to keep the good versions.
pub fn damaged_ui(ui: &mut Ui, workspace: &mut Workspace, leaving: &Option<Leaving>) -> Next {
    if workspace.document.spoiled().next().is_none() {
        return leaving.clone().map_or(Next::Close, |it| files::leave_or_ask(workspace, it));
    }
    let Outside { found, unsettled, .. } = &workspace.outside;
    title_ui(ui, "Broken on disk");
    ui.label(match leaving {
        Some(_) => "Only the editor has the last good version of each, and it would be lost:",
        None => "The last good version of each stays here, and it reloads once it is repaired.",
    });
    let project = workspace.document.project();
    let lines =
        unsettled.damaged.iter().map(|(file, why)| format!("{}: {why}", project.file_path(file)));
    bullets_ui(ui, lines);
    // There is no default button when leaving, since either choice loses a version.
    let (writes, stays, leaves) = buttons_ui(ui, |ui| {
        let is_noted = leaving.is_none() && default_button(ui, "OK", None);
        let writes = ui
            .add_enabled(found.is_some(), Button::new("Save the last good versions"))
            .on_hover_text("They replace the broken files")
            .on_disabled_hover_text("The folder is still being read");
        let mut answer = |text: &str| leaving.is_some() && ui.button(text).clicked();
        (writes.clicked(), is_noted | answer("Cancel"), answer("Leave them broken"))
    });
    if let Some(found) = found.as_ref().filter(|_| writes) {
        let files: Vec<_> = unsettled.damaged.iter().map(|(file, _)| file.clone()).collect();
        workspace.document.keep_ours(found, &files);
        return files::save(workspace, leaving.clone());
    }
    match leaving {
        Some(leaving) if leaves => files::leave(workspace, leaving.clone()),
        _ if stays => Next::Close,
        _ => Next::Stay,
    }
}

pub fn lost_ui(ui: &mut Ui, workspace: &mut Workspace, then: &Option<Leaving>) -> Next {
    let Some(Loss { why, is_gone }) = &workspace.outside.loss else { return Next::Close };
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
        (true, ..) => files::save_elsewhere(workspace, then.clone()),
        _ => Next::Stay,
    }
}
