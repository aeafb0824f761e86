//! The life of one action: start, poll, and exactly one exit.

use super::production::ProductionRun;
use super::route::RouteWalk;
use super::stand_in::{finish_cast, finish_stand_in, start_declared};
use super::timer::{Deadline, Remainder};
use super::{CALL_DEPTH, CommandRun, Ending, RunContext, RunPart, TreeRun, labor, turning};
use crate::model::Type;
use crate::runtime::decision::{DecisionResult, Failure, Site};
use crate::runtime::eval::Frame;
use crate::runtime::index::ActionIndex;
use crate::runtime::prefetch::{PrefetchDepth, prefetch};
use crate::runtime::program::{Call, Callee, Code, Outputs};
use crate::runtime::tags::GrantSource;
use crate::runtime::validate::{InvalidState, ensure};
use crate::runtime::value::{Named, lookup};
use crate::runtime::{
    ActionContext, ActionHandle, ActorId, ExitReason, Host, HostAction, Outcome, Pack, Status,
    TagIndex, Target, Tick, Value,
};

/// An action that has been started.
#[derive(Clone, Debug)]
pub enum ActionRun {
    /// The action has exited. The flag is `true` for a success.
    Done(bool),
    Waiting(Tick, Remainder),
    HoldingTag(ActionHandle, Vec<ActorId>),
    Host(ActionHandle),
    Working {
        on: ActorId,
        /// The fraction of the whole work that is done in each tick.
        share: f64,
    },
    AwaitingMaterial,
    /// The action waits for the task board to find a further stack to add to the load.
    AwaitingMore,
    Transforming {
        object: ActorId,
        clearing: Box<ActionRun>,
    },
    StandIn {
        action: ActionIndex,
        until: Tick,
        remainder: Remainder,
        frame: Box<Frame>,
    },
    Casting {
        ability: TagIndex,
        until: Tick,
        remainder: Remainder,
        target: Target,
    },
    Tree(Box<TreeRun>),
    Command(Box<CommandRun>),
    WaitingUntil,
    Turning {
        toward: Target,
        /// The angle that it turns in each tick.
        degrees: f64,
    },
    WalkingRoute(Box<RouteWalk>),
    Producing(Box<ProductionRun>),
}

impl ActionRun {
    pub const FAILED: Self = Self::Done(false);
    pub const SUCCEEDED: Self = Self::Done(true);

    pub fn start(cx: &mut RunContext<'_>, call: &Call, frame: &mut Frame) -> Self {
        if !call.when.is_always() && !cx.eval(frame).holds(&call.when) {
            return Self::SUCCEEDED;
        }
        if cx.is_preempting && !call.is_lasting {
            cx.preempt();
        }
        let started = cx.nested(CALL_DEPTH, |cx| {
            let mut run = match call.callee {
                Callee::Broken => cx.ok_or_record(Err(Failure::CompileError)),
                Callee::Builtin(builtin) => super::builtin::start(cx, builtin, call, frame),
                Callee::Declared(action) => start_declared(cx, action, call, frame),
                Callee::Tree(tree, link) => pass_values(cx, call, frame).map(|passed| {
                    let call_path = frame.call_path.join(link);
                    let inner = Frame { call_path, ..Frame::new(frame.target, frame.issuer) };
                    let given = |name: &str| lookup(&passed, name).map(Some);
                    Self::Tree(Box::new(TreeRun::start(cx, tree, inner, given)))
                }),
            }?;
            run.finish_if_due(cx, &call.outputs, frame);
            if !call.is_lasting {
                run.stop(cx, ExitReason::Interrupted, true);
            }
            Some(run)
        });
        cx.apply_tag_rules();
        started.flatten().unwrap_or(Self::FAILED)
    }

    pub fn start_at(
        cx: &mut RunContext<'_>,
        call: &Call,
        frame: &mut Frame,
        site: impl Fn() -> Site,
    ) -> Self {
        cx.world.scratch.probe.take_failure();
        let noted = cx.world.journal_len();
        let run = Self::start(cx, call, frame);
        run.own_changes(cx, noted, &call.arguments, &site);
        run.record_failure(cx, &call.arguments, site);
        run
    }

