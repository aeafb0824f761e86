//! Tags: matching, counting, expiry, rules and relations.

use crate::support::Project;

fn has(tag: &str) -> String {
    format!(r#"HasTag(Actor("a"), "{tag}")"#)
}

fn lacks(tag: &str) -> String {
    format!("Not({})", has(tag))
}

#[test]
fn a_tag_satisfies_its_ancestors_in_any_case_and_nothing_else() {
    Project::new()
        .holds(0.0, &has("HELD"))
        .holds(0.0, &lacks("Held.Stunned"))
        .holds(0.1, &has("held.stunned"))
        .holds(0.1, &lacks("Held.Stunned.Deep"))
        .play(&["0 AddTag a Held.StunnedOnce", "0.1 AddTag a Held.Stunned"]);
}

#[test]
fn grants_are_counted() {
    Project::new().holds(0.1, &has("Busy")).holds(0.2, &lacks("Busy")).play(&[
        "0 RemoveTag a Busy",
        "0 AddTag a Busy",
        "0 AddTag a Busy",
        "0.1 RemoveTag a Busy",
        "0.2 RemoveTag a Busy",
    ]);
}

#[test]
fn a_timed_tag_expires_before_the_script_of_its_last_tick() {
    let script = ["0 AddTag a Held.Stunned seconds: 0.5", "0.4 Issue a pause", "0.5 Issue a pause"];
    assert_eq!(
        Project::new().play(&script).orders("a"),
        "4: pause rejected requirements; 5: pause started; 15: pause succeeded"
    );
}

#[test]
fn rules_run_in_order_at_spawn_and_after_a_change() {
    let second = r#"Number(0.0))), (tag: "Busy", when: Not(HasTag(Unit, "Alive")))],"#;
    Project::new()
        .edit("actors/trooper", "Number(0.0)))],", second)
        .actors(&[r#"a trooper 0,0 attributes: {"health": 0}"#])
        .holds(0.0, &has("Busy"))
        .holds(0.1, &lacks("Busy"))
        .holds(0.2, &has("Alive"))
        .play(&["0.1 SetAttribute a health 1", "0.2 RemoveTag a Alive"]);
}

#[test]
fn teams_decide_relations() {
    let relations = [("Friendly", "ay"), ("Hostile", "b"), ("Neutral", "n"), ("Self", "a")];
    for (relation, expected) in relations {
        let command = format!(
            r#"Command(policy: Instant, target: Actor, requires: (target_has: ["Relation.{relation}"]))"#
        );
        let project = Project::new().with("commands/c", &command).actors(&[
            r#"a trooper 0,0 team: "Red""#,
            r#"y trooper 1,0 team: "Red""#,
            r#"b trooper 2,0 team: "Blue""#,
            "n trooper 3,0",
        ]);
        let trace = project.play(&[
            "0 Issue a c @a",
            "0.1 Issue a c @y",
            "0.2 Issue a c @b",
            "0.3 Issue a c @n",
        ]);
        let started = trace.events("started").into_iter();
        let targets =
            started.map(|line| ["a", "y", "b", "n"][line["tick"].as_u64().unwrap() as usize]);
        assert_eq!(targets.collect::<String>(), expected, "{relation}");
    }
}
