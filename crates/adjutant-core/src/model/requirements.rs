//! What must hold for a unit to take an order.

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::{Choice, Expr, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TagLists<T: Default + PartialEq> {
    #[serde(skip_serializing_if = "is_default")]
    pub unit_has: T,
    #[serde(skip_serializing_if = "is_default")]
    pub unit_lacks: T,
    #[serde(skip_serializing_if = "is_default")]
    pub target_has: T,
    #[serde(skip_serializing_if = "is_default")]
    pub target_lacks: T,
}

impl<T: Default + PartialEq> TagLists<T> {
    pub fn get(&self, list: TagList) -> &T {
        match list {
            TagList::UnitHas => &self.unit_has,
            TagList::UnitLacks => &self.unit_lacks,
            TagList::TargetHas => &self.target_has,
            TagList::TargetLacks => &self.target_lacks,
        }
    }

    pub fn get_mut(&mut self, list: TagList) -> &mut T {
        match list {
            TagList::UnitHas => &mut self.unit_has,
            TagList::UnitLacks => &mut self.unit_lacks,
            TagList::TargetHas => &mut self.target_has,
            TagList::TargetLacks => &mut self.target_lacks,
        }
    }
}

choice! {
    /// One of a command's four lists of required tags.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    pub enum TagList {
        /// The unit must have all of these.
        UnitHas = "Unit has",
        /// The unit must have none of these.
        UnitLacks = "Unit lacks",
        /// The target must have all of these.
        TargetHas = "Target has",
        /// The target must have none of these.
        TargetLacks = "Target lacks",
    }
}

#[doc(hidden)]
impl TagList {
    /// Returns the list's name in files and in the trace.
    pub fn field_name(self) -> &'static str {
        match self {
            Self::UnitHas => "unit_has",
            Self::UnitLacks => "unit_lacks",
            Self::TargetHas => "target_has",
            Self::TargetLacks => "target_lacks",
        }
    }

    /// Returns the label for an unmet requirement, such as "Unit lacks" for `UnitHas`.
    pub fn failure_label(self) -> &'static str {
        match self {
            Self::UnitHas => Self::UnitLacks.label(),
            Self::UnitLacks => Self::UnitHas.label(),
            Self::TargetHas => Self::TargetLacks.label(),
            Self::TargetLacks => Self::TargetHas.label(),
        }
    }

    pub fn is_for_target(self) -> bool {
        matches!(self, Self::TargetHas | Self::TargetLacks)
    }

    pub fn forbids_tags(self) -> bool {
        matches!(self, Self::UnitLacks | Self::TargetLacks)
    }
}

/// A condition for giving an order, and what to tell the player when it does not hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Need {
    pub that: Expr,
    #[serde(default)]
    pub reason: String,
    /// While it does not hold, the button is left off the card, and not greyed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hides: bool,
}

/// A condition under which a unit refuses an order, and what it then says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Refusal {
    pub when: Expr,
    #[serde(default)]
    pub says: String,
}
