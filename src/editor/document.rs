//! The project that is being edited. All changes go through [`Document::edit`].

mod disk;
mod history;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicU64, Ordering};

use adjutant_core::model::{Problem, Source};
use adjutant_project::{Checked, Folder, Project, ProjectFile, ReferenceIndex, versions};

pub use disk::UnresolvedFiles;

/// Undo steps share unchanged assets, so they are cheap.
const MAX_UNDO_STEPS: usize = 1000;

pub struct Document {
    project: Project,
    checked: Checked,
    uses: ReferenceIndex,
    /// A sample has none until it is saved.
    folder: Option<Folder>,
    /// The project as it was last opened or saved.
    baseline: Project,
    unsaved: Vec<Source>,
    undo: Vec<(String, Project)>,
    redo: Vec<(String, Project)>,
    /// Files whose edits were discarded in favor of the version on disk.
    discarded_files: Vec<ProjectFile>,
    /// The widget that is being dragged or typed in.
    gesture: Option<egui::Id>,
    gesture_has_undo_step: bool,
    revision: Revision,
}

/// A unique id for one state of one document, so that views know when to rebuild.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(u64);

impl Revision {
    pub fn next() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Document {
    pub fn in_folder(folder: Folder) -> Self {
        Self { folder: Some(folder.clone()), ..Self::unsaved_copy(folder.project().clone()) }
    }

    pub fn unsaved_copy(project: Project) -> Self {
        let mut uses = ReferenceIndex::default();
        uses.update(&project);
        Self {
            checked: adjutant_project::check(&project, None),
            uses,
            folder: None,
            baseline: project.clone(),
            project,
            unsaved: Vec::new(),
            undo: Vec::new(),
            redo: Vec::new(),
            discarded_files: Vec::new(),
            gesture: None,
            gesture_has_undo_step: false,
            revision: Revision::next(),
        }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Returns the project as it was last opened or saved.
    pub fn saved(&self) -> &Project {
        &self.baseline
    }

    pub fn checked(&self) -> &Checked {
        &self.checked
    }

    pub fn uses(&self) -> &ReferenceIndex {
        &self.uses
    }

    pub fn problems_in<'a>(&'a self, source: &'a Source) -> impl Iterator<Item = &'a Problem> {
        self.checked.problems.iter().filter(move |problem| problem.place.source == *source)
    }

    pub fn folder(&self) -> Option<&Folder> {
        self.folder.as_ref()
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The files that saving would write or remove.
    pub fn unsaved(&self) -> &[Source] {
        &self.unsaved
    }

    /// Edits the project, records an undo step, marks files as unsaved and checks it again. An edit
    /// that changes nothing records no step, and all edits of one gesture share a step.
    pub fn edit<T>(&mut self, label: &str, change: impl FnOnce(&mut Project) -> T) -> T {
        self.edit_with_label(|_, _| label.to_owned(), change)
    }

    /// Edits a file, and names the undo step after the field that has changed.
    pub fn edit_file(&mut self, source: &Source, change: impl FnOnce(&mut Project)) {
        let label = |old: &Project, new: &Project| {
            let changes = versions::changes_in(old, new, &ProjectFile::Text(source.clone()));
            match (old.title_of(source), &changes[..]) {
                (title, [only]) if !only.subject.is_empty() => {
                    format!("Edit {title} › {}", only.subject)
                }
                (title, _) => format!("Edit {title}"),
            }
        };
        self.edit_with_label(label, change);
    }

    /// `label` gets the project as it was before, and as it is after.
    fn edit_with_label<T>(
        &mut self,
        label: impl FnOnce(&Project, &Project) -> String,
        change: impl FnOnce(&mut Project) -> T,
    ) -> T {
        let mut edited = self.project.clone();
        let result = change(&mut edited);
        edited.share_unchanged(&self.project);
        if !edited.changed_sources(&self.project).is_empty()
            || edited.icon_files != self.project.icon_files
        {
            let before = self.replace(edited);
            if !self.gesture_has_undo_step {
                self.undo.push((label(&before, &self.project), before));
                self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
            }
            self.gesture_has_undo_step = self.gesture.is_some();
            self.redo.clear();
        }
        result
    }

    /// Call at the start of each frame.
    pub fn track_gesture(&mut self, ctx: &egui::Context) {
        let typed_in = ctx.memory(|memory| memory.focused()).filter(|_| ctx.text_edit_focused());
        let is_click = ctx.input(|input| input.pointer.any_pressed() || input.pointer.any_click());
        let gesture = ctx.dragged_id().or(ctx.drag_stopped_id()).or(typed_in.filter(|_| !is_click));
        self.gesture_has_undo_step &= gesture == self.gesture;
        self.gesture = gesture;
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.undo.last().map(|(label, _)| label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.redo.last().map(|(label, _)| label.as_str())
    }

    fn replace(&mut self, project: Project) -> Project {
        self.checked.update(&project);
        self.uses.update(&project);
        self.unsaved = project.changed_sources(&self.baseline);
        self.revision = Revision::next();
        std::mem::replace(&mut self.project, project)
    }
}
