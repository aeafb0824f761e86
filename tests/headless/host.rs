//! An exported pack in a game of its own.

use std::collections::BTreeMap;

use adjutant::{
    Availability, ChangeCause, DriftEntries, Event, EventKind, ExitReason, GroupKind, Host,
    Location, Pack, Reason, Target, Ticks, Way,
};

use crate::game::{A, B, Match};
use crate::support::Project;

const THERE: Target = Target::Location(Location::new(5.0, 5.0));

#[test]
fn a_game_overrides_obedience_targets_and_pure_work() {
    let pack = Project::new().with("commands/native", "Command(endless: true)").pack();
    let mut play = Match::new(pack, 0);
    play.game.overrides = true;
    play.give(A, Way::Issue, "lunge", Target::None);
    assert!(play.news()[0].contains("Never."));
    play.give(A, Way::Issue, "toil", Target::Actor(A));
    play.give(A, Way::Issue, "native", Target::None);
    play.tick(2);
    assert_eq!(
        play.news(),
        ["toil Rejected(InvalidTarget)", "native Started", "native Ended(Succeeded)"]
    );
}

#[test]
fn a_declared_action_writes_its_output_from_the_game_or_from_its_stand_in() {
    let project = Project::new()
        .with(
            "actions/double",
            r#"Action(form: Lasting, arguments: {"of": (takes: Number)}, outputs: {"twice": Negate(Var("of"))})"#,
        )
        .with("actions/is_night", "Action(form: Condition, stand_in: (result: Never))")
        .with("actions/unwritten", "Action()")
        .with_tree(
            "t",
            r#"BehaviorTree(variables: {"n": Number(0)}, root: (id: 0, node: Sequence, children: [
                (id: 1, node: Action((action: "double", with: {"of": Number(4)}, into: {"twice": "n"}))),
                (id: 2, node: Action((action: "set_attribute", with: {"attribute": Text("count"), "to": Var("n")}))),
                (id: 3, node: Condition(Declared("is_night"))),
            ]))"#,
        );
    let start = Match::new(project.pack(), 0);
    for (overrides, count, end, missing) in
        [(true, 8.0, "t Ended(Succeeded)", 1), (false, -4.0, "t Ended(Failed)", 3)]
    {
        let mut play = start.clone();
        play.game.overrides = overrides;
        play.give(A, Way::Issue, "t", Target::None);
        play.tick(3);
        assert_eq!(play.news(), ["t Started", end]);
        let pack = play.runtime.pack();
        assert_eq!(play.game.attribute(A, pack.attribute("count").unwrap()), Some(count));
        assert_eq!(pack.missing_from(&play.game).len(), missing);
    }
}

#[test]
fn availability_explains_without_changing_anything() {
    let mut play = Match::new(Project::new().pack(), 0);
    let ask = |play: &Match, command: &str, target: Target| {
        let before = play.runtime.state_hash();
        let answer = play.runtime.availability(&play.game, A, &play.order(command, target));
        assert_eq!(play.runtime.state_hash(), before);
        answer
    };
    assert_eq!(ask(&play, "hit", Target::None), Availability::Available);
    assert!(matches!(ask(&play, "hit", Target::Actor(A)), Availability::Unavailable(_)));
    assert_eq!(ask(&play, "base", Target::None), Availability::Unavailable(Reason::NoReceiver));

    play.add_tag(A, "Timid", None);
    let answer = ask(&play, "pause", Target::None);
    assert!(matches!(answer, Availability::Unavailable(Reason::Refused { .. })));
    play.game.set_attribute(A, play.runtime.pack().attribute("nerve").unwrap(), 0.75);
    let Availability::MayRefuse { chance, says, .. } = ask(&play, "pause", Target::None) else {
        panic!("the dice should decide")
    };
    assert_eq!((chance, says.key(), says.as_str()), (0.25, "commands.pause.refuses", "No!"));

    play.add_tag(A, "Held.Stunned.Deep", Some(0.5));
    play.tick(2);
    let Availability::Unavailable(Reason::Requirements(unmet)) = ask(&play, "pause", Target::None)
    else {
        panic!("the tag should be in the way")
    };
    assert_eq!(unmet.tags[0].time_left, Some(Ticks(3)));
}

#[test]
fn a_greyed_button_gives_the_refusal_that_is_certain() {
    let refusals = r#"Command(policy: Instant, refuses: [
        (when: Chance(Number(0.5)), says: "Maybe"), (when: Always, says: "Surely")])"#;
    let play = Match::new(Project::new().with("commands/c", refusals).pack(), 0);
    let answer = play.runtime.availability(&play.game, A, &play.order("c", Target::None));
    assert!(format!("{answer:?}").contains("Surely"), "{answer:?}");
}

