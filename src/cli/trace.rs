//! What goes into a trace, and the trace of a game's recording.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use adjutant_core::colony::Record;
use adjutant_core::recording::frame::FrameKind;
use adjutant_core::{DriftEntries, Tick};
use adjutant_sandbox::game::{Recording, RecordingEnd, RecordingError};
use adjutant_sandbox::{Describe, PositionTrace};

use super::{Failure, ignore_broken_pipe};

/// What a trace can hold beyond its events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum TraceDetail {
    /// Where each actor is when it appears, and after each tick in which it moved
    Positions,
    /// The states of default commands and brains, and the events that trees send
    States,
    /// Every change to an attribute or a tag, with its cause
    Attributes,
}

pub fn drift_entries(details: &[TraceDetail]) -> DriftEntries {
    if details.contains(&TraceDetail::Attributes) {
        DriftEntries::EachTick
    } else {
        DriftEntries::Summed
    }
}

pub fn is_wanted(record: &Record, details: &[TraceDetail]) -> bool {
    match record.change_cause() {
        Some(_) => details.contains(&TraceDetail::Attributes),
        None if record.is_state_detail() => details.contains(&TraceDetail::States),
        None => !record.is_from_journal(),
    }
}

pub fn print_recording(path: &Path, details: &[TraceDetail]) -> Result<(), Failure> {
    let Recording { start: mut world, frames, ending, .. } =
        Recording::open(path, drift_entries(details))?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut write = |line: String| ignore_broken_pipe(writeln!(out, "{line}"));
    let mut positions = details.contains(&TraceDetail::Positions).then(PositionTrace::default);
    let mut inexact_since: Option<Tick> = None;
    let whole = frames.iter().rposition(|it| it.kind == FrameKind::Tick).map_or(0, |last| last + 1);
    for frame in &frames[..whole] {
        let tick = world.now();
        let records = world.play(frame).map_err(|error| {
            Failure::Other(format!("cannot read {} after tick {tick}: {error}", path.display()))
        })?;
        for record in records.iter().filter(|record| is_wanted(record, details)) {
            write((&world as &dyn Describe).trace_object(record).to_string())?;
        }
        positions.iter_mut().flat_map(|it| it.lines(&world, tick)).try_for_each(&mut write)?;
        inexact_since = inexact_since.or(world.inexact_since());
    }
    let last = world.now().0.saturating_sub(1);
    write(format!(r#"{{"tick":{last},"event":"end"}}"#))?;
    ignore_broken_pipe(out.flush())?;
    if let RecordingEnd::DamagedAt(byte) = ending {
        let (path, cause) = (path.display(), RecordingError::DamagedAt(byte));
        return Err(Failure::Other(format!("cannot read {path} after tick {last}: {cause}")));
    } else if ending == RecordingEnd::CutShort {
        _ = writeln!(io::stderr(), "note: {} was cut short after tick {last}", path.display());
    }
    inexact_since.map_or(Ok(()), |tick| {
        Err(Failure::Other(format!("from tick {tick} to the next keyframe, the trace is not what the game did, since its host gave two answers to one question, or a rule has changed since it was recorded")))
    })
}
