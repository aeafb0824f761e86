//! A scenario's script and expectations, with their names resolved.

use super::Resolver;
use crate::model::{ActorName, Expectation, Expr, Location, ObstacleKind, Place, ScriptStep, Type};
use crate::runtime::program::{Code, TaskOrigin};
use crate::runtime::{
    ActorId, AttributeIndex, CommandIndex, KindIndex, Named, TagIndex, TaskTypeIndex, Ticks, Value,
    Way, Whom,
};

#[derive(Debug)]
pub enum Cue {
    Give(Vec<ActorId>, ResolvedOrder),
    Cancel(ActorId),
    ClearQueue(ActorId),
    /// Positions count from zero.
    RemoveQueued(ActorId, usize),
    MoveQueued(ActorId, usize, usize),
    AddTag(ActorId, TagIndex, Option<Ticks>),
    RemoveTag(ActorId, TagIndex),
    SetAttribute(ActorId, AttributeIndex, f64),
    SendEvent(ActorId, TagIndex, f64),
    Remove(ActorId),
    Decree(Decree),
}

/// An input from a colony's player, given with a tool or by a script.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decree {
    Post(TaskTypeIndex, ActorId),
    /// Posts the task on every suitable object between two corners.
    Designate(TaskTypeIndex, Location, Location),
    Place(KindIndex, Location, Location),
    Withdraw(ActorId),
    Weigh(ActorId, f64),
    Alert(ActorId, bool),
    Forbid(ActorId, bool),
    Prefer(ActorId, TaskTypeIndex, f64),
    /// A direct order for a worker to do a task on an object.
    Order(ActorId, TaskTypeIndex, ActorId, Way),
    SetWall(Location, bool),
}

impl Decree {
    /// Returns the same input, with each actor id passed through `map`.
    pub fn map_actors(mut self, map: impl Fn(ActorId) -> ActorId) -> Self {
        match &mut self {
            Self::Post(_, actor)
            | Self::Withdraw(actor)
            | Self::Weigh(actor, _)
            | Self::Alert(actor, _)
            | Self::Forbid(actor, _)
            | Self::Prefer(actor, ..) => *actor = map(*actor),
            Self::Order(worker, _, object, _) => {
                *worker = map(*worker);
                *object = map(*object);
            }
            Self::Designate(..) | Self::Place(..) | Self::SetWall(..) => {}
        }
        self
    }
}

#[derive(Debug)]
pub struct ResolvedOrder {
    pub way: Way,
    pub whom: Whom,
    pub command: CommandIndex,
    pub target: Code,
    pub issuer: Option<ActorId>,
    pub arguments: Named<Code>,
}

#[derive(Debug)]
pub enum ResolvedExpectation {
    Orders { unit: ActorId, current: CommandIndex, queue: Vec<CommandIndex> },
    Holds(Code),
    Working { unit: ActorId, task_type: TaskTypeIndex, object: ActorId },
    Said { actor: ActorId, words: String },
    Cannot { unit: ActorId, task_type: TaskTypeIndex, object: ActorId, because: ObstacleKind },
    Posted { task_type: TaskTypeIndex, count: u32 },
    Completed { task_type: TaskTypeIndex, at_least: u32, at_most: Option<u32> },
}

