//! A recording that opens can be played, looked into and made into a scenario.

use std::time::Duration;

use adjutant_core::recording::frame::{self, Frame, FrameKind};
use adjutant_core::{DriftEntries, Tick, Ticks};
use adjutant_sandbox::Describe;
use adjutant_sandbox::game::{GameSource, Recording, scenario_of};
use adjutant_sandbox::simulation::{GameRequest, Request, WorldSource};

use super::Case;
use super::scene::Scene;

const TICKS: usize = 6;
/// The bytes of a whole file. Any other part of a case is a frame that follows its scene's keyframe,
/// and gets a right checksum, since no mutation would find one.
const WHOLE_FILE: &str = "file";

fn record(scene: &Scene, ticks: usize) -> Vec<u8> {
    let mut sandbox = scene.midway().clone();
    sandbox.world.runtime.record_last(Duration::MAX, usize::MAX);
    (0..ticks).for_each(|_| sandbox.step());
    sandbox.world.runtime.recording().expect("it has ticked")
}

fn read(bytes: &[u8]) -> Option<Recording> {
    Recording::read(bytes, DriftEntries::Summed).ok()
}

pub fn seeds() -> Vec<Case> {
    let scenes = Scene::first_of_each_sample();
    let mut seeds =
        Vec::from_iter(scenes.last().map(|it| Case::new(&it.title, WHOLE_FILE, record(it, 1))));
    for scene in Scene::all() {
        let frames = read(&record(&scene, TICKS)).expect("it reads").frames;
        let name = |frame: &Frame| if frame.kind == FrameKind::Tick { "tick" } else { "calls" };
        let files = frames.iter().map(|it| (name(it).to_owned(), it.payload().to_vec())).collect();
        seeds.push(Case { title: scene.title.clone(), files });
    }
    seeds
}

pub fn run(case: &Case) -> Option<()> {
    let recording = match case.files.iter().find(|(name, _)| name == WHOLE_FILE) {
        Some((_, bytes)) => read(bytes)?,
        None => {
            let scene = Scene::of(case)?;
            let start = scene.recorded.get_or_init(|| read(&record(&scene, 1)).expect("it reads"));
            let kind = |name: &str| if name == "tick" { FrameKind::Tick } else { FrameKind::Calls };
            let frames = case.files.iter().map(|(name, bytes)| Frame::new(kind(name), bytes));
            Recording { frames: frames.collect(), ..start.clone() }
        }
    };
    let mut source = GameSource::of_recording(frame::EXTENSION.to_owned(), recording);
    source.handle(Request::Game(GameRequest::Receive(Duration::from_secs(3600))));
    source.handle(Request::Seek(Tick(u64::MAX)));
    let shown = source.report().1;
    let (world, log) = (&*shown.world, shown.history.log());
    for (_, entry) in log.range(log.start()..log.end()) {
        world.describe_record(&entry.record);
        (world as &dyn Describe).trace_object(&entry.record);
    }
    let units = Vec::from_iter(world.runtime().units().take(4));
    shown.history.rerun(world.now(), Ticks(2), &units, &mut drop);
    world.runtime().card(world.host(), &units);
    for &unit in &units {
        world.board().queue(
            world.runtime(),
            world.host(),
            unit,
            adjutant_core::colony::Distances::Exact,
        );
    }
    scenario_of(world, &*shown.history);
    Some(())
}
