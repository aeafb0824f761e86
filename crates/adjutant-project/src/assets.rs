//! A whole project, as one value that is cheap to clone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{
    Action, ActionId, AssetKind, AssetRef, Assets, Choice, Command, CommandId, Layout, Map, MapId,
    NameKind, Place, Problem, Scenario, ScenarioId, Settings, Source, TagDeclaration, TaskType,
    TaskTypeId, Tree, TreeId, capitalized, id_error, id_to_title, unique_name,
};

use super::Kinds;
use super::original::Original;
use super::paths::{fold_case, to_nfc};

/// Everything in a project's folder. A clone shares every asset until one is changed.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub settings: Arc<Settings>,
    pub tags: Arc<Vec<TagDeclaration>>,
    pub commands: Assets<CommandId, Command>,
    pub trees: Assets<TreeId, Tree>,
    pub kinds: Kinds,
    pub task_types: Assets<TaskTypeId, TaskType>,
    pub actions: Assets<ActionId, Action>,
    pub maps: Assets<MapId, Map>,
    pub scenarios: Assets<ScenarioId, Scenario>,
    pub layouts: Assets<TreeId, Layout>,
    /// The icon files that commands name, by their path from the project's folder.
    pub icon_files: Assets<String, super::icons::IconFile>,
    /// Where each file was found, or has been moved to.
    pub(super) paths: Assets<Source, String>,
    pub(super) originals: Assets<Source, Original>,
    /// The files that could not be read or are ignored, each with the reason.
    pub broken_files: BTreeMap<Source, Problem>,
}

/// Formatting and comments are not compared.
impl PartialEq for Project {
    fn eq(&self, other: &Self) -> bool {
        self.changed_files(other).is_empty() && self.broken_files == other.broken_files
    }
}

/// Runs the same code on the assets of a kind that is known only at run time.
macro_rules! with_assets {
    ($kind:expr, $($assets:ident = $project:expr),+ => $body:expr) => {
        $crate::assets::with_assets!(@match $kind, [$($assets = $project),+], $body,
            Command commands, Tree trees, ActorKind kinds, TaskType task_types, Action actions,
            Map maps, Scenario scenarios)
    };
    (@match $kind:expr, $bindings:tt, $body:expr, $($variant:ident $field:ident),+) => {
        match $kind {
            $(adjutant_core::model::AssetKind::$variant => {
                $crate::assets::with_assets!(@bind $bindings, $field);
                $body
            })+
        }
    };
    (@bind [$($assets:ident = $project:expr),+], $field:ident) => {
        $(let $crate::Project { $field: $assets, .. } = $project;)+
    };
}
pub(super) use with_assets;

impl Project {
    pub fn ids(&self, kind: AssetKind) -> Vec<&str> {
        with_assets!(kind, assets = self => assets.keys().map(|id| &**id).collect())
    }

    pub fn contains(&self, asset: &AssetRef) -> bool {
        with_assets!(asset.kind, assets = self => assets.contains_key(asset.id.as_str()))
    }

    /// Returns the error for a reference to an asset that the project lacks.
    pub(super) fn unknown_asset(&self, place: Place, kind: AssetKind, id: &str) -> Problem {
        Problem::unknown(place, NameKind::Asset(kind), id, self.ids(kind))
    }

    /// Every file that the project can write.
    pub fn sources(&self) -> Vec<Source> {
        let assets = AssetKind::ALL.iter().flat_map(|&kind| {
            self.ids(kind).into_iter().map(move |id| Source::Asset(kind.with_id(id)))
        });
        let layouts = self.layouts.keys().cloned().map(Source::Layout);
        [Source::Settings, Source::Tags].into_iter().chain(assets).chain(layouts).collect()
    }

    /// Returns the project's own files that could not be read.
    pub fn unreadable_files(&self) -> impl Iterator<Item = &Source> {
        self.broken_files.keys().filter(|source| !matches!(source, Source::Stray(_)))
    }

    /// Whether a file would differ between the two projects, has moved, or is in only one.
    pub fn source_differs(&self, other: &Self, source: &Source) -> bool {
        self.value_differs(other, source) || self.has_moved(other, source)
    }

