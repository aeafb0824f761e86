//! The last part of a step. A body that gets nowhere tries a detour, then pushes, and then fails.

use adjutant_core::MoveFailure;

use super::Step;
use super::agent::{Aim, Blocked, Finish, Progress, Trip, Waypoint};
use super::arrival::Arrival;
use super::detour::Obstruction;
use super::discs::Stance;
use super::parting::scatter;
use super::steering::LOOK_AHEAD;
use super::walls::Walls;
use crate::vec2::Vec2;

/// A body has advanced when it has come this far, or as far as it walks in this time.
const ADVANCE_TILES: f64 = 0.2;
const ADVANCE_SECONDS: f64 = 0.1;
const SETBACK_TILES: f64 = 3.0;
/// After these times without progress, a body looks for a detour, pushes, wriggles and gives up.
const DETOUR_SECONDS: f64 = 0.5;
const IMPATIENT_SECONDS: f64 = 0.7;
const JAMMED_SECONDS: f64 = 1.2;
const GIVE_UP_SECONDS: f64 = 7.0;
/// Nor may it go to and fro for long within this many advances of one place.
const LINGER_ADVANCES: f64 = 6.0;
const MAX_LINGER_SECONDS: f64 = 9.0;
/// It gives up after this long even if those that it waits for keep moving.
const MAX_WAIT_SECONDS: f64 = 120.0;
/// How long it goes on pushing once it has advanced again.
const IMPATIENCE_SECONDS: f64 = 1.0;
/// How long it keeps to one direction as it wriggles.
const WRIGGLE_SECONDS: f64 = 0.35;
/// The time between two searches of one body.
const SEARCH_SECONDS: f64 = 0.6;
/// It also gives up after this many detours that have brought it no nearer.
const MAX_DETOURS: u32 = 16;
/// The points that one search may visit: around the nearest bodies, and for another way altogether.
const NEAR_BUDGET: usize = 1_000;
const FAR_BUDGET: usize = 250_000;
/// No further search starts in a step that has visited this many points, plus some for each body.
const STEP_BUDGET: usize = 5_000;
const STEP_BUDGET_PER_BODY: usize = 4;
/// Two bodies whose goals are this near are kept out by the same obstacle, in tiles.
const SAME_GOAL_TILES: f64 = 10.0;

impl Progress {
    /// Counts a detour that begins with this much of the route left.
    fn count_detour(&mut self, left: f64) {
        let (count, shortest) = self.detours;
        let is_nearer = count == 0 || left < shortest - 1.0;
        self.detours = if is_nearer { (1, left) } else { (count.saturating_add(1), shortest) };
    }
}

