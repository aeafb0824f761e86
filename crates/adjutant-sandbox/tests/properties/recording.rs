//! A recording plays as its game did.

use std::sync::Arc;
use std::time::Duration;

use adjutant_core::colony::Record;
use adjutant_core::model::{AssetKind, InputOf, Scenario, Source};
use adjutant_core::recording::frame::FrameKind;
use adjutant_core::runtime::{ActorId, Tick};
use adjutant_core::{DriftEntries, Order, Target, Way};
use adjutant_project::{Project, check};
use adjutant_sandbox::game::{GameSource, Recording, scenario_of};
use adjutant_sandbox::simulation::{GameRequest, Request, WorldSource};
use adjutant_sandbox::{Sandbox, Setup, World, WorldView};

use crate::colony::{self, Colony};
use crate::saving::scenarios;
use crate::{property, samples, step};

/// Past the second keyframe.
const QUICK_TICKS: Tick = Tick(22 * 30);

fn record(sandbox: &mut Sandbox) {
    sandbox.world.runtime.record_last(Duration::MAX, usize::MAX);
}

fn recording_of(sandbox: &Sandbox) -> Recording {
    Recording::read(&sandbox.world.runtime.recording().unwrap()[..], DriftEntries::Summed).unwrap()
}

/// Returns all that a panel could show of a world, apart from its events.
fn state_of(world: &dyn WorldView) -> impl PartialEq + std::fmt::Debug + use<> {
    let (runtime, host) = (world.runtime(), world.host());
    let describe = |actor: ActorId| {
        let attributes =
            world.pack().attributes.iter().map(|it| runtime.attribute(host, actor, it.0));
        let items = (host.stack(actor), host.contents(actor).to_vec());
        (world.name(actor).to_owned(), host.position(actor), items, Vec::from_iter(attributes))
    };
    let hashes = (runtime.state_hash(), world.board().state_hash());
    (Vec::from_iter(runtime.actors().map(describe)), hashes, world.terrain().changed().clone())
}

#[track_caller]
fn assert_replays(name: &str, sandbox: &Sandbox, mut expected: Vec<Record>) {
    let Recording { start: mut world, frames, .. } = recording_of(sandbox);
    let mut records = Vec::from_iter(frames.iter().flat_map(|frame| world.play(frame).unwrap()));
    for list in [&mut records, &mut expected] {
        list.retain(|record| !record.is_from_journal());
    }
    let differing = records.iter().zip(&expected).find(|(a, b)| a != b);
    assert_eq!((differing, records.len()), (None, expected.len()), "{name}");
    assert_eq!(world.inexact_since(), None, "{name}");
    assert_eq!(state_of(&world), state_of(sandbox), "{name}");
}

fn replay_samples(until: Tick) {
    for (name, mut sandbox) in samples::names().flat_map(scenarios) {
        let mut plain = sandbox.clone();
        record(&mut sandbox);
        let mut records = Vec::new();
        while !sandbox.is_over() && sandbox.now() < until {
            records.extend(step(&mut sandbox));
            plain.step();
        }
        assert_eq!(plain.hash(), sandbox.hash(), "recording changed {name}");
        assert_replays(&name, &sandbox, records);
    }
}

#[test]
fn every_sample_replays_with_the_same_events_and_state() {
    replay_samples(QUICK_TICKS);
}

#[test]
#[ignore = "slow"]
fn every_sample_replays_for_five_minutes() {
    replay_samples(Tick(300 * 30));
}

#[test]
fn a_colony_replays_under_any_inputs() {
    property::check(8, colony::plan(120), |plan| {
        let ticks = plan.actions.len();
        let mut colony = Colony::new(plan);
        record(&mut colony.sandbox);
        colony.sandbox.take_records();
        let mut records = Vec::new();
        for _ in 0..ticks.max(1) {
            colony.next_input();
            colony.sandbox.step();
            records.extend(colony.sandbox.take_records());
        }
        assert_replays("a colony", &colony.sandbox, records);
    });
}

#[test]
fn the_last_stretch_stays_in_its_budget_and_ends_as_the_game_does() {
    const BUDGET: usize = 250_000;
    let (_, mut sandbox) = scenarios("colony").find(|(name, _)| name == "one_hour").unwrap();
    sandbox.world.runtime.record_last(Duration::from_secs(3600), BUDGET);
    for _ in 0..1500 {
        sandbox.step();
        assert!(sandbox.world.runtime.recording().unwrap().len() <= BUDGET);
    }
    let Recording { start: mut world, frames, .. } = recording_of(&sandbox);
    assert!((Tick(1)..Tick(1400)).contains(&world.now()), "it starts at {}", world.now());
    frames.iter().for_each(|frame| _ = world.play(frame).unwrap());
    assert_eq!(state_of(&world), state_of(&sandbox));
}

#[test]
fn the_last_stretch_is_at_least_as_long_as_was_asked() {
    let (_, mut sandbox) = scenarios("starter").next().unwrap();
    sandbox.world.runtime.record_last(Duration::from_secs(30), usize::MAX);
    (0..100 * 30).for_each(|_| sandbox.step());
    let ticks =
        recording_of(&sandbox).frames.iter().filter(|it| it.kind == FrameKind::Tick).count();
    assert!((30 * 30..=51 * 30).contains(&ticks), "{ticks}");
}

