//! Every kind of behavior node, and running out of fuel.

use crate::support::Project;

const BUSY: &str = r#"Condition(HasTag(Unit, "Busy"))"#;

/// A node whose id is yet to be filled in. A child may be a bare leaf, or a call.
fn node(kind: &str, children: &[&str]) -> String {
    let children = children.iter().map(|&child| match child {
        _ if child.starts_with("(id") => child.to_owned(),
        _ if child.starts_with(['$', '(']) => node(&format!("Action({child})"), &[]),
        _ => node(child, &[]),
    });
    format!("(id: ?, node: {kind}, children: [{}])", children.collect::<Vec<_>>().join(", "))
}

fn fails_after(call: &str) -> String {
    node("ForceFailure", &[call])
}

/// Nodes are numbered from 0, as written.
fn tree(root: &str) -> Project {
    let parts = root.split_inclusive('?').enumerate();
    let root: String = parts.map(|(id, part)| part.replace('?', &id.to_string())).collect();
    Project::new().with_tree("t", &format!("BehaviorTree(root: {root})"))
}

#[track_caller]
fn check(root: &str, script: &[&str], expected: &str) {
    assert_eq!(tree(root).play(&[&["0 Issue a t"], script].concat()).story(), expected);
}

#[test]
fn a_sequence_resumes_its_running_child_and_stops_at_a_failure() {
    let root = node("Sequence", &["$say(x)", "$wait(0.2)", "$say(y)", BUSY, "$say(z)"]);
    check(&root, &[], "0: x; 2: y, failed");
    check(&root, &["0.1 AddTag a Busy"], "0: x; 2: y, z, succeeded");
}

#[test]
fn a_fallback_resumes_its_running_child_and_stops_at_a_success() {
    let root = node("Fallback", &[BUSY, &fails_after("$wait(0.2)"), "$say(x)", "$say(y)"]);
    check(&root, &["0.1 AddTag a Busy"], "2: x, succeeded");
}

#[test]
fn a_reactive_sequence_starts_from_the_first_child_each_tick() {
    let root = node("ReactiveSequence", &[&node("Invert", &[BUSY]), "$say(x)", "$wait(1)"]);
    check(&root, &["0.2 AddTag a Busy"], "0: x; 1: x; 2: failed");
}

#[test]
fn a_reactive_fallback_halts_a_later_child_which_then_starts_over() {
    let urgent = node("ReactiveSequence", &[BUSY, "$wait(9)"]);
    let chore = node("Sequence", &["$say(x)", "$wait(0.5)"]);
    let root = node("ReactiveFallback", &[&urgent, &chore]);
    check(&root, &["0.2 AddTag a Busy seconds: 0.2"], "0: x; 4: x; 9: succeeded");
}

#[test]
fn a_parallel_ends_at_its_thresholds() {
    let children = ["$wait(0.1)", &fails_after("$wait(0.2)"), "$wait(0.3)"];
    check(&node("Parallel()", &["$wait(0.1)", "$wait(0.3)"]), &[], "3: succeeded");
    check(&node("Parallel()", &children), &[], "2: failed");
    check(&node("Parallel(successes: Number(1))", &children), &[], "1: succeeded");
    check(
        &node("Parallel(successes: Number(2), failures: Number(2))", &children),
        &[],
        "3: succeeded",
    );
    check(&node("Parallel(failures: Number(3))", &children), &[], "2: failed");
}

#[test]
fn a_parallel_halts_the_rest() {
    let hold = r#"(action: "hold_tag", with: {"tag": Tag("Busy")})"#;
    let race =
        node("Parallel(successes: Number(1))", &[hold, &node("Delay(Number(0.2))", &[BUSY])]);
    check(&node("Sequence", &[&race, "$say(x)", BUSY]), &[], "2: x, failed");
}

#[test]
fn decorators_change_only_a_finished_result() {
    check(&node("Invert", &["$wait(0.2)"]), &[], "2: failed");
    check(&node("ForceSuccess", &[&fails_after("$wait(0.2)")]), &[], "2: succeeded");
}

