//! State that restores plays on, even against a pack that it was not saved with.

use std::sync::Arc;

use adjutant::samples;
use adjutant_core::colony::Board;
use adjutant_core::runtime::Runtime;
use adjutant_core::runtime::checksum::ChecksumHeader;
use adjutant_project::{EditBase, Progress, Project, Snapshot, check};

use super::Case;
use super::pack::{laid_over, sealed, unsealed};
use super::scene::{Scene, TICKS, play};

const RUNTIME: &str = "runtime";
const BOARD: &str = "board";
const RECOVERY: &str = "recovery";
/// The last field of a saved runtime. It is too large for a case, which changes its files instead.
const PACK_FIELD: &str = ",pack:{";

pub fn seeds() -> Vec<Case> {
    let mut seeds = Vec::new();
    for scene in Scene::all() {
        let [runtime, board] = scene.saved();
        let (state, _) = unsealed(runtime).split_once(PACK_FIELD).expect("it holds its pack");
        seeds.push(Case::new(&scene.title, RUNTIME, format!("{state})")));
        if !scene.project.task_types.is_empty() {
            seeds.push(Case::new(&scene.title, BOARD, unsealed(board)));
        }
    }
    for scene in Scene::first_of_each_sample() {
        let trees = scene.files().iter().filter(|(name, _)| name.starts_with("trees"));
        seeds.extend(trees.map(|(name, text)| Case::new(&scene.title, name, text.as_str())));
        seeds.push(Case::new(&scene.title, BOARD, scene.saved()[1].as_str()));
    }
    seeds.push(Case::new("", RECOVERY, recovery_file()));
    seeds
}

pub fn run(case: &Case) -> Option<()> {
    if let Some((_, bytes)) = case.files.iter().find(|(name, _)| name == RECOVERY) {
        return recover(bytes);
    }
    let scene = Scene::of(case)?;
    let [mut runtime, mut board] = scene.saved().clone();
    let title = |text: &str| ChecksumHeader::read(text).map(|it| it.title.to_owned());
    let (state, mut pack) = unsealed(&runtime).split_at(unsealed(&runtime).find(PACK_FIELD)?);
    let forged_pack;
    if case.files.iter().any(|(name, _)| scene.files().contains_key(name)) {
        forged_pack = format!(",pack:{})", ron::to_string(&laid_over(scene.files(), case)).ok()?);
        pack = &forged_pack;
    }
    let forged = case.text(RUNTIME);
    let state = forged.as_deref().map_or(Some(state), |text| text.strip_suffix(')'))?;
    runtime = sealed(&title(&runtime)?, format!("{state}{pack}"));
    if let Some(text) = case.text(BOARD) {
        board = sealed(&title(&board)?, text);
    }

    let mut sandbox = scene.midway().clone();
    let pack = Arc::clone(sandbox.world.runtime.pack());
    sandbox.world.runtime = Runtime::restore(&mut sandbox.world.host, &runtime, pack).ok()?;
    sandbox.world.board = Board::restore(&sandbox.world.runtime, &board).ok()?;
    sandbox.world.host.set_pack(Arc::clone(sandbox.world.runtime.pack()));
    play(&mut sandbox, TICKS);
    Some(())
}

fn recovery_file() -> Vec<u8> {
    let starter = samples::load(samples::STARTER);
    let commands = starter.commands.subset(starter.commands.keys().take(1));
    let mut project = Project::default();
    project.commands = commands;
    project
        .icon_files
        .insert("icons/a.png".into(), adjutant_project::icons::IconFile::new(vec![1, 2]));
    let (mut snapshot, mut bytes) = (Snapshot::default(), Vec::new());
    snapshot.update(&project, &EditBase::Unsaved(Project::default())).expect("it prints");
    snapshot.write(&mut bytes).expect("memory takes it");
    bytes
}

fn recover(bytes: &[u8]) -> Option<()> {
    let file = tempfile::NamedTempFile::new().ok()?;
    std::fs::write(&file, bytes).ok()?;
    let mut snapshot = Snapshot::read(file.path())?;
    // A case must not send the fuzzer into other folders.
    snapshot.root = None;
    snapshot.age();
    check(&snapshot.restore(&Progress::default()).ok()?.0, None);
    Some(())
}
