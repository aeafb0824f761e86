//! Checking a project: a pack of what works, and a list of what does not.

mod colony;
mod commands;
mod facts;
mod looks;
mod maps;
mod roles;
mod settings;
mod spelling;
mod tags;
mod trees;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::paths::{folded, source_of};
use super::{Project, Stage, inherit};
use crate::model::{
    AssetKind, AssetRef, Choice, CommandId, Content, Place, Problem, Source, Step, TagList,
};
use crate::runtime::Pack;
use crate::runtime::compile::compile;
use facts::{Facts, TreeFacts};

/// What a rule can look at.
struct Subject<'a> {
    project: &'a Project,
    content: &'a Content,
    pack: &'a Pack,
    facts: &'a Facts,
}

type OwnRule = fn(&Subject<'_>, &str, &mut Vec<Problem>);

/// Rules for one asset, beyond the names and types that the compiler checks. They run only when
/// [`Checked::stale`] lists it.
const OWN_RULES: &[(AssetKind, OwnRule)] = &[
    (AssetKind::Command, commands::has_its_parent),
    (AssetKind::Command, commands::can_end),
    (AssetKind::Command, commands::tags_do_not_conflict),
    (AssetKind::Command, commands::target_suits_its_uses),
    (AssetKind::Command, commands::parameters_are_spelled_right),
    (AssetKind::Command, looks::icons_load),
    (AssetKind::Tree, trees::transitions_can_be_taken),
    (AssetKind::Tree, trees::states_can_be_reached),
    (AssetKind::Map, maps::is_a_rectangle),
    (AssetKind::Scenario, |it, id, problems| {
        problems.extend(Stage::new(it.project, id, it.pack).1)
    }),
];

/// Rules across assets. They run after every edit, so none may do much for each command or tree.
const RULES: &[fn(&Subject<'_>, &mut Vec<Problem>)] = &[
    colony::commands_aim_at_objects,
    colony::objects_suit_commands,
    colony::materials_are_brought,
    colony::materials_are_used_up,
    colony::materials_fit,
    colony::needs_are_felt_before_vital,
    colony::workers_can_step_aside,
    commands::defaults_can_run,
    looks::kind_icons_exist,
    looks::hotkeys_are_distinct,
    maps::terrain_is_sound,
    maps::first_scenario_exists,
    roles::brains_only_decide,
    roles::commands_do_not_order_themselves,
    settings::speed_is_declared,
    settings::health_is_declared,
    spelling::commas_part_numbers,
    tags::required_tags_are_granted,
];

pub struct Checked {
    pub pack: Arc<Pack>,
    /// Errors first, then by file.
    pub problems: Vec<Problem>,
    /// What was checked.
    project: Project,
    facts: Facts,
    /// What [`OWN_RULES`] found, for the assets in which they found anything.
    own_problems: BTreeMap<AssetRef, Vec<Problem>>,
}

/// Every index of an `earlier` pack keeps its meaning in the new one.
pub fn check(project: &Project, earlier: Option<&Pack>) -> Checked {
    let (problems, nothing, facts, own_problems) = Default::default();
    let pack = Arc::new(compile(Arc::default(), earlier).0);
    let mut checked = Checked { pack, problems, project: nothing, facts, own_problems };
    checked.follow(project);
    checked
}

impl Checked {
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    /// The errors in what a pack is made from. Maps and scenarios are no part of one.
    pub fn pack_errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| {
            let kind = subject_of(problem).map(|asset| asset.kind);
            problem.is_error() && !matches!(kind, Some(AssetKind::Map | AssetKind::Scenario))
        })
    }

    /// The errors in a scenario and in its map.
    pub fn scenario_errors(&self, id: &str) -> Vec<&Problem> {
        let map = self.project.scenarios.get(id).map(|scenario| folded(&scenario.map));
        let is_needed = |asset: AssetRef| match asset.kind {
            AssetKind::Scenario => folded(&asset.id) == folded(id),
            kind => kind == AssetKind::Map && Some(folded(&asset.id)) == map,
        };
        let errors = self.problems.iter().filter(|problem| problem.is_error());
        errors.filter(|problem| subject_of(problem).is_some_and(is_needed)).collect()
    }

    /// Gives what [`check`] would for an edited project, at about the cost of what has changed.
    /// Every index keeps its meaning.
    pub fn follow(&mut self, project: &Project) {
        let touched = inherit::touched(project, &self.project);
        let content = Arc::new(inherit::content(project, &self.pack.content, &touched));
        let (pack, mut problems) = compile(Arc::clone(&content), Some(&self.pack));
        let stale = self.stale(project, &pack, touched);

        let subject = Subject { project, content: &content, pack: &pack, facts: &self.facts };
        for asset in stale {
            let mut found = Vec::new();
            let rules = OWN_RULES
                .iter()
                .filter(|(kind, _)| *kind == asset.kind && project.contains(&asset));
            rules.for_each(|(_, rule)| rule(&subject, &asset.id, &mut found));
            self.own_problems.remove(&asset);
            self.own_problems.extend((!found.is_empty()).then_some((asset, found)));
        }
        problems
            .extend(project.broken.values().chain(self.own_problems.values().flatten()).cloned());
        RULES.iter().for_each(|rule| rule(&subject, &mut problems));

        problems.retain(|problem| !follows_from_broken_file(project, problem));
        drop_inherited(project, &mut problems);
        problems
            .iter_mut()
            .for_each(|problem| point_at_added_tag(project, &content, &mut problem.place));
        problems.sort_by(|a, b| (a.severity, &a.place.source).cmp(&(b.severity, &b.place.source)));
        (self.pack, self.problems, self.project) = (Arc::new(pack), problems, project.clone());
    }

    /// Brings the facts up to date, and lists the assets whose own rules must run again.
    fn stale(
        &mut self,
        project: &Project,
        pack: &Pack,
        commands: BTreeSet<CommandId>,
    ) -> BTreeSet<AssetRef> {
        let (old, content) = (&self.project, &*pack.content);
        let mut stale: BTreeSet<AssetRef> =
            commands.iter().map(|id| AssetKind::Command.with_id(id)).collect();
        let mut add = |kind: AssetKind, id: &str| _ = stale.insert(kind.with_id(id));

        let mut trees = project.trees.unshared_with(&old.trees);
        if project.actions != old.actions {
            trees.extend(project.trees.keys());
        }
        let mut felt = BTreeSet::new();
        for id in trees {
            add(AssetKind::Tree, id);
            let new = project.trees.get(id).map(|tree| TreeFacts::of(tree, content));
            let was = self.facts.remove(id);
            let [was, is] = [&was, &new]
                .map(|facts| facts.as_ref().map(|it| (it.can_end, it.reads_target, &it.variables)));
            felt.extend((was != is).then_some(id));
            self.facts.extend(new.map(|facts| (id.clone(), facts)));
        }
        let has_new_icons = !project.icon_files.unshared_with(&old.icon_files).is_empty();
        for (id, command) in content.commands.iter().filter(|_| has_new_icons || !felt.is_empty()) {
            if has_new_icons || command.runs.tree().is_some_and(|(_, tree)| felt.contains(tree)) {
                add(AssetKind::Command, id);
            }
        }

        let maps = project.maps.unshared_with(&old.maps);
        maps.iter().for_each(|id| add(AssetKind::Map, id));
        project
            .scenarios
            .unshared_with(&old.scenarios)
            .iter()
            .for_each(|id| add(AssetKind::Scenario, id));
        let has_new_rules = pack.ledger.has_new_outline
            || project.kinds != old.kinds
            || project.task_types != old.task_types;
        for (id, scenario) in &project.scenarios {
            if has_new_rules || maps.contains(&&scenario.map) {
                add(AssetKind::Scenario, id);
            }
        }
        // A problem's advice may name what has come or gone.
        if pack.ledger.has_new_outline || !maps.is_empty() {
            stale.extend(self.own_problems.keys().cloned());
        }
        stale
    }
}

