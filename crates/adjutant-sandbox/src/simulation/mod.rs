//! The sandbox as a [`WorldSource`]: a run that the editor plays, rewinds, edits and watches.

mod breakpoint;
mod protocol;
mod recent_events;
mod watch;

pub use breakpoint::Breakpoint;
pub use protocol::{Notice, Request, RunId, RunStatus, Snapshot, StartReason, WorldSource};
pub use recent_events::{RecentEvents, RecentNoise, Setback};
pub use watch::{ActorWatch, Lookback, NodeResult, TreeStatus};

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use adjutant_core::model::ScenarioId;
use adjutant_core::runtime::{Pack, Tick, Ticks};
use adjutant_project::{Input, Project};

use super::history::{DEFAULT_BUDGET_BYTES, History};
use super::{HistoryView, Sandbox, Setup, WorldView};

/// The moment of a run that has just started.
const FIRST_MOMENT: Tick = Tick(1);

/// Ticks get at least this many times as long as a copy of the world takes, so that a large world
/// is shown less often and not played more slowly.
const TICKING_PER_COPY: u32 = 4;

pub struct Simulation {
    /// The world. It changes only through `history`.
    sandbox: Sandbox,
    history: History,
    status: RunStatus,
    breakpoints: BTreeSet<Breakpoint>,
    /// The pack in which the breakpoints' nodes were last looked up.
    probed_pack: Arc<Pack>,
    notices: Vec<Notice>,
    /// The last copy of the world, with its version.
    copy: Option<(u64, Arc<dyn WorldView>)>,
    copy_time: Duration,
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
                self.status.divergence = replay.divergence.map(|divergence| divergence.moment);
            }
            Request::Edit(edited, inputs) => self.edit(*edited, inputs),
            Request::Inputs { jumps, .. } if jumps != self.status.jumps => {
                self.notices.push(Notice::InputsDropped)
            }
            Request::Inputs { inputs, shown, .. } => self.apply_inputs(inputs, &*shown),
            Request::Advance(ticks, budget) => self.advance(ticks, budget),
            Request::Seek(moment) => {
                if moment.min(self.history.end()) != self.sandbox.now() {
                    self.history.seek(&mut self.sandbox, moment);
                    self.reset_after_jump();
                }
            }
            Request::Watch(actors, lookback) => self.watch(&actors, lookback),
            Request::SetBreakpoints(breakpoints) => {
                self.breakpoints = breakpoints;
                self.update_probe();
            }
        }
    }

    fn report(&mut self) -> (Vec<Notice>, Snapshot) {
        self.copy.take_if(|(version, _)| *version != self.status.version);
        let (_, world) = self.copy.get_or_insert_with(|| {
            let started = Instant::now();
            let copy = Arc::new(self.sandbox.clone());
            self.copy_time = started.elapsed();
            (self.status.version, copy)
        });
        let snapshot = Snapshot {
            world: Arc::clone(world),
            history: Arc::new(self.history.clone()),
            status: self.status.clone(),
        };
        (std::mem::take(&mut self.notices), snapshot)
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
            probed_pack: Arc::clone(&setup.pack),
            status: RunStatus {
                id: RunId::default(),
                version: 0,
                manual_changes: 0,
                jumps: 0,
                divergence: None,
                recent: RecentEvents::default(),
                watches: Vec::new(),
                start_setup: Arc::new(setup),
                interrupted: None,
            },
            breakpoints: BTreeSet::new(),
            notices: Vec::new(),
            copy: None,
            copy_time: Duration::ZERO,
        }
    }

    /// The first tick runs at once, or its script would wipe out orders given while paused.
    fn start(&mut self, run: RunId, setup: Setup, reason: StartReason) {
        let interrupted = (reason == StartReason::Edited).then(|| {
            self.forget_outgrown_run();
            Arc::new(self.status.recording(&self.history))
        });
        // A run without inputs repeats by itself, so it need not be kept.
        if reason != StartReason::Invalidated && self.history.view().inputs().next().is_some() {
            self.keep_run();
        }
        let mut sandbox = setup.start();
        let history = History::new(&mut sandbox, DEFAULT_BUDGET_BYTES);
        self.replace_run(run, setup, sandbox, history);
        self.status.interrupted =
            interrupted.filter(|it| it.end > FIRST_MOMENT || !it.inputs.is_empty());
        self.advance(Ticks(1), Duration::ZERO);
    }

    fn replace_run(&mut self, run: RunId, setup: Setup, sandbox: Sandbox, history: History) {
        self.sandbox = sandbox;
        self.history = history;
        self.status.id = run;
        self.status.start_setup = Arc::new(setup);
        self.status.interrupted = None;
        self.status.divergence = None;
        self.reset_after_jump();
    }

    fn advance(&mut self, ticks: Ticks, budget: Duration) {
        let deadline = Instant::now() + budget.max(self.copy_time * TICKING_PER_COPY);
        for _ in 0..ticks.0 {
            self.history.step(&mut self.sandbox);
            if self.process_events() || Instant::now() >= deadline {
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
            self.notices.extend(denial.map(Notice::Denied));
        }
        self.status.interrupted = None;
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
        self.prepare_for_edit(&edited.pack);
        self.history.edit(&mut self.sandbox, &edited, inputs);
        // Nobody has watched the old project play, so a replay does not compare against it.
        if !has_been_played {
            self.status.start_setup = Arc::new(edited);
        }
        self.after_manual_change();
    }

    /// An interrupted run with no inputs is no more useful to a replay than a longer one.
    fn forget_outgrown_run(&mut self) {
        let furthest = self.history.furthest();
        self.status.interrupted.take_if(|it| it.inputs.is_empty() && it.end <= furthest);
    }

    /// A history is too large to keep, so only the run's inputs are handed over.
    fn keep_run(&mut self) {
        let recording = self.status.own_recording(&self.history);
        self.notices.push(Notice::Discarded(self.status.id, Box::new(recording)));
    }

    fn after_manual_change(&mut self) {
        self.status.divergence.take_if(|moment| *moment > self.history.end());
        self.status.manual_changes += 1;
        self.process_events();
    }

    /// Resets the state that belonged to another moment.
    fn reset_after_jump(&mut self) {
        self.status.recent = RecentEvents::at(&self.sandbox, &self.history);
        self.status.version += 1;
        self.status.manual_changes += 1;
        self.status.jumps += 1;
        self.status.watches.clear();
        self.update_probe();
    }

    /// Returns whether a breakpoint has been hit.
    fn process_events(&mut self) -> bool {
        self.status.version += 1;
        let hit = self.take_breakpoint_hit();
        self.status.recent.catch_up(&self.sandbox, &self.history);
        self.collect_decisions();
        let Some((actor, what)) = hit else { return false };
        let text = format!("Breakpoint. {}: {what}", self.sandbox.world.host.name(actor));
        self.notices.push(Notice::BreakpointHit(self.status.id, actor, text));
        true
    }
}
