//! Indexes that searches share for one round. A result never depends on them.
//!
//! A grid serves all searches. Where a crowd is too dense for it, those for the same tags get a tree.
//!
//! Within a round, units see each other where they stood as it began, so an index stays true. One
//! is built only once searches have wasted about as much work as building it takes.

use super::actor_grid::ActorGrid;
use super::facts::Facts;
use super::kd_tree::KdTree;
use super::tag_filter::{TagFilter, TagMask};
use super::{ActorId, Host, Pack, TagIndex};

const MAX_INDEXES: usize = 64;
/// Looking at one actor in the host's search takes about as long as putting this many in a grid.
const GRID_ENTRIES_PER_LOOK: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct SearchIndexes {
    is_open: bool,
    /// Whether a search of this round has met a crowd. Until then, the host's search is quicker.
    pub has_met_crowd: bool,
    indexes: Vec<SearchIndex>,
    grid: ActorGrid,
    has_grid: bool,
    /// How many actors the host's searches have looked at, that a new grid would have spared them.
    grid_waste: usize,
    /// The actors that have changed since the grid was last searched.
    changed: Vec<ActorId>,
}

/// The actors that pass a filter.
#[derive(Clone, Debug, Default)]
pub struct SearchIndex {
    filter: TagFilter,
    /// The team of the searchers, if the filter has a relation.
    team: Option<ActorId>,
    pub state: BuildState,
    /// How many actors searches have looked at, that a new index would have spared them.
    pub waste: usize,
    pub tree: KdTree,
    /// The actors that may have come to pass the filter since the tree was built.
    pub latecomers: Vec<ActorId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BuildState {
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
        (self.has_grid, self.grid_waste) = (false, 0);
        self.changed.clear();
    }

    pub fn note_new_actor(&mut self, actor: ActorId, position: usize) {
        self.grid.forget(position);
        self.note_arrival(actor);
    }

    /// Call this when an actor has joined a group.
    pub fn note_arrival(&mut self, actor: ActorId) {
        self.note_change(actor);
        self.built().for_each(|index| index.latecomers.push(actor));
    }

    pub fn note_tag_change(&mut self, actor: ActorId, tag: TagIndex) {
        self.note_change(actor);
        let concerned = self.built().filter(|index| index.filter.mentions(tag));
        concerned.for_each(|index| index.latecomers.push(actor));
    }

    fn note_change(&mut self, actor: ActorId) {
        if self.has_grid && self.changed.last() != Some(&actor) {
            self.changed.push(actor);
        }
    }

    /// Returns the grid, if it is worth having and holds all who pass the filter.
    #[inline]
    pub fn grid(
        &mut self,
        pack: &Pack,
        facts: &Facts,
        host: &dyn Host,
        filter: &TagMask,
    ) -> Option<&ActorGrid> {
        if self.grid_waste * GRID_ENTRIES_PER_LOOK > facts.actors.len() || !self.changed.is_empty()
        {
            self.refresh_grid(pack, facts, host);
        }
        (self.has_grid && !self.grid.may_miss_items(filter)).then_some(&self.grid)
    }

    #[inline(never)]
    fn refresh_grid(&mut self, pack: &Pack, facts: &Facts, host: &dyn Host) {
        if self.grid_waste * GRID_ENTRIES_PER_LOOK > facts.actors.len() {
            self.grid.build(pack, facts, host);
            self.changed.clear();
            self.has_grid = true;
            self.grid_waste = 0;
            self.has_met_crowd = false;
        }
        self.changed.drain(..).for_each(|actor| self.grid.update(facts, host, actor));
    }

    pub fn note_grid_waste(&mut self, filter: &TagMask, waste: usize) {
        if self.is_open {
            // The items that rule the grid out may have gone, which only building it shows.
            self.grid_waste += if self.grid.may_miss_items(filter) { waste.min(1) } else { waste };
        }
    }

    /// Lends an index to a search, whose condition may search again.
    #[inline]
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
        self.indexes.iter_mut().filter(|index| index.state == BuildState::Built)
    }
}
