//! A behavior tree in progress.

use super::action::ActionRun;
use super::cooldown::CooldownKey;
use super::node_states::NodeStates;
use super::preemption::{Preemption, will_preempt};
use super::timer::MAX_WAITS_PER_TICK;
use super::tree::{EvaluatorRng, TreeView, rerun_evaluators, run_evaluators};
use super::{NODE_DEPTH, RunContext};
use crate::model::Behavior;
use crate::runtime::decision::{DecisionResult, Failure, NodeField};
use crate::runtime::eval::Frame;
use crate::runtime::index::{Idx, NodeIndex};
use crate::runtime::program::{BehaviorDef, Call, Code};
use crate::runtime::validate::{InvalidState, ensure};
use crate::runtime::{ExitReason, Pack, Status};

type Behaviors<'a> = TreeView<'a, BehaviorDef>;

#[derive(Clone, Debug)]
pub struct BehaviorRun {
    pub(super) nodes: NodeStates,
}

/// The state that is borrowed for one tick of one tree.
struct Ticker<'t, 'a> {
    run: &'t mut BehaviorRun,
    cx: &'t mut RunContext<'a>,
    view: &'t Behaviors<'t>,
    frame: &'t mut Frame,
    /// This is `None` until the evaluators have run.
    rng: Option<EvaluatorRng>,
    /// An action has run since the evaluators did, so their values may be out of date.
    is_stale: bool,
    /// The reactive node in this tree whose running branch may be preempted.
    reactive_node: Option<NodeIndex>,
}

impl BehaviorRun {
    /// With no `rng`, the evaluators run only once a node needs them. A brain that finds nothing to
    /// do often ends before that, and so spares their searches.
    pub fn tick(
        &mut self,
        cx: &mut RunContext<'_>,
        view: &Behaviors<'_>,
        frame: &mut Frame,
        rng: Option<EvaluatorRng>,
    ) -> Status {
        if rng.is_some() && self.goes_on_at_leaf(cx, view, frame) {
            return Status::Running;
        }
        let mut ticker =
            Ticker { run: self, cx, view, frame, rng, is_stale: false, reactive_node: None };
        let status = ticker.tick(NodeIndex::ROOT);
        if status == Status::Running && ticker.rng.is_none() {
            ticker.run_deferred_evaluators();
        }
        status
    }

    /// Polls the host's running action without the walk from the root, where that walk would do
    /// nothing else. An action that has ended keeps its result for the walk that follows.
    #[inline]
    fn goes_on_at_leaf(
        &mut self,
        cx: &mut RunContext<'_>,
        view: &Behaviors<'_>,
        frame: &mut Frame,
    ) -> bool {
        let &mut [(node, ref mut action @ ActionRun::Host(_))] = &mut self.nodes.actions[..] else {
            return false;
        };
        let BehaviorDef {
            behavior: Behavior::Action(call), idle_ancestors: Some(ancestors), ..
        } = &view[node]
        else {
            return false;
        };
        let steps = ancestors + 1;
        let goes_on = cx.can_descend(steps)
            && action.poll_at(cx, call, frame, || view.site(node, NodeField::Action(0)))
                == Status::Running;
        if goes_on {
            cx.world.scratch.spend_fuel(steps.into());
        }
        goes_on
    }

    /// Stops a node and all under it, if it is running.
    #[inline]
    pub fn halt(
        &mut self,
        cx: &mut RunContext<'_>,
        view: &Behaviors<'_>,
        node: NodeIndex,
        reason: ExitReason,
    ) {
        if self.nodes.status(node) == Some(Status::Running) {
            self.exit_node(cx, view, node, reason);
            self.nodes.set_status(node, None);
            cx.record_node(view, node, DecisionResult::Halted);
        }
    }

    /// Every node exits through this function, whether it finished or was halted.
    fn exit_node(
        &mut self,
        cx: &mut RunContext<'_>,
        view: &Behaviors<'_>,
        node: NodeIndex,
        reason: ExitReason,
    ) {
        let def = &view[node];
        for &child in def.children.iter().rev() {
            self.halt(cx, view, child, reason);
        }
        if matches!(def.behavior, Behavior::Action(_) | Behavior::Subtree(_))
            && let Some(mut action) = self.nodes.take_action(node)
        {
            action.halt(cx, reason);
        }
        if matches!(def.behavior, Behavior::Uncancellable) {
            cx.release_cancel_lock();
        }
    }

