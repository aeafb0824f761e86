//! Which tiles are open, and which steps lead from each.

use std::ops::Add;

use adjutant_core::Location;
use serde::{Deserialize, Serialize};

use super::steps::{STEPS, Steps};
use super::{center_of, tile_of};

/// A square of the map. `(0, 0)` is the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tile {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Tile {
    /// The tile in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The tile that a location is on. Whole coordinates are the centers of tiles.
    pub fn at(location: Location) -> Self {
        tile_of(location)
    }

    /// The location in its middle.
    pub fn center(self) -> Location {
        center_of(self)
    }

    /// Returns the eight tiles around it, the orthogonal ones first.
    #[doc(hidden)]
    pub fn neighbors(self) -> impl Iterator<Item = Self> {
        STEPS.into_iter().map(move |(dx, dy)| self.offset(dx, dy))
    }

    #[doc(hidden)]
    pub fn sides(self) -> impl Iterator<Item = Self> {
        self.neighbors().take(4)
    }

    /// Returns the square ring of tiles at a distance from this one.
    pub(super) fn ring(self, radius: i32) -> impl Iterator<Item = Self> {
        (-radius..=radius).flat_map(move |dy| {
            let stride = if dy.abs() == radius { 1 } else { 2 * radius as usize };
            (-radius..=radius).step_by(stride).map(move |dx| self.offset(dx, dy))
        })
    }

    #[doc(hidden)]
    pub fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }
}

/// The length of a path. It is whole, so that sums are exact, and 64 bits wide, since a path
/// through the largest maze does not fit in 32.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(pub(super) u64);

impl Cost {
    /// 3363 / 2378 is √2 to seven digits.
    pub(super) const STRAIGHT: Self = Self(2378);
    pub(super) const DIAGONAL: Self = Self(3363);
    pub(super) const UNREACHED: Self = Self(u64::MAX);

    /// The length in tiles.
    pub fn tiles(self) -> f64 {
        self.0 as f64 / Self::STRAIGHT.0 as f64
    }

    pub(super) fn octile_distance(from: Tile, to: Tile) -> Self {
        let (dx, dy) = (u64::from(from.x.abs_diff(to.x)), u64::from(from.y.abs_diff(to.y)));
        Self(dx.min(dy) * Self::DIAGONAL.0 + dx.abs_diff(dy) * Self::STRAIGHT.0)
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// A map of open and blocked tiles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    width: u16,
    height: u16,
    open: Vec<bool>,
    /// The movement cost of each tile. It is empty while every tile costs 1.
    costs: Vec<u8>,
    /// For each tile, how many of the 3 × 3 around it cost more than 1. It is empty if `costs` is.
    costly_nearby: Vec<u8>,
    /// How many tiles cost more than 1.
    costly_count: usize,
    /// The legal steps from each tile, so that a search needs no bounds checks of its own.
    steps: Vec<Steps>,
}

impl Grid {
    #[doc(hidden)]
    pub const MAX_COST: u8 = 9;

    /// A map whose tiles are open where `is_open` says so.
    pub fn new(width: u16, height: u16, is_open: impl FnMut(Tile) -> bool) -> Self {
        let mut grid = Self { width, height, ..Self::default() };
        grid.open = grid.tiles().map(is_open).collect();
        grid.steps = grid.tiles().map(|tile| grid.legal_steps(tile)).collect();
        grid
    }

    /// The number of columns.
    pub fn width(&self) -> u16 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u16 {
        self.height
    }

    /// Whether the tile is on the map.
    pub fn contains(&self, tile: Tile) -> bool {
        self.index(tile).is_some()
    }

    /// Whether the tile is on the map and can be walked on.
    pub fn is_open(&self, tile: Tile) -> bool {
        self.index(tile).is_some_and(|index| self.open[index])
    }

    /// Opens or blocks a tile. One that is off the map stays blocked.
    pub fn set_open(&mut self, tile: Tile, open: bool) {
        let Some(index) = self.index(tile) else { return };
        self.open[index] = open;
        for near in tile.neighbors().chain([tile]) {
            if let Some(index) = self.index(near) {
                self.steps[index] = self.legal_steps(near);
            }
        }
    }

    /// How many tiles of plain ground a tile counts for. A step costs the mean of its two ends.
    pub fn cost(&self, tile: Tile) -> u8 {
        self.index(tile).and_then(|index| self.costs.get(index)).copied().unwrap_or(1)
    }

