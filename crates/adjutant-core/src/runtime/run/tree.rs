//! A tree of either kind in progress: its variables, evaluators and global actions.

use super::action::ActionRun;
use super::behavior::BehaviorRun;
use super::node_states::NodeStates;
use super::states::{StateRun, StateTicker};
use super::{RunContext, RunPart};
use crate::runtime::decision::{NodeField, Site};
use crate::runtime::eval::{Frame, Scratch};
use crate::runtime::index::{Idx, NodeIndex};
use crate::runtime::prefetch::{PrefetchDepth, prefetch};
use crate::runtime::program::{EvaluatorDef, Nodes, TreeDef};
use crate::runtime::rng::SeededRng;
use crate::runtime::validate::{InvalidState, ensure};
use crate::runtime::value::Named;
use crate::runtime::{ExitReason, NodeRef, Pack, Status, Tick, TreeIndex, Value};

/// Setting up a node costs much less than visiting it.
const NODES_SET_UP_PER_STEP: u32 = 8;

#[derive(Clone, Debug)]
pub struct TreeRun {
    pub tree: TreeIndex,
    pub(super) frame: Frame,
    pub(super) globals: Vec<ActionRun>,
    pub(super) body: Body,
    pub status: Status,
    pub(super) start_tick: Tick,
}

#[derive(Clone, Debug)]
pub(super) enum Body {
    Broken,
    States(StateRun),
    Behavior(BehaviorRun),
}

/// A tree's definition, with its nodes as a slice of one kind.
pub struct TreeView<'a, N> {
    pub tree: TreeIndex,
    pub def: &'a TreeDef,
    pub nodes: &'a [N],
}

impl<N> TreeView<'_, N> {
    pub fn node_ref(&self, node: NodeIndex) -> NodeRef {
        self.def.node_ref(self.tree, node)
    }

    pub fn site(&self, node: NodeIndex, field: NodeField) -> Site {
        Site::Node(self.node_ref(node), field)
    }
}

/// The generator's state before a tick's evaluators ran. A rerun draws the same numbers.
pub struct EvaluatorRng(SeededRng);

impl<N> std::ops::Index<NodeIndex> for TreeView<'_, N> {
    type Output = N;

    fn index(&self, node: NodeIndex) -> &N {
        &self.nodes[node.position()]
    }
}

