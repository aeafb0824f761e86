//! Costs, refunds and production. The team `T` pays in `count`, and starts with 120.

use crate::support::Project;

const COST: &str = r#"from: TeamOf(Unit), pays: {"count": Number(50)}"#;
const WAIT: &str = "$wait(1)";
const PRODUCE: &str =
    r#"(action: "produce", with: {"kind": Kind("trooper"), "seconds": Number(1)})"#;

/// The hall `h` has the command `t`, which queues, and makes these calls.
fn hall(cost: &str, calls: &[&str]) -> Project {
    let kind = r#"ActorKind(default_command: "idle", receivers: [BehaviorTree], queue_limit: 3,
        smart: ["rally"], blocks: true, footprint: (2, 2))"#;
    let rally = r#"Command(policy: Instant, target: Location, on_start: [(action: "set_rally")])"#;
    (Project::new().with_calls(calls).with("actors/hall", kind).with("commands/rally", rally))
        .adding("commands/t", &format!("always_queues: true, cost: ({cost})"))
        .adding("actors/trooper", r#"smart: ["walk"]"#)
        .actors(&[r#"h hall 4,1 team: "T""#])
        .scenario_fields(r#"teams: [(name: "T", attributes: {"count": 120})],"#)
}

#[test]
fn an_order_is_paid_for_when_it_is_accepted_and_rejected_if_it_cannot_be() {
    let trace = hall(COST, &[WAIT])
        .has(0.0, "T", "count", 20.0)
        .has(4.0, "T", "count", 20.0)
        .play(&["0 Issue h t"; 3]);
    assert_eq!(
        trace.orders("h"),
        "0: t started, t queued, t rejected cost; 10: t succeeded, t started; 20: t succeeded"
    );
    assert_eq!(trace.events("rejected")[0]["short"][0]["held"], 20.0);
}

#[test]
fn the_queue_limit_counts_the_current_order() {
    let project = hall(&COST.replace("50", "10"), &[WAIT]).has(0.0, "T", "count", 90.0);
    let trace = project.play(&["0 Issue h t"; 4]);
    assert_eq!(
        (trace.column("rejected", "reason"), trace.column("rejected", "limit")),
        ("queue_full".into(), "3".into())
    );
}

#[test]
fn every_end_but_success_refunds_a_share_of_what_was_paid() {
    let cost = r#"from: TeamOf(Unit), pays: {"count": Attribute(Unit, "health")}, refund: 0.5"#;
    let ends: [(&[&str], f64); 4] = [
        (&["0.5 Cancel h"], 55.0),
        (&["0.5 ClearQueue h"], 65.0),
        (&["0.5 Remove h"], 80.0),
        (&["0.5 InsertFront h pause"], 40.0),
    ];
    for (steps, left) in ends {
        let prices = [
            "0 SetAttribute h health 30",
            "0 Issue h t",
            "0 SetAttribute h health 50",
            "0 Issue h t",
        ];
        let project =
            hall(cost, &[WAIT]).edit("actors/hall", "[BehaviorTree]", "[StateTree, BehaviorTree]");
        project
            .has(4.0, "T", "count", left)
            .play(&[&prices, &["0.1 SetAttribute h health 99"][..], steps].concat());
    }
    let fails = r#"(action: "wait", with: {"seconds": Divide(Number(1), Number(0))})"#;
    hall(COST, &[WAIT, fails])
        .has(0.5, "T", "count", 70.0)
        .has(2.0, "T", "count", 120.0)
        .play(&["0 Issue h t"]);
}

#[test]
fn a_cost_that_is_paid_at_the_start_drops_an_order_that_cannot_pay_then() {
    let project = hall(&format!("{COST}, paid: AtStart"), &[WAIT]).has(0.5, "T", "count", 70.0);
    let trace = project.has(4.0, "T", "count", 20.0).play(&["0 Issue h t"; 3]);
    assert!(
        trace.orders("h").ends_with("20: t succeeded, t dropped cost"),
        "{}",
        trace.orders("h")
    );
}

#[test]
fn no_cancel_gives_both_the_unit_and_its_price() {
    let spawn = r#"(action: "spawn", with: {"kind": Kind("trooper")})"#;
    for (calls, cancel) in [(&[spawn][..], "0 Cancel h"), (&[PRODUCE, WAIT], "1.5 Cancel h")] {
        let trace = hall(COST, calls).has(4.0, "T", "count", 70.0).play(&["0 Issue h t", cancel]);
        assert_eq!(trace.events("spawned").len(), 1);
    }
}

#[test]
fn an_order_that_is_displaced_after_its_unit_is_out_neither_pays_nor_produces_again() {
    let project = hall(COST, &[PRODUCE, WAIT]).edit(
        "actors/hall",
        "[BehaviorTree]",
        "[StateTree, BehaviorTree]",
    );
    let trace =
        project.has(4.0, "T", "count", 70.0).play(&["0 Issue h t", "1.5 InsertFront h pause"]);
    assert_eq!(trace.events("spawned").len(), 1);
}

#[test]
fn a_command_that_another_runs_is_paid_for_too() {
    let inner = r#"StateTree(root: (name: "Root", transitions: [(on: Completed, to: Succeed)],
        actions: [(action: "run_command", with: {"command": Command("t")})]))"#;
    let project = || {
        hall(COST, &[WAIT])
            .edit("actors/hall", "[BehaviorTree]", r#"[StateTree, BehaviorTree], tags: ["Alive"]"#)
            .with_tree("outer", inner)
    };
    project().has(4.0, "T", "count", 70.0).play(&["0 Issue h outer"]);
    project()
        .has(0.2, "T", "count", 70.0)
        .has(4.0, "T", "count", 120.0)
        .play(&["0 Issue h outer", "0.5 Cancel h"]);
    project()
        .edit("commands/t", "Number(50)}", "Number(50)}, refund: 0.5")
        .has(4.0, "T", "count", 70.0)
        .play(&["0 Issue h outer", "0.5 InsertFront h pause"]);
    // It keeps its payment while it waits, whatever the price is by then.
    let displaced = ["0 Issue h outer", "0.5 InsertFront h pause", "0.6 SetAttribute h health 99"];
    let priced = || project().edit("commands/t", "Number(50)", r#"Attribute(Unit, "health")"#);
    priced().has(1.0, "T", "count", 117.0).has(4.0, "T", "count", 117.0).play(&displaced);
    priced().has(4.0, "T", "count", 120.0).play(&[&displaced[..], &["1 ClearQueue h"]].concat());
}

#[test]
fn a_new_unit_comes_out_on_the_side_of_the_rally_point_and_goes_there() {
    for (rally, exit) in [("0,1", 3.0), ("11,2", 6.0)] {
        let project = hall(COST, &[PRODUCE]);
        let script = [&format!("0 Smart h {rally}"), "0 Issue h t"];
        let out = project.staged(&script).call("run p s --trace - --detail positions").exits(0).out;
        let trace = crate::support::Trace::of(&out);
        let moves = trace.events("moved").into_iter().filter(|it| it["actor"] == "trooper #1");
        let places = Vec::from_iter(moves.map(|it| it["x"].as_f64().unwrap()));
        assert_eq!(
            (places[0], places[places.len() - 1].to_string()),
            (exit, rally[..rally.len() - 2].to_owned())
        );
    }
}

#[test]
fn production_waits_for_room_and_for_its_condition_and_says_so() {
    let walled = hall(COST, &[PRODUCE]).ground(&["#######", "####..#", "####..#", "#######"]);
    let trace = walled.has(4.0, "T", "count", 70.0).play(&["0 Issue h t", "2 SetWall 3,1 false"]);
    assert_eq!(trace.story(), "10: There is no room; 20: succeeded");
    let capped = PRODUCE.replace("{", r#"{"when": HasTag(Unit, "Busy"), "#);
    let trace = hall(COST, &[&capped]).play(&["0 Issue h t", "3 AddTag h Busy"]);
    assert_eq!(trace.story(), "10: The population is capped; 30: succeeded");
}

#[test]
fn a_cost_that_cannot_be_is_an_error_with_a_fix() {
    for (cost, words) in [
        (r#"pays: {"cont": Number(1)}"#, r#"did you mean "count""#),
        (r#"pays: {"count": Number(-1)}"#, "the price"),
        (r#"pays: {"count": Number(1)}, refund: 75"#, "from 0 to 1"),
        (r#"pays: {"count": Number(1)}, from: Number(1)"#, "an actor"),
    ] {
        hall(cost, &[WAIT]).call("check p").exits(1).says(words);
    }
}
