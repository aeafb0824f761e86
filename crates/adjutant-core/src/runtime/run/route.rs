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
use crate::runtime::{ExitReason, Goal, HostAction, Status, Text};

/// A loop whose points are all where the unit stands goes on in the next tick.
const MAX_STAGES_PER_TICK: usize = 16;
/// From how far a body may pass a crowded point, in its own radii.
const MAX_PASSING_RADII: f64 = 12.0;
/// The share of the ground around a point that bodies cover when it is crowded. A single file
/// covers so much only next to the point, and so stays close to the route.
const CROWDED_SHARE: f64 = 0.25;
/// How many places on the way ahead are tested for obstacles.
const OBSTACLE_PROBES: u8 = 16;

/// The stretch of a route that leads to the point at position `next`.
struct Leg {
    next: usize,
    is_returning: bool,
}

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

    pub fn poll(&mut self, cx: &mut RunContext<'_>, call: &Call, frame: &mut Frame) -> Status {
        self.action.poll(cx, call, frame);
        if self.stage == RouteStage::Walking
            && self.action.status() == Status::Running
            && self.can_pass_point(cx, call, frame) == Some(true)
        {
            self.action.stop(cx, ExitReason::Interrupted, true);
        }
        self.advance(cx, call, frame)
    }

    /// Returns whether the unit is in a crowd of walkers around its point. If each had to touch
    /// the point, those that leave it would push against those that come.
    fn can_pass_point(&self, cx: &mut RunContext<'_>, call: &Call, frame: &Frame) -> Option<bool> {
        let (radius, _) = cx.pack.kinds[cx.world.facts.kind_of(cx.unit)?].body.as_ref()?;
        let next = self.progress(cx)?.next;
        let point = *points_of(cx, &self.route).get(next)?;
        let here = cx.host.position(cx.unit)?;
        let (distance, most) = (here.distance(point), MAX_PASSING_RADII * radius);
        (distance <= most && self.is_crowded(cx, point, distance)).then_some(())?;
        // The end of the walk is never passed, since what follows may rely on the unit's place.
        let after = self.following_leg(cx, call, frame)??.next;
        let after = *points_of(cx, &self.route).get(after)?;
        // From behind an obstacle, the way on might lead round it and against the crowd.
        let map = cx.host.map()?;
        let is_open = |to: Location| {
            let share = |probe: u8| f64::from(probe) / f64::from(OBSTACLE_PROBES);
            (1..=OBSTACLE_PROBES)
                .all(|it| map.can_stand(here.toward(to, most * share(it)).tile_center()))
        };
        Some(is_open(point) && is_open(after))
    }

    /// Returns where the unit heads after its present point. The inner `None` ends the walk.
    fn following_leg(
        &self,
        cx: &mut RunContext<'_>,
        call: &Call,
        frame: &Frame,
    ) -> Option<Option<Leg>> {
        let BuiltinCall::WalkRoute { r#loop, back_and_forth, .. } =
            Builtin::WalkRoute.bind(&call.arguments)?
        else {
            return None;
        };
        let (loops, turns_round) = cx.eval(frame).get((r#loop, back_and_forth))?;
        let last = points_of(cx, &self.route).len().saturating_sub(1);
        let progress = self.progress(cx)?;
        let reached = progress.next.min(last);
        let is_returning = turns_round && reached > 0 && (progress.is_returning || reached == last);
        let next = if is_returning { reached - 1 } else { (reached + 1) % (last + 1) };
        Some((reached < last || loops || turns_round).then_some(Leg { next, is_returning }))
    }

    /// Returns whether other walkers of the route crowd the circle around `point`.
    fn is_crowded(&self, cx: &mut RunContext<'_>, point: Location, radius: f64) -> bool {
        let mut near = cx.world.scratch.take_list();
        if !cx.host.find_actors(point, radius, &mut near) {
            near.extend(cx.world.facts.actors.keys());
        }
        near.retain(|&other| {
            let itinerary = cx.world.facts.actor(other).and_then(|it| it.itinerary.as_ref());
            itinerary.is_some_and(|it| it.progress.iter().any(|it| it.route == self.route))
                && cx.host.position(other).is_some_and(|at| at.distance(point) < radius)
        });
        near.sort_unstable();
        near.dedup();
        let radii = near.iter().filter_map(|&it| cx.world.body_radius(cx.pack, cx.host, it));
        let (count, area) = radii.fold((0, 0.0), |(count, area), it| (count + 1, area + it * it));
        cx.world.scratch.return_list(near);
        count > 1 && area >= CROWDED_SHARE * radius * radius
    }

    /// Goes on to the next stage for as long as the current one is over.
    fn advance(&mut self, cx: &mut RunContext<'_>, call: &Call, frame: &mut Frame) -> Status {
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
        let actor = cx.world.facts.actor_mut(cx.unit);
        if let Some(itinerary) = actor.and_then(|it| it.itinerary.as_mut()) {
            itinerary.progress.retain(|it| it.route != self.route);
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
        let leg = self.following_leg(cx, call, frame)?;
        let BuiltinCall::WalkRoute { pause, .. } = Builtin::WalkRoute.bind(&call.arguments)? else {
            return None;
        };
        let pause: f64 = cx.eval(frame).get(pause)?;
        let is_over = leg.is_none();
        if let Some(Leg { next, is_returning }) = leg {
            let progress = self.progress(cx)?;
            (progress.next, progress.is_returning) = (next, is_returning);
        }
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
