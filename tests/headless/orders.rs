//! The three ways to give an order, policies, the two checks and the default command.

use serde_json::json;

use crate::support::Project;

/// The orders of the unit `a`.
#[track_caller]
fn check(project: &Project, script: &[&str], expected: &str) {
    assert_eq!(project.play(script).orders("a"), expected);
}

/// A project with the command `c`, which is a pause but for `fields`.
fn variant(fields: &str) -> Project {
    Project::new().with("commands/c", &format!(r#"Command(parent: "pause", {fields})"#))
}

#[test]
fn issuing_clears_the_queue_then_cancels() {
    check(
        &Project::new(),
        &["0 Issue a pause", "0 Append a walk 2,0", "0.3 Issue a lunge"],
        "0: pause started, walk queued; 3: walk dropped cleared, pause cancelled, lunge started; \
         13: lunge succeeded",
    );
}

#[test]
fn only_the_newest_issued_order_waits_for_an_uncancellable_one() {
    check(
        &Project::new(),
        &["0 Issue a lunge", "0.1 Issue a walk 2,0", "0.2 Issue a pause", "0.3 Cancel a"],
        "0: lunge started; 1: walk queued; 2: walk dropped cleared, pause queued; \
         10: lunge succeeded, pause started; 20: pause succeeded",
    );
}

#[test]
fn the_same_order_changes_nothing_unless_it_is_appended() {
    check(
        &Project::new(),
        &[
            "0 Issue a pause",
            "0.1 Append a pause",
            "0.2 Issue a pause @b",
            "0.3 InsertFront a pause",
        ],
        "0: pause started; 1: pause queued; 2: pause ignored; 3: pause ignored; \
         10: pause succeeded, pause started; 20: pause succeeded",
    );
}

#[test]
fn another_target_or_argument_makes_another_order() {
    check(
        &Project::new(),
        &[
            "0 Issue a walk 9,0",
            "0.1 Issue a walk 8,0",
            "0.2 Issue a pause",
            r#"0.3 Issue a pause arguments: {"seconds": Number(0.2)}"#,
        ],
        "0: walk started; 1: walk cancelled, walk started; 2: walk cancelled, pause started; \
         3: pause cancelled, pause started; 5: pause succeeded",
    );
}

#[test]
fn appended_walks_go_in_turn() {
    check(
        &Project::new().stands_at(0.2, "a", "3, 0").stands_at(4.0, "a", "1, 2"),
        &["0 Append a walk 3,0", "0 Append a walk 3,2", "0 Append a walk 1,2"],
        "0: walk started, walk queued, walk queued; 2: walk succeeded, walk started; \
         4: walk succeeded, walk started; 6: walk succeeded",
    );
}

#[test]
fn inserting_displaces_even_an_uncancellable_order_which_starts_over() {
    let script = ["0 Issue a lunge", "0 Append a haste", "0.5 InsertFront a pause"];
    let trace = Project::new().play(&script);
    assert_eq!(
        trace.orders("a"),
        "0: lunge started, haste queued; 5: lunge displaced, pause started; \
         15: pause succeeded, lunge started; 25: lunge succeeded, haste started, haste succeeded"
    );
    let numbers: Vec<_> = trace.events("started").iter().map(|line| &line["order"]).collect();
    assert_eq!(numbers, [1, 3, 1, 2]);
}

#[test]
fn a_command_may_opt_to_be_dropped_when_displaced() {
    check(
        &variant("when_displaced: Drop"),
        &["0 Issue a c", "0.5 InsertFront a pause"],
        "0: c started; 5: c cancelled, pause started; 15: pause succeeded",
    );
}

#[test]
fn an_instant_order_interrupts_nothing() {
    check(
        &Project::new(),
        &["0 Issue a lunge", "0 Append a pause", "0.1 Issue a haste", "0.2 InsertFront a haste"],
        "0: lunge started, pause queued; 1: haste started, haste succeeded; \
         2: haste started, haste succeeded; 10: lunge succeeded, pause started; 20: pause succeeded",
    );
}

#[test]
fn an_instant_command_may_opt_to_clear_the_queue() {
    check(
        &variant("policy: Instant, runs: Nothing, clears_queue: true"),
        &["0 Issue a pause", "0 Append a lunge", "0.1 Issue a c"],
        "0: pause started, lunge queued; 1: lunge dropped cleared, c started, c succeeded; \
         10: pause succeeded",
    );
}

#[test]
fn a_failed_admission_changes_nothing_and_names_every_tag() {
    let trace = Project::new().play(&[
        "0 Issue a pause",
        "0 AddTag a Held.Stunned.Deep seconds: 0.5",
        "0 AddTag b Shielded",
        "0 SetAttribute b health 0",
        "0.2 Issue a hit @b",
    ]);
    assert_eq!(
        trace.orders("a"),
        "0: pause started; 2: hit rejected requirements; 10: pause succeeded"
    );
    let rejected = trace.events("rejected")[0];
    assert_eq!(rejected["stage"], "admit");
    assert_eq!(
        rejected["tags"],
        json!([
            {"list": "unit_lacks", "tag": "Held.Stunned", "ticks_left": 3},
            {"list": "target_has", "tag": "Alive"},
            {"list": "target_lacks", "tag": "Shielded"},
        ])
    );
}

#[test]
fn the_receiver_is_checked_before_the_requirements() {
    let project = Project::new()
        .with("actors/flag", r#"ActorKind(default_command: "idle", receivers: [StateTree])"#)
        .actors(&["a flag 0,0", "b stone 1,0"]);
    let trace = project.play(&["0 Issue a toil @b", "0 Issue a pause", "0 Issue b idle"]);
    assert_eq!(trace.orders("a"), "0: toil rejected no_receiver, pause rejected requirements");
    assert_eq!(trace.orders("b"), "0: idle rejected no_receiver");
}

const REFUSAL: &[&str] =
    &["0 Issue a walk 5,0", "0 Append a haste", "0 AddTag a Timid", "0.2 Issue a pause"];

#[test]
fn a_unit_that_refuses_has_already_dropped_its_work() {
    let trace = Project::new().play(REFUSAL);
    assert_eq!(
        trace.orders("a"),
        "0: walk started, haste queued; \
         2: haste dropped cleared, walk cancelled, pause rejected refused"
    );
    assert_eq!(trace.events("rejected")[0]["says"], "No!");
}

#[test]
fn with_check_before_cancel_a_refusal_changes_nothing() {
    check(
        &Project::new().edit("project", "format: 1,", "format: 1, check_before_cancel: true,"),
        REFUSAL,
        "0: walk started, haste queued; 2: pause rejected refused; \
         4: walk succeeded, haste started, haste succeeded",
    );
}

#[test]
fn inserting_overrides_neither_will_nor_target() {
    check(
        &Project::new(),
        &[
            "0 Issue a lunge",
            "0 AddTag a Timid",
            "0.1 InsertFront a pause",
            "0.1 InsertFront a walk",
        ],
        "0: lunge started; 1: pause rejected refused, walk rejected invalid_target; \
         10: lunge succeeded",
    );
}

#[test]
fn a_unit_is_asked_to_obey_an_order_only_once() {
    check(
        &Project::new(),
        &[
            "0 Issue a pause",
            "0 Append a lunge",
            "0.1 AddTag a Timid",
            "0.1 InsertFront a walk 1,0",
        ],
        "0: pause started, lunge queued; 1: pause displaced, walk started, walk succeeded, \
         pause started; 11: pause succeeded, lunge dropped refused",
    );
}

#[test]
fn each_target_type_has_a_check_of_its_own() {
    let project = variant("target: Direction").with(
        "commands/near",
        r#"Command(parent: "toil", valid_target: Compare(Distance(Unit, Target), Below, Number(2)))"#,
    );
    let trace = project.play(&[
        "0 Issue a walk 12,0",
        "0 Issue a c target: Direction(0, 0)",
        "0 Issue a near @b",
        "0 Remove b",
        "0 Issue a toil @b",
        "0 Issue a c target: Direction(0, 1)",
    ]);
    let reasons: Vec<_> = trace.events("rejected").iter().map(|line| &line["reason"]).collect();
    assert_eq!(reasons, ["invalid_target"; 4]);
    assert_eq!(trace.events("started").len(), 1);
}

#[test]
fn needs_gate_giving_and_are_watched_only_on_request() {
    let need =
        r#"needs: [(that: Compare(Attribute(Unit, "mana"), Above, Number(0)), reason: "Dry")]"#;
    let script =
        ["0 Issue a c", "0.1 SetAttribute a mana 1", "0.1 Issue a c", "0.3 SetAttribute a mana 0"];
    let trace = variant(need).play(&script);
    assert_eq!(trace.orders("a"), "0: c rejected requirements; 1: c started; 11: c succeeded");
    assert_eq!(trace.events("rejected")[0]["needs"], json!(["Dry"]));
    check(
        &variant(&format!("{need}, watch_requirements: true")),
        &script,
        "0: c rejected requirements; 1: c started; 3: c failed",
    );
}

#[test]
fn success_is_checked_before_failure_and_both_before_the_tree() {
    let when = r#"HasTag(Unit, "Busy")"#;
    let script = ["0 Issue a c", "1 AddTag a Busy"];
    let both = variant(&format!("succeeds_when: {when}, fails_when: {when}"));
    check(&both, &script, "0: c started; 10: c succeeded");
    check(&variant(&format!("fails_when: {when}")), &script, "0: c started; 10: c failed");
}

#[test]
fn an_order_fails_with_its_target_unless_it_opts_to_go_on() {
    let script = ["0 Issue a c @b", "0.2 Remove b"];
    check(&variant("target: Actor"), &script, "0: c started; 2: c failed");
    check(
        &variant("target: Actor, outlives_target: true"),
        &script,
        "0: c started; 10: c succeeded",
    );
}

#[test]
fn a_failure_may_clear_the_queue() {
    check(
        &variant(r#"fails_when: HasTag(Unit, "Busy"), after_failure: ClearQueue"#),
        &["0 Issue a c", "0 Append a pause", "0.2 AddTag a Busy"],
        "0: c started, pause queued; 2: c failed, pause dropped cleared",
    );
}

#[test]
fn a_parameter_with_no_value_does_not_fall_back_to_the_trees() {
    let project = variant(r#"parameters: {"seconds": Divide(Number(1), Number(0))}"#);
    check(&project, &["0 Issue a c"], "0: c started, c failed");
}

#[test]
fn a_full_queue_rejects() {
    let trace = Project::new().play(&["0 Append a pause"; 258]);
    assert_eq!(trace.events("queued").len(), 256);
    assert_eq!(trace.events("rejected")[0]["reason"], "queue_full");
}

#[test]
fn removing_a_unit_gives_each_order_its_last_event() {
    check(
        &Project::new(),
        &["0 Issue a lunge", "0 Append a pause", "0.2 Remove a", "0.3 Issue a pause"],
        "0: lunge started, pause queued; 2: lunge cancelled, pause dropped removed; \
         3: pause rejected removed",
    );
}

#[test]
fn an_order_for_the_default_is_ignored_when_idle_and_else_succeeds_at_once() {
    check(
        &Project::new(),
        &[
            "0 Issue a idle",
            "0 Append a idle",
            "0.1 Issue a pause",
            "0.2 InsertFront a idle",
            "0.3 Issue a idle",
        ],
        "0: idle ignored, idle ignored; 1: pause started; \
         2: pause displaced, idle started, idle succeeded, pause started; \
         3: pause cancelled, idle started, idle succeeded",
    );
}

#[test]
fn the_default_restarts_a_tick_after_it_ends_and_gives_way_whatever_its_policy() {
    let project = Project::new().actors(&["a trooper 0,0"]).with(
        "commands/idle",
        r#"Command(parent: "lunge", on_start: [$say(begin)], on_end: [$say(end)])"#,
    );
    assert_eq!(
        project.play(&["1.5 InsertFront a pause", "3 Remove a"]).story(),
        "0: begin; 10: end; 11: begin; 15: end, +Pause; 25: -Pause, succeeded, begin; 30: end"
    );
}

#[test]
fn a_rejected_order_does_not_start_the_default_early() {
    let project = Project::new()
        .actors(&["a trooper 0,0"])
        .with("commands/idle", "Command(endless: true, on_start: [$say(idle)])");
    let story = project.play(&["0 Issue a hit", "0 Issue a pause"]).story();
    assert_eq!(story, "0: +Pause; 10: -Pause, succeeded, idle");
}

#[test]
fn a_child_inherits_replaces_adds_and_clears() {
    let script = ["0 AddTag a Held.Stunned", "0 AddTag a Timid", "0 Issue a c"];
    check(&variant(""), &script, "0: c rejected requirements");
    check(&variant("requires: (unit_lacks: [])"), &script, "0: c rejected refused");
    check(
        &variant(r#"requires: (unit_lacks: []), refuses: [], parameters: {"other": Number(5)}"#),
        &script,
        "0: c started; 10: c succeeded",
    );
    let trace = variant(r#"also_requires: (unit_lacks: ["Timid"])"#).play(&script);
    assert_eq!(trace.events("rejected")[0]["tags"].as_array().unwrap().len(), 2);
}

#[test]
fn a_failed_uncancellable_order_does_not_stay_current() {
    check(
        &variant(r#"policy: Uncancellable, fails_when: HasTag(Unit, "Busy")"#),
        &["0 Issue a c", "0.1 Issue a pause", "0.2 AddTag a Busy"],
        "0: c started; 1: pause queued; 2: c failed, pause started; 12: pause succeeded",
    );
}

#[test]
fn a_queued_instant_order_neither_acts_early_nor_stalls_the_queue() {
    let has_buff = r#"HasTag(Actor("a"), "Buff")"#;
    check(
        &Project::new().holds(0.9, &format!("Not({has_buff})")).holds(1.0, has_buff),
        &["0 Issue a pause", "0 Append a haste", "0 Append a lunge"],
        "0: pause started, haste queued, lunge queued; \
         10: pause succeeded, haste started, haste succeeded, lunge started; 20: lunge succeeded",
    );
}

#[test]
fn an_invalid_instant_order_spares_the_current_one() {
    check(
        &variant("policy: Instant, runs: Nothing, target: Actor, clears_queue: true"),
        &["0 Issue a pause", "0 Append a haste", "0.1 Issue a c"],
        "0: pause started, haste queued; 1: c rejected invalid_target; \
         10: pause succeeded, haste started, haste succeeded",
    );
}

#[test]
fn a_targets_death_skips_nothing_and_dead_entries_cost_no_tick() {
    check(
        &Project::new(),
        &["0 Issue a hit @b", "0 Append a hit @b", "0 Append a hit @b", "0 Append a pause"],
        "0: hit started, hit queued, hit queued, pause queued; 7: hit succeeded, \
         hit dropped requirements, hit dropped requirements, pause started; 17: pause succeeded",
    );
}

#[test]
fn an_order_that_is_dropped_before_it_starts_does_nothing() {
    let project = variant("on_start: [$say(start)], on_end: [$say(end)]");
    let trace = project.play(&["0 Issue a lunge", "0 Append a c", "0.5 ClearQueue a"]);
    assert_eq!(trace.story(), "0: +Pause; 10: -Pause, succeeded");
}

#[test]
fn end_actions_can_tell_how_the_order_ended() {
    let calls = ["Succeeded", "Failed", "Cancelled", "Displaced"].map(|how| {
        format!(r#"(action: "say", with: {{"text": Text("{how}")}}, when: Order{how}),"#)
    });
    let project =
        variant(&format!(r#"fails_when: HasTag(Unit, "Busy"), on_end: [{}]"#, calls.concat()));
    let trace = project.play(&[
        "0 Issue a c",
        "0.1 InsertFront a idle",
        "0.2 Cancel a",
        "0.3 Issue a c",
        "2 Issue a c",
        "2.1 AddTag a Busy",
    ]);
    let said: Vec<_> = trace.events("said").iter().map(|line| &line["says"]).collect();
    assert_eq!(said, ["Displaced", "Cancelled", "Succeeded", "Failed"]);
}

#[test]
fn an_end_condition_rolls_once_in_the_tick_of_the_start() {
    for field in ["succeeds_when", "fails_when"] {
        // Whatever the dice say, the next order finds the unit idle.
        let command = format!("Command({field}: Chance(Number(0.5)))");
        let script = (0..400).flat_map(|turn| {
            let seconds = f64::from(turn) * 0.2;
            [format!("{seconds:.1} Issue a c"), format!("{:.1} Cancel a", seconds + 0.1)]
        });
        let script: Vec<String> = script.collect();
        let project = Project::new().with("commands/c", &command).lasting(80.0);
        let orders = project.play(&Vec::from_iter(script.iter().map(String::as_str))).orders("a");
        // Two rolls would leave a quarter of them.
        assert!(matches!(orders.matches("cancelled").count(), 170..230), "{orders}");
    }
}

#[test]
fn a_chance_of_failure_does_not_hide_a_success_in_the_tick_of_the_start() {
    let command = r#"Command(
        target: Actor, succeeds_when: Not(Exists(Target)), fails_when: Chance(Number(0.000001)),
    )"#;
    let trace = Project::new().with("commands/c", command).play(&["0 Issue a c @b", "0 Remove b"]);
    assert!(trace.orders("a").contains("succeeded"), "{}", trace.orders("a"));
}

/// Walks that are watched, and wait while the unit is stunned.
fn patient() -> Project {
    Project::new().adding("commands/base", "watch_requirements: true, when_blocked: Wait")
}

#[test]
fn a_blocked_order_waits_and_the_queue_with_it() {
    let script =
        ["0 Issue a walk 5,0", "0 Append a walk 5,3", "0.2 AddTag a Held.Stunned seconds: 0.3"];
    let trace = patient().stands_at(0.4, "a", "2, 0").stands_at(4.0, "a", "5, 3").play(&script);
    let story = "0: walk started, walk queued; 2: walk blocked requirements; 5: walk started; \
        7: walk succeeded, walk started; 10: walk succeeded";
    assert_eq!(trace.orders("a"), story);
}

#[test]
fn a_blocked_order_can_be_cancelled_and_does_not_outlive_its_unit() {
    let stunned =
        ["0 Issue a walk 9,0", "0 Append a walk 9,3", "0.2 AddTag a Held.Stunned seconds: 1"];
    let then = |step: &str| patient().play(&[&stunned[..], &[step]].concat()).orders("a");
    assert!(
        then("0.4 Issue a idle")
            .ends_with("4: walk dropped cleared, walk cancelled, idle started, idle succeeded")
    );
    assert!(
        then("0.4 SetAttribute a health 0")
            .ends_with("4: walk dropped requirements, walk dropped requirements")
    );
}

#[test]
fn a_childs_needs_add_to_its_parents_unless_it_replaces_them() {
    let need = |attribute: &str| {
        format!(
            r#"needs: [(that: Compare(Attribute(Unit, "{attribute}"), Above, Number(0)), reason: "{attribute}")]"#
        )
    };
    let reasons = |own: &str| {
        let project =
            Project::new().adding("commands/base", &need("mana")).adding("commands/haste", own);
        project.play(&["0 Issue a haste"]).column("rejected", "needs")
    };
    assert_eq!(reasons(&need("nerve")), r#"["nerve","mana"]"#);
    assert_eq!(reasons(&need("mana")), r#"["mana"]"#);
    assert_eq!(reasons(&format!("replaces_needs: true, {}", need("nerve"))), r#"["nerve"]"#);
    assert_eq!(reasons("needs: []"), "");
}

#[test]
fn players_never_read_a_templates_words() {
    let project = Project::new()
        .adding("commands/base", r#"name: "Base", description: "For designers""#)
        .adding("commands/pause", r#"description: "Stand still""#);
    let pack = project.pack();
    let words = |id: &str| {
        let info = pack.command_info(pack.command(id).unwrap()).unwrap();
        (info.name.to_string(), info.description.to_string())
    };
    assert_eq!(words("walk"), ("walk".into(), String::new()));
    assert_eq!(words("lunge"), ("Pause".into(), "Stand still".into()));
}
