//! Iterating over a set of actors by straight-line distance, without visiting the far ones.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::view::BoardView;
use crate::model::Location;
use crate::runtime::ActorId;

/// The radii of the host's spatial queries that are tried before scanning every actor.
const RADII: [f64; 3] = [16.0, 32.0, 64.0];
const MAX_LINEAR_SCAN: usize = 64;

pub(super) struct NearestActors<'s, 'a> {
    view: &'s BoardView<'a>,
    here: Option<Location>,
    actors: &'s BTreeSet<ActorId>,
    radii: &'static [f64],
    seen: BTreeSet<ActorId>,
    /// A lower bound on the distance to any unseen actor, or `None` if all have been seen.
    horizon: Option<f64>,
    /// Actors keyed by the bits of their minimum distances, which sort as the distances do.
    pending: BinaryHeap<Reverse<(u64, ActorId)>>,
}

impl<'s, 'a> NearestActors<'s, 'a> {
    pub fn new(view: &'s BoardView<'a>, from: ActorId, actors: &'s BTreeSet<ActorId>) -> Self {
        let here = view.host.position(from);
        let radii: &[f64] = if actors.len() > MAX_LINEAR_SCAN { &RADII } else { &[] };
        let (seen, pending) = Default::default();
        Self { view, here, actors, radii, seen, horizon: Some(0.0), pending }
    }

    /// Returns the next actor, unless no path to it can be as short as `limit`.
    pub fn next(&mut self, limit: f64) -> Option<ActorId> {
        let shortest = |&Reverse((bits, _)): &Reverse<(u64, ActorId)>| f64::from_bits(bits);
        while self.horizon.is_some_and(|horizon| {
            horizon <= limit && self.pending.peek().is_none_or(|next| shortest(next) >= horizon)
        }) {
            self.widen();
        }
        self.pending.pop().filter(|next| shortest(next) <= limit).map(|Reverse((_, actor))| actor)
    }

    fn widen(&mut self) {
        let (view, here, mut found) = (self.view, self.here, Vec::new());
        let radius = self.radii.split_off_first().copied().filter(|&radius| {
            here.is_some_and(|here| view.host.find_actors(here, radius, &mut found))
        });
        self.horizon = radius.map(|radius| view.host.shortest_path(radius).max(0.0));
        if radius.is_some() {
            found.retain(|&actor| self.actors.contains(&actor) && self.seen.insert(actor));
        } else {
            found = self.actors.difference(&self.seen).copied().collect();
        }
        self.pending.extend(found.into_iter().map(|actor| {
            Reverse((view.min_distance(here, view.host.position(actor)).abs().to_bits(), actor))
        }));
    }
}
