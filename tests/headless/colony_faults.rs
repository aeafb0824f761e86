//! Faults that were reported in shipped colony games.

use crate::support::Project;

/// A room of two tiles, whose door is at 6,1.
const ROOM: [&str; 3] = ["......###", "........#", "......###"];
/// A corridor from 6,1 to its dead end at 9,1.
const DEAD_END: [&str; 3] = ["......#####", "..........#", "......#####"];

#[test]
fn a_task_with_unreachable_material_waits_until_a_way_opens() {
    for colony in Project::colonies() {
        let trace = colony
            .map(&["......#.", "......#."])
            .actors(&["w worker 0,0", "site wall_plan 0,1", "s stone 7,0"])
            .expects(&["4 Cannot w supply site NoMaterial", "4 Cannot w build site Unsupplied"])
            .play(&["5 SetWall 6,0 false"]);
        assert_eq!(trace.work(), "w supply site, w done, w build site, w done");
        assert_eq!(trace.events("claimed")[0]["tick"], 50);
    }
}

#[test]
fn with_no_new_input_hauling_stops() {
    for colony in Project::colonies() {
        // The site gets too few to be built, and the heavier shelf has room for the other's load.
        let trace = colony
            .setting("haul: Always")
            .actors(&[
                "w worker 0,0",
                "low shelf 2,0 weight: 1",
                "high shelf 6,0 weight: 9",
                "site hut_plan 4,3",
                "kept stone @low count: 3",
                "stored wood @low count: 3",
                "loose wood 4,0 count: 2",
            ])
            .expects(&["20 Held site 3", "20 Held low 3", "20 Held high 2", "20 Posted haul 0"])
            .play(&[]);
        assert_eq!(trace.events("claimed").len(), 2, "{}", trace.work());
    }
}

#[test]
fn moving_one_worker_does_not_cancel_the_job_of_another() {
    for colony in Project::colonies() {
        let trace = colony
            .actors(&["w worker 10,0", "v worker 0,0", "s stone 20,0", "site wall_plan 30,0"])
            .play(&["0.1 Issue v walk 3,3", "0.8 Issue v walk 9,4", "1.6 Issue v walk 0,0"]);
        assert_eq!(trace.work(), "w supply site, w done, w build site, w done");
    }
}

#[test]
fn with_aging_steady_demand_does_not_starve_a_request() {
    let starved = |aging: &str| {
        let trace = Project::colony()
            .with(
                "tasks/tend",
                r#"TaskType(weight: 3, command: "toil", objects: "Object.Air", posted: While(Always))"#,
            )
            .adding("tasks/chore", aging)
            .actors(&["w worker 0,0", "busy vent 1,0", "x post 9,0"])
            .play(&["0 Post x chore"]);
        !trace.column("completed", "task").contains("chore")
    };
    assert!(starved("aging: 0"));
    assert!(!starved("aging: 0.5"));
}

#[test]
fn an_alert_beats_any_weight_at_any_distance() {
    let colony = Project::colony().actors(&[
        "w worker 0,0",
        "near post 1,0 weight: 1e300",
        "dying post 39,4 weight: 1e-300",
    ]);
    let work =
        |alert: &str| colony.play(&["0 Post near chore", "0 Post dying chore", alert]).work();
    assert_eq!(work("0 Alert dying true"), "w chore dying, w done, w chore near, w done");
    assert_eq!(
        work("0.5 Alert dying true"),
        "w chore near, w interrupted, w chore dying, w done, w chore near, w done"
    );
}

#[test]
fn two_workers_do_not_take_one_repair() {
    let trace = Project::colony()
        .actors(&["w worker 0,0", "v worker 10,0", "x post 5,0"])
        .expects(&["1 Cannot v chore x Taken"])
        .play(&["0 Post x chore"]);
    assert_eq!(trace.work(), "w chore x, w done");
}

#[test]
fn haulers_do_not_overbook_a_store() {
    let trace = Project::colony()
        .setting("haul: Always")
        .actors(&[
            "u worker 0,0",
            "v worker 0,2",
            "w worker 0,4",
            "a stone 2,0 count: 5",
            "b stone 2,2 count: 5",
            "c stone 2,4 count: 5",
            "store shelf 20,2",
            "old wood @store count: 2",
        ])
        .expects(&["0.5 Cannot w haul c NoRoom", "20 Held store 10", "20 Stock Stone 15"])
        .play(&[]);
    assert!(["5 3", "3 5"].contains(&&*trace.column("picked_up", "count")));
    assert!(trace.events("released").is_empty());
}

#[test]
fn suppliers_do_not_overbook_a_site() {
    for colony in Project::colonies() {
        let trace = colony
            .edit("tasks/supply", "slots: 2", "slots: 3")
            .actors(&[
                "u worker 0,0",
                "v worker 0,0",
                "w worker 0,0",
                "s stone 3,0 count: 20",
                "site hut_plan 9,0",
            ])
            .expects(&["20 Stock Stone 12", "20 Completed build 1"])
            .play(&[]);
        assert_eq!(trace.column("picked_up", "count"), "5 3");
    }
}

#[test]
fn a_way_that_closes_in_mid_haul_cancels_once_and_loses_nothing() {
    let [at_pickup, per_source] = Project::colonies();
    for (colony, goal) in
        [(at_pickup, "hut_plan"), (per_source, "hut_plan"), (Project::colony(), "shelf")]
    {
        let trace = colony
            .setting("haul: Always")
            .map(&[&".".repeat(30)])
            .actors(&["w worker 0,0", "s stone 1,0 count: 7", &format!("goal {goal} 29,0")])
            .expects(&["0.9 Held w 5", "20 Held w 0", "20 Stock Stone 7"])
            .play(&["1 SetWall 25,0 true"]);
        assert_eq!(trace.column("released", "why"), "failed");
        assert_eq!(trace.events("claimed").len(), 1);
    }
}

