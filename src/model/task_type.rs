//! Kinds of colony work.

use serde::{Deserialize, Serialize};

use super::{CommandId, Real, is_default};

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
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
}

impl Default for TaskType {
    fn default() -> Self {
        Self {
            name: String::new(),
            weight: usual_weight(),
            command: CommandId::default(),
            notes: String::new(),
        }
    }
}

fn usual_weight() -> Real {
    Real::ONE
}
