//! Who sees whom, and how a sighting becomes a memory.

use super::Memory;
use crate::model::{Extent, Location, SenseChange, limits};
use crate::runtime::eval::{Eval, Frame, Scratch};
use crate::runtime::program::SensesDef;
use crate::runtime::rng::TieBreaker;
use crate::runtime::world::World;
use crate::runtime::{ActorId, Host, Pack, Runtime};

/// The edge of a cone is inside it, whatever the rounding.
const CONE_EPSILON: f64 = 1e-9;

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
    other: ActorId,
    extent: Extent,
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

    /// Makes every test of sight but the costliest, which is that of the line.
    fn spot(
        &mut self,
        eye: &Eye,
        senses: &SensesDef,
        other: ActorId,
    ) -> Result<Sighting, Visibility> {
        let extent = self.own_extent(other).filter(|_| Some(other) != self.unit);
        let extent = extent.ok_or(Visibility::Absent)?;
        let (from, to) = eye.extent.nearest_pair(extent);
        let distance = from.distance(to);
        if distance > eye.sight {
            Err(Visibility::TooFar { distance, sight: eye.sight })
        } else if !eye.is_in_cone(to - from, distance) {
            // Only an explanation needs the angle, which is slow to compute.
            Err(Visibility::OutsideCone { degrees_off: 0.0, angle: eye.angle })
        } else if !self.notices(senses, other) {
            Err(Visibility::NotNoticed)
        } else if self.facts.actor(other).is_none()
            || self.host.stack(other).is_some_and(|stack| stack.holder.is_some())
        {
            Err(Visibility::Absent)
        } else {
            Ok(Sighting { other, extent, distance })
        }
    }

    fn list_visible(&mut self, seen: &mut Vec<Sighting>) -> Option<()> {
        let senses = self.working_senses()?;
        let (eye, ties) = (self.eye(senses)?, self.facts.tie_breaker);
        self.with_nearby(eye.extent.at, eye.sight, |this, nearby| {
            seen.extend(nearby.iter().filter_map(|&other| this.spot(&eye, senses, other).ok()));
        });
        if seen.len() > limits::SEEN_ACTORS {
            sort_nearest_first(seen, ties);
        }
        let mut count = 0;
        seen.retain(|sighting| {
            let (from, to) = eye.extent.nearest_pair(sighting.extent);
            let is_seen = count < limits::SEEN_ACTORS && self.host.is_line_clear(from, to);
            count += usize::from(is_seen);
            is_seen
        });
        Some(())
    }
}

fn sort_nearest_first(sightings: &mut Vec<Sighting>, ties: TieBreaker) {
    sightings.sort_unstable_by(|a, b| ties.nearer((a.distance, a.other), (b.distance, b.other)));
    sightings.dedup_by_key(|sighting| sighting.other);
}

impl World {
    /// Updates what an actor sees, and what it still remembers.
    pub(super) fn look(&mut self, pack: &Pack, host: &dyn Host, actor: ActorId) -> Option<()> {
        let senses = pack.kinds[self.facts.kind_of(actor)?].senses.as_deref()?;
        let (mut seen, frame, now) =
            (std::mem::take(&mut self.scratch.sightings), Frame::default(), self.facts.now);
        self.scratch.refuel(pack);
        let mut eval = Eval::new(pack, &self.facts, host, &mut self.scratch, Some(actor), &frame);
        let span = pack.ticks(eval.number(&senses.memory).unwrap_or(0.0));
        eval.list_visible(&mut seen);

        let mut memories = std::mem::take(&mut self.facts.actor_mut(actor)?.memories);
        seen.retain(|&Sighting { other, extent, .. }| {
            let memory =
                Memory { other, at: extent.at, sensed: now, is_seen: true, is_noticed: true };
            !remember(&mut memories, memory).is_some_and(|earlier| earlier.is_seen)
        });
        // A tree reacts to the first event, which should be about the nearest.
        sort_nearest_first(&mut seen, self.facts.tie_breaker);
        for Sighting { other, extent, .. } in seen.drain(..) {
            self.report_sense(pack, actor, SenseChange::Saw, (other, extent.at), 0.0);
        }
        let mut surplus = memories.len().saturating_sub(2 * limits::SEEN_ACTORS);
        memories.retain_mut(|memory| {
            let known = (memory.other, memory.at);
            if memory.is_seen && memory.sensed != now {
                memory.is_seen = false;
                self.report_sense(pack, actor, SenseChange::Lost, known, 0.0);
            }
            let forgets = !memory.is_seen && (now - memory.sensed >= span || surplus > 0);
            if forgets {
                surplus = surplus.saturating_sub(1);
                self.report_sense(pack, actor, SenseChange::Forgot, known, 0.0);
            }
            !forgets
        });
        self.scratch.sightings = seen;
        self.facts.actor_mut(actor)?.memories = memories;
        Some(())
    }
}

/// Stores a memory, and returns the one that it replaces.
pub(super) fn remember(memories: &mut Vec<Memory>, memory: Memory) -> Option<Memory> {
    match memories.binary_search_by_key(&memory.other, |held| held.other) {
        Ok(position) => Some(std::mem::replace(&mut memories[position], memory)),
        Err(position) => {
            memories.insert(position, memory);
            None
        }
    }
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
            let ends = eval.own_extent(other).map(|extent| eye.extent.nearest_pair(extent));
            Some(match (eval.spot(&eye, senses, other), ends) {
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
