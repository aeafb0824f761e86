//! The world that the runtime acts on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::facts::Facts;
use super::{
    ActionContext, ActorId, AttributeIndex, CommandIndex, KindIndex, MovePhase, Order, Pack,
    TagIndex, Target, Text, Value, WorldMap,
};
use crate::model::{Action, Extent, Location};

/// A game's side of the runtime: positions, attributes, searches and movement.
///
/// The runtime owns queues, trees, tags, squads and the random number generator. For runs to be
/// deterministic, a host must give the same answers to the same calls.
pub trait Host {
    /// Returns an actor's position, or `None` if it is not on the map.
    fn position(&self, actor: ActorId) -> Option<Location>;

    /// Returns an actor's attribute, or `None` to use its kind's or the pack's default.
    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64>;

    /// Stores an attribute. The value is finite.
    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64);

    /// Begins an action. Whatever it returns, [`Self::stop_action`] follows exactly once.
    fn start_action(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status;

    /// Advances a running action by one tick.
    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status;

    /// Ends an action, finished or not.
    fn stop_action(&mut self, cx: &mut ActionContext<'_>, reason: ExitReason);

    /// Moves all bodies, once in each tick, after every unit has said where it wants to go. A host
    /// that has a navigator passes the call on to it.
    fn move_bodies(&mut self, _phase: &MovePhase<'_>) {}

    /// Adds to `found` the actors within `radius` of `center`, in any order. Extra actors and
    /// duplicates are harmless. The default returns `false`, and the runtime then scans all actors.
    fn find_actors(&self, _center: Location, _radius: f64, _found: &mut Vec<ActorId>) -> bool {
        false
    }

    /// Returns whether the runtime may index positions and teams while units take their turns,
    /// which keeps searches in a dense crowd cheap. Return `true` only if all of these hold:
    ///
    /// - An action other than [`HostAction::Clear`] moves only its own unit, and calls
    ///   [`ActionContext::report_move`].
    /// - [`Self::find_actors`] leaves out no actor that has a position.
    /// - [`Self::relation`] always returns `None`.
    fn allows_search_index(&self) -> bool {
        false
    }

    /// Returns whether a location is on the map, and so a valid target.
    fn contains(&self, _location: Location) -> bool {
        true
    }

    /// Returns whether the game has disabled an actor for now. It then takes no turn, its
    /// attributes do not drift, and orders from trees and to groups skip it.
    fn is_disabled(&self, _actor: ActorId) -> bool {
        false
    }

    /// Returns whether there is a line of sight between two places. This answers `ClearLine`, and
    /// decides what actors see and whether an item is within reach.
    fn is_line_clear(&self, _from: Location, _to: Location) -> bool {
        true
    }

    /// Returns the direction that an actor looks in. With `None`, it sees all around.
    fn facing(&self, _actor: ActorId) -> Option<Location> {
        None
    }

    /// Returns the map, such as the host's navigator. With `None`, the ground is open everywhere,
    /// and there are no routes or zones.
    fn map(&self) -> Option<&dyn WorldMap> {
        None
    }

    /// Answers `PathLength`. The default asks the map, or else measures the straight line.
    fn path_length(&self, from: Extent, to: Extent) -> Option<f64> {
        self.map().map_or(Some(from.distance(to)), |map| map.path_length(from, to))
    }

    /// Returns whether a worker could walk to an item. `Stock` ignores unreachable items.
    fn has_path(&self, _worker: ActorId, _item: ActorId) -> bool {
        true
    }

    /// Returns the relation of `target` to `unit`. By default, their teams decide.
    fn relation(&self, _unit: ActorId, _target: ActorId) -> Option<Relation> {
        None
    }

    /// Returns a place for a member of a formation around `center`, as near `wanted` as possible.
    /// `taken` holds the places given to the members before it.
    fn formation_place(
        &self,
        wanted: Location,
        _center: Location,
        _taken: &[Location],
    ) -> Location {
        wanted
    }

    /// Creates a new actor: for the `spawn` action, what an object becomes, or the part of a stack
    /// that is picked up. The runtime adds the actor, whose id must never have been used. `None`
    /// fails the action, and [`Self::removed`] is called for each actor that it had already made.
    fn spawn(&mut self, _pack: &Pack, _kind: KindIndex, _at: Location) -> Option<ActorId> {
        None
    }

    /// Moves the units off a site. The building that an order has placed there is spawned next.
    fn vacate(&mut self, _site: Extent) {}

    /// Returns the count and the holder, if the actor is a stack of items. Give a stack to each
    /// actor that the game adds whose kind has a [`stack_limit`](super::KindInfo::stack_limit).
    fn stack(&self, _actor: ActorId) -> Option<Stack> {
        None
    }

    /// Stores a stack's count, which is above zero, and its holder. A stack is wherever its holder
    /// is, and one that loses its holder lands there.
    fn set_stack(&mut self, _actor: ActorId, _stack: Stack) {}

    /// Returns the stacks that an actor carries or stores.
    fn contents(&self, _holder: ActorId) -> &[ActorId] {
        &[]
    }

    /// The runtime calls this once an actor has been removed and its actions have stopped.
    fn removed(&mut self, _actor: ActorId) {}

    /// Returns whether the game implements the declared action or condition with this id, or
    /// `use_ability`. If not, the runtime runs the stand-in.
    fn implements(&self, _id: &str) -> bool {
        false
    }

    /// Evaluates a declared condition that the game implements.
    fn condition(&self, _id: &str, _unit: Option<ActorId>, _arguments: Arguments<'_>) -> bool {
        false
    }

    /// Returns whether an ability is ready, in a game that implements `use_ability`.
    fn can_use(&self, _unit: ActorId, _ability: TagIndex) -> bool {
        true
    }

    /// Overrides a command's refusals. Return `None` to let them decide.
    fn obeys(&self, _question: &Question<'_>) -> Option<Obedience> {
        None
    }

    /// Overrides a command's check of its target. Return `None` to let the command decide.
    fn is_valid_target(&self, _question: &Question<'_>) -> Option<bool> {
        None
    }

    /// Returns whether the game does the work of this command, which runs no tree. If so, each of
    /// its orders starts a [`HostAction::Work`], and ends when that does.
    fn does_work_of(&self, _command: &str) -> bool {
        false
    }

    /// Returns an actor's name for a recording. With `None`, it goes by its kind and a number.
    fn actor_name(&self, _actor: ActorId) -> Option<&str> {
        None
    }

    /// An attached editor has pushed an edit, and the runtime is about to switch to this pack. Every
    /// index keeps its meaning, so only a host that keeps the pack itself needs this.
    fn pack_edited(&mut self, _pack: &Arc<Pack>) {}

    /// Tells the host that it will soon be asked about an actor, and perhaps to move it, so that it
    /// can begin to load that actor's data into the processor's cache. It must change nothing.
    fn prefetch(&self, _actor: ActorId, _may_move: bool) {}
}

/// What a host is asked to do for [`ActionContext::unit`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum HostAction<'a> {
    /// Walk to a goal, and succeed on arrival. With no path, get as near as possible and fail.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    MoveTo {
        /// The destination.
        goal: Goal,
        /// The straight distance that counts as arrived.
        within: f64,
    },
    /// Keep near an actor. Never succeed; fail if it is gone or out of reach.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Follow {
        /// The actor to follow.
        actor: ActorId,
        /// The distance to stay within.
        within: f64,
    },
    /// Run away. Succeed when far enough, and fail if cornered.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Flee {
        /// The actor or place to flee from.
        from: Goal,
        /// The distance at which the action succeeds.
        distance: f64,
    },
    /// Walk to one random spot.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Wander {
        /// The center of the area.
        around: Location,
        /// The radius of the area.
        radius: f64,
    },
    /// Turn at once.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Face {
        /// The direction to face, as a unit vector.
        direction: Location,
    },
    /// Rush in a straight line.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Dash {
        /// The direction to move in, as a unit vector.
        direction: Location,
        /// The distance to cover.
        distance: f64,
        /// The distance covered per second.
        speed: f64,
    },
    /// Make way for what an object becomes. On success the runtime replaces the object at once, so
    /// free its place then, and dig out any wall that it stands in. If there is no room for what it
    /// becomes, the object stays, and the action stops with [`ExitReason::Failed`]: undo both then.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Clear {
        /// The object to replace.
        object: ActorId,
        /// The result is a wall, so first wait until it would not cover or enclose anyone.
        will_block: bool,
    },
    /// Cast an ability, in a game that implements `use_ability`.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    UseAbility {
        /// The ability's tag.
        ability: TagIndex,
        /// The ability's target.
        target: Target,
    },
    /// An action that the project declares and the game implements.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Declared {
        /// The action's id.
        id: &'a str,
        /// The action's arguments.
        arguments: Arguments<'a>,
    },
    /// The work of a command that runs no tree. See [`Host::does_work_of`].
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Work {
        /// The command.
        command: CommandIndex,
        /// The order's target.
        target: Target,
    },
}

