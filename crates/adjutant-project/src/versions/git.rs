//! Reading a project's commits with the `git` program, and making Adjutant its merge driver.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use adjutant_core::model::{AssetKind, Choice, Source, limits};

use crate::ron_text;
use crate::{Error, Project, disk, icons, source_of, text_keys, write_file};

const DRIVER: &str = "adjutant";
const LFS_POINTER: &[u8] = b"version https://git-lfs";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    pub hash: String,
    pub subject: String,
    /// How long ago it was made, in words.
    pub age: String,
}

fn git(root: &Path, arguments: &[&str], input: Stdio) -> Result<Vec<u8>, Error> {
    let mut command = Command::new("git");
    command.arg("-C").arg(root).args(arguments).stdin(input);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, NO_CONSOLE_WINDOW);
    let output =
        command.output().map_err(|why| Error::Git(format!("cannot run git: {why}. Install it")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let why = complaint.lines().next().unwrap_or("it failed").trim_start_matches("fatal: ");
    Err(Error::Git(format!("git says: {why}")))
}

#[cfg(windows)]
const NO_CONSOLE_WINDOW: u32 = 0x0800_0000;

fn git_text(root: &Path, arguments: &[&str]) -> Result<String, Error> {
    Ok(String::from_utf8_lossy(&git(root, arguments, Stdio::null())?).into_owned())
}

fn log(root: &Path, more: &[&str]) -> Result<Vec<Commit>, Error> {
    let start = ["log", "--no-show-signature", "-z", "--format=%h%n%cr%n%s"];
    let text = git_text(root, &[&start, more].concat())?;
    let commit = |record: &str| {
        let mut lines = record.splitn(3, '\n').map(str::to_owned);
        Some(Commit { hash: lines.next()?, age: lines.next()?, subject: lines.next()? })
    };
    Ok(text.split('\0').filter_map(commit).collect())
}

/// Returns the latest commits that have changed anything in the project's folder, newest first.
pub fn recent_commits(root: &Path) -> Result<Vec<Commit>, Error> {
    log(root, &["--max-count=200", "--", "."])
}

/// Returns the names of the repository's branches and tags, the latest first.
pub fn recent_refs(root: &Path) -> Result<Vec<String>, Error> {
    let list = ["for-each-ref", "--count=200", "--sort=-creatordate", "--format=%(refname:short)"];
    let text = git_text(root, &[&list[..], &["refs/heads", "refs/tags", "refs/remotes"]].concat())?;
    Ok(text.lines().map(str::to_owned).collect())
}

/// Returns the commit that a branch, a tag or a hash names.
pub fn find_commit(root: &Path, revision: &str) -> Result<Commit, Error> {
    let unknown =
        || Error::Git(format!("there is no commit \"{revision}\". Name a branch, a tag or a hash"));
    log(root, &["--max-count=1", "--end-of-options", revision, "--"])
        .ok()
        .and_then(|mut it| it.pop())
        .ok_or_else(unknown)
}

/// Returns the names of the two branches, ours first, while git is merging one into the other.
pub fn merging_branches(root: &Path) -> Option<[String; 2]> {
    let ours = git_text(root, &["symbolic-ref", "--short", "HEAD"]).ok()?;
    let theirs =
        git_text(root, &["name-rev", "--name-only", "--no-undefined", "MERGE_HEAD"]).ok()?;
    Some([ours.trim(), theirs.trim().trim_start_matches("remotes/")].map(str::to_owned))
}

/// Returns a file that is in conflict as it was before either side changed it.
pub fn merge_base_text(root: &Path, file: &str) -> Option<String> {
    let bytes = git(root, &["cat-file", "blob", &format!(":1:./{file}")], Stdio::null()).ok()?;
    Some(ron_text::decode(&bytes).0)
}

/// Reads the project as it was in a commit. An icon that Git LFS keeps is taken from `current`.
pub fn read_project(root: &Path, commit: &Commit, current: &Project) -> Result<Project, Error> {
    let listing = git_text(root, &["ls-tree", "-r", "-l", "-z", &commit.hash])?;
    let files = Vec::from_iter(listing.split('\0').filter_map(|line| {
        let (facts, path) = line.split_once('\t')?;
        let [mode, "blob", hash, size] = Vec::from_iter(facts.split_whitespace())[..] else {
            return None;
        };
        let size = size
            .parse()
            .ok()
            .filter(|&it: &u64| it <= limits::FILE_BYTES && mode.starts_with("100"))?;
        disk::is_plain_path(path).then_some(Blob { path, hash, size: size as usize })
    }));
    let mut project = Project::default();
    for (path, bytes) in read_blobs(root, files.iter().filter(|it| source_of(it.path).is_some()))? {
        let Some(source) = source_of(path) else { continue };
        project.read_at(&source, path, &ron_text::decode(&bytes).0);
    }
    let wanted: std::collections::HashSet<String> =
        project.icon_paths().into_iter().chain(current.icon_files.keys().cloned()).collect();
    for (path, bytes) in read_blobs(root, files.iter().filter(|it| wanted.contains(it.path)))? {
        let icon = match bytes.starts_with(LFS_POINTER) {
            true => current.icon_files.get(path).cloned(),
            false => Some(icons::IconFile::new(bytes)),
        };
        project.icon_files.extend(icon.map(|icon| (path.to_owned(), icon)));
    }
    project.share_unchanged(current);
    Ok(project)
}

struct Blob<'a> {
    path: &'a str,
    hash: &'a str,
    size: usize,
}

