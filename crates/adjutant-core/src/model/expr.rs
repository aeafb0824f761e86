//! Values and conditions. They are one kind of data: a condition is a value of type `Bool`.

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::{
    ActionId, ActorName, CommandId, Curve, KindId, Real, Table, Tag, TaskTypeId, Type, is_default,
};

/// What the checker, the menus and the sentences need to know of an [`Operator`].
pub struct Signature {
    pub label: &'static str,
    /// The template for showing it as a sentence, with `{0}`, `{1}`… where the operands go.
    pub sentence: &'static str,
    pub operands: &'static [Type],
    pub result: Type,
    pub operand_names: &'static [&'static str],
    /// The explanation for the reference page, in Markdown.
    pub help: &'static str,
}

/// Declares [`Expr`] from its variants that hold data of their own, and from operators, whose
/// variants hold only operands. A new operator is a line here and an arm in the evaluator.
macro_rules! expressions {
    (
        data { $($data:tt)* }
        readings {
            $(
                $(#[doc = $reading_help:literal])+
                $reading:ident -> $reads:ident, $reading_label:literal;
            )*
        }
        operators {
            $(
                $(#[doc = $help:literal])+
                $op:ident($($arg:ident: $ty:ident),+) -> $result:ident,
                $label:literal, $sentence:literal;
            )*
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
                        operand_names: &[],
                        help: concat!($($reading_help),+).trim_start(),
                    },)*
                    $(Self::$op => Signature {
                        label: $label,
                        sentence: $sentence,
                        operands: &[$(Type::$ty),+],
                        result: Type::$result,
                        operand_names: &[$(stringify!($arg)),+],
                        help: concat!($($help),+).trim_start(),
                    },)*
                }
            }

            /// Returns the operator with a starting value for each operand.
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
        /// The place with the highest `score`. `when` and `score` read each as `Place`.
        BestPlace {
            among: Box<Expr>,
            #[serde(default, skip_serializing_if = "is_default")]
            when: Box<Expr>,
            score: Box<Expr>,
            /// Reserves the place, and leaves out those nearer than this to another unit's.
            #[serde(default, skip_serializing_if = "is_default")]
            apart: Option<Box<Expr>>,
        },
        /// The tiles of a map's zone that can be stood on.
        Zone(String),
        InZone(Box<Expr>, String),
        Curve(Box<Expr>, Curve),
        /// A condition that the project declares, with its arguments.
        Declared(ActionId, #[serde(default, skip_serializing_if = "is_default")] Table<Expr>),
        /// An index into a pack's table of deeply nested expressions. Projects cannot use it.
        Part(usize),
    }
    readings {
        /// The actor that runs the command or tree.
        Unit -> Actor, "Unit";
        /// What the order is aimed at: an actor, a location or a direction.
        Target -> Target, "Target";
        /// The actor that gave the order, or nobody if no actor did.
        Issuer -> Actor, "Issuer";
        /// The actor that is being considered. It can be used in the condition of `Find`, in
        /// `notices`, in the second operand of `Sum` and `Best`, and in the arguments of `change_attribute` and
        /// `set_attribute`.
        Candidate -> Actor, "Candidate";
        /// The place that is being judged, in the condition and the score of `BestPlace`.
        Place -> Location, "Place";
        /// The stack of items that is reserved for the unit's task, or nobody if there is none.
        Material -> Actor, "Material";
        /// The site or store that the unit's reserved items go to, or nobody if there is none.
        Destination -> Actor, "Destination";
        /// The actor that sent the last event that a transition received, or nobody.
        EventSource -> Actor, "Event source";
        /// The actor that the last received event is about, or nobody.
        EventTarget -> Actor, "Event target";
        /// The number that came with the last received event. It is 0 before any event.
        EventMagnitude -> Number, "Event magnitude";
        /// The place that came with the last received event, such as where a noise was made. It has
        /// no value if none did.
        EventPlace -> Location, "Event place";
        /// The seconds since the run began.
        Time -> Number, "Time";
        /// True in a command's `on_end` actions if the order succeeded.
        OrderSucceeded -> Bool, "the order succeeded";
        /// True in a command's `on_end` actions if the order failed.
        OrderFailed -> Bool, "the order failed";
        /// True in a command's `on_end` actions if the order was cancelled.
        OrderCancelled -> Bool, "the order was cancelled";
        /// True in a command's `on_end` actions if another order was inserted in front of this one.
        OrderDisplaced -> Bool, "the order was displaced";
    }
    operators {
        /// True if `condition` is not true. A comparison with no value is false, so `Not` of it is
        /// true.
        Not(condition: Bool) -> Bool, "Not", "not {0}";
        /// True at random, with a `probability` from 0 (never) to 1 (always). Each evaluation draws
        /// a new random number, so a tick transition draws on every tick.
        Chance(probability: Number) -> Bool, "A chance comes up", "a chance of {0} comes up";
        /// True at random, so that it comes up within any one second with this `probability`. Use
        /// it in a condition that is evaluated on every tick, where `Chance` would depend on the
        /// tick rate.
        ChancePerSecond(probability: Number) -> Bool,
            "A chance per second comes up", "a chance of {0} per second comes up";
        /// True if `actor` is in the world. It is false for nobody and for a removed actor.
        Exists(actor: Actor) -> Bool, "An actor exists", "{0} exists";
        /// True if `unit` has no current order, and no order is about to reach it. It is false for
        /// nobody and for a removed actor.
        IsIdle(unit: Actor) -> Bool, "A unit is idle", "{0} is idle";
        /// True if the current order of `unit` is for `command`. An idle unit counts as doing its
        /// default command.
        IsDoing(unit: Actor, command: Command) -> Bool,
            "A unit's current order is…", "{0} is doing {1}";
        /// True if `actor` is of the actor kind `kind`. It is false for nobody.
        IsKind(actor: Actor, kind: Kind) -> Bool, "An actor is of a kind", "{0} is a {1}";
        /// True if `a` and `b`, which can be of any type, are equal. Nobody equals nobody, but the
        /// result is false if either has no value.
        Same(a: Any, b: Any) -> Bool, "Two values are the same", "{0} is {1}";
        /// True if the unit has the ability with this tag and can pay its cost, and the ability is
        /// not on cooldown. A game that implements `use_ability` gives the answer itself.
        CanUse(ability: Tag) -> Bool, "An ability is ready", "{0} is ready";
        /// True if there is a [line of sight](../guide/senses.md#lines-of-sight) between `from` and
        /// `to`: no opaque tile, and no actor that blocks, is in the way.
        ClearLine(from: Location, to: Location) -> Bool,
            "The line of sight is clear", "the line from {0} to {1} is clear";
        /// True if `place` is right behind a wall or an actor that blocks, as seen from `threat`: the
        /// line to `threat` enters one in under 1.5 tiles. A wall that can be seen over counts too.
        InCover(place: Location, threat: Location) -> Bool,
            "A place is in cover", "{0} is in cover from {1}";
        /// True if `actor` sees `other` now. A squad or a team sees what any member does.
        Sees(actor: Actor, other: Actor) -> Bool, "An actor sees another", "{0} sees {1}";
        /// True if the body of `actor` touches the body of `other`, or the tiles that `other` blocks.
        /// A unit can get no nearer than that, however short its reach is.
        Touches(actor: Actor, other: Actor) -> Bool, "Two actors touch", "{0} touches {1}";
        /// The value with its sign reversed.
        Negate(value: Number) -> Number, "Negative", "−{0}";
        /// The sum of `a` and `b`.
        Add(a: Number, b: Number) -> Number, "Add", "{0} + {1}";
        /// The result of subtracting `b` from `a`.
        Subtract(a: Number, b: Number) -> Number, "Subtract", "{0} − {1}";
        /// The product of `a` and `b`.
        Multiply(a: Number, b: Number) -> Number, "Multiply", "{0} × {1}";
        /// The result of dividing `a` by `b`. It has no value if `b` is 0.
        Divide(a: Number, b: Number) -> Number, "Divide", "{0} ÷ {1}";
        /// What is left of `a` after dividing it by `b`. It has the sign of `b`, so `Time` runs from
        /// 0 up to `b` again and again. It has no value if `b` is 0.
        Remainder(a: Number, b: Number) -> Number, "Remainder", "{0} % {1}";
        /// The number `then` if `condition` is true, and `otherwise` if it is not. The other one is
        /// not evaluated.
        If(condition: Bool, then: Number, otherwise: Number) -> Number,
            "If a condition holds", "{1} if {0}, else {2}";
        /// The smaller of `a` and `b`.
        Min(a: Number, b: Number) -> Number, "Smaller of two", "smaller of {0} and {1}";
        /// The larger of `a` and `b`.
        Max(a: Number, b: Number) -> Number, "Larger of two", "larger of {0} and {1}";
        /// The value, limited to the range from `low` to `high`. If `low` is greater than `high`,
        /// the result is `high`.
        Clamp(value: Number, low: Number, high: Number) -> Number,
            "Clamp", "{0} kept from {1} to {2}";
        /// The value without its sign.
        Abs(value: Number) -> Number, "Absolute value", "absolute value of {0}";
        /// The result of raising `base` to the power `exponent`. An exponent of 0.5 gives the square
        /// root. It has no value if the result is not a real number.
        Power(base: Number, exponent: Number) -> Number, "Power", "{0} ^ {1}";
        /// The nearest whole number. A half is rounded away from zero.
        Round(value: Number) -> Number, "Round", "{0} rounded";
        /// The largest whole number that is not above the value.
        Floor(value: Number) -> Number, "Round down", "{0} rounded down";
        /// The smallest whole number that is not below the value.
        Ceil(value: Number) -> Number, "Round up", "{0} rounded up";
        /// The angle between two directions on the ground, in degrees from 0 to 180.
        Angle(a: Direction, b: Direction) -> Number,
            "Angle between directions", "angle between {0} and {1}";
        /// A random number between `low` and `high`, which need not be whole. Each evaluation draws
        /// a new one from the seeded random number generator.
        Random(low: Number, high: Number) -> Number, "Random number", "random from {0} to {1}";
        /// The straight-line distance between `from` and `to`, in tiles. Walls are ignored. It has
        /// no value if either is nobody, or an actor with no position.
        Distance(from: Location, to: Location) -> Number, "Distance", "distance from {0} to {1}";
        /// The length of the shortest walk from tile to tile, with the terrain's costs, as the task
        /// board measures it. It has no value if there is no way.
        PathLength(from: Location, to: Location) -> Number,
            "Length of the walk", "walk from {0} to {1}";
        /// The seconds since `actor` last saw or heard `other`. It is 0 while it sees the other, and
        /// has no value once it has forgotten.
        SinceSensed(actor: Actor, other: Actor) -> Number,
            "Seconds since last sensed", "seconds since {0} sensed {1}";
        /// The number of actors in the list, not counting removed ones. It is 0 for an empty list.
        Count(actors: Actors) -> Number, "Count actors", "number of {0}";
        /// The total of `value`, which is evaluated for each of `actors` as `Candidate`. It is 0
        /// for an empty list, and has no value if `value` has none for any one of them.
        Sum(actors: Actors, value: Number) -> Number, "Sum over actors", "sum over {0} of {1}";
        /// The number of items with `tag` that workers can use, including carried and stored ones.
        /// It leaves out items that are forbidden or delivered to a site and, if there are living
        /// workers, items that none of them can reach.
        Stock(tag: Tag) -> Number, "Items that workers can use", "stock of {0}";
        /// The number of items with `tag` that `actor` carries or stores. It has no value for
        /// nobody.
        Held(actor: Actor, tag: Tag) -> Number, "Items that an actor holds", "{1} held by {0}";
        /// The number of items in `stack`. It has no value if that actor is not a stack of items.
        Amount(stack: Actor) -> Number, "Items in a stack", "amount of {0}";
        /// How much of `attribute` the unit pays to use `ability`. It is 0 if the ability costs
        /// none of that attribute, and has no value if the unit's kind does not have the ability.
        Cost(ability: Tag, attribute: Attribute) -> Number,
            "Cost of an ability", "cost of {0} in {1}";
        /// The one of `actors` with the highest `score`, which is evaluated for each as
        /// `Candidate`. The first wins a tie, and an actor whose score has no value is skipped. It
        /// is nobody if no actor is left.
        Best(actors: Actors, score: Number) -> Actor, "Best of actors", "best of {0} by {1}";
        /// The first actor in the list, or nobody if the list is empty. `Find` lists the nearest
        /// actor first.
        First(actors: Actors) -> Actor, "First of actors (the nearest found)", "first of {0}";
        /// The current location of `actor`. A squad or team is where its leader is. It has no value
        /// for nobody, or for an actor with no position.
        Position(actor: Actor) -> Location, "Position of an actor", "position of {0}";
        /// The location, moved `x` tiles to the right and `y` tiles down the map.
        Offset(location: Location, x: Number, y: Number) -> Location,
            "Offset", "{0} moved by {1} , {2}";
        /// Where `actor` last saw or heard `other`. It does not follow an actor that is out of
        /// sight, and has no value once `actor` has forgotten.
        LastKnown(actor: Actor, other: Actor) -> Location,
            "Last known place", "where {0} last sensed {1}";
        /// The direction that `actor` looks in.
        Facing(actor: Actor) -> Direction, "Facing of an actor", "facing of {0}";
        /// The direction from one place to another. It has no value if they are the same.
        Toward(from: Location, to: Location) -> Direction,
            "Direction between places", "direction from {0} to {1}";
        /// The actors that `actor` sees now, nearest first. For a squad or a team, it has those that
        /// any member sees.
        Seen(actor: Actor) -> Actors, "Actors in sight", "actors seen by {0}";
        /// The actors that `actor` notices, and sees or remembers, with the nearest last known place
        /// first. For a squad or a team, it has those that any member knows.
        Known(actor: Actor) -> Actors, "Actors seen or remembered", "actors known to {0}";
        /// The centers of the tiles within `radius` of `center` that can be stood on.
        Area(center: Location, radius: Number) -> Places,
            "Tiles around a place", "tiles within {1} of {0}";
        /// `count` points on a circle, starting on the right, without those in walls.
        Ring(center: Location, radius: Number, count: Number) -> Places,
            "Points on a ring", "{2} points at {1} around {0}";
        /// The squad that `actor` belongs to, or nobody if it has none.
        SquadOf(actor: Actor) -> Actor, "Squad of an actor", "squad of {0}";
        /// The team that `actor` belongs to, or nobody if it has none.
        TeamOf(actor: Actor) -> Actor, "Team of an actor", "team of {0}";
        /// The leader of a squad or team. It is nobody if `group` is empty, or is not a group.
        LeaderOf(group: Actor) -> Actor, "Leader of a group", "leader of {0}";
        /// The members of a squad or team, with the leader first. The list is empty if `group` is
        /// not a group.
        Members(group: Actor) -> Actors, "Members of a group", "members of {0}";
        /// The actor that gave `unit` its current order. It is nobody if the unit is idle, or if no
        /// actor gave the order.
        IssuerOf(unit: Actor) -> Actor, "Who gave a unit's order", "issuer of the order of {0}";
        /// The actor that the current order of `unit` is aimed at. It is nobody if the unit is
        /// idle, or if the order is not aimed at an actor.
        TargetOf(unit: Actor) -> Actor, "The actor a unit's order aims at", "target of {0}";
    }
}

