//! Changing several files of a folder so that a failure leaves them as they were, and the next
//! program finishes the change after a kill.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use super::folder_lock::{FolderLock, PATIENCE};
use super::journal::{self, Checksum, JOURNAL, STAGED_LETTERS, STAGED_PREFIX};
use super::paths::folded;
use super::{Error, Progress, disk};
use crate::model::limits;

/// A file's path from the folder, and its new bytes, or `None` to remove it.
pub type Change = (String, Option<Vec<u8>>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// The bytes reach the disk before the old file is replaced. For work that exists only here.
    Synced,
    /// For files that can be made again.
    Cached,
}

/// Writes every new file beside its place first, and only then renames them in, in the order
/// given. Each file is at all times wholly old or wholly new. One that would not change is not
/// touched, and one that is read-only stops it all. It can be cancelled until the first rename.
pub fn swap_in(
    root: &Path,
    changes: Vec<Change>,
    durability: Durability,
    progress: &Progress,
) -> Result<(), Error> {
    swap_in_if(root, changes, durability, progress, || Ok(()))
}

/// The same, unless `last_look` fails. It runs after the slow part, just before the first rename.
/// No other swap in `root` can come between the two.
pub fn swap_in_if(
    root: &Path,
    mut changes: Vec<Change>,
    durability: Durability,
    progress: &Progress,
    last_look: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    fs::create_dir_all(root).map_err(Error::io("create", root))?;
    let lock = FolderLock::take(root, PATIENCE, progress)?;
    let paths: Vec<PathBuf> = changes.iter().map(|(file, _)| root.join(file)).collect();
    journal::recover(root, &lock, paths.iter().filter_map(|path| path.parent()))?;

    let respelled = put_in_order(&mut changes);
    let mut steps = Vec::new();
    progress.begin("Writing files", changes.len());
    for (file, new) in changes {
        progress.step()?;
        let path = root.join(&file);
        require_inside(root, &path)?;
        // It could never be read again.
        if new.as_ref().is_some_and(|bytes| bytes.len() as u64 > limits::FILE_BYTES) {
            return Err(Error::io("write", path)(disk::too_large()));
        }
        let old = disk::read_if_present(&path)?;
        if old == new && !(new.is_some() && respelled.contains(&folded(&file))) {
            continue;
        }
        // Renaming over it would succeed, and defeat a version control system's lock.
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(Error::ReadOnly(path));
        }
        let staged = new.as_ref().map(|bytes| stage(&path, bytes, durability)).transpose()?;
        steps.push(Step { file, old, new: new.as_deref().map(Checksum::of), staged });
    }
    last_look()?;
    commit(root, steps, durability)
}

/// A file's old bytes, and what takes their place.
struct Step {
    file: String,
    old: Option<Vec<u8>>,
    new: Option<Checksum>,
    staged: Option<TempPath>,
}

/// Removals come last, so that at no moment is an asset in neither place. But where a name only
/// changes its case, some systems have one file for both, so that goes first. Gives such names.
fn put_in_order(changes: &mut [Change]) -> HashSet<String> {
    let names = |is_removed: bool| -> HashSet<String> {
        let changes = changes.iter().filter(|(_, new)| new.is_none() == is_removed);
        changes.map(|(file, _)| folded(file)).collect()
    };
    let respelled = &names(true) & &names(false);
    changes.sort_by_cached_key(|(file, new)| match new {
        None if respelled.contains(&folded(file)) => 0,
        Some(_) => 1,
        None => 2,
    });
    respelled
}

