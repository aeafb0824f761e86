//! The editor's side of a running world.
//!
//! Panels read the latest snapshot, and act by sending requests. A small world answers within the
//! same frame. A slow one answers later, so no code may count on seeing its request take effect.

mod colony_view;
mod game;
mod link;
mod live_edit;
mod scene;
mod seek;
mod selection;
#[cfg(test)]
mod tests;

pub use colony_view::ThrottledCache;
pub use link::Pacing;
pub use scene::Scene;
pub use seek::DiscardedRun;

use std::collections::BTreeSet;
use std::mem::replace;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use adjutant_core::model::Icons;
use adjutant_core::runtime::{ActorId, CommandIndex, KindIndex, Pack, TaskTypeIndex, Tick, Ticks};
use adjutant_project::{Input, Project};
use adjutant_sandbox::simulation::{
    Breakpoint, GameRequest, Notice, Request, RunId, RunStatus, Simulation, Snapshot, StartReason,
    WorldSource,
};
use adjutant_sandbox::{HistoryView, Setup, WorldView};

use super::document::{Document, Revision};
use super::widgets;
use colony_view::ColonyView;
use link::{LastRequests, Link};
use live_edit::RunningProject;
use selection::PendingSelection;

/// How long a frame waits for an idle world to answer a request.
const PATIENCE: Duration = Duration::from_millis(4);
/// How long opening a project waits for the first tick, which decides what is shown first.
const OPENING_PATIENCE: Duration = Duration::from_millis(300);
/// The most time that the world spends on ticks before it shows the result.
const TICKING_BUDGET: Duration = Duration::from_millis(25);
/// The budget on the way to a requested tick, where speed matters more than smooth movement.
const FAST_FORWARD_BUDGET: Duration = Duration::from_millis(100);
/// A world that cannot keep up plays more slowly, and does not owe more real time than this.
const MAX_BACKLOG_SECONDS: f64 = 0.25;
/// A world that takes longer than this to answer is shown as busy.
const NOTICEABLE_DELAY: Duration = Duration::from_millis(400);
/// Frames that show nothing new would only take processor time from a busy world.
const BUSY_POLL_INTERVAL: Duration = Duration::from_millis(100);
const MAX_DISCARDED_RUNS: usize = 10;
pub const STILL_WORKING: &str = "The sandbox is still working";

pub struct Preview {
    pub world: Arc<dyn WorldView>,
    pub history: Arc<dyn HistoryView>,
    pub run: RunStatus,
    pub scene: Scene,
    pub is_playing: bool,
    pub speed: f64,
    /// A seed that overrides the scenario's from the next start on.
    pub seed: Option<u64>,
    /// The moment to which the world runs as fast as it can, and at which it pauses.
    pub run_until: Option<Tick>,
    /// The selected units, squads and other actors.
    pub selection: Vec<ActorId>,
    /// The actor that was selected until it was removed, whose history is still of interest.
    pub fallen: Option<(RunId, ActorId)>,
    pub breakpoints: BTreeSet<Breakpoint>,
    /// The runs that were replaced by others, latest first.
    pub discarded_runs: Vec<DiscardedRun>,
    /// The actor that the second of two tree views shows.
    pub watched_beside: Option<ActorId>,
    pub left_game: Option<game::LeftGame>,
    /// Whether the game that is shown came from a running one, and so is in no file.
    pub was_game_attached: bool,
    /// What the last breakpoint has paused on, until a live game is resumed.
    pub breakpoint_hit: Option<String>,
    /// The project has new errors, so an earlier version runs.
    pub is_outdated: bool,
    /// The project's folder and its breakpoints, as they were last stored.
    pub stored_breakpoints: Option<(PathBuf, BTreeSet<Breakpoint>)>,
    pub colony_view: ColonyView,
    /// What the world has reported, until the status bar takes it.
    pub message: Option<String>,
    pub pacing: Pacing,
    link: Link,
    running: RunningProject,
    seen_revision: Revision,
    /// The run that was last asked for, which may not be shown yet.
    latest_run: RunId,
    /// The scenes of the runs before it, while the world may still report on those.
    earlier_scenes: Vec<(RunId, Scene)>,
    sent_breakpoints: BTreeSet<Breakpoint>,
    pending_selection: Option<PendingSelection>,
    /// The moment of the last seek, until it is shown.
    seek_target: Option<Tick>,
    requests: LastRequests,
    /// The game time that has passed but has not been simulated yet.
    pending_seconds: f64,
}

impl Preview {
    pub fn new(document: &Document, pacing: Pacing) -> Self {
        Self::of_source(Simulation::empty(Arc::clone(&document.checked().pack)), document, pacing)
    }

