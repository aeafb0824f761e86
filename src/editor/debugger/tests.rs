//! Each kind of failure has its own explanation, which links to the field that caused it.

use adjutant_core::model::{AssetKind, Place, Step};
use adjutant_sandbox::Topic;

use super::why;
use crate::editor::document::Document;
use crate::editor::explanation::{Explanation, Link, Polarity};
use crate::editor::preview::{Pacing, Preview, Scene};
use crate::samples;

fn explanations(
    preview: &Preview,
    is_asked: impl Fn(Topic) -> bool,
) -> impl Iterator<Item = Explanation> {
    let log = preview.history.log();
    let asked =
        log.range(log.start()..log.end()).filter(move |(_, it)| is_asked(Topic::of(&it.record)));
    let run = why::RunSnapshot::of(preview);
    let asked = asked.map(|(_, entry)| entry).filter(|entry| why::can_explain(&entry.record));
    asked.map(move |entry| Explanation {
        causes: why::entry_causes(&run, entry),
        ..run.heading(entry)
    })
}

fn path_of(place: &Place) -> String {
    let steps = place.steps.iter().map(|step| match step {
        Step::Field(name) => format!(" {name}"),
        Step::Index(at) | Step::Offset(at) => format!(" {at}"),
        Step::Key(key) => format!(" {key}"),
    });
    place.source.path() + &steps.collect::<String>()
}

fn to_text(explanation: &Explanation) -> String {
    let causes = explanation.causes.iter().map(|cause| {
        let parts = cause.details.iter().map(|part| format!(" [{} = {}]", part.name, part.value));
        let fields = cause.links.iter().filter_map(|link| match link {
            Link::Field(place) => Some(format!(" @{}", path_of(place))),
            Link::Moment(..) | Link::UpdateExpectations(_) => None,
        });
        cause.text.clone() + &parts.chain(fields).collect::<String>()
    });
    causes.collect::<Vec<_>>().join("\n")
}

