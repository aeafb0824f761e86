//! What a task weighs for a worker, or why the worker cannot take it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::model::Real;
use crate::runtime::{ActorId, AttributeIndex, Pack, Reason, TagIndex, Ticks};

/// The factors of a task's weight for one worker.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Weight {
    /// The task type's weight.
    pub task_type: f64,
    /// The weight that the player set on the object.
    pub object: f64,
    /// The worker's preference for the task type.
    pub preference: f64,
    #[doc(hidden)]
    pub factors: SmallVec<[(Arc<str>, f64); 2]>,
    /// The factor that grows while the task waits, if the task type ages.
    pub aging: Option<f64>,
    /// The length of the path.
    pub distance: f64,
    /// `1 / (1 + distance / half_weight_distance)`.
    pub position: f64,
    /// The product of all the factors.
    pub total: f64,
}

impl Weight {
    /// The task type's own factors, by name.
    pub fn factors(&self) -> impl Iterator<Item = (&str, f64)> {
        self.factors.iter().map(|(name, factor)| (&**name, *factor))
    }

    /// Returns the product of all factors except the position.
    pub(super) fn base(&self) -> f64 {
        let extras = self.factors.iter().map(|(_, factor)| *factor).chain(self.aging);
        extras.fold(self.task_type * self.object * self.preference, |base, extra| base * extra)
    }

    pub(super) fn at_distance(self, distance: f64, falloff: Falloff) -> Self {
        let position = falloff.apply(1.0, distance);
        let total = falloff.apply(self.base(), distance);
        Self { distance, position, total, ..self }
    }
}

/// How weight falls with distance. It holds the half-weight distance.
#[derive(Clone, Copy)]
pub(super) struct Falloff(f64);

impl Falloff {
    /// A factor that exceeds any rounding error in a weight or a distance.
    const ROUNDING_MARGIN: f64 = 1.0 + 1e-9;

    pub fn of(pack: &Pack) -> Self {
        Self(pack.settings().colony.half_weight_distance.get().max(f64::MIN_POSITIVE))
    }

    /// Dividing last rounds only once, so weights that are mathematically equal tie. If the product
    /// is out of range, this divides first, or all such weights would tie.
    pub fn apply(self, base: f64, distance: f64) -> f64 {
        let (product, span) = (base * self.0, self.0 + distance);
        Real::new(if product.is_normal() { product / span } else { base * (self.0 / span) }).get()
    }

    pub fn max_weight(self, base: f64, distance: f64) -> f64 {
        self.apply(base, distance) * Self::ROUNDING_MARGIN
    }

    /// Returns the distance beyond which a task weighs less than `total`.
    pub fn max_distance(self, base: f64, total: f64) -> f64 {
        if total > 0.0 {
            self.0 * (base / total * Self::ROUNDING_MARGIN - 1.0)
        } else {
            f64::INFINITY
        }
    }
}

/// A more urgent task outranks every weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Urgency {
    /// Only its weight counts.
    Usual,
    /// It interrupts the best-placed workers.
    Alert,
    /// It serves a need that cannot wait.
    Vital,
}

/// Why a worker cannot take a task.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Obstacle {
    /// Its preference for the task type is zero.
    Never,
    /// The factor of this name is zero or less, or has no value.
    Factor(Arc<str>),
    /// The object, or what holds it, is forbidden.
    Forbidden,
    /// Other workers hold every slot, or have reserved the whole stack.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Taken {
        /// One of them.
        by: ActorId,
        /// What it weighs for that worker now.
        weight: Option<f64>,
    },
    /// No path leads to the object.
    Unreachable,
    /// The worker does not have the need yet.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    NotNeeded {
        /// The attribute that measures the need.
        attribute: AttributeIndex,
        /// The attribute's current value.
        level: f64,
        /// The value at which the need begins.
        threshold: f64,
    },
    /// No usable item with this tag can be reached.
    NoMaterial(TagIndex),
    /// The task's materials have not all been delivered.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Unsupplied {
        /// What is lacking.
        tag: TagIndex,
        /// How many.
        count: u32,
    },
    /// No store that takes the item, and that can be reached, has room, or the site has none.
    NoRoom,
    /// The worker can carry nothing.
    CannotCarry,
    /// The wall would shut in this worker or unfinished site.
    WouldEnclose(ActorId),
    /// An attempt failed, and the worker must wait this much longer before it tries again.
    BackingOff(Ticks),
    /// The order that carries it out would be rejected.
    Rejected(Reason),
    /// The worker's last search did not reach the task.
    NotMeasured,
    /// The task is no longer on the board.
    Gone,
}
