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
fn a_walk_with_no_way_fails_at_once() {
    let project = Project::new().actors(&["a trooper 0,0", "rock boulder 2,0"]);
    for goal in ["11,6", "0,4", "2,0"] {
        let trace = project.play(&[&format!("0 Issue a walk {goal}")]);
        assert_eq!(trace.orders("a"), "0: walk started, walk failed");
    }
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

#[test]
fn fleeing_ends_far_enough_away_or_cornered() {
    let project = doing("flee", r#""from": Target, "distance": Number(7)"#);
    let trace = project.play(&["0 Issue b t @a", "2 Issue a walk 0,3"]);
    assert!(trace.orders("b").ends_with("t succeeded"));
    assert!(project.play(&["0 Issue a t @b"]).orders("a").ends_with("t failed"));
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
