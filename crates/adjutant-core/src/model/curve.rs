//! Response curves.

use serde::{Deserialize, Serialize};

use super::Real;

/// Points whose inputs do not fall, joined by straight lines. It is flat beyond its ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Curve(pub Vec<(Real, Real)>);

impl Curve {
    /// Returns the output, unless there are no points. At a step, the later point counts.
    pub fn at(&self, input: f64) -> Option<f64> {
        let (before, after) = self.0.split_at(self.0.partition_point(|(x, _)| x.get() <= input));
        let (Some((x0, y0)), Some((x1, y1))) = (before.last(), after.first()) else {
            return before.last().or(after.first()).map(|(_, y)| y.get());
        };
        let share = (input - x0.get()) / (x1.get() - x0.get());
        Some(y0.get() + (y1.get() - y0.get()) * share).filter(|output| output.is_finite())
    }
}

impl Default for Curve {
    fn default() -> Self {
        Self(vec![(Real::ZERO, Real::ZERO), (Real::ONE, Real::ONE)])
    }
}
