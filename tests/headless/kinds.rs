//! Actor kinds that inherit.

use crate::support::Project;

fn family() -> Project {
    Project::new()
        .adding("actors/trooper", r#"attributes: {"health": 5, "mana": 4}"#)
        .with("actors/veteran", r#"ActorKind(parent: "trooper", attributes: {"health": 7})"#)
        .with("actors/hero", r#"ActorKind(parent: "veteran", attributes: {"nerve": 1})"#)
        .actors(&["h hero 0,0"])
}

#[test]
fn a_child_takes_each_attribute_from_the_nearest_kind_that_sets_it() {
    let values = [("nerve", 1.0), ("health", 7.0), ("mana", 4.0), ("speed", 10.0)];
    let project = values.iter().fold(family(), |it, &(name, value)| it.has(0.0, "h", name, value));
    let trace = project.play(&["0 Issue h walk 3,0"]);
    assert_eq!(trace.orders("h"), "0: walk started; 2: walk succeeded");
}

#[test]
fn a_list_is_replaced_whole_and_none_takes_an_inherited_value_away() {
    let ruleless = family().adding("actors/veteran", "tag_rules: []");
    assert_eq!(ruleless.play(&["0 Issue h walk 3,0"]).column("rejected", "reason"), "requirements");
    let statue = family().adding("actors/veteran", "default_command: None");
    assert_eq!(statue.play(&["0 Issue h walk 3,0"]).column("rejected", "reason"), "no_receiver");
}

const SLOW: &str = r#"attribute_rules: {
    "speed": Multiply(Attribute(Unit, "speed"), If(HasTag(Unit, "Busy"), Number(0.5), Number(1))),
    "mana": Add(Attribute(Unit, "speed"), Attribute(Unit, "mana")),
}"#;

#[test]
fn an_attribute_follows_its_rule_and_never_compounds() {
    let project = family()
        .adding("actors/veteran", SLOW)
        .has(0.0, "h", "mana", 14.0)
        .has(1.0, "h", "speed", 5.0)
        .has(1.9, "h", "mana", 9.0)
        .has(2.0, "h", "speed", 10.0);
    let script = ["1 AddTag h Busy seconds: 1", "1 Issue h walk 3,0", "3 Issue h walk 0,0"];
    assert_eq!(
        project.play(&script).orders("h"),
        "10: walk started; 15: walk succeeded; 30: walk started; 32: walk succeeded"
    );
}

#[test]
fn rules_that_read_each_other_do_not_compound() {
    let rules = r#"attribute_rules: {
        "mana": Add(Attribute(Unit, "mana"), Attribute(Unit, "nerve")),
        "nerve": Add(Attribute(Unit, "nerve"), Attribute(Unit, "mana")),
    }"#;
    let project = family().adding("actors/hero", rules);
    project.has(3.0, "h", "mana", 5.0).has(3.0, "h", "nerve", 6.0).play(&[]);
}

#[test]
fn a_rule_reads_the_same_of_another_actor_whichever_was_placed_first() {
    let other = r#"First(Find(around: Unit, radius: Number(9), lacks: ["Relation.Self"]))"#;
    let own = r#"If(HasTag(Unit, "Timid"), Number(7), Number(0))"#;
    let rule = format!(
        r#"attribute_rules: {{"mana": If(HasTag(Unit, "Busy"), Attribute({other}, "mana"), {own})}}"#
    );
    for actors in [["g hero 0,0", "h hero 3,0"], ["h hero 3,0", "g hero 0,0"]] {
        let project = family().adding("actors/hero", &rule).actors(&actors);
        let project = project.has(1.0, "h", "mana", 0.0).has(1.1, "h", "mana", 7.0);
        project.play(&["0 AddTag h Busy", "1 AddTag g Timid"]);
    }
}

#[test]
fn an_order_at_the_very_start_copies_what_the_rule_gives() {
    let rule = r#"attribute_rules: {"nerve": If(HasTag(Unit, "Timid"), Number(2), Number(1))}"#;
    let project = family().adding("actors/hero", rule);
    let project = project.edit("commands/pause", "Number(1.0)", r#"Attribute(Unit, "nerve")"#);
    let trace = project.play(&["0 AddTag h Timid", "0 Issue h pause"]);
    assert_eq!(trace.orders("h"), "0: pause started; 20: pause succeeded");
}

#[test]
fn a_value_that_a_rule_would_overwrite_gets_a_warning() {
    let drift = r#"drifts: [(attribute: "mana", per_second: 1, until: 9)]"#;
    let project = family().adding("actors/hero", SLOW).adding("actors/hero", drift);
    let project = project.actors(&[r#"h hero 0,0 attributes: {"speed": 2}"#]);
    let answer = project.staged(&[]).call("check p").exits(0);
    answer.says("undoes what a drift does to mana").says("sets speed anew");
    let capped = r#"attribute_rules: {"health": Min(Attribute(Unit, "health"), Number(2))}"#;
    let project = family().adding("actors/hero", capped);
    project.staged(&[]).call("check p").says("undoes what damage does to health");
}

#[test]
fn a_pack_holds_what_each_kind_inherits() {
    let pack = family().adding("actors/trooper", r#"commands: ["walk", "hit"]"#).pack();
    assert_eq!(pack.card(pack.kind("hero").unwrap()).len(), 2);
}

#[test]
fn a_circle_or_a_missing_parent_is_an_error() {
    let circle = family().adding("actors/trooper", r#"parent: "hero""#);
    circle.call("check p").exits(1).says("inherit in a cycle");
    let orphan = family().edit("actors/hero", "veteran", "veteren");
    orphan.call("check p").exits(1).says("actors/hero.ron").says(r#"did you mean "veteran""#);
}

#[test]
fn a_fault_that_is_inherited_is_reported_once_where_it_is_written() {
    let project = family().adding("actors/trooper", r#"commands: ["wlak"]"#);
    let answer = project.call("check p").exits(1).says("actors/trooper.ron");
    assert_eq!(answer.err.matches("-->").count(), 1, "{}", answer.err);
}

#[test]
fn children_are_the_same_in_play_after_their_parent_is_deleted() {
    use adjutant_core::model::AssetKind;
    use adjutant_project::{Folder, ancestry, flatten};

    let needs = r#"needs: [(that: IsIdle(Unit), reason: "Busy")]"#;
    let project = family()
        .with(
            "commands/top",
            &format!(r#"Command(template: true, parameters: {{"n": Number(1)}}, {needs})"#),
        )
        .with(
            "commands/middle",
            r#"Command(parent: "top", name: "Middle", endless: true, needs: [],
            parameters: {"n": Number(2)}, requires: (unit_has: ["Alive"]))"#,
        )
        .with(
            "commands/low",
            r#"Command(parent: "middle", parameters: {"m": Number(3)}, notes: "Mine",
            also_requires: (unit_lacks: ["Cooling"]))"#,
        );
    let before = Folder::open(&project.path("p")).unwrap().project().clone();
    for (kind, command) in [("veteran", "middle"), ("trooper", "top")] {
        let mut after = before.clone();
        after.delete(&AssetKind::ActorKind.with_id(kind));
        after.delete(&AssetKind::Command.with_id(command));
        assert_eq!(after.kinds.flat().get("hero"), before.kinds.flat().get("hero"));
        assert_eq!(flatten(&ancestry(&after, "low")), flatten(&ancestry(&before, "low")));
        assert_eq!((after.kinds.ancestry("hero").len(), ancestry(&after, "low").len()), (2, 2));
        let low = after.commands.get("low").unwrap();
        assert_eq!((low.notes.as_str(), &low.requires.unit_lacks), ("Mine", &None));
    }
}

#[test]
fn deleting_one_of_two_that_inherit_from_each_other_ends_the_cycle() {
    use adjutant_core::model::AssetKind;

    let project = family()
        .adding("actors/trooper", r#"parent: "veteran""#)
        .with("commands/hen", r#"Command(parent: "egg")"#)
        .with("commands/egg", r#"Command(parent: "hen")"#);
    let mut project = adjutant_project::Folder::open(&project.path("p")).unwrap().project().clone();
    project.delete(&AssetKind::ActorKind.with_id("veteran"));
    project.delete(&AssetKind::Command.with_id("egg"));
    assert_eq!(project.kinds.get("trooper").unwrap().parent, None);
    assert_eq!(project.commands.get("hen").unwrap().parent, None);
}
