//! Invariants of any colony under random inputs.

#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod colony;
mod compare;
mod fairness;
mod gold;
mod history;
mod journal;
#[path = "../../../../tests/shared/property.rs"]
mod property;
mod recording;
#[path = "../../../../tests/shared/samples.rs"]
mod samples;
mod saving;
mod soak;

use adjutant_sandbox::World;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use adjutant_core::colony::{
    BoardEvent, ClaimChange, ColonyHost, Distances, Obstacle, Ranking, Record, Task,
};
use adjutant_core::runtime::{ActorId, Event, EventKind, Host};
use adjutant_nav::Regions;
use adjutant_project::{Folder, Project};
use adjutant_sandbox::Sandbox;

use self::colony::Colony;

const COLONIES: u32 = 12;
const TICKS: usize = 200;

/// The interesting cases that came up.
type Seen = BTreeSet<String>;

/// Calls `tick` once for each planned tick of each colony, and asserts that each of `cases` comes up.
fn explore(cases: &[&str], mut tick: impl FnMut(&mut Colony, &mut Seen)) {
    let mut seen = Seen::new();
    property::check(COLONIES, colony::plan(TICKS), |plan| {
        let ticks = plan.actions.len();
        let mut colony = Colony::new(plan);
        (0..ticks).for_each(|_| tick(&mut colony, &mut seen));
    });
    for case in cases {
        assert!(seen.iter().any(|it| it.starts_with(case)), "no {case} came up, only {seen:?}");
    }
}

/// Runs a tick, and returns only that tick's records.
fn step(sandbox: &mut Sandbox) -> Vec<Record> {
    sandbox.take_records();
    sandbox.step();
    sandbox.take_records()
}

fn board_events(records: &[Record]) -> impl Iterator<Item = &BoardEvent> {
    records.iter().filter_map(|record| match record {
        Record::Board(event) => Some(event),
        Record::Runtime(_) => None,
    })
}

fn events(records: &[Record]) -> impl Iterator<Item = &Event> {
    records.iter().filter_map(|record| match record {
        Record::Runtime(event) => Some(event),
        Record::Board(_) => None,
    })
}

/// Finding a material is a choice too, which may wait for the next tick and has no event.
fn wants_material(records: &[Record]) -> bool {
    events(records).any(|event| event.kind == EventKind::MaterialWanted)
}

#[test]
fn claims_keep_within_slots_and_capacity_and_end_with_their_orders() {
    let cases = [
        "full slots",
        "booked up",
        "Failed",
        "Cancelled",
        "Withdrawn",
        "FinishedByAnother",
        "TakenOver",
        "Interrupted(Alert)",
        "Interrupted(Vital)",
        "Forbidden",
    ];
    explore(&cases, |colony, seen| {
        colony.next_input();
        let sandbox = &mut colony.sandbox;
        sandbox.world.board.audit(&sandbox.world.runtime, &sandbox.world.host);
        sandbox.step();
        let reached = sandbox.world.board.audit(&sandbox.world.runtime, &sandbox.world.host);
        seen.extend(reached.into_iter().map(str::to_owned));
        for event in board_events(&sandbox.take_records()) {
            if let ClaimChange::Released(why) = event.change {
                seen.insert(format!("{why:?}"));
            }
        }
    });
}

/// Returns each stack's count, and asserts that it has a position and that its holder lists it.
fn stacks(sandbox: &Sandbox) -> BTreeMap<ActorId, u32> {
    let World { runtime, host: world, .. } = &sandbox.world;
    let stacks = runtime.actors().filter_map(|item| {
        let stack = world.stack(item)?;
        assert!(world.position(item).is_some() && (1..=20).contains(&stack.count), "{stack:?}");
        assert!(stack.holder.is_none_or(|holder| world.contents(holder).contains(&item)));
        Some((item, stack.count))
    });
    stacks.collect()
}

