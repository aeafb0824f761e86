//! The order of the compiler's passes, and the reuse of an earlier pack.
//!
//! There may be thousands of commands and trees, so one is recompiled only if it has changed, or
//! the signature of something that it uses has. Everything else is compiled each time.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::{CompileOutput, Compiler, Dependency, LandmarkUse, ListedText, links};
use crate::model::{
    AssetKind, Content, FlatCommand, Footprint, Location, Place, Problem, RELATION_TAGS,
    SENSE_TAGS, Tag, limits,
};
use crate::runtime::index::{Idx, Registry};
use crate::runtime::program::{Nodes, TagDef, TreeDef, Variable};
use crate::runtime::{CommandIndex, Pack, TagIndex, TreeIndex};

/// The compiler's output for each asset, which is kept with a pack for the next compile.
#[derive(Clone, Debug, Default)]
pub struct CompileCache {
    /// Each entry has the output for the parameters or variables, and then for the rest.
    commands: Vec<CacheEntry>,
    trees: Vec<CacheEntry>,
    link_problems: Arc<[Problem]>,
    others: Arc<CompileOutput>,
    /// Whether a name, a parameter or a variable differs from the earlier pack's.
    pub has_new_signatures: bool,
}

type CacheEntry = [Option<Arc<CompileOutput>>; 2];

impl CompileCache {
    pub fn texts(&self) -> impl Iterator<Item = &ListedText> {
        self.outputs().flat_map(|output| &output.texts)
    }

    pub fn landmarks(&self) -> impl Iterator<Item = &LandmarkUse> {
        self.outputs().flat_map(|output| &output.landmarks)
    }

    pub fn sense_reads(&self) -> impl Iterator<Item = &Place> {
        self.outputs().flat_map(|output| &output.sense_reads)
    }

    fn outputs(&self) -> impl Iterator<Item = &CompileOutput> {
        let entries = self.commands.iter().chain(&self.trees).flatten().flatten();
        [&self.others].into_iter().chain(entries).map(Arc::as_ref)
    }
}

/// The commands and trees that must be compiled again.
#[derive(Default)]
struct StaleAssets {
    commands: BTreeSet<CommandIndex>,
    trees: BTreeSet<TreeIndex>,
}

impl StaleAssets {
    fn add_where(&mut self, cache: &CompileCache, is_stale: impl Fn(&CompileOutput) -> bool) {
        let stale_in = |entries: &[CacheEntry]| -> Vec<usize> {
            let is_stale_at = |&at: &usize| entries[at].iter().flatten().any(|it| is_stale(it));
            (0..entries.len()).filter(is_stale_at).collect()
        };
        self.commands.extend(stale_in(&cache.commands).into_iter().map(CommandIndex::new));
        self.trees.extend(stale_in(&cache.trees).into_iter().map(TreeIndex::new));
    }

    fn add_users(&mut self, cache: &CompileCache, changed: &BTreeSet<Dependency>) {
        if !changed.is_empty() {
            self.add_where(cache, |user| user.dependencies.iter().any(|it| changed.contains(it)));
        }
    }
}

/// Compiles `content`. Every index of an `earlier` pack keeps its meaning.
pub fn compile(content: Arc<Content>, earlier: Option<&Pack>) -> (Pack, Vec<Problem>) {
    let empty = Pack::empty();
    let old = earlier.unwrap_or(&empty);
    let mut pack = Pack { content: Arc::clone(&content), ..old.clone() };
    let mut stale = declare_names(&mut pack, old);
    if content.text_keys != old.content.text_keys {
        stale.add_where(&old.cache, |output| !output.texts.is_empty());
    }

    let mut others = CompileOutput::default();
    for (name, entry) in Compiler::new(&pack, &mut others).settings() {
        let index = pack.entries.declare(&name);
        pack.entries.define(index, entry);
    }
    // Parameters and variables come first, since any call may pass values to them.
    let changed = compile_signatures(&mut pack, old, &mut stale);
    stale.add_users(&old.cache, &changed);
    pack.cache.has_new_signatures |= !changed.is_empty();

    /// Compiles one asset against the pack so far.
    macro_rules! compile {
        ($assets:ident, $kind:ident, $compile:ident, $index:expr, $output:expr) => {{
            let id = pack.$assets.name($index);
            let def = content.$assets.get(id).map(|asset| {
                let place = Place::from(AssetKind::$kind.with_id(id));
                Compiler::for_asset(&pack, $output, &place).$compile(asset, $index, &place)
            });
            pack.$assets.define($index, def.unwrap_or_default());
        }};
    }
    for &index in &stale.commands {
        let mut output = CompileOutput::default();
        compile!(commands, Command, command, index, &mut output);
        pack.cache.commands[index.position()][1] = Some(Arc::new(output));
    }
    for &index in &stale.trees {
        let mut output = CompileOutput::default();
        compile!(trees, Tree, tree, index, &mut output);
        pack.cache.trees[index.position()][1] = Some(Arc::new(output));
    }
    macro_rules! compile_all {
        ($($assets:ident, $kind:ident, $compile:ident;)+) => {$(
            for id in content.$assets.keys() {
                let index = pack.$assets.declare(id);
                compile!($assets, $kind, $compile, index, &mut others);
            }
        )+};
    }
    compile_all! {
        kinds, ActorKind, actor_kind;
        task_types, TaskType, task_type;
        actions, Action, declared;
    }
    pack.cache.others = Arc::new(others);
    pack.has_bodies = pack.kinds.iter().any(|(.., kind)| kind.body.is_some());
    pack.has_brains = pack.kinds.iter().any(|(.., kind)| kind.brain.is_some());
    pack.most_attribute_rules =
        pack.kinds.iter().map(|(.., it)| it.attribute_rules.len()).max().unwrap_or(0);
    pack.has_autocast = pack.content.commands.values().any(|it| it.autocast.is_set());
    pack.has_senses = pack.kinds.iter().any(|(.., kind)| kind.senses.is_some());
    pack.sense_tags = SENSE_TAGS.map(|name| pack.tag(name));
    let footprints = pack.kinds.iter().map(|(.., kind)| kind.footprint);
    let cover = footprints.fold(Footprint::ONE_TILE, |a, b| Footprint(a.0.max(b.0), a.1.max(b.1)));
    pack.longest_footprint = cover.diagonal().distance(Location::default());
    pack.step_aside = super::colony::step_aside(&pack);
    let largest = pack.trees.iter().map(|(.., tree)| tree.keys.len()).max().unwrap_or(0);
    pack.fuel_per_tick =
        limits::FUEL.max(largest.min(limits::TREE_NODES) as u32 * limits::FUEL_PER_NODE);

    if touches_links(&pack, old, &stale.trees) {
        pack.cache.link_problems = links::check(&content).into();
    }
    let output = pack.cache.outputs().flat_map(|output| &output.problems);
    let problems = output.chain(pack.cache.link_problems.iter()).cloned().collect();
    (pack, problems)
}

