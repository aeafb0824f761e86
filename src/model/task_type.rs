//! Kinds of colony work.

use serde::{Deserialize, Serialize};

use super::{CommandId, Comparison, Expr, Real, Table, Tag, TaskTypeId, is_default, whole};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaskType {
    #[serde(default)]
    pub name: String,
    /// The type weight.
    #[serde(default = "usual_weight")]
    pub weight: Real,
    /// The command that carries a task out, with the task's object as its target.
    pub command: CommandId,
    /// The tag that an object must have.
    #[serde(default, skip_serializing_if = "is_default")]
    pub objects: Option<Tag>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub posted: Posted,
    /// How many workers can hold one task at once.
    #[serde(default = "one", skip_serializing_if = "is_one", deserialize_with = "whole")]
    pub slots: u32,
    /// Each of its tasks is an alert.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alert: bool,
    /// What must be brought to the object first, besides what the object's kind lists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub materials: Vec<Material>,
    /// The task type that brings materials. Without one, a task waits for none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub supplied_by: Option<TaskTypeId>,
    /// Further factors of the weight, in which `Unit` is the worker and `Target` the object.
    #[serde(default, skip_serializing_if = "is_default")]
    pub factors: Table<Expr>,
    /// What a factor that starts at one gains for each second that a task waits.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aging: Real,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
}

impl Default for TaskType {
    fn default() -> Self {
        Self {
            name: String::new(),
            weight: usual_weight(),
            command: CommandId::default(),
            objects: None,
            posted: Posted::ByHand,
            slots: one(),
            alert: false,
            materials: Vec::new(),
            supplied_by: None,
            factors: Table::default(),
            aging: Real::ZERO,
            notes: String::new(),
        }
    }
}

/// How tasks of a type come to be on the board.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Posted {
    /// By a tool, a script or the `post_task` action.
    #[default]
    ByHand,
    /// On each object, for as long as this holds with the object as `Target`.
    While(Expr),
    /// Each object serves a need, and stands only in the queues of the workers that have it.
    ForNeed {
        attribute: String,
        is: Comparison,
        threshold: Real,
        /// From here on the need interrupts work, and outranks alerts.
        #[serde(default, skip_serializing_if = "is_default")]
        vital_at: Option<Real>,
    },
    /// On each object that lacks materials for a task that names this type as `supplied_by`.
    ToSupply,
    /// On loose items, to take them to storage.
    ToHaul,
}

/// So many items with a tag.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    pub tag: Tag,
    #[serde(deserialize_with = "whole")]
    pub count: u32,
}

fn usual_weight() -> Real {
    Real::ONE
}

pub(super) fn one() -> u32 {
    1
}

pub(super) fn is_one(count: &u32) -> bool {
    *count == 1
}
