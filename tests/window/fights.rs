//! What the window shows of a fight, and of one that never starts.

use std::fs;

use crate::desk::Desk;

/// Ann runs the tree when she is idle, and Bob stands three tiles from her.
fn on_watch(state: &str) -> Desk {
    Desk::prepared("starter", |project| {
        let actors = r#"(name: "Ann", kind: "sentry", at: (3, 6), team: "Blue"),
            (name: "Bob", kind: "soldier", at: (6, 6), team: "Red", attributes: {"health": 10})"#;
        for (file, text) in [
            (
                "actors/sentry",
                r#"ActorKind(parent: "soldier", default_command: "watch")"#.to_owned(),
            ),
            ("commands/watch", r#"Command(endless: true, runs: StateTree("watch"))"#.to_owned()),
            ("trees/watch", format!(r#"StateTree(root: (name: "Watch", children: [{state}]))"#)),
            (
                "scenarios/first_orders",
                format!(r#"Scenario(map: "field", seconds: 9, actors: [{actors}])"#),
            ),
        ] {
            fs::write(project.join(format!("{file}.ron")), text).unwrap();
        }
    })
}

fn shooting(arguments: &str) -> String {
    let foe = r#"First(Find(around: Unit, radius: Number(5), has: ["Relation.Hostile"]))"#;
    format!(
        r#"(name: "Shoot", actions: [(action: "run_command", with: {{"command": Command("attack"), "target": {foe}}},
            arguments: {{"reach": Number(5), {arguments}}})])"#
    )
}

#[test]
fn a_hit_shows_for_a_moment_and_the_fallen_are_not_counted() {
    let mut desk = on_watch(&shooting(""));
    desk.step(5);
    assert!(!desk.shows("Bob health") && !desk.shows("Stuck on"));
    desk.step(15);
    desk.sees("Bob health −10");
    desk.step(20);
    assert!(!desk.shows("Bob health −10") && !desk.shows("Stuck on"));
    desk.hover("Select team Red");
    desk.comes_to_see("Select this team of 0");
}

#[test]
fn a_command_that_keeps_failing_inside_a_default_command_is_flagged_with_its_cause() {
    let mut desk = on_watch(&shooting(r#""chase": Number(1)"#));
    desk.step(40);
    let why = desk.labels().into_iter().find(|it| it.starts_with("Why") && it.contains("Stuck on"));
    desk.click(&why.unwrap());
    desk.comes_to_see("distance > chase) was taken");
}

#[test]
fn a_unit_is_no_longer_flagged_once_it_is_not_stuck() {
    let mut desk = on_watch(&shooting(r#""chase": Number(1)"#));
    desk.step(40);
    desk.sees("Stuck on");
    desk.click("Select team Blue");
    desk.click("Order Stop");
    desk.step(5);
    assert!(!desk.shows("Stuck on"));
}

#[test]
fn a_parameter_that_is_passed_starts_with_the_commands_own_value() {
    let mut desk = on_watch(&shooting(""));
    desk.go_to("Shoot");
    desk.pick_in("Pass a parameter", "chase");
    assert!(desk.saved("trees/watch.ron").contains(r#""chase": Number(1000"#));
}

#[test]
fn why_says_when_a_query_has_ruled_out_every_place() {
    let nowhere = "BestPlace(among: Area(Unit, Number(2)), when: InCover(Place, Location(6, 6)), score: Number(1))";
    let mut desk = on_watch(&format!(
        r#"(name: "Hide", actions: [(action: "move_to", with: {{"to": {nowhere}}})])"#
    ));
    desk.step(2);
    desk.click("Events");
    let why =
        desk.labels().into_iter().rfind(|it| it.starts_with("Why") && it.contains("left Hide"));
    desk.click(&why.unwrap_or_else(|| panic!("{:?}", desk.labels())));
    desk.comes_to_see("No place is left");
}
