//! A command in progress: its start and end actions, its end conditions, and its work.

use std::sync::Arc;

use super::action::ActionRun;
use super::tree::Body;
use super::{CallPath, RunContext, RunPart, TreeRun};
use crate::model::{Operator, Policy};
use crate::runtime::admission::offending_tags;
use crate::runtime::decision::{CommandField, DecisionResult, Failure, Site};
use crate::runtime::eval::Frame;
use crate::runtime::payment::Payment;
use crate::runtime::prefetch::PrefetchDepth;
use crate::runtime::program::Call;
use crate::runtime::rng::SeededRng;
use crate::runtime::validate::{InvalidState, ensure};
use crate::runtime::value::{Named, lookup};
use crate::runtime::{
    ActorId, CommandIndex, ExitReason, HostAction, Order, Outcome, Pack, Status, Tick, Value,
};

#[derive(Clone, Debug)]
pub struct CommandRun {
    pub command: CommandIndex,
    pub(super) frame: Frame,
    pub(super) work: Work,
    pub outcome: Option<Outcome>,
    /// The command runs inside another order, and makes that order uncancellable.
    pub(super) holds_cancel_lock: bool,
    /// The start tick and the generator's state before it, if the end conditions drew numbers. A
    /// second check in that tick gets the same numbers, or a chance would count twice.
    pub(super) start_rng: Option<(Tick, SeededRng)>,
    /// The command has just failed, after its start, because a tag requirement stopped holding.
    pub is_blocked: bool,
    /// What comes back unless it succeeds, if it runs inside another order and was paid for there.
    pub(super) refund: Option<Box<Payment>>,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "most runs are trees, and a box is a cache miss")]
pub(super) enum Work {
    Nothing,
    Tree(TreeRun),
    Host(ActionRun),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished(Outcome),
    Aborted(ExitReason),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EndCheck {
    Succeeds,
    Fails,
    Blocked,
}

impl EndCheck {
    fn outcome(self) -> Outcome {
        if self == Self::Succeeds { Outcome::Succeeded } else { Outcome::Failed }
    }
}

impl CommandRun {
    /// Starts an order that has passed its checks. `kept` holds variables from its last start.
    pub fn start(cx: &mut RunContext<'_>, order: &Order, kept: &[(Arc<str>, Value)]) -> Self {
        let mut run = Self::start_without_work(cx, order);
        let rules = &cx.pack.commands[order.command].rules;
        let rng_before = cx.world.rng.clone();
        run.outcome = run.outcome.or_else(|| run.check_end(cx).map(EndCheck::outcome));
        run.start_rng = (rng_before != cx.world.rng).then_some((cx.world.facts.now, rng_before));
        if run.outcome.is_some() {
            return run;
        }
        let site = || Site::Command(order.command, CommandField::Runs);
        match rules.tree {
            Some((_, Some(tree))) => {
                let parameter = |name: &str| {
                    let slot = rules.parameters.iter().position(|held| &*held.name == name)?;
                    Some(run.frame.variables[slot].as_ref())
                };
                let given = |name: &str| lookup(kept, name).map(Some).or_else(|| parameter(name));
                let call_path = CallPath::of_command(order.command);
                let frame = Frame { call_path, ..Frame::new(order.target, order.issuer) };
                run.work = Work::Tree(TreeRun::start(cx, tree, frame, given));
            }
            Some((_, None)) => {
                cx.record(None, || (site(), DecisionResult::Failed(Failure::CompileError)));
                run.outcome = Some(Outcome::Failed);
            }
            None if cx.host.does_work_of(cx.pack.command_id(order.command)) => {
                let work = HostAction::Work { command: order.command, target: order.target };
                cx.preempt();
                let action = ActionRun::start_on_host(cx, work, &[], &mut run.frame);
                action.record_failure(cx, &[], site);
                run.work = Work::Host(action);
            }
            None => {}
        }
        run.update_outcome();
        if rules.policy == Policy::Instant {
            run.outcome.get_or_insert(Outcome::Succeeded);
        }
        run
    }

