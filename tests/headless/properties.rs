//! What must hold whatever a game does, over seeded random play.

use std::collections::BTreeMap;
use std::sync::Arc;

use adjutant::{
    ActorId, EventKind, GroupKind, Location, OrderChange, OrderId, Pack, Target, TreeEvent, Way,
    Whom,
};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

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

struct Monkey {
    play: Match,
    dice: Pcg32,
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
        Self {
            play,
            dice: Pcg32::seed_from_u64(seed),
            packs: packs.clone(),
            orders: BTreeMap::new(),
        }
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.dice.next_u32() as usize % from.len()]
    }

    fn step(&mut self) {
        let (unit, other) = (self.pick(&UNITS), self.pick(&UNITS));
        let pack = Arc::clone(self.play.runtime.pack());
        let command = pack.command(self.pick(&COMMANDS));
        let there = Target::Location(Location::new(self.pick(&[1.0, 2.0]), 0.0));
        let target = self.pick(&[Target::None, Target::Actor(other), Target::Actor(other), there]);
        let way = self.pick(&[Way::Issue, Way::Append, Way::Append, Way::InsertFront]);
        let tag = self.pick(&["Timid", "Held.Stunned", "Shielded"]);
        let (to, version) = (self.pick(&[unit, unit, SQUAD]), self.pick(&[0, 1]));
        let Match { runtime, game } = &mut self.play;
        match (self.dice.next_u32() % 40, command) {
            (0..18, Some(command)) => {
                let order = adjutant::Order::new(command, target).issued_by(WITNESS);
                for (_, id) in runtime.give_to_group(game, &[to], &order, way, Whom::All) {
                    self.orders.entry(id).or_default();
                }
            }
            (18, _) => runtime.cancel(game, unit),
            (19, _) => runtime.clear_queue(game, unit),
            (20, _) => runtime.remove_actor(game, unit),
            (21, _) => runtime.rebind(game, Arc::clone(&self.packs[version])),
            (22, _) => runtime.send_event(unit, TreeEvent::new(pack.tag("Noise").unwrap())),
            (23, _) => runtime.join(unit, SQUAD),
            (24, _) => self.play.add_tag(unit, tag, Some(0.3)),
            (25..28, _) => self.play.add(unit),
            _ => self.play.tick(1),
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
    for seed in 0..60 {
        let mut monkey = Monkey::new(&packs, seed);
        (0..500).for_each(|_| monkey.step());
        assert!(monkey.orders.len() > 50 && !monkey.play.game.exits.is_empty(), "seed {seed}");

        // In the first version an idle unit does nothing, so all comes to rest.
        let Match { runtime, game } = &mut monkey.play;
        runtime.rebind(game, Arc::clone(&packs[0]));
        for _ in 0..200 {
            UNITS.into_iter().for_each(|unit| runtime.cancel(game, unit));
            runtime.tick(game);
        }
        monkey.check();
        let Match { runtime, game } = &monkey.play;
        assert!(monkey.orders.values().all(|&(is_over, _)| is_over), "seed {seed}");
        assert!(game.running.is_empty(), "seed {seed}: an action never exited");
        let busy = runtime.pack().tag("Busy").unwrap();
        assert!(!runtime.actors().any(|actor| runtime.has_tag(actor, busy)), "seed {seed}");
    }
}

#[test]
fn a_copy_that_is_looked_at_runs_to_the_same_state() {
    let packs = packs();
    let mut monkey = Monkey::new(&packs, 1);
    (0..300).for_each(|_| monkey.step());
    let (play, dice, orders) = (monkey.play.clone(), monkey.dice.clone(), monkey.orders.clone());
    let mut copy = Monkey { play, dice, packs, orders };
    let halfway = monkey.play.runtime.state_hash();
    for _ in 0..300 {
        monkey.step();
        copy.step();
        copy.play.runtime.availability(&copy.play.game, A, &copy.play.order("pause", Target::None));
    }
    assert_eq!(copy.play.runtime.state_hash(), monkey.play.runtime.state_hash());
    assert_ne!(monkey.play.runtime.state_hash(), halfway);
}
