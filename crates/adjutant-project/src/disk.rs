//! Reading and syncing files, including on file systems that lack some system calls.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use adjutant_core::model::limits;

use super::Error;
use super::paths::to_nfc;

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match read_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(Error::io("read", path)),
    }
}

/// Reads a file. Refuses one that is too large or not a regular file, since a pipe would hang.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    if metadata.len() > limits::FILE_BYTES {
        return Err(too_large_error());
    }
    fs::read(path)
}

pub fn too_large_error() -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20))
}

/// Whether a path is relative, and has no `..` or hidden component.
pub fn is_plain_path(path: &str) -> bool {
    let is_plain = |part: Component<'_>| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
    !path.is_empty() && Path::new(path).components().all(is_plain)
}

/// Whether `path`, with its links followed, exists within `root`. It calls `canonicalize` only
/// when it must, since RAM disks and some network drives do not support that.
pub fn is_inside(root: &Path, path: &Path) -> io::Result<bool> {
    let mut is_direct = path.strip_prefix(root).is_ok_and(|rest| rest.iter().all(|it| it != ".."));
    for step in path.ancestors().take_while(|&it| it != root) {
        is_direct = is_direct && !step.symlink_metadata()?.is_symlink();
    }
    Ok(is_direct || path.canonicalize()?.starts_with(root.canonicalize()?))
}

/// Returns the canonical path, in the form that people write.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| std::path::absolute(path)).map(without_verbatim_prefix)
}

/// Removes the `\\?\` that `canonicalize` adds on Windows. The standard library adds it again
/// wherever a long path needs it.
pub fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    match path.to_str().and_then(|path| path.strip_prefix(r"\\?\")) {
        Some(rest) if let Some(share) = rest.strip_prefix(r"UNC\") => format!(r"\\{share}").into(),
        Some(rest) if rest.get(1..3) == Some(r":\") => rest.into(),
        _ => path,
    }
}

/// Returns `path` with each name in the Unicode normalization form that it has under `root`.
pub fn name_on_disk(root: &Path, path: &str) -> String {
    if path.is_ascii() || root.join(path).exists() {
        return path.to_owned();
    }
    let mut found: Vec<String> = Vec::new();
    for name in path.split('/') {
        let entries = root.join(found.join("/")).read_dir().into_iter().flatten().flatten();
        let mut names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        found.push(names.find(|it| to_nfc(it) == to_nfc(name)).unwrap_or(name.to_owned()));
    }
    found.join("/")
}

/// Waits until a file's bytes are on the disk, where the file system can tell.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

fn is_unsupported(error: &io::Error) -> bool {
    // `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`; `ENOTTY`, and on macOS `ENOTSUP`.
    let codes: &[i32] = match std::env::consts::OS {
        "windows" => &[1, 50],
        "macos" => &[25, 45],
        _ => &[25],
    };
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_are_shown_as_people_write_them() {
        for (given, shown) in [
            (r"\\?\C:\Games\p", r"C:\Games\p"),
            (r"\\?\UNC\nas\share\p", r"\\nas\share\p"),
            (r"\\?\Volume{1}\p", r"\\?\Volume{1}\p"),
            ("/home/p", "/home/p"),
        ] {
            assert_eq!(without_verbatim_prefix(given.into()), Path::new(shown));
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_file_that_cannot_be_synced_counts_as_written_and_a_full_disk_does_not() {
        let file = File::options().write(true).open("/dev/null").unwrap();
        assert!(file.sync_all().is_err() && sync(&file).is_ok());
        assert!(!is_unsupported(&io::ErrorKind::StorageFull.into()));
    }
}
