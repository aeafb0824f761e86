//! A disabled node is neither run, checked nor exported.

use crate::support::Project;

fn story(tree: &str) -> String {
    let project = Project::new().with_tree("t", tree);
    // Exporting and loading check what is left of the tree.
    project.pack();
    project.play(&["0 Issue a t"]).story()
}

#[test]
fn selection_and_transitions_pass_over_a_disabled_state() {
    let tree = r#"StateTree(root: (name: "R", children: [
        (name: "A", disabled: true, enter_when: Var("unknown"), children: [(name: "A1")]),
        (name: "B", transitions: [(on: Completed, to: State("A1")), (on: Completed, to: Next)]),
        (name: "C", disabled: true),
        (name: "D", transitions: [(on: Completed, to: Succeed)]),
    ]))"#;
    assert_eq!(story(tree), "0: +R, +B, -B, +D, -D, -R, succeeded");
}

#[test]
fn a_decorator_is_skipped_with_its_disabled_child() {
    let tree = "BehaviorTree(root: (id: 1, node: Sequence, children: [
        (id: 2, node: ForceFailure, children: [(id: 3, disabled: true, node: Action($say(x)))]),
        (id: 4, node: Action($say(y))),
    ]))";
    assert_eq!(story(tree), "0: y, succeeded");
}

#[test]
fn a_disabled_state_hides_no_sibling() {
    let tree = r#"StateTree(root: (name: "R", children: [
        (name: "A", disabled: true),
        (name: "B", transitions: [(on: Completed, to: Succeed)]),
        (name: "C"),
    ]))"#;
    let project = Project::new().with_tree("t", tree);
    project.call("check p").says("nothing leads to the state \"C\"").says("1 warning");
}
