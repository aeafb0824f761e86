//! What a strategy game's buttons need: costs, switches and autocast.

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::{Expr, Real, Table, Tag, is_default};

/// What an order costs. With nothing in `pays`, it is free.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cost {
    /// The actor whose attributes pay, such as the unit's team.
    pub from: Expr,
    pub pays: Table<Expr>,
    /// The share of what was paid that comes back if the order does not succeed.
    pub refund: Real,
    #[serde(skip_serializing_if = "is_default")]
    pub paid: WhenPaid,
}

impl Default for Cost {
    fn default() -> Self {
        let (pays, paid) = Default::default();
        Self { from: Expr::Unit, pays, refund: Real::ONE, paid }
    }
}

choice! {
    pub enum WhenPaid {
        /// The cost is paid when the order is accepted, whether it starts or waits.
        WhenAccepted = "When accepted",
        /// The cost is paid when the order starts. One that cannot be paid for then is dropped.
        AtStart = "At the start",
    }
}

/// Makes an instant command a toggle or a stance. Without a tag, it is neither.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Switch {
    #[serde(skip_serializing_if = "is_default")]
    pub tag: Option<Tag>,
    /// The parent of the tags of the switches that this one turns off.
    #[serde(skip_serializing_if = "is_default")]
    pub among: Option<Tag>,
}

/// When a unit gives itself an order. With no field set, it never does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Autocast {
    /// What it aims at, if the command takes a target.
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<Expr>,
    #[serde(skip_serializing_if = "is_default")]
    pub when: Option<Expr>,
    /// Whether it is on until the player turns it off.
    #[serde(skip_serializing_if = "is_default")]
    pub on: Option<bool>,
}

impl Autocast {
    pub fn is_set(&self) -> bool {
        !is_default(self)
    }
}
