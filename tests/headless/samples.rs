//! The projects that ship with Adjutant.

use std::path::Path;

use crate::support::{call_in, files_in};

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
    let answer =
        crate::support::call_in(&projects, &["run", "stronghold", "the_siege", "--trace", "-"])
            .exits(0);
    assert!(
        crate::support::Trace::of(&answer.out)
            .events("removed")
            .iter()
            .any(|it| it["actor"] == "Hall")
    );
}
