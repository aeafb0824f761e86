//! The shortcuts that keep large worlds cheap, each against the plain way to its result.

use std::collections::BTreeSet;
use std::sync::Arc;

use adjutant::colony::Distances;
use adjutant::world::{Ground, NewActor, World, WorldOptions};
use adjutant::{
    ActorId, Arguments, Extent, GroupKind, Host, Location, Obedience, Pack, Question, Relation,
    Stack, TagIndex,
};
use adjutant_world::Hooks;
use proptest::prelude::*;

use crate::properties::property;
use crate::support::{Project, Trace};

/// A game that might decide relations, so that the runtime uses no index, but never does.
#[derive(Debug)]
struct NoIndex;

impl Hooks for NoIndex {
    fn decides_relations(&self) -> bool {
        true
    }
    fn relation(&self, _: &Pack, _: ActorId, _: ActorId) -> Option<Relation> {
        None
    }
    fn condition(&self, _: &Pack, _: &str, _: Option<ActorId>, _: Arguments<'_>) -> Option<bool> {
        None
    }
    fn can_use(&self, _: &Pack, _: ActorId, _: TagIndex) -> Option<bool> {
        None
    }
    fn obeys(&self, _: &Question<'_>) -> Option<Obedience> {
        None
    }
    fn is_valid_target(&self, _: &Question<'_>) -> Option<bool> {
        None
    }
    fn is_line_clear(&self, _: Location, _: Location) -> Option<bool> {
        None
    }
    fn measures_paths(&self) -> bool {
        false
    }
    fn path_length(&self, _: Extent, _: Extent) -> Option<Option<f64>> {
        None
    }
}

fn open_world(pack: &Arc<Pack>, side: u32, seed: u64) -> World {
    let mut options = WorldOptions::default();
    (options.ground, options.seed) = (Ground::Open { width: side, height: side }, seed);
    World::new(Arc::clone(pack), options).unwrap()
}

fn tile(side: u8) -> impl Strategy<Value = Location> {
    (0..side, 0..side).prop_map(|(x, y)| Location::new(x.into(), y.into()))
}

