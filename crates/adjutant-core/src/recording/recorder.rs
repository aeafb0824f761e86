//! Cuts a game's calls into frames, and hands those to the file, the memory and the link.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{fmt, io};

use super::call::{BoardCall, Call};
use super::entry::Entry;
use super::file::RecordingFile;
use super::frame::{Frame, FrameKind};
use super::ring::Ring;
use super::tap::Tap;
use super::tape::Tape;
use crate::colony::{Board, ColonyHost};
use crate::runtime::{Host, Runtime};

/// The game time between keyframes.
const KEYFRAME_INTERVAL: Duration = Duration::from_secs(20);

/// A runtime's recorder, if it has one. It is empty during a call, so that the calls which that one
/// makes are not recorded too. A clone of a runtime is not recorded.
#[derive(Default)]
pub struct RecorderSlot(pub(super) Option<Box<Recorder>>);

impl Clone for RecorderSlot {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl fmt::Debug for RecorderSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RecorderSlot").field(&self.0.is_some()).finish()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct KeyframeId(u64);

/// The changes to a board that were made without its runtime, until a call has both.
#[derive(Debug, Default)]
pub struct BoardLog(Option<(KeyframeId, Vec<BoardCall>)>);

impl Clone for BoardLog {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl BoardLog {
    pub fn note(&mut self, call: BoardCall) {
        if let Some((_, calls)) = &mut self.0 {
            calls.push(call);
        }
    }

    pub fn stop(&mut self) {
        self.0 = None;
    }
}

#[derive(Default)]
pub(super) struct Recorder {
    pub file: Option<RecordingFile>,
    /// What stopped the file.
    pub error: Option<io::Error>,
    pub ring: Option<Ring>,
    #[cfg(feature = "link")]
    pub server: Option<super::link::Server>,
    pub needs_keyframe: bool,
    tape: Tape,
    /// Nothing is written before the first.
    keyframe: Option<KeyframeId>,
    since_keyframe: Duration,
    is_in_tick: bool,
}

impl Recorder {
    /// Starts afresh, for a runtime that does not follow from the last frame.
    pub fn start_over(&mut self) {
        (self.tape, self.keyframe, self.is_in_tick) = Default::default();
        self.needs_keyframe = true;
        self.ring.iter_mut().for_each(Ring::clear);
        self.write_to_file(RecordingFile::begin_next_part);
        #[cfg(feature = "link")]
        self.server.iter_mut().for_each(super::link::Server::start_over);
    }

    fn write_call(&mut self, call: &Entry) {
        self.tape.next_step();
        self.tape.write(call);
    }

    /// Ends the frame of the calls since the last tick, and adds a keyframe if one is due.
    pub fn flush(&mut self, runtime: &Runtime, host: &dyn Host) {
        if self.is_in_tick {
            return;
        }
        if !self.tape.is_empty() {
            self.finish_frame(runtime, host, FrameKind::Calls);
        }
        if std::mem::take(&mut self.needs_keyframe) {
            static COUNT: AtomicU64 = AtomicU64::new(0);
            self.keyframe = Some(KeyframeId(COUNT.fetch_add(1, Ordering::Relaxed)));
            (self.tape, self.since_keyframe) = Default::default();
            self.tape.write(&Entry::Runtime(runtime.save()));
            self.finish_frame(runtime, host, FrameKind::Keyframe);
        }
    }

    fn begin(&mut self, runtime: &Runtime, host: &dyn Host, call: &Entry) {
        let starts_tick = matches!(call, Entry::Call(Call::Decide));
        if starts_tick || self.needs_keyframe {
            self.flush(runtime, host);
        }
        self.is_in_tick |= starts_tick;
        self.write_call(call);
        if let Entry::Call(Call::AddActor(actor, _) | Call::ActorChanged(actor)) = *call {
            self.tape.survey_actor(runtime.pack(), host, actor);
        }
    }

