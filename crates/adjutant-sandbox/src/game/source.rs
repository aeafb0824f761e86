//! A recording or a live game as a [`WorldSource`].

use std::sync::Arc;
use std::time::{Duration, Instant};

use adjutant_core::model::ScenarioId;
use adjutant_core::recording::call::{Call, PackText};
use adjutant_core::recording::frame::{Frame, FrameKind};
use adjutant_core::recording::link::{
    Client, EditorInput, EditorMessage, LinkError, Received, RunningGame,
};
use adjutant_core::{DriftEntries, Pack, Tick, Ticks};
use adjutant_project::{Input, Progress, Project};

use super::history::{GameHistory, Retention};
use super::{Damaged, GameWorld, Recording, RecordingEnd, inputs};
use crate::simulation::{
    Debugger, GameRequest, GameState, GameStatus, Notice, Request, RunId, RunStatus, Snapshot,
    WorldSource,
};
use crate::{Describe, HistoryView, Setup, WorldView};

/// A view that plays on and comes this near to a live game's present catches up with it.
const CATCH_UP_SECONDS: f64 = 0.5;
const ATTACH_POLL_INTERVAL: Duration = Duration::from_millis(5);
/// A game that sends nothing for this long has sent all that it had kept.
const BACKLOG_GAP: Duration = Duration::from_millis(10);
const MAX_BACKLOG_TIME: Duration = Duration::from_secs(10);

pub struct GameSource {
    feed: Feed,
    /// The world after every frame so far.
    latest: Arc<GameWorld>,
    /// The world that is shown, unless that is the latest.
    past: Option<GameWorld>,
    /// Whether the view stays on the latest world as ticks arrive.
    follows: bool,
    history: GameHistory,
    debugger: Debugger,
    status: GameStatus,
    project_pack: Arc<Pack>,
    /// The game's pack when it was last compared with the project's.
    compared_pack: Option<Arc<Pack>>,
    /// Whether an edit has been sent that the game has not taken yet.
    awaits_edit: bool,
}

enum Feed {
    File {
        frames: std::vec::IntoIter<Frame>,
        count: usize,
        ending: RecordingEnd,
    },
    /// After a start, frames are of no use until a keyframe comes.
    Link {
        client: Client,
        is_starting: bool,
    },
    Ended,
}

impl GameSource {
    pub fn of_recording(name: String, recording: Recording) -> Self {
        let Recording { start, first_keyframe, frames, ending } = recording;
        let feed = Feed::File { count: frames.len(), frames: frames.into_iter(), ending };
        let mut source = Self::new(name, start, first_keyframe, feed);
        // The actors are often added only after the first keyframe.
        source.read_to(source.latest.now() + Ticks(1));
        source
    }

    /// Reads a recording up to a moment, and shows that.
    pub fn read_to(&mut self, moment: Tick) {
        self.follows = true;
        while self.latest.now() < moment && self.receive_one() {}
        self.follows = false;
    }

    /// Connects, and takes in what the game has kept. The game answers only while it ticks.
    pub fn attach(game: &RunningGame, progress: &Progress) -> Result<Option<Self>, LinkError> {
        let client = Client::connect(game)?;
        progress.begin("Waiting for the game's next tick", 0);
        let keyframe = loop {
            match client.receive()? {
                _ if progress.status().is_cancelled => return Ok(None),
                Some(Received::Frame(frame)) if frame.kind == FrameKind::Keyframe => break frame,
                Some(_) => {}
                None => std::thread::sleep(ATTACH_POLL_INTERVAL),
            }
        };
        progress.begin("Catching up with the game", 0);
        let start = GameWorld::from_keyframe(&keyframe, DriftEntries::Summed);
        let start = start.map_err(|Damaged| LinkError::OtherVersion)?;
        let mut source = Self::new(
            game.name.clone(),
            start,
            keyframe,
            Feed::Link { client, is_starting: false },
        );
        let deadline = Instant::now() + MAX_BACKLOG_TIME;
        while Instant::now() < deadline && !progress.status().is_cancelled {
            if !source.receive_one() {
                std::thread::sleep(BACKLOG_GAP);
                if !source.receive_one() {
                    break;
                }
            }
        }
        Ok(Some(source))
    }

    fn new(name: String, start: GameWorld, keyframe: Frame, feed: Feed) -> Self {
        let (state, retention) = match feed {
            Feed::Link { .. } => (GameState::Running, Retention::Recent),
            _ => (GameState::Reading(0.0), Retention::Whole),
        };
        let (project, pack) = (Project::default(), Arc::clone(start.runtime().pack()));
        let setup = Setup { project, pack, scenario: ScenarioId::default(), seed: None };
        Self {
            feed,
            project_pack: Arc::clone(&setup.pack),
            compared_pack: None,
            awaits_edit: false,
            history: GameHistory::new(&start, keyframe, retention),
            latest: Arc::new(start),
            past: None,
            follows: true,
            debugger: Debugger::new(RunId::default(), setup),
            status: GameStatus { name, state, is_other_version: false, inexact: Vec::new() },
        }
    }

