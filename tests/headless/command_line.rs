//! Subcommands, exit statuses, and files as other programs save them.

use std::fs;

use crate::support::{Project, files_in};

fn trace(project: &Project) -> String {
    project.call("run p demo --trace -").exits(0).out
}

#[test]
fn a_wrong_call_gives_two_and_wrong_input_gives_one() {
    let project = Project::new();
    for call in ["chekc", "check", "export p", "run p demo --seed x", "new n --from nowhere"] {
        project.call(call).exits(2);
    }
    project.call("check nowhere").exits(1).says("no project.ron");
    project.call("run p dmeo").exits(1).says("did you mean \"demo\"?");
    project.call("run p demo --trace nowhere/t").exits(1).says("cannot write the trace");
}

#[test]
fn new_makes_a_clean_project_and_overwrites_nothing() {
    let project = Project::new();
    project.call("new 新/game").exits(0);
    project.call("check 新/game").exits(0).says("no problems");
    assert!(project.path("新/game/commands/move.ron").exists());

    let before = files_in(&project.path("p"));
    project.call("new p").exits(1).says("already holds files");
    assert_eq!(files_in(&project.path("p")), before);
}

#[test]
fn only_the_settings_must_exist() {
    let project = Project::new();
    fs::create_dir(project.path("bare")).unwrap();
    fs::write(project.path("bare/project.ron"), "Project(format: 1)").unwrap();
    for call in ["check bare", "test bare", "export bare --out pack"] {
        project.call(call).exits(0);
    }
    adjutant::Pack::load(project.path("pack")).unwrap();
}

