//! What the runtime decided and on what grounds, as a probe notes it.

use super::{
    ActorId, AttributeIndex, CommandIndex, KindIndex, NodeRef, OffendingTag, OrderId, Reason,
    TagIndex, Tick, Value,
};

use crate::model::TreeKind;

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub tick: Tick,
    pub actor: ActorId,
    /// A default command, a brain and a leader's answer have none.
    pub order: Option<OrderId>,
    pub site: Site,
    pub ruling: Ruling,
    /// Of the site's condition or value, or of each of an action's arguments.
    pub readings: Vec<Reading>,
}

/// The field that a decision went by.
#[derive(Clone, Debug, PartialEq)]
pub enum Site {
    Command(CommandIndex, Clause),
    Node(NodeRef, Facet),
    /// One of the effects of a kind's ability. Its readings end with that of its condition.
    Effect {
        kind: KindIndex,
        ability: TagIndex,
        position: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clause {
    Requires,
    Need(usize),
    Refusal(usize),
    Target,
    ValidTarget,
    SucceedsWhen,
    FailsWhen,
    OutlivesTarget,
    StartAction(usize),
    Runs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Facet {
    /// The node as a whole.
    Itself,
    /// A state's condition for entering, or the condition of a behavior node.
    Condition,
    Utility,
    /// A link counts as the last.
    Action(usize),
    /// One of the whole tree's, which the root stands for.
    GlobalAction(usize),
    /// By its position as authored.
    Transition(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    Holds(bool),
    Scored,
    Entered,
    /// Whether it succeeded.
    Finished(bool),
    /// It was left before it finished.
    Halted,
    Passage(Passage),
    Fault(Failure),
}

/// What came of a transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    Taken,
    /// It has passed, and is due at this tick.
    Delayed(Tick),
    /// Its condition does not hold.
    Barred,
    NoEvent,
    /// Its state completed the other way.
    OtherResult,
    /// No state at its destination can be entered.
    Unselectable,
    /// Another was taken first.
    Outranked,
}

/// Why something failed.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// It has an error.
    Broken,
    NoValue,
    /// The host gave up on it.
    Host,
    /// The result of a declared action's stand-in does not hold.
    StandIn,
    /// The tree or the command that it ran failed.
    Inner,
    /// The command that it would run was turned down.
    Rejected(Reason),
    NoSuchAbility,
    CannotPay {
        attribute: AttributeIndex,
        cost: f64,
        held: f64,
    },
    /// The ability's cooldown tag, or none for a cooldown node.
    CoolingDown(Option<TagIndex>),
    Gone,
    OutOfReach,
    NoRoom,
    TooFew,
    NoMaterial,
    TimedOut,
    /// A decorator made a failure of a success.
    Overruled,
    /// No way from the root to a leaf can be entered.
    NoState,
    /// The target is missing, gone or off the map.
    UnfitTarget,
    Unmet(Vec<OffendingTag>),
    Template,
    TakesNoOrders,
    NoReceiver(TreeKind),
}

/// What an expression and each of its parts came to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub found: Found,
    /// Its first children. Those that are worked out for each of many actors are left out.
    pub parts: Vec<Reading>,
    /// For the tag of an ability that was not ready: why.
    pub hindrance: Option<Failure>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Found {
    /// The answer was settled without it.
    #[default]
    Unread,
    Nothing,
    Value(Value),
}
