//! Writing a project to its folder.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use adjutant_core::model::Source;

use super::Folder;
use crate::file_swap::{self, Durability, FileChange};
use crate::paths::fold_case;
use crate::{Error, Progress, Project, disk, journal, ron_text, text_keys};

impl Folder {
    /// Writes a whole project to a new or empty folder.
    pub fn create(root: &Path, project: &Project) -> Result<Self, Error> {
        Self::create_with(root, project, &Progress::default())
    }

    pub fn create_with(root: &Path, project: &Project, progress: &Progress) -> Result<Self, Error> {
        Self::empty(root).copy_to(root, project, progress)
    }

    /// Writes `project` to a new folder. Unedited files are copied as they are, even broken ones.
    pub fn copy_to(
        &self,
        root: &Path,
        project: &Project,
        progress: &Progress,
    ) -> Result<Self, Error> {
        journal::recover_if_needed(root, progress)?;
        // An attempt that failed may have left folders with nothing but hidden files.
        let is_shown =
            |it: &walkdir::DirEntry| !it.file_name().as_encoded_bytes().starts_with(b".");
        let shown = walkdir::WalkDir::new(root).min_depth(1).into_iter().filter_entry(is_shown);
        if shown.flatten().any(|entry| !entry.file_type().is_dir()) {
            return Err(Error::NotEmpty(root.to_owned()));
        }
        let keys = disk::read_if_present(&self.root.join(text_keys::FILE)).unwrap_or_default();
        let keys = keys.map(|bytes| (text_keys::FILE.to_owned(), Some(bytes)));
        let mut folder = Self { root: root.to_owned(), ..self.clone() };
        folder.write(project, folder.changed_or_missing(project), keys, progress)?;
        Ok(folder)
    }

    fn changed_or_missing(&self, project: &Project) -> Vec<Source> {
        let mut sources: BTreeSet<Source> = project.sources().into_iter().collect();
        sources.extend(self.saved.unreadable_files().cloned());
        sources.retain(|source| !self.root.join(project.path_of(source)).exists());
        sources.extend(project.changed_sources(&self.saved));
        sources.into_iter().collect()
    }

    /// Writes the files that have changed, and no others. After a failure, all are as they were.
    pub fn save_with(&mut self, project: &Project, progress: &Progress) -> Result<(), Error> {
        let changed = project.changed_sources(&self.saved);
        if let Some(source) = changed.iter().find(|it| self.saved.broken_files.contains_key(it)) {
            return Err(Error::Unreadable(self.root.join(self.saved.path_of(source))));
        }
        if self.root.join(Source::Settings.path()).exists() {
            return self.write(project, changed, None, progress);
        }
        // The folder has vanished, wholly or in part.
        self.write(project, self.changed_or_missing(project), None, progress)
    }

    #[cfg(test)]
    pub fn save(&mut self, project: &Project) -> Result<(), Error> {
        self.save_with(project, &Progress::default())
    }

    fn write(
        &mut self,
        project: &Project,
        sources: Vec<Source>,
        other: Option<FileChange>,
        progress: &Progress,
    ) -> Result<(), Error> {
        self.bump_version();
        progress.begin("Preparing files", sources.len());
        let mut texts = Vec::new();
        for source in sources {
            progress.step()?;
            let text = match self.known_text(&source) {
                Some(text) if !project.source_differs(&self.saved, &source) => {
                    Some(text.to_owned())
                }
                _ => project.file_text(&source)?,
            };
            texts.push((source, text));
        }

        let mut changes = Vec::from_iter(other);
        for (source, text) in &texts {
            let (old, new) = (self.saved.path_of(source), project.path_of(source));
            let is_left = self.texts.contains_key(source) && (text.is_none() || old != new);
            changes.extend(is_left.then_some((old, None)));
            changes.extend(text.clone().map(|text| (new, Some(text.into_bytes()))));
        }
        let paths: Vec<String> = changes.iter().map(|(path, _)| path.clone()).collect();
        let mut all = self.new_icons(project);
        all.append(&mut changes);
        let mut still_broken = self.broken_on_disk.clone();
        still_broken.retain(|file| all.iter().all(|(path, _)| *path != self.saved.file_path(file)));
        file_swap::write_atomically_if(&self.root, all, Durability::Synced, progress, || {
            self.require_unchanged_on_disk(project, &paths)
        })
        .map(drop)?;

        self.broken_on_disk = still_broken;
        for (source, text) in texts {
            self.set_known_text(&source, text.map(Arc::from));
        }
        self.saved = project.clone();
        Ok(())
    }

    fn new_icons(&self, project: &Project) -> Vec<FileChange> {
        let icons = project.icon_files.iter().filter_map(|(path, file)| {
            let is_replaced = self.saved.icon_files.get(path).is_some_and(|saved| saved != file);
            let path = disk::name_on_disk(&self.root, path);
            (is_replaced || !self.root.join(&path).exists())
                .then(|| (path, Some(file.bytes.clone())))
        });
        icons.collect()
    }

    /// Fails if another program has written one of these files, or an icon that `project` brings.
    fn require_unchanged_on_disk(&self, project: &Project, paths: &[String]) -> Result<(), Error> {
        let sources = self.texts.keys().filter(|source| !matches!(source, Source::Stray(_)));
        let known: HashMap<String, &Source> =
            sources.map(|source| (fold_case(&self.saved.path_of(source)), source)).collect();
        for file in paths {
            let is_known = |bytes: Vec<u8>| {
                let text = ron_text::decode(&bytes).0;
                let source = known.get(&fold_case(file));
                source.is_some_and(|it| self.text(it) == ron_text::normalized(&text))
            };
            if !disk::read_if_present(&self.root.join(file))?.is_none_or(is_known) {
                return Err(Error::ChangedOnDisk(self.root.join(file)));
            }
        }
        for (file, icon) in project.icon_files.iter() {
            let (path, saved) = (self.root.join(file), self.saved.icon_files.get(file));
            let is_foreign = |bytes: Vec<u8>| {
                bytes != icon.bytes && saved.is_none_or(|saved| bytes != saved.bytes)
            };
            if saved != Some(icon) && disk::read_if_present(&path)?.is_some_and(is_foreign) {
                return Err(Error::ChangedOnDisk(path));
            }
        }
        Ok(())
    }
}
