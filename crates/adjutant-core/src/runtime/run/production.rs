//! The action `produce`, which makes a unit over time and sends it to the rally point.

use super::RunContext;
use super::action::write_output;
use super::timer::{Deadline, Remainder};
use crate::model::catalog::{Builtin, BuiltinCall};
use crate::model::{BodyShape, Extent, Footprint, Location};
use crate::runtime::eval::Frame;
use crate::runtime::program::Call;
use crate::runtime::{ActorId, EventKind, KindIndex, Status, Target, Text, Tick, Value};

const NO_ROOM_KEY: &str = "produce.no_room";

#[derive(Clone, Debug)]
pub struct ProductionRun {
    pub kind: KindIndex,
    pub since: Tick,
    pub until: Tick,
    pub remainder: Remainder,
    /// Why the finished unit cannot come out yet.
    pub delay: Option<Text>,
}

impl ProductionRun {
    pub fn start(cx: &mut RunContext<'_>, kind: KindIndex, seconds: f64) -> Self {
        cx.preempt();
        let Deadline { tick: until, remainder } = cx.deadline(seconds);
        Self { kind, since: cx.world.facts.now, until, remainder, delay: None }
    }

    pub fn progress(&self, now: Tick) -> f64 {
        if now >= self.until {
            1.0
        } else {
            (now - self.since).0 as f64 / (self.until - self.since).0 as f64
        }
    }

    pub fn advance(&mut self, cx: &mut RunContext<'_>, call: &Call, frame: &mut Frame) -> Status {
        let Some(BuiltinCall::Produce { when, otherwise, .. }) =
            Builtin::Produce.bind(&call.arguments)
        else {
            return Status::Failed;
        };
        if !cx.poll_deadline(Deadline::new(self.until, self.remainder)) {
            return Status::Running;
        }
        let mut eval = cx.eval(frame);
        let delay = if eval.get(when) != Some(true) {
            eval.get(otherwise).unwrap_or_default()
        } else if let Some(actor) = self.release(cx) {
            write_output(cx, &call.outputs, frame, "actor", Value::Actor(Some(actor)));
            return Status::Succeeded;
        } else {
            let known = self.delay.clone().filter(|it| it.key() == NO_ROOM_KEY);
            known.unwrap_or_else(|| Text::new(NO_ROOM_KEY, "There is no room"))
        };
        if self.delay.as_ref() != Some(&delay) {
            cx.world.emit(cx.unit, EventKind::Said(delay.clone()));
            self.delay = Some(delay);
        }
        Status::Running
    }

    fn release(&self, cx: &mut RunContext<'_>) -> Option<ActorId> {
        let own = cx.world.facts.actor(cx.unit)?;
        let (team, rally) =
            (own.team, own.controls.as_ref().map_or(Target::None, |it| it.rally_point));
        let at = self.exit(cx, rally)?;
        let actor = cx.spawn(&[(self.kind, 1)], at, team, |_| ())??;
        cx.has_produced = true;
        cx.post_smart(&[actor], rally);
        Some(actor)
    }

    /// Returns the free tile beside the unit that is nearest to the rally point, or else below it.
    fn exit(&self, cx: &mut RunContext<'_>, rally: Target) -> Option<Location> {
        let (unit, frame) = (cx.unit, Frame::default());
        let radius = |kind: KindIndex| cx.pack.kinds[kind].body.as_ref().map(|(radius, _)| *radius);
        let own_radius = radius(self.kind).unwrap_or(BodyShape::DEFAULT_RADIUS);
        let pack = cx.pack;
        let mut eval = cx.eval(&frame);
        let Extent { at, footprint } = eval.extent_of(unit)?;
        let (Footprint(width, height), gap) = (footprint, (own_radius + 0.5).ceil() as i32);
        let (right, bottom) = (i32::from(width) - 1 + gap, i32::from(height) - 1 + gap);
        let below = at + Location::new(f64::from(width - 1) / 2.0, f64::from(bottom));
        let goal = rally.position(eval.host).unwrap_or(below);
        let mut bodies: Vec<(Location, f64)> = Vec::new();
        eval.with_nearby(at, f64::from(right + bottom) + own_radius, |eval, nearby| {
            bodies.extend(nearby.iter().filter_map(|&other| {
                let (radius, _) = pack.kinds[eval.facts.actor(other)?.kind?].body.as_ref()?;
                Some((eval.host.position(other)?, *radius))
            }));
        });
        let tiles = (-gap..=bottom).flat_map(|y| (-gap..=right).map(move |x| (x, y)));
        let ring = tiles.filter(|&(x, y)| x == -gap || y == -gap || x == right || y == bottom);
        let free = ring.map(|(x, y)| at + Location::new(x.into(), y.into())).filter(|&tile| {
            eval.host.map().map_or_else(|| eval.host.contains(tile), |map| map.can_stand(tile))
                && bodies.iter().all(|(other, radius)| other.distance(tile) >= radius + own_radius)
        });
        free.min_by(|a, b| a.distance(goal).total_cmp(&b.distance(goal)))
    }
}
