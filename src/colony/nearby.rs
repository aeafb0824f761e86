//! Some actors in the order of the straight line from one, without looking at the far ones.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::survey::Survey;
use crate::model::Location;
use crate::runtime::ActorId;

/// The radii within which the host is asked for actors, before all are looked at.
const RADII: [f64; 3] = [16.0, 32.0, 64.0];
/// Looking at so many actors is as quick as asking the host.
const FEW: usize = 64;

pub(super) struct Nearby<'s, 'a> {
    survey: &'s Survey<'a>,
    here: Option<Location>,
    actors: &'s BTreeSet<ActorId>,
    radii: &'static [f64],
    /// Those that have been looked at, while some have not.
    seen: BTreeSet<ActorId>,
    /// What no path to one of the others is shorter than, if there are others.
    horizon: Option<f64>,
    /// By the bits of their shortest paths, which sort as the lengths do.
    pending: BinaryHeap<Reverse<(u64, ActorId)>>,
}

impl<'s, 'a> Nearby<'s, 'a> {
    pub fn new(survey: &'s Survey<'a>, from: ActorId, actors: &'s BTreeSet<ActorId>) -> Self {
        let here = survey.host.position(from);
        let radii: &[f64] = if actors.len() > FEW { &RADII } else { &[] };
        let (seen, pending) = Default::default();
        Self { survey, here, actors, radii, seen, horizon: Some(0.0), pending }
    }

    /// The next actor, unless no path to it can be as short as `limit`.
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
        let (survey, here, mut found) = (self.survey, self.here, Vec::new());
        let radius = self.radii.split_off_first().copied().filter(|&radius| {
            here.is_some_and(|here| survey.host.find_actors(here, radius, &mut found))
        });
        self.horizon = radius.map(|radius| survey.host.shortest_path(radius).max(0.0));
        if radius.is_some() {
            found.retain(|&actor| self.actors.contains(&actor) && self.seen.insert(actor));
        } else {
            found = self.actors.difference(&self.seen).copied().collect();
        }
        self.pending.extend(found.into_iter().map(|actor| {
            Reverse((survey.shortest(here, survey.host.position(actor)).abs().to_bits(), actor))
        }));
    }
}