    /// Sets a tile's cost, kept from 1 to 9.
    pub fn set_cost(&mut self, tile: Tile, cost: u8) {
        let cost = cost.clamp(1, Self::MAX_COST);
        let Some(index) = self.index(tile).filter(|_| cost != self.cost(tile)) else { return };
        self.costs.resize(self.len(), 1);
        self.costly_nearby.resize(self.len(), 0);
        let old = std::mem::replace(&mut self.costs[index], cost);
        self.costly_count = self.costly_count + usize::from(cost > 1) - usize::from(old > 1);
        for near in tile.neighbors().chain([tile]) {
            if let Some(near) = self.index(near) {
                self.costly_nearby[near] += u8::from(cost > 1);
                self.costly_nearby[near] -= u8::from(old > 1);
            }
        }
    }

    #[doc(hidden)]
    pub fn step_cost(&self, from: Tile, to: Tile) -> Option<Cost> {
        let to = self.index(to)?;
        self.steps_at(self.index(from)?).find(|&(next, _)| next == to).map(|(_, cost)| cost)
    }

    #[doc(hidden)]
    pub fn steps_from(&self, tile: Tile) -> impl Iterator<Item = Tile> {
        let steps = self.index(tile).into_iter().flat_map(|index| self.steps_at(index));
        steps.map(|(index, _)| self.tile(index))
    }

    /// Returns the tiles from which a unit can work on `tile`: the tile itself if it is open, or
    /// else its open neighbors. A unit cannot reach diagonally between two blocked tiles.
    pub fn approaches(&self, tile: Tile) -> impl Iterator<Item = Tile> {
        let is_open = self.is_open(tile);
        let has_reach = move |near: &Tile| {
            self.is_open(*near)
                && (self.is_open(Tile::new(near.x, tile.y))
                    || self.is_open(Tile::new(tile.x, near.y)))
        };
        let around = tile.neighbors().take(if is_open { 0 } else { STEPS.len() });
        is_open.then_some(tile).into_iter().chain(around.filter(has_reach))
    }

    /// Every tile, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let (width, height) = (i32::from(self.width), i32::from(self.height));
        (0..height).flat_map(move |y| (0..width).map(move |x| Tile::new(x, y)))
    }

    pub(super) fn len(&self) -> usize {
        self.open.len()
    }

    pub(super) fn index(&self, tile: Tile) -> Option<usize> {
        let x = u16::try_from(tile.x).ok().filter(|&x| x < self.width)?;
        let y = u16::try_from(tile.y).ok().filter(|&y| y < self.height)?;
        Some(usize::from(y) * usize::from(self.width) + usize::from(x))
    }

    pub(super) fn tile(&self, index: usize) -> Tile {
        // Dividing in 32 bits is quicker.
        let (index, width) = (index as u32, u32::from(self.width));
        Tile::new((index % width) as i32, (index / width) as i32)
    }

    /// Returns the tile index and the cost of each legal step.
    pub(super) fn steps_at(&self, index: usize) -> impl Iterator<Item = (usize, Cost)> {
        let offsets = self.offsets();
        self.steps[index].iter().map(move |step| {
            let next = index.wrapping_add_signed(offsets[step.index()]);
            let ends = if self.has_costs() { self.costs[index] + self.costs[next] } else { 2 };
            (next, Cost(step.plain_cost().0 * u64::from(ends) / 2))
        })
    }

    /// Returns whether a tile and the eight around it are all open.
    pub(super) fn is_open_around(&self, tile: Tile) -> bool {
        self.index(tile).is_some_and(|index| self.open[index] && self.steps[index] == Steps::ALL)
    }

    pub(super) fn step_masks(&self) -> &[Steps] {
        &self.steps
    }

    /// Returns what each of `STEPS` adds to a tile index.
    pub(super) fn offsets(&self) -> [isize; 8] {
        STEPS.map(|(dx, dy)| dy as isize * self.width as isize + dx as isize)
    }

    /// Returns whether any tile costs more than 1.
    pub(super) fn has_costs(&self) -> bool {
        self.costly_count > 0
    }

    pub(super) fn is_plain_around(&self, index: usize) -> bool {
        self.costly_nearby.get(index).is_none_or(|&count| count == 0)
    }

    /// A blocked tile has steps too, so that a unit that stands in one can walk out.
    fn legal_steps(&self, tile: Tile) -> Steps {
        let is_open = |dx: i32, dy: i32| self.is_open(tile.offset(dx, dy));
        Steps(STEPS.iter().enumerate().fold(0, |bits, (bit, &(dx, dy))| {
            let sides_are_open = dx == 0 || dy == 0 || (is_open(dx, 0) && is_open(0, dy));
            bits | u8::from(is_open(dx, dy) && sides_are_open) << bit
        }))
    }
}
