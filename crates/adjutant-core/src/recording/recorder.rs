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
/// The calls between two ticks are cut into frames of about this size, since a menu may stay open for long.
const CALLS_FRAME_BYTES: usize = 64 << 10;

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
    /// This stays set if a call panics. What was recorded before then lasts until the game goes on.
    is_in_call: bool,
}

/// A runtime's recorder for the length of a call. It goes back even if the call panics.
struct Loan<'a> {
    runtime: &'a mut Runtime,
    recorder: Option<Box<Recorder>>,
}

impl Loan<'_> {
    fn lend<T>(
        runtime: &mut Runtime,
        work: impl FnOnce(&mut Runtime, Option<&mut Recorder>) -> T,
    ) -> T {
        let mut loan = Loan { recorder: runtime.recorder.0.take(), runtime };
        if let Some(recorder) = &mut loan.recorder {
            if recorder.is_in_call {
                recorder.start_over();
            }
            recorder.is_in_call = true;
        }
        let result = work(loan.runtime, loan.recorder.as_deref_mut());
        loan.recorder.iter_mut().for_each(|recorder| recorder.is_in_call = false);
        result
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.runtime.recorder.0 = self.recorder.take();
    }
}

impl Recorder {
    /// Starts afresh, for a runtime that does not follow from the last frame.
    pub fn start_over(&mut self) {
        (self.tape, self.keyframe, self.is_in_tick, self.is_in_call) = Default::default();
        self.needs_keyframe = true;
        self.ring.iter_mut().for_each(Ring::clear);
        self.write_to_file(RecordingFile::begin_next_part);
        #[cfg(feature = "link")]
        self.server.iter_mut().for_each(super::link::Server::start_over);
    }

    fn write_call(&mut self, call: &Entry) {
        if !self.is_in_tick && self.tape.len() > CALLS_FRAME_BYTES {
            self.hand_on(FrameKind::Calls, Duration::ZERO);
        }
        self.tape.next_step();
        self.tape.write(call);
    }

    /// Ends the frame of the calls since the last tick, and adds a keyframe if one is due.
    pub fn flush(&mut self, runtime: &Runtime, host: &dyn Host) {
        if self.is_in_tick {
            return;
        }
        if self.tape.len() > 0 {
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
    }

    fn finish_frame(&mut self, runtime: &Runtime, host: &dyn Host, kind: FrameKind) {
        self.tape.survey(runtime, host, kind);
        let length = match kind {
            FrameKind::Tick => Duration::from_secs(1) / runtime.pack().ticks_per_second(),
            _ => Duration::ZERO,
        };
        self.hand_on(kind, length);
    }

    fn hand_on(&mut self, kind: FrameKind, length: Duration) {
        let frame: Frame = self.tape.finish(kind);
        self.since_keyframe += length;
        self.write_to_file(|file| file.push(&frame));
        if let Some(ring) = &mut self.ring {
            ring.push(&frame, length);
            self.needs_keyframe |= ring.wants_keyframe();
        }
        self.needs_keyframe |= self.since_keyframe >= KEYFRAME_INTERVAL;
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
        let is_open = |it: &&mut Box<Recorder>| it.keyframe.is_some() && !it.is_in_call;
        if let Some(recorder) = self.recorder.0.as_mut().filter(is_open) {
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
        Loan::lend(self, |runtime, recorder| {
            let Some(recorder) = recorder else { return run(runtime, host) };
            let ends_tick = matches!(call, Call::NextTick);
            recorder.begin(runtime, host, &Entry::Call(call));
            let result = run(runtime, &mut Tap::new(host, &mut recorder.tape));
            if ends_tick {
                recorder.end_tick(runtime, host);
            }
            result
        })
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
        Loan::lend(runtime, |runtime, recorder| {
            let Some(recorder) = recorder else { return run(self, runtime, host) };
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
            result
        })
    }
}