    /// Returns the game as it last was.
    pub fn latest(&self) -> &dyn WorldView {
        &*self.latest
    }

    /// Takes over from another source, in an editor whose project compiles to `pack`.
    pub fn count_on_from(&mut self, earlier: &RunStatus, pack: Arc<Pack>) {
        self.debugger.count_on_from(earlier);
        (self.project_pack, self.compared_pack) = (pack, None);
    }

    /// Takes in one frame or message, and returns whether there was one.
    fn receive_one(&mut self) -> bool {
        match &mut self.feed {
            Feed::Ended => return false,
            Feed::File { frames, count, ending } => match frames.next() {
                Some(frame) => {
                    self.status.state =
                        GameState::Reading(1.0 - frames.len() as f32 / *count as f32);
                    self.take_frame(frame);
                }
                None => {
                    let note = match ending {
                        RecordingEnd::Whole => None,
                        RecordingEnd::CutShort => Some("The file ends in the middle of a tick"),
                        RecordingEnd::DamagedAt(_) => Some("The rest of the file is damaged"),
                    };
                    let note = note.map(str::to_owned);
                    (self.feed, self.status.state) = (Feed::Ended, GameState::Read(note));
                }
            },
            Feed::Link { client, is_starting } => match client.receive() {
                Ok(None) => return false,
                Ok(Some(Received::Start)) => *is_starting = true,
                Ok(Some(Received::Resumed)) => self.status.state = GameState::Running,
                Ok(Some(Received::Frame(frame))) if !*is_starting => self.take_frame(frame),
                Ok(Some(Received::Frame(frame))) if frame.kind == FrameKind::Keyframe => {
                    *is_starting = false;
                    self.start_over(&frame);
                }
                Ok(Some(Received::Frame(_))) => {}
                Err(error) => self.end(error.to_string()),
            },
        }
        true
    }

    fn end(&mut self, why: String) {
        let is_live = self.status.state.is_live();
        self.status.state =
            if is_live { GameState::Detached(why) } else { GameState::Read(Some(why)) };
        self.feed = Feed::Ended;
    }

    /// The game has loaded a saved game, so its past is another.
    fn start_over(&mut self, keyframe: &Frame) {
        let Ok(start) = GameWorld::from_keyframe(keyframe, DriftEntries::Summed) else {
            return self.end("The game has sent damaged data".to_owned());
        };
        self.history = GameHistory::new(&start, keyframe.clone(), Retention::Recent);
        (self.latest, self.past, self.follows) = (Arc::new(start), None, true);
        self.status.inexact.clear();
        self.debugger.status.id.0 += 1;
        self.after_jump();
    }

    fn take_frame(&mut self, frame: Frame) {
        if frame.kind == FrameKind::Tick && !self.follows && self.past.is_none() {
            // A clone has no probe, so the world that has it is the one to stay behind.
            let copy = Arc::new(GameWorld::clone(&self.latest));
            self.past = Some(Arc::unwrap_or_clone(std::mem::replace(&mut self.latest, copy)));
        }
        let (latest, kind) = (Arc::make_mut(&mut self.latest), frame.kind);
        let earlier_pack = Arc::clone(latest.runtime().pack());
        let Ok(records) = latest.play(&frame) else {
            return self.end("What comes later is damaged".to_owned());
        };
        self.history.push(frame, records, latest);
        if !Arc::ptr_eq(&earlier_pack, latest.runtime().pack())
            && std::mem::take(&mut self.awaits_edit)
        {
            self.debugger.notices.push(Notice::Message("The game now runs your edit"));
        }
        if let Some(since) = latest.inexact_since() {
            self.status.inexact.pop_if(|it| it.start == since);
            self.status.inexact.push(since..latest.now());
        }
        if self.past.is_none() {
            self.debugger.status.manual_changes +=
                u64::from(kind == FrameKind::Calls && self.status.state == GameState::Paused);
            if self.debugger.process_events(latest, &self.history) {
                self.follows = false;
                self.set_paused(true);
            }
        }
    }

    fn send(&self, message: EditorMessage) {
        if let Feed::Link { client, .. } = &self.feed {
            client.send(message);
        }
    }

    /// The state changes at once, so that a button does not flicker until the game has answered.
    fn set_paused(&mut self, is_paused: bool) {
        let state = if is_paused { GameState::Paused } else { GameState::Running };
        if self.status.state.is_live() && self.status.state != state {
            self.status.state = state;
            self.send(EditorMessage::SetPaused(is_paused));
        }
    }

    fn shown(&mut self) -> (&mut GameWorld, &GameHistory, &mut Debugger) {
        let world = self.past.as_mut().unwrap_or_else(|| Arc::make_mut(&mut self.latest));
        (world, &self.history, &mut self.debugger)
    }

    fn after_jump(&mut self) {
        let (world, history, debugger) = self.shown();
        debugger.reset_after_jump(world, history);
    }

