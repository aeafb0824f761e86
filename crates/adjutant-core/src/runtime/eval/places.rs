//! Expressions that list, measure and choose places.

use smallvec::SmallVec;

use super::Eval;
use crate::model::{Extent, Footprint, Location, Operator, ZoneArea, limits};
use crate::runtime::decision::{Failure, Limit};
use crate::runtime::movement::{DIRECTION_GRAIN, quantize_step};
use crate::runtime::program::{Code, PlaceQuery};
use crate::runtime::{ActorId, TagIndex, Value};

/// A place stays reserved for this long, and then for as long as its unit is this near to it.
const RESERVED_SECONDS: f64 = 5.0;
const RESERVED_TILES: f64 = 1.0;
/// Looking at this many tiles takes one step of fuel.
const TILES_PER_STEP: f64 = 16.0;
/// In a turn, this many floods are free. Each further one takes fuel for the tiles that it covers.
const FREE_FLOODS: u32 = 16;
/// How far from a place its cover may be. A tile's edge belongs to the tile east or south of it,
/// so the reach stops just short of the edge, to be the same in every direction.
const COVER_TILES: f64 = 1.5 - 1e-6;
/// At how many points the way to the cover is tested.
const COVER_PROBES: u8 = 6;

/// Why a place was not chosen, or else its score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlaceVerdict {
    Scored(f64),
    ConditionFalse,
    NoScore,
    ReservedBy(ActorId),
}

/// The places of other units that a query must keep away from, and by how far.
#[derive(Default)]
pub struct Reservations {
    places: SmallVec<[(ActorId, Location); 16]>,
    apart: f64,
}

/// Tells which lengths of walks need a flood of their own, which the host keeps only a few of.
#[derive(Clone, Debug, Default)]
pub struct FloodMeter {
    recent_ends: SmallVec<[[Location; 2]; 3]>,
    floods: u32,
}

impl FloodMeter {
    #[inline]
    pub fn reset(&mut self) {
        if self.floods > 0 {
            *self = Self::default();
        }
    }

    /// Returns whether a walk shares no end with a recent one, and the free floods are used up.
    fn must_pay(&mut self, from: Location, to: Location) -> bool {
        if self.recent_ends.iter().flatten().any(|&end| end == from || end == to) {
            return false;
        }
        if self.recent_ends.len() == self.recent_ends.inline_size() {
            self.recent_ends.remove(0);
        }
        self.recent_ends.push([from, to]);
        self.floods += 1;
        self.floods > FREE_FLOODS
    }
}

/// Of places with the same score, the nearest to `own` wins, and then the first.
pub fn best_scored(
    judged: impl Iterator<Item = (Location, PlaceVerdict)>,
    own: Option<Location>,
) -> Option<Location> {
    let scored = judged.filter_map(|(at, verdict)| match verdict {
        PlaceVerdict::Scored(score) => Some((at, score)),
        _ => None,
    });
    let best = scored.reduce(|best, next| {
        let is_nearer = || own.is_some_and(|own| own.distance(next.0) < own.distance(best.0));
        if next.1 > best.1 || (next.1 == best.1 && is_nearer()) { next } else { best }
    });
    best.map(|(at, _)| at)
}

