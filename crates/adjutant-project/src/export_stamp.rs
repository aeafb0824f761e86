//! Telling, without opening a project, that exporting it again would change nothing.

use std::path::Path;

use adjutant_core::model::{AssetKind, Choice};
use adjutant_core::runtime::pack_file::{MANIFEST, TEXTS};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::folder::Fingerprint;
use super::journal::JOURNAL_FILE;
use super::{Exported, Folder, disk, text_keys};

/// A smaller pack is quick to export anyway. It is also written so quickly that an edit which
/// follows at once could leave a file's time as it was.
pub const MIN_FILES: usize = 1_000;

/// What an export read and wrote.
#[derive(Serialize, Deserialize)]
pub struct ExportStamp {
    /// The number of files in the pack.
    pub files: usize,
    /// The project's icon files, which only parsing it would find.
    icons: Vec<String>,
    project: Fingerprint,
    pack: Fingerprint,
}

impl ExportStamp {
    /// Stamps an export of `folder`, if it is large enough to gain by it.
    pub fn new(folder: &Folder, exported: &Exported) -> Option<Self> {
        let (files, pack) = (exported.files, exported.fingerprint?);
        let icons = folder.project().icon_files.keys().cloned().collect();
        Some(Self { files, icons, project: folder.fingerprint()?, pack })
    }

    /// Returns whether the project and the pack are as they were.
    pub fn is_current(&self, project: &Path, out: &Path) -> bool {
        let folder = Folder::from_path(project);
        folder.fingerprint_on_disk(&self.icons) == Some(self.project)
            && pack_fingerprint(folder.root(), out) == Some(self.pack)
    }
}

/// Covers the program, the paths, the text keys, and the size and time of each file of the pack.
pub fn pack_fingerprint(root: &Path, out: &Path) -> Option<Fingerprint> {
    if [root, out].iter().any(|folder| folder.join(JOURNAL_FILE).exists()) {
        return None;
    }
    let folders = AssetKind::ALL.iter().map(|kind| kind.folder()).chain(["icons", TEXTS]);
    let places = folders.map(|name| out.join(name)).filter(|path| path.exists());
    let entries = places.chain([std::env::current_exe().ok()?]);
    let entries = entries.flat_map(|path| WalkDir::new(path).follow_links(true));
    let times = Fingerprint::of(entries.map(|entry| {
        let entry = entry.ok()?;
        let metadata = entry.metadata().ok()?;
        Some((entry.into_path().into_os_string(), metadata.len(), metadata.modified().ok()?))
    }))?;
    // Each export changes the manifest's time.
    let manifest = disk::read_file(&out.join(MANIFEST)).ok()?;
    let keys = disk::read_if_present(&root.join(text_keys::FILE)).ok()?;
    Fingerprint::of([Some((times, manifest, keys, root, disk::real_path(out).ok()?))])
}
