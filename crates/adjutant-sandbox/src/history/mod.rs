//! A run that can be rewound: keyframes, the user's inputs, and a log of events.
//!
//! The *moment* `T` is the world after the ticks before `T` and after all inputs given at `T`.

mod attribute_history;
mod keyframes;
mod lanes;
mod log;
mod state_spans;

pub use attribute_history::{AttributeHistory, AttributeStep};
pub use lanes::{Lane, Lanes, Span};
pub use log::{Log, LogEntry, Serial};
pub use state_spans::{StateSpan, StateSpans};

use std::sync::Arc;

use adjutant_core::colony::Obstacle;
use adjutant_core::model::ActorName;
use adjutant_core::runtime::{ActorId, DriftEntries, Pack, Tick, Ticks};
use adjutant_project::Input;

use super::{HistoryView, RecordedInput, Sandbox, Setup, TracedDecision, WorldView};
use keyframes::{Keyframe, Keyframes};

pub const DEFAULT_BUDGET_BYTES: usize = 256 << 20;

/// The record of a run. Each method takes the run's sandbox, which must change in no other way.
/// A clone is cheap, since it shares the keyframes, the changes and the log.
#[derive(Clone)]
pub struct History {
    keyframes: Keyframes,
    /// The inputs, sorted by tick. After an edit, those past `end` wait to be applied again.
    changes: Arc<Vec<TimedChange>>,
    /// The number of inputs that have been applied to the sandbox.
    changes_applied: usize,
    log: Log,
    /// The latest moment.
    end: Tick,
    /// How far the run had come before an edit in the past truncated it.
    furthest: Tick,
    /// The latest moment, while the sandbox is at an earlier one.
    present: Option<Arc<Keyframe>>,
    /// The heap memory that the inputs hold.
    input_bytes: usize,
    budget_bytes: usize,
}

/// An input or an edit, with the tick at which it was made.
#[derive(Clone, Debug)]
pub struct TimedChange {
    pub tick: Tick,
    pub change: Change,
    /// The input as a script step. An edit of the project has none.
    pub recorded: Option<RecordedInput>,
}

#[derive(Clone, Debug)]
pub enum Change {
    /// An input, with the names that its placeholders stand for.
    Input(Input, Arc<[ActorName]>),
    /// An input that cannot be repeated, and why.
    Skipped(String),
    Edit(Arc<Pack>),
}

impl Change {
    /// Estimates the heap size. An edited pack shares its definitions, but not its lists of them.
    fn bytes(&self) -> usize {
        const ENTRY_BYTES: usize = 64;
        let Self::Edit(pack) = self else { return 0 };
        let entries = pack.commands.len() + pack.trees.len() + pack.tags.len() + pack.kinds.len();
        size_of::<Pack>() + ENTRY_BYTES * entries
    }

    fn apply(&self, sandbox: &mut Sandbox) -> Result<(), Obstacle> {
        match self {
            Self::Input(input, later) => {
                return sandbox.apply(&sandbox.resolve_placeholders(input, later));
            }
            Self::Skipped(_) => {}
            Self::Edit(pack) => sandbox.rebind(Arc::clone(pack)),
        }
        Ok(())
    }
}

impl History {
    pub fn new(sandbox: &mut Sandbox, budget_bytes: usize) -> Self {
        sandbox.world.runtime.keep_journal(DriftEntries::Summed);
        let now = sandbox.now();
        let mut log = Log::default();
        log.extend(now, sandbox.take_records());
        Self {
            keyframes: Keyframes::new(sandbox),
            changes: Arc::default(),
            changes_applied: 0,
            log,
            end: now,
            furthest: now,
            present: None,
            input_bytes: 0,
            budget_bytes,
        }
    }

    /// Starts a run in which `inputs` are given again, each at its tick.
    pub fn with_inputs(
        setup: &Setup,
        inputs: &[RecordedInput],
        budget_bytes: usize,
    ) -> (Self, Sandbox) {
        let mut sandbox = setup.start();
        let mut history = Self::new(&mut sandbox, budget_bytes);
        history.changes = setup.resolve_inputs(inputs).into();
        history.apply_pending_inputs(&mut sandbox);
        (history, sandbox)
    }

