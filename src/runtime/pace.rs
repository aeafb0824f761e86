//! What the sandbox and the Bevy plugin must agree on, for a walk to take as long in both.

use crate::model::Location;

/// In tiles a second, in a project that has no attribute for speed.
pub const USUAL_SPEED: f64 = 4.0;
/// Sums of steps fall a hair short of a whole distance, which must not cost a tick.
pub const SLACK: f64 = 1e-9;

/// A step rounded to whole multiples of `grain`, a power of two. Such steps add up with no error,
/// so rounding cannot bring one of two mirrored walkers into range a tick before the other.
pub fn in_grains(step: Location, grain: f64) -> Location {
    let snap = |length: f64| (length / grain).round() * grain;
    Location { x: snap(step.x), y: snap(step.y), z: snap(step.z) }
}
