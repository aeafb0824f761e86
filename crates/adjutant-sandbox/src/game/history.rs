//! A game's past: its frames, copies of the world to play them from, and a log of events.

use std::ops::RangeInclusive;
use std::sync::Arc;

use adjutant_core::colony::Record;
use adjutant_core::recording::call::Call;
use adjutant_core::recording::entry::{self, Entry};
use adjutant_core::recording::frame::{self, Frame, FrameKind};
use adjutant_core::{ActorId, Tick, Ticks};

use super::GameWorld;
use crate::history::{DEFAULT_BUDGET_BYTES, Log, Serial, TimedChange};
use crate::simulation::Debuggee;
use crate::{Describe, HistoryView, TracedDecision, WorldView};

const SECTION_TICKS: u64 = 100;
/// An estimate of what an actor or a task takes in a copy of the world.
const ACTOR_BYTES: usize = 1536;

/// What to give up when the history outgrows its budget.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Retention {
    /// Copies of the world, which makes seeking slower. A file's frames all stay.
    Whole,
    /// The oldest frames, since a live game has no end.
    Recent,
}

/// A clone is cheap, since it shares the sections and the log.
#[derive(Clone)]
pub struct GameHistory {
    /// There is always one.
    sections: Vec<Arc<Section>>,
    /// The keyframe that the first section starts from, until that section is dropped.
    first_keyframe: Option<Frame>,
    section_length: Ticks,
    retention: Retention,
    log: Log,
    end: Tick,
    /// The latest world while an earlier one is shown, since it knows the newest names.
    pub latest: Option<Arc<GameWorld>>,
}

#[derive(Clone)]
struct Section {
    start: Arc<GameWorld>,
    frames: Vec<Frame>,
    start_bytes: usize,
    frame_bytes: usize,
}

impl Section {
    fn new(start: &GameWorld) -> Arc<Self> {
        let count = start.runtime().actors().count() + start.board().task_count() + 1;
        let tiles = start.terrain().area().map_or(0, |area| area.tile_count());
        let (start, start_bytes) = (Arc::new(start.clone()), count * ACTOR_BYTES + tiles);
        Arc::new(Self { start, frames: Vec::new(), start_bytes, frame_bytes: 0 })
    }
}

impl GameHistory {
    pub fn new(start: &GameWorld, keyframe: Frame, retention: Retention) -> Self {
        let (sections, section_length) = (vec![Section::new(start)], Ticks(SECTION_TICKS));
        Self {
            sections,
            first_keyframe: Some(keyframe),
            section_length,
            retention,
            log: Log::default(),
            end: start.now(),
            latest: None,
        }
    }

    /// Adds a frame that `latest` has just played.
    pub fn push(&mut self, frame: Frame, records: Vec<Record>, latest: &GameWorld) {
        self.end = latest.now();
        self.log.extend(self.end, records);
        self.log.trim_to(DEFAULT_BUDGET_BYTES / 2);
        let Some(last) = self.sections.last_mut().map(Arc::make_mut) else { return };
        let is_full =
            frame.kind == FrameKind::Tick && self.end >= last.start.now() + self.section_length;
        last.frame_bytes += frame.bytes().len();
        last.frames.push(frame);
        if is_full {
            self.sections.push(Section::new(latest));
            while self.bytes() > DEFAULT_BUDGET_BYTES && self.sections.len() > 2 {
                self.shrink();
            }
        }
    }

    fn shrink(&mut self) {
        if self.retention == Retention::Recent {
            self.sections.remove(0);
            self.first_keyframe = None;
            return self.log.drop_until(self.start());
        }
        self.section_length.0 *= 2;
        let merged = self.sections.chunks(2).map(|pair| {
            let frames = pair.iter().flat_map(|it| &it.frames).cloned().collect();
            Arc::new(Section { frames, start: Arc::clone(&pair[0].start), ..*pair[0] })
        });
        self.sections = merged.collect();
    }

    /// Returns whether the frames that follow a world are still there.
    pub fn can_continue(&self, world: &GameWorld) -> bool {
        world.frames_played >= self.sections[0].start.frames_played
    }

