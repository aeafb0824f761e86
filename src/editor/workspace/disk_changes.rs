//! Changes that other programs have made to the project's folder.

use adjutant_project::Folder;

use crate::editor::document::UnresolvedFiles;

#[derive(Default)]
pub struct DiskChanges {
    /// The latest scan of the folder, kept while any file is unresolved.
    pub last_scan: Option<Folder>,
    pub unresolved: UnresolvedFiles,
    pub loss: Option<FolderLoss>,
    /// Whether there is a change that the user has not been asked about.
    pub needs_prompt: bool,
}

/// Why the folder no longer opens.
pub struct FolderLoss {
    pub why: String,
    /// Whether the folder is missing altogether, so that writing it again overwrites nothing.
    pub is_gone: bool,
}