#[test]
fn repeat_counts_successes_and_retry_counts_attempts() {
    let round = node("Sequence", &["$say(x)", "$wait(0.1)"]);
    check(&node("Repeat(Number(3))", &[&round]), &[], "0: x; 1: x; 2: x; 3: succeeded");
    check(&node("Repeat(Number(3))", &[&fails_after(&round)]), &[], "0: x; 1: failed");
    check(&node("Repeat(Number(0))", &[&round]), &[], "0: succeeded");
    check(&node("Retry(Number(2))", &[&fails_after(&round)]), &[], "0: x; 1: x; 2: failed");
    check(&node("Retry(Number(2))", &[&round]), &[], "0: x; 1: succeeded");
}

#[test]
fn timeout_and_delay_keep_time() {
    check(&node("Timeout(Number(0.3))", &["$wait(1)"]), &[], "3: failed");
    check(&node("Timeout(Number(0.3))", &["$wait(0.2)"]), &[], "2: succeeded");
    check(&node("Delay(Number(0.3))", &["$say(x)"]), &[], "3: x, succeeded");
}

#[test]
fn a_cooldown_outlives_its_order() {
    let root = node("Cooldown(Number(0.5))", &["$say(x)"]);
    check(
        &root,
        &["0.4 Issue a t", "0.5 Issue a t"],
        "0: x, succeeded; 4: failed; 5: x, succeeded",
    );
}

#[test]
fn an_issued_order_takes_over_when_an_uncancellable_node_ends() {
    let root = node("Sequence", &[&node("Uncancellable", &["$wait(0.3)"]), "$say(x)"]);
    check(&root, &["0.1 Issue a idle"], "3: cancelled, succeeded");
    check(&root, &["0.1 Cancel a"], "3: x, succeeded");
}

#[test]
fn a_subtree_may_be_a_state_tree() {
    let subtree = r#"Subtree((tree: "pause", with: {"seconds": Number(0.2)}))"#;
    check(&node("Sequence", &[subtree, "$say(x)"]), &[], "0: +Pause; 2: -Pause, x, succeeded");
}

#[test]
fn a_loop_that_takes_no_time_fails_and_names_itself() {
    let grant = r#"(action: "add_tag", with: {"tag": Tag("Busy")})"#;
    let spin = node("RepeatForever", &[&node("Repeat(Number(2))", &[grant])]);
    let root = node("ForceSuccess", &[&spin]);
    let script = ["0 Append a pause"];
    check(&root, &script, "0: stalled in t/1, failed, +Pause; 10: -Pause, succeeded");
}