    fn of_source(
        mut source: impl WorldSource + 'static,
        document: &Document,
        pacing: Pacing,
    ) -> Self {
        let (_, Snapshot { world, history, status }) = source.report();
        let mut preview = Self {
            world,
            history,
            run: status,
            scene: scene::first_scene(document.project()),
            is_playing: true,
            speed: 1.0,
            seed: None,
            run_until: None,
            selection: Vec::new(),
            fallen: None,
            breakpoints: BTreeSet::new(),
            discarded_runs: Vec::new(),
            watched_beside: None,
            left_game: None,
            was_game_attached: false,
            breakpoint_hit: None,
            is_outdated: false,
            stored_breakpoints: None,
            colony_view: ColonyView::default(),
            message: None,
            pacing,
            link: Link::start(source),
            running: RunningProject::of(document),
            seen_revision: document.revision(),
            latest_run: RunId::default(),
            earlier_scenes: Vec::new(),
            sent_breakpoints: BTreeSet::new(),
            pending_selection: None,
            seek_target: None,
            requests: LastRequests::default(),
            pending_seconds: 0.0,
        };
        preview.play(preview.scene.clone());
        preview.receive(OPENING_PATIENCE);
        preview
    }

    /// The version of the project that the sandbox runs.
    pub fn project(&self) -> &Project {
        &self.running.project
    }

    /// Returns the setup with which the scene would start now.
    pub fn setup(&self) -> Setup {
        self.running.setup(&self.scene, self.seed)
    }

    /// Returns the running task types sorted by name, with personal ones last.
    pub fn task_types(&self) -> Vec<TaskTypeIndex> {
        let mut task_types: Vec<_> = self.world.pack().task_types.iter().collect();
        task_types.sort_by_key(|(_, _, def)| (def.need().is_some(), def.name.as_str()));
        task_types.into_iter().map(|(task_type, ..)| task_type).collect()
    }

    pub fn command_icons(&self, command: CommandIndex) -> Option<&Icons> {
        self.icons_in(self.world.pack(), command)
    }

    pub fn icons_in<'a>(&'a self, pack: &'a Pack, command: CommandIndex) -> Option<&'a Icons> {
        // A game's own pack has no icons.
        let content =
            if self.game().is_some() { &self.running.pack.content } else { &pack.content };
        content.commands.get(pack.command_id(command)).map(|command| &command.icons)
    }

    /// Returns the icons of the command that carries out a task type.
    pub fn task_icons(&self, task_type: TaskTypeIndex) -> Option<&Icons> {
        self.command_icons(self.world.pack().task_types.get(task_type)?.command?)
    }

    pub fn kind_icons(&self, kind: KindIndex) -> Option<Icons> {
        let pack = self.world.pack();
        Some(widgets::builtin_icons(pack.content.kinds.get(pack.kind_id(kind))?.icon.as_ref()?))
    }

    /// Returns how soon the window must draw again to see the world change, if it can change.
    pub fn repaint_delay(&self) -> Option<Duration> {
        let delay = if self.is_busy() { BUSY_POLL_INTERVAL } else { Duration::ZERO };
        (self.is_playing || !self.link.is_idle()).then_some(delay).or(self.game_repaint_delay())
    }

    /// Returns whether an input, an edit, a seek or a restart has yet to show in the snapshot.
    pub fn is_behind(&self) -> bool {
        !self.link.has_answered(self.requests.change)
    }

    pub fn is_busy(&self) -> bool {
        self.link.delay() > NOTICEABLE_DELAY
    }

    /// Returns whether the scene is slow to start, so that the snapshot is still of another.
    pub fn is_loading(&self) -> bool {
        let is_other = |(run, scene): &(RunId, Scene)| *run == self.run.id && *scene != self.scene;
        self.run.id == RunId::default()
            || (self.is_busy() && self.earlier_scenes.iter().any(is_other))
    }

    pub fn toggle_breakpoint(&mut self, breakpoint: Breakpoint) {
        if !self.breakpoints.remove(&breakpoint) {
            self.breakpoints.insert(breakpoint);
        }
    }

    pub fn play(&mut self, scene: Scene) {
        self.leave_game();
        let run = self.next_run();
        self.scene = scene;
        self.is_playing = true;
        self.pending_selection = Some(PendingSelection::Subject(None));
        self.send(Request::Start(run, Box::new(self.setup()), StartReason::Asked));
    }

    pub fn restart(&mut self) {
        match self.game() {
            Some(_) => self.seek(self.history.start()),
            None => self.start_run(StartReason::Asked),
        }
    }

    /// Plays one tick, unless one is still running: a key that is held must not pile them up.
    pub fn step(&mut self) {
        if self.is_live() && !self.is_in_the_past() {
            self.send(Request::Game(GameRequest::Step));
        } else if self.link.has_answered(self.requests.advance) {
            self.send(Request::Advance(Ticks(1), Duration::ZERO));
        }
    }

    pub fn input(&mut self, inputs: impl IntoIterator<Item = Input>) {
        self.run_until = None;
        let (inputs, shown) = (inputs.into_iter().collect(), Arc::clone(&self.world));
        self.send(Request::Inputs { inputs, shown, jumps: self.run.jumps });
    }

