//! Which of a worker's vital needs comes first.

use super::survey::Survey;
use super::{Task, Urgency};
use crate::runtime::{ActorId, TaskTypeIndex};

/// A need's claim on a worker, compared field by field. It does not go by how far the need has
/// come, or two would interrupt each other in turn and neither be met.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Precedence {
    drains_health: bool,
    weight: f64,
    /// The share of the way from vital to its drift's end that it covers in a tick.
    pace: f64,
}

impl Survey<'_> {
    /// Whether a vital need may call a worker away from `held`, which serves another.
    pub fn outranks(&self, worker: ActorId, need: TaskTypeIndex, held: Task) -> bool {
        self.need(worker, &self.pack.task_types[need]) == Some(Ok(Urgency::Vital))
            && self.precedence(worker, need) > self.precedence(worker, held.task_type)
    }

    /// The task of a worker that is seeing to a vital need.
    pub fn vital_task(&self, worker: ActorId) -> Option<Task> {
        let claim = self.board.current_claim(worker)?;
        (claim.urgency == Urgency::Vital).then_some(claim.task)
    }

    fn precedence(&self, worker: ActorId, task_type: TaskTypeIndex) -> Option<Precedence> {
        let def = &self.pack.task_types[task_type];
        let (need, drifts) = (def.need()?, &self.runtime.kind_def(worker)?.drifts);
        let (vital_at, health) = (need.vital_at?, self.pack.health_attribute());
        let drains_health = health == Some(need.attribute)
            || drifts.iter().any(|drift| {
                Some(drift.attribute) == health
                    && drift.per_tick < 0.0
                    && drift.causes.contains(&need.attribute)
            });
        let worsening =
            drifts.iter().filter(|it| it.attribute == need.attribute && need.is_vital(it.until));
        let paces = worsening.map(|it| (it.per_tick / (it.until - vital_at)).abs());
        let weight = def.weight * self.board.preference(worker, task_type);
        Some(Precedence { drains_health, weight, pace: paces.fold(0.0, f64::max) })
    }
}
