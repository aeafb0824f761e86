//! No event is lost, and none is heard twice.

use crate::support::Project;

const SEND: &str = r#"(action: "send_event", with: {"event": Tag("Noise")})"#;

/// Says "heard" at the first noise, and ends.
const EAR: &str = r#"StateTree(root: (name: "Ear", children: [
    (name: "Listen", actions: [$wait(9)], transitions: [(on: Event("Noise"), to: Next)]),
    (name: "Tell", actions: [$say(heard)], transitions: [(on: Completed, to: Succeed)]),
]))"#;

fn with_ear(tree: &str) -> Project {
    Project::new().with("trees/ear", EAR).with_tree("t", tree)
}

/// The ticks in which something was said.
fn heard_at(project: &Project, script: &[&str]) -> String {
    project.play(&[&["0 Issue a t"], script].concat()).column("said", "tick")
}

#[test]
fn the_events_of_one_tick_are_taken_in_order() {
    let steps = r#"StateTree(root: (name: "R", children: [
        (name: "A", actions: [$wait(9)], transitions: [(on: Event("Busy"), to: Next), (on: Event("Zap"), to: Fail)]),
        (name: "B", actions: [$wait(9)], transitions: [(on: Event("Zap"), to: Succeed)]),
    ]))"#;
    let story = |first: &str, second: &str| {
        let script =
            ["0 Issue a t", &format!("1 SendEvent a {first}"), &format!("1 SendEvent a {second}")];
        Project::new().with_tree("t", steps).play(&script).orders("a")
    };
    assert_eq!(story("Busy", "Zap"), "0: t started; 10: t succeeded");
    assert_eq!(story("Zap", "Busy"), "0: t started; 10: t failed");
}

#[test]
fn a_tree_takes_64_events_in_a_tick_and_the_rest_in_the_next() {
    let counter = r#"StateTree(root: (name: "R", children: [
        (name: "Listen", actions: [$wait(9)], transitions: [(on: Event("Noise"), to: Next)]),
        (name: "Count", actions: [(action: "change_attribute", with: {"attribute": Text("count"), "by": Number(1)})]),
    ]))"#;
    let script = [&["0 Issue a t"][..], &["1 SendEvent a Noise"; 200]].concat();
    let project = Project::new().with_tree("t", counter);
    project
        .has(1.0, "a", "count", 64.0)
        .has(1.3, "a", "count", 200.0)
        .has(4.0, "a", "count", 200.0)
        .play(&script);
}

#[test]
fn a_linked_tree_hears_what_is_sent_as_it_starts_but_not_what_led_to_it() {
    let sends = format!(
        r#"StateTree(root: (name: "R", actions: [{SEND}], link: (tree: "ear"),
        transitions: [(on: Completed, to: Succeed)]))"#
    );
    assert_eq!(heard_at(&with_ear(&sends), &[]), "0");
    let follows = with_ear(
        r#"StateTree(root: (name: "R", children: [
        (name: "A", actions: [$wait(9)], transitions: [(on: Event("Noise"), to: Next)]),
        (name: "B", link: (tree: "ear"), transitions: [(on: Completed, to: Succeed)]),
    ]))"#,
    );
    assert_eq!(heard_at(&follows, &["1 SendEvent a Noise"]), "");
    assert_eq!(heard_at(&follows, &["1 SendEvent a Noise"; 2]), "11");
}

#[test]
fn subtrees_side_by_side_hear_each_other_in_either_order() {
    let (mouth, ear) =
        (format!("(id: 2, node: Action({SEND}))"), r#"(id: 3, node: Subtree((tree: "ear")))"#);
    for children in [format!("{mouth}, {ear}"), format!("{ear}, {mouth}")] {
        let tree = format!("BehaviorTree(root: (id: 1, node: Parallel(), children: [{children}]))");
        assert_eq!(heard_at(&with_ear(&tree), &[]), "1");
    }
}

#[test]
fn a_tree_that_starts_again_takes_up_where_it_left_off() {
    let burst = ["1 SendEvent a Noise"; 3];
    let repeated = r#"BehaviorTree(root: (id: 1, node: RepeatForever, children: [(id: 2, node: Subtree((tree: "ear")))]))"#;
    assert_eq!(heard_at(&with_ear(repeated), &burst), "10 11 12");
    let brain = Project::new().with("trees/ear", EAR).adding("actors/trooper", r#"brain: "ear""#);
    assert_eq!(brain.play(&burst).column("said", "tick"), "10 11 12");
}

#[test]
fn an_event_from_another_units_order_arrives_in_the_next_tick() {
    let shout = r#"BehaviorTree(root: (id: 1, node: Delay(Number(0.5)), children: [(id: 2, node: Action(
        (action: "send_event", with: {"actor": Find(around: Unit, radius: Number(9), lacks: ["Relation.Self"]), "event": Tag("Noise")})))]))"#;
    let project = Project::new().with_tree("ear", EAR).with_tree("t", shout);
    let project =
        project.actors(&["x trooper 0,0", "a trooper 1,0", "y trooper 2,0", "z trooper 3,0"]);
    assert_eq!(heard_at(&project, &["0 Issue x ear", "0 Issue y ear", "0 Issue z ear"]), "6 6 6");
}

#[test]
fn a_subtree_that_could_not_start_does_not_hear_old_events_when_it_can() {
    let tree = r#"BehaviorTree(root: (id: 1, node: ReactiveFallback, children: [
        (id: 2, node: Subtree((tree: "ear"))), (id: 3, node: Action($wait(9))),
    ]))"#;
    let project = with_ear(tree).edit(
        "trees/ear",
        r#"name: "Ear","#,
        r#"name: "Ear", enter_when: HasTag(Unit, "Busy"),"#,
    );
    let script = ["0.5 SendEvent a Noise", "1.5 AddTag a Busy", "2.5 SendEvent a Noise"];
    assert_eq!(heard_at(&project, &script), "25");
}