    pub fn view(&self) -> &dyn HistoryView {
        self
    }

    fn bytes_beside_keyframes(&self) -> usize {
        self.log.bytes() + self.changes.len() * 2 * size_of::<TimedChange>() + self.input_bytes
    }

    /// Runs a tick. In the past, the recorded inputs are applied again.
    pub fn step(&mut self, sandbox: &mut Sandbox) {
        sandbox.step();
        let now = sandbox.now();
        if now <= self.end {
            apply_due_inputs(&self.changes, &mut self.changes_applied, sandbox);
            sandbox.take_records();
            return;
        }
        self.end = now;
        self.present = None;
        self.log.extend(now, sandbox.take_records());
        self.log.trim_to(self.budget_bytes / 2);
        let room = self.budget_bytes.saturating_sub(self.bytes_beside_keyframes());
        if self.keyframes.is_due(now, self.changes_applied) {
            self.keyframes.add(sandbox, self.changes_applied);
        }
        self.keyframes.thin_to(room);
        self.apply_pending_inputs(sandbox);
    }

    /// Applies the inputs that are due for the first time in this run.
    fn apply_pending_inputs(&mut self, sandbox: &mut Sandbox) {
        while self.changes.get(self.changes_applied).is_some_and(|it| it.tick <= sandbox.now()) {
            let input = &mut Arc::make_mut(&mut self.changes)[self.changes_applied];
            let mut named = input.recorded.iter().flat_map(|recorded| &recorded.later);
            if let Some(name) = named.find(|name| sandbox.actor_named(name).is_none()) {
                input.change = Change::Skipped(format!("there is no actor \"{name}\" by then"));
            }
            _ = input.change.apply(sandbox);
            self.changes_applied += 1;
            self.log.extend(sandbox.now(), sandbox.take_records());
        }
    }

    /// Applies and records an input. In the past, this discards the rest of the run.
    pub fn input(&mut self, sandbox: &mut Sandbox, input: Input) -> Result<(), Obstacle> {
        let recorded = sandbox.record(&input);
        self.truncate(sandbox);
        self.furthest = self.end;
        self.apply_and_log(sandbox, Change::Input(input, Arc::default()), recorded)
    }

    /// Applies an edited project, and the inputs that the edit amounts to. In the past, the rest
    /// of the run is discarded, but its inputs are applied again as the run reaches them.
    pub fn edit(&mut self, sandbox: &mut Sandbox, edited: &Setup, inputs: Vec<Input>) {
        self.furthest = self.furthest();
        let later_inputs = self.truncate(sandbox);
        let edit = Change::Edit(Arc::clone(&edited.pack));
        let inputs = inputs.into_iter().map(|input| Change::Input(input, Arc::default()));
        for change in [edit].into_iter().chain(inputs) {
            _ = self.apply_and_log(sandbox, change, None);
        }
        let setup = Setup { pack: Arc::clone(sandbox.world.runtime.pack()), ..edited.clone() };
        Arc::make_mut(&mut self.changes).extend(setup.resolve_inputs(&later_inputs));
    }

    /// Plays an edited project from its start up to the sandbox's moment, in place of this run.
    /// The inputs are applied again as the new run reaches them.
    pub fn start_over(&mut self, sandbox: &mut Sandbox, edited: &Setup) {
        let (moment, inputs) = (sandbox.now(), Vec::from_iter(self.view().inputs().cloned()));
        let (mut history, start) = Self::with_inputs(edited, &inputs, self.budget_bytes);
        history.furthest = self.furthest();
        history.log.count_on_from(&self.log);
        (*self, *sandbox) = (history, start);
        while sandbox.now() < moment {
            self.step(sandbox);
        }
    }