/// Updates the tables of names, and returns the assets that must be recompiled.
fn declare_names(pack: &mut Pack, old: &Pack) -> StaleAssets {
    let (content, was) = (Arc::clone(&pack.content), &*old.content);
    let mut stale = StaleAssets::default();
    let mut changed = BTreeSet::new();
    let mut has_new_names = false;
    /// Yields the index, the old asset and the new one, for each asset that is not shared.
    macro_rules! declare {
        ($assets:ident, $use:ident) => {{
            let ids = content.$assets.unshared_ids(&was.$assets).into_iter();
            let assets = ids.map(|id| {
                let (index, was, is) =
                    (pack.$assets.declare(id), was.$assets.get(id), content.$assets.get(id));
                has_new_names |= was.is_none() || is.is_none();
                if is.is_none() {
                    pack.$assets.retire(index);
                    changed.insert(Dependency::$use(index));
                }
                (index, was, is)
            });
            assets.collect::<Vec<_>>()
        }};
    }
    for (index, was, is) in declare!(commands, Command) {
        stale.commands.insert(index);
        if was.zip(is).is_some_and(|(was, is)| was.template != is.template) {
            changed.insert(Dependency::Command(index));
        }
    }
    for (index, was, is) in declare!(trees, Tree) {
        stale.trees.insert(index);
        if was.zip(is).is_some_and(|(was, is)| was.kind() != is.kind()) {
            changed.insert(Dependency::Tree(index));
        }
    }
    let actions = declare!(actions, Action);
    changed.extend(actions.into_iter().map(|(index, ..)| Dependency::Action(index)));
    _ = (declare!(kinds, Kind), declare!(task_types, TaskType));
    pack.cache.commands.resize(pack.commands.len(), CacheEntry::default());
    pack.cache.trees.resize(pack.trees.len(), CacheEntry::default());

    let (settings, before) = (&content.settings, &was.settings);
    pack.attributes =
        Registry::with_names_of(&old.attributes).with_declared(settings.attributes.names());
    for (name, default) in settings.attributes.iter() {
        let index = pack.attributes.declare(name);
        pack.attributes.define(index, default.get());
    }
    pack.speed = pack.attribute(&settings.speed_attribute);
    pack.health = pack.attribute(&settings.health_attribute);
    pack.entries = Registry::with_names_of(&old.entries).with_declared(settings.blackboard.names());
    let mut has_lost_names = settings.ticks_per_second != before.ticks_per_second
        || settings.blackboard != before.blackboard
        || before.attributes.names().any(|name| !settings.attributes.contains_key(name));
    has_new_names |= settings.attributes.len() != before.attributes.len();
    if !Arc::ptr_eq(&content.tags, &was.tags) {
        pack.tags = declare_tags(&content, &old.tags);
        has_lost_names |= old.tags.iter().any(|(tag, ..)| pack.tags.get(tag).is_none());
        has_new_names = true;
    }

    // A new name may fix an asset's problem, or change the suggested fix.
    if has_lost_names || has_new_names {
        stale.add_where(&old.cache, |output| {
            has_lost_names || output.has_broken_default || !output.problems.is_empty()
        });
    }
    stale.add_users(&old.cache, &changed);
    pack.cache.has_new_signatures = has_lost_names || has_new_names || !changed.is_empty();
    stale
}