#[test]
fn the_deepest_tree_runs_at_the_end_of_the_longest_chain_of_links() {
    let deepest = (1..64).fold("$wait(0.1)".to_owned(), |inner, _| node("Sequence", &[&inner]));
    let project = (1..16).fold(tree(&deepest), |project, level| {
        let linked = if level == 1 { "t".to_owned() } else { (level - 1).to_string() };
        let root = format!(r#"(id: 0, node: Subtree((tree: "{linked}")))"#);
        project.with_tree(&level.to_string(), &format!("BehaviorTree(root: {root})"))
    });
    assert_eq!(project.play(&["0 Issue a 15"]).story(), "1: succeeded");
}

/// `old` and `new` last, and say when they start and end. So does `done`, which is over at once.
fn with_branches(root: &str) -> Project {
    let command = |name: &str, more: &str| {
        format!(
            "Command(endless: true, on_start: [$say({name})], on_end: [$say({name} ends)], {more})"
        )
    };
    let branch = node("Sequence", &[BUSY, &run("new")]).replacen('?', "1", 1).replacen('?', "2", 1);
    tree(root)
        .with("commands/old", &command("old", ""))
        .with("commands/new", &command("new", ""))
        .with("commands/done", "Command(succeeds_when: Always, on_start: [(action: \"add_tag\", with: {\"tag\": Tag(\"Zap\")})])")
        .with("trees/branch", &format!("BehaviorTree(root: {})", branch.replace('?', "3")))
}

fn run(command: &str) -> String {
    format!(r#"(action: "run_command", with: {{"command": Command("{command}")}})"#)
}

#[test]
fn a_reactive_node_stops_the_old_branch_before_the_new_one_does_anything() {
    for (branch, story) in [
        (node("Sequence", &[BUSY, &run("new")]), "new"),
        (node("Sequence", &[BUSY, "$say(first)", &run("new")]), "first, new"),
        (node("Sequence", &[BUSY, "$say(only)"]), "only, succeeded"),
        (node(r#"Subtree((tree: "branch"))"#, &[]), "new"),
    ] {
        let project = with_branches(&node("ReactiveFallback", &[&branch, &run("old")]));
        let trace = project.play(&["0 Issue a t", "0.2 AddTag a Busy"]);
        assert_eq!(trace.story(), format!("0: old; 2: old ends, {story}"));
    }
}

#[test]
fn a_reactive_node_leaves_the_old_branch_alone_if_nothing_takes_over() {
    let arrived = r#"(action: "move_to", with: {"to": Unit})"#;
    let aside = node("ForceSuccess", &[&node("Sequence", &[BUSY, "$say(aside)"])]);
    for (guard, story) in [(arrived, ""), (&run("done"), ""), (&aside, "; 2: aside")] {
        let project = with_branches(&node("ReactiveSequence", &[guard, &run("old")]));
        let trace = project.play(&["0 Issue a t", "0.2 AddTag a Busy seconds: 0.1"]);
        assert_eq!(trace.story(), format!("0: old{story}"));
    }
}

#[test]
fn each_use_of_a_tree_has_its_own_cooldowns() {
    let cooling = "BehaviorTree(root: (id: 1, node: Cooldown(Number(1)), children: [(id: 2, node: Action($say(x)))]))";
    let link = node(r#"Subtree((tree: "cooling"))"#, &[]);
    let project = tree(&node("Sequence", &[&link, &link]))
        .with_tree("cooling", cooling)
        .with("commands/twin", r#"Command(runs: BehaviorTree("cooling"))"#);
    let script = [
        "0 Issue a t",
        "0.2 Issue a t",
        "0.4 Issue a cooling",
        "0.6 Issue a twin",
        "0.8 Issue a twin",
    ];
    let story = "0: x, x, succeeded; 2: failed; 4: x, succeeded; 6: x, succeeded; 8: failed";
    assert_eq!(project.play(&script).story(), story);
}

#[test]
fn rounding_does_not_add_up_in_a_loop() {
    let count =
        r#"(action: "change_attribute", with: {"attribute": Text("count"), "by": Number(1)})"#;
    let forever = |child: &str| node("RepeatForever", &[child]);
    let cooling = node("ForceSuccess", &[&node("Cooldown(Number(0.25))", &[count])]);
    for (root, rounds) in [
        (forever(&node("Sequence", &["$wait(0.25)", count])), 16.0),
        (forever(&node("Sequence", &["$wait(0.125)", count])), 32.0),
        (forever(&node("Sequence", &["$wait(0.02)", count])), 202.0),
        (forever(&node("Delay(Number(0.25))", &[count])), 16.0),
        (node("ReactiveSequence", &[&cooling, "$wait(9)"]), 17.0),
    ] {
        tree(&root).has(4.0, "a", "count", rounds).play(&["0 Issue a t"]);
    }
}

#[test]
fn a_loop_that_waits_never_stalls() {
    let count =
        r#"(action: "change_attribute", with: {"attribute": Text("count"), "by": Number(1)})"#;
    for (wait, rounds) in [("$wait(0)", 41.0), ("$wait(0.000000001)", 41.0 * 256.0)] {
        let root = node("RepeatForever", &[&node("Sequence", &[wait, count])]);
        assert_eq!(tree(&root).has(4.0, "a", "count", rounds).play(&["0 Issue a t"]).story(), "");
    }
}

#[test]
fn a_condition_sees_what_an_action_has_made_of_an_evaluator() {
    let remove = r#"(action: "remove", with: {"actor": Var("next")})"#;
    let round = node("Sequence", &[r#"Condition(Exists(Var("next")))"#, remove]);
    let evaluators = r#"variables: {"next": Nobody, "ticks": Number(0)}, evaluators: {
        "next": First(Find(around: Unit, radius: Number(9), lacks: ["Relation.Self"])),
        "ticks": Add(Var("ticks"), Number(1))}"#;
    let is_first_tick = r#"Condition(Compare(Var("ticks"), Equal, Number(1)))"#;
    let project = tree(&node("Sequence", &[&node("Repeat(Number(2))", &[&round]), is_first_tick]))
        .adding("trees/t", evaluators)
        .actors(&["a trooper 0,0", "x stone 1,0", "y stone 2,0"]);
    let trace = project.play(&["0 Issue a t"]);
    assert_eq!(
        (trace.column("removed", "actor"), trace.story()),
        ("x y".into(), "0: succeeded".into())
    );
}
