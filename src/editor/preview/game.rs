//! Showing a recording or a live game in place of the sandbox.

use std::sync::Arc;
use std::time::Duration;

use adjutant_core::runtime::Tick;
use adjutant_sandbox::HistoryView;
use adjutant_sandbox::game::GameSource;
use adjutant_sandbox::simulation::{
    GameRequest, GameState, GameStatus, Request, Simulation, WorldSource,
};

use super::link::Link;
use super::selection::PendingSelection;
use super::{BUSY_POLL_INTERVAL, Preview, TICKING_BUDGET};

/// What was received of the last game that was shown, so that the designer can go back to it.
#[derive(Clone)]
pub struct LeftGame {
    pub name: String,
    pub history: Arc<dyn HistoryView>,
    /// The moment that was shown last.
    pub moment: Tick,
    /// Whether it came from a running game, and so is in no file.
    pub was_attached: bool,
}

fn is_recording(game: &GameStatus) -> bool {
    matches!(game.state, GameState::Reading(_) | GameState::Read(_))
}

impl Preview {
    /// Returns the recording or the game that is shown, unless the sandbox is.
    pub fn game(&self) -> Option<&GameStatus> {
        self.run.game.as_ref()
    }

    pub fn is_live(&self) -> bool {
        self.game().is_some_and(|game| game.state.is_live())
    }

    pub fn show_game(&mut self, mut source: GameSource) {
        (self.run.id, self.left_game) = (self.latest_run, None);
        source.count_on_from(&self.run, Arc::clone(&self.running.pack));
        self.switch_to(source);
        self.was_game_attached = self.game().is_some_and(|game| !is_recording(game));
        self.is_playing = true;
        self.speed = 1.0;
        self.select(PendingSelection::Subject(None));
    }

    fn shown_game(&self) -> Option<LeftGame> {
        self.game().map(|game| LeftGame {
            name: game.name.clone(),
            history: Arc::clone(&self.history),
            moment: self.world.now(),
            was_attached: self.was_game_attached,
        })
    }

    /// Returns what was received of an attached game, which showing another would discard.
    pub fn received_game(&self) -> Option<LeftGame> {
        self.shown_game().or_else(|| self.left_game.clone()).filter(|it| it.was_attached)
    }

    /// Notes that a file has `bytes`. If they are all of a game that has ended, it cannot be lost.
    pub fn note_saved_recording(&mut self, bytes: &[u8]) {
        let is_saved = |it: LeftGame| it.history.game_recording().is_some_and(|all| all == bytes);
        if !self.is_live() && self.received_game().is_some_and(is_saved) {
            self.was_game_attached = false;
            self.left_game.iter_mut().for_each(|game| game.was_attached = false);
        }
    }

    /// Leaves the recording, or lets the game go on alone.
    pub(super) fn leave_game(&mut self) {
        if let Some(game) = self.shown_game() {
            self.left_game = Some(game);
            let mut sandbox = Simulation::empty(Arc::clone(&self.running.pack));
            sandbox.count_on_from(&self.run);
            self.switch_to(sandbox);
        }
    }

    fn switch_to(&mut self, mut source: impl WorldSource + 'static) {
        let (_, snapshot) = source.report();
        (self.world, self.history, self.run) = (snapshot.world, snapshot.history, snapshot.status);
        self.link = Link::start(source);
        self.latest_run = self.run.id;
        self.requests = Default::default();
        self.sent_breakpoints.clear();
        self.selection.clear();
        (self.pending_selection, self.seek_target) = (None, None);
        self.stop_clock();
    }

    pub fn set_game_paused(&mut self, is_paused: bool) {
        // A breakpoint has stopped the view too, a little before the game's present.
        self.is_playing |= self.breakpoint_hit.take().is_some() && !is_paused;
        self.send(Request::Game(GameRequest::SetPaused(is_paused)));
    }

    /// Sends the project as it is now to a live game, unless it lacks a kind that the game uses.
    pub fn push_project(&mut self) {
        if !self.is_live() || self.missing_kind().is_none() {
            self.send(Request::Edit(Box::new(self.setup()), Vec::new()));
        }
    }

    /// In a live game's present, this pauses the game. In its past, it pauses only the view.
    pub fn toggle_playing(&mut self) {
        let is_playing = !self.is_playing;
        if self.is_live() && (is_playing || !self.is_in_the_past()) {
            self.set_game_paused(!is_playing);
        } else if is_playing && self.is_at_end_of_game() {
            self.seek(self.history.start());
        }
        self.is_playing = is_playing;
    }

    fn is_at_end_of_game(&self) -> bool {
        let has_ended =
            |it: &GameStatus| matches!(it.state, GameState::Read(_) | GameState::Detached(_));
        self.game().is_some_and(has_ended) && !self.is_in_the_past()
    }

    /// Asks for what has arrived of the game, and has the play button show what it does.
    pub(super) fn follow_game(&mut self) {
        if self.game_repaint_delay().is_some() && self.link.has_answered(self.requests.receive) {
            self.send(Request::Game(GameRequest::Receive(TICKING_BUDGET)));
        }
        self.latest_run = self.latest_run.max(self.run.id);
        if !self.is_behind() && !self.is_in_the_past() {
            match self.game().map(|game| &game.state) {
                None | Some(GameState::Reading(_)) => {}
                Some(state) => self.is_playing = *state == GameState::Running,
            }
        }
    }

    pub(super) fn game_repaint_delay(&self) -> Option<Duration> {
        match self.game()?.state {
            GameState::Reading(_) | GameState::Running => Some(Duration::ZERO),
            GameState::Paused => Some(BUSY_POLL_INTERVAL),
            GameState::Read(_) | GameState::Detached(_) => None,
        }
    }
}
