//! A uniform grid of all actors, with the tags and teams that searches ask for.
//!
//! A search reads a few rows of it, and looks up only the actors that are likely to match.

use super::facts::{Actor, Facts};
use super::prefetch::PREFETCH_AHEAD;
use super::program::KindDef;
use super::tag_filter::{TagMask, TeamKey};
use super::{ActorId, Host, Pack, TagIndex};
use crate::model::Location;

/// This share of a coordinate is more than storing it as an `f32` loses.
const PRECISION: f64 = 1.0 / (1 << 20) as f64;
/// Looking up one actor takes about as long as reading this many entries.
const ENTRIES_PER_LOOKUP: usize = 8;
const NO_ENTRY: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct ActorGrid {
    /// One for each actor, sorted by cell, row by row.
    entries: Vec<Entry>,
    unsorted: Vec<(Entry, usize)>,
    /// Where each cell begins among the entries, and where the last one ends.
    cell_starts: Vec<u32>,
    axes: [Axis; 2],
    /// The entry of the actor at each position of the facts.
    entry_of: Vec<u32>,
    /// The actors that have no entry, and that every search has to look at.
    unplaced: Vec<ActorId>,
    /// Items move at any time, so they are left out. These are the tags that any of them has.
    item_tags: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    at: [f32; 2],
    /// The first word of its tags.
    tags: u64,
    team: TeamKey,
    actor: ActorId,
}

#[derive(Clone, Copy)]
pub struct GridQuery {
    pub center: Location,
    pub radius: f64,
    /// If only the nearest are wanted, the smaller radius to try first.
    pub first_radius: Option<f64>,
    /// How far an actor's footprint may reach from its position.
    pub overhang: f64,
    pub filter: TagMask,
    /// It is left out, since it sees itself where it is now.
    pub searcher: ActorId,
}

#[derive(Clone, Copy, Debug)]
pub struct GridMatch {
    squared_distance: f64,
    actor: ActorId,
}

/// How far a list of actors is complete, and the work of making it, counted in lookups of an actor.
pub struct SearchReach {
    pub radius: f64,
    pub work: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Axis {
    origin: f64,
    cells_per_tile: f64,
    last: u32,
}

impl Axis {
    #[inline]
    fn cell(self, coordinate: f64) -> usize {
        (((coordinate - self.origin) * self.cells_per_tile) as u32).min(self.last) as usize
    }
}

impl ActorGrid {
    pub fn build(&mut self, pack: &Pack, facts: &Facts, host: &dyn Host) {
        self.unsorted.clear();
        self.unplaced.clear();
        self.item_tags = None;
        let (mut low, mut high) = ([f32::MAX; 2], [f32::MIN; 2]);
        // A unit that has been removed is back for its last turn, so it is included.
        for (position, (&actor, state)) in facts.actors.iter().enumerate() {
            if let Some((_, ahead)) = facts.actors.get_index(position + PREFETCH_AHEAD) {
                ahead.prefetch_head();
            }
            let is_unit = |it: &KindDef| it.takes_turns() && it.stack_limit.is_none();
            let may_be_item = !state.kind.is_some_and(|kind| is_unit(&pack.kinds[kind]));
            if state.is_tombstone || (may_be_item && self.note_item(host, actor, state)) {
                continue;
            }
            let at = facts.snapshot.position(None, actor).or_else(|| host.position(actor));
            let Some(at) = at.map(|at| [at.x as f32, at.y as f32]) else { continue };
            match facts.team_key(state.team).filter(|_| at.iter().all(|it| it.is_finite())) {
                Some(team) => {
                    low = [low[0].min(at[0]), low[1].min(at[1])];
                    high = [high[0].max(at[0]), high[1].max(at[1])];
                    self.unsorted
                        .push((Entry { at, tags: state.tags.word(0), team, actor }, position));
                }
                None => self.unplaced.push(actor),
            }
        }
        self.lay_out_cells(low.map(f64::from), high.map(f64::from));
        self.sort_into_cells(facts.actors.len());
    }

    /// Makes about one cell for each actor.
    fn lay_out_cells(&mut self, low: [f64; 2], high: [f64; 2]) {
        let [width, height] = [0, 1].map(|axis| (high[axis] - low[axis]).max(0.0));
        let count = self.unsorted.len().max(1) as f64;
        let side = (width * height / count).sqrt().max(width.max(height) / count).max(PRECISION);
        self.axes = [(low[0], width), (low[1], height)].map(|(origin, length)| Axis {
            origin,
            cells_per_tile: 1.0 / side,
            last: (length / side) as u32,
        });
    }

