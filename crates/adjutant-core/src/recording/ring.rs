//! The last minutes of a game, in memory.

use std::collections::VecDeque;
use std::time::Duration;

use super::frame::{Frame, FrameKind};

/// What the allocator and the list take for a frame, beside its bytes.
const FRAME_OVERHEAD: usize = 96;

pub struct Ring {
    length: Duration,
    max_bytes: usize,
    segments: VecDeque<Segment>,
    /// The size of the latest keyframe.
    keyframe_bytes: usize,
}

/// A keyframe and the frames after it, which are of use only together.
#[derive(Default)]
struct Segment {
    frames: Vec<Frame>,
    bytes: usize,
    length: Duration,
}

impl Ring {
    pub fn new(length: Duration, max_bytes: usize) -> Self {
        Self { length, max_bytes, segments: VecDeque::new(), keyframe_bytes: 0 }
    }

    pub fn set_limits(&mut self, length: Duration, max_bytes: usize) {
        (self.length, self.max_bytes) = (length, max_bytes);
    }

    #[cfg(feature = "link")]
    pub fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    pub fn clear(&mut self) {
        self.segments.clear();
    }

    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.segments.iter().flat_map(|segment| &segment.frames)
    }

    /// Returns whether the last segment is so large that dropping it would lose too much at once.
    pub fn wants_keyframe(&self) -> bool {
        let (budget, keyframe) = (self.max_bytes, self.keyframe_bytes);
        let most = (budget / 4).max(2 * keyframe).min(budget.midpoint(keyframe));
        // A budget that a keyframe nearly fills would have the game do little else than write them.
        let has_room = keyframe < budget - budget / 8;
        has_room && self.segments.back().is_none_or(|last| last.bytes > most)
    }

    pub fn push(&mut self, frame: &Frame, length: Duration) {
        if frame.kind == FrameKind::Keyframe {
            self.segments.push_back(Segment::default());
            self.keyframe_bytes = frame.bytes().len() + FRAME_OVERHEAD;
        }
        let Some(last) = self.segments.back_mut() else { return };
        last.frames.push(frame.clone());
        last.bytes += frame.bytes().len() + FRAME_OVERHEAD;
        last.length += length;
        while self.segments.iter().map(|it| it.bytes).sum::<usize>() > self.max_bytes
            || (self.segments.len() > 1
                && self.segments.iter().skip(1).map(|it| it.length).sum::<Duration>() > self.length)
        {
            self.segments.pop_front();
        }
    }
}
