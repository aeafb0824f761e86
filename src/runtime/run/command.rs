//! A command in progress: its start and end actions, its end conditions, and its work.

use serde::{Deserialize, Serialize};

use super::action::Progress;
use super::{Cx, Part, TreeRun, Usage};
use crate::model::{Operator, Policy};
use crate::runtime::admission::offending_tags;
use crate::runtime::decision::{Clause, Failure, Ruling, Site};
use crate::runtime::dice::Dice;
use crate::runtime::eval::Frame;
use crate::runtime::validate::{Fault, ensure};
use crate::runtime::value::{Named, lookup};
use crate::runtime::{
    CommandIndex, ExitReason, HostAction, Order, Outcome, Pack, Status, Tick, Value,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CommandRun {
    command: CommandIndex,
    frame: Frame,
    work: Work,
    outcome: Option<Outcome>,
    /// The command runs inside another order, and makes that order uncancellable.
    is_guard: bool,
    /// The start tick and the generator's state before it, if the end conditions drew numbers. A
    /// second check in that tick gets the same numbers, or a chance would count twice.
    #[serde(default)]
    rolled: Option<(Tick, Dice)>,
    /// The command has just failed, after its start, because a tag requirement stopped holding.
    #[serde(skip)]
    is_blocked: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "most runs are trees, and a box is a cache miss")]
enum Work {
    Nothing,
    Tree(TreeRun),
    Host(Progress),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Over(Outcome),
    CutShort(ExitReason),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Succeeds,
    Fails,
    Blocked,
}

impl Verdict {
    fn outcome(self) -> Outcome {
        if self == Self::Succeeds { Outcome::Succeeded } else { Outcome::Failed }
    }
}

impl CommandRun {
    /// Starts an order that has passed its checks. `kept` holds variables from its last start.
    pub fn start(cx: &mut Cx<'_>, order: &Order, kept: &[(std::sync::Arc<str>, Value)]) -> Self {
        let mut run = Self::start_without_work(cx, order);
        let rules = &cx.pack.commands[order.command].rules;
        let dice = cx.world.dice.clone();
        run.outcome = run.outcome.or_else(|| run.judge(cx).map(Verdict::outcome));
        run.rolled = (dice != cx.world.dice).then_some((cx.world.facts.now, dice));
        if run.outcome.is_some() {
            return run;
        }
        let site = || Site::Command(order.command, Clause::Runs);
        match rules.tree {
            Some((_, Some(tree))) => {
                let parameter = |name: &str| {
                    let slot = rules.parameters.iter().position(|held| &*held.name == name)?;
                    Some(run.frame.variables[slot].as_ref())
                };
                let given = |name: &str| lookup(kept, name).map(Some).or_else(|| parameter(name));
                let usage = Usage::of_command(order.command);
                let frame = Frame { usage, ..Frame::new(order.target, order.issuer) };
                run.work = Work::Tree(TreeRun::start(cx, tree, frame, given));
            }
            Some((_, None)) => {
                cx.note(None, || (site(), Ruling::Fault(Failure::Broken)));
                run.outcome = Some(Outcome::Failed);
            }
            None if cx.host.does_work_of(cx.pack.command_id(order.command)) => {
                let work = HostAction::Work { command: order.command, target: order.target };
                cx.make_way();
                let progress = Progress::start_on_host(cx, work, &[], &mut run.frame);
                progress.account(cx, &[], site);
                run.work = Work::Host(progress);
            }
            None => {}
        }
        run.take_result_of_work();
        if rules.policy == Policy::Instant {
            run.outcome.get_or_insert(Outcome::Succeeded);
        }
        run
    }

    pub fn start_without_work(cx: &mut Cx<'_>, order: &Order) -> Self {
        let (rules, blank) = (&cx.pack.commands[order.command].rules, Frame::default());
        let frame = Frame::new(order.target, order.issuer);
        let mut frame = cx
            .eval(&blank)
            .fill(frame, &rules.parameters, |name| lookup(&order.arguments, name).map(Some));
        let is_taking_over = cx.is_taking_over || rules.policy != Policy::Instant;
        let has_failed = cx.taking_over(is_taking_over, |cx| {
            rules.on_start.iter().enumerate().any(|(index, call)| {
                let site = || Site::Command(order.command, Clause::StartAction(index));
                Progress::start_at(cx, call, &mut frame, site).status() != Status::Succeeded
                    && !call.is_background
            })
        });
        let outcome = has_failed.then_some(Outcome::Failed);
        Self {
            command: order.command,
            frame,
            work: Work::Nothing,
            outcome,
            is_guard: false,
            rolled: None,
            is_blocked: false,
        }
    }

    pub(super) fn guard(&mut self, cx: &mut Cx<'_>) {
        if self.outcome.is_none() {
            self.is_guard = true;
            cx.guards += 1;
        }
    }

