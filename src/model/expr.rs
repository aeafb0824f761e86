//! Values and conditions. They are one kind of data: a condition is a value of type `Bool`.

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::{
    ActionId, ActorName, CommandId, KindId, Real, Table, Tag, TaskTypeId, Type, is_default,
};

/// What the checker, the menus and the sentences need to know of an [`Operator`].
pub struct Signature {
    pub label: &'static str,
    /// Words with `{0}`, `{1}`… where the operands go.
    pub sentence: &'static str,
    pub operands: &'static [Type],
    pub result: Type,
}

/// Declares [`Expr`] from its variants that hold data of their own, and from operators, whose
/// variants hold only operands. A new operator is a line here and an arm in the evaluator.
macro_rules! expressions {
    (
        data { $($data:tt)* }
        readings { $($reading:ident -> $reads:ident, $reading_label:literal;)* }
        operators {
            $($op:ident($($arg:ident: $ty:ident),+) -> $result:ident, $label:literal, $sentence:literal;)*
        }
    ) => {
        /// A value or a condition.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub enum Expr {
            $($data)*
            $($reading,)*
            $($op($(expressions!(@operand $arg)),+),)*
        }

        /// An expression whose meaning follows from its operands alone.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operator { $($reading,)* $($op,)* }

        impl Operator {
            pub const ALL: &[Self] = &[$(Self::$reading,)* $(Self::$op,)*];

            pub fn signature(self) -> Signature {
                match self {
                    $(Self::$reading => Signature {
                        label: $reading_label,
                        sentence: $reading_label,
                        operands: &[],
                        result: Type::$reads,
                    },)*
                    $(Self::$op => Signature {
                        label: $label,
                        sentence: $sentence,
                        operands: &[$(Type::$ty),+],
                        result: Type::$result,
                    },)*
                }
            }

            /// The operator with a starting value for each operand.
            pub fn starter(self) -> Expr {
                match self {
                    $(Self::$reading => Expr::$reading,)*
                    $(Self::$op => Expr::$op($(Box::new(Type::$ty.starter())),+),)*
                }
            }
        }

        impl Expr {
            pub fn operator(&self) -> Option<Operator> {
                match self {
                    $(Self::$reading => Some(Operator::$reading),)*
                    $(Self::$op(..) => Some(Operator::$op),)*
                    _ => None,
                }
            }

            fn operands(&self) -> Vec<&Self> {
                match self {
                    $(Self::$op($($arg),+) => vec![$($arg),+],)*
                    _ => Vec::new(),
                }
            }

            fn operands_mut(&mut self) -> Vec<&mut Self> {
                match self {
                    $(Self::$op($($arg),+) => vec![$($arg),+],)*
                    _ => Vec::new(),
                }
            }
        }
    };
    (@operand $arg:ident) => { Box<Expr> };
}

