//! The distance from one tile to all others.

use super::steps::Steps;
use super::{Cost, Grid, Tile};

/// The dearest step is shorter than 13 straight ones, so this ring holds the whole frontier.
const BUCKETS: usize = 16;
const WIDTH: u64 = Cost::STRAIGHT.0;
/// The level of a source. It is above that of a filed tile.
const ORIGIN: u64 = WIDTH;

/// Path lengths from one place. Keep one and flood it again and again: it reuses its memory.
///
/// This is Dijkstra's search with buckets one straight step wide. No tile in a bucket can shorten
/// the way to another in it, so a bucket needs no sorting. On plain ground it tries only one of
/// several equally short ways to a tile. Every call until the next start must get the same grid.
#[derive(Clone, Debug, Default)]
pub struct DistanceField {
    marks: Vec<Mark>,
    marked: usize,
    buckets: [Vec<u32>; BUCKETS],
    /// How many buckets have been emptied.
    depth: u64,
    /// What was in them. Only these marks are wiped, so a short flood costs little on a large map.
    emptied: Vec<u32>,
    /// How much the levels have been lowered by, and how many of `emptied` were filed then.
    lowered: (u64, usize),
    /// The distances of the tiles whose marks are [`Mark::FILED`]. Few floods come so far.
    filed: Vec<Cost>,
}

/// A tile's level, above the steps that are yet to be tried from it. Marks of twice the size, which
/// could hold any distance, make a flood a third slower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Mark(u32);

impl Mark {
    const FURTHEST: Self = Self(u32::MAX);
    const FILED: Self = Self(0);
    /// The level of a tile that the flood has not come to.
    const UNREACHED: u64 = Self::FURTHEST.level();

    fn new(level: u64, untried: Steps) -> Self {
        Self((level as u32) << u8::BITS | u32::from(untried.0))
    }

    const fn level(self) -> u64 {
        (self.0 >> u8::BITS) as u64
    }

