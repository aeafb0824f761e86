//! The types of values.

use super::choice::choice;
use super::{Expr, Real};

choice! {
    pub enum Type {
        /// A finite number.
        Number = "number",
        /// A piece of text.
        Text = "text",
        /// A condition, which is true or false.
        Bool = "condition",
        /// A tag.
        Tag = "tag",
        /// A point on the map. An actor can be used for its position.
        Location = "location",
        /// A direction. A location or an actor can be used for the direction toward it.
        Direction = "direction",
        /// An actor, or nobody.
        Actor = "actor",
        /// Any number of actors.
        Actors = "list of actors",
        /// One of the project's commands.
        Command = "command",
        /// One of the project's actor kinds.
        Kind = "actor kind",
        /// One of the project's task types.
        TaskType = "task type",
        /// Whatever an order can aim at: an actor, a location or a direction.
        Target = "target",
        /// The name of an attribute, as text.
        Attribute = "attribute name",
        /// The name of a variable, as text.
        Variable = "variable name",
        /// The name of a blackboard entry, as text.
        Entry = "blackboard entry",
        /// The name of a map's route, as text.
        Route = "route name",
        /// The places that `BestPlace` chooses among. Actors can be used for their positions.
        Places = "set of places",
        /// Any value.
        Any = "value",
    }
}

impl Type {
    /// The types that a designer can give to a variable, a parameter or an argument.
    pub const DECLARABLE: [Self; 11] = [
        Self::Number,
        Self::Bool,
        Self::Text,
        Self::Tag,
        Self::Actor,
        Self::Actors,
        Self::Location,
        Self::Direction,
        Self::Command,
        Self::Kind,
        Self::TaskType,
    ];

    /// Returns whether a value of type `found` can be used where this type is expected.
    pub fn accepts(self, found: Self) -> bool {
        use Type::*;
        self == found
            || matches!(
                (self, found),
                (Any, _)
                    | (_, Any)
                    | (Actor | Actors | Location | Direction, Target)
                    | (Actors | Location | Direction | Target, Actor)
                    | (Direction | Target, Location)
                    | (Target, Direction)
                    | (Places, Location | Actor | Actors | Target)
                    | (Attribute | Variable | Entry | Route, Text)
            )
    }

    pub fn with_article(self) -> String {
        let label = super::Choice::label(self);
        format!("{} {label}", if label.starts_with('a') { "an" } else { "a" })
    }

    pub fn starter(self) -> Expr {
        match self {
            Self::Number | Self::Any => Expr::Number(Real::ONE),
            Self::Text | Self::Attribute | Self::Variable | Self::Entry | Self::Route => {
                Expr::Text(String::new())
            }
            Self::Places => Expr::Area(Box::new(Expr::Unit), Box::new(Expr::number(6.0))),
            Self::Bool => Expr::Always,
            Self::Tag => Expr::Tag(super::Tag::default()),
            Self::Location | Self::Direction | Self::Target => Expr::Target,
            Self::Actor | Self::Actors => Expr::Unit,
            Self::Command => Expr::Command(super::CommandId::default()),
            Self::Kind => Expr::Kind(super::KindId::default()),
            Self::TaskType => Expr::TaskType(super::TaskTypeId::default()),
        }
    }

    /// Returns a constant of exactly this type, which is how a variable declares its type.
    pub fn default_constant(self) -> Expr {
        match self {
            Self::Location => Expr::Location(Real::ZERO, Real::ZERO, Real::ZERO),
            Self::Direction => Expr::Direction(Real::ONE, Real::ZERO, Real::ZERO),
            Self::Actor | Self::Target => Expr::Nobody,
            Self::Actors => Expr::Actors(Vec::new()),
            _ => self.starter(),
        }
    }
}
