//! The seam between the editor and a world: requests go in, and snapshots and notices come out.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use adjutant_core::colony::Obstacle;
use adjutant_core::runtime::{ActorId, Tick, Ticks};
use adjutant_project::Input;

use super::{ActorWatch, Breakpoint, Lookback, RecentEvents};
use crate::{HistoryView, RecordedRun, Replay, Setup, WorldView};

/// Something that runs a world for the editor, on a thread of its own.
pub trait WorldSource: Send {
    fn handle(&mut self, request: Request);
    /// Returns what has happened since the last call, and the world as it is now.
    fn report(&mut self) -> (Vec<Notice>, Snapshot);
}

/// One run of a world from its start. The editor numbers the runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunId(pub u64);

pub enum Request {
    /// Replaces the run with a new one, and plays its first tick.
    Start(RunId, Box<Setup>, StartReason),
    /// Replaces the run with one that has been replayed from the setup.
    Adopt {
        run: RunId,
        replay: Box<(Replay, Setup)>,
        keeps_old_run: bool,
    },
    /// Applies an edited project to the running world, with the inputs that the edit amounts to.
    Edit(Box<Setup>, Vec<Input>),
    /// Applies the player's inputs. They are meant for the world that was `shown`, and are dropped
    /// if [`RunStatus::jumps`] has changed since.
    Inputs {
        inputs: Vec<Input>,
        shown: Arc<dyn WorldView>,
        jumps: u64,
    },
    /// Plays at least one tick. It stops early at a breakpoint, or when the time is up.
    Advance(Ticks, Duration),
    Seek(Tick),
    Watch(Vec<ActorId>, Lookback),
    SetBreakpoints(BTreeSet<Breakpoint>),
    Game(GameRequest),
}

/// What only a recording or a live game is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameRequest {
    /// Takes in more of the game, for at most this long.
    Receive(Duration),
    SetPaused(bool),
    /// Lets a live game run one tick, and pauses it.
    Step,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GameStatus {
    /// The name of the game, or of the recording's file.
    pub name: String,
    pub state: GameState,
    /// Whether the game runs another version of the project than the one that is open.
    pub is_other_version: bool,
    /// The stretches in which the replay is known to differ from what the game did.
    pub inexact: Vec<Range<Tick>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GameState {
    /// A recording, of which this share has been read.
    Reading(f32),
    /// A recording, with what to say about its end.
    Read(Option<String>),
    Running,
    Paused,
    /// A game that was live, and why it no longer is.
    Detached(String),
}

impl GameState {
    pub fn is_live(&self) -> bool {
        matches!(self, Self::Running | Self::Paused)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartReason {
    /// The designer asked. The old run is kept if it has inputs.
    Asked,
    /// The scenario or its map was edited. The old run is what a replay will repeat.
    Edited,
    /// The old run can no longer be played.
    Invalidated,
}

impl Request {
    /// Returns whether this need not be handled if `next` follows it at once. A drag makes a
    /// request in every frame, which a slow world would otherwise fall ever further behind.
    pub fn is_superseded_by(&self, next: &Self) -> bool {
        match (self, next) {
            (Self::Seek(_), Self::Seek(_)) => true,
            (Self::Edit(_, inputs), Self::Edit(..)) => inputs.is_empty(),
            (Self::Start(.., reason), Self::Start(.., next_reason)) => reason == next_reason,
            _ => false,
        }
    }
}

pub enum Notice {
    /// An actor has hit a breakpoint in this run, by doing what the text says.
    BreakpointHit(RunId, ActorId, String),
    /// A direct order to do a task was turned down.
    Denied(Obstacle),
    /// Inputs were meant for a moment that the world has left.
    InputsDropped,
    /// A recording or a game cannot take an input, for the reason that the text gives.
    Message(&'static str),
    /// A run was cut short or replaced, and the designer may want it back.
    Discarded(RunId, Box<RecordedRun>),
}

#[derive(Clone)]
pub struct Snapshot {
    pub world: Arc<dyn WorldView>,
    pub history: Arc<dyn HistoryView>,
    pub status: RunStatus,
}

/// What is known about a run, apart from its world and its history.
#[derive(Clone)]
pub struct RunStatus {
    pub id: RunId,
    /// A count that rises with every change to the world.
    pub version: u64,
    /// A count that rises with every change except the passing of time.
    pub manual_changes: u64,
    /// A count that rises whenever the world is put at another moment, or in another run.
    pub jumps: u64,
    /// Where the last replay first differed from the run before it.
    pub divergence: Option<Tick>,
    pub recent: RecentEvents,
    pub watches: Vec<ActorWatch>,
    pub start_setup: Arc<Setup>,
    /// The run that an edit restarted, until the next input.
    pub interrupted: Option<Arc<RecordedRun>>,
    /// This is `None` in the sandbox.
    pub game: Option<GameStatus>,
}

impl RunStatus {
    pub fn watched(&self) -> Vec<ActorId> {
        self.watches.iter().map(|watch| watch.actor).collect()
    }

    /// Returns the run that a replay would repeat.
    pub fn recording(&self, history: &dyn HistoryView) -> RecordedRun {
        self.interrupted.as_deref().cloned().unwrap_or_else(|| self.own_recording(history))
    }

    pub(super) fn own_recording(&self, history: &dyn HistoryView) -> RecordedRun {
        RecordedRun {
            setup: Setup::clone(&self.start_setup),
            inputs: history.inputs().cloned().collect(),
            end: history.furthest(),
        }
    }
}