fn commit(root: &Path, steps: Vec<Step>, durability: Durability) -> Result<(), Error> {
    // One rename needs no journal.
    let journal = (steps.len() > 1).then(|| root.join(JOURNAL));
    if let Some(journal) = &journal {
        let entries = steps.iter().map(|step| journal::Entry {
            file: step.file.clone(),
            old: step.old.as_deref().map(Checksum::of),
            new: step.new,
            staged: step.staged.as_ref().and_then(|it| Some(it.file_name()?.to_str()?.to_owned())),
        });
        let bytes = serde_json::to_vec(&Vec::from_iter(entries)).map_err(io::Error::other);
        put(
            journal,
            Some(stage(journal, &bytes.map_err(Error::io("write", journal))?, durability)?),
        )?;
    }
    let mut done = Vec::new();
    let result = steps.into_iter().try_for_each(|Step { file, old, staged, .. }| {
        let is_removed = staged.is_none();
        put(&root.join(&file), staged).map(|()| done.push((file, old, is_removed)))
    });
    for (file, old, is_removed) in done.into_iter().rev() {
        if result.is_err() {
            restore(root.join(file), old);
        } else if is_removed {
            remove_emptied_folders(root, &file);
        }
    }
    // If it stays, the next program finds nothing left to do.
    _ = journal.map(fs::remove_file);
    result
}

/// The folders at the top stay, since they say where things go.
fn remove_emptied_folders(root: &Path, file: &str) {
    let mut folders = Path::new(file).ancestors().skip(1).filter(|it| it.iter().count() > 1);
    _ = folders.try_for_each(|folder| fs::remove_dir(root.join(folder)));
}

/// Writes one file that is no part of a project, wholly or not at all.
pub fn write_file(path: &Path, bytes: Vec<u8>) -> Result<(), Error> {
    let path = std::path::absolute(path).map_err(Error::io("find", path))?;
    let name = path.file_name().and_then(|name| name.to_str());
    let Some((folder, name)) = path.parent().zip(name).filter(|_| !path.exists() || path.is_file())
    else {
        return Err(Error::io("write", &path)(io::Error::other("it is not a plain file")));
    };
    swap_in(folder, vec![(name.to_owned(), Some(bytes))], Durability::Synced, &Progress::default())
}

/// Refuses a file whose folder a link takes out of `root`, or would be made out there.
pub(super) fn require_inside(root: &Path, file: &Path) -> Result<(), Error> {
    let existing = file.ancestors().skip(1).take_while(|&it| it != root).find(|it| it.exists());
    match existing {
        Some(folder) if !disk::is_inside(root, folder).map_err(Error::io("find", folder))? => {
            Err(Error::Outside(folder.to_owned()))
        }
        _ => Ok(()),
    }
}

fn stage(path: &Path, bytes: &[u8], durability: Durability) -> Result<TempPath, Error> {
    let folder = path.parent().unwrap_or(path);
    fault_point().and_then(|()| fs::create_dir_all(folder)).map_err(Error::io("create", folder))?;
    let write = || {
        // The name is hidden, so that loading passes over one that a crash left behind.
        let mut file = tempfile::Builder::new()
            .prefix(STAGED_PREFIX)
            .rand_bytes(STAGED_LETTERS)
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

fn put(path: &Path, new: Option<TempPath>) -> Result<(), Error> {
    fault_point().map_err(Error::io("replace", path))?;
    match new {
        // On Windows, `TempPath::persist` fails on a long path and on a file that is being read.
        Some(mut new) => {
            patiently(is_held, || fs::rename(&new, path)).map_err(Error::io("replace", path))?;
            new.disable_cleanup(true);
            Ok(())
        }
        None => patiently(is_held, || fs::remove_file(path)).map_err(Error::io("remove", path)),
    }
}

/// Windows refuses to rename or remove a file while a virus scanner or an indexer has it open.
fn is_held(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Tries again for about half a second, while the failure is one that may pass.
pub(super) fn patiently(
    may_pass: fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for wait_ms in [5, 25, 100, 400] {
        match attempt() {
            Err(error) if may_pass(&error) => std::thread::sleep(Duration::from_millis(wait_ms)),
            result => return result,
        }
    }
    attempt()
}

/// The first failure is the one to report, so a second one here is passed over.
fn restore(path: PathBuf, old: Option<Vec<u8>>) {
    if let Ok(old) = old.map(|bytes| stage(&path, &bytes, Durability::Synced)).transpose() {
        _ = put(&path, old);
    }
}

/// A step of writing, at which a test can look at the disk or make it fail.
fn fault_point() -> io::Result<()> {
    #[cfg(test)]
    super::save_tests::at_step()?;
    Ok(())
}
