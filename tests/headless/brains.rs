//! Trees that give orders, and the outbox.

use crate::support::Project;

/// A brain that makes the call whenever the condition holds.
fn brain(when: &str, call: &str) -> String {
    format!(
        "BehaviorTree(root: (id: 1, node: Sequence, children: [
            (id: 2, node: Condition({when})), (id: 3, node: Action({call}))]))"
    )
}

fn restless() -> Project {
    let pause = r#"(action: "issue_order", with: {"command": Command("pause")})"#;
    Project::new().with("trees/mind", &brain("IsIdle(Unit)", pause)).edit(
        "actors/trooper",
        "receivers",
        r#"brain: "mind", receivers"#,
    )
}

#[test]
fn a_brains_order_starts_in_the_same_tick() {
    let orders = restless().play(&["1.5 Remove a"]).orders("a");
    assert_eq!(
        orders,
        "0: pause started; 10: pause succeeded; 11: pause started; 15: pause cancelled"
    );
}

#[test]
fn a_brain_cannot_slip_in_between_a_cancel_and_the_players_order() {
    let orders = restless().play(&["0.2 Issue a lunge", "0.5 Remove a"]).orders("a");
    assert_eq!(orders, "0: pause started; 2: pause cancelled, lunge started; 5: lunge cancelled");
}

#[test]
fn a_director_orders_its_squad() {
    let walk = r#"(action: "append_order", with: {"command": Command("pause")})"#;
    let trace = Project::new()
        .with("trees/mind", &brain(r#"HasTag(Unit, "Busy")"#, walk))
        .with("actors/director", r#"ActorKind(bodiless: true, brain: "mind")"#)
        .scenario_fields(r#"squads: [(name: "s", kind: "director")],"#)
        .actors(&[r#"a trooper 0,0 squad: "s""#, r#"b trooper 1,0 squad: "s""#])
        .holds(0.5, r#"Same(IssuerOf(Actor("b")), Actor("s"))"#)
        .play(&["0.3 AddTag s Busy seconds: 0.1"]);
    assert_eq!(trace.orders("a"), "3: pause started; 13: pause succeeded");
    assert_eq!(trace.orders("b"), trace.orders("a"));
}

/// An instant command that gives `other` so many times.
fn giver(other: &str, times: usize) -> String {
    let call = format!(r#"(action: "issue_order", with: {{"command": Command("{other}")}}),"#);
    format!("Command(policy: Instant, on_start: [{}])", call.repeat(times))
}

#[test]
fn two_commands_that_give_each_other_take_turns_by_the_tick() {
    let project = Project::new()
        .with("commands/ping", &giver("pong", 1))
        .with("commands/pong", &giver("ping", 1));
    let trace = project.play(&["0 Issue a ping"]);
    assert_eq!(trace.events("started").len(), 42);
}

#[test]
fn orders_that_multiply_are_held_at_the_limit() {
    let trace = Project::new().with("commands/ping", &giver("ping", 2)).play(&["3 Issue a ping"]);
    let last = trace.events("started").into_iter().filter(|line| line["tick"] == 40);
    assert_eq!(last.count(), 256);
    assert_eq!(trace.events("rejected")[0]["reason"], "queue_full");
}

#[test]
fn a_recruit_with_a_rally_order_on_its_way_is_not_idle() {
    let train = r#"BehaviorTree(variables: {"recruit": Nobody}, root: (id: 1, node: Sequence, children: [
        (id: 2, node: Action($wait(0.2))),
        (id: 3, node: Action((action: "spawn", with: {"kind": Kind("recruit")}, into: {"actor": "recruit"}))),
        (id: 4, node: Action((action: "issue_order",
            with: {"unit": Var("recruit"), "command": Command("walk"), "target": Location(9, 2)}))),
    ]))"#;
    for is_free in ["IsIdle(Unit)", r#"IsDoing(Unit, Command("idle"))"#] {
        let brain = format!(
            r#"BehaviorTree(root: (id: 1, node: Sequence, children: [
            (id: 2, node: Condition({is_free})),
            (id: 3, node: Action((action: "issue_order", with: {{"command": Command("pause")}}))),
        ]))"#
        );
        let kind = r#"ActorKind(tags: ["Alive"], default_command: "idle", receivers: [StateTree], brain: "loiter")"#;
        let project = Project::new()
            .with_tree("train", train)
            .with("trees/loiter", &brain)
            .with("actors/recruit", kind);
        project.call("check p").exits(0).says("no problems");
        let orders = project.play(&["0 Issue a train"]).orders("recruit #1");
        assert!(
            orders.starts_with("3: walk started; ") && orders.contains("walk succeeded"),
            "{orders}"
        );
    }
}
