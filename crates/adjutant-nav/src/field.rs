//! The distance from one tile to all others.

use super::steps::Steps;
use super::{Cost, Grid, Tile};

/// The costliest step is shorter than 13 straight ones, so this many buckets hold the frontier.
const BUCKETS: usize = 16;
const BUCKET_WIDTH: u64 = Cost::STRAIGHT.0;
/// A level is a distance plus this offset, which keeps level 0 free for [`Mark::ARCHIVED`].
const SOURCE_LEVEL: u64 = BUCKET_WIDTH;

/// Path lengths from one place. Keep one and flood it again and again: it reuses its memory.
///
/// This is Dijkstra's search with buckets one straight step wide. No tile in a bucket can shorten
/// the way to another in it, so a bucket needs no sorting. On plain ground it tries only one of
/// several equally short ways to a tile. Every call until the next start must get the same grid.
#[derive(Clone, Debug, Default)]
pub struct DistanceField {
    marks: Vec<Mark>,
    marked_count: usize,
    buckets: [Vec<u32>; BUCKETS],
    /// How many buckets have been emptied.
    depth: u64,
    /// The tiles of the emptied buckets. Only these are reset, so a short flood stays cheap.
    settled: Vec<u32>,
    /// The total by which levels have been lowered, and how many of `settled` are archived.
    lowered: (u64, usize),
    /// The distances of the tiles marked [`Mark::ARCHIVED`]. Only very long floods need this.
    archived: Vec<Cost>,
}

/// A tile's level in the high 24 bits, and its untried steps in the low 8. A 64-bit mark could hold
/// any distance, but makes a flood a third slower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Mark(u32);

impl Mark {
    const UNVISITED: Self = Self(u32::MAX);
    const ARCHIVED: Self = Self(0);
    const UNREACHED: u64 = Self::UNVISITED.level();

    fn new(level: u64, untried: Steps) -> Self {
        Self((level as u32) << u8::BITS | u32::from(untried.0))
    }

    const fn level(self) -> u64 {
        (self.0 >> u8::BITS) as u64
    }

    /// Clears the untried steps, so that a tile that is in two buckets is expanded only once.
    fn take_untried(&mut self) -> Steps {
        let untried = Steps(self.0 as u8);
        *self = Self::new(self.level(), Steps::NONE);
        untried
    }
}

impl DistanceField {
    /// Measures the distance from `from` to every tile.
    pub fn flood(&mut self, grid: &Grid, from: Tile) {
        self.start(grid, [from]);
        while !self.is_finished() {
            self.expand_bucket(grid);
        }
    }

    /// Begins a flood from the nearest of `sources`, which [`Self::reach`] spreads on demand.
    pub fn start(&mut self, grid: &Grid, sources: impl IntoIterator<Item = Tile>) {
        if self.settled.len() > self.marks.len() / 8 {
            self.marks.clear();
        } else {
            let marked = self.buckets.iter().flatten().chain(&self.settled);
            for &index in marked {
                self.marks[index as usize] = Mark::UNVISITED;
            }
        }
        self.marks.resize(grid.len(), Mark::UNVISITED);
        self.buckets.iter_mut().chain([&mut self.settled]).for_each(Vec::clear);
        self.marked_count = 0;
        self.depth = 0;
        self.lowered = (0, 0);
        for index in sources.into_iter().filter_map(|tile| grid.index(tile)) {
            self.marks[index] = Mark::new(SOURCE_LEVEL, Steps::ALL);
            self.marked_count += 1;
            self.buckets[0].push(index as u32);
        }
    }

    /// The same as [`Self::distance_to`], after spreading just far enough to know it. It is
    /// `None` as well if the tile is further than `limit` tiles.
    pub fn reach(&mut self, grid: &Grid, tile: Tile, limit: f64) -> Option<Cost> {
        loop {
            let found = self.distance_to(grid, tile);
            if found.is_some() || self.is_finished() || self.horizon().tiles() > limit {
                return found.filter(|cost| cost.tiles() <= limit);
            }
            self.expand_bucket(grid);
        }
    }

