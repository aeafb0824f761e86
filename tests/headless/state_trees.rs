//! Selection, completion, transitions and links.

use crate::support::Project;

/// A project whose command `t` runs a tree with these fields on its root, `R`.
fn tree(root: &str) -> Project {
    Project::new().with_tree("t", &format!(r#"StateTree(root: (name: "R", {root}))"#))
}

/// Issues `t` at the start, ahead of the script.
#[track_caller]
fn check(project: &Project, script: &[&str], expected: &str) {
    assert_eq!(project.play(&[&["0 Issue a t"], script].concat()).story(), expected);
}

#[test]
fn selection_backs_up_from_a_parent_whose_children_all_fail() {
    let project = tree(
        r#"transitions: [(on: Completed, to: Succeed)], children: [
            (name: "A", children: [(name: "A1", enter_when: Never)]),
            (name: "B", select: Enter, children: [(name: "B1")]),
        ]"#,
    );
    check(&project, &[], "0: +R, +B, -B, -R, succeeded");
}

#[test]
fn a_root_that_cannot_be_selected_fails_the_tree() {
    check(&tree("enter_when: Never"), &[], "0: failed");
    let later = tree(r#"enter_when: Not(HasTag(Unit, "Busy")), actions: [$wait(0.2)]"#);
    check(&later, &["0.3 AddTag a Busy"], "0: +R; 2: -R, +R; 4: -R, failed");
}

#[test]
fn each_way_to_select_has_its_odds() {
    let picks = |select: &str| {
        let project = tree(&format!(
            r#"select: {select}, children: [
                (name: "A", utility: Number(0)), (name: "B", utility: Number(1)),
                (name: "C", utility: Number(9)), (name: "D", utility: Number(99), enter_when: Never),
            ]"#
        ));
        let story = project.play(&["0 Issue a t"]).story();
        ["+A", "+B", "+C", "+D"].map(|state| story.matches(state).count())
    };
    // The first selection, then five transitions in each of 41 ticks.
    assert_eq!(picks("InOrder"), [206, 0, 0, 0]);
    assert_eq!(picks("HighestUtility"), [0, 0, 206, 0]);
    assert!(matches!(picks("AtRandom"), [45..95, 45..95, 45..95, 0]));
    assert!(matches!(picks("WeightedByUtility"), [0, 8..40, 166..200, 0]));
}

#[test]
fn completion_counts_the_right_actions() {
    let fails = r#"(action: "wait", with: {"seconds": Divide(Number(1), Number(0))}"#;
    let background = r#"(action: "wait", with: {"seconds": Number(0.1)}, background: true)"#;
    for (fields, expected) in [
        ("actions: [$wait(0.2), $wait(0.4)]", "0: +R; 2: -R, succeeded"),
        ("actions: [$wait(0.2), $wait(0.4)], completes: All", "0: +R; 4: -R, succeeded"),
        ("actions: [$say(x), $wait(0.3)]", "0: +R, x; 3: -R, succeeded"),
        ("actions: [$say(x)]", "0: +R, x, -R, succeeded"),
        (&format!("actions: [{background}, $wait(0.3)]"), "0: +R; 3: -R, succeeded"),
        (&format!("actions: [$wait(0.3), {fails})], completes: All"), "0: +R, -R, failed"),
        (&format!("actions: [{fails}, background: true), $wait(0.3)]"), "0: +R; 3: -R, succeeded"),
        (r#"actions: [$wait(0.3)], children: [(name: "A")]"#, "0: +R, +A; 3: -A, -R, succeeded"),
    ] {
        let ends = "transitions: [(on: Succeeded, to: Succeed), (on: Failed, to: Fail)]";
        check(&tree(&format!("{fields}, {ends}")), &[], expected);
    }
}

#[test]
fn the_completed_state_nearest_the_root_is_handled() {
    let project = tree(
        r#"actions: [$wait(0.2)], transitions: [(on: Completed, to: Succeed)],
        children: [(name: "A", actions: [$wait(0.2)], transitions: [(on: Completed, to: Fail)])]"#,
    );
    check(&project, &[], "0: +R, +A; 2: -A, -R, succeeded");
}

#[test]
fn states_above_the_target_stay_and_a_closed_target_is_passed_over() {
    let project = tree(
        r#"children: [
            (name: "A", children: [(name: "A1", actions: [$wait(0.1)])],
                transitions: [(on: Completed, to: Next), (on: Completed, to: NextSelectable)]),
            (name: "B", enter_when: Never, children: [(name: "B1")]),
            (name: "C", actions: [$wait(0.1)],
                transitions: [(on: Completed, to: State("B1")), (on: Completed, to: State("D2"))]),
            (name: "D", children: [(name: "D1"), (name: "D2", transitions: [(on: Completed, to: Fail)])]),
        ]"#,
    );
    check(&project, &[], "0: +R, +A, +A1; 1: -A1, -A, +C; 2: -C, +D, +D2, -D2, -D, -R, failed");
}

#[test]
fn an_active_ancestor_is_not_checked_again() {
    let project = tree(
        r#"enter_when: Not(HasTag(Unit, "Busy")), children: [
            (name: "A", actions: [$wait(0.2)], transitions: [(on: Completed, to: Next)]),
            (name: "B", transitions: [(on: Completed, to: Succeed)]),
        ]"#,
    );
    check(&project, &["0.1 AddTag a Busy"], "0: +R, +A; 2: -A, +B, -B, -R, succeeded");
}

