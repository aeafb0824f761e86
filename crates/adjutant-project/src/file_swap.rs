//! Changing several files atomically: a failure leaves them as they were, and the next run
//! finishes the change if the process is killed.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use adjutant_core::model::limits;
use tempfile::TempPath;

use super::folder_lock::{FolderLock, LOCK_TIMEOUT};
use super::journal::{self, Checksum, JOURNAL_FILE, STAGED_PREFIX, STAGED_SUFFIX_LEN};
use super::paths::fold_case;
use super::{Error, Progress, disk};

/// A file's path from the folder, and its new bytes, or `None` to remove it.
pub type FileChange = (String, Option<Vec<u8>>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// The bytes reach the disk before the old file is replaced. Used for the user's own work.
    Synced,
    /// The bytes may stay in the system's cache. Used for files that can be generated again.
    Cached,
}

/// Writes every new file to a temporary file first, and then renames them in the order given.
/// Each file is always either fully old or fully new. Unchanged files are not touched, and a
/// read-only file fails the whole change. It can be cancelled until the first rename.
pub fn write_atomically(
    root: &Path,
    changes: Vec<FileChange>,
    durability: Durability,
    progress: &Progress,
) -> Result<(), Error> {
    write_atomically_if(root, changes, durability, progress, || Ok(())).map(drop)
}

/// Like [`write_atomically`], but stops if `precondition` fails. That runs just before the first
/// rename, with the folder locked so that no other write can come between the two. The
/// lock is returned, for a caller that looks at what it has written.
pub fn write_atomically_if(
    root: &Path,
    mut changes: Vec<FileChange>,
    durability: Durability,
    progress: &Progress,
    precondition: impl FnOnce() -> Result<(), Error>,
) -> Result<FolderLock, Error> {
    fs::create_dir_all(root).map_err(Error::io("create", root))?;
    let lock = FolderLock::acquire(root, LOCK_TIMEOUT, progress)?;
    let paths: Vec<PathBuf> = changes.iter().map(|(file, _)| root.join(file)).collect();
    journal::recover(root, &lock, paths.iter().filter_map(|path| path.parent()))?;

    let case_changes = order_changes(&mut changes);
    let (mut steps, mut checked_folder) = (Vec::new(), None::<PathBuf>);
    progress.begin("Writing files", changes.len());
    for (file, new) in changes {
        progress.step()?;
        let path = root.join(&file);
        let folder = path.parent().filter(|&it| checked_folder.as_deref() != Some(it));
        if let Some(folder) = folder {
            require_inside(root, &path)?;
            checked_folder = Some(folder.to_owned());
        }
        // A file past the limit could never be read again.
        if new.as_ref().is_some_and(|bytes| bytes.len() as u64 > limits::FILE_BYTES) {
            return Err(Error::io("write", path)(disk::too_large_error()));
        }
        let old = disk::read_if_present(&path)?;
        if old == new && !(new.is_some() && case_changes.contains(&fold_case(&file))) {
            continue;
        }
        // Renaming over it would succeed, and defeat a version control system's lock.
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(Error::ReadOnly(path));
        }
        let staged =
            new.as_ref().map(|bytes| write_temp_file(&path, bytes, durability)).transpose()?;
        steps.push(PendingChange { file, old, new: new.as_deref().map(Checksum::of), staged });
    }
    precondition()?;
    commit(root, steps, durability).and(Ok(lock))
}

struct PendingChange {
    file: String,
    old: Option<Vec<u8>>,
    new: Option<Checksum>,
    staged: Option<TempPath>,
}

/// Sorts removals last, so that a moved asset always exists somewhere. A name that only changes
/// case is removed first, since some systems have one file for both. Returns those names.
fn order_changes(changes: &mut [FileChange]) -> HashSet<String> {
    let names = |is_removed: bool| -> HashSet<String> {
        let changes = changes.iter().filter(|(_, new)| new.is_none() == is_removed);
        changes.map(|(file, _)| fold_case(file)).collect()
    };
    let case_changes = &names(true) & &names(false);
    changes.sort_by_cached_key(|(file, new)| match new {
        None if case_changes.contains(&fold_case(file)) => 0,
        Some(_) => 1,
        None => 2,
    });
    case_changes
}

