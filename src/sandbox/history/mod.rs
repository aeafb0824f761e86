//! A run that can be rewound: keyframes, the user's inputs, and a log of events.
//!
//! The *moment* `T` is the world after the ticks before `T` and after all inputs given at `T`.

mod keyframes;
mod lanes;
mod log;

pub use lanes::{Lane, Lanes, Span};
pub use log::{Log, LogEntry, Serial};

use std::sync::Arc;

use super::{Input, Played, Sandbox, Setup, TracedDecision};
use crate::colony::Obstacle;
use crate::project::{Decree, ResolvedScenario};
use crate::runtime::{ActorId, Pack, Tick, Ticks};
use keyframes::{Keyframe, Keyframes};

pub const DEFAULT_BUDGET_BYTES: usize = 256 << 20;

/// The record of a run. Each method takes the run's sandbox, which must change in no other way.
pub struct History {
    keyframes: Keyframes,
    /// The inputs, sorted by tick. After an edit, those past `end` wait to be applied again.
    timed_inputs: Vec<TimedInput>,
    /// The number of inputs that have been applied to the sandbox.
    inputs_applied: usize,
    log: Log,
    /// The latest moment.
    end: Tick,
    /// How far the run had come before an edit in the past truncated it.
    furthest: Tick,
    /// The latest moment, while the sandbox is at an earlier one.
    present: Option<Keyframe>,
    /// The heap memory that the inputs hold.
    input_bytes: usize,
    budget_bytes: usize,
}

/// An input or an edit, with the tick at which it was made.
#[derive(Clone, Debug)]
pub struct TimedInput {
    pub tick: Tick,
    pub act: Act,
    /// The input as a script step. An edit of the project has none.
    pub played: Option<Played>,
}

#[derive(Clone, Debug)]
pub enum Act {
    Input(Input),
    Decree(Decree),
    /// A replayed input, as an index into the script of a scenario that was resolved for it.
    Scripted(Arc<ResolvedScenario>, usize),
    /// An input that cannot be repeated, and why.
    Skipped(String),
    Edit(Arc<Pack>),
}

impl Act {
    /// Estimates the heap size. An edited pack shares its definitions, but not its lists of them.
    fn bytes(&self) -> usize {
        const ENTRY_BYTES: usize = 64;
        let Self::Edit(pack) = self else { return 0 };
        size_of::<Pack>()
            + ENTRY_BYTES
                * (pack.commands.len() + pack.trees.len() + pack.tags.len() + pack.kinds.len())
    }

    fn apply(&self, sandbox: &mut Sandbox) -> Result<(), Obstacle> {
        match self {
            Self::Input(input) => sandbox.input(input.clone()),
            Self::Decree(decree) => return sandbox.decree(*decree),
            Self::Scripted(stage, at) => stage
                .script
                .get(*at)
                .into_iter()
                .for_each(|(_, cue)| sandbox.apply_script_step(stage, cue)),
            Self::Skipped(_) => {}
            Self::Edit(pack) => sandbox.rebind(Arc::clone(pack)),
        }
        Ok(())
    }
}

impl History {
    pub fn new(sandbox: &mut Sandbox, budget_bytes: usize) -> Self {
        let now = sandbox.now();
        let mut log = Log::default();
        log.extend(now, sandbox.take_records());
        Self {
            keyframes: Keyframes::new(sandbox),
            timed_inputs: Vec::new(),
            inputs_applied: 0,
            log,
            end: now,
            furthest: now,
            present: None,
            input_bytes: 0,
            budget_bytes,
        }
    }

    /// Starts a run in which `inputs` are given again, each at its tick.
    pub fn with_inputs(setup: &Setup, inputs: &[Played], budget_bytes: usize) -> (Self, Sandbox) {
        let mut sandbox = setup.start();
        let mut history = Self {
            timed_inputs: setup.resolve_inputs(inputs),
            ..Self::new(&mut sandbox, budget_bytes)
        };
        history.apply_pending_inputs(&mut sandbox);
        (history, sandbox)
    }

    pub fn end(&self) -> Tick {
        self.end
    }

