//! Saving, reopening and renaming.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use adjutant_core::model::{AssetKind, Choice, Command, Expr, Icon, Real};
use tempfile::TempDir;

use super::{Error, Folder, Project, check, icons};
use crate::samples;

/// It refers to each kind of asset in every way that there is. Each id starts with `old`.
const FILES: &[(&str, &str)] = &[
    (
        "project.ron",
        r#"Project(format: 1, opens_with: "old", blackboard: {"next": Command("old")})"#,
    ),
    ("commands/old.ron", "// Why.\n/* And how. */\nCommand(endless: true /* inner */)"),
    (
        "commands/heir.ron",
        r#"Command(parent: "old", runs: StateTree("old"), policy: Cancellable, on_end: [],
            requires: (unit_has: []), watch_requirements: false, description: "",
            succeeds_when: Never, fails_when: IsDoing(Unit, Command("old")),
            on_start: [(action: "old"), (action: "spawn", with: {"kind": Kind("old")})])"#,
    ),
    (
        "trees/old.ron",
        r#"StateTree(root: (name: "A", enter_when: Declared("old_question")),
            loose: [(name: "B", link: (tree: "old"))])"#,
    ),
    ("trees/old.layout.ron", r#"Layout(nodes: {"A": (1, 2)})"#),
    ("trees/outer.ron", r#"BehaviorTree(root: (id: 1, node: Subtree((tree: "old"))))"#),
    ("actors/old.ron", r#"ActorKind(default_command: "old", commands: ["old"], brain: "old")"#),
    ("tasks/old.ron", r#"TaskType(command: "old")"#),
    ("actions/old.ron", "Action()"),
    ("actions/old_question.ron", "Action(form: Condition)"),
    ("maps/old.ron", r#"Map(rows: [".."])"#),
    (
        "scenarios/old.ron",
        r#"Scenario(map: "old", seconds: 1, teams: [(name: "t", kind: "old")],
            actors: [(name: "a", kind: "old", at: (0, 0), preferences: {"old": 2})],
            script: [(0, Append(unit: "a", command: "old")), (0, Post(task: "old", object: "a"))],
            expect: [
                (1, Orders(unit: "a", current: "old", queue: ["old"])),
                (1, Working(unit: "a", task: "old", object: "a")),
                (1, Holds(IsKind(Actor("a"), Kind("old")))),
            ])"#,
    ),
];

pub(super) fn open(more: &[(&str, &str)]) -> (TempDir, Folder, Project) {
    let dir = TempDir::new().unwrap();
    for (file, text) in FILES.iter().chain(more) {
        let path = dir.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let folder = Folder::open(dir.path()).unwrap();
    let project = folder.project().clone();
    (dir, folder, project)
}

pub(super) fn on_disk(root: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for entry in root.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let inner = on_disk(&entry.path()).into_iter();
            files.extend(inner.map(|(file, text)| (format!("{name}/{file}"), text)));
        } else if !is_held_lock(&entry.path()) {
            files.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
    files
}

/// Whether this is the file that locks a folder on Windows, which goes even if its holder is killed.
pub(super) fn is_held_lock(path: &Path) -> bool {
    path.ends_with(".adjutant-lock") && fs::File::open(path).is_err()
}

pub(super) fn command<'a>(project: &'a mut Project, id: &str) -> &'a mut Command {
    Arc::make_mut(project.commands.get_mut(id).unwrap())
}

pub(super) fn reopened(dir: &TempDir) -> Project {
    Folder::open(dir.path()).unwrap().project().clone()
}

#[test]
fn saving_touches_only_what_changed() {
    let (dir, mut folder, mut project) = open(&[]);
    let mut expected: BTreeMap<String, String> =
        FILES.iter().map(|&(file, text)| (file.to_owned(), text.to_owned())).collect();
    folder.save(&project).unwrap();
    assert_eq!(on_disk(dir.path()), expected);

    command(&mut project, "old").name = Some("Old".to_owned());
    folder.save(&project).unwrap();
    let text = "// Why.\n/* And how. */\nCommand(name: \"Old\", endless: true /* inner */)";
    expected.insert("commands/old.ron".to_owned(), text.to_owned());
    assert_eq!(on_disk(dir.path()), expected);
}

#[test]
fn an_override_back_to_the_default_is_written() {
    let (dir, mut folder, mut project) = open(&[]);
    command(&mut project, "heir").notes = "changed".to_owned();
    folder.save(&project).unwrap();
    let text = &on_disk(dir.path())["commands/heir.ron"];
    for kept in ["policy: Cancellable", "on_end: []", "unit_has: []", "succeeds_when: Never"] {
        assert!(text.contains(kept), "{kept} is not in {text}");
    }
    assert!(!text.contains("Some") && !text.contains("#!"), "{text}");
    assert_eq!(reopened(&dir), project);
}

#[test]
fn awkward_strings_and_numbers_come_back_as_they_were() {
    let (dir, mut folder, mut project) = open(&[]);
    let strings = [
        "",
        " ",
        "\"",
        "\\",
        "\\\"",
        "\"#",
        "r#\"x\"##",
        "#\"\"#",
        "a\nb",
        "a\r\nb",
        "\r",
        "\t",
        "\0",
        "// no comment",
        "/* nor this",
        "#![enable",
        "),]}",
        "rows",
        "Some",
        "冲锋 🚩",
        "\u{feff}",
        "\u{fffd}",
        "\u{2028}",
        "\u{85}",
        "e\u{301}\n'",
        "\\u{41}",
    ];
    let numbers = [0.1, -1e-300, 1e21, f64::MAX, f64::MIN_POSITIVE, 1.0 / 3.0];
    let parameters = &mut command(&mut project, "old").parameters;
    parameters.extend(strings.map(|text| (text.to_owned(), Expr::Text(text.to_owned()))));
    parameters
        .extend(numbers.map(|number| (format!("{number:e}"), Expr::Number(Real::new(number)))));
    folder.save(&project).unwrap();
    assert_eq!(reopened(&dir), project);
}

#[test]
fn a_broken_file_is_left_alone_and_the_rest_opens() {
    let (dir, mut folder, mut project) = open(&[("commands/torn.ron", "Command(name: ")]);
    assert_eq!((project.broken_files.len(), project.commands.len()), (1, 2));
    command(&mut project, "old").notes = "changed".to_owned();
    folder.save(&project).unwrap();

    assert!(project.new_id_error(AssetKind::Command, "Torn", None).is_some());
    project.commands.insert("torn".into(), Arc::default());
    assert!(matches!(folder.save(&project), Err(Error::Unreadable(_))));
    assert_eq!(on_disk(dir.path())["commands/torn.ron"], "Command(name: ");
}

#[test]
fn another_programs_change_stops_the_whole_save() {
    let (dir, mut folder, mut project) = open(&[]);
    fs::write(dir.path().join("commands/old.ron"), "Command()").unwrap();
    let before = on_disk(dir.path());
    command(&mut project, "old").notes = "changed".to_owned();
    command(&mut project, "heir").notes = "changed".to_owned();
    assert!(matches!(folder.save(&project), Err(Error::ChangedOnDisk(_))));
    assert_eq!(on_disk(dir.path()), before);
}

#[test]
fn a_replaced_icon_is_saved() {
    let (dir, mut folder, mut project) = open(&[]);
    command(&mut project, "old").icons.normal = Some(Icon::File("icons/a.svg".to_owned()));
    for text in ["first", "second"] {
        project.icon_files.insert("icons/a.svg".to_owned(), icons::IconFile::new(text.into()));
        folder.save(&project).unwrap();
        assert_eq!(on_disk(dir.path())["icons/a.svg"], text);
    }
}

#[test]
fn renaming_updates_every_use() {
    let (dir, mut folder, mut project) = open(&[]);
    let errors = |project: &Project| -> Vec<String> {
        let problems = check(project, None).problems;
        problems.iter().filter(|problem| problem.is_error()).map(ToString::to_string).collect()
    };
    assert_eq!(errors(&project), [""; 0]);
    let mut index = super::ReferenceIndex::default();
    index.update(&project);
    assert_eq!(index.users_of(&AssetKind::Map.with_id("old")).len(), 1);
    project.rename(&AssetKind::Action.with_id("old_question"), "question");
    for &kind in AssetKind::ALL {
        project.rename(&kind.with_id("old"), &format!("新 {}", kind.folder()));
        assert_eq!(errors(&project), [""; 0], "after renaming the {}", kind.label());
    }
    folder.save(&project).unwrap();
    let files = on_disk(dir.path());
    assert_eq!(files.len(), FILES.len());
    for (file, text) in &files {
        assert!(!file.contains("old") && !text.contains("\"old"), "{file}: {text}");
    }
    assert!(files["commands/新 commands.ron"].starts_with("// Why."));
    assert_eq!(reopened(&dir), project);
}

#[test]
fn a_rename_may_change_only_case() {
    let (dir, mut folder, mut project) = open(&[]);
    project.rename(&AssetKind::Tree.with_id("old"), "Old");
    folder.save(&project).unwrap();
    assert_eq!(reopened(&dir), project);
}

#[test]
fn every_sample_survives_saving_and_opening() {
    for name in samples::names() {
        let (dir, sample) = (TempDir::new().unwrap(), samples::load(name));
        Folder::create(dir.path(), &sample).unwrap();
        assert!(sample.broken_files.is_empty(), "{name}: {:?}", sample.broken_files);
        assert!(reopened(&dir) == sample, "{name} changed");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn of_two_files_that_differ_only_in_case_the_second_is_broken() {
    let dir = tempfile::tempdir().unwrap();
    Folder::create(dir.path(), &Project::default()).unwrap();
    std::fs::create_dir_all(dir.path().join("commands")).unwrap();
    for name in ["Étape", "étape", "other"] {
        std::fs::write(dir.path().join(format!("commands/{name}.ron")), "Command()").unwrap();
    }
    let folder = Folder::open(dir.path()).unwrap();
    let broken: Vec<_> =
        folder.project().broken_files.values().map(|it| it.message.as_str()).collect();
    assert_eq!(broken, ["the files commands/Étape.ron and commands/étape.ron have the same id"]);
    assert_eq!(folder.project().commands.len(), 2);
}

#[test]
fn the_speed_and_the_health_follow_their_attributes_names() {
    let mut project = samples::load("starter");
    for (old, new) in [("speed", "Pace"), ("health", "hp")] {
        Arc::make_mut(&mut project.settings).attributes.rename(old, new);
        project.rename_attribute(old, new);
    }
    let checked = super::check(&project, None);
    assert_eq!(checked.problems, []);
    let named = [checked.pack.speed_attribute(), checked.pack.health_attribute()];
    assert_eq!(named.map(|it| checked.pack.attribute_name(it.unwrap())), ["Pace", "hp"]);
}

#[test]
fn routes_and_zones_follow_their_names() {
    use adjutant_core::model::Landmark::{Route, Zone};

    let mut project = samples::load("heist");
    project.rename_landmark("manor", Route, "garden", "lawn");
    project.rename_landmark("manor", Zone, "vault", "safe");
    assert_eq!(project.scenarios["the_job"].actors[1].route.as_deref(), Some("lawn"));
    // The thief's rule follows only once no map has the old name.
    let rules = |project: &Project| format!("{:?}", project.kinds.flat()["thief"].tag_rules);
    project.rename_landmark("manor", Zone, "gate", "exit");
    assert!(rules(&project).contains("gate"));
    project.rename_landmark("yard", Zone, "gate", "exit");
    assert!(rules(&project).contains("exit"));
    assert_eq!(super::check(&project, None).problems, []);
}
