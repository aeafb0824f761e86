//! Checking a project: compiling what works into a pack, and listing the problems.

mod appearance;
mod attribute_rules;
mod cards;
mod colony;
mod commands;
mod facts;
mod formatting;
mod maps;
mod parents;
mod roles;
mod senses;
mod settings;
mod tags;
mod teams;
mod trees;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, AssetRef, Choice, CommandId, Content, Place, Problem, Source, SpellChecker, Step,
    TagList,
};
use adjutant_core::runtime::Pack;
use adjutant_core::runtime::compile::compile;

use super::paths::{fold_case, source_of};
use super::{Project, ResolvedScenario, inherit};
pub use cards::{CardClash, CardEntry, card_clashes};
use facts::{Facts, TreeFacts};
pub(crate) use maps::unknown_landmark;

/// What a rule reads, and the problems that rules have found.
struct Checker<'a> {
    project: &'a Project,
    content: &'a Content,
    pack: &'a Pack,
    facts: &'a Facts,
    command_spell_checker: OnceCell<SpellChecker>,
    problems: Vec<Problem>,
}

impl Checker<'_> {
    fn warn(&mut self, place: Place, message: impl Into<String>, fix: impl Into<String>) {
        self.problems.push(Problem::warning(place, message, fix));
    }

    fn error(&mut self, place: Place, message: impl Into<String>, fix: impl Into<String>) {
        self.problems.push(Problem::error(place, message, fix));
    }
}

