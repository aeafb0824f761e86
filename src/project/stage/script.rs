//! A scenario's script and expectations, with their names resolved.

use super::Stager;
use crate::model::{ActorName, Expectation, Expr, Hindrance, Location, Place, ScriptStep, Type};
use crate::runtime::program::{Code, Origin};
use crate::runtime::{
    ActorId, AttributeIndex, CommandIndex, KindIndex, Named, TagIndex, TaskTypeIndex, Ticks, Way,
    Whom,
};

#[derive(Debug)]
pub enum Cue {
    Give(ActorId, StagedOrder),
    Cancel(ActorId),
    ClearQueue(ActorId),
    AddTag(ActorId, TagIndex, Option<Ticks>),
    RemoveTag(ActorId, TagIndex),
    SetAttribute(ActorId, AttributeIndex, f64),
    SendEvent(ActorId, TagIndex, f64),
    Remove(ActorId),
    Decree(Decree),
}

/// Something that a colony's player does, by a tool or in a script.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decree {
    Post(TaskTypeIndex, ActorId),
    /// On all that suits it between two corners.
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

#[derive(Debug)]
pub struct StagedOrder {
    pub way: Way,
    pub whom: Whom,
    pub command: CommandIndex,
    pub target: Code,
    pub issuer: Option<ActorId>,
    pub arguments: Named<Code>,
}

#[derive(Debug)]
pub enum Expected {
    Orders { unit: ActorId, current: CommandIndex, queue: Vec<CommandIndex> },
    Holds(Code),
    Working { unit: ActorId, task_type: TaskTypeIndex, object: ActorId },
    Said { actor: ActorId, words: String },
    Cannot { unit: ActorId, task_type: TaskTypeIndex, object: ActorId, because: Hindrance },
    Posted { task_type: TaskTypeIndex, count: u32 },
    Completed { task_type: TaskTypeIndex, at_least: u32, at_most: Option<u32> },
}

impl Stager<'_> {
    pub(super) fn cue(&mut self, step: &ScriptStep, place: &Place) -> Option<Cue> {
        use ScriptStep::{
            AddTag, Append, Cancel, ClearQueue, InsertFront, Issue, Remove, RemoveTag, SendEvent,
            SetAttribute,
        };
        let subject = step.subject().and_then(|(field, name)| self.id(name, &place.field(field)));
        Some(match step {
            Issue { command, target, issuer, arguments, only_best, .. }
            | Append { command, target, issuer, arguments, only_best, .. }
            | InsertFront { command, target, issuer, arguments, only_best, .. } => {
                let target = target.as_ref().unwrap_or(&Expr::Nobody);
                let order = StagedOrder {
                    way: match step {
                        Issue { .. } => Way::Issue,
                        Append { .. } => Way::Append,
                        _ => Way::InsertFront,
                    },
                    whom: if *only_best { Whom::MostSuitable } else { Whom::All },
                    target: self.compiler.expr(
                        target,
                        Type::Target,
                        self.scope,
                        &place.field("target"),
                    ),
                    issuer: issuer
                        .as_ref()
                        .and_then(|issuer| self.id(issuer, &place.field("issuer"))),
                    arguments: self.compiler.order_arguments(
                        command,
                        arguments,
                        self.scope,
                        &place.field("arguments"),
                    ),
                    command: self.compiler.command_index(command, &place.field("command"))?,
                };
                Cue::Give(subject?, order)
            }
            Cancel { .. } => Cue::Cancel(subject?),
            ClearQueue { .. } => Cue::ClearQueue(subject?),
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
                Decree::Post(self.task_by_hand(task, place)?, subject?)
            }
            ScriptStep::Designate { task, at, to } => {
                let corners = self.corners(*at, *to, place);
                Decree::Designate(self.task_by_hand(task, place)?, corners?.0, corners?.1)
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
                let liking = self.compiler.not_negative(
                    *preference,
                    "the preference",
                    &place.field("preference"),
                );
                Decree::Prefer(subject?, self.task_type(task, place)?, liking)
            }
            ScriptStep::DoNow { task, object, .. } => {
                let (task_type, object) = self.task(task, object, place)?;
                Decree::Order(subject?, task_type, object, Way::Issue)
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
        self.task_type(id, place).zip(self.id(object, &place.field("object")))
    }

    fn task_by_hand(&mut self, id: &str, place: &Place) -> Option<TaskTypeIndex> {
        let task_type = self.task_type(id, place)?;
        if !matches!(self.pack.task_types[task_type].origin, Origin::Hand | Origin::Haul) {
            let message = format!("tasks of \"{id}\" post themselves");
            self.compiler.error(
                &place.field("task"),
                message,
                "remove this step, or have them posted ByHand",
            );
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
                self.compiler.error(
                    &place.field(field),
                    format!("{corner} is off the map"),
                    "use a tile that is on it",
                );
                return None;
            }
        }
        Some((at, to.unwrap_or(at)))
    }

    pub(super) fn expected(
        &mut self,
        expectation: &Expectation,
        place: &Place,
    ) -> Option<Expected> {
        Some(match expectation {
            Expectation::Orders { unit, current, queue } => {
                let unit = self.id(unit, &place.field("unit"));
                let queue = queue.iter().enumerate().map(|(index, command)| {
                    self.compiler.command_index(command, &place.field("queue").index(index))
                });
                let queue = queue.collect::<Option<_>>();
                let current = self.compiler.command_index(current, &place.field("current"))?;
                Expected::Orders { unit: unit?, current, queue: queue? }
            }
            Expectation::Holds(condition) => {
                Expected::Holds(self.compiler.condition(condition, self.scope, &place.index(0)))
            }
            Expectation::Working { unit, task, object } => {
                let (unit, (task_type, object)) =
                    self.id(unit, &place.field("unit")).zip(self.task(task, object, place))?;
                Expected::Working { unit, task_type, object }
            }
            Expectation::Cannot { unit, task, object, because } => {
                let (unit, (task_type, object)) =
                    self.id(unit, &place.field("unit")).zip(self.task(task, object, place))?;
                Expected::Cannot { unit, task_type, object, because: *because }
            }
            Expectation::Posted { task, count } => {
                Expected::Posted { task_type: self.task_type(task, place)?, count: *count }
            }
            &Expectation::Completed { ref task, at_least, at_most } => {
                Expected::Completed { task_type: self.task_type(task, place)?, at_least, at_most }
            }
            Expectation::Said { actor, words } => Expected::Said {
                actor: self.id(actor, &place.field("actor"))?,
                words: words.clone(),
            },
        })
    }
}
