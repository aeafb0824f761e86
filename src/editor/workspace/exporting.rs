//! Where a project's pack goes, and when.

use std::path::{Path, PathBuf};

use crate::editor::remembered::{ExportTarget, Remembered};

#[derive(Default)]
pub struct Exporting {
    pub target: Option<ExportTarget>,
    /// The switch in the Export dialog, which counts once an export has succeeded.
    pub wants_on_save: bool,
    /// Why the pack is behind the last save, if it is.
    pub failure: Option<String>,
    /// The project's folder and its target, as they were last remembered.
    pub kept: Option<(PathBuf, Option<ExportTarget>)>,
}

impl Exporting {
    pub fn folder(&self) -> Option<&Path> {
        self.target.as_ref().map(|target| target.folder.as_path())
    }

    pub fn is_on_save(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.is_on_save)
    }

    /// Recalls the target of a project that has just been opened, and remembers each change.
    pub fn follow(&mut self, root: &Path, remembered: &mut Remembered) {
        match &self.kept {
            Some((kept_root, kept)) if kept_root == root && *kept == self.target => return,
            None if self.target.is_none() => self.target = remembered.export_target(root),
            _ => self.target.iter().for_each(|target| remembered.keep_export_target(root, target)),
        }
        self.kept = Some((root.to_owned(), self.target.clone()));
    }
}
