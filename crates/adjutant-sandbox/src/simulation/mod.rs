//! The sandbox as a [`WorldSource`]: a run that the editor plays, rewinds, edits and watches.

mod breakpoint;
mod debugger;
mod protocol;
mod recent_events;
mod watch;

pub use breakpoint::Breakpoint;
pub(crate) use debugger::{Debuggee, Debugger};
pub use protocol::{
    GameRequest, GameState, GameStatus, Notice, Request, RunId, RunStatus, Snapshot, StartReason,
    WorldSource,
};
pub use recent_events::{RecentEvents, RecentHit, RecentNoise, Setback};
pub use watch::{ActorWatch, Lookback, NodeResult, TreeStatus};

use std::sync::Arc;
use std::time::{Duration, Instant};

use adjutant_core::model::ScenarioId;
use adjutant_core::runtime::{Pack, Tick, Ticks};
use adjutant_project::{Input, Project};

use super::history::{DEFAULT_BUDGET_BYTES, History};
use super::{HistoryView, Sandbox, Setup, WorldView};

/// The moment of a run that has just started.
const FIRST_MOMENT: Tick = Tick(1);

pub struct Simulation {
    /// The world. It changes only through `history`.
    sandbox: Sandbox,
    history: History,
    debugger: Debugger,
}

impl WorldSource for Simulation {
    fn handle(&mut self, request: Request) {
        match request {
            Request::Start(run, setup, reason) => self.start(run, *setup, reason),
            Request::Adopt { run, replay, keeps_old_run } => {
                let (replay, setup) = *replay;
                if keeps_old_run {
                    self.keep_run();
                }
                self.replace_run(run, setup, replay.sandbox, replay.history);
                self.debugger.status.divergence =
                    replay.divergence.map(|divergence| divergence.moment);
            }
            Request::Edit(edited, inputs) => self.edit(*edited, inputs),
            Request::Inputs { jumps, .. } if jumps != self.debugger.status.jumps => {
                self.debugger.notices.push(Notice::InputsDropped)
            }
            Request::Inputs { inputs, shown, .. } => self.apply_inputs(inputs, &*shown),
            Request::Advance(ticks, budget) => self.advance(ticks, budget),
            Request::Seek(moment) => {
                if moment.min(self.history.end()) != self.sandbox.now() {
                    self.history.seek(&mut self.sandbox, moment);
                    self.debugger.reset_after_jump(&mut self.sandbox, &self.history);
                }
            }
            Request::Watch(actors, lookback) => {
                self.debugger.watch(&mut self.sandbox, &self.history, &actors, lookback)
            }
            Request::SetBreakpoints(it) => self.debugger.set_breakpoints(&mut self.sandbox, it),
            Request::Game(_) => {}
        }
    }

    fn report(&mut self) -> (Vec<Notice>, Snapshot) {
        self.debugger.report(&self.sandbox, Arc::new(self.history.clone()))
    }
}

impl Simulation {
    /// Returns a simulation of an empty world, which costs nothing to make.
    pub fn empty(pack: Arc<Pack>) -> Self {
        let setup = Setup {
            project: Project::default(),
            pack,
            scenario: ScenarioId::default(),
            seed: None,
        };
        let mut sandbox = setup.start();
        Self {
            history: History::new(&mut sandbox, DEFAULT_BUDGET_BYTES),
            sandbox,
            debugger: Debugger::new(RunId::default(), setup),
        }
    }

    /// Takes over from another source.
    pub fn count_on_from(&mut self, earlier: &RunStatus) {
        self.debugger.count_on_from(earlier);
    }

    /// The first tick runs at once, or its script would wipe out orders given while paused.
    fn start(&mut self, run: RunId, setup: Setup, reason: StartReason) {
        let interrupted = (reason == StartReason::Edited).then(|| {
            self.forget_outgrown_run();
            Arc::new(self.debugger.status.recording(&self.history))
        });
        // A run without inputs repeats by itself, so it need not be kept.
        if reason != StartReason::Invalidated && self.history.view().inputs().next().is_some() {
            self.keep_run();
        }
        let mut sandbox = setup.start();
        let history = History::new(&mut sandbox, DEFAULT_BUDGET_BYTES);
        self.replace_run(run, setup, sandbox, history);
        self.debugger.status.interrupted =
            interrupted.filter(|it| it.end > FIRST_MOMENT || !it.inputs.is_empty());
        self.advance(Ticks(1), Duration::ZERO);
    }

