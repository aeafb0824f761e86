//! How a host hands its movement to a navigator.

use adjutant_core::model::{Extent, Footprint};
use adjutant_core::{
    ActionContext, ActorId, Goal, Host, HostAction, Location, MoveFailure, MovePhase, Status,
};

use super::{Navigator, Site};
use crate::crowd::{Aim, Request};
use crate::flee::FleeState;
use crate::motion::{Motion, MoveStep, Walk};
use crate::terrain::Blocker;
use crate::{Area, Tile, center_of, tile_of};

/// How many random spots a wandering unit tries before it stays where it is.
const WANDER_TRIES: usize = 8;

/// A [`Host`] that has a [`Navigator`]. The host still stores the positions.
///
/// Call each of the provided methods from the method of [`Host`] that it names.
/// `examples/game_loop.rs` does so.
pub trait NavigatorHost: Host + Sized {
    /// Returns the host's navigator.
    fn navigator_mut(&mut self) -> &mut Navigator;

    /// Stores a unit's new position. `facing` is given if it walked there, and was not pushed.
    fn move_actor(&mut self, actor: ActorId, to: Location, facing: Option<Location>);

    /// For [`Host::start_action`]. Returns `None` if the action is not a move.
    fn start_move(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Option<Status> {
        let motion = match action {
            HostAction::MoveTo { goal, within, .. } => Motion::Walk(Walk::new(goal, within)),
            HostAction::Follow { actor, within, .. } => {
                Motion::Follow(Walk::new(Goal::Actor(actor), within))
            }
            HostAction::Flee { from, distance, .. } => Motion::Flee(FleeState::new(from, distance)),
            HostAction::Dash { direction, distance, speed, .. } => {
                Motion::Dash { direction, left: distance, speed }
            }
            HostAction::Wander { around, radius, .. } => {
                let Some(at) = self.position(cx.unit()) else { return Some(Status::Failed) };
                let spot = self.navigator_mut().wander_spot(at, around, radius, cx);
                Motion::Walk(Walk::new(Goal::Location(spot), 0.0))
            }
            _ => return None,
        };
        self.navigator_mut().begin(cx, motion);
        Some(advance(self, cx, 0.0).unwrap_or(Status::Failed))
    }

    /// For [`Host::poll_action`]. Returns `None` if the action is not one of the navigator's moves.
    fn poll_move(&mut self, cx: &mut ActionContext<'_>) -> Option<Status> {
        let is_known = self.navigator_mut().motions.get_mut(cx.unit(), cx.handle()).is_some();
        is_known.then(|| advance(self, cx, cx.tick_seconds()).unwrap_or(Status::Failed))
    }

    /// For [`Host::stop_action`]. It does nothing if the action is not one of the navigator's moves.
    fn stop_move(&mut self, cx: &ActionContext<'_>) {
        let navigator = self.navigator_mut();
        if navigator.motions.remove(cx.unit(), cx.handle()) {
            navigator.crowd.release(cx.unit());
        }
    }

    /// For [`Host::vacate`]. It puts each of `units` on a nearby tile outside the site.
    fn step_off(&mut self, site: Extent, units: &[ActorId]) {
        let (site, mut taken) = (Area::under(site), Vec::new());
        for &unit in units {
            let Some(at) = self.position(unit).filter(|&at| site.contains(tile_of(at))) else {
                continue;
            };
            let navigator = self.navigator_mut();
            let is_free = |tile: Tile| !site.contains(tile) && !taken.contains(&tile);
            if let Some(to) = navigator.room_near(at, Footprint::ONE_TILE, is_free) {
                taken.push(tile_of(to));
                navigator.relocate(unit, to);
                self.move_actor(unit, Location { z: at.z, ..to }, None);
            }
        }
    }

    /// For [`Host::move_bodies`].
    fn step_bodies(&mut self, phase: &MovePhase<'_>) {
        let navigator = self.navigator_mut();
        for body in phase.bodies {
            // A unit that blocks is a building for as long as it has no speed.
            if let Some(&site) = navigator.sites.get(&body.actor) {
                let blocker = if body.speed > 0.0 { Blocker::Unit } else { Blocker::Building };
                let extent = Extent { at: body.at, ..site.extent };
                navigator
                    .set_site(body.actor, Some(Site { extent, blocker: Some(blocker), ..site }));
            }
        }
        navigator.crowd.advance(&mut navigator.terrain, phase);
        navigator.free_lost_bodies();
        for body in phase.bodies {
            let navigator = self.navigator_mut();
            if let Some((to, facing)) = navigator.crowd.last_move(body.actor) {
                let to = Location { z: body.at.z, ..to };
                navigator.relocate(body.actor, to);
                self.move_actor(body.actor, to, facing);
            }
        }
    }
}

/// Runs one tick of a move. With zero seconds, it only checks whether there is anything to do.
fn advance(
    host: &mut impl NavigatorHost,
    cx: &mut ActionContext<'_>,
    seconds: f64,
) -> Option<Status> {
    let (unit, handle) = (cx.unit(), cx.handle());
    let (at, radius) =
        (host.position(unit).filter(|at| at.is_finite())?, cx.body_radius(host, unit));
    let goal = host.navigator_mut().motions.get_mut(unit, handle)?.goal();
    let target = goal.and_then(|goal| cx.extent(host, goal)).filter(|it| it.at.is_finite());
    if let Some(radius) = radius {
        return host.navigator_mut().request(cx, at, radius, target);
    }

    let speed = cx.speed(host);
    let Navigator { terrain, sites, motions, .. } = host.navigator_mut();
    let is_building = sites.get(&unit).is_some_and(|it| it.blocker == Some(Blocker::Building));
    let seconds = if is_building { 0.0 } else { seconds };
    // The map is flat, and a unit keeps its height.
    let goal = target.map(|it| Extent { at: it.at.flat(), ..it });
    let mut step = MoveStep { terrain, at: at.flat(), goal, budget: speed * seconds, seconds };
    let status = motions.get_mut(unit, handle)?.advance(&mut step);
    let to = Location { z: at.z, ..step.at };
    if is_building && status == Status::Running {
        cx.explain_failure(MoveFailure::Immobile);
        return None;
    }
    if status == Status::Failed && target.is_some() {
        cx.explain_failure(MoveFailure::NoPath);
    }
    if to != at {
        host.navigator_mut().relocate(unit, to);
        host.move_actor(unit, to, (to - at).normalized());
        cx.report_move(at, to);
    }
    Some(status)
}

impl Navigator {
    pub(super) fn begin(&mut self, cx: &ActionContext<'_>, motion: Motion) {
        self.motions.insert(cx.unit(), cx.handle(), motion);
        self.crowd.release(cx.unit());
    }

