//! Parallel tasks, and alerts.

use crate::support::Project;

/// Three workers in a row, each beside a long chore, and `x` at the far end.
fn crew(colony: Project) -> Project {
    colony.adding("actors/post", r#"attributes: {"effort": 4}"#).actors(&[
        "u worker 0,0",
        "v worker 10,0",
        "w worker 20,0",
        "a post 0,1",
        "b post 10,1",
        "c post 20,1",
        "x hut 30,0",
    ])
}

fn answered(colony: &Project, more: &[&str]) -> String {
    let alarm = ["0 Designate chore 0,1 20,1", "1 Post x chore", "1 Alert x true"];
    let trace = colony.play(&[&alarm, more].concat());
    let claims = trace.events("claimed").into_iter().filter(|line| line["urgency"] == "alert");
    let claims =
        claims.map(|line| format!("{} at {}", line["unit"].as_str().unwrap(), line["tick"]));
    claims.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_parallel_task_takes_as_many_as_it_has_slots_and_their_work_adds_up() {
    let finished_at = |slots: &str| {
        let trace = Project::colony()
            .adding("tasks/chore", slots)
            .actors(&[
                "u worker 0,0",
                "v worker 2,0",
                "w worker 1,1",
                r#"x post 1,0 attributes: {"effort": 6}"#,
            ])
            .expects(&["20 Completed chore 1", "20 Posted chore 0"])
            .play(&["0 Post x chore"]);
        let tick = trace.events("completed")[0]["tick"].as_u64().unwrap();
        (trace.events("claimed").len(), (tick + 5) / 10)
    };
    assert_eq!(["slots: 1", "slots: 2", "slots: 9"].map(finished_at), [(1, 6), (2, 3), (3, 2)]);
}

#[test]
fn one_still_on_its_way_is_released_when_another_finishes() {
    let trace = Project::colony()
        .adding("tasks/chore", "slots: 2")
        .actors(&["w worker 0,0", "v worker 39,0", "x post 1,0"])
        .play(&["0 Post x chore"]);
    assert_eq!(trace.work(), "w chore x, v chore x, w done, v finished_by_another");
}

#[test]
fn every_holder_succeeds_when_the_goal_of_a_shared_task_is_met() {
    let strike = r#"(action: "change_attribute", with: {"actor": Target, "attribute": Text("effort"), "by": Number(-1)})"#;
    let is_done = r#"Compare(Attribute(Target, "effort"), AtMost, Number(0))"#;
    // The board may notice the end before the orders do, or after them.
    for (slots, tenths) in [1, 2].into_iter().flat_map(|slots| (3..13).map(move |it| (slots, it))) {
        let seconds = f64::from(tenths) / 10.0;
        let wait = format!(r#"(action: "wait", with: {{"seconds": Number({seconds})}})"#);
        let posted = format!(r#"objects: "Object.Air", posted: While(Not({is_done}))"#);
        let trace = Project::colony()
            .with_calls(&[&wait, strike, &wait])
            .edit("actors/worker", "[StateTree", "[BehaviorTree, StateTree")
            .adding("actors/post", r#"tags: ["Object.Air"]"#)
            .adding("commands/t", &format!("target: Actor, succeeds_when: {is_done}"))
            .with("tasks/chore", &format!(r#"TaskType(command: "t", slots: {slots}, {posted})"#))
            .actors(&["v worker 0,0", "w worker 9,0", "x post 4,0"])
            .lasting(3.0)
            .play(&[]);
        let results = trace.events("ended").into_iter().map(|it| it["result"].as_str().unwrap());
        assert_eq!(Vec::from_iter(results), vec!["succeeded"; slots], "{seconds}");
        assert_eq!(trace.events("completed").len(), 1, "{seconds}");
    }
}

#[test]
fn an_alert_at_once_interrupts_the_best_placed_as_many_as_it_takes() {
    assert_eq!(answered(&crew(Project::colony()), &[]), "w at 10");
    let rescue = Project::colony()
        .with("tasks/rescue", r#"TaskType(command: "toil", slots: 2, alert: true)"#);
    let trace = crew(rescue).play(&["0 Designate chore 0,1 20,1", "1 Post x rescue"]);
    assert!(trace.claims().contains("10: w released c, w claimed x, v released b, v claimed x;"));
    assert!(!trace.work().contains("u rescue"));
}

#[test]
fn an_alert_overrides_neither_never_nor_a_direct_order() {
    let colony = crew(Project::colony());
    assert_eq!(answered(&colony, &["0.5 Prefer w chore 0"]), "v at 10");
    assert_eq!(answered(&colony, &["0.5 Issue w stand"]), "v at 10");
    assert_eq!(answered(&colony, &["0.5 DoNow w chore c", "0.5 Append v walk 0,0"]), "u at 10");
}

#[test]
fn an_alert_measures_a_worker_in_a_wall_as_the_worker_would() {
    let colony = Project::colony().actors(&["w worker 0,0", "x post 5,0"]);
    for alert in ["0 Alert x false", "0 Alert x true"] {
        let trace = colony.play(&["0 SetWall 0,0 true", "0 Post x chore", alert]);
        assert_eq!(trace.column("claimed", "distance"), "5.0");
    }
}

#[test]
fn an_alert_is_answered_anew_when_its_worker_is_lost() {
    assert_eq!(answered(&crew(Project::colony()), &["1.5 Remove w"]), "w at 10, v at 15");
}

#[test]
fn an_alert_ends_with_its_work() {
    assert_eq!(answered(&crew(Project::colony()), &["15 Post x chore"]), "w at 10");
}

#[test]
fn an_alert_on_a_site_covers_its_supply_and_its_building() {
    for colony in Project::colonies() {
        let trace = colony
            .actors(&["w worker 0,0", "x post 0,1 weight: 9", "s stone 5,0", "site wall_plan 9,0"])
            .play(&["0 Post x chore", "0.5 Alert site true"]);
        assert_eq!(trace.column("completed", "task"), "supply build chore");
    }
}

#[test]
fn a_claim_is_as_urgent_as_its_task_is_now() {
    let colony = Project::colony().adding("tasks/chore", "slots: 2").actors(&[
        "w worker 0,0",
        r#"x post 1,0 attributes: {"effort": 3}"#,
        "y post 30,0",
    ]);
    let work = |script: &[&str]| {
        colony.play(&[&["0 Post x chore", "0.5 Post y chore"], script].concat()).work()
    };
    assert!(work(&["1 Alert x true", "1.5 Alert y true"]).starts_with("w chore x, w done"));
    assert!(
        work(&["0 Alert x true", "1 Alert x false", "1.5 Alert y true"])
            .starts_with("w chore x, w interrupted")
    );
}
