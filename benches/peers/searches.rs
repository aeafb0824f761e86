//! The other ways to flood a map. Each gets a byte of legal steps for every tile, made beforehand
//! as Adjutant's is, and keeps what memory it can between floods.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use adjutant::grid::{Grid, Tile};
use smallvec::SmallVec;

use bracket_pathfinding::prelude::{BaseMap, DijkstraMap};
use pathfinding::prelude::dijkstra_reach;

pub const UNREACHED: u32 = u32::MAX;
pub const STRAIGHT: u32 = 2378;
const DIAGONAL: u32 = 3363;
const STEPS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// A map as flat arrays, with tiles numbered row by row.
pub struct Dense {
    width: usize,
    legal: Vec<u8>,
    offsets: [i32; 8],
}

impl Dense {
    pub fn new(grid: &Grid) -> Self {
        let legal = |tile: Tile| {
            let is_open = |dx: i32, dy: i32| grid.is_open(Tile::new(tile.x + dx, tile.y + dy));
            let is_legal =
                STEPS.map(|(dx, dy)| is_open(dx, dy) && is_open(dx, 0) && is_open(0, dy));
            (0..8).map(|bit| u8::from(is_legal[bit]) << bit).sum::<u8>()
        };
        Self {
            width: grid.width().into(),
            legal: grid.tiles().map(legal).collect(),
            offsets: STEPS.map(|(dx, dy)| dy * i32::from(grid.width()) + dx),
        }
    }

    pub fn index(&self, tile: Tile) -> u32 {
        tile.y as u32 * self.width as u32 + tile.x as u32
    }

    /// Where the legal steps among `directions` lead, and what each costs.
    fn steps(&self, index: u32, directions: u8) -> impl Iterator<Item = (u32, u32)> + use<'_> {
        let mut legal = self.legal[index as usize] & directions;
        std::iter::from_fn(move || {
            let bit = legal.trailing_zeros() as usize;
            let next = index.wrapping_add_signed(*self.offsets.get(bit)?);
            legal &= legal - 1;
            Some((next, if bit < 4 { STRAIGHT } else { DIAGONAL }))
        })
    }

    fn clear(&self, costs: &mut Vec<u32>) {
        costs.clear();
        costs.resize(self.legal.len(), UNREACHED);
    }
}

/// Dijkstra's search with the standard library's heap.
#[derive(Default)]
pub struct Heap {
    pub costs: Vec<u32>,
    /// A cost above an index, so that one comparison orders two entries.
    frontier: BinaryHeap<Reverse<u64>>,
}

impl Heap {
    pub fn flood(&mut self, map: &Dense, from: u32) {
        map.clear(&mut self.costs);
        self.costs[from as usize] = 0;
        self.frontier.push(Reverse(from.into()));
        while let Some(Reverse(entry)) = self.frontier.pop() {
            let (cost, index) = ((entry >> 32) as u32, entry as u32);
            if cost > self.costs[index as usize] {
                continue;
            }
            for (next, step) in map.steps(index, u8::MAX) {
                if cost + step < self.costs[next as usize] {
                    self.costs[next as usize] = cost + step;
                    self.frontier.push(Reverse(u64::from(cost + step) << 32 | u64::from(next)));
                }
            }
        }
    }
}

/// `bracket-pathfinding`'s Dijkstra map.
pub struct Bracket(pub DijkstraMap);

impl Bracket {
    pub fn new(map: &Dense) -> Self {
        Self(DijkstraMap::new_empty(map.width, map.legal.len() / map.width, f32::MAX))
    }

    pub fn flood(&mut self, map: &Dense, from: u32) {
        DijkstraMap::clear(&mut self.0);
        self.0.map[from as usize] = 0.0;
        DijkstraMap::build(&mut self.0, &[from as usize], map);
    }
}

impl BaseMap for Dense {
    /// Whole costs keep `f32` sums exact. With √2, rounding makes equal paths look shorter, and
    /// tiles are visited again for nothing.
    fn get_available_exits(&self, index: usize) -> SmallVec<[(usize, f32); 10]> {
        let (mut exits, mut count) = ([(0, 0.0); 10], 0);
        for (next, step) in self.steps(index as u32, u8::MAX) {
            exits[count] = (next as usize, step as f32);
            count += 1;
        }
        SmallVec::from_buf_and_len(exits, count)
    }
}

/// `pathfinding`'s `dijkstra_reach`, which unlike `dijkstra_all` builds no second map to return.
#[derive(Default)]
pub struct Pathfinding {
    pub costs: Vec<u32>,
}

impl Pathfinding {
    pub fn flood(&mut self, map: &Dense, from: u32) {
        map.clear(&mut self.costs);
        for reached in dijkstra_reach(&from, |&index| map.steps(index, u8::MAX)) {
            self.costs[reached.node as usize] = reached.total_cost;
        }
    }
}

/// Counts steps in four directions. It answers an easier question, with the least work there is.
#[derive(Default)]
pub struct BreadthFirst {
    pub steps: Vec<u32>,
    queue: Vec<u32>,
}

impl BreadthFirst {
    pub fn flood(&mut self, map: &Dense, from: u32) {
        map.clear(&mut self.steps);
        self.steps[from as usize] = 0;
        self.queue.clear();
        self.queue.push(from);
        let mut head = 0;
        while let Some(&index) = self.queue.get(head) {
            head += 1;
            let steps = self.steps[index as usize] + 1;
            for (next, _) in map.steps(index, 0b1111) {
                if self.steps[next as usize] == UNREACHED {
                    self.steps[next as usize] = steps;
                    self.queue.push(next);
                }
            }
        }
    }
}