    fn replace_run(&mut self, run: RunId, setup: Setup, sandbox: Sandbox, history: History) {
        self.sandbox = sandbox;
        self.history = history;
        self.debugger.status.id = run;
        self.debugger.status.start_setup = Arc::new(setup);
        self.debugger.status.interrupted = None;
        self.debugger.status.divergence = None;
        self.debugger.reset_after_jump(&mut self.sandbox, &self.history);
    }

    fn advance(&mut self, ticks: Ticks, budget: Duration) {
        let deadline = self.debugger.deadline(budget);
        for _ in 0..ticks.0 {
            self.history.step(&mut self.sandbox);
            if self.debugger.process_events(&mut self.sandbox, &self.history)
                || Instant::now() >= deadline
            {
                break;
            }
        }
    }

    fn apply_inputs(&mut self, inputs: Vec<Input>, shown: &dyn WorldView) {
        // An input in the past cuts the run short.
        if self.sandbox.now() < self.history.furthest() {
            self.keep_run();
        }
        for input in inputs {
            let Some(input) = self.rebased(input, shown) else { continue };
            let denial = self.history.input(&mut self.sandbox, input).err();
            self.debugger.notices.extend(denial.map(Notice::Denied));
        }
        self.debugger.status.interrupted = None;
        self.after_manual_change();
    }

    /// Makes a place in a queue mean the order that was `shown` there, since the queue may have
    /// moved on. Returns `None` if that order has left it.
    fn rebased(&self, mut input: Input, shown: &dyn WorldView) -> Option<Input> {
        if let Input::RemoveQueued { unit, place } | Input::MoveQueued { unit, place, .. } =
            &mut input
        {
            let (_, meant) = (1..).zip(shown.runtime().queue(*unit)).find(|(at, _)| at == place)?;
            let mut queue = (1..).zip(self.sandbox.world.runtime.queue(*unit));
            (*place, _) = queue.find(|(_, queued)| queued.id == meant.id)?;
        }
        Some(input)
    }

    fn edit(&mut self, edited: Setup, inputs: Vec<Input>) {
        self.forget_outgrown_run();
        let has_been_played = self.history.furthest() > FIRST_MOMENT;
        if self.sandbox.now() <= FIRST_MOMENT {
            // The clock says 0.0 s, so no trace of the old project's first tick may remain.
            self.history.start_over(&mut self.sandbox, &edited);
            self.debugger.reset(&mut self.sandbox, &self.history);
        } else {
            self.debugger.prepare_for_edit(&mut self.sandbox, &edited.pack);
            self.history.edit(&mut self.sandbox, &edited, inputs);
        }
        // Nobody has watched the old project play, so a replay does not compare against it.
        if !has_been_played {
            self.debugger.status.start_setup = Arc::new(edited);
        }
        self.after_manual_change();
    }

    /// An interrupted run with no inputs is no more useful to a replay than a longer one.
    fn forget_outgrown_run(&mut self) {
        let furthest = self.history.furthest();
        self.debugger.status.interrupted.take_if(|it| it.inputs.is_empty() && it.end <= furthest);
    }

    /// A history is too large to keep, so only the run's inputs are handed over.
    fn keep_run(&mut self) {
        let recording = self.debugger.status.own_recording(&self.history);
        self.debugger.notices.push(Notice::Discarded(self.debugger.status.id, Box::new(recording)));
    }

    fn after_manual_change(&mut self) {
        self.debugger.status.divergence.take_if(|moment| *moment > self.history.end());
        self.debugger.status.manual_changes += 1;
        self.debugger.process_events(&mut self.sandbox, &self.history);
    }
}
