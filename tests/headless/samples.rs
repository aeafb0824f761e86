//! The projects that ship with Adjutant.

use std::path::Path;

use crate::support::{Trace, call_in, files_in};

fn assert_sound(project: &Path) {
    assert_eq!(call_in(project, &["check", "."]).exits(0).err, "", "{}", project.display());
    assert_eq!(call_in(project, &["test", "."]).exits(0).err, "", "{}", project.display());
    let out = tempfile::TempDir::new().unwrap();
    call_in(project, &["export", ".", "--out", out.path().to_str().unwrap()]).exits(0);
    adjutant::Pack::load(out.path()).unwrap();
}

#[test]
fn every_sample_has_no_warning_and_passes_its_scenarios() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("projects");
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let samples: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    assert!(!samples.is_empty());
    samples.iter().for_each(|sample| assert_sound(sample));
}

#[test]
#[ignore = "needs the drill project beside $ADJUTANT_CORPUS"]
fn the_drill_has_no_warning_and_passes_its_scenarios() {
    let corpus = std::env::var_os("ADJUTANT_CORPUS").expect("ADJUTANT_CORPUS is set");
    assert_sound(&Path::new(&corpus).join("../drill"));
}

#[test]
fn each_committed_pack_is_what_its_project_exports() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    // An icon's last bits may differ between processors.
    let contents = |pack: &Path| {
        let files = files_in(pack).into_iter();
        files
            .map(|(name, bytes)| (name.ends_with(".ron").then_some(bytes), name))
            .collect::<Vec<_>>()
    };
    let samples = ["colony", "heist", "skirmish", "starter"];
    let packs = samples.map(|sample| [format!("projects/{sample}"), format!("assets/{sample}")]);
    let others =
        ["tests/bevy", "benches/peers"].map(|at| [format!("{at}/project"), format!("{at}/pack")]);
    for [project, pack] in packs.into_iter().chain(others) {
        let out = tempfile::TempDir::new().unwrap();
        call_in(root, &["export", &project, "--out", out.path().to_str().unwrap()]).exits(0);
        let fix = format!("run `adjutant export {project} --out {pack}`");
        assert!(contents(&root.join(pack)) == contents(out.path()), "{fix}");
    }
}

/// `.ci/run` checks the same hashes in a release build.
#[test]
fn each_sample_ends_with_its_pinned_hash() {
    let (root, file) = (Path::new(env!("CARGO_MANIFEST_DIR")), "tests/pinned_hashes.txt");
    let pinned = std::fs::read_to_string(root.join(file)).unwrap();
    let found = pinned.lines().map(|line| {
        let [sample, scenario, _] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let out = call_in(root, &["run", &format!("projects/{sample}"), scenario]).exits(0).out;
        format!("{sample} {scenario} {}\n", out.split_once("hash: ").unwrap().1.trim())
    });
    let found: String = found.collect();
    if std::env::var_os("ADJUTANT_BLESS").is_some_and(|value| value == "1") {
        return std::fs::write(root.join(file), found).unwrap();
    }
    assert_eq!(found, pinned, "if runs are meant to change, run this with ADJUTANT_BLESS=1");
}

#[test]
fn the_warlord_razes_the_hall_of_a_player_who_does_nothing() {
    let projects = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("projects");
    let answer = call_in(&projects, &["run", "stronghold", "the_siege", "--trace", "-"]).exits(0);
    assert!(Trace::of(&answer.out).events("removed").iter().any(|it| it["actor"] == "Hall"));
}

#[test]
fn neither_a_kill_nor_a_new_order_buys_a_faster_blow() {
    let samples = [
        ("starter", "field"),
        ("skirmish", "training_ground"),
        ("outpost", "outpost"),
        ("stronghold", "valley"),
    ];
    for (sample, map) in samples {
        let folder = tempfile::TempDir::new().unwrap();
        call_in(folder.path(), &["new", ".", "--from", sample]).exits(0);
        let scenario = format!(
            r#"Scenario(map: "{map}", seconds: 3.0,
                actors: [
                    (name: "A", kind: "soldier", at: (3, 3), team: "Blue"),
                    (name: "B", kind: "soldier", at: (4, 3), team: "Red", attributes: {{"health": 1.0}}),
                    (name: "C", kind: "soldier", at: (3, 4), team: "Red"),
                    (name: "D", kind: "soldier", at: (2, 3), team: "Red"),
                ],
                script: [
                    (0.0, Issue(unit: "A", command: "attack", target: Actor("B"))),
                    (0.0, Append(unit: "A", command: "attack", target: Actor("C"))),
                    (1.6, Issue(unit: "A", command: "attack", target: Actor("D"))),
                ])"#
        );
        std::fs::write(folder.path().join("scenarios/blows.ron"), scenario).unwrap();
        let run = ["run", ".", "blows", "--trace", "-", "--detail", "attributes"];
        let trace = Trace::of(&call_in(folder.path(), &run).exits(0).out);
        let blows = trace.events("attribute").into_iter();
        let blows = blows.filter(|it| it["by"] == "A" && it["attribute"] == "health");
        let ticks: Vec<u64> = blows.map(|it| it["tick"].as_u64().unwrap()).collect();
        let gaps: Vec<u64> = ticks.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert_eq!(gaps, [30, 30], "{sample}");
    }
}
