//! What the editor and a game say to each other, beside the frames of the recording.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::colony::{Board, ColonyHost};
use crate::recording::call::{BoardCall, Call};
use crate::recording::entry::encode;
use crate::recording::frame::{Frame, FrameKind};
use crate::runtime::{ActorId, Host, Runtime, TaskTypeIndex, Way};

/// Raise this with any change to the messages, or to the format of recordings.
pub const LINK_VERSION: u32 = 1;
pub const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum EditorMessage {
    /// The first message. Nothing is sent or done before it.
    Hello {
        secret: String,
    },
    Heartbeat,
    SetPaused(bool),
    /// Lets a paused game run one tick.
    Step,
    Input(EditorInput),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum GameMessage {
    /// The frames after it are a recording of their own.
    Start,
    /// The game has ended a pause, since the editor was silent.
    Resumed,
}

/// Something that the designer does to a running game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum EditorInput {
    Runtime(Call),
    Board(BoardCall),
    Post(TaskTypeIndex, ActorId),
    DoNow { worker: ActorId, task_type: TaskTypeIndex, object: ActorId, way: Way },
}

pub fn to_frame(message: &impl Serialize) -> Frame {
    let mut payload = Vec::new();
    encode(message, &mut payload);
    Frame::new(FrameKind::Message, &payload)
}

impl EditorInput {
    /// Only the game may tick, or bring in actors that its host must know.
    fn is_allowed(&self, runtime: &Runtime) -> bool {
        use {BoardCall::*, Call::*};
        match self {
            Self::Runtime(Decide | Act | NextTick | AddActor(..) | MakeGroup(..) | DrainEvents)
            | Self::Board(Restore(_) | Assign | PostAt(..)) => false,
            Self::Runtime(SetAttribute(actor, ..)) if !runtime.contains(*actor) => false,
            Self::Runtime(call) => call.fits(runtime.pack()),
            Self::Board(call) => call.fits(runtime.pack()),
            Self::Post(..) | Self::DoNow { .. } => true,
        }
    }

    pub fn run(&self, runtime: &mut Runtime, host: &mut dyn Host) {
        if let Self::Runtime(call) = self
            && self.is_allowed(runtime)
        {
            call.run(runtime, host);
        }
    }

    pub fn run_with_board(
        &self,
        board: &mut Board,
        runtime: &mut Runtime,
        host: &mut dyn ColonyHost,
    ) {
        match *self {
            _ if !self.is_allowed(runtime) => {}
            Self::Runtime(_) => self.run(runtime, host),
            Self::Board(ref call) => call.run(board, runtime, host),
            Self::Post(task_type, object) => _ = board.post(runtime, host, task_type, object),
            Self::DoNow { worker, task_type, object, way } => {
                if let Some(task) = board.post(runtime, host, task_type, object) {
                    _ = board.order_task(runtime, host, worker, task, way);
                }
            }
        }
    }
}