    #[inline]
    pub fn poll_at(
        &mut self,
        cx: &mut RunContext<'_>,
        call: &Call,
        frame: &mut Frame,
        site: impl Fn() -> Site,
    ) -> Status {
        if let (Self::WaitingUntil, [Some(that)]) = (&self, &call.arguments[..]) {
            if cx.eval(frame).check_condition(that, site) {
                *self = Self::SUCCEEDED;
            }
        } else if self.status() == Status::Running {
            cx.world.scratch.probe.take_failure();
            let noted = cx.world.journal_len();
            self.poll(cx, call, frame);
            self.own_changes(cx, noted, &[], &site);
            self.record_failure(cx, &[], site);
        }
        self.status()
    }

    /// Tells the journal and the probe that this action made the changes from `first` on.
    #[inline(always)]
    fn own_changes(
        &self,
        cx: &mut RunContext<'_>,
        first: usize,
        arguments: &[Option<Code>],
        site: impl Fn() -> Site,
    ) {
        if cx.world.journal_len() > first
            && cx.world.blame_changes(first, &site())
            && cx.world.scratch.probe.is_recording()
            && self.status() != Status::Failed
        {
            let probe = &mut cx.world.scratch.probe;
            let traces = probe.take_traces(arguments.iter().map(Option::as_ref));
            probe.record(cx.world.facts.now, site(), DecisionResult::Changed, traces);
        }
    }

    #[inline(always)]
    pub fn record_failure(
        &self,
        cx: &mut RunContext<'_>,
        arguments: &[Option<Code>],
        site: impl FnOnce() -> Site,
    ) {
        let is_stalled = cx.is_stalled();
        let probe = &mut cx.world.scratch.probe;
        if probe.is_recording() {
            let traces = probe.take_traces(arguments.iter().map(Option::as_ref));
            let failure = probe.take_failure().unwrap_or(Failure::NoValue);
            if self.status() == Status::Failed && !is_stalled {
                probe.record(cx.world.facts.now, site(), DecisionResult::Failed(failure), traces);
            }
        }
    }

    /// Runs instant actions in order until one fails. Returns whether none failed.
    pub fn run_all(cx: &mut RunContext<'_>, calls: &[Call], frame: &mut Frame) -> bool {
        calls.iter().all(|call| {
            Self::start(cx, call, frame).status() == Status::Succeeded || call.is_background
        })
    }

    pub fn start_on_host(
        cx: &mut RunContext<'_>,
        action: HostAction<'_>,
        outputs: &Outputs,
        frame: &mut Frame,
    ) -> Self {
        let handle = next_handle(cx);
        let mut run = Self::Host(handle);
        let status =
            call_host(cx, handle, outputs, frame, |host, cx| host.start_action(action, cx));
        run.apply_status(cx, status);
        run
    }

    pub fn start_transform(
        cx: &mut RunContext<'_>,
        object: ActorId,
        action: HostAction<'_>,
    ) -> Self {
        cx.preempt();
        let mut clearing = Box::new(Self::Host(next_handle(cx)));
        clearing.step_clearing(cx, object, |host, cx| host.start_action(action, cx));
        Self::Transforming { object, clearing }
    }

    /// Calls the host's Clear action, and replaces the object if it succeeds. The action is stopped
    /// only after that, so that the host learns whether the replacement worked.
    fn step_clearing(
        &mut self,
        cx: &mut RunContext<'_>,
        object: ActorId,
        call: impl FnOnce(&mut dyn Host, &mut ActionContext<'_>) -> Status,
    ) {
        let Self::Host(handle) = *self else { return };
        let status = match call_host(cx, handle, &[], &mut Frame::default(), call) {
            Status::Succeeded => {
                // The host may have moved what lay on the site.
                cx.world.scratch.indexes.clear();
                Status::from_success(labor::transform(cx, object).is_some())
            }
            status => status,
        };
        self.apply_status(cx, status);
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Done(succeeded) => Status::from_success(*succeeded),
            _ => Status::Running,
        }
    }

