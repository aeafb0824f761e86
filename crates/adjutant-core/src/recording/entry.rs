//! What a frame holds. These types are the file format: variants are only ever added at the end.
//!
//! A frame is divided into *steps*. One begins with each call of the game, and with each call that
//! may change the host. Within a step the host's state stands still, so it is written only where it
//! differs from what was written before. Other answers go by a hash of their question. So a replay
//! does not depend on how often, or in which order, a version of the runtime asks.

use serde::{Deserialize, Serialize};

use super::call::{BoardCall, Call, TreeEventFields};
use crate::model::{Extent, Location, ZoneArea};
use crate::runtime::index::Idx;
use crate::runtime::*;

/// The number of a step within its frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step(pub u32);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Entry {
    /// The entries after it belong to the step that is this many later.
    Skip(u32),
    Call(Call),
    BoardCall(BoardCall),
    Actor(ActorId, ActorFact),
    World(WorldFact),
    Answer(QuestionKey, Answer),
    /// An answer about one of the game's own conditions or abilities, which panels show later too.
    OwnAnswer(QuestionKey, bool),
    /// How the step's action went. Without it, the action is still running.
    Status(Status),
    Effect(Effect),
    Spawned(ActorId),
    /// The runtime's [`Runtime::digest`] after a tick, by which a replay knows that it is true.
    Digest(u32),
    /// The saved runtime, with which a keyframe begins. All facts are then at their defaults.
    Runtime(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ActorFact {
    /// It has moved at some time in the last `unseen` steps. No search found it in those.
    OnGround {
        x: f64,
        y: f64,
        unseen: u32,
    },
    Position {
        at: Option<Location>,
        unseen: u32,
    },
    Facing(Option<Location>),
    /// The facing, only as exactly as the map shows it.
    Heading([i8; 2]),
    Attribute(AttributeIndex, Option<f64>),
    Stack(Option<Stack>),
    Contents(Vec<ActorId>),
    Disabled(bool),
    Name(String),
    RelationTo(ActorId, Option<Relation>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum WorldFact {
    HasMap(bool),
    /// The navigator's map as RON, with no tile changed yet.
    Tiles(Option<String>),
    Tile(ChangedTile),
    Route(String, Option<Vec<Location>>),
    Zone(String, Option<Vec<ZoneArea>>),
    Implements(String, bool),
    DoesWorkOf(String, bool),
    Openings(u64),
    ShortestPath(PathBound),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ChangedTile {
    pub x: i32,
    pub y: i32,
    pub symbol: char,
    pub cost: u8,
}

/// The usual answers to `ColonyHost::shortest_path`, which is asked too often to write each down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PathBound {
    pub scale: f64,
    pub offset: f64,
}

impl PathBound {
    pub fn of(self, straight: f64) -> f64 {
        if self.scale == 0.0 { self.offset } else { straight * self.scale + self.offset }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Answer {
    Flag(bool),
    Length(Option<f64>),
    Place(Option<Location>),
    Count(u64),
    Obedience(Obedience),
    Enclosure { covered: Vec<ActorId>, shut_in: Vec<ActorId> },
}

/// What a host's action did through its [`ActionContext`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Effect {
    /// A move from the unit's last position to the one of this step.
    Walked,
    Moved(Location, Location),
    Random,
    Failure(MoveFailure),
    AddTag(ActorId, TagIndex, Option<Ticks>),
    RemoveTag(ActorId, TagIndex),
    ActorChanged(ActorId),
    SendEvent(ActorId, #[serde(with = "TreeEventFields")] TreeEvent),
    Noise(Location, f64),
    Give(ActorId, Order, Way),
    Output(String, Value),
}

impl Effect {
    /// Does it again. `walk` is what [`Self::Walked`] stands for. What the pack lacks is left out.
    pub fn repeat(self, cx: &mut ActionContext<'_>, walk: Option<(Location, Location)>) {
        match self {
            Self::Walked => walk.into_iter().for_each(|(from, to)| cx.report_move(from, to)),
            Self::Moved(from, to) => cx.report_move(from, to),
            Self::Random => _ = cx.random(),
            Self::Failure(failure) => cx.explain_failure(failure),
            Self::AddTag(actor, tag, span) if cx.pack().tags.contains(tag) => {
                cx.add_tag(actor, tag, span)
            }
            Self::RemoveTag(actor, tag) if cx.pack().tags.contains(tag) => {
                cx.remove_tag(actor, tag)
            }
            Self::ActorChanged(actor) => cx.actor_changed(actor),
            Self::SendEvent(to, event) if cx.pack().tags.contains(event.tag) => {
                cx.send_event(to, event)
            }
            Self::Noise(at, loudness) => cx.make_noise(at, loudness),
            Self::Give(unit, order, way) if cx.pack().knows_order(&order) => {
                cx.give(unit, order, way)
            }
            Self::Output(name, value) if cx.pack().knows_value(&value) => {
                cx.set_output(&name, value)
            }
            _ => {}
        }
    }
}

/// A hash of a question, which is the same on every platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct QuestionKey(#[serde(with = "postcard::fixint::le")] u64);

/// Each kind of question, with the number that its keys start from.
#[derive(Clone, Copy, Debug)]
pub enum Asked {
    Contains = 1,
    IsLineClear = 2,
    PathLength = 3,
    HasPath = 4,
    FormationPlace = 5,
    Condition = 6,
    CanUse = 7,
    Obeys = 8,
    IsValidTarget = 9,
    CanStand = 10,
    CarriesSound = 11,
    Distance = 12,
    TilesVisited = 13,
    CanReach = 14,
    ShortestPath = 15,
    RouteLeft = 16,
    Enclosure = 17,
    WayOut = 18,
}

impl Asked {
    pub fn about(self, subject: impl Subject) -> QuestionKey {
        subject.mix_into(QuestionKey(0).mix(self as u64))
    }
}

impl QuestionKey {
    fn mix(self, word: u64) -> Self {
        let product = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(product ^ (product >> 29))
    }
}

/// What a question is about.
pub trait Subject {
    fn mix_into(self, key: QuestionKey) -> QuestionKey;
}

macro_rules! subjects {
    ($($ty:ty: |$it:pat_param| $parts:expr;)+) => {$(
        impl Subject for $ty {
            fn mix_into(self, key: QuestionKey) -> QuestionKey {
                let $it = self;
                $parts.mix_into(key)
            }
        }
    )+};
}

subjects! {
    bool: |it| u64::from(it);
    f64: |it| it.to_bits();
    ActorId: |it| it.0;
    Option<ActorId>: |it| it.map_or(u64::MAX, |it| it.0);
    TagIndex: |it| (it.position() as u64);
    &str: |it| hash::hash_of_bytes(it.bytes());
    Location: |it| (it.x, (it.y, it.z));
    Extent: |it| (it.at, it.footprint.diagonal());
}

impl Subject for u64 {
    fn mix_into(self, key: QuestionKey) -> QuestionKey {
        key.mix(self)
    }
}

impl<A: Subject, B: Subject> Subject for (A, B) {
    fn mix_into(self, key: QuestionKey) -> QuestionKey {
        self.1.mix_into(self.0.mix_into(key))
    }
}

impl Subject for &Question<'_> {
    fn mix_into(self, key: QuestionKey) -> QuestionKey {
        let Order { command, target, .. } = *self.order();
        (self.unit(), (&Value::Command(command), &Value::from(target))).mix_into(key)
    }
}

impl Subject for Arguments<'_> {
    fn mix_into(self, key: QuestionKey) -> QuestionKey {
        self.iter().fold(key, |key, (_, value)| value.mix_into(key))
    }
}

impl Subject for &Value {
    fn mix_into(self, key: QuestionKey) -> QuestionKey {
        match self {
            Value::Number(number) => number.mix_into(key),
            Value::Bool(holds) => holds.mix_into(key),
            Value::Text(text) => text.as_str().mix_into(key),
            Value::Tag(tag) => tag.mix_into(key),
            Value::Location(at) | Value::Direction(at) => at.mix_into(key),
            Value::Actor(actor) => actor.mix_into(key),
            Value::Actors(actors) => actors.iter().fold(key, |key, it| it.mix_into(key)),
            Value::Command(command) => key.mix(command.position() as u64),
            Value::Kind(kind) => key.mix(kind.position() as u64),
            Value::TaskType(task_type) => key.mix(task_type.position() as u64),
        }
    }
}

/// Appends a value's bytes.
pub fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) {
    let written = postcard::to_io(value, bytes);
    debug_assert!(written.is_ok(), "entries are plain data: {written:?}");
}

/// An entry of two bytes takes hundreds once it is read, so a frame's size alone is no bound.
const MAX_ENTRIES: usize = 2_000_000;

/// Returns the entries of a frame, each with its step, or `None` if it is damaged.
pub fn decode(mut payload: &[u8]) -> Option<Vec<(Step, Entry)>> {
    let (mut entries, mut step) = (Vec::new(), 0_u32);
    while !payload.is_empty() {
        let (entry, rest) = postcard::take_from_bytes(payload).ok()?;
        payload = rest;
        match entry {
            Entry::Skip(steps) => step = step.checked_add(steps)?,
            _ if entries.len() == MAX_ENTRIES => return None,
            entry => entries.push((Step(step), entry)),
        }
    }
    Some(entries)
}