/// The asset that a problem is in, or that a second file claims to be.
fn subject_of(problem: &Problem) -> Option<AssetRef> {
    match &problem.place.source {
        Source::Asset(asset) => Some(asset.clone()),
        Source::Stray(path) if let Some(Source::Asset(asset)) = source_of(path) => Some(asset),
        _ => None,
    }
}

/// What a broken file declares is unknown, and saying so everywhere would bury the cause.
fn follows_from_broken_file(project: &Project, problem: &Problem) -> bool {
    let home = problem.missing.as_ref().and_then(|missing| missing.home.as_ref());
    home.is_some_and(|home| project.broken.contains_key(home))
}

/// A fault in an inherited field shows in each heir. It is kept only where it can be fixed.
fn drop_inherited(project: &Project, problems: &mut Vec<Problem>) {
    let key = |id: &str, problem: &Problem| {
        let mut steps = problem.place.steps.clone();
        // An inherited need comes after the heir's own, and so at another index.
        if let [Step::Field("needs"), Step::Index(index), ..] = &mut steps[..] {
            *index = 0;
        }
        (id.to_owned(), steps, problem.message.clone())
    };
    let of_commands =
        problems.iter().filter_map(|problem| Some(key(command_of(&problem.place)?, problem)));
    let found: HashSet<_> = of_commands.collect();
    problems.retain(|problem| {
        let command = command_of(&problem.place).and_then(|id| project.commands.get(id));
        let Some((command, parent)) = command.and_then(|c| Some((c, c.parent.as_ref()?))) else {
            return true;
        };
        let is_inherited = match problem.place.steps[..] {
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
        !(is_inherited && found.contains(&key(parent, problem)))
    });
}

/// The compiler sees one list, where the file may have a second that adds to it.
fn point_at_added_tag(project: &Project, content: &Content, place: &mut Place) {
    let added = || {
        let [Step::Field("requires"), Step::Field(field), Step::Index(index)] = place.steps[..]
        else {
            return None;
        };
        let (id, list) = (command_of(place)?, tag_list(field)?);
        let tag = content.commands.get(id)?.requires.get(list).get(index)?;
        let index = project
            .commands
            .get(id)?
            .also_requires
            .get(list)
            .iter()
            .position(|added| added == tag)?;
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
    TagList::ALL.iter().copied().find(|list| list.field() == field)
}

fn place_of(kind: AssetKind, id: &str) -> Place {
    kind.with_id(id).into()
}