#[test]
fn items_are_conserved() {
    explore(&["used up", "mine", "cook", "split", "spilled"], |colony, seen| {
        let before = stacks(&colony.sandbox);
        colony.next_input();
        let sandbox = &mut colony.sandbox;
        let (after, records) = (stacks(sandbox), sandbox.take_records());
        // A random input may place or remove one whole stack, and may only move the others.
        let changed = |a: &BTreeMap<ActorId, u32>, b: &BTreeMap<ActorId, u32>| {
            a.iter().filter(|&(item, count)| b.get(item) != Some(count)).count()
        };
        let is_at_work = events(&records).any(|event| {
            matches!(event.kind, EventKind::PickedUp { .. } | EventKind::UsedUp { .. })
        });
        assert!(is_at_work || changed(&before, &after) + changed(&after, &before) <= 1);
        if events(&records).any(|it| matches!(it.kind, EventKind::PutDown { into: None, .. })) {
            seen.insert("spilled".to_owned());
        }

        let kind_of = |actor: ActorId| Some((actor, sandbox.world.runtime.kind_of(actor)?));
        let kinds: BTreeMap<_, _> = sandbox.world.runtime.actors().filter_map(kind_of).collect();
        let (mut expected, records) = (i64::from(after.values().sum::<u32>()), step(sandbox));
        let (mut spawned, mut mined, mut left) = (0, 0, after.clone());
        for event in events(&records) {
            match event.kind {
                EventKind::UsedUp { count, .. } => {
                    expected -= i64::from(count);
                    seen.insert("used up".to_owned());
                }
                EventKind::PickedUp { from, count, .. } => {
                    let rest = left.entry(from).or_insert(count);
                    *rest = rest.saturating_sub(count);
                    spawned -= i64::from(*rest > 0);
                    seen.extend((*rest > 0).then(|| "split".to_owned()));
                }
                EventKind::Spawned => {
                    let name = sandbox.world.host.name(event.actor);
                    spawned += i64::from(!name.starts_with("wall") && !name.starts_with("hut"));
                }
                EventKind::Removed
                    if kinds.get(&event.actor) == sandbox.pack().kind("rock").as_ref() =>
                {
                    mined += 1;
                    seen.insert("mine".to_owned());
                }
                _ => {}
            }
        }
        // A new stack that is neither split off nor the three stones of a rock is one meal.
        let cooked = spawned - mined;
        seen.extend((cooked > 0).then(|| "cook".to_owned()));
        assert_eq!(i64::from(stacks(sandbox).values().sum::<u32>()), expected + 3 * mined + cooked);
    });
}

#[test]
fn a_flood_that_stops_early_chooses_what_a_full_one_would() {
    let mut has_asked = false;
    explore(&["a choice", "a source", "Alert", "Vital"], |colony, seen| {
        colony.next_input();
        let before = colony.sandbox.clone();
        let is_seeking = has_asked || wants_material(&colony.sandbox.take_records());
        let records = step(&mut colony.sandbox);
        has_asked = wants_material(&records);
        // Each change to a claim changes the queues, so only the first can be foreseen.
        let Some(&BoardEvent {
            worker,
            task,
            change: ClaimChange::Claimed { ref weight, urgency, source, .. },
            ..
        }) = board_events(&records).next()
        else {
            return;
        };
        let World { board, runtime, host: world, .. } = &before.world;
        let mut queue = board.queue(runtime, world, worker, Distances::Exact);
        // The tick itself may open or close a takeover, and post or take down a recipe.
        let is_steady = |it: Task| {
            board.holders(it.id).next().is_none()
                && board.find(it.task_type, it.object) == Some(it)
                && (it == task
                    || colony.sandbox.world.board.find(it.task_type, it.object) == Some(it))
        };
        if is_seeking || !is_steady(task) {
            return;
        }
        queue.retain(|row| row.weight.is_ok() && is_steady(row.task));
        let Some(Ranking { task: top, weight: Ok(exact), .. }) = queue.first() else {
            panic!("{task:?} was claimed from an empty queue");
        };
        assert_eq!((task, weight), (*top, exact), "{urgency:?} at {}", before.now());
        seen.insert(format!("{urgency:?}"));
        seen.extend(source.map(|_| "a source".to_owned()));
        seen.extend((queue.len() > 5).then(|| "a choice".to_owned()));
    });
}

#[test]
fn a_busy_worker_floods_nothing() {
    let mut has_asked = false;
    explore(&["all busy, with tasks to spare"], |colony, seen| {
        colony.next_input();
        let (workers, sandbox) = (colony.workers(), &mut colony.sandbox);
        let are_busy = workers.iter().all(|&it| sandbox.world.runtime.current_order(it).is_some());
        // An alert floods from its object, even if nobody turns out to be free for it.
        let has_alert =
            sandbox.world.board.tasks().iter().any(|it| sandbox.world.board.is_alert(it.object));
        let is_seeking = has_asked || wants_material(&sandbox.take_records()) || has_alert;
        let (effort, records) = (sandbox.world.board.search_stats(), step(sandbox));
        has_asked = wants_material(&records);
        if are_busy && !is_seeking && board_events(&records).next().is_none() {
            assert_eq!(sandbox.world.board.search_stats(), effort, "at {}", sandbox.now());
            if !workers.is_empty() && sandbox.world.board.tasks().len() > 2 * workers.len() {
                seen.insert("all busy, with tasks to spare".to_owned());
            }
        }
    });
}

