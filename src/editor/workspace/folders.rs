//! Asset folders. As in version control, a folder exists on disk only while it contains a file.

use std::collections::BTreeSet;

use adjutant_core::model::{AssetKind, AssetRef};
use adjutant_project::AssetFolder;

use super::Workspace;

/// The action that the folder dialog performs.
pub enum FolderAction {
    /// Creates a subfolder of this folder.
    Create(AssetFolder),
    Rename(AssetFolder),
    Move(AssetRef),
}

impl Workspace {
    /// Returns an asset kind's top folder and all its subfolders.
    pub fn folders(&self, kind: AssetKind) -> BTreeSet<AssetFolder> {
        let new =
            self.new_folders.iter().filter(|it| it.kind == kind).flat_map(AssetFolder::ancestors);
        self.document.project().folders(kind).into_iter().chain(new).collect()
    }

    pub fn move_asset(&mut self, asset: &AssetRef, to: &AssetFolder) {
        let label = format!("Move {}", self.document.project().title(asset));
        self.document.edit(&label, |project| project.move_asset(asset, to));
    }

    pub fn rename_folder(&mut self, from: &AssetFolder, to: &AssetFolder) {
        let label = format!("Rename the folder {}", from.path);
        self.document.edit(&label, |project| project.move_folder(from, to));
        let renamed = |folder: AssetFolder| folder.moved(from, to).unwrap_or(folder);
        self.new_folders = std::mem::take(&mut self.new_folders).into_iter().map(renamed).collect();
    }

    /// Removes a folder, which must hold no assets.
    pub fn remove_folder(&mut self, folder: &AssetFolder) {
        self.new_folders.retain(|it| it.ancestors().all(|ancestor| ancestor != *folder));
        self.new_folders.extend(folder.parent());
    }
}
