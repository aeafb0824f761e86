//! A scenario's expectations, with their names resolved.

use adjutant_core::model::{ActorName, Expectation, ObstacleKind, Place};
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{ActorId, CommandIndex, TaskTypeIndex};

use super::Resolver;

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
}