#[test]
fn an_exit_says_why() {
    let mut play = Match::new(Project::new().pack(), 0);
    play.give(A, Way::Issue, "walk", THERE);
    play.give(A, Way::InsertFront, "idle", Target::None);
    play.runtime.cancel(&mut play.game, A);
    play.give(A, Way::Issue, "walk", THERE);
    play.tick(2);
    play.give(A, Way::Issue, "toil", Target::Actor(B));
    play.give(B, Way::Issue, "walk", THERE);
    play.runtime.remove_actor(&mut play.game, B);
    play.tick(1);
    use ExitReason::*;
    assert_eq!(play.game.exits, [Displaced, Cancelled, Succeeded, Removed, OrderFailed]);
}

#[test]
fn a_queue_can_be_edited_and_an_order_records_its_targets_tags() {
    let mut play = Match::new(Project::new().pack(), 0);
    for command in ["lunge", "pause", "haste", "hit"] {
        play.give(A, Way::Append, command, Target::Actor(B));
    }
    play.add_tag(B, "Busy", None);
    let ids: Vec<_> = play.runtime.queue(A).map(|held| held.id).collect();
    play.runtime.move_queued(A, ids[2], 0);
    play.runtime.remove_queued(&mut play.game, A, ids[0]);
    assert_eq!(play.news().last().unwrap(), "pause Dropped(Removed)");
    let queue: Vec<_> = play.runtime.queue(A).collect();
    assert_eq!(queue.iter().map(|held| held.id).collect::<Vec<_>>(), [ids[2], ids[1]]);
    assert_eq!(queue[0].target_tags, [play.runtime.pack().tag("Alive").unwrap()]);
}

#[test]
fn joining_a_squad_again_keeps_its_leader() {
    let (mut play, squad) = (Match::new(Project::new().pack(), 0), adjutant::ActorId(9));
    play.runtime.add_actor(&mut play.game, squad, None);
    play.runtime.make_group(squad, GroupKind::Squad);
    [A, B, A].into_iter().for_each(|member| play.runtime.join(member, squad));
    assert_eq!(play.runtime.members(squad), [A, B]);
}