type AssetRule = fn(&mut Checker<'_>, &str);

/// Rules for one asset, beyond the names and types that the compiler checks. They run only when
/// [`Checked::find_stale_assets`] lists it.
const ASSET_RULES: &[(AssetKind, AssetRule)] = &[
    (AssetKind::Command, parents::command_has_valid_parent),
    (AssetKind::Command, commands::can_end),
    (AssetKind::Command, commands::tags_do_not_conflict),
    (AssetKind::Command, commands::target_suits_its_uses),
    (AssetKind::Command, commands::spawns_what_it_places),
    (AssetKind::Command, commands::parameters_are_spelled_right),
    (AssetKind::Command, appearance::icons_load),
    (AssetKind::Tree, trees::transitions_can_be_taken),
    (AssetKind::Tree, trees::states_can_be_reached),
    (AssetKind::Tree, trees::evaluators_work_something_out),
    (AssetKind::Map, maps::is_a_rectangle),
    (AssetKind::Map, maps::landmarks_are_on_the_map),
    (AssetKind::Scenario, |cx, id| {
        cx.problems.extend(ResolvedScenario::new(cx.project, id, cx.pack).1)
    }),
];

/// Rules across assets. They run after every edit, so they must be cheap per command and tree.
const PROJECT_RULES: &[fn(&mut Checker<'_>)] = &[
    colony::commands_target_objects,
    colony::objects_suit_commands,
    colony::materials_are_supplied,
    colony::materials_are_used_up,
    colony::materials_fit,
    colony::threshold_precedes_vital,
    colony::workers_can_step_aside,
    parents::kinds_have_valid_parents,
    commands::defaults_can_run,
    attribute_rules::nothing_is_overwritten,
    appearance::kind_icons_exist,
    cards::hotkeys_are_keys,
    cards::buttons_do_not_clash,
    maps::terrain_is_valid,
    maps::first_scenario_exists,
    maps::landmarks_exist,
    senses::somebody_has_senses,
    teams::fighters_have_teams,
    roles::brains_only_decide,
    roles::commands_do_not_order_themselves,
    roles::orders_have_targets,
    settings::speed_is_declared,
    settings::health_is_declared,
    formatting::no_decimal_commas,
    tags::required_tags_are_granted,
];

pub struct Checked {
    pub pack: Arc<Pack>,
    /// Errors first, then by file.
    pub problems: Vec<Problem>,
    /// The version of the project that was checked.
    project: Project,
    facts: Facts,
    /// The problems that [`ASSET_RULES`] found, for the assets that have any.
    asset_problems: BTreeMap<AssetRef, Vec<Problem>>,
}

/// Compiles and checks a project. Every index of an `earlier` pack keeps its meaning.
pub fn check(project: &Project, earlier: Option<&Pack>) -> Checked {
    let (problems, nothing, facts, asset_problems) = Default::default();
    // From nothing, names get the indices that they get in a game, and so a run has the same hash.
    let pack = Arc::new(earlier.map_or_else(Pack::empty, |it| compile(Arc::default(), Some(it)).0));
    let mut checked = Checked { pack, problems, project: nothing, facts, asset_problems };
    checked.update(project);
    checked
}

impl Checked {
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    /// Returns the errors that block an export. A map with an error is only left out.
    pub fn pack_errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| {
            let kind = asset_of(problem).map(|asset| asset.kind);
            problem.is_error() && !matches!(kind, Some(AssetKind::Map | AssetKind::Scenario))
        })
    }

    /// Returns the ids of the maps that have errors.
    pub fn broken_maps(&self) -> BTreeSet<String> {
        let assets = self.problems.iter().filter(|it| it.is_error()).filter_map(asset_of);
        assets.filter(|asset| asset.kind == AssetKind::Map).map(|asset| asset.id).collect()
    }

    /// Returns the errors in a scenario and in its map.
    pub fn scenario_errors(&self, id: &str) -> Vec<&Problem> {
        let map = self.project.scenarios.get(id).map(|scenario| fold_case(&scenario.map));
        let is_needed = |asset: AssetRef| match asset.kind {
            AssetKind::Scenario => fold_case(&asset.id) == fold_case(id),
            kind => kind == AssetKind::Map && Some(fold_case(&asset.id)) == map,
        };
        let errors = self.problems.iter().filter(|problem| problem.is_error());
        errors.filter(|problem| asset_of(problem).is_some_and(is_needed)).collect()
    }

    /// Updates to what [`check`] would return for an edited project, redoing only what changed.
    /// Every index keeps its meaning.
    pub fn update(&mut self, project: &Project) {
        let changed = inherit::changed_with_descendants(&project.commands, &self.project.commands);
        let content = Arc::new(inherit::build_content(project, &self.pack.content, &changed));
        let (pack, mut problems) = compile(Arc::clone(&content), Some(&self.pack));
        let stale = self.find_stale_assets(project, &pack, changed);

        let (facts, command_spell_checker) = (&self.facts, OnceCell::new());
        let mut cx = Checker {
            project,
            content: &content,
            pack: &pack,
            facts,
            command_spell_checker,
            problems: vec![],
        };
        for asset in stale {
            for (kind, rule) in ASSET_RULES {
                if *kind == asset.kind && project.contains(&asset) {
                    rule(&mut cx, &asset.id);
                }
            }
            let found = std::mem::take(&mut cx.problems);
            self.asset_problems.remove(&asset);
            self.asset_problems.extend((!found.is_empty()).then_some((asset, found)));
        }
        for rule in PROJECT_RULES {
            rule(&mut cx);
        }
        problems.extend(project.broken_files.values().cloned());
        problems.extend(self.asset_problems.values().flatten().cloned());
        problems.extend(cx.problems);

        problems.retain(|problem| !is_caused_by_broken_file(project, problem));
        drop_inherited(project, &mut problems);
        for problem in &mut problems {
            point_at_added_tag(project, &content, &mut problem.place);
        }
        problems.sort_by(|a, b| (a.severity, &a.place.source).cmp(&(b.severity, &b.place.source)));
        self.pack = Arc::new(pack);
        self.problems = problems;
        self.project = project.clone();
    }

    /// Updates the tree facts, and returns the assets for which [`ASSET_RULES`] must run again.
    fn find_stale_assets(
        &mut self,
        project: &Project,
        pack: &Pack,
        commands: BTreeSet<CommandId>,
    ) -> BTreeSet<AssetRef> {
        let (old, content) = (&self.project, &*pack.content);
        let mut stale: BTreeSet<AssetRef> =
            commands.iter().map(|id| AssetKind::Command.with_id(id)).collect();
        let mut add = |kind: AssetKind, id: &str| _ = stale.insert(kind.with_id(id));

        let mut trees = project.trees.unshared_ids(&old.trees);
        if project.actions != old.actions {
            trees.extend(project.trees.keys());
        }
        let mut changed_trees = BTreeSet::new();
        for id in trees {
            add(AssetKind::Tree, id);
            let new = project.trees.get(id).map(|tree| TreeFacts::of(tree, content));
            let was = self.facts.remove(id);
            let [was, is] = [&was, &new]
                .map(|facts| facts.as_ref().map(|it| (it.can_end, it.reads_target, &it.variables)));
            changed_trees.extend((was != is).then_some(id));
            self.facts.extend(new.map(|facts| (id.clone(), facts)));
        }
        let has_new_icons = !project.icon_files.unshared_ids(&old.icon_files).is_empty();
        if has_new_icons || !changed_trees.is_empty() {
            for (id, command) in &content.commands {
                let tree = command.runs.tree();
                if has_new_icons || tree.is_some_and(|(_, tree)| changed_trees.contains(tree)) {
                    add(AssetKind::Command, id);
                }
            }
        }

        let maps = project.maps.unshared_ids(&old.maps);
        for id in &maps {
            add(AssetKind::Map, id);
        }
        for id in &project.scenarios.unshared_ids(&old.scenarios) {
            add(AssetKind::Scenario, id);
        }
        let has_new_rules = pack.cache.has_new_signatures
            || *project.kinds != *old.kinds
            || project.task_types != old.task_types;
        for (id, scenario) in &project.scenarios {
            if has_new_rules || maps.contains(&&scenario.map) {
                add(AssetKind::Scenario, id);
            }
        }
        // A problem's suggested fix may name an asset that has been added or removed.
        if pack.cache.has_new_signatures || !maps.is_empty() {
            stale.extend(self.asset_problems.keys().cloned());
        }
        stale
    }
}

