//! Commands that place a building, which here is two tiles wide and high.

use crate::support::{Project, Trace};

const RAISE: &str = r#"(action: "spawn", with: {"kind": Kind("hut"), "at": Target})"#;

fn builders() -> Project {
    Project::new()
        .with("actors/hut", "ActorKind(blocks: true, footprint: (2, 2))")
        .with_calls(&["$wait(1)", RAISE])
        .adding(
            "commands/t",
            r#"target: Location, places: Kind("hut"), cost: (pays: {"health": Number(1)})"#,
        )
        .actors(&[r#"a trooper 0,0 squad: "q""#, r#"b trooper 4,0 squad: "q""#, "rock boulder 8,1"])
}

#[test]
fn every_tile_of_the_footprint_must_be_free() {
    for (at, by) in [("2,3", "null"), ("11,0", "null"), ("7,0", "rock"), ("3,0", "b")] {
        let trace = builders().has(1.0, "a", "health", 3.0).play(&[&format!("0 Issue a t {at}")]);
        assert_eq!(trace.orders("a"), "0: t rejected no_room", "{at}");
        assert_eq!(trace.column("rejected", "by"), by, "{at}");
    }
    for at in ["0,0", "2,2", "10,0", "6,0"] {
        let trace = builders().play(&[&format!("0 Issue a t {at}")]);
        assert_eq!(trace.orders("a"), "0: t started; 10: t succeeded", "{at}");
    }
}

#[test]
fn a_unit_that_is_passing_is_not_in_the_way_but_another_builder_is() {
    let passing = builders().play(&["0 Issue b walk 4,3", "0 Issue a t 3,0"]);
    assert!(passing.events("rejected").is_empty());
    let rivals = builders().play(&["0 Issue b t 1,1", "0.1 Issue a t 2,2"]);
    assert_eq!(rivals.column("rejected", "by"), "b");
}

#[test]
fn a_site_stays_reserved_while_its_order_waits_or_runs_inside_another() {
    let inner = r#"StateTree(root: (name: "Root", actions: [(action: "run_command", with: {"command": Command("t"), "target": Location(1, 1)})]))"#;
    let scripts: [&[&str]; 3] = [
        &["0 Issue b t 1,1", "0.1 InsertFront b pause"],
        &["0 Issue b pause", "0.1 Append b t 1,1"],
        &["0 Issue b outer"],
    ];
    for script in scripts {
        let project = builders().with_tree("outer", inner);
        let trace = project.play(
            &[script, &["0.3 Issue a t 2,2", "0.4 Issue b walk 6,0", "0.5 Issue a t 2,2"]].concat(),
        );
        assert_eq!(
            trace.orders("a"),
            "3: t rejected no_room; 5: t started; 15: t succeeded",
            "{script:?}"
        );
    }
}

#[test]
fn an_order_that_does_not_fit_is_not_queued_and_costs_nothing() {
    let trace = builders().has(0.5, "a", "health", 2.0).play(&[
        "0 Issue a t 1,1",
        "0.1 Append a t 2,2",
        "0.2 Append a t 2,3",
    ]);
    assert_eq!(trace.column("rejected", "by"), "a null");
}

#[test]
fn the_building_stands_on_its_site_and_units_step_off() {
    let script = ["0 Issue a t 0,0", "0.1 Issue b walk 1,1"];
    let out = builders().staged(&script).call("run p s --trace - --detail positions").exits(0).out;
    let trace = Trace::of(&out);
    let last_place = |actor: &str| {
        let line = trace.events("moved").into_iter().rfind(|it| it["actor"] == actor).unwrap();
        ["x", "y"].map(|axis| line[axis].as_f64().unwrap())
    };
    assert_eq!(last_place("hut #1"), [0.0, 0.0]);
    assert!(["a", "b"].iter().all(|unit| last_place(unit).iter().any(|&it| it >= 2.0)), "{out}");
}

#[test]
fn of_a_group_the_unit_with_the_button_builds() {
    let project =
        builders().with("actors/guard", r#"ActorKind(parent: "trooper", commands: ["walk"])"#);
    let project = project.actors(&[r#"a trooper 0,0 squad: "q""#, r#"b guard 4,0 squad: "q""#]);
    assert_eq!(project.play(&["0 Issue q t 5,2"]).column("started", "unit"), "a");
}

#[test]
fn a_group_pays_for_one_building() {
    let trace = builders().play(&["0 Issue q t 5,2"]);
    assert_eq!(trace.column("started", "unit").len(), 1);
    assert!(trace.events("rejected").is_empty());
}