fn commit(root: &Path, steps: Vec<PendingChange>, durability: Durability) -> Result<(), Error> {
    // One rename needs no journal.
    let journal = (steps.len() > 1).then(|| root.join(JOURNAL_FILE));
    if let Some(journal) = &journal {
        let entries = steps.iter().map(|step| journal::Entry {
            file: step.file.clone(),
            old: step.old.as_deref().map(Checksum::of),
            new: step.new,
            staged: step.staged.as_ref().and_then(|it| Some(it.file_name()?.to_str()?.to_owned())),
        });
        let bytes = serde_json::to_vec(&Vec::from_iter(entries)).map_err(io::Error::other);
        let bytes = bytes.map_err(Error::io("write", journal))?;
        replace_or_remove(journal, Some(write_temp_file(journal, &bytes, durability)?))?;
    }
    let mut done = Vec::new();
    let result = steps.into_iter().try_for_each(|PendingChange { file, old, staged, .. }| {
        let is_removed = staged.is_none();
        replace_or_remove(&root.join(&file), staged).map(|()| done.push((file, old, is_removed)))
    });
    for (file, old, is_removed) in done.into_iter().rev() {
        if result.is_err() {
            roll_back(root.join(file), old);
        } else if is_removed {
            remove_emptied_folders(root, &file);
        }
    }
    // A journal that is left behind is harmless: recovery finds nothing to do.
    _ = journal.map(fs::remove_file);
    result
}

/// Top-level folders stay, since they show where assets go.
fn remove_emptied_folders(root: &Path, file: &str) {
    let mut folders = Path::new(file).ancestors().skip(1).filter(|it| it.iter().count() > 1);
    _ = folders.try_for_each(|folder| fs::remove_dir(root.join(folder)));
}

/// Atomically writes one file that is not part of a project.
pub fn write_file(path: &Path, bytes: Vec<u8>) -> Result<(), Error> {
    let path = std::path::absolute(path).map_err(Error::io("find", path))?;
    let name = path.file_name().and_then(|name| name.to_str());
    let Some((folder, name)) = path.parent().zip(name).filter(|_| !path.exists() || path.is_file())
    else {
        return Err(Error::io("write", &path)(io::Error::other("it is not a plain file")));
    };
    let change = (name.to_owned(), Some(bytes));
    write_atomically(folder, vec![change], Durability::Synced, &Progress::default())
}

/// Fails if a symbolic link puts the file's folder, or would create it, outside `root`.
pub(super) fn require_inside(root: &Path, file: &Path) -> Result<(), Error> {
    let existing = file.ancestors().skip(1).take_while(|&it| it != root).find(|it| it.exists());
    match existing {
        Some(folder) if !disk::is_inside(root, folder).map_err(Error::io("find", folder))? => {
            Err(Error::Outside(folder.to_owned()))
        }
        _ => Ok(()),
    }
}

fn write_temp_file(path: &Path, bytes: &[u8], durability: Durability) -> Result<TempPath, Error> {
    let folder = path.parent().unwrap_or(path);
    fault_point().and_then(|()| fs::create_dir_all(folder)).map_err(Error::io("create", folder))?;
    let write = || {
        // The name is hidden, so that loading skips a file that a crash left behind.
        let mut file = tempfile::Builder::new()
            .prefix(STAGED_PREFIX)
            .rand_bytes(STAGED_SUFFIX_LEN)
            .make_in(folder, |at| fs::File::create_new(at))?;
        fault_point()?;
        file.write_all(bytes)?;
        if let Ok(old) = fs::metadata(path) {
            // Some network drives have no permissions to set.
            _ = file.as_file().set_permissions(old.permissions());
        }
        if durability == Durability::Synced {
            fault_point()?;
            disk::sync(file.as_file())?;
        }
        Ok(file.into_temp_path())
    };
    write().map_err(Error::io("write", path))
}

fn replace_or_remove(path: &Path, new: Option<TempPath>) -> Result<(), Error> {
    fault_point().map_err(Error::io("replace", path))?;
    match new {
        // On Windows, `TempPath::persist` fails on a long path and on a file that is being read.
        Some(mut new) => {
            with_retries(is_file_in_use, || fs::rename(&new, path))
                .map_err(Error::io("replace", path))?;
            new.disable_cleanup(true);
            Ok(())
        }
        None => with_retries(is_file_in_use, || fs::remove_file(path))
            .map_err(Error::io("remove", path)),
    }
}

/// Windows refuses to rename or remove a file while a virus scanner or an indexer has it open.
fn is_file_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Retries for about half a second while the error is transient.
pub(super) fn with_retries(
    is_transient: fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for wait_ms in [5, 25, 100, 400] {
        match attempt() {
            Err(error) if is_transient(&error) => {
                std::thread::sleep(Duration::from_millis(wait_ms))
            }
            result => return result,
        }
    }
    attempt()
}

/// Errors are ignored, since the failure that caused the rollback is the one to report.
fn roll_back(path: PathBuf, old: Option<Vec<u8>>) {
    let staged = old.map(|bytes| write_temp_file(&path, &bytes, Durability::Synced));
    if let Ok(old) = staged.transpose() {
        _ = replace_or_remove(&path, old);
    }
}

/// Marks a step of writing at which a test can inspect the disk or inject a failure.
fn fault_point() -> io::Result<()> {
    #[cfg(test)]
    super::save_tests::at_step()?;
    Ok(())
}
