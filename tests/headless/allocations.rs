//! Once its buffers have grown, a tick in which no order starts or ends allocates nothing.

use std::path::Path;

use adjutant::colony::{Board, ColonyHost, Record, Search};
use adjutant::{
    ActionContext, ActorId, Arguments, AttributeIndex, EventKind, ExitReason, Host, HostAction,
    Location, Pack, Runtime, Stack, Status, Value,
};

use crate::support::call_in;

/// Long enough for every loop and every refresh to come round a few times.
const TICKS: usize = 120;
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn state_trees_and_behavior_trees_go_round_without_allocating() {
    let out = tempfile::TempDir::new().unwrap();
    let folder = out.path().to_str().unwrap();
    call_in(Path::new(ROOT), &["export", "tests/headless/steady_fixture", "--out", folder])
        .exits(0);
    for kind in ["states", "behaviors"] {
        let mut game = Game::new(out.path());
        let units = [0.0, 1.0, 2.0].map(|x| game.add(kind, x, 0.0));
        game.run();
        let score = game.runtime.pack().attribute("score").unwrap();
        let before = units.map(|unit| game.world.attribute(unit, score));

        assert_eq!(game.run(), 0, "{kind}");
        for (unit, before) in units.into_iter().zip(before) {
            assert!(game.world.attribute(unit, score).unwrap() > before.unwrap() + 5.0, "{kind}");
        }
    }
}

#[test]
fn busy_workers_allocate_nothing() {
    let mut game = colony();
    let workers: Vec<ActorId> = (0..8).map(|y| game.add("worker", 0.0, y.into())).collect();
    (0..40).for_each(|y| game.post_rock(20.0, y.into()));
    assert!(game.run() > 0, "claiming allocates, so the counter must show it");

    assert_eq!(game.run(), 0);
    assert_eq!(game.order_changes, 0);
    assert!(workers.iter().all(|&worker| game.board.claim_of(worker).is_some()));
}

#[test]
fn idle_workers_look_at_tasks_that_they_cannot_take_without_allocating() {
    let mut game = colony();
    // More than a stable sort takes without allocating.
    let workers: Vec<ActorId> = (0..600).map(|y| game.add("worker", 0.0, y.into())).collect();
    // One is being mined, one is out of reach, and one forbidden.
    game.post_rock(1.0, 0.0);
    game.post_rock(-5.0, 0.0);
    game.post_rock(9.0, 0.0);
    game.board.set_forbidden(ActorId(game.world.bodies.len() as u64 - 1), true);
    // These lack materials, a store, and anyone who needs them.
    for (x, kind) in (3..).zip(["wall_plan", "stove", "gold", "meal", "vent"]) {
        game.add(kind, x.into(), 5.0);
    }
    game.run();

    assert_eq!(game.run(), 0);
    assert_eq!(game.order_changes, 0);
    let busy = workers.iter().filter(|&&worker| game.board.claim_of(worker).is_some());
    assert_eq!(busy.count(), 1);
}

fn colony() -> Game {
    Game::new(&Path::new(ROOT).join("assets/colony"))
}

struct Game {
    runtime: Runtime,
    board: Board,
    world: World,
    /// In the last run.
    order_changes: usize,
}

impl Game {
    fn new(pack: &Path) -> Self {
        let runtime = Runtime::new(Pack::load(pack).unwrap(), 1);
        Self { runtime, board: Board::default(), world: World::default(), order_changes: 0 }
    }

    fn add(&mut self, kind: &str, x: f64, y: f64) -> ActorId {
        let id = ActorId(self.world.bodies.len() as u64);
        let is_item = ["gold", "meal"].contains(&kind);
        let attributes = Vec::with_capacity(8);
        self.world.bodies.push(Body { at: Location::new(x, y), is_item, attributes, hunting: 0 });
        let kind = self.runtime.pack().kind(kind).unwrap();
        self.runtime.add_actor(&mut self.world, id, Some(kind));
        id
    }

    /// It takes longer to mine than a test lasts.
    fn post_rock(&mut self, x: f64, y: f64) {
        let (rock, pack) = (self.add("rock", x, y), self.runtime.pack());
        self.world.set_attribute(rock, pack.attribute("effort").unwrap(), 1e6);
        self.board.post(&self.runtime, &self.world, pack.task_type("mine").unwrap(), rock).unwrap();
    }

    /// Gives the number of allocations.
    fn run(&mut self) -> u64 {
        self.order_changes = 0;
        let ticks = || {
            for _ in 0..TICKS {
                self.board.tick(&mut self.runtime, &mut self.world);
                let is_of_order = |record: &Record| matches!(record, Record::Runtime(event) if matches!(event.kind, EventKind::Order { .. }));
                self.order_changes += self.board.drain_records().filter(is_of_order).count();
            }
        };
        allocation_counter::measure(ticks).count_total
    }
}

/// Open ground, of which all to the west of zero is out of reach.
#[derive(Default)]
struct World {
    bodies: Vec<Body>,
}

struct Body {
    at: Location,
    is_item: bool,
    attributes: Vec<(AttributeIndex, f64)>,
    /// The ticks that are left of its hunt.
    hunting: u32,
}

impl World {
    fn body(&mut self, actor: ActorId) -> &mut Body {
        &mut self.bodies[actor.0 as usize]
    }
}

impl Host for World {
    fn position(&self, actor: ActorId) -> Option<Location> {
        Some(self.bodies[actor.0 as usize].at)
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        let mut attributes = self.bodies[actor.0 as usize].attributes.iter();
        attributes.find(|(held, _)| *held == attribute).map(|&(_, value)| value)
    }

    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64) {
        let attributes = &mut self.body(actor).attributes;
        attributes.retain(|(held, _)| *held != attribute);
        attributes.push((attribute, value));
    }

    fn stack(&self, actor: ActorId) -> Option<Stack> {
        self.bodies[actor.0 as usize].is_item.then(|| Stack::new(1, None))
    }

    fn implements(&self, id: &str) -> bool {
        ["hunt", "is_night"].contains(&id)
    }

    fn condition(&self, _: &str, _: Option<ActorId>, arguments: Arguments<'_>) -> bool {
        arguments.number("after").is_some()
    }

    /// A hunt takes three ticks, and anything else none.
    fn start_action(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status {
        if !matches!(action, HostAction::Declared { .. }) {
            return Status::Succeeded;
        }
        self.body(cx.unit()).hunting = 3;
        Status::Running
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        let ticks_left = &mut self.body(cx.unit()).hunting;
        *ticks_left -= 1;
        cx.set_output("caught", Value::Number(1.0));
        if *ticks_left == 0 { Status::Succeeded } else { Status::Running }
    }

    fn stop_action(&mut self, _: &mut ActionContext<'_>, _: ExitReason) {}
}

impl ColonyHost for World {
    fn search(&self, from: ActorId) -> Box<dyn Search + '_> {
        Box::new(AsTheCrowFlies(self, from))
    }

    fn can_reach(&self, _: ActorId, object: ActorId) -> bool {
        self.bodies[object.0 as usize].at.x >= 0.0
    }
}

struct AsTheCrowFlies<'a>(&'a World, ActorId);

impl Search for AsTheCrowFlies<'_> {
    fn distance_to(&mut self, actor: ActorId, _: f64) -> Option<f64> {
        Some(self.0.position(self.1)?.distance(self.0.position(actor)?))
    }
}
