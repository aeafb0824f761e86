//! Orders to squads and teams.

use std::collections::BTreeSet;

use crate::support::Project;

fn squad(leader: &str, second: &str) -> Project {
    Project::new().actors(&[
        &format!(r#"a trooper 0,0 squad: "s", team: "Red", {leader}"#),
        &format!(r#"b trooper 0,1 squad: "s", team: "Red", {second}"#),
        r#"c trooper 0,2 squad: "s", team: "Red""#,
    ])
}

#[test]
fn the_leader_answers_for_all_and_each_is_admitted_alone() {
    let trace =
        squad("", r#"tags: ["Timid"]"#).play(&["0 AddTag c Held.Stunned", "0 Issue s pause"]);
    assert_eq!(trace.orders("b"), "0: pause started; 10: pause succeeded");
    assert_eq!(trace.orders("c"), "0: pause rejected requirements");

    let led_by_b =
        squad("", r#"tags: ["Timid"]"#).scenario_fields(r#"squads: [(name: "s", leader: "b")],"#);
    let trace = led_by_b.play(&["0 Issue s pause"]);
    let refusers: Vec<_> = trace.events("rejected").iter().map(|line| &line["by"]).collect();
    assert_eq!(refusers, ["b"; 3]);
}

#[test]
fn a_timid_squad_sometimes_refuses_and_always_as_one() {
    let mut project = squad(r#"tags: ["Timid"], attributes: {"nerve": 0.5}"#, "");
    let mut started = BTreeSet::new();
    for seed in 0..12 {
        project = project.scenario_fields(&format!("seed: {seed},"));
        started.insert(project.play(&["0 Issue s lunge"]).events("started").len());
    }
    assert_eq!(started, BTreeSet::from([0, 3]));
}

#[test]
fn a_refusal_can_read_the_squads_morale() {
    let broken = r#"Compare(Attribute(SquadOf(Unit), "nerve"), Below, Number(1))"#;
    let command = format!(r#"Command(parent: "lunge", refuses: [(when: {broken}, says: "Run!")])"#);
    let trace = squad("", "")
        .with("commands/c", &command)
        .scenario_fields(r#"squads: [(name: "s", attributes: {"nerve": 1})],"#)
        .play(&["0 Issue s c", "2 SetAttribute s nerve 0", "2 Issue Red c"]);
    assert_eq!(trace.orders("c"), "0: c started; 10: c succeeded; 20: c rejected refused");
}

#[test]
fn the_most_suitable_is_able_then_idle_then_nearest() {
    let best = "0.1 Issue s walk 5,0 only_best: true";
    for (before, expected) in
        [("0 Cancel a", "a"), ("0 Issue a pause", "b"), ("0 AddTag a Held.Stunned", "b")]
    {
        let trace = squad("", "").play(&[before, best]);
        let walks = trace.events("started").into_iter().filter(|line| line["command"] == "walk");
        assert_eq!(walks.map(|line| &line["unit"]).collect::<Vec<_>>(), [expected]);
    }
}

#[test]
fn a_group_spreads_into_its_commands_formation() {
    for (formation, taken) in [
        ("Line", ["6,0", "6,1", "6,2"]),
        ("Wedge", ["5,0", "6,1", "5,2"]),
        ("Block", ["5,1", "6,1", "6,2"]),
    ] {
        let mut project = squad("", "").edit(
            "commands/walk",
            "target",
            &format!("formation: {formation}, target"),
        );
        for at in taken {
            let there = format!("Count(Find(around: Location({at}), radius: Number(0)))");
            project = project.holds(4.0, &format!("Compare({there}, Equal, Number(1))"));
        }
        project.play(&["0 Issue s walk 6,1"]);
    }
}

#[test]
fn a_formation_keeps_out_of_walls() {
    let trace = squad("", "").play(&["0 Issue s walk 9,4"]);
    let results: Vec<_> = trace.events("ended").iter().map(|line| &line["result"]).collect();
    assert_eq!(results, ["succeeded"; 3]);
}

#[test]
fn repeating_a_groups_order_changes_nothing() {
    let trace = squad("", "").play(&["0 Issue s walk 1,6", "1.1 Issue s walk 1,6"]);
    assert_eq!((trace.events("ignored").len(), trace.events("started").len()), (3, 3));
}

#[test]
fn a_member_sent_alone_to_its_groups_target_leaves_the_formation() {
    squad("", "").stands_at(4.0, "c", "6, 1").play(&["0 Issue s walk 6,1", "0.1 Issue c walk 6,1"]);
}

#[test]
fn a_team_may_share_its_name_with_a_member() {
    let project =
        Project::new().actors(&[r#"a trooper 0,0 team: "a""#, r#"b trooper 1,0 team: "a""#]);
    let together = r#"Same(TeamOf(Actor("b")), Actor("a team"))"#;
    let trace = project.holds(0.0, together).play(&["0 Issue a pause"]);
    assert_eq!(trace.orders("a"), "0: pause started; 10: pause succeeded");
    assert_eq!(trace.orders("b"), "");
}

#[test]
fn a_leader_that_cannot_take_an_order_does_not_answer_for_its_squad() {
    let cast = [
        r#"a trooper 0,0 squad: "s", tags: ["Timid"], attributes: {"health": 0}"#,
        r#"b trooper 0,1 squad: "s""#,
        r#"c trooper 0,2 squad: "s", tags: ["Timid"]"#,
    ];
    let trace = Project::new().actors(&cast).play(&["0 Issue s pause"]);
    assert_eq!(trace.column("started", "unit"), "b c");
}

#[test]
fn a_queued_formation_faces_from_the_waypoint_before() {
    let cast =
        ["a trooper 0,0 squad: \"s\"", "b trooper 0,1 squad: \"s\"", "c trooper 0,2 squad: \"s\""];
    let project =
        Project::new().ground(&["............"; 9]).adding("commands/walk", "formation: Line");
    let is_at =
        |x: u32| format!("Exists(First(Find(around: Location({x}, 7), radius: Number(0.1))))");
    let project = project
        .actors(&cast)
        .holds(4.0, &format!("All([{}, {}, {}])", is_at(8), is_at(9), is_at(10)));
    let project = project.stands_at(0.8, "a", "9, 0").stands_at(0.8, "c", "9, 2");
    project.play(&["0 Issue s walk 9,1", "0 Append s walk 9,7"]);
}
