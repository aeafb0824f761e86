//! Recordings of a game that has its own movement, actions and chance.

use std::collections::BTreeMap;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use adjutant::*;
use adjutant_sandbox::game::{Recording, RecordingEnd, RecordingError};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::support::{Project, Trace, call_in};

const HUNTER: &str = r#"BehaviorTree(
    variables: {"caught": Number(0.0)},
    root: (id: 1, node: Fallback, children: [
        (id: 2, node: Sequence, children: [
            (id: 3, node: Condition(Declared("is_lucky"))),
            (id: 4, node: Action((action: "pounce", with: {"on": First(Find(around: Unit, has: ["Relation.Hostile"], radius: Number(4.0)))}, into: {"caught": "caught"}))),
            (id: 5, node: Action($say(Got one))),
        ]),
        (id: 6, node: Action((action: "wander", with: {"radius": Number(5.0)}))),
    ]),
)"#;

/// A host that no second run could repeat: nothing of its chance comes from the runtime's seed.
struct WildGame {
    dice: std::cell::RefCell<Pcg32>,
    positions: BTreeMap<ActorId, Location>,
    attributes: BTreeMap<(ActorId, AttributeIndex), f64>,
    names: BTreeMap<ActorId, String>,
    health: AttributeIndex,
}

impl WildGame {
    fn roll(&self) -> f64 {
        f64::from(self.dice.borrow_mut().next_u32()) / f64::from(u32::MAX)
    }

    fn somewhere(&self) -> Location {
        Location::new(self.roll() * 14.0 - 20.0, self.roll() * 14.0 - 7.0)
    }

    fn anybody(&self) -> ActorId {
        *self
            .positions
            .keys()
            .nth((self.roll() * (self.positions.len() - 1) as f64) as usize)
            .unwrap()
    }
}

impl Host for WildGame {
    fn position(&self, actor: ActorId) -> Option<Location> {
        self.positions.get(&actor).copied()
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        self.attributes.get(&(actor, attribute)).copied()
    }

    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64) {
        self.attributes.insert((actor, attribute), value.round());
    }

    fn start_action(&mut self, _: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status {
        self.poll_action(cx)
    }

    /// Each action may knock somebody else across the field, in the middle of a round.
    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        let (unit, victim) = (cx.unit(), self.anybody());
        let from = self.positions[&unit];
        let to = from.toward(self.somewhere(), self.roll() * cx.random());
        self.positions.insert(unit, to);
        if self.roll() < 0.5 {
            cx.report_move(from, to);
        }
        if self.roll() < 0.2 {
            self.positions.insert(victim, self.somewhere());
            self.attributes.insert((victim, self.health), (self.roll() * 90.0 + 10.0).round());
            cx.actor_changed(victim);
            cx.set_output("caught", Value::Number(self.roll()));
        }
        [Status::Running, Status::Running, Status::Succeeded, Status::Failed]
            [(self.roll() * 3.9) as usize]
    }

    fn stop_action(&mut self, _: &mut ActionContext<'_>, _: ExitReason) {}

    fn find_actors(&self, center: Location, radius: f64, found: &mut Vec<ActorId>) -> bool {
        let near = self.positions.iter().filter(|(_, at)| at.distance(center) <= radius);
        found.extend(near.rev().map(|(&actor, _)| actor));
        true
    }

    fn implements(&self, _: &str) -> bool {
        true
    }

    fn condition(&self, _: &str, _: Option<ActorId>, _: Arguments<'_>) -> bool {
        self.roll() < 0.7
    }

    fn relation(&self, unit: ActorId, target: ActorId) -> Option<Relation> {
        Some(if unit.0 % 2 == target.0 % 2 { Relation::Friendly } else { Relation::Hostile })
    }

    fn obeys(&self, _: &Question<'_>) -> Option<Obedience> {
        (self.roll() < 0.3).then(|| Obedience::Refuses(Text::new("", "Not now")))
    }

    fn actor_name(&self, actor: ActorId) -> Option<&str> {
        self.names.get(&actor).map(String::as_str)
    }
}

