//! Who sees whom.

use std::ops::ControlFlow;

use crate::model::{Extent, Footprint, Location, limits};
use crate::runtime::eval::{ActorSearch, Eval, Frame, Scratch};
use crate::runtime::kd_tree::Circle;
use crate::runtime::program::SensesDef;
use crate::runtime::rng::TieBreaker;
use crate::runtime::{ActorId, Host, Runtime};

/// The edge of a cone is inside it, whatever the rounding.
const CONE_EPSILON: f64 = 1e-9;
/// A search reaches this much further than sight, since it may round a distance otherwise.
const RANGE_EPSILON: f64 = 1e-6;

/// An actor's sight, as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    pub extent: Extent,
    /// A unit vector, or `None` if the actor sees all around.
    pub facing: Option<Location>,
    pub sight: f64,
    /// The whole cone, in degrees.
    pub angle: f64,
    pub near: f64,
    /// The cosine of half the angle.
    edge: f64,
}

/// Whether an actor would see another if it looked now, or else the first reason why not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    Visible,
    /// It has no senses or no position, or the `when` of its senses does not hold.
    Blind,
    /// The other is itself, is not on the map, or is an item that is held.
    Absent,
    TooFar {
        distance: f64,
        sight: f64,
    },
    OutsideCone {
        degrees_off: f64,
        angle: f64,
    },
    NotNoticed,
    Hidden {
        from: Location,
        to: Location,
    },
}

/// An actor that is in range and in the cone.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub(super) other: ActorId,
    pub(super) extent: Extent,
    /// The two ends of the line of sight.
    line: (Location, Location),
    distance: f64,
}

impl Eye {
    fn is_in_cone(&self, offset: Location, distance: f64) -> bool {
        self.facing.filter(|_| distance > self.near).is_none_or(|facing| {
            let length = offset.flat().distance(Location::default());
            facing.x * offset.x + facing.y * offset.y >= self.edge * length - CONE_EPSILON
        })
    }
}

