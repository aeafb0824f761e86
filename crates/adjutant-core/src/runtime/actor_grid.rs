//! A uniform grid of all actors, with the tags and teams that searches ask for.
//!
//! A search reads a few rows of it, and looks up only the actors that are likely to match.

use super::facts::{Actor, Facts};
use super::prefetch::PREFETCH_AHEAD;
use super::program::KindDef;
use super::tag_filter::{QuickFilter, TeamKey};
use super::{ActorId, Host, Pack, TagIndex};
use crate::model::Location;

/// This share of a coordinate is more than storing it as an `f32` loses.
const PRECISION: f64 = 1.0 / (1 << 20) as f64;
const NO_ENTRY: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct ActorGrid {
    /// They are sorted by cell, row by row.
    entries: Vec<Entry>,
    unsorted: Vec<(Entry, usize)>,
    /// Where each cell begins among the entries, and where the last one ends.
    cell_starts: Vec<u32>,
    axes: [Axis; 2],
    /// The entry of the actor at each position of the facts.
    entry_of: Vec<u32>,
    /// The actors that have no entry, and that every search has to look at.
    strays: Vec<ActorId>,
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
        self.strays.clear();
        self.item_tags = None;
        let (mut low, mut high) = ([f32::MAX; 2], [f32::MIN; 2]);
        // A unit that has been removed is back for its last turn, so it is included.
        for (position, (&actor, state)) in facts.actors.iter().enumerate() {
            facts.actors.get_index(position + PREFETCH_AHEAD).inspect(|it| it.1.prefetch_head());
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
                None => self.strays.push(actor),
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
        unsorted.iter().for_each(|(entry, _)| cell_starts[cell(entry)] += 1);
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
            (entries[*start as usize], entry_of[position]) = (entry, *start);
        }
    }

    /// Takes in an actor that is new, or whose tags or team have changed.
    pub fn update(&mut self, facts: &Facts, host: &dyn Host, actor: ActorId) {
        let Some(position) = facts.actors.get_index_of(&actor) else { return };
        let state = &facts.actors[position];
        let entry = self.entry_of.get(position).and_then(|&it| self.entries.get_mut(it as usize));
        if let Some((entry, team)) = entry.zip(facts.team_key(state.team)) {
            (entry.tags, entry.team) = (state.tags.word(0), team);
        } else if !self.note_item(host, actor, state) && !self.strays.contains(&actor) {
            self.strays.push(actor);
        }
    }

    /// Makes an actor that takes the place of a removed one count as new.
    pub fn forget(&mut self, position: usize) {
        self.entry_of.get_mut(position).into_iter().for_each(|it| *it = NO_ENTRY);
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

    /// Returns whether no item passed the filter when the grid was last up to date.
    #[inline]
    pub fn suits(&self, filter: &QuickFilter) -> bool {
        self.item_tags.is_none_or(|tags| filter.needs_more_than(tags))
    }

    pub fn strays(&self) -> &[ActorId] {
        &self.strays
    }

    /// Returns by how much a distance in the grid may differ from the true one on the ground.
    #[inline]
    pub fn error(center: Location, radius: f64) -> f64 {
        (center.x.abs() + center.y.abs() + radius + 1.0) * PRECISION
    }

    /// Adds the entries in a circle that pass a filter, each with the square of its distance.
    /// Returns how many it has looked at.
    pub fn find(
        &self,
        center: Location,
        radius: f64,
        filter: &QuickFilter,
        found: &mut Vec<(f64, ActorId)>,
    ) -> usize {
        let [x, y] = self.axes;
        let (left, right) = (x.cell(center.x - radius), x.cell(center.x + radius));
        let mut work = 0;
        for row in y.cell(center.y - radius)..=y.cell(center.y + radius) {
            let first = row * (x.last as usize + 1);
            let span = self.cell_starts[first + left] as usize
                ..self.cell_starts[first + right + 1] as usize;
            let entries = self.entries.get(span).unwrap_or_default();
            work += entries.len() + 1;
            for entry in entries {
                let [dx, dy] =
                    [f64::from(entry.at[0]) - center.x, f64::from(entry.at[1]) - center.y];
                let squared = dx * dx + dy * dy;
                if (squared <= radius * radius) & filter.accepts(entry.tags, entry.team) {
                    found.push((squared, entry.actor));
                }
            }
        }
        work
    }
}
