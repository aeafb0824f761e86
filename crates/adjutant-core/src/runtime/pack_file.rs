//! The format of a pack's files, and the code that reads them.
//!
//! By default `ron` limits nesting. So a tree's nodes are written as a list, and the deep parts of
//! an expression move to a table in `pack.ron`.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::checksum::{ChecksumHeader, checksum};
use super::dyn_serde::DynSerde;
use super::pack::icon_path;
use super::{Pack, compile};
use crate::model::{
    AssetKind, Assets, BehaviorNode, Choice, Content, Expr, IconState, Node, Settings, State,
    TagDeclaration, TextKeys, Tree, TreeOf, Walk, id_error, limits,
};

/// Raise this when an earlier version could not read what this one exports.
pub const PACK_FORMAT: u32 = 4;

pub const MANIFEST: &str = "pack.ron";
/// The title in the manifest's checksum header.
pub const HEADER_TITLE: &str = "Adjutant pack";
pub const TEXTS: &str = "texts.ron";

const CHANGED_MESSAGE: &str = "it has changed since it was exported";

/// Deeper expressions are hoisted. Each level costs `ron` up to six of its 128.
const MAX_INLINE_DEPTH: usize = 8;

/// Why a pack could not be loaded.
#[derive(Debug, thiserror::Error)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum LoadError {
    /// A file could not be read.
    #[error("cannot read {file}: {source}")]
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Io {
        /// The file's path, relative to the pack's folder.
        file: String,
        /// The underlying error.
        source: io::Error,
    },
    /// A file is not as an export writes it.
    #[error("{file}: {message}; export the pack again")]
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Invalid {
        /// The file's path, relative to the pack's folder.
        file: String,
        /// What is wrong, and where.
        message: String,
    },
    /// The pack comes from a later version.
    #[error(
        "{MANIFEST}: the pack has format {0}, and this version reads up to {PACK_FORMAT}; update adjutant"
    )]
    NewerFormat(u64),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Pack", deny_unknown_fields)]
pub struct Manifest {
    pub format: u32,
    pub settings: Arc<Settings>,
    pub tags: Arc<Vec<TagDeclaration>>,
    pub index: PackIndex,
    /// The expressions that `Part(n)` refers to.
    pub parts: Vec<Expr>,
    /// The checksum of each asset's file. A game that loads in the middle of an export then gets an
    /// error instead of a mix of two packs. The manifest also changes whenever the pack does.
    #[serde(default)]
    pub checksums: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub text_keys: TextKeys,
}

/// The ids of a pack's assets.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PackIndex {
    pub commands: Vec<String>,
    pub trees: Vec<String>,
    pub actors: Vec<String>,
    pub tasks: Vec<String>,
    pub actions: Vec<String>,
    pub maps: Vec<String>,
}

impl PackIndex {
    /// Returns every file but the manifest. Ids that could escape the folder are skipped.
    pub fn files(&self) -> Vec<String> {
        let icons = valid_ids(&self.commands)
            .flat_map(|id| IconState::ALL.iter().map(|&state| icon_path(id, state)));
        self.asset_files().chain(icons).chain([TEXTS.to_owned()]).collect()
    }

    /// Returns the files that loading reads.
    pub fn asset_files(&self) -> impl Iterator<Item = String> + '_ {
        let lists = [
            (AssetKind::Command, &self.commands),
            (AssetKind::Tree, &self.trees),
            (AssetKind::ActorKind, &self.actors),
            (AssetKind::TaskType, &self.tasks),
            (AssetKind::Action, &self.actions),
            (AssetKind::Map, &self.maps),
        ];
        lists.into_iter().flat_map(|(kind, ids)| valid_ids(ids).map(move |id| asset_path(kind, id)))
    }
}

fn valid_ids(ids: &[String]) -> impl Iterator<Item = &String> {
    ids.iter().filter(|id| id_error(id).is_none())
}

pub fn asset_path(kind: AssetKind, id: &str) -> String {
    format!("{}/{id}.ron", kind.folder())
}

/// A tree whose nodes have no children in place. Each of `nodes` names its parent instead:
/// 0 is the root, and 1 the first of `nodes`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum FlatTree {
    StateTree { tree: TreeOf<State>, nodes: Vec<(usize, State)> },
    BehaviorTree { tree: TreeOf<BehaviorNode>, nodes: Vec<(usize, BehaviorNode)> },
}

