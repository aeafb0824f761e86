//! The same pack and orders give the same order events in the sandbox and in the example's host.
//! `tests/bevy` plays them too.

#[path = "../hosts/duel.rs"]
mod duel;
#[expect(dead_code, reason = "only its host is wanted")]
#[path = "../../examples/game_loop.rs"]
pub mod game_loop;

use std::path::Path;
use std::sync::Arc;

use adjutant::{
    ActorId, EventKind, GroupKind, Host, Location, Navigator, Order, Pack, Runtime, Target,
};
use serde_json::Value as Json;

use self::duel::{Aim, CAST, EVENTS, HEALTH, LAST_TICK, MAP, SCRIPT, SEED, SPEED, TEAMS};
use crate::support::call_in;

fn scenario() -> String {
    let seconds = |tick: u64| tick as f64 / 30.0;
    let actors = CAST.map(|(name, kind, at, team)| {
        let (team, attributes) = (TEAMS[team], format!(r#"{{"speed": {SPEED}, "health": {HEALTH}}}"#));
        format!("(name: {name:?}, kind: {kind:?}, at: {at:?}, team: {team:?}, attributes: {attributes}),")
    });
    let script = SCRIPT.map(|(tick, unit, way, command, aim)| {
        let target = match aim {
            Aim::At(actor) => format!("Actor({:?})", CAST[actor].0),
            Aim::To(x, y) => format!("Location({x}, {y})"),
        };
        let (time, unit) = (seconds(tick), CAST[unit].0);
        format!("({time}, {way:?}(unit: {unit:?}, command: {command:?}, target: {target})),")
    });
    let (actors, script, length) = (actors.concat(), script.concat(), seconds(LAST_TICK));
    format!(
        r#"Scenario(map: "{MAP}", seed: {SEED}, seconds: {length}, actors: [{actors}], script: [{script}])"#
    )
}

#[test]
fn the_sandbox_gives_the_events_of_the_duel() {
    let dir = tempfile::TempDir::new().unwrap();
    call_in(dir.path(), &["new", "p", "--from", "skirmish"]).exits(0);
    std::fs::write(dir.path().join("p/scenarios/duel.ron"), scenario()).unwrap();
    let trace = call_in(dir.path(), &["run", "p", "duel", "--trace", "-", "--detail", "positions"])
        .exits(0)
        .out;
    let lines = trace.lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    let events = lines.clone().filter(|line| line.get("order").is_some()).map(|line| {
        let [unit, command] = ["unit", "command"].map(|key| line[key].as_str().unwrap());
        let what = ["event", "state", "reason", "result"].map(|key| line[key].as_str());
        let what = what.into_iter().flatten().collect::<Vec<_>>().join(" ");
        format!("{} {unit} {command} #{} {what}\n", line["tick"], line["order"])
    });
    let place = |(name, ..): (&str, _, _, _)| {
        let last =
            lines.clone().rfind(|line| line["event"] == "moved" && line["actor"] == name).unwrap();
        Location::new(last["x"].as_f64().unwrap(), last["y"].as_f64().unwrap())
    };
    let events = events.collect::<String>() + &duel::places(CAST.map(place));
    if std::env::var_os("ADJUTANT_BLESS").is_some_and(|value| value == "1") {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/hosts/duel.txt");
        return std::fs::write(file, events).unwrap();
    }
    assert_eq!(events, EVENTS, "if the sample has changed, run this test with ADJUTANT_BLESS=1");
}

#[test]
fn the_examples_host_gives_the_events_of_the_duel() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/skirmish");
    let pack = Arc::new(Pack::load(folder).unwrap());
    let (mut field, mut runtime) =
        (game_loop::Field::default(), Runtime::new(Arc::clone(&pack), SEED));
    field.navigator = Navigator::on_map(&pack, MAP).unwrap();
    let id = |position: usize| ActorId(position as u64);
    for team in (0..TEAMS.len()).map(|team| id(CAST.len() + team)) {
        runtime.add_actor(&mut field, team, None);
        runtime.make_group(team, GroupKind::Team);
    }
    for (actor, (_, kind, (x, y), team)) in (0..).map(id).zip(CAST) {
        field.positions.insert(actor, Location::new(x, y));
        for (name, value) in [("speed", SPEED), ("health", HEALTH)] {
            field.set_attribute(actor, pack.attribute(name).unwrap(), value);
        }
        runtime.add_actor(&mut field, actor, pack.kind(kind));
        runtime.join(actor, id(CAST.len() + team));
    }
    for now in 0..=LAST_TICK {
        for (_, unit, way, command, aim) in SCRIPT.into_iter().filter(|step| step.0 == now) {
            let target = match aim {
                Aim::At(actor) => Target::Actor(id(actor)),
                Aim::To(x, y) => Target::Location(Location::new(x, y)),
            };
            let order = Order::new(pack.command(command).unwrap(), target);
            runtime.give(&mut field, id(unit), order, way);
        }
        runtime.tick(&mut field);
    }
    let events = runtime.drain_events().filter_map(|event| {
        let EventKind::Order { order, command, change, .. } = event.kind else { return None };
        Some(duel::line(&pack, event.tick, event.actor.0 as usize, (order, command), &change))
    });
    let places = std::array::from_fn(|actor| field.positions[&id(actor)]);
    assert_eq!(events.collect::<String>() + &duel::places(places), EVENTS);
}

#[test]
fn the_example_plays_a_pack_of_ones_own() {
    let dir = tempfile::TempDir::new().unwrap();
    call_in(dir.path(), &["new", "p"]).exits(0);
    let squad = r#"(name: "Squad", drifts: [(attribute: "health", per_second: -1000.0, until: 7.0)], bodiless: true)"#;
    std::fs::write(dir.path().join("p/actors/squad.ron"), squad).unwrap();
    call_in(dir.path(), &["export", "p", "--out", "pack"]).exits(0);
    let folder = dir.path().join("pack").display().to_string();
    let run = |words: &[&str]| game_loop::run(&[&[folder.as_str()], words].concat());
    let health = Pack::load(&folder).unwrap().attribute("health").unwrap();

    let field = run(&["soldier", "attack", "foe:soldier"]).unwrap();
    assert_eq!(field.attribute(ActorId(1), health), Some(0.0));
    let field = run(&["soldier", "attack", "ally:soldier"]).unwrap();
    assert_eq!(field.attribute(ActorId(1), health), None);
    let field = run(&["soldier", "guard", "ally:soldier@0,20"]).unwrap();
    assert!(field.positions[&ActorId(0)].y > 15.0);

    // After the two soldiers come the two teams, and then the squad.
    let field = run(&["soldier", "move", "ally:soldier", "squad:squad"]).unwrap();
    assert_eq!(field.attribute(ActorId(4), health), Some(7.0));

    assert!(run(&[]).is_ok());
    for (words, error) in [
        (&["mage", "move"][..], "no kind with the id \"mage\""),
        (&["soldier", "fly"], "no command with the id \"fly\""),
        (&["soldier", "attack"], "name a kind for the order to aim at"),
        (&["soldier", "move", "soldier@NaN,1"], "needs a place such as soldier@9,0"),
    ] {
        assert!(run(words).err().unwrap().to_string().contains(error), "{words:?}");
    }
}
