//! A project's folder: opening it, and saving what has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::file_swap::{self, Change, Durability};
use super::read::source_of;
use super::ron_text::{self, Fault, Tokens};
use super::{Error, Progress, Project, ProjectFile, icons};
use crate::model::{AssetKind, Choice, FORMAT, Source};

/// A folder, and the project that it held when it was last opened or saved.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    saved: Project,
    /// Each file as it was then.
    texts: BTreeMap<Source, Arc<str>>,
    /// The files that have since gone broken on disk, so that `saved` has their last good versions.
    spoiled: BTreeSet<ProjectFile>,
    version: u64,
}

fn next_version() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

impl Folder {
    /// Opens a project's folder, or the folder of a `project.ron`. It writes nothing. A file that
    /// cannot be read is noted as broken, and the rest opens.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_with(path, &Progress::default())
    }

    pub fn open_with(path: &Path, progress: &Progress) -> Result<Self, Error> {
        Self::at(path).rescan(progress)
    }

    /// Refuses what [`Self::open`] would, and reads only `project.ron` to tell.
    pub fn probe(path: &Path) -> Result<(), Error> {
        let folder = Self::at(path);
        folder.require_settings()?;
        let settings = folder.read(&Source::Settings.path()).unwrap_or_default();
        refuse_newer_format(&folder.root, &ron_text::decode(&settings).0)
    }

    fn at(path: &Path) -> Self {
        let is_settings = path.is_file() && path.ends_with(Source::Settings.path());
        let root = match path.parent().filter(|_| is_settings) {
            Some(parent) if parent.as_os_str().is_empty() => Path::new("."),
            Some(parent) => parent,
            None => path,
        };
        Self::empty(root)
    }

    fn empty(root: &Path) -> Self {
        let (saved, texts, spoiled) = Default::default();
        Self { root: root.to_owned(), saved, texts, spoiled, version: next_version() }
    }

    fn require_settings(&self) -> Result<(), Error> {
        let is_there = self.root.join(Source::Settings.path()).is_file();
        if is_there { Ok(()) } else { Err(Error::NotAProject(self.root.clone())) }
    }

    /// The folder as it is now. Only the files whose text has changed are parsed.
    pub fn rescan(&self, progress: &Progress) -> Result<Self, Error> {
        self.require_settings()?;
        let (mut folder, sources) = (Self::empty(&self.root), self.list()?);
        progress.begin("Reading files", sources.len());
        let mut folded_paths = BTreeSet::new();
        for source in sources {
            progress.step()?;
            let is_unique = folded_paths.insert(source.path().to_lowercase());
            let (text, fault) = match folder.read(&source.path()) {
                Ok(bytes) => ron_text::decode(&bytes),
                Err(error) => {
                    let message = format!("the file cannot be read: {error}");
                    (String::new(), Some(Fault::new(0, message, "repair or remove it")))
                }
            };
            if source == Source::Settings {
                refuse_newer_format(&self.root, &text)?;
            }
            let is_known =
                self.known_text(&source) == Some(&text) && !self.saved.broken.contains_key(&source);
            match fault {
                _ if is_known => {
                    folder.saved.take_file(&self.saved, &ProjectFile::Text(source.clone()));
                }
                Some(fault) => folder.saved.mark_broken(&source, fault),
                None if is_unique => folder.saved.read_unique(&source, &text),
                None => folder.saved.read(&source, &text),
            }
            folder.texts.insert(source, text.into());
        }
        let mut paths: BTreeSet<String> = self.saved.icon_files.keys().cloned().collect();
        paths.extend(folder.saved.icon_paths());
        progress.begin("Reading icons", paths.len());
        // The checker reports an icon that is not here.
        for path in paths.into_iter().filter(|path| icons::is_safe_path(path)) {
            progress.step()?;
            if let Ok(bytes) = folder.read(&path) {
                let known = self.saved.icon_files.get(&path).filter(|known| known.bytes == bytes);
                let file = known.cloned().unwrap_or_else(|| icons::IconFile::new(bytes));
                folder.saved.icon_files.insert(path, file);
            }
        }
        Ok(folder)
    }

    /// Writes a whole project to a new or empty folder.
    pub fn create(root: &Path, project: &Project) -> Result<Self, Error> {
        Self::create_with(root, project, &Progress::default())
    }

    pub fn create_with(root: &Path, project: &Project, progress: &Progress) -> Result<Self, Error> {
        Self::empty(root).copy_to(root, project, progress)
    }

    /// The same, with each file that has no edits as this folder had it, even a broken one.
    pub fn copy_to(
        &self,
        root: &Path,
        project: &Project,
        progress: &Progress,
    ) -> Result<Self, Error> {
        // An attempt that failed may have left empty folders.
        let is_nothing = |entry: std::fs::DirEntry| {
            entry.file_name().to_string_lossy().starts_with('.')
                || entry.path().read_dir().is_ok_and(|mut inner| inner.next().is_none())
        };
        if root.read_dir().is_ok_and(|entries| !entries.flatten().all(is_nothing)) {
            return Err(Error::NotEmpty(root.to_owned()));
        }
        let mut folder = Self { root: root.to_owned(), ..self.clone() };
        folder.write(project, folder.changed_or_missing(project), progress)?;
        Ok(folder)
    }

    fn changed_or_missing(&self, project: &Project) -> Vec<Source> {
        let mut sources: BTreeSet<Source> = project.sources().into_iter().collect();
        sources.extend(self.saved.broken.keys().cloned());
        sources.retain(|source| !self.root.join(source.path()).exists());
        sources.extend(project.changes_from(&self.saved));
        sources.into_iter().collect()
    }

    /// Differs between folders, and after each save or accepted change. A rescan of another
    /// version is stale.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Makes every rescan so far stale. One that runs during a save finds its files in between.
    pub fn renew_version(&mut self) {
        self.version = next_version();
    }

    /// The files that are broken on disk, and whose last good versions only this value has.
    pub fn spoiled(&self) -> &BTreeSet<ProjectFile> {
        &self.spoiled
    }

    pub fn note_spoiled(&mut self, files: BTreeSet<ProjectFile>) {
        if self.spoiled != files {
            self.spoiled = files;
            self.renew_version();
        }
    }

    /// The files that a rescan found changed, added or removed.
    pub fn changes_in(&self, found: &Self) -> Vec<ProjectFile> {
        let sources: BTreeSet<&Source> =
            self.texts.keys().chain(found.texts.keys()).chain(self.saved.broken.keys()).collect();
        let changed = sources.into_iter().filter(|&source| {
            self.texts.get(source) != found.texts.get(source)
                || self.saved.broken.contains_key(source) != found.saved.broken.contains_key(source)
        });
        let icons = found.saved.changed_icons(&self.saved);
        changed.cloned().map(ProjectFile::Text).chain(icons).collect()
    }

    /// Takes note of a file as a rescan found it.
    pub fn accept(&mut self, found: &Self, file: &ProjectFile) {
        self.saved.take_file(&found.saved, file);
        if let ProjectFile::Text(source) = file {
            self.note_text(source, found.texts.get(source).cloned());
        }
        self.spoiled.remove(file);
        self.renew_version();
    }

    /// The same, and lets the next save replace the file even if it is broken.
    pub fn overrule(&mut self, found: &Self, file: &ProjectFile) {
        self.accept(found, file);
        if let ProjectFile::Text(source) = file {
            self.saved.broken.remove(source);
        }
    }

    /// Goes back to a time when a file held `text`, or was not there.
    pub(super) fn assume(&mut self, source: &Source, text: Option<&str>) {
        self.saved.replace_text(source, text);
        self.note_text(source, text.map(Arc::from));
    }

    /// The same for an icon, as it is in `earlier`.
    pub(super) fn assume_icon(&mut self, icon: &ProjectFile, earlier: &Project) {
        self.saved.take_file(earlier, icon);
    }

    fn note_text(&mut self, source: &Source, text: Option<Arc<str>>) {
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

    /// A file as it was last read or written.
    pub fn text(&self, source: &Source) -> &str {
        self.known_text(source).unwrap_or_default()
    }

    /// Writes the files that have changed, and no others. After a failure, all are as they were.
    pub fn save_with(&mut self, project: &Project, progress: &Progress) -> Result<(), Error> {
        let changed = project.changes_from(&self.saved);
        for source in &changed {
            let path = self.root.join(source.path());
            if self.saved.broken.contains_key(source) {
                return Err(Error::Unreadable(path));
            }
            // Renaming over it would succeed, and defeat a version control system's lock.
            if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
                return Err(Error::io("replace", path)(io::ErrorKind::PermissionDenied.into()));
            }
        }
        if self.root.join(Source::Settings.path()).exists() {
            return self.write(project, changed, progress);
        }
        // The folder has vanished, wholly or in part.
        self.write(project, self.changed_or_missing(project), progress)
    }

    /// Fails if another program has written one of these files, or an icon that `project` brings.
    fn refuse_overwriting<'a>(
        &self,
        project: &Project,
        sources: impl Iterator<Item = &'a Source>,
    ) -> Result<(), Error> {
        for source in sources {
            let path = self.root.join(source.path());
            let on_disk =
                file_swap::read_if_present(&path)?.map(|bytes| ron_text::decode(&bytes).0);
            let is_known = |text: &String| {
                self.texts.iter().any(|(held, known)| {
                    **known == **text && held.path().to_lowercase() == source.path().to_lowercase()
                })
            };
            if on_disk.is_some_and(|text| !is_known(&text)) {
                return Err(Error::ChangedOnDisk(path));
            }
        }
        for (file, icon) in project.icon_files.iter() {
            let (path, saved) = (self.root.join(file), self.saved.icon_files.get(file));
            let is_foreign = |bytes: Vec<u8>| {
                bytes != icon.bytes && saved.is_none_or(|saved| bytes != saved.bytes)
            };
            if saved != Some(icon) && file_swap::read_if_present(&path)?.is_some_and(is_foreign) {
                return Err(Error::ChangedOnDisk(path));
            }
        }
        Ok(())
    }

    #[cfg(test)]
    pub fn save(&mut self, project: &Project) -> Result<(), Error> {
        self.save_with(project, &Progress::default())
    }

    /// The files that saving would strip of comments other than their leading one.
    pub fn comments_at_risk(&self, project: &Project) -> Vec<Source> {
        let mut changed = project.changes_from(&self.saved);
        let kept = project.sources();
        // A file that goes while another comes may have been renamed.
        let adds = changed.iter().any(|source| self.known_text(source).is_none());
        changed.retain(|source| {
            (adds || kept.contains(source)) && Tokens::new(self.text(source)).has_other_comments()
        });
        changed
    }

    fn write(
        &mut self,
        project: &Project,
        sources: Vec<Source>,
        progress: &Progress,
    ) -> Result<(), Error> {
        self.renew_version();
        progress.begin("Preparing files", sources.len());
        let texts = sources.into_iter().map(|source| {
            progress.step()?;
            match self.known_text(&source).filter(|_| !project.differs(&self.saved, &source)) {
                Some(text) => Ok((Some(text.to_owned()), source)),
                None => Ok((project.text_of(&source)?, source)),
            }
        });
        let mut texts: Vec<(Option<String>, Source)> = texts.collect::<Result<_, Error>>()?;
        // A rename that changes only case removes the old name before it writes the new one.
        // All other removals come last, so that a crash leaves an asset twice rather than never.
        let folded: Vec<String> =
            texts.iter().map(|(_, source)| source.path().to_lowercase()).collect();
        texts.sort_by_cached_key(|(text, source)| {
            let is_recased =
                || folded.iter().filter(|&path| *path == source.path().to_lowercase()).count() > 1;
            text.as_ref().map_or_else(|| if is_recased() { 0 } else { 2 }, |_| 1)
        });

        let new_icons = project.icon_files.iter().filter(|&(path, file)| {
            let is_replaced = self.saved.icon_files.get(path).is_some_and(|saved| saved != file);
            is_replaced || !self.root.join(path).exists()
        });
        let mut changes: Vec<Change> =
            new_icons.map(|(path, file)| (path.clone(), Some(file.bytes.clone()))).collect();
        changes.extend(
            texts
                .iter()
                .map(|(text, source)| (source.path(), text.clone().map(String::into_bytes))),
        );
        let mut spoiled = self.spoiled.clone();
        spoiled.retain(|file| changes.iter().all(|(path, _)| *path != file.path()));
        file_swap::swap_in_if(&self.root, changes, Durability::Synced, progress, || {
            self.refuse_overwriting(project, texts.iter().map(|(_, source)| source))
        })?;

        self.spoiled = spoiled;
        for (text, source) in texts {
            self.note_text(&source, text.map(Arc::from));
        }
        self.saved = project.clone();
        Ok(())
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        let path = self.root.join(file);
        if !file_swap::is_inside(&self.root, &path)? {
            return Err(io::Error::other("it is a link that leads outside the project"));
        }
        file_swap::read_file(&path)
    }

    /// The project's files, `project.ron` first.
    fn list(&self) -> Result<Vec<Source>, Error> {
        let mut sources = Vec::new();
        for folder in [""].into_iter().chain(AssetKind::ALL.iter().map(|kind| kind.folder())) {
            let path = self.root.join(folder);
            if !path.is_dir() {
                continue;
            }
            for entry in path.read_dir().map_err(Error::io("list", &path))? {
                let entry = entry.map_err(Error::io("list", &path))?;
                if !entry.path().is_dir() {
                    sources.extend(source_of(folder, &entry.file_name().to_string_lossy()));
                }
            }
        }
        sources.sort();
        Ok(sources)
    }
}

/// Looks at the format alone, since a newer file may not parse.
fn refuse_newer_format(root: &Path, settings: &str) -> Result<(), Error> {
    match Tokens::new(settings).top_field("format") {
        Some(format) if format.parse::<f64>().is_ok_and(|format| format > f64::from(FORMAT)) => {
            Err(Error::NewerFormat(root.join(Source::Settings.path()), format.to_owned()))
        }
        _ => Ok(()),
    }
}