fn hunters() -> Project {
    Project::new()
        .with("actions/is_lucky", "Action(form: Condition)")
        .with("actions/pounce", r#"Action(form: Lasting, arguments: {"on": (takes: Actor)}, outputs: {"caught": Number(0.0)})"#)
        .with_tree("hunt", HUNTER)
}

fn write_beside(project: &Project, name: &str, bytes: impl AsRef<[u8]>) {
    fs::write(project.path(name), bytes).unwrap();
}

/// Plays and records, and returns the events and the last hash.
fn play_wild(pack: Pack, path: &Path, seed: u64, ticks: usize) -> (Vec<Event>, u64) {
    let (hunt, kind) = (pack.command("hunt").unwrap(), pack.kind("trooper"));
    let (positions, attributes, names) = Default::default();
    let (dice, health) = (Pcg32::seed_from_u64(seed).into(), pack.attribute("health").unwrap());
    let mut game = WildGame { dice, positions, attributes, names, health };
    let mut runtime = Runtime::new(pack, 1);
    runtime.record(path).unwrap();
    for number in 0..12 {
        // As from a pool of entities, with a generation in the high bits.
        let actor = ActorId((number % 3) << 40 | number);
        game.positions.insert(actor, game.somewhere());
        game.names.insert(actor, format!("Wolf {number}"));
        runtime.add_actor(&mut game, actor, kind);
    }
    let mut events = Vec::new();
    for _ in 0..ticks {
        let (unit, moved) = (game.anybody(), game.anybody());
        game.positions.insert(moved, game.somewhere());
        runtime.give(&mut game, unit, Order::new(hunt, Target::None), Way::Issue);
        runtime.tick(&mut game);
        events.extend(runtime.drain_events());
    }
    runtime.stop_recording().unwrap();
    (events, runtime.state_hash())
}

#[test]
fn a_game_with_its_own_chance_and_movement_replays_exactly() {
    let project = hunters();
    let (pack, path) = (project.pack(), project.path("wild.adjrec"));
    for seed in 0..6 {
        let (expected, hash) = play_wild(pack.clone(), &path, seed, 200);
        let Recording { start: mut world, frames, .. } =
            Recording::open(&path, DriftEntries::Summed).unwrap();
        let records = Vec::from_iter(frames.iter().flat_map(|it| world.play(it).unwrap()));
        let events = records.iter().filter(|it| !it.is_from_journal());
        assert!(
            events.cloned().eq(expected.iter().cloned().map(colony::Record::Runtime)),
            "seed {seed}"
        );
        assert_eq!((world.view().state_hash(), world.inexact_since()), (hash, None));
        assert!(expected.iter().any(|it| matches!(it.kind, EventKind::Said(_))));
        assert!(records.iter().any(|it| it.change_cause() == Some(&ChangeCause::Game)));
    }
}

#[test]
fn the_trace_of_a_recording_has_the_games_names() {
    let project = hunters();
    play_wild(project.pack(), &project.path("wild.adjrec"), 1, 40);
    let trace =
        Trace::of(&project.call("trace wild.adjrec --detail positions,attributes").exits(0).out);
    assert!(trace.column("rejected", "by").contains("Wolf"));
    assert!(trace.column("moved", "x").contains('-'));
    assert!(trace.column("attribute", "cause").contains("game"));
    assert_eq!(trace.column("end", "tick"), "39");
}

#[test]
fn a_recording_that_is_cut_anywhere_opens_up_to_its_last_whole_tick() {
    let project = hunters();
    let path = project.path("wild.adjrec");
    play_wild(project.pack(), &path, 2, 12);
    let (bytes, mut most) = (fs::read(&path).unwrap(), Tick(0));
    for length in (0..bytes.len()).rev().step_by(211).rev().chain([bytes.len()]) {
        // A power cut leaves zeros in place of what never reached the disk.
        let padded = [&bytes[..length], &[0; 5000][..(length % 2) * 5000]].concat();
        match Recording::read(&padded[..], DriftEntries::Summed) {
            Ok(Recording { start: mut world, frames, .. }) => {
                frames.iter().for_each(|frame| _ = world.play(frame).unwrap());
                assert!(world.now() >= most && world.inexact_since().is_none());
                most = world.now();
            }
            Err(RecordingError::Empty) => assert_eq!(most, Tick(0)),
            Err(error) => assert!(length < 24, "{length}: {error}"),
        }
    }
    assert_eq!(most, Tick(12));
    write_beside(&project, "cut.adjrec", &bytes[..bytes.len() - 5]);
    let answer = project.call("trace cut.adjrec").exits(0).says("cut short after tick 10");
    assert_eq!(Trace::of(&answer.out).column("end", "tick"), "10");
}

#[test]
fn a_damaged_foreign_newer_or_huge_file_is_refused_with_its_cause() {
    let project = hunters();
    play_wild(project.pack(), &project.path("wild.adjrec"), 3, 12);
    let bytes = fs::read(project.path("wild.adjrec")).unwrap();
    for at in (24..bytes.len()).step_by(97) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        match Recording::read(&damaged[..], DriftEntries::Summed).map(|it| it.ending) {
            Err(RecordingError::DamagedAt(byte)) | Ok(RecordingEnd::DamagedAt(byte)) => {
                assert!(byte <= at as u64, "{at}: {byte}")
            }
            other => panic!("{at}: {other:?}"),
        }
    }
    let mut damaged = bytes.clone();
    damaged[bytes.len() - 2] ^= 0x10;
    write_beside(&project, "damaged.adjrec", damaged);
    let answer = project.call("trace damaged.adjrec").exits(1).says("after tick 10: it is damaged");
    assert_eq!(Trace::of(&answer.out).column("end", "tick"), "10");
    write_beside(&project, "newer.adjrec", [&bytes[..20], &[9, 0, 0, 0]].concat());
    write_beside(&project, "text.adjrec", "Pack()");
    write_beside(&project, "empty.adjrec", &bytes[..24]);
    fs::File::create(project.path("huge.adjrec")).unwrap().set_len(3 << 30).unwrap();
    for (name, cause) in
        [("newer", "format 9"), ("text", "not a recording"), ("huge", "larger than 2 GiB")]
    {
        project.call(&format!("trace {name}.adjrec")).exits(1).says(name).says(cause);
        project.call(&format!("{name}.adjrec")).exits(1).says(cause);
    }
    project.call("trace empty.adjrec").exits(1).says("before the game's first tick");
    project.call("trace p").exits(1).says("not a recording");
}