    /// The distance to a tile, or, if it is blocked, to its nearest open neighbor. It is `None`
    /// where the flood has not come.
    pub fn distance_to(&self, grid: &Grid, tile: Tile) -> Option<Cost> {
        let costs = grid.approaches(tile).filter_map(|near| self.cost_at(grid.index(near)?));
        costs.min().filter(|&cost| cost < self.horizon())
    }

    /// Returns how many tiles the flood has reached: those that it has expanded, and those one step
    /// from them, even if that step was pruned.
    pub fn tiles_visited(&self, grid: &Grid) -> usize {
        let (floor, offsets) = (self.base_level(), grid.offsets());
        let level = |index: usize| self.marks[index].level();
        let around = |index: usize, steps: Steps| {
            let steps = (grid.step_masks()[index] & steps).iter();
            steps.map(move |step| index.wrapping_add_signed(offsets[step.index()]))
        };
        // A pruned tile is one straight step from the nearest bucket. It is counted once, for the
        // first of its neighbors in that bucket.
        let is_next = |&index: &usize| (floor..floor + BUCKET_WIDTH).contains(&level(index));
        let bucket = self.buckets[self.ring_index(0)].iter();
        let pruned = bucket.map(|&index| index as usize).map(|index| {
            let is_counted = |&side: &usize| {
                level(side) == Mark::UNREACHED
                    && around(side, Steps::STRAIGHT).find(is_next) == Some(index)
                    && around(side, Steps::ALL).any(|near| level(near) < floor)
            };
            around(index, Steps::STRAIGHT).filter(is_counted).count()
        });
        self.marked_count + pruned.sum::<usize>()
    }

    pub(super) fn tiles_marked(&self) -> usize {
        self.marked_count
    }

    /// Returns the next tile of a shortest way from a reached tile to a source, and its distance. Of equal ways, it
    /// takes the one that stays nearest to the straight line to `toward`.
    pub(super) fn downhill(&self, grid: &Grid, from: Tile, toward: Tile) -> Option<(Tile, Cost)> {
        let index = grid.index(from)?;
        let own = self.cost_at(index)?;
        let is_on_way =
            |&(next, step): &(usize, Cost)| self.cost_at(next).map(|it| it + step) == Some(own);
        let squared_distance = |tile: &Tile| {
            u64::from(tile.x.abs_diff(toward.x)).pow(2)
                + u64::from(tile.y.abs_diff(toward.y)).pow(2)
        };
        let ways = grid
            .steps_at(index)
            .filter(is_on_way)
            .map(|(next, step)| (grid.tile(next), Cost(own.0 - step.0)));
        ways.min_by_key(|(tile, _)| squared_distance(tile))
    }

    /// Returns whether a step from a reached tile is on a shortest way to a source.
    pub(super) fn is_downhill(&self, grid: &Grid, from: Tile, to: Tile) -> bool {
        let cost_at = |tile: Tile| self.cost_at(grid.index(tile)?);
        let by_step = cost_at(to).zip(grid.step_cost(from, to)).map(|(rest, step)| rest + step);
        by_step.is_some() && by_step == cost_at(from)
    }

    fn cost_at(&self, index: usize) -> Option<Cost> {
        match *self.marks.get(index)? {
            Mark::UNVISITED => None,
            Mark::ARCHIVED => Some(self.archived[index]),
            mark => Some(Cost(mark.level() + self.lowered.0 - SOURCE_LEVEL)),
        }
    }

    /// Returns the cost below which distances are final.
    fn horizon(&self) -> Cost {
        Cost((self.depth + 1) * BUCKET_WIDTH)
    }

    fn base_level(&self) -> u64 {
        SOURCE_LEVEL + self.depth * BUCKET_WIDTH - self.lowered.0
    }

    fn ring_index(&self, ahead: u64) -> usize {
        (self.depth + ahead) as usize % BUCKETS
    }