    fn has_moved(&self, other: &Self, source: &Source) -> bool {
        let exists = match source {
            Source::Settings | Source::Tags | Source::Stray(_) => false,
            Source::Layout(tree) => self.layouts.contains_key(tree),
            Source::Asset(asset) => self.contains(asset),
        };
        exists && self.path_of(source) != other.path_of(source)
    }

    fn value_differs(&self, other: &Self, source: &Source) -> bool {
        fn differ<T: PartialEq>(ours: Option<&Arc<T>>, theirs: Option<&Arc<T>>) -> bool {
            !ours.zip(theirs).is_some_and(|(a, b)| Arc::ptr_eq(a, b)) && ours != theirs
        }
        match source {
            Source::Settings => differ(Some(&self.settings), Some(&other.settings)),
            Source::Tags => differ(Some(&self.tags), Some(&other.tags)),
            Source::Stray(_) => false,
            Source::Layout(tree) => differ(self.layouts.get(tree), other.layouts.get(tree)),
            Source::Asset(AssetRef { kind, id }) => {
                with_assets!(kind, ours = self, theirs = other => {
                    differ(ours.get(id.as_str()), theirs.get(id.as_str()))
                })
            }
        }
    }

    /// Returns the files that differ from `earlier`'s, including removed ones.
    pub fn changed_sources(&self, earlier: &Self) -> Vec<Source> {
        let singles = [Source::Settings, Source::Tags].into_iter();
        let mut sources: Vec<Source> =
            singles.filter(|source| self.source_differs(earlier, source)).collect();
        for &kind in AssetKind::ALL {
            with_assets!(kind, ours = self, theirs = earlier => {
                sources.extend(ours.changed_ids(theirs).into_iter().map(|id| Source::Asset(kind.with_id(id))));
            });
        }
        let layouts = self.layouts.changed_ids(&earlier.layouts);
        sources.extend(layouts.into_iter().cloned().map(Source::Layout));
        let mut moved = BTreeSet::new();
        for source in self.paths.unshared_ids(&earlier.paths) {
            match source {
                // A layout with no path of its own follows its tree.
                Source::Asset(asset) => moved.extend(files_of(asset)),
                other => _ = moved.insert(other.clone()),
            }
        }
        moved.retain(|it| self.has_moved(earlier, it) && !self.value_differs(earlier, it));
        sources.extend(moved);
        sources
    }

    /// Reuses `earlier`'s `Arc` for each asset that is still equal, as most are after a rename.
    pub fn share_unchanged(&mut self, earlier: &Self) {
        fn share<Id: Ord + Clone, T: PartialEq>(ours: &mut Assets<Id, T>, theirs: &Assets<Id, T>) {
            let unshared = ours.unshared_ids(theirs);
            let equal = theirs
                .subset(unshared.iter().copied().filter(|&id| ours.get(id) == theirs.get(id)));
            if equal.len() == unshared.len() {
                *ours = theirs.clone();
            } else {
                ours.extend(equal.iter().map(|(id, asset)| (id.clone(), Arc::clone(asset))));
            }
        }
        for &kind in AssetKind::ALL {
            with_assets!(kind, ours = &mut *self, theirs = earlier => share(ours, theirs));
        }
        if self.settings == earlier.settings {
            self.settings = Arc::clone(&earlier.settings);
        }
        if !Arc::ptr_eq(&self.tags, &earlier.tags) && self.tags == earlier.tags {
            self.tags = Arc::clone(&earlier.tags);
        }
    }