    /// Makes the sandbox's moment the latest, and returns the inputs that came after it. The edits
    /// that came after it are applied now, since the project still has them.
    fn truncate(&mut self, sandbox: &mut Sandbox) -> Vec<RecordedInput> {
        self.end = sandbox.now();
        self.present = None;
        self.keyframes.truncate(self.end);
        self.log.truncate(self.end);
        let after = Arc::make_mut(&mut self.changes).split_off(self.changes_applied);
        self.input_bytes -= after.iter().map(|input| input.change.bytes()).sum::<usize>();
        let last_edit = after.iter().rposition(|input| matches!(input.change, Change::Edit(_)));
        let (mut inputs, mut edit_inputs) = (Vec::new(), Vec::new());
        for (at, input) in after.into_iter().enumerate() {
            match (input.recorded, input.change) {
                (Some(recorded), _) => inputs.push(recorded),
                (None, edit) if Some(at) == last_edit => {
                    _ = self.apply_and_log(sandbox, edit, None)
                }
                (None, input @ Change::Input(..)) => edit_inputs.push(input),
                (None, _) => {}
            }
        }
        for input in edit_inputs {
            _ = self.apply_and_log(sandbox, input, None);
        }
        inputs
    }

    fn apply_and_log(
        &mut self,
        sandbox: &mut Sandbox,
        change: Change,
        recorded: Option<RecordedInput>,
    ) -> Result<(), Obstacle> {
        let result = change.apply(sandbox);
        self.input_bytes += change.bytes();
        Arc::make_mut(&mut self.changes).push(TimedChange { tick: self.end, change, recorded });
        self.changes_applied += 1;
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
            let (sandbox, changes_applied) = (sandbox.clone(), self.changes_applied);
            self.present = Some(Arc::new(Keyframe { sandbox, changes_applied }));
        }
        let present = self.present.as_deref().filter(|_| moment == self.end);
        let keyframe = present.unwrap_or_else(|| self.keyframes.at_or_before(moment));
        if !(keyframe.sandbox.now()..=moment).contains(&now) {
            (*sandbox, self.changes_applied) = (keyframe.sandbox.clone(), keyframe.changes_applied);
        }
        run_to(moment, &self.changes, &mut self.changes_applied, sandbox, |_| ());
    }

    fn start_of_rerun(&self, moment: Tick, lead: Ticks) -> &Keyframe {
        self.keyframes.at_or_before(Tick(moment.0.saturating_sub(lead.0)))
    }
}

impl HistoryView for History {
    fn log(&self) -> &Log {
        &self.log
    }

    fn changes(&self) -> &[TimedChange] {
        &self.changes
    }

    fn start(&self) -> Tick {
        Tick(0)
    }

    fn end(&self) -> Tick {
        self.end
    }

    fn furthest(&self) -> Tick {
        self.furthest.max(self.end)
    }

    fn bytes(&self) -> usize {
        self.keyframes.bytes() + self.bytes_beside_keyframes()
    }

    fn world_for<'a>(&'a self, shown: &'a dyn WorldView, moment: Tick) -> &'a dyn WorldView {
        let keyframe = self.keyframes.after(moment).or(self.present.as_deref());
        keyframe.map_or(shown, |keyframe| &keyframe.sandbox)
    }

    fn rerun_length(&self, moment: Tick, lead: Ticks) -> Ticks {
        moment - self.start_of_rerun(moment, lead).sandbox.now()
    }

    fn rerun(
        &self,
        moment: Tick,
        lead: Ticks,
        watched: &[ActorId],
        each: &mut dyn FnMut(TracedDecision),
    ) -> Box<dyn WorldView> {
        let keyframe = self.start_of_rerun(moment, lead);
        let mut sandbox = keyframe.sandbox.clone();
        let mut applied = keyframe.changes_applied;
        sandbox.world.runtime.set_probe(watched, []);
        let report = |sandbox: &mut Sandbox| sandbox.take_decisions().for_each(&mut *each);
        run_to(moment.min(self.end), &self.changes, &mut applied, &mut sandbox, report);
        Box::new(sandbox)
    }
}

fn apply_due_inputs(inputs: &[TimedChange], applied: &mut usize, sandbox: &mut Sandbox) {
    while let Some(input) = inputs.get(*applied).filter(|input| input.tick <= sandbox.now()) {
        _ = input.change.apply(sandbox);
        *applied += 1;
    }
}

fn run_to(
    moment: Tick,
    inputs: &[TimedChange],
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
