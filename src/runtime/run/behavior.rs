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

/// One tick of one tree.
struct Ticker<'t, 'a> {
    run: &'t mut BehaviorRun,
    cx: &'t mut Cx<'a>,
    shape: &'t Behaviors<'t>,
    frame: &'t mut Frame,
    evaluation: Evaluation,
    /// An action has run since the evaluators did.
    is_stale: bool,
    /// The reactive node of this tree whose old branch stands by.
    reactive: Option<NodeIndex>,
}

impl BehaviorRun {
    pub fn new(nodes: usize) -> Self {
        Self { nodes: NodeStates::new(nodes) }
    }

    pub fn tick(
        &mut self,
        cx: &mut Cx<'_>,
        shape: &Behaviors<'_>,
        frame: &mut Frame,
        evaluation: Evaluation,
    ) -> Status {
        Ticker { run: self, cx, shape, frame, evaluation, is_stale: false, reactive: None }
            .tick(NodeIndex::ROOT)
    }

    /// Stops a node and all under it, if it is running.
    #[inline]
    pub fn halt(
        &mut self,
        cx: &mut Cx<'_>,
        shape: &Behaviors<'_>,
        node: NodeIndex,
        reason: ExitReason,
    ) {
        if self.nodes.status(node) == Some(Status::Running) {
            self.close(cx, shape, node, reason);
            self.nodes.set_status(node, None);
            cx.note_node(shape, node, Ruling::Halted);
        }
    }

    /// The one way out of a node, whether it finished or was halted.
    fn close(
        &mut self,
        cx: &mut Cx<'_>,
        shape: &Behaviors<'_>,
        node: NodeIndex,
        reason: ExitReason,
    ) {
        for &child in shape[node].children.iter().rev() {
            self.halt(cx, shape, child, reason);
        }
        if let Some(mut action) = self.nodes.take_action(node) {
            action.halt(cx, reason);
        }
        if matches!(shape[node].behavior, Behavior::Uncancellable) {
            cx.release_guard();
        }
    }

    pub fn validate(&self, pack: &Pack, nodes: &[BehaviorDef]) -> Result<(), Fault> {
        ensure(self.nodes.len() == nodes.len(), "nodes do not fit their tree")?;
        self.nodes.actions().try_for_each(|it| it.validate(pack))
    }

    /// The running nodes, each with its action if it has one.
    pub fn active(&self) -> impl Iterator<Item = (NodeIndex, &[Progress])> {
        (0..self.nodes.len())
            .map(NodeIndex::new)
            .filter(|&node| self.nodes.status(node) == Some(Status::Running))
            .map(|node| (node, self.nodes.action(node).map_or(&[][..], std::slice::from_ref)))
    }
}

impl Ticker<'_, '_> {
    /// The one way into a node. It runs for each node above a running leaf in every tick, so the
    /// common composites are inlined here, and all that needs a large frame is kept out.
    fn tick(&mut self, node: NodeIndex) -> Status {
        let (shape, def) = (self.shape, &self.shape[node]);
        let is_starting = self.run.nodes.status(node) != Some(Status::Running);
        if is_starting {
            if self.cx.has_yielded {
                return Status::Running;
            }
            *self.run.nodes.count(node) = 0;
            self.cx.note_node(shape, node, Ruling::Entered);
            self.cx.guards += u32::from(matches!(def.behavior, Behavior::Uncancellable));
        }
        let status = self.cx.descend(NODE_DEPTH).and_then(|()| {
            let status = self.behave(node, def, is_starting);
            self.cx.depth -= NODE_DEPTH;
            status
        });
        let status = status.unwrap_or_else(|| self.fail(node, Failure::NoValue));
        self.cx.blame(0, || shape.node_ref(node));
        if status != Status::Running {
            self.run.close(self.cx, shape, node, ExitReason::Interrupted);
            self.cx.note_node(shape, node, Ruling::Finished(status == Status::Succeeded));
        }
        self.run.nodes.set_status(node, Some(status));
        status
    }

    /// A node fails for a reason of its own.
    fn fail(&mut self, node: NodeIndex, fault: Failure) -> Status {
        if !self.cx.is_stalled() {
            self.cx.note_node(self.shape, node, Ruling::Fault(fault));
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
        let site = || self.shape.site(node, Facet::Condition);
        Status::from_success(self.cx.eval(self.frame).decides(condition, site))
    }

    /// Call it before a choice. A run of actions with none between them keeps to one set of values.
    #[inline]
    fn freshen(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            self.shape.reevaluate(self.cx, self.frame, &self.evaluation);
        }
    }

