//! The decisions that a probe records for the debugger, with the values behind them.

use super::{
    ActorId, AttributeIndex, CommandIndex, KindIndex, MoveFailure, NodeRef, OffendingTag, OrderId,
    Reason, TagIndex, Tick, Value,
};

use crate::model::{TargetType, TreeKind};

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub tick: Tick,
    pub actor: ActorId,
    /// This is `None` for a default command, a brain, or a leader's answer for its group.
    pub order: Option<OrderId>,
    pub site: Site,
    pub result: DecisionResult,
    /// The trace of the site's condition or value, or one for each of an action's arguments.
    pub traces: Vec<ExprTrace>,
}

/// The authored field on which a decision was based.
#[derive(Clone, Debug, PartialEq)]
pub enum Site {
    Command(CommandIndex, CommandField),
    Node(NodeRef, NodeField),
    /// An effect of a kind's ability. The trace of its condition comes last.
    Effect {
        kind: KindIndex,
        ability: TagIndex,
        position: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandField {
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
pub enum NodeField {
    WholeNode,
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
pub enum DecisionResult {
    Condition(bool),
    Scored,
    Entered,
    /// The flag is `true` for a success.
    Finished(bool),
    /// It was left before it finished.
    Halted,
    Transition(TransitionResult),
    Failed(Failure),
    /// The action changed an attribute or a tag.
    Changed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransitionResult {
    Taken,
    /// The transition has triggered, and its delay ends at this tick.
    Delayed(Tick),
    ConditionFalse,
    NoEvent,
    /// The state failed and the transition needs a success, or the reverse.
    WrongResult,
    NoEnterableState,
    /// Another transition was taken first.
    Superseded,
}

/// Why something failed.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    CompileError,
    NoValue,
    HostFailed,
    Move(MoveFailure),
    StandInFailed,
    InnerRunFailed,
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
    ActorGone,
    OutOfReach,
    NoRoom,
    TooFewItems,
    NoMaterial,
    TimedOut,
    ForcedByDecorator,
    /// No path from the root to a leaf can be entered.
    NoEnterableState,
    /// The order has no target of the type that its command aims at.
    NoTarget(TargetType),
    TargetGone,
    TargetOffMap,
    UnmetTags(Vec<OffendingTag>),
    Template,
    TakesNoOrders,
    NoReceiver(TreeKind),
    /// The unit has no route of its own, or the map has none of that name.
    NoSuchRoute,
    NoSuchZone,
    /// A `BestPlace` ruled out every place.
    NoPlace,
    OverLimit(Limit),
}

/// A limit that a computed value can exceed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Radius,
    Places,
    Points,
    Noises,
}

/// The values that an expression and its operands evaluated to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExprTrace {
    pub value: TracedValue,
    /// The leading operands. Those that are evaluated once per actor are left out.
    pub operands: Vec<ExprTrace>,
    /// Why the ability that this expression names was not ready, or why it gave no places.
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum TracedValue {
    #[default]
    NotEvaluated,
    NoValue,
    Value(Value),
}
