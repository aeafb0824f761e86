//! The inputs and the working memory of an evaluation.

use super::nearby::SearchBuffers;
use super::places::FloodMeter;
use crate::model::{Location, Operator, Type, limits};
use crate::runtime::attribute_rules::AttributeWrite;
use crate::runtime::index::NodeIndex;
use crate::runtime::probe::Probe;
use crate::runtime::run::CallPath;
use crate::runtime::search_index::SearchIndexes;
use crate::runtime::senses::Sighting;
use crate::runtime::{ActorId, Memory, Pack, Target, TreeEvent, Value};

/// The target, issuer and variables of one running command or tree.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub target: Target,
    pub issuer: Option<ActorId>,
    pub variables: Vec<Option<Value>>,
    /// The event that last triggered a transition.
    pub event: Option<TreeEvent>,
    pub call_path: CallPath,
    /// During end actions, this is the operator that is true, such as `OrderFailed`.
    pub ending: Option<Operator>,
}

impl Frame {
    pub fn new(target: Target, issuer: Option<ActorId>) -> Self {
        Self { target, issuer, ..Self::default() }
    }

    #[inline]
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
    /// The acting unit's orders that place buildings have changed.
    pub has_site_change: bool,
    lists: Vec<Vec<ActorId>>,
    #[expect(clippy::vec_box, reason = "a box is quicker to lend")]
    search_buffers: Vec<Box<SearchBuffers>>,
    /// For the counts of a behavior tree's nodes.
    pub counts: Vec<Vec<usize>>,
    pub indexes: SearchIndexes,
    values: Vec<Vec<Option<Value>>>,
    /// The outputs that the host's current action has set, each with its variable's slot and type.
    pub outputs: Vec<((usize, Type), Value)>,
    pub selected: Vec<NodeIndex>,
    pub candidates: Vec<(NodeIndex, f64)>,
    pub(super) place_lists: Vec<Vec<Location>>,
    pub(super) memories: Vec<Memory>,
    pub(super) floods: FloodMeter,
    pub sightings: Vec<Sighting>,
    pub attribute_writes: Vec<AttributeWrite>,
    /// The place that a unit reserves when its turn ends.
    pub chosen_place: Option<(ActorId, Location)>,
    pub probe: Probe,
}

impl Default for Scratch {
    fn default() -> Self {
        let (lists, search_buffers, values, outputs, selected, candidates, probe) =
            Default::default();
        let (place_lists, memories, floods, sightings, chosen_place) = Default::default();
        Self {
            has_site_change: false,
            fuel: limits::FUEL,
            lists,
            search_buffers,
            counts: Vec::new(),
            indexes: SearchIndexes::default(),
            values,
            outputs,
            selected,
            candidates,
            place_lists,
            memories,
            floods,
            sightings,
            attribute_writes: Vec::new(),
            chosen_place,
            probe,
        }
    }
}

impl Scratch {
    #[inline]
    pub fn refuel(&mut self, pack: &Pack) {
        self.fuel = pack.fuel_per_tick;
        self.floods.reset();
    }

    /// Uses one step of fuel. Returns `None` if there is none left.
    #[inline]
    pub fn use_fuel(&mut self) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(())
    }

    /// Uses several steps of fuel, or else all that is left.
    pub fn spend_fuel(&mut self, steps: usize) -> Option<()> {
        let left = u32::try_from(steps).ok().and_then(|steps| self.fuel.checked_sub(steps));
        self.fuel = left.unwrap_or(0);
        left.map(drop)
    }

    pub fn take_list(&mut self) -> Vec<ActorId> {
        self.lists.pop().unwrap_or_default()
    }

    pub fn return_list(&mut self, mut list: Vec<ActorId>) {
        list.clear();
        self.lists.push(list);
    }

    #[inline]
    pub(super) fn take_search_buffers(&mut self) -> Box<SearchBuffers> {
        self.search_buffers.pop().unwrap_or_default()
    }

    #[inline]
    pub(super) fn return_search_buffers(&mut self, mut lists: Box<SearchBuffers>) {
        lists.hits.clear();
        self.search_buffers.push(lists);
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
