//! Saving and restoring changes no run, and forged state is either rejected or harmless.

use adjutant_sandbox::World;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use adjutant_core::colony::{Board, Distances};
use adjutant_core::runtime::checksum::{ChecksumHeader, add_checksum_header};
use adjutant_core::runtime::save::YAxis;
use adjutant_core::runtime::{Pack, Runtime, Tick};
use adjutant_project::check;
use adjutant_sandbox::{Sandbox, Setup};
use proptest::prelude::*;
use proptest::sample::Index;

use super::{explore, step};
use crate::{property, samples};

/// The longest that the quick test follows a scenario.
const LONGEST: Tick = Tick(40 * 30);
const SAVES: u64 = 5;

pub fn scenarios(sample: &str) -> impl Iterator<Item = (String, Sandbox)> {
    let project = samples::load(sample);
    let pack = check(&project, None).pack;
    let ids: Vec<String> = project.scenarios.keys().map(ToString::to_string).collect();
    ids.into_iter().map(move |id| {
        let (project, pack) = (project.clone(), Arc::clone(&pack));
        let sandbox = Setup { project, pack, scenario: id.as_str().into(), seed: None }.start();
        (id, sandbox)
    })
}

/// Replaces the runtime and the board with what their saved text restores to, as a game would.
fn restore_from_text(sandbox: &mut Sandbox, pack: Arc<Pack>) {
    let (runtime, board) =
        (sandbox.world.runtime.save(), sandbox.world.board.save(&sandbox.world.runtime));
    sandbox.world.runtime = Runtime::restore(&mut sandbox.world.host, &runtime, pack).unwrap();
    sandbox.world.board = Board::restore(&sandbox.world.runtime, &board).unwrap();
    sandbox.world.host.set_pack(Arc::clone(sandbox.world.runtime.pack()));
    sandbox.collect_records();
}

#[test]
fn state_of_format_2_restores_whole() {
    for sample in ["skirmish", "colony"] {
        let folder =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/format_2").join(sample);
        let [runtime, board] = ["runtime.ron", "board.ron"]
            .map(|it| std::fs::read_to_string(folder.join(it)).unwrap());
        let pack = check(&samples::load(sample), None).pack;
        let (restored, _) = Runtime::restore_unpatched(&runtime, &pack, YAxis::Down).unwrap();
        // What is saved again, up to the pack, shows that no field was lost.
        let state = |text: &str| {
            text[text.find('\n').unwrap()..].split(",pack:").next().unwrap().to_owned()
        };
        let later_tags = r#","sense","sense.saw","sense.lost","sense.heard","sense.forgot""#;
        assert_eq!(state(&restored.save()).replace(later_tags, ""), state(&runtime));
        assert_eq!(
            state(&Board::restore(&restored, &board).unwrap().save(&restored)),
            state(&board)
        );
    }
}

#[test]
fn a_board_that_is_restored_mirrored_can_take_its_tasks_down() {
    let (_, mut sandbox) = scenarios("colony").find(|(id, _)| id == "supply_per_source").unwrap();
    sandbox.step();
    let World { runtime, board, .. } = &sandbox.world;
    let mut mirrored = Board::restore_with(runtime, &board.save(runtime), YAxis::Up).unwrap();
    assert!(!mirrored.tasks().is_empty());
    for task in mirrored.tasks() {
        mirrored.withdraw(task.id);
    }
    // Restoring checks that no task is left in a cell.
    assert_eq!(Board::restore(runtime, &mirrored.save(runtime)).map(drop), Ok(()));
}

#[test]
fn every_sample_scenario_runs_the_same_through_saved_state() {
    compare_runs(LONGEST);
}

#[test]
#[ignore = "plays an hour of the colony twice"]
fn the_long_scenarios_run_the_same_to_their_ends() {
    compare_runs(Tick(u64::MAX));
}

fn compare_runs(longest: Tick) {
    for (id, start) in samples::names().flat_map(scenarios) {
        let (mut straight, mut resumed) = (start.clone(), start.clone());
        let Tick(last) = start.scenario.last_tick.min(longest);
        for tick in 0..=last {
            if tick % (last / SAVES + 1) == last / SAVES / 2 {
                let pack = Arc::clone(start.world.runtime.pack());
                resumed.world = World::restore(&resumed.world.save(), pack).unwrap();
            }
            assert_eq!(step(&mut resumed), step(&mut straight), "{id} at {tick}");
        }
        assert_eq!(resumed.hash(), straight.hash(), "{id}");
        assert_eq!(format!("{:?}", resumed.verdicts), format!("{:?}", straight.verdicts));
    }
}

