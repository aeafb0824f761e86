//! The decisions that a probe records for the debugger, with the values behind them.

use super::{
    ActorId, AttributeIndex, CommandIndex, KindIndex, NodeRef, OffendingTag, OrderId, Reason,
    TagIndex, Tick, Value,
};

use crate::model::TreeKind;

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub tick: Tick,
    pub actor: ActorId,
    /// This is `None` for a default command, a brain, or a leader's answer for its group.
    pub order: Option<OrderId>,
    pub site: Site,
    pub ruling: Ruling,
    /// The trace of the site's condition or value, or one for each of an action's arguments.
    pub readings: Vec<Reading>,
}

/// The authored field on which a decision was based.
#[derive(Clone, Debug, PartialEq)]
pub enum Site {
    Command(CommandIndex, Clause),
    Node(NodeRef, Facet),
    /// An effect of a kind's ability. The trace of its condition comes last.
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
    Itself,
    /// A state's enter condition, or the condition of a behavior node.
    Condition,
    Utility,
    /// A link counts as the last action.
    Action(usize),
    /// A global action of the tree. It is recorded on the root.
    GlobalAction(usize),
    /// The index is the transition's position as authored.
    Transition(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    Holds(bool),
    Scored,
    Entered,
    /// The flag is `true` for a success.
    Finished(bool),
    /// It was left before it finished.
    Halted,
    Passage(Passage),
    Fault(Failure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    Taken,
    /// The transition has triggered, and its delay ends at this tick.
    Delayed(Tick),
    Barred,
    NoEvent,
    /// The state failed and the transition needs a success, or the reverse.
    OtherResult,
    Unselectable,
    /// Another transition was taken first.
    Outranked,
}

/// Why something failed.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    Broken,
    NoValue,
    Host,
    StandIn,
    Inner,
    /// The command that the action would run was rejected.
    Rejected(Reason),
    NoSuchAbility,
    CannotPay {
        attribute: AttributeIndex,
        cost: f64,
        held: f64,
    },
    /// This holds the ability's cooldown tag, or `None` for a Cooldown node.
    CoolingDown(Option<TagIndex>),
    Gone,
    OutOfReach,
    NoRoom,
    TooFew,
    NoMaterial,
    TimedOut,
    Overruled,
    /// No path from the root to a leaf can be entered.
    NoState,
    /// The target is missing, gone or off the map.
    UnfitTarget,
    Unmet(Vec<OffendingTag>),
    Template,
    TakesNoOrders,
    NoReceiver(TreeKind),
}

/// The values that an expression and its operands evaluated to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub found: Found,
    /// The leading operands. Those that are evaluated once per actor are left out.
    pub parts: Vec<Reading>,
    /// The reason why the ability that this expression names was not ready.
    pub hindrance: Option<Failure>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Found {
    #[default]
    Unread,
    Nothing,
    Value(Value),
}
