//! Kinds of colony work.

use serde::{Deserialize, Serialize};

use super::{CommandId, Comparison, Expr, Real, Table, Tag, TaskTypeId, is_default, whole};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaskType {
    #[serde(default)]
    pub name: String,
    #[serde(default = "default_weight")]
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub alert: bool,
    /// Materials that must be delivered first, in addition to those that the object's kind lists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub materials: Vec<Material>,
    /// The task type that delivers the materials. Without one, tasks do not wait for materials.
    #[serde(default, skip_serializing_if = "is_default")]
    pub supplied_by: Option<TaskTypeId>,
    /// Extra weight factors, in which `Unit` is the worker and `Target` is the object.
    #[serde(default, skip_serializing_if = "is_default")]
    pub factors: Table<Expr>,
    /// How much the aging factor, which starts at 1, grows for each second that a task waits.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aging: Real,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
}

impl Default for TaskType {
    fn default() -> Self {
        Self {
            name: String::new(),
            weight: default_weight(),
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

/// How tasks of a type get posted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Posted {
    /// A tool, a script or the `post_task` action posts them.
    #[default]
    ByHand,
    /// Each object has a task while this condition is true, with the object as `Target`.
    While(Expr),
    /// Each object satisfies a need, and appears only in the queues of workers with that need.
    ForNeed {
        attribute: String,
        is: Comparison,
        threshold: Real,
        /// The level at which the need interrupts work, and outranks alerts.
        #[serde(default, skip_serializing_if = "is_default")]
        vital_at: Option<Real>,
    },
    /// An object has a task while it lacks materials for a task that is `supplied_by` this type.
    ToSupply,
    /// Loose items have a task that takes them to storage.
    ToHaul,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    pub tag: Tag,
    #[serde(deserialize_with = "whole")]
    pub count: u32,
}

fn default_weight() -> Real {
    Real::ONE
}

pub(super) fn one() -> u32 {
    1
}

pub(super) fn is_one(count: &u32) -> bool {
    *count == 1
}
