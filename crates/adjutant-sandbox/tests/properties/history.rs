//! Recording, probing and rewinding change no run, and what was played can be played again.

use adjutant_sandbox::World;
use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, Expectation, Expr, Location, PlacedActor, Real, Scenario, Source,
};
use adjutant_core::runtime::Value;
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{ActorId, Host, Target, TaskTypeIndex, Tick, Ticks, Way};
use adjutant_project::{Input, Progress, Project, check};
use adjutant_sandbox::history::{DEFAULT_BUDGET_BYTES, History, Lanes};
use adjutant_sandbox::{HistoryView, RecordedRun, Sandbox, Setup};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{property, samples};

/// This is long enough for several keyframes.
const LONGEST: Tick = Tick(1300);

fn setup_of(project: Project, scenario: &str) -> Setup {
    Setup { pack: check(&project, None).pack, project, scenario: scenario.into(), seed: None }
}

fn edited(setup: &Setup, edit: impl FnOnce(&mut Project)) -> Setup {
    let mut project = setup.project.clone();
    edit(&mut project);
    setup_of(project, &setup.scenario)
}

/// An input whose actors are chosen when it is given.
#[derive(Clone, Debug)]
struct Action {
    kind: ActionKind,
    unit: Index,
    actor: Index,
    at: Location,
    way: Way,
}

#[derive(Clone, Debug)]
enum ActionKind {
    Cancel,
    RemoveQueued { place: u32 },
    MoveQueued { place: u32 },
    Order { command: Index, other: Index, targets_actor: bool },
    Designate { tool: Index },
    Place,
    Weigh,
    Withdraw,
    DoNow { tool: Index },
}

fn action(has_tools: bool) -> impl Strategy<Value = Action> + Clone {
    let orders = prop_oneof![
        1 => Just(ActionKind::Cancel),
        1 => (1..=2u32).prop_map(|place| ActionKind::RemoveQueued { place }),
        1 => (1..=3u32).prop_map(|place| ActionKind::MoveQueued { place }),
        5 => any::<(Index, Index, bool)>().prop_map(|(command, other, targets_actor)| {
            ActionKind::Order { command, other, targets_actor }
        }),
    ];
    let tools = prop_oneof![
        2 => any::<Index>().prop_map(|tool| ActionKind::Designate { tool }),
        1 => Just(ActionKind::Place),
        1 => Just(ActionKind::Weigh),
        1 => Just(ActionKind::Withdraw),
        1 => any::<Index>().prop_map(|tool| ActionKind::DoNow { tool }),
    ];
    let kind =
        if has_tools { prop_oneof![8 => orders, 6 => tools].boxed() } else { orders.boxed() };
    let at = (1..=20, 1..=10).prop_map(|(x, y)| Location::new(f64::from(x), f64::from(y)));
    let way = select(&[Way::Issue, Way::Append, Way::Append, Way::InsertFront]);
    (kind, any::<Index>(), any::<Index>(), at, way)
        .prop_map(|(kind, unit, actor, at, way)| Action { kind, unit, actor, at, way })
}

fn tools(sandbox: &Sandbox) -> Vec<TaskTypeIndex> {
    let task_types = sandbox.pack().task_types.iter().map(|(it, ..)| it);
    task_types.filter(|&it| sandbox.view().has_tool(it)).collect()
}

struct Run {
    setup: Setup,
    sandbox: Sandbox,
    history: History,
}

impl Run {
    fn new(sample: &str, scenario: &str) -> Self {
        Self::of(setup_of(samples::load(sample), scenario), DEFAULT_BUDGET_BYTES)
    }

    fn of(setup: Setup, budget_bytes: usize) -> Self {
        let mut sandbox = setup.start();
        Self { history: History::new(&mut sandbox, budget_bytes), setup, sandbox }
    }

