//! Where a project's files are. An asset may be in any folder within that of its kind.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use adjutant_core::model::{AssetKind, AssetRef, Choice, Source, id_error, limits};
use unicode_normalization::UnicodeNormalization;

use super::Project;

/// Converts a name to Unicode NFC, since macOS decomposes accents in file names.
pub fn to_nfc(name: &str) -> String {
    name.nfc().collect()
}

/// Returns a key that is equal for names that some file system treats as the same.
pub fn fold_case(name: &str) -> String {
    to_nfc(&name.to_lowercase())
}

/// Returns the kind whose folder a path starts with.
pub fn kind_at(path: &str) -> Option<AssetKind> {
    let top = path.split('/').next().unwrap_or(path);
    AssetKind::ALL.iter().copied().find(|kind| kind.folder().eq_ignore_ascii_case(top))
}

/// Returns the project file at a relative path. Hidden files and backups give `None`.
pub fn source_of(path: &str) -> Option<Source> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = without_suffix(name, ".ron").filter(|_| !name.starts_with(['.', '#', '~']))?;
    match kind_at(folder) {
        None if path == Source::Settings.path() => Some(Source::Settings),
        None => (folder.is_empty() && stem.eq_ignore_ascii_case("tags")).then_some(Source::Tags),
        Some(AssetKind::Tree) if let Some(tree) = without_suffix(stem, ".layout") => {
            Some(Source::Layout(to_nfc(tree).as_str().into()))
        }
        Some(kind) => Some(Source::Asset(kind.with_id(&to_nfc(stem)))),
    }
}

fn without_suffix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(stem)
}

/// A folder of assets. Its path is relative to the folder of its kind, whose own path is empty.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetFolder {
    pub kind: AssetKind,
    pub path: String,
}

impl AssetFolder {
    pub fn root(kind: AssetKind) -> Self {
        Self { kind, path: String::new() }
    }

    /// Returns the components of its path.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.path.split('/').filter(|name| !name.is_empty())
    }

    pub fn join(&self, more: &str) -> Self {
        let more = more.split(['/', '\\']).map(str::trim).filter(|name| !name.is_empty());
        Self { kind: self.kind, path: Vec::from_iter(self.names().chain(more)).join("/") }
    }

    pub fn parent(&self) -> Option<Self> {
        let path = self.path.rsplit_once('/').map_or("", |(path, _)| path);
        (!self.path.is_empty()).then(|| Self { kind: self.kind, path: path.to_owned() })
    }

    /// Returns this folder and each of its parents.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    /// Returns its new location when `from` is moved to `to`, if it is within `from`.
    pub fn moved(&self, from: &Self, to: &Self) -> Option<Self> {
        let is_within = self.ancestors().any(|it| it == *from);
        is_within.then(|| to.join(&self.path[from.path.len()..]))
    }

    /// Returns why this folder cannot be created, if it cannot.
    pub fn name_error(&self) -> Option<&'static str> {
        static TOO_DEEP: LazyLock<String> =
            LazyLock::new(|| format!("it is deeper than the limit of {}", limits::DEPTH));
        let is_deep = self.names().count() >= limits::DEPTH;
        self.names().find_map(id_error).or(is_deep.then(|| TOO_DEEP.as_str()))
    }

    /// Returns the path of a file in this folder, relative to the project's folder.
    pub fn path_of(&self, file: &str) -> String {
        let parts = [self.kind.folder()].into_iter().chain(self.names()).chain([file]);
        Vec::from_iter(parts).join("/")
    }
}

impl Project {
    /// Returns a file's path relative to the project's folder, with `/` on every system.
    pub fn path_of(&self, source: &Source) -> String {
        match (self.paths.get(source), source) {
            (Some(path), _) => path.to_string(),
            (None, Source::Layout(tree)) => {
                self.sibling_path(&AssetKind::Tree.with_id(tree), &format!("{tree}.layout.ron"))
            }
            (None, _) => source.path(),
        }
    }

    pub(super) fn sibling_path(&self, asset: &AssetRef, file: &str) -> String {
        let path = self.path_of(&Source::Asset(asset.clone()));
        format!("{}/{file}", path.rsplit_once('/').map_or("", |(folder, _)| folder))
    }

    /// Whether no file has been added, removed or moved since `earlier`.
    pub fn has_same_paths(&self, earlier: &Self) -> bool {
        self.paths == earlier.paths
    }

    pub fn folder_of(&self, asset: &AssetRef) -> AssetFolder {
        let path = self.paths.get(&Source::Asset(asset.clone()));
        let within = path.and_then(|path| path.split_once('/')?.1.rsplit_once('/'));
        AssetFolder { kind: asset.kind, path: within.map_or("", |(folder, _)| folder).to_owned() }
    }

    /// Returns every folder that contains an asset of this kind, at any depth.
    pub fn folders(&self, kind: AssetKind) -> BTreeSet<AssetFolder> {
        let folders = self.paths.keys().filter_map(|source| match source {
            Source::Asset(asset) if asset.kind == kind => Some(self.folder_of(asset)),
            _ => None,
        });
        let folders: BTreeSet<AssetFolder> = folders.chain([AssetFolder::root(kind)]).collect();
        folders.iter().flat_map(AssetFolder::ancestors).collect()
    }

    /// Moves an asset's file, and a tree's layout with it.
    pub fn move_asset(&mut self, asset: &AssetRef, to: &AssetFolder) {
        if self.folder_of(asset) != *to {
            let path = to.path_of(&format!("{}.ron", asset.id));
            self.paths.insert(Source::Asset(asset.clone()), Arc::new(path));
            if asset.kind == AssetKind::Tree {
                self.paths.remove(&Source::Layout(asset.id.as_str().into()));
            }
        }
    }

    /// Moves all the assets within a folder.
    pub fn move_folder(&mut self, from: &AssetFolder, to: &AssetFolder) {
        let assets =
            Vec::from_iter(self.ids(from.kind).into_iter().map(|id| from.kind.with_id(id)));
        for asset in assets {
            if let Some(folder) = self.folder_of(&asset).moved(from, to) {
                self.move_asset(&asset, &folder);
            }
        }
    }
}
