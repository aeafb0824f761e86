//! The lengths of walks, of which all that have one end in common share a flood.

use super::{Terrain, lock};
use crate::{DistanceField, Grid, Tile};

/// A score may measure from a few places, such as the unit, its target and its home.
const KEPT_FLOODS: usize = 4;

/// The floods that were used last, with the latest first. A result never depends on which they are.
#[derive(Debug, Default)]
pub(super) struct RecentFloods {
    floods: Vec<(Option<Tile>, DistanceField)>,
    /// The far ends of the last walks that needed a new flood.
    far_ends: [Option<Tile>; KEPT_FLOODS],
}

impl RecentFloods {
    pub fn forget(&mut self) {
        self.floods.iter_mut().for_each(|(source, _)| *source = None);
    }

    fn has(&self, source: Tile) -> bool {
        self.floods.iter().any(|(held, _)| *held == Some(source))
    }

    /// Returns the flood from a tile. A new one begins on the `first` tiles.
    pub fn from(
        &mut self,
        grid: &Grid,
        source: Tile,
        first: impl IntoIterator<Item = Tile>,
    ) -> &mut DistanceField {
        let known = self.floods.iter().position(|(held, _)| *held == Some(source));
        if known.is_none() && self.floods.len() < KEPT_FLOODS {
            self.floods.push(Default::default());
        }
        let position = known.unwrap_or(self.floods.len() - 1);
        self.floods[..=position].rotate_right(1);
        let (held, field) = &mut self.floods[0];
        if known.is_none() {
            *held = Some(source);
            field.start(grid, first);
        }
        field
    }
}

#[allow(missing_docs, reason = "only Adjutant itself uses it")]
impl Terrain {
    /// Returns the length of the shortest walk. One to or from a wall ends beside it.
    pub fn walk_length(&self, from: Tile, to: Tile) -> Option<f64> {
        let grid = self.grid();
        // A unit that blocks has closed its own tile, and still starts from there.
        let is_unit = self.is_unit_on(from);
        let is_connected = |start: Tile| grid.approaches(to).any(|end| self.connects(start, end));
        grid.approaches(from).any(is_connected).then_some(())?;
        if from == to {
            return Some(0.0);
        }
        let mut floods = lock(&self.scratch.walks);
        let is_known = floods.has(from);
        let is_reversed = !is_known
            && !is_unit
            && !self.is_unit_on(to)
            && (floods.has(to) || floods.far_ends.contains(&Some(to)));
        if !is_known && !is_reversed {
            floods.far_ends.rotate_right(1);
            floods.far_ends[0] = Some(to);
        }
        let (source, end) = if is_reversed { (to, from) } else { (from, to) };
        let first = grid.approaches(source).filter(|_| !is_unit).chain(is_unit.then_some(source));
        Some(floods.from(grid, source, first).reach(grid, end, f64::MAX)?.tiles())
    }

    fn is_unit_on(&self, tile: Tile) -> bool {
        !self.grid().is_open(tile) && self.is_open_to_bodies(tile)
    }
}
