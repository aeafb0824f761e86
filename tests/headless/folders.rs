//! Subfolders, files that are not read, and slips in files that are.

use std::fs;

use crate::import_tags::with_tags;
use crate::support::{Project, files_in};

const FAILING: &str = r#"Scenario(map: "field", seconds: 1, expect: [(1, Holds(Never))])"#;

#[test]
fn assets_are_read_from_any_depth_and_with_any_case_of_their_ending() {
    let project = Project::new().with("commands/a/b/deep", "Command(policy: Instant)");
    project.write("scenarios/combat/x.RON", FAILING);
    project.call("test p").exits(1).says("FAILED  x").says("combat/x.RON:1");
    assert!(project.pack().command("deep").is_some());
    // A pack is no asset, wherever it lies.
    project.call("export p --out p/commands/out").exits(0);
    project.call("export p --out p/out").exits(0);
    project.call("check p").exits(0).says("no problems");
}

#[test]
fn two_files_with_one_id_are_an_error_that_names_both() {
    let project = Project::new().with("commands/old/Pause", "Command()");
    project
        .call("check p")
        .exits(1)
        .says("the files commands/pause.ron and commands/old/Pause.ron have the same id");
    let project = Project::new().with("scenarios/old/demo", FAILING);
    project.call("test p").exits(1).says("FAILED  demo (it cannot run");
    project.call("export p --out pack").exits(0);
}

#[test]
fn what_looks_like_an_asset_and_is_not_read_gets_a_warning() {
    for file in
        ["x.ron", "scenario/x.ron", "scenarios/x.ron.txt", "scenarios/#1.ron", "scenarios/x"]
    {
        let project = Project::new();
        project.write(file, format!("// A test.\n{FAILING}"));
        project.write("scenarios/demo.ron.bak", FAILING);
        project.write("settings.ron", "(volume: 3)");
        project
            .call("check p")
            .exits(0)
            .says(&format!("{file} looks like an asset"))
            .says(": 1 warning");
    }
}

#[test]
fn a_broken_scenario_stops_only_itself() {
    let project = Project::new()
        .with("scenarios/torn", "Scenario(")
        .with("maps/torn", "Map(")
        .with("scenarios/lost", r#"Scenario(map: "torn", seconds: 1)"#);
    project.call("test p").exits(1).says("ok      demo").says("1 passed, 2 failed");
    project.call("run p demo").exits(0);
    project.call("run p lost").exits(1).says("maps/torn.ron");
    project.call("export p --out pack").exits(0).says("have 2 errors");
    project.call("check p").exits(1);
}

#[test]
fn testing_nothing_says_so() {
    let project = with_tags("");
    project.call("test p").exits(0).says("Nothing to test: the project has no scenarios");
    let project = project
        .with("maps/m", r#"Map(rows: ["."])"#)
        .with("scenarios/s", r#"Scenario(map: "m", seconds: 1)"#);
    project.call("test p").exits(0).says("Nothing to test: there are no expectations");
}

#[test]
fn a_name_is_the_same_composed_or_decomposed() {
    let [composed, decomposed] = ["d\u{e9}f", "de\u{301}f"];
    for (on_disk, typed) in
        [(decomposed, composed), (composed, decomposed), (decomposed, decomposed)]
    {
        let command =
            format!(r#"Command(policy: Instant, icons: (normal: File("icons/{typed}.svg")))"#);
        let project = with_tags("")
            .with(&format!("commands/{on_disk}"), &command)
            .with("commands/heir", &format!(r#"Command(parent: "{typed}")"#));
        project.write(&format!("icons/{on_disk}.svg"), include_bytes!("../../icons/app.svg"));
        assert!(project.pack().command(composed).is_some());
    }
}

#[test]
fn conflict_markers_and_decimal_commas_are_called_what_they_are() {
    let conflict = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n";
    let actor = |at: &str| {
        format!(
            r#"Scenario(map: "field", seconds: 1, actors: [(name: "a", kind: "trooper", at: {at})])"#
        )
    };
    for (file, text, status, words) in [
        ("trees/t", format!("{conflict}StateTree()"), 1, "conflict marker"),
        ("commands/c", format!("Command(description: \"\n{conflict}\")"), 1, "conflict marker"),
        (
            "scenarios/s",
            actor("(1,5, 2)"),
            0,
            "`1,5` reads as two numbers, so this location has a height of 2",
        ),
        ("scenarios/s", actor("(1, 2,5)"), 0, "write `2.5`"),
        ("scenarios/s", actor("(1,5, 2,5)"), 1, "has a decimal comma"),
        ("scenarios/s", actor("(1, 1)").replace("seconds: 1", "seconds: 1,5"), 1, "write `1.5`"),
        ("scenarios/s", actor(r#"(1,5) team: "x""#), 1, "expected comma"),
        (
            "commands/c",
            "Command(policy: Instant, notes: \"\n>>>>>>> see\")".to_owned(),
            0,
            "no problems",
        ),
        ("scenarios/s", actor("(1, 1, 2)"), 0, "no problems"),
        ("scenarios/s", actor("(1,1,2)"), 0, "no problems"),
    ] {
        Project::new().with(file, &text).call("check p").exits(status).says(words);
    }
}

#[test]
fn an_export_spares_a_read_only_file_and_clears_away_what_a_kill_has_left() {
    let project = Project::new();
    project.call("export p --out pack").exits(0);
    let (before, file) = (files_in(&project.path("pack")), project.path("pack/commands/pause.ron"));
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    fs::write(project.path("pack/icons/.adjutant-aB3xyz"), "half").unwrap();
    project.call("export p --out pack").exits(0);

    let project = project.edit("commands/pause", "name:", r#"hotkey: "P", name:"#);
    project.call("export p --out pack").exits(1).says("pause.ron is read-only");
    assert!(files_in(&project.path("pack")) == before);
}
