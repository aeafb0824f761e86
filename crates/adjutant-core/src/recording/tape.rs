//! The frame that is being written, and the host's state as the recording has told it so far.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::actor_table::ActorTable;
use super::entry::{ActorFact, ChangedTile, Entry, PathBound, WorldFact, encode};
use super::frame::{Frame, FrameKind};
use crate::model::{Location, Map, ZoneArea};
use crate::runtime::index::Idx;
use crate::runtime::save::to_text;
use crate::runtime::*;

/// What the runtime has not asked about an actor is looked at once in this many ticks.
const SURVEY_TICKS: u64 = 16;

#[derive(Default)]
pub struct Tape {
    bytes: Vec<u8>,
    /// Steps count on from frame to frame, so that no actor needs resetting for a new one.
    step: u64,
    first_step: u64,
    written_step: u64,
    actors: ActorTable<KnownActor>,
    disabled: FxHashSet<ActorId>,
    relations: FxHashMap<(ActorId, ActorId), Relation>,
    pub world: KnownWorld,
}

#[derive(Default)]
struct KnownActor {
    position: Option<Location>,
    /// The last step in which a search may have found it there.
    seen_step: u64,
    heading: [i8; 2],
    attributes: Vec<Option<f64>>,
    stack: Option<Stack>,
    details: Box<Details>,
}

#[derive(Default)]
struct Details {
    facing: Option<Location>,
    contents: Vec<ActorId>,
    name: String,
}

#[derive(Default)]
pub struct KnownWorld {
    pub has_map: bool,
    pub routes: BTreeMap<String, Vec<Location>>,
    pub zones: BTreeMap<String, Vec<ZoneArea>>,
    pub implemented: BTreeSet<String>,
    pub worked_commands: BTreeSet<String>,
    pub openings: u64,
    pub path_bound: PathBound,
    map: Option<Arc<Map>>,
    tiles: Vec<ChangedTile>,
    spare_tiles: Vec<ChangedTile>,
}

/// Unlike `==`, this holds for a number that is not one.
#[inline]
pub fn is_same_place(a: Option<Location>, b: Option<Location>) -> bool {
    let bits = |at: Location| [at.x.to_bits(), at.y.to_bits(), at.z.to_bits()];
    a.map(bits) == b.map(bits)
}

impl Tape {
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn next_step(&mut self) {
        self.step += 1;
    }

    pub fn write(&mut self, entry: &Entry) {
        let skipped = self.step - std::mem::replace(&mut self.written_step, self.step);
        if skipped > 0 {
            encode(&Entry::Skip(skipped as u32), &mut self.bytes);
        }
        encode(entry, &mut self.bytes);
    }

    pub fn write_world(&mut self, fact: WorldFact) {
        self.write(&Entry::World(fact));
    }

    pub fn finish(&mut self, kind: FrameKind) -> Frame {
        let frame = Frame::new(kind, &self.bytes);
        self.bytes.clear();
        (self.first_step, self.written_step) = (self.step, self.step);
        frame
    }

    pub fn known_position(&mut self, actor: ActorId) -> Option<Location> {
        self.actors.get_mut(actor)?.position
    }

    /// Returns whether the actor has moved.
    #[inline]
    pub fn position(&mut self, actor: ActorId, at: Option<Location>) -> bool {
        match self.actors.get_mut(actor) {
            Some(known) if is_same_place(known.position, at) => {
                known.seen_step = known.seen_step.max(self.step);
                return false;
            }
            None if at.is_none() => return false,
            _ => self.write_position(actor, at),
        }
        true
    }

    #[inline(never)]
    fn write_position(&mut self, actor: ActorId, at: Option<Location>) {
        let known = self.actors.entry(actor);
        let unseen = self.step.saturating_sub(known.seen_step.max(self.first_step) + 1) as u32;
        (known.position, known.seen_step) = (at, known.seen_step.max(self.step));
        let fact = match at {
            Some(Location { x, y, z }) if z.to_bits() == 0 => ActorFact::OnGround { x, y, unseen },
            _ => ActorFact::Position { at, unseen },
        };
        self.write(&Entry::Actor(actor, fact));
    }

    /// Searches find a unit that has reported a move without asking the host where it is.
    pub fn keep_in_sight(&mut self, unit: ActorId) {
        self.actors.entry(unit).seen_step = u64::MAX - 1;
    }