    fn play(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.history.step(&mut self.sandbox));
    }

    fn hash_at(&mut self, moment: Tick) -> u64 {
        self.history.seek(&mut self.sandbox, moment);
        assert_eq!(self.sandbox.now(), moment);
        self.sandbox.hash()
    }

    fn actor(&self, name: &str) -> ActorId {
        self.sandbox
            .world
            .runtime
            .actors()
            .find(|&it| self.sandbox.world.host.name(it) == name)
            .unwrap()
    }

    fn send(&mut self, unit: &str, command: &str, (x, y): (f64, f64)) {
        let command = self.sandbox.pack().command(command).unwrap();
        let target = Code::Const(Value::Location(Location::new(x, y)));
        let input = Input::order(Way::Issue, self.actor(unit), Vec::new(), command, target, false);
        self.history.input(&mut self.sandbox, input).unwrap();
    }

    fn recording(&self) -> RecordedRun {
        RecordedRun {
            setup: self.setup.clone(),
            inputs: self.history.view().inputs().cloned().collect(),
            end: self.history.furthest(),
        }
    }

    /// Gives an input, which may be about actors that were created during play.
    fn act(&mut self, Action { kind, unit, actor, at, way }: Action) {
        let (pack, runtime) =
            (Arc::clone(self.sandbox.world.runtime.pack()), &self.sandbox.world.runtime);
        let (actors, units): (Vec<_>, Vec<_>) =
            (runtime.actors().collect(), runtime.units().collect());
        let unit = units[unit.index(units.len().min(2))];
        let actor = actors[actors.len() - 1 - actor.index(actors.len().min(12))];
        let commands = pack.commands.iter().filter(|(.., def)| !def.rules.is_template);
        let commands: Vec<_> = commands.map(|(command, ..)| command).collect();
        let tools = tools(&self.sandbox);
        let input = match kind {
            ActionKind::Cancel => Input::Cancel { unit },
            ActionKind::RemoveQueued { place } => Input::RemoveQueued { unit, place },
            ActionKind::MoveQueued { place } => Input::MoveQueued { unit, place, to: 1 },
            ActionKind::Order { command, other, targets_actor } => {
                let target =
                    if targets_actor { Target::Actor(actor) } else { Target::Location(at) };
                let (command, other) = (*command.get(&commands), *other.get(&units));
                Input::order(way, unit, vec![other], command, Code::Const(target.into()), false)
            }
            ActionKind::Designate { tool } => {
                let to = Some(at + Location::new(40.0, 3.0));
                Input::Designate { task: *tool.get(&tools), at, to }
            }
            ActionKind::Place => Input::Place {
                kind: pack.kinds.iter().max_by_key(|it| it.2.is_blueprint).unwrap().0,
                at,
                to: Some(at),
            },
            ActionKind::Weigh => Input::Weigh { object: actor, weight: Real::new(9.0) },
            ActionKind::Withdraw => Input::Withdraw { object: actor },
            ActionKind::DoNow { tool } => {
                Input::DoNow { unit, task: *tool.get(&tools), object: actor, way }
            }
        };
        _ = self.history.input(&mut self.sandbox, input);
    }
}

#[test]
fn every_sample_scenario_is_the_same_traced_untraced_and_from_any_keyframe() {
    compare_runs(LONGEST);
}

#[test]
#[ignore = "plays an hour of the colony three times"]
fn the_long_scenarios_are_the_same_to_their_ends() {
    compare_runs(Tick(u64::MAX));
}

fn compare_runs(longest: Tick) {
    for project in samples::names().map(samples::load) {
        let shared = setup_of(project, "");
        for id in shared.project.scenarios.keys() {
            let setup = Setup { scenario: id.clone(), ..shared.clone() };
            let (mut plain, mut run) = (setup.start(), Run::of(setup, DEFAULT_BUDGET_BYTES));
            let (end, mut decisions) = ((plain.scenario.last_tick + Ticks(1)).min(longest), 0);
            run.sandbox
                .world
                .runtime
                .set_probe(&plain.world.runtime.actors().collect::<Vec<_>>(), []);
            // A step after each keyframe, from the last back, so that each seek starts at its own.
            let mut hashes = Vec::new();
            while plain.now() < end {
                plain.step();
                plain.take_records();
                run.play(1);
                decisions += run.sandbox.take_decisions().count();
                for (_, entry) in run.history.log().at(plain.now()) {
                    run.sandbox.world.trace_line(&entry.record);
                }
                hashes.extend(
                    (plain.now().0 % 400 == 399 || plain.now() == end)
                        .then(|| (plain.now(), plain.hash())),
                );
            }
            assert!(decisions > 0, "{id}");
            assert_eq!(run.sandbox.hash(), plain.hash(), "{id}");
            assert_eq!(
                run.history.rerun(end, Ticks(0), &[], &mut drop).state_hash(),
                plain.hash(),
                "{id}"
            );
            for (moment, hash) in hashes.into_iter().rev() {
                assert_eq!(run.hash_at(moment), hash, "{id} at {moment}");
            }
        }
    }
}

