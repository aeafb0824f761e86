//! A behavior tree in progress.

use serde::{Deserialize, Serialize};

use super::action::Progress;
use super::cooldown::CooldownKey;
use super::node_states::NodeStates;
use super::standby::{Standby, takes_over};
use super::timer::WAITS_PER_TICK;
use super::tree::{Evaluation, Shape};
use super::{Cx, NODE_DEPTH};
use crate::model::Behavior;
use crate::runtime::decision::{Facet, Failure, Ruling};
use crate::runtime::eval::Frame;
use crate::runtime::index::{Idx, NodeIndex};
use crate::runtime::program::{BehaviorDef, Call, Code};
use crate::runtime::validate::{Fault, ensure};
use crate::runtime::{ExitReason, Pack, Status};

type Behaviors<'a> = Shape<'a, BehaviorDef>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BehaviorRun {
    nodes: NodeStates,
}

/// The state that is borrowed for one tick of one tree.
struct Ticker<'t, 'a> {
    run: &'t mut BehaviorRun,
    cx: &'t mut Cx<'a>,
    view: &'t Behaviors<'t>,
    frame: &'t mut Frame,
    evaluation: Evaluation,
    /// An action has run since the evaluators did.
    is_stale: bool,
    /// The reactive node in this tree whose running branch may be preempted.
    reactive: Option<NodeIndex>,
}

impl BehaviorRun {
    pub fn new(nodes: usize) -> Self {
        Self { nodes: NodeStates::new(nodes) }
    }

    pub fn tick(
        &mut self,
        cx: &mut Cx<'_>,
        view: &Behaviors<'_>,
        frame: &mut Frame,
        evaluation: Evaluation,
    ) -> Status {
        Ticker { run: self, cx, view, frame, evaluation, is_stale: false, reactive: None }
            .tick(NodeIndex::ROOT)
    }

    /// Stops a node and all under it, if it is running.
    #[inline]
    pub fn halt(
        &mut self,
        cx: &mut Cx<'_>,
        view: &Behaviors<'_>,
        node: NodeIndex,
        reason: ExitReason,
    ) {
        if self.nodes.status(node) == Some(Status::Running) {
            self.close(cx, view, node, reason);
            self.nodes.set_status(node, None);
            cx.note_node(view, node, Ruling::Halted);
        }
    }

    /// Every node exits through this function, whether it finished or was halted.
    fn close(
        &mut self,
        cx: &mut Cx<'_>,
        view: &Behaviors<'_>,
        node: NodeIndex,
        reason: ExitReason,
    ) {
        for &child in view[node].children.iter().rev() {
            self.halt(cx, view, child, reason);
        }
        if let Some(mut action) = self.nodes.take_action(node) {
            action.halt(cx, reason);
        }
        if matches!(view[node].behavior, Behavior::Uncancellable) {
            cx.release_guard();
        }
    }

    pub fn validate(&self, pack: &Pack, nodes: &[BehaviorDef]) -> Result<(), Fault> {
        ensure(self.nodes.len() == nodes.len(), "nodes do not fit their tree")?;
        self.nodes.actions().try_for_each(|it| it.validate(pack))
    }

