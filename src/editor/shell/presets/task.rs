//! A task type, with its command, its tree, its objects and its workers.

use std::sync::Arc;

use super::kind::declared;
use super::{Sort, icon};
use crate::editor::widgets::builtin_icons;
use crate::model::{
    ActionCall, ActorKind, AssetKind, Command, CommandId, Comparison, Destination, Drift, Expr,
    KindId, Posted, Real, Runs, State, Tag, TargetType, TaskType, Transition, Tree, TreeId, TreeOf,
    Trigger,
};
use crate::project::Project;

/// Where an attribute that starts at zero stops rising.
const FULL: f64 = 100.0;
/// An attribute runs its whole course in this time, which is short enough to watch.
const COURSE_SECONDS: f64 = 50.0;
/// How much of that course has been run when a task is posted, a need is felt, and it is vital.
const WORN: f64 = 0.5;
const FELT: f64 = 0.7;
const VITAL: f64 = 0.9;
const WORK_SECONDS: f64 = 4.0;
/// How far a worker goes out of its way for a further stack, and the argument that says so.
const DETOUR: f64 = 6.0;
const FURTHER: &str = "more_within";
/// The state that a worker returns to for it.
const FETCH: &str = "Fetch";
/// Enough to reach an object that blocks its tile, across a corner.
const REACH: f64 = 1.5;
/// A need that is felt should outweigh most work.
const NEED_WEIGHT: f64 = 10.0;

#[derive(Clone, Debug, Default)]
pub struct TaskPlan {
    pub purpose: Purpose,
    /// Left out, any object will do.
    pub objects: Option<Objects>,
    /// Left empty, the purpose's usual one.
    pub attribute: String,
    /// Left out, a new one is made.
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
pub enum Objects {
    Of(KindId),
    /// Of a new kind with this name.
    New(String),
}

/// The way that an attribute goes while nobody sees to it.
pub(super) struct Course {
    pub attribute: String,
    pub start: f64,
    pub end: f64,
}

impl Purpose {
    pub(super) fn carries(self) -> bool {
        matches!(self, Self::Supply | Self::Haul)
    }

    pub(super) fn usual_attribute(self) -> Option<&'static str> {
        match self {
            Self::Upkeep => Some("wear"),
            Self::Need => Some("fatigue"),
            Self::Job | Self::Supply | Self::Haul => None,
        }
    }
}

impl Course {
    pub fn level(&self, share: f64) -> Real {
        Real::new(((self.start + (self.end - self.start) * share) * 100.0).round() / 100.0)
    }

    fn is_past(&self) -> Comparison {
        if self.end > self.start { Comparison::AtLeast } else { Comparison::AtMost }
    }

    /// A kind that has a drift of its own for the attribute keeps it.
    fn start_in(&self, kind: &mut Arc<ActorKind>) {
        if kind.drifts.iter().all(|drift| drift.attribute != self.attribute) {
            Arc::make_mut(kind).drifts.push(Drift {
                attribute: self.attribute.clone(),
                per_second: Real::new((self.end - self.start) / COURSE_SECONDS),
                until: Real::new(self.end),
                when: Expr::Always,
            });
        }
    }
}

impl TaskPlan {
    /// An attribute that starts full runs out, and any other rises.
    pub(super) fn course(&self, project: &Project) -> Option<Course> {
        let (usual, typed) = (self.purpose.usual_attribute()?, self.attribute.trim());
        let attribute = if typed.is_empty() { usual } else { typed }.to_owned();
        let start = project.settings.attributes.get(&attribute).map_or(0.0, |start| start.get());
        Some(Course { attribute, start, end: if start > 0.0 { 0.0 } else { FULL } })
    }

    pub(super) fn due(&self) -> f64 {
        if self.purpose == Purpose::Need { FELT } else { WORN }
    }

