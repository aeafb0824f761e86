//! The debugger's recorder. It only observes, so a run is the same with it and without.

use rustc_hash::FxHashMap;

use super::decision::{Decision, DecisionResult, ExprTrace, Failure, Site, TracedValue};
use super::index::{Idx, NodeIndex};
use super::program::Code;
use super::{ActorId, NodeRef, OrderId, Runtime, Tick, TreeIndex, Value};
use crate::model::Operator;

/// Without a limit, a loop that runs until its fuel is gone would fill the memory.
const MAX_DECISIONS: usize = 4096;

/// A recorder of decisions. While it is detached, it costs one null check.
#[derive(Debug, Default)]
pub struct Probe(Option<Box<ProbeState>>);

#[derive(Debug, Default)]
struct ProbeState {
    watched: Vec<ActorId>,
    breakpoints: Vec<(TreeIndex, NodeIndex)>,
    /// The watched actor whose work is running.
    actor: Option<ActorId>,
    order: Option<OrderId>,
    /// The last value of each expression, by its address.
    values: FxHashMap<usize, Option<Value>>,
    /// Why an ability was not ready or places were refused, by the address of their code.
    value_failures: FxHashMap<usize, Failure>,
    /// Why the current action is failing. It is held until the code that knows the site takes it.
    failure: Option<Failure>,
    decisions: Vec<Decision>,
    breakpoint_hit: Option<(ActorId, NodeRef)>,
}

/// A clone of a world has no probe attached.
impl Clone for Probe {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Probe {
    pub fn watching(watched: &[ActorId]) -> Self {
        Self(Some(Box::new(ProbeState { watched: watched.to_vec(), ..ProbeState::default() })))
    }

    #[inline]
    pub fn set_actor(&mut self, actor: ActorId) {
        if let Some(state) = &mut self.0 {
            state.actor = state.watched.contains(&actor).then_some(actor);
            state.order = None;
        }
    }

    #[inline]
    pub fn set_order(&mut self, order: Option<OrderId>) {
        if let Some(state) = &mut self.0 {
            state.order = order;
        }
    }

    #[inline]
    pub fn is_attached(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn is_recording(&self) -> bool {
        self.0.as_ref().is_some_and(|state| state.actor.is_some())
    }

    #[inline]
    pub fn record_value(&mut self, code: &Code, value: impl FnOnce() -> Option<Value>) {
        if let Some(state) = self.recording_state() {
            state.values.insert(address(code), value());
        }
    }

    pub fn record_value_failure(&mut self, code: &Code, why: Option<Failure>) {
        if let Some(state) = self.recording_state() {
            match why {
                Some(why) => state.value_failures.insert(address(code), why),
                None => state.value_failures.remove(&address(code)),
            };
        }
    }

    /// Keeps only the first cause, which is the most specific.
    pub fn record_failure(&mut self, failure: impl FnOnce() -> Failure) {
        if let Some(state) = self.recording_state() {
            state.failure.get_or_insert_with(failure);
        }
    }

    #[inline]
    pub fn take_failure(&mut self) -> Option<Failure> {
        self.recording_state()?.failure.take()
    }

    pub fn take_traces<'c>(
        &mut self,
        codes: impl Iterator<Item = Option<&'c Code>>,
    ) -> Vec<ExprTrace> {
        let Some(state) = self.recording_state() else { return Vec::new() };
        codes.map(|code| code.map(|code| state.take_trace(code)).unwrap_or_default()).collect()
    }

    pub fn record(
        &mut self,
        tick: Tick,
        site: Site,
        result: DecisionResult,
        traces: Vec<ExprTrace>,
    ) {
        let Some(state) = &mut self.0 else { return };
        let ProbeState { actor: Some(actor), order, .. } = **state else { return };
        if state.decisions.len() == MAX_DECISIONS {
            state.decisions.drain(..MAX_DECISIONS / 2);
        }
        state.decisions.push(Decision { tick, actor, order, site, result, traces });
    }

    /// Any actor can hit a breakpoint, whether or not it is watched.
    pub fn check_breakpoint(
        &mut self,
        actor: ActorId,
        at: (TreeIndex, NodeIndex),
        node: impl FnOnce() -> NodeRef,
    ) {
        if let Some(state) = self.0.as_mut().filter(|state| state.breakpoints.contains(&at)) {
            state.breakpoint_hit.get_or_insert_with(|| (actor, node()));
        }
    }

    pub fn take_decisions(&mut self) -> Vec<Decision> {
        self.0.as_mut().map_or_else(Vec::new, |state| std::mem::take(&mut state.decisions))
    }

    #[inline]
    fn recording_state(&mut self) -> Option<&mut ProbeState> {
        self.0.as_deref_mut().filter(|state| state.actor.is_some())
    }
}

impl ProbeState {
    fn take_trace(&mut self, code: &Code) -> ExprTrace {
        let value = match self.values.remove(&address(code)) {
            None => TracedValue::NotEvaluated,
            Some(value) => value.map_or(TracedValue::NoValue, TracedValue::Value),
        };
        let operands = operands_of(code).into_iter().map(|it| self.take_trace(it)).collect();
        ExprTrace { value, operands, failure: self.value_failures.remove(&address(code)) }
    }
}

fn address(code: &Code) -> usize {
    std::ptr::from_ref(code).addr()
}

/// Returns the operands, in the order of the source expression's children.
fn operands_of(code: &Code) -> Vec<&Code> {
    match code {
        Code::Attribute(of, _) | Code::Blackboard(of, _) | Code::HasTag(of, _) => vec![of],
        Code::Compare(left, _, right) => vec![left, right],
        Code::BestPlace(query) => vec![&query.among],
        Code::InZone(of, _) | Code::Curve(of, _) => vec![of],
        Code::Find(query) => vec![&query.around, &query.radius],
        Code::Operator(Operator::Sum | Operator::Best, items) => items.iter().take(1).collect(),
        Code::All(items) | Code::Any(items) | Code::Actors(items) | Code::Operator(_, items) => {
            items.iter().collect()
        }
        _ => Vec::new(),
    }
}

#[doc(hidden)]
impl Runtime {
    /// Records the decisions of `watched`, and the first actor to enter a breakpoint, which is a
    /// tree's id and a node's key. Call it again after the pack changes.
    pub fn set_probe<'a>(
        &mut self,
        watched: &[ActorId],
        breakpoints: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) {
        let breakpoints = breakpoints.into_iter().filter_map(|(tree, key)| {
            let tree = self.pack.trees.find(tree)?;
            let position = self.pack.trees[tree].keys.iter().position(|held| &**held == key)?;
            Some((tree, NodeIndex::new(position)))
        });
        let breakpoints: Vec<_> = breakpoints.collect();
        let is_wanted = !watched.is_empty() || !breakpoints.is_empty();
        let state = ProbeState { watched: watched.to_vec(), breakpoints, ..ProbeState::default() };
        self.world.scratch.probe = Probe(is_wanted.then(|| Box::new(state)));
    }

    pub fn take_decisions(&mut self) -> Vec<Decision> {
        self.world.scratch.probe.take_decisions()
    }

    pub fn take_breakpoint_hit(&mut self) -> Option<(ActorId, NodeRef)> {
        self.world.scratch.probe.0.as_mut()?.breakpoint_hit.take()
    }
}
