//! The link between a running game and the editor.
//!
//! The game sends the frames of its recording, and the editor sends what the designer does. The
//! game uses no thread and never waits: it looks at its sockets once before each tick.

mod client;
mod message;
mod registry;
mod server;

pub use client::{Client, LinkError, Received};
pub use message::{EditorInput, EditorMessage};
pub use registry::{GAMES_FOLDER, RunningGame, running_games, state_folder};
pub(super) use server::Server;

use crate::runtime::{Host, Runtime};

impl Runtime {
    /// Returns the editor's new inputs, or `None` if the game does not listen.
    #[inline]
    pub(super) fn receive_inputs(&mut self) -> Option<Vec<EditorInput>> {
        let recorder = self.recorder.0.as_deref_mut()?;
        let (server, ring) = recorder.server.as_mut().zip(recorder.ring.as_ref())?;
        let inputs = server.receive(ring);
        recorder.needs_keyframe |= server.take_keyframe_request();
        Some(inputs)
    }

    /// Returns whether a tick may run now. If not, the editor is sent what has happened meanwhile.
    pub(super) fn take_turn_to_tick(&mut self, host: &dyn Host) -> bool {
        let Some(mut recorder) = self.recorder.0.take() else { return true };
        let may_tick = recorder.server.as_mut().is_none_or(Server::take_turn_to_tick);
        if !may_tick {
            recorder.flush(self, host);
        }
        self.recorder.0 = Some(recorder);
        may_tick
    }
}