    fn sort_into_cells(&mut self, actors: usize) {
        let Self { entries, unsorted, cell_starts, entry_of, axes: [x, y], .. } = self;
        let columns = x.last as usize + 1;
        let cell = |it: &Entry| y.cell(it.at[1].into()) * columns + x.cell(it.at[0].into());
        cell_starts.clear();
        cell_starts.resize(columns * (y.last as usize + 1) + 1, 0);
        for (entry, _) in unsorted.iter() {
            cell_starts[cell(entry)] += 1;
        }
        let mut end = 0;
        for start in cell_starts.iter_mut() {
            end += *start;
            *start = end;
        }
        entries.clear();
        entries.extend(unsorted.iter().map(|&(entry, _)| entry));
        entry_of.clear();
        entry_of.resize(actors, NO_ENTRY);
        for &(entry, position) in unsorted.iter() {
            let start = &mut cell_starts[cell(&entry)];
            *start -= 1;
            entries[*start as usize] = entry;
            entry_of[position] = *start;
        }
    }

    /// Takes in an actor that is new, or whose tags or team have changed.
    pub fn update(&mut self, facts: &Facts, host: &dyn Host, actor: ActorId) {
        let Some(position) = facts.actors.get_index_of(&actor) else { return };
        let state = &facts.actors[position];
        let entry = self.entry_of.get(position).and_then(|&it| self.entries.get_mut(it as usize));
        if let Some((entry, team)) = entry.zip(facts.team_key(state.team)) {
            entry.tags = state.tags.word(0);
            entry.team = team;
        } else if !self.note_item(host, actor, state) {
            self.unplaced.push(actor);
        }
    }

    /// Makes an actor that takes the place of a removed one count as new.
    pub fn forget(&mut self, position: usize) {
        if let Some(entry) = self.entry_of.get_mut(position) {
            *entry = NO_ENTRY;
        }
    }

    fn note_item(&mut self, host: &dyn Host, actor: ActorId, state: &Actor) -> bool {
        let is_item = host.stack(actor).is_some();
        if is_item {
            let sides = [TagIndex::FRIENDLY, TagIndex::HOSTILE].map(TagIndex::bit);
            let relations = TagIndex::RELATION.bit()
                | TagIndex::NEUTRAL.bit()
                | state.team.map_or(0, |_| sides[0] | sides[1]);
            *self.item_tags.get_or_insert(0) |= state.tags.word(0) | relations;
        }
        is_item
    }

    /// Returns whether an item might pass the filter, as of when the grid was last up to date.
    #[inline]
    pub fn may_miss_items(&self, filter: &TagMask) -> bool {
        self.item_tags.is_some_and(|tags| filter.has_required(tags))
    }

    pub fn unplaced_count(&self) -> usize {
        self.unplaced.len()
    }

    /// Lists at least the other actors that pass the filter within some radius. That is the
    /// query's own, unless only the nearest are wanted.
    #[inline]
    pub fn query(
        &self,
        query: &GridQuery,
        matches: &mut Vec<GridMatch>,
        found: &mut Vec<ActorId>,
    ) -> SearchReach {
        let GridQuery { center, radius: whole, overhang, .. } = *query;
        let rounding = (center.x.abs() + center.y.abs() + whole + overhang + 1.0) * PRECISION;
        let slack = overhang + rounding;
        let mut radius = query.first_radius.unwrap_or(whole);
        let mut work = self.scan(query, radius + slack, matches);
        if matches.is_empty() && radius < whole {
            radius = whole;
            work += self.scan(query, radius + slack, matches);
        }
        if query.first_radius.is_some() {
            let least = matches.iter().map(|it| it.squared_distance).fold(f64::INFINITY, f64::min);
            radius = radius.min(least.sqrt() + rounding);
        }
        let reach = (radius + slack) * (radius + slack);
        found
            .extend(matches.drain(..).filter(|it| it.squared_distance <= reach).map(|it| it.actor));
        found.extend(&self.unplaced);
        SearchReach { radius, work: work / ENTRIES_PER_LOOKUP }
    }

    /// Adds the matches within a radius. Returns how many entries it has read.
    fn scan(&self, query: &GridQuery, radius: f64, matches: &mut Vec<GridMatch>) -> usize {
        let ([x, y], GridQuery { center, filter, searcher, .. }) = (self.axes, query);
        let (left, right) = (x.cell(center.x - radius), x.cell(center.x + radius));
        let mut work = 0;
        for row in y.cell(center.y - radius)..y.cell(center.y + radius) + 1 {
            let first = row * (x.last as usize + 1);
            let span = self.cell_starts[first + left] as usize
                ..self.cell_starts[first + right + 1] as usize;
            let entries = self.entries.get(span).unwrap_or_default();
            work += entries.len() + 1;
            for &Entry { at, tags, team, actor } in entries {
                let [dx, dy] = [f64::from(at[0]) - center.x, f64::from(at[1]) - center.y];
                let squared_distance = dx * dx + dy * dy;
                if (squared_distance <= radius * radius) & filter.accepts(tags, team)
                    && actor != *searcher
                {
                    matches.push(GridMatch { squared_distance, actor });
                }
            }
        }
        work
    }
}
