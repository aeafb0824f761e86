//! `adjutant diff`.

use std::fs;

use crate::support::{Answer, Project};

/// Two copies of the Skirmish sample, `old` and `new`.
fn pair() -> Project {
    let project = Project::new();
    ["old", "new"]
        .iter()
        .for_each(|it| _ = project.call(&format!("new {it} --from skirmish")).exits(0));
    project
}

#[track_caller]
fn edit(project: &Project, file: &str, old: &str, new: &str) {
    let path = project.path(&format!("new/{file}.ron"));
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(old), "{old}");
    fs::write(path, text.replace(old, new)).unwrap();
}

fn lines(answer: Answer) -> Vec<String> {
    answer.out.lines().filter_map(|line| line.strip_prefix("  ").map(str::to_owned)).collect()
}

#[test]
fn changes_are_in_the_designers_words() {
    let project = pair();
    edit(&project, "trees/attack", r#""damage": Number(10.0)"#, r#""damage": Number(12)"#);
    edit(&project, "trees/attack", "Number(0.6)", "Number(0.8)");
    edit(&project, "trees/attack", r#""Fight""#, r#""Melee""#);
    edit(&project, "trees/attack", "(on: Failed, to: Fail)", "");
    edit(
        &project,
        "trees/guard",
        "children: [",
        r#"children: [(name: "Search", children: [(name: "Look")]),"#,
    );
    edit(&project, "commands/charge", "policy: Uncancellable,", "");
    edit(&project, "commands/charge", "Number(0.5)", "Number(0.25)");
    edit(&project, "scenarios/take_over_a_squad", "at: (3, 8)", "at: (4, 8)");
    edit(&project, "scenarios/take_over_a_squad", "(8.0, Insert", "(9.0, Insert");
    edit(&project, "tags", "[\n", "[\n(name: \"Status.Wet\"),");
    fs::remove_file(project.path("new/scenarios/waypoints_in_turn.ron")).unwrap();
    let expected = [
        "Tags: tag Status.Wet added",
        "Charge: policy no longer set (was Uncancellable)",
        "Charge: refusal 2 › condition 3: a chance of 0.5 comes up → a chance of 0.25 comes up",
        "Attack: damage 10 → 12",
        "Attack: state Melee › name Fight → Melee",
        "Attack: state Strike › action Add tag › seconds 0.6 → 0.8",
        "Attack: state Close in › transition to Fail (failed) removed",
        "Guard: state Search added",
        "Take over a squad: actor Levy 2 › position: 3, 8 → 4, 8",
        "Take over a squad: step 3 › time 8 → 9",
        "Waypoints in turn: scenario removed",
    ];
    assert_eq!(lines(project.call("diff old new").exits(1).says("11 changes")), expected);
}

#[test]
fn formatting_layout_folders_and_written_defaults_mean_the_same() {
    let project = pair();
    project.call("diff old new").exits(0);
    edit(&project, "trees/attack", "10.0", "/* ten */ 10");
    edit(&project, "trees/attack", "\n", "\r\n");
    edit(&project, "trees/attack", r#"name: "Strike","#, r#"disabled: false, name: "Strike","#);
    edit(&project, "commands/charge", r#"hotkey: "C""#, r#"hotkey: Some("C")"#);
    edit(
        &project,
        "commands/unit_order",
        "template: true,",
        "template: true, clears_queue: false,",
    );
    edit(
        &project,
        "project",
        "\"mana\": 0.0,\n        \"morale\": 100.0,",
        "\"morale\": 100.0, \"mana\": 0.0,",
    );
    edit(&project, "trees/patrol", "id: ", "id: 7");
    project.write("../new/trees/attack.layout.ron", r#"Layout(nodes: {"Strike": (1, 2)})"#);
    fs::create_dir(project.path("new/maps/old")).unwrap();
    fs::rename(project.path("new/maps/pass.ron"), project.path("new/maps/old/pass.ron")).unwrap();
    project.call("diff old new").exits(0).says("Attack: nodes arranged (means the same)");
    let comment = r#"Layout(nodes: {}, comments: [(at: (0, 0), text: "Why")])"#;
    project.write("../new/trees/attack.layout.ron", comment);
    project.call("diff old new").exits(0).says("Attack: comments changed");
}

#[test]
fn a_file_that_cannot_be_read_is_no_sameness() {
    let project = pair();
    edit(&project, "commands/charge", "policy", "polciy");
    project.call("diff old new").exits(1).says("charge.ron").says("did you mean");
    project.call("diff old nowhere").exits(1).says("not a project");
    project.call("diff old").exits(2);
}

#[test]
fn playing_tells_which_scenarios_differ_and_from_which_tick() {
    let project = Project::new();
    for (folder, tags) in
        [("old", r#"[(1, AddTag(actor: "a", tag: "Status.Hidden"))]"#), ("new", "[]")]
    {
        project.call(&format!("new {folder} --from starter")).exits(0);
        let text = format!(
            r#"Scenario(map: "field", seconds: 2, actors: [(name: "a", kind: "soldier", at: (2, 2))], script: {tags})"#
        );
        fs::write(project.path(&format!("{folder}/scenarios/hide.ron")), text).unwrap();
    }
    let answer =
        project.call("diff old new --play").exits(1).says("hide plays differently from tick 30");
    answer.says("a, Status.Hidden").says("Scenarios that play the same: 1");
}

#[test]
fn a_team_that_actors_name_is_not_new_when_it_gets_settings() {
    let project = pair();
    let file = "scenarios/waypoints_in_turn";
    edit(
        &project,
        file,
        "actors: [",
        r#"teams: [(name: "Blue", kind: "blue_army"), (name: "Green")], actors: ["#,
    );
    let answer = project.call("diff old new").exits(1);
    answer.says("team Blue now has settings of its own").says("team Green added");
}
