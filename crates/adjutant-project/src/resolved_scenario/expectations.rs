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
        use ResolvedExpectation::*;
        Some(match *expectation {
            Expectation::Orders { ref unit, ref current, ref queue } => {
                let unit = self.actor_id(unit, &place.field("unit"));
                let queue = queue.iter().enumerate().map(|(index, command)| {
                    self.compiler.command_index(command, &place.field("queue").index(index))
                });
                let queue = queue.collect::<Option<_>>();
                let current = self.compiler.command_index(current, &place.field("current"))?;
                Orders { unit: unit?, current, queue: queue? }
            }
            Expectation::Holds(ref condition) => {
                Holds(self.compiler.condition(condition, self.scope, &place.index(0)))
            }
            Expectation::Working { ref unit, ref task, ref object } => {
                let unit = self.actor_id(unit, &place.field("unit"));
                let (task_type, object) = self.task(task, object, place)?;
                Working { unit: unit?, task_type, object }
            }
            Expectation::Cannot { ref unit, ref task, ref object, because } => {
                let unit = self.actor_id(unit, &place.field("unit"));
                let (task_type, object) = self.task(task, object, place)?;
                Cannot { unit: unit?, task_type, object, because }
            }
            Expectation::Posted { ref task, count } => {
                Posted { task_type: self.task_type(task, place)?, count }
            }
            Expectation::Completed { ref task, at_least, at_most } => {
                Completed { task_type: self.task_type(task, place)?, at_least, at_most }
            }
            Expectation::Said { ref actor, ref words } => {
                Said { actor: self.actor_id(actor, &place.field("actor"))?, words: words.clone() }
            }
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