/// Why a move failed. See [`ActionContext::explain_failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum MoveFailure {
    /// Walls or buildings cut the goal off.
    NoPath,
    /// There is a way, but the unit's body does not fit through it.
    TooWide,
    /// This actor's body stayed in the way, and there was no way around.
    BlockedBy(ActorId),
    /// The unit's speed is zero, or it is a building.
    Immobile,
}

/// Items of one kind that lie or travel together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Stack {
    /// The number of items.
    pub count: u32,
    /// The unit, store or site that holds them. `None` is the ground.
    pub holder: Option<ActorId>,
}

impl Stack {
    /// Creates a stack of `count` items, on the ground or in a holder.
    pub fn new(count: u32, holder: Option<ActorId>) -> Self {
        Self { count, holder }
    }
}

/// A fixed place, or an actor that may move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Goal {
    /// The current position of this actor.
    Actor(ActorId),
    /// A fixed place.
    Location(Location),
}

impl Goal {
    /// Returns the goal's current position, or `None` for an actor that has none.
    pub fn location(self, host: &dyn Host) -> Option<Location> {
        match self {
            Self::Actor(actor) => host.position(actor),
            Self::Location(at) => Some(at),
        }
    }
}

/// The arguments of a declared action or condition, each of its declared type.
#[derive(Clone, Copy, Debug)]
pub struct Arguments<'a> {
    pub(super) declared: &'a Action,
    pub(super) values: &'a [Option<Value>],
}

