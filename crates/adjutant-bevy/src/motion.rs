//! Straight-line movement, for a game that has neither a map nor movement of its own.

use adjutant_core::runtime::movement::{DISTANCE_EPSILON, quantize_step};
use adjutant_core::{ActionContext, Goal, Host, HostAction, Location, Status};

/// A `Transform` rounds each step to `f32`, so a last step may be longer by this share.
const LAST_STEP_SLACK: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(super) enum Motion {
    Walk { goal: Goal, within: f64 },
    Follow { goal: Goal, within: f64 },
    Flee { from: Goal, distance: f64 },
    Dash { direction: Location, left: f64, speed: f64 },
}

impl Motion {
    pub fn new(action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Option<Self> {
        Some(match action {
            HostAction::MoveTo { goal, within, .. } => Self::Walk { goal, within },
            HostAction::Follow { actor, within, .. } => {
                Self::Follow { goal: Goal::Actor(actor), within }
            }
            HostAction::Flee { from, distance, .. } => Self::Flee { from, distance },
            HostAction::Dash { direction, distance, speed, .. } => {
                Self::Dash { direction, left: distance, speed }
            }
            HostAction::Wander { around, radius, .. } => {
                let mut offset = || (cx.random() * 2.0 - 1.0) * radius;
                let spot = around.toward(around + Location::new(offset(), offset()), radius);
                Self::Walk { goal: Goal::Location(spot), within: 0.0 }
            }
            _ => return None,
        })
    }

    /// Returns the unit's position and the action's status after `seconds`, or `None` to fail.
    pub fn advance(
        &mut self,
        host: &dyn Host,
        cx: &ActionContext<'_>,
        seconds: f64,
    ) -> Option<(Location, Status)> {
        let at = host.position(cx.unit())?;
        let pace = cx.speed(host) * seconds;
        let approach = |goal: Location, within: f64| match at.distance(goal) {
            left if left <= within => at,
            left if left <= pace * (1.0 + LAST_STEP_SLACK) => goal,
            _ => at + quantize_step(at.toward(goal, pace) - at, f32_precision(at, goal)),
        };
        let (to, is_done) = match self {
            Self::Walk { goal, within } => {
                let goal = cx.locate(host, *goal)?;
                let to = approach(goal, *within);
                (to, to.distance(goal) <= *within)
            }
            Self::Follow { goal, within } => (approach(cx.locate(host, *goal)?, *within), false),
            Self::Flee { from, distance } => match cx.locate(host, *from) {
                Some(threat) if at.distance(threat) < *distance => {
                    let away = Location::new(at.x - threat.x, at.y - threat.y).normalized();
                    let to = at + away.unwrap_or(Location::new(1.0, 0.0)) * pace;
                    (to, to.distance(threat) >= *distance)
                }
                _ => (at, true),
            },
            Self::Dash { direction, left, speed } => {
                let reach = (*speed * seconds).min(*left);
                *left -= reach;
                (
                    at + Location::new(direction.x, direction.y).normalized()? * reach,
                    *left <= DISTANCE_EPSILON,
                )
            }
        };
        Some((to, if is_done { Status::Succeeded } else { Status::Running }))
    }
}

/// Returns the smallest step that a `Transform` can represent at both locations.
fn f32_precision(a: Location, b: Location) -> f64 {
    let largest =
        [a.x, a.y, a.z, b.x, b.y, b.z].into_iter().fold(1.0, |it: f64, of| it.max(of.abs()));
    f64::from((largest as f32).next_up() - largest as f32)
}
