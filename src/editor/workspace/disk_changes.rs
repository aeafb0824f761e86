//! Changes that other programs have made to the project's folder.

use adjutant_core::model::Source;
use adjutant_project::Folder;

use super::Workspace;
use crate::editor::document::UnresolvedFiles;

#[derive(Default)]
pub struct DiskChanges {
    /// The latest scan of the folder, kept while any file is unresolved.
    pub last_scan: Option<Folder>,
    pub unresolved: UnresolvedFiles,
    pub loss: Option<FolderLoss>,
    /// Whether there is a change that the user has not been asked about.
    pub needs_prompt: bool,
    /// Where the edits contradict the disk. It is worked out once for each time that the user is asked.
    pub contradictions: Option<Vec<String>>,
}

/// Why the folder no longer opens.
pub struct FolderLoss {
    pub why: String,
    /// Whether the folder is missing altogether, so that writing it again overwrites nothing.
    pub is_gone: bool,
}

impl Workspace {
    pub fn latest_folder(&self) -> Option<&Folder> {
        self.disk_changes.last_scan.as_ref().or(self.document.folder())
    }

    /// Returns the files that have conflict markers on disk.
    pub fn conflicted_files(&self) -> impl Iterator<Item = &Source> {
        self.latest_folder().into_iter().flat_map(|it| it.project().conflicted_files())
    }

    pub fn is_conflicted(&self, source: &Source) -> bool {
        self.latest_folder().is_some_and(|it| it.project().is_conflicted(source))
    }
}
