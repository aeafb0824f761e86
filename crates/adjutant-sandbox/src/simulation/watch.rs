//! The latest result of each node in the trees of a watched actor.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use adjutant_core::model::NodeKey;
use adjutant_core::runtime::decision::{DecisionResult, NodeField, Site, TransitionResult};
use adjutant_core::runtime::{ActorId, OrderId, Pack, Runtime, Tick, TreeIndex};

use super::{Breakpoint, Debuggee, Debugger};
use crate::{HistoryView, TracedDecision};

/// The minimum time that is simulated again to get the results of a newly watched actor.
const LOOKBACK_SECONDS: f64 = 10.0;
/// The limit on units times ticks for that. A larger world shows results only from now on.
const MAX_UNIT_TICKS: u64 = 100_000;
/// The lower limit during play, when the full amount would be a visible stall.
const MAX_UNIT_TICKS_PLAYING: u64 = 20_000;

#[derive(Clone)]
pub struct ActorWatch {
    pub actor: ActorId,
    pub trees: BTreeMap<TreeIndex, TreeStatus>,
}

#[derive(Clone, Default)]
pub struct TreeStatus {
    pub nodes: HashMap<NodeKey, NodeStatus>,
    /// The transition that was taken last, by its state and its position.
    pub last_transition: Option<(NodeKey, usize)>,
    /// The order that these results belong to.
    order: Option<OrderId>,
    /// When the last state to exit had completed, unless one has been entered since.
    completed_exit: Option<Tick>,
}

#[derive(Clone, Default)]
pub struct NodeStatus {
    pub result: Option<(Tick, NodeResult)>,
    /// The last decision about each part of it.
    pub decisions: BTreeMap<NodeField, TracedDecision>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeResult {
    Running,
    Succeeded,
    Failed,
    Interrupted,
    /// A child state completed, which exited this state too.
    Exited,
    /// Its condition for entering did not hold.
    CouldNotStart,
}

impl NodeResult {
    pub fn label(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Interrupted => "interrupted",
            Self::Exited => "exited",
            Self::CouldNotStart => "could not start",
        }
    }
}

impl ActorWatch {
    /// Marks the active nodes as running. One that was entered long ago has no decision to say so.
    fn mark_active_nodes(&mut self, runtime: &Runtime) {
        for running in runtime.running_trees(self.actor) {
            let nodes = &mut self.trees.entry(running.tree).or_default().nodes;
            for node in running.active {
                let status = nodes.entry(node.name().into()).or_default();
                status.result.get_or_insert((Tick(0), NodeResult::Running));
            }
        }
    }

    fn record(&mut self, traced: TracedDecision) {
        let Site::Node(node, field) = &traced.decision.site else { return };
        let (tree, key) = (self.trees.entry(node.tree()).or_default(), NodeKey::from(node.name()));
        let order = traced.decision.order;
        if order.is_some() && tree.order.is_some_and(|earlier| Some(earlier) != order) {
            *tree = TreeStatus::default();
        }
        tree.order = order.or(tree.order);
        if let (
            NodeField::Transition(position),
            DecisionResult::Transition(TransitionResult::Taken),
        ) = (*field, &traced.decision.result)
        {
            tree.last_transition = Some((key.clone(), position));
        }
        // A completion with no matching transition goes to the root, so no wire is highlighted.
        tree.last_transition
            .take_if(|_| matches!(traced.decision.result, DecisionResult::Finished(_)));
        let status = tree.nodes.entry(key).or_default();
        let is_running = matches!(status.result, Some((_, NodeResult::Running)));
        let result = match traced.decision.result {
            DecisionResult::Entered => {
                tree.completed_exit = None;
                status.decisions.retain(|field, _| {
                    matches!(
                        field,
                        NodeField::Condition | NodeField::Utility | NodeField::GlobalAction(_)
                    )
                });
                Some(NodeResult::Running)
            }
            DecisionResult::Finished(true) => Some(NodeResult::Succeeded),
            DecisionResult::Finished(false) => Some(NodeResult::Failed),
            DecisionResult::Halted if !is_running => {
                tree.completed_exit = status.result.map(|(finished, _)| finished);
                None
            }
            DecisionResult::Halted if tree.completed_exit == Some(traced.decision.tick) => {
                Some(NodeResult::Exited)
            }
            DecisionResult::Halted => Some(NodeResult::Interrupted),
            // An action that waits for a condition runs in a state that was entered earlier.
            DecisionResult::Condition(_) if matches!(field, NodeField::Action(_)) => {
                (!is_running).then_some(NodeResult::Running)
            }
            DecisionResult::Condition(false) if *field == NodeField::Condition => {
                (!is_running).then_some(NodeResult::CouldNotStart)
            }
            _ => None,
        };
        status.result = result.map(|result| (traced.decision.tick, result)).or(status.result);
        if !matches!(
            traced.decision.result,
            DecisionResult::Entered | DecisionResult::Finished(_) | DecisionResult::Halted
        ) {
            status.decisions.insert(*field, traced);
        }
    }
}

