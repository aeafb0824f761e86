//! Contacts: the step that is nearest to the wanted one, and overlaps no body and no wall.
//!
//! Bodies move one at a time, each against the others' present places, so none can ever overlap.
//! One with the right of way may press a little into another, which steps back in its own turn.

use super::agent::Pressure;
use super::arrival::TOUCHING;
use super::discs::HEAD_ON;
use super::steering::View;
use crate::vec2::Vec2;

/// Distances between two centers, as shares of the sum of the radii.
const PRESSING: f64 = 0.91;
const SQUEEZING: f64 = 0.93;
const RESTING: f64 = 0.985;
/// The gap that a body leaves to one that goes first, so that not every nudge reaches it.
const QUEUEING: f64 = 1.15;
/// No body touches another, or limits its step, from further away.
pub const CONTACT_RANGE: f64 = QUEUEING.max(TOUCHING);
/// How deep another presses in, as such a share, before a body steps back, and before it does only that.
const FELT: f64 = 0.02;
const PRESSED_HARD: f64 = 0.04;
/// One that stands steps back this many times that depth, so that it can be pushed at a walk.
const IDLE_RECOIL: f64 = 1.8;

/// A half-plane that a step must end in: `step · normal >= least`. No step at all is always in it.
#[derive(Clone, Copy, Debug)]
struct Limit {
    normal: Vec2,
    least: f64,
    /// The neighbor's position among the touchable ones, or `None` for a wall.
    neighbor: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Contacts {
    limits: Vec<Limit>,
}

/// What a body would do if nothing were in its way.
#[derive(Clone, Copy, Default)]
pub struct Intent {
    pub step: Vec2,
    pub max_length: f64,
    /// How far it keeps from walls, or `None` if it is inside one.
    pub clearance: Option<f64>,
    /// The side on which it squeezes nearer to walls than that, or zero.
    pub lean: Vec2,
    /// Whether it moves off a wall that it is too near to.
    pub leaves_walls: bool,
}

/// What came of an intent.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub step: Vec2,
    /// The strongest claim among those that pushed it.
    pub pushed_by: Option<Pressure>,
    /// The position among the touchable neighbors of the one that held it up, unless a wall did so more.
    pub held_by: Option<usize>,
}

impl Contacts {
    pub fn resolve(&mut self, view: View<'_>, intent: Intent) -> Outcome {
        let View { walls, own, touchable, .. } = view;
        let (mut step, mut pushed_by) = (intent.step, None::<Pressure>);
        let (mut retreat, mut is_opposed) = (Vec2::ZERO, false);
        self.limits.clear();
        for (position, other) in touchable.iter().enumerate() {
            let (offset, room) = (own.at - other.at, own.radius + other.radius);
            let (squared, reach) = (offset.length_squared(), QUEUEING * room + intent.max_length);
            if squared >= reach * reach || own.overlaps(other) {
                continue;
            }
            let distance = offset.length();
            let normal = offset * (1.0 / distance);
            let full = if own.is_squeezing && other.is_squeezing { SQUEEZING } else { 1.0 };
            let share = if other.has_right_of_way(own) {
                let depth = full * room - distance;
                if depth > FELT * room {
                    retreat +=
                        normal * if own.is_under_way() { depth } else { IDLE_RECOIL * depth };
                    is_opposed |= depth > PRESSED_HARD * room && step.unit().dot(normal) < HEAD_ON;
                    pushed_by = Some(pushed_by.unwrap_or_default().max(other.pressure));
                }
                if own.is_under_way() && full == 1.0 { QUEUEING } else { full }
            } else if own.has_right_of_way(other) {
                PRESSING
            } else {
                RESTING.min(full)
            };
            let least = (share * room - distance).min(0.0);
            self.limits.push(Limit { normal, least, neighbor: Some(position) });
        }
        step += retreat.unit() * (retreat.length() - step.dot(retreat.unit())).max(0.0);
        if step == Vec2::ZERO && !intent.leaves_walls {
            return Outcome::default();
        }
        if let Some(clearance) = intent.clearance {
            walls.for_each_near(own.at, clearance + intent.max_length, |normal, distance| {
                let is_leaned_on = intent.lean != Vec2::ZERO && normal.dot(intent.lean) < 0.3;
                let depth =
                    if is_leaned_on { walls.squeezed_clearance() } else { clearance } - distance;
                if intent.leaves_walls && depth > 1e-6 {
                    step +=
                        normal * (depth.min(0.3 * intent.max_length) - step.dot(normal)).max(0.0);
                }
                self.limits.push(Limit { normal, least: depth.min(0.0), neighbor: None });
            });
        }

        let excess = |limit: &&Limit| limit.least - intent.step.dot(limit.normal);
        let violated = self.limits.iter().filter(|it| excess(it) > 1e-9);
        let held_by =
            violated.max_by(|a, b| excess(a).total_cmp(&excess(b))).and_then(|it| it.neighbor);
        // A body that is pressed hard drops its own wish, unless it has no room to step back.
        let backed =
            is_opposed.then(|| self.nearest_allowed((retreat * 1.5).at_most(intent.max_length)));
        let backed =
            backed.filter(|it| it.length() > 0.1 * retreat.length().min(intent.max_length));
        let step = backed.unwrap_or_else(|| self.nearest_allowed(step.at_most(intent.max_length)));
        Outcome { step, pushed_by, held_by }
    }

    /// Returns as much of a straight step as the last limits allow.
    pub fn cut_short(&self, step: Vec2) -> Vec2 {
        let shares = self.limits.iter().filter(|it| step.dot(it.normal) < it.least - 1e-12);
        step * shares.map(|it| it.least / step.dot(it.normal)).fold(1.0, f64::min)
    }

    /// Projects a step onto all limits, by adding one at a time. It never gets longer.
    fn nearest_allowed(&self, wanted: Vec2) -> Vec2 {
        let mut step = wanted;
        for (count, limit) in self.limits.iter().enumerate() {
            if step.dot(limit.normal) >= limit.least {
                continue;
            }
            // The best step now lies on this limit's edge, within the earlier limits.
            let (origin, along) = (limit.normal * limit.least, limit.normal.right());
            let (mut low, mut high) = (f64::MIN, f64::MAX);
            for earlier in &self.limits[..count] {
                let (rate, needed) =
                    (along.dot(earlier.normal), earlier.least - origin.dot(earlier.normal));
                if rate > 1e-9 {
                    low = low.max(needed / rate);
                } else if rate < -1e-9 {
                    high = high.min(needed / rate);
                }
            }
            step = origin + along * wanted.dot(along).max(low).min(high);
        }
        // Rounding between nearly parallel limits must not break any of them.
        let is_allowed = self.limits.iter().all(|it| step.dot(it.normal) >= it.least - 1e-12);
        if is_allowed { step } else { self.cut_short(step) }.at_most(wanted.length())
    }
}