#[test]
fn random_play_is_the_same_after_a_seek_in_a_replay_and_as_a_test() {
    let (mut has_named_a_newcomer, mut fewest_verdicts) = (false, usize::MAX);
    for (variant, (sample, scenario)) in
        [("skirmish", "hold_the_pass"), ("colony", "first_days"), ("outpost", "morning_raid")]
            .into_iter()
            .enumerate()
    {
        let setup = setup_of(samples::load(sample), scenario);
        let action = action(!tools(&setup.start()).is_empty());
        let rounds = property::list((1..=20u64, prop::array::uniform2(action)), 45);
        property::check_variant(variant, 1, rounds, |rounds| {
            let mut run = Run::of(setup.clone(), DEFAULT_BUDGET_BYTES);
            let mut hashes = Vec::new();
            for (ticks, actions) in rounds {
                run.play(ticks);
                actions.into_iter().for_each(|action| run.act(action));
                hashes.push((run.sandbox.now(), run.sandbox.hash()));
            }
            let Some(&(end, hash)) = hashes.last() else { return };
            for &(moment, hash) in hashes.iter().rev().step_by(11) {
                assert_eq!(run.hash_at(moment), hash, "{sample} at {moment}");
            }
            run.play((end - run.sandbox.now()).0);
            assert_eq!(run.sandbox.hash(), hash, "{sample}, played on from the past");

            let (take, progress) = (run.recording(), Progress::default());
            let replay = take.replay(&run.setup, DEFAULT_BUDGET_BYTES, &progress).unwrap();
            assert!(replay.divergence.is_none());
            assert_eq!(replay.history.skipped_inputs().next(), None);
            assert_eq!(replay.sandbox.hash(), hash, "{sample}, replayed");

            let kept = take.to_test(&progress).unwrap().scenario;
            has_named_a_newcomer |= !kept.later.is_empty();
            let test = edited(&run.setup, |project| {
                _ = project.scenarios.insert(scenario.into(), Arc::new(kept))
            });
            assert_eq!(check(&test.project, None).problems, []);
            let mut sandbox = test.start();
            while !sandbox.is_over() {
                sandbox.step();
            }
            run.play(1);
            assert_eq!(sandbox.hash(), run.sandbox.hash(), "{sample}, kept");
            assert!(sandbox.verdicts.iter().all(|it| it.failure.is_none()));
            fewest_verdicts = fewest_verdicts.min(sandbox.verdicts.len());
        });
    }
    assert!(has_named_a_newcomer);
    assert!(fewest_verdicts > 5, "a kept run had only {fewest_verdicts} verdicts");
}

#[test]
fn a_replay_tells_apart_two_actors_that_were_placed_on_one_tile() {
    let mut run = Run::new("outpost", "morning_raid");
    let (kind, at) = (run.sandbox.pack().kind("worker").unwrap(), Location::new(4.0, 3.0));
    for _ in 0..2 {
        // The first walks off the tile meanwhile.
        run.play(20);
        run.history.input(&mut run.sandbox, Input::Place { kind, at, to: None }).unwrap();
    }
    let actor = run.sandbox.world.runtime.actors().last().unwrap();
    run.history.input(&mut run.sandbox, Input::Remove { actor }).unwrap();
    let replay = run.recording().replay(&run.setup, DEFAULT_BUDGET_BYTES, &Progress::default());
    assert_eq!(replay.unwrap().sandbox.hash(), run.sandbox.hash());
}