#[test]
fn each_kind_of_wrong_expectation_gives_one() {
    let right = r#"Orders(unit: "a", current: "idle", queue: [])"#;
    Project::new().call("test p").exits(0).says("1 passed, 0 failed");
    for (wrong, words) in [
        (r#"Orders(unit: "a", current: "walk", queue: [])"#, "it is doing idle"),
        (r#"Orders(unit: "a", current: "idle", queue: ["walk"])"#, "with the queue []"),
        ("Holds(Compare(Number(1), Above, Number(2)))", "compares 1 with 2"),
        (r#"Working(unit: "工人", task: "dig", object: "heap")"#, "holds no task"),
        (r#"Said(actor: "a", words: "Yes")"#, "it has not"),
    ] {
        let project = Project::new().edit("scenarios/demo", right, wrong);
        project.call("test p demo").exits(1).says("p/scenarios/demo.ron:14:").says(words);
        project.call("run p demo").exits(1).says("0 of 1 hold");
    }
}

#[test]
fn a_trace_depends_on_the_seed_alone_and_running_writes_nothing_else() {
    let project = Project::new();
    let before = files_in(&project.path("p"));
    let first = trace(&project);
    let last: serde_json::Value = serde_json::from_str(first.lines().last().unwrap()).unwrap();
    assert_eq!((last["event"].as_str(), last["tick"].as_u64()), (Some("end"), Some(20)));

    project.call("run p demo --trace t.jsonl").exits(0);
    assert_eq!(fs::read_to_string(project.path("t.jsonl")).unwrap(), first);
    project.call("run p demo").says(last["hash"].as_str().unwrap());
    assert_ne!(project.call("run p demo --seed 5 --trace -").out, first);
    assert_eq!(files_in(&project.path("p")), before);
}

#[test]
fn encodings_line_ends_and_spellings_change_nothing() {
    fn utf_16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    }
    let changes: [fn(&str) -> Vec<u8>; 8] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| utf_16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf_16(text, u16::to_be_bytes),
        |text| text.replace("    ", "\t").trim_end().into(),
        |text| {
            format!("{text}// the end").replace(".0", "").replace("format: 1", "format: 1.0").into()
        },
        |text| {
            format!("#![enable(implicit_some)]\n{text}")
                .replace(r#"t: "base""#, r#"t: Some("base")"#)
                .into()
        },
    ];
    let expected = trace(&Project::new());
    for (index, change) in changes.into_iter().enumerate() {
        let project = Project::new();
        for (file, bytes) in files_in(&project.path("p")) {
            project.write(&file, change(&String::from_utf8(bytes).unwrap().replace("\r\n", "\n")));
        }
        assert_eq!(trace(&project), expected, "change {index}");
    }
}

#[test]
fn stray_files_change_nothing() {
    let project = Project::new();
    let expected = trace(&project);
    for stray in
        [".DS_Store", "._walk.ron", "walk.ron~", "walk.ron.bak", "#walk.ron#", ".old/walk.ron"]
    {
        project.write(&format!("commands/{stray}"), b"\0\xff");
        project.write(stray, b"\0\xff");
    }
    assert_eq!(trace(&project), expected);
}

#[test]
fn text_in_another_encoding_is_refused_with_its_place() {
    let project = Project::new();
    project.write("commands/c.ron", b"Command(\nname: \"caf\xe9\")");
    project.call("check p").exits(1).says("c.ron:2:11").says("UTF-8");
}

#[test]
fn a_newer_format_is_refused_before_anything_else_is_read() {
    let project = Project::new().with("project", "Project(novel: <>, format: 2)");
    for call in ["check p", "test p", "export p --out pack"] {
        project.call(call).exits(1).says("has format 2");
    }
    for field in ["format: 0x2", "format: 2u8", "r#format: 0b1_0", "format:\u{200e}b'\\x02'"] {
        let project = Project::new().with("project", &format!("Project({field})"));
        project.call("check p").exits(1).says("has format 2");
    }
}

#[test]
fn update_replaces_the_expectations_that_fail_and_touches_nothing_else() {
    let project = Project::new().has(1.0, "a", "health", 3.0).has(4.0, "b", "health", 2.0);
    project.staged(&["0 Issue a hit @b"]).call("test p").exits(1);
    let before = crate::support::files_in(&project.path("p"));
    project
        .call("test p --update")
        .exits(0)
        .says("updated s (1 of 2 expectations corrected, 0 dropped)")
        .says("1 passed, 1 updated");
    project.call("test p").exits(0);

    let after = crate::support::files_in(&project.path("p"));
    let changed: Vec<&String> = after.keys().filter(|&file| after[file] != before[file]).collect();
    assert_eq!(changed, ["scenarios/s.ron"]);
    let text = String::from_utf8_lossy(&after["scenarios/s.ron"]);
    assert!(text.contains(r#"Attribute(Actor("a"), "health"), Equal, Number(3)"#), "{text}");
    assert!(text.contains(r#"Attribute(Actor("b"), "health"), Equal, Number(0.0)"#), "{text}");
}

#[test]
fn update_gives_each_failing_expectation_what_the_run_has() {
    let third = r#"Divide(Attribute(Actor("a"), "health"), Number(7))"#;
    let project = Project::new()
        .stands_at(2.0, "a", "0, 0")
        .holds(2.0, &format!("Compare({third}, Above, Number(9))"))
        .holds(2.0, r#"Not(Exists(Actor("b")))"#)
        .holds(2.0, r#"All([HasTag(Actor("a"), "Alive"), HasTag(Actor("a"), "Cooling")])"#)
        .has(4.0, "b", "health", 3.0)
        .holds(2.0, r#"Compare(Attribute(Actor("a"), "health"), Above, Number(1))"#);
    let answer =
        project.staged(&["0 Issue a walk 3,0", "3 Remove b"]).call("test p --update").exits(0);
    answer.says("(5 of 6 expectations corrected, 0 dropped)");
    project.call("test p").exits(0);
    let text = std::fs::read_to_string(project.path("p/scenarios/s.ron")).unwrap();
    let text = String::from_iter(text.split_whitespace());
    for part in ["Above,Number(0.3)", "Below,Number(0.5)", "Holds(Exists(", "Above,Number(1)"] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    assert!(text.contains("All([HasTag(") && text.contains("Not(Exists("), "{text}");
    assert_eq!(text.matches("Location(3").count(), 2, "the order, and the place: {text}");
}