    fn next_frame(&self, world: &GameWorld) -> Option<&Frame> {
        let after =
            self.sections.partition_point(|it| it.start.frames_played <= world.frames_played);
        let section = self.sections.get(after.checked_sub(1)?)?;
        section.frames.get(world.frames_played - section.start.frames_played)
    }

    /// Plays a world of the past on to a moment, with the calls that were made at that moment.
    pub fn play_to(&self, world: &mut GameWorld, moment: Tick) {
        while let Some(frame) = self.next_frame(world)
            && (world.now() < moment || frame.kind != FrameKind::Tick)
            && world.play(frame).is_ok()
        {}
    }

    /// Returns the last copy of the world at or before a moment, or else the first.
    pub fn copy_before(&self, moment: Tick) -> &GameWorld {
        let after = self.sections.partition_point(|it| it.start.now() <= moment);
        &self.sections[after.saturating_sub(1)].start
    }

    fn start_of_rerun(&self, moment: Tick, lead: Ticks) -> &GameWorld {
        self.copy_before(Tick(moment.0.saturating_sub(lead.0)))
    }
}

impl HistoryView for GameHistory {
    fn log(&self) -> &Log {
        &self.log
    }

    fn changes(&self) -> &[TimedChange] {
        &[]
    }

    fn game_calls(&self, moments: RangeInclusive<Tick>) -> Vec<(Tick, Call)> {
        let mut calls = Vec::new();
        for section in self.sections.iter().filter(|it| it.start.now() <= *moments.end()) {
            let mut now = section.start.now();
            for frame in &section.frames {
                if frame.kind == FrameKind::Calls && moments.contains(&now) {
                    let entries = entry::decode(frame.payload()).into_iter().flatten();
                    calls.extend(entries.filter_map(|it| {
                        if let Entry::Call(call) = it.1 { Some((now, call)) } else { None }
                    }));
                }
                now = now + Ticks((frame.kind == FrameKind::Tick).into());
            }
        }
        calls
    }

    fn game_recording(&self) -> Option<Vec<u8>> {
        let frames =
            self.first_keyframe.iter().chain(self.sections.iter().flat_map(|it| &it.frames));
        let mut bytes = frame::header();
        for frame in frames.skip_while(|it| it.kind != FrameKind::Keyframe) {
            bytes.extend_from_slice(frame.bytes());
        }
        Some(bytes)
    }

    fn world_before_log(&self) -> Option<&dyn WorldView> {
        let is_whole = self.first_keyframe.is_some() && self.log.start() == Serial::default();
        is_whole.then(|| self.sections[0].start.view())
    }

    fn start(&self) -> Tick {
        self.sections[0].start.now()
    }

    fn end(&self) -> Tick {
        self.end
    }

    fn furthest(&self) -> Tick {
        self.end
    }

    fn bytes(&self) -> usize {
        let counts_frames = usize::from(self.retention == Retention::Recent);
        let sections =
            self.sections.iter().map(|it| it.start_bytes + counts_frames * it.frame_bytes);
        self.log.bytes() + sections.sum::<usize>()
    }

    fn world_for<'a>(&'a self, shown: &'a dyn WorldView, moment: Tick) -> &'a dyn WorldView {
        let after = self.sections.partition_point(|it| it.start.now() <= moment);
        self.sections
            .get(after)
            .map(|it| it.start.view())
            .or(self.latest.as_deref().map(GameWorld::view))
            .unwrap_or(shown)
    }

    fn rerun_length(&self, moment: Tick, lead: Ticks) -> Ticks {
        moment - self.start_of_rerun(moment, lead).now()
    }

    fn rerun(
        &self,
        moment: Tick,
        lead: Ticks,
        watched: &[ActorId],
        each: &mut dyn FnMut(TracedDecision),
    ) -> Box<dyn WorldView> {
        let mut world = self.start_of_rerun(moment, lead).clone();
        world.runtime_mut().set_probe(watched, []);
        let first = world.now().0;
        for moment in first..=moment.min(self.end).0.max(first) {
            self.play_to(&mut world, Tick(moment));
            world.take_decisions().into_iter().for_each(&mut *each);
        }
        Box::new(world)
    }
}