#[test]
fn the_leaf_wins_among_equals_and_any_tick_transition_beats_a_completion() {
    for (root, leaf, expected) in [
        ("Normal", "on: Tick", "succeeded"),
        ("High", "on: Tick", "failed"),
        ("Normal", "on: Tick, priority: Low", "failed"),
        ("Low", "on: Completed, priority: Critical", "failed"),
    ] {
        let project = tree(&format!(
            r#"transitions: [(on: Tick, priority: {root}, to: Fail)],
            children: [(name: "A", transitions: [({leaf}, to: Succeed)])]"#
        ));
        check(&project, &[], &format!("0: +R, +A, -A, -R, {expected}"));
    }
}

#[test]
fn a_delay_runs_from_the_first_pass_and_goes_with_its_state() {
    let delayed =
        r#"transitions: [(on: Tick, when: HasTag(Unit, "Busy"), delay: 0.5, to: Succeed)]"#;
    let script = ["0.2 AddTag a Busy seconds: 0.1", "0.9 Cancel a"];
    check(&tree(&format!("actions: [$wait(3)], {delayed}")), &script, "0: +R; 7: -R, succeeded");
    let restarts = tree(&format!("actions: [$wait(0.5)], {delayed}"));
    check(&restarts, &script, "0: +R; 5: -R, +R; 9: -R, cancelled");
    let completes =
        tree("actions: [$wait(0.1)], transitions: [(on: Completed, delay: 0.2, to: Fail)]");
    check(&completes, &[], "0: +R; 3: -R, failed");
}

#[test]
fn a_listener_hears_tags_under_its_own_once_each() {
    let project = tree(
        r#"children: [(name: "A", actions: [$wait(9)], transitions: [
            (on: Event("Noise"), when: Compare(EventMagnitude, Above, Number(1)), to: State("A")),
            (on: Event("Held.Stunned"), to: Fail),
        ])]"#,
    );
    let script = [
        "0.1 SendEvent a Noise",
        "0.2 SendEvent a Noise.Loud magnitude: 2",
        "0.3 SendEvent a Held",
        "0.4 SendEvent b Noise magnitude: 2",
    ];
    check(&project, &script, "0: +R, +A; 2: -A, +A");
}

#[test]
fn an_event_reaches_a_unit_that_has_already_run_in_that_tick() {
    let shout = r#"StateTree(root: (name: "S", transitions: [(on: Completed, to: Succeed)], actions: [
        (action: "send_event", with: {"actor": Issuer, "event": Tag("Noise")})]))"#;
    let project = tree(
        r#"actions: [$wait(9)],
        transitions: [(on: Event("Noise"), when: HasTag(EventSource, "Relation.Hostile"), to: Fail)]"#,
    );
    let script = ["0 Issue b walk 6,0", r#"0 Append b shout issuer: "a""#];
    let trace = project.with_tree("shout", shout).play(&[&["0 Issue a t"], &script[..]].concat());
    assert_eq!(trace.orders("a"), "0: t started; 2: t failed");
}

#[test]
fn a_linked_tree_takes_arguments_and_completes_its_state() {
    let project = tree(
        r#"link: (tree: "pause", with: {"seconds": Number(0.3)}),
        transitions: [(on: Succeeded, to: Succeed)]"#,
    );
    check(&project, &[], "0: +R, +Pause; 3: -Pause, -R, succeeded");
    check(&project, &["0.1 Cancel a"], "0: +R, +Pause; 1: -Pause, -R, cancelled");
}

#[test]
fn evaluators_run_each_tick_and_global_actions_outlast_states() {
    let project = Project::new().with_tree(
        "t",
        r#"StateTree(
            variables: {"mana": Number(0)},
            evaluators: {"mana": Attribute(Unit, "mana")},
            global_actions: [(action: "hold_tag", with: {"tag": Tag("Busy")}), $say(once), $wait(0.1)],
            root: (name: "R", actions: [$wait(0.3)],
                transitions: [(on: Tick, when: Compare(Var("mana"), Above, Number(0)), to: Succeed)]),
        )"#,
    );
    let busy = r#"HasTag(Actor("a"), "Busy")"#;
    let project = project.holds(0.4, busy).holds(0.5, &format!("Not({busy})"));
    check(&project, &["0.5 SetAttribute a mana 1"], "0: once, +R; 3: -R, +R; 5: -R, succeeded");
}

