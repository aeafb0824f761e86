//! A project's folder: opening it, and saving what has changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::file_swap::{self, Change, Durability};
use super::read::source_of;
use super::ron_text::{self, Fault, Tokens};
use super::{Error, Project, icons};
use crate::model::{AssetKind, Choice, FORMAT, Source};

/// A folder, and the project that it held when it was last opened or saved.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    saved: Project,
    /// Each file as it was then.
    texts: BTreeMap<Source, String>,
}

impl Folder {
    /// Opens a project's folder, or the folder of a `project.ron`. It writes nothing. A file that
    /// cannot be read is noted as broken, and the rest opens.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let is_settings = path.is_file() && path.ends_with(Source::Settings.path());
        let root = match path.parent().filter(|_| is_settings) {
            Some(parent) if parent.as_os_str().is_empty() => Path::new("."),
            Some(parent) => parent,
            None => path,
        };
        if !root.join(Source::Settings.path()).is_file() {
            return Err(Error::NotAProject(root.to_owned()));
        }
        let mut folder =
            Self { root: root.to_owned(), saved: Project::default(), texts: BTreeMap::new() };
        for source in folder.list()? {
            let (text, fault) = match folder.read(&source.path()) {
                Ok(bytes) => ron_text::decode(&bytes),
                Err(error) => {
                    let message = format!("the file cannot be read: {error}");
                    (String::new(), Some(Fault::new(0, message, "repair or remove it")))
                }
            };
            if source == Source::Settings {
                refuse_newer_format(root, &text)?;
            }
            match fault {
                Some(fault) => folder.saved.mark_broken(&source, fault),
                None => folder.saved.read(&source, &text),
            }
            folder.texts.insert(source, text);
        }
        // The checker reports an icon that is not here.
        for path in folder.saved.icon_paths().into_iter().filter(|path| icons::is_safe_path(path)) {
            if let Ok(bytes) = folder.read(&path) {
                folder.saved.icon_files.insert(path, icons::IconFile::new(bytes));
            }
        }
        Ok(folder)
    }

    /// Writes a whole project to a new or empty folder.
    pub fn create(root: &Path, project: &Project) -> Result<Self, Error> {
        let is_hidden =
            |entry: &std::fs::DirEntry| entry.file_name().to_string_lossy().starts_with('.');
        if root.read_dir().is_ok_and(|entries| entries.flatten().any(|entry| !is_hidden(&entry))) {
            return Err(Error::NotEmpty(root.to_owned()));
        }
        let mut folder =
            Self { root: root.to_owned(), saved: Project::default(), texts: BTreeMap::new() };
        folder.write(project, project.sources())?;
        Ok(folder)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn project(&self) -> &Project {
        &self.saved
    }

    /// A file as it was last read or written.
    pub fn text(&self, source: &Source) -> &str {
        self.texts.get(source).map_or("", String::as_str)
    }

    /// Writes the files that have changed, and no others. After a failure, all are as they were.
    pub fn save(&mut self, project: &Project) -> Result<(), Error> {
        let changed = project.changes_from(&self.saved);
        for source in &changed {
            let path = self.root.join(source.path());
            if self.saved.broken.contains_key(source) {
                return Err(Error::Unreadable(path));
            }
            let on_disk =
                file_swap::read_if_present(&path)?.map(|bytes| ron_text::decode(&bytes).0);
            let is_known = |text: &String| {
                self.texts.iter().any(|(held, known)| {
                    known == text && held.path().to_lowercase() == source.path().to_lowercase()
                })
            };
            if on_disk.is_some_and(|text| !is_known(&text)) {
                return Err(Error::ChangedOnDisk(path));
            }
        }
        if self.root.join(Source::Settings.path()).exists() {
            return self.write(project, changed);
        }
        // The folder has vanished, so what has not changed is not there either.
        let mut everything = project.sources();
        everything.retain(|source| !self.saved.broken.contains_key(source));
        self.write(project, everything)
    }

    /// The files that saving would strip of comments other than their leading one.
    pub fn comments_at_risk(&self, project: &Project) -> Vec<Source> {
        let mut changed = project.changes_from(&self.saved);
        let kept = project.sources();
        changed.retain(|source| {
            kept.contains(source) && Tokens::new(self.text(source)).has_other_comments()
        });
        changed
    }

    fn write(&mut self, project: &Project, sources: Vec<Source>) -> Result<(), Error> {
        let texts = sources.into_iter().map(|source| Ok((project.text_of(&source)?, source)));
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
        file_swap::swap_in(&self.root, changes, Durability::Synced)?;

        for (text, source) in texts {
            match text {
                Some(text) => self.texts.insert(source, text),
                None => self.texts.remove(&source),
            };
        }
        self.saved = project.clone();
        Ok(())
    }

    fn read(&self, file: &str) -> std::io::Result<Vec<u8>> {
        let path = self.root.join(file);
        if !file_swap::is_inside(&self.root, &path)? {
            return Err(std::io::Error::other("it is a link that leads outside the project"));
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
