//! What the nodes of a watched actor's trees came to last.

use std::collections::{BTreeMap, HashMap};

use super::Preview;
use crate::model::NodeKey;
use crate::runtime::decision::{Facet, Passage, Ruling, Site};
use crate::runtime::{ActorId, OrderId, Pack, Tick, TreeIndex};
use crate::sandbox::{Ruled, Sandbox};

/// How far back the results of an actor that has just been picked reach, at least.
const LEAD_SECONDS: f64 = 10.0;
/// Ticks of single units that may be run again for that. A larger world shows results from now on.
const MOST_WORK: u64 = 100_000;
/// While it plays, that much would be felt as a stall.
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
    /// The order that all of it is about.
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
    /// A state below it completed, and took it along.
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
    /// A node that was entered long ago has no decision that says so.
    fn note_active(&mut self, sandbox: &Sandbox) {
        for running in sandbox.runtime.running_trees(self.actor) {
            let nodes = &mut self.trees.entry(running.tree).or_default().nodes;
            for node in running.active {
                nodes
                    .entry(node.name().into())
                    .or_default()
                    .result
                    .get_or_insert((Tick(0), NodeResult::Running));
            }
        }
    }

    fn take(&mut self, ruled: Ruled) {
        let Site::Node(node, facet) = &ruled.decision.site else { return };
        let (tree, key) = (self.trees.entry(node.tree()).or_default(), NodeKey::from(node.name()));
        let order = ruled.decision.order;
        if order.is_some() && tree.order.is_some_and(|earlier| Some(earlier) != order) {
            *tree = TreeSight::default();
        }
        tree.order = order.or(tree.order);
        if let (Facet::Transition(position), Ruling::Passage(Passage::Taken)) =
            (*facet, &ruled.decision.ruling)
        {
            tree.taken = Some((key.clone(), position));
        }
        // A completion that no transition takes goes to the root, along no wire.
        tree.taken.take_if(|_| matches!(ruled.decision.ruling, Ruling::Finished(_)));
        let sight = tree.nodes.entry(key).or_default();
        let is_running = matches!(sight.result, Some((_, NodeResult::Running)));
        let result = match ruled.decision.ruling {
            Ruling::Entered => {
                tree.completed_exit = None;
                sight.facets.retain(|facet, _| {
                    matches!(facet, Facet::Condition | Facet::Utility | Facet::GlobalAction(_))
                });
                Some(NodeResult::Running)
            }
            Ruling::Finished(true) => Some(NodeResult::Succeeded),
            Ruling::Finished(false) => Some(NodeResult::Failed),
            Ruling::Halted if !is_running => {
                tree.completed_exit = sight.result.map(|(finished, _)| finished);
                None
            }
            Ruling::Halted if tree.completed_exit == Some(ruled.decision.tick) => {
                Some(NodeResult::Exited)
            }
            Ruling::Halted => Some(NodeResult::Left),
            Ruling::Holds(false) => (!is_running).then_some(NodeResult::Barred),
            _ => None,
        };
        sight.result = result.map(|result| (ruled.decision.tick, result)).or(sight.result);
        if !matches!(ruled.decision.ruling, Ruling::Entered | Ruling::Finished(_) | Ruling::Halted)
        {
            sight.facets.insert(*facet, ruled);
        }
    }
}

impl Preview {
    /// From now on these actors are watched, and no others.
    pub fn watch(&mut self, actors: &[ActorId]) {
        let is_new = |actor: &ActorId| self.sights.iter().all(|sight| sight.actor != *actor);
        let mut new: Vec<ActorId> = actors.iter().copied().filter(is_new).collect();
        new.dedup();
        if new.is_empty() {
            return;
        }
        self.sights.retain(|sight| actors.contains(&sight.actor));
        self.sights.extend(new.iter().map(|&actor| Sight { actor, trees: BTreeMap::new() }));
        let (now, lead) = (self.sandbox.now(), self.sandbox.pack().ticks(LEAD_SECONDS));
        let units = self.sandbox.runtime.units().count() as u64;
        // While it plays, the canvas may turn to another actor at any time, which must cost nothing.
        let is_asked_for =
            !self.is_playing || self.each_selected_unit().any(|it| new.contains(&it));
        let most = if self.is_playing { MOST_WORK_PLAYING } else { MOST_WORK };
        if is_asked_for && self.history.rerun_length(now, lead).0.saturating_mul(units) <= most {
            self.history.rerun(now, lead, &new, |ruled| hand_to(&mut self.sights, ruled));
        }
        self.sights.iter_mut().for_each(|sight| sight.note_active(&self.sandbox));
        self.arm();
    }

    pub fn watched(&self) -> impl Iterator<Item = ActorId> {
        self.sights.iter().map(|sight| sight.actor)
    }

    pub fn sight(&self, actor: ActorId, tree: TreeIndex) -> Option<&TreeSight> {
        self.sights.iter().find(|sight| sight.actor == actor)?.trees.get(&tree)
    }

    /// Tells the runtime whom to watch and where to break.
    pub fn arm(&mut self) {
        let watched: Vec<ActorId> = self.watched().collect();
        self.breakpoints.arm(&mut self.sandbox, &watched);
    }

    /// Traps and transitions go by positions, which an edit of their tree may change.
    pub(super) fn prepare_for(&mut self, edited: &Pack) {
        let (watched, pack): (Vec<ActorId>, _) = (self.watched().collect(), self.sandbox.pack());
        for (&tree, sight) in self.sights.iter_mut().flat_map(|sight| &mut sight.trees) {
            let id = pack.tree_id(tree);
            if pack.content.trees.get(id) != edited.content.trees.get(id) {
                sight.taken = None;
                sight.nodes.values_mut().for_each(|node| {
                    node.facets.retain(|it, _| !matches!(it, Facet::Transition(_)))
                });
            }
        }
        self.sandbox.runtime.probe(&watched, []);
    }

    pub(super) fn look(&mut self) {
        self.sandbox.take_decisions().for_each(|ruled| hand_to(&mut self.sights, ruled));
        if self.breakpoints.is_stale(&self.sandbox) {
            self.arm();
        }
    }
}

fn hand_to(sights: &mut [Sight], ruled: Ruled) {
    if let Some(sight) = sights.iter_mut().find(|sight| sight.actor == ruled.decision.actor) {
        sight.take(ruled);
    }
}
