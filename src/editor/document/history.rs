//! The undo history as a whole.

use std::collections::BTreeSet;

use adjutant_project::{Project, ProjectFile};

use super::Document;

pub(super) const RELOAD_STEP: &str = "Reload from disk";
pub(super) const TAKE_THEIRS_STEP: &str = "Use the version on disk";
pub(super) const MERGE_STEP: &str = "Merge with the version on disk";
/// These may hold the last copy of a file, so whatever is left of one is kept.
const DISK_STEPS: [&str; 3] = [RELOAD_STEP, TAKE_THEIRS_STEP, MERGE_STEP];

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
    /// step that changed one of them is removed, since half of it would leave the project broken.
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
            // The other files of the removed steps, which the steps beyond must leave alone too.
            let mut settled = BTreeSet::<ProjectFile>::new();
            for (label, old) in std::mem::take(steps).into_iter().rev() {
                let changed = old.changed_files(&old_nearer);
                let is_affected =
                    changed.iter().any(|it| files.contains(it) || settled.contains(it));
                if DISK_STEPS.contains(&label.as_str()) {
                    settled.retain(|file| !changed.contains(file));
                } else if is_affected {
                    settled.extend(changed);
                }
                let mut new = rewritten(&old);
                settled.iter().for_each(|file| new.copy_file_from(&new_nearer, file));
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