    /// So a tile that a shorter way has put in an earlier bucket too is spread from only once.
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
            self.spread(grid);
        }
    }

    /// Begins a flood from the nearest of `sources`, which [`Self::reach`] spreads on demand.
    pub fn start(&mut self, grid: &Grid, sources: impl IntoIterator<Item = Tile>) {
        if self.emptied.len() > self.marks.len() / 8 {
            self.marks.clear();
        } else {
            let marked = self.buckets.iter().flatten().chain(&self.emptied);
            marked.for_each(|&index| self.marks[index as usize] = Mark::FURTHEST);
        }
        self.marks.resize(grid.len(), Mark::FURTHEST);
        self.buckets.iter_mut().chain([&mut self.emptied]).for_each(Vec::clear);
        (self.marked, self.depth, self.lowered) = (0, 0, (0, 0));
        for index in sources.into_iter().filter_map(|tile| grid.index(tile)) {
            self.marks[index] = Mark::new(ORIGIN, Steps::ALL);
            self.marked += 1;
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
            self.spread(grid);
        }
    }

    /// The distance to a tile, or, if it is blocked, to its nearest open neighbor. It is `None`
    /// where the flood has not come.
    pub fn distance_to(&self, grid: &Grid, tile: Tile) -> Option<Cost> {
        let costs = grid.approaches(tile).filter_map(|near| self.cost_at(grid.index(near)?));
        costs.min().filter(|&cost| cost < self.horizon())
    }

    /// How many tiles the flood has come to: those that it has spread from, and those one step
    /// from them, whether or not that step was worth trying.
    pub fn tiles_visited(&self, grid: &Grid) -> usize {
        let (floor, offsets) = (self.floor(), grid.offsets());
        let level = |index: usize| self.marks[index].level();
        let around = |index: usize, steps: Steps| {
            let steps = (grid.legal()[index] & steps).iter();
            steps.map(move |step| index.wrapping_add_signed(offsets[step.position()]))
        };
        // A tile that was passed over is a straight step from the nearest bucket. It counts for
        // the first of its sides that is in there.
        let is_next = |&index: &usize| (floor..floor + WIDTH).contains(&level(index));
        let bucket = self.buckets[self.slot(0)].iter();
        let passed_over = bucket.map(|&index| index as usize).map(|index| {
            let is_counted = |&side: &usize| {
                level(side) == Mark::UNREACHED
                    && around(side, Steps::STRAIGHT).find(is_next) == Some(index)
                    && around(side, Steps::ALL).any(|near| level(near) < floor)
            };
            around(index, Steps::STRAIGHT).filter(is_counted).count()
        });
        self.marked + passed_over.sum::<usize>()
    }

    fn cost_at(&self, index: usize) -> Option<Cost> {
        match *self.marks.get(index)? {
            Mark::FURTHEST => None,
            Mark::FILED => Some(self.filed[index]),
            mark => Some(Cost(mark.level() + self.lowered.0 - ORIGIN)),
        }
    }

    /// Costs below this are final.
    fn horizon(&self) -> Cost {
        Cost((self.depth + 1) * WIDTH)
    }

    /// The level at which the nearest bucket begins.
    fn floor(&self) -> u64 {
        ORIGIN + self.depth * WIDTH - self.lowered.0
    }

    /// Where in the ring the bucket is that is so far `ahead` of the nearest.
    fn slot(&self, ahead: u64) -> usize {
        (self.depth + ahead) as usize % BUCKETS
    }

    fn is_finished(&self) -> bool {
        self.buckets.iter().all(Vec::is_empty)
    }

    /// Empties the nearest bucket.
    fn spread(&mut self, grid: &Grid) {
        let mut bucket = std::mem::take(&mut self.buckets[self.slot(0)]);
        if grid.has_costs() {
            let by_dear_ground = bucket.iter().filter(|&&at| !grid.is_plain_around(at as usize));
            by_dear_ground.for_each(|&index| self.try_every_step(grid, index as usize));
        }
        self.try_plain_steps(grid, &bucket);
        self.emptied.append(&mut bucket);
        self.buckets[self.slot(0)] = bucket;
        self.depth += 1;
        if self.floor() + BUCKETS as u64 * WIDTH >= Mark::UNREACHED {
            self.lower_levels();
        }
    }

    /// Makes room in the marks, about every 7,000 tiles of a path: it files the distances that are
    /// final, and brings the nearest bucket back down to the origin.
    #[cold]
    fn lower_levels(&mut self) {
        self.filed.resize(self.marks.len(), Cost::UNREACHED);
        for index in self.emptied[self.lowered.1..].iter().map(|&index| index as usize) {
            self.filed[index] = self.cost_at(index).unwrap_or(Cost::UNREACHED);
            self.marks[index] = Mark::FILED;
        }
        let (floor, drop) = (self.floor(), self.floor() - ORIGIN);
        for &index in self.buckets.iter().flatten() {
            // A tile that is in two buckets may have been filed or lowered already.
            let mark = &mut self.marks[index as usize];
            if mark.level() >= floor {
                *mark = Mark::new(mark.level() - drop, mark.take_untried());
            }
        }
        self.lowered = (self.lowered.0 + drop, self.emptied.len());
    }

    fn try_every_step(&mut self, grid: &Grid, index: usize) {
        let (level, floor) = (self.marks[index].level(), self.floor());
        if self.marks[index].take_untried() == Steps::NONE {
            return;
        }
        for (next, cost) in grid.steps_at(index) {
            let (reached, known) = (level + cost.0, self.marks[next].level());
            if reached < known {
                self.marks[next] = Mark::new(reached, Steps::ALL);
                self.marked += usize::from(known == Mark::UNREACHED);
                let ahead = (reached - floor) / WIDTH;
                if known >= floor + (ahead + 1) * WIDTH {
                    self.buckets[self.slot(ahead)].push(next as u32);
                }
            }
        }
    }

    /// The hot loop. A plain step ends in one of the next two buckets.
    fn try_plain_steps(&mut self, grid: &Grid, bucket: &[u32]) {
        let slots = [self.slot(1), self.slot(2)];
        let [mut near, mut far] = slots.map(|slot| std::mem::take(&mut self.buckets[slot]));
        let past_near = self.floor() + 2 * WIDTH;
        let (marks, offsets) = (self.marks.as_mut_slice(), grid.offsets());
        let (legal, mut marked) = (&grid.legal()[..marks.len()], self.marked);
        for &index in bucket {
            let index = index as usize;
            let (level, legal) = (marks[index].level(), legal[index]);
            for step in (marks[index].take_untried() & legal).iter() {
                let next = index.wrapping_add_signed(offsets[step.position()]);
                let (reached, known) = (level + step.plain_cost().0, marks[next].level());
                if reached >= known {
                    continue;
                }
                marks[next] = Mark::new(reached, step.onward(legal));
                marked += usize::from(known == Mark::UNREACHED);
                if reached < past_near {
                    if known >= past_near {
                        near.push(next as u32);
                    }
                } else if known >= past_near + WIDTH {
                    far.push(next as u32);
                }
            }
        }
        (self.buckets[slots[0]], self.buckets[slots[1]], self.marked) = (near, far, marked);
    }
}