impl FlatTree {
    /// Flattens a tree, and drops its notes.
    pub fn new(tree: Tree) -> Self {
        match tree {
            Tree::State(mut tree) => Self::StateTree { nodes: flatten(&mut tree), tree },
            Tree::Behavior(mut tree) => Self::BehaviorTree { nodes: flatten(&mut tree), tree },
        }
    }

    fn nest(self) -> Result<Tree, String> {
        match self {
            Self::StateTree { tree, nodes } => nest(tree, nodes).map(Tree::State),
            Self::BehaviorTree { tree, nodes } => nest(tree, nodes).map(Tree::Behavior),
        }
    }
}

fn flatten<N: Node>(tree: &mut TreeOf<N>) -> Vec<(usize, N)> {
    fn strip<N: Node>(
        node: &mut N,
        index: usize,
    ) -> impl Iterator<Item = (usize, Arc<N>)> + use<N> {
        node.notes_mut().clear();
        std::mem::take(node.children_mut()).into_iter().rev().map(move |child| (index, child))
    }
    tree.notes.clear();
    let mut nodes = Vec::new();
    let mut pending: Vec<_> = strip(Arc::make_mut(&mut tree.root), 0).collect();
    while let Some((parent, node)) = pending.pop() {
        let mut node = Arc::unwrap_or_clone(node);
        pending.extend(strip(&mut node, nodes.len() + 1));
        nodes.push((parent, node));
    }
    nodes
}

fn nest<N: Node>(mut tree: TreeOf<N>, mut nodes: Vec<(usize, N)>) -> Result<TreeOf<N>, String> {
    let mut depths = vec![1];
    for (parent, _) in &nodes {
        let depth = depths.get(*parent).ok_or("a node comes before its parent")? + 1;
        if depth > limits::DEPTH {
            return Err(format!("the tree is deeper than the limit of {}", limits::DEPTH));
        }
        depths.push(depth);
    }
    // Going backward, a node has all its children, in reverse order, when it is reached.
    let root = Arc::make_mut(&mut tree.root);
    while let Some((parent, mut node)) = nodes.pop() {
        node.children_mut().reverse();
        let parent = parent.checked_sub(1).map_or(&mut *root, |index| &mut nodes[index].1);
        parent.children_mut().push(Arc::new(node));
    }
    root.children_mut().reverse();
    Ok(tree)
}

/// Moves the deep parts of an asset's expressions to `parts`.
pub fn hoist_parts(asset: &mut impl Walk, parts: &mut Vec<Expr>) {
    fn hoist(expr: &mut Expr, depth: usize, parts: &mut Vec<Expr>) {
        if depth == MAX_INLINE_DEPTH && !expr.children().is_empty() {
            hoist(expr, 0, parts);
            let part = std::mem::replace(expr, Expr::Part(parts.len()));
            parts.push(part);
        } else {
            for child in expr.children_mut() {
                hoist(child, depth + 1, parts);
            }
        }
    }
    asset.for_each_expr(|expr| hoist(expr, 0, parts));
}

/// Puts hoisted parts back. Each is used only once, so a damaged pack can neither loop nor grow.
/// One that is missing stays a `Part`, which the compiler reports.
fn restore_parts(expr: &mut Expr, depth: usize, parts: &mut [Option<Expr>]) {
    if depth > limits::DEPTH {
        return;
    }
    if let Expr::Part(index) = *expr
        && let Some(part) = parts.get_mut(index).and_then(Option::take)
    {
        *expr = part;
    }
    for child in expr.children_mut() {
        restore_parts(child, depth + 1, parts);
    }
}

impl Pack {
    /// Loads the pack that `adjutant export` wrote to a folder.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, LoadError> {
        let folder = folder.as_ref();
        let read = |file: &str| -> io::Result<Vec<u8>> {
            let file = std::fs::File::open(folder.join(file))?;
            let mut bytes = Vec::new();
            file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        // The usual cause is a working directory other than the one expected.
        let with_folder = |error: io::Error| {
            let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
            io::Error::new(error.kind(), format!("{error}, in {}", folder.display()))
        };
        Self::load_with(|file| read(file).map_err(with_folder))
    }