    pub fn furthest(&self) -> Tick {
        self.furthest.max(self.end)
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn timed_inputs(&self) -> &[TimedInput] {
        &self.timed_inputs
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Played> {
        self.timed_inputs.iter().filter_map(|deed| deed.played.as_ref())
    }

    /// Returns an estimate of the memory in use.
    pub fn bytes(&self) -> usize {
        self.keyframes.bytes() + self.bytes_beside_keyframes()
    }

    pub fn budget_bytes(&self) -> usize {
        self.budget_bytes
    }

    fn bytes_beside_keyframes(&self) -> usize {
        self.log.bytes() + self.timed_inputs.len() * 2 * size_of::<TimedInput>() + self.input_bytes
    }

    /// Runs a tick. In the past, the recorded inputs are applied again.
    pub fn step(&mut self, sandbox: &mut Sandbox) {
        sandbox.step();
        let now = sandbox.now();
        if now <= self.end {
            apply_due_inputs(&self.timed_inputs, &mut self.inputs_applied, sandbox);
            sandbox.take_records();
            return;
        }
        self.end = now;
        self.present = None;
        self.log.extend(now, sandbox.take_records());
        self.log.trim_to(self.budget_bytes / 2);
        let room = self.budget_bytes.saturating_sub(self.bytes_beside_keyframes());
        if self.keyframes.is_due(now, self.inputs_applied) {
            self.keyframes.add(sandbox, self.inputs_applied);
        }
        self.keyframes.thin_to(room);
        self.apply_pending_inputs(sandbox);
    }

    /// Applies the inputs that are due for the first time in this run.
    fn apply_pending_inputs(&mut self, sandbox: &mut Sandbox) {
        while let Some(input) =
            self.timed_inputs.get_mut(self.inputs_applied).filter(|it| it.tick <= sandbox.now())
        {
            let mut named = input.played.iter().flat_map(|played| &played.later);
            if let Some(name) = named.find(|name| sandbox.actor_named(name).is_none()) {
                input.act = Act::Skipped(format!("there is no actor \"{name}\" by then"));
            }
            _ = input.act.apply(sandbox);
            self.inputs_applied += 1;
            self.log.extend(sandbox.now(), sandbox.take_records());
        }
    }

    /// Applies and records an input. In the past, this discards the rest of the run.
    pub fn input(&mut self, sandbox: &mut Sandbox, input: Input) {
        if let Some(played) = Played::of_input(sandbox, &input) {
            _ = self.record_input(sandbox, Act::Input(input), played);
        }
    }

    /// Applies and records an input. In the past, this discards the rest of the run.
    pub fn decree(&mut self, sandbox: &mut Sandbox, decree: Decree) -> Result<(), Obstacle> {
        self.record_input(sandbox, Act::Decree(decree), Played::of_decree(sandbox, decree))
    }

    fn record_input(
        &mut self,
        sandbox: &mut Sandbox,
        act: Act,
        played: Played,
    ) -> Result<(), Obstacle> {
        self.truncate(sandbox);
        self.furthest = self.end;
        self.apply_and_log(sandbox, act, Some(played))
    }

    /// Applies an edited project, and the inputs that the edit amounts to. In the past, the rest
    /// of the run is discarded, but its inputs are applied again as the run reaches them.
    pub fn edit(&mut self, sandbox: &mut Sandbox, edited: &Setup, decrees: Vec<Decree>) {
        self.furthest = self.furthest();
        let later_inputs = self.truncate(sandbox);
        let edit = Act::Edit(Arc::clone(&edited.pack));
        for act in [edit].into_iter().chain(decrees.into_iter().map(Act::Decree)) {
            _ = self.apply_and_log(sandbox, act, None);
        }
        let setup = Setup { pack: Arc::clone(sandbox.runtime.pack()), ..edited.clone() };
        self.timed_inputs.extend(setup.resolve_inputs(&later_inputs));
    }

    /// Makes the sandbox's moment the latest, and returns the inputs that came after it. The edits
    /// that came after it are applied now, since the project still has them.
    fn truncate(&mut self, sandbox: &mut Sandbox) -> Vec<Played> {
        self.end = sandbox.now();
        self.present = None;
        self.keyframes.truncate(self.end);
        self.log.truncate(self.end);
        let after = self.timed_inputs.split_off(self.inputs_applied);
        self.input_bytes -= after.iter().map(|input| input.act.bytes()).sum::<usize>();
        let last_edit = after.iter().rposition(|input| matches!(input.act, Act::Edit(_)));
        let (mut inputs, mut decrees) = (Vec::new(), Vec::new());
        for (at, input) in after.into_iter().enumerate() {
            match (input.played, input.act) {
                (Some(played), _) => inputs.push(played),
                (None, edit) if Some(at) == last_edit => {
                    _ = self.apply_and_log(sandbox, edit, None)
                }
                (None, decree @ Act::Decree(_)) => decrees.push(decree),
                (None, _) => {}
            }
        }
        decrees.into_iter().for_each(|decree| _ = self.apply_and_log(sandbox, decree, None));
        inputs
    }

    fn apply_and_log(
        &mut self,
        sandbox: &mut Sandbox,
        act: Act,
        played: Option<Played>,
    ) -> Result<(), Obstacle> {
        let result = act.apply(sandbox);
        self.input_bytes += act.bytes();
        self.timed_inputs.push(TimedInput { tick: self.end, act, played });
        self.inputs_applied += 1;
        self.log.extend(self.end, sandbox.take_records());
        result
    }

    /// Moves the sandbox to a moment, or to the latest moment if that is earlier.
    pub fn seek(&mut self, sandbox: &mut Sandbox, moment: Tick) {
        let (moment, now) = (moment.min(self.end), sandbox.now());
        if moment == now {
            return;
        }
        if self.present.is_none() {
            self.present =
                Some(Keyframe { sandbox: sandbox.clone(), inputs_applied: self.inputs_applied });
        }
        let present = self.present.as_ref().filter(|_| moment == self.end);
        let keyframe = present.unwrap_or_else(|| self.keyframes.at_or_before(moment));
        if !(keyframe.sandbox.now()..=moment).contains(&now) {
            (*sandbox, self.inputs_applied) = (keyframe.sandbox.clone(), keyframe.inputs_applied);
        }
        run_to(moment, &self.timed_inputs, &mut self.inputs_applied, sandbox, |_| ());
    }

    /// Returns a copy of the world at a moment, simulated from a keyframe at least `lead` earlier.
    /// Calls `each` with every decision that the `watched` actors make on the way.
    pub fn rerun(
        &self,
        moment: Tick,
        lead: Ticks,
        watched: &[ActorId],
        mut each: impl FnMut(TracedDecision),
    ) -> Sandbox {
        let keyframe = self.start_of_rerun(moment, lead);
        let (mut sandbox, mut deeds_done) = (keyframe.sandbox.clone(), keyframe.inputs_applied);
        sandbox.runtime.set_probe(watched, []);
        run_to(
            moment.min(self.end),
            &self.timed_inputs,
            &mut deeds_done,
            &mut sandbox,
            |sandbox| {
                sandbox.take_decisions().for_each(&mut each);
            },
        );
        sandbox
    }

    /// Returns how many ticks [`Self::rerun`] would run.
    pub fn rerun_length(&self, moment: Tick, lead: Ticks) -> Ticks {
        moment - self.start_of_rerun(moment, lead).sandbox.now()
    }

    fn start_of_rerun(&self, moment: Tick, lead: Ticks) -> &Keyframe {
        self.keyframes.at_or_before(Tick(moment.0.saturating_sub(lead.0)))
    }

    /// Returns a world that knows the names in a log entry: the first snapshot after the entry.
    pub fn sandbox_for<'a>(&'a self, sandbox: &'a Sandbox, entry: &LogEntry) -> &'a Sandbox {
        let keyframe = self.keyframes.after(entry.moment).or(self.present.as_ref());
        keyframe.map_or(sandbox, |keyframe| &keyframe.sandbox)
    }
}

fn apply_due_inputs(inputs: &[TimedInput], applied: &mut usize, sandbox: &mut Sandbox) {
    while let Some(input) = inputs.get(*applied).filter(|input| input.tick <= sandbox.now()) {
        _ = input.act.apply(sandbox);
        *applied += 1;
    }
}

fn run_to(
    moment: Tick,
    inputs: &[TimedInput],
    applied: &mut usize,
    sandbox: &mut Sandbox,
    mut each: impl FnMut(&mut Sandbox),
) {
    loop {
        // This comes before any edit, so that a decision is paired with the pack that made it.
        each(sandbox);
        apply_due_inputs(inputs, applied, sandbox);
        sandbox.take_records();
        each(sandbox);
        if sandbox.now() >= moment {
            return;
        }
        sandbox.step();
    }
}