    pub fn start_without_work(cx: &mut RunContext<'_>, order: &Order) -> Self {
        let rules = &cx.pack.commands[order.command].rules;
        let mut frame = cx.eval(&Frame::default()).order_frame(order);
        cx.throw_switch(order.command);
        cx.note_placement(order.command);
        let preempts = cx.is_preempting || rules.policy != Policy::Instant;
        let has_failed = cx.with_preempting(preempts, |cx| {
            rules.on_start.iter().enumerate().any(|(index, call)| {
                let site = || Site::Command(order.command, CommandField::StartAction(index));
                ActionRun::start_at(cx, call, &mut frame, site).status() != Status::Succeeded
                    && !call.is_background
            })
        });
        let outcome = has_failed.then_some(Outcome::Failed);
        Self {
            command: order.command,
            frame,
            work: Work::Nothing,
            outcome,
            holds_cancel_lock: false,
            start_rng: None,
            is_blocked: false,
            refund: None,
        }
    }

    pub(super) fn take_cancel_lock(&mut self, cx: &mut RunContext<'_>) {
        if self.outcome.is_none() {
            self.holds_cancel_lock = true;
            cx.cancel_locks += 1;
        }
    }

    pub fn tick(&mut self, cx: &mut RunContext<'_>) {
        let saved = self.start_rng.take().filter(|(tick, _)| *tick == cx.world.facts.now);
        let current_rng = saved.map(|(_, rng)| std::mem::replace(&mut cx.world.rng, rng));
        if self.outcome.is_none() {
            let end = self.check_end(cx);
            self.is_blocked = end == Some(EndCheck::Blocked);
            self.outcome = end.map(EndCheck::outcome);
        }
        if let Some(rng) = current_rng {
            cx.world.rng = rng;
        }
        if self.outcome.is_some() {
            return;
        }
        match &mut self.work {
            Work::Nothing => {}
            Work::Tree(run) => run.tick(cx),
            Work::Host(action) => {
                let site = || Site::Command(self.command, CommandField::Runs);
                action.poll_at(cx, &Call::BROKEN, &mut self.frame, site);
            }
        }
        self.refund.take_if(|_| cx.has_produced);
        self.update_outcome();
    }

    pub fn has_met_goal(&self, cx: &mut RunContext<'_>) -> bool {
        let rules = &cx.pack.commands[self.command].rules;
        let site = || Site::Command(self.command, CommandField::SucceedsWhen);
        match self.outcome {
            Some(outcome) => outcome == Outcome::Succeeded,
            None => cx.eval(&self.frame).check_condition(&rules.succeeds_when, site),
        }
    }

    /// Checks the end conditions, success first.
    fn check_end(&self, cx: &mut RunContext<'_>) -> Option<EndCheck> {
        let rules = &cx.pack.commands[self.command].rules;
        let mut eval = cx.eval(&self.frame);
        let site = |field| Site::Command(self.command, field);
        if eval.check_condition(&rules.succeeds_when, || site(CommandField::SucceedsWhen)) {
            return Some(EndCheck::Succeeds);
        }
        if eval.check_condition(&rules.fails_when, || site(CommandField::FailsWhen)) {
            return Some(EndCheck::Fails);
        }
        // An instant command's own start actions may remove its target or break its requirements.
        if rules.policy == Policy::Instant {
            return None;
        }
        let target = self.frame.target;
        let has_lost_target = target.actor().is_some_and(|actor| eval.facts.actor(actor).is_none());
        if has_lost_target && !rules.outlives_target {
            let failed = DecisionResult::Failed(Failure::ActorGone);
            eval.record(None, || (site(CommandField::OutlivesTarget), failed));
            return Some(EndCheck::Fails);
        }
        if !rules.watch_requirements {
            return None;
        }
        if offending_tags(&eval, rules, target).next().is_some() {
            let unmet = offending_tags(&eval, rules, target).collect();
            let failed = DecisionResult::Failed(Failure::UnmetTags(unmet));
            eval.record(None, || (site(CommandField::Requires), failed));
            return Some(EndCheck::Blocked);
        }
        let mut needs = rules.needs.iter().enumerate();
        let holds = needs.all(|(index, (need, _))| {
            eval.check_condition(need, || site(CommandField::Need(index)))
        });
        (!holds).then_some(EndCheck::Fails)
    }