    /// `id` must be free.
    pub fn create(&self, project: &mut Project, id: &str, name: &str) {
        let name = name.trim();
        if !project.kinds.values().any(|kind| kind.worker) {
            Sort::Worker.create(project, "Worker");
        }
        let kind = self.objects.as_ref().filter(|_| !self.purpose.carries()).map(|it| match it {
            Objects::Of(kind) => kind.clone(),
            Objects::New(name) => Sort::Object.create(project, name),
        });
        let objects = kind.as_ref().and_then(|kind| own_tag(project, kind));
        let course = self.course(project);
        if let Some(course) = &course {
            if !project.settings.attributes.contains_key(&course.attribute) {
                let attributes = &mut Arc::make_mut(&mut project.settings).attributes;
                attributes.insert(course.attribute.clone(), Real::ZERO);
            }
            if self.purpose == Purpose::Need {
                let workers = project.kinds.values_mut().filter(|kind| kind.worker);
                workers.for_each(|kind| course.start_in(kind));
            } else if let Some(kind) = kind.as_ref().and_then(|id| project.kinds.get_mut(id)) {
                course.start_in(kind);
            }
        }
        let command = self.command.clone().unwrap_or_else(|| {
            let icon = kind.and_then(|id| project.kinds.get(&id)?.icon.clone());
            self.create_command(project, name, objects.clone(), icon, course.as_ref())
        });
        let weight = if self.purpose == Purpose::Need { NEED_WEIGHT } else { 1.0 };
        let task = TaskType {
            name: name.to_owned(),
            weight: Real::new(weight),
            command,
            objects,
            posted: self.posted(course),
            // Two materials can then be on their way at once.
            slots: if self.purpose == Purpose::Supply { 2 } else { 1 },
            ..TaskType::default()
        };
        project.task_types.insert(id.into(), Arc::new(task));
    }

    fn posted(&self, course: Option<Course>) -> Posted {
        match (self.purpose, course) {
            (Purpose::Supply, _) => Posted::ToSupply,
            (Purpose::Haul, _) => Posted::ToHaul,
            (_, None) => Posted::ByHand,
            (Purpose::Need, Some(course)) => Posted::ForNeed {
                is: course.is_past(),
                threshold: course.level(FELT),
                vital_at: Some(course.level(VITAL)),
                attribute: course.attribute,
            },
            (_, Some(course)) => Posted::While(Expr::Compare(
                Box::new(Expr::Attribute(Box::new(Expr::Target), course.attribute.clone())),
                course.is_past(),
                Box::new(Expr::Number(course.level(WORN))),
            )),
        }
    }

    fn create_command(
        &self,
        project: &mut Project,
        name: &str,
        objects: Option<Tag>,
        objects_icon: Option<String>,
        course: Option<&Course>,
    ) -> CommandId {
        let id = CommandId(project.free_id(AssetKind::Command, name));
        let tree = TreeId(project.free_id(AssetKind::Tree, name));
        project.trees.insert(tree.clone(), Arc::new(in_turn(name, self.steps(course))));
        let is_taken =
            |icon: &str| project.commands.values().any(|it| it.icons == builtin_icons(icon));
        let usual_icon = match self.purpose {
            Purpose::Job | Purpose::Upkeep => {
                icon::free(&["work", "repair", "build", "mine"], is_taken)
            }
            Purpose::Need => objects_icon.as_deref().unwrap_or("wait"),
            Purpose::Supply => "supply",
            Purpose::Haul => "sweep",
        };
        let carries = self.purpose.carries();
        let mut command = Command {
            parent: project.base_command().cloned(),
            name: Some(name.to_owned()),
            description: Some(String::new()),
            target: Some(TargetType::Actor),
            runs: Some(Runs::StateTree(tree)),
            icons: builtin_icons(icon::like(name).unwrap_or(usual_icon)),
            // An interrupted worker must not keep its load.
            on_end: carries.then(|| vec![ActionCall::new("drop", [])]),
            // A stack that is stored merges into the one that is there.
            outlives_target: (self.purpose == Purpose::Haul).then_some(true),
            ..Command::default()
        };
        command.also_requires.target_has.extend(objects);
        project.commands.insert(id.clone(), Arc::new(command));
        // Only a claim says what to carry, so that is on no card.
        let cards = project.kinds.values_mut().filter(|it| it.worker && !it.commands.is_empty());
        cards.filter(|_| !carries).for_each(|kind| Arc::make_mut(kind).commands.push(id.clone()));
        id
    }

