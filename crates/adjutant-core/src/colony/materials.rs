//! The materials that tasks wait for, by which a worker skips whole groups that it cannot begin.

use serde::{Deserialize, Serialize};

use super::Task;
use super::view::BoardView;
use crate::runtime::index::Idx;
use crate::runtime::program::TaskOrigin;
use crate::runtime::{ActorId, TagIndex};

/// A set of material tags. Several share a bit, so it may seem to have more than it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MaterialSet(u64);

impl MaterialSet {
    pub const NONE: Self = Self(0);

    fn of(tags: impl Iterator<Item = TagIndex>) -> Self {
        Self(tags.fold(0, |bits, tag| bits | 1 << (tag.position() % u64::BITS as usize)))
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BoardView<'_> {
    /// Returns the materials of which a worker needs one to take a task, if it needs any. No
    /// material lets it take a task that waits for others to bring them.
    pub fn awaited_materials(&self, task: Task) -> Option<MaterialSet> {
        if self.def(task).origin == TaskOrigin::Supply {
            let lacking = self.shortages(task.task_type, task.object);
            return (!lacking.is_empty())
                .then(|| MaterialSet::of(lacking.iter().map(|&(tag, _)| tag)));
        }
        (!self.missing_materials(task.task_type, task.object).is_empty())
            .then_some(MaterialSet::NONE)
    }

    /// Returns those of `among` that a worker could fetch, or could take over from another.
    pub fn available_materials(&self, worker: ActorId, among: MaterialSet) -> MaterialSet {
        let loads = || self.board.claims.values().filter_map(|claim| claim.load);
        let is_available = |&tag: &TagIndex| {
            among.intersects(MaterialSet::of([tag].into_iter()))
                && (self.has_source(tag, worker) || loads().any(|load| load.tag == Some(tag)))
        };
        MaterialSet::of(self.board.indexes.stacks_by_tag.keys().copied().filter(is_available))
    }
}
