//! What must hold whatever a game does, over random play.

#[path = "../shared/property.rs"]
pub mod property;

use std::collections::BTreeMap;
use std::sync::Arc;

use adjutant::{
    ActorId, EventKind, GroupKind, Location, OrderChange, OrderId, Pack, Target, TreeEvent, Way,
    Whom,
};
use proptest::prelude::*;
use proptest::sample::select;

use crate::game::{A, B, Match};
use crate::support::Project;

const SQUAD: ActorId = ActorId(1);
const UNITS: [ActorId; 3] = [A, B, ActorId(42)];
/// The issuer, which is never removed, and so shows every grant that is not taken back.
const WITNESS: ActorId = ActorId(0);
const COMMANDS: [&str; 11] =
    ["idle", "walk", "pause", "lunge", "haste", "hit", "cast", "mix", "lend", "relay", "base"];

/// Two versions of one project, whose orders grant `Busy` in every way that there is.
fn packs() -> [Arc<Pack>; 2] {
    let project = Project::new()
        .with_tree(
            "cast",
            r#"StateTree(
                global_actions: [(action: "hold_tag", with: {"actor": Issuer, "tag": Tag("Busy")})],
                root: (name: "R", transitions: [(on: Event("Noise"), to: Fail), (on: Failed, to: Fail)], children: [
                    (name: "Go", actions: [(action: "wander")], transitions: [(on: Succeeded, to: Next)]),
                    (name: "Cast", uncancellable: true, link: (tree: "pause", with: {"seconds": Number(0.2)}),
                        actions: [(action: "hold_tag", with: {"tag": Tag("Busy")}), (action: "flee", with: {"from": Unit})],
                        transitions: [(on: Succeeded, when: Chance(Number(0.5)), to: Succeed)]),
                ]))"#,
        )
        .with_tree(
            "mix",
            r#"BehaviorTree(root: (id: 0, node: Timeout(Number(0.9)), children: [
                (id: 1, node: ReactiveFallback, children: [
                    (id: 2, node: Condition(HasTag(Unit, "Shielded"))),
                    (id: 3, node: Parallel(successes: Number(2)), children: [
                        (id: 4, node: Action((action: "run_command", with: {"command": Command("lend")}))),
                        (id: 5, node: Uncancellable, children: [(id: 6, node: Action((action: "wander")))]),
                        (id: 7, node: Retry(Number(2)), children: [(id: 8, node: Subtree((tree: "cast")))]),
                    ]),
                ]),
            ]))"#,
        )
        .with(
            "commands/lend",
            r#"Command(parent: "lunge", when_displaced: Drop, after_failure: ClearQueue, watch_requirements: true,
                on_start: [(action: "add_tag", with: {"actor": Issuer, "tag": Tag("Busy")})],
                on_end: [(action: "remove_tag", with: {"actor": Issuer, "tag": Tag("Busy")})])"#,
        )
        .with(
            "commands/relay",
            r#"Command(policy: Instant, target: Actor, on_start: [
                (action: "insert_order", with: {"unit": Target, "command": Command("cast")}),
                (action: "remove", when: Chance(Number(0.2)))])"#,
        );
    let first = project.pack();
    std::fs::remove_file(project.path("p/commands/haste.ron")).unwrap();
    let project = project
        .edit("trees/cast", "0.2", "0.3")
        .edit("commands/lunge", "Uncancellable", "Cancellable")
        .edit("commands/idle", "endless: true", r#"runs: BehaviorTree("mix")"#)
        .edit("actors/trooper", "Above", "AtLeast")
        .edit("project", "format: 1,", "format: 1, check_before_cancel: true,");
    [first, project.pack()].map(Arc::new)
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Give { to: ActorId, command: &'static str, target: Target, way: Way },
    Cancel(ActorId),
    ClearQueue(ActorId),
    Remove(ActorId),
    Rebind { version: usize },
    SendNoise(ActorId),
    JoinSquad(ActorId),
    AddTag(ActorId, &'static str),
    Add(ActorId),
    Tick,
}

fn step() -> impl Strategy<Value = Step> {
    let unit = || select(&UNITS);
    let to = select([&UNITS[..], &UNITS, &[SQUAD; 3]].concat());
    let places = [1.0, 2.0, 1.0].map(|x| Target::Location(Location::new(x, 0.0)));
    let actors = UNITS.map(Target::Actor);
    let target = select([[Target::None; 3], actors, actors, places].concat());
    let way = select(&[Way::Issue, Way::Append, Way::Append, Way::InsertFront]);
    let tag = select(&["Timid", "Held.Stunned", "Shielded"]);
    prop_oneof![
        18 => (to, select(&COMMANDS), target, way)
            .prop_map(|(to, command, target, way)| Step::Give { to, command, target, way }),
        12 => Just(Step::Tick),
        3 => unit().prop_map(Step::Add),
        1 => unit().prop_map(Step::Cancel),
        1 => unit().prop_map(Step::ClearQueue),
        1 => unit().prop_map(Step::Remove),
        1 => (0..2usize).prop_map(|version| Step::Rebind { version }),
        1 => unit().prop_map(Step::SendNoise),
        1 => unit().prop_map(Step::JoinSquad),
        1 => (unit(), tag).prop_map(|(unit, tag)| Step::AddTag(unit, tag)),
    ]
}

/// Generates the seed of a match.
fn seed() -> impl Strategy<Value = u64> {
    any::<u64>().no_shrink()
}

#[derive(Clone)]
struct Monkey {
    play: Match,
    packs: [Arc<Pack>; 2],
    /// Whether each order has had its last event, and how many states it is in.
    orders: BTreeMap<OrderId, (bool, u32)>,
}

impl Monkey {
    fn new(packs: &[Arc<Pack>; 2], seed: u64) -> Self {
        let mut play = Match::new(Arc::clone(&packs[0]), seed);
        play.runtime.add_actor(&mut play.game, WITNESS, None);
        play.runtime.add_actor(&mut play.game, SQUAD, None);
        play.runtime.make_group(SQUAD, GroupKind::Squad);
        Self { play, packs: packs.clone(), orders: BTreeMap::new() }
    }

    fn step(&mut self, step: Step) {
        let pack = Arc::clone(self.play.runtime.pack());
        let Match { runtime, game } = &mut self.play;
        match step {
            Step::Give { to, command, target, way } => match pack.command(command) {
                Some(command) => {
                    let order = adjutant::Order::new(command, target).issued_by(WITNESS);
                    for (_, id) in runtime.give_to_group(game, &[to], &order, way, Whom::All) {
                        self.orders.entry(id).or_default();
                    }
                }
                None => self.play.tick(1),
            },
            Step::Cancel(unit) => runtime.cancel(game, unit),
            Step::ClearQueue(unit) => runtime.clear_queue(game, unit),
            Step::Remove(unit) => runtime.remove_actor(game, unit),
            Step::Rebind { version } => runtime.rebind(game, Arc::clone(&self.packs[version])),
            Step::SendNoise(unit) => {
                runtime.send_event(unit, TreeEvent::new(pack.tag("Noise").unwrap()));
            }
            Step::JoinSquad(unit) => runtime.join(unit, SQUAD),
            Step::AddTag(unit, tag) => self.play.add_tag(unit, tag, Some(0.3)),
            Step::Add(unit) => self.play.add(unit),
            Step::Tick => self.play.tick(1),
        }
        self.check();
    }

    fn check(&mut self) {
        let runtime = &mut self.play.runtime;
        for event in runtime.drain_events() {
            let EventKind::Order { order, change, .. } = event.kind else { continue };
            let (is_over, states) = self.orders.entry(order).or_default();
            assert!(!*is_over, "order {order} had {change:?} after its last event");
            match change {
                OrderChange::Entered(_) => *states += 1,
                OrderChange::Exited(_) => *states -= 1,
                _ => assert_eq!(*states, 0, "order {order} had {change:?} inside a state"),
            }
            *is_over = change.is_last();
        }
        let mut held = Vec::new();
        for unit in UNITS {
            let current = runtime.current_order(unit);
            assert!(
                current.is_some() || runtime.queue(unit).next().is_none(),
                "an idle unit has a queue"
            );
            held.extend(current.into_iter().chain(runtime.queue(unit)).map(|held| held.id));
        }
        held.sort();
        let open = self.orders.iter().filter(|(_, (is_over, _))| !is_over);
        assert_eq!(open.map(|(&id, _)| id).collect::<Vec<_>>(), held);
    }
}

#[test]
fn orders_actions_and_grants_all_end_exactly_once() {
    let packs = packs();
    let mut dull_cases = 0;
    property::check(60, (property::list(step(), 500), seed()), |(steps, seed)| {
        let mut monkey = Monkey::new(&packs, seed);
        steps.into_iter().for_each(|step| monkey.step(step));
        dull_cases += usize::from(monkey.orders.len() <= 50 || monkey.play.game.exits.is_empty());

        // In the first version an idle unit does nothing, so all comes to rest.
        let Match { runtime, game } = &mut monkey.play;
        runtime.rebind(game, Arc::clone(&packs[0]));
        for _ in 0..200 {
            UNITS.into_iter().for_each(|unit| runtime.cancel(game, unit));
            runtime.tick(game);
        }
        monkey.check();
        let Match { runtime, game } = &monkey.play;
        assert!(monkey.orders.values().all(|&(is_over, _)| is_over));
        assert!(game.running.is_empty(), "an action never exited");
        let busy = runtime.pack().tag("Busy").unwrap();
        assert!(!runtime.actors().any(|actor| runtime.has_tag(actor, busy)));
    });
    assert_eq!(dull_cases, 0, "some cases had few orders, or no action that exited");
}

#[test]
fn a_copy_that_is_looked_at_runs_to_the_same_state() {
    let packs = packs();
    let mut dull_cases = 0;
    let inputs = (property::list(step(), 300), property::list(step(), 300), seed());
    property::check(1, inputs, |(before, after, seed)| {
        let mut monkey = Monkey::new(&packs, seed);
        before.into_iter().for_each(|step| monkey.step(step));
        let mut copy = monkey.clone();
        let halfway = monkey.play.runtime.state_hash();
        for step in after {
            monkey.step(step);
            copy.step(step);
            let pause = copy.play.order("pause", Target::None);
            copy.play.runtime.availability(&copy.play.game, A, &pause);
        }
        assert_eq!(copy.play.runtime.state_hash(), monkey.play.runtime.state_hash());
        dull_cases += usize::from(monkey.play.runtime.state_hash() == halfway);
    });
    assert_eq!(dull_cases, 0, "nothing changed after the copy was made");
}