    /// Takes in what the world has reported, and asks for the ticks of `seconds` of real time.
    pub fn advance(&mut self, seconds: f64) {
        self.receive(Duration::ZERO);
        self.follow_game();
        if !self.is_playing {
            return;
        }
        let owed = self.pending_seconds + seconds.min(MAX_BACKLOG_SECONDS) * self.speed;
        let tick_seconds = 1.0 / f64::from(self.world.pack().ticks_per_second());
        self.pending_seconds = owed.min(MAX_BACKLOG_SECONDS * self.speed + tick_seconds);
        // The ticks to a goal are counted from the moment that is shown, which must be the real one.
        if !self.link.has_answered(self.requests.advance)
            || (self.run_until.is_some() && self.is_behind())
        {
            return;
        }
        let due = Ticks((self.pending_seconds / tick_seconds) as u64);
        self.pending_seconds = (self.pending_seconds - due.0 as f64 * tick_seconds).max(0.0);
        match self.run_until {
            Some(goal) => self.send(Request::Advance(goal - self.world.now(), FAST_FORWARD_BUDGET)),
            None if due > Ticks(0) => self.send(Request::Advance(due, TICKING_BUDGET)),
            None => {}
        }
    }

    fn start_run(&mut self, reason: StartReason) {
        let run = self.next_run();
        self.send(Request::Start(run, Box::new(self.setup()), reason));
    }

    /// Numbers a new run. Call it before the scene changes.
    fn next_run(&mut self) -> RunId {
        self.stop_clock();
        self.earlier_scenes.push((self.latest_run, self.scene.clone()));
        self.latest_run.0 += 1;
        self.latest_run
    }

    fn stop_clock(&mut self) {
        self.run_until = None;
        self.pending_seconds = 0.0;
    }

    fn send(&mut self, request: Request) {
        let patience = if self.link.is_idle() { PATIENCE } else { Duration::ZERO };
        if self.breakpoints != self.sent_breakpoints {
            self.sent_breakpoints.clone_from(&self.breakpoints);
            self.link.send(Request::SetBreakpoints(self.breakpoints.clone()));
        }
        let last = match request {
            Request::Advance(..) => &mut self.requests.advance,
            Request::Watch(..) => &mut self.requests.watch,
            Request::Game(GameRequest::Receive(_)) => &mut self.requests.receive,
            _ => &mut self.requests.change,
        };
        *last = self.link.send(request);
        self.receive(patience);
    }

    fn receive(&mut self, patience: Duration) {
        let started = Instant::now();
        let limit = self.pacing.limit(patience);
        while let Some(reply) = self.link.receive(limit.saturating_sub(started.elapsed())) {
            let Snapshot { world, history, status } = reply.snapshot;
            let earlier_run = self.run.id;
            self.link.free(Snapshot {
                world: replace(&mut self.world, world),
                history: replace(&mut self.history, history),
                status: replace(&mut self.run, status),
            });
            for notice in reply.notices {
                self.take_notice(notice);
            }
            self.drop_removed_from_selection(earlier_run);
        }
        if !self.is_behind() {
            self.earlier_scenes.clear();
            self.seek_target = None;
            self.is_playing &= self.run_until.take_if(|goal| *goal <= self.world.now()).is_none();
            if let Some(wanted) = self.pending_selection.take() {
                self.select(wanted);
            }
        }
    }

    /// The selection was made in `earlier_run`.
    fn drop_removed_from_selection(&mut self, earlier_run: RunId) {
        let (runtime, first) = (self.world.runtime(), self.selection.first().copied());
        self.selection.retain(|&actor| runtime.contains(actor));
        let fallen = first.map(|actor| (earlier_run, actor)).or(self.fallen);
        self.fallen = fallen.filter(|&(run, actor)| run == self.run.id && !runtime.contains(actor));
    }

    fn take_notice(&mut self, notice: Notice) {
        match notice {
            Notice::BreakpointHit(run, ..) if run < self.latest_run => {}
            Notice::BreakpointHit(_, actor, text) => {
                self.is_playing = false;
                self.run_until = None;
                self.pending_selection = Some(PendingSelection::Actor(actor));
                self.breakpoint_hit = Some(text.clone());
                self.message = Some(text);
            }
            Notice::Denied(obstacle) => {
                self.message =
                    Some(format!("It cannot be done. {}", self.world.describe_obstacle(&obstacle)));
            }
            Notice::Message(why) => self.message = Some(why.to_owned()),
            Notice::InputsDropped => {
                self.message =
                    Some("That was not done, since the sandbox had moved to another moment".into());
            }
            Notice::Discarded(run, recording) => {
                let earlier = self.earlier_scenes.iter().find(|(id, _)| *id == run);
                let scene = earlier.map_or(&self.scene, |(_, scene)| scene).clone();
                self.discarded_runs.insert(0, DiscardedRun { scene, recording: recording.into() });
                self.discarded_runs.truncate(MAX_DISCARDED_RUNS);
            }
        }
    }
}