impl<'a> Arguments<'a> {
    /// Returns the value of an argument, unless it is optional and was left out.
    pub fn get(&self, name: &str) -> Option<&'a Value> {
        self.values.get(self.declared.arguments.get_index_of(name)?)?.as_ref()
    }

    /// Returns the value of an argument that takes a number.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.as_number()
    }

    /// Returns the value of an argument that takes text.
    pub fn text(&self, name: &str) -> Option<&'a Text> {
        self.get(name)?.as_text()
    }

    /// Returns the name and value of each argument that has a value, in declared order.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        let named = self.declared.arguments.names().zip(self.values);
        named.filter_map(|(name, value)| Some((name, value.as_ref()?)))
    }
}

/// The state of an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// Poll it again next tick.
    Running,
    /// It is done.
    Succeeded,
    /// It cannot be done.
    Failed,
}

impl Status {
    #[doc(hidden)]
    pub fn from_success(succeeded: bool) -> Self {
        if succeeded { Self::Succeeded } else { Self::Failed }
    }
}

/// Why an action stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum ExitReason {
    /// It succeeded.
    Succeeded,
    /// It failed.
    Failed,
    /// Its state exited, or its node was halted.
    Interrupted,
    /// Its order succeeded before it had finished.
    OrderSucceeded,
    /// Its order failed before it had finished.
    OrderFailed,
    /// Its order was cancelled.
    Cancelled,
    /// Its order was pushed into the queue.
    Displaced,
    /// Its unit is being removed.
    Removed,
    /// Its command or tree changed with the pack.
    Reloaded,
}

/// The id of one started action. Use it as the key for the host's own state of that action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ActionHandle(#[doc(hidden)] pub u64);

/// The relation of a target to a unit. It becomes one of the `Relation` tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Relation {
    /// They are on the same side.
    Friendly,
    /// They are on different sides.
    Hostile,
    /// At least one of them has no side.
    Neutral,
}

impl Relation {
    pub(super) fn tag(self) -> TagIndex {
        match self {
            Self::Friendly => TagIndex::FRIENDLY,
            Self::Hostile => TagIndex::HOSTILE,
            Self::Neutral => TagIndex::NEUTRAL,
        }
    }
}

/// A unit's answer to an order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Obedience {
    /// The unit obeys.
    Obeys,
    /// The unit refuses, and says this text.
    Refuses(Text),
}

/// An order that a host is asked about.
pub struct Question<'a> {
    pub(super) pack: &'a Pack,
    pub(super) facts: &'a Facts,
    pub(super) unit: ActorId,
    pub(super) order: &'a Order,
}

impl Question<'_> {
    /// Returns the running pack.
    pub fn pack(&self) -> &Pack {
        self.pack
    }

    /// Returns the unit that is given the order.
    pub fn unit(&self) -> ActorId {
        self.unit
    }

    /// Returns the order.
    pub fn order(&self) -> &Order {
        self.order
    }

    /// Returns whether an actor has a tag or one of its descendants.
    pub fn has_tag(&self, actor: ActorId, tag: TagIndex) -> bool {
        self.facts.has_tag(actor, tag)
    }
}
