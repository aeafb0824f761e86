//! No place in a list, and no place in the script, is an advantage.

include!("../../src/guide/world.rs");

use crate::support::{Project, Trace};

const SMITE: &str = r#"(action: "set_attribute", with: {"actor": Target, "attribute": Text("health"), "to": Number(0)})"#;

/// A project whose command `t` aims at an actor, and runs these nodes in turn.
fn in_turn(nodes: &[&str]) -> Project {
    let nodes =
        nodes.iter().enumerate().map(|(id, node)| format!("(id: {}, node: {node}),", id + 1));
    let root = format!("(id: 0, node: Sequence, children: [{}])", String::from_iter(nodes));
    Project::new()
        .with_tree("t", &format!("BehaviorTree(root: {root})"))
        .adding("commands/t", r#"parent: "base", target: Actor, watch_requirements: true"#)
}

/// The traces of one script under each of 24 seeds.
fn under_many_seeds(project: Project, script: &[&str]) -> Vec<Trace> {
    project.staged(script);
    let trace = |seed: u64| {
        Trace::of(&project.call(&format!("run p s --seed {seed} --trace -")).exits(0).out)
    };
    (0..24).map(trace).collect()
}

const DUEL: [&str; 2] = ["0 Issue a t @b", "0 Issue b t @a"];

#[test]
fn blows_that_land_in_one_tick_both_count() {
    let (pause, smite) = ("Action($wait(0.2))", &*format!("Action({SMITE})"));
    let is_well = r#"Condition(Compare(Attribute(Unit, "health"), Above, Number(0)))"#;
    for nodes in [&[smite][..], &[pause, smite], &[pause, is_well, smite]] {
        let project = in_turn(nodes).has(1.0, "a", "health", 0.0).has(1.0, "b", "health", 0.0);
        under_many_seeds(project, &DUEL);
    }
}

#[test]
fn two_that_remove_each_other_both_go() {
    let remove = r#"Action((action: "remove"))"#;
    for nodes in [&[remove][..], &["Action($wait(0.2))", remove]] {
        let traces = under_many_seeds(in_turn(nodes), &DUEL);
        assert!(traces.iter().all(|trace| trace.events("removed").len() == 2));
    }
}

#[test]
fn the_seed_decides_who_gets_what_only_one_can_have() {
    let grab = ["Condition(Exists(Target))", r#"Action((action: "remove"))"#, "Action($say(mine))"];
    for nodes in [&grab[..], &[&["Action($wait(0.2))"], &grab[..]].concat()] {
        let project = in_turn(nodes).actors(&["a trooper 0,0", "b trooper 2,0", "coin stone 1,0"]);
        let traces = under_many_seeds(project, &["0 Issue a t @coin", "0 Issue b t @coin"]);
        let winners: Vec<String> =
            traces.iter().map(|trace| trace.column("said", "actor")).collect();
        let wins = |unit: &str| winners.iter().filter(|winner| *winner == unit).count();
        assert!(wins("a") + wins("b") == 24 && (5..=19).contains(&wins("a")), "{winners:?}");
    }
}

#[test]
fn the_seed_decides_which_of_two_is_the_nearest() {
    let nearest = r#"First(Find(around: Unit, radius: Number(5), has: ["Timid"]))"#;
    let point =
        format!(r#"Action((action: "say", with: {{"actor": {nearest}, "text": Text("me")}}))"#);
    let cast =
        ["a trooper 1,0", r#"x stone 0,0 tags: ["Timid"]"#, r#"y stone 2,0 tags: ["Timid"]"#];
    let traces = under_many_seeds(in_turn(&[&point, &point]).actors(&cast), &["0 Issue a t @x"]);
    let picks = |both: &str| traces.iter().filter(|it| it.column("said", "actor") == both).count();
    assert!(picks("x x") + picks("y y") == 24 && (5..=19).contains(&picks("x x")));
}

#[test]
fn setting_its_own_attribute_does_not_undo_a_blow_of_the_same_tick() {
    let mend = r#"Action((action: "set_attribute", with: {"attribute": Text("health"),
        "to": Add(Attribute(Unit, "health"), Number(10))}))"#;
    let project = in_turn(&["Action($wait(0.2))", mend]).has(0.3, "a", "health", 12.0);
    under_many_seeds(project, &["0 Issue a t @b", "0 Issue b hit @a"]);
}

#[test]
fn a_stun_of_one_tick_is_felt() {
    let stun = r#"Action((action: "add_tag", with: {"actor": Target, "tag": Tag("Held.Stunned"), "seconds": Number(0.1)}))"#;
    let project =
        in_turn(&["Action($wait(0.2))", stun]).adding("commands/pause", "watch_requirements: true");
    for trace in under_many_seeds(project, &["0 Issue a t @b", "0 Issue b pause"]) {
        assert_eq!(trace.orders("b"), "0: pause started; 3: pause failed");
    }
}

#[test]
fn the_trace_lists_a_plain_tick_as_the_script_does() {
    let script = ["0 Issue a walk 1,1", "0 Append a walk 2,2", "0 Issue b walk 3,3"];
    for trace in under_many_seeds(Project::new(), &script) {
        let first = trace.0.iter().filter(|line| line["tick"] == 0 && line.get("state").is_none());
        assert_eq!(
            first.map(|line| line["order"].as_u64().unwrap()).collect::<Vec<_>>(),
            [1, 2, 3]
        );
    }
}

#[test]
fn equal_fighters_fall_together_in_a_game_of_ones_own() {
    let pack = Pack::load(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/skirmish")).unwrap();
    let (soldier, attack) = (pack.kind("soldier"), pack.command("attack").unwrap());
    let health = pack.health_attribute().unwrap();
    for (seed, gap) in (0..).zip([1.0, 1.0, 2.25, 3.25, 4.25, 9.25]) {
        let (mut world, mut runtime) = (World::default(), Runtime::new(pack.clone(), seed));
        let fighters = [ActorId(1), ActorId(2)];
        for (fighter, x) in fighters.into_iter().zip([0.0, gap]) {
            let team = ActorId(fighter.0 + 10);
            world.positions.insert(fighter, Location::new(x, 0.0));
            world.attributes.insert((fighter, health), 20.0);
            runtime.add_actor(&mut world, fighter, soldier);
            runtime.add_actor(&mut world, team, None);
            runtime.make_group(team, GroupKind::Team);
            runtime.join(fighter, team);
        }
        for (unit, foe) in [(0, 1), (1, 0)] {
            let order = Order::new(attack, Target::Actor(fighters[foe]));
            runtime.give(&mut world, fighters[unit], order, Way::Issue);
        }
        (0..120).for_each(|_| runtime.tick(&mut world));
        assert_eq!(fighters.map(|it| world.attributes[&(it, health)]), [0.0, 0.0], "{gap} apart");
    }
}

#[test]
fn a_unit_that_removes_itself_takes_no_further_order_of_that_moment() {
    let hit = r#"(action: "change_attribute", with: {"actor": Target, "attribute": Text("health"), "by": Number(-1)})"#;
    let fields = format!(
        r#"target: Actor, policy: Instant, on_start: [{hit}, (action: "remove", with: {{"actor": Unit}})]"#
    );
    let project = Project::new().with("commands/t", &format!("Command({fields})"));
    under_many_seeds(project.has(1.0, "b", "health", 2.0), &["0 Issue a t @b"; 3]);
}

#[test]
fn two_that_set_one_attribute_to_one_value_leave_it_at_that() {
    let set = SMITE.replace("Number(0)", "Number(150)");
    let nodes = [&set, &set.replace("Target", "Unit")].map(|it| format!("Action({it})"));
    let project = in_turn(&[&nodes[0], &nodes[1]]);
    under_many_seeds(project.has(1.0, "a", "health", 150.0).has(1.0, "b", "health", 150.0), &DUEL);
}

#[test]
fn an_order_that_blocks_itself_fails_and_does_not_start_again() {
    let stun = r#"Action((action: "add_tag", with: {"actor": Unit, "tag": Tag("Held.Stunned"), "seconds": Number(0.3)}))"#;
    let project = in_turn(&["Action($wait(0.1))", stun, "Action($wait(1))"])
        .adding("commands/t", "when_blocked: Wait");
    for trace in under_many_seeds(project, &DUEL[..1]) {
        assert_eq!([trace.events("started").len(), trace.events("ended").len()], [1, 1]);
    }
}

#[test]
fn a_mixed_group_forms_up_to_either_side() {
    let below =
        r#"Compare(Count(Find(around: Location(6, 3), radius: Number(0.1))), Equal, Number(1))"#;
    let project = Project::new()
        .with("actors/mage", include_str!("fixture/actors/trooper.ron"))
        .actors(&[r#"a trooper 0,1 squad: "s""#, r#"b mage 0,3 squad: "s""#])
        .holds(3.0, below);
    project.staged(&["0 Issue s walk 6,2"]);
    let holds =
        |seed: &u64| project.call(&format!("run p s --seed {seed}")).out.contains("1 of 1 hold");
    let count = (0..24).filter(holds).count();
    assert!((6..=18).contains(&count), "{count} of 24");
}
