//! Changes that other programs have made to the project's folder.

use crate::editor::document::Unsettled;
use crate::project::Folder;

#[derive(Default)]
pub struct Outside {
    /// The latest scan of the folder, kept while any file is unresolved.
    pub found: Option<Folder>,
    pub unsettled: Unsettled,
    pub loss: Option<Loss>,
    /// Whether there is a change that the user has not been asked about.
    pub has_news: bool,
}

/// Why the folder no longer opens.
pub struct Loss {
    pub why: String,
    /// Whether the folder is missing altogether, so that writing it again overwrites nothing.
    pub is_gone: bool,
}