    fn end_tick(&mut self, runtime: &Runtime, host: &dyn Host) {
        self.is_in_tick = false;
        self.tape.write(&Entry::Digest(runtime.digest()));
        self.finish_frame(runtime, host, FrameKind::Tick);
        self.needs_keyframe |= self.since_keyframe >= KEYFRAME_INTERVAL
            || self.ring.as_ref().is_some_and(Ring::wants_keyframe);
    }

    fn finish_frame(&mut self, runtime: &Runtime, host: &dyn Host, kind: FrameKind) {
        self.tape.survey(runtime, host, kind);
        let frame: Frame = self.tape.finish(kind);
        let length = match kind {
            FrameKind::Tick => Duration::from_secs(1) / runtime.pack().ticks_per_second(),
            _ => Duration::ZERO,
        };
        self.since_keyframe += length;
        self.write_to_file(|file| file.push(&frame));
        if let Some(ring) = &mut self.ring {
            ring.push(&frame, length);
        }
        #[cfg(feature = "link")]
        if let Some(server) = &mut self.server {
            server.send(&frame);
        }
    }

    fn write_to_file(&mut self, write: impl FnOnce(&mut RecordingFile) -> io::Result<()>) {
        if let Some(Err(error)) = self.file.as_mut().map(write) {
            (self.file, self.error) = (None, Some(error));
        }
    }
}

impl Runtime {
    #[inline]
    pub(crate) fn is_recorded(&self) -> bool {
        self.recorder.0.is_some()
    }

    /// Records a call that needs no host.
    #[inline]
    pub(crate) fn note_call(&mut self, call: impl FnOnce() -> Call) {
        if let Some(recorder) = self.recorder.0.as_mut().filter(|it| it.keyframe.is_some()) {
            recorder.write_call(&Entry::Call(call()));
        }
    }

    /// Makes a call that has no result, and records it.
    #[cold]
    pub(crate) fn run_recorded(&mut self, host: &mut dyn Host, call: Call) {
        self.recorded(host, call.clone(), |runtime, host| call.run(runtime, host));
    }

    /// Records `call`, and the answers that the host gives while `run` makes it.
    #[cold]
    pub(crate) fn recorded<T>(
        &mut self,
        host: &mut dyn Host,
        call: Call,
        run: impl FnOnce(&mut Self, &mut dyn Host) -> T,
    ) -> T {
        let Some(mut recorder) = self.recorder.0.take() else { return run(self, host) };
        let ends_tick = matches!(call, Call::NextTick);
        recorder.begin(self, host, &Entry::Call(call));
        let result = run(self, &mut Tap::new(host, &mut recorder.tape));
        if ends_tick {
            recorder.end_tick(self, host);
        }
        self.recorder.0 = Some(recorder);
        result
    }

    /// Returns a number that nearly any difference between two runs soon changes.
    #[doc(hidden)]
    pub fn digest(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        self.progress_counts().into_iter().for_each(|it| checksum.update(&it.to_le_bytes()));
        checksum.finalize()
    }
}

impl Board {
    /// Records `call` as [`Runtime::recorded`] does, after the board's own changes.
    #[cold]
    pub(crate) fn recorded<T>(
        &mut self,
        runtime: &mut Runtime,
        host: &mut dyn ColonyHost,
        call: BoardCall,
        run: impl FnOnce(&mut Self, &mut Runtime, &mut dyn ColonyHost) -> T,
    ) -> T {
        let Some(mut recorder) = runtime.recorder.0.take() else { return run(self, runtime, host) };
        if recorder.needs_keyframe {
            recorder.flush(runtime, host);
        }
        // The runtime cannot put the board in a keyframe, so the board follows each one.
        let earlier = match self.log.0.take() {
            Some((keyframe, calls)) if Some(keyframe) == recorder.keyframe => calls,
            _ => vec![BoardCall::Restore(self.save(runtime))],
        };
        for call in earlier.into_iter().chain([call]) {
            recorder.write_call(&Entry::BoardCall(call));
        }
        let result = run(self, runtime, &mut Tap::new(host, &mut recorder.tape));
        self.log.0 = recorder.keyframe.map(|keyframe| (keyframe, Vec::new()));
        runtime.recorder.0 = Some(recorder);
        result
    }
}
