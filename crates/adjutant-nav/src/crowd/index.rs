//! The discs of one step, sorted by place. So nothing depends on the order in which actors are listed.

use std::ops::{Index, Range};

use adjutant_core::ActorId;

use super::contact::CONTACT_RANGE;
use super::discs::{Disc, MAX_STEP, is_in_the_way};
use crate::Tile;
use crate::vec2::{Vec2, floor};

/// The side of a cell, in tiles.
const CELL_SIDE: f64 = 2.0;
/// In a heap, a body heeds only this many others, which keeps a huge heap from hanging a tick.
const MAX_OVERLAPS: usize = 64;

/// From further off than this, a binary search is quicker.
const MAX_LINEAR_STEPS: usize = 8;
/// A search seldom covers more rows than this.
const REMEMBERED_ROWS: usize = 8;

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

/// The memory for finding the neighbors of one disc after another.
#[derive(Debug, Default)]
pub struct NeighborSearch {
    near: Vec<u32>,
    touchable: Vec<u32>,
    /// The last search's first row, and its discs in each row. The next search is seldom far away.
    first_row: usize,
    spans: [Range<usize>; REMEMBERED_ROWS],
}

/// Some of the discs around one of them.
#[derive(Clone, Copy)]
pub struct Neighbors<'a> {
    pub discs: &'a Discs,
    positions: &'a [u32],
}

impl<'a> Neighbors<'a> {
    #[inline]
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

    /// Returns the other discs whose edges are within `look` of one's own, and those of them that
    /// it could touch with a step of `max_length`.
    pub fn neighbors<'a>(
        &'a self,
        own: usize,
        look: f64,
        max_length: f64,
        search: &'a mut NeighborSearch,
    ) -> [Neighbors<'a>; 2] {
        let (at, own_radius) = self.circles[own];
        let NeighborSearch { near, touchable, first_row, spans } = search;
        near.resize(self.all.len(), 0);
        touchable.resize(self.all.len(), 0);
        let (reach, mut count) = (own_radius + look, 0);
        let [first, last] = self.cells_around(at, reach);
        *first_row = partition_point_near(&self.rows, *first_row, |(y, _)| *y < first.y);
        let rows = self.rows[*first_row..].iter().take_while(|(y, _)| *y <= last.y);
        for (y, row) in rows {
            let row = row.start as usize..row.end as usize;
            let (columns, span) =
                (&self.columns[row.clone()], &mut spans[*y as usize % spans.len()]);
            *span = partition_point_near(columns, span.start, |&x| x < first.x)
                ..partition_point_near(columns, span.end, |&x| x <= last.x);
            let span = row.start + span.start..row.start + span.end;
            // Whether a disc is near is hard to predict, so this loop does not branch on it.
            for (&(center, radius), position) in self.circles[span.clone()].iter().zip(span) {
                let is_near = (center - at).length_squared() <= (reach + radius) * (reach + radius);
                near[count] = position as u32;
                count += usize::from(is_near & (position != own));
            }
            if count > MAX_OVERLAPS && self.truncate_at_max_overlaps(own, near, &mut count) {
                break;
            }
        }
        let (near, mut count) = (&near[..count], 0);
        for &position in near {
            let (center, radius) = self.circles[position as usize];
            let reach = CONTACT_RANGE * (own_radius + radius) + max_length;
            touchable[count] = position;
            count += usize::from((center - at).length_squared() <= reach * reach);
        }
        [near, &touchable[..count]].map(|positions| Neighbors { discs: self, positions })
    }

    /// Ends a list of neighbors before the first overlap too many, if it has one.
    #[cold]
    fn truncate_at_max_overlaps(&self, own: usize, near: &[u32], count: &mut usize) -> bool {
        let mut overlaps =
            (0..*count).filter(|&it| self.all[own].overlaps(&self.all[near[it] as usize]));
        overlaps.nth(MAX_OVERLAPS).map(|end| *count = end).is_some()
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
        let [first, last] = self.cells_around(at, reach);
        let rows = &self.rows[self.rows.partition_point(|(y, _)| *y < first.y)..];
        rows.iter().take_while(move |(y, _)| *y <= last.y).map(move |(_, row)| {
            let (start, columns) =
                (row.start as usize, &self.columns[row.start as usize..row.end as usize]);
            start + columns.partition_point(|&x| x < first.x)
                ..start + columns.partition_point(|&x| x <= last.x)
        })
    }

    #[inline]
    fn cells_around(&self, at: Vec2, reach: f64) -> [Tile; 2] {
        let corner = Vec2(1.0, 1.0) * (reach + self.widest + MAX_STEP);
        [cell_of(at - corner), cell_of(at + corner)]
    }
}

/// Returns what `partition_point` does, quickly if that is `guess` or near it.
#[inline]
fn partition_point_near<T>(items: &[T], guess: usize, is_before: impl Fn(&T) -> bool) -> usize {
    let mut point = guess.min(items.len());
    for _ in 0..MAX_LINEAR_STEPS {
        if items.get(point).is_some_and(&is_before) {
            point += 1;
        } else if point > 0 && !is_before(&items[point - 1]) {
            point -= 1;
        } else {
            return point;
        }
    }
    items.partition_point(is_before)
}

fn cell_of(at: Vec2) -> Tile {
    Tile::new(floor(at.0 / CELL_SIDE), floor(at.1 / CELL_SIDE))
}
