//! A random colony, and random things that happen to it.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use adjutant_core::model::{
    ActorName, Hauling, KindId, Location, MapId, PlacedActor, Real, Scenario, ScenarioId,
    SupplyScheme,
};
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{ActorId, Host, Target, Way};
use adjutant_project::{Folder, Input, Project, ResolvedScenario, check};
use adjutant_sandbox::Sandbox;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::property;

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

/// A colony, and what happens to it.
#[derive(Debug)]
pub struct Plan {
    /// What happens before each tick.
    pub actions: Vec<Option<Action>>,
    rules: Rules,
    rows: Vec<String>,
    /// For each actor, its place among the open tiles, and its count if it is a stack.
    actors: Vec<(Index, u32)>,
    seed: u64,
}

#[derive(Debug)]
struct Rules {
    supply: SupplyScheme,
    haul: Hauling,
    half_weight_distance: f64,
    chore_slots: u32,
    chore_aging: f64,
    speed: f64,
}

/// One thing that a player, a game or a designer might do. An index chooses among the workers,
/// actors or tasks that exist by then.
#[derive(Clone, Debug)]
pub struct Action {
    kind: ActionKind,
    worker: Index,
    object: Index,
    at: Location,
}

#[derive(Clone, Debug)]
enum ActionKind {
    Post,
    Designate(&'static str, Location),
    Place(&'static str),
    Withdraw(Index),
    Weigh(u8),
    Alert(bool),
    Forbid(bool),
    Prefer(&'static str, u8),
    DoNow(Index, Way),
    SetWall(bool),
    Walk(Way),
    Cancel,
    ClearQueue,
    SetAttribute(&'static str, f64),
    Remove,
    Edit(Edit),
    WallInWorker,
    WallInObject,
}

#[derive(Clone, Debug)]
enum Edit {
    ToggleSupply,
    SetHauling(Hauling),
    RemoveTaskType(TaskChoice),
    SetSlots(TaskChoice, u32),
    SetCapacity(&'static str, u32),
    WatchRequirements(&'static str, bool),
    SuspendWorkers,
    RestoreTaskTypes,
}

/// The type of the task that a unit has claimed, or else `fallback`.
#[derive(Clone, Debug)]
struct TaskChoice {
    unit: Index,
    fallback: &'static str,
}

pub fn plan(ticks: usize) -> impl Strategy<Value = Plan> {
    let actions = property::list(prop::option::weighted(24.0 / 64.0, action()), ticks);
    let rows = select(&["........~~#r", ".....~#r"]).prop_flat_map(|tiles| {
        vec(vec(select(Vec::from_iter(tiles.chars())), WIDTH).prop_map(String::from_iter), HEIGHT)
    });
    let actors = vec((any::<Index>().no_shrink(), 1..=9u32), actor_kinds().count());
    (actions, rules(), rows, actors, any::<u64>().no_shrink()).prop_map(
        |(actions, rules, rows, actors, seed)| Plan { actions, rules, rows, actors, seed },
    )
}

prop_compose! {
    fn rules()(
        supply in select(&[SupplyScheme::AtPickup, SupplyScheme::PerSource]),
        haul in hauling(),
        half_weight_distance in select(&[2.0, 20.0]),
        chore_slots in 1..=2u32,
        chore_aging in select(&[0.0, 0.5]),
        speed in select(&[3.0, 7.0, 10.0]),
    ) -> Rules {
        Rules { supply, haul, half_weight_distance, chore_slots, chore_aging, speed }
    }
}

fn hauling() -> impl Strategy<Value = Hauling> {
    select(&[Hauling::WhenMarked, Hauling::Always])
}

fn spot() -> impl Strategy<Value = Location> {
    (0..WIDTH, 0..HEIGHT).prop_map(|(x, y)| Location::new((MARGIN + x) as f64, y as f64))
}

fn action() -> impl Strategy<Value = Action> {
    use ActionKind::*;

    let kind = prop_oneof![
        6 => Just(Post),
        4 => (select(&["mine", "haul"]), spot()).prop_map(|(task, to)| Designate(task, to)),
        4 => select(&["wall_plan", "wall_plan", "hut_plan", "shelf", "wood"]).prop_map(Place),
        2 => any::<Index>().prop_map(Withdraw),
        2 => (1..=9u8).prop_map(Weigh),
        2 => any::<bool>().prop_map(Alert),
        2 => any::<bool>().prop_map(Forbid),
        2 => (select(&TASKS), 0..3u8).prop_map(|(task, preference)| Prefer(task, preference)),
        4 => (any::<Index>(), select(&WAYS)).prop_map(|(task, way)| DoNow(task, way)),
        8 => any::<bool>().prop_map(SetWall),
        2 => select(&WAYS).prop_map(Walk),
        1 => Just(Cancel),
        1 => Just(ClearQueue),
        1 => Just(SetAttribute("hunger", 80.0)),
        1 => Just(SetAttribute("oxygen", 5.0)),
        2 => Just(Remove),
        2 => edit().prop_map(Edit),
        1 => Just(WallInWorker),
        1 => Just(WallInObject),
    ];
    (kind, any::<Index>(), any::<Index>(), spot()).prop_map(|(kind, worker, object, at)| Action {
        kind,
        worker,
        object,
        at,
    })
}

fn edit() -> impl Strategy<Value = Edit> {
    let task = || {
        (any::<Index>(), select(&TASKS)).prop_map(|(unit, fallback)| TaskChoice { unit, fallback })
    };
    prop_oneof![
        Just(Edit::ToggleSupply),
        hauling().prop_map(Edit::SetHauling),
        task().prop_map(Edit::RemoveTaskType),
        (task(), select(&[1, 3])).prop_map(|(task, slots)| Edit::SetSlots(task, slots)),
        (select(&["shelf", "worker", "hut_plan"]), select(&[2, 6, 12]))
            .prop_map(|(kind, capacity)| Edit::SetCapacity(kind, capacity)),
        (select(&["carry", "make", "eat"]), any::<bool>())
            .prop_map(|(command, is_on)| Edit::WatchRequirements(command, is_on)),
        Just(Edit::SuspendWorkers),
        Just(Edit::RestoreTaskTypes),
    ]
}

fn actor_kinds() -> impl Iterator<Item = &'static str> {
    ACTOR_COUNTS.into_iter().flat_map(|(kind, count)| std::iter::repeat_n(kind, count))
}

fn pick<T>(index: Index, options: impl IntoIterator<Item = T>) -> Option<T> {
    let mut options = Vec::from_iter(options);
    (!options.is_empty()).then(|| options.swap_remove(index.index(options.len())))
}

pub struct Colony {
    pub sandbox: Sandbox,
    project: Project,
    actions: VecDeque<Option<Action>>,
}

impl Colony {
    pub fn new(Plan { actions, rules, rows, actors, seed }: Plan) -> Self {
        let mut project = FIXTURE.clone();
        let settings = &mut Arc::make_mut(&mut project.settings).colony;
        (settings.supply, settings.haul) = (rules.supply, rules.haul);
        settings.half_weight_distance = Real::new(rules.half_weight_distance);
        let chore = Arc::make_mut(project.task_types.get_mut("chore").unwrap());
        (chore.slots, chore.aging) = (rules.chore_slots, Real::new(rules.chore_aging));
        let worker = Arc::make_mut(project.kinds.get_mut("worker").unwrap());
        worker.attributes.insert("speed".to_owned(), Real::new(rules.speed));

        let map = Arc::make_mut(project.maps.get_mut("field").unwrap());
        map.rows = rows.iter().map(|row| "#".repeat(MARGIN) + row).collect();
        let spots = (0..HEIGHT)
            .flat_map(|y| (MARGIN..MARGIN + WIDTH).map(move |x| Location::new(x as f64, y as f64)));
        let open = Vec::from_iter(spots.filter(|&at| map.tile_at(at) == Some('.')));
        let actors = actor_kinds().zip(actors).enumerate();
        let actors = actors.map(|(index, (kind, (at, count)))| PlacedActor {
            name: ActorName(format!("{kind}{index}")),
            kind: KindId(kind.to_owned()),
            at: Some(*at.get(&open)),
            count: project.kinds[kind].stack.map(|_| count),
            ..PlacedActor::default()
        });
        let (map, actors) = (MapId("field".to_owned()), actors.collect());
        let scenario = Scenario { map, actors, ..Scenario::default() };
        project.scenarios.insert(ScenarioId("s".to_owned()), Arc::new(scenario));

        let checked = check(&project, None);
        assert!(!checked.has_errors(), "{:?}", checked.problems);
        let stage = Arc::new(ResolvedScenario::new(&project, "s", &checked.pack).0);
        Self { sandbox: Sandbox::new(checked.pack, stage, seed), project, actions: actions.into() }
    }

    pub fn workers(&self) -> Vec<ActorId> {
        let runtime = &self.sandbox.world.runtime;
        runtime.units().filter(|&unit| runtime.is_worker(unit)).collect()
    }

    pub fn has_inputs_left(&self) -> bool {
        !self.actions.is_empty()
    }

    /// Does what the plan has for this tick, which may be nothing.
    pub fn next_input(&mut self) -> Option<()> {
        let Action { kind, worker, object, at } = self.actions.pop_front()??;
        let (worker, sandbox) = (pick(worker, self.workers()), &mut self.sandbox);
        let object = pick(object, sandbox.world.runtime.actors())?;
        let input = match kind {
            ActionKind::Post => Input::Post { task: sandbox.pack().task_type("chore")?, object },
            ActionKind::Designate(task, to) => {
                Input::Designate { task: sandbox.pack().task_type(task)?, at, to: Some(to) }
            }
            ActionKind::Place(kind) => {
                Input::Place { kind: sandbox.pack().kind(kind)?, at, to: Some(at) }
            }
            ActionKind::Withdraw(task) => {
                Input::Withdraw { object: pick(task, sandbox.world.board.tasks())?.object }
            }
            ActionKind::Weigh(weight) => Input::Weigh { object, weight: Real::new(weight.into()) },
            ActionKind::Alert(on) => Input::Alert { object, on },
            ActionKind::Forbid(on) => Input::Forbid { object, on },
            ActionKind::Prefer(task, preference) => Input::Prefer {
                unit: worker?,
                task: sandbox.pack().task_type(task)?,
                preference: Real::new(preference.into()),
            },
            ActionKind::DoNow(task, way) => {
                let task = pick(task, sandbox.world.board.tasks())?;
                Input::DoNow { unit: worker?, task: task.task_type, object: task.object, way }
            }
            ActionKind::SetWall(wall) => Input::SetWall { at, wall },
            ActionKind::Walk(way) => {
                let (walk, target) = (sandbox.pack().command("walk")?, Target::Location(at));
                Input::order(way, worker?, Vec::new(), walk, Code::Const(target.into()), false)
            }
            ActionKind::Cancel => Input::Cancel { unit: worker? },
            ActionKind::ClearQueue => Input::ClearQueue { unit: worker? },
            ActionKind::SetAttribute(name, level) => {
                sandbox.world.host.set_attribute(worker?, sandbox.pack().attribute(name)?, level);
                sandbox.world.runtime.actor_changed(&mut sandbox.world.host, worker?);
                sandbox.collect_records();
                return Some(());
            }
            ActionKind::Remove => {
                sandbox.world.runtime.remove_actor(&mut sandbox.world.host, object);
                sandbox.collect_records();
                return Some(());
            }
            ActionKind::Edit(edit) => return self.edit(edit),
            ActionKind::WallInWorker => {
                Input::SetWall { at: sandbox.world.host.position(worker?)?, wall: true }
            }
            ActionKind::WallInObject => {
                Input::SetWall { at: sandbox.world.host.position(object)?, wall: true }
            }
        };
        self.sandbox.apply(&input).ok()
    }

    /// Brings back the task types that edits have deleted. Without them some work can only fail.
    pub fn restore_task_types(&mut self) {
        self.project.task_types = FIXTURE.task_types.clone();
        self.sandbox.rebind(check(&self.project, Some(self.sandbox.pack())).pack);
    }

    /// Changes the project under the running world, errors and all, as the editor does.
    fn edit(&mut self, edit: Edit) -> Option<()> {
        let (project, sandbox) = (&mut self.project, &self.sandbox);
        let settings = &mut Arc::make_mut(&mut project.settings).colony;
        let task_id = |TaskChoice { unit, fallback }| {
            let claim = pick(unit, sandbox.world.runtime.units())
                .and_then(|it| sandbox.world.board.claim_of(it));
            claim.map_or(fallback, |task| sandbox.pack().task_type_id(task.task_type))
        };
        match edit {
            Edit::ToggleSupply if settings.supply == SupplyScheme::AtPickup => {
                settings.supply = SupplyScheme::PerSource;
            }
            Edit::ToggleSupply => settings.supply = SupplyScheme::AtPickup,
            Edit::SetHauling(haul) => settings.haul = haul,
            Edit::RemoveTaskType(task) => _ = project.task_types.remove(task_id(task)),
            Edit::SetSlots(task, slots) => {
                Arc::make_mut(project.task_types.get_mut(task_id(task))?).slots = slots;
            }
            Edit::SetCapacity(kind, capacity) => {
                project.kinds.edit(kind, |it| it.capacity = Some(capacity));
            }
            Edit::WatchRequirements(command, is_on) => {
                Arc::make_mut(project.commands.get_mut(command)?).watch_requirements = Some(is_on);
            }
            Edit::SuspendWorkers => {
                // For a moment only, or the rest of the run would have no workers.
                let mut idle = project.clone();
                idle.kinds.edit("worker", |it| it.worker = false);
                self.sandbox.rebind(check(&idle, Some(self.sandbox.pack())).pack);
                self.sandbox
                    .world
                    .board
                    .audit(&self.sandbox.world.runtime, &self.sandbox.world.host);
            }
            Edit::RestoreTaskTypes => project.task_types = FIXTURE.task_types.clone(),
        }
        self.sandbox.rebind(check(project, Some(self.sandbox.pack())).pack);
        Some(())
    }
}