#[test]
fn kept_variables_survive_a_displacement() {
    let counter = r#"StateTree(variables: {"n": Number(0)}, keep: [?], root: (name: "R", actions: [
        (action: "set_variable", with: {"variable": Text("n"), "to": Add(Var("n"), Number(1))}),
        (action: "set_attribute", with: {"attribute": Text("count"), "to": Var("n")}),
        $wait(9),
    ]))"#;
    for (keep, count) in [("", 1.0), (r#""n""#, 2.0)] {
        let project = Project::new().with_tree("t", &counter.replace('?', keep));
        project.has(2.0, "a", "count", count).play(&["0 Issue a t", "0.1 InsertFront a pause"]);
    }
}

#[test]
fn an_issued_order_takes_over_when_an_uncancellable_state_exits() {
    let project = tree(
        r#"children: [
            (name: "Near", actions: [$wait(0.2)], transitions: [(on: Completed, to: Next)]),
            (name: "Cast", uncancellable: true, actions: [$wait(0.3)], transitions: [(on: Completed, to: Next)]),
            (name: "Rest", actions: [$say(rest), $wait(0.2)], transitions: [(on: Completed, to: Succeed)]),
        ]"#,
    );
    check(&project, &["0.1 Issue a idle"], "0: +R, +Near; 1: -Near, -R, cancelled, succeeded");
    let start = "0: +R, +Near; 2: -Near, +Cast; 5: -Cast";
    check(&project, &["0.3 Issue a idle"], &format!("{start}, -R, cancelled, succeeded"));
    let rest = format!("{start}, +Rest, rest; 7: -Rest, -R, succeeded, succeeded");
    check(&project, &["0.3 Append a idle"], &rest);

    // An order that waited for a dropped one has no claim on the one that was inserted.
    let project = project.with("commands/c", r#"Command(parent: "lunge", when_displaced: Drop)"#);
    let trace = project.play(&["0 Issue a c", "0 Issue a idle", "0 InsertFront a t"]);
    assert!(trace.orders("a").contains("7: t succeeded"), "{}", trace.orders("a"));
}

#[test]
fn a_parents_instant_action_does_not_cut_its_children_short() {
    let lasting = tree(
        r#"actions: [$say(paid)], transitions: [(on: Succeeded, to: Succeed)],
        children: [(name: "A", actions: [$wait(0.5)])]"#,
    );
    check(&lasting, &[], "0: +R, paid, +A; 5: -A, -R, succeeded");
    let listening = tree(
        r#"actions: [$say(paid)],
        children: [(name: "A", transitions: [(on: Event("Noise"), to: Succeed)])]"#,
    );
    check(&listening, &["1 SendEvent a Noise"], "0: +R, paid, +A; 10: -A, -R, succeeded");
    let empty = tree(
        r#"actions: [$say(paid)], transitions: [(on: Succeeded, to: Succeed)], children: [(name: "A")]"#,
    );
    check(&empty, &[], "0: +R, paid, +A, -A, -R, succeeded");
}

#[test]
fn selection_sees_what_an_action_has_made_of_an_evaluator() {
    let project = tree(r#"children: [
        (name: "Fell", enter_when: Exists(Var("next")), actions: [(action: "remove", with: {"actor": Var("next")})]),
        (name: "Done", transitions: [(on: Completed, to: Succeed)]),
    ]"#)
    .adding("trees/t", r#"variables: {"next": Nobody},
        evaluators: {"next": First(Find(around: Unit, radius: Number(9), lacks: ["Relation.Self"]))}"#)
    .actors(&["a trooper 0,0", "x stone 1,0", "y stone 2,0"]);
    let story = project.play(&["0 Issue a t"]).story();
    assert!(
        story.starts_with("0: ") && !story.contains(';') && story.matches("+Fell").count() == 2,
        "{story}"
    );
}

#[test]
fn rounding_does_not_add_up_in_a_loop_of_states() {
    let count =
        r#"(action: "change_attribute", with: {"attribute": Text("count"), "by": Number(1)})"#;
    for pace in
        ["$wait(0.25)]", r#"], transitions: [(on: Succeeded, delay: 0.25, to: State("R"))]"#]
    {
        tree(&format!("actions: [{count}, {pace}"))
            .has(4.0, "a", "count", 17.0)
            .play(&["0 Issue a t"]);
    }
}

#[test]
fn a_loop_of_states_keeps_its_rate_with_many_waits_in_a_tick() {
    let tree = r#"StateTree(root: (name: "R", children: [
        (name: "Wait", actions: [$wait(0.01)], transitions: [(on: Completed, to: Next)]),
        (name: "Tell", actions: [$say(now)], transitions: [(on: Completed, to: State("Wait"))]),
    ]))"#;
    let rounds = Project::new()
        .with_tree("t", tree)
        .lasting(2.0)
        .play(&["0 Issue a t"])
        .events("said")
        .len();
    // The last tick takes in the waits that end up to half a tick after it.
    assert!((200..=205).contains(&rounds), "{rounds}");
}
