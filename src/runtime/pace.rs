//! What the sandbox and the Bevy plugin must agree on, for a walk to take as long in both.

/// The attribute that gives a body's pace, in tiles a second.
pub const SPEED: &str = "speed";
/// The pace where there is no such attribute.
pub const USUAL_SPEED: f64 = 4.0;
/// Sums of steps fall a hair short of a whole distance, which must not cost a tick.
pub const SLACK: f64 = 1e-9;