#[test]
fn a_job_that_is_aborted_at_any_phase_leaves_the_workshop_free() {
    for colony in Project::colonies() {
        // The second worker comes on shift later, and needs the one slot and all of the wood.
        let colony = colony
            .edit("tasks/supply", "slots: 2", "slots: 1")
            .edit("tasks/cook", "Number(2)", "Number(1)")
            .lasting(8.0)
            .actors(&[
                "w worker 0,0",
                r#"v worker 0,4 preferences: {"supply": 0, "cook": 0}"#,
                "logs wood 4,0 count: 2",
                "stove stove 9,0",
            ])
            .expects(&["8 Stock Meal 1", "8 Stock Wood 0"]);
        let mut aborted = Vec::new();
        for seconds in [0.1, 0.3, 0.5, 0.7, 0.9, 1.1, 1.5] {
            for abort in ["Remove w", "Issue w stand", "Withdraw stove"] {
                let abort = format!("{seconds} {abort}");
                let trace = colony.play(&[&abort, "3 Prefer v supply 1", "3 Prefer v cook 1"]);
                aborted.push(trace.column("released", "task"));
            }
        }
        assert!(["supply", "cook"].iter().all(|task| aborted.iter().any(|it| it == task)));
    }
}

#[test]
fn two_sites_that_each_have_a_stone_lying_on_them_are_both_built() {
    for colony in Project::colonies() {
        colony
            .actors(&[
                "w worker 4,0",
                "v worker 9,0",
                "a wall_plan 5,2",
                "b wall_plan 8,2",
                "on_a stone 5,2",
                "on_b stone 8,2",
            ])
            .expects(&["20 Completed build 2", "20 Stock Stone 0"])
            .play(&["0 DoNow w supply b", "0 DoNow v supply a"]);
    }
}

#[test]
fn a_wall_does_not_bury_the_stone_that_another_site_needs() {
    for colony in Project::colonies() {
        colony
            .map(&DEAD_END)
            .actors(&[
                "w worker 8,1",
                "a wall_plan 9,1 weight: 9",
                "held stone @a",
                "on_a stone 9,1",
                "b wall_plan 0,0 weight: 1",
            ])
            .expects(&["20 Completed build 2"])
            .play(&[]);
    }
}

#[test]
fn a_builder_steps_out_before_it_closes_a_room() {
    for colony in Project::colonies() {
        let trace = colony
            .map(&ROOM)
            .actors(&["w worker 7,1", "door wall_plan 6,1", "s stone 7,1", "x post 0,0"])
            .play(&["10 Post x chore"]);
        assert_eq!(trace.column("completed", "task"), "supply build chore");
    }
}

#[test]
fn a_wall_waits_for_another_worker_who_steps_out_once_it_is_idle() {
    for colony in Project::colonies() {
        let trace = colony
            .map(&ROOM)
            .actors(&[
                r#"w worker 0,0 preferences: {"chore": 0}"#,
                r#"v worker 7,1 preferences: {"build": 0, "supply": 0}"#,
                "door wall_plan 6,1",
                "s stone 1,0",
                "x post 0,2",
            ])
            .expects(&["4 Cannot w build door WouldEnclose", "4 Completed build 0"])
            .play(&["0 Issue v stand", "5 Cancel v", "15 Post x chore"]);
        assert_eq!(trace.column("completed", "task"), "supply build chore");
    }
}

#[test]
fn a_dead_end_corridor_is_completed() {
    for workers in [1, 3] {
        for colony in Project::colonies() {
            let cast = ["s stone 1,1 count: 9", "u worker 0,0", "v worker 0,1", "w worker 0,2"];
            let trace = colony
                .map(&DEAD_END)
                .lasting(40.0)
                .actors(&cast[..=workers])
                .expects(&["40 Stock Stone 5"])
                .play(&["0 Place wall_plan 6,1 9,1"]);
            let built = trace.events("completed").into_iter().filter(|it| it["task"] == "build");
            assert_eq!(
                Vec::from_iter(built.map(|line| &line["object"])),
                ["wall_plan 9,1", "wall_plan 8,1", "wall_plan 7,1", "wall_plan 6,1"]
            );
        }
    }
}

#[test]
fn a_solid_block_of_walls_is_completed_around_its_builders() {
    for colony in Project::colonies() {
        let trace = colony
            .map(&["........."; 9])
            .lasting(60.0)
            .actors(&["u worker 4,4", "v worker 3,3", "w worker 5,5", "s stone 4,4 count: 16"])
            .expects(&["60 Completed build 16"])
            .play(&[
                "0 Place wall_plan 2,2 5,5",
                "55 Issue u walk 0,0",
                "55 Issue v walk 0,0",
                "55 Issue w walk 0,0",
            ]);
        assert!(trace.column("ended", "result").ends_with("succeeded succeeded succeeded"));
    }
}

#[test]
fn unreachable_tasks_cost_no_search() {
    for colony in Project::colonies() {
        let colony = colony.setting("haul: Always").map(&["......#..", "......#.."]).actors(&[
            r#"w worker 0,0 attributes: {"oxygen": 0, "hunger": 99}"#,
            "store shelf 1,1",
            "site hut_plan 2,1",
            "s stone 7,0",
            "air vent 7,1",
            "food meal 8,0",
            "x post 8,1",
        ]);
        assert_eq!(colony.floods(&["0 Post x chore", "5 Alert x true"]), (0, 0));
        assert_ne!(colony.floods(&["19 SetWall 6,0 false"]), (0, 0));
    }
}
