//! A random colony, and random things that happen to it.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use adjutant_core::model::{
    ActorName, Hauling, KindId, Location, MapId, PlacedActor, Real, Scenario, ScenarioId,
    SupplyScheme,
};
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{ActorId, Host, Target, TaskTypeIndex, Way};
use adjutant_project::{Folder, Input, Project, ResolvedScenario, check};
use adjutant_sandbox::Sandbox;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// The width of the wall west of the colony, which makes it span two of the board's cells.
const MARGIN: usize = 24;
const WIDTH: usize = 16;
const HEIGHT: usize = 9;
const TASKS: [&str; 8] = ["chore", "mine", "build", "supply", "haul", "eat", "breathe", "cook"];
const WAYS: [Way; 3] = [Way::Issue, Way::Append, Way::InsertFront];
const ACTOR_COUNTS: [(&str, usize); 10] = [
    ("worker", 4),
    ("stone", 5),
    ("wood", 2),
    ("meal", 1),
    ("shelf", 2),
    ("vent", 1),
    ("stove", 1),
    ("post", 3),
    ("hut_plan", 1),
    ("wall_plan", 2),
];

static FIXTURE: LazyLock<Project> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/headless/colony_fixture");
    Folder::open(&folder).unwrap().project().clone()
});

pub struct Colony {
    pub sandbox: Sandbox,
    project: Project,
    rng: TestRng,
}

struct TestRng(Pcg32);

impl TestRng {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn pick_any<T>(&mut self, options: impl IntoIterator<Item = T>) -> Option<T> {
        let mut options: Vec<T> = options.into_iter().collect();
        (!options.is_empty()).then(|| options.swap_remove(self.below(options.len())))
    }

    fn spot(&mut self) -> Location {
        Location::new((MARGIN + self.below(WIDTH)) as f64, self.below(HEIGHT) as f64)
    }
}

impl Colony {
    pub fn new(seed: u64) -> Self {
        let mut rng = TestRng(Pcg32::seed_from_u64(seed));
        let mut project = FIXTURE.clone();
        let settings = &mut Arc::make_mut(&mut project.settings).colony;
        settings.supply = rng.pick(&[SupplyScheme::AtPickup, SupplyScheme::PerSource]);
        settings.haul = rng.pick(&[Hauling::WhenMarked, Hauling::Always]);
        settings.half_weight_distance = Real::new(rng.pick(&[2.0, 20.0]));
        let chore = Arc::make_mut(project.task_types.get_mut("chore").unwrap());
        (chore.slots, chore.aging) = (rng.pick(&[1, 2]), Real::new(rng.pick(&[0.0, 0.5])));
        let worker = Arc::make_mut(project.kinds.get_mut("worker").unwrap());
        worker.attributes.insert("speed".to_owned(), Real::new(rng.pick(&[3.0, 7.0, 10.0])));

        let tiles = rng.pick(&["........~~#r", ".....~#r"]).as_bytes();
        let mut row = |_| {
            "#".repeat(MARGIN) + &String::from_iter((0..WIDTH).map(|_| char::from(rng.pick(tiles))))
        };
        let map = Arc::make_mut(project.maps.get_mut("field").unwrap());
        map.rows = (0..HEIGHT).map(&mut row).collect();
        let kinds =
            ACTOR_COUNTS.into_iter().flat_map(|(kind, count)| std::iter::repeat_n(kind, count));
        let actors = kinds.enumerate().map(|(index, kind)| PlacedActor {
            name: ActorName(format!("{kind}{index}")),
            kind: KindId(kind.to_owned()),
            at: std::iter::repeat_with(|| rng.spot()).find(|&at| map.tile_at(at) == Some('.')),
            count: project.kinds[kind].stack.map(|_| 1 + rng.below(9) as u32),
            ..PlacedActor::default()
        });
        let (map, actors) = (MapId("field".to_owned()), actors.collect());
        let scenario = Scenario { map, actors, ..Scenario::default() };
        project.scenarios.insert(ScenarioId("s".to_owned()), Arc::new(scenario));

        let checked = check(&project, None);
        assert!(!checked.has_errors(), "{:?}", checked.problems);
        let stage = Arc::new(ResolvedScenario::new(&project, "s", &checked.pack).0);
        Self { sandbox: Sandbox::new(checked.pack, stage, seed), project, rng }
    }

    pub fn workers(&self) -> Vec<ActorId> {
        let runtime = &self.sandbox.runtime;
        runtime.units().filter(|&unit| runtime.is_worker(unit)).collect()
    }

