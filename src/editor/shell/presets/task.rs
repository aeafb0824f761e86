//! Creates a task type together with its command, tree, objects and workers.

use std::sync::Arc;

use adjutant_core::model::{
    ActionCall, AssetKind, Command, CommandId, Comparison, Destination, Drift, Expr, FlatKind,
    KindId, Posted, Real, Runs, State, Tag, TargetType, TaskType, Transition, Tree, TreeId, TreeOf,
    Trigger,
};
use adjutant_project::Project;

use super::kind::declare_tag;
use super::{KindPreset, icon};
use crate::editor::widgets::builtin_icons;

/// The value at which an attribute that starts at zero stops rising.
const ATTRIBUTE_MAX: f64 = 100.0;
/// An attribute drifts through its whole range in this time, which is short enough to watch.
const DRIFT_SECONDS: f64 = 50.0;
/// The fractions of that range at which upkeep is posted, a need starts, and a need becomes vital.
const UPKEEP_FRACTION: f64 = 0.5;
const NEED_FRACTION: f64 = 0.7;
const VITAL_FRACTION: f64 = 0.9;
const WORK_SECONDS: f64 = 4.0;
/// How far a worker detours to pick up another stack, and the argument that sets it.
const DETOUR_TILES: f64 = 6.0;
const DETOUR_ARGUMENT: &str = "more_within";
/// The state that a worker returns to for another stack.
const FETCH_STATE: &str = "Fetch";
/// Enough to reach an object that blocks its tile, across a corner.
const REACH_TILES: f64 = 1.5;
/// An active need should outweigh most work.
const NEED_WEIGHT: f64 = 10.0;

#[derive(Clone, Debug, Default)]
pub struct TaskPreset {
    pub purpose: Purpose,
    /// If `None`, any object will do.
    pub objects: Option<ObjectKind>,
    /// If empty, the purpose's default attribute is used.
    pub attribute: String,
    /// If `None`, a new command is created.
    pub command: Option<CommandId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Job,
    Upkeep,
    Need,
    Supply,
    Haul,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ObjectKind {
    Existing(KindId),
    /// A new kind with this name.
    New(String),
}

/// The range through which an attribute drifts while no task restores it.
pub(super) struct DriftRange {
    pub attribute: String,
    pub start: f64,
    pub end: f64,
}

impl Purpose {
    pub(super) fn carries_items(self) -> bool {
        matches!(self, Self::Supply | Self::Haul)
    }

    pub(super) fn default_attribute(self) -> Option<&'static str> {
        match self {
            Self::Upkeep => Some("wear"),
            Self::Need => Some("fatigue"),
            Self::Job | Self::Supply | Self::Haul => None,
        }
    }
}

impl DriftRange {
    pub fn value_at(&self, share: f64) -> Real {
        Real::hundredths(self.start + (self.end - self.start) * share)
    }

    fn comparison(&self) -> Comparison {
        if self.end > self.start { Comparison::AtLeast } else { Comparison::AtMost }
    }

    /// A kind that has a drift of its own for the attribute keeps it.
    fn add_drift_to(&self, kind: &mut FlatKind) {
        if kind.drifts.iter().all(|drift| drift.attribute != self.attribute) {
            kind.drifts.push(Drift {
                attribute: self.attribute.clone(),
                per_second: Real::new((self.end - self.start) / DRIFT_SECONDS),
                until: Real::new(self.end),
                when: Expr::Always,
            });
        }
    }
}

impl TaskPreset {
    /// An attribute that starts full runs out, and any other rises.
    pub(super) fn drift_range(&self, project: &Project) -> Option<DriftRange> {
        let (default_name, typed) = (self.purpose.default_attribute()?, self.attribute.trim());
        let attribute = if typed.is_empty() { default_name } else { typed }.to_owned();
        let start = project.settings.attributes.get(&attribute).map_or(0.0, |start| start.get());
        Some(DriftRange { attribute, start, end: if start > 0.0 { 0.0 } else { ATTRIBUTE_MAX } })
    }

