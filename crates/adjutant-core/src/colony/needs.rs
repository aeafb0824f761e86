//! Which of a worker's vital needs comes first.

use super::view::BoardView;
use super::{Task, Urgency};
use crate::runtime::program::DriftDef;
use crate::runtime::{ActorId, TaskTypeIndex};

/// The priority of a need, compared field by field. It ignores the need's current level, or else
/// two needs would keep interrupting each other and neither would be met.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct NeedPriority {
    drains_health: bool,
    weight: f64,
    /// The fraction of the range from the vital level to the drift's end that one tick covers.
    worsening_rate: f64,
}

impl BoardView<'_> {
    /// Returns whether a vital need may interrupt `held`, which serves another need.
    pub fn need_outranks(&self, worker: ActorId, need: TaskTypeIndex, held: Task) -> bool {
        if self.need_urgency(worker, &self.pack.task_types[need]) != Some(Ok(Urgency::Vital)) {
            return false;
        }
        let [ours, theirs] = [need, held.task_type].map(|it| self.need_priority(worker, it));
        // A need that can drain health gives way only to one that is draining it now.
        let is_draining = |task_type| self.is_draining_health(worker, task_type);
        match (is_draining(need), is_draining(held.task_type)) {
            (true, false) => true,
            (false, _) if theirs.is_some_and(|it| it.drains_health) => false,
            _ => ours > theirs,
        }
    }

    fn is_draining_health(&self, worker: ActorId, task_type: TaskTypeIndex) -> bool {
        let mut drains = self.health_drains(worker, task_type);
        drains.any(|drift| self.holds(&drift.when, Some(worker), worker))
    }

    fn health_drains(
        &self,
        worker: ActorId,
        task_type: TaskTypeIndex,
    ) -> impl Iterator<Item = &DriftDef> {
        let attribute = self.pack.task_types[task_type].need().map(|need| need.attribute);
        let drifts = self.runtime.kind_def(worker).into_iter().flat_map(|kind| &kind.drifts);
        drifts.filter(move |drift| {
            Some(drift.attribute) == self.pack.health_attribute()
                && drift.per_tick < 0.0
                && attribute.is_some_and(|it| drift.condition_attributes.contains(&it))
        })
    }

    pub fn vital_task(&self, worker: ActorId) -> Option<Task> {
        let claim = self.board.current_claim(worker)?;
        (claim.urgency == Urgency::Vital).then_some(claim.task)
    }

    fn need_priority(&self, worker: ActorId, task_type: TaskTypeIndex) -> Option<NeedPriority> {
        let def = &self.pack.task_types[task_type];
        let (need, drifts) = (def.need()?, &self.runtime.kind_def(worker)?.drifts);
        let (vital_at, health) = (need.vital_at?, self.pack.health_attribute());
        let drains_health = health == Some(need.attribute)
            || self.health_drains(worker, task_type).next().is_some();
        let worsening =
            drifts.iter().filter(|it| it.attribute == need.attribute && need.is_vital(it.limit));
        let rates = worsening.map(|it| (it.per_tick / (it.limit - vital_at)).abs());
        let weight = def.weight * self.board.preference(worker, task_type);
        Some(NeedPriority { drains_health, weight, worsening_rate: rates.fold(0.0, f64::max) })
    }
}
