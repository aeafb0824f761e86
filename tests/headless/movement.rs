//! Moving on the sandbox's map.

use crate::support::Project;

/// A project whose command `t` makes one call, aimed at an actor.
fn doing(action: &str, with: &str) -> Project {
    let call = format!(r#"(action: "{action}", with: {{{with}}})"#);
    Project::new()
        .with_tree("t", &format!("BehaviorTree(root: (id: 1, node: Action({call})))"))
        .edit("commands/t", "runs", "target: Actor, runs")
}

#[test]
fn a_walk_goes_round_walls_at_the_units_speed() {
    let project = Project::new().actors(&[r#"a trooper 7,3 attributes: {"speed": 5}"#]);
    let trace = project
        .stands_at(0.5, "a", "9, 4")
        .stands_at(1.1, "a", "7, 5")
        .play(&["0 Issue a walk 7,5"]);
    assert_eq!(trace.orders("a"), "0: walk started; 11: walk succeeded");
}

#[test]
fn near_enough_does_not_count_through_a_wall() {
    let project = doing("move_to", r#""to": Target, "within": Number(2)"#)
        .actors(&["a trooper 5,3", "b stone 5,5"]);
    project.stands_at(4.0, "a", "7, 5").play(&["0 Issue a t @b"]);
}

#[test]
fn a_walk_to_a_wall_succeeds_at_the_nearest_place() {
    for (goal, end) in [("0,4", "0, 3"), ("2,0", "1, 0"), ("10,5", "9, 5")] {
        let project = Project::new().actors(&["a trooper 0,0", "rock boulder 2,0"]);
        let trace = project.stands_at(4.0, "a", end).play(&[&format!("0 Issue a walk {goal}")]);
        assert!(trace.orders("a").ends_with("walk succeeded"), "{goal}");
    }
}

#[test]
fn a_walk_to_a_place_that_is_or_becomes_cut_off_goes_near_and_fails() {
    let lane = |row: &str| {
        Project::new().ground(&[row]).actors(&["a trooper 0,0"]).stands_at(4.0, "a", "5, 0")
    };
    let walled = lane("......#...").play(&["0 Issue a walk 9,0"]);
    assert_eq!(walled.orders("a"), "0: walk started; 4: walk failed");
    let closed = lane("..........").play(&["0 Issue a walk 9,0", "0.2 SetWall 6,0 true"]);
    assert_eq!(closed.orders("a"), "0: walk started; 4: walk failed");
    let opened = Project::new().ground(&["......#..."]).actors(&["a trooper 0,0"]);
    opened.stands_at(4.0, "a", "9, 0").play(&["0 Issue a walk 9,0", "0.2 SetWall 6,0 false"]);
}

#[test]
fn only_a_kind_that_blocks_is_in_the_way() {
    for (gate, end) in [("g stone 9,4", "2: walk succeeded"), ("g boulder 9,4", "walk failed")] {
        let project = Project::new().actors(&["a trooper 9,3", gate]);
        let orders = project.play(&["0 Issue a walk 9,6"]).orders("a");
        assert!(orders.ends_with(end), "{orders}");
    }
}

#[test]
fn what_blocks_is_a_wall_to_within_and_to_a_clear_line() {
    let line = r#"ClearLine(Actor("a"), Actor("b"))"#;
    doing("move_to", r#""to": Target, "within": Number(2)"#)
        .actors(&["a trooper 0,0", "wall boulder 1,0", "b stone 2,0"])
        .holds(0.0, &format!("Not({line})"))
        .holds(0.0, r#"ClearLine(Actor("a"), Actor("wall"))"#)
        .holds(4.0, line)
        .play(&["0 Issue a t @b"]);
}

#[test]
fn mud_costs_by_the_distance_walked_on_it_at_any_tick_rate() {
    // Eight tiles of ground, and two of mud that count for five each, at ten tiles a second.
    for rate in [5, 10, 25, 100] {
        let trace = Project::new()
            .edit("project", "ticks_per_second: 10", &format!("ticks_per_second: {rate}"))
            .ground(&["..~...~...."])
            .actors(&["a trooper 0,0"])
            .play(&["0 Issue a walk 10,0"]);
        assert_eq!(trace.events("ended")[0]["tick"], rate * 18 / 10 - 1);
    }
}

#[test]
fn a_unit_walks_by_the_attribute_that_the_settings_name() {
    let renamed =
        || Project::new().edit("project", r#""speed""#, r#""Speed""#).actors(&["a trooper 0,0"]);
    renamed().stands_at(0.9, "a", "4, 0").play(&["0 Issue a walk 11,0"]);
    renamed()
        .call("check p")
        .exits(0)
        .says("walks 4 tiles a second")
        .says(r#"did you mean "Speed"?"#);
    let named = renamed().edit("project", "format: 1", r#"format: 1, speed_attribute: "Speed""#);
    named.call("check p").exits(0).says("no problems");
    named.stands_at(0.9, "a", "10, 0").play(&["0 Issue a walk 11,0"]);
}

#[test]
fn a_walker_that_blocks_is_not_in_its_own_way() {
    let project = Project::new().edit("actors/trooper", "receivers", "blocks: true, receivers");
    let project = project.stands_at(2.0, "a", "6, 0").stands_at(4.0, "a", "6.25, 0");
    project.play(&["0 Issue a walk 6,0", "2.1 Issue a walk 6.25,0"]);
}

#[test]
fn a_follower_keeps_up_until_its_leader_is_gone() {
    let project = doing("follow", r#""within": Number(1)"#).edit(
        "commands/t",
        "runs",
        "outlives_target: true, runs",
    );
    let trace = project.stands_at(2.0, "a", "8, 0").play(&[
        "0 Issue a t @b",
        "1 Issue b walk 9,0",
        "3 Remove b",
    ]);
    assert_eq!(trace.orders("a"), "0: t started; 30: t failed");
}

/// How `a` flees from `b` to seven tiles.
fn flight(rows: &[&str], actors: &[&str], end: &str, script: &[&str]) -> String {
    let project =
        doing("flee", r#""from": Target, "distance": Number(7)"#).ground(rows).actors(actors);
    let trace = project.stands_at(4.0, "a", end).play(&[&["0 Issue a t @b"], script].concat());
    trace.column("ended", "result")
}

#[test]
fn fleeing_takes_the_way_out_and_not_the_dead_end() {
    let rows = [".....#####", "#.########", "#........."];
    assert_eq!(flight(&rows, &["a trooper 2,0", "b stone 0,0"], "7, 2", &[]), "succeeded");
}

#[test]
fn fleeing_fails_at_the_far_end_if_the_only_way_out_is_through_the_threat() {
    let actors = ["a trooper 9,0", "b stone 8,0"];
    assert_eq!(flight(&["............"], &actors, "11, 0", &[]), "failed");
}

#[test]
fn fleeing_stops_at_a_wall_that_has_just_been_built() {
    let (actors, script) = (["a trooper 1,0", "b stone 0,0"], ["0.2 SetWall 4,0 true"]);
    assert_eq!(flight(&["............"], &actors, "3, 0", &script), "failed");
}

#[test]
fn a_wall_ends_a_dash() {
    let project =
        doing("dash", r#""toward": Direction(0, 2), "distance": Number(9), "speed": Number(99)"#);
    project.stands_at(4.0, "a", "0, 3.25").play(&["0 Issue a t @b"]);
}

#[test]
fn a_wanderer_stays_within_its_radius() {
    let distance = r#"Distance(Actor("a"), Actor("b"))"#;
    doing("wander", r#""around": Location(4, 1), "radius": Number(1.5)"#)
        .holds(4.0, &format!("Compare({distance}, Below, Number(2.5))"))
        .play(&["0 Issue a t @b"]);
}
