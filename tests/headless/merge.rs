//! `adjutant merge`, alone and under git.

use std::fs;
use std::process::Command;

use adjutant_project::versions::{Conflict, Side, changes, git};
use adjutant_project::{Folder, source_of};

use crate::support::Project;

/// Merges a file with each side's replacement, and returns the result without its spaces.
#[track_caller]
fn merge(path: &str, base: &str, edits: [&[(&str, &str)]; 2], status: i32) -> String {
    let project = Project::new();
    fs::write(project.path("base"), base).unwrap();
    for (file, edits) in ["ours", "theirs"].into_iter().zip(edits) {
        let edited = edits.iter().fold(base.to_owned(), |text, (old, new)| {
            assert!(text.contains(old), "{old}");
            text.replace(old, new)
        });
        fs::write(project.path(file), edited).unwrap();
    }
    project.call(&format!("merge base ours theirs game/ai/{path}")).exits(status);
    let merged = fs::read_to_string(project.path("ours")).unwrap();
    let (source, mut read) = (source_of(path).unwrap(), adjutant_project::Project::default());
    let conflict = Conflict::find(&read, &source, &merged);
    assert_eq!(conflict.is_some(), status == 1, "{merged}");
    let resolved = conflict.map(|it| it.resolved(&vec![Side::Theirs; it.choices.len()]).unwrap());
    read.read(&source, resolved.as_ref().unwrap_or(&merged));
    assert_eq!(read.broken_files, Default::default());
    merged.replace([' ', '\n'], "")
}

const STATES: &str = r#"StateTree(root: (name: "Top", children: [
    (name: "A", actions: [(action: "wait", with: {"seconds": Number(1)})]),
    (name: "B", transitions: [(on: Completed, to: Next)]),
    (name: "C", notes: "Third"),
]))"#;

const NODES: &str = r#"BehaviorTree(root: (id: 1, node: Sequence, children: [
    (id: 2, node: Invert),
    (id: 3, node: Condition(Always)),
]))"#;

#[test]
fn new_nodes_with_one_id_are_renumbered_and_their_places_follow() {
    let ours = [("\n]))", "\n    (id: 4, node: Condition(Never)),\n]))")];
    let theirs = [(
        "\n]))",
        "\n    // Rest.\n    (id: 4, node: Fallback, children: [(id: 5, node: Condition(Always))]),\n]))",
    )];
    let merged = merge("trees/t.ron", NODES, [&ours, &theirs], 0);
    assert!(
        merged.contains(
            "(id:4,node:Condition(Never)),//Rest.(id:1004,node:Fallback,children:[(id:5,"
        ),
        "{merged}"
    );
    assert_eq!(
        merge("trees/t.ron", NODES, [&theirs, &[theirs[0], ("Invert", "Uncancellable")]], 0)
            .matches("Fallback")
            .count(),
        1
    );

    let layout = "Layout(nodes: {\n\"2\": (0, 0),\n\"3\": (9, 0),\n})";
    let edits = [[("(0, 0)", "(1, 1), \"4\": (4, 4)")], [("(9, 0)", "(2, 2), \"4\": (5, 5)")]];
    let merged = merge("trees/t.layout.ron", layout, [&edits[0], &edits[1]], 0);
    for place in [r#""2":(1,1)"#, r#""3":(2"#, r#""4":(4,4)"#, r#""1004":(5"#] {
        assert!(merged.contains(place), "{merged}");
    }
}

