//! Checking a scenario's expectations.

use super::Sandbox;
use crate::model::{Place, Real};
use crate::project::Expected;
use crate::runtime::program::Code;
use crate::runtime::{ActorId, CommandIndex, Tick, Value};

/// What came of one expectation.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub tick: Tick,
    pub place: Place,
    /// What was expected and what was there, unless they agree.
    pub failure: Option<String>,
}

impl Sandbox {
    pub(super) fn check_expectations(&mut self) {
        while let Some((tick, expected, place)) =
            self.stage.expectations.get(self.verdicts.len()).filter(|(due, ..)| *due <= self.now())
        {
            let failure = self
                .mismatch(expected)
                .map(|(wanted, found)| format!("expected {wanted}, but {found}"));
            self.verdicts.push(Verdict { tick: *tick, place: place.clone(), failure });
        }
    }

    fn mismatch(&self, expected: &Expected) -> Option<(String, String)> {
        let (pack, name) = (self.pack(), |actor: &ActorId| self.world.name(*actor));
        match expected {
            Expected::Orders { unit, current, queue } => {
                let doing = self.runtime.current_order(*unit).map(|held| held.order.command);
                let doing = doing.or(self.runtime.default_command(*unit));
                let waiting: Vec<CommandIndex> =
                    self.runtime.queue(*unit).map(|held| held.order.command).collect();
                let describe = |current: CommandIndex, queue: &[CommandIndex]| {
                    let queue: Vec<&str> =
                        queue.iter().map(|&command| pack.command_id(command)).collect();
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
            Expected::Holds(condition) => {
                let holds =
                    self.runtime.evaluate(&self.world, condition) == Some(Value::Bool(true));
                (!holds).then(|| ("the condition to hold".to_owned(), self.why_not(condition)))
            }
            Expected::Working { unit, task_type, object } => {
                let claim = self.board.claim_of(*unit).map(|task| (task.task_type, task.object));
                let describe =
                    |(task, object)| format!("{} on {}", pack.task_type_id(task), name(&object));
                (claim != Some((*task_type, *object))).then(|| {
                    let found = claim.map_or("no task".to_owned(), describe);
                    (
                        format!("{} to hold {}", name(unit), describe((*task_type, *object))),
                        format!("it holds {found}"),
                    )
                })
            }
            Expected::Said { actor, words } => (!self.heard.contains(&(*actor, words.clone())))
                .then(|| {
                    (format!("{} to have said {words:?}", name(actor)), "it has not".to_owned())
                }),
        }
    }

    fn why_not(&self, condition: &Code) -> String {
        let Code::Compare(left, _, right) = condition else { return "it does not".to_owned() };
        let number = |code: &Code| match self.runtime.evaluate(&self.world, code) {
            Some(Value::Number(number)) => Real::new(number).to_string(),
            _ => "nothing".to_owned(),
        };
        format!("it compares {} with {}", number(left), number(right))
    }
}
