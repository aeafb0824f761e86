//! What holds for a whole project.

use serde::{Deserialize, Serialize};

use super::{Expr, Real, ScenarioId, Table, is_default, whole};

/// The version of the project and pack formats that this build reads and writes.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Project", default, deny_unknown_fields)]
pub struct Settings {
    #[serde(deserialize_with = "whole")]
    pub format: u32,
    pub name: String,
    #[serde(deserialize_with = "whole")]
    pub ticks_per_second: u32,
    /// An issued order is vetted before the current one is cancelled, so a refusal changes nothing.
    pub check_before_cancel: bool,
    /// Every attribute that an actor may have, with its default.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Table<Real>,
    /// Every entry of an actor's blackboard, with the constant that it starts as.
    #[serde(skip_serializing_if = "is_default")]
    pub blackboard: Table<Expr>,
    pub colony: ColonySettings,
    /// The scenario that the editor plays first.
    #[serde(skip_serializing_if = "is_default")]
    pub opens_with: Option<ScenarioId>,
    #[serde(skip_serializing_if = "is_default")]
    pub notes: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FORMAT,
            name: String::new(),
            ticks_per_second: 30,
            check_before_cancel: false,
            attributes: Table::default(),
            blackboard: Table::default(),
            colony: ColonySettings::default(),
            opens_with: None,
            notes: String::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ColonySettings {
    /// The path distance, in tiles, at which a task's weight is halved.
    pub half_weight_distance: Real,
}

impl Default for ColonySettings {
    fn default() -> Self {
        Self { half_weight_distance: Real::new(20.0) }
    }
}
