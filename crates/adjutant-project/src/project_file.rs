//! Comparing versions of a project file by file, and moving files between them.

use std::collections::BTreeSet;
use std::sync::Arc;

use adjutant_core::model::Source;

use super::assets::with_assets;
use super::{Project, icons};

/// Any file that a project holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProjectFile {
    Text(Source),
    /// An icon, by its path from the project's folder.
    Icon(String),
}

impl Project {
    pub fn file_path(&self, file: &ProjectFile) -> String {
        match file {
            ProjectFile::Text(source) => self.path_of(source),
            ProjectFile::Icon(path) => path.clone(),
        }
    }

    pub fn file_differs(&self, other: &Self, file: &ProjectFile) -> bool {
        match file {
            ProjectFile::Text(source) => self.source_differs(other, source),
            ProjectFile::Icon(path) => self.icon_files.get(path) != other.icon_files.get(path),
        }
    }

    /// Like [`Self::caption`], but also for icons.
    pub fn file_caption(&self, file: &ProjectFile) -> String {
        match file {
            ProjectFile::Text(source) => self.caption(source),
            ProjectFile::Icon(path) => format!("Icon {}", path.rsplit('/').next().unwrap_or(path)),
        }
    }

    /// Returns the captions of the files that exist only in memory: the changes from `earlier`,
    /// and the files that are broken on disk.
    pub fn unsaved_captions<'a>(
        &self,
        earlier: &Self,
        broken: impl Iterator<Item = &'a ProjectFile>,
    ) -> Vec<String> {
        let changed = self.changed_sources(earlier).into_iter().map(|source| match &source {
            Source::Asset(asset) if !self.contains(asset) => {
                format!("{} (removed)", earlier.caption(&source))
            }
            _ => self.caption(&source),
        });
        let broken = broken.filter(|file| !self.file_differs(earlier, file));
        let broken = broken.map(|file| format!("{} (broken on disk)", self.file_caption(file)));
        changed.chain(broken).collect()
    }

    pub fn has_file(&self, file: &ProjectFile) -> bool {
        self.file_differs(&Self::default(), file)
    }

    /// Returns the files that differ from `earlier`'s, including icons.
    pub fn changed_files(&self, earlier: &Self) -> Vec<ProjectFile> {
        let texts = self.changed_sources(earlier).into_iter().map(ProjectFile::Text);
        texts.chain(self.changed_icons(earlier)).collect()
    }

    pub(super) fn changed_icons(&self, earlier: &Self) -> Vec<ProjectFile> {
        let paths: BTreeSet<&String> =
            self.icon_files.keys().chain(earlier.icon_files.keys()).collect();
        let files = paths.into_iter().cloned().map(ProjectFile::Icon);
        files.filter(|file| self.file_differs(earlier, file)).collect()
    }

    /// Returns why an existing file could not be read.
    pub fn read_error(&self, file: &ProjectFile) -> Option<String> {
        match file {
            ProjectFile::Text(source) => Some(self.broken_files.get(source)?.message.clone()),
            ProjectFile::Icon(path) => {
                self.icon_files.get(path).and_then(|_| icons::file_error(self, path))
            }
        }
    }

    /// Makes one file what it is in `other`, where it may be missing or broken.
    pub fn copy_file_from(&mut self, other: &Self, file: &ProjectFile) {
        macro_rules! copy {
            ($ours:expr, $theirs:expr, $key:expr) => {
                match $theirs.get_key_value($key) {
                    Some((key, value)) => _ = $ours.insert(key.clone(), value.clone()),
                    None => _ = $ours.remove($key),
                }
            };
        }
        let source = match file {
            ProjectFile::Icon(path) => return copy!(self.icon_files, other.icon_files, path),
            ProjectFile::Text(source) => source,
        };
        match source {
            Source::Settings => self.settings = Arc::clone(&other.settings),
            Source::Tags => self.tags = Arc::clone(&other.tags),
            Source::Stray(_) => {}
            Source::Layout(tree) => copy!(self.layouts, other.layouts, tree),
            Source::Asset(asset) => with_assets!(asset.kind, ours = &mut *self, theirs = other => {
                copy!(ours, theirs, asset.id.as_str());
            }),
        }
        copy!(self.originals, other.originals, source);
        copy!(self.paths, other.paths, source);
        copy!(self.broken_files, other.broken_files, source);
    }

    /// Gives a file the comments and the formatting that it has in `other`.
    pub fn copy_formatting_from(&mut self, other: &Self, source: &Source) {
        let original = other.originals.get(source).filter(|_| self.originals.contains_key(source));
        self.originals.extend(original.map(|original| (source.clone(), Arc::clone(original))));
    }

    /// Replaces the file at `path` with what `text` parses to, or removes it.
    pub(super) fn replace_text(&mut self, source: &Source, path: &str, text: Option<&str>) {
        self.copy_file_from(&Self::default(), &ProjectFile::Text(source.clone()));
        if let Some(text) = text {
            self.read_at(source, path, text);
        }
    }
}
