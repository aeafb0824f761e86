//! What `check` says of broken projects.

use crate::support::{Answer, Project};

#[track_caller]
fn error(asset: &str, text: &str) -> Answer {
    Project::new().with(asset, text).call("check p").exits(1)
}

#[track_caller]
fn warning(project: Project) -> Answer {
    project.call("check p").exits(0).says("1 warning")
}

#[test]
fn the_fixture_is_clean() {
    assert_eq!(Project::new().call("check p").exits(0).says("no problems").err, "");
}

#[test]
fn an_unknown_name_has_its_place_and_a_suggestion() {
    for (line, column, meant) in [
        ("polcy: Instant", 1, "policy"),
        ("policy: Instnat", 9, "Instant"),
        (r#"parent: "bas""#, 9, "base"),
        (r#"name: "冲锋", runs: StateTree("wakl")"#, 19, "walk"),
        (r#"requires: (unit_has: ["Alive", "Timd"])"#, 32, "Timid"),
        (r#"parent: "base", also_requires: (unit_has: ["Timd"])"#, 44, "Timid"),
        (r#"fails_when: Not(Chance(Attribute(Unit, "helth")))"#, 40, "health"),
        (r#"on_end: [(action: "sey")]"#, 19, "say"),
        (r#"on_end: [(action: "remove", with: {"actr": Unit})]"#, 36, "actor"),
        (r#"icons: (normal: Builtin("atack"))"#, 17, "attack"),
    ] {
        error("commands/c", &format!("Command(\n{line},\nendless: true)"))
            .says(&format!("p/commands/c.ron:2:{column}\n"))
            .says(&format!("did you mean \"{meant}\"?"))
            .says("has 1 error\n");
    }
}

#[test]
fn no_spelling_that_ron_reads_moves_a_place_or_hides_a_bracket() {
    for start in [
        "\u{200e}BehaviorTree\u{200f}(root\u{2028}: (id: 1,",
        "r#BehaviorTree(r#root: (id: 0x1_0,",
        "# ! [ enable(implicit_some) /* ] */ ] BehaviorTree(root: (id: 1,",
        r##"#![type = "]"] #![schema = r#""]"#] BehaviorTree(root: (id: 1,"##,
        "#![enable(explicit_struct_names)] BehaviorTree(root: BehaviorNode(id: 1,",
        r#"BehaviorTree(root: (id: b'"',"#,
        r"BehaviorTree(root: (id: b')',",
        r"BehaviorTree(root: (id: b'\'', /* /* ' */ ) */",
        r##"BehaviorTree(notes: r#"\"#, root: (id: 1, notes: "\"\\","##,
    ] {
        let tree = |condition: &str| format!("{start}\nnode: Condition({condition})))");
        error("trees/t", &tree(r#"HasTag(Unit, "Timd")"#)).says("t.ron:2:30\n").says("\"Timid\"");
        let deep = format!("{}Never{}", "All([".repeat(2000), "])".repeat(2000));
        error("trees/t", &tree(&deep)).says("limit of 64");
    }
    error("trees/t", "\u{a0}StateTree()").says("U+00A0");
    error("trees/t", "StateTree\u{3000}()").says("U+3000");
}

#[test]
fn a_value_that_cannot_be_meant_is_an_error() {
    for (fields, words) in [
        (r#"parameters: {"a": Number(NaN)}"#, "not a finite number"),
        (r#"parameters: {"a": Number(1e999)}"#, "not a finite number"),
        (r#"parameters: {"a": Unit, "a": Unit}"#, "given twice"),
        (r#"name: "a", name: "b""#, "given twice"),
        ("name: “a”", "U+201C"),
        ("name：\"a\"", "U+FF1A"),
        ("name:\u{a0}\"a\"", "U+00A0"),
        ("fails_when: Number(1)", "expected a condition"),
        (r#"fails_when: Exists(Actor("a"))"#, "only a scenario"),
        (r#"policy: Instant, runs: StateTree("walk")"#, "cannot run a tree"),
        (r#"runs: BehaviorTree("walk")"#, "is a state tree"),
        ("on_start: [$wait(1)]", "only instant actions"),
        (r#"on_start: [(action: "say")]"#, "needs the argument"),
        (r#"parent: "pause", parameters: {"seconds": Always}"#, "a number in the tree"),
        (r#"icons: (normal: File("../a.png"))"#, "inside the project"),
        (r#"icons: (normal: File("/a.png"))"#, "inside the project"),
        (r#"icons: (normal: File("icons/a.png"))"#, "missing"),
    ] {
        error("commands/c", &format!("Command({fields})")).says("p/commands/c.ron:1:").says(words);
    }
}

#[test]
fn a_scenario_is_checked_too() {
    for (old, new, words) in [
        (r#"unit: "a""#, r#"unit: "z""#, r#"no actor "z""#),
        (r#""lunge""#, r#""base""#, "is a template"),
        (r#""heap", kind"#, r#""a", kind"#, "more than one"),
        ("(0, 0)", "(0, 4)", "inside a wall"),
        ("(4, 2)", "(40, 2)", "off the map"),
        ("(2.0, Orders", "(2.1, Orders", "after the scenario's end"),
    ] {
        let answer = Project::new().edit("scenarios/demo", old, new).call("check p");
        answer.exits(1).says("p/scenarios/demo.ron:").says(words);
    }
}

#[test]
fn a_broken_file_is_reported_once_and_the_rest_is_still_checked() {
    let project = Project::new().with("commands/base", "Command(").with("tags", "");
    let answer = project.edit("tasks/dig", "toil", "soil").call("check p").exits(1);
    answer.says("base.ron:1:9").says("the file is empty").says("\"soil\"").says("has 3 errors");
}

#[test]
fn an_inherited_fault_is_reported_where_it_can_be_fixed() {
    let answer = Project::new().edit("commands/base", "Alive", "Alife").call("check p");
    answer.exits(1).says("base.ron:1:").says("has 1 error\n");
}

#[test]
fn cycles_are_named() {
    error("commands/base", r#"Command(parent: "lunge")"#).says("base → lunge → pause → base");
    error("trees/t", r#"StateTree(root: (name: "R", link: (tree: "t")))"#).says("t → t");
}

#[test]
fn ids_must_work_on_every_system() {
    error("commands/say me.", "Command(endless: true)").says("cannot be an id");
    error("actions/wait", "Action()").says("cannot be an id");
    if cfg!(target_os = "linux") {
        error("commands/WALK", "Command(endless: true)").says("ids ignore case");
        error("commands/nul", "Command(endless: true)").says("Windows");
        error("commands/com²", "Command(endless: true)").says("Windows");
    }
}

#[test]
fn a_brain_must_not_do_and_a_command_should_not_decide() {
    let doer = Project::new().edit("actors/trooper", "receivers", r#"brain: "walk", receivers"#);
    doer.call("check p").exits(1).says("p/trees/walk.ron:4:").says("only decides");
    let decider = r#"BehaviorTree(root: (id: 0, node: Action((action: "cancel_order"))))"#;
    warning(Project::new().with_tree("t", decider)).says("gives orders");
}

#[test]
fn what_cannot_work_as_meant_is_a_warning() {
    let with = |asset: &str, text: &str| warning(Project::new().with(asset, text));
    with("trees/walk.layout", r#"Layout(nodes: {"Walk": (0, 0), "Walk": (1, 1)})"#)
        .says("given twice");
    with("commands/c", "Command()").says("no way to end");
    with("commands/c", r#"Command(parent: "pause", requires: (unit_lacks: ["alive"]))"#)
        .says("can never be given");
    with("trees/t", r#"StateTree(root: (name: "R", children: [(name: "A"), (name: "B")]))"#)
        .says("nothing leads to the state \"B\"");
}

#[test]
fn a_required_tag_that_nothing_grants_is_a_warning() {
    let project = Project::new()
        .edit("tags", "[", r#"[(name: "Rare.Gift"),"#)
        .with("commands/special", r#"Command(endless: true, requires: (unit_has: ["Rare"]))"#);
    project.call("check p").exits(0).says("Rare is required, and nothing in the project grants it");
    let granted = r#"Command(policy: Instant, on_start: [(action: "add_tag", with: {"tag": Tag("Rare.Gift")})])"#;
    assert!(!project.with("commands/bless", granted).call("check p").err.contains("Rare"));
}

#[test]
fn a_transition_that_is_never_taken_is_hidden_or_no_way_to_end() {
    let tree = |transitions: &str, b_when: &str| {
        let text = format!(
            r#"StateTree(root: (name: "R", children: [
                (name: "A", transitions: [{transitions}]), (name: "B", enter_when: {b_when})]))"#
        );
        Project::new().with_tree("t", &text)
    };
    let both = r#"(on: Succeeded, to: State("B")), (on: Succeeded, to: Succeed)"#;
    warning(tree(both, "Always")).says("always taken before this one");
    tree(both, "Chance(Number(0.5))").call("check p").says("no problems");

    let never = r#"(on: Failed, to: State("B")), (on: Succeeded, when: Never, to: Succeed)"#;
    let project = tree(never, "Always").with("commands/t", r#"Command(runs: StateTree("t"))"#);
    warning(project).says("no way to end");
}

#[test]
fn any_value_may_be_written_in_some() {
    let command = r#"Command(endless: Some(true), notes: Some("Some(x)"), requires: Some(()),
        icons: Some((normal: Some(Builtin("attack")),)), parameters: Some({"a": Number(1)},))"#;
    Project::new().with("commands/c", command).call("check p").exits(0).says("no problems");
    error("commands/c", "Command(notes: Some(1))").says("c.ron:1:21");
}

#[test]
fn a_parameter_that_nothing_reads_is_reported_only_if_it_is_a_near_miss() {
    let with = |fields: &str| {
        Project::new().with("commands/c", &format!(r#"Command(parent: "pause", {fields})"#))
    };
    warning(with(r#"parameters: {"secnods": Number(2)}"#)).says(r#"did you mean "seconds"?"#);
    for fields in [
        r#"parameters: {"for_the_game": Number(2)}"#,
        r#"template: true, parameters: {"second": Number(2)}"#,
        r#"parameters: {"second": Number(0)}, fails_when: Chance(Var("second"))"#,
    ] {
        with(fields).call("check p").exits(0).says("no problems");
    }
}

#[test]
fn a_message_does_not_quote_the_whole_of_a_huge_name() {
    let name = "名x".repeat(50_000);
    for text in [
        format!("Command({name}: 1)"),
        format!(r#"Command(parent: "{name}")"#),
        format!(r#"Command(notes: "{name}", parent: "none", name: "{name}")"#),
    ] {
        let answer = error("commands/c", &text).says("c.ron:1:");
        assert!(answer.err.len() < 10_000, "{}", answer.err.len());
    }
}

#[test]
fn a_default_target_counts_as_read_and_removing_the_unit_counts_as_an_end() {
    let removing = |with: &str| {
        let tree =
            format!(r#"StateTree(root: (name: "R", actions: [(action: "remove", with: {with})]))"#);
        Project::new().with("trees/t", &tree)
    };
    let command = r#"Command(runs: StateTree("t"), endless: true)"#;
    warning(removing("{}").with("commands/t", command)).says("reads Target");
    let project =
        removing(r#"{"actor": Unit}"#).with("commands/t", r#"Command(runs: StateTree("t"))"#);
    project.call("check p").exits(0).says("no problems");
}

#[test]
fn an_actor_that_seeks_foes_needs_a_team() {
    let tree = r#"StateTree(root: (name: "R", enter_when:
        Exists(First(Find(around: Unit, radius: Number(5), has: ["Relation.Hostile"]))), actions: [$wait(1)]))"#;
    let with_tower = |team: &str| {
        let actors = format!(
            r#"(name: "a", kind: "trooper", at: (1, 1), team: "Red"), (name: "b", kind: "tower", at: (2, 1), {team})"#
        );
        Project::new()
            .with_tree("watch", tree)
            .with("actors/tower", r#"ActorKind(default_command: "watch", receivers: [StateTree])"#)
            .with(
                "scenarios/siege",
                &format!(r#"Scenario(map: "field", seconds: 1, actors: [{actors}])"#),
            )
    };
    warning(with_tower("")).says("b searches for foes, and has none without a team");
    with_tower(r#"team: "Blue""#).call("check p").exits(0).says("no problems");
    let teamless = || with_tower("").edit("scenarios/siege", r#"team: "Red""#, "");
    teamless().call("check p").exits(0).says("no problems");
    let rivals = teamless().with("actors/fort", r#"ActorKind(parent: "tower")"#);
    rivals
        .edit("scenarios/siege", "trooper", "fort")
        .call("check p")
        .exits(0)
        .says("a searches for foes");
}

#[test]
fn a_default_command_needs_the_tags_that_it_requires() {
    let tower = |tags: &str| {
        Project::new()
            .with("commands/watch", r#"Command(endless: true, requires: (unit_has: ["Alive"]))"#)
            .with(
                "actors/tower",
                &format!(r#"ActorKind(default_command: "watch", tags: [{tags}])"#),
            )
    };
    warning(tower("")).says("requires Alive, which this kind never has");
    tower(r#""Alive""#).call("check p").exits(0).says("no problems");
}

#[test]
fn a_direction_is_no_place_to_move_to() {
    let project = Project::new().with_calls(&[r#"(action: "move_to", with: {"to": Target})"#]);
    warning(project.adding("commands/t", "target: Direction")).says("a direction is no place");
}