    /// A unit blocks only while it has its body.
    fn free_lost_bodies(&mut self) {
        for index in 0..self.sites.len() {
            if let Some((&actor, &site @ Site { has_body: true, blocker: Some(_), .. })) =
                self.sites.get_index(index)
                && self.crowd.position(actor).is_none()
            {
                self.set_site(actor, Some(Site { blocker: None, ..site }));
            }
        }
    }

    /// Passes a move on to the crowd, which carries it out when all bodies move.
    fn request(
        &mut self,
        cx: &mut ActionContext<'_>,
        at: Location,
        radius: f64,
        target: Option<Extent>,
    ) -> Option<Status> {
        let (actor, handle) = (cx.unit(), cx.handle());
        if !self.motions.take_lead(actor, handle) {
            return Some(Status::Running);
        }
        let motion = self.motions.get_mut(actor, handle)?;
        // Should it lose its body midway, it must not dash the whole distance again.
        if let (Motion::Dash { left, .. }, Some(rest)) = (&mut *motion, self.crowd.dash_left(actor))
        {
            *left = left.min(rest);
        }
        let is_building =
            self.sites.get(&actor).is_some_and(|it| it.blocker == Some(Blocker::Building));
        let target = match (motion.aim(), target) {
            (Aim::Dash { .. }, _) if is_building => return None,
            (Aim::Dash { direction, .. }, _) => {
                Extent::point(Location::new(direction.x, direction.y).normalized()?)
            }
            (Aim::Flee { .. }, None) => return Some(Status::Succeeded),
            (_, target) => target?,
        };
        let request = Request { actor, at, radius, aim: motion.aim(), target };
        Some(match self.crowd.pursue(&mut self.terrain, request) {
            None => Status::Running,
            Some(Ok(())) => Status::Succeeded,
            Some(Err(failure)) => {
                cx.explain_failure(failure);
                Status::Failed
            }
        })
    }

    fn wander_spot(
        &self,
        at: Location,
        around: Location,
        radius: f64,
        cx: &mut ActionContext<'_>,
    ) -> Location {
        let here = tile_of(at);
        let mut offset = || (cx.random() * 2.0 - 1.0) * radius;
        let spots = (0..WANDER_TRIES).map(|_| tile_of(around + Location::new(offset(), offset())));
        let mut near = spots.filter(|&spot| center_of(spot).distance(around) <= radius);
        center_of(near.find(|&spot| self.terrain.connects(here, spot)).unwrap_or(here))
    }
}
