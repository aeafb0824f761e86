//! Changing several files of a folder so that a failure leaves them as they were.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use super::folder_lock::{FolderLock, PATIENCE};
use super::{Error, Progress};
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
/// touched. It can be cancelled until the first rename.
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
    changes: Vec<Change>,
    durability: Durability,
    progress: &Progress,
    last_look: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    fs::create_dir_all(root).map_err(Error::io("create", root))?;
    let _lock = FolderLock::take(root, PATIENCE, progress)?;
    let mut staged = Vec::new();
    progress.begin("Writing files", changes.len());
    for (file, new) in changes {
        progress.step()?;
        let path = root.join(file);
        require_inside(root, path.parent().unwrap_or(root))?;
        // It could never be read again.
        if new.as_ref().is_some_and(|bytes| bytes.len() as u64 > limits::FILE_BYTES) {
            return Err(Error::io("write", path)(too_large()));
        }
        let old = read_if_present(&path)?;
        // On a system that ignores case, this may be a file that is about to be removed.
        let is_replaced = || {
            staged.iter().any(|(other, _, new): &Staged| new.is_none() && same_name(other, &path))
        };
        if old != new || (new.is_some() && is_replaced()) {
            let new = new.map(|bytes| stage(&path, &bytes, durability)).transpose()?;
            staged.push((path, old, new));
        }
    }
    last_look()?;

    let mut done = Vec::new();
    for (path, old, new) in staged {
        if let Err(error) = put(&path, new) {
            for (path, old) in done.into_iter().rev() {
                restore(path, old);
            }
            return Err(error);
        }
        done.push((path, old));
    }
    Ok(())
}

/// Writes one file that is no part of a project, wholly or not at all.
pub fn write_file(path: &Path, bytes: Vec<u8>) -> Result<(), Error> {
    let path = std::path::absolute(path).map_err(Error::io("find", path))?;
    if path.exists() && !path.is_file() {
        return Err(Error::io("write", path)(io::Error::other("it is not a plain file")));
    }
    put(&path, Some(stage(&path, &bytes, Durability::Cached)?))
}

/// A file's path, its old bytes, and its replacement.
type Staged = (PathBuf, Option<Vec<u8>>, Option<TempPath>);

fn same_name(a: &Path, b: &Path) -> bool {
    a.to_string_lossy().to_lowercase() == b.to_string_lossy().to_lowercase()
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match read_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(Error::io("read", path)),
    }
}

/// Refuses what is no plain file, since reading a pipe would hang, and what is too large.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    if metadata.len() > limits::FILE_BYTES {
        return Err(too_large());
    }
    fs::read(path)
}

fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20))
}

/// Whether `path`, with its links followed, exists within `root`.
pub fn is_inside(root: &Path, path: &Path) -> io::Result<bool> {
    Ok(path.canonicalize()?.starts_with(root.canonicalize()?))
}

/// Refuses a folder that a link takes out of `root`, or that would be made out there.
fn require_inside(root: &Path, folder: &Path) -> Result<(), Error> {
    let existing = folder.ancestors().take_while(|&it| it != root).find(|it| it.exists());
    match existing {
        Some(folder) if !is_inside(root, folder).map_err(Error::io("find", folder))? => {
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
            .prefix(".adjutant-")
            .make_in(folder, |at| fs::File::create_new(at))?;
        fault_point()?;
        file.write_all(bytes)?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        if durability == Durability::Synced {
            fault_point()?;
            file.as_file().sync_all()?;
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
