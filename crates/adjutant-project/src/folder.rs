//! A project's folder: opening it, and tracking changes on disk.

mod fingerprint;
mod save;

pub use fingerprint::Fingerprint;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use adjutant_core::model::{FORMAT, Source};

use super::ron_text::{self, ParseError, Tokens};
use super::{Error, Progress, Project, ProjectFile, disk, icons, journal, listing};

/// A folder, and the project that it held when it was last opened or saved.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    saved: Project,
    /// The text of each file when it was last read or written.
    texts: BTreeMap<Source, Arc<str>>,
    /// The files that have since become unreadable. `saved` has their last good versions.
    broken_on_disk: BTreeSet<ProjectFile>,
    version: u64,
}

fn next_version() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

impl Folder {
    /// Opens a project's folder, or the folder of a `project.ron`. A file that cannot be read is
    /// marked as broken, and the rest opens. It writes only to finish an interrupted save.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_with(path, &Progress::default())
    }

    pub fn open_with(path: &Path, progress: &Progress) -> Result<Self, Error> {
        let folder = Self::from_path(path);
        journal::recover_if_needed(&folder.root, progress)?;
        folder.rescan(progress)
    }

    /// Fails where [`Self::open`] would, but reads only `project.ron`.
    pub fn check_can_open(path: &Path) -> Result<(), Error> {
        let folder = Self::from_path(path);
        folder.require_settings()?;
        let settings = folder.read(&Source::Settings.path()).unwrap_or_default();
        refuse_newer_format(&folder.root, &ron_text::normalized(&ron_text::decode(&settings).0))
    }

    pub(super) fn from_path(path: &Path) -> Self {
        let is_settings = path.is_file() && path.ends_with(Source::Settings.path());
        let root = match path.parent().filter(|_| is_settings) {
            Some(parent) if parent.as_os_str().is_empty() => Path::new("."),
            Some(parent) => parent,
            None => path,
        };
        Self::empty(root)
    }

    fn empty(root: &Path) -> Self {
        let (saved, texts, broken_on_disk) = Default::default();
        Self { root: root.to_owned(), saved, texts, broken_on_disk, version: next_version() }
    }

    fn require_settings(&self) -> Result<(), Error> {
        let is_there = self.root.join(Source::Settings.path()).is_file();
        if is_there { Ok(()) } else { Err(Error::NotAProject(self.root.clone())) }
    }

    /// Reads the folder again. Only the files whose text has changed are parsed.
    pub fn rescan(&self, progress: &Progress) -> Result<Self, Error> {
        self.require_settings()?;
        let mut folder = Self::empty(&self.root);
        let listing = listing::list(&self.root, &self.saved)?;
        progress.begin("Reading files", listing.files.len());
        for (source, path) in listing.files {
            progress.step()?;
            let (text, error) = match folder.read(&path) {
                Ok(bytes) => ron_text::decode(&bytes),
                Err(error) => {
                    let message = format!("the file cannot be read: {error}");
                    (String::new(), Some(ParseError::new(0, message, "repair or remove it")))
                }
            };
            if source == Source::Settings {
                refuse_newer_format(&self.root, &ron_text::normalized(&text))?;
            }
            let is_known = self.known_text(&source) == Some(&text)
                && !self.saved.broken_files.contains_key(&source);
            match error {
                _ if is_known => {
                    folder.saved.copy_file_from(&self.saved, &ProjectFile::Text(source.clone()));
                }
                Some(error) => folder.saved.mark_broken(&source, error),
                None => folder.saved.read(&source, &text),
            }
            folder.saved.paths.insert(source.clone(), Arc::new(path));
            folder.texts.insert(source, text.into());
        }
        for problem in listing.strays {
            let source = problem.place.source.clone();
            let file = self.root.join(source.path());
            let is_inside = disk::is_inside(&self.root, &file).unwrap_or(false);
            let start = if is_inside { listing::read_head(&file) } else { String::new() };
            folder.texts.insert(source.clone(), start.into());
            folder.saved.broken_files.insert(source, problem);
        }
        let mut paths: BTreeSet<String> = self.saved.icon_files.keys().cloned().collect();
        paths.extend(folder.saved.icon_paths());
        progress.begin("Reading icons", paths.len());
        // The checker reports an icon that is not here.
        for path in paths.into_iter().filter(|path| icons::is_safe_path(path)) {
            progress.step()?;
            if let Ok(bytes) = folder.read(&disk::name_on_disk(&self.root, &path)) {
                let known = self.saved.icon_files.get(&path).filter(|known| known.bytes == bytes);
                let file = known.cloned().unwrap_or_else(|| icons::IconFile::new(bytes));
                folder.saved.icon_files.insert(path, file);
            }
        }
        Ok(folder)
    }

    /// Returns a number that is unique to this folder, and changes with each save or accepted
    /// change. A rescan that started from another version is stale.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Makes all earlier rescans stale, since one that overlaps a save sees a mix of old and new.
    pub fn bump_version(&mut self) {
        self.version = next_version();
    }

    /// Returns the unreadable files whose last good versions exist only in this value.
    pub fn broken_on_disk(&self) -> &BTreeSet<ProjectFile> {
        &self.broken_on_disk
    }

    pub fn set_broken_on_disk(&mut self, files: BTreeSet<ProjectFile>) {
        if self.broken_on_disk != files {
            self.broken_on_disk = files;
            self.bump_version();
        }
    }

    /// Returns the files that a rescan found changed, added or removed.
    pub fn changes_in(&self, found: &Self) -> Vec<ProjectFile> {
        let mut sources: BTreeSet<&Source> = self.texts.keys().chain(found.texts.keys()).collect();
        sources.extend(self.saved.broken_files.keys());
        let changed = sources.into_iter().filter(|&source| {
            self.texts.get(source) != found.texts.get(source)
                || self.saved.broken_files.get(source) != found.saved.broken_files.get(source)
                || self.saved.path_of(source) != found.saved.path_of(source)
        });
        let icons = found.saved.changed_icons(&self.saved);
        changed.cloned().map(ProjectFile::Text).chain(icons).collect()
    }

    /// Records a file as a rescan found it.
    pub fn accept(&mut self, found: &Self, file: &ProjectFile) {
        self.saved.copy_file_from(&found.saved, file);
        if let ProjectFile::Text(source) = file {
            self.set_known_text(source, found.texts.get(source).cloned());
        }
        self.broken_on_disk.remove(file);
        self.bump_version();
    }

    /// Like [`Self::accept`], and lets the next save replace the file even if it is broken.
    pub fn allow_overwrite(&mut self, found: &Self, file: &ProjectFile) {
        self.accept(found, file);
        if let ProjectFile::Text(source) = file {
            self.saved.broken_files.remove(source);
        }
    }

    /// Treats `text` as the saved version of a file. `None` means that the file did not exist.
    pub(super) fn set_saved_text(&mut self, source: &Source, path: &str, text: Option<&str>) {
        self.saved.replace_text(source, path, text);
        self.set_known_text(source, text.map(Arc::from));
    }

    /// Treats the icon in `earlier` as the saved version.
    pub(super) fn set_saved_icon(&mut self, icon: &ProjectFile, earlier: &Project) {
        self.saved.copy_file_from(earlier, icon);
    }

    fn set_known_text(&mut self, source: &Source, text: Option<Arc<str>>) {
        match text {
            Some(text) => self.texts.insert(source.clone(), text),
            None => self.texts.remove(source),
        };
    }

    pub(super) fn known_text(&self, source: &Source) -> Option<&str> {
        self.texts.get(source).map(|text| &**text)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn project(&self) -> &Project {
        &self.saved
    }

    /// Returns a file's text as it was last read or written, with `\n` line endings.
    pub fn text(&self, source: &Source) -> Cow<'_, str> {
        ron_text::normalized(self.known_text(source).unwrap_or_default())
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        let path = self.root.join(file);
        if !disk::is_inside(&self.root, &path)? {
            return Err(io::Error::other("it is a link that leads outside the project"));
        }
        disk::read_file(&path)
    }
}

/// Reads only the `format` field, since a newer file may not parse.
fn refuse_newer_format(root: &Path, settings: &str) -> Result<(), Error> {
    match Tokens::new(settings).top_field("format") {
        Some(format) if format.parse::<f64>().is_ok_and(|format| format > f64::from(FORMAT)) => {
            Err(Error::NewerFormat(root.join(Source::Settings.path()), format.to_owned()))
        }
        _ => Ok(()),
    }
}