#[test]
fn any_moment_of_a_game_makes_a_scenario_with_its_actors_and_orders() {
    for sample in samples::names() {
        let longest = scenarios(sample).max_by_key(|(_, it)| it.scenario.actors.len());
        let (name, mut sandbox) = longest.unwrap();
        record(&mut sandbox);
        (0..400).for_each(|_| sandbox.step());
        let mut source = GameSource::of_recording(name.clone(), recording_of(&sandbox));
        source.handle(Request::Game(GameRequest::Receive(Duration::from_secs(600))));
        for moment in [7, 130, 400].map(Tick) {
            source.handle(Request::Seek(moment));
            let shown = source.report().1;
            let made = scenario_of(&*shown.world, &*shown.history);
            assert_eq!((shown.world.now(), made.left_out), (moment, 0), "{name}");

            let mut project = Project::from_pack(shown.world.pack());
            project.maps.insert("m".into(), Arc::new(made.map));
            let scenario = Scenario { map: "m".into(), ..made.scenario };
            project.scenarios.insert("s".into(), Arc::new(scenario));
            let checked = check(&project, None);
            let errors = Vec::from_iter(checked.problems.iter().filter(|it| it.is_error()));
            assert!(errors.is_empty(), "{name} at {moment}: {errors:#?}");
            assert!(checked.pack.plays_as(shown.world.pack()), "{name}");

            let copy =
                Setup { project, pack: checked.pack, scenario: "s".into(), seed: None }.start();
            let units = |world: &dyn WorldView| {
                let (runtime, health) = (world.runtime(), world.pack().health_attribute());
                let describe = |unit: ActorId| {
                    let health = health.map(|it| runtime.attribute(world.host(), unit, it));
                    (world.name(unit).replace(" #", " "), world.host().position(unit), health)
                };
                Vec::from_iter(runtime.units().map(describe))
            };
            assert_eq!(units(&copy), units(&*shown.world), "{name} at {moment}");
        }
    }
}

#[test]
fn a_scenario_of_a_game_at_rest_gives_its_units_the_games_turns() {
    let skirmish = samples::load("skirmish");
    for seed in 1..=4 {
        let setup = |project: Project| {
            let pack = check(&project, None).pack;
            Setup { project, pack, scenario: "s".into(), seed: None }
        };
        // All push for one spot, so where each ends up depends on the turns.
        let soldier =
            |y: u32| format!(r#"(name: "{y}", kind: "soldier", at: (2, {y}), team: "A")"#);
        let text = format!(
            r#"Scenario(map: "training_ground", seed: {seed}, seconds: 9, actors: [{}],
                script: [(1, Issue(unit: "A", command: "move", target: Location(6, 4)))])"#,
            Vec::from_iter((1..=7).map(soldier)).join(","),
        );
        let mut project = skirmish.clone();
        project.read(&Source::Asset(AssetKind::Scenario.with_id("s")), &text);
        let mut game = setup(project.clone()).start();
        record(&mut game);
        (0..150).for_each(|_| game.step());

        let mut source = GameSource::of_recording("game".to_owned(), recording_of(&game));
        source.handle(Request::Game(GameRequest::Receive(Duration::from_secs(600))));
        source.handle(Request::Seek(Tick(13)));
        let shown = source.report().1;
        let made = scenario_of(&*shown.world, &*shown.history).scenario;
        let places = |world: &dyn WorldView| {
            Vec::from_iter(world.runtime().units().filter_map(|it| world.host().position(it)))
        };
        let mut places_from = |seed_offset: u32| {
            let scenario = Scenario { map: "training_ground".into(), seed_offset, ..made.clone() };
            project.scenarios.insert("s".into(), Arc::new(scenario));
            let mut copy = setup(project.clone()).start();
            (13..20).for_each(|_| copy.step());
            copy.world =
                World::restore(&copy.world.save(), Arc::clone(copy.world.runtime.pack())).unwrap();
            (20..150).for_each(|_| copy.step());
            places(&copy)
        };
        assert_eq!(places_from(made.seed_offset), places(&game), "seed {seed}");
        assert_ne!(places_from(0), places(&game), "the turns make no difference");
    }
}

#[test]
fn a_scenario_has_the_orders_of_a_command_that_the_game_got_later() {
    let (_, mut game) = scenarios("starter").next().unwrap();
    record(&mut game);
    (0..30).for_each(|_| game.step());
    let mut project = samples::load("starter");
    project.read(&Source::Asset(AssetKind::Command.with_id("duck")), "Command()");
    game.rebind(check(&project, Some(game.pack())).pack);
    let (duck, World { runtime, host, .. }) =
        (game.pack().command("duck").unwrap(), &mut game.world);
    let unit = runtime.units().next().unwrap();
    runtime.give(host, unit, Order::new(duck, Target::None), Way::Issue);
    (0..30).for_each(|_| game.step());

    let mut source = GameSource::of_recording("game".to_owned(), recording_of(&game));
    source.read_to(Tick(60));
    source.handle(Request::Seek(Tick(15)));
    let shown = source.report().1;
    let script = scenario_of(&*shown.world, &*shown.history).scenario.script;
    let ducks = script.iter().filter_map(|(at, step)| match step {
        InputOf::Issue { command, .. } if &**command == "duck" => Some(at.get()),
        _ => None,
    });
    assert_eq!(Vec::from_iter(ducks), [0.5]);
}