/// Returns the asset that a problem is in, or whose id a duplicate file has.
fn asset_of(problem: &Problem) -> Option<AssetRef> {
    match &problem.place.source {
        Source::Asset(asset) => Some(asset.clone()),
        Source::Stray(path) if let Some(Source::Asset(asset)) = source_of(path) => Some(asset),
        _ => None,
    }
}

/// Names that a broken file declares are unknown. Reporting each use would bury the cause.
fn is_caused_by_broken_file(project: &Project, problem: &Problem) -> bool {
    let file = problem.missing.as_ref().and_then(|missing| missing.declaring_file.as_ref());
    file.is_some_and(|file| project.broken_files.contains_key(file))
}

/// Removes a problem in an inherited field from the children, and keeps it in the parent.
fn drop_inherited(project: &Project, problems: &mut Vec<Problem>) {
    let key = |source: Source, problem: &Problem| {
        let mut steps = problem.place.steps.clone();
        // An inherited need comes after the child's own, and so has a different index.
        if let [Step::Field("needs"), Step::Index(index), ..] = &mut steps[..] {
            *index = 0;
        }
        (source, steps, problem.message.clone())
    };
    let found: HashSet<_> = problems.iter().map(|it| key(it.place.source.clone(), it)).collect();
    problems.retain(|problem| {
        let parent = inherited_from(project, &problem.place);
        parent.is_none_or(|parent| !found.contains(&key(Source::Asset(parent), problem)))
    });
}

/// Returns the parent of a command or a kind, if the field at a place in that is not its own.
fn inherited_from(project: &Project, place: &Place) -> Option<AssetRef> {
    let Source::Asset(asset) = &place.source else { return None };
    let (parent, is_inherited): (&str, bool) = if asset.kind == AssetKind::ActorKind {
        let kind = project.kinds.get(asset.id.as_str())?;
        let is_inherited = match &place.steps[..] {
            [Step::Field("attributes"), Step::Key(name), ..] => !kind.attributes.contains_key(name),
            [Step::Field(field), ..] => kind.inherits(field),
            _ => false,
        };
        (kind.parent.as_ref()?, is_inherited)
    } else {
        let command = project.commands.get(command_of(place)?)?;
        let is_inherited = match place.steps[..] {
            [Step::Field("parameters"), Step::Key(ref name), ..] => {
                !command.parameters.contains_key(name)
            }
            [Step::Field("requires"), Step::Field(list), ..] => {
                tag_list(list).is_some_and(|list| command.requires.get(list).is_none())
            }
            [Step::Field("needs"), Step::Index(index), ..] => {
                index >= command.needs.as_ref().map_or(0, Vec::len)
            }
            [Step::Field(field), ..] => command.inherits(field),
            _ => false,
        };
        (command.parent.as_ref()?, is_inherited)
    };
    is_inherited.then(|| asset.kind.with_id(parent))
}

/// Moves a place from `requires` to `also_requires` if the tag is there. The compiler merges both.
fn point_at_added_tag(project: &Project, content: &Content, place: &mut Place) {
    let added = || {
        let [Step::Field("requires"), Step::Field(field), Step::Index(index)] = place.steps[..]
        else {
            return None;
        };
        let (id, list) = (command_of(place)?, tag_list(field)?);
        let tag = content.commands.get(id)?.requires.get(list).get(index)?;
        let added_tags = project.commands.get(id)?.also_requires.get(list);
        let index = added_tags.iter().position(|added| added == tag)?;
        Some(vec![Step::Field("also_requires"), Step::Field(field), Step::Index(index)])
    };
    if let Some(steps) = added() {
        place.steps = steps;
    }
}

fn command_of(place: &Place) -> Option<&str> {
    match &place.source {
        Source::Asset(asset) if asset.kind == AssetKind::Command => Some(&asset.id),
        _ => None,
    }
}

fn tag_list(field: &str) -> Option<TagList> {
    TagList::ALL.iter().copied().find(|list| list.field_name() == field)
}

fn place_of(kind: AssetKind, id: &str) -> Place {
    kind.with_id(id).into()
}
