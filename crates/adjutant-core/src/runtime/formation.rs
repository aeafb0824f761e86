//! This module spreads a group into a formation around its target location.

use super::{ActorId, Availability, Host, Order, OrderedMap, Reason, Runtime, Target, Way};
use crate::model::{Formation, Location};

/// This limits the search for crossing paths. It is enough for several hundred units.
const MAX_PAIR_CHECKS: usize = 4_000_000;
/// A swap must save this much distance, or rounding could make two units swap for ever.
const MIN_SWAP_SAVING: f64 = 1e-9;

#[derive(Clone, Copy)]
struct Walker {
    unit: ActorId,
    /// The position that the unit will start from.
    from: Location,
    /// The position that its group will start from, going by this unit's orders.
    group_from: Location,
}

impl Runtime {
    /// Returns a place for each unit that could take the order, if several go to a location.
    pub(super) fn formation_places(
        &self,
        host: &dyn Host,
        units: impl ExactSizeIterator<Item = ActorId>,
        order: &Order,
        way: Way,
    ) -> OrderedMap<ActorId, Location> {
        let rules = self.pack.commands.get(order.command).map(|command| &command.rules);
        let formation = rules.map_or(Formation::Point, |rules| rules.formation);
        let Target::Location(center) = order.target else { return OrderedMap::default() };
        if units.len() < 2 || formation == Formation::Point {
            return OrderedMap::default();
        }
        let able = units.filter(|&unit| self.could_take(host, unit, order));
        let mut waiting: Vec<Walker> = able.filter_map(|it| self.walker(host, it, way)).collect();
        let count = waiting.len();
        let middle = mean(waiting.iter().map(|walker| walker.from));
        let heading = center - mean(waiting.iter().map(|walker| walker.group_from));
        let forward =
            Location::new(heading.x, heading.y).normalized().unwrap_or(Location::new(1.0, 0.0));
        let right = Location::new(-forward.y, forward.x) * self.side_sign(&waiting);

        let radius = |walker: &Walker| Some(self.kind_def(walker.unit)?.body.as_ref()?.0);
        // Places are whole tiles apart, and far enough for the widest body.
        let spacing = (2.0 * waiting.iter().filter_map(radius).fold(0.5, f64::max)).ceil();
        // A block of bodies gathers around the location, as a crowd does.
        let has_bodies = waiting.iter().any(|walker| radius(walker).is_some());
        let is_centered = has_bodies && formation == Formation::Block;
        let ahead = if is_centered {
            (slot_offset(formation, count - 1, count).1 / 2.0).floor()
        } else {
            0.0
        };

        let mut walkers = Vec::with_capacity(count);
        let mut places = Vec::with_capacity(count);
        for slot in 0..count {
            let (across, back) = slot_offset(formation, slot, count);
            let offset = (right * across - forward * (back - ahead)) * spacing;
            // The unit at the most similar offset takes the slot, which leaves few crossings.
            let miss = |at: usize| (waiting[at].from - middle).distance(offset);
            let nearest = (0..waiting.len()).min_by(|&a, &b| miss(a).total_cmp(&miss(b)));
            walkers.extend(nearest.map(|at| waiting.remove(at)));
            places.push(host.formation_place(center + offset, center, &places));
        }
        uncross_paths(&walkers, &mut places);
        walkers.iter().map(|walker| walker.unit).zip(places).collect()
    }

    /// Returns 1 or -1 for the side that fills first, which the seed picks for a mixed group. With
    /// a fixed side, one of two mirrored groups would have the better formation in every run.
    fn side_sign(&self, walkers: &[Walker]) -> f64 {
        let kind = |walker: &Walker| self.kind_of(walker.unit);
        let is_mixed = walkers.iter().any(|it| kind(it) != kind(&walkers[0]));
        let first = walkers.iter().map(|walker| walker.unit).min().filter(|_| is_mixed);
        let is_left = first
            .is_some_and(|it| self.world.facts.tie_breaker.actor_rank(it).count_ones() % 2 == 1);
        if is_left { -1.0 } else { 1.0 }
    }

    fn could_take(&self, host: &dyn Host, unit: ActorId, order: &Order) -> bool {
        match self.availability(host, unit, order) {
            Availability::Unavailable(reason) => matches!(reason, Reason::Refused { .. }),
            _ => true,
        }
    }

    /// Finds where a unit will start from. For an appended order, that is its last waypoint.
    fn walker(&self, host: &dyn Host, unit: ActorId, way: Way) -> Option<Walker> {
        let here = host.position(unit)?;
        let held = self.units.get(&unit).filter(|_| way == Way::Append);
        let mut earlier = held.into_iter().flat_map(|it| it.current.iter().chain(&it.queue)).rev();
        let waypoint = earlier.find_map(|held| {
            let from = held.order.target.position(host)?;
            Some((from, held.group_target.and_then(|it| it.position(host)).unwrap_or(from)))
        });
        let (from, group_from) = waypoint.unwrap_or((here, here));
        Some(Walker { unit, from, group_from })
    }
}

fn mean(places: impl ExactSizeIterator<Item = Location>) -> Location {
    let share = 1.0 / places.len() as f64;
    places.fold(Location::default(), |sum, at| sum + at) * share
}

/// Swaps two walkers' places whenever that shortens their paths, as it does if they cross.
fn uncross_paths(walkers: &[Walker], places: &mut [Location]) {
    let count = places.len();
    for _ in 0..=MAX_PAIR_CHECKS / (count * count).max(1) {
        let mut has_swapped = false;
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let length = |walker: usize, place: usize| walkers[walker].from.distance(places[place]);
            if length(a, b) + length(b, a) < length(a, a) + length(b, b) - MIN_SWAP_SAVING {
                places.swap(a, b);
                has_swapped = true;
            }
        }
        if !has_swapped {
            return;
        }
    }
}

/// Returns a slot's offset to the right of the center, and behind it.
fn slot_offset(formation: Formation, slot: usize, count: usize) -> (f64, f64) {
    // 0, 1, -1, 2, -2…
    let alternate = |n: usize| n.div_ceil(2) as f64 * if n % 2 == 1 { 1.0 } else { -1.0 };
    match formation {
        Formation::Point => (0.0, 0.0),
        Formation::Line => (alternate(slot), 0.0),
        Formation::Wedge => (alternate(slot), slot.div_ceil(2) as f64),
        Formation::Block => {
            let width = (count - 1).isqrt() + 1;
            (alternate(slot % width), (slot / width) as f64)
        }
    }
}

#[cfg(test)]
#[path = "../../../../tests/shared/property.rs"]
mod property;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cross([a, b]: [Location; 2], [c, d]: [Location; 2]) -> bool {
        let side = |p: Location, q: Location, r: Location| {
            (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x)
        };
        side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0
    }

    #[test]
    fn no_two_paths_cross() {
        let spot = || (0.0..20.0, 0.0..20.0).prop_map(|(x, y)| Location::new(x, y));
        property::check(20, property::list((spot(), spot()), 30), |trips| {
            let walker = |from: Location| Walker { unit: ActorId(0), from, group_from: from };
            let (walkers, mut places): (Vec<_>, Vec<_>) =
                trips.into_iter().map(|(from, to)| (walker(from), to)).unzip();
            uncross_paths(&walkers, &mut places);
            let paths: Vec<_> = walkers.iter().zip(places).map(|(it, to)| [it.from, to]).collect();
            assert!(paths.iter().all(|&a| paths.iter().all(|&b| !cross(a, b))));
        });
    }
}
