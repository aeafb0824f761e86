//! The discs of one step, sorted by place. So nothing depends on the order in which actors are listed.

use std::ops::{Index, Range};

use adjutant_core::ActorId;

use super::discs::{Disc, MAX_STEP, are_overlapping, is_in_the_way};
use crate::Tile;
use crate::vec2::{Vec2, floor};

/// The side of a cell, in tiles.
const CELL_SIDE: f64 = 2.0;
/// In a heap, a body heeds only this many others, which keeps a huge heap from hanging a tick.
const MAX_OVERLAPS: usize = 64;

/// A disc's row and column, the bits of its position, and its actor.
type SortKey = (u64, u64, u64, ActorId);

#[derive(Debug, Default)]
pub struct Discs {
    /// Only [`Self::update`] may move one.
    pub all: Vec<Disc>,
    /// A compact copy of their centers and radii, which is all that a search reads.
    circles: Vec<(Vec2, f64)>,
    /// The column of each one's cell.
    columns: Vec<i32>,
    /// Each row of cells that has any, with the range of its discs.
    rows: Vec<(i32, Range<u32>)>,
    order: Vec<(SortKey, u32)>,
    widest: f64,
}

/// The discs that one of them can see.
#[derive(Clone, Copy)]
pub struct Neighbors<'a> {
    pub discs: &'a Discs,
    positions: &'a [u32],
}

impl<'a> Neighbors<'a> {
    pub fn iter(self) -> impl Iterator<Item = &'a Disc> {
        let all = self.discs.all.as_slice();
        self.positions.iter().map(move |&position| &all[position as usize])
    }

    pub fn is_empty(self) -> bool {
        self.positions.is_empty()
    }
}

impl Index<usize> for Neighbors<'_> {
    type Output = Disc;

    fn index(&self, index: usize) -> &Disc {
        &self.discs.all[self.positions[index] as usize]
    }
}

impl Discs {
    /// `disc` makes the disc for an index of `places`.
    pub fn rebuild(
        &mut self,
        places: impl Iterator<Item = (Vec2, ActorId)>,
        disc: impl Fn(u32) -> Option<Disc>,
    ) {
        self.order.clear();
        self.order.extend(places.zip(0..).map(|((at, actor), index)| {
            let Tile { x, y } = cell_of(at);
            let cell =
                u64::from(y.abs_diff(i32::MIN)) << u32::BITS | u64::from(x.abs_diff(i32::MIN));
            ((cell, at.0.to_bits(), at.1.to_bits(), actor), index)
        }));
        self.order.sort_unstable();
        self.all.clear();
        self.all.extend(self.order.iter().filter_map(|&(_, index)| disc(index)));
        self.circles.clear();
        self.columns.clear();
        self.rows.clear();
        self.rows.reserve(self.all.len());
        self.widest = 0.0;
        for (disc, position) in self.all.iter().zip(0..) {
            let Tile { x, y } = cell_of(disc.at);
            self.circles.push((disc.at, disc.radius));
            self.columns.push(x);
            match self.rows.last_mut() {
                Some((row, range)) if *row == y => range.end += 1,
                _ => self.rows.push((y, position..position + 1)),
            }
            self.widest = self.widest.max(disc.radius);
        }
    }

    /// Changes a disc, which stays in its cell.
    pub fn update(&mut self, position: usize, change: impl FnOnce(&mut Disc)) {
        change(&mut self.all[position]);
        self.circles[position].0 = self.all[position].at;
    }

    /// Returns each disc whose edge is within `reach` of a point.
    pub fn near(&self, at: Vec2, reach: f64) -> impl Iterator<Item = &Disc> {
        let near = self.spans(at, reach).flatten().filter(move |&position| {
            let (center, radius) = self.circles[position];
            (center - at).length_squared() <= (reach + radius) * (reach + radius)
        });
        near.map(|position| &self.all[position])
    }

    /// Returns the other discs whose edges are within `look` of one's own. `buffer` holds the list.
    pub fn neighbors<'a>(
        &'a self,
        own: usize,
        look: f64,
        buffer: &'a mut Vec<u32>,
    ) -> Neighbors<'a> {
        let (at, own_radius) = self.circles[own];
        let (reach, mut count, mut overlaps) = (own_radius + look, 0, 0);
        buffer.resize(self.all.len(), 0);
        'rows: for span in self.spans(at, reach) {
            // Whether a disc is near is hard to predict, so this loop does not branch on it.
            for (&(center, radius), position) in self.circles[span.clone()].iter().zip(span) {
                let (squared, is_other) = ((center - at).length_squared(), position != own);
                overlaps += usize::from(is_other & are_overlapping(squared, own_radius + radius));
                if overlaps > MAX_OVERLAPS {
                    break 'rows;
                }
                buffer[count] = position as u32;
                count += usize::from(is_other & (squared <= (reach + radius) * (reach + radius)));
            }
        }
        Neighbors { discs: self, positions: &buffer[..count] }
    }

    /// Returns a standing body that is in the way of a straight walk.
    pub fn barring(&self, walker: &Disc, from: Vec2, to: Vec2) -> Option<&Disc> {
        let stretches = (from.distance(to) / (2.0 * CELL_SIDE)).ceil().max(1.0);
        let stretch = (to - from) * (1.0 / stretches);
        (0..stretches as u32).find_map(|count| {
            let middle = from + stretch * (f64::from(count) + 0.5);
            let mut near = self.near(middle, stretch.length() / 2.0 + walker.radius);
            near.find(|other| is_in_the_way(walker, other, from, to))
        })
    }

    /// Returns, for each row, the discs that may have an edge within `reach` of a point.
    #[inline]
    fn spans(&self, at: Vec2, reach: f64) -> impl Iterator<Item = Range<usize>> {
        let corner = Vec2(1.0, 1.0) * (reach + self.widest + MAX_STEP);
        let (first, last) = (cell_of(at - corner), cell_of(at + corner));
        let rows = &self.rows[self.rows.partition_point(|(y, _)| *y < first.y)..];
        rows.iter().take_while(move |(y, _)| *y <= last.y).map(move |(_, row)| {
            let (start, columns) =
                (row.start as usize, &self.columns[row.start as usize..row.end as usize]);
            start + columns.partition_point(|&x| x < first.x)
                ..start + columns.partition_point(|&x| x <= last.x)
        })
    }
}

fn cell_of(at: Vec2) -> Tile {
    Tile::new(floor(at.0 / CELL_SIDE), floor(at.1 / CELL_SIDE))
}
