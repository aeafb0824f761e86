//! Bodies and buildings in the sandbox. The navigator's own tests have the rules of crowds.

use crate::support::{Project, Trace};

/// A wall with a door in its middle.
const DOOR: [&str; 5] =
    ["....#.......", "....#.......", "............", "....#.......", "....#......."];

fn solid() -> Project {
    Project::new().adding("actors/trooper", r#"body: (radius: 0.4, when: HasTag(Unit, "Alive"))"#)
}

/// Adds the kind `hall`, and the command `t`, which walks to within a distance of an actor.
fn with_hall(project: Project, within: f64) -> Project {
    let call =
        format!(r#"(action: "move_to", with: {{"to": Target, "within": Number({within})}})"#);
    project
        .with("actors/hall", "ActorKind(blocks: true, footprint: (3, 2))")
        .with("trees/t", &format!("BehaviorTree(root: (id: 1, node: Action({call})))"))
        .with("commands/t", r#"Command(target: Actor, runs: BehaviorTree("t"))"#)
}

fn positions(project: &Project, script: &[&str]) -> Trace {
    Trace::of(&project.staged(script).call("run p s --trace - --detail positions").exits(0).out)
}

fn path_of(trace: &Trace, actor: &str) -> Vec<(f64, f64)> {
    let moves = trace.events("moved").into_iter().filter(|line| line["actor"] == actor);
    moves.map(|line| (line["x"].as_f64().unwrap(), line["y"].as_f64().unwrap())).collect()
}

#[test]
fn the_trace_has_each_actor_when_it_appears_and_when_it_moves() {
    let trace = positions(&solid(), &["0.2 Issue a walk 1.5,0", "1 Place stone 7,1"]);
    assert_eq!(trace.column("moved", "actor"), "a b a a stone 7,1");
    assert_eq!(trace.column("moved", "tick"), "0 0 2 3 10");
    assert_eq!(path_of(&trace, "a")[2], (1.5, 0.0));
    assert!(solid().play(&[]).events("moved").is_empty());
    solid().staged(&[]).call("run p s --trace - --detail positions,smells").exits(2).says("smells");
}

#[test]
fn who_stands_in_a_door_decides_whether_a_walker_gets_through() {
    let cases = [
        (r#"team: "Red""#, "0 Issue b idle", "succeeded"),
        (r#"team: "Red""#, r#"0 Issue b pause arguments: {"seconds": Number(99)}"#, "failed"),
        (r#"team: "Blue""#, "0 Issue b idle", "failed"),
        (r#"team: "Blue""#, "3 SetAttribute b health 0", "succeeded"),
    ];
    for (team, step, result) in cases {
        let cast = [r#"a trooper 0,2 team: "Red""#, &format!("b trooper 4,2 {team}")];
        let trace = positions(
            &solid().ground(&DOOR).actors(&cast).lasting(10.0),
            &["0 Issue a walk 9,2", step],
        );
        assert!(trace.orders("a").ends_with(result), "{team}, {step}: {}", trace.orders("a"));
        assert!(result == "succeeded" || path_of(&trace, "b").len() == 1);
    }
}

#[test]
fn a_default_command_that_runs_another_is_busy() {
    let call = r#"(action: "run_command", with: {"command": Command("pause")}, arguments: {"seconds": Number(99)})"#;
    for (node, result) in [("$wait(99)", "succeeded"), (call, "failed")] {
        let project = solid()
            .with_tree("t", &format!("BehaviorTree(root: (id: 1, node: Action({node})))"))
            .edit("actors/trooper", r#""idle""#, r#""t""#)
            .ground(&DOOR)
            .actors(&["a trooper 0,2", "b trooper 4,2"]);
        assert!(project.lasting(10.0).play(&["0 Issue a walk 9,2"]).orders("a").ends_with(result));
    }
}

#[test]
fn units_that_block_queue_at_a_door_and_are_never_pushed() {
    let cast =
        ["a trooper 0,0", "b trooper 0,2", "c trooper 0,4", "d trooper 2,2", "post trooper 7,2"];
    let project =
        Project::new().adding("actors/trooper", "blocks: true").ground(&DOOR).actors(&cast);
    let script =
        ["0 Issue a walk 11,0", "0 Issue b walk 11,2", "0 Issue c walk 11,4", "0 Issue d walk 9,2"];
    let trace = positions(&project, &script);
    assert_eq!(trace.column("ended", "result"), ["succeeded"; 4].join(" "));
    assert_eq!(path_of(&trace, "post"), [(7.0, 2.0)]);
}

#[test]
fn a_unit_with_no_body_walks_through_bodies() {
    let project =
        solid().with("actors/ghost", include_str!("fixture/actors/trooper.ron")).ground(&DOOR);
    let project = project.actors(&[r#"a ghost 0,2 team: "Red""#, r#"b trooper 4,2 team: "Blue""#]);
    assert_eq!(
        project.play(&["0 Issue a walk 9,2"]).orders("a"),
        "0: walk started; 8: walk succeeded"
    );
}

#[test]
fn a_building_blocks_all_its_tiles_and_is_measured_from_the_nearest() {
    for project in [Project::new(), solid()] {
        let distance = |from: &str, tiles: f64| {
            format!(r#"Compare(Distance(Location({from}), Actor("h")), Equal, Number({tiles}))"#)
        };
        let project = with_hall(project, 2.0)
            .ground(&["............"; 5])
            .actors(&["a trooper 0,1", "b trooper 11,2", "h hall 4,1"])
            .holds(0.0, &distance("9, 2", 3.0))
            .holds(0.0, &distance("5, 0", 1.0))
            .holds(0.0, r#"ClearLine(Actor("b"), Actor("h"))"#)
            .holds(0.0, r#"Not(ClearLine(Actor("a"), Actor("b")))"#)
            .holds(
                0.0,
                "Compare(Count(Find(around: Location(6, 4), radius: Number(2))), Equal, Number(1))",
            );
        let trace = positions(&project, &["0 Issue a walk 11,0", "0 Issue b t @h"]);
        assert_eq!(trace.column("ended", "result"), "succeeded succeeded");
        assert!(path_of(&trace, "a").iter().all(|&(x, y)| !(3.5..6.5).contains(&x) || y < 0.5));
        assert!((7.0..=8.0).contains(&path_of(&trace, "b").last().unwrap().0));
    }
}

#[test]
fn touching_a_building_counts_as_arriving_from_whichever_side_is_open() {
    let rows = ["............", "...#........", "...#........", "............"];
    for project in [Project::new(), solid()] {
        let project =
            with_hall(project, 0.0).ground(&rows).actors(&["a trooper 0,1", "h hall 4,1"]);
        let near = r#"Compare(Distance(Actor("a"), Actor("h")), Below, Number(1.5))"#;
        assert!(
            project.holds(4.0, near).play(&["0 Issue a t @h"]).orders("a").ends_with("succeeded")
        );
    }
}

#[test]
fn a_building_never_moves_and_frees_its_tiles_when_it_goes() {
    for fields in ["blocks: true, footprint: (1, 1)", r#"blocks: true, attributes: {"speed": 0}"#] {
        let gate =
            include_str!("fixture/actors/trooper.ron").replacen('(', &format!("({fields},"), 1);
        let project = solid()
            .with("actors/gate", &gate)
            .ground(&DOOR)
            .actors(&["a trooper 0,2", "g gate 4,2"]);
        let script =
            ["0 Issue g walk 9,2", "0 Issue a walk 9,2", "9 Remove g", "9 Issue a walk 9,2"];
        let trace = positions(&project.lasting(11.0), &script);
        assert_eq!(path_of(&trace, "g").len(), 1);
        assert_eq!(trace.column("ended", "result"), "failed failed succeeded", "{fields}");
    }
}

#[test]
fn a_building_is_only_placed_or_spawned_where_all_of_it_has_room() {
    let spawn = r#"(action: "spawn", with: {"kind": Kind("hall"), "at": Location(3, 0)})"#;
    let project = with_hall(solid(), 0.0)
        .with("commands/raise", &format!("Command(policy: Instant, on_start: [{spawn}])"))
        .ground(&DOOR)
        .actors(&["a trooper 0,4"]);
    let trace = positions(&project, &["0 Place hall 5,0 11,1", "1 Issue a raise"]);
    assert_eq!(trace.column("moved", "actor"), "a hall 5,0 hall 8,0 hall #1");
    assert_eq!(path_of(&trace, "hall #1"), [(1.0, 0.0)]);
}

#[test]
fn a_formation_leaves_room_for_wide_bodies() {
    let cast = [r#"a trooper 1,1 squad: "s""#, r#"b trooper 1,4 squad: "s""#];
    let project =
        solid().edit("actors/trooper", "0.4", "0.9").ground(&["............"; 9]).actors(&cast);
    let apart = r#"Compare(Distance(Actor("a"), Actor("b")), Equal, Number(2))"#;
    project.holds(4.0, apart).play(&["0 Issue s walk 9,3"]);
}

#[test]
fn a_body_or_a_footprint_that_cannot_be_is_an_error_with_a_fix() {
    for (fields, words) in [
        ("body: (radius: 0)", "use 0.05 up to the limit of 16 tiles"),
        ("body: (radius: 1e9)", "the limit of 16 tiles"),
        ("body: (when: Number(1))", "stone.ron:1:"),
        ("body: (radius: 0.4), footprint: (2, 2)", "cannot have both `body` and `footprint`"),
        ("body: (), bodiless: true", "cannot have both `body` and `bodiless`"),
        ("footprint: (0, 2)", "the footprint is 0 by 2"),
        ("footprint: (2, 900)", "the limit of 64 tiles"),
        ("footprint: (2, 1.5)", "whole number"),
        ("footprint: (2, 2), stack: 5", "cannot have a footprint"),
    ] {
        Project::new()
            .with("actors/stone", &format!("ActorKind({fields})"))
            .call("check p")
            .exits(1)
            .says(words);
    }
    let project = with_hall(Project::new(), 0.0).ground(&DOOR).actors(&["h hall 10,1"]);
    project.staged(&[]).call("check p").exits(1).says("reaches off the map");
    let project = with_hall(Project::new(), 0.0).ground(&DOOR).actors(&["h hall 2,2"]);
    project.staged(&[]).call("check p").exits(0).says("overlaps a wall, at 4, 3");
}

#[test]
fn no_speed_and_no_size_hangs_a_tick() {
    for (radius, speed) in [("16", "1e300"), ("0.05", "1e300"), ("16", "1e-300")] {
        let cast = ["a trooper 0,0", "b trooper 0,0", "c trooper 0,0"];
        let project = solid()
            .edit("actors/trooper", "0.4", radius)
            .edit("project", "10.0", speed)
            .actors(&cast);
        project
            .staged(&["0 Issue a walk 9,5", "0 Issue b walk 1,1"])
            .call_capped("run p s")
            .exits(0);
    }
}

#[test]
fn workers_with_bodies_share_a_tunnel() {
    let project = Project::colony()
        .adding("actors/worker", "body: ()")
        .map(&["....#######", "....rrrrrr#", "....#######"])
        .actors(&["u worker 0,0", "v worker 0,1", "w worker 0,2"])
        .lasting(60.0)
        .expects(&["60 Completed mine 6"]);
    project.play(&["0 Designate mine 4,1 9,1"]);
}

#[test]
fn a_building_in_a_corner_still_has_room_for_what_it_spawns() {
    let spawn = r#"(action: "spawn", with: {"kind": Kind("trooper"), "at": Target})"#;
    let project = with_hall(solid(), 0.0)
        .with(
            "commands/raise",
            &format!("Command(target: Actor, policy: Instant, on_start: [{spawn}])"),
        )
        .ground(&DOOR)
        .actors(&["a trooper 9,4", "h hall 0,0"]);
    assert_eq!(path_of(&positions(&project, &["0 Issue a raise @h"]), "trooper #1"), [(0.0, 2.0)]);
}

#[test]
fn a_body_that_appears_on_an_enemy_is_the_one_to_move() {
    let cast = [
        r#"a trooper 3,3 team: "Red""#,
        r#"b trooper 3.1,3 team: "Blue", attributes: {"health": 0}"#,
    ];
    let trace = positions(&solid().actors(&cast), &["1 SetAttribute b health 3"]);
    assert_eq!(path_of(&trace, "a").len(), 1);
    assert!(path_of(&trace, "b").last().unwrap().0 >= 3.72);
}

#[test]
fn a_unit_that_blocks_does_so_only_while_it_has_its_body() {
    let fallen = r#"b trooper 4,2 attributes: {"speed": 0}"#;
    let project = solid()
        .adding("actors/trooper", "blocks: true")
        .ground(&DOOR)
        .actors(&["a trooper 0,2", fallen]);
    let trace = project.play(&[
        "0.5 Issue a walk 9,2",
        "2 SetAttribute b health 0",
        "2.5 Issue a walk 9,2",
    ]);
    assert_eq!(trace.column("ended", "result"), "failed succeeded");
}

#[test]
fn a_wide_worker_is_given_no_task_behind_a_narrow_gap() {
    let project = Project::colony()
        .adding("actors/worker", "body: (radius: 0.8)")
        .map(&["....#....", "........r", "....#...."])
        .actors(&["w worker 1,1"]);
    assert_eq!(project.play(&["1 Designate mine 8,1"]).work(), "");
}

#[test]
fn a_body_that_has_walked_up_to_a_giant_or_a_building_touches_it() {
    let touch = r#"Touches(Actor("h"), Actor("a"))"#;
    for kind in ["hall", "giant"] {
        with_hall(solid(), 0.0)
            .with("actors/giant", "ActorKind(body: (radius: 1.5))")
            .ground(&["............"; 7])
            .actors(&["a trooper 0,0", &format!("h {kind} 7,3")])
            .holds(0.3, &format!("Not({touch})"))
            .holds(4.0, touch)
            .play(&["0 Issue a t @h"]);
    }
}
