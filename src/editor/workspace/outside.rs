//! What other programs have done to the project's folder.

use crate::editor::document::Unsettled;
use crate::project::Folder;

#[derive(Default)]
pub struct Outside {
    /// The folder as it was last seen, while a file in it is unsettled.
    pub found: Option<Folder>,
    pub unsettled: Unsettled,
    pub loss: Option<Loss>,
    /// There is something that the designer has not been asked about.
    pub has_news: bool,
}

/// Why the folder no longer opens.
pub struct Loss {
    pub why: String,
    /// It is not there at all, so writing it again replaces nothing.
    pub is_gone: bool,
}
