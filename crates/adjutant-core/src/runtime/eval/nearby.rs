//! Visiting the actors in a circle, nearest first, by the host's search or by an index.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use super::Eval;
use crate::model::{Extent, Location};
use crate::runtime::ActorId;
use crate::runtime::facts::Actor;
use crate::runtime::kd_tree::{Circle, Entry};
use crate::runtime::rng::TieBreaker;
use crate::runtime::search_index::{IndexState, SearchIndex};
use crate::runtime::tag_filter::TagFilter;

/// A search for the nearest actor first tries this fraction of its radius. In a crowd that is
/// enough, and elsewhere it wastes a ninth of the area.
const NEAR_RADIUS_FRACTION: f64 = 1.0 / 3.0;
/// A search of an index takes about as long as looking at this many actors.
const INDEX_SEARCH_COST: usize = 24;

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
pub struct ActorSearch<'s> {
    pub circle: Circle,
    pub filter: &'s TagFilter,
    /// The filter for the unit itself. With `None`, it is left out.
    pub own_filter: Option<&'s TagFilter>,
    /// Whether the search is likely to stop at the first actor.
    pub wants_first: bool,
}

type Visitor<'v, 'a> = &'v mut dyn FnMut(&mut Eval<'a>, ActorId) -> ControlFlow<()>;

impl<'a> Eval<'a> {
    pub fn search(&mut self, search: ActorSearch<'_>, visit: Visitor<'_, 'a>) {
        // A grid or a set of colliders may well list an actor twice, and so may an index.
        let mut last = None;
        let visit = &mut |this: &mut Self, actor: ActorId| match last.replace(actor) {
            Some(last) if last == actor => ControlFlow::Continue(()),
            _ => visit(this, actor),
        };
        let team = self.own_team();
        let index = self.unit.and_then(|_| self.scratch.indexes.take(search.filter, team));
        let Some((mut index, unit)) = index.zip(self.unit) else {
            let waste = self.scan(search, team, visit);
            self.scratch.indexes.has_met_crowd |= waste > 0;
            return;
        };
        if index.waste > self.facts.actors.len() && index.state != IndexState::Unsuitable {
            self.build_index(&mut index, search.filter, team);
        }
        index.waste += match index.state {
            IndexState::Built => self.walk_index(&mut index, search, (unit, team), visit),
            IndexState::Empty | IndexState::Unsuitable => self.scan(search, team, visit),
        };
        self.scratch.indexes.give_back(index);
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

    /// Searches by asking the host, and returns the work that an index would have spared.
    fn scan(
        &mut self,
        search: ActorSearch<'_>,
        team: Option<ActorId>,
        visit: Visitor<'_, 'a>,
    ) -> usize {
        let (mut near, mut hits) = (self.scratch.take_list(), self.scratch.take_hits());
        let (ties, whole) = (self.facts.tie_breaker, search.circle.radius);
        let mut radius = if search.wants_first { whole * NEAR_RADIUS_FRACTION } else { whole };
        let (mut covered, mut work) = (-1.0, 0);
        loop {
            if !self.candidates(Circle { radius, ..search.circle }, &mut near) {
                radius = whole;
            }
            work += near.len();
            let found = near.drain(..).filter_map(|actor| self.hit(&search, team, actor));
            hits.extend(found.filter(|hit| hit.distance > covered && hit.distance <= radius));
            // Sorting waits until the nearest has turned out not to be enough.
            let nearest = hits.iter().min_by(|a, b| a.cmp_distance(b, ties));
            let is_done = nearest.map(|hit| hit.actor).is_some_and(|nearest| {
                visit(self, nearest).is_break() || {
                    hits.sort_unstable_by(|a, b| a.cmp_distance(b, ties));
                    hits.drain(..).try_for_each(|hit| visit(self, hit.actor)).is_break()
                }
            });
            if is_done || radius >= whole {
                break;
            }
            (covered, radius) = (radius, whole);
        }
        self.scratch.return_list(near);
        self.scratch.return_hits(hits);
        work.saturating_sub(INDEX_SEARCH_COST)
    }

    fn build_index(&self, index: &mut SearchIndex, filter: &TagFilter, team: Option<ActorId>) {
        index.clear();
        // A unit that has been removed is back for its last turn, so it is included.
        for (&actor, state) in self.facts.actors.iter().filter(|(_, it)| !it.is_tombstone) {
            if !passes(filter, state, team) {
                continue;
            }
            if self.host.stack(actor).is_some() {
                index.state = IndexState::Unsuitable;
                return;
            }
            let at =
                self.facts.snapshot.position(None, actor).or_else(|| self.host.position(actor));
            if let Some(at) = at.filter(|at| at.is_finite()) {
                let extent = Extent { at, footprint: self.pack.footprint(state.kind) };
                index.tree.push(Entry {
                    actor,
                    extent,
                    rank: self.facts.tie_breaker.actor_rank(actor),
                });
            }
        }
        index.tree.build();
        index.state = IndexState::Built;
    }

    /// Searches an index, and returns the work that a new one would have spared.
    fn walk_index(
        &mut self,
        index: &mut SearchIndex,
        search: ActorSearch<'_>,
        (unit, team): (ActorId, Option<ActorId>),
        visit: Visitor<'_, 'a>,
    ) -> usize {
        let (SearchIndex { tree, latecomers, .. }, facts) = (index, self.facts);
        latecomers
            .retain(|it| facts.actors.get(it).is_some_and(|it| passes(search.filter, it, team)));
        let mut nearest = tree.search(search.circle, unit);
        let extra = latecomers.iter().chain([&unit]).filter_map(|&it| self.hit(&search, team, it));
        for Hit { distance, actor } in extra {
            nearest.offer(distance, facts.tie_breaker.actor_rank(actor), actor);
        }
        let mut waste = latecomers.len();
        for actor in nearest {
            // Its tags may have changed. Asking for its place also tells a recording that it was found.
            if self.hit(&search, team, actor).is_none() {
                waste += 1;
            } else if visit(self, actor).is_break() {
                break;
            }
        }
        waste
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

    #[inline]
    fn hit(&self, search: &ActorSearch<'_>, team: Option<ActorId>, actor: ActorId) -> Option<Hit> {
        let filter = if self.unit == Some(actor) { search.own_filter? } else { search.filter };
        let state = self.facts.actor(actor)?;
        let is_accepted = match self.unit {
            Some(unit) => {
                let decided =
                    filter.mentions_sides().then(|| self.host.relation(unit, actor)).flatten();
                let relation = decided.unwrap_or_else(|| state.relation_to(team));
                filter.accepts(&state.tags, relation, actor == unit)
            }
            None => filter.accepts_unrelated(&state.tags),
        };
        let at = is_accepted.then(|| self.seen_position(actor))??;
        let Circle { center, radius } = search.circle;
        let distance = if self.pack.longest_footprint == 0.0 {
            at.distance(center.at)
        } else {
            Extent { at, footprint: self.pack.footprint(state.kind) }.distance(center)
        };
        (distance <= radius).then_some(Hit { distance, actor })
    }
}

/// Returns whether an actor passes a filter for the other members of a team.
fn passes(filter: &TagFilter, actor: &Actor, team: Option<ActorId>) -> bool {
    filter.accepts(&actor.tags, actor.relation_to(team), false)
}
