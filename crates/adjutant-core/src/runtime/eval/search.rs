//! Searches for the actors around a location.

use std::cmp::Ordering;

use super::Eval;
use crate::model::{Extent, Location, Operator};
use crate::runtime::program::{Code, Query};
use crate::runtime::rng::TieBreaker;
use crate::runtime::{ActorId, Value};

/// A search for the nearest actor first tries this fraction of its radius. In a crowd that is
/// enough, and elsewhere it wastes a ninth of the area.
const NEAR_RADIUS_FRACTION: f64 = 1.0 / 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub(super) distance: f64,
    pub(super) actor: ActorId,
}

impl Hit {
    pub(super) fn cmp_distance(&self, other: &Self, ties: TieBreaker) -> Ordering {
        ties.nearer((self.distance, self.actor), (other.distance, other.actor))
    }
}

#[derive(Clone, Copy)]
struct Circle {
    center: Extent,
    radius: f64,
}

impl Eval<'_> {
    /// Adds the actors that match a query to `found`, nearest first.
    pub(super) fn find(&mut self, query: &Query, found: &mut Vec<ActorId>) -> Option<()> {
        let circle = self.circle(query)?;
        let mut near = self.scratch.take_list();
        self.list_tagged(query, circle, &mut near);
        found.extend(near.iter().filter(|&&actor| self.matches_query(query, actor)));
        self.scratch.return_list(near);
        self.scratch.use_fuel()
    }

    /// Returns the first actor of a list. The inner `None` means that the list is empty.
    pub(super) fn first(&mut self, list: &Code) -> Option<Option<ActorId>> {
        match list {
            Code::Find(query) if !query.uses_rng => self.nearest(list, query),
            Code::Operator(operator @ (Operator::Seen | Operator::Known), operands)
                if !self.scratch.probe.is_recording() =>
            {
                self.nearest_sensed(*operator, operands.first()?)
            }
            _ => self.with_actors(list, |_, actors| Some(actors.first().copied())),
        }
    }

    fn nearest(&mut self, list: &Code, query: &Query) -> Option<Option<ActorId>> {
        let Some(circle) = self.scratch.use_fuel().and_then(|()| self.circle(query)) else {
            self.scratch.probe.record_value(list, || None);
            return None;
        };
        if self.scratch.probe.is_recording() {
            // Recording must not use up the run's fuel.
            let fuel = self.scratch.fuel;
            let mut all = Vec::new();
            self.list_tagged(query, circle, &mut all);
            all.retain(|&actor| self.matches_query(query, actor));
            self.scratch.fuel = fuel;
            self.scratch.probe.record_value(list, || Some(Value::Actors(all.into())));
        }
        let close_by = Circle { radius: circle.radius * NEAR_RADIUS_FRACTION, ..circle };
        let mut near = self.scratch.take_list();
        let is_indexed = self.candidates(close_by, &mut near);
        let mut nearest = if is_indexed { self.nearest_hit(query, close_by, &near) } else { None };
        if nearest.is_none() {
            if is_indexed {
                near.clear();
                self.candidates(circle, &mut near);
            }
            nearest = self.nearest_hit(query, circle, &near);
        }
        if nearest.is_some_and(|actor| !self.matches_query(query, actor)) {
            near.clear();
            self.list_tagged(query, circle, &mut near);
            nearest = near.iter().copied().skip(1).find(|&actor| self.matches_query(query, actor));
        }
        self.scratch.return_list(near);
        Some(nearest)
    }

    fn matches_query(&mut self, query: &Query, candidate: ActorId) -> bool {
        let outer = self.candidate.replace(candidate);
        let is_match = self.holds(&query.when);
        self.candidate = outer;
        is_match
    }

    fn circle(&mut self, query: &Query) -> Option<Circle> {
        Some(Circle { center: self.extent(&query.around)?, radius: self.number(&query.radius)? })
    }

    /// Fills an empty list with the actors in the circle that have the query's tags, nearest first.
    fn list_tagged(&mut self, query: &Query, circle: Circle, list: &mut Vec<ActorId>) {
        let mut hits = std::mem::take(&mut self.scratch.hits);
        self.candidates(circle, list);
        hits.extend(self.hits(query, circle, list));
        hits.sort_unstable_by(|a, b| a.cmp_distance(b, self.facts.tie_breaker));
        // A grid or a set of colliders may well list an actor twice.
        hits.dedup_by_key(|hit| hit.actor);
        list.clear();
        list.extend(hits.drain(..).map(|hit| hit.actor));
        self.scratch.hits = hits;
    }

    /// Calls `then` with at least the actors within `radius` of a place. Some may be listed twice.
    pub fn with_nearby(
        &mut self,
        at: Location,
        radius: f64,
        then: impl FnOnce(&mut Self, &[ActorId]),
    ) {
        let mut nearby = self.scratch.take_list();
        self.candidates(Circle { center: Extent::point(at), radius }, &mut nearby);
        then(self, &nearby);
        self.scratch.return_list(nearby);
    }

    /// Adds at least the actors in the circle. Returns `false` if it had to add every actor.
    fn candidates(&self, circle: Circle, list: &mut Vec<ActorId>) -> bool {
        // The host knows only each actor's position, which is one corner of its footprint.
        let slack = self.facts.snapshot.longest_move + self.pack.longest_footprint;
        let is_indexed = self.host.find_actors(circle.center.at, circle.radius + slack, list);
        if !is_indexed {
            list.extend(self.facts.actors.keys());
        }
        is_indexed
    }

    fn nearest_hit(&self, query: &Query, circle: Circle, actors: &[ActorId]) -> Option<ActorId> {
        let hits = self.hits(query, circle, actors);
        hits.min_by(|a, b| a.cmp_distance(b, self.facts.tie_breaker)).map(|hit| hit.actor)
    }

    fn hits(&self, query: &Query, circle: Circle, actors: &[ActorId]) -> impl Iterator<Item = Hit> {
        let team = self.own_team();
        actors.iter().filter_map(move |&actor| {
            let state = self.facts.actor(actor)?;
            let has = |&tag| state.tags.has(tag) || self.is_related(actor, state, tag, || team);
            if !query.has.iter().all(has) || query.lacks.iter().any(has) {
                return None;
            }
            let at = self.seen_position(actor)?;
            let distance = if self.pack.longest_footprint == 0.0 {
                at.distance(circle.center.at)
            } else {
                Extent { at, footprint: self.pack.footprint(state.kind) }.distance(circle.center)
            };
            (distance <= circle.radius).then_some(Hit { distance, actor })
        })
    }
}
