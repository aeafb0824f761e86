//! Checks a scenario's expectations.

use adjutant_core::colony::{Distances, Obstacle};
use adjutant_core::model::{Choice, Expectation, ObstacleKind, Place, Real, Scenario, Step};
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{ActorId, CommandIndex, Reason, TaskTypeIndex, Tick, Value};
use adjutant_project::ResolvedExpectation;

use super::{Sandbox, World};

/// The result of checking one expectation.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub tick: Tick,
    pub place: Place,
    pub failure: Option<Failure>,
}

/// A message that says what was expected and what was found.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The message with ids, as the files have them.
    pub for_terminal: String,
    /// The message with display names.
    pub for_window: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Audience {
    Terminal,
    Window,
}

impl Verdict {
    /// Returns the expectation that was checked, with its time.
    pub fn expectation<'a>(&self, scenario: &'a Scenario) -> Option<&'a (Real, Expectation)> {
        scenario.expect.get(self.position()?)
    }

    /// Returns the expectation's position in the scenario's list.
    pub(super) fn position(&self) -> Option<usize> {
        if let [_, Step::Index(at)] = self.place.steps[..] { Some(at) } else { None }
    }
}

impl Sandbox {
    pub(super) fn check_expectations(&mut self) {
        while let Some((tick, expected, place)) =
            self.scenario.expectations.get(self.verdicts.len())
            && (*tick <= self.now() || self.is_over())
        {
            let message = |audience: Audience| {
                let (wanted, found) = self.mismatch(expected, audience)?;
                Some(format!("expected {wanted}, but {found}"))
            };
            let failure = message(Audience::Terminal).and_then(|for_terminal| {
                Some(Failure { for_terminal, for_window: message(Audience::Window)? })
            });
            self.verdicts.push(Verdict {
                tick: self.now().min(*tick),
                place: place.clone(),
                failure,
            });
        }
    }

    fn mismatch(
        &self,
        expected: &ResolvedExpectation,
        audience: Audience,
    ) -> Option<(String, String)> {
        use ResolvedExpectation::*;
        let (pack, name) = (self.pack(), |actor: &ActorId| self.world.host.name(*actor));
        let task_name = |task_type: TaskTypeIndex| match audience {
            Audience::Terminal => pack.task_type_id(task_type),
            Audience::Window => pack.task_types[task_type].name.as_str(),
        };
        match expected {
            Orders { unit, current, queue } => {
                let (doing, waiting) = self.orders_of(*unit);
                let describe = |current: CommandIndex, queue: &[CommandIndex]| {
                    if audience == Audience::Window {
                        let commands = [current].into_iter().chain(queue.iter().copied());
                        let names = Vec::from_iter(commands.map(|it| self.view().command_name(it)));
                        return names.join(" and then ");
                    }
                    let queue = Vec::from_iter(queue.iter().map(|&it| pack.command_id(it)));
                    format!("{} with the queue [{}]", pack.command_id(current), queue.join(", "))
                };
                (doing != Some(*current) || waiting != *queue).then(|| {
                    let found = match doing {
                        Some(doing) => format!("it is doing {}", describe(doing, &waiting)),
                        None => "it is gone, or takes no orders".to_owned(),
                    };
                    (format!("{} to be doing {}", name(unit), describe(*current, queue)), found)
                })
            }
            Holds(condition) => {
                let value = self.world.runtime.evaluate(&self.world.host, condition);
                (value != Some(Value::Bool(true))).then(|| {
                    let found = self.describe_false_condition(condition, audience);
                    ("the condition to hold".to_owned(), found)
                })
            }
            Working { unit, task_type, object } => {
                let claim =
                    self.world.board.claim_of(*unit).map(|task| (task.task_type, task.object));
                let describe = |(task, object)| format!("{} on {}", task_name(task), name(&object));
                (claim != Some((*task_type, *object))).then(|| {
                    let found = claim.map_or("no task".to_owned(), describe);
                    let wanted = describe((*task_type, *object));
                    (format!("{} to hold {wanted}", name(unit)), format!("it holds {found}"))
                })
            }
            Cannot { unit, task_type, object, because } => {
                let found = match &self.obstacle_to(*unit, *task_type, *object) {
                    Some(Err(obstacle)) if obstacle_kind(obstacle) == Some(*because) => {
                        return None;
                    }
                    Some(Err(obstacle)) => {
                        format!("the reason is: {}", self.view().describe_obstacle(obstacle))
                    }
                    Some(Ok(_)) => "it can take it".to_owned(),
                    None => "that task is not in its queue".to_owned(),
                };
                let (task, why) = (task_name(*task_type), because.label());
                let wanted =
                    format!("{task} on {} to be \"{why}\" for {}", name(object), name(unit));
                Some((wanted, found))
            }
            Posted { task_type, count } => {
                let found = self.posted_count(*task_type);
                let wanted = format!("{count} of {} on the board", task_name(*task_type));
                (found != *count).then(|| (wanted, format!("it has {found}")))
            }
            Completed { task_type, at_least, at_most } => {
                let found = self.completed_tasks.get(task_type).copied().unwrap_or(0);
                let range = match at_most {
                    None => format!("at least {at_least}"),
                    Some(at_most) if at_most == at_least => format!("exactly {at_most}"),
                    Some(at_most) => format!("{at_least} to {at_most}"),
                };
                let wanted = format!("{range} of {} to be completed", task_name(*task_type));
                let holds = (*at_least..=at_most.unwrap_or(u32::MAX)).contains(&found);
                (!holds).then(|| (wanted, format!("the count is {found}")))
            }
            Said { actor, words } => {
                let holds = self.spoken_lines.contains(&(*actor, words.clone()));
                let wanted = format!("{} to have said {words:?}", name(actor));
                (!holds).then(|| (wanted, "it has not".to_owned()))
            }
        }
    }

