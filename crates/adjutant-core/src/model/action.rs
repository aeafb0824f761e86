//! Actions: how one is declared, and how a tree or a command calls one.

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::{ActionId, Expr, Table, Type, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActionCall {
    pub action: ActionId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub with: Table<Expr>,
    /// Values for the parameters of the command that the action gives or runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: Table<Expr>,
    /// The variable that takes each output.
    #[serde(default, skip_serializing_if = "is_default")]
    pub into: Table<String>,
    /// An instant action is skipped unless this holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Expr,
    /// Whether the action's result is ignored when deciding if its state is complete.
    #[serde(default, skip_serializing_if = "is_default")]
    pub background: bool,
}

impl ActionCall {
    pub fn new<'a>(action: &str, with: impl IntoIterator<Item = (&'a str, Expr)>) -> Self {
        Self { action: action.into(), with: with.into_iter().collect(), ..Self::default() }
    }
}

/// An entry in the catalog: a built-in action, or an action or condition of the game's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Action {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub help: String,
    /// The template for a node's title, with `{argument}` where a value goes.
    #[serde(skip_serializing_if = "is_default")]
    pub summary: String,
    pub form: Form,
    #[serde(skip_serializing_if = "is_default")]
    pub role: Role,
    #[serde(skip_serializing_if = "is_default")]
    pub arguments: Table<Argument>,
    /// The values that it can write to variables, each with the value that its stand-in gives.
    #[serde(skip_serializing_if = "is_default")]
    pub outputs: Table<Expr>,
    #[serde(skip_serializing_if = "is_default")]
    pub stand_in: StandIn,
    #[serde(skip_serializing_if = "is_default")]
    pub notes: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argument {
    pub takes: Type,
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<Expr>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
}

impl Argument {
    pub fn is_required(&self) -> bool {
        self.default.is_none() && !self.optional
    }
}

/// What happens in place of a game's own action or condition where no host implements it.
/// It reads the arguments as variables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StandIn {
    /// How long a lasting action takes.
    #[serde(skip_serializing_if = "is_default")]
    pub seconds: Option<Expr>,
    /// Instant actions that run when the time is up.
    #[serde(skip_serializing_if = "is_default")]
    pub effects: Vec<ActionCall>,
    /// Whether the action succeeds, or the condition holds.
    #[serde(skip_serializing_if = "is_default")]
    pub result: Expr,
}

choice! {
    pub enum Form {
        /// An action that finishes at once.
        Instant = "Instant",
        /// An action that is started, polled each tick, and stopped.
        Lasting = "Lasting",
        /// A condition that the game evaluates.
        Condition = "Condition",
    }
}

choice! {
    /// Whether an action acts on the world or gives orders, which decides where it can be used.
    pub enum Role {
        /// It acts on the world. A brain cannot use it.
        Does = "Does",
        /// It gives or cancels orders. That is a brain's job.
        Decides = "Decides",
        /// Both brains and commands can use it.
        Neither = "Neither",
    }
}
