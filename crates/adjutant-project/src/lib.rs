//! Projects: loading, saving, inheriting, checking, renaming, comparing, merging and exporting.
//!
//! This layer knows nothing of the sandbox or the UI.

#![allow(missing_docs, reason = "only Adjutant itself uses this crate")]

mod assets;
mod authoring;
mod check;
mod constants;
pub mod disk;
mod export;
mod export_stamp;
mod file_swap;
mod folder;
mod folder_lock;
mod from_pack;
pub mod icons;
pub mod import;
mod inherit;
mod journal;
mod kinds;
mod listing;
mod literals;
mod name_uses;
mod original;
mod paths;
mod progress;
mod project_file;
#[cfg(test)]
#[path = "../../../tests/shared/property.rs"]
mod property;
mod read;
mod references;
mod rename_parts;
mod resolved_scenario;
pub mod ron_text;
#[cfg(test)]
#[path = "../../../tests/shared/samples.rs"]
mod samples;
#[cfg(test)]
mod save_tests;
pub mod sentence;
pub mod sheet;
mod snapshot;
#[cfg(test)]
mod tests;
mod text_keys;
mod texts;
mod uses;
pub mod versions;
mod write;

pub use assets::Project;
pub use authoring::NewAssetOptions;
pub use check::{CardClash, CardEntry, Checked, card_clashes, check};
pub use constants::export_constants;
pub use export::{Exported, export, touch_manifest};
pub use export_stamp::ExportStamp;
pub use file_swap::write_file;
pub use folder::Folder;
pub use inherit::{ancestry, flatten};
pub use kinds::Kinds;
pub use literals::NumberLiteral;
pub use name_uses::DeclarationKind;
pub use paths::{AssetFolder, source_of, to_nfc};
pub use progress::Progress;
pub use project_file::ProjectFile;
pub use resolved_scenario::{
    ById, Input, ResolvedActor, ResolvedExpectation, ResolvedScenario, placeholder_name,
};
pub use snapshot::{EditBase, Snapshot};
pub use texts::FoundText;
pub use uses::ReferenceIndex;

use std::io;
use std::path::PathBuf;

/// Why a project could not be opened, saved or exported.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "{0} is not a project: it has no project.ron. Choose a project's folder, or make a new project"
    )]
    NotAProject(PathBuf),
    #[error(
        "{0} has format {1}, and this version of Adjutant reads up to {newest}. Update Adjutant to open it",
        newest = adjutant_core::model::FORMAT
    )]
    NewerFormat(PathBuf, String),
    #[error("{0} already holds files. Choose a new or an empty folder")]
    NotEmpty(PathBuf),
    #[error("cannot {action} {path}: {}", describe_io_error(.source))]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error(
        "{0} leads outside its folder through a link. Replace the link with a real file or folder"
    )]
    Outside(PathBuf),
    #[error(
        "{0} could not be read, so it is never overwritten. Repair or remove it, and reload the project"
    )]
    Unreadable(PathBuf),
    #[error(
        "{0} was changed by another program since it was opened. Save to another folder, or reload the project"
    )]
    ChangedOnDisk(PathBuf),
    #[error(
        "{0} is read-only. Check it out of version control, or allow writing to it, and try again"
    )]
    ReadOnly(PathBuf),
    #[error(
        "{0}, line {1}: {2}. It says which translation is for which text, so repair it, or restore it from version control"
    )]
    TextKeys(PathBuf, usize, String),
    #[error("another program is writing to {0}. Let it finish or close it, and try again")]
    Busy(PathBuf),
    #[error(
        "{0} was not written by an export, and the pack would replace it. Export to another folder, or empty this one"
    )]
    ForeignFile(PathBuf),
    #[error("{0} holds a project's own assets. Export to another folder")]
    AssetFolder(PathBuf),
    #[error("the project has errors. Fix them, then export again")]
    HasErrors,
    #[error("cannot write {0}: {1}")]
    Unwritable(String, String),
    #[error("{0}")]
    Git(String),
    #[error("it was cancelled")]
    Cancelled,
}

impl Error {
    fn io(action: &'static str, path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.into(), source }
    }
}

fn describe_io_error(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "the disk is full".to_owned(),
        io::ErrorKind::ReadOnlyFilesystem => "the disk is read-only".to_owned(),
        io::ErrorKind::PermissionDenied => {
            "permission denied; it or its folder is read-only, or another user's".to_owned()
        }
        _ => error.to_string(),
    }
}
