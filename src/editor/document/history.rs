//! The undo history as a whole.

use adjutant_project::{Project, ProjectFile};

use super::Document;

impl Document {
    /// Returns every step's label, oldest first. Those past [`Self::steps_done`] are undone.
    pub fn undo_labels(&self) -> Vec<&str> {
        self.undo.iter().chain(self.redo.iter().rev()).map(|(label, _)| label.as_str()).collect()
    }

    pub fn steps_done(&self) -> usize {
        self.undo.len()
    }

    /// Undoes or redoes until `done` steps are applied, and checks once. Returns the labels passed.
    pub fn go_to_step(&mut self, done: usize) -> Vec<String> {
        let count = self.undo.len().abs_diff(done);
        let (from, to) = if done < self.undo.len() {
            (&mut self.undo, &mut self.redo)
        } else {
            (&mut self.redo, &mut self.undo)
        };
        let mut project = self.project.clone();
        let mut passed = Vec::new();
        for (label, next) in std::iter::from_fn(|| from.pop()).take(count) {
            passed.push(label.clone());
            to.push((label, std::mem::replace(&mut project, next)));
        }
        self.replace(project);
        self.gesture_has_undo_step = false;
        passed
    }

    /// Copies `files` from `other` into every step, so that no undo restores their old contents. A
    /// step that changed nothing else is removed.
    pub(super) fn rewrite_history(&mut self, other: &Project, files: &[ProjectFile]) {
        let rewritten = |project: &Project| {
            let mut project = project.clone();
            for file in files {
                project.copy_file_from(other, file);
            }
            project
        };
        let present = rewritten(&self.project);
        for steps in [&mut self.undo, &mut self.redo] {
            // Both lists end with the step that is nearest to the present.
            let (mut old_nearer, mut new_nearer) = (self.project.clone(), present.clone());
            for (label, old) in std::mem::take(steps).into_iter().rev() {
                let new = rewritten(&old);
                let is_affected = files.iter().any(|file| old.file_differs(&old_nearer, file));
                if !is_affected || !new.changed_files(&new_nearer).is_empty() {
                    steps.push((label, new.clone()));
                }
                old_nearer = old;
                new_nearer = new;
            }
            steps.reverse();
        }
        self.replace(present);
        self.gesture_has_undo_step = false;
    }
}