    pub fn active(&self) -> impl Iterator<Item = (NodeIndex, &[Progress])> {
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
            *self.run.nodes.count(node) = 0;
            self.cx.note_node(view, node, Ruling::Entered);
            self.cx.guards += u32::from(matches!(def.behavior, Behavior::Uncancellable));
        }
        let status = self.cx.descend(NODE_DEPTH).and_then(|()| {
            let status = self.behave(node, def, is_starting);
            self.cx.depth -= NODE_DEPTH;
            status
        });
        let status = status.unwrap_or_else(|| self.fail(node, Failure::NoValue));
        self.cx.blame(0, || view.node_ref(node));
        if status != Status::Running {
            self.run.close(self.cx, view, node, ExitReason::Interrupted);
            self.cx.note_node(view, node, Ruling::Finished(status == Status::Succeeded));
        }
        self.run.nodes.set_status(node, Some(status));
        status
    }

    /// Records that a node failed for a reason of its own, and not because a child did.
    fn fail(&mut self, node: NodeIndex, fault: Failure) -> Status {
        if !self.cx.is_stalled() {
            self.cx.note_node(self.view, node, Ruling::Fault(fault));
        }
        Status::Failed
    }

    /// `None` means that a count or a time had no value, which fails the node.
    #[inline(always)]
    fn behave(&mut self, node: NodeIndex, def: &BehaviorDef, is_starting: bool) -> Option<Status> {
        use Status::{Failed, Running, Succeeded};
        let child = def.children.first().copied();
        Some(match &def.behavior {
            Behavior::Sequence => self.in_turn(node, Succeeded),
            Behavior::Fallback => self.in_turn(node, Failed),
            Behavior::ReactiveSequence => self.reactive(node, Succeeded),
            Behavior::ReactiveFallback => self.reactive(node, Failed),
            Behavior::Parallel { successes, failures } => {
                let all = def.children.len();
                let successes = successes.as_ref().map_or(Some(all), |count| self.count(count))?;
                let failures = failures.as_ref().map_or(Some(1), |count| self.count(count))?;
                self.parallel(node, is_starting, successes, failures.max(1))
            }
            Behavior::Invert | Behavior::ForceSuccess | Behavior::ForceFailure => {
                match (self.tick(child?), &def.behavior) {
                    (Running, _) => Running,
                    (_, Behavior::ForceSuccess) | (Failed, Behavior::Invert) => Succeeded,
                    (Failed, _) => Failed,
                    (Succeeded, _) => self.fail(node, Failure::Overruled),
                }
            }
            Behavior::Repeat(count) => {
                let rounds = self.count(count)?;
                self.repeat(node, child?, rounds, Succeeded)
            }
            Behavior::RepeatForever => self.repeat(node, child?, usize::MAX, Succeeded),
            Behavior::Retry(count) => {
                let rounds = self.count(count)?;
                self.repeat(node, child?, rounds, Failed)
            }
            Behavior::Timeout(seconds) => {
                let is_due = self.is_due(node, is_starting, seconds)?;
                match self.tick(child?) {
                    Running if is_due => self.fail(node, Failure::TimedOut),
                    status => status,
                }
            }
            Behavior::Delay(seconds) => {
                if self.is_due(node, is_starting, seconds)? {
                    self.tick(child?)
                } else {
                    Running
                }
            }
            Behavior::Cooldown(seconds) => self.cooldown(node, child?, is_starting, seconds)?,
            Behavior::Uncancellable => self.tick(child?),
            Behavior::Condition(condition) => self.test(node, condition),
            Behavior::Action(call) | Behavior::Subtree(call) => self.act(node, call),
        })
    }

    #[inline(never)]
    fn test(&mut self, node: NodeIndex, condition: &Code) -> Status {
        self.freshen();
        let site = || self.view.site(node, Facet::Condition);
        Status::from_success(self.cx.eval(self.frame).decides(condition, site))
    }

    /// Call this before a branch decision. Consecutive actions share one set of values.
    #[inline]
    fn freshen(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            self.view.reevaluate(self.cx, self.frame, &self.evaluation);
        }
    }

    #[inline(never)]
    fn act(&mut self, node: NodeIndex, call: &Call) -> Status {
        let (view, frame) = (self.view, &mut *self.frame);
        let site = || view.site(node, Facet::Action(0));
        self.is_stale = true;
        if let Some(action) = self.run.nodes.action_mut(node) {
            return action.poll_at(self.cx, &call.outputs, frame, site);
        }
        let is_taking_over = self.cx.standby.is_some()
            && takes_over(view, node, self.reactive, self.cx.is_taking_over);
        let action =
            self.cx.taking_over(is_taking_over, |cx| Progress::start_at(cx, call, frame, site));
        let status = action.status();
        self.run.nodes.add_action(node, action);
        status
    }

    /// Resumes the running child, and moves on for as long as children return `continue_on`.
    #[inline(always)]
    fn in_turn(&mut self, node: NodeIndex, continue_on: Status) -> Status {
        let (children, count) = (&self.view[node].children, *self.run.nodes.count(node));
        for &child in children.iter().skip(count) {
            let status = self.tick(child);
            if status != continue_on {
                return status;
            }
            *self.run.nodes.count(node) += 1;
            if continue_on == Status::Failed {
                self.freshen();
            }
        }
        continue_on
    }

    fn reactive(&mut self, node: NodeIndex, continue_on: Status) -> Status {
        let children = &self.view[node].children;
        let mut attempts = 0;
        let mut result = continue_on;
        for (position, &child) in children.iter().enumerate() {
            let later = &children[position + 1..];
            // Inside a preempting branch nothing is running yet, so there is nothing to preempt.
            let may_take_over = !later.is_empty()
                && self.cx.standby.is_none()
                && self.run.nodes.status(child) != Some(Status::Running)
                && !matches!(self.view[child].behavior, Behavior::Condition(_));
            let (status, new_attempts) = if may_take_over {
                self.try_before(node, child, later, attempts)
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
    fn try_before(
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
        self.cx.standby =
            Some(Standby { actions, alarms: attempts, false_alarms: failed_attempts });
        self.reactive = Some(node);
        let status = self.tick(child);
        self.reactive = None;
        let Some(standby) = self.cx.standby.take() else { return (status, attempts) };
        let is_confirmed = standby.has_given_way();
        let attempts = standby.alarms;
        for (owner, action) in standby.actions {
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
    fn parallel(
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
    fn repeat(
        &mut self,
        node: NodeIndex,
        child: NodeIndex,
        rounds: usize,
        continue_on: Status,
    ) -> Status {
        let mut rounds_this_tick = 0;
        while *self.run.nodes.count(node) < rounds {
            self.freshen();
            let is_new = self.run.nodes.status(child) != Some(Status::Running);
            let began = self.cx.clock;
            let status = self.tick(child);
            if self.cx.is_stalled() {
                self.cx.blame(rounds_this_tick, || self.view.node_ref(node));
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
                && (stands_still || clock.timers_ended >= WAITS_PER_TICK)
            {
                return Status::Running;
            }
        }
        continue_on
    }

    #[inline(never)]
    fn cooldown(
        &mut self,
        node: NodeIndex,
        child: NodeIndex,
        is_starting: bool,
        seconds: &Code,
    ) -> Option<Status> {
        let (tree, node_id) = (self.view.tree, self.view[node].id);
        let key = CooldownKey { tree, node_id, usage: self.frame.usage };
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
        Some(self.cx.has_waited(deadline))
    }

    #[inline(never)]
    fn count(&mut self, count: &Code) -> Option<usize> {
        self.cx.eval(self.frame).number(count).map(|count| count.round() as usize)
    }
}