    fn is_finished(&self) -> bool {
        self.buckets.iter().all(Vec::is_empty)
    }

    fn expand_bucket(&mut self, grid: &Grid) {
        let mut bucket = std::mem::take(&mut self.buckets[self.ring_index(0)]);
        if grid.has_costs() {
            for &index in bucket.iter().filter(|&&at| !grid.is_plain_around(at as usize)) {
                self.try_every_step(grid, index as usize);
            }
        }
        self.try_plain_steps(grid, &bucket);
        self.settled.append(&mut bucket);
        self.buckets[self.ring_index(0)] = bucket;
        self.depth += 1;
        if self.base_level() + BUCKETS as u64 * BUCKET_WIDTH >= Mark::UNREACHED {
            self.lower_levels();
        }
    }

    /// Keeps levels from overflowing, about every 7,000 tiles of a path. It archives the final
    /// distances, and lowers the nearest bucket back to `SOURCE_LEVEL`.
    #[cold]
    fn lower_levels(&mut self) {
        self.archived.resize(self.marks.len(), Cost::UNREACHED);
        for index in self.settled[self.lowered.1..].iter().map(|&index| index as usize) {
            self.archived[index] = self.cost_at(index).unwrap_or(Cost::UNREACHED);
            self.marks[index] = Mark::ARCHIVED;
        }
        let (floor, drop) = (self.base_level(), self.base_level() - SOURCE_LEVEL);
        for &index in self.buckets.iter().flatten() {
            // A tile that is in two buckets may have been archived or lowered already.
            let mark = &mut self.marks[index as usize];
            if mark.level() >= floor {
                *mark = Mark::new(mark.level() - drop, mark.take_untried());
            }
        }
        self.lowered = (self.lowered.0 + drop, self.settled.len());
    }

    fn try_every_step(&mut self, grid: &Grid, index: usize) {
        let (level, floor) = (self.marks[index].level(), self.base_level());
        if self.marks[index].take_untried() == Steps::NONE {
            return;
        }
        for (next, cost) in grid.steps_at(index) {
            let (reached, known) = (level + cost.0, self.marks[next].level());
            if reached < known {
                self.marks[next] = Mark::new(reached, Steps::ALL);
                self.marked_count += usize::from(known == Mark::UNREACHED);
                let ahead = (reached - floor) / BUCKET_WIDTH;
                if known >= floor + (ahead + 1) * BUCKET_WIDTH {
                    self.buckets[self.ring_index(ahead)].push(next as u32);
                }
            }
        }
    }

    /// This is the hot loop. A step on plain ground ends in one of the next two buckets.
    fn try_plain_steps(&mut self, grid: &Grid, bucket: &[u32]) {
        let slots = [self.ring_index(1), self.ring_index(2)];
        let [mut near, mut far] = slots.map(|slot| std::mem::take(&mut self.buckets[slot]));
        let past_near = self.base_level() + 2 * BUCKET_WIDTH;
        let (marks, offsets) = (self.marks.as_mut_slice(), grid.offsets());
        let (legal, mut marked) = (&grid.step_masks()[..marks.len()], self.marked_count);
        for &index in bucket {
            let index = index as usize;
            let (level, legal) = (marks[index].level(), legal[index]);
            for step in (marks[index].take_untried() & legal).iter() {
                let next = index.wrapping_add_signed(offsets[step.index()]);
                let (reached, known) = (level + step.plain_cost().0, marks[next].level());
                if reached >= known {
                    continue;
                }
                marks[next] = Mark::new(reached, step.successors(legal));
                marked += usize::from(known == Mark::UNREACHED);
                if reached < past_near {
                    if known >= past_near {
                        near.push(next as u32);
                    }
                } else if known >= past_near + BUCKET_WIDTH {
                    far.push(next as u32);
                }
            }
        }
        (self.buckets[slots[0]], self.buckets[slots[1]], self.marked_count) = (near, far, marked);
    }
}
