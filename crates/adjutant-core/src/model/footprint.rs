//! The tiles that a large object stands on.

use serde::{Deserialize, Serialize};

use super::{Location, whole};

/// A width and a height in tiles. An actor's position is the top left tile of its footprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Footprint(
    #[serde(deserialize_with = "whole")] pub u16,
    #[serde(deserialize_with = "whole")] pub u16,
);

impl Footprint {
    /// The footprint of an actor whose kind has none.
    pub const ONE_TILE: Self = Self(1, 1);

    /// The offset from the top left tile to the bottom right one.
    pub fn diagonal(self) -> Location {
        Location::new(self.0.saturating_sub(1).into(), self.1.saturating_sub(1).into())
    }
}

impl Default for Footprint {
    fn default() -> Self {
        Self::ONE_TILE
    }
}

/// A point, or a footprint at its place. Distances are measured to its nearest tile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    /// The point, or the center of the top left tile.
    pub at: Location,
    /// How many tiles it covers.
    pub footprint: Footprint,
}

impl Extent {
    /// Returns the extent of something with no footprint.
    pub fn point(at: Location) -> Self {
        Self { at, footprint: Footprint::ONE_TILE }
    }

    /// Returns the center of the tile that is nearest to a place.
    #[inline]
    pub fn nearest_to(self, from: Location) -> Location {
        if self.footprint == Footprint::ONE_TILE {
            return self.at;
        }
        let (offset, last) = (from - self.at, self.footprint.diagonal());
        let along = |offset: f64, last: f64| (offset + 0.5).floor().clamp(0.0, last);
        self.at + Location::new(along(offset.x, last.x), along(offset.y, last.y))
    }

    /// Returns the tiles of two extents that are nearest to each other.
    #[inline]
    pub fn nearest_pair(self, other: Self) -> (Location, Location) {
        let theirs = other.nearest_to(self.nearest_to(other.at));
        (self.nearest_to(theirs), theirs)
    }

    /// Returns the distance between the tiles that are nearest to each other.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        let (ours, theirs) = self.nearest_pair(other);
        ours.distance(theirs)
    }

    /// Returns the middle of the footprint.
    pub fn center(self) -> Location {
        self.at + self.footprint.diagonal() * 0.5
    }
}
