//! Saving the document, and merging changes from disk into it.

use adjutant_project::versions::{MergedFile, Versions, merge_file, our_side};
use adjutant_project::{EditBase, Folder, Project, ProjectFile};

use super::Document;
use super::history::{MERGE_STEP, RELOAD_STEP, TAKE_THEIRS_STEP};

/// Changes on disk that cannot be reloaded automatically.
#[derive(Default)]
pub struct UnresolvedFiles {
    /// Files that also have unsaved edits.
    pub conflicts: Vec<ProjectFile>,
    /// Files that no longer parse, with the error. Their last good versions stay loaded.
    pub damaged: Vec<(ProjectFile, String)>,
}

impl Document {
    /// Creates a document with recovered edits applied as one undo step.
    pub fn restored(project: Project, origin: EditBase) -> Self {
        let mut document = match origin {
            EditBase::Folder(folder) => Self::in_folder(folder),
            EditBase::Unsaved(base) => Self::unsaved_copy(base),
        };
        document.edit("Restore unsaved edits", |edited| *edited = project);
        document
    }

    /// Returns the folder or project that the unsaved edits are based on.
    pub fn origin(&self) -> EditBase {
        let unsaved = || EditBase::Unsaved(self.baseline.clone());
        self.folder.clone().map_or_else(unsaved, EditBase::Folder)
    }

    /// Describes each unsaved change, and each other file that closing would lose.
    pub fn at_risk_captions(&self) -> Vec<String> {
        self.project.unsaved_captions(&self.baseline, self.damaged_files())
    }

    /// The files that are broken on disk, and whose last good versions only the editor has.
    pub fn damaged_files(&self) -> impl Iterator<Item = &ProjectFile> {
        self.folder.iter().flat_map(Folder::broken_on_disk)
    }

    pub fn has_work_at_risk(&self) -> bool {
        !self.unsaved.is_empty() || self.damaged_files().next().is_some()
    }

    /// Returns a snapshot for another thread to save, if the document has a folder. Later edits
    /// start a new undo step, and stay unsaved after [`Self::finish_save`].
    pub fn begin_save(&mut self) -> Option<(Folder, Project)> {
        let folder = self.folder.as_mut()?;
        // Even a failed save briefly changes the folder, so scans in progress become stale.
        folder.bump_version();
        self.gesture_has_undo_step = false;
        Some((folder.clone(), self.project.clone()))
    }

    /// Adopts the folder that the project was just written to.
    pub fn finish_save(&mut self, folder: Folder) {
        self.folder = Some(folder);
        self.compare_with_folder();
    }

    /// Marks the whole project as unsaved, until the folder is found or written again.
    pub fn mark_folder_lost(&mut self) {
        self.set_baseline(Project::default());
    }

    /// Marks as unsaved whatever differs from the last known contents of the folder.
    fn compare_with_folder(&mut self) {
        if let Some(folder) = &self.folder {
            self.set_baseline(folder.project().clone());
        }
    }

    fn set_baseline(&mut self, baseline: Project) {
        self.unsaved = self.project.changed_sources(&baseline);
        self.baseline = baseline;
    }

