//! Points and directions in a world.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use super::Real;

/// A point in the host's world, or a direction. `x` and `y` span the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Location {
    /// To the right on the sandbox's map.
    pub x: f64,
    /// Down the sandbox's map.
    pub y: f64,
    /// Height.
    pub z: f64,
}

impl Location {
    /// A point on the ground.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y, z: 0.0 }
    }

    /// The length of the straight line to `other`.
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// The same direction with length one, or `None` if there is no direction.
    pub fn normalized(self) -> Option<Self> {
        let unit = self * (1.0 / self.length());
        (unit.is_finite() && unit != Self::default()).then_some(unit)
    }

    /// The point `step` further on the straight line to `goal`, or `goal` if that is nearer.
    #[must_use]
    pub fn toward(self, goal: Self, step: f64) -> Self {
        let distance = self.distance(goal);
        if distance <= step { goal } else { self + (goal - self) * (step / distance) }
    }

    #[doc(hidden)]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }

    /// Returns the same point or direction with no height.
    #[doc(hidden)]
    pub fn flat(self) -> Self {
        Self::new(self.x, self.y)
    }

    /// Returns the square of the distance to `other` on the ground.
    #[inline]
    pub(crate) fn ground_distance_squared(self, other: Self) -> f64 {
        let offset = other - self;
        offset.x * offset.x + offset.y * offset.y
    }

    #[doc(hidden)]
    pub fn tile_center(self) -> Self {
        Self::new((self.x + 0.5).floor(), (self.y + 0.5).floor())
    }

    /// Returns the angle from this direction to another on the ground, in degrees from -180 to 180.
    /// It is positive for a turn to the right.
    #[doc(hidden)]
    pub fn degrees_to(self, other: Self) -> f64 {
        let (across, along) =
            (self.x * other.y - self.y * other.x, self.x * other.x + self.y * other.y);
        libm::atan2(across, along).to_degrees()
    }

    /// Returns the direction on the ground after a turn to the right.
    #[doc(hidden)]
    pub fn turned(self, degrees: f64) -> Self {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        Self::new(self.x * cos - self.y * sin, self.x * sin + self.y * cos)
    }

    fn length(self) -> f64 {
        // `hypot` differs between platforms; `sqrt` does not.
        (self.x * self.x + self.y * self.y + self.z * self.z).sqrt()
    }
}

impl Add for Location {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Sub for Location {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Mul<f64> for Location {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |value: f64| Real::new((value * 10.0).round() / 10.0);
        write!(f, "{}, {}", short(self.x), short(self.y))?;
        if self.z != 0.0 {
            write!(f, ", {}", short(self.z))?;
        }
        Ok(())
    }
}

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A binary format cannot tell a pair from a triple when it reads.
        if self.z == 0.0 && serializer.is_human_readable() {
            (self.x, self.y).serialize(serializer)
        } else {
            (self.x, self.y, self.z).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Location {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A recording holds whatever the game has said, finite or not.
        if !deserializer.is_human_readable() {
            return Deserialize::deserialize(deserializer).map(|(x, y, z)| Self { x, y, z });
        }
        deserializer.deserialize_tuple(3, LocationVisitor)
    }
}

struct LocationVisitor;

impl<'de> Visitor<'de> for LocationVisitor {
    type Value = Location;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(x, y) or (x, y, height)")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Location, A::Error> {
        let mut next = || access.next_element::<Real>().map(|value| value.map(Real::get));
        let x = next()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let y = next()?.ok_or_else(|| de::Error::invalid_length(1, &self))?;
        Ok(Location { x, y, z: next()?.unwrap_or(0.0) })
    }
}
