//! A free worker takes a task from one that is far worse placed.

use crate::support::Project;

/// `w` sets out from 39 tiles away, and `v` comes free at a given time and place.
fn race(colony: Project, v_at: &str, seconds: f64) -> String {
    let colony = colony.actors(&["w worker 0,0", &format!("v worker {v_at}"), "x post 39,0"]);
    colony.play(&["0 Issue v stand", "0 Post x chore", &format!("{seconds} Cancel v")]).work()
}

const KEPT: &str = "w chore x, w done";
const TAKEN: &str = "w chore x, w taken_over, v chore x, v done";

#[test]
fn it_takes_the_margin() {
    // With 36 tiles left, the holder's weight is half of what it is from 8 tiles away.
    assert_eq!(race(Project::colony(), "32,0", 0.3), TAKEN);
    assert_eq!(race(Project::colony(), "30,0", 0.3), KEPT);
    assert_eq!(race(Project::colony().setting("takeover_margin: 1.5"), "30,0", 0.3), TAKEN);
    assert_eq!(race(Project::colony().setting("takeover_margin: None"), "38,0", 0.3), KEPT);
}

#[test]
fn the_holder_is_weighed_by_what_is_left_of_its_route() {
    assert_eq!(race(Project::colony(), "38,0", 1.0), TAKEN);
    assert_eq!(race(Project::colony(), "38,0", 2.5), KEPT);
}

#[test]
fn work_that_has_begun_is_not_taken_over() {
    let colony = Project::colony().actors(&[
        "w worker 0,0",
        r#"v worker 9,1 preferences: {"chore": 100}"#,
        r#"x post 9,0 attributes: {"effort": 5}"#,
    ]);
    let work = |cancel: &str| colony.play(&["0 Issue v stand", "0 Post x chore", cancel]).work();
    assert_eq!(work("0.3 Cancel v"), TAKEN);
    assert_eq!(work("2 Cancel v"), KEPT);
}

#[test]
fn a_load_that_is_carried_is_not_taken_over() {
    for colony in Project::colonies() {
        let colony = colony.actors(&[
            "w worker 0,0",
            r#"v worker 9,1 preferences: {"supply": 100, "build": 0}"#,
            "s stone 9,0 count: 2",
            "site wall_plan 39,0",
        ]);
        let carrier =
            |cancel: &str| colony.play(&["0 Issue v stand", cancel]).column("picked_up", "actor");
        assert_eq!(carrier("0.3 Cancel v"), "v");
        assert_eq!(carrier("2 Cancel v"), "w");
    }
}

#[test]
fn workers_do_not_swap_a_task_back_and_forth() {
    // Each walks away from the task first, so the other soon looks far better placed.
    let detour = r#"(name: "Detour", transitions: [(on: Succeeded, to: Next)],
        actions: [(action: "move_to", with: {"to": Location(39, 0)})]), (name: "Walk""#;
    let trace = Project::colony()
        .setting("takeover_margin: 1.1")
        .edit("trees/toil", r#"(name: "Walk""#, detour)
        .actors(&["w worker 1,0", "v worker 2,0", "x post 0,0"])
        .play(&["0 Post x chore"]);
    assert_eq!(trace.work(), TAKEN);
}

#[test]
fn a_direct_order_is_not_taken_over() {
    let colony = Project::colony().actors(&["w worker 0,0", "v worker 38,0", "x post 39,0"]);
    assert_eq!(colony.play(&["0 DoNow w chore x"]).work(), KEPT);
}

#[test]
fn being_told_to_do_ones_own_task_makes_it_a_direct_order() {
    let colony = Project::colony().actors(&["w worker 0,0", "v worker 38,0", "x post 39,0"]);
    let script = ["0 Issue v stand", "0 Post x chore", "0.1 Issue w toil @x", "0.3 Cancel v"];
    assert_eq!(colony.play(&script).work(), KEPT);
}

#[test]
fn an_alert_calls_a_near_worker_from_its_chore_to_relieve_a_far_holder() {
    let colony = Project::colony().actors(&[
        "w worker 0,0",
        "v worker 37,0",
        "x post 39,0",
        r#"y post 37,1 attributes: {"effort": 3}"#,
    ]);
    let work = colony.play(&["0 Post y chore", "0.1 Post x chore", "0.3 Alert x true"]).work();
    assert!(
        work.starts_with("v chore y, w chore x, w taken_over, v interrupted, v chore x"),
        "{work}"
    );
}