fn declare_tags(content: &Content, old: &Registry<TagIndex, TagDef>) -> Registry<TagIndex, TagDef> {
    let mut tags = Registry::with_names_of(old);
    let relations = RELATION_TAGS.map(Tag::from);
    let declared =
        content.tags.iter().map(|tag| &tag.name).filter(|tag| tag.syntax_error().is_none());
    // These come last, so that a project which has declared them keeps its spelling and its indices.
    let senses = SENSE_TAGS.map(Tag::from);
    for tag in relations.iter().chain(declared).chain(&senses) {
        let mut lineage = Vec::new();
        for name in tag.ancestors_and_self() {
            let index = tags.declare(&name.to_lowercase());
            lineage.push(index);
            if tags[index].lineage.is_empty() {
                tags.define(index, TagDef { spelling: name.to_owned(), lineage: lineage.clone() });
            }
        }
    }
    tags
}

/// Compiles the stale parameters and variables, and returns the assets whose signature changed.
fn compile_signatures(
    pack: &mut Pack,
    old: &Pack,
    stale: &mut StaleAssets,
) -> BTreeSet<Dependency> {
    let content = Arc::clone(&pack.content);
    let mut changed = BTreeSet::new();
    for &index in &stale.commands {
        let (id, mut output) = (pack.commands.name(index), CompileOutput::default());
        let (was, is) = (old.content.commands.get(id), content.commands.get(id));
        let place = Place::from(AssetKind::Command.with_id(id));
        let parameters =
            is.map(|it| Compiler::for_asset(pack, &mut output, &place).parameters(it, &place));
        let parameters = parameters.unwrap_or_default();
        // Its callers see only the names and the types, and its tree the values too.
        let before = old.commands.get(index).map_or(&[][..], |def| &def.rules.parameters);
        if !have_same_signature(before, &parameters) {
            changed.insert(Dependency::Command(index));
        }
        let [was, is] = [was, is].map(|it| it.and_then(|it| supplied_tree(it)));
        if was != is || before != parameters {
            let trees = [was, is].into_iter().flatten();
            stale.trees.extend(trees.filter_map(|id| pack.trees.find(id)));
        }
        pack.commands[index].rules.parameters = parameters;
        pack.cache.commands[index.position()][0] = Some(Arc::new(output));
    }

    let mut runners: HashMap<&str, Vec<CommandIndex>> = HashMap::new();
    let wanted: BTreeMap<String, TreeIndex> =
        stale.trees.iter().map(|&it| (pack.trees.name(it).to_owned(), it)).collect();
    for (id, command) in content.commands.iter().filter(|_| !wanted.is_empty()) {
        if let Some(tree) = supplied_tree(command).filter(|&tree| wanted.contains_key(tree)) {
            runners.entry(tree).or_default().extend(pack.commands.find(id));
        }
    }
    for (id, &index) in &wanted {
        let place = Place::from(AssetKind::Tree.with_id(id));
        let mut output = CompileOutput::default();
        let runners = runners.get(id.as_str()).map_or(&[][..], Vec::as_slice);
        let tree = content.trees.get(id.as_str());
        let variables = tree.map(|it| {
            Compiler::for_asset(pack, &mut output, &place).tree_variables(it, runners, &place)
        });
        let variables = variables.unwrap_or_default();
        let before = old.trees.get(index).map_or(&[][..], |def| &def.variables);
        if !have_same_signature(before, &variables) {
            changed.insert(Dependency::Tree(index));
        }
        pack.trees.define(index, TreeDef { variables, ..TreeDef::default() });
        pack.cache.trees[index.position()][0] = Some(Arc::new(output));
    }
    changed
}

fn supplied_tree(command: &FlatCommand) -> Option<&str> {
    command.runs.tree().filter(|_| !command.template).map(|(_, id)| &**id)
}

fn have_same_signature(a: &[Variable], b: &[Variable]) -> bool {
    a.iter().map(|it| (&it.name, it.value_type)).eq(b.iter().map(|it| (&it.name, it.value_type)))
}

/// Returns whether the stale trees can affect a cycle of links, or a linked size.
fn touches_links(pack: &Pack, old: &Pack, stale: &BTreeSet<TreeIndex>) -> bool {
    let has_link = |pack: &Pack| {
        pack.cache.trees.iter().enumerate().any(|(at, entry)| {
            let mut uses = entry.iter().flatten().flat_map(|output| &output.dependencies);
            uses.any(|it| matches!(it, Dependency::Tree(to) if stale.contains(to) || stale.contains(&TreeIndex::new(at))))
        })
    };
    // The links of a tree that did not compile are not known.
    let is_suspect = |(_, _, def): (_, _, &TreeDef)| {
        def.keys.len() > limits::TREE_NODES || matches!(def.nodes, Nodes::Broken)
    };
    !stale.is_empty()
        && (!old.cache.link_problems.is_empty()
            || pack.trees.iter().any(is_suspect)
            || has_link(pack)
            || has_link(old))
}
