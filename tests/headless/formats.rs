//! What `check`, `test` and `export` write for other programs.

use std::fs;

use serde_json::{Value, json};

use crate::support::Project;

fn with_a_mistake() -> Project {
    Project::new().with("commands/a,b", "Command(\n  name: \"é\", parent: \"no\\n::such%\",\n)")
}

#[test]
fn check_prints_json_and_annotations() {
    let project = with_a_mistake();
    let report: Value =
        serde_json::from_str(&project.call("check p --format json").exits(1).out).unwrap();
    let first = &report["problems"][0];
    assert_eq!(
        [&report["errors"], &first["severity"], &first["file"], &first["line"], &first["column"]],
        [&json!(1), &json!("error"), &json!("p/commands/a,b.ron"), &json!(2), &json!(22)]
    );
    let out = project.call("check ./p --format github").exits(1).out;
    assert!(out.starts_with("::error file=p/commands/a%2Cb.ron,line=2,col=22::there is no command \"no%0A::such%25\""), "{out}");
    assert!(out.lines().all(|line| line.starts_with("::error ") || line.starts_with("::warning ")));
    Project::new().call("check p --format json").exits(0).says("\"errors\": 0");
    project.call("check p --format junit").exits(2);
}

#[test]
fn test_prints_a_result_for_each_scenario() {
    let scenario = |rest: &str| {
        format!(
            r#"Scenario(map: "field", seconds: 1, actors: [(name: "a", kind: "trooper", at: (0, 0))], {rest})"#
        )
    };
    let project = Project::new()
        .with(
            "scenarios/fails & more",
            &scenario(r#"expect: [(0, Said(actor: "a", words: "<\u{1}]]>"))]"#),
        )
        .with("scenarios/passes", &scenario("expect: [(0, Holds(Always))]"))
        .with("scenarios/torn", "Scenario(");
    let report: Value =
        serde_json::from_str(&project.call("test p --format json").exits(1).out).unwrap();
    let results = Vec::from_iter(
        report["scenarios"].as_array().unwrap().iter().map(|it| it["result"].as_str().unwrap()),
    );
    assert_eq!(
        (results, &report["failed"]),
        (vec!["passed", "failed", "passed", "error"], &json!(2))
    );

    let cases = |project: &Project| {
        let xml = project.call("test p --format junit").exits(1).out;
        let (mut reader, mut names) = (quick_xml::Reader::from_str(&xml), Vec::new());
        loop {
            match reader.read_event().unwrap() {
                quick_xml::events::Event::Start(it) | quick_xml::events::Event::Empty(it) => {
                    names.push(String::from_utf8(it.name().0.to_vec()).unwrap())
                }
                quick_xml::events::Event::Eof => break,
                _ => {}
            }
        }
        assert!(xml.contains(r#"name="fails &amp; more""#) && !xml.contains('\u{1}'));
        names.join(" ")
    };
    assert_eq!(
        cases(&project),
        "testsuites testsuite testcase testcase failure testcase testcase error"
    );
    project.call("test p passes --format junit").exits(0).says(r#"tests="1" failures="0""#);
    let broken = project.with("commands/torn", "Command(");
    assert_eq!(
        cases(&broken),
        "testsuites testsuite testcase error testcase error testcase error testcase error"
    );
}

#[test]
fn export_writes_constants_and_replaces_no_other_file() {
    let project =
        Project::new().with("commands/2 héros", "Command()").with("commands/2_héros", "Command()");
    project.call("export p --out pack --constants a.rs --constants a.h --constants a.cs --constants a.ts").exits(0);
    for (file, line) in [
        ("a.rs", r#"pub const N2_HÉROS_2: &str = "2_héros";"#),
        ("a.h", r#"#define COMMAND_N2_HÉROS "2 h\303\251ros""#),
        ("a.cs", r#"public const string Trooper = "trooper";"#),
        ("a.ts", r#"N2Héros: "2 h\u00e9ros","#),
    ] {
        assert!(fs::read_to_string(project.path(file)).unwrap().contains(line), "{file}");
    }
    fs::write(project.path("main.rs"), "fn main() {}").unwrap();
    project
        .call("export p --out pack --constants a.rs --constants main.rs")
        .exits(1)
        .says("holds something else");
}
