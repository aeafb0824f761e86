//! What bodies know of each other during one step, and who gives way to whom.

use adjutant_core::{ActorId, Goal};

use super::agent::Pressure;
use crate::vec2::Vec2;

/// No body moves further than this in one step, so the index is never more out of date.
pub const MAX_STEP: f64 = 0.375;
/// Two bodies overlap if their centers are nearer than this share of their radii.
const OVERLAPPING: f64 = 0.9;
/// Two headings whose dot product is below this meet head-on.
pub const HEAD_ON: f64 = -0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Walking,
    /// It wants to walk, but has found no way.
    Waiting,
    Dashing,
    /// It stands, and makes way for its team.
    Idle,
    /// It stands, and is never pushed.
    Firm,
}

/// A body as its neighbors see it.
#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub at: Vec2,
    pub radius: f64,
    pub stance: Stance,
    pub is_parting: bool,
    /// Whether it has only just appeared.
    pub is_new: bool,
    pub is_squeezing: bool,
    /// Whether it walks in a gap in which two such bodies do not fit side by side.
    pub is_in_gap: bool,
    /// Whether it goes before those who want to enter a gap.
    pub has_precedence: bool,
    pub is_impatient: bool,
    /// The body's index among the crowd's agents.
    pub agent: u32,
    pub speed: f64,
    /// The direction of its route, or zero.
    pub heading: Vec2,
    /// The direction that it steers in, or zero.
    pub course: Vec2,
    /// The length of the rest of its route.
    pub left: f64,
    pub pressure: Pressure,
    pub actor: ActorId,
    pub team: Option<ActorId>,
    pub goal: Option<Goal>,
    /// The goal at which it last arrived.
    pub gathered: Option<Goal>,
    /// Whether it goes around idle friends who have reached its target before it.
    pub keeps_ring: bool,
}

impl Disc {
    pub fn is_under_way(&self) -> bool {
        matches!(self.stance, Stance::Walking | Stance::Waiting | Stance::Dashing)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let least = OVERLAPPING * (self.radius + other.radius);
        (self.at - other.at).length_squared() < least * least
    }

    pub fn is_after(&self, other: &Self) -> bool {
        self.goal == Some(Goal::Actor(other.actor))
    }

    /// Returns whether the two are heading toward each other.
    pub fn faces(&self, other: &Self) -> bool {
        let offset = other.at - self.at;
        offset.dot(self.heading) > 0.0 && offset.dot(other.heading) < 0.0
    }

    /// Returns whether `other` would ever step back for this one.
    pub fn can_push(&self, other: &Self) -> bool {
        let is_friend = self.team == other.team && !self.is_after(other);
        let is_passing = |it: &Self| matches!(it.goal, Some(Goal::Location(_)));
        let yields = match other.stance {
            Stance::Firm | Stance::Dashing => false,
            Stance::Idle if self.keeps_ring && other.gathered == self.goal => false,
            Stance::Idle | Stance::Waiting => is_friend,
            // Enemies that only want to get past each other must not deadlock either.
            Stance::Walking => {
                is_friend
                    || (self.pressure.level > Pressure::WALKING
                        && is_passing(self)
                        && is_passing(other)
                        && self.heading.dot(other.heading) < 0.5)
            }
        };
        other.speed > 0.0 && (yields || (other.is_parting && self.is_parting))
    }

    /// Returns whether this one has to go around `other`, which will stay where it is.
    pub fn is_barred_by(&self, other: &Self) -> bool {
        !matches!(other.stance, Stance::Walking | Stance::Dashing)
            && !self.can_push(other)
            && !self.is_after(other)
    }

    /// Returns whether `other` has to step back for this one now.
    pub fn has_right_of_way(&self, other: &Self) -> bool {
        if !self.can_push(other) {
            return false;
        }
        let are_both_under_way = self.is_under_way() && other.is_under_way();
        let is_usual = |it: &Self| it.pressure.level <= Pressure::WALKING;
        let are_equal = self.pressure == other.pressure || (is_usual(self) && is_usual(other));
        if !(are_both_under_way && are_equal) {
            return self.pressure > other.pressure;
        }
        // Nobody shoves the one in front, which is what keeps a crowd from wedging in a door.
        if self.heading.dot(other.heading) > HEAD_ON {
            return self.stance != Stance::Waiting
                && (self.at - other.at).dot(self.heading + other.heading) > 0.0;
        }
        let rank = |it: &Self| (it.stance == Stance::Waiting, it.left);
        self.stance != Stance::Waiting && rank(self) < rank(other)
    }
}

impl Pressure {
    pub const WALKING: f64 = 1.0;
    pub const PRECEDENCE: f64 = 4.0;
    /// This is added to either, and up to 1 more, so that one among several impatient bodies wins.
    pub const IMPATIENCE: f64 = 1.0;
    pub const DASHING: f64 = 7.0;
    pub const PARTING: f64 = 8.0;

    pub fn new(level: f64) -> Self {
        Self { level, left: 0.6 }
    }

    pub fn after(self, seconds: f64) -> Self {
        if self.left > seconds {
            Self { left: self.left - seconds, ..self }
        } else {
            Self::default()
        }
    }

    pub fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

/// Returns whether a straight walk would run into a standing body.
pub fn is_in_the_way(walker: &Disc, other: &Disc, from: Vec2, to: Vec2) -> bool {
    /// This is a little more than the distance at which a body is stopped.
    const SHARE: f64 = 0.99;
    let least = (SHARE * (walker.radius + other.radius)).min(other.at.distance(from) - 1e-6);
    other.actor != walker.actor
        && walker.is_barred_by(other)
        && other.at.distance_to_segment(from, to) < least
}