    /// Returns why a worker cannot take a task, if the task is in its queue at all.
    pub(super) fn obstacle_to(
        &self,
        worker: ActorId,
        task_type: TaskTypeIndex,
        object: ActorId,
    ) -> Option<Result<(), Obstacle>> {
        let World { runtime, host, board, .. } = &self.world;
        let task = board.find(task_type, object)?;
        let queue = board.queue(runtime, host, worker, Distances::Exact);
        queue.into_iter().find(|row| row.task == task).map(|row| row.weight.map(drop))
    }

    pub(super) fn posted_count(&self, task_type: TaskTypeIndex) -> u32 {
        self.world.board.tasks().iter().filter(|it| it.task_type == task_type).count() as u32
    }

    /// Returns the command that a unit is doing, which may be its default, and those in its queue.
    pub(super) fn orders_of(&self, unit: ActorId) -> (Option<CommandIndex>, Vec<CommandIndex>) {
        let current = self.world.runtime.current_order(unit).map(|it| it.order.command);
        let queue = self.world.runtime.queue(unit).map(|it| it.order.command).collect();
        (current.or(self.world.runtime.default_command(unit)), queue)
    }

    fn describe_false_condition(&self, condition: &Code, audience: Audience) -> String {
        let Code::Compare(left, _, right) = condition else { return "it does not".to_owned() };
        let number = |code: &Code| match self.world.runtime.evaluate(&self.world.host, code) {
            Some(Value::Number(number)) => Real::new(number).to_string(),
            _ => "nothing".to_owned(),
        };
        match **right {
            Code::Const(_) if audience == Audience::Window => {
                format!("the value is {}", number(left))
            }
            _ => format!("it compares {} with {}", number(left), number(right)),
        }
    }
}

pub(super) fn obstacle_kind(obstacle: &Obstacle) -> Option<ObstacleKind> {
    Some(match obstacle {
        Obstacle::Never | Obstacle::Factor(_) => ObstacleKind::Never,
        Obstacle::Forbidden => ObstacleKind::Forbidden,
        Obstacle::Taken { .. } => ObstacleKind::Taken,
        Obstacle::Unreachable => ObstacleKind::Unreachable,
        Obstacle::NotNeeded { .. } => ObstacleKind::NotNeeded,
        Obstacle::NoMaterial(_) => ObstacleKind::NoMaterial,
        Obstacle::Unsupplied { .. } => ObstacleKind::Unsupplied,
        Obstacle::NoRoom | Obstacle::CannotCarry => ObstacleKind::NoRoom,
        Obstacle::WouldEnclose(_) => ObstacleKind::WouldEnclose,
        Obstacle::BackingOff(_) => ObstacleKind::BackingOff,
        Obstacle::Rejected(Reason::Refused { .. }) => ObstacleKind::Refused,
        Obstacle::Rejected(_) => ObstacleKind::Requirements,
        Obstacle::NotMeasured | Obstacle::Gone => return None,
    })
}
