//! Values, built-in actions, abilities, stand-ins and `run_command`.

use crate::support::Project;

/// A project whose command `t` aims at an actor and runs these calls together.
fn doing(calls: &str) -> Project {
    let tree = format!(
        r#"StateTree(variables: {{"n": Number(0), "who": Nobody}}, root: (name: "R", actions: [{calls}],
            transitions: [(on: Succeeded, to: Succeed), (on: Failed, to: Fail)]))"#
    );
    Project::new().with_tree("t", &tree).edit("commands/t", "runs", "target: Actor, runs")
}

#[test]
fn values_work_out() {
    let near = r#"Find(around: Actor("a"), radius: Number(4), has: ["Alive"])"#;
    let mut project = Project::new();
    for (value, expected) in [
        ("Subtract(Multiply(Number(3), Number(4)), Divide(Number(1), Number(2)))", 11.5),
        ("Add(Min(Number(1), Number(2)), Max(Negate(Number(10)), Number(20)))", 21.0),
        ("Clamp(Number(9), Number(1), Number(5))", 5.0),
        (r#"Distance(Actor("a"), Offset(Position(Actor("b")), Number(0), Number(3)))"#, 5.0),
        (&format!("Count({near})"), 2.0),
        (&format!(r#"Sum({near}, Attribute(Candidate, "health"))"#), 6.0),
        (
            &format!(r#"Distance(First({near}), Best({near}, Distance(Candidate, Actor("a"))))"#),
            4.0,
        ),
        (
            r#"Count(Find(around: Actor("a"), radius: Number(9), when: Same(Candidate, Actor("b"))))"#,
            1.0,
        ),
        (r#"Count(Members(TeamOf(Actor("a"))))"#, 1.0),
    ] {
        project = project.holds(0.0, &format!("Compare({value}, Equal, Number({expected}))"));
    }
    project
        .holds(0.0, r#"All([IsIdle(Actor("b")), IsDoing(Actor("a"), Command("toil"))])"#)
        .holds(0.0, r#"Same(IssuerOf(Actor("a")), TargetOf(Actor("a")))"#)
        .holds(0.0, r#"Not(Any([Exists(Nobody), Chance(Number(0)), IsIdle(Actor("a"))]))"#)
        .play(&[r#"0 Issue a toil @b issuer: "b""#]);
}

#[test]
fn an_action_takes_a_list_and_a_change_stops_at_its_bound() {
    doing(
        r#"(action: "change_attribute", with: {"actor": Actors([Unit, Target]), "attribute": Text("health"),
            "by": Subtract(Number(-1), Distance(Unit, Candidate)), "min": Number(1)}),
        (action: "remember", with: {"actor": Target, "entry": Text("mark"), "as": Number(7)})"#,
    )
    .has(0.0, "a", "health", 2.0)
    .has(0.0, "b", "health", 1.0)
    .holds(1.0, r#"Compare(Blackboard(Actor("b"), "mark"), Equal, Number(7))"#)
    .play(&["0 Issue a t @b"]);
}

#[test]
fn a_result_that_is_not_finite_fails_its_action() {
    let project = doing(
        r#"(action: "change_attribute", with: {"attribute": Text("mana"), "by": Number(1e308)})"#,
    );
    let trace = project.play(&["0 Issue a t @b", "0.1 Issue a t @b"]);
    assert_eq!(trace.orders("a"), "0: t started, t succeeded; 1: t started, t failed");
}

#[test]
fn a_spawned_actor_joins_the_team_and_a_unit_can_remove_itself() {
    let project = doing(
        r#"(action: "spawn", with: {"kind": Kind("trooper")}, into: {"actor": "who"}),
        (action: "set_attribute", with: {"actor": Var("who"), "attribute": Text("mana"), "to": Number(5)}),
        (action: "remove", with: {"actor": Unit}), $wait(1)"#,
    );
    let mana = r#"Sum(Members(Actor("Red")), Attribute(Candidate, "mana"))"#;
    let project = project.holds(2.0, &format!("Compare({mana}, Equal, Number(5))"));
    let trace = project.play(&["0 Issue a pause", "0 Append a t @b", "0 Append a lunge"]);
    assert!(trace.orders("a").ends_with("t started, t cancelled, lunge dropped removed"));
}

#[test]
fn an_ability_costs_and_cools_down_only_once_it_is_cast() {
    let project = doing(r#"(action: "use_ability", with: {"ability": Tag("Zap")})"#);
    let project = project.has(0.5, "a", "mana", 5.0).has(0.6, "a", "mana", 3.0);
    let trace = project.has(0.5, "b", "health", 3.0).has(0.6, "b", "health", 0.0).play(&[
        "0 Issue a t @b",
        "0.1 SetAttribute a mana 5",
        "0.1 Issue a t @b",
        "0.2 Cancel a",
        "0.3 Issue a t @b",
        "1.5 Issue a t @b",
        "1.6 Issue a t @b",
    ]);
    assert_eq!(
        trace.orders("a"),
        "0: t started, t failed; 1: t started; 2: t cancelled; 3: t started; 6: t succeeded; \
         15: t started, t failed; 16: t started; 19: t succeeded"
    );
}

#[test]
fn stand_ins_play_where_no_game_does() {
    let project = doing(r#"(action: "bow", with: {"depth": Attribute(Unit, "health")})"#)
        .with(
            "actions/bow",
            r#"Action(form: Lasting, arguments: {"depth": (takes: Number), "time": (takes: Number, default: Number(0.4))},
                stand_in: (seconds: Var("time"), effects: [$say(bowed)], result: Declared("deep", {"by": Var("depth")})))"#,
        )
        .with(
            "actions/deep",
            r#"Action(form: Condition, arguments: {"by": (takes: Number)},
                stand_in: (result: Compare(Var("by"), Above, Number(2))))"#,
        );
    let trace = project.play(&["0 Issue a t @b", "1 SetAttribute a health 1", "1 Issue a t @b"]);
    assert_eq!(trace.story(), "0: +R; 4: bowed, -R, succeeded; 10: +R; 14: bowed, -R, failed");
}

#[test]
fn stand_ins_that_call_themselves_run_out_of_fuel() {
    let effect = r#"Action(stand_in: (effects: [(action: "echo"), (action: "echo")]))"#;
    let condition = r#"Action(form: Condition, stand_in: (result: Not(Declared("liar"))))"#;
    for call in [r#"(action: "echo")"#, r#"(action: "remove", when: Declared("liar"))"#] {
        let project = doing(call).with("actions/echo", effect).with("actions/liar", condition);
        let story = project.play(&["0 Issue a t @b"]).story();
        assert_eq!(story, "0: +R, stalled in t/R, -R, failed");
    }
}

#[test]
fn run_command_applies_that_commands_checks_and_end_conditions() {
    let project = doing(r#"(action: "run_command", with: {"command": Command("hit")})"#);
    let trace = project.play(&["0 Issue a t @a", "0.1 Issue a t @b"]);
    assert_eq!(trace.orders("a"), "0: t started, t failed; 1: t started; 8: t succeeded");
}

#[test]
fn run_command_passes_arguments_and_brings_policy_and_refusals() {
    let project = doing(
        r#"(action: "run_command", with: {"command": Command("lunge")}, arguments: {"seconds": Number(0.3)})"#,
    );
    let trace =
        project.play(&["0 Issue a t @b", "0.1 Issue a idle", "1 AddTag a Timid", "1 Issue a t @b"]);
    assert_eq!(
        trace.story(),
        "0: +R, +Pause; 3: -Pause, -R, succeeded, succeeded; 10: +R, No!, -R, failed"
    );
}

#[test]
fn recursion_through_run_command_fails_the_order() {
    let again = r#"(action: "run_command", with: {"command": Command("t")})"#;
    let trace = doing(&format!("{again}, {again}")).play(&["0 Issue a t @b"]);
    assert_eq!(trace.orders("a"), "0: t started, t failed");
    assert_eq!(trace.events("stalled")[0]["tree"], "t");
    assert_eq!(trace.events("entered").len(), trace.events("exited").len());
}

#[test]
fn the_first_of_a_search_is_the_nearest_however_crowded_the_field() {
    // So many that the sandbox uses its index, with ties, and with the nearest near and far.
    let crowd = (0..44).map(|at| {
        let team = if at % 11 > 6 && at % 3 == 0 { "Blue" } else { "Red" };
        format!(r#"u{at} trooper {},{} team: "{team}""#, at % 11, at / 11)
    });
    let crowd: Vec<String> = crowd.collect();
    let mut project = Project::new().actors(&Vec::from_iter(crowd.iter().map(String::as_str)));
    let timid = || (0..44).filter(|at| at % 11 > 6 && at % 3 == 0);
    let marks: Vec<String> = timid().map(|at| format!("0 AddTag u{at} Timid")).collect();
    let blue = r#"when: Same(TeamOf(Candidate), TeamOf(Actor("u9")))"#;
    for (from, radius) in (0..44).flat_map(|from| [1, 3, 7].map(|radius| (from, radius))) {
        let squared = |at: i32| (at % 11 - from % 11).pow(2) + (at / 11 - from / 11).pow(2);
        let within = timid().filter(|&at| squared(at) <= radius * radius);
        let nearest = within.min_by_key(|&at| (squared(at), at));
        for filter in [r#"has: ["Timid"]"#, blue] {
            let first = format!(
                r#"First(Find(around: Actor("u{from}"), radius: Number({radius}), {filter}))"#
            );
            let claim = nearest.map_or(format!("Not(Exists({first}))"), |at| {
                format!(r#"Same({first}, Actor("u{at}"))"#)
            });
            project = project.holds(0.0, &claim);
        }
    }
    project.play(&Vec::from_iter(marks.iter().map(String::as_str)));
}

#[test]
fn a_script_finds_a_newcomer_whatever_its_kind_is_called_now() {
    let summon = r#"Command(policy: Instant, on_start: [(action: "spawn", with: {"kind": Kind("laborer")})])"#;
    for name in ["laborer #1", "Laborer #1", "Peon #1"] {
        let project = Project::new()
            .with("commands/summon", summon)
            .adding("actors/laborer", r#"name: "Peon""#);
        let project = project.scenario_fields(&format!(r#"later: ["{name}"],"#));
        project.staged(&["0 Issue a summon", "1 Remove newcomer"]);
        let project = project.edit("scenarios/s", "newcomer", name);
        project.call("run p s --trace -").exits(0).says(r#""event":"removed","actor":"Peon #1""#);
    }
}