/// Explains the first setback of a command with these fields, given to a lone soldier.
fn why_not(fields: &str, tree: &str) -> String {
    let runs =
        tree.split_once('(').map_or(String::new(), |(kind, _)| format!(r#"runs: {kind}("it"),"#));
    let scenario = r#"Scenario(map: "field", seconds: 3, actors: [(name: "Ada", kind: "soldier", at: (4, 5))],
        script: [(0, Issue(unit: "Ada", command: "it")), (1, AddTag(actor: "Ada", tag: "Status.Stunned"))])"#;
    let command = format!(r#"Command(parent: "unit_order", name: "It", {runs} {fields})"#);
    let files =
        [(AssetKind::Command, &*command), (AssetKind::Tree, tree), (AssetKind::Scenario, scenario)];
    explanations_with(&files, Topic::is_setback).remove(0)
}

/// Explains events in a scenario's first 100 ticks. Each file is added with the id `it`.
fn explanations_with(files: &[(AssetKind, &str)], is_asked: impl Fn(Topic) -> bool) -> Vec<String> {
    let mut project = samples::load("starter");
    for (kind, text) in files.iter().filter(|(_, text)| !text.is_empty()) {
        project.read(&adjutant_core::model::Source::Asset(kind.with_id("it")), text);
    }
    let document = Document::unsaved_copy(project);
    let errors: Vec<_> = document.checked().problems.iter().filter(|it| it.is_error()).collect();
    assert!(errors.is_empty(), "{errors:?}");
    let mut preview = Preview::new(&document, Pacing::Lockstep);
    preview.play(Scene::Scenario("it".into()));
    (0..100).for_each(|_| preview.step());
    explanations(&preview, is_asked).map(|it| to_text(&it)).collect()
}

#[test]
fn each_kind_of_setback_names_its_cause_its_values_and_its_field() {
    let weak = r#"Compare(Attribute(Unit, "health"), Below, Number(5))"#;
    let wait =
        |seconds: f64| format!(r#"(action: "wait", with: {{"seconds": Number({seconds})}})"#);
    let state = |fields: &str| format!(r#"StateTree(root: (name: "Top", {fields}))"#);
    let acting =
        |call: &str| state(&format!("actions: [{call}], transitions: [(on: Failed, to: Fail)]"));
    let node = |node: &str, child: &str| {
        format!("BehaviorTree(root: (id: 1, node: {node}, children: [(id: 2, node: {child})]))")
    };
    let cases = [
        (r#"also_requires: (unit_has: ["Status.Hidden"])"#.to_owned(), String::new(), "Unit lacks Status.Hidden, which is required for this command. @commands/it.ron also_requires unit_has"),
        (format!(r#"needs: [(that: Always), (that: All([{weak}, Chance(Number(1))]), reason: "Too well")]"#), String::new(), "[Unit’s health < 5 = no] [Unit’s health = 100] [a chance of 1 comes up = not evaluated] @commands/it.ron needs 1 that"),
        (format!(r#"refuses: [(when: {weak}), (when: Not({weak}), says: "No")]"#), String::new(), "@commands/it.ron refuses 1 when"),
        (format!("valid_target: {weak}"), String::new(), "@commands/it.ron valid_target"),
        ("target: Actor".to_owned(), String::new(), "no actor as its target, and the command aims at one. @commands/it.ron target"),
        (r#"target: Actor, requires: (target_has: ["Status.Alive"])"#.to_owned(), String::new(), "The order has no actor as its target, and this command needs one with Status.Alive. @commands/it.ron requires target_has"),
        (format!("fails_when: Not({weak})"), String::new(), "“Fails when” of It holds."),
        ("when_blocked: Fail".to_owned(), String::new(), "Unit has Status.Stunned. @commands/unit_order.ron watch_requirements"),
        (r#"on_start: [(action: "set_attribute", with: {"attribute": Text("health"), "to": Divide(Number(1), Number(0))})]"#.to_owned(), String::new(), "[1 ÷ 0 = no value] @commands/it.ron on_start 0"),
        (String::new(), state(&format!("enter_when: {weak}")), "[Unit’s health = 100] @trees/it.ron root enter_when"),
        (String::new(), acting(r#"(action: "move_to", with: {"to": Location(900, 900)})"#), "leave no way there. @trees/it.ron root actions 0"),
        (String::new(), acting(r#"(action: "use_ability", with: {"ability": Tag("Ability")})"#), "no such ability"),
        (String::new(), state(&format!("actions: [{}], transitions: [(on: Succeeded, when: {weak}, to: Succeed), (on: Completed, to: Fail)]", wait(0.1))), "Top → Succeed (succeeded, Unit’s health < 5) was not taken: its condition does not hold."),
        (String::new(), node("Sequence", &format!("Condition({weak})")), "@trees/it.ron root children 0 node"),
        (String::new(), node("Timeout(Number(0.2))", &format!("Action({})", wait(9.0))), "Its time ran out. @trees/it.ron root node"),
        (String::new(), node("Invert", "Condition(Always)"), "Its child succeeded"),
        (String::new(), node("RepeatForever", "Condition(Always)"), "takes time in the loop. @trees/it.ron root node"),
    ];
    for (fields, tree, wanted) in cases {
        let answer = why_not(&fields, &tree);
        assert!(answer.contains(wanted), "{fields}{tree}\nwanted: {wanted}\ngot: {answer}");
    }
}

const LONE_ORDER: &str = r#"Scenario(map: "field", seconds: 9, actors: [(name: "Ada", kind: "it", at: (4, 5))],
    script: [(0, Issue(unit: "Ada", command: "it"))])"#;
const COMMAND: &str = r#"Command(name: "It", runs: StateTree("it"))"#;

#[test]
fn a_target_that_stops_qualifying_leads_to_the_tag_and_suggests_a_success_condition() {
    let command = r#"Command(target: Actor, endless: true, watch_requirements: true,
        requires: (target_has: ["Status.Alive"]))"#;
    let scenario = r#"Scenario(map: "field", seconds: 2,
        actors: [(name: "Ada", kind: "soldier", at: (4, 5)), (name: "Bo", kind: "soldier", at: (6, 5))],
        script: [(0, Issue(unit: "Ada", command: "it", target: Actor("Bo"))),
            (1, SetAttribute(actor: "Bo", attribute: "health", to: 0))])"#;
    let files = [(AssetKind::Command, command), (AssetKind::Scenario, scenario)];
    let answers = explanations_with(&files, |_| true).join("\n");
    let wanted = "under “Succeeds when”. @commands/it.ron requires target_has";
    assert!(answers.contains(wanted), "{answers}");
}

#[test]
fn a_cast_tells_whom_each_effect_reached() {
    let effect = |radius: &str, when: &str| {
        let whom = format!("Find(around: Location(4, 7), radius: Number({radius}))");
        format!(r#"(action: "say", when: {when}, with: {{"actor": {whom}, "text": Text("Ow")}})"#)
    };
    let effects = [effect("1", "Always"), effect("3", "Always"), effect("3", "Not(Exists(Unit))")];
    let kind = format!(
        r#"ActorKind(default_command: "stop", receivers: [StateTree], abilities: [(tag: "Ability", cast_seconds: 1, effects: [{}])])"#,
        effects.join(", ")
    );
    let tree = r#"StateTree(root: (name: "Top", transitions: [(on: Succeeded, to: Succeed)],
        actions: [(action: "use_ability", with: {"ability": Tag("Ability")})]))"#;
    let files = [
        (AssetKind::ActorKind, &*kind),
        (AssetKind::Tree, tree),
        (AssetKind::Command, COMMAND),
        (AssetKind::Scenario, LONE_ORDER),
    ];
    let answer = explanations_with(&files, |it| it == Topic::Order).pop().unwrap();
    let lines: Vec<_> = answer.lines().collect();
    assert!(lines[0].contains("reached nobody.") && lines[0].contains("= nobody]"), "{answer}");
    assert!(lines[0].ends_with("@actors/it.ron abilities 0 effects 0"), "{answer}");
    assert!(lines[1].contains("was carried out.") && lines[1].contains("= Ada]"), "{answer}");
    assert!(lines[2].contains("was skipped.") && lines[2].contains("= no]"), "{answer}");
}

#[test]
fn a_state_that_fails_on_each_round_says_so_once_where_it_is_left() {
    let tree = r#"StateTree(root: (name: "Top", children: [
        (name: "Rest", actions: [(action: "wait", with: {"seconds": Number(0.5)})], transitions: [(on: Succeeded, to: State("Go"))]),
        (name: "Go", actions: [(action: "move_to", with: {"to": Location(900, 900)})])]))"#;
    let files = [
        (AssetKind::ActorKind, r#"ActorKind(default_command: "stop", receivers: [StateTree])"#),
        (AssetKind::Tree, tree),
        (AssetKind::Command, COMMAND),
        (AssetKind::Scenario, LONE_ORDER),
    ];
    let answers = explanations_with(&files, |it| it == Topic::State);
    assert!(answers.len() > 20);
    for answer in &answers[answers.len() - 6..] {
        assert_eq!(answer.matches("leave no way there").count(), 1, "{answer}");
    }
}

#[test]
fn a_state_that_simply_completes_leads_to_that_state() {
    let tree = r#"StateTree(root: (name: "Top", children: [(name: "Other", enter_when: Not(Always)),
        (name: "Rest", actions: [(action: "wait", with: {"seconds": Number(9)})])]))"#;
    let scenario = r#"Scenario(map: "field", seconds: 9, actors: [(name: "Ada", kind: "soldier", at: (4, 5))],
        script: [(0, Issue(unit: "Ada", command: "it")), (1, Issue(unit: "Ada", command: "stop"))])"#;
    let files =
        [(AssetKind::Tree, tree), (AssetKind::Command, COMMAND), (AssetKind::Scenario, scenario)];
    let answers = explanations_with(&files, |it| it == Topic::State);
    let plain =
        "It completed, or its order ended or was interrupted. @trees/it.ron root children 1";
    assert!(answers.iter().any(|it| it == plain), "{answers:#?}");
}

#[test]
fn every_setback_and_claim_of_the_samples_has_a_cause_and_a_field() {
    for (sample, scenario) in [
        ("skirmish", "tags_gate_orders"),
        ("skirmish", "courage_and_morale"),
        ("skirmish", "spells_and_cooldowns"),
        ("skirmish", "receivers_gate_orders"),
        ("colony", "takeover"),
        ("colony", "direct_orders"),
    ] {
        let mut preview =
            Preview::new(&Document::unsaved_copy(samples::load(sample)), Pacing::Lockstep);
        preview.play(Scene::Scenario(scenario.into()));
        while !preview.world.is_over() {
            preview.step();
        }
        let (hash, mut count) = (preview.world.state_hash(), 0);
        for explanation in
            explanations(&preview, |topic| topic.is_setback() || topic == Topic::Claim)
        {
            let is_telling = explanation.causes.iter().any(|it| it.polarity != Polarity::Neutral);
            let text = to_text(&explanation);
            assert!(is_telling && text.contains(" @"), "{}: {text}", explanation.title);
            count += 1;
        }
        assert!(count > 0, "{scenario}");
        assert_eq!(preview.world.state_hash(), hash);
    }
}

#[test]
fn a_state_that_was_entered_long_ago_is_known_to_be_running() {
    let mut preview =
        Preview::new(&Document::unsaved_copy(samples::load("starter")), Pacing::Lockstep);
    (0..900).for_each(|_| preview.step());
    preview.is_playing = false;
    let (escort, tree) =
        (adjutant_core::runtime::ActorId(1), preview.world.pack().trees.find("guard").unwrap());
    preview.watch(&[escort]);
    let status = preview.tree_status(escort, tree);
    let causes = why::node_causes(&preview, status, (&"guard".into(), &"Guard".into()), None);
    assert_eq!(causes[0].text, "It is running.");
}

#[test]
fn a_transition_is_lit_only_until_the_tree_moves_on_without_one() {
    let mut preview =
        Preview::new(&Document::unsaved_copy(samples::load("starter")), Pacing::Lockstep);
    let (captain, tree) = (
        adjutant_core::runtime::ActorId(0),
        preview.world.pack().trees.find("attack_move").unwrap(),
    );
    preview.watch(&[captain]);
    let mut taken_at = |tick: u64| {
        while preview.world.now().0 < tick {
            preview.step();
        }
        preview
            .tree_status(captain, tree)
            .unwrap()
            .last_transition
            .clone()
            .map(|(state, _)| state.0)
    };
    assert_eq!(taken_at(93).as_deref(), Some("Advance"));
    assert_eq!(taken_at(264), None);
}

#[test]
fn the_root_tells_why_a_global_action_failed() {
    let mut project = samples::load("starter");
    let tree = r#"StateTree(global_actions: [(action: "use_ability", with: {"ability": Tag("Ability")})],
        root: (name: "Top", actions: [(action: "wait")]))"#;
    project.remove(&AssetKind::Tree.with_id("guard"));
    project.read(&adjutant_core::model::Source::Asset(AssetKind::Tree.with_id("guard")), tree);
    let mut preview = Preview::new(&Document::unsaved_copy(project), Pacing::Lockstep);
    preview.is_playing = false;
    let (escort, tree) =
        (adjutant_core::runtime::ActorId(1), preview.world.pack().trees.find("guard").unwrap());
    preview.watch(&[escort]);
    let causes = why::node_causes(
        &preview,
        preview.tree_status(escort, tree),
        (&"guard".into(), &"Top".into()),
        None,
    );
    let answer = to_text(&Explanation { title: String::new(), context: String::new(), causes });
    assert!(
        answer.contains("no such ability.") && answer.contains("@trees/guard.ron global_actions 0"),
        "{answer}"
    );
}

#[test]
fn a_search_in_an_argument_lists_whom_it_passed_over() {
    let tree = r#"StateTree(root: (name: "Top", transitions: [(on: Failed, to: Fail)], actions: [(action: "move_to",
        with: {"to": First(Find(around: Unit, radius: Number(2), has: ["Status.Stunned"]))})]))"#;
    let scenario = LONE_ORDER.replace(
        r#""it", at"#,
        r#""soldier", at: (9, 5)), (name: "Bo", tags: ["Status.Stunned"], kind: "soldier", at"#,
    );
    let files =
        [(AssetKind::Tree, tree), (AssetKind::Command, COMMAND), (AssetKind::Scenario, &scenario)];
    let answer = explanations_with(&files, Topic::is_setback).remove(0);
    assert!(answer.contains("[Bo, now = is 5 tiles away, not within 2]"), "{answer}");
}
