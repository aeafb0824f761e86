//! The action `walk_route`. How far a unit has come is kept with the unit, and outlives the action.

use super::RunContext;
use super::action::ActionRun;
use super::timer::Deadline;
use crate::model::Location;
use crate::model::catalog::{Builtin, BuiltinCall};
use crate::runtime::decision::Failure;
use crate::runtime::eval::Frame;
use crate::runtime::facts::RouteProgress;
use crate::runtime::program::Call;
use crate::runtime::{Goal, HostAction, Status, Text};

/// A loop whose points are all where the unit stands goes on in the next tick.
const MAX_STAGES_PER_TICK: usize = 16;

#[derive(Clone, Debug)]
pub struct RouteWalk {
    pub route: Text,
    pub stage: RouteStage,
    /// The move or the wait of the stage.
    pub action: ActionRun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RouteStage {
    Walking,
    Pausing,
    LastPause,
}

impl RouteWalk {
    pub fn start(
        cx: &mut RunContext<'_>,
        named: Option<Text>,
        call: &Call,
        frame: &mut Frame,
    ) -> Option<ActionRun> {
        let own = || cx.world.facts.actor(cx.unit)?.itinerary.as_ref()?.own_route.clone();
        let route = named.or_else(own).filter(|route| !points_of(cx, route).is_empty());
        let route = cx.ok_or_record(route.ok_or(Failure::NoSuchRoute))?;
        cx.preempt();
        let mut walk = Self { route, stage: RouteStage::Pausing, action: ActionRun::SUCCEEDED };
        Some(match walk.advance(cx, call, frame) {
            Status::Running => ActionRun::WalkingRoute(Box::new(walk)),
            status => ActionRun::Done(status == Status::Succeeded),
        })
    }

    /// Goes on to the next stage for as long as the current one is over.
    pub fn advance(&mut self, cx: &mut RunContext<'_>, call: &Call, frame: &mut Frame) -> Status {
        for _ in 0..MAX_STAGES_PER_TICK {
            let next = match (self.action.status(), self.stage) {
                (Status::Succeeded, RouteStage::Walking) => self.arrive(cx, call, frame),
                (Status::Succeeded, RouteStage::Pausing) => self.set_out(cx, frame),
                (Status::Running, _) => return Status::Running,
                (status, _) => return self.finish(cx, status),
            };
            let Some(next) = next else { return self.finish(cx, Status::Failed) };
            (self.stage, self.action) = next;
        }
        Status::Running
    }

    /// Only a walk that was interrupted goes on. The next one after this starts over.
    fn finish(&self, cx: &mut RunContext<'_>, status: Status) -> Status {
        if let Some(progress) = self.progress(cx) {
            (progress.next, progress.is_returning) = (0, false);
        }
        status
    }

    fn set_out(
        &self,
        cx: &mut RunContext<'_>,
        frame: &mut Frame,
    ) -> Option<(RouteStage, ActionRun)> {
        let next = self.progress(cx)?.next;
        let points = points_of(cx, &self.route);
        // The route may have been shortened meanwhile.
        let point = points.get(next).or(points.last()).copied().filter(|at| at.is_finite());
        let goal = Goal::Location(cx.ok_or_record(point.ok_or(Failure::NoSuchRoute))?);
        let action = HostAction::MoveTo { goal, within: 0.0 };
        Some((RouteStage::Walking, ActionRun::start_on_host(cx, action, &[], frame)))
    }

    fn arrive(
        &self,
        cx: &mut RunContext<'_>,
        call: &Call,
        frame: &Frame,
    ) -> Option<(RouteStage, ActionRun)> {
        let BuiltinCall::WalkRoute { r#loop, back_and_forth, pause, .. } =
            Builtin::WalkRoute.bind(&call.arguments)?
        else {
            return None;
        };
        let ((loops, turns_round), pause) =
            cx.eval(frame).get(((r#loop, back_and_forth), pause))?;
        let last = points_of(cx, &self.route).len().saturating_sub(1);
        let progress = self.progress(cx)?;
        let reached = progress.next.min(last);
        progress.is_returning =
            turns_round && reached > 0 && (progress.is_returning || reached == last);
        let is_over = reached == last && !loops && !turns_round;
        progress.next = match progress.is_returning {
            true => reached - 1,
            false if is_over => last,
            false => (reached + 1) % (last + 1),
        };
        let Deadline { tick, remainder } = cx.deadline(pause);
        let wait =
            if pause > 0.0 { ActionRun::Waiting(tick, remainder) } else { ActionRun::SUCCEEDED };
        Some((if is_over { RouteStage::LastPause } else { RouteStage::Pausing }, wait))
    }

    fn progress<'c>(&self, cx: &'c mut RunContext<'_>) -> Option<&'c mut RouteProgress> {
        let all =
            &mut cx.world.facts.actor_mut(cx.unit)?.itinerary.get_or_insert_default().progress;
        if all.iter().all(|progress| progress.route != self.route) {
            all.push(RouteProgress { route: self.route.clone(), next: 0, is_returning: false });
        }
        all.iter_mut().find(|progress| progress.route == self.route)
    }
}

fn points_of<'c>(cx: &'c RunContext<'_>, route: &Text) -> &'c [Location] {
    cx.host.map().and_then(|map| map.route_points(route.as_str())).unwrap_or_default()
}
