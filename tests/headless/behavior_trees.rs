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
