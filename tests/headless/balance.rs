//! A scenario's own end and measures, sweeps of two settings, and solving.

use adjutant_core::model::{AssetKind, Real};
use adjutant_project::Folder;

use crate::compare::{column, runs};
use crate::support::{Project, call_in};

/// `a` gets a random `count`, from 0 up to its `mana`, after a second. It wins with more than 10.
fn lottery() -> Project {
    let draw = r#"(action: "set_attribute", with: {"attribute": Text("count"), "to": Random(Number(0), Attribute(Unit, "mana"))})"#;
    let project = Project::new().with_calls(&["$wait(1)", draw]).scenario_fields(
        r#"ends_when: IsIdle(Actor("a")), measures: {
            "wins": Compare(Attribute(Actor("a"), "count"), Above, Number(10)),
            "stake": Multiply(Attribute(Actor("a"), "mana"), Attribute(Actor("a"), "health")),
            "=reds": Count(Members(Actor("Red"))),
        },"#,
    );
    project.staged(&["0 Issue a t"]);
    project
}

#[test]
fn a_run_stops_at_its_end_condition_where_later_expectations_are_checked() {
    lottery().call("run p s").exits(0).says("s: 1.0 s").says("wins: no").says("stake: 0");
    let project = lottery().has(3.0, "a", "count", 5.0);
    project
        .staged(&["0 Issue a t", "2 SetAttribute a count 5"])
        .call("test p")
        .exits(1)
        .says("at 1.0 s");
}

#[test]
fn two_settings_play_every_pair() {
    let runs = runs(
        &lottery(),
        "--seeds 1 --vary attributes.mana=0.1..0.3:0.1 --vary attributes.health=1,10",
    );
    assert_eq!(column(&runs, "value"), ["0.1", "0.1", "0.2", "0.2", "0.3", "0.3"]);
    assert_eq!(column(&runs, "stake"), ["0.1", "1", "0.2", "2", "0.3", "3"]);
    assert_eq!((column(&runs, "seconds"), column(&runs, "wins")), (vec!["1"; 6], vec!["0"; 6]));
}

#[test]
fn an_army_can_be_any_size_that_fits() {
    let project = lottery();
    assert_eq!(
        column(&runs(&project, "--seeds 1 --vary scenario.Red.count.trooper=1,7"), "'=reds"),
        ["1", "7"]
    );
    project
        .call("compare p s --seeds 1 --vary scenario.Red.count.trooper=999")
        .exits(1)
        .says("room for");
}