#[test]
fn actors_that_the_editor_gave_one_name_are_both_kept() {
    let base = r#"Scenario(map: "m", seconds: 1, actors: [(name: "Old cat", kind: "old_cat", at: (0, 0)), ], script: [])"#;
    let merged = |name: &str, status: i32| {
        let [ours, theirs] = ["1, 1", "2, 2"]
            .map(|at| format!(r#"), (name: "{name}", kind: "old_cat", at: ({at}))]"#));
        let order = format!(r#"script: [(0, Cancel(unit: "{name}"))]"#);
        let edits = [&[("), ]", &*ours)][..], &[("), ]", &*theirs), ("script: []", &*order)]];
        merge("scenarios/s.ron", base, edits, status)
    };
    let text = merged("Old cat 2", 0);
    for part in [
        r#""Oldcat2",kind:"old_cat",at:(1"#,
        r#""Oldcat3",kind:"old_cat",at:(2"#,
        r#"unit:"Oldcat3""#,
    ] {
        assert!(text.contains(part), "{text}");
    }
    merged("Tom", 1);
    let with_squad = base.replace("(0, 0)", r#"(0, 0), squad: "Old cat 3""#);
    let placed = |at: &str| format!(r#"), (name: "Old cat 2", kind: "old_cat", at: ({at}))]"#);
    let [ours, theirs] = ["1, 1", "2, 2"].map(placed);
    let edits = [&ours, &theirs].map(|it| [("), ]", &**it)]);
    assert!(merge("scenarios/s.ron", &with_squad, [&edits[0], &edits[1]], 0).contains("Oldcat4"));
    let order = ("script: []", r#"script: [(0, Cancel(unit: "Old cat 2"))]"#);
    merge("scenarios/s.ron", base, [&[edits[0][0], order], &[edits[1][0], order]], 1);
}

#[test]
fn terrain_types_that_the_editor_gave_one_letter_are_both_kept() {
    let base = r#"Map(rows: ["m...", "...."], terrain: {"m": (name: "Mud", cost: 3), })"#;
    let merged = |ours: &str, theirs: &str, status: i32| {
        let [ours, theirs] = [ours, theirs].map(|it| format!(r#", "a": ({it})}}"#));
        let edits = [[("m...", "ma.."), (", }", &*ours)], [("....", "..aa"), (", }", &*theirs)]];
        merge("maps/m.ron", base, [&edits[0], &edits[1]], status)
    };
    let text = merged(r#"name: "Soil""#, r#"name: "Palisade", wall: true"#, 0);
    for part in [r#""ma..","..bb""#, r#""a":(name:"Soil")"#, r#""b":(name:"Palisade",wall:true"#] {
        assert!(text.contains(part), "{text}");
    }
    let text = merged(r#"name: "Rough ground""#, r#"name: "Rough ground", wall: true"#, 0);
    assert!(text.contains(r#""b":(name:"Roughground2",wall:true"#), "{text}");
    assert!(merged(r#"name: "Soil""#, r#"name: "Soil""#, 0).contains(r#""ma..","..aa""#));
    merged(r#"name: "Soil", cost: 2"#, r#"name: "Soil", cost: 4"#, 1);
}

#[test]
fn an_edit_follows_what_the_other_side_has_moved_or_renamed() {
    let moved = [
        (r#"(name: "A", "#, r#"(name: "New", children: [(name: "First", "#),
        ("Number(1)})]),", "Number(1)})])]),"),
    ];
    let merged = merge(
        "trees/t.ron",
        STATES,
        [&moved, &[("Number(1)", "Number(7)"), ("Next", r#"State("A")"#)]],
        0,
    );
    assert!(merged.contains("Number(7") && merged.contains(r#"State("First")"#), "{merged}");

    let scenario = r#"Scenario(map: "m", seconds: 1, actors: [(name: "Ann", kind: "k")])"#;
    let step = [("seconds: 1", r#"seconds: 1, script: [(0, Cancel(unit: "Ann"))]"#)];
    assert!(!merge("scenarios/s.ron", scenario, [&[("Ann", "Bea")], &step], 0).contains("Ann"));
}

#[test]
fn a_state_that_is_both_renamed_and_edited_stays_one_state() {
    let ours = [(r#""A""#, r#""Rest""#), ("Number(1)", "Number(6)")];
    let merged = merge("trees/t.ron", STATES, [&ours, &[("})])", r#"}), (action: "say")])"#)]], 0);
    let state = r#"name:"Rest",actions:[(action:"wait",with:{"seconds":Number(6)}),(action:"say")"#;
    assert!(merged.contains(state), "{merged}");
    let merged = merge("trees/t.ron", STATES, [&ours, &[("Number(1)", "Number(3)")]], 1);
    assert!(merged.contains("Number(3") && !merged.contains(r#""A""#), "{merged}");
}

#[test]
fn equal_additions_at_two_places_are_both_kept() {
    let node = "(id: 4, node: Condition(Never)), // TODO\n    ";
    let [first, second] = ["(id: 2", "(id: 3"].map(|it| (it, format!("{node}{it}")));
    let merged = merge("trees/t.ron", NODES, [&[(first.0, &first.1)], &[(second.0, &second.1)]], 0);
    assert_eq!(
        [merged.matches("Never").count(), merged.matches("TODO").count()],
        [2, 2],
        "{merged}"
    );
    let kind = r#"ActorKind(tags: ["A"])"#;
    assert!(
        merge("actors/k.ron", kind, [&[("\"A", "\"B")], &[("\"A\"", r#""C", "B""#)]], 0)
            .contains(r#"["C","B"]"#)
    );
}

#[test]
fn a_name_that_one_side_starts_to_use_follows_a_rename_and_conflicts_with_a_removal() {
    let tree =
        r#"StateTree(variables: {"far": Number(9)}, root: (name: "A", utility: Var("far")))"#;
    let uses = [(r#""A""#, r#""A", actions: [(action: "wait", with: {"seconds": Var("far")})]"#)];
    assert!(!merge("trees/t.ron", tree, [&[("far", "near")], &uses], 0).contains("far"));
    merge(
        "trees/t.ron",
        tree,
        [&[(r#""far": Number(9)"#, ""), (r#"Var("far")"#, "Number(9)")], &uses],
        1,
    );

    let scenario = r#"Scenario(map: "m", seconds: 1, actors: [(name: "Ann", kind: "k", team: "Ann"), (name: "Bo", kind: "j")])"#;
    assert!(
        merge(
            "scenarios/s.ron",
            scenario,
            [&[(r#"name: "Ann"#, r#"name: "Bea"#)], &[("1", "2")]],
            0
        )
        .contains(r#"team:"Ann""#)
    );
    let step = [("seconds: 1", r#"seconds: 1, script: [(0, Cancel(unit: "Bo"))]"#)];
    merge("scenarios/s.ron", scenario, [&[(r#"(name: "Bo", kind: "j")"#, "")], &step], 1);
    let (nodes, third) =
        (NODES.replace("Invert", "Condition(Never)"), "(id: 3, node: Condition(Always)),");
    merge("trees/t.ron", &nodes, [&[("(id: 2, node: Condition(Never)),", "")], &[(third, "")]], 1);
}

#[test]
fn two_reorderings_merge_unless_they_contradict() {
    let kind = r#"ActorKind(commands: ["a", "b", "c", "d"])"#;
    let [ab, bc, cd] = [
        [(r#""a", "b""#, r#""b", "a""#)],
        [(r#""b", "c""#, r#""c", "b""#)],
        [(r#""c", "d""#, r#""d", "c""#)],
    ];
    assert!(merge("actors/k.ron", kind, [&ab, &cd], 0).contains(r#"["b","a","d","c"]"#));
    merge("actors/k.ron", kind, [&ab, &bc], 1);
}

#[test]
fn a_true_conflict_keeps_both_sides_and_merges_the_rest() {
    let merged =
        merge("trees/t.ron", STATES, [&[("(1)", "(2)")], &[("(1)", "(3)"), ("Third", "Last")]], 1);
    let (ours, theirs) = merged.split_once("=======").unwrap();
    assert!(ours.contains("<<<<<<<") && ours.contains("Number(2") && theirs.contains("Number(3"));
    assert!(theirs.split_once(">>>>>>>").unwrap().1.contains("Last"));
}

#[test]
fn edits_that_cannot_both_hold_are_conflicts() {
    let without_c = [(r#"(name: "C", notes: "Third"),"#, "")];
    let c_under_b =
        [without_c[0], (r#""B", "#, r#""B", children: [(name: "C", notes: "Third")], "#)];
    let b_under_c = [
        (r#"(name: "B", transitions: [(on: Completed, to: Next)]),"#, ""),
        (
            r#""Third""#,
            r#""Third", children: [(name: "B", transitions: [(on: Completed, to: Next)])]"#,
        ),
    ];
    for edits in [
        [&without_c[..], &[("Third", "Last")]],
        [&without_c, &[(r#""Third""#, r#""Third", children: [(name: "D")]"#)]],
        [&without_c, &[("Next", r#"State("C")"#)]],
        [&c_under_b, &b_under_c],
        [&[(r#""wait""#, r#""say""#)], &[("(1)", "(2)")]],
        [&[(r#""A""#, r#""X""#)], &[(r#""C""#, r#""X""#)]],
        [
            &[("\n]))", r#"(name: "D", notes: "a")]))"#)],
            &[("\n]))", r#"(name: "D", disabled: true)]))"#)],
        ],
    ] {
        merge("trees/t.ron", STATES, edits, 1);
        merge("trees/t.ron", STATES, [edits[1], edits[0]], 1);
    }
    let child = |node: &str| format!("Invert, children: [(id: 4, node: Condition({node}))]");
    merge(
        "trees/t.ron",
        NODES,
        [&[("Invert", &child("Always"))], &[("Invert", &child("Never"))]],
        1,
    );
    let scenario =
        r#"Scenario(map: "m", seconds: 1, actors: [(name: "a", kind: "k", at: (1, 1))])"#;
    merge("scenarios/s.ron", scenario, [&[("(1, 1)", "(2, 1)")], &[("(1, 1)", "(1, 2)")]], 1);
    merge(
        "commands/c.ron",
        "",
        [&[("", "Command(hotkey: \"A\")")], &[("", "Command(endless: true)")]],
        1,
    );
}

#[test]
fn line_ends_stay_and_an_unreadable_file_is_merged_by_lines() {
    let project = Project::new();
    let run = |[base, ours, theirs]: [&[u8]; 3], status: i32| {
        [("b", base), ("o", ours), ("t", theirs)]
            .iter()
            .for_each(|(file, bytes)| fs::write(project.path(file), bytes).unwrap());
        project.call("merge b o t tags.ron").exits(status);
        fs::read(project.path("o")).unwrap()
    };
    let merged =
        run([b"[\n]", b"\xef\xbb\xbf[\r\n  (name: \"A\"),\r\n]\r\n", b"[(name: \"B\")]"], 0);
    assert_eq!(merged, b"\xef\xbb\xbf[\r\n  (name: \"A\"),\r\n  (name: \"B\"),\r\n]\r\n");
    assert_eq!(run([b"a\nb\nc\n", b"A\nb\nc\n", b"a\nb\nC\n"], 0), b"A\nb\nC\n");
    assert!(run([b"[]", b"[ ]", b"\xe9"], 1).ends_with(b"[ ]\n=======\n\xe9\n>>>>>>> theirs\n"));
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs git")]
fn git_merges_two_branches_by_meaning() {
    let project = Project::new();
    let git = |arguments: &str| {
        let mut command = Command::new("git");
        command.current_dir(project.path("")).env("GIT_CONFIG_GLOBAL", "/dev/null");
        let author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
        command.args(author).args(arguments.split(' ')).output().unwrap().status.success()
    };
    let commit = |tag: &str, node: &str| {
        project.write(
            "trees/my tree.ron",
            NODES.replace("Invert", "Condition(Never)").replace("\n]))", node),
        );
        let tags = fs::read_to_string(project.path("p/tags.ron")).unwrap();
        project.write("tags.ron", tags.replacen('[', &format!("[\n    (name: \"{tag}\"),"), 1));
        assert!(git("add --all") && git(&format!("commit --message {tag}")));
    };
    project.call("setup-git p").exits(1).says("git");
    assert!(git("init --initial-branch main"));
    (0..2).for_each(|_| _ = project.call("setup-git p").exits(0));
    assert_eq!(fs::read_to_string(project.path("p/.gitattributes")).unwrap().lines().count(), 10);
    commit("Base", "\n]))");
    assert!(git("checkout -b side"));
    commit("Theirs", "\n    (id: 4, node: Condition(Always)),\n]))");
    assert!(git("checkout main"));
    commit("Ours", "\n    (id: 4, node: Condition(Never)),\n]))");
    assert!(git("merge side --no-edit"));
    project.call("check p").exits(0);

    let folder = Folder::open(&project.path("p")).unwrap();
    assert_eq!(git::recent_commits(folder.root()).unwrap().len(), 4);
    let first = git::find_commit(folder.root(), "main~2").unwrap();
    let old = git::read_project(folder.root(), &first, folder.project()).unwrap();
    let listed = Vec::from_iter(changes(&old, folder.project()).iter().map(ToString::to_string));
    let node = "My tree: node Condition added";
    assert_eq!(listed, ["Tags: tag Ours added", "Tags: tag Theirs added", node, node]);
    assert!(git::find_commit(folder.root(), "--all").is_err());
}
