//! Indexes that searches for the same tags share for one round. A result never depends on them.
//!
//! Within a round, units see each other where they stood as it began, so an index stays true. One
//! is built only once searches have wasted about as much work as building it takes.

use super::kd_tree::KdTree;
use super::tag_filter::TagFilter;
use super::{ActorId, TagIndex};

const MAX_INDEXES: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct SearchIndexes {
    is_open: bool,
    /// Whether a search of this round has met a crowd. Until then, the host's search is quicker.
    pub has_met_crowd: bool,
    indexes: Vec<SearchIndex>,
}

/// The actors that pass a filter.
#[derive(Clone, Debug, Default)]
pub struct SearchIndex {
    filter: TagFilter,
    /// The team of the searchers, if the filter has a relation.
    team: Option<ActorId>,
    pub state: IndexState,
    /// How many actors searches have looked at, that a new index would have spared them.
    pub waste: usize,
    pub tree: KdTree,
    /// The actors that may have come to pass the filter since the tree was built.
    pub latecomers: Vec<ActorId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IndexState {
    #[default]
    Empty,
    Built,
    /// An item passes the filter, and items move at any time.
    Unsuitable,
}

impl SearchIndex {
    pub fn clear(&mut self) {
        (self.state, self.waste) = Default::default();
        self.tree.clear();
        self.latecomers.clear();
    }
}

impl SearchIndexes {
    /// Begins a round. See [`Host::allows_search_index`](super::Host::allows_search_index).
    pub fn open(&mut self, is_allowed: bool) {
        self.is_open = is_allowed;
    }

    pub fn close(&mut self) {
        (self.is_open, self.has_met_crowd) = (false, false);
        if self.indexes.len() >= MAX_INDEXES {
            self.indexes.clear();
        }
        self.clear();
    }

    /// Call this when the host may have moved an actor, or a team has gone.
    pub fn clear(&mut self) {
        self.indexes.iter_mut().for_each(SearchIndex::clear);
    }

    /// Call this when an actor has been added, or has joined a group.
    pub fn note_arrival(&mut self, actor: ActorId) {
        self.built().for_each(|index| index.latecomers.push(actor));
    }

    pub fn note_tag_change(&mut self, actor: ActorId, tag: TagIndex) {
        let concerned = self.built().filter(|index| index.filter.mentions(tag));
        concerned.for_each(|index| index.latecomers.push(actor));
    }

    /// Lends an index to a search, whose condition may search again.
    pub fn take(&mut self, filter: &TagFilter, team: Option<ActorId>) -> Option<SearchIndex> {
        (self.is_open && self.has_met_crowd).then_some(())?;
        let team = team.filter(|_| filter.mentions_sides());
        match self.indexes.iter().position(|it| it.team == team && it.filter == *filter) {
            Some(position) => Some(self.indexes.swap_remove(position)),
            None if self.indexes.len() >= MAX_INDEXES => None,
            None => Some(SearchIndex { filter: filter.clone(), team, ..SearchIndex::default() }),
        }
    }

    pub fn give_back(&mut self, index: SearchIndex) {
        self.indexes.push(index);
    }

    fn built(&mut self) -> impl Iterator<Item = &mut SearchIndex> {
        self.indexes.iter_mut().filter(|index| index.state == IndexState::Built)
    }
}
