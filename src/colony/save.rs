//! Saving a board, and restoring it beside its runtime.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::board::{Files, Marks, Seat};
use super::lots::Lots;
use super::task::{Claim, Posting};
use super::{Board, Effort, Task, TaskId};
use crate::model::{Hauling, SupplyScheme};
use crate::runtime::save::{read_state, write_state};
use crate::runtime::validate::{Fault, ensure, ensure_room_to_count};
use crate::runtime::{ActorId, OrderId, OrderedMap, RestoreError, Runtime, TaskTypeIndex, Tick};

/// Declares [`SavedBoard`] and its conversions. [`Board`] itself does not implement serde, which
/// would bypass validation. The compiler checks that no field is forgotten.
macro_rules! saved_board {
    ($($field:ident: $ty:ty,)+) => {
        #[derive(Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        struct SavedBoard<'a> {
            tick: Tick,
            $($field: Cow<'a, $ty>,)+
        }

        impl<'a> SavedBoard<'a> {
            fn of(board: &'a Board, tick: Tick) -> Self {
                Self { tick, $($field: Cow::Borrowed(&board.$field),)+ }
            }

            fn into_board(self) -> Board {
                let (records, pack, buffers, gatherers) = Default::default();
                Board { $($field: self.$field.into_owned(),)+ records, pack, buffers, gatherers }
            }
        }
    };
}

// Derived state is saved too, since its order affects what a tick's budget covers.
saved_board! {
    postings: OrderedMap<TaskId, Posting>,
    posted: BTreeMap<(ActorId, TaskTypeIndex), TaskId>,
    lots: Lots,
    claims: BTreeMap<OrderId, Claim>,
    reservations: BTreeSet<(ActorId, OrderId)>,
    seats: OrderedMap<ActorId, Seat>,
    marks: BTreeMap<ActorId, Marks>,
    preferences: BTreeMap<(ActorId, TaskTypeIndex), f64>,
    files: Files,
    changed: BTreeSet<ActorId>,
    doomed: Vec<OrderId>,
    seekers: VecDeque<OrderId>,
    news: u64,
    alerts_due: Tick,
    fresh_alerts: BTreeSet<TaskId>,
    openings: u64,
    effort: Effort,
    supply_scheme: Option<SupplyScheme>,
    hauling: Option<Hauling>,
    tasks_posted: u64,
    has_begun: bool,
}

impl Board {
    /// Returns the whole state as text, except for undrained records. Save `runtime` at the same
    /// moment.
    pub fn save(&self, runtime: &Runtime) -> String {
        write_state("board", &SavedBoard::of(self, runtime.now()))
    }

    #[cfg(feature = "bevy_0_19")]
    pub(crate) fn mirrored(saved: &str) -> Result<String, RestoreError> {
        crate::runtime::save::mirrored::<SavedBoard<'_>>("board", saved)
    }

    /// Restores a board from the text of [`Self::save`], for a runtime that has just been restored.
    /// Changes from a patched pack take effect at the next [`Self::catch_up`].
    pub fn restore(runtime: &Runtime, saved: &str) -> Result<Self, RestoreError> {
        let saved: SavedBoard<'_> = read_state("board", saved)?;
        let (tick, board) = (saved.tick, saved.into_board());
        if tick != runtime.now() {
            let message = format!("the board is of tick {tick}, the runtime of {}", runtime.now());
            return Err(RestoreError::Invalid(message));
        }
        board.validate(runtime).map_err(Fault::into_error)?;
        Ok(board)
    }

    fn validate(&self, runtime: &Runtime) -> Result<(), Fault> {
        let is_known = |task: Task| {
            runtime.pack().task_types.has(task.task_type)
                && (1..=self.tasks_posted).contains(&task.id.0)
        };
        let is_weight = |weight: f64| weight.is_finite() && weight >= 0.0;
        ensure_room_to_count(&[self.news, self.tasks_posted, self.effort.floods])?;
        ensure(self.posted.len() == self.postings.len(), "a task is listed but not posted")?;
        for (&id, posting) in &self.postings {
            let task = posting.task;
            ensure(is_known(task) && id == task.id, "a task is unknown")?;
            ensure(self.find(task.task_type, task.object) == Some(task), "a task is not listed")?;
            let is_held = |order| self.claims.get(order).is_some_and(|claim| claim.task == task);
            ensure(posting.claims.iter().all(is_held), "a task lists a claim that is not on it")?;
        }
        let is_posted = |(task_type, id): (TaskTypeIndex, TaskId)| {
            self.postings.get(&id).is_some_and(|posting| posting.task.task_type == task_type)
        };
        ensure(self.lots.tasks().all(is_posted), "a task is filed but not posted")?;
        let mut filed_types = self.lots.by_type().map(|(task_type, _)| task_type);
        ensure(filed_types.all(|it| runtime.pack().task_types.has(it)), "a task is unknown")?;
        for (&order, claim) in &self.claims {
            ensure(is_known(claim.task), "a claim is on an unknown task")?;
            ensure(runtime.has_given(order), "a claim has an order that was never given")?;
        }
        let mut weights = (self.postings.values().map(|posting| posting.object_weight))
            .chain(self.marks.keys().map(|&object| self.object_weight(object)))
            .chain(self.preferences.values().copied());
        ensure(weights.all(is_weight), "a weight is negative or not finite")
    }
}