    pub fn command(&self) -> CommandIndex {
        self.command
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub fn is_blocked(&self) -> bool {
        self.is_blocked
    }

    pub fn settle(&mut self, outcome: Outcome) {
        self.outcome = Some(outcome);
    }

    pub fn tick(&mut self, cx: &mut Cx<'_>) {
        let saved = self.rolled.take().filter(|(tick, _)| *tick == cx.world.facts.now);
        let current_rng = saved.map(|(_, rng)| std::mem::replace(&mut cx.world.dice, rng));
        if self.outcome.is_none() {
            let verdict = self.judge(cx);
            self.is_blocked = verdict == Some(Verdict::Blocked);
            self.outcome = verdict.map(Verdict::outcome);
        }
        if let Some(rng) = current_rng {
            cx.world.dice = rng;
        }
        if self.outcome.is_some() {
            return;
        }
        match &mut self.work {
            Work::Nothing => {}
            Work::Tree(run) => run.tick(cx),
            Work::Host(progress) => {
                let site = || Site::Command(self.command, Clause::Runs);
                progress.poll_at(cx, &[], &mut self.frame, site);
            }
        }
        self.take_result_of_work();
    }

    /// Checks the end conditions, success first.
    fn judge(&self, cx: &mut Cx<'_>) -> Option<Verdict> {
        let rules = &cx.pack.commands[self.command].rules;
        let mut eval = cx.eval(&self.frame);
        let site = |clause| Site::Command(self.command, clause);
        if eval.decides(&rules.succeeds_when, || site(Clause::SucceedsWhen)) {
            return Some(Verdict::Succeeds);
        }
        if eval.decides(&rules.fails_when, || site(Clause::FailsWhen)) {
            return Some(Verdict::Fails);
        }
        // An instant command's own start actions may remove its target or break its requirements.
        if rules.policy == Policy::Instant {
            return None;
        }
        let target = self.frame.target;
        let has_lost_target = target.actor().is_some_and(|actor| eval.facts.actor(actor).is_none());
        if has_lost_target && !rules.outlives_target {
            eval.note(None, || (site(Clause::OutlivesTarget), Ruling::Fault(Failure::Gone)));
            return Some(Verdict::Fails);
        }
        if !rules.watch_requirements {
            return None;
        }
        let unmet: Vec<_> = offending_tags(&eval, rules, target).collect();
        if !unmet.is_empty() {
            eval.note(None, || (site(Clause::Requires), Ruling::Fault(Failure::Unmet(unmet))));
            return Some(Verdict::Blocked);
        }
        let mut needs = rules.needs.iter().enumerate();
        let holds =
            needs.all(|(index, (need, _))| eval.decides(need, || site(Clause::Need(index))));
        (!holds).then_some(Verdict::Fails)
    }

    fn take_result_of_work(&mut self) {
        let status = match &self.work {
            Work::Nothing => return,
            Work::Tree(run) => run.status(),
            Work::Host(progress) => progress.status(),
        };
        match status {
            Status::Running => {}
            Status::Succeeded => self.outcome = Some(Outcome::Succeeded),
            Status::Failed => self.outcome = Some(Outcome::Failed),
        }
    }

    pub fn kept(&self, pack: &Pack) -> Option<Named<Value>> {
        match &self.work {
            Work::Tree(run) => Some(run.kept(pack)),
            _ => None,
        }
    }

    /// Stops the work, then runs every end action, whether or not one before it fails.
    pub fn stop(mut self, cx: &mut Cx<'_>, ending: Ending) {
        let (reason, operator) = match ending {
            Ending::Over(Outcome::Succeeded) => {
                (ExitReason::OrderSucceeded, Operator::OrderSucceeded)
            }
            Ending::Over(Outcome::Failed) => (ExitReason::OrderFailed, Operator::OrderFailed),
            Ending::Over(Outcome::Cancelled) => (ExitReason::Cancelled, Operator::OrderCancelled),
            Ending::CutShort(ExitReason::Displaced) => {
                (ExitReason::Displaced, Operator::OrderDisplaced)
            }
            Ending::CutShort(reason) => (reason, Operator::OrderCancelled),
        };
        match &mut self.work {
            Work::Nothing => {}
            Work::Tree(run) => run.stop(cx, reason),
            Work::Host(progress) => progress.halt(cx, reason),
        }
        if self.is_guard {
            cx.release_guard();
        }
        self.frame.ending = Some(operator);
        cx.cleaning_up(|cx| {
            for call in &cx.pack.commands[self.command].rules.on_end {
                Progress::start(cx, call, &mut self.frame);
            }
        });
    }

    pub fn validate(&self, pack: &Pack) -> Result<(), Fault> {
        ensure(pack.commands.has(self.command), "a command is unknown")?;
        match &self.work {
            Work::Nothing => Ok(()),
            Work::Tree(run) => run.validate(pack),
            Work::Host(progress) => progress.validate(pack),
        }
    }

    pub fn for_each_part(&self, pack: &Pack, visit: &mut dyn FnMut(Part<'_>)) {
        visit(Part::Command(self.command));
        if let Work::Tree(run) = &self.work {
            run.for_each_part(pack, visit);
        }
    }
}
