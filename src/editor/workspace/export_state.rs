//! Where a project's pack is exported, and whether each save exports it.

use std::path::{Path, PathBuf};

use crate::editor::user_state::{ExportTarget, UserState};

#[derive(Default)]
pub struct ExportState {
    pub target: Option<ExportTarget>,
    /// The switch in the Export dialog, which takes effect once an export has succeeded.
    pub wants_on_save: bool,
    /// The error of the last export on save, if it failed.
    pub failure: Option<String>,
    /// The project's folder and its target, as they were last stored in the user state.
    pub stored: Option<(PathBuf, Option<ExportTarget>)>,
}

impl ExportState {
    pub fn folder(&self) -> Option<&Path> {
        self.target.as_ref().map(|target| target.folder.as_path())
    }

    pub fn is_on_save(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.is_on_save)
    }

    /// Restores the target of a project that was just opened, and stores each later change.
    pub fn sync(&mut self, root: &Path, user_state: &mut UserState) {
        match &self.stored {
            Some((stored_root, stored)) if stored_root == root && *stored == self.target => return,
            None if self.target.is_none() => self.target = user_state.export_target(root),
            _ if let Some(target) = &self.target => user_state.store_export_target(root, target),
            _ => {}
        }
        self.stored = Some((root.to_owned(), self.target.clone()));
    }
}