expressions! {
    data {
        #[default]
        Always,
        Never,
        Number(Real),
        Text(String),
        Tag(Tag),
        Location(Real, Real, #[serde(default, skip_serializing_if = "is_default")] Real),
        Direction(Real, Real, #[serde(default, skip_serializing_if = "is_default")] Real),
        Nobody,
        /// An actor of a scenario, by name. Only that scenario can use it.
        Actor(ActorName),
        Command(CommandId),
        Kind(KindId),
        TaskType(TaskTypeId),
        /// A variable, a parameter or an argument.
        Var(String),
        Attribute(Box<Expr>, String),
        Blackboard(Box<Expr>, String),
        HasTag(Box<Expr>, Tag),
        Compare(Box<Expr>, Comparison, Box<Expr>),
        All(Vec<Expr>),
        Any(Vec<Expr>),
        Actors(Vec<Expr>),
        /// The actors within `radius` of a place, nearest first. `when` reads each as `Candidate`.
        Find {
            around: Box<Expr>,
            radius: Box<Expr>,
            #[serde(default, skip_serializing_if = "is_default")]
            has: Vec<Tag>,
            #[serde(default, skip_serializing_if = "is_default")]
            lacks: Vec<Tag>,
            #[serde(default, skip_serializing_if = "is_default")]
            when: Box<Expr>,
        },
        /// A condition that the project declares, with its arguments.
        Declared(ActionId, #[serde(default, skip_serializing_if = "is_default")] Table<Expr>),
        /// In a pack only: an entry in its table of deeply nested parts.
        Part(usize),
    }
    readings {
        Unit -> Actor, "Unit";
        Target -> Target, "Target";
        Issuer -> Actor, "Issuer";
        Candidate -> Actor, "Candidate";
        Material -> Actor, "Material";
        Destination -> Actor, "Destination";
        EventSource -> Actor, "Event source";
        EventTarget -> Actor, "Event target";
        EventMagnitude -> Number, "Event magnitude";
        OrderSucceeded -> Bool, "the order succeeded";
        OrderFailed -> Bool, "the order failed";
        OrderCancelled -> Bool, "the order was cancelled";
        OrderDisplaced -> Bool, "the order was displaced";
    }
    operators {
        Not(a: Bool) -> Bool, "Not", "not {0}";
        Chance(a: Number) -> Bool, "A chance comes up", "a chance of {0} comes up";
        Exists(a: Actor) -> Bool, "An actor exists", "{0} exists";
        IsIdle(a: Actor) -> Bool, "A unit is idle", "{0} is idle";
        IsDoing(a: Actor, b: Command) -> Bool, "A unit's current order is…", "{0} is doing {1}";
        IsKind(a: Actor, b: Kind) -> Bool, "An actor is of a kind", "{0} is a {1}";
        Same(a: Any, b: Any) -> Bool, "Two values are the same", "{0} is {1}";
        CanUse(a: Tag) -> Bool, "An ability is ready", "{0} is ready";
        ClearLine(a: Location, b: Location) -> Bool, "No wall is between two places", "no wall is between {0} and {1}";
        Negate(a: Number) -> Number, "Negative", "−{0}";
        Add(a: Number, b: Number) -> Number, "Add", "{0} + {1}";
        Subtract(a: Number, b: Number) -> Number, "Subtract", "{0} − {1}";
        Multiply(a: Number, b: Number) -> Number, "Multiply", "{0} × {1}";
        Divide(a: Number, b: Number) -> Number, "Divide", "{0} ÷ {1}";
        Min(a: Number, b: Number) -> Number, "Smaller of two", "smaller of {0} and {1}";
        Max(a: Number, b: Number) -> Number, "Larger of two", "larger of {0} and {1}";
        Clamp(a: Number, b: Number, c: Number) -> Number, "Clamp", "{0} kept from {1} to {2}";
        Random(a: Number, b: Number) -> Number, "Random number", "random from {0} to {1}";
        Distance(a: Location, b: Location) -> Number, "Distance", "distance from {0} to {1}";
        Count(a: Actors) -> Number, "Count actors", "number of {0}";
        Sum(a: Actors, b: Number) -> Number, "Sum over actors", "sum over {0} of {1}";
        Stock(a: Tag) -> Number, "Items that workers can use", "stock of {0}";
        Held(a: Actor, b: Tag) -> Number, "Items that an actor holds", "{1} held by {0}";
        Amount(a: Actor) -> Number, "Items in a stack", "amount of {0}";
        Cost(a: Tag, b: Attribute) -> Number, "Cost of an ability", "cost of {0} in {1}";
        Best(a: Actors, b: Number) -> Actor, "Best of actors", "best of {0} by {1}";
        First(a: Actors) -> Actor, "First of actors (the nearest found)", "first of {0}";
        Position(a: Actor) -> Location, "Position of an actor", "position of {0}";
        Offset(a: Location, b: Number, c: Number) -> Location, "Offset", "{0} moved by {1} , {2}";
        SquadOf(a: Actor) -> Actor, "Squad of an actor", "squad of {0}";
        TeamOf(a: Actor) -> Actor, "Team of an actor", "team of {0}";
        LeaderOf(a: Actor) -> Actor, "Leader of a group", "leader of {0}";
        Members(a: Actor) -> Actors, "Members of a group", "members of {0}";
        IssuerOf(a: Actor) -> Actor, "Who gave a unit's order", "issuer of the order of {0}";
        TargetOf(a: Actor) -> Actor, "The actor a unit's order aims at", "target of {0}";
    }
}

impl Expr {
    pub fn number(value: f64) -> Self {
        Self::Number(Real::new(value))
    }

    /// The expressions directly inside this one.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Attribute(actor, _) | Self::Blackboard(actor, _) | Self::HasTag(actor, _) => {
                vec![actor]
            }
            Self::Compare(left, _, right) => vec![left, right],
            Self::All(items) | Self::Any(items) | Self::Actors(items) => items.iter().collect(),
            Self::Find { around, radius, when, .. } => vec![around, radius, when],
            Self::Declared(_, with) => with.values().collect(),
            _ => self.operands(),
        }
    }

    /// The same as [`Self::children`], to change them.
    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Attribute(actor, _) | Self::Blackboard(actor, _) | Self::HasTag(actor, _) => {
                vec![actor]
            }
            Self::Compare(left, _, right) => vec![left, right],
            Self::All(items) | Self::Any(items) | Self::Actors(items) => items.iter_mut().collect(),
            Self::Find { around, radius, when, .. } => vec![around, radius, when],
            Self::Declared(_, with) => with.values_mut().collect(),
            _ => self.operands_mut(),
        }
    }

    /// Whether this expression, or one that it holds, passes `test`.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    /// Visits this expression and all that it holds, outermost first.
    pub fn visit_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        for child in self.children_mut() {
            child.visit_mut(visit);
        }
    }

    /// The type of the result. A variable's depends on its declaration, so it gives `Any`.
    pub fn result_type(&self) -> Type {
        match self {
            Self::Always | Self::Never | Self::HasTag(..) | Self::Compare(..) => Type::Bool,
            Self::All(_) | Self::Any(_) | Self::Declared(..) => Type::Bool,
            Self::Number(_) | Self::Attribute(..) => Type::Number,
            Self::Text(_) => Type::Text,
            Self::Tag(_) => Type::Tag,
            Self::Location(..) => Type::Location,
            Self::Direction(..) => Type::Direction,
            Self::Nobody | Self::Actor(_) => Type::Actor,
            Self::Actors(_) | Self::Find { .. } => Type::Actors,
            Self::Command(_) => Type::Command,
            Self::Kind(_) => Type::Kind,
            Self::TaskType(_) => Type::TaskType,
            _ => self.operator().map_or(Type::Any, |operator| operator.signature().result),
        }
    }
}

choice! {
    pub enum Comparison {
        /// Less than.
        Below = "<",
        /// Less than or equal to.
        AtMost = "≤",
        /// Equal to.
        Equal = "=",
        /// Not equal to.
        NotEqual = "≠",
        /// Greater than or equal to.
        AtLeast = "≥",
        /// Greater than.
        Above = ">",
    }
}

impl Comparison {
    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::Below => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::AtLeast => left >= right,
            Self::Above => left > right,
        }
    }
}
