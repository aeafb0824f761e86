//! Playing a scenario, for `adjutant run` and the other subcommands.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use adjutant_core::colony::{ClaimChange, Record};
use adjutant_core::model::{AssetKind, Problem, Real, suggest};
use adjutant_core::runtime::{Event, EventKind, OrderChange, Outcome, Tick};
use adjutant_project::{Checked, Folder};
use adjutant_sandbox::{PositionTrace, Sandbox, Setup};

use super::trace::{self, TraceDetail};
use super::{Failure, ignore_broken_pipe, open_checked, print_line, problems_failure, report};

pub fn run(
    project: &Path,
    scenario: &str,
    seed: Option<u64>,
    trace: Option<&Path>,
    details: &[TraceDetail],
) -> Result<(), Failure> {
    let (folder, checked) = open_checked(project)?;
    require_runnable(&folder, &checked, scenario)?;
    let mut sandbox = set_up(&folder, &checked, scenario, seed).start();
    sandbox.world.runtime.keep_journal(trace::drift_entries(details));
    let is_trace_alone = trace == Some(Path::new("-"));
    let out: Box<dyn Write> = match trace {
        None => Box::new(io::sink()),
        Some(_) if is_trace_alone => Box::new(io::stdout().lock()),
        Some(path) => Box::new(File::create(path).map_err(|error| {
            Failure::Other(format!("cannot write the trace to {}: {error}", path.display()))
        })?),
    };

    let mut out = BufWriter::new(out);
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let mut positions = details.contains(&TraceDetail::Positions).then(PositionTrace::default);
    let mut moves = |sandbox: &Sandbox, tick: Tick| {
        positions.as_mut().map(|it| it.lines(sandbox, tick)).unwrap_or_default()
    };
    let mut write = |line: String| ignore_broken_pipe(writeln!(out, "{line}"));
    moves(&sandbox, sandbox.now()).into_iter().try_for_each(&mut write)?;
    play(&mut sandbox, |sandbox, tick, records| {
        // After the last tick, time has moved on to one that will not run.
        let is_wanted = |record: &&Record| {
            trace::is_wanted(record, details) && !(sandbox.is_over() && record.tick() > tick)
        };
        for record in records.iter().filter(is_wanted) {
            *counts.entry(summary_category(record)).or_default() += 1;
            trace.map_or(Ok(()), |_| write(sandbox.world.trace_line(record)))?;
        }
        moves(sandbox, tick).into_iter().try_for_each(&mut write)
    })?;
    ignore_broken_pipe(
        writeln!(out, "{}", sandbox.world.last_trace_line()).and_then(|()| out.flush()),
    )?;
    drop(out);

    let failures = failed_expectations(&sandbox);
    report::print(&folder, &failures);
    if !is_trace_alone {
        let list = |events: &[&str]| {
            let counts =
                events.iter().map(|&event| format!("{} {event}", counts.get(event).unwrap_or(&0)));
            counts.collect::<Vec<_>>().join(", ")
        };
        let length =
            sandbox.view().describe_time(sandbox.end.as_ref().map_or(Tick(0), |it| it.tick));
        let checks = sandbox.verdicts.len();
        let seed = seed.unwrap_or(sandbox.scenario.seed);
        let orders = list(&["succeeded", "failed", "cancelled", "rejected", "dropped", "ignored"]);
        print_line(format_args!("{scenario}: {length}, seed {seed}"))?;
        print_line(format_args!("  orders: {orders}"))?;
        print_line(format_args!("  tasks: {}", list(&["claimed", "completed", "released"])))?;
        let stats = sandbox.world.board.search_stats();
        print_line(format_args!("  floods: {}, over {} tiles", stats.floods, stats.tiles))?;
        print_line(format_args!("  expectations: {} of {checks} hold", checks - failures.len()))?;
        for (name, value) in sandbox.view().describe_measures() {
            print_line(format_args!("  {name}: {value}"))?;
        }
        for party in sandbox.view().fight_summary() {
            let lines = party
                .lines
                .iter()
                .map(|(what, amount)| format!("{what} {}", Real::hundredths(*amount)));
            print_line(format_args!("  {}: {}", party.name, Vec::from_iter(lines).join("; ")))?;
        }
        print_line(format_args!("  hash: {:016x}", sandbox.hash()))?;
    }
    if failures.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

fn summary_category(record: &Record) -> &'static str {
    match record {
        Record::Runtime(Event { kind: EventKind::Order { change, .. }, .. }) => match change {
            OrderChange::Ended(Outcome::Succeeded) => "succeeded",
            OrderChange::Ended(Outcome::Failed) => "failed",
            OrderChange::Ended(Outcome::Cancelled) => "cancelled",
            OrderChange::Rejected(_) => "rejected",
            OrderChange::Dropped(_) => "dropped",
            OrderChange::Ignored => "ignored",
            _ => "",
        },
        Record::Runtime(_) => "",
        Record::Board(event) => match event.change {
            ClaimChange::Claimed { .. } => "claimed",
            ClaimChange::Released(_) => "released",
            ClaimChange::Completed => "completed",
            ClaimChange::Denied(_) => "",
        },
    }
}

pub fn set_up(folder: &Folder, checked: &Checked, id: &str, seed: Option<u64>) -> Setup {
    let (project, pack) = (folder.project().clone(), Arc::clone(&checked.pack));
    Setup { project, pack, scenario: id.into(), seed }
}

/// Fails unless the project has this scenario, and it can run.
pub fn require_runnable(folder: &Folder, checked: &Checked, id: &str) -> Result<(), Failure> {
    let errors = Vec::from_iter(checked.scenario_errors(id).into_iter().cloned());
    if !errors.is_empty() {
        report::print(folder, &errors);
        return Err(problems_failure(folder, &errors));
    }
    require_exists(folder, id)
}

pub fn require_exists(folder: &Folder, id: &str) -> Result<(), Failure> {
    let project = folder.project();
    if project.scenarios.contains_key(id) {
        return Ok(());
    }
    let fix = suggest(id, project.ids(AssetKind::Scenario));
    Err(Failure::Other(format!("{} has no scenario \"{id}\"; {fix}", folder.root().display())))
}

/// Plays to the end, and calls `each` after every tick.
/// Warns about the first loop that runs out of fuel, even without a trace.
pub fn play(
    sandbox: &mut Sandbox,
    mut each: impl FnMut(&Sandbox, Tick, &[Record]) -> io::Result<()>,
) -> io::Result<()> {
    let mut has_warned = false;
    while !sandbox.is_over() {
        let now = sandbox.now();
        sandbox.step();
        let records = sandbox.take_records();
        for record in &records {
            if let Record::Runtime(Event { tick, actor, kind: EventKind::Stalled(node) }) = record
                && !std::mem::replace(&mut has_warned, true)
            {
                let who = sandbox.world.host.name(*actor);
                let what = sandbox.view().describe_stall(node.as_ref());
                _ = writeln!(io::stderr(), "warning: at tick {tick}, {who}: {what}");
            }
        }
        each(sandbox, now, &records)?;
    }
    Ok(())
}

pub fn failed_expectations(sandbox: &Sandbox) -> Vec<Problem> {
    let failed = sandbox.verdicts.iter().filter_map(|verdict| {
        let time = sandbox.view().describe_time(verdict.tick);
        let failure = &verdict.failure.as_ref()?.for_terminal;
        let message = format!("at {time} (tick {}), {failure}", verdict.tick);
        let fix = "`adjutant run` with `--trace -` shows what happened";
        Some(Problem::error(verdict.place.clone(), message, fix))
    });
    failed.collect()
}
