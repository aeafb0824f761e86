//! Project-wide settings.

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::{CommandId, Expr, Real, ScenarioId, Table, is_default, whole};

/// The version of the project format that this build reads and writes.
pub const FORMAT: u32 = 1;

const DEFAULT_SPEED_ATTRIBUTE: &str = "speed";
const DEFAULT_HEALTH_ATTRIBUTE: &str = "health";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Project", default, deny_unknown_fields)]
pub struct Settings {
    #[serde(deserialize_with = "whole")]
    pub format: u32,
    pub name: String,
    #[serde(deserialize_with = "whole")]
    pub ticks_per_second: u32,
    /// Whether an issued order is checked before the current one is cancelled, so that a refusal
    /// changes nothing.
    pub check_before_cancel: bool,
    /// Every attribute that an actor may have, with its default.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Table<Real>,
    /// The attribute that says how many tiles a unit walks in a second.
    #[serde(skip_serializing_if = "is_default_speed")]
    pub speed_attribute: String,
    /// The attribute that the map draws as a bar, and that presets damage and heal.
    #[serde(skip_serializing_if = "is_default_health")]
    pub health_attribute: String,
    /// Every entry of an actor's blackboard, with the constant that it starts as.
    #[serde(skip_serializing_if = "is_default")]
    pub blackboard: Table<Expr>,
    pub colony: ColonySettings,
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
            speed_attribute: DEFAULT_SPEED_ATTRIBUTE.to_owned(),
            health_attribute: DEFAULT_HEALTH_ATTRIBUTE.to_owned(),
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
    #[serde(skip_serializing_if = "is_default_refresh")]
    pub refresh_seconds: Real,
    /// How many times more a task must weigh for a free worker than for its holder before the free
    /// worker takes it over. `None` turns takeovers off.
    #[serde(skip_serializing_if = "is_default_margin")]
    pub takeover_margin: Option<Real>,
    #[serde(skip_serializing_if = "is_default")]
    pub supply: SupplyScheme,
    /// How many of its nearest sources a site offers, when it is supplied per source.
    #[serde(skip_serializing_if = "is_default_sources", deserialize_with = "whole")]
    pub sources_offered: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub haul: Hauling,
    /// The command that moves an idle worker out of a new wall's way. `None` means the first
    /// command that only walks.
    #[serde(skip_serializing_if = "is_default")]
    pub step_aside: Option<CommandId>,
    /// The tiles that searches may visit per tick. Past that, other workers choose in a later tick.
    #[serde(skip_serializing_if = "is_default_budget", deserialize_with = "whole")]
    pub flood_budget: u32,
}

impl ColonySettings {
    pub const DEFAULT: Self = Self {
        half_weight_distance: Real::new(20.0),
        refresh_seconds: Real::ONE,
        takeover_margin: Some(Real::new(2.0)),
        supply: SupplyScheme::AtPickup,
        sources_offered: 3,
        haul: Hauling::WhenMarked,
        step_aside: None,
        // About four floods of a whole 512 × 512 map.
        flood_budget: 1_000_000,
    };
}

impl Default for ColonySettings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

fn is_default_speed(name: &str) -> bool {
    name == DEFAULT_SPEED_ATTRIBUTE
}

fn is_default_health(name: &str) -> bool {
    name == DEFAULT_HEALTH_ATTRIBUTE
}

fn is_default_refresh(seconds: &Real) -> bool {
    *seconds == ColonySettings::DEFAULT.refresh_seconds
}

fn is_default_margin(margin: &Option<Real>) -> bool {
    *margin == ColonySettings::DEFAULT.takeover_margin
}

fn is_default_sources(count: &u32) -> bool {
    *count == ColonySettings::DEFAULT.sources_offered
}

fn is_default_budget(tiles: &u32) -> bool {
    *tiles == ColonySettings::DEFAULT.flood_budget
}

choice! {
    /// How a site is supplied with materials.
    pub enum SupplyScheme {
        /// A site has one task, weighed by the distance to it. The worker then finds the material.
        AtPickup = "At pickup",
        /// A site has a sub-task for each nearby source, weighed by the path via that source.
        PerSource = "Per source",
    }
}

choice! {
    /// Which loose items are hauled to storage.
    pub enum Hauling {
        /// Only items that are marked for sweeping are hauled.
        WhenMarked = "When marked",
        /// All loose items are hauled.
        Always = "Always",
    }
}