#[test]
fn a_kept_run_fails_once_its_order_ends_much_sooner_or_later() {
    assert_a_kept_run_is_timed(r#"action: "wait", with: {"#);
}

#[test]
fn a_kept_run_fails_once_a_tag_ends_much_sooner_or_later() {
    assert_a_kept_run_is_timed(r#"action: "add_tag", with: {"tag": Tag("Status.Hidden"), "#);
}

#[test]
fn a_kept_run_times_a_cooldown_once() {
    let mut run = Run::new("starter", "first_orders");
    run.play(400);
    let kept = run.recording().to_test(&Progress::default()).unwrap().scenario;
    let cooldown = Expr::HasTag(Box::new(Expr::Actor("Captain".into())), "Cooldown.Attack".into());
    let holds = kept.expect.iter().filter(|it| it.1 == Expectation::Holds(cooldown.clone()));
    assert_eq!(holds.count(), 2);
}

/// `call` is the start of an action, which lacks only its seconds.
fn assert_a_kept_run_is_timed(call: &str) {
    let with_wait = |setup: &Setup, seconds: f64| {
        edited(setup, |project| {
            let wait = format!(r#"({call} "seconds": Number({seconds})}})"#);
            let tree = format!(
                r#"StateTree(root: (name: "Top", actions: [{wait}], transitions: [(on: Succeeded, to: Succeed)]))"#
            );
            let asset = AssetKind::Tree.with_id("patrol");
            project.remove(&asset);
            project.read(&Source::Asset(asset), &tree);
            let scenario = Arc::make_mut(project.scenarios.get_mut("first_orders").unwrap());
            scenario.expect.clear();
            scenario.script.clear();
        })
    };
    let starter = setup_of(samples::load("starter"), "first_orders");
    let mut run = Run::of(with_wait(&starter, 2.0), DEFAULT_BUDGET_BYTES);
    run.play(1);
    run.send("Captain", "patrol", (5.0, 5.0));
    run.play(200);
    let kept = Arc::new(run.recording().to_test(&Progress::default()).unwrap().scenario);
    for (seconds, passes) in [(2.0, true), (1.9, true), (2.1, true), (1.5, false), (2.5, false)] {
        let mut sandbox = edited(&with_wait(&run.setup, seconds), |project| {
            project.scenarios.insert("first_orders".into(), Arc::clone(&kept));
        })
        .start();
        while !sandbox.is_over() {
            sandbox.step();
        }
        assert_eq!(sandbox.verdicts.iter().all(|it| it.failure.is_none()), passes, "{seconds}");
    }
}

#[test]
fn a_small_budget_thins_the_history_and_every_moment_stays() {
    const BUDGET: usize = 100_000;
    let mut run = Run::of(setup_of(samples::load("starter"), "first_orders"), BUDGET);
    run.play(700);
    let early = run.sandbox.hash();
    for _ in 0..20 {
        run.play(400);
        assert!(run.history.bytes() <= BUDGET);
    }
    assert!(run.history.rerun_length(Tick(799), Ticks(0)) > Ticks(400));
    assert_eq!(run.hash_at(Tick(700)), early);
}

#[test]
fn an_input_in_the_past_replaces_what_came_after_but_not_the_edits() {
    let mut run = Run::new("starter", "first_orders");
    run.play(30);
    run.send("Sentry", "move", (3.0, 3.0));
    let renamed =
        edited(&run.setup, |project| project.rename(&AssetKind::Command.with_id("patrol"), "pace"));
    run.history.edit(&mut run.sandbox, &renamed, Vec::new());
    run.play(30);
    run.hash_at(Tick(10));
    assert!(run.sandbox.pack().command("pace").is_none());
    run.send("Escort", "move", (9.0, 9.0));
    assert!(run.sandbox.pack().command("pace").is_some());
    assert_eq!((run.history.end(), run.history.furthest()), (Tick(10), Tick(10)));
    assert_eq!(
        run.history.view().inputs().map(|it| &*it.description).collect::<Vec<_>>(),
        ["Escort: Move → 9, 9"]
    );
    assert!(run.history.log().at(Tick(30)).next().is_none());
}

#[test]
fn starting_over_repeats_the_inputs_and_clears_what_was_read_of_the_log() {
    let mut run = Run::new("starter", "first_orders");
    let mut lanes = Lanes::default();
    run.play(30);
    run.send("Sentry", "move", (3.0, 10.0));
    run.play(60);
    let (sentry, hash) = (run.actor("Sentry"), run.hash_at(Tick(90)));
    lanes.catch_up(run.history.log());
    let spans = lanes.get(sentry).unwrap().spans.len();

    run.hash_at(Tick(1));
    let same = run.setup.clone();
    run.history.start_over(&mut run.sandbox, &same);
    assert_eq!((run.history.end(), run.history.furthest()), (Tick(1), Tick(90)));
    lanes.catch_up(run.history.log());
    run.play(89);
    lanes.catch_up(run.history.log());
    assert_eq!((run.hash_at(Tick(90)), lanes.get(sentry).unwrap().spans.len()), (hash, spans));
}

#[test]
fn after_an_edit_in_the_past_the_later_inputs_come_again() {
    let mut run = Run::new("starter", "first_orders");
    run.play(30);
    run.send("Sentry", "move", (3.0, 10.0));
    run.hash_at(Tick(10));
    let same = run.setup.clone();
    run.history.edit(&mut run.sandbox, &same, Vec::new());
    assert_eq!((run.history.end(), run.history.furthest()), (Tick(10), Tick(30)));
    run.play(150);
    assert_eq!(
        run.sandbox.world.host.position(run.actor("Sentry")),
        Some(Location::new(3.0, 10.0))
    );
}

#[test]
fn a_replay_finds_the_first_tick_that_differs_and_passes_over_what_is_gone() {
    let mut run = Run::new("starter", "first_orders");
    run.play(20);
    run.send("Sentry", "patrol", (3.0, 3.0));
    run.play(200);
    let replay = |edit: &dyn Fn(&mut Project)| {
        run.recording()
            .replay(&edited(&run.setup, edit), DEFAULT_BUDGET_BYTES, &Progress::default())
            .unwrap()
    };

    let harder = replay(&|project| {
        let damage = &mut Arc::make_mut(project.commands.get_mut("attack").unwrap()).parameters;
        damage.insert("damage".into(), adjutant_core::model::Expr::Number(Real::new(33.0)));
        Arc::make_mut(project.commands.get_mut("move").unwrap()).name = Some("Walk".to_owned());
    });
    let divergence = harder.divergence.unwrap();
    assert!(divergence.differences.iter().all(|it| it.what == "health"), "{divergence:?}");
    assert_eq!((harder.sandbox.now(), harder.history.end()), (divergence.moment, Tick(220)));
    let health = |run: &Run| {
        let World { runtime, host: world, .. } = &run.sandbox.world;
        let health = run.sandbox.pack().attribute("health").unwrap();
        runtime.actors().map(|it| runtime.attribute(world, it, health)).sum::<f64>()
    };
    let mut first_blow = Run::new("starter", "first_orders");
    let whole = health(&first_blow);
    while health(&first_blow) == whole {
        first_blow.play(1);
    }
    assert_eq!(divergence.moment, first_blow.sandbox.now());

    let without = replay(&|project| project.remove(&AssetKind::Command.with_id("patrol")));
    let skipped: Vec<_> =
        without.history.skipped_inputs().map(|(recorded, why)| (recorded.tick, why)).collect();
    assert_eq!(skipped, [(Tick(20), "there is no command \"patrol\"")]);
}

#[test]
fn an_input_on_an_actor_made_in_play_finds_it_after_an_edit_or_is_passed_over() {
    let mut run = Run::new("skirmish", "hold_the_pass");
    let newcomer = |run: &Run| {
        run.sandbox.world.runtime.units().find(|&it| !run.sandbox.world.host.is_from_scenario(it))
    };
    while newcomer(&run).is_none() {
        run.play(1);
    }
    let name = run.sandbox.world.host.name(newcomer(&run).unwrap()).to_owned();
    run.send(&name, "move", (3.0, 3.0));
    let replay = |edit: &dyn Fn(&mut Scenario)| {
        let setup = edited(&run.setup, |it| {
            edit(Arc::make_mut(it.scenarios.get_mut("hold_the_pass").unwrap()))
        });
        let (mut history, mut sandbox) =
            History::with_inputs(&setup, &run.recording().inputs, DEFAULT_BUDGET_BYTES);
        (0..run.sandbox.now().0).for_each(|_| history.step(&mut sandbox));
        history.skipped_inputs().map(|(_, why)| why.to_owned()).collect::<Vec<_>>()
    };
    let one_more = |it: &mut Scenario| {
        it.actors.push(PlacedActor { name: "Extra".into(), ..it.actors[0].clone() })
    };
    assert_eq!(replay(&one_more), [""; 0]);
    let empty = |it: &mut Scenario| *it = Scenario { map: it.map.clone(), ..Scenario::default() };
    assert_eq!(replay(&empty), [format!("there is no actor \"{}\" by then", name.to_lowercase())]);
}

#[test]
fn each_queued_task_has_its_own_claim_in_its_lane() {
    let mut run = Run::new("colony", "first_days");
    run.play(1);
    let (worker, tasks) =
        (run.sandbox.world.runtime.units().next().unwrap(), run.sandbox.world.board.tasks());
    let mut ordered = Vec::new();
    for task in tasks.iter().rev() {
        let input = Input::DoNow {
            unit: worker,
            task: task.task_type,
            object: task.object,
            way: Way::Append,
        };
        if ordered.len() < 2
            && !ordered.contains(&task.task_type)
            && run.history.input(&mut run.sandbox, input).is_ok()
        {
            ordered.push(task.task_type);
        }
    }
    run.play(1200);
    let mut lanes = Lanes::default();
    lanes.catch_up(run.history.log());
    let spans = lanes.get(worker).unwrap().spans.iter().skip(1).take(2);
    assert_eq!(ordered.len(), 2);
    assert_eq!(spans.map(|span| span.task_type.unwrap()).collect::<Vec<_>>(), ordered);
}
