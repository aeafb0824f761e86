//! The latest result of each node in the trees of a watched actor.

use std::collections::{BTreeMap, HashMap};

use super::Preview;
use crate::model::NodeKey;
use crate::runtime::decision::{Facet, Passage, Ruling, Site};
use crate::runtime::{ActorId, OrderId, Pack, Tick, TreeIndex};
use crate::sandbox::{Ruled, Sandbox};

/// The minimum time that is simulated again to get the results of a newly watched actor.
const LEAD_SECONDS: f64 = 10.0;
/// The limit on units times ticks for that. A larger world shows results only from now on.
const MOST_WORK: u64 = 100_000;
/// The lower limit during play, when the full amount would be a visible stall.
const MOST_WORK_PLAYING: u64 = 20_000;

pub struct Sight {
    actor: ActorId,
    trees: BTreeMap<TreeIndex, TreeSight>,
}

#[derive(Default)]
pub struct TreeSight {
    pub nodes: HashMap<NodeKey, NodeSight>,
    /// The transition that was taken last, by its state and its position.
    pub taken: Option<(NodeKey, usize)>,
    /// The order that these results belong to.
    order: Option<OrderId>,
    /// When the last state to exit had completed, unless one has been entered since.
    completed_exit: Option<Tick>,
}

#[derive(Default)]
pub struct NodeSight {
    pub result: Option<(Tick, NodeResult)>,
    /// The last decision about each part of it.
    pub facets: BTreeMap<Facet, Ruled>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeResult {
    Running,
    Succeeded,
    Failed,
    Left,
    /// A child state completed, which exited this state too.
    Exited,
    /// Its condition for entering did not hold.
    Barred,
}

impl NodeResult {
    pub fn label(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Left => "interrupted",
            Self::Exited => "exited",
            Self::Barred => "could not start",
        }
    }
}

impl Sight {
    /// Marks the active nodes as running. One that was entered long ago has no decision to say so.
    fn note_active(&mut self, sandbox: &Sandbox) {
        for running in sandbox.runtime.running_trees(self.actor) {
            let nodes = &mut self.trees.entry(running.tree).or_default().nodes;
            for node in running.active {
                let status = nodes.entry(node.name().into()).or_default();
                status.result.get_or_insert((Tick(0), NodeResult::Running));
            }
        }
    }

    fn take(&mut self, traced: Ruled) {
        let Site::Node(node, facet) = &traced.decision.site else { return };
        let (tree, key) = (self.trees.entry(node.tree()).or_default(), NodeKey::from(node.name()));
        let order = traced.decision.order;
        if order.is_some() && tree.order.is_some_and(|earlier| Some(earlier) != order) {
            *tree = TreeSight::default();
        }
        tree.order = order.or(tree.order);
        if let (Facet::Transition(position), Ruling::Passage(Passage::Taken)) =
            (*facet, &traced.decision.ruling)
        {
            tree.taken = Some((key.clone(), position));
        }
        // A completion with no matching transition goes to the root, so no wire is highlighted.
        tree.taken.take_if(|_| matches!(traced.decision.ruling, Ruling::Finished(_)));
        let status = tree.nodes.entry(key).or_default();
        let is_running = matches!(status.result, Some((_, NodeResult::Running)));
        let result = match traced.decision.ruling {
            Ruling::Entered => {
                tree.completed_exit = None;
                status.facets.retain(|facet, _| {
                    matches!(facet, Facet::Condition | Facet::Utility | Facet::GlobalAction(_))
                });
                Some(NodeResult::Running)
            }
            Ruling::Finished(true) => Some(NodeResult::Succeeded),
            Ruling::Finished(false) => Some(NodeResult::Failed),
            Ruling::Halted if !is_running => {
                tree.completed_exit = status.result.map(|(finished, _)| finished);
                None
            }
            Ruling::Halted if tree.completed_exit == Some(traced.decision.tick) => {
                Some(NodeResult::Exited)
            }
            Ruling::Halted => Some(NodeResult::Left),
            Ruling::Holds(false) => (!is_running).then_some(NodeResult::Barred),
            _ => None,
        };
        status.result = result.map(|result| (traced.decision.tick, result)).or(status.result);
        if !matches!(traced.decision.ruling, Ruling::Entered | Ruling::Finished(_) | Ruling::Halted)
        {
            status.facets.insert(*facet, traced);
        }
    }
}

impl Preview {
    /// Watches these actors from now on, and no others.
    pub fn watch(&mut self, actors: &[ActorId]) {
        let is_new = |actor: &ActorId| self.sights.iter().all(|watch| watch.actor != *actor);
        let mut new: Vec<ActorId> = actors.iter().copied().filter(is_new).collect();
        new.dedup();
        if new.is_empty() {
            return;
        }
        self.sights.retain(|watch| actors.contains(&watch.actor));
        self.sights.extend(new.iter().map(|&actor| Sight { actor, trees: BTreeMap::new() }));
        let (now, lead) = (self.sandbox.now(), self.sandbox.pack().ticks(LEAD_SECONDS));
        let units = self.sandbox.runtime.units().count() as u64;
        // During play the canvas may switch to another actor at any time, so that must be free.
        let is_asked_for =
            !self.is_playing || self.each_selected_unit().any(|it| new.contains(&it));
        let limit = if self.is_playing { MOST_WORK_PLAYING } else { MOST_WORK };
        if is_asked_for && self.history.rerun_length(now, lead).0.saturating_mul(units) <= limit {
            self.history.rerun(now, lead, &new, |traced| hand_to(&mut self.sights, traced));
        }
        for watch in &mut self.sights {
            watch.note_active(&self.sandbox);
        }
        self.arm();
    }

    pub fn watched(&self) -> impl Iterator<Item = ActorId> {
        self.sights.iter().map(|watch| watch.actor)
    }

    pub fn sight(&self, actor: ActorId, tree: TreeIndex) -> Option<&TreeSight> {
        self.sights.iter().find(|watch| watch.actor == actor)?.trees.get(&tree)
    }

    /// Tells the runtime whom to watch and where to break.
    pub fn arm(&mut self) {
        let watched: Vec<ActorId> = self.watched().collect();
        self.breakpoints.arm(&mut self.sandbox, &watched);
    }

    /// Forgets breakpoints and transitions that refer to indices, which a tree's edit may change.
    pub(super) fn prepare_for(&mut self, edited: &Pack) {
        let (watched, pack): (Vec<ActorId>, _) = (self.watched().collect(), self.sandbox.pack());
        for (&tree, status) in self.sights.iter_mut().flat_map(|watch| &mut watch.trees) {
            let id = pack.tree_id(tree);
            if pack.content.trees.get(id) != edited.content.trees.get(id) {
                status.taken = None;
                for node in status.nodes.values_mut() {
                    node.facets.retain(|it, _| !matches!(it, Facet::Transition(_)));
                }
            }
        }
        self.sandbox.runtime.probe(&watched, []);
    }

    pub(super) fn look(&mut self) {
        for traced in self.sandbox.take_decisions() {
            hand_to(&mut self.sights, traced);
        }
        if self.breakpoints.is_stale(&self.sandbox) {
            self.arm();
        }
    }
}

fn hand_to(watches: &mut [Sight], traced: Ruled) {
    if let Some(watch) = watches.iter_mut().find(|watch| watch.actor == traced.decision.actor) {
        watch.take(traced);
    }
}
