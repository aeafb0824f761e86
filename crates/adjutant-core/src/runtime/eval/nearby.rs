//! Visiting the actors in a circle, nearest first, by the host's search or by an index.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use super::Eval;
use crate::model::{Extent, Location};
use crate::runtime::ActorId;
use crate::runtime::actor_grid::{GridMatch, GridQuery, SearchReach};
use crate::runtime::facts::Actor;
use crate::runtime::kd_tree::{Circle, Entry};
use crate::runtime::rng::TieBreaker;
use crate::runtime::search_index::{BuildState, SearchIndex};
use crate::runtime::tag_filter::TagFilter;

/// A search for the nearest actor first tries this fraction of its radius. In a crowd that is
/// enough, and elsewhere it wastes a ninth of the area.
const NEAR_RADIUS_FRACTION: f64 = 1.0 / 3.0;
/// A search of an index takes about as long as looking at this many actors.
const INDEX_SEARCH_COST: usize = 24;
/// Asking the host takes about as long as looking at this many of the actors that it lists.
const HOST_SEARCH_COST: usize = 4;

/// The buffers of one search.
#[derive(Clone, Debug, Default)]
pub struct SearchBuffers {
    matches: Vec<GridMatch>,
    near: Vec<ActorId>,
    pub hits: Vec<Hit>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub(super) distance: f64,
    pub(super) actor: ActorId,
}

impl Hit {
    #[inline]
    pub(super) fn cmp_distance(&self, other: &Self, ties: TieBreaker) -> Ordering {
        ties.nearer((self.distance, self.actor), (other.distance, other.actor))
    }
}

pub(super) fn sort_nearest_first(hits: &mut [Hit], ties: TieBreaker) {
    hits.sort_unstable_by(|a, b| a.cmp_distance(b, ties));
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
        if !(0.0..).contains(&search.circle.radius) {
            return;
        }
        let team = self.own_team();
        let index = self.unit.and_then(|_| self.scratch.indexes.take(search.filter, team));
        let Some((mut index, unit)) = index.zip(self.unit) else {
            let waste = self.scan(search, team, visit);
            self.scratch.indexes.has_met_crowd |= waste > 0;
            return;
        };
        if index.waste > self.facts.actors.len() && index.state != BuildState::Unsuitable {
            self.build_index(&mut index, search.filter, team);
        }
        index.waste += match index.state {
            BuildState::Built => self.walk_index(&mut index, search, (unit, team), visit),
            BuildState::Empty | BuildState::Unsuitable => self.scan(search, team, visit),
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

    /// Searches by the grid or the host, and returns the work that an index would have spared.
    fn scan(
        &mut self,
        search: ActorSearch<'_>,
        team: Option<ActorId>,
        visit: Visitor<'_, 'a>,
    ) -> usize {
        let mut lists = self.scratch.take_search_buffers();
        let (ties, whole) = (self.facts.tie_breaker, search.circle.radius);
        let (mut covered, mut work, mut visited) = (-1.0, 0, 0);
        loop {
            let first_radius =
                (search.wants_first && covered < 0.0).then_some(whole * NEAR_RADIUS_FRACTION);
            let SearchReach { radius, work: listing } =
                self.list_nearby(&search, team, first_radius, &mut lists);
            let SearchBuffers { near, hits, .. } = &mut *lists;
            work += listing + near.len();
            for actor in near.drain(..) {
                if let Some(hit) = self.hit(&search, team, actor)
                    && hit.distance > covered
                    && hit.distance <= radius
                {
                    hits.push(hit);
                }
            }
            // Sorting waits until the nearest has turned out not to be enough.
            let nearest = hits.iter().min_by(|a, b| a.cmp_distance(b, ties));
            let is_done = nearest.map(|hit| hit.actor).is_some_and(|nearest| {
                visit(self, nearest).is_break() || {
                    sort_nearest_first(hits, ties);
                    hits.drain(..).any(|hit| {
                        visited += 1;
                        visit(self, hit.actor).is_break()
                    })
                }
            });
            if is_done || radius >= whole {
                break;
            }
            covered = radius;
        }
        self.scratch.return_search_buffers(lists);
        work.saturating_sub(INDEX_SEARCH_COST + visited)
    }

    /// Lists at least the actors that pass the filter, as far as `first_radius` or the whole way.
    fn list_nearby(
        &mut self,
        search: &ActorSearch<'_>,
        team: Option<ActorId>,
        first_radius: Option<f64>,
        SearchBuffers { near, matches, .. }: &mut SearchBuffers,
    ) -> SearchReach {
        let Circle { center, radius } = search.circle;
        let Self { pack, facts, host, .. } = *self;
        let Some((searcher, team_key)) = self.unit.zip(facts.team_key(team)) else {
            return self.ask_host(search.circle, first_radius, near);
        };
        let filter = search.filter.mask(team_key);
        let Some(grid) = self.scratch.indexes.grid(pack, facts, host, &filter) else {
            let coverage = self.ask_host(search.circle, first_radius, near);
            self.scratch.indexes.note_grid_waste(&filter, near.len() + HOST_SEARCH_COST);
            return coverage;
        };
        let overhang = pack.longest_footprint;
        let query =
            GridQuery { center: center.at, radius, first_radius, overhang, filter, searcher };
        let (coverage, waste) = (grid.query(&query, matches, near), grid.unplaced_count());
        self.scratch.indexes.note_grid_waste(&filter, waste);
        if let Some((own_filter, own)) = search.own_filter.zip(facts.entry(searcher))
            && own_filter.accepts(&own.tags, own.relation_to(team), true)
        {
            near.push(searcher);
        }
        coverage
    }

    fn ask_host(
        &self,
        circle: Circle,
        first_radius: Option<f64>,
        near: &mut Vec<ActorId>,
    ) -> SearchReach {
        let radius = first_radius.unwrap_or(circle.radius);
        let is_indexed = self.candidates(Circle { radius, ..circle }, near);
        SearchReach { radius: if is_indexed { radius } else { circle.radius }, work: 0 }
    }

    fn build_index(&self, index: &mut SearchIndex, filter: &TagFilter, team: Option<ActorId>) {
        index.clear();
        // A unit that has been removed is back for its last turn, so it is included.
        for (&actor, state) in self.facts.actors.iter().filter(|(_, it)| !it.is_tombstone) {
            if !passes(filter, state, team) {
                continue;
            }
            if self.host.stack(actor).is_some() {
                index.state = BuildState::Unsuitable;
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
        index.state = BuildState::Built;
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