    #[inline]
    pub fn attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: Option<f64>) {
        let known = self.actors.get_mut(actor);
        let known = known.and_then(|it| *it.attributes.get(attribute.position())?);
        if known.map(f64::to_bits) != value.map(f64::to_bits) {
            self.store_attribute(actor, attribute, value);
            self.write(&Entry::Actor(actor, ActorFact::Attribute(attribute, value)));
        }
    }

    /// Notes a value that a replay will set by itself.
    pub fn store_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, to: Option<f64>) {
        let attributes = &mut self.actors.entry(actor).attributes;
        attributes.resize(attributes.len().max(attribute.position() + 1), None);
        attributes[attribute.position()] = to;
    }

    #[inline]
    pub fn disabled(&mut self, actor: ActorId, is_disabled: bool) {
        if self.disabled.contains(&actor) != is_disabled {
            _ = if is_disabled {
                self.disabled.insert(actor)
            } else {
                self.disabled.remove(&actor)
            };
            self.write(&Entry::Actor(actor, ActorFact::Disabled(is_disabled)));
        }
    }

    /// Returns the holder that it had.
    #[inline]
    pub fn stack(&mut self, actor: ActorId, stack: Option<Stack>) -> Option<ActorId> {
        let known = self.actors.get_mut(actor).and_then(|it| it.stack);
        if known != stack {
            self.actors.entry(actor).stack = stack;
            self.write(&Entry::Actor(actor, ActorFact::Stack(stack)));
        }
        known?.holder
    }

    pub fn contents(&mut self, holder: ActorId, contents: &[ActorId]) {
        if self.actors.get_mut(holder).map_or(&[][..], |it| &it.details.contents) != contents {
            contents.clone_into(&mut self.actors.entry(holder).details.contents);
            self.write(&Entry::Actor(holder, ActorFact::Contents(contents.to_vec())));
        }
    }

    pub fn facing(&mut self, actor: ActorId, facing: Option<Location>) {
        if !is_same_place(self.actors.get_mut(actor).and_then(|it| it.details.facing), facing) {
            let known = self.actors.entry(actor);
            (known.details.facing, known.heading) = (facing, heading_of(facing));
            self.write(&Entry::Actor(actor, ActorFact::Facing(facing)));
        }
    }

    pub fn heading(&mut self, actor: ActorId, facing: Option<Location>) {
        let heading = heading_of(facing);
        if std::mem::replace(&mut self.actors.entry(actor).heading, heading) != heading {
            self.write(&Entry::Actor(actor, ActorFact::Heading(heading)));
        }
    }

    #[inline]
    pub fn relation(&mut self, unit: ActorId, target: ActorId, relation: Option<Relation>) {
        let known = match relation {
            None if self.relations.is_empty() => None,
            None => self.relations.remove(&(unit, target)),
            Some(relation) => self.relations.insert((unit, target), relation),
        };
        if known != relation {
            self.write(&Entry::Actor(unit, ActorFact::RelationTo(target, relation)));
        }
    }

    /// Forgets an actor, as a replay does by itself, and returns what held it.
    pub fn remove(&mut self, actor: ActorId) -> Option<ActorId> {
        self.disabled.remove(&actor);
        self.actors.remove(actor)?.stack?.holder
    }

    /// Writes all that has changed about an actor, whether the runtime has asked or not.
    pub fn survey_actor(&mut self, pack: &Pack, host: &(impl Host + ?Sized), actor: ActorId) {
        let known = &mut self.actors.entry(actor).details.name;
        if let Some(name) = host.actor_name(actor).filter(|name| name != known) {
            name.clone_into(known);
            self.write(&Entry::Actor(actor, ActorFact::Name(name.to_owned())));
        }
        self.position(actor, host.position(actor));
        self.heading(actor, host.facing(actor));
        self.disabled(actor, host.is_disabled(actor));
        self.stack(actor, host.stack(actor));
        self.contents(actor, host.contents(actor));
        for (attribute, ..) in pack.attributes.iter() {
            self.attribute(actor, attribute, host.attribute(actor, attribute));
        }
    }

    /// Ends a frame with what the editor shows of it: every position, and a share of the rest.
    pub fn survey(&mut self, runtime: &Runtime, host: &dyn Host, kind: FrameKind) {
        self.next_step();
        let share = runtime.now().0 % SURVEY_TICKS;
        for (turn, actor) in (0..).zip(runtime.actors()) {
            if self.position(actor, host.position(actor)) {
                self.heading(actor, host.facing(actor));
            }
            self.actors.entry(actor).seen_step = self.step;
            let is_due = kind == FrameKind::Tick && turn % SURVEY_TICKS == share;
            if is_due || kind == FrameKind::Keyframe {
                self.survey_actor(runtime.pack(), host, actor);
            }
        }
        self.survey_map(host.map());
    }

    fn survey_map(&mut self, map: Option<&dyn WorldMap>) {
        let mut tiles = std::mem::take(&mut self.world.spare_tiles);
        tiles.clear();
        let map = map.and_then(|map| map.tiles(&mut tiles));
        let is_same_map = map.map(Arc::as_ptr) == self.world.map.as_ref().map(Arc::as_ptr);
        if !is_same_map || tiles != self.world.tiles {
            let mut known = FxHashSet::from_iter(self.world.tiles.iter().copied());
            let places = FxHashSet::from_iter(tiles.iter().map(|it| (it.x, it.y)));
            if !is_same_map || known.iter().any(|it| !places.contains(&(it.x, it.y))) {
                self.world.map = map.cloned();
                self.write_world(WorldFact::Tiles(map.map(to_text)));
                known.clear();
            }
            for &tile in tiles.iter().filter(|it| !known.contains(it)) {
                self.write_world(WorldFact::Tile(tile));
            }
        }
        self.world.spare_tiles = std::mem::replace(&mut self.world.tiles, tiles);
    }
}

fn heading_of(facing: Option<Location>) -> [i8; 2] {
    const STEPS: f64 = 16.0;
    let direction = facing.and_then(|it| it.flat().normalized()).unwrap_or_default();
    [direction.x, direction.y].map(|part| (part * STEPS) as i8)
}
