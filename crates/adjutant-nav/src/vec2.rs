//! Points and directions on the ground, with only the arithmetic that all platforms agree on.

use std::ops::{Add, AddAssign, Mul, Sub};

use adjutant_core::Location;
use serde::{Deserialize, Serialize};

use super::{Tile, tile_of};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vec2(pub f64, pub f64);

impl Vec2 {
    pub const ZERO: Self = Self(0.0, 0.0);

    pub fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    /// It is positive if `other` points to the right of this, on a map whose `y` points down.
    pub fn cross(self, other: Self) -> f64 {
        self.0 * other.1 - self.1 * other.0
    }

    /// Returns this turned a quarter to the right.
    pub fn right(self) -> Self {
        Self(-self.1, self.0)
    }

    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    pub fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// Returns the same direction with length one, or zero if there is none.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 1e-12 { self * (1.0 / length) } else { Self::ZERO }
    }

    pub fn at_most(self, length: f64) -> Self {
        if self.length_squared() > length * length { self.unit() * length } else { self }
    }

    /// Returns the nearest point of a rectangle.
    pub fn clamp(self, min: Self, max: Self) -> Self {
        Self(self.0.max(min.0).min(max.0), self.1.max(min.1).min(max.1))
    }

    pub fn distance_to_segment(self, from: Self, to: Self) -> f64 {
        let line = to - from;
        let share = (self - from).dot(line) / line.length_squared().max(1e-24);
        self.distance(from + line * share.clamp(0.0, 1.0))
    }

    pub fn tile(self) -> Tile {
        tile_of(self.into())
    }
}

/// Rounds down. On x86-64, `f64::floor` is a call into the C library, and far slower.
#[inline]
pub fn floor(value: f64) -> i32 {
    let whole = value as i32;
    whole - i32::from((value < f64::from(whole)) & (whole != i32::MIN))
}

#[inline]
pub fn ceil(value: f64) -> i32 {
    floor(-value).saturating_neg()
}

impl From<Location> for Vec2 {
    fn from(at: Location) -> Self {
        Self(at.x, at.y)
    }
}

impl From<Vec2> for Location {
    fn from(Vec2(x, y): Vec2) -> Self {
        Self::new(x, y)
    }
}

impl From<Tile> for Vec2 {
    fn from(tile: Tile) -> Self {
        Self(tile.x.into(), tile.y.into())
    }
}

impl Add for Vec2 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}