    pub fn validate(&self, pack: &Pack, nodes: &[BehaviorDef]) -> Result<(), InvalidState> {
        ensure(self.nodes.len() == nodes.len(), "nodes do not fit their tree")?;
        self.nodes.actions().try_for_each(|it| it.validate(pack))
    }

    pub fn active(&self) -> impl Iterator<Item = (NodeIndex, &[ActionRun])> {
        (0..self.nodes.len())
            .map(NodeIndex::new)
            .filter(|&node| self.nodes.status(node) == Some(Status::Running))
            .map(|node| (node, self.nodes.action(node).map_or(&[][..], std::slice::from_ref)))
    }
}

impl Ticker<'_, '_> {
    /// Every node is entered through this function. It runs for each ancestor of a running leaf in
    /// every tick, so common composites are inlined, and code with a large stack frame is not.
    fn tick(&mut self, node: NodeIndex) -> Status {
        let (view, def) = (self.view, &self.view[node]);
        let is_starting = self.run.nodes.status(node) != Some(Status::Running);
        if is_starting {
            if self.cx.has_yielded {
                return Status::Running;
            }
            if self.rng.is_none() && def.needs_evaluators {
                self.run_deferred_evaluators();
            }
            *self.run.nodes.count(node) = 0;
            self.cx.record_node(view, node, DecisionResult::Entered);
            self.cx.cancel_locks += u32::from(matches!(def.behavior, Behavior::Uncancellable));
        }
        let status = self.cx.descend(NODE_DEPTH).and_then(|()| {
            let status = self.run_behavior(node, def, is_starting);
            self.cx.depth -= NODE_DEPTH;
            status
        });
        // These end only after their children, so nothing under them is left to stop.
        let has_nothing_running = status.is_some()
            && matches!(
                def.behavior,
                Behavior::Sequence | Behavior::Fallback | Behavior::Condition(_)
            );
        let status = status.unwrap_or_else(|| self.fail(node, Failure::NoValue));
        self.cx.blame_stall(0, || view.node_ref(node));
        if status != Status::Running {
            if !has_nothing_running {
                self.run.exit_node(self.cx, view, node, ExitReason::Interrupted);
            }
            self.cx.record_node(view, node, DecisionResult::Finished(status == Status::Succeeded));
        }
        self.run.nodes.set_status(node, Some(status));
        status
    }

    /// Records that a node failed for a reason of its own, and not because a child did.
    fn fail(&mut self, node: NodeIndex, failure: Failure) -> Status {
        if !self.cx.is_stalled() {
            self.cx.record_node(self.view, node, DecisionResult::Failed(failure));
        }
        Status::Failed
    }

    /// `None` means that a count or a time had no value, which fails the node.
    #[inline(always)]
    fn run_behavior(
        &mut self,
        node: NodeIndex,
        def: &BehaviorDef,
        is_starting: bool,
    ) -> Option<Status> {
        use Behavior::*;
        use Status::*;
        let child = def.children.first().copied();
        Some(match &def.behavior {
            Sequence => self.tick_in_order(node, Succeeded),
            Fallback => self.tick_in_order(node, Failed),
            ReactiveSequence => self.tick_reactive(node, Succeeded),
            ReactiveFallback => self.tick_reactive(node, Failed),
            Parallel { successes, failures } => {
                let all = def.children.len();
                let successes =
                    successes.as_ref().map_or(Some(all), |count| self.eval_count(count))?;
                let failures = failures.as_ref().map_or(Some(1), |count| self.eval_count(count))?;
                self.tick_parallel(node, is_starting, successes, failures.max(1))
            }
            Invert | ForceSuccess | ForceFailure => match (self.tick(child?), &def.behavior) {
                (Running, _) => Running,
                (_, ForceSuccess) | (Failed, Invert) => Succeeded,
                (Failed, _) => Failed,
                (Succeeded, _) => self.fail(node, Failure::ForcedByDecorator),
            },
            Repeat(count) => {
                let rounds = self.eval_count(count)?;
                self.tick_repeat(node, child?, rounds, Succeeded)
            }
            RepeatForever => self.tick_repeat(node, child?, usize::MAX, Succeeded),
            Retry(count) => {
                let rounds = self.eval_count(count)?;
                self.tick_repeat(node, child?, rounds, Failed)
            }
            Timeout(seconds) => {
                let is_due = self.is_due(node, is_starting, seconds)?;
                match self.tick(child?) {
                    Running if is_due => self.fail(node, Failure::TimedOut),
                    status => status,
                }
            }
            Delay(seconds) if self.is_due(node, is_starting, seconds)? => self.tick(child?),
            Delay(_) => Running,
            Cooldown(seconds) => self.tick_cooldown(node, child?, is_starting, seconds)?,
            Uncancellable => self.tick(child?),
            Condition(condition) => self.tick_condition(node, condition),
            Action(call) | Subtree(call) => self.tick_action(node, call),
        })
    }

