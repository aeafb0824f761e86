//! The smart order, switches and autocast.

use crate::support::Project;

const CAST: [&str; 4] = [
    r#"a trooper 0,0 team: "Red", squad: "q""#,
    r#"l laborer 0,1 team: "Red", squad: "q""#,
    r#"f trooper 0,3 team: "Red""#,
    r#"b trooper 4,0 team: "Blue""#,
];

fn smart() -> Project {
    let strike =
        r#"Command(target: Actor, endless: true, requires: (target_has: ["Relation.Hostile"]))"#;
    (Project::new().with("commands/strike", strike).actors(&CAST))
        .adding("actors/trooper", r#"smart: ["strike", "walk"]"#)
        .adding("actors/laborer", r#"smart: ["walk"]"#)
}

#[test]
fn each_unit_takes_the_first_command_that_suits_the_target() {
    for (target, commands) in [("@b", "strike walk"), ("@f", "walk walk"), ("6,2", "walk walk")] {
        let trace = smart().play(&[&format!("0 Smart q {target}")]);
        assert_eq!(trace.column("started", "command"), commands, "{target}");
        assert!(trace.events("rejected").is_empty());
    }
    let script = ["0 Smart a 6,2", r#"0 Smart a @b also: ["f"], way: Append"#];
    assert_eq!(smart().play(&script).column("queued", "command"), "strike");
}

#[test]
fn a_unit_that_nothing_suits_goes_on_and_a_tree_gives_smart_orders_too() {
    let project = smart().edit("actors/trooper", r#", "walk""#, "");
    assert_eq!(
        project.play(&["0 Issue a strike @b", "1 Smart a 6,2"]).orders("a"),
        "0: strike started"
    );
    let send =
        r#"(action: "smart_order", with: {"unit": SquadOf(Unit), "target": Location(6, 2)})"#;
    assert!(
        smart().with_calls(&[send]).play(&["0 Issue a t"]).orders("l").contains("walk succeeded")
    );
}

fn switch(project: Project, id: &str, fields: &str) -> Project {
    project
        .with(&format!("commands/{id}"), &format!("Command(policy: Instant, switches: ({fields}))"))
}

#[test]
fn a_toggle_flips_its_tag_and_leaves_a_mixed_selection_all_the_same() {
    let [both, neither] =
        ["All", "Any"].map(|it| format!(r#"{it}([HasTag(@a, "Timid"), HasTag(@l, "Timid")])"#));
    let project = switch(Project::new().actors(&CAST), "t", r#"tag: "Timid""#);
    (project.holds(1.0, &both).holds(2.0, &format!("Not({neither})"))).play(&[
        "0 AddTag a Timid",
        "0 AddTag a Timid",
        "1 Issue q t",
        "2 Issue q t",
    ]);
}

#[test]
fn a_stance_clears_only_the_other_switches_under_its_parent() {
    let project = Project::new().edit("tags", "[", r#"[(name: "Held.Low"), (name: "Held.High"),"#);
    let project = switch(project, "low", r#"tag: "Held.Low", among: "Held""#);
    let project = switch(project, "high", r#"tag: "Held.High", among: "Held""#);
    let state = r#"All([HasTag(@a, "Held.High"), Not(HasTag(@a, "Held.Low")), HasTag(@a, "Held.StunnedOnce")])"#;
    let script =
        ["0 AddTag a Held.StunnedOnce", "0 Issue a low", "1 Issue a high", "2 Issue a high"];
    project.holds(1.0, state).holds(2.0, state).play(&script);
}

/// `t` takes half a second to cure the nearest actor that is `Timid`.
fn healer(card: &str) -> Project {
    let cure = r#"(action: "remove_tag", with: {"actor": Target, "tag": Tag("Timid")})"#;
    let autocast = r#"target: Actor, cost: (pays: {"mana": Number(1)}),
        autocast: (target: First(Find(around: Unit, radius: Number(9), has: ["Timid"])), on: true)"#;
    (Project::new().with_calls(&["$wait(0.5)", cure]).adding("commands/t", autocast))
        .adding("commands/walk", "allows_autocast: true")
        .adding("actors/trooper", &format!("commands: [{card}]"))
        .actors(&[r#"a trooper 0,0 attributes: {"mana": 1}"#, "s stone 2,2"])
}

#[test]
fn a_unit_autocasts_only_what_is_on_its_card_and_passes_its_checks() {
    let script = ["1 AddTag s Timid", "3 AddTag s Timid"];
    assert_eq!(healer(r#""t""#).play(&script).orders("a"), "10: t started; 15: t succeeded");
    assert_eq!(healer(r#""walk""#).play(&script).orders("a"), "");
    let script = ["0 SetAutocast a t false", "1 AddTag s Timid", "2 SetAutocast a t true"];
    assert_eq!(healer(r#""t""#).play(&script).orders("a"), "20: t started; 25: t succeeded");
}

#[test]
fn autocast_displaces_only_an_order_that_allows_it() {
    let orders = healer(r#""t""#).play(&["0 Issue a walk 8,0", "0.2 AddTag s Timid"]).orders("a");
    assert!(
        orders.starts_with(
            "0: walk started; 2: walk displaced, t started; 7: t succeeded, walk started"
        ),
        "{orders}"
    );
    let script = [r#"0 Issue a pause arguments: {"seconds": Number(2)}"#, "0.2 AddTag s Timid"];
    assert_eq!(
        healer(r#""t""#).play(&script).orders("a"),
        "0: pause started; 20: pause succeeded; 21: t started; 26: t succeeded"
    );
}

#[test]
fn an_autocast_that_fails_lets_the_order_go_on_before_it_tries_again() {
    let project = healer(r#""t""#).edit("trees/t", "Number(0.5)", "Divide(Number(1), Number(0))");
    let trace =
        project.stands_at(1.0, "a", "8, 0").play(&["0 Issue a walk 8,0", "0 AddTag s Timid"]);
    assert_eq!(trace.events("ended").iter().filter(|it| it["result"] == "failed").count(), 5);
}

#[test]
fn an_autocast_that_is_off_at_first_can_be_turned_on() {
    let project =
        Project::new().with_calls(&["$wait(9)"]).adding("commands/t", "autocast: (on: false)");
    let project = project.adding("actors/trooper", r#"commands: ["t"]"#);
    assert_eq!(project.play(&["1 SetAutocast a t true"]).orders("a"), "10: t started");
}

#[test]
fn a_switch_or_an_autocast_that_cannot_be_is_an_error_with_a_fix() {
    for (fields, words) in [
        (r#"endless: true, switches: (tag: "Timid")"#, "set its policy to Instant"),
        (r#"policy: Instant, switches: (tag: "Timid", among: "Held")"#, "Timid is not under Held"),
        ("policy: Instant, target: Actor, autocast: (on: true)", "give it a `target`"),
    ] {
        Project::new()
            .with("commands/t", &format!("Command({fields})"))
            .call("check p")
            .exits(1)
            .says(words);
    }
}