impl Expr {
    pub fn number(value: f64) -> Self {
        Self::Number(Real::new(value))
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Attribute(actor, _) | Self::Blackboard(actor, _) | Self::HasTag(actor, _) => {
                vec![actor]
            }
            Self::Compare(left, _, right) => vec![left, right],
            Self::All(items) | Self::Any(items) | Self::Actors(items) => items.iter().collect(),
            Self::Find { around, radius, when, .. } => vec![around, radius, when],
            Self::BestPlace { among, when, score, apart } => {
                [among, when, score].into_iter().chain(apart).map(|it| &**it).collect()
            }
            Self::InZone(operand, _) | Self::Curve(operand, _) => vec![operand],
            Self::Declared(_, with) => with.values().collect(),
            _ => self.operands(),
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Attribute(actor, _) | Self::Blackboard(actor, _) | Self::HasTag(actor, _) => {
                vec![actor]
            }
            Self::Compare(left, _, right) => vec![left, right],
            Self::All(items) | Self::Any(items) | Self::Actors(items) => items.iter_mut().collect(),
            Self::Find { around, radius, when, .. } => vec![around, radius, when],
            Self::BestPlace { among, when, score, apart } => {
                [among, when, score].into_iter().chain(apart).map(|it| &mut **it).collect()
            }
            Self::InZone(operand, _) | Self::Curve(operand, _) => vec![operand],
            Self::Declared(_, with) => with.values_mut().collect(),
            _ => self.operands_mut(),
        }
    }

    /// Returns whether this expression, or any nested in it, passes `test`.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    /// Visits this expression and all nested ones, outermost first.
    pub fn visit_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        for child in self.children_mut() {
            child.visit_mut(visit);
        }
    }

    /// Returns the result's type. A variable gives `Any`, since only its declaration has its type.
    pub fn result_type(&self) -> Type {
        match self {
            Self::Always | Self::Never | Self::HasTag(..) | Self::Compare(..) => Type::Bool,
            Self::All(_) | Self::Any(_) | Self::Declared(..) | Self::InZone(..) => Type::Bool,
            Self::Number(_) | Self::Attribute(..) | Self::Curve(..) => Type::Number,
            Self::Text(_) => Type::Text,
            Self::Tag(_) => Type::Tag,
            Self::Location(..) | Self::BestPlace { .. } => Type::Location,
            Self::Zone(_) => Type::Places,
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
