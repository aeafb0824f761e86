//! Commands that place a building, which here is two tiles wide and high.

use crate::support::Project;

fn builders() -> Project {
    Project::new()
        .with("actors/hut", "ActorKind(blocks: true, footprint: (2, 2))")
        .with_calls(&["$wait(1)"])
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
fn a_group_pays_for_one_building() {
    let trace = builders().play(&["0 Issue q t 5,2"]);
    assert_eq!(trace.column("started", "unit").len(), 1);
    assert!(trace.events("rejected").is_empty());
}