    /// Reloads the changed files in the scan `found` that have no unsaved edits. Returns the
    /// reloaded files and the unresolved ones.
    pub fn reload(&mut self, found: &Folder) -> (Vec<ProjectFile>, UnresolvedFiles) {
        let mut reloaded = Vec::new();
        let mut unresolved = UnresolvedFiles::default();
        let Some(folder) = &mut self.folder else { return (reloaded, unresolved) };
        let (base, ours, theirs) = (folder.project().clone(), &self.project, found.project());
        let mut reformatted = Vec::new();
        for file in folder.changes_in(found) {
            let is_edited = ours.file_differs(&base, &file);
            let has_good_version =
                is_edited || base.read_error(&file).is_none() && base.has_file(&file);
            if let Some(why) = theirs.read_error(&file).filter(|_| has_good_version) {
                unresolved.conflicts.extend(is_edited.then(|| file.clone()));
                unresolved.damaged.push((file, why));
            } else if !is_edited {
                folder.accept(found, &file);
                reloaded.push(file);
            } else if ours.file_differs(theirs, &file)
                && (theirs.file_differs(&base, &file) || base.read_error(&file).is_some())
            {
                unresolved.conflicts.push(file);
            } else {
                folder.accept(found, &file);
                if let ProjectFile::Text(source) = file {
                    reformatted.push(source);
                }
            }
        }
        // Only comments or formatting changed in these files, so the edits apply to the new text.
        let steps = self.undo.iter_mut().chain(&mut self.redo).map(|(_, project)| project);
        for project in steps.chain([&mut self.project]) {
            for source in &reformatted {
                project.copy_formatting_from(theirs, source);
            }
        }
        folder
            .set_broken_on_disk(unresolved.damaged.iter().map(|(file, _)| file.clone()).collect());
        // The undo history may hold the last copy of a removed file, or of discarded edits.
        let (undoable, others): (Vec<_>, Vec<_>) = reloaded.iter().cloned().partition(|file| {
            let is_lost = base.has_file(file) && !theirs.has_file(file);
            base.read_error(file).is_none() && (self.discarded_files.contains(file) || is_lost)
        });
        if !others.is_empty() {
            self.rewrite_history(theirs, &others);
        }
        if !undoable.is_empty() {
            self.take_files_undoably(RELOAD_STEP, theirs, &undoable);
        }
        self.compare_with_folder();
        (reloaded, unresolved)
    }

    /// Keeps the edits in `files`, and lets the next save replace what was `found` there.
    pub fn keep_ours(&mut self, found: &Folder, files: &[ProjectFile]) {
        if let Some(folder) = &mut self.folder {
            for file in files {
                folder.allow_overwrite(found, file);
            }
        }
        self.compare_with_folder();
    }

    /// Replaces the edits in `files` with their versions in `found`, as an undo step.
    pub fn take_theirs(&mut self, found: &Folder, files: &[ProjectFile]) {
        self.keep_ours(found, files);
        self.discarded_files.extend(files.iter().cloned());
        self.take_files_undoably(TAKE_THEIRS_STEP, found.project(), files);
    }

    /// Merges the edits in `files` with their versions in `found`, as an undo step. Where the two
    /// contradict each other, the edits win. Returns the files that could be merged.
    pub fn merge_with(&mut self, found: &Folder, files: &[ProjectFile]) -> Vec<ProjectFile> {
        let (mut merged, mut done) = (self.project.clone(), Vec::new());
        for file in files {
            if let (ProjectFile::Text(source), Some(result)) = (file, self.merged_file(found, file))
            {
                merged.read(source, &our_side(&result.text));
                done.push(file.clone());
            }
        }
        self.keep_ours(found, &done);
        self.take_files_undoably(MERGE_STEP, &merged, &done);
        done
    }

    /// Describes where the edits in `files` contradict their versions in `found`.
    pub fn contradictions(&self, found: &Folder, files: &[ProjectFile]) -> Vec<String> {
        files
            .iter()
            .filter_map(|file| self.merged_file(found, file))
            .flat_map(|it| it.conflicts)
            .collect()
    }

    fn merged_file(&self, found: &Folder, file: &ProjectFile) -> Option<MergedFile> {
        let ProjectFile::Text(source) = file else { return None };
        let text = |project: &Project| project.text_of(source).ok().flatten();
        let (ours, theirs) = text(&self.project).zip(text(found.project()))?;
        let base = &text(&self.baseline).unwrap_or_default();
        Some(merge_file(&source.path(), Versions { base, ours: &ours, theirs: &theirs }))
    }

    fn take_files_undoably(&mut self, label: &str, other: &Project, files: &[ProjectFile]) {
        self.gesture_has_undo_step = false;
        self.edit(label, |project| {
            for file in files {
                project.copy_file_from(other, file);
            }
        });
        self.gesture_has_undo_step = false;
    }
}
