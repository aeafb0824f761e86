//! Colonies that are wrong, doubtful or extreme.

use crate::support::Project;

/// Exactly one problem, which lies in `asset`, with its line and column.
#[track_caller]
fn reports(colony: &Project, asset: &str, status: i32, words: &str) {
    let answer = colony.call("check p").exits(status).says(words);
    let tally = if status == 0 { "1 warning" } else { "1 error" };
    let place =
        answer.says(tally).err.split_once(&format!("p/{asset}.ron:")).map(|it| it.1.to_owned());
    assert!(place.is_some_and(|place| !place.starts_with("1:1\n")), "{words} has no place");
}

#[test]
fn the_colony_fixture_is_clean() {
    Project::colony().call("check p").exits(0).says("no problems");
}

#[test]
fn a_bad_setting_has_a_place() {
    for (setting, words) in [
        ("half_weight_distance: 0", "half-weight distance must be above zero"),
        ("refresh_seconds: -1", "between refreshes must be above zero"),
        ("sources_offered: 0", "sources offered must be above zero"),
        ("flood_budget: 0", "flood budget must be above zero"),
        ("flood_budget: 1e12", "too large"),
        ("takeover_margin: 1", "swap tasks for ever"),
        ("supply: PerSorce", "PerSource"),
    ] {
        reports(&Project::colony().setting(setting), "project", 1, words);
    }
    reports(&Project::colony().edit("project", r#""walk""#, r#""toil""#), "project", 1, "location");
}

#[test]
fn a_bad_field_has_a_place() {
    for (asset, fields, words) in [
        ("tasks/chore", "weight: -1", "the weight"),
        ("tasks/chore", "aging: -1", "the aging"),
        ("tasks/chore", "slots: 0", "slots is zero"),
        ("tasks/chore", "slots: 1.5", "whole number"),
        ("tasks/chore", r#"factors: {"a": Always}"#, "expected a number"),
        ("tasks/chore", "posted: While(Always)", "on which objects"),
        ("tasks/mine", r#"supplied_by: "haul""#, "does not bring materials"),
        ("tasks/mine", r#"materials: [(tag: "Item", count: 1)]"#, "nothing brings"),
        ("tasks/mine", r#"posted: ForNeed(attribute: "hungr", is: Below, threshold: 1)"#, "hunger"),
        ("tasks/haul", r#"supplied_by: "supply""#, "cannot itself wait"),
        ("actors/worker", "stack: 1", "an item cannot"),
        ("actors/shelf", "stack: 1", "an item cannot"),
        ("actors/post", "stack: 0", "zero"),
        ("actors/post", "capacity: -1", "whole number"),
        ("actors/post", r#"stores: ["Itm"]"#, "Item"),
        ("actors/post", r#"becomes: [(kind: "wal")]"#, "wall"),
        ("actors/post", r#"becomes: [(kind: "wall", count: 0)]"#, "count is zero"),
        ("actors/post", r#"materials: [(tag: "Item", count: 0)]"#, "count is zero"),
        ("actors/post", r#"drifts: [(attribute: "hungr", per_second: 1, until: 1)]"#, "hunger"),
    ] {
        reports(&Project::colony().adding(asset, fields), asset, 1, words);
    }
}

#[test]
fn a_bad_map_has_a_place() {
    for (colony, words) in [
        (Project::colony().map(&["...", ".."]), "this row has 2 tiles"),
        (Project::colony().map(&["..?"]), "is not a known tile"),
        (Project::colony().edit("maps/field", "cost: 5", "cost: 0"), "the cost is 0"),
        (Project::colony().edit("maps/field", "cost: 5", "cost: 10"), "the cost is 10"),
        (Project::colony().edit("maps/field", r#""rock""#, r#""rok""#), "rock"),
    ] {
        reports(&colony, "maps/field", 1, words);
    }
}

#[test]
fn a_bad_scenario_has_a_place() {
    let colony = |actor: &str| {
        let cast = ["w worker 0,0", "store shelf 1,0", "s stone 2,0", actor];
        Project::colony().map(&["....#"]).actors(&cast)
    };
    for (actor, words) in [
        ("v worker 4,0", "inside a wall"),
        ("v worker 5,0", "off the map"),
        ("v worker -1e300,0", "off the map"),
        (r#"v worker 0,0 preferences: {"chore": -1}"#, "the preference"),
        ("x post 3,0 weight: -1", "above zero"),
        ("x post 3,0 count: 2", "not an item"),
        ("x stone 3,0 count: 0", "count is zero"),
        ("x stone 3,0 count: 21", "holds 20"),
        ("x stone @store count: 11", "no room"),
        ("x post @store", "not an item"),
        ("x stone @stor", "store"),
        ("x stone @s", "no room"),
        ("x stone @x", "no room"),
    ] {
        reports(colony(actor).staged(&[]), "scenarios/s", 1, words);
    }
    for (step, words) in [
        ("0 Weigh x 0", "above zero"),
        ("0 Prefer w chore -1", "the preference"),
        ("0 Post x build", "post themselves"),
        ("0 Designate mine 0,0 1e18,1e18", "off the map"),
        ("0 Place wal 0,0", "wall"),
        ("0 SetWall 9,9 true", "off the map"),
        ("0 DoNow w chor x", "chore"),
    ] {
        reports(colony("x post 3,0").staged(&[step]), "scenarios/s", 1, words);
    }
}

#[test]
fn what_a_designer_would_trip_on_is_a_warning() {
    let colony = Project::colony;
    let aimed = |target: &str| {
        let command = format!("Command(target: {target}, endless: true)");
        colony().with("commands/aim", &command).edit("tasks/chore", "toil", "aim")
    };
    let unsupplied = colony()
        .with("tasks/cook", r#"TaskType(command: "cook")"#)
        .with("actors/hut_plan", "ActorKind()")
        .edit("tasks/build", r#", supplied_by: "supply""#, "");
    for (colony, asset, words) in [
        (
            colony().edit("project", r#"step_aside: "walk""#, "").edit(
                "commands/walk",
                "Location",
                "Actor",
            ),
            "actors/wall_plan",
            "step_aside",
        ),
        (colony().edit("trees/cook", r#"(action: "use_up"), "#, ""), "tasks/cook", "never uses"),
        (colony().edit("tasks/build", "make", "toil"), "tasks/build", "never uses"),
        (aimed("NoTarget"), "tasks/chore", "aims at nothing"),
        (aimed("Direction"), "tasks/chore", "aims at a direction"),
        (colony().adding("actors/hut_plan", "capacity: 7"), "actors/hut_plan", "needs 8 items"),
        (colony().adding("actors/stove", "capacity: 1"), "actors/stove", "needs 2 items"),
        (
            colony().edit("tasks/breathe", "at: 10", "at: 50"),
            "tasks/breathe",
            "before its threshold",
        ),
        (unsupplied, "actors/wall_plan", "never brought"),
    ] {
        reports(&colony, asset, 0, words);
    }
}

#[test]
fn materials_may_be_used_up_in_a_linked_tree_or_another_command() {
    for state in [
        r#"link: (tree: "make")"#,
        r#"actions: [(action: "run_command", with: {"command": Command("make")})]"#,
    ] {
        Project::colony()
            .with_tree("outer", &format!(r#"StateTree(root: (name: "A", {state}))"#))
            .adding("commands/outer", "target: Actor")
            .edit("tasks/build", "make", "outer")
            .call("check p")
            .says("no problems");
    }
}

#[test]
fn extreme_values_still_get_the_work_done() {
    for (asset, old, new) in [
        ("project", "colony: (", "colony: (half_weight_distance: 1e308, "),
        ("project", "colony: (", "colony: (half_weight_distance: 1e-320, "),
        ("project", "colony: (", "colony: (refresh_seconds: 1e-300, "),
        ("project", "colony: (", "colony: (refresh_seconds: 1e308, "),
        ("project", "colony: (", "colony: (takeover_margin: 1e308, flood_budget: 1, "),
        (
            "project",
            "colony: (",
            "colony: (sources_offered: 4294967295, flood_budget: 4294967295, ",
        ),
        ("tasks/supply", "slots: 2", "slots: 4294967295, weight: 1e308, aging: 1e308"),
        ("tasks/build", "(", "(weight: 0, aging: 1e308, "),
        (
            "tasks/build",
            "(",
            r#"(weight: 1e308, factors: {"a": Number(1e308), "b": Number(1e-308)}, "#,
        ),
        ("actors/worker", "capacity: 5", "capacity: 4294967295"),
        ("actors/stone", "20", "4294967295"),
    ] {
        for colony in Project::colonies() {
            let trace = colony
                .edit(asset, old, new)
                .lasting(8.0)
                .actors(&[
                    "w worker 0,0",
                    "v worker 0,4",
                    "s stone 3,0 count: 9",
                    "site hut_plan 9,0 weight: 1e308",
                ])
                .play(&[]);
            assert!(trace.column("completed", "task").ends_with("build"), "{new}");
            assert!(
                trace.events("claimed").iter().all(|it| it["weight"]["total"].is_f64()),
                "{new}"
            );
        }
    }
}

#[test]
fn huge_numbers_keep_their_order() {
    for (setting, weights) in [
        ("half_weight_distance: 1e308", ["2", "9"]),
        ("half_weight_distance: 20", ["1e307", "1e308"]),
    ] {
        let [x, y] = [
            format!("x post 1,0 weight: {}", weights[0]),
            format!("y post 9,0 weight: {}", weights[1]),
        ];
        let colony = Project::colony().setting(setting).actors(&["w worker 0,0", &x, &y]);
        assert_eq!(
            colony.play(&["0 Post x chore", "0 Post y chore"]).column("claimed", "object"),
            "y x"
        );
    }
}

#[test]
fn huge_counts_are_carried_and_used_up_whole() {
    for colony in Project::colonies() {
        let most = u32::MAX.to_string();
        colony
            .edit("actors/stone", "20", &most)
            .edit("actors/worker", "5", &most)
            .edit("actors/hut_plan", "8", &most)
            .edit("actors/rock", "3", &most)
            .actors(&["w worker 0,0", "a rock 2,0", "b rock 4,0", "site hut_plan 9,0"])
            .expects(&["20 Completed build 1", &format!("20 Stock Stone {most}")])
            .play(&["0 Designate mine 0,0 39,4"]);
    }
}

#[test]
fn a_blueprint_that_becomes_itself_is_built_again_and_again() {
    let trace = Project::colony()
        .with(
            "actors/loop",
            r#"ActorKind(tags: ["Object.Plan"], blueprint: true, becomes: [(kind: "loop")])"#,
        )
        .actors(&["w worker 0,0", "x loop 1,0"])
        .play(&[]);
    assert!((15..=20).contains(&trace.events("completed").len()));
}

#[test]
fn an_object_stays_whole_if_there_is_no_room_for_its_products() {
    let trace = Project::colony()
        .edit("actors/rock", r#""stone", count: 3"#, r#""hut", count: 4294967295"#)
        .map(&["......"])
        .actors(&["w worker 0,0", "r rock 1,0"])
        .expects(&["20 Posted mine 1"])
        .holds(
            20.0,
            "Compare(Count(Find(around: Location(0, 0), radius: Number(9))), Equal, Number(2))",
        )
        .play(&["0 Post r mine"]);
    assert!(trace.events("spawned").is_empty() && trace.events("removed").is_empty());
}

#[test]
fn an_area_may_be_the_whole_of_a_large_map() {
    let rows = vec![".".to_owned() + &"r".repeat(99); 100];
    Project::colony()
        .map(&Vec::from_iter(rows.iter().map(String::as_str)))
        .lasting(0.2)
        .actors(&["w worker 0,0"])
        .expects(&["0.2 Posted mine 9900", "0.2 Posted build 100"])
        .play(&["0 Designate mine 99,99 0,0", "0 Place hut_plan 0,0 99,99"]);
}