#[test]
fn looking_changes_nothing() {
    explore(&["a source", "an obstacle"], |colony, seen| {
        colony.next_input();
        if !colony.sandbox.now().0.is_multiple_of(40) {
            return colony.sandbox.step();
        }
        let mut unwatched = colony.sandbox.clone();
        let World { board, runtime, host: world, .. } = &colony.sandbox.world;
        let mut rows: Vec<Ranking> = Vec::new();
        for worker in colony.workers() {
            rows.extend(board.queue(runtime, world, worker, Distances::Exact));
            rows.extend(board.queue(runtime, world, worker, Distances::Remembered));
        }
        rows.extend(
            board.tasks().iter().flat_map(|it| board.rankings_for_task(runtime, world, it.id)),
        );
        seen.extend(rows.iter().any(|row| row.source.is_some()).then(|| "a source".to_owned()));
        seen.extend(rows.iter().any(|row| row.weight.is_err()).then(|| "an obstacle".to_owned()));
        // What looking leaves in a cache that is not hashed would show in the next tick.
        colony.sandbox.step();
        unwatched.step();
        assert_eq!(colony.sandbox.hash(), unwatched.hash());
    });
}

#[test]
fn region_labels_follow_mining_and_building() {
    explore(&["mine", "build"], |colony, seen| {
        colony.next_input();
        let records = step(&mut colony.sandbox);
        for event in board_events(&records).filter(|it| it.change == ClaimChange::Completed) {
            let terrain = colony.sandbox.world.host.terrain();
            let grid = terrain.grid();
            let partition = |regions: &Regions| {
                let mut first_tiles = HashMap::new();
                let first_of_region =
                    |tile| *first_tiles.entry(regions.region_at(grid, tile)).or_insert(tile);
                grid.tiles().map(first_of_region).collect::<Vec<_>>()
            };
            assert_eq!(partition(terrain.regions()), partition(&Regions::new(grid)));
            seen.insert(colony.sandbox.pack().task_type_id(event.task.task_type).to_owned());
        }
    });
}

#[test]
fn an_object_is_as_far_from_a_worker_as_the_worker_from_it() {
    explore(&["a worker in a wall"], |colony, seen| {
        colony.next_input();
        colony.sandbox.step();
        let World { host: world, runtime, .. } = &colony.sandbox.world;
        let is_walled = |&it: &ActorId| !world.navigator().grid().is_open(world.tile(it).unwrap());
        let is_due = runtime.now().0.is_multiple_of(20);
        for worker in colony.workers().into_iter().filter(|_| is_due).filter(is_walled) {
            let mut outward = world.search(worker);
            for object in runtime.actors() {
                let there = outward.distance_to(object, f64::INFINITY);
                assert_eq!(there, world.search_toward(object).distance_to(worker, f64::INFINITY));
                assert_eq!(there.is_some(), world.can_reach(worker, object));
            }
            seen.insert("a worker in a wall".to_owned());
        }
    });
}

#[test]
fn a_colony_that_is_left_alone_does_all_that_it_can_and_comes_to_rest() {
    /// Longer than the longest wait after a failure.
    const QUIET_TICKS: usize = 170;
    const PATIENCE_TICKS: u64 = 5000;

    explore(&["Unreachable", "Forbidden", "NoRoom"], |colony, seen| {
        colony.next_input();
        colony.sandbox.step();
        if colony.has_inputs_left() {
            return;
        }
        colony.restore_task_types();
        let (workers, sandbox, mut quiet) = (colony.workers(), &mut colony.sandbox, 0);
        let mut last = Vec::new();
        while quiet < QUIET_TICKS {
            let records = step(sandbox);
            let is_busy =
                workers.iter().any(|&it| sandbox.world.runtime.current_order(it).is_some());
            quiet = if is_busy || !records.is_empty() { 0 } else { quiet + 1 };
            last.extend(records.iter().map(|record| sandbox.world.trace_line(record).to_string()));
            last.drain(..last.len().saturating_sub(16));
            assert!(sandbox.now().0 < PATIENCE_TICKS, "no rest after:\n{}", last.join("\n"));
        }
        let World { board, runtime, host: world, .. } = &sandbox.world;
        for row in workers.iter().flat_map(|&it| board.queue(runtime, world, it, Distances::Exact))
        {
            match row.weight {
                Ok(_) | Err(Obstacle::BackingOff(_)) => panic!("nobody takes {row:?}"),
                Err(Obstacle::WouldEnclose(by)) if workers.contains(&by) => panic!("{row:?} waits"),
                Err(obstacle) => _ = seen.insert(format!("{obstacle:?}")),
            }
        }
    });
}
