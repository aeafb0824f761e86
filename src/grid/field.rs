//! The distance from one tile to all others.

use super::steps::Steps;
use super::{Cost, Grid, Tile};

/// The dearest step is shorter than 13 straight ones, so this ring holds the whole frontier.
const BUCKETS: usize = 16;
const WIDTH: u64 = Cost::STRAIGHT.0;

/// Path lengths from one place. Keep one and flood it again and again: it reuses its memory.
///
/// This is Dijkstra's search with buckets one straight step wide. No tile in a bucket can shorten
/// the way to another in it, so a bucket needs no sorting. On plain ground it tries only one of
/// several equally short ways to a tile. Every call until the next start must get the same grid.
#[derive(Clone, Debug, Default)]
pub struct DistanceField {
    marks: Vec<Mark>,
    /// The level that stands for no distance. Each flood works below the one before, whose marks
    /// then look far away, so nothing is reset and a short flood costs little on a large map.
    origin: u64,
    /// Marks from this level up were left by earlier floods.
    ceiling: u64,
    marked: usize,
    buckets: [Vec<u32>; BUCKETS],
    /// How many buckets have been emptied.
    depth: u64,
}

/// A tile's level, above the steps that are yet to be tried from it.
#[derive(Clone, Copy, Debug)]
struct Mark(u64);

impl Mark {
    const FURTHEST: Self = Self(u64::MAX);

    fn new(level: u64, untried: Steps) -> Self {
        Self(level << u8::BITS | u64::from(untried.0))
    }

    fn level(self) -> u64 {
        self.0 >> u8::BITS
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
        let longest_path = grid.len() as u64 * Cost::DIAGONAL.0 * u64::from(Grid::DEAREST);
        if self.origin < longest_path {
            self.marks.clear();
            self.origin = Mark::FURTHEST.level();
        }
        self.marks.resize(grid.len(), Mark::FURTHEST);
        (self.ceiling, self.origin) = (self.origin, self.origin - longest_path);
        self.buckets.iter_mut().for_each(Vec::clear);
        (self.marked, self.depth) = (0, 0);
        for index in sources.into_iter().filter_map(|tile| grid.index(tile)) {
            self.marks[index] = Mark::new(self.origin, Steps::ALL);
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
        let marks = grid.approaches(tile).filter_map(|near| self.marks.get(grid.index(near)?));
        let level = marks.map(|mark| mark.level()).min().filter(|&level| level < self.ceiling)?;
        Some(Cost(level - self.origin)).filter(|&cost| cost < self.horizon())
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
                level(side) >= self.ceiling
                    && around(side, Steps::STRAIGHT).find(is_next) == Some(index)
                    && around(side, Steps::ALL).any(|near| level(near) < floor)
            };
            around(index, Steps::STRAIGHT).filter(is_counted).count()
        });
        self.marked + passed_over.sum::<usize>()
    }

    /// Costs below this are final.
    fn horizon(&self) -> Cost {
        Cost((self.depth + 1) * WIDTH)
    }

    /// The level at which the nearest bucket begins.
    fn floor(&self) -> u64 {
        self.origin + self.depth * WIDTH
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
        bucket.clear();
        self.buckets[self.slot(0)] = bucket;
        self.depth += 1;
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
                self.marked += usize::from(known >= self.ceiling);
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
        let (past_near, ceiling) = (self.floor() + 2 * WIDTH, self.ceiling);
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
                marked += usize::from(known >= ceiling);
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
