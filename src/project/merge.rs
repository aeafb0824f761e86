//! Comparing versions of a project file by file, and moving files between them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::assets::with_assets;
use super::{Project, icons};
use crate::model::Source;

/// Any file that a project holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProjectFile {
    Text(Source),
    /// By its path from the project's folder.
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
            ProjectFile::Text(source) => self.differs(other, source),
            ProjectFile::Icon(path) => self.icon_files.get(path) != other.icon_files.get(path),
        }
    }

    /// The same as [`Self::caption`], for any file.
    pub fn file_caption(&self, file: &ProjectFile) -> String {
        match file {
            ProjectFile::Text(source) => self.caption(source),
            ProjectFile::Icon(path) => format!("Icon {}", path.rsplit('/').next().unwrap_or(path)),
        }
    }

    /// The captions of all that only this value holds: its changes from `earlier`, and the files
    /// that are `spoiled` on disk.
    pub fn captions_at_risk<'a>(
        &self,
        earlier: &Self,
        spoiled: impl Iterator<Item = &'a ProjectFile>,
    ) -> Vec<String> {
        let changed = self.changes_from(earlier).into_iter().map(|source| match &source {
            Source::Asset(asset) if !self.contains(asset) => {
                format!("{} (removed)", earlier.caption(&source))
            }
            _ => self.caption(&source),
        });
        let spoiled = spoiled.filter(|file| !self.file_differs(earlier, file));
        let spoiled = spoiled.map(|file| format!("{} (broken on disk)", self.file_caption(file)));
        changed.chain(spoiled).collect()
    }

    /// Whether it has anything in that file.
    pub fn holds(&self, file: &ProjectFile) -> bool {
        self.file_differs(&Self::default(), file)
    }

    /// The files that differ from `earlier`'s, icons too.
    pub fn changed_files(&self, earlier: &Self) -> Vec<ProjectFile> {
        let texts = self.changes_from(earlier).into_iter().map(ProjectFile::Text);
        texts.chain(self.changed_icons(earlier)).collect()
    }

    pub(super) fn changed_icons(&self, earlier: &Self) -> Vec<ProjectFile> {
        let paths: BTreeSet<&String> =
            self.icon_files.keys().chain(earlier.icon_files.keys()).collect();
        let files = paths.into_iter().cloned().map(ProjectFile::Icon);
        files.filter(|file| self.file_differs(earlier, file)).collect()
    }

    /// Why a file that is there could not be read, if it could not.
    pub fn damage(&self, file: &ProjectFile) -> Option<String> {
        match file {
            ProjectFile::Text(source) => Some(self.broken.get(source)?.message.clone()),
            ProjectFile::Icon(path) => {
                self.icon_files.get(path).and_then(|_| icons::fault(self, path))
            }
        }
    }

    /// Makes one file what it is in `other`, where it may be missing or broken.
    pub fn take_file(&mut self, other: &Self, file: &ProjectFile) {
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
        copy!(self.broken, other.broken, source);
    }

    /// Has a file keep the comments and the layout that it has in `other`.
    pub fn take_spelling(&mut self, other: &Self, source: &Source) {
        let original = other.originals.get(source).filter(|_| self.originals.contains_key(source));
        self.originals.extend(original.map(|original| (source.clone(), Arc::clone(original))));
    }

    /// Makes the file at `path` what `text` says, or removes it.
    pub(super) fn replace_text(&mut self, source: &Source, path: &str, text: Option<&str>) {
        self.take_file(&Self::default(), &ProjectFile::Text(source.clone()));
        if let Some(text) = text {
            self.read_at(source, path, text);
        }
    }
}