impl Resolver<'_> {
    /// Returns the id of a scenario actor, or the placeholder for one that is created during play.
    fn script_actor(&mut self, name: &ActorName, place: &Place) -> Option<ActorId> {
        self.placeholder_id(name).or_else(|| self.actor_id(name, place))
    }

    fn placeholder_id(&self, name: &ActorName) -> Option<ActorId> {
        self.later_actors
            .iter()
            .position(|later| later == name)
            .map(|at| ActorId(u64::MAX - at as u64))
    }

    fn target(&mut self, target: &Expr, place: &Place) -> Code {
        match target {
            Expr::Actor(name) if let Some(actor) = self.placeholder_id(name) => {
                Code::Const(Value::Actor(Some(actor)))
            }
            _ => self.compiler.expr(target, Type::Target, self.scope, place),
        }
    }

    fn queue_index(&mut self, one_based: u32, place: &Place) -> usize {
        (self.compiler.at_least_one(one_based, "the place", place) as usize).saturating_sub(1)
    }

    pub(super) fn cue(&mut self, step: &ScriptStep, place: &Place) -> Option<Cue> {
        use ScriptStep::{
            AddTag, Append, Cancel, ClearQueue, InsertFront, Issue, Remove, RemoveTag, SendEvent,
            SetAttribute,
        };
        let subject =
            step.subject().and_then(|(field, name)| self.script_actor(name, &place.field(field)));
        Some(match step {
            Issue { also, command, target, issuer, arguments, only_best, .. }
            | Append { also, command, target, issuer, arguments, only_best, .. }
            | InsertFront { also, command, target, issuer, arguments, only_best, .. } => {
                let target = target.as_ref().unwrap_or(&Expr::Nobody);
                let order = ResolvedOrder {
                    way: match step {
                        Issue { .. } => Way::Issue,
                        Append { .. } => Way::Append,
                        _ => Way::InsertFront,
                    },
                    whom: if *only_best { Whom::MostSuitable } else { Whom::All },
                    target: self.target(target, &place.field("target")),
                    issuer: issuer
                        .as_ref()
                        .and_then(|issuer| self.actor_id(issuer, &place.field("issuer"))),
                    arguments: self.compiler.order_arguments(
                        command,
                        arguments,
                        self.scope,
                        &place.field("arguments"),
                    ),
                    command: self.compiler.command_index(command, &place.field("command"))?,
                };
                let others = also.iter().enumerate().map(|(index, name)| {
                    self.script_actor(name, &place.field("also").index(index))
                });
                Cue::Give([subject].into_iter().chain(others).collect::<Option<_>>()?, order)
            }
            Cancel { .. } => Cue::Cancel(subject?),
            ClearQueue { .. } => Cue::ClearQueue(subject?),
            &ScriptStep::RemoveQueued { place: from, .. } => {
                Cue::RemoveQueued(subject?, self.queue_index(from, &place.field("place")))
            }
            &ScriptStep::MoveQueued { place: from, to, .. } => Cue::MoveQueued(
                subject?,
                self.queue_index(from, &place.field("place")),
                self.queue_index(to, &place.field("to")),
            ),
            AddTag { tag, seconds, .. } => {
                let span = seconds
                    .map(|s| self.compiler.not_negative(s, "the time", &place.field("seconds")));
                let tag = self.compiler.tag(tag, &place.field("tag"))?;
                Cue::AddTag(subject?, tag, span.map(|seconds| self.pack.ticks(seconds)))
            }
            RemoveTag { tag, .. } => {
                Cue::RemoveTag(subject?, self.compiler.tag(tag, &place.field("tag"))?)
            }
            SetAttribute { attribute, to, .. } => Cue::SetAttribute(
                subject?,
                self.compiler.attribute(attribute, &place.field("attribute"))?,
                to.get(),
            ),
            SendEvent { event, magnitude, .. } => Cue::SendEvent(
                subject?,
                self.compiler.tag(event, &place.field("event"))?,
                magnitude.get(),
            ),
            Remove { .. } => Cue::Remove(subject?),
            _ => Cue::Decree(self.decree(step, subject, place)?),
        })
    }

    fn decree(
        &mut self,
        step: &ScriptStep,
        subject: Option<ActorId>,
        place: &Place,
    ) -> Option<Decree> {
        Some(match step {
            ScriptStep::Post { task, .. } => {
                Decree::Post(self.manual_task_type(task, place)?, subject?)
            }
            ScriptStep::Designate { task, at, to } => {
                let corners = self.corners(*at, *to, place);
                Decree::Designate(self.manual_task_type(task, place)?, corners?.0, corners?.1)
            }
            ScriptStep::Place { kind, at, to } => {
                let corners = self.corners(*at, *to, place);
                Decree::Place(
                    self.compiler.kind_index(kind, &place.field("kind"))?,
                    corners?.0,
                    corners?.1,
                )
            }
            ScriptStep::Withdraw { .. } => Decree::Withdraw(subject?),
            ScriptStep::Weigh { weight, .. } => {
                Decree::Weigh(subject?, self.object_weight(*weight, &place.field("weight"))?)
            }
            ScriptStep::Alert { on, .. } => Decree::Alert(subject?, *on),
            ScriptStep::Forbid { on, .. } => Decree::Forbid(subject?, *on),
            ScriptStep::Prefer { task, preference, .. } => {
                let field = place.field("preference");
                let preference = self.compiler.not_negative(*preference, "the preference", &field);
                Decree::Prefer(subject?, self.task_type(task, place)?, preference)
            }
            ScriptStep::DoNow { task, object, way, .. } => {
                let (task_type, object) = self
                    .task_type(task, place)
                    .zip(self.script_actor(object, &place.field("object")))?;
                Decree::Order(subject?, task_type, object, *way)
            }
            ScriptStep::SetWall { at, wall } => {
                Decree::SetWall(self.corners(*at, None, place)?.0, *wall)
            }
            _ => return None,
        })
    }

    fn task_type(&mut self, id: &str, place: &Place) -> Option<TaskTypeIndex> {
        self.compiler.task_type_index(id, &place.field("task"))
    }

    fn task(
        &mut self,
        id: &str,
        object: &ActorName,
        place: &Place,
    ) -> Option<(TaskTypeIndex, ActorId)> {
        self.task_type(id, place).zip(self.actor_id(object, &place.field("object")))
    }

    fn manual_task_type(&mut self, id: &str, place: &Place) -> Option<TaskTypeIndex> {
        let task_type = self.task_type(id, place)?;
        if !matches!(self.pack.task_types[task_type].origin, TaskOrigin::Manual | TaskOrigin::Haul)
        {
            let message = format!("tasks of \"{id}\" post themselves");
            let fix = "remove this step, or set the task type's `posted` to ByHand";
            self.compiler.error(&place.field("task"), message, fix);
        }
        Some(task_type)
    }

    fn corners(
        &mut self,
        at: Location,
        to: Option<Location>,
        place: &Place,
    ) -> Option<(Location, Location)> {
        for (field, corner) in [("at", Some(at)), ("to", to)] {
            if let Some(corner) = corner
                && self.map?.tile_at(corner).is_none()
            {
                let message = format!("{corner} is off the map");
                self.compiler.error(&place.field(field), message, "use a tile that is on it");
                return None;
            }
        }
        Some((at, to.unwrap_or(at)))
    }

    pub(super) fn expectation(
        &mut self,
        expectation: &Expectation,
        place: &Place,
    ) -> Option<ResolvedExpectation> {
        Some(match expectation {
            Expectation::Orders { unit, current, queue } => {
                let unit = self.actor_id(unit, &place.field("unit"));
                let queue = queue.iter().enumerate().map(|(index, command)| {
                    self.compiler.command_index(command, &place.field("queue").index(index))
                });
                let queue = queue.collect::<Option<_>>();
                let current = self.compiler.command_index(current, &place.field("current"))?;
                ResolvedExpectation::Orders { unit: unit?, current, queue: queue? }
            }
            Expectation::Holds(condition) => ResolvedExpectation::Holds(self.compiler.condition(
                condition,
                self.scope,
                &place.index(0),
            )),
            Expectation::Working { unit, task, object } => {
                let (unit, (task_type, object)) = self
                    .actor_id(unit, &place.field("unit"))
                    .zip(self.task(task, object, place))?;
                ResolvedExpectation::Working { unit, task_type, object }
            }
            Expectation::Cannot { unit, task, object, because } => {
                let (unit, (task_type, object)) = self
                    .actor_id(unit, &place.field("unit"))
                    .zip(self.task(task, object, place))?;
                ResolvedExpectation::Cannot { unit, task_type, object, because: *because }
            }
            Expectation::Posted { task, count } => ResolvedExpectation::Posted {
                task_type: self.task_type(task, place)?,
                count: *count,
            },
            &Expectation::Completed { ref task, at_least, at_most } => {
                ResolvedExpectation::Completed {
                    task_type: self.task_type(task, place)?,
                    at_least,
                    at_most,
                }
            }
            Expectation::Said { actor, words } => ResolvedExpectation::Said {
                actor: self.actor_id(actor, &place.field("actor"))?,
                words: words.clone(),
            },
        })
    }
}