impl Eval<'_> {
    #[inline(never)]
    pub(super) fn best_place(&mut self, query: &PlaceQuery) -> Option<Location> {
        let mut places = self.scratch.place_lists.pop().unwrap_or_default();
        let best = self.places(&query.among, &mut places).and_then(|()| {
            let reservations = self.reservations(query, &places)?;
            let own = self.unit.and_then(|unit| self.position(unit));
            let judged = places.iter().map(|&at| (at, self.judge_place(query, at, &reservations)));
            let best = best_scored(judged, own);
            if best.is_none() {
                self.scratch.probe.record_failure(|| Failure::NoPlace);
            }
            best
        });
        places.clear();
        self.scratch.place_lists.push(places);
        // A query that ran out of fuel has not seen every place.
        self.scratch.use_fuel()?;
        if query.apart.is_some() {
            self.scratch.chosen_place = self.unit.zip(best).or(self.scratch.chosen_place);
        }
        best
    }

    pub fn judge_place(
        &mut self,
        query: &PlaceQuery,
        at: Location,
        reservations: &Reservations,
    ) -> PlaceVerdict {
        let mut taken = reservations.places.iter();
        if let Some(&(unit, _)) = taken.find(|(_, it)| it.distance(at) < reservations.apart) {
            return PlaceVerdict::ReservedBy(unit);
        }
        let outer = self.place.replace(at);
        let verdict = if self.holds(&query.when) {
            self.number(&query.score).map_or(PlaceVerdict::NoScore, PlaceVerdict::Scored)
        } else {
            PlaceVerdict::ConditionFalse
        };
        self.place = outer;
        verdict
    }

    pub fn reservations(
        &mut self,
        query: &PlaceQuery,
        places: &[Location],
    ) -> Option<Reservations> {
        let Some((apart, &first)) = query.apart.as_ref().zip(places.first()) else {
            return Some(Reservations::default());
        };
        let apart = self.number(apart)?;
        let reach = apart + places.iter().map(|at| at.distance(first)).fold(0.0, f64::max);
        let (now, span) = (self.facts.now, self.pack.ticks(RESERVED_SECONDS));
        let held = self.facts.reserved_places.iter().filter(|&(&unit, &(at, since))| {
            let is_there =
                || self.position(unit).is_some_and(|it| it.distance(at) <= RESERVED_TILES);
            Some(unit) != self.unit
                && at.distance(first) < reach
                && (now - since <= span || is_there())
                && !self.has_tag(unit, TagIndex::HOSTILE)
        });
        let taken: SmallVec<_> = held.map(|(&unit, &(at, _))| (unit, at)).collect();
        self.scratch.spend_fuel(taken.len() * places.len() / 64)?;
        Some(Reservations { places: taken, apart })
    }

    /// Fills an empty list with the places that `code` gives.
    pub fn places(&mut self, code: &Code, found: &mut Vec<Location>) -> Option<()> {
        let listed = match self.list_places(code, found) {
            Ok(()) if found.len() > limits::PLACES => Err(Failure::OverLimit(Limit::Places)),
            listed => listed,
        };
        let count = listed.is_ok().then_some(Value::Number(found.len() as f64));
        self.scratch.probe.record_value(code, || count);
        let failure = listed.as_ref().err().filter(|it| **it != Failure::NoValue);
        self.scratch.probe.record_value_failure(code, failure.cloned());
        if let Some(failure) = failure {
            self.scratch.probe.record_failure(|| failure.clone());
        }
        listed.ok()
    }

    fn list_places(&mut self, code: &Code, found: &mut Vec<Location>) -> Result<(), Failure> {
        match code {
            Code::Operator(Operator::Area, operands) => {
                let (center, radius) = (self.extent(&operands[0]), self.number(&operands[1]));
                let (center, radius) = center.zip(radius).ok_or(Failure::NoValue)?;
                if radius > limits::SENSE_RANGE {
                    return Err(Failure::OverLimit(Limit::Radius));
                }
                let (reach, last) =
                    (Location::new(radius, radius), center.at + center.footprint.diagonal());
                let area = ZoneArea { from: center.at - reach, to: last + reach };
                let is_within = |at: Location| center.nearest_to(at).distance(at) <= radius;
                self.add_tiles(area, center.at.z, is_within, found)
            }
            Code::Operator(Operator::Ring, operands) => {
                let ring = self.location(&operands[0]).zip(self.number(&operands[1]));
                let ((center, radius), count) =
                    ring.zip(self.number(&operands[2])).ok_or(Failure::NoValue)?;
                let count = Some(count as usize).filter(|&count| count <= limits::POINTS);
                let count = count.ok_or(Failure::OverLimit(Limit::Points))?;
                let offsets = (0..count).map(|point| {
                    Location::new(radius, 0.0).turned(360.0 * point as f64 / count as f64)
                });
                let points = offsets.map(|offset| center + quantize_step(offset, DIRECTION_GRAIN));
                found.extend(points.filter(|&at| at.is_finite() && self.can_stand(at)));
                self.scratch.spend_fuel(count).ok_or(Failure::NoValue)
            }
            Code::Zone(name) => {
                let areas = self.host.map().and_then(|map| map.zone_areas(name));
                for &area in areas.ok_or(Failure::NoSuchZone)? {
                    self.add_tiles(area, 0.0, |_| true, found)?;
                }
                found.sort_unstable_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
                found.dedup();
                Ok(())
            }
            _ => {
                match self.value(code).ok_or(Failure::NoValue)? {
                    Value::Location(at) => found.push(at),
                    Value::Actor(actor) => found.extend(actor.and_then(|it| self.position(it))),
                    Value::Actors(actors) => {
                        found.extend(actors.iter().filter_map(|&it| self.position(it)))
                    }
                    _ => return Err(Failure::NoValue),
                }
                Ok(())
            }
        }
    }

    /// Adds the tiles of an area that are wanted and can be stood on.
    fn add_tiles(
        &mut self,
        area: ZoneArea,
        height: f64,
        is_wanted: impl Fn(Location) -> bool,
        found: &mut Vec<Location>,
    ) -> Result<(), Failure> {
        let [first, last] = area.corners();
        let (width, depth) = (last.x - first.x + 1.0, last.y - first.y + 1.0);
        let steps = (width * depth / TILES_PER_STEP).ceil();
        if !steps.is_finite() || steps > f64::from(limits::FUEL / 2) {
            return Err(Failure::OverLimit(Limit::Places));
        }
        self.scratch.spend_fuel(steps as usize).ok_or(Failure::NoValue)?;
        let tiles = (0..depth as u32).flat_map(|y| (0..width as u32).map(move |x| (x, y)));
        let tiles = tiles.map(|(x, y)| first + Location { x: x.into(), y: y.into(), z: height });
        found.extend(tiles.filter(|&at| is_wanted(at) && self.can_stand(at)));
        Ok(())
    }

    fn can_stand(&self, at: Location) -> bool {
        // A unit that blocks has closed its own tile.
        let is_own = || {
            self.unit.and_then(|it| self.position(it)).map(Location::tile_center)
                == Some(at.tile_center())
        };
        self.host.map().map_or_else(|| self.host.contains(at), |map| map.can_stand(at) || is_own())
    }

    /// The tiles at the two ends do not count, as for a line of sight.
    pub(super) fn is_in_cover(&self, place: Location, threat: Location) -> bool {
        let (place, threat) = (place.flat(), threat.flat());
        let ends = [place, threat].map(Location::tile_center);
        let probes = (1..=COVER_PROBES).map(|probe| {
            place.toward(threat, COVER_TILES * f64::from(probe) / f64::from(COVER_PROBES))
        });
        probes
            .map(Location::tile_center)
            .any(|tile| !ends.contains(&tile) && self.host.contains(tile) && !self.can_stand(tile))
    }

    pub(super) fn is_in_zone(&mut self, at: &Code, name: &str) -> Option<bool> {
        let (at, areas) = (self.location(at)?, self.host.map()?.zone_areas(name)?);
        self.scratch.spend_fuel(areas.len() / 16)?;
        Some(areas.iter().any(|area| area.contains(at)))
    }

    pub(super) fn path_length(&mut self, from: Extent, to: Extent) -> Option<f64> {
        let tiles = |Extent { footprint: Footprint(width, height), .. }| {
            usize::from(width) * usize::from(height)
        };
        self.scratch.spend_fuel((tiles(from) + tiles(to)) / TILES_PER_STEP as usize)?;
        let length = self.host.path_length(from, to);
        if self.scratch.floods.must_pay(from.at, to.at) {
            let covered = length.map_or(0.0, |length| length * length);
            self.scratch.spend_fuel((covered / TILES_PER_STEP) as usize)?;
        }
        length
    }
}
