//! Movement rules that the sandbox and the Bevy plugin share, so a walk takes as long in both.

use crate::model::Location;

/// The speed in tiles per second, in a project that has no speed attribute.
pub const DEFAULT_SPEED: f64 = 4.0;
/// Summed steps can fall just short of a distance through rounding, which must not cost a tick.
pub const DISTANCE_EPSILON: f64 = 1e-9;
/// Two bodies touch when their centers are within this share of their radii.
pub const TOUCHING: f64 = 1.03;
/// A body touches a building when it is within this many tiles of it.
pub const TOUCHING_WALL: f64 = 0.06;

/// Directions are rounded to this, so that a quarter turn gives whole numbers: 2⁻³².
pub const DIRECTION_GRAIN: f64 = 1.0 / (1_u64 << 32) as f64;

/// Rounds a step to multiples of `grain`, a power of two. Such steps add up exactly, so rounding
/// cannot bring one of two mirrored units into range a tick before the other.
pub fn quantize_step(step: Location, grain: f64) -> Location {
    let snap = |length: f64| (length / grain).round() * grain;
    Location { x: snap(step.x), y: snap(step.y), z: snap(step.z) }
}