fn read_blobs<'a>(
    root: &Path,
    blobs: impl Iterator<Item = &'a Blob<'a>> + Clone,
) -> Result<Vec<(&'a str, Vec<u8>)>, Error> {
    let hashes = String::from_iter(blobs.clone().flat_map(|it| [it.hash, "\n"]));
    let list = tempfile::tempfile()
        .and_then(|mut file| file.write_all(hashes.as_bytes()).and(file.rewind()).map(|()| file));
    let output = git(
        root,
        &["cat-file", "--batch="],
        list.map_err(Error::io("write to", std::env::temp_dir()))?.into(),
    )?;
    let mut rest = &output[..];
    let read = blobs.map(|blob| {
        // Each comes between an empty heading and a line end.
        let mut bytes = vec![0; blob.size + 2];
        rest.read_exact(&mut bytes)
            .map_err(|_| Error::Git(format!("git could not read {}", blob.path)))?;
        Ok((blob.path, bytes[1..=blob.size].to_vec()))
    });
    read.collect()
}

/// Has git merge the project's files with `program`. The project's `.gitattributes` says which
/// files, and the repository's own configuration says how.
pub fn set_up_merging(root: &Path, program: &Path) -> Result<(), Error> {
    if git_text(root, &["--version"]).is_ok()
        && git_text(root, &["rev-parse", "--git-dir"]).is_err()
    {
        let why = "the project is in no git repository. Run git init in its folder first";
        return Err(Error::Git(why.to_owned()));
    }
    // Git runs the driver in a POSIX shell on every system.
    let program = program.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let driver =
        format!("'{}' merge -- %O %A %B %P", program.replace('\'', r"'\''").replace('%', "%%"));
    for (key, value) in [("name", "Adjutant's files, by meaning"), ("driver", &driver)] {
        git_text(root, &["config", "--local", &format!("merge.{DRIVER}.{key}"), value])?;
    }
    let path = root.join(".gitattributes");
    let mut bytes = disk::read_if_present(&path)?.unwrap_or_default();
    let known = String::from_utf8_lossy(&bytes).into_owned();
    let singles = [Source::Settings.path(), Source::Tags.path(), text_keys::FILE.to_owned()];
    let folders = AssetKind::ALL.iter().map(|kind| format!("{}/**/*.ron", kind.folder()));
    for line in singles.into_iter().chain(folders).map(|it| format!("/{it} merge={DRIVER}")) {
        if !known.lines().any(|it| it.trim() == line) {
            bytes.extend(bytes.last().is_some_and(|&it| it != b'\n').then_some(b'\n'));
            bytes.extend(format!("{line}\n").bytes());
        }
    }
    write_file(&path, bytes)
}
