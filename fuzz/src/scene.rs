//! The samples' scenarios, which a case changes and then plays.

use adjutant_sandbox::World;
use std::cell::{LazyCell, OnceCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use adjutant::samples;
use adjutant_core::colony::Distances;
use adjutant_core::model::{Location, ScenarioId};
use adjutant_core::runtime::{ActorId, Order, Pack, Target, Way};
use adjutant_project::{Project, check};
use adjutant_sandbox::game::Recording;
use adjutant_sandbox::{Sandbox, Setup};

use super::Case;
use super::pack::{Files, exported};

/// Long enough for orders to begin and end, and short enough for many cases a second.
pub const TICKS: usize = 45;
const MOST_ACTORS: usize = 24;

thread_local! {
    static SCENES: LazyCell<BTreeMap<String, Rc<Scene>>> = LazyCell::new(|| {
        let scenes = samples::names().flat_map(Scene::of_sample);
        scenes.map(|scene| (scene.title.clone(), Rc::new(scene))).collect()
    });
}

/// A sample with only one of its scenarios.
pub struct Scene {
    pub title: String,
    pub project: Project,
    pub scenario: ScenarioId,
    midway: OnceCell<Sandbox>,
    files: OnceCell<Files>,
    saved: OnceCell<[String; 2]>,
    /// [`Self::midway`] as the first keyframe of a recording.
    pub recorded: OnceCell<Recording>,
}

impl Scene {
    pub fn all() -> Vec<Rc<Self>> {
        SCENES.with(|scenes| scenes.values().cloned().collect())
    }

    pub fn of(case: &Case) -> Option<Rc<Self>> {
        SCENES.with(|scenes| scenes.get(&case.title).cloned())
    }

    pub fn first_of_each_sample() -> Vec<Rc<Self>> {
        let first = |sample| Self::all().into_iter().find(|it| it.title.starts_with(sample));
        samples::names().filter_map(first).collect()
    }

    fn of_sample(sample: &str) -> Vec<Self> {
        let whole = samples::load(sample);
        let small = whole.scenarios.iter().filter(|(_, it)| it.actors.len() <= MOST_ACTORS);
        let scenes = small.map(|(id, scenario)| {
            let mut project = whole.clone();
            project.scenarios = whole.scenarios.subset([id]);
            project.maps = whole.maps.subset([&scenario.map]);
            Arc::make_mut(&mut project.settings).opens_with = None;
            let (title, (midway, files, saved, recorded)) =
                (format!("{sample}/{id}"), Default::default());
            Self { title, project, scenario: id.clone(), midway, files, saved, recorded }
        });
        scenes.collect()
    }

    /// The sample as it is, with orders under way.
    pub fn midway(&self) -> &Sandbox {
        self.midway.get_or_init(|| {
            let mut sandbox = self.start(&self.project, check(&self.project, None).pack);
            play(&mut sandbox, 2 * TICKS);
            sandbox
        })
    }

    /// The files of the sample's pack.
    pub fn files(&self) -> &Files {
        self.files.get_or_init(|| exported(self.midway().pack()))
    }

    /// The runtime and the board of [`Self::midway`].
    pub fn saved(&self) -> &[String; 2] {
        let World { runtime, board, .. } = &self.midway().world;
        self.saved.get_or_init(|| [runtime.save(), board.save(runtime)])
    }

    fn start(&self, project: &Project, pack: Arc<Pack>) -> Sandbox {
        Setup { project: project.clone(), pack, scenario: self.scenario.clone(), seed: None }
            .start()
    }

    /// Plays a pack from the start, and then as a patch to the sample in play.
    pub fn play(&self, case: &Case, project: &Project, pack: &Arc<Pack>) -> Sandbox {
        let mut patched = self.midway().clone();
        patched.rebind(Arc::clone(pack));
        play(&mut patched, TICKS / 9);

        let mut sandbox = self.start(project, Arc::clone(pack));
        play(&mut sandbox, TICKS / 3);
        give_changed_commands(&mut sandbox, case);
        play(&mut sandbox, TICKS);
        sandbox
    }
}

/// The scenario may never come to a command that has changed, or to the tree of the same name.
fn give_changed_commands(sandbox: &mut Sandbox, case: &Case) {
    let World { runtime, host: world, .. } = &mut sandbox.world;
    let ids = case.files.iter().filter_map(|(name, _)| name.split(['/', '.']).nth(1));
    let commands: Vec<_> = ids.filter_map(|id| runtime.pack().command(id)).collect();
    let units: Vec<ActorId> = runtime.units().take(3).collect();
    let others = runtime.actors().last().into_iter().chain(units.first().copied());
    let targets: Vec<Target> = (others.map(Target::Actor))
        .chain([Target::Location(Location::new(3.0, 3.0)), Target::None])
        .collect();
    for command in commands {
        for (&unit, &target) in units.iter().flat_map(|it| targets.iter().map(move |at| (it, at))) {
            let order = Order::new(command, target);
            runtime.availability(world, unit, &order);
            runtime.give(world, unit, order, Way::Issue);
        }
    }
}

/// Runs some ticks, and asks what a game or the editor would.
pub fn play(sandbox: &mut Sandbox, ticks: usize) {
    for _ in 0..ticks {
        sandbox.step();
        for record in sandbox.take_records() {
            sandbox.world.trace_line(&record);
        }
    }
    let World { runtime, host: world, board, .. } = &sandbox.world;
    for unit in runtime.units().take(MOST_ACTORS) {
        runtime.active_nodes(unit);
        runtime.tags(unit).count();
        board.queue(runtime, world, unit, Distances::Exact);
    }
}

pub fn assert_survives_saving(sandbox: &Sandbox) {
    let world = &sandbox.world;
    let restored = World::restore(&world.save(), Arc::clone(world.runtime().pack()));
    assert_eq!(restored.expect("a saved world restores").state_hash(), world.state_hash());
}
