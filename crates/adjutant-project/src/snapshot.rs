//! A project with unsaved edits, as one file from which they can be recovered.
//!
//! The file is a line of JSON, and then the bytes of the icons that the line lists. It holds the
//! whole project, since the project's folder may be gone by the time that it is needed.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use adjutant_core::model::Source;
use serde::{Deserialize, Serialize};

use super::disk::is_plain_path;
use super::paths::source_of;
use super::{Error, Folder, Progress, Project, ProjectFile, icons};

const FORMAT: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Snapshot {
    format: u32,
    pub name: String,
    /// The project's folder. An unsaved copy of a sample has none.
    pub root: Option<PathBuf>,
    seconds_since_1970: u64,
    texts: BTreeMap<String, String>,
    /// Each edited file, with the text that the edits started from, if it had one.
    edited: BTreeMap<String, Option<String>>,
    /// Each file that was broken on disk, with its last good text unless it is an icon.
    #[serde(default, rename = "spoiled")]
    broken: BTreeMap<String, Option<String>>,
    /// The captions of the unsaved files, to show to the designer.
    #[serde(default)]
    pub captions: Vec<String>,
    icons: Vec<IconEntry>,
    /// The version that `texts` holds, and the icons' bytes.
    #[serde(skip)]
    project: Project,
}

#[derive(Clone, Serialize, Deserialize)]
struct IconEntry {
    path: String,
    length: usize,
    is_edited: bool,
}

/// What the edits in a snapshot were made to.
pub enum EditBase {
    Folder(Folder),
    /// A sample, or an empty project in place of a folder that is gone.
    Unsaved(Project),
}

impl Snapshot {
    /// Updates to a newer version. Only the files that have changed since the last are printed.
    pub fn update(&mut self, project: &Project, base: &EditBase) -> Result<(), Error> {
        let stale = if self.texts.is_empty() {
            project.sources()
        } else {
            project.changed_sources(&self.project)
        };
        let mut texts = self.texts.clone();
        for source in stale {
            texts.remove(&self.project.path_of(&source));
            texts.extend(project.file_text(&source)?.map(|text| (project.path_of(&source), text)));
        }
        self.texts = texts;
        self.project = project.clone();

        let (base, folder) = match base {
            EditBase::Folder(folder) => (folder.project(), Some(folder)),
            EditBase::Unsaved(base) => (base, None),
        };
        let broken = || folder.into_iter().flat_map(Folder::broken_on_disk);
        self.captions = project.unsaved_captions(base, broken());
        (self.edited, self.broken) = Default::default();
        for source in project.changed_sources(base) {
            let text = match folder {
                Some(folder) => folder.known_text(&source).map(str::to_owned),
                None => base.file_text(&source)?,
            };
            self.edited.insert(base.path_of(&source), text);
        }
        for file in broken() {
            let text = match file {
                ProjectFile::Text(source) => folder.and_then(|folder| folder.known_text(source)),
                ProjectFile::Icon(_) => None,
            };
            self.broken.insert(base.file_path(file), text.map(str::to_owned));
        }
        let entries = project.icon_files.iter().map(|(path, file)| IconEntry {
            path: path.clone(),
            length: file.bytes.len(),
            is_edited: base.icon_files.get(path) != Some(file),
        });
        self.icons = entries.collect();
        self.format = FORMAT;
        self.name.clone_from(&project.settings.name);
        // JSON holds only Unicode. Edits in a folder with any other name come back as a copy.
        let root = folder.and_then(|folder| std::path::absolute(folder.root()).ok());
        self.root = root.filter(|root| root.to_str().is_some());
        self.seconds_since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Ok(())
    }

    pub fn write(&self, mut out: impl io::Write) -> io::Result<()> {
        let mut line = serde_json::to_vec(self)?;
        line.push(b'\n');
        out.write_all(&line)?;
        self.project.icon_files.values().try_for_each(|file| out.write_all(&file.bytes))
    }

