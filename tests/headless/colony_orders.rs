//! What the player orders and forbids, and why a task cannot be taken.

use crate::support::Project;

#[test]
fn the_board_leaves_a_worker_alone_until_its_orders_are_done() {
    let trace = Project::colony().actors(&["w worker 0,0", "x post 0,1"]).play(&[
        "0 Issue w walk 9,0",
        "0 Append w walk 0,0",
        "0 Post x chore",
    ]);
    assert_eq!(trace.column("started", "command"), "walk walk toil");
    assert_eq!(trace.column("ended", "result"), "succeeded succeeded succeeded");
}

#[test]
fn do_now_replaces_the_task_in_hand_and_overrides_never() {
    let trace = Project::colony()
        .actors(&[r#"w worker 0,0 preferences: {"mine": 0}"#, "x post 9,0", "r rock 5,4"])
        .play(&["0 Post x chore", "0.3 DoNow w mine r"]);
    assert_eq!(trace.work(), "w chore x, w cancelled, w mine r, w done, w chore x, w done");
}

#[test]
fn do_now_takes_a_task_from_its_holder_and_the_work_done_is_kept() {
    let trace = Project::colony()
        .actors(&["w worker 0,0", "v worker 2,1", r#"x post 1,0 attributes: {"effort": 10}"#])
        .expects(&["11 Completed chore 1"])
        .play(&["0 Post x chore", "8 DoNow v chore x"]);
    assert_eq!(trace.work(), "w chore x, w taken_over, v chore x, v done");
}

#[test]
fn a_do_now_that_cannot_be_done_changes_nothing() {
    let trace = Project::colony()
        .map(&["......#."])
        .actors(&["w worker 0,0", "x post 5,0", "sealed post 7,0"])
        .play(&["0 Post x chore", "0.2 DoNow w chore sealed"]);
    assert_eq!(trace.column("ended", "result"), "succeeded");
    assert_eq!(trace.column("denied", "object"), "sealed");
}

#[test]
fn forbidding_or_never_cancels_a_task_until_it_is_lifted() {
    let colony = Project::colony().actors(&["w worker 0,0", "x post 9,0"]);
    let work = |bar: &str, lift: &str| colony.play(&["0 Post x chore", bar, lift]).claims();
    for claims in [
        work("0.3 Forbid x true", "5 Forbid x false"),
        work("0.3 Prefer w chore 0", "5 Prefer w chore 1"),
    ] {
        assert!(
            claims.starts_with("0: w claimed x; 3: w released x; 50: w claimed x;"),
            "{claims}"
        );
    }
}

#[test]
fn a_forbidden_item_or_store_is_not_taken_from() {
    for colony in Project::colonies() {
        let colony = colony.actors(&[
            "w worker 0,0",
            "store shelf 8,0",
            "near stone @store",
            "far stone 20,0",
            "site wall_plan 0,4",
        ]);
        let source = |script: &[&str]| colony.play(script).column("picked_up", "from");
        assert_eq!(source(&[]), "near");
        for forbid in ["0 Forbid near true", "0.2 Forbid near true", "0.2 Forbid store true"] {
            assert_eq!(source(&[forbid]), "far", "{forbid}");
        }
    }
}

#[test]
fn each_obstacle_shows() {
    Project::colony()
        .adding("commands/make", r#"refuses: [(when: Always, says: "No")]"#)
        .map(&["......#."])
        .actors(&[
            r#"w worker 0,0 tags: ["Stunned"], preferences: {"haul": 0}"#,
            "x post 1,0",
            "barred post 2,0",
            "s stone 3,0",
            "r rock 4,0",
            "sealed post 7,0",
        ])
        .expects(&[
            "1 Cannot w chore x Requirements",
            "1 Cannot w chore barred Forbidden",
            "1 Cannot w chore sealed Unreachable",
            "1 Cannot w haul s Never",
            "1 Cannot w mine r Refused",
        ])
        .play(&[
            "0 Designate chore 1,0 7,0",
            "0 Forbid barred true",
            "0 Post s haul",
            "0 Post r mine",
        ]);
}

#[test]
fn after_a_failure_another_worker_tries_first_and_the_wait_is_bounded() {
    let failing = || Project::colony().adding("commands/toil", "fails_when: Always");
    let trace = failing()
        .actors(&["w worker 0,0", "v worker 9,0", "x post 1,0"])
        .expects(&["0.2 Cannot v chore x BackingOff"])
        .play(&["0 Post x chore"]);
    assert!(trace.claims().starts_with("0: w claimed x, w released x; 5: v claimed x"));

    let colony = failing().lasting(65.0).actors(&["w worker 0,0", "x post 1,0"]);
    let ticks = colony.play(&["0 Post x chore"]).column("claimed", "tick");
    assert_eq!(ticks, "0 10 30 70 150 310 470 630");
}

#[test]
fn withdrawing_a_site_leaves_its_materials_on_the_ground() {
    for colony in Project::colonies() {
        colony
            .actors(&["w worker 0,0", "s stone 1,0 count: 9", "site hut_plan 9,0"])
            .expects(&["1.9 Held site 5", "3 Stock Stone 9", "3 Held w 0", "3 Posted supply 0"])
            .play(&["2 Withdraw site"]);
    }
}

#[test]
fn a_task_whose_order_is_ignored_backs_off() {
    let project = Project::colony().edit("tasks/chore", "toil", "idle").lasting(0.5);
    let trace = project.actors(&["w worker 0,0", "x post 1,0"]).play(&["0 Post x chore"]);
    assert_eq!(trace.work(), "w chore x, w rejected");
}
