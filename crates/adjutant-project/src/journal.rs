//! Finishing an interrupted change of several files, and removing its temporary files.
//!
//! The journal is written once every new file is staged, and removed after the last rename. So a
//! change with no journal has touched nothing, and one with a journal can be finished.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use adjutant_core::model::{AssetKind, Choice};
use adjutant_core::runtime::hash::hash_of_bytes;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::folder_lock::{FolderLock, LOCK_TIMEOUT};
use super::{Error, Progress, disk};

pub const JOURNAL_FILE: &str = ".adjutant-journal";
/// A staged file's name is this prefix, followed by random letters and digits.
pub const STAGED_PREFIX: &str = ".adjutant-";
pub const STAGED_SUFFIX_LEN: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum(u64);

impl Checksum {
    pub fn of(bytes: &[u8]) -> Self {
        Self(hash_of_bytes(bytes.iter().copied()))
    }

    fn of_file(path: &Path) -> Option<Self> {
        disk::read_file(path).ok().map(|bytes| Self::of(&bytes))
    }
}

/// The planned change to one file. A checksum of `None` means that the file does not exist.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// The path from the folder.
    pub file: String,
    pub old: Option<Checksum>,
    pub new: Option<Checksum>,
    /// The name of the file beside it that has the new bytes.
    pub staged: Option<String>,
}

impl Entry {
    fn staged_path(&self, root: &Path) -> Option<PathBuf> {
        Some(root.join(&self.file).with_file_name(self.staged.as_ref()?))
    }

    /// Whether it stays within the folder's own files. A journal may come from a download.
    fn is_confined(&self, root: &Path) -> bool {
        disk::is_plain_path(&self.file)
            && self.staged.as_deref().is_none_or(is_staged_name)
            && super::file_swap::require_inside(root, &root.join(&self.file)).is_ok()
    }
}

/// Recovers before reading. It takes the lock only if there is a journal.
pub fn recover_if_needed(root: &Path, progress: &Progress) -> Result<(), Error> {
    if root.join(JOURNAL_FILE).is_file() {
        recover(root, &FolderLock::acquire(root, LOCK_TIMEOUT, progress)?, [])?;
    }
    Ok(())
}

/// Finishes an interrupted change, and removes staged files in the asset folders and in `more`.
pub fn recover<'a>(
    root: &'a Path,
    _: &FolderLock,
    more: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Error> {
    let mut folders: BTreeSet<PathBuf> =
        more.into_iter().chain([root]).map(Path::to_owned).collect();
    let journal = root.join(JOURNAL_FILE);
    if let Some(bytes) = disk::read_if_present(&journal)? {
        let mut entries: Vec<Entry> = serde_json::from_slice(&bytes).unwrap_or_default();
        entries.retain(|entry| entry.is_confined(root));
        finish(root, &entries)?;
        folders
            .extend(entries.iter().filter_map(|it| Some(root.join(&it.file).parent()?.to_owned())));
        fs::remove_file(&journal).map_err(Error::io("remove", journal))?;
    }
    let usual = AssetKind::ALL.iter().map(|kind| kind.folder()).chain(["icons"]);
    let usual = usual.flat_map(|name| WalkDir::new(root.join(name)).follow_root_links(false));
    let own = folders.iter().filter(|folder| disk::is_inside(root, folder).unwrap_or(false));
    for entry in usual.chain(own.flat_map(|it| WalkDir::new(it).max_depth(1))).flatten() {
        // One that cannot be removed does no harm.
        if entry.file_name().to_str().is_some_and(is_staged_name) {
            _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}

fn finish(root: &Path, entries: &[Entry]) -> Result<(), Error> {
    let is_as_before = |entry: &Entry| Checksum::of_file(&root.join(&entry.file)) == entry.old;
    let is_ready = |entry: &Entry| {
        entry.staged_path(root).is_none_or(|staged| Checksum::of_file(&staged) == entry.new)
    };
    // The user has undone the first half, as with `git restore`, and would not want the second.
    if entries.iter().any(|it| it.old != it.new && is_as_before(it) && !is_ready(it)) {
        return Ok(());
    }
    // A file that was edited since is left alone. A missing one was removed for a change of case.
    let is_due =
        |it: &&Entry| is_as_before(it) || (it.new.is_some() && !root.join(&it.file).exists());
    for entry in entries.iter().filter(is_due).filter(|it| is_ready(it)) {
        let path = root.join(&entry.file);
        match entry.staged_path(root) {
            Some(staged) => fs::rename(staged, &path),
            None => fs::remove_file(&path),
        }
        .map_err(Error::io("finish the interrupted writing of", path))?;
    }
    Ok(())
}

fn is_staged_name(name: &str) -> bool {
    name.strip_prefix(STAGED_PREFIX).is_some_and(|rest| {
        rest.len() == STAGED_SUFFIX_LEN && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}