    fn update_outcome(&mut self) {
        let status = match &self.work {
            Work::Nothing => return,
            Work::Tree(run) => run.status,
            Work::Host(action) => action.status(),
        };
        match status {
            Status::Running => {}
            Status::Succeeded => self.outcome = Some(Outcome::Succeeded),
            Status::Failed => self.outcome = Some(Outcome::Failed),
        }
    }

    #[inline]
    pub fn prefetch(&self, depth: PrefetchDepth) {
        if let Work::Tree(run) = &self.work {
            run.prefetch(depth);
        }
    }

    /// Returns the target of the command that runs inside this one, or else its own.
    #[inline]
    pub fn innermost_target(&self) -> Option<ActorId> {
        let inner = match &self.work {
            Work::Tree(TreeRun { body: Body::States(run), .. }) => run.actions.last(),
            _ => None,
        };
        let run = if let Some(ActionRun::Command(run)) = inner { run } else { self };
        run.frame.target.actor()
    }

    pub fn kept_variables(&self, pack: &Pack) -> Option<Named<Value>> {
        match &self.work {
            Work::Tree(run) => Some(run.kept_variables(pack)),
            _ => None,
        }
    }

    /// Stops the work, then runs every end action, whether or not one before it fails.
    pub fn stop(mut self, cx: &mut RunContext<'_>, ending: Ending) {
        use Ending::*;
        let (reason, operator) = match ending {
            Finished(Outcome::Succeeded) => (ExitReason::OrderSucceeded, Operator::OrderSucceeded),
            Finished(Outcome::Failed) => (ExitReason::OrderFailed, Operator::OrderFailed),
            Finished(Outcome::Cancelled) => (ExitReason::Cancelled, Operator::OrderCancelled),
            Aborted(ExitReason::Displaced) => (ExitReason::Displaced, Operator::OrderDisplaced),
            Aborted(reason) => (reason, Operator::OrderCancelled),
        };
        match self.work {
            Work::Nothing => {}
            Work::Tree(run) => run.stop(cx, reason),
            Work::Host(mut action) => action.halt(cx, reason),
        }
        cx.note_placement(self.command);
        if self.holds_cancel_lock {
            cx.release_cancel_lock();
        }
        match self.refund.take().filter(|_| self.outcome != Some(Outcome::Succeeded)) {
            Some(payment) if matches!(reason, ExitReason::Displaced | ExitReason::Reloaded) => {
                cx.prepaid.push((self.command, payment));
            }
            Some(payment) => cx.refund(self.command, &payment),
            None => {}
        }
        self.frame.ending = Some(operator);
        cx.with_cleanup_fuel(|cx| {
            for call in &cx.pack.commands[self.command].rules.on_end {
                ActionRun::start(cx, call, &mut self.frame);
            }
        });
    }

    pub fn validate(&self, pack: &Pack) -> Result<(), InvalidState> {
        ensure(pack.commands.contains(self.command), "a command is unknown")?;
        self.refund.iter().try_for_each(|refund| refund.validate(pack))?;
        match &self.work {
            Work::Nothing => Ok(()),
            Work::Tree(run) => run.validate(pack),
            Work::Host(action) => action.validate(pack),
        }
    }

    pub fn for_each_part(&self, pack: &Pack, visit: &mut dyn FnMut(RunPart<'_>)) {
        visit(RunPart::Command(self.command, &self.frame));
        if let Work::Tree(run) = &self.work {
            run.for_each_part(pack, visit);
        }
    }
}