    #[inline(never)]
    fn act(&mut self, node: NodeIndex, call: &Call) -> Status {
        let (shape, frame) = (self.shape, &mut *self.frame);
        let site = || shape.site(node, Facet::Action(0));
        self.is_stale = true;
        if let Some(action) = self.run.nodes.action_mut(node) {
            return action.poll_at(self.cx, &call.outputs, frame, site);
        }
        let is_taking_over = self.cx.standby.is_some()
            && takes_over(shape, node, self.reactive, self.cx.is_taking_over);
        let action =
            self.cx.taking_over(is_taking_over, |cx| Progress::start_at(cx, call, frame, site));
        let status = action.status();
        self.run.nodes.add_action(node, action);
        status
    }

    /// Resumes the running child, and goes on for as long as children end in `goes_on`.
    #[inline(always)]
    fn in_turn(&mut self, node: NodeIndex, goes_on: Status) -> Status {
        let (children, count) = (&self.shape[node].children, *self.run.nodes.count(node));
        for &child in children.iter().skip(count) {
            let status = self.tick(child);
            if status != goes_on {
                return status;
            }
            *self.run.nodes.count(node) += 1;
            if goes_on == Status::Failed {
                self.freshen();
            }
        }
        goes_on
    }

    fn reactive(&mut self, node: NodeIndex, goes_on: Status) -> Status {
        let (children, mut alarms) = (&self.shape[node].children, 0);
        let mut result = goes_on;
        for (position, &child) in children.iter().enumerate() {
            let later = &children[position + 1..];
            // Under another reactive node's new branch nothing runs yet, so there is no old one.
            let may_take_over = !later.is_empty()
                && self.cx.standby.is_none()
                && self.run.nodes.status(child) != Some(Status::Running)
                && !matches!(self.shape[child].behavior, Behavior::Condition(_));
            let (status, alarms_since) = if may_take_over {
                self.try_before(node, child, later, alarms)
            } else {
                (self.tick(child), alarms)
            };
            if status != goes_on {
                self.halt_all(later);
                result = status;
                break;
            }
            alarms = alarms_since;
        }
        *self.run.nodes.count(node) = alarms;
        result
    }

    /// Ticks a reactive node's child while the `later` ones stand by, and counts on from `alarms`.
    #[inline(never)]
    fn try_before(
        &mut self,
        node: NodeIndex,
        child: NodeIndex,
        later: &[NodeIndex],
        alarms: usize,
    ) -> (Status, usize) {
        let descent =
            std::iter::successors(Some(node), |&it| self.shape[it].children.last().copied());
        let actions = self.run.nodes.take_actions(later[0], descent.last().unwrap_or(node));
        let false_alarms = alarms.max(*self.run.nodes.count(node));
        self.cx.standby = Some(Standby { actions, alarms, false_alarms });
        self.reactive = Some(node);
        let status = self.tick(child);
        self.reactive = None;
        let Some(standby) = self.cx.standby.take() else { return (status, alarms) };
        let (has_given_way, alarms) = (standby.has_given_way(), standby.alarms);
        standby.actions.into_iter().for_each(|(of, action)| self.run.nodes.add_action(of, action));
        if has_given_way {
            self.halt_all(later);
        }
        (status, alarms)
    }

    fn halt_all(&mut self, nodes: &[NodeIndex]) {
        for &node in nodes {
            self.run.halt(self.cx, self.shape, node, ExitReason::Interrupted);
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
        let children = &self.shape[node].children;
        if is_starting {
            children.iter().for_each(|&child| self.run.nodes.set_status(child, None));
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

    /// Runs the child again, in the same tick, for as long as it ends in `goes_on`.
    fn repeat(
        &mut self,
        node: NodeIndex,
        child: NodeIndex,
        rounds: usize,
        goes_on: Status,
    ) -> Status {
        let mut rounds_this_tick = 0;
        while *self.run.nodes.count(node) < rounds {
            self.freshen();
            let is_new = self.run.nodes.status(child) != Some(Status::Running);
            let began = self.cx.clock;
            let status = self.tick(child);
            if self.cx.is_stalled() {
                self.cx.blame(rounds_this_tick, || self.shape.node_ref(node));
                return Status::Failed;
            }
            if status != goes_on {
                return status;
            }
            *self.run.nodes.count(node) += 1;
            rounds_this_tick += 1;
            // A loop that waits is never a runaway one, however short its waits are.
            let clock = self.cx.clock;
            let stands_still = is_new && rounds == usize::MAX && clock.remainder == began.remainder;
            if clock.timers_ended > began.timers_ended
                && (stands_still || clock.timers_ended >= WAITS_PER_TICK)
            {
                return Status::Running;
            }
        }
        goes_on
    }

    #[inline(never)]
    fn cooldown(
        &mut self,
        node: NodeIndex,
        child: NodeIndex,
        is_starting: bool,
        seconds: &Code,
    ) -> Option<Status> {
        let (tree, node_id) = (self.shape.tree, self.shape[node].id);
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

    /// Whether `seconds` have passed since the node started.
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