/// Brawlers search in every way, and change what others find while the turns go round.
fn brawl() -> Project {
    let tree = r#"StateTree(
        variables: {"foe": Nobody, "lone": Nobody, "friend": Nobody},
        evaluators: {
            "foe": First(Find(around: Unit, radius: Number(6), has: ["Relation.Hostile", "Alive"], lacks: ["Shielded"])),
            "friend": First(Find(around: Unit, radius: Number(3), when: All([HasTag(Candidate, "Relation.Friendly"), Not(HasTag(Candidate, "Alive"))]))),
            "lone": First(Find(around: Unit, radius: Number(4), has: ["Alive"],
                when: Exists(First(Find(around: Candidate, radius: Number(1), has: ["Alive"], lacks: ["Shielded"]))))),
        },
        root: (name: "Brawl", completes: Any, transitions: [(on: Completed, to: State("Brawl"))], actions: [
            (action: "change_attribute", with: {"actor": Var("foe"), "attribute": Text("health"), "by": Number(-1)}, background: true),
            (action: "set_attribute", with: {"actor": Var("friend"), "attribute": Text("health"), "to": Number(2)}, background: true),
            (action: "add_tag", with: {"actor": Var("lone"), "tag": Tag("Shielded"), "seconds": Number(0.2)}, background: true),
            (action: "remove", with: {"actor": Var("foe")}, when: Chance(Number(0.02)), background: true),
            (action: "remove", with: {"actor": TeamOf(Unit)}, when: Chance(Number(0.001)), background: true),
            (action: "spawn", with: {"kind": Kind("brawler")}, when: Chance(Number(0.03)), background: true),
            (action: "move_to", with: {"to": Location(5, 5)}, background: true),
            $wait(0.1),
        ]))"#;
    let brawler = r#"ActorKind(default_command: "brawl", receivers: [StateTree],
        tag_rules: [(tag: "Alive", when: Compare(Attribute(Unit, "health"), Above, Number(0)))],
        senses: (sight: Number(3), notices: All([HasTag(Candidate, "Relation.Hostile"), HasTag(Candidate, "Alive")])))"#;
    Project::new()
        .with_tree("brawl", tree)
        .with("actors/brawler", brawler)
        .with("actors/ration", r#"ActorKind(tags: ["Alive"], stack: 5)"#)
        .with("actors/tent", r#"ActorKind(tags: ["Alive"], footprint: (2, 3))"#)
}

#[test]
fn an_index_finds_whom_a_plain_search_finds() {
    let project = brawl();
    let pack = Arc::new(project.pack());
    let kinds = ["brawler", "tent"].map(|id| pack.kind(id).unwrap());
    let actor =
        (tile(12), 0..3_usize, prop::bool::weighted(0.1), prop::sample::select(&[0.0, 0.0, 1.5]));
    property::check(10, (property::list(actor, 70), any::<u64>().no_shrink()), |(actors, seed)| {
        let mut indexed = open_world(&pack, 16, seed);
        let teams =
            ["Blue", "Red"].map(|it| indexed.add_actor(NewActor::group(GroupKind::Team, it)));
        // One that is far off makes the cells of a grid large, and an item is in no grid.
        let far = Location::new([15.0, 1e9, 1e300][seed as usize % 3], 0.0);
        indexed.add_actor(NewActor::of_kind(kinds[1], far));
        let ration = pack.kind("ration").filter(|_| seed % 2 == 0);
        ration.map(|kind| indexed.add_actor(NewActor::of_kind(kind, Location::new(5.0, 6.0))));
        for (at, team, is_tent, z) in actors {
            let at = Location { z, ..at };
            let actor = indexed.add_actor(NewActor::of_kind(kinds[usize::from(is_tent)], at));
            teams.get(team).inspect(|&&team| indexed.join(actor, team));
        }
        let mut plain = indexed.clone();
        plain.set_hooks(Some(Arc::new(NoIndex)));
        assert!(indexed.host().allows_search_index() && !plain.host().allows_search_index());
        let recording = project.path(&format!("{seed}.adjrec"));
        indexed.runtime_mut().record(&recording).unwrap();
        let [ours, theirs] = [&mut indexed, &mut plain].map(|world| {
            (0..8).for_each(|_| world.tick());
            world.state_hash()
        });
        assert_eq!(ours, theirs);
        // A replay uses no index, and stops where it differs from the game.
        drop(indexed);
        let trace = Trace::of(&project.call(&format!("trace {seed}.adjrec")).exits(0).out);
        assert_eq!(trace.column("end", "tick"), "7");
    });
}

#[test]
fn alerts_go_to_the_pairs_that_weigh_most_by_a_flood() {
    let project = Project::colony()
        .edit("tags", "[", r#"[(name: "Fire"),"#)
        .with("actors/fire", r#"ActorKind(tags: ["Fire"])"#)
        .with(
            "tasks/douse",
            r#"TaskType(command: "toil", objects: "Fire", posted: While(Always), alert: true)"#,
        );
    let pack = Arc::new(project.pack());
    let ([worker, fire], douse) =
        (["worker", "fire"].map(|id| pack.kind(id).unwrap()), pack.task_type("douse").unwrap());
    let workers = property::list((tile(64), prop::sample::select(&[0.0, 1.0, 1.0, 2.0])), 12);
    let inputs =
        (prop::collection::vec(tile(64), 0..900), workers, property::list((tile(64), 1..9_u8), 8));
    let mut answered = 0;
    property::check(25, inputs, |(walls, workers, fires)| {
        let mut world = open_world(&pack, 64, 0);
        walls.into_iter().for_each(|at| world.set_wall(at, true));
        let workers = Vec::from_iter(workers.into_iter().map(|(at, preference)| {
            let mut actor = NewActor::of_kind(worker, at);
            actor.preferences.push((douse, preference));
            world.set_wall(at, false);
            world.add_actor(actor)
        }));
        for (at, weight) in fires {
            let mut actor = NewActor::of_kind(fire, at);
            actor.weight = Some(weight.into());
            world.add_actor(actor);
        }
        world.scope(|_, _, _| ());
        let mut pairs = Vec::new();
        for &worker in &workers {
            for row in world.board().queue(world.runtime(), world.host(), worker, Distances::Exact)
            {
                let Ok(weight) = row.weight else { continue };
                let [from, to] = [worker, row.task.object]
                    .map(|it| Extent::point(world.host().position(it).unwrap()));
                assert_eq!(Some(weight.distance), world.host().path_length(from, to));
                pairs.push((worker, row.task, weight.total));
            }
        }
        world.scope(|runtime, host, board| board.assign(runtime, host));
        let claims =
            Vec::from_iter(pairs.iter().filter(|it| world.board().claim_of(it.0) == Some(it.1)));
        for &(worker, task, weight) in &pairs {
            let is_outweighed =
                claims.iter().any(|it| (it.0 == worker || it.1 == task) && it.2 >= weight);
            assert!(is_outweighed, "{worker:?} should have taken {task:?}");
        }
        answered += claims.len();
    });
    assert!(answered > 100, "only {answered} alerts were answered");
}

#[test]
fn skipped_sites_are_taken_as_soon_as_their_material_comes() {
    let pack = Arc::new(Project::colony().pack());
    let [worker, plan, stone, wood] =
        ["worker", "wall_plan", "stone", "wood"].map(|id| pack.kind(id).unwrap());
    let mut world = open_world(&pack, 40, 0);
    let worker = world.add_actor(NewActor::of_kind(worker, Location::new(1.0, 1.0)));
    world.add_actor(NewActor::of_kind(wood, Location::new(2.0, 1.0)));
    for x in 0..30 {
        world.add_actor(NewActor::of_kind(plan, Location::new(x.into(), 5.0)));
    }
    (0..20).for_each(|_| world.tick());
    assert_eq!(world.board().claim_of(worker), None);
    world.add_actor(NewActor::of_kind(stone, Location::new(3.0, 1.0)));
    world.tick();
    assert!(world.board().claim_of(worker).is_some());
}

#[test]
fn a_newcomer_takes_over_the_task_that_tops_its_whole_queue() {
    let project = Project::colony()
        .edit("tags", "[", r#"[(name: "Weed"),"#)
        .with("actors/weed", r#"ActorKind(tags: ["Weed"])"#)
        .with("tasks/pull", r#"TaskType(command: "toil", objects: "Weed", posted: While(Always))"#);
    let pack = Arc::new(project.pack());
    let [worker, weed] = ["worker", "weed"].map(|id| pack.kind(id).unwrap());
    let inputs = (property::list(tile(8), 6), property::list((tile(64), 1..9_u8), 7), tile(64));
    let (mut taken_over, mut left_alone) = (0, 0);
    property::check(60, inputs, |(workers, weeds, entrance)| {
        let mut world = open_world(&pack, 64, 0);
        workers.into_iter().for_each(|at| _ = world.add_actor(NewActor::of_kind(worker, at)));
        for (at, weight) in weeds {
            let mut actor = NewActor::of_kind(weed, at);
            actor.weight = Some(weight.into());
            world.add_actor(actor);
        }
        (0..3).for_each(|_| world.tick());
        let newcomer = world.add_actor(NewActor::of_kind(worker, entrance));
        world.scope(|_, _, _| ());
        let queue = world.board().queue(world.runtime(), world.host(), newcomer, Distances::Exact);
        let top = queue.iter().find(|row| row.weight.is_ok()).map(|row| row.task);
        let is_held = top.is_some_and(|task| world.board().holders(task.id).next().is_some());
        world.scope(|runtime, host, board| board.assign(runtime, host));
        assert_eq!(world.board().claim_of(newcomer), top);
        *if is_held { &mut taken_over } else { &mut left_alone } += 1;
    });
    assert!(taken_over > 10 && left_alone > 2, "{taken_over} takeovers, and {left_alone} others");
}

#[test]
fn ovens_that_share_a_count_of_the_stock_follow_a_plain_count() {
    let project = Project::colony()
        .edit("tags", "[", r#"[(name: "Oven"),"#)
        .with("actors/oven", r#"ActorKind(tags: ["Oven"])"#)
        .with(
            "tasks/stoke",
            r#"TaskType(command: "toil", objects: "Oven",
                posted: While(Compare(Stock(Tag("Item.Wood")), Below, Stock(Tag("Item.Stone")))))"#,
        );
    let pack = Arc::new(project.pack());
    let [oven, wood, stone] = ["oven", "wood", "stone"].map(|id| pack.kind(id).unwrap());
    let stoke = pack.task_type("stoke").unwrap();
    let period = pack.ticks(pack.settings().colony.refresh_seconds.get()).0;
    let mut answers = BTreeSet::new();
    property::check(8, property::list((any::<bool>(), 1..9_u32, any::<bool>()), 12), |changes| {
        let mut world = open_world(&pack, 16, 0);
        let place = |x: u8, y: f64| Location::new(x.into(), y);
        let ovens =
            [0, 1, 2, 3, 4].map(|x| world.add_actor(NewActor::of_kind(oven, place(x, 0.0))));
        let mut stacks: Vec<(ActorId, i64)> = Vec::new();
        for ((is_wood, count, forbids_oldest), x) in changes.into_iter().zip(0..) {
            let kind = if is_wood { wood } else { stone };
            let item = world.add_actor(NewActor::of_kind(kind, place(x, 5.0)));
            world.set_stack(item, Stack::new(count, None));
            let lead = if is_wood { -i64::from(count) } else { i64::from(count) };
            stacks.push((item, lead));
            if forbids_oldest {
                let (oldest, _) = stacks.remove(0);
                world.scope(|_, _, board| board.set_forbidden(oldest, true));
            }
            (0..=period).for_each(|_| world.tick());
            let is_short = stacks.iter().map(|(_, lead)| lead).sum::<i64>() > 0;
            assert_eq!(ovens.map(|it| world.board().find(stoke, it).is_some()), [is_short; 5]);
            answers.insert(is_short);
        }
    });
    assert_eq!(answers.len(), 2);
}

#[test]
fn a_tree_that_puts_off_its_evaluators_plays_as_one_that_does_not() {
    let play = |globals: &str| {
        let hit = r#"(action: "change_attribute", with: {"actor": Var("foe"), "attribute": Text("health"), "by": Negate(Var("count"))})"#;
        let tree = format!(
            r#"BehaviorTree(
            variables: {{"foe": Nobody, "count": Number(0)}},
            evaluators: {{
                "foe": First(Find(around: Unit, radius: Number(9), has: ["Relation.Hostile", "Alive"])),
                "count": Add(Var("count"), Number(0.25)),
            }},
            global_actions: [{globals}],
            root: (id: 1, node: Fallback, children: [
                (id: 2, node: Condition(Chance(Number(0.5)))),
                (id: 3, node: Sequence, children: [(id: 4, node: Condition(Chance(Number(0.5)))), (id: 5, node: Action({hit}))]),
                (id: 6, node: Sequence, children: [
                    (id: 7, node: Condition(Exists(Var("foe")))), (id: 8, node: Action($wait(0.2))), (id: 9, node: Action({hit})),
                ]),
            ]))"#
        );
        let project = Project::new().with_tree("mind", &tree);
        let project = project.edit(
            "actors/trooper",
            r#"default_command: "idle""#,
            r#"default_command: "mind""#,
        );
        let answer = project.staged(&[]).call("run p s --trace - --detail attributes").exits(0);
        let changes = answer.out.lines().filter(|line| line.contains("health"));
        Vec::from_iter(changes.map(str::to_owned))
    };
    // A global action may read a variable, so the evaluators run before it.
    let (deferred, eager) = (play(""), play("$wait(99)"));
    assert!(deferred.len() > 10, "{deferred:?}");
    assert_eq!(deferred, eager);
}