impl TreeRun {
    /// Selects and enters the first states, or gives a behavior tree its first tick.
    #[inline]
    pub fn start<'v>(
        cx: &mut RunContext<'_>,
        tree: TreeIndex,
        frame: Frame,
        given: impl Fn(&str) -> Option<Option<&'v Value>>,
    ) -> Self {
        let def = &cx.pack.trees[tree];
        let frame = cx.eval(&Frame::default()).init_variables(frame, &def.variables, given);
        let (globals, body, start_tick) = (Vec::new(), Body::Broken, cx.world.facts.now);
        let mut run = Self { tree, frame, globals, body, status: Status::Failed, start_tick };
        run.begin(cx, def);
        run
    }

    fn begin(&mut self, cx: &mut RunContext<'_>, def: &TreeDef) {
        let Self { tree, ref mut frame, ref mut globals, ref mut body, .. } = *self;
        let defers = def.can_defer_evaluators && matches!(def.nodes, Nodes::Behaviors(_));
        let rng = (!defers).then(|| run_evaluators(cx, def, frame));
        for (at, call) in def.global_actions.iter().enumerate() {
            globals.push(ActionRun::start_at(cx, call, frame, || global_site(tree, def, at)));
        }
        if let Some(rng) = rng.as_ref().filter(|_| !globals.is_empty()) {
            rerun_evaluators(cx, def, frame, rng);
        }
        *body = match &def.nodes {
            Nodes::Broken => Body::Broken,
            Nodes::States(_) => Body::States(StateRun::new(cx.event_cursor.serial)),
            Nodes::Behaviors(nodes) => {
                // Setup costs fuel too, or a loop over a large subtree would take minutes to stall.
                let Scratch { fuel, counts, .. } = &mut cx.world.scratch;
                *fuel = fuel.saturating_sub(nodes.len() as u32 / NODES_SET_UP_PER_STEP);
                let nodes = NodeStates::new(nodes.len(), counts.pop().unwrap_or_default());
                Body::Behavior(BehaviorRun { nodes })
            }
        };
        self.status = match (body, &def.nodes) {
            (Body::States(run), Nodes::States(nodes)) => {
                StateTicker::new(run, cx, &TreeView { tree, def, nodes }, frame).start()
            }
            (Body::Behavior(run), Nodes::Behaviors(nodes)) => {
                run.tick(cx, &TreeView { tree, def, nodes }, frame, rng)
            }
            _ => Status::Failed,
        };
    }

    pub fn tick(&mut self, cx: &mut RunContext<'_>) {
        let has_ticked =
            matches!(self.body, Body::Behavior(_)) && self.start_tick == cx.world.facts.now;
        if self.status != Status::Running || has_ticked {
            return;
        }
        let (tree, def, frame) = (self.tree, &cx.pack.trees[self.tree], &mut self.frame);
        for (at, (action, call)) in self.globals.iter_mut().zip(&def.global_actions).enumerate() {
            action.poll_at(cx, call, frame, || global_site(tree, def, at));
        }
        self.status = match (&mut self.body, &def.nodes) {
            (Body::States(run), Nodes::States(nodes)) => {
                StateTicker::new(run, cx, &TreeView { tree, def, nodes }, frame).tick()
            }
            (Body::Behavior(run), Nodes::Behaviors(nodes)) => {
                let rng = run_evaluators(cx, def, frame);
                run.tick(cx, &TreeView { tree, def, nodes }, frame, Some(rng))
            }
            _ => Status::Failed,
        };
    }

    pub fn stop(mut self, cx: &mut RunContext<'_>, reason: ExitReason) {
        // What is still running in a tree that ended by itself has neither succeeded nor failed.
        let reason = match reason {
            ExitReason::Succeeded | ExitReason::Failed => ExitReason::Interrupted,
            other => other,
        };
        let (tree, def) = (self.tree, &cx.pack.trees[self.tree]);
        match (&mut self.body, &def.nodes) {
            (Body::States(run), Nodes::States(nodes)) => {
                run.exit_to(cx, &TreeView { tree, def, nodes }, 0, reason)
            }
            (Body::Behavior(run), Nodes::Behaviors(nodes)) => {
                run.halt(cx, &TreeView { tree, def, nodes }, NodeIndex::ROOT, reason);
                cx.world.scratch.counts.push(std::mem::take(&mut run.nodes.counts));
            }
            _ => {}
        }
        for action in self.globals.iter_mut().rev() {
            action.halt(cx, reason);
        }
        cx.world.scratch.return_values(std::mem::take(&mut self.frame.variables));
    }

    #[inline]
    pub fn prefetch(&self, depth: PrefetchDepth) {
        if let PrefetchDepth::Parts = depth {
            prefetch(&self.frame.variables[..]);
            prefetch(&self.globals[..]);
        }
        match &self.body {
            Body::Broken => {}
            Body::States(run) => run.actions.iter().for_each(|action| action.prefetch(depth)),
            Body::Behavior(run) => run.nodes.prefetch(depth),
        }
    }

    pub(super) fn kept_variables(&self, pack: &Pack) -> Named<Value> {
        let def = &pack.trees[self.tree];
        let kept = |&slot: &usize| {
            Some((def.variables[slot].name.clone(), self.frame.variables[slot].clone()?))
        };
        def.kept_slots.iter().filter_map(kept).collect()
    }

    pub fn validate(&self, pack: &Pack) -> Result<(), InvalidState> {
        ensure(pack.trees.contains(self.tree), "a tree is unknown")?;
        let def = &pack.trees[self.tree];
        let variables_fit = self.frame.variables.len() == def.variables.len();
        ensure(variables_fit, "variables do not fit their tree")?;
        self.globals.iter().try_for_each(|action| action.validate(pack))?;
        match (&self.body, &def.nodes) {
            (Body::States(run), Nodes::States(nodes)) => run.validate(pack, nodes),
            (Body::Behavior(run), Nodes::Behaviors(nodes)) => run.validate(pack, nodes),
            (body, _) => ensure(matches!(body, Body::Broken), "a tree is of the wrong kind"),
        }
    }

    pub fn for_each_part(&self, pack: &Pack, visit: &mut dyn FnMut(RunPart<'_>)) {
        visit(RunPart::Tree(self.tree, &self.frame));
        for global in &self.globals {
            global.for_each_part(pack, visit);
        }
        let visit_node = |(node, actions): (NodeIndex, &[ActionRun])| {
            visit(RunPart::Node(pack.trees[self.tree].node_ref(self.tree, node)));
            for action in actions {
                action.for_each_part(pack, visit);
            }
        };
        match &self.body {
            Body::Broken => {}
            Body::States(run) => run.active().for_each(visit_node),
            Body::Behavior(run) => run.active().for_each(visit_node),
        }
    }
}

fn global_site(tree: TreeIndex, def: &TreeDef, position: usize) -> Site {
    // A tree that is past a limit has no nodes.
    let name = def.keys.first().cloned().unwrap_or_default();
    Site::Node(NodeRef { tree, node: NodeIndex::ROOT, name }, NodeField::GlobalAction(position))
}

#[inline]
pub fn run_evaluators(cx: &mut RunContext<'_>, def: &TreeDef, frame: &mut Frame) -> EvaluatorRng {
    let rng = EvaluatorRng(cx.world.rng.clone());
    for evaluator in &def.evaluators {
        run_evaluator(cx, def, evaluator, frame);
    }
    rng
}

/// Runs the evaluators again, after an action that may have made their values stale.
pub fn rerun_evaluators(
    cx: &mut RunContext<'_>,
    def: &TreeDef,
    frame: &mut Frame,
    earlier: &EvaluatorRng,
) {
    let current = std::mem::replace(&mut cx.world.rng, earlier.0.clone());
    for evaluator in &def.evaluators {
        if evaluator.is_cumulative {
            // Discard the value. This only makes later evaluators draw the same numbers.
            cx.eval(frame).value(&evaluator.value);
        } else {
            run_evaluator(cx, def, evaluator, frame);
        }
    }
    cx.world.rng = current;
}

/// An evaluator with no result leaves its variable as it was.
#[inline]
fn run_evaluator(
    cx: &mut RunContext<'_>,
    def: &TreeDef,
    evaluator: &EvaluatorDef,
    frame: &mut Frame,
) {
    let value_type = def.variables[evaluator.slot].value_type;
    if let Some(value) = cx.eval(frame).value_as(&evaluator.value, value_type) {
        frame.set(evaluator.slot, value);
    }
}
