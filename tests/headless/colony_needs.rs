//! Personal tasks, and the drift that leads to them.

use crate::support::Project;

const HUNGER: &str = r#"drifts: [(attribute: "hunger", per_second: 20, until: 90)]"#;

#[test]
fn an_attribute_drifts_to_its_end_while_its_condition_holds() {
    let drift = r#"drifts: [(attribute: "oxygen", per_second: -10, until: 55,
        when: Not(HasTag(Unit, "Stunned")))]"#;
    Project::colony()
        .adding("actors/worker", drift)
        .actors(&["w worker 0,0"])
        .has(1.0, "w", "oxygen", 90.0)
        .has(3.0, "w", "oxygen", 80.0)
        .has(20.0, "w", "oxygen", 55.0)
        .play(&["2 AddTag w Stunned", "4 RemoveTag w Stunned"]);
}

#[test]
fn a_need_is_met_from_its_threshold_on_and_again_when_it_returns() {
    let trace = Project::colony()
        .adding("actors/worker", HUNGER)
        .lasting(9.0)
        .actors(&["w worker 0,0", "food meal 1,0 count: 9"])
        .expects(&["3 Cannot w eat food NotNeeded", "9 Stock Meal 7", "9 Completed eat 2"])
        .play(&[]);
    assert_eq!(trace.events("claimed")[0]["tick"], 35);
}

#[test]
fn only_the_one_in_need_goes_and_to_the_nearest_by_path() {
    let trace = Project::colony()
        .map(&["..#.....", "..#.....", "..#.....", "........"])
        .actors(&[
            r#"w worker 3,0 attributes: {"oxygen": 20}"#,
            "v worker 7,1",
            "behind vent 1,0",
            "open vent 7,0",
        ])
        .play(&[]);
    assert_eq!(trace.work(), "w breathe open, w done");
}

#[test]
fn two_do_not_go_for_the_last_meal() {
    let hungry = |name: &str| format!(r#"{name} attributes: {{"hunger": 80}}"#);
    let trace = Project::colony()
        .actors(&[&hungry("w worker 0,0"), &hungry("v worker 5,0"), "food meal 9,0"])
        .expects(&["0.1 Cannot w eat food Taken", "20 Stock Meal 0"])
        .play(&[]);
    assert_eq!(trace.work(), "v eat food, v done");
}

#[test]
fn a_need_waits_for_the_task_in_hand_unless_it_is_vital() {
    let colony = Project::colony().actors(&["w worker 0,0", "x post 9,0", "air vent 0,4"]);
    let work = |oxygen: &str| {
        colony.play(&["0 Post x chore", &format!("0.5 SetAttribute w oxygen {oxygen}")]).work()
    };
    assert_eq!(work("11"), "w chore x, w done, w breathe air, w done");
    assert_eq!(work("10"), "w chore x, w interrupted, w breathe air, w done, w chore x, w done");
}

#[test]
fn a_vital_need_outranks_an_alert_but_not_a_direct_order() {
    let colony = Project::colony().actors(&["w worker 0,0", "x post 9,0", "air vent 0,4"]);
    let choking = "0.5 SetAttribute w oxygen 0";
    assert_eq!(
        colony.play(&["0 Post x chore", "0 Alert x true", choking]).work(),
        "w chore x, w interrupted, w breathe air, w done, w chore x, w done"
    );
    assert_eq!(
        colony.play(&["0 DoNow w chore x", choking]).work(),
        "w chore x, w done, w breathe air, w done"
    );
}

#[test]
fn a_need_that_turns_vital_does_not_interrupt_itself() {
    let colony = Project::colony().actors(&["w worker 0,0", "air vent 20,0"]);
    let work = colony.play(&["0 SetAttribute w oxygen 20", "0.5 SetAttribute w oxygen 5"]).work();
    assert_eq!(work, "w breathe air, w done");
}

/// Air is vital from the start, and its task takes ten seconds. Hunger is vital after one.
fn two_vital_needs(hunger_weight: u32, starves: bool) -> String {
    let harm = r#"(attribute: "health", per_second: -1, until: 0, when: Compare(Attribute(Unit, "hunger"), AtLeast, Number(90)))"#;
    let drifts = format!(
        r#"drifts: [(attribute: "hunger", per_second: 10, until: 90), {}]"#,
        if starves { harm } else { "" }
    );
    Project::colony()
        .edit("project", r#""speed""#, r#""health": 100, "speed""#)
        .adding("actors/worker", &drifts)
        .edit("tasks/eat", "threshold: 70", "threshold: 70, vital_at: 80")
        .edit("tasks/eat", "weight: 4", &format!("weight: {hunger_weight}"))
        .edit("tasks/breathe", r#"command: "breathe""#, r#"command: "toil""#)
        .lasting(6.0)
        .actors(&[
            r#"w worker 0,0 attributes: {"oxygen": 5, "hunger": 70}"#,
            r#"air vent 1,0 attributes: {"effort": 10}"#,
            "food meal 3,0 count: 9",
        ])
        .play(&[])
        .work()
}

#[test]
fn the_need_that_comes_first_interrupts_another_vital_one_once() {
    let interrupted = "w breathe air, w interrupted, w eat food, w done, w breathe air";
    assert_eq!(two_vital_needs(9, false), interrupted);
    // Of two that weigh the same, the one that runs out sooner.
    assert_eq!(two_vital_needs(4, false), interrupted);
    assert_eq!(two_vital_needs(1, true), interrupted);
    assert_eq!(two_vital_needs(1, false), "w breathe air");
}

#[test]
fn a_need_that_is_costing_health_through_a_tag_comes_before_a_weightier_one_that_is_not_yet() {
    let rules = r#"tag_rules: [(tag: "Choking", when: Compare(Attribute(Unit, "oxygen"), AtMost, Number(5)))], drifts: [
        (attribute: "health", per_second: -1, until: 0, when: HasTag(Unit, "Choking")),
        (attribute: "health", per_second: -1, until: 0, when: Compare(Attribute(Unit, "hunger"), AtLeast, Number(99))),
    ]"#;
    let colony = Project::colony()
        .edit("project", r#""speed""#, r#""health": 100, "speed""#)
        .edit("tags", "[", r#"[(name: "Choking"),"#)
        .adding("actors/worker", rules)
        .edit("tasks/eat", "threshold: 70", "threshold: 70, vital_at: 80")
        .edit("tasks/eat", "weight: 4", "weight: 90")
        .actors(&[
            r#"w worker 0,0 attributes: {"oxygen": 0, "hunger": 90}"#,
            "air vent 2,0",
            "food meal 15,0 count: 9",
        ]);
    let work = colony.play(&[]).work();
    assert!(work.contains("w breathe air, w done, w eat food"), "{work}");
}
