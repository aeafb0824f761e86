//! The world that the runtime acts on.

use serde::{Deserialize, Serialize};

use super::facts::Facts;
use super::{
    ActionContext, ActorId, AttributeIndex, CommandIndex, KindIndex, Order, Pack, TagIndex, Target,
    Text, Value,
};
use crate::model::{Action, Location};

/// A game's side of the runtime: positions, attributes, searches and movement.
///
/// The runtime owns queues, trees, tags, squads and the dice. For runs to repeat, a host must
/// give the same answers to the same calls.
pub trait Host {
    /// Where an actor is. A bodiless one is nowhere.
    fn position(&self, actor: ActorId) -> Option<Location>;

    /// An actor's attribute, or `None` to use its kind's or the pack's default.
    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64>;

    /// Stores an attribute. The value is finite.
    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64);

    /// Begins an action. Whatever it returns, [`Self::stop_action`] follows exactly once.
    fn start_action(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status;

    /// Moves a running action on by one tick.
    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status;

    /// Ends an action, finished or not.
    fn stop_action(&mut self, cx: &mut ActionContext<'_>, reason: ExitReason);

    /// Adds to `found` the actors within `radius` of `center`, in any order. Others, and repeats, do no
    /// harm. Returning `false`, as the default does, has the runtime look at every actor.
    fn find_actors(&self, _center: Location, _radius: f64, _found: &mut Vec<ActorId>) -> bool {
        false
    }

    /// Whether a location is on the map, and so a valid target.
    fn contains(&self, _location: Location) -> bool {
        true
    }

    /// Whether the game has switched an actor off for now. It then takes no turn, its attributes do
    /// not drift, and orders from trees and to groups pass it over.
    fn is_disabled(&self, _actor: ActorId) -> bool {
        false
    }

    /// Whether no wall stands between two places. It answers `ClearLine`, and says whether an item
    /// is within reach.
    fn is_line_clear(&self, _from: Location, _to: Location) -> bool {
        true
    }

    /// Whether a worker could walk to an item. `Stock` leaves out what none can.
    fn has_path(&self, _worker: ActorId, _item: ActorId) -> bool {
        true
    }

    /// How `target` stands to `unit`. By default, their teams decide.
    fn relation(&self, _unit: ActorId, _target: ActorId) -> Option<Relation> {
        None
    }

    /// Where a member of a formation around `center` can stand, as near `wanted` as may be.
    /// `taken` holds the places given to the members before it.
    fn formation_place(
        &self,
        wanted: Location,
        _center: Location,
        _taken: &[Location],
    ) -> Location {
        wanted
    }

    /// Makes a body for a new actor: for the `spawn` action, what an object becomes, or the part of a
    /// stack that is picked up. The runtime adds the actor, whose id must never have been used.
    /// `None` fails the action, and [`Self::removed`] is called for all that it had made so far.
    fn spawn(&mut self, _pack: &Pack, _kind: KindIndex, _at: Location) -> Option<ActorId> {
        None
    }

    /// How many items an actor is, and what holds them, if it is a stack of items. Give one to each
    /// actor that the game adds whose kind has a [`stack_limit`](super::KindInfo::stack_limit).
    fn stack(&self, _actor: ActorId) -> Option<Stack> {
        None
    }

    /// Stores a stack's count, which is above zero, and its holder. A stack is wherever its holder
    /// is, and one that loses its holder lands there.
    fn set_stack(&mut self, _actor: ActorId, _stack: Stack) {}

    /// The stacks that an actor carries or stores.
    fn contents(&self, _holder: ActorId) -> &[ActorId] {
        &[]
    }

    /// Called once an actor has left the runtime and its actions have stopped.
    fn removed(&mut self, _actor: ActorId) {}

    /// Whether the game implements the declared action or condition with this id, or
    /// `use_ability`. For the rest, the runtime plays the stand-in.
    fn implements(&self, _id: &str) -> bool {
        false
    }

    /// Answers a declared condition that the game implements.
    fn condition(&self, _id: &str, _unit: Option<ActorId>, _arguments: Arguments<'_>) -> bool {
        false
    }

    /// Whether an ability is ready, in a game that implements `use_ability`.
    fn can_use(&self, _unit: ActorId, _ability: TagIndex) -> bool {
        true
    }

    /// Overrides a command's refusals. `None` leaves it to them.
    fn obeys(&self, _question: &Question<'_>) -> Option<Obedience> {
        None
    }

    /// Overrides a command's check of its target. `None` leaves it to the command.
    fn is_valid_target(&self, _question: &Question<'_>) -> Option<bool> {
        None
    }

    /// Whether the game does the work of the command with this id, which runs no tree. If so,
    /// each of its orders starts a [`HostAction::Work`], and ends when that does.
    fn does_work_of(&self, _command: &str) -> bool {
        false
    }
}

/// What a host is asked to do for [`ActionContext::unit`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum HostAction<'a> {
    /// Walk. Succeed on arrival. If there is no way, go as near as can be, and fail.
    #[non_exhaustive]
    MoveTo {
        /// Where to.
        goal: Goal,
        /// The straight distance that counts as arrived.
        within: f64,
    },
    /// Keep near an actor. Never succeed; fail if it is gone or out of reach.
    #[non_exhaustive]
    Follow {
        /// Whom to follow.
        actor: ActorId,
        /// How near to keep.
        within: f64,
    },
    /// Run away. Succeed when far enough, and fail if cornered.
    #[non_exhaustive]
    Flee {
        /// What from.
        from: Goal,
        /// How far is far enough.
        distance: f64,
    },
    /// Walk to one random spot.
    #[non_exhaustive]
    Wander {
        /// The middle of the area.
        around: Location,
        /// The size of the area.
        radius: f64,
    },
    /// Turn at once.
    #[non_exhaustive]
    Face {
        /// Of length one.
        direction: Location,
    },
    /// Rush in a straight line.
    #[non_exhaustive]
    Dash {
        /// Of length one.
        direction: Location,
        /// How far.
        distance: f64,
        /// Distance a second.
        speed: f64,
    },
    /// Make way for what an object becomes. On success the runtime replaces the object at once, so
    /// free its place then, and dig out any wall that it stands in. If there is no room for what it
    /// becomes, the object stays, and the action stops with [`ExitReason::Failed`]: undo both then.
    #[non_exhaustive]
    Clear {
        /// What is to be replaced.
        object: ActorId,
        /// A wall will rise there, so first wait until it would cover or shut in nobody.
        will_block: bool,
    },
    /// Cast an ability, in a game that implements `use_ability`.
    #[non_exhaustive]
    UseAbility {
        /// Which.
        ability: TagIndex,
        /// At what.
        target: Target,
    },
    /// An action that the project declares and the game implements.
    #[non_exhaustive]
    Declared {
        /// Its id.
        id: &'a str,
        /// Its arguments.
        arguments: Arguments<'a>,
    },
    /// The work of a command that runs no tree. See [`Host::does_work_of`].
    #[non_exhaustive]
    Work {
        /// The command.
        command: CommandIndex,
        /// The order's target.
        target: Target,
    },
}

