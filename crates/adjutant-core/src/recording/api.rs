//! What a game calls to record itself, and to let the editor attach.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::file::RecordingFile;
use super::frame;
#[cfg(feature = "link")]
use super::link;
use super::recorder::Recorder;
use super::ring::Ring;
use crate::colony::{Board, ColonyHost};
use crate::runtime::{Host, Runtime};

impl Runtime {
    /// Records the game from now on, for the editor to open. Each tick is written as it ends, so
    /// the file survives a crash. It replaces an earlier recording, but no other file.
    ///
    /// After each gibibyte it goes on in a new file: `fight-2.adjrec` follows `fight.adjrec`.
    pub fn record(&mut self, path: impl AsRef<Path>) -> io::Result<()> {
        RecordingFile::create(path.as_ref()).map(|file| self.start_file(file))
    }

    /// Records as [`Self::record`] does, to a writer of the game's own. It ends where a file would go on
    /// in its next part: after a gibibyte, and when another runtime takes over.
    pub fn record_to(&mut self, writer: impl io::Write + Send + Sync + 'static) -> io::Result<()> {
        RecordingFile::new(Box::new(writer)).map(|file| self.start_file(file))
    }

    /// Keeps the last `length` of game time in memory for [`Self::recording`], or as much of that
    /// as fits in `max_bytes`.
    pub fn record_last(&mut self, length: Duration, max_bytes: usize) {
        let recorder = self.recorder_mut();
        recorder.needs_keyframe |= recorder.ring.is_none();
        recorder.ring.get_or_insert(Ring::new(length, max_bytes)).set_limits(length, max_bytes);
    }

    /// Returns what [`Self::record_last`] has kept as the bytes of a file, unless that is nothing.
    pub fn recording(&self) -> Option<Vec<u8>> {
        let ring = self.recorder.0.as_ref()?.ring.as_ref()?;
        ring.frames().next()?;
        let mut bytes = frame::header();
        ring.frames().for_each(|frame| bytes.extend_from_slice(frame.bytes()));
        Some(bytes)
    }

    /// Stops recording and listening. It returns the error that cut the file short, if one did,
    /// such as a full disk. Such an error never stops the game.
    pub fn stop_recording(&mut self) -> io::Result<()> {
        self.recorder.0.take().and_then(|recorder| recorder.error).map_or(Ok(()), Err)
    }

    /// Goes on with the recording and the listening of the runtime that this one replaces, as when
    /// a saved game is loaded. A file goes on in its next part, and an attached editor starts over.
    pub fn take_over_recording(&mut self, replaced: &mut Self) {
        if let Some(recorder) = replaced.recorder.0.take() {
            self.recorder.0.insert(recorder).start_over();
        }
    }

    /// Lets this user's editor attach, under a name that it shows in its list of games.
    ///
    /// Unless [`Self::record_last`] has said otherwise, the last minute is kept in at most 64 MiB,
    /// so that the editor can look into the time before it came.
    #[cfg(feature = "link")]
    pub fn listen(&mut self, name: &str) -> io::Result<()> {
        let why = || io::Error::other("this user has no home folder; set ADJUTANT_STATE_DIR");
        self.listen_in(&link::state_folder().ok_or_else(why)?.join(link::GAMES_FOLDER), name)
    }

    /// Listens, with the game's entry in another folder.
    #[cfg(feature = "link")]
    #[doc(hidden)]
    pub fn listen_in(&mut self, folder: &Path, name: &str) -> io::Result<()> {
        let server = link::Server::start(folder, name, &self.pack().settings().name)?;
        self.recorder_mut().server = Some(server);
        if self.recorder_mut().ring.is_none() {
            self.record_last(Duration::from_secs(60), 64 << 20);
        }
        Ok(())
    }

    /// Returns whether the editor has paused the game. Ticks then do nothing, and the game should
    /// hold its own simulation too. A pause ends when the editor leaves, or is silent for five seconds.
    pub fn is_paused(&self) -> bool {
        #[cfg(feature = "link")]
        if let Some(server) = self.recorder.0.as_ref().and_then(|it| it.server.as_ref()) {
            return server.is_paused();
        }
        false
    }

    /// Carries out what an attached editor asks for, and returns whether the next tick may run.
    /// [`Self::tick`] calls this. Call it yourself only if you run the parts of a tick one by one.
    #[inline]
    pub fn serve_editor(&mut self, _host: &mut dyn Host) -> bool {
        #[cfg(feature = "link")]
        if let Some(inputs) = self.receive_inputs() {
            inputs.into_iter().for_each(|input| input.run(self, _host));
            return self.take_turn_to_tick(_host);
        }
        true
    }

    fn start_file(&mut self, file: RecordingFile) {
        let recorder = self.recorder_mut();
        (recorder.file, recorder.error, recorder.needs_keyframe) = (Some(file), None, true);
    }

    fn recorder_mut(&mut self) -> &mut Recorder {
        self.recorder.0.get_or_insert_default()
    }
}

impl Board {
    /// Does what [`Runtime::serve_editor`] does, in a game with a board. [`Self::tick`] calls it.
    #[inline]
    pub fn serve_editor(&mut self, _runtime: &mut Runtime, _host: &mut dyn ColonyHost) -> bool {
        #[cfg(feature = "link")]
        if let Some(inputs) = _runtime.receive_inputs() {
            for input in inputs {
                input.run_with_board(self, _runtime, _host);
                self.catch_up(_runtime, _host);
            }
            return _runtime.take_turn_to_tick(_host);
        }
        true
    }
}