    fn steps(&self, course: Option<&Course>) -> Vec<(&'static str, ActionCall)> {
        let walk =
            |to: Expr| ActionCall::new("move_to", [("to", to), ("within", Expr::number(REACH))]);
        if self.purpose.carries() {
            return vec![
                ("Find", ActionCall::new("find_material", [])),
                (FETCH, walk(Expr::Material)),
                ("Take", ActionCall::new("pick_up", [])),
                ("Find more", ActionCall::new("find_material", [(FURTHER, Expr::number(DETOUR))])),
                ("Carry", walk(Expr::Destination)),
                ("Put down", ActionCall::new("drop", [("into", Expr::Destination)])),
            ];
        }
        let time = [("seconds", Expr::number(WORK_SECONDS))];
        let (effort, restored) = match self.purpose {
            Purpose::Need => (("Stay", ActionCall::new("wait", time)), Expr::Unit),
            _ => (("Work", ActionCall::new("work", time)), Expr::Target),
        };
        let restore = course.map(|course| {
            let (attribute, to) = (Expr::Text(course.attribute.clone()), course.level(0.0));
            let with = [("actor", restored), ("attribute", attribute), ("to", Expr::Number(to))];
            ("Restore", ActionCall::new("set_attribute", with))
        });
        [("Walk", walk(Expr::Target)), effort].into_iter().chain(restore).collect()
    }
}

/// A tag that only this kind has. It gets one if it has none.
fn own_tag(project: &mut Project, id: &KindId) -> Option<Tag> {
    let others = || project.kinds.iter().filter(|(other, _)| *other != id);
    let is_own = |tag: &&Tag| others().flat_map(|(_, it)| &it.tags).all(|it| !it.satisfies(tag));
    if let Some(tag) = project.kinds.get(id)?.tags.iter().find(is_own) {
        return Some(tag.clone());
    }
    let tag = declared(project, "Object", &project.title(&AssetKind::ActorKind.with_id(id)));
    let kind = Arc::make_mut(project.kinds.get_mut(id)?);
    if !kind.tags.contains(&tag) {
        kind.tags.push(tag.clone());
    }
    Some(tag)
}

/// A state for each step. It fails with the first that does, and succeeds after the last.
/// The search for a further stack leads back to fetching it.
fn in_turn(name: &str, steps: Vec<(&str, ActionCall)>) -> Tree {
    let after = |on: Trigger, to: Destination| vec![Transition { on, to, ..Transition::default() }];
    let count = steps.len();
    let children = steps.into_iter().enumerate().map(|(index, (step, action))| {
        let to = if index + 1 == count { Destination::Succeed } else { Destination::Next };
        // The root has the task type's name, and no two states may share one.
        let named =
            |step: &str| if step == name { format!("{step} there") } else { step.to_owned() };
        let transitions = if action.with.contains_key(FURTHER) {
            let again = Destination::State(named(FETCH).as_str().into());
            [after(Trigger::Succeeded, again), after(Trigger::Failed, to)].concat()
        } else {
            after(Trigger::Succeeded, to)
        };
        Arc::new(State { actions: vec![action], transitions, ..State::named(&named(step)) })
    });
    let (children, transitions) = (children.collect(), after(Trigger::Failed, Destination::Fail));
    Tree::State(TreeOf::new(State { children, transitions, ..State::named(name) }))
}