    /// Returns `None` for a file that is damaged, or of another format.
    pub fn read(path: &Path) -> Option<Self> {
        let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
        let (line, mut rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
        let mut snapshot: Self = serde_json::from_slice(line).ok()?;
        for entry in &snapshot.icons {
            let file = icons::IconFile::new(rest.split_off(..entry.length)?.to_vec());
            if icons::is_safe_path(&entry.path) {
                snapshot.project.icon_files.insert(entry.path.clone(), file);
            }
        }
        (snapshot.format == FORMAT).then_some(snapshot)
    }

    pub fn age(&self) -> Duration {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        now.saturating_sub(Duration::from_secs(self.seconds_since_1970))
    }

    /// Returns the project with its edits, and their base. Unedited files come from the folder as
    /// it is now, unless they are still broken there. If an edited file has also changed on disk,
    /// the next rescan finds that.
    pub fn restore(&self, progress: &Progress) -> Result<(Project, EditBase), Error> {
        let mut whole = self.project.clone();
        progress.begin("Reading the edits", self.texts.len());
        for (source, path, text) in by_source(&self.texts) {
            progress.step()?;
            whole.read_at(&source, path, text);
        }
        let icons = self.icons.iter().filter(|entry| entry.is_edited);
        let icons = icons.map(|entry| ProjectFile::Icon(entry.path.clone()));
        let mut folder = match self.root.as_ref().map(|root| Folder::open_with(root, progress)) {
            Some(Ok(folder)) => folder,
            Some(Err(Error::Cancelled)) => return Err(Error::Cancelled),
            Some(Err(_)) => return Ok((whole, EditBase::Unsaved(Project::default()))),
            None => {
                let mut base = whole.clone();
                icons.for_each(|icon| base.copy_file_from(&Project::default(), &icon));
                for (source, path, text) in by_source(&self.edited) {
                    base.replace_text(&source, path, text.as_deref());
                }
                return Ok((whole, EditBase::Unsaved(base)));
            }
        };
        self.restore_broken_files(&mut folder);
        let mut project = folder.project().clone();
        icons.for_each(|icon| project.copy_file_from(&whole, &icon));
        for (source, path, text) in by_source(&self.edited) {
            folder.set_saved_text(&source, path, text.as_deref());
            project.copy_file_from(&whole, &ProjectFile::Text(source));
        }
        // An edit may use an icon that no saved command names, which opening does not load.
        for path in project.icon_paths() {
            if !project.icon_files.contains_key(&path) && whole.icon_files.contains_key(&path) {
                project.copy_file_from(&whole, &ProjectFile::Icon(path));
            }
        }
        Ok((project, EditBase::Folder(folder)))
    }

    /// Gives `folder` the last good versions of the files that nobody has repaired since.
    fn restore_broken_files(&self, folder: &mut Folder) {
        let mut broken = BTreeSet::new();
        for (source, path, text) in by_source(&self.broken) {
            if folder.project().broken_files.contains_key(&source) {
                folder.set_saved_text(&source, path, text.as_deref());
                broken.insert(ProjectFile::Text(source));
            }
        }
        let icons = self.icons.iter().filter(|entry| self.broken.contains_key(&entry.path));
        for icon in icons.map(|entry| ProjectFile::Icon(entry.path.clone())) {
            if folder.project().read_error(&icon).is_some() {
                folder.set_saved_icon(&icon, &self.project);
                broken.insert(icon);
            }
        }
        folder.set_broken_on_disk(broken);
    }
}

fn by_source<T>(files: &BTreeMap<String, T>) -> impl Iterator<Item = (Source, &str, &T)> {
    // A save would write to these paths, so they must stay inside the folder.
    let files = files.iter().filter(|(path, _)| is_plain_path(path));
    files.filter_map(|(path, value)| Some((source_of(path)?, path.as_str(), value)))
}