impl Step<'_> {
    pub(super) fn handle_delays(&mut self) {
        for position in self.turns() {
            self.track_progress(position);
        }
        let pending = std::mem::take(&mut self.scratch.pending);
        let limit =
            self.scratch.detours.work + STEP_BUDGET + STEP_BUDGET_PER_BODY * self.agents.len();
        for &position in &pending {
            if self.scratch.detours.work < limit {
                self.look_for_detour(position);
            }
        }
        self.scratch.pending = pending;
    }

    fn track_progress(&mut self, position: usize) -> Option<()> {
        let (own, seconds) = (&self.scratch.discs.all[position], self.seconds);
        let trip = self.agents[own.agent as usize].active_trip()?;
        if let Aim::Dash { speed: 1e-9.., .. } = trip.aim {
            return None;
        }
        let ahead = trip.progress.waiting_for.and_then(|actor| self.agents.get(&actor));
        let ahead = ahead.filter(|it| it.at.distance(own.at) < it.radius + own.radius + LOOK_AHEAD);
        let queue = ahead
            .and_then(|it| it.active_trip())
            .map(|it| it.progress)
            .filter(|it| it.blocked.is_none());

        let agent = &mut self.agents[own.agent as usize];
        let advance = ADVANCE_TILES.min(agent.wanted.length() * ADVANCE_SECONDS).max(1e-9);
        let Trip { aim, progress, .. } = agent.trip.as_mut()?;
        progress.search_in -= seconds;
        progress.impatience_left = (progress.impatience_left - seconds).max(0.0);
        let round = (progress.waited / WRIGGLE_SECONDS) as u64;
        let mut least_left = progress.least_left.unwrap_or(own.left + advance);
        // A push can make the way much longer, and then setting out on it counts as a detour.
        if own.left > least_left + SETBACK_TILES && progress.gain > 2.0 * advance {
            progress.count_detour(std::mem::replace(&mut least_left, own.left + advance));
        }
        if progress.gain >= advance && own.left <= least_left - advance / 2.0 {
            least_left = own.left;
            (progress.gain, progress.waited, progress.stalled, progress.waiting_for) =
                Default::default();
        } else {
            progress.waited += seconds;
            progress.stalled =
                progress.stalled.min(queue.map_or(f64::MAX, |it| it.stalled)) + seconds;
        }
        progress.least_left = Some(least_left);
        let (anchor, lingered) = &mut progress.lingering;
        if anchor.distance(own.at) > LINGER_ADVANCES * advance {
            (*anchor, *lingered) = (own.at, 0.0);
        } else if queue.is_none_or(|it| it.stalled > IMPATIENT_SECONDS) {
            *lingered += seconds;
        }
        // Bodies can lock in many ways, and moving at random undoes them all.
        if progress.stalled < JAMMED_SECONDS || progress.blocked.is_some() {
            progress.wriggle = Vec2::ZERO;
        } else if round != (progress.waited / WRIGGLE_SECONDS) as u64 {
            let direction =
                scatter(self.seed ^ own.at.0.to_bits() ^ own.at.1.to_bits().rotate_left(32));
            progress.wriggle = if round.is_multiple_of(2) { direction } else { Vec2::ZERO };
        }
        progress.blocked.take_if(|it| it.since_at.distance(own.at) > 3.0 + 2.0 * own.radius);
        if let Some(blocked) = &mut progress.blocked {
            blocked.seconds += seconds;
        } else if progress.stalled > IMPATIENT_SECONDS {
            progress.impatience_left = IMPATIENCE_SECONDS;
        }

        let is_hopeless = progress.stalled.max(progress.blocked.map_or(0.0, |it| it.seconds))
            > GIVE_UP_SECONDS
            || progress.lingering.1 > MAX_LINGER_SECONDS
            || progress.waited > MAX_WAIT_SECONDS
            || progress.detours.0 > MAX_DETOURS;
        let patience = DETOUR_SECONDS * if queue.is_some() { 4.0 } else { 1.0 };
        // Those who circle a target are in no queue, however the one in front of them fares.
        let is_circling = aim.closes_in() && agent.route.len() == 1;
        let delay = if is_circling { progress.waited } else { progress.stalled };
        if is_hopeless {
            let blocker = progress.blocked.and_then(|it| it.by).or(progress.waiting_for);
            let failure = blocker.map_or(MoveFailure::NoPath, MoveFailure::BlockedBy);
            agent.finish(Some(if own.speed > 0.0 { failure } else { MoveFailure::Immobile }));
        } else if delay > patience || progress.blocked.is_some() {
            self.scratch.pending.push(position);
        }
        Some(())
    }

    fn look_for_detour(&mut self, position: usize) -> Option<()> {
        let discs = &self.scratch.discs;
        let walker = &discs.all[position];
        let agent = &self.agents[walker.agent as usize];
        let &Trip { aim, target, plan, progress, .. } = agent.active_trip()?;
        let (plan, end) = (plan?, agent.route.first()?.at);
        (progress.search_in <= 0.0 && walker.stance != Stance::Firm).then_some(())?;

        // With nobody standing near, a detour would be the route that it has.
        let mut near = discs.near(walker.at, walker.radius + 2.0 * LOOK_AHEAD);
        if progress.blocked.is_none()
            && !near.any(|it| it.agent != walker.agent && walker.is_barred_by(it))
        {
            self.agents[walker.agent as usize].trip.as_mut()?.progress.search_in = SEARCH_SECONDS;
            return None;
        }

        let walls = Walls::new(self.terrain, walker.radius)?;
        let mut arrival = Arrival::new(walls, aim, target, self.agents);
        if let Finish::Nearest(_) = plan.finish {
            arrival = arrival.at_circle(end, 0.0);
        }
        if let Some(goal) = agent.gathering().filter(|_| !aim.closes_in()) {
            arrival.range = arrival.range.max(self.gathering_range(discs, walker, goal, end));
        }
        let mut ring = discs.near(end, arrival.range.min(2.0 * LOOK_AHEAD) + walker.radius);
        let may_push_in = walker.keeps_ring
            && ring.any(|it| it.stance == Stance::Idle && it.gathered == walker.goal);
        // It walks around idle friends at its target, but not around the house to spare them.
        let longest = if may_push_in { walker.left + arrival.half_circuit() } else { f64::MAX };
        let is_known_closed = |trip: &Trip| {
            trip.progress.blocked.is_some()
                && Vec2::from(trip.target.at).distance(target.at.into()) < SAME_GOAL_TILES
        };
        let around = discs.near(walker.at, 3.0 * walker.radius + 1.0);
        let is_closed = around
            .filter_map(|it| self.agents[it.agent as usize].active_trip())
            .any(is_known_closed);
        let budget = if is_closed { NEAR_BUDGET } else { FAR_BUDGET };

        let goal_node =
            walls.node_near(end).filter(|_| plan.finish != Finish::Leg && walls.is_open(end));
        let is_round_a_wall = agent.route.len() > 1;
        let mut field = goal_node
            .filter(|_| is_round_a_wall)
            .map(|node| self.scratch.planner.fields.get(walls.passage, &[node]));
        let estimate = |at: Vec2| {
            let (grid, node) = (walls.passage.grid(), walls.passage.node_at(at));
            let walked = field.as_mut().and_then(|it| it.reach(grid, node, f64::MAX));
            arrival.gap(at).length().max(walked.unwrap_or_default().tiles() - arrival.range - 1.0)
        };
        let agent = &mut self.agents[walker.agent as usize];
        let request = Obstruction { walls, discs, walker, arrival, budget, longest };
        let found = self.scratch.detours.find(request, estimate, &mut agent.route);

        let Trip { plan, progress, .. } = agent.trip.as_mut()?;
        progress.search_in = SEARCH_SECONDS;
        if found.is_err() && may_push_in {
            (progress.pushes_in, progress.search_in) = (true, 0.0);
            return None;
        }
        if let Err(blocker) = found {
            let since_at = walker.at;
            let blocked =
                progress.blocked.get_or_insert(Blocked { by: None, seconds: 0.0, since_at });
            blocked.by = blocker.or(blocked.by);
            progress.impatience_left = 0.0;
            return None;
        }
        let plan = plan.as_mut()?;
        if plan.finish != Finish::Leg {
            agent.route.insert(0, Waypoint { at: end, beyond: 0.0 });
        }
        (plan.is_detour, plan.passed) = (true, None);
        (progress.blocked, progress.gain, progress.least_left) = Default::default();
        progress.count_detour(walker.left);
        Some(())
    }
}
