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
    let samples = ["colony", "skirmish", "starter"];
    let packs = samples.map(|sample| [format!("projects/{sample}"), format!("assets/{sample}")]);
    let of_bevy_tests = ["tests/bevy/project", "tests/bevy/pack"].map(str::to_owned);
    for [project, pack] in packs.into_iter().chain([of_bevy_tests]) {
        let out = tempfile::TempDir::new().unwrap();
        call_in(root, &["export", &project, "--out", out.path().to_str().unwrap()]).exits(0);
        let fix = format!("run `adjutant export {project} --out {pack}`");
        assert!(contents(&root.join(pack)) == contents(out.path()), "{fix}");
    }
}