    #[inline(never)]
    fn tick_condition(&mut self, node: NodeIndex, condition: &Code) -> Status {
        self.refresh_evaluators();
        let site = || self.view.site(node, NodeField::Condition);
        Status::from_success(self.cx.eval(self.frame).check_condition(condition, site))
    }

    /// Call this before a branch decision. Consecutive actions share one set of values.
    #[inline]
    fn refresh_evaluators(&mut self) {
        if std::mem::take(&mut self.is_stale)
            && let Some(rng) = &self.rng
        {
            rerun_evaluators(self.cx, self.view.def, self.frame, rng);
        }
    }

    #[inline(never)]
    fn run_deferred_evaluators(&mut self) {
        self.rng = Some(run_evaluators(self.cx, self.view.def, self.frame));
        self.cx.blame_stall(0, || self.view.node_ref(NodeIndex::ROOT));
    }

    #[inline(never)]
    fn tick_action(&mut self, node: NodeIndex, call: &Call) -> Status {
        let (view, frame) = (self.view, &mut *self.frame);
        let site = || view.site(node, NodeField::Action(0));
        self.is_stale = true;
        if let Some(action) = self.run.nodes.action_mut(node) {
            return action.poll_at(self.cx, call, frame, site);
        }
        let preempts = self.cx.preemption.is_some()
            && will_preempt(view, node, self.reactive_node, self.cx.is_preempting);
        let start = |cx: &mut RunContext<'_>| ActionRun::start_at(cx, call, frame, site);
        let action = self.cx.with_preempting(preempts, start);
        let status = action.status();
        self.run.nodes.add_action(node, action);
        status
    }

    /// Resumes the running child, and moves on for as long as children return `continue_on`.
    #[inline(always)]
    fn tick_in_order(&mut self, node: NodeIndex, continue_on: Status) -> Status {
        let (children, count) = (&self.view[node].children, *self.run.nodes.count(node));
        for &child in children.iter().skip(count) {
            let status = self.tick(child);
            if status != continue_on {
                return status;
            }
            *self.run.nodes.count(node) += 1;
            if continue_on == Status::Failed {
                self.refresh_evaluators();
            }
        }
        continue_on
    }

    fn tick_reactive(&mut self, node: NodeIndex, continue_on: Status) -> Status {
        let children = &self.view[node].children;
        let mut attempts = 0;
        let mut result = continue_on;
        for (position, &child) in children.iter().enumerate() {
            let later = &children[position + 1..];
            // Inside a preempting branch nothing is running yet, so there is nothing to preempt.
            let may_take_over = !later.is_empty()
                && self.cx.preemption.is_none()
                && self.run.nodes.status(child) != Some(Status::Running)
                && !matches!(self.view[child].behavior, Behavior::Condition(_));
            let (status, new_attempts) = if may_take_over {
                self.try_preempt(node, child, later, attempts)
            } else {
                (self.tick(child), attempts)
            };
            if status != continue_on {
                self.halt_all(later);
                result = status;
                break;
            }
            attempts = new_attempts;
        }
        *self.run.nodes.count(node) = attempts;
        result
    }

    /// Ticks a child that may preempt the `later` ones. Returns its status and the new `attempts`.
    #[inline(never)]
    fn try_preempt(
        &mut self,
        node: NodeIndex,
        child: NodeIndex,
        later: &[NodeIndex],
        attempts: usize,
    ) -> (Status, usize) {
        let descent =
            std::iter::successors(Some(node), |&it| self.view[it].children.last().copied());
        let actions = self.run.nodes.take_actions(later[0], descent.last().unwrap_or(node));
        let failed_attempts = attempts.max(*self.run.nodes.count(node));
        self.cx.preemption = Some(Preemption { actions, attempts, failed_attempts });
        self.reactive_node = Some(node);
        let status = self.tick(child);
        self.reactive_node = None;
        let Some(preemption) = self.cx.preemption.take() else { return (status, attempts) };
        let is_confirmed = preemption.is_confirmed();
        let attempts = preemption.attempts;
        for (owner, action) in preemption.actions {
            self.run.nodes.add_action(owner, action);
        }
        if is_confirmed {
            self.halt_all(later);
        }
        (status, attempts)
    }