#[test]
fn restoring_against_a_patch_is_the_same_as_reloading_it() {
    explore(&["a patch"], |colony, seen| {
        let before = colony.sandbox.clone();
        colony.next_input();
        let patch = Arc::clone(colony.sandbox.world.runtime.pack());
        if patch.content != before.pack().content {
            let (mut live, mut restored) = (before.clone(), before.clone());
            live.rebind(Arc::clone(&patch));
            restore_from_text(&mut restored, patch);
            for _ in 0..10 {
                assert_eq!(step(&mut restored), step(&mut live));
            }
            assert_eq!(restored.hash(), live.hash());
            seen.insert("a patch".to_owned());
        }
        colony.sandbox.step();
    });
}

/// Returns the ranges of the numbers in saved state, up to its table of names.
fn numbers_in(text: &str) -> Vec<Range<usize>> {
    let (start, end) = (text.find('\n').unwrap(), text.find("names:").unwrap_or(text.len()));
    let mut numbers: Vec<Range<usize>> = Vec::new();
    for (at, _) in
        text[..end].match_indices(|letter: char| letter.is_ascii_digit() || letter == '.')
    {
        match numbers.last_mut() {
            Some(last) if last.end == at => last.end += 1,
            _ => numbers.extend((at > start).then_some(at..at + 1)),
        }
    }
    numbers
}

/// Gives each number in `changes` its new value, and makes the checksum fit.
fn forge(text: &str, changes: &[(Index, Index)]) -> String {
    const WHOLE: [&str; 6] = ["0", "1", "2", "99", "4294967295", "18446744073709551615"];
    const REAL: [&str; 6] = ["0.0", "-1.0", "1e300", "inf", "NaN", "0.5"];

    let (numbers, mut forged) = (numbers_in(text), text.to_owned());
    let changes =
        BTreeMap::from_iter(changes.iter().map(|(at, value)| (at.index(numbers.len()), value)));
    for (at, value) in changes.into_iter().rev() {
        let range = numbers[at].clone();
        let values = if text[range.clone()].contains('.') { REAL } else { WHOLE };
        forged.replace_range(range, values[value.index(values.len())]);
    }
    add_checksum_header(
        ChecksumHeader::read(text).unwrap().title,
        forged.split_once('\n').unwrap().1,
    )
}

#[test]
fn forged_state_is_refused_or_runs_without_a_panic() {
    let (mut refused, mut run) = (0, 0);
    let starts = [
        ("starter", "first_orders", 150),
        ("colony", "supply_per_source", 60),
        ("heist", "searches_and_gives_up", 120),
    ];
    for (variant, (sample, id, ticks)) in starts.into_iter().enumerate() {
        let (_, mut start) = scenarios(sample).find(|(other, _)| other == id).unwrap();
        (0..ticks).for_each(|_| start.step());
        let texts = [start.world.runtime.save(), start.world.board.save(&start.world.runtime)];
        let forgeries = (0..texts.len(), property::list(any::<(Index, Index)>(), 4));
        property::check_variant(variant, 40, forgeries, |(file, changes)| {
            let (mut sandbox, mut texts) = (start.clone(), texts.clone());
            texts[file] = forge(&texts[file], &changes);
            let pack = Arc::clone(start.world.runtime.pack());
            let restored = Runtime::restore(&mut sandbox.world.host, &texts[0], pack)
                .and_then(|runtime| Ok((Board::restore(&runtime, &texts[1])?, runtime)));
            let Ok(restored) = restored else {
                refused += 1;
                return;
            };
            (sandbox.world.board, sandbox.world.runtime) = restored;
            for unit in sandbox.world.runtime.units() {
                sandbox.world.runtime.active_nodes(unit);
                sandbox.world.board.queue(
                    &sandbox.world.runtime,
                    &sandbox.world.host,
                    unit,
                    Distances::Exact,
                );
            }
            (0..60).for_each(|_| sandbox.step());
            run += 1;
        });
    }
    assert!(refused > 0 && run > 0, "{refused} were refused, and {run} ran");
}

#[test]
fn a_forged_world_is_refused_or_runs_without_a_panic() {
    let (_, mut start) = scenarios("colony").find(|(id, _)| id == "supply_per_source").unwrap();
    (0..60).for_each(|_| start.step());
    let (saved, mut counts) = (start.world.save(), [0, 0]);
    // The parts before the bodies have checksums of their own, and a test above.
    let (head, own) = saved.split_at(saved.rfind(",bodies:").unwrap());
    let own = add_checksum_header("", &own.replace("names:", "NAMES:"));
    property::check(60, property::list(any::<(Index, Index)>(), 2), |changes| {
        let own = forge(&own, &changes).split_once('\n').unwrap().1.replace("NAMES:", "names:");
        let text = format!("{}{own}", head.split_once('\n').unwrap().1);
        let text = add_checksum_header(ChecksumHeader::read(&saved).unwrap().title, &text);
        let restored = World::restore(&text, Arc::clone(start.world.runtime.pack()));
        counts[usize::from(restored.is_ok())] += 1;
        if let Ok(mut world) = restored {
            (0..60).for_each(|_| world.tick());
        }
    });
    assert!(counts.iter().all(|&count| count > 0), "{counts:?}");
}