    pub(super) fn poll(
        &mut self,
        cx: &mut RunContext<'_>,
        call: &Call,
        frame: &mut Frame,
    ) -> Status {
        let outputs = &call.outputs;
        match self {
            Self::Done(_) => return self.status(),
            Self::Host(handle) => {
                let status =
                    call_host(cx, *handle, outputs, frame, |host, cx| host.poll_action(cx));
                self.apply_status(cx, status);
                cx.apply_tag_rules();
                return self.status();
            }
            Self::Tree(run) => _ = cx.nested(CALL_DEPTH, |cx| run.tick(cx)),
            Self::Command(run) => {
                cx.nested(CALL_DEPTH, |cx| cx.inside(run.command, |cx| run.tick(cx)));
            }
            Self::Working { on, share } => {
                let status = labor::add_work(cx, *on, *share);
                self.apply_status(cx, status);
            }
            &mut Self::Transforming { object, ref mut clearing } => {
                clearing.step_clearing(cx, object, |host, cx| host.poll_action(cx));
            }
            &mut Self::Turning { toward, degrees } => {
                let status = turning::advance(cx, toward, degrees);
                self.apply_status(cx, status);
            }
            Self::WalkingRoute(walk) => {
                let status = walk.poll(cx, call, frame);
                self.apply_status(cx, status);
            }
            Self::Producing(run) => {
                let status = run.advance(cx, call, frame);
                self.apply_status(cx, status);
            }
            Self::Waiting(..)
            | Self::WaitingUntil
            | Self::StandIn { .. }
            | Self::Casting { .. } => {}
            Self::HoldingTag(..) | Self::AwaitingMaterial | Self::AwaitingMore => {}
        }
        self.finish_if_due(cx, outputs, frame);
        cx.apply_tag_rules();
        self.status()
    }

    pub fn halt(&mut self, cx: &mut RunContext<'_>, reason: ExitReason) {
        self.stop(cx, reason, false);
        cx.apply_tag_rules();
    }

    fn finish_if_due(&mut self, cx: &mut RunContext<'_>, outputs: &Outputs, frame: &mut Frame) {
        let status = match self {
            Self::Waiting(until, remainder) if cx.poll_wait(Deadline::new(*until, *remainder)) => {
                Status::Succeeded
            }
            Self::StandIn { action, until, remainder, frame: own }
                if cx.poll_deadline(Deadline::new(*until, *remainder)) =>
            {
                Status::from_success(finish_stand_in(cx, *action, own, outputs, frame))
            }
            Self::Casting { ability, until, remainder, target }
                if cx.poll_deadline(Deadline::new(*until, *remainder)) =>
            {
                Status::from_success(finish_cast(cx, *ability, Frame::new(*target, frame.issuer)))
            }
            Self::AwaitingMaterial => labor::poll_material(cx, false),
            Self::AwaitingMore => labor::poll_material(cx, true),
            Self::Transforming { clearing, .. } => clearing.status(),
            Self::Tree(run) => run.status,
            Self::Command(run) => match run.outcome {
                Some(outcome) => Status::from_success(outcome == Outcome::Succeeded),
                None => Status::Running,
            },
            _ => Status::Running,
        };
        self.apply_status(cx, status);
    }

    #[inline]
    fn apply_status(&mut self, cx: &mut RunContext<'_>, status: Status) {
        match status {
            Status::Running => {}
            Status::Succeeded => self.stop(cx, ExitReason::Succeeded, true),
            Status::Failed => {
                let failure = match self {
                    Self::Host(_) | Self::Transforming { .. } => Failure::HostFailed,
                    Self::Working { .. } => Failure::ActorGone,
                    Self::AwaitingMaterial | Self::AwaitingMore => Failure::NoMaterial,
                    Self::StandIn { .. } => Failure::StandInFailed,
                    Self::Tree(_) | Self::Command(_) => Failure::InnerRunFailed,
                    _ => Failure::NoValue,
                };
                // End actions run as it stops, and their failures must not replace its own.
                let failure = cx.world.scratch.probe.take_failure().unwrap_or(failure);
                self.stop(cx, ExitReason::Failed, false);
                cx.world.scratch.probe.take_failure();
                cx.world.scratch.probe.record_failure(|| failure);
            }
        }
    }

    #[inline]
    pub(super) fn stop(&mut self, cx: &mut RunContext<'_>, reason: ExitReason, succeeded: bool) {
        if !matches!(self, Self::Done(_)) {
            self.exit(cx, reason, succeeded);
        }
    }

    fn exit(&mut self, cx: &mut RunContext<'_>, reason: ExitReason, succeeded: bool) {
        match std::mem::replace(self, Self::Done(succeeded)) {
            Self::HoldingTag(handle, actors) => {
                for &actor in &actors {
                    cx.world.revoke(cx.pack, actor, GrantSource::Action(handle));
                }
                cx.world.scratch.return_list(actors);
            }
            Self::Host(handle) => {
                call_host(cx, handle, &[], &mut Frame::default(), |host, cx| {
                    host.stop_action(cx, reason)
                });
            }
            Self::Tree(run) => run.stop(cx, reason),
            Self::Command(run) => {
                let ending = run.outcome.map_or(Ending::Aborted(reason), Ending::Finished);
                cx.inside(run.command, |cx| run.stop(cx, ending));
            }
            Self::Transforming { mut clearing, .. } => clearing.stop(cx, reason, false),
            Self::WalkingRoute(mut walk) => walk.action.stop(cx, reason, false),
            Self::WaitingUntil | Self::Turning { .. } | Self::Producing(_) => {}
            Self::Done(_) | Self::Waiting(..) | Self::StandIn { .. } | Self::Casting { .. } => {}
            Self::Working { .. } | Self::AwaitingMaterial | Self::AwaitingMore => {}
        }
    }