    fn halt_all(&mut self, nodes: &[NodeIndex]) {
        for &node in nodes {
            self.run.halt(self.cx, self.view, node, ExitReason::Interrupted);
        }
    }

    #[inline(never)]
    fn tick_parallel(
        &mut self,
        node: NodeIndex,
        is_starting: bool,
        successes: usize,
        failures: usize,
    ) -> Status {
        let children = &self.view[node].children;
        if is_starting {
            for &child in children {
                self.run.nodes.set_status(child, None);
            }
        }
        let count = |result: Status| {
            children.iter().filter(|&&child| self.run.nodes.status(child) == Some(result)).count()
        };
        let (mut succeeded, mut failed) = (count(Status::Succeeded), count(Status::Failed));
        let remainder = self.cx.clock.remainder;
        for &child in children {
            if self.run.nodes.status(child).is_none_or(|status| status == Status::Running) {
                self.cx.clock.remainder = remainder;
                let status = self.tick(child);
                succeeded += usize::from(status == Status::Succeeded);
                failed += usize::from(status == Status::Failed);
            }
            if succeeded >= successes {
                return Status::Succeeded;
            }
            if failed >= failures || children.len() - failed < successes {
                return Status::Failed;
            }
        }
        Status::Running
    }

    /// Runs the child again, in the same tick, for as long as it returns `continue_on`.
    fn tick_repeat(
        &mut self,
        node: NodeIndex,
        child: NodeIndex,
        rounds: usize,
        continue_on: Status,
    ) -> Status {
        let mut rounds_this_tick = 0;
        while *self.run.nodes.count(node) < rounds {
            self.refresh_evaluators();
            let is_new = self.run.nodes.status(child) != Some(Status::Running);
            let began = self.cx.clock;
            let status = self.tick(child);
            if self.cx.is_stalled() {
                self.cx.blame_stall(rounds_this_tick, || self.view.node_ref(node));
                return Status::Failed;
            }
            if status != continue_on {
                return status;
            }
            *self.run.nodes.count(node) += 1;
            rounds_this_tick += 1;
            // A loop that waits never counts as a runaway, however short its waits are.
            let clock = self.cx.clock;
            let stands_still = is_new && rounds == usize::MAX && clock.remainder == began.remainder;
            if clock.timers_ended > began.timers_ended
                && (stands_still || clock.timers_ended >= MAX_WAITS_PER_TICK)
            {
                return Status::Running;
            }
        }
        continue_on
    }

    #[inline(never)]
    fn tick_cooldown(
        &mut self,
        node: NodeIndex,
        child: NodeIndex,
        is_starting: bool,
        seconds: &Code,
    ) -> Option<Status> {
        let (tree, node_id) = (self.view.tree, self.view[node].id);
        let key = CooldownKey { tree, node_id, call_path: self.frame.call_path };
        if is_starting && !self.cx.has_cooled_down(key) {
            return Some(self.fail(node, Failure::CoolingDown(None)));
        }
        let status = self.tick(child);
        if status != Status::Running {
            let seconds = self.cx.eval(self.frame).number(seconds)?;
            self.cx.start_cooldown(key, seconds);
        }
        Some(status)
    }

    #[inline(never)]
    fn is_due(&mut self, node: NodeIndex, is_starting: bool, seconds: &Code) -> Option<bool> {
        if is_starting {
            let seconds = self.cx.eval(self.frame).number(seconds)?;
            *self.run.nodes.deadline(node) = self.cx.deadline(seconds);
        }
        let deadline = *self.run.nodes.deadline(node);
        Some(self.cx.poll_wait(deadline))
    }

    #[inline(never)]
    fn eval_count(&mut self, count: &Code) -> Option<usize> {
        self.cx.eval(self.frame).number(count).map(|count| count.round() as usize)
    }
}