/// How much of the past may be simulated again to get the results of a newly watched actor.
#[derive(Clone, Copy, Debug)]
pub enum Lookback {
    None,
    /// So little that play does not visibly stall.
    Brief,
    Full,
}

impl Debugger {
    /// Watches these actors from now on, and no others.
    pub fn watch(
        &mut self,
        world: &mut dyn Debuggee,
        history: &dyn HistoryView,
        actors: &[ActorId],
        lookback: Lookback,
    ) {
        let watches = &mut self.status.watches;
        let is_new = |actor: &ActorId| watches.iter().all(|watch| watch.actor != *actor);
        let mut new: Vec<ActorId> = actors.iter().copied().filter(is_new).collect();
        new.dedup();
        watches.retain(|watch| actors.contains(&watch.actor));
        watches.extend(new.iter().map(|&actor| ActorWatch { actor, trees: BTreeMap::new() }));

        let now = world.runtime().now();
        let lead = world.runtime().pack().ticks(LOOKBACK_SECONDS);
        let units = world.runtime().units().count() as u64;
        let unit_ticks = history.rerun_length(now, lead).0.saturating_mul(units);
        let is_affordable = match lookback {
            Lookback::None => false,
            Lookback::Brief => unit_ticks <= MAX_UNIT_TICKS_PLAYING,
            Lookback::Full => unit_ticks <= MAX_UNIT_TICKS,
        };
        if is_affordable && !new.is_empty() {
            history.rerun(now, lead, &new, &mut |traced| record_decision(watches, traced));
        }
        for watch in watches {
            watch.mark_active_nodes(world.runtime());
        }
        self.update_probe(world);
    }

    /// Tells the runtime whom to watch and where to break.
    pub fn update_probe(&mut self, world: &mut dyn Debuggee) {
        self.probed_pack = Arc::clone(world.runtime().pack());
        let nodes = self.breakpoints.iter().filter_map(Breakpoint::node);
        world.runtime_mut().set_probe(&self.status.watched(), nodes);
    }

    /// Forgets breakpoints and transitions that refer to indices, which a tree's edit may change.
    pub fn prepare_for_edit(&mut self, world: &mut dyn Debuggee, edited: &Pack) {
        let pack = world.runtime().pack();
        for (&tree, status) in self.status.watches.iter_mut().flat_map(|watch| &mut watch.trees) {
            let id = pack.tree_id(tree);
            if pack.content.trees.get(id) != edited.content.trees.get(id) {
                status.last_transition = None;
                for node in status.nodes.values_mut() {
                    node.decisions.retain(|it, _| !matches!(it, NodeField::Transition(_)));
                }
            }
        }
        world.runtime_mut().set_probe(&self.status.watched(), []);
    }

    pub fn collect_decisions(&mut self, world: &mut dyn Debuggee) {
        for traced in world.take_decisions() {
            record_decision(&mut self.status.watches, traced);
        }
        // A breakpoint is set on a node's index, so a new pack needs it set again.
        if !Arc::ptr_eq(world.runtime().pack(), &self.probed_pack) {
            self.update_probe(world);
        }
    }
}

fn record_decision(watches: &mut [ActorWatch], traced: TracedDecision) {
    if let Some(watch) = watches.iter_mut().find(|watch| watch.actor == traced.decision.actor) {
        watch.record(traced);
    }
}