    pub fn prefetch(&self, depth: PrefetchDepth) {
        match (self, depth) {
            (Self::Tree(run), PrefetchDepth::Parts) => prefetch(&**run),
            (Self::Command(run), PrefetchDepth::Parts) => prefetch(&**run),
            (Self::Tree(run), PrefetchDepth::PartsOfInnerRuns) => {
                run.prefetch(PrefetchDepth::Parts)
            }
            (Self::Command(run), PrefetchDepth::PartsOfInnerRuns) => {
                run.prefetch(PrefetchDepth::Parts)
            }
            _ => {}
        }
    }

    pub fn validate(&self, pack: &Pack) -> Result<(), InvalidState> {
        match self {
            Self::Tree(run) => run.validate(pack),
            Self::Command(run) => run.validate(pack),
            Self::Transforming { clearing, .. } => ensure(
                matches!(**clearing, Self::Host(_) | Self::Done(_)),
                "a place is cleared by other than the host",
            ),
            Self::WalkingRoute(walk) => ensure(
                matches!(walk.action, Self::Host(_) | Self::Waiting(..) | Self::Done(_)),
                "a route is walked by other than the host",
            ),
            Self::Producing(run) => ensure(pack.kinds.contains(run.kind), "a kind is unknown"),
            Self::StandIn { action, .. } => {
                ensure(pack.actions.contains(*action), "an action is unknown")
            }
            _ => Ok(()),
        }
    }

    pub fn for_each_part(&self, pack: &Pack, visit: &mut dyn FnMut(RunPart<'_>)) {
        match self {
            Self::Tree(run) => run.for_each_part(pack, visit),
            Self::Command(run) => run.for_each_part(pack, visit),
            Self::Host(_) | Self::Working { .. } | Self::Transforming { .. } => {
                visit(RunPart::Activity);
            }
            Self::StandIn { .. } | Self::Casting { .. } => visit(RunPart::Activity),
            Self::WalkingRoute(walk) => walk.action.for_each_part(pack, visit),
            Self::Producing(run) => visit(RunPart::Production(run)),
            Self::Turning { .. } => {}
            Self::Done(_) | Self::Waiting(..) | Self::WaitingUntil | Self::HoldingTag(..) => {}
            Self::AwaitingMaterial | Self::AwaitingMore => {}
        }
    }
}

pub fn write_output(
    cx: &mut RunContext<'_>,
    outputs: &Outputs,
    frame: &mut Frame,
    name: &str,
    value: Value,
) {
    if let Some(&variable) = lookup(outputs, name) {
        store(cx, frame, variable, value);
    }
}

fn store(cx: &mut RunContext<'_>, frame: &mut Frame, (slot, holds): (usize, Type), value: Value) {
    if let Some(value) = cx.eval(frame).convert(value, holds) {
        frame.set(slot, value);
    }
}

pub fn next_handle(cx: &mut RunContext<'_>) -> ActionHandle {
    cx.world.actions_started += 1;
    ActionHandle(cx.world.actions_started)
}

pub fn pass_values(cx: &mut RunContext<'_>, call: &Call, frame: &Frame) -> Option<Named<Value>> {
    let mut eval = cx.eval(frame);
    call.passed_values.iter().map(|(name, code)| Some((name.clone(), eval.value(code)?))).collect()
}

fn call_host<T>(
    cx: &mut RunContext<'_>,
    handle: ActionHandle,
    outputs: &Outputs,
    frame: &mut Frame,
    call: impl FnOnce(&mut dyn Host, &mut ActionContext<'_>) -> T,
) -> T {
    let mut context = ActionContext {
        pack: cx.pack,
        world: cx.world,
        unit: cx.unit,
        handle,
        outputs,
        effects: None,
    };
    let result = call(cx.host, &mut context);
    if !cx.world.scratch.outputs.is_empty() {
        let mut set = std::mem::take(&mut cx.world.scratch.outputs);
        for (variable, value) in set.drain(..) {
            store(cx, frame, variable, value);
        }
        cx.world.scratch.outputs = set;
    }
    result
}