    /// Returns why a new asset cannot have this id. `own`, its current id, does not count as taken.
    pub fn new_id_error(
        &self,
        kind: AssetKind,
        id: &str,
        own: Option<&str>,
    ) -> Option<&'static str> {
        let broken = self.broken_files.keys().filter_map(|source| match source {
            Source::Asset(asset) if asset.kind == kind => Some(asset.id.as_str()),
            _ => None,
        });
        let mut others =
            self.ids(kind).into_iter().chain(broken).filter(|&other| Some(other) != own);
        let wanted = fold_case(id);
        let is_taken = others.any(|other| fold_case(other) == wanted);
        id_error_for_kind(kind, id).or(is_taken.then_some(ID_TAKEN))
    }

    /// Returns an unused id based on a name that a designer typed.
    pub fn free_id(&self, kind: AssetKind, name: &str) -> String {
        let id = slug(name, kind.label());
        unique_name(&id, '_', |id| self.new_id_error(kind, id, None).is_some())
    }

    /// Copies an asset, with its layout and its comments, to a free id in the same folder.
    pub fn copy(&mut self, asset: &AssetRef, new_id: &str) {
        with_assets!(asset.kind, assets = self => {
            if let Some(copy) = assets.get(asset.id.as_str()).cloned() {
                assets.insert(new_id.into(), copy);
            }
        });
        if asset.kind == AssetKind::Tree
            && let Some(layout) = self.layouts.get(asset.id.as_str()).cloned()
        {
            self.layouts.insert(new_id.into(), layout);
        }
        let copy = asset.kind.with_id(new_id);
        for (from, to) in files_of(asset).zip(files_of(&copy)) {
            let original = self.originals.get(&from).cloned();
            self.originals.extend(original.map(|original| (to, original)));
        }
        let path = self.sibling_path(asset, &format!("{new_id}.ron"));
        self.paths.insert(Source::Asset(copy), Arc::new(path));
    }

    pub fn remove(&mut self, asset: &AssetRef) {
        with_assets!(asset.kind, assets = self => _ = assets.remove(asset.id.as_str()));
        if asset.kind == AssetKind::Tree {
            self.layouts.remove(asset.id.as_str());
        }
        for source in files_of(asset) {
            self.originals.remove(&source);
            self.paths.remove(&source);
        }
    }

    /// Returns the name that lists show: the asset's own name, or else its id in words.
    pub fn title(&self, asset: &AssetRef) -> String {
        let id = asset.id.as_str();
        let name = match asset.kind {
            // A tree goes by the name of the command with its id.
            AssetKind::Command | AssetKind::Tree => {
                self.commands.get(id).and_then(|command| command.name.as_deref())
            }
            AssetKind::ActorKind => self.kinds.get(id).and_then(|kind| kind.name.as_deref()),
            AssetKind::TaskType => self.task_types.get(id).map(|task| task.name.as_str()),
            AssetKind::Action => self.actions.get(id).map(|action| action.name.as_str()),
            AssetKind::Map | AssetKind::Scenario => None,
        };
        let name = name.filter(|name| !name.trim().is_empty());
        let is_blueprint = asset.kind == AssetKind::ActorKind
            && self.kinds.flat().get(id).is_some_and(|it| it.blueprint);
        match name {
            // A blueprint is named for what it will be.
            Some(name) if is_blueprint => format!("{name} (blueprint)"),
            Some(name) => name.to_owned(),
            None => id_to_title(id),
        }
    }

    pub fn title_of(&self, source: &Source) -> String {
        match source {
            Source::Asset(asset) => self.title(asset),
            other => self.caption(other),
        }
    }

    /// Returns a file's kind and title, such as "Command Attack", for lists that mix kinds.
    pub fn caption(&self, source: &Source) -> String {
        match source {
            Source::Settings => "Project settings".to_owned(),
            Source::Tags => "Tags".to_owned(),
            Source::Stray(path) => path.clone(),
            Source::Asset(asset) => {
                format!("{} {}", capitalized(asset.kind.label()), self.title(asset))
            }
            Source::Layout(tree) => {
                format!("Layout of {}", self.title(&AssetKind::Tree.with_id(tree)))
            }
        }
    }
}

/// Returns an asset's file and, for a tree, its layout file.
fn files_of(asset: &AssetRef) -> impl Iterator<Item = Source> + use<> {
    let layout = (asset.kind == AssetKind::Tree).then(|| Source::Layout(asset.id.as_str().into()));
    [Source::Asset(asset.clone())].into_iter().chain(layout)
}

const ID_TAKEN: &str = "it is taken, and ids ignore case";

/// Returns why no asset of this kind can have this id, regardless of the rest of the project.
pub(super) fn id_error_for_kind(kind: AssetKind, id: &str) -> Option<&'static str> {
    let is_built_in = kind == AssetKind::Action && Builtin::reserved(id).is_some();
    id_error(id).or(is_built_in.then_some(ID_TAKEN))
}

/// Returns a file stem based on `name`, or on `fallback` if `name` gives no valid one.
pub fn slug(name: &str, fallback: &str) -> String {
    let name = to_nfc(name);
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String =
        words.collect::<Vec<_>>().join("_").to_lowercase().chars().take(40).collect();
    if id_error(&stem).is_some() { fallback.replace(' ', "_") } else { stem }
}