/// Items of one kind that lie or travel together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stack {
    /// How many.
    pub count: u32,
    /// The unit, store or site that holds them. `None` is the ground.
    pub holder: Option<ActorId>,
}

impl Stack {
    /// So many items, on the ground or in a holder.
    pub fn new(count: u32, holder: Option<ActorId>) -> Self {
        Self { count, holder }
    }
}

/// A fixed place, or an actor that may move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Goal {
    /// Wherever this actor is.
    Actor(ActorId),
    /// This place.
    Location(Location),
}

impl Goal {
    /// Where it is now, unless it is an actor that is nowhere.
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
    /// The value of an argument, unless it is optional and was left out.
    pub fn get(&self, name: &str) -> Option<&'a Value> {
        self.values.get(self.declared.arguments.get_index_of(name)?)?.as_ref()
    }

    /// The value of an argument that takes a number.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.as_number()
    }

    /// The value of an argument that takes text.
    pub fn text(&self, name: &str) -> Option<&'a Text> {
        self.get(name)?.as_text()
    }

    /// Each argument that has a value, with its name, as declared.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        let named = self.declared.arguments.names().zip(self.values);
        named.filter_map(|(name, value)| Some((name, value.as_ref()?)))
    }
}

/// How far an action has come.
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
    pub(crate) fn from_success(succeeded: bool) -> Self {
        if succeeded { Self::Succeeded } else { Self::Failed }
    }
}

/// Why an action stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ExitReason {
    /// It succeeded.
    Succeeded,
    /// It failed.
    Failed,
    /// Its tree moved on: its state exited, or its node was halted.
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

/// Tells one started action from all others. Key the host's own state for it by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ActionHandle(pub(super) u64);

/// How a target stands to a unit. It becomes one of the `Relation` tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// On the same side.
    Friendly,
    /// On another side.
    Hostile,
    /// Either has no side.
    Neutral,
}

/// A unit's answer to an order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Obedience {
    /// It will.
    Obeys,
    /// It will not, and says this.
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
    /// The pack that is running.
    pub fn pack(&self) -> &Pack {
        self.pack
    }

    /// Who is asked.
    pub fn unit(&self) -> ActorId {
        self.unit
    }

    /// What it is asked to do.
    pub fn order(&self) -> &Order {
        self.order
    }

    /// Whether an actor has a tag, or one under it.
    pub fn has_tag(&self, actor: ActorId, tag: TagIndex) -> bool {
        self.facts.has_tag(actor, tag)
    }
}
