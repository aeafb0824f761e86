//! What an evaluation reads, and the memory that it works in.

use serde::{Deserialize, Serialize};

use super::search::Hit;
use crate::model::{Operator, Type, limits};
use crate::runtime::index::NodeIndex;
use crate::runtime::probe::Probe;
use crate::runtime::run::Usage;
use crate::runtime::{ActorId, Pack, Target, TreeEvent, Value};

/// What one running command or tree reads.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    pub target: Target,
    pub issuer: Option<ActorId>,
    pub variables: Vec<Option<Value>>,
    /// The event that a transition heard last.
    pub event: Option<TreeEvent>,
    #[serde(default)]
    pub usage: Usage,
    /// For end actions: the reading, such as `OrderFailed`, that holds.
    #[serde(skip)]
    pub ending: Option<Operator>,
}

impl Frame {
    pub fn new(target: Target, issuer: Option<ActorId>) -> Self {
        Self { target, issuer, ..Self::default() }
    }

    pub fn set(&mut self, slot: usize, value: Value) {
        if let Some(variable) = self.variables.get_mut(slot) {
            *variable = Some(value);
        }
    }
}

/// The fuel, and buffers that are reused so that a steady tick need not allocate.
#[derive(Clone, Debug)]
pub struct Scratch {
    pub fuel: u32,

    lists: Vec<Vec<ActorId>>,
    pub(super) hits: Vec<Hit>,
    values: Vec<Vec<Option<Value>>>,
    /// What the host's action at hand has set, each for a variable of a type.
    pub outputs: Vec<((usize, Type), Value)>,
    pub selected: Vec<NodeIndex>,
    pub candidates: Vec<(NodeIndex, f64)>,
    pub probe: Probe,
}

impl Default for Scratch {
    fn default() -> Self {
        let (lists, hits, values, outputs, selected, candidates, probe) = Default::default();
        Self { fuel: limits::FUEL, lists, hits, values, outputs, selected, candidates, probe }
    }
}

impl Scratch {
    #[inline]
    pub fn refuel(&mut self, pack: &Pack) {
        self.fuel = pack.fuel;
    }

    /// Uses one step of fuel, if there is any.
    #[inline]
    pub fn burn(&mut self) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(())
    }

    pub fn take_list(&mut self) -> Vec<ActorId> {
        self.lists.pop().unwrap_or_default()
    }

    pub fn return_list(&mut self, mut list: Vec<ActorId>) {
        list.clear();
        self.lists.push(list);
    }

    pub fn take_values(&mut self) -> Vec<Option<Value>> {
        self.values.pop().unwrap_or_default()
    }

    pub fn return_values(&mut self, mut values: Vec<Option<Value>>) {
        if values.capacity() > 0 {
            values.clear();
            self.values.push(values);
        }
    }
}