    /// Does one thing that a player, a game or a designer might, or nothing.
    pub fn random_input(&mut self) -> Option<()> {
        let worker = self.rng.pick_any(self.workers());
        let (sandbox, rng) = (&mut self.sandbox, &mut self.rng);
        let (object, spot) = (rng.pick_any(sandbox.runtime.actors())?, rng.spot());
        let is_on = rng.below(2) == 0;
        let input = match rng.below(64) {
            0..3 => Input::Post { task: self.task_type(&["chore"])?, object },
            3..5 => Input::Designate {
                task: self.task_type(&["mine", "haul"])?,
                at: spot,
                to: Some(self.rng.spot()),
            },
            5..7 => {
                let kind = rng.pick(&["wall_plan", "wall_plan", "hut_plan", "shelf", "wood"]);
                Input::Place { kind: sandbox.pack().kind(kind)?, at: spot, to: Some(spot) }
            }
            7 => Input::Withdraw { object: rng.pick_any(sandbox.board.tasks())?.object },
            8 => Input::Weigh { object, weight: Real::new(1.0 + rng.below(9) as f64) },
            9 => Input::Alert { object, on: is_on },
            10 => Input::Forbid { object, on: is_on },
            11 => Input::Prefer {
                unit: worker?,
                task: self.task_type(&TASKS)?,
                preference: Real::new(self.rng.below(3) as f64),
            },
            12..14 => {
                let task = rng.pick_any(sandbox.board.tasks())?;
                Input::DoNow {
                    unit: worker?,
                    task: task.task_type,
                    object: task.object,
                    way: rng.pick(&WAYS),
                }
            }
            14..18 => Input::SetWall { at: spot, wall: is_on },
            18 => {
                let (walk, target) = (sandbox.pack().command("walk")?, Target::Location(spot));
                let worker = worker?;
                Input::order(
                    rng.pick(&WAYS),
                    worker,
                    Vec::new(),
                    walk,
                    Code::Const(target.into()),
                    false,
                )
            }
            19 if is_on => Input::Cancel { unit: worker? },
            19 => Input::ClearQueue { unit: worker? },
            20 => {
                let (name, level) = rng.pick(&[("hunger", 80.0), ("oxygen", 5.0)]);
                sandbox.world.set_attribute(worker?, sandbox.pack().attribute(name)?, level);
                sandbox.runtime.actor_changed(&mut sandbox.world, worker?);
                sandbox.collect_records();
                return Some(());
            }
            21 => {
                sandbox.runtime.remove_actor(&mut sandbox.world, object);
                sandbox.collect_records();
                return Some(());
            }
            22 => return self.edit(),
            23 => Input::SetWall {
                at: sandbox.world.position(rng.pick(&[worker?, object]))?,
                wall: true,
            },
            _ => return None,
        };
        self.sandbox.apply(&input).ok()
    }

    /// Brings back the task types that edits have deleted. Without them some work can only fail.
    pub fn restore_task_types(&mut self) {
        self.project.task_types = FIXTURE.task_types.clone();
        self.sandbox.rebind(check(&self.project, Some(self.sandbox.pack())).pack);
    }

    fn task_type(&mut self, ids: &[&str]) -> Option<TaskTypeIndex> {
        self.sandbox.pack().task_type(self.rng.pick(ids))
    }

    /// Changes the project under the running world, errors and all, as the editor does.
    fn edit(&mut self) -> Option<()> {
        let (project, rng) = (&mut self.project, &mut self.rng);
        let settings = &mut Arc::make_mut(&mut project.settings).colony;
        let busy = rng.pick_any(self.sandbox.runtime.units());
        let task = match busy.and_then(|worker| self.sandbox.board.claim_of(worker)) {
            Some(task) => self.sandbox.pack().task_type_id(task.task_type),
            None => rng.pick(&TASKS),
        };
        match rng.below(8) {
            0 if settings.supply == SupplyScheme::AtPickup => {
                settings.supply = SupplyScheme::PerSource;
            }
            0 => settings.supply = SupplyScheme::AtPickup,
            1 => settings.haul = rng.pick(&[Hauling::WhenMarked, Hauling::Always]),
            2 => _ = project.task_types.remove(task),
            3 => Arc::make_mut(project.task_types.get_mut(task)?).slots = rng.pick(&[1, 3]),
            4 => {
                let kind = project.kinds.get_mut(rng.pick(&["shelf", "worker", "hut_plan"]))?;
                Arc::make_mut(kind).capacity = Some(rng.pick(&[2, 6, 12]));
            }
            5 => {
                let id = rng.pick(&["carry", "make", "eat"]);
                Arc::make_mut(project.commands.get_mut(id)?).watch_requirements =
                    Some(rng.pick(&[true, false]));
            }
            6 => {
                // For a moment only, or the rest of the run would have no workers.
                let mut idle = project.clone();
                Arc::make_mut(idle.kinds.get_mut("worker")?).worker = false;
                self.sandbox.rebind(check(&idle, Some(self.sandbox.pack())).pack);
                self.sandbox.board.audit(&self.sandbox.runtime, &self.sandbox.world);
            }
            _ => project.task_types = FIXTURE.task_types.clone(),
        }
        self.sandbox.rebind(check(project, Some(self.sandbox.pack())).pack);
        Some(())
    }
}
