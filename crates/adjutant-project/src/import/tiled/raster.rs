//! Which tiles a shape blocks.

use std::cell::Cell;
use std::ops::Range;

use adjutant_core::model::Location;

use super::geometry::{Outline, centroid};
use super::tile_data::Bounds;
use crate::import::FileError;

/// A few seconds of work, or sixteen layers of the largest size.
const MAX_STEPS: usize = 1 << 28;
const SAMPLES_PER_TILE: f64 = 4.0;

/// Keeps a small file from asking for hours of work.
#[derive(Default)]
pub struct WorkBudget(Cell<usize>);

impl WorkBudget {
    pub fn spend(&self, steps: usize) -> Result<(), FileError> {
        self.0.set(self.0.get().saturating_add(steps));
        let message = "the map has more tiles and shapes in all its layers than can be imported";
        if self.0.get() > MAX_STEPS {
            Err(FileError::new(message, "Merge or remove some layers"))
        } else {
            Ok(())
        }
    }
}

/// The walls within some bounds.
pub struct WallMask {
    pub bounds: Bounds,
    /// The tiles in row-major order.
    pub walls: Vec<bool>,
}

impl WallMask {
    pub fn new(bounds: Bounds, budget: &WorkBudget) -> Result<Self, FileError> {
        let (width, height) = bounds.size()?;
        budget.spend(width * height)?;
        Ok(Self { bounds, walls: vec![false; width * height] })
    }

    pub fn set(&mut self, [x, y]: [i64; 2]) {
        let (columns, rows) = (self.bounds.columns(), self.bounds.rows());
        if columns.contains(&x) && rows.contains(&y) {
            let index = (y - rows.start) * (columns.end - columns.start) + x - columns.start;
            self.walls[index as usize] = true;
        }
    }

    pub fn tiles(&self) -> impl Iterator<Item = [i64; 2]> {
        self.bounds.tiles().zip(&self.walls).filter(|(_, is_wall)| **is_wall).map(|(tile, _)| tile)
    }

    /// Blocks each tile whose center a shape covers. A shape that is thinner than a tile may cover
    /// none, and blocks those that it runs through. Returns whether the shape is on any tile at
    /// all, which a line along their edges is not.
    pub fn draw(&mut self, outline: &Outline, budget: &WorkBudget) -> Result<bool, FileError> {
        let points = &outline.points[..];
        let edges = || points.iter().copied().zip(points.iter().copied().cycle().skip(1));
        budget.spend(points.len())?;
        let area = edges().map(|(a, b)| a.x * b.y - b.x * a.y).sum::<f64>().abs() / 2.0;
        if !outline.is_closed || area == 0.0 {
            let count = points.len().saturating_sub(usize::from(!outline.is_closed));
            let draw = |is_on, (a, b)| Ok(self.draw_line(a, b, budget)? || is_on);
            return edges().take(count).try_fold(false, draw);
        }
        let is_thin = 2.0 * area < edges().map(|(a, b)| a.distance(b)).sum();
        let mut is_drawn = self.fill_scanlines(points, false, is_thin, budget)?;
        if is_thin {
            is_drawn |= self.fill_scanlines(points, true, is_thin, budget)?;
        }
        if !is_drawn {
            self.set(tile_at(centroid(points)));
        }
        Ok(true)
    }

    /// Fills a polygon along the center line of each row, or of each column.
    fn fill_scanlines(
        &mut self,
        points: &[Location],
        by_columns: bool,
        is_thin: bool,
        budget: &WorkBudget,
    ) -> Result<bool, FileError> {
        let swap = |it: &Location| if by_columns { Location::new(it.y, it.x) } else { *it };
        let points: Vec<Location> = points.iter().map(swap).collect();
        let (mut along, mut lines) = (self.bounds.columns(), self.bounds.rows());
        if by_columns {
            std::mem::swap(&mut along, &mut lines);
        }
        let heights = points.iter().map(|it| it.y);
        let top = heights.clone().fold(f64::MAX, f64::min);
        let bottom = heights.fold(f64::MIN, f64::max);
        let mut is_drawn = false;
        for line in clamp_range(covered_tiles(top, bottom), &lines) {
            let y = line as f64 + 0.5;
            let edges = points.iter().zip(points.iter().cycle().skip(1));
            let crossing = edges.filter(|(a, b)| (a.y <= y) != (b.y <= y));
            let mut crossings: Vec<f64> =
                crossing.map(|(a, b)| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x)).collect();
            crossings.sort_unstable_by(f64::total_cmp);
            budget.spend(points.len())?;
            for &[from, to] in crossings.as_chunks().0 {
                let mut tiles = covered_tiles(from, to);
                if tiles.is_empty() && is_thin {
                    let middle = ((from + to) / 2.0).floor() as i64;
                    tiles = middle..middle.saturating_add(1);
                }
                is_drawn |= !tiles.is_empty();
                let tiles = clamp_range(tiles, &along);
                budget.spend(tiles.clone().count())?;
                tiles.for_each(|at| self.set(if by_columns { [line, at] } else { [at, line] }));
            }
        }
        Ok(is_drawn)
    }

    fn draw_line(
        &mut self,
        from: Location,
        to: Location,
        budget: &WorkBudget,
    ) -> Result<bool, FileError> {
        let is_edge = |a: f64, b: f64| a == b && a.fract() == 0.0;
        if is_edge(from.x, to.x) || is_edge(from.y, to.y) {
            return Ok(false);
        }
        let samples = (from.distance(to) * SAMPLES_PER_TILE).ceil().max(1.0);
        budget.spend(samples as usize)?;
        for at in 0..samples as usize {
            self.set(tile_at(from + (to - from) * ((at as f64 + 0.5) / samples)));
        }
        Ok(true)
    }
}

pub fn tile_at(at: Location) -> [i64; 2] {
    [at.x, at.y].map(|it| it.floor() as i64)
}

/// Returns the tiles whose centers lie between two coordinates.
fn covered_tiles(from: f64, to: f64) -> Range<i64> {
    (from - 0.5).ceil() as i64..(to - 0.5).ceil() as i64
}

fn clamp_range(tiles: Range<i64>, bounds: &Range<i64>) -> Range<i64> {
    tiles.start.max(bounds.start)..tiles.end.min(bounds.end)
}