    pub(super) fn threshold_fraction(&self) -> f64 {
        if self.purpose == Purpose::Need { NEED_FRACTION } else { UPKEEP_FRACTION }
    }

    /// `id` must be free.
    pub fn create(&self, project: &mut Project, id: &str, name: &str) {
        let name = name.trim();
        if !project.kinds.flat().values().any(|kind| kind.worker) {
            KindPreset::Worker.create(project, "Worker");
        }
        let objects = self.objects.as_ref().filter(|_| !self.purpose.carries_items());
        let kind = objects.map(|it| match it {
            ObjectKind::Existing(kind) => kind.clone(),
            ObjectKind::New(name) => KindPreset::Object.create(project, name),
        });
        let objects = kind.as_ref().and_then(|kind| ensure_unique_tag(project, kind));
        let range = self.drift_range(project);
        if let Some(range) = &range {
            if !project.settings.attributes.contains_key(&range.attribute) {
                let attributes = &mut Arc::make_mut(&mut project.settings).attributes;
                attributes.insert(range.attribute.clone(), Real::ZERO);
            }
            if self.purpose == Purpose::Need {
                project.kinds.edit_each(|_, kind| {
                    if kind.worker {
                        range.add_drift_to(kind);
                    }
                });
            } else if let Some(id) = &kind {
                project.kinds.edit(id, |kind| range.add_drift_to(kind));
            }
        }
        let command = self.command.clone().unwrap_or_else(|| {
            let icon = kind.and_then(|id| project.kinds.flat().get(&id)?.icon.clone());
            self.create_command(project, name, objects.clone(), icon, range.as_ref())
        });
        let weight = if self.purpose == Purpose::Need { NEED_WEIGHT } else { 1.0 };
        let task = TaskType {
            name: name.to_owned(),
            weight: Real::new(weight),
            command,
            objects,
            posted: self.posted(range),
            // Two materials can then be on their way at once.
            slots: if self.purpose == Purpose::Supply { 2 } else { 1 },
            ..TaskType::default()
        };
        project.task_types.insert(id.into(), Arc::new(task));
    }

    fn posted(&self, range: Option<DriftRange>) -> Posted {
        match (self.purpose, range) {
            (Purpose::Supply, _) => Posted::ToSupply,
            (Purpose::Haul, _) => Posted::ToHaul,
            (_, None) => Posted::ByHand,
            (Purpose::Need, Some(range)) => Posted::ForNeed {
                is: range.comparison(),
                threshold: range.value_at(NEED_FRACTION),
                vital_at: Some(range.value_at(VITAL_FRACTION)),
                attribute: range.attribute,
            },
            (_, Some(range)) => Posted::While(Expr::Compare(
                Box::new(Expr::Attribute(Box::new(Expr::Target), range.attribute.clone())),
                range.comparison(),
                Box::new(Expr::Number(range.value_at(UPKEEP_FRACTION))),
            )),
        }
    }

    fn create_command(
        &self,
        project: &mut Project,
        name: &str,
        objects: Option<Tag>,
        objects_icon: Option<String>,
        range: Option<&DriftRange>,
    ) -> CommandId {
        let id = CommandId(project.free_id(AssetKind::Command, name));
        let tree = TreeId(project.free_id(AssetKind::Tree, name));
        project.trees.insert(tree.clone(), Arc::new(sequence_tree(name, self.steps(range))));
        let is_taken =
            |icon: &str| project.commands.values().any(|it| it.icons == builtin_icons(icon));
        let default_icon = match self.purpose {
            Purpose::Job | Purpose::Upkeep => {
                icon::first_unused(&["work", "repair", "build", "mine"], is_taken)
            }
            Purpose::Need => objects_icon.as_deref().unwrap_or("wait"),
            Purpose::Supply => "supply",
            Purpose::Haul => "sweep",
        };
        let carries = self.purpose.carries_items();
        let mut command = Command {
            parent: project.base_command().cloned(),
            name: Some(name.to_owned()),
            description: Some(String::new()),
            target: Some(TargetType::Actor),
            runs: Some(Runs::StateTree(tree)),
            icons: builtin_icons(icon::for_name(name).unwrap_or(default_icon)),
            // An interrupted worker must not keep its load.
            on_end: carries.then(|| vec![ActionCall::new("drop", [])]),
            // A stack that is stored merges into the one that is there.
            outlives_target: (self.purpose == Purpose::Haul).then_some(true),
            ..Command::default()
        };
        command.also_requires.target_has.extend(objects);
        project.commands.insert(id.clone(), Arc::new(command));
        // Only a claim says what to carry, so a carrying command goes on no card.
        let kinds = project.kinds.flat().clone();
        project.put_on_cards(&id, None, |kind| kinds[kind].worker && !carries);
        id
    }