impl<'a> Eval<'a> {
    /// Returns the unit's senses, if it has any that work now.
    pub(super) fn working_senses(&mut self) -> Option<&'a SensesDef> {
        let senses = self.pack.kinds[self.facts.kind_of(self.unit?)?].senses.as_deref()?;
        self.holds(&senses.when).then_some(senses)
    }

    pub(super) fn notices(&mut self, senses: &SensesDef, other: ActorId) -> bool {
        self.candidate = Some(other);
        self.holds(&senses.notices)
    }

    fn eye(&mut self, senses: &SensesDef) -> Option<Eye> {
        let unit = self.unit?;
        let angle = self.number(&senses.angle)?.clamp(0.0, 360.0);
        let facing = (angle < 360.0).then(|| self.host.facing(unit)?.flat().normalized()).flatten();
        Some(Eye {
            extent: self.own_extent(unit)?,
            edge: facing.map_or(-1.0, |_| libm::cos((angle / 2.0).to_radians())),
            facing,
            sight: self.number(&senses.sight).filter(|&it| it >= 0.0)?.min(limits::SENSE_RANGE),
            angle,
            near: self.number(&senses.near)?,
        })
    }

    /// Returns where an actor itself stands. A group, unlike in an expression, stands nowhere.
    pub(super) fn own_extent(&self, actor: ActorId) -> Option<Extent> {
        let at = self.host.position(actor).filter(|at| at.is_finite())?;
        let is_large = self.pack.longest_footprint > 0.0;
        let kind = is_large.then(|| self.facts.kind_of(actor)).flatten();
        Some(Extent { at, footprint: self.pack.footprint(kind) })
    }

    /// Returns the line along which to look at an actor. A building is seen if any of its edge is.
    fn line_to(&self, eye: &Eye, other: Extent) -> (Location, Location) {
        let nearest = eye.extent.nearest_pair(other);
        if other.footprint == Footprint::ONE_TILE || eye.extent.distance(other) > eye.sight {
            return nearest;
        }
        let Footprint(width, height) = other.footprint;
        let tiles = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let edge = tiles.filter(|&(x, y)| x == 0 || y == 0 || x + 1 == width || y + 1 == height);
        let ends = edge.map(|(x, y)| other.at + Location::new(x.into(), y.into()));
        let is_open = |&(from, to): &(Location, Location)| {
            from.distance(to) <= eye.sight
                && eye.is_in_cone(to - from, from.distance(to))
                && self.host.is_line_clear(from, to)
        };
        let lines = ends.map(|to| (eye.extent.nearest_to(to), to));
        [nearest].into_iter().chain(lines).find(is_open).unwrap_or(nearest)
    }

    /// Makes every test of sight but the costliest, which is that of the line.
    fn spot(
        &mut self,
        eye: &Eye,
        other: ActorId,
        notices: impl FnOnce(&mut Self) -> bool,
    ) -> Result<Sighting, Visibility> {
        let extent = self.own_extent(other).filter(|_| Some(other) != self.unit);
        let extent = extent.ok_or(Visibility::Absent)?;
        let (from, to) = self.line_to(eye, extent);
        let distance = from.distance(to);
        if distance > eye.sight {
            Err(Visibility::TooFar { distance, sight: eye.sight })
        } else if !eye.is_in_cone(to - from, distance) {
            // Only an explanation needs the angle, which is slow to compute.
            Err(Visibility::OutsideCone { degrees_off: 0.0, angle: eye.angle })
        } else if !notices(self) {
            Err(Visibility::NotNoticed)
        } else if self.facts.actor(other).is_none()
            || self.host.stack(other).is_some_and(|stack| stack.holder.is_some())
        {
            Err(Visibility::Absent)
        } else {
            Ok(Sighting { other, extent, line: (from, to), distance })
        }
    }

    pub(super) fn list_visible(&mut self, seen: &mut Vec<Sighting>) -> Option<()> {
        let senses = self.working_senses()?;
        let eye = self.eye(senses)?;
        let circle = Circle { center: eye.extent, radius: eye.sight + RANGE_EPSILON };
        let search =
            ActorSearch { circle, filter: &senses.filter, own_filter: None, wants_first: false };
        self.search(search, &mut |this, other| {
            let notices = |this: &mut Self| senses.asks_only_tags || this.notices(senses, other);
            let sighting = this.spot(&eye, other, notices).ok();
            seen.extend(sighting.filter(|it| this.host.is_line_clear(it.line.0, it.line.1)));
            if seen.len() < limits::SEEN_ACTORS {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        Some(())
    }
}

pub(super) fn sort_nearest_first(sightings: &mut [Sighting], ties: TieBreaker) {
    sightings.sort_unstable_by(|a, b| ties.nearer((a.distance, a.other), (b.distance, b.other)));
}

#[doc(hidden)]
impl Runtime {
    fn with_senses<T>(
        &self,
        host: &dyn Host,
        actor: ActorId,
        read: impl FnOnce(&mut Eval<'_>, &SensesDef) -> Option<T>,
    ) -> Option<T> {
        let (mut scratch, frame) = (Scratch::default(), Frame::default());
        let mut eval =
            Eval::new(&self.pack, &self.world.facts, host, &mut scratch, Some(actor), &frame);
        let senses = eval.working_senses()?;
        read(&mut eval, senses)
    }

    pub fn eye(&self, host: &dyn Host, actor: ActorId) -> Option<Eye> {
        self.with_senses(host, actor, |eval, senses| eval.eye(senses))
    }

    /// Returns for how many seconds an actor remembers.
    pub fn memory_seconds(&self, host: &dyn Host, actor: ActorId) -> Option<f64> {
        self.with_senses(host, actor, |eval, senses| eval.number(&senses.memory))
    }

    pub fn visibility(&self, host: &dyn Host, actor: ActorId, other: ActorId) -> Visibility {
        let visibility = self.with_senses(host, actor, |eval, senses| {
            let eye = eval.eye(senses)?;
            let ends = eval.own_extent(other).map(|extent| eval.line_to(&eye, extent));
            Some(match (eval.spot(&eye, other, |it| it.notices(senses, other)), ends) {
                (Err(Visibility::OutsideCone { angle, .. }), Some((from, to))) => {
                    let degrees_off = eye.facing?.degrees_to(to - from).abs();
                    Visibility::OutsideCone { degrees_off, angle }
                }
                (Err(why), _) => why,
                (Ok(_), Some((from, to))) if !host.is_line_clear(from, to) => {
                    Visibility::Hidden { from, to }
                }
                (Ok(_), _) => Visibility::Visible,
            })
        });
        visibility.unwrap_or(Visibility::Blind)
    }
}