#[test]
fn copies_of_a_building_keep_apart_and_off_the_routes() {
    let with_route = |route: &str| {
        let rows = ["........."; 4];
        let project = Project::new()
            .ground(&rows)
            .with("maps/field", &format!("Map(rows: {rows:?}, routes: {{{route}}})"))
            .with("actors/hut", "ActorKind(blocks: true, footprint: (2, 2))")
            .actors(&[r#"h hut 0,1 team: "Red""#]);
        project.staged(&[]);
        project
    };
    let compare = |huts: u32| format!("compare p s --seeds 1 --vary scenario.Red.count.hut={huts}");
    let (open, crossed) = (with_route(""), with_route(r#""road": [(7, 0), (7, 3)]"#));
    open.call(&compare(3)).exits(0);
    open.call(&compare(9)).exits(1).says("use at most 3");
    crossed.call(&compare(2)).exits(0);
    crossed.call(&compare(3)).exits(1).says("room for");
}

#[test]
fn a_comparison_says_in_how_many_runs_an_order_of_the_script_was_rejected() {
    let project = Project::new().adding("commands/pause", r#"cost: (pays: {"health": Number(1)})"#);
    let answer = project
        .staged(&["1 Issue a pause"])
        .call("compare p s --seeds 2 --vary commands.pause.cost.health=1,9");
    answer.exits(0).says("In 2 of 4 runs, an order of the script was rejected");
}

#[test]
fn a_comparison_says_when_the_time_ran_out_on_units_that_were_under_way() {
    let project = Project::new()
        .with_calls(&[r#"(action: "move_to", with: {"to": Location(2, 0)})"#])
        .actors(&["a trooper 0,0"])
        .scenario_fields("ends_when: Never,");
    let compare = "compare p s --seeds 1 --vary attributes.speed=0.1,9";
    let answer = project.staged(&["0 Issue a t"]).call(compare);
    answer.exits(0).says("In 1 of 2 runs, the time ran out");
    let solve = "compare p s --seeds 1 --vary attributes.speed=0.01..9 --solve tiles_walked=1";
    project.call(solve).says("At that value, the time ran out");
}

#[test]
fn a_smaller_army_loses_the_orders_of_those_left_out_and_no_others() {
    let project = Project::new()
        .actors(&[r#"a trooper 0,0 team: "Red""#, r#"b trooper 0,1 team: "Red""#])
        .has(1.0, "b", "health", 3.0);
    project.staged(&[r#"0 Issue b pause also: ["a"]"#, "0 Append b pause"]);
    let runs = runs(&project, "--seeds 1 --vary scenario.Red.count.trooper=1,2");
    assert_eq!(column(&runs, "orders_succeeded"), ["1", "3"]);
}

#[test]
fn a_number_inside_a_tree_can_be_varied() {
    let project = lottery();
    project.call("compare p s --list").exits(0).says("trees.t.node 2.wait.seconds=1\n");
    let tree = r#"StateTree(root: (name: "Rest", actions: [$wait(1)], transitions: [(on: Succeeded, to: Succeed)]))"#;
    let project = project.with_tree("t", tree);
    let runs = runs(&project, "--seeds 1 --vary trees.t.Rest.wait.seconds=0.5,2");
    assert_eq!(column(&runs, "seconds"), ["0.5", "2"]);
}

#[test]
fn a_number_that_a_call_leaves_at_its_default_can_be_varied() {
    let tree = r#"StateTree(root: (name: "Rest", actions: [(action: "wait")], transitions: [(on: Succeeded, to: Succeed)]))"#;
    let project = lottery().with_tree("t", tree);
    project.call("compare p s --list").exits(0).says("trees.t.Rest.wait.seconds=1\n");
    let runs = runs(&project, "--seeds 1 --vary trees.t.Rest.wait.seconds=0.5,1,2");
    assert_eq!(column(&runs, "seconds"), ["0.5", "1", "2"]);
}

#[test]
fn setting_a_default_number_spells_out_no_other() {
    let tree = |nap: &str| {
        format!(
            r#"StateTree(root: (name: "Rest", actions: [(action: "wait")], children: [
                (name: "Nap", actions: [{nap}]), (name: "Both", actions: [(action: "wait"), $wait(3)])]))"#
        )
    };
    let open = |nap: &str| {
        Folder::open(&lottery().with_tree("t", &tree(nap)).path("p")).unwrap().project().clone()
    };
    let (mut project, asset) = (open(r#"(action: "wait")"#), AssetKind::Tree.with_id("t"));
    let paths = Vec::from_iter(project.literals_in(&asset).into_iter().map(|it| it.path.join(".")));
    let both = ["Both.wait.seconds.1", "Both.wait.seconds.2"];
    assert_eq!(paths, [["Rest.wait.seconds", "Nap.wait.seconds"], both].concat());
    let path = ["Nap", "wait", "seconds"].map(str::to_owned);
    project.set_literal(&asset, &path, Real::new(2.0)).unwrap();
    assert_eq!(project.trees.get("t"), open("$wait(2)").trees.get("t"));
}

#[test]
fn a_variable_that_every_command_replaces_is_not_offered() {
    let tree =
        r#"StateTree(variables: {"short": Number(1), "long": Number(9)}, root: (name: "Rest"))"#;
    let project =
        lottery().with_tree("t", tree).adding("commands/t", r#"parameters: {"short": Number(2)}"#);
    let list = project.call("compare p s --list").exits(0).says("trees.t.variables.long=9\n");
    let list = list.says("commands.t.parameters.short=2\n").out;
    assert!(!list.contains("variables.short"), "{list}");
}

#[test]
fn an_inherited_parameter_is_varied_for_one_command_and_an_entry_keeps_its_name() {
    let products =
        r#"ActorKind(becomes: [(kind: "boulder", count: 2), (kind: "boulder", count: 3)])"#;
    let project = lottery()
        .with("commands/nap", r#"Command(parent: "pause")"#)
        .with("actors/stone", products);
    project.staged(&["0 Issue a nap", "0 Append a pause"]);
    let naps = runs(&project, "--seeds 1 --vary commands.nap.parameters.seconds=0.5,2");
    assert_eq!(column(&naps, "seconds"), ["1.5", "3"]);
    let both =
        "--seeds 1 --vary actors.stone.becomes.1.count=1,2 --vary actors.stone.becomes.2.count=9";
    assert_eq!(runs(&project, both).len(), 2);
}

#[test]
fn solving_finds_the_value_or_says_that_there_is_none() {
    let (project, solve) = (lottery(), "compare p s --vary attributes.mana=5..80 --solve");
    let out =
        project.call(&format!("{solve} wins=50% --seeds 100")).exits(0).says("95% interval").out;
    let value = out.lines().last().unwrap().strip_prefix("attributes.mana = ").unwrap();
    assert!((17.0..24.0).contains(&value.parse::<f64>().unwrap()), "{out}");
    let out = project.call(&format!("{solve} stake=99 --seeds 1")).exits(0).out;
    assert!(out.ends_with("attributes.mana = 33\n"), "{out}");
    project.call(&format!("{solve} stake=999 --seeds 1")).exits(1).says("No value from 5 to 80");
    project
        .call("compare p s --vary attributes.mana=5..80:50 --solve stake=210 --seeds 1")
        .exits(0)
        .says("attributes.mana = 70");
    project.call(&format!("{solve} win=1 --seeds 1")).exits(1).says(r#"did you mean "wins""#);
    project.call(&format!("{solve} wins=50 --seeds 1")).exits(1).says("a goal from 0 to 1");
}

#[test]
fn solving_answers_where_the_mean_is_passed_and_not_where_it_only_comes_near() {
    let mana = r#"Attribute(Actor("a"), "mana")"#;
    let project = Project::new().scenario_fields(&format!(
        r#"measures: {{"score": If(Compare({mana}, Below, Number(60)), {mana}, Number(15.41))}},"#
    ));
    let solve =
        "compare p s --seeds 1 --solve score=15.4 --vary actors.trooper.attributes.mana=0..60";
    project.staged(&[]).call(solve).exits(0).says("mana = 15.4\n");
}

#[test]
fn values_that_all_give_the_very_mean_need_no_more_seeds() {
    let is_low = r#"Compare(Attribute(Actor("a"), "mana"), Below, Number(30))"#;
    let project = Project::new()
        .scenario_fields(&format!(r#"measures: {{"score": If({is_low}, Number(0), Number(1))}},"#));
    let solve = "compare p s --seeds 3 --solve score=1 --vary actors.trooper.attributes.mana=0..60";
    let out = project.staged(&[]).call(solve).exits(0).says("Values from 30 to 60 give 1,").out;
    assert!(!out.contains("More seeds"), "{out}");
}

#[test]
fn a_range_that_cannot_be_is_refused() {
    for (values, words) in [
        ("9..1", "low to high"),
        ("1..9:0", "not a range"),
        ("0..1e300:1", "limit of 64"),
        ("1..", "not a range"),
    ] {
        lottery()
            .call(&format!("compare p s --seeds 1 --vary attributes.mana={values}"))
            .exits(1)
            .says(words);
    }
}

#[test]
fn a_measure_cannot_take_the_name_of_a_column_of_the_runs() {
    let project = Project::new().scenario_fields(r#"measures: {"seed": Number(1)},"#);
    project.staged(&[]).call("check p").exits(1).says("give the measure another name");
}

#[test]
fn a_count_is_solved_in_whole_numbers_and_a_range_is_played_to_its_ends() {
    let spawn = r#"(action: "spawn", with: {"kind": Kind("trooper"), "count": Number(2)})"#;
    let wounds = r#"(action: "set_attribute", with: {"attribute": Text("mana"), "to": Add(Number(10), Random(Number(-500), Number(500)))})"#;
    let project = Project::new().with_calls(&[spawn, wounds]).actors(&["a trooper 0,0"]).scenario_fields(
        r#"measures: {"crowd": Count(Find(around: Actor("a"), radius: Number(99))), "mana": Attribute(Actor("a"), "mana")},"#,
    );
    project.staged(&["0 Issue a t"]);
    let solve = |goal: &str, vary: &str| {
        let arguments = ["compare", "p", "s", "--seeds", "8", "--solve", goal, "--vary", vary];
        call_in(&project.path(""), &arguments).exits(0)
    };
    solve("crowd=6.2", "trees.t.node 2.spawn.count=2..12").says("count = 5\n");
    let out = solve("mana=1000", "trees.t.node 3.set_attribute.to.1=0..6000").out;
    let (_, range) = out.split_once("Values from ").expect(&out);
    let bounds = Vec::from_iter(range.split(' ').filter_map(|it| it.parse::<f64>().ok()).take(2));
    // With these seeds, the mean is 173 below the value, give or take 194.
    assert_eq!(bounds, [1000.0, 1300.0], "{out}");
}