    fn steps(&self, range: Option<&DriftRange>) -> Vec<(&'static str, ActionCall)> {
        let walk = |to: Expr| {
            ActionCall::new("move_to", [("to", to), ("within", Expr::number(REACH_TILES))])
        };
        if self.purpose.carries_items() {
            let detour = [(DETOUR_ARGUMENT, Expr::number(DETOUR_TILES))];
            return vec![
                ("Find", ActionCall::new("find_material", [])),
                (FETCH_STATE, walk(Expr::Material)),
                ("Take", ActionCall::new("pick_up", [])),
                ("Find more", ActionCall::new("find_material", detour)),
                ("Carry", walk(Expr::Destination)),
                ("Put down", ActionCall::new("drop", [("into", Expr::Destination)])),
            ];
        }
        let time = [("seconds", Expr::number(WORK_SECONDS))];
        let (effort, restored) = match self.purpose {
            Purpose::Need => (("Stay", ActionCall::new("wait", time)), Expr::Unit),
            _ => (("Work", ActionCall::new("work", time)), Expr::Target),
        };
        let restore = range.map(|range| {
            let attribute = Expr::Text(range.attribute.clone());
            let to = range.value_at(0.0);
            let with = [("actor", restored), ("attribute", attribute), ("to", Expr::Number(to))];
            ("Restore", ActionCall::new("set_attribute", with))
        });
        [("Walk", walk(Expr::Target)), effort].into_iter().chain(restore).collect()
    }
}

/// Returns a tag that only this kind has, and adds one if necessary.
fn ensure_unique_tag(project: &mut Project, id: &KindId) -> Option<Tag> {
    let others = || project.kinds.flat().iter().filter(|(other, _)| *other != id);
    let is_own = |tag: &&Tag| others().flat_map(|(_, it)| &it.tags).all(|it| !it.satisfies(tag));
    if let Some(tag) = project.kinds.flat().get(id)?.tags.iter().find(is_own) {
        return Some(tag.clone());
    }
    let tag = declare_tag(project, "Object", &project.title(&AssetKind::ActorKind.with_id(id)));
    project.kinds.edit(id, |kind| {
        if !kind.tags.contains(&tag) {
            kind.tags.push(tag.clone());
        }
    });
    Some(tag)
}

/// Builds a tree with a state for each step. It fails if any step fails, and succeeds after the
/// last. Finding another stack leads back to fetching it.
fn sequence_tree(name: &str, steps: Vec<(&str, ActionCall)>) -> Tree {
    let after = |on: Trigger, to: Destination| vec![Transition { on, to, ..Transition::default() }];
    let count = steps.len();
    let children = steps.into_iter().enumerate().map(|(index, (step, action))| {
        let to = if index + 1 == count { Destination::Succeed } else { Destination::Next };
        // The root has the task type's name, and no two states may share one.
        let named =
            |step: &str| if step == name { format!("{step} there") } else { step.to_owned() };
        let transitions = if action.with.contains_key(DETOUR_ARGUMENT) {
            let again = Destination::State(named(FETCH_STATE).as_str().into());
            [after(Trigger::Succeeded, again), after(Trigger::Failed, to)].concat()
        } else {
            after(Trigger::Succeeded, to)
        };
        Arc::new(State { actions: vec![action], transitions, ..State::named(&named(step)) })
    });
    let children = children.collect();
    let transitions = after(Trigger::Failed, Destination::Fail);
    Tree::State(TreeOf::new(State { children, transitions, ..State::named(name) }))
}