    fn seek(&mut self, moment: Tick) {
        let moment = moment.clamp(self.history.start(), self.history.end());
        let is_present = moment == self.history.end();
        self.follows = is_present && self.status.state.is_live();
        if self.shown().0.now() == moment {
            return;
        }
        let start = self.history.copy_before(moment);
        let on_the_way = self.past.take().filter(|it| (start.now()..=moment).contains(&it.now()));
        Arc::make_mut(&mut self.latest).detach_probe();
        if !is_present {
            let mut world = on_the_way.unwrap_or_else(|| start.clone());
            world.detach_probe();
            self.history.play_to(&mut world, moment);
            self.past = Some(world);
        }
        self.after_jump();
    }

    fn advance(&mut self, ticks: Ticks, budget: Duration) {
        let deadline = self.debugger.deadline(budget);
        let Some(past) = &mut self.past else { return };
        if !self.history.can_continue(past) {
            return self.seek(self.history.start());
        }
        let mut goal = past.now() + ticks;
        let is_near = goal + past.runtime().pack().ticks(CATCH_UP_SECONDS) >= self.history.end();
        if is_near && self.status.state == GameState::Running && budget > Duration::ZERO {
            goal = self.history.end();
        }
        let mut is_hit = false;
        while past.now() < goal.min(self.history.end()) && !is_hit {
            self.history.play_to(past, past.now() + Ticks(1));
            is_hit = self.debugger.process_events(past, &self.history);
            if Instant::now() >= deadline {
                break;
            }
        }
        if let Some(arrived) = self.past.take_if(|it| it.frames_played == self.latest.frames_played)
        {
            self.latest = Arc::new(arrived);
            self.follows = !is_hit && self.status.state.is_live();
        }
        if is_hit {
            self.set_paused(true);
        }
    }

    /// An input acts on the game's present, whichever moment was shown.
    fn give(&mut self, inputs: &[Input], shown: &dyn WorldView) {
        let refusal = match self.status.state {
            GameState::Running | GameState::Paused => None,
            GameState::Detached(_) => Some("The game is no longer attached"),
            _ => Some("A recording takes no orders. Make a scenario of this moment to try one"),
        };
        for input in inputs {
            match refusal.map_or_else(|| inputs::to_game(input, shown), Err) {
                Ok(inputs) => inputs.into_iter().for_each(|it| self.send(EditorMessage::Input(it))),
                Err(why) => return self.debugger.notices.push(Notice::Message(why)),
            }
        }
        self.seek(self.history.end());
    }

    fn edit(&mut self, edited: Arc<Pack>) {
        self.project_pack = Arc::clone(&edited);
        if !self.status.state.is_live() {
            self.compared_pack = None;
            return;
        }
        let (world, _, debugger) = self.shown();
        debugger.prepare_for_edit(world, &edited);
        debugger.update_probe(world);
        self.awaits_edit = true;
        let text = PackText::of(&self.latest.runtime().renumbered_pack(edited));
        self.send(EditorMessage::Input(EditorInput::Runtime(Call::Rebind(Box::new(text)))));
    }

    fn handle_for_game(&mut self, request: GameRequest) {
        match request {
            GameRequest::Receive(budget) => {
                let deadline = self.debugger.deadline(budget);
                while self.receive_one() && Instant::now() < deadline {}
            }
            GameRequest::SetPaused(is_paused) => {
                self.follows = self.past.is_none() && self.status.state.is_live();
                self.set_paused(is_paused);
            }
            GameRequest::Step => {
                self.follows = self.past.is_none() && self.status.state.is_live();
                self.set_paused(true);
                self.send(EditorMessage::Step);
            }
        }
    }
}

impl WorldSource for GameSource {
    fn handle(&mut self, request: Request) {
        match request {
            Request::Game(request) => self.handle_for_game(request),
            Request::Advance(ticks, budget) => self.advance(ticks, budget),
            Request::Seek(moment) => self.seek(moment),
            Request::Inputs { inputs, shown, .. } => self.give(&inputs, &*shown),
            Request::Edit(edited, _) => self.edit(edited.pack),
            Request::Watch(actors, lookback) => {
                let (world, history, debugger) = self.shown();
                debugger.watch(world, history, &actors, lookback);
            }
            Request::SetBreakpoints(breakpoints) => {
                let (world, _, debugger) = self.shown();
                debugger.set_breakpoints(world, breakpoints);
            }
            Request::Start(..) | Request::Adopt { .. } => {}
        }
    }

    fn report(&mut self) -> (Vec<Notice>, Snapshot) {
        let pack = self.latest.runtime().pack();
        if self.compared_pack.replace(Arc::clone(pack)).is_none_or(|it| !Arc::ptr_eq(&it, pack)) {
            self.status.is_other_version = !pack.plays_as(&self.project_pack);
        }
        self.debugger.status.game = Some(self.status.clone());
        self.past.iter_mut().for_each(|past| past.take_ground_of(&self.latest));
        let mut history = self.history.clone();
        history.latest = self.past.as_ref().map(|_| Arc::clone(&self.latest));
        self.debugger.report(self.past.as_ref().unwrap_or(&self.latest), Arc::new(history))
    }
}
