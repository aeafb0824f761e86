//! Factors, aging, distances over changing ground, and what measuring costs.

use crate::support::Project;

#[test]
fn a_factor_multiplies_the_weight_under_its_own_name_and_zero_is_never() {
    let factors =
        r#"factors: {"skill": Attribute(Unit, "skill"), "size": Attribute(Target, "effort")}"#;
    let trace = Project::colony()
        .adding("tasks/chore", factors)
        .actors(&[
            r#"w worker 0,0 attributes: {"skill": 3}"#,
            r#"v worker 20,1 attributes: {"skill": 0}"#,
            "small post 1,0",
            r#"big post 20,0 attributes: {"effort": 4}"#,
        ])
        .expects(&["0 Cannot v chore small Never"])
        .play(&["0 Post small chore", "0 Post big chore"]);
    let weight = &trace.events("claimed")[0]["weight"];
    assert_eq!(weight["factors"], serde_json::json!({"skill": 3.0, "size": 4.0}));
    assert_eq!(weight["total"], 30.0);
    assert_eq!(trace.work(), "w chore big, w done, w chore small, w done");
}

#[test]
fn aging_grows_with_the_wait_and_has_its_own_column() {
    let trace = Project::colony()
        .adding("tasks/chore", "aging: 0.5")
        .actors(&["w worker 0,0", "x post 20,0"])
        .play(&["0 Issue w stand", "1 Post x chore", "5 Cancel w"]);
    let weight = &trace.events("claimed")[0]["weight"];
    assert_eq!([&weight["aging"], &weight["total"]], [3.0, 7.5]);
}

#[test]
fn dear_ground_counts_for_more_and_is_walked_around() {
    let distance = |rows: &[&str]| {
        let colony = Project::colony().map(rows).actors(&["w worker 0,0", "x post 4,0"]);
        colony.play(&["0 Post x chore"]).column("claimed", "distance")
    };
    assert_eq!(distance(&[".~~~."]), "16.0");
    assert_eq!(distance(&[".~~~.", ".###.", "....."]), "8.0");
}

#[test]
fn mining_opens_a_way_and_leaves_stone() {
    let trace = Project::colony()
        .map(&["..rr.."])
        .actors(&["w worker 0,0", "x post 5,0"])
        .expects(&["0 Cannot w chore x Unreachable", "20 Stock Stone 6"])
        .play(&["0 Post x chore", "0 Designate mine 0,0 5,0"]);
    assert_eq!(trace.column("completed", "object"), "rock 2,0 rock 3,0 x");
}

#[test]
fn a_new_wall_lengthens_the_way() {
    let trace = Project::colony()
        .map(&[".....", ".###.", "....."])
        .actors(&["w worker 1,0", "site wall_plan 2,0", "s stone @site", "x post 4,0"])
        .play(&["5 Post x chore"]);
    assert_eq!(trace.column("claimed", "distance"), "1.0 9.0");
}

#[test]
fn an_object_that_is_carried_is_weighed_where_it_is_now() {
    let trace = Project::colony()
        .setting("refresh_seconds: 100")
        .actors(&["w worker 0,0", "v worker 39,0", "s stone @v", "x post 15,0"])
        .play(&[
            "0 Issue w stand",
            "0 Issue v walk 3,0",
            "0 Append v stand",
            "1 Post x chore",
            "1 Post s chore",
            "5 Cancel w",
        ]);
    assert_eq!(trace.column("claimed", "object"), "s x");
}

#[test]
fn a_worker_floods_once_for_a_choice_and_no_further_than_it_must() {
    let colony =
        Project::colony().lasting(0.9).actors(&["w worker 0,0", "x post 2,0", "y post 39,0"]);
    let (floods, tiles) = colony.floods(&["0 Post x chore", "0 Post y chore", "0.5 Weigh y 9"]);
    assert_eq!(floods, 1);
    assert!(tiles < 30, "{tiles} of 200 tiles");
}

#[test]
fn the_budget_spreads_floods_over_ticks() {
    let ticks = |budget: &str| {
        let pairs =
            (0..4).flat_map(|i| [format!("w{i} worker 0,{i}"), format!("x{i} post 30,{i}")]);
        let cast: Vec<String> = pairs.collect();
        let colony = Project::colony()
            .setting(budget)
            .actors(&Vec::from_iter(cast.iter().map(String::as_str)));
        colony.play(&["0 Designate chore 30,0 30,3"]).column("claimed", "tick")
    };
    assert_eq!(ticks("flood_budget: 1000000"), "0 0 0 0");
    assert_eq!(ticks("flood_budget: 1"), "0 1 2 3");
}

#[test]
fn a_spent_budget_does_not_give_a_task_to_the_worse_placed() {
    let colony = Project::colony()
        .setting("flood_budget: 1")
        .map(&["..........", "#########.", ".........."])
        .actors(&["near_but_walled_off worker 0,0", "w worker 8,2", "x post 0,2"]);
    assert_eq!(colony.play(&["0 Post x chore"]).work(), "w chore x, w done");
}

#[test]
fn a_crowd_that_wants_the_same_tasks_floods_a_few_times_each() {
    let pairs = (0..40).flat_map(|i| {
        [format!("w{i} worker {},{}", i / 5, i % 5), format!("x{i} post {},{}", 39 - i / 5, i % 5)]
    });
    let cast: Vec<String> = pairs.collect();
    let colony = Project::colony().actors(&Vec::from_iter(cast.iter().map(String::as_str)));
    let script = ["0 Designate chore 32,0 39,4"];
    assert_eq!(colony.play(&script).column("claimed", "tick"), ["0"; 40].join(" "));
    let (floods, _) = colony.lasting(0.0).floods(&script);
    assert!(floods <= 3 * 40, "{floods}");
}

#[test]
fn of_tasks_that_fall_due_together_the_heaviest_is_taken() {
    let worn = r#"While(Compare(Attribute(Target, "hunger"), AtLeast, Number(40)))"#;
    // Whichever object is looked at first, the near one wins.
    for objects in
        [["near stove 3,0", "far stove 30,0"], ["far stove 30,0", "near stove 3,0"]].map(Vec::from)
    {
        let trace = Project::colony()
            .adding("actors/stove", r#"drifts: [(attribute: "hunger", per_second: 20, until: 90)]"#)
            .with(
                "tasks/cook",
                &format!(r#"TaskType(command: "toil", objects: "Object.Stove", posted: {worn})"#),
            )
            .actors(&[vec!["w worker 0,0"], objects].concat())
            .lasting(3.5)
            .play(&[]);
        assert_eq!(trace.events("claimed")[0]["object"], "near");
    }
}