#[test]
fn rebinding_restarts_what_changed_and_drops_what_is_gone() {
    let project = Project::new();
    let mut play = Match::new(project.pack(), 0);
    play.give(A, Way::Issue, "walk", THERE);
    play.give(A, Way::Append, "haste", Target::None);
    play.give(B, Way::Issue, "pause", Target::None);
    play.add_tag(B, "Timid", None);
    play.tick(1);
    play.news();

    // New names sort ahead of the old, so a fresh pack numbers them all differently.
    std::fs::remove_file(project.path("p/commands/haste.ron")).unwrap();
    let project = project
        .edit("trees/walk", "Walk", "Stroll")
        .edit("tags", "[", r#"[(name: "Added"),"#)
        .with("commands/added", "Command(endless: true)");
    play.runtime.rebind(&mut play.game, project.pack());
    assert_eq!(play.news(), ["haste Dropped(Removed)", "walk Started"]);
    assert_eq!(play.game.exits, [ExitReason::Reloaded]);
    assert!(play.runtime.has_tag(B, play.runtime.pack().tag("Timid").unwrap()));
    play.tick(10);
    assert_eq!(play.news(), ["walk Ended(Succeeded)", "pause Ended(Succeeded)"]);
}

#[test]
fn a_new_default_reaches_the_orders_that_copied_the_old_one() {
    let with_mana = |mana: u32| {
        Project::new()
            .edit("commands/pause", "Number(1.0)", r#"Attribute(Unit, "mana")"#)
            .adding("actors/trooper", &format!(r#"attributes: {{"mana": {mana}}}"#))
            .pack()
    };
    let mut play = Match::new(with_mana(1), 0);
    play.give(A, Way::Issue, "pause", Target::None);
    play.give(B, Way::Issue, "walk", THERE);
    play.tick(1);
    play.news();
    play.runtime.keep_journal(DriftEntries::Summed);
    play.runtime.rebind(&mut play.game, with_mana(1));
    assert!(play.news().is_empty());
    play.runtime.rebind(&mut play.game, with_mana(7));
    assert_eq!(play.news(), ["pause Started"]);
    let is_noted = |entry: &Event| {
        matches!(
            entry.kind,
            EventKind::AttributeChanged { from: 1.0, to: 7.0, cause: ChangeCause::Patch, .. }
        )
    };
    assert_eq!(play.runtime.drain_journal().filter(is_noted).count(), 2);
}

#[test]
fn an_edited_rule_reaches_the_orders_that_copied_its_attribute() {
    let pausing_for = |seconds: u32| {
        let rule = format!(r#"attribute_rules: {{"mana": Number({seconds})}}"#);
        let project = Project::new().adding("actors/trooper", &rule);
        project.edit("commands/pause", "Number(1.0)", r#"Attribute(Unit, "mana")"#).pack()
    };
    let mut play = Match::new(pausing_for(9), 0);
    play.give(A, Way::Issue, "pause", Target::None);
    play.tick(1);
    play.news();
    play.runtime.rebind(&mut play.game, pausing_for(1));
    play.tick(11);
    assert_eq!(play.news(), ["pause Started", "pause Ended(Succeeded)"]);
}

#[test]
fn an_attribute_whose_rule_is_removed_goes_back_to_its_default() {
    let ruled = Project::new().adding("actors/trooper", r#"attribute_rules: {"speed": Number(1)}"#);
    let mut play = Match::new(ruled.pack(), 0);
    let speed = play.runtime.pack().attribute("speed").unwrap();
    play.tick(1);
    assert_eq!(play.runtime.attribute(&play.game, A, speed), 1.0);
    play.runtime.rebind(&mut play.game, Project::new().pack());
    assert_eq!(play.runtime.attribute(&play.game, A, speed), 10.0);
}

#[test]
fn the_deepest_recursion_fits_the_stack_of_an_ordinary_thread() {
    // Each level first works out the deepest condition that there can be.
    let deep = format!("{}Never{}", "Not(".repeat(63), ")".repeat(63));
    let again = r#"(action: "run_command", with: {"command": Command("t")})"#;
    let trees = [
        format!(r#"StateTree(root: (name: "R", enter_when: {deep}, actions: [{again}]))"#),
        format!(
            r#"StateTree(root: (name: "R", children: [
                (name: "A", actions: [$wait(0.1)], transitions: [(on: Completed, to: Next)]),
                (name: "B", enter_when: {deep}, actions: [{again}], transitions: [(on: Failed, to: Fail)])]))"#
        ),
        format!(
            "BehaviorTree(root: (id: 0, node: Sequence, children: [
                (id: 1, node: Condition({deep})), (id: 2, node: Action({again}))]))"
        ),
        (1..63).fold(format!("(id: 0, node: Action({again}))"), |inner, id| {
            let node = format!("(id: {id}, node: ReactiveSequence, children: [{inner}])");
            if id == 62 { format!("BehaviorTree(root: {node})") } else { node }
        }),
    ];
    for tree in trees {
        let mut play = Match::new(Project::new().with_tree("t", &tree).pack(), 0);
        let work = move || {
            play.give(A, Way::Issue, "t", Target::None);
            for _ in 0..30 {
                play.tick(1);
                assert_eq!(play.runtime.clone().state_hash(), play.runtime.state_hash());
                let restored = play.reloaded(Pack::clone(play.runtime.pack()));
                assert_eq!(restored.runtime.state_hash(), play.runtime.state_hash());
            }
            let stalls = play.runtime.drain_events();
            assert_eq!(
                stalls.filter(|event| matches!(event.kind, EventKind::Stalled(_))).count(),
                1
            );
            assert!(play.runtime.current_order(A).is_none());
        };
        // What a new thread gets unless it asks for more.
        std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
    }
}

#[test]
fn a_game_lists_kinds_and_task_types_with_what_it_needs_of_them() {
    let pack = Pack::load(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/colony")).unwrap();
    let kinds: BTreeMap<_, _> =
        pack.kinds().filter_map(|kind| pack.kind_info(kind)).map(|it| (it.id, it)).collect();
    let traits =
        |id: &str| (kinds[id].is_bodiless, kinds[id].blocks, kinds[id].stack_limit.is_some());
    assert_eq!(traits("mountain"), (true, false, false));
    assert_eq!(traits("wall"), (false, true, false));
    assert_eq!(traits("stone"), (false, false, true));
    assert_eq!(kinds["wall"].name.key(), "actors.wall.name");
    let mut names = pack.task_types().filter_map(|task_type| pack.task_type_name(task_type));
    assert!(names.any(|name| name.key() == "tasks.mine.name"));
}

#[test]
fn an_actor_that_the_host_lists_twice_is_found_once() {
    let both = "Compare(Count(Find(around: Unit, radius: Number(5))), Equal, Number(2))";
    let project = Project::new().with("commands/c", &format!("Command(succeeds_when: {both})"));
    let mut play = Match::new(project.pack(), 0);
    play.give(A, Way::Issue, "c", Target::None);
    play.tick(1);
    assert_eq!(play.news(), ["c Started", "c Ended(Succeeded)"]);
}
