//! The last part of [`Runtime::act`], in which the host moves all bodies at once.

use super::eval::{Eval, Frame};
use super::movement::DEFAULT_SPEED;
use super::prefetch::{CAN_PREFETCH, PREFETCH_AHEAD, prefetch};
use super::run::RunPart;
use super::world::World;
use super::{ActorId, Host, Pack, Runtime, Ticks};
use crate::model::Location;

/// What a host needs to move its bodies for one tick. See [`Host::move_bodies`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct MovePhase<'a> {
    /// Every actor that has a body now.
    pub bodies: &'a [Body],
    /// The length of the tick.
    pub seconds: f64,
    /// A number for breaking ties, which comes from the run's seed and differs in each tick.
    pub seed: u64,
}

/// An actor's body, as it is in this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Body {
    /// Whose body it is.
    pub actor: ActorId,
    /// Its center.
    pub at: Location,
    /// In tiles.
    pub radius: f64,
    /// In tiles per second.
    pub speed: f64,
    /// Bodies make way only for their own team. Those with no team count as one.
    pub team: Option<ActorId>,
    /// Whether it must not be pushed while it stands: it is busy, it blocks, or it is no unit.
    pub holds_ground: bool,
}

impl<'a> MovePhase<'a> {
    #[doc(hidden)]
    pub fn new(bodies: &'a [Body], seconds: f64, seed: u64) -> Self {
        Self { bodies, seconds, seed }
    }
}

impl Body {
    #[doc(hidden)]
    pub fn new(actor: ActorId, at: Location, radius: f64, speed: f64) -> Self {
        Self { actor, at, radius, speed, team: None, holds_ground: false }
    }
}

impl Runtime {
    pub(super) fn move_bodies(&mut self, host: &mut dyn Host) {
        let mut bodies = std::mem::take(&mut self.world.round.bodies);
        let count = if self.pack.has_bodies { self.world.facts.actors.len() } else { 0 };
        bodies.extend((0..count).filter_map(|position| self.body_at(host, position)));
        let seed = self.world.facts.tie_breaker.tick_rank(self.world.facts.seed_tick());
        host.move_bodies(&MovePhase::new(&bodies, self.pack.seconds(Ticks(1)), seed));
        bodies.clear();
        self.world.round.bodies = bodies;
    }

    fn body_at(&mut self, host: &dyn Host, position: usize) -> Option<Body> {
        if CAN_PREFETCH {
            self.prefetch_body(host, position + PREFETCH_AHEAD);
        }
        let (&actor, state) = self.world.facts.actors.get_index(position)?;
        let (kind, team) = (state.kind.filter(|_| !state.is_gone)?, state.team);
        self.pack.kinds[kind].body.as_ref()?;
        let radius = self.world.body_radius(&self.pack, host, actor)?;
        let at = host.position(actor).filter(|at| at.is_finite() && !host.is_disabled(actor))?;
        let speed = self.pack.speed.map_or(DEFAULT_SPEED, |speed| {
            let default = || self.pack.default_attribute(Some(kind), speed);
            let speed = host.attribute(actor, speed).unwrap_or_else(default);
            if speed.is_nan() { 0.0 } else { speed.clamp(0.0, f64::MAX) }
        });
        let def = &self.pack.kinds[kind];
        let holds_ground = def.blocks || def.default_command.is_none() || self.is_busy(actor);
        Some(Body { actor, at, radius, speed, team, holds_ground })
    }

    fn prefetch_body(&self, host: &dyn Host, position: usize) -> Option<()> {
        let (&actor, state) = self.world.facts.actors.get_index(position)?;
        state.prefetch_head();
        host.prefetch(actor, false);
        self.units.get(&actor).map(|unit| prefetch(&unit.current))
    }

    /// Returns whether a unit has an order, or its default command does more than wait.
    fn is_busy(&self, actor: ActorId) -> bool {
        let Some(unit) = self.units.get(&actor) else { return true };
        let default = self.kind_def(actor).and_then(|kind| kind.default_command);
        let mut is_busy = unit.current.as_ref().is_some_and(|it| Some(it.order.command) != default);
        if !is_busy && let Some(run) = &unit.run {
            run.for_each_part(&self.pack, &mut |part| match part {
                RunPart::Command(command, _) => is_busy |= Some(command) != default,
                RunPart::Activity | RunPart::Production(_) => is_busy = true,
                RunPart::Tree(..) | RunPart::Node(_) => {}
            });
        }
        is_busy
    }
}

impl World {
    /// Returns the radius of an actor's body, if it has one now.
    pub fn body_radius(&mut self, pack: &Pack, host: &dyn Host, actor: ActorId) -> Option<f64> {
        let (radius, when) = pack.kinds[self.facts.kind_of(actor)?].body.as_ref()?;
        if when.is_always() {
            return Some(*radius);
        }
        // Like a tag rule, the condition has fuel of its own. It draws no random numbers.
        let (fuel, frame) = (self.scratch.fuel, Frame::default());
        self.scratch.refuel(pack);
        let holds =
            Eval::new(pack, &self.facts, host, &mut self.scratch, Some(actor), &frame).holds(when);
        self.scratch.fuel = fuel;
        holds.then_some(*radius)
    }
}