#[test]
fn recording_replaces_no_other_file_and_goes_on_in_a_new_part_after_a_load() {
    let project = hunters();
    let [mut first, mut second] = [1, 2]
        .map(|_| world::World::new(project.pack(), world::WorldOptions::on_map("field")).unwrap());
    let before = fs::read(project.path("p/project.ron")).unwrap();
    let error = first.runtime_mut().record(project.path("p/project.ron")).unwrap_err();
    assert!(error.to_string().contains("not a recording"));
    assert_eq!(fs::read(project.path("p/project.ron")).unwrap(), before);

    first.runtime_mut().record(project.path("game.adjrec")).unwrap();
    (0..5).for_each(|_| first.tick());
    second.runtime_mut().take_over_recording(first.runtime_mut());
    (0..3).for_each(|_| second.tick());
    project.call("trace game.adjrec").exits(0).says(r#""tick":4"#);
    project.call("trace game-2.adjrec").exits(0).says(r#""tick":2"#);
}

/// Returns the game after the whole of a recording that must replay exactly.
fn replayed(bytes: &[u8]) -> adjutant_sandbox::game::GameWorld {
    let Recording { start: mut world, frames, .. } =
        Recording::read(bytes, DriftEntries::Summed).unwrap();
    frames.iter().for_each(|frame| _ = world.play(frame).unwrap());
    assert_eq!(world.inexact_since(), None);
    world
}

#[test]
fn the_last_minutes_are_never_empty_in_a_tight_budget_or_a_long_menu() {
    let pack = hunters().pack();
    let (kind, health) = (pack.kind("trooper").unwrap(), pack.attribute("health").unwrap());
    let mut world = world::World::new(pack, world::WorldOptions::on_map("field")).unwrap();
    let unit = world.add_actor(world::NewActor::of_kind(kind, Location::new(2.0, 2.0)));
    world.runtime_mut().record_last(Duration::MAX, usize::MAX);
    world.tick();
    let budget = world.runtime().recording().unwrap().len() * 3 / 2;
    world.runtime_mut().record_last(Duration::MAX, budget);
    for _ in 0..300 {
        world.tick();
        assert!(world.runtime().recording().is_some_and(|it| it.len() <= budget));
    }
    world.runtime_mut().record_last(Duration::MAX, 1 << 20);
    for step in 0..100_000 {
        world.scope(|runtime, host, _| {
            runtime.set_attribute(host, unit, health, f64::from(1 + step % 90))
        });
    }
    world.tick();
    let kept = world.runtime().recording().unwrap();
    assert!((300_000..1 << 20).contains(&kept.len()), "{}", kept.len());
    assert_eq!(replayed(&kept).view().state_hash(), world.runtime().state_hash());
}

#[test]
fn the_last_minutes_outlive_a_panic_of_the_game() {
    let pack = hunters().pack();
    let (hunt, kind, health) =
        (pack.command("hunt").unwrap(), pack.kind("trooper"), pack.attribute("health").unwrap());
    let (positions, attributes, names) = Default::default();
    let mut game =
        WildGame { dice: Pcg32::seed_from_u64(1).into(), positions, attributes, names, health };
    let mut runtime = Runtime::new(pack, 1);
    runtime.record_last(Duration::MAX, usize::MAX);
    game.positions.insert(ActorId(0), Location::default());
    runtime.add_actor(&mut game, ActorId(0), kind);
    (0..5).for_each(|_| runtime.tick(&mut game));
    // The game panics when it next rolls its dice.
    std::mem::forget(game.dice.borrow_mut());
    let play = AssertUnwindSafe(|| {
        for _ in 0..50 {
            runtime.give(&mut game, ActorId(0), Order::new(hunt, Target::None), Way::Issue);
            runtime.tick(&mut game);
        }
    });
    assert!(catch_unwind(play).is_err());
    assert_eq!(replayed(&runtime.recording().unwrap()).now(), runtime.now());
}

#[test]
fn a_full_disk_ends_the_file_and_not_the_game() {
    let mut world =
        world::World::new(hunters().pack(), world::WorldOptions::on_map("field")).unwrap();
    world.runtime_mut().record_to(std::io::Cursor::new([0; 100])).unwrap();
    (0..3).for_each(|_| world.tick());
    assert_eq!(world.runtime().now(), Tick(3));
    assert!(world.runtime_mut().stop_recording().is_err());
}

/// Each was recorded once, and its trace was kept beside it. Neither may ever change.
#[test]
fn recordings_of_format_1_give_the_traces_that_they_gave() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings");
    for name in ["wild", "colony", "heist", "stronghold"] {
        let file = format!("{name}.adjrec");
        let trace = call_in(&folder, &["trace", &file]).exits(0).out;
        let kept = fs::read_to_string(folder.join(format!("{name}.jsonl"))).unwrap();
        assert!(trace.lines().eq(kept.lines()), "{name}");
    }
}
