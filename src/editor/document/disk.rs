//! The document and its folder: saving, and taking in what has changed there.

use super::Document;
use crate::project::{Folder, Origin, Project, ProjectFile};

/// The changes on disk that cannot simply be taken in.
#[derive(Default)]
pub struct Unsettled {
    /// Files that have edits here too.
    pub conflicts: Vec<ProjectFile>,
    /// Files that no longer read, and why. Their last good versions stay.
    pub damaged: Vec<(ProjectFile, String)>,
}

impl Document {
    /// Recovered edits, as one step that can be undone.
    pub fn restored(project: Project, origin: Origin) -> Self {
        let mut document = match origin {
            Origin::Folder(folder) => Self::in_folder(folder),
            Origin::Unsaved(base) => Self::unsaved_copy(base),
        };
        document.edit("Restore unsaved edits", |edited| *edited = project);
        document
    }

    /// What the unsaved edits were made to.
    pub fn origin(&self) -> Origin {
        self.folder.clone().map_or_else(|| Origin::Unsaved(self.baseline.clone()), Origin::Folder)
    }

    /// Each unsaved change, and each other file that is at risk, in a designer's words.
    pub fn captions_at_risk(&self) -> Vec<String> {
        self.project.captions_at_risk(&self.baseline, self.spoiled())
    }

    /// The files that are broken on disk, and whose last good versions only the editor has.
    pub fn spoiled(&self) -> impl Iterator<Item = &ProjectFile> {
        self.folder.iter().flat_map(Folder::spoiled)
    }

    /// Whether closing it would lose anything.
    pub fn has_work_at_risk(&self) -> bool {
        !self.unsaved.is_empty() || self.spoiled().next().is_some()
    }

    /// What another thread needs to save it as it is now, if it has a folder. Edits can go on:
    /// they start a new undo step, and stay unsaved after [`Self::finish_save`].
    pub fn begin_save(&mut self) -> Option<(Folder, Project)> {
        let folder = self.folder.as_mut()?;
        // Even a save that fails has files in between for a moment.
        folder.renew_version();
        self.has_step = false;
        Some((folder.clone(), self.project.clone()))
    }

    /// Stays from now on in a folder that the project has been written to.
    pub fn finish_save(&mut self, folder: Folder) {
        self.folder = Some(folder);
        self.compare_with_folder();
    }

    /// The whole project is unsaved, until the folder is found or written again.
    pub fn lose_folder(&mut self) {
        self.set_baseline(Project::default());
    }

    /// Counts as unsaved whatever differs from the folder, as that is known now.
    fn compare_with_folder(&mut self) {
        if let Some(folder) = &self.folder {
            self.set_baseline(folder.project().clone());
        }
    }

    fn set_baseline(&mut self, baseline: Project) {
        self.unsaved = self.project.changes_from(&baseline);
        self.baseline = baseline;
    }

    /// Takes in the changes that a rescan `found` in files that have no edits here. Gives those
    /// files, and what is left.
    pub fn reload(&mut self, found: &Folder) -> (Vec<ProjectFile>, Unsettled) {
        let (mut reloaded, mut unsettled) = (Vec::new(), Unsettled::default());
        let Some(folder) = &mut self.folder else { return (reloaded, unsettled) };
        let (base, ours, theirs) = (folder.project().clone(), &self.project, found.project());
        let mut respelled = Vec::new();
        for file in folder.changes_in(found) {
            let is_edited = ours.file_differs(&base, &file);
            let has_good_version = is_edited || base.damage(&file).is_none() && base.holds(&file);
            if let Some(why) = theirs.damage(&file).filter(|_| has_good_version) {
                unsettled.conflicts.extend(is_edited.then(|| file.clone()));
                unsettled.damaged.push((file, why));
            } else if !is_edited {
                folder.accept(found, &file);
                reloaded.push(file);
            } else if ours.file_differs(theirs, &file)
                && (theirs.file_differs(&base, &file) || base.damage(&file).is_some())
            {
                unsettled.conflicts.push(file);
            } else {
                folder.accept(found, &file);
                respelled.extend(if let ProjectFile::Text(source) = file {
                    Some(source)
                } else {
                    None
                });
            }
        }
        // What is new there is only comments or layout, which the edits are then written over.
        let steps = self.undo.iter_mut().chain(&mut self.redo).map(|(_, project)| project);
        for project in steps.chain([&mut self.project]) {
            respelled.iter().for_each(|source| project.take_spelling(theirs, source));
        }
        folder.note_spoiled(unsettled.damaged.iter().map(|(file, _)| file.clone()).collect());
        // The history may hold the last copy of a removed file, or of edits that were given up.
        let (undoable, others): (Vec<_>, Vec<_>) = reloaded.iter().cloned().partition(|file| {
            let is_lost = base.holds(file) && !theirs.holds(file);
            base.damage(file).is_none() && (self.given_up.contains(file) || is_lost)
        });
        if !others.is_empty() {
            self.rewrite_history(theirs, &others);
        }
        if !undoable.is_empty() {
            self.take_as_step("Reload from disk", theirs, &undoable);
        }
        self.compare_with_folder();
        (reloaded, unsettled)
    }

    /// Keeps the edits in `files`, and lets the next save replace what was `found` there.
    pub fn keep_ours(&mut self, found: &Folder, files: &[ProjectFile]) {
        if let Some(folder) = &mut self.folder {
            files.iter().for_each(|file| folder.overrule(found, file));
        }
        self.compare_with_folder();
    }

    /// Drops the edits in `files` for what was `found` there, as a step that can be undone.
    pub fn take_theirs(&mut self, found: &Folder, files: &[ProjectFile]) {
        self.keep_ours(found, files);
        self.given_up.extend(files.iter().cloned());
        self.take_as_step("Use the version on disk", found.project(), files);
    }

    fn take_as_step(&mut self, label: &str, other: &Project, files: &[ProjectFile]) {
        self.has_step = false;
        self.edit(label, |project| files.iter().for_each(|file| project.take_file(other, file)));
        self.has_step = false;
    }
}