    /// Loads a pack from an archive or from memory. `read` gets each file's path from the pack's
    /// folder, with `/` between its parts.
    pub fn load_with(read: impl FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Self, LoadError> {
        let (pack, problems) = compile::compile(Arc::new(read_content(read)?), None);
        match problems.into_iter().find(|problem| problem.is_error()) {
            Some(problem) => Err(invalid(&problem.place.source.path(), problem.message)),
            None => Ok(pack),
        }
    }
}

pub fn read_content(
    mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
) -> Result<Content, LoadError> {
    let Manifest { settings, tags, index, parts, checksums, text_keys, .. } =
        Manifest::read(&mut read)?;
    let mut reader = Reader { read, parts: parts.into_iter().map(Some).collect(), checksums };
    Ok(Content {
        settings,
        tags,
        commands: reader.assets(AssetKind::Command, &index.commands, Ok)?,
        trees: reader.assets(AssetKind::Tree, &index.trees, FlatTree::nest)?,
        kinds: reader.assets(AssetKind::ActorKind, &index.actors, Ok)?,
        task_types: reader.assets(AssetKind::TaskType, &index.tasks, Ok)?,
        actions: reader.assets(AssetKind::Action, &index.actions, Ok)?,
        maps: reader.assets(AssetKind::Map, &index.maps, Ok)?,
        text_keys: Arc::new(text_keys),
    })
}

impl Manifest {
    pub fn read(read: impl FnOnce(&str) -> io::Result<Vec<u8>>) -> Result<Self, LoadError> {
        #[derive(Deserialize)]
        #[serde(rename = "Pack")]
        struct Header {
            format: u64,
        }

        let text = read_text(MANIFEST, read)?;
        let Header { format } = parse(MANIFEST, &text)?;
        if format > u64::from(PACK_FORMAT) {
            return Err(LoadError::NewerFormat(format));
        }
        let manifest = parse(MANIFEST, &text)?;
        let is_intact = ChecksumHeader::read(&text).is_some_and(|header| header.is_intact);
        is_intact.then_some(manifest).ok_or_else(|| invalid(MANIFEST, CHANGED_MESSAGE))
    }
}

fn read_text(
    file: &str,
    read: impl FnOnce(&str) -> io::Result<Vec<u8>>,
) -> Result<String, LoadError> {
    let bytes = read(file).map_err(|source| LoadError::Io { file: file.to_owned(), source })?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(invalid(file, "it is larger than the limit of 64 MiB"));
    }
    let text = str::from_utf8(&bytes).map_err(|_| invalid(file, "it is not UTF-8 text"))?;
    // Line breaks in strings are written literally, so a checkout may have converted them too.
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

fn parse<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, LoadError> {
    ron::from_str(text).map(|DynSerde(value)| value).map_err(|error| invalid(file, error))
}

struct Reader<R> {
    read: R,
    parts: Vec<Option<Expr>>,
    checksums: BTreeMap<String, String>,
}

impl<R: FnMut(&str) -> io::Result<Vec<u8>>> Reader<R> {
    /// Parses a file. A syntax error is reported before a bad checksum, since it has a line number.
    fn parse<T: DeserializeOwned>(&mut self, file: &str) -> Result<T, LoadError> {
        let text = read_text(file, &mut self.read)?;
        let value = parse(file, &text)?;
        let is_intact = self.checksums.get(file) == Some(&checksum(text.as_bytes()));
        is_intact.then_some(value).ok_or_else(|| invalid(file, CHANGED_MESSAGE))
    }

    fn assets<Id: Ord + Clone + for<'a> From<&'a str>, F: DeserializeOwned, T: Walk>(
        &mut self,
        kind: AssetKind,
        ids: &[String],
        convert: fn(F) -> Result<T, String>,
    ) -> Result<Assets<Id, T>, LoadError> {
        let mut assets = Assets::default();
        for id in ids {
            if let Some(error) = id_error(id) {
                return Err(invalid(MANIFEST, format_args!("\"{id}\" cannot be an id: {error}")));
            }
            let file = asset_path(kind, id);
            let mut asset = convert(self.parse(&file)?).map_err(|error| invalid(&file, error))?;
            asset.for_each_expr(|expr| restore_parts(expr, 0, &mut self.parts));
            assets.insert(id.as_str().into(), Arc::new(asset));
        }
        Ok(assets)
    }
}

fn invalid(file: &str, message: impl ToString) -> LoadError {
    LoadError::Invalid { file: file.to_owned(), message: message.to_string() }
}
