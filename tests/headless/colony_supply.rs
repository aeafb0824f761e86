//! The two supply schemes, and recipes.

use crate::support::Project;

/// `a` is the nearest to the worker, and `b` is on its way to the site.
const SOURCES: [&str; 5] =
    ["w worker 5,0", "a stone 3,0", "b stone 9,0", "c stone 27,0", "site wall_plan 25,0"];

#[test]
fn at_pickup_the_site_alone_counts_and_the_worker_finds_the_nearest_material() {
    let trace = Project::colony().actors(&SOURCES).play(&[]);
    let claim = trace.events("claimed")[0];
    assert_eq!((&claim["distance"], claim.get("source")), (&20.0.into(), None));
    assert_eq!(trace.column("picked_up", "from"), "a");
}

#[test]
fn per_source_both_legs_count_and_only_the_nearest_few_are_offered() {
    let claim = |offered: &str| {
        let colony = Project::colony().setting("supply: PerSource").setting(offered);
        let trace = colony.actors(&SOURCES).play(&[]);
        let claim = trace.events("claimed")[0];
        assert_eq!(claim["source"], trace.column("picked_up", "from"));
        format!("{} {}", claim["source"], claim["distance"])
    };
    assert_eq!(claim("sources_offered: 3"), r#""b" 20.0"#);
    assert_eq!(claim("sources_offered: 1"), r#""c" 24.0"#);
}

#[test]
fn starting_one_source_cancels_the_others() {
    for colony in Project::colonies() {
        let trace = colony
            .actors(&[SOURCES.as_slice(), &["v worker 0,4"]].concat())
            .expects(&["0.1 Cannot v supply site Taken", "20 Stock Stone 2"])
            .play(&[]);
        assert_eq!(trace.column("claimed", "task"), "supply build");
    }
}

#[test]
fn what_one_load_does_not_bring_is_offered_anew() {
    for colony in Project::colonies() {
        let trace = colony
            .setting("sources_offered: 1")
            .actors(&[
                "w worker 0,0",
                "a stone 5,0 count: 2",
                "b stone 20,0 count: 9",
                "site hut_plan 3,0",
            ])
            .expects(&["20 Completed build 1", "20 Stock Stone 3"])
            .play(&[]);
        assert_eq!(trace.column("picked_up", "from"), "a b b");
        assert_eq!(trace.column("picked_up", "count"), "2 5 1");
    }
}

#[test]
fn one_stone_is_not_promised_to_two_sites() {
    for colony in Project::colonies() {
        let trace = colony
            .actors(&[
                "w worker 0,0",
                "v worker 0,4",
                "s stone 9,2",
                "a wall_plan 3,0",
                "b wall_plan 20,4",
            ])
            .expects(&["0.1 Cannot v supply b NoMaterial"])
            .play(&[]);
        assert_eq!(trace.column("claimed", "object"), "a a");
    }
}

#[test]
fn a_recipe_gathers_each_material_and_repeats_while_it_is_wanted() {
    for colony in Project::colonies() {
        colony
            .adding("actors/stove", r#"materials: [(tag: "Item.Stone", count: 1)]"#)
            .actors(&[
                "w worker 0,0",
                "logs wood 3,0 count: 9",
                "s stone 3,4 count: 9",
                "stove stove 9,0",
            ])
            .expects(&[
                "12 Stock Meal 2",
                "12 Stock Wood 5",
                "12 Stock Stone 7",
                "12 Posted cook 0",
            ])
            .expects(&["20 Completed eat 1", "20 Completed cook 3", "20 Stock Meal 2"])
            .play(&["13 SetAttribute w hunger 80"]);
    }
}

#[test]
fn a_site_between_two_rooms_is_supplied_from_the_workers_own() {
    for colony in Project::colonies() {
        colony
            .setting("sources_offered: 1")
            .map(&["............"])
            .actors(&[
                "w worker 5,0",
                "own wood 0,0 count: 2",
                "stove stove 9,0",
                "beyond wood 10,0 count: 2",
            ])
            .expects(&["20 Completed cook 1"])
            .play(&[]);
    }
}

#[test]
fn a_site_is_brought_no_more_than_it_has_room_for() {
    for colony in Project::colonies() {
        let trace = colony
            .adding("actors/hut_plan", "capacity: 8")
            .actors(&[
                "w worker 0,0",
                "s stone 3,0 count: 9",
                "site hut_plan 9,0",
                "junk wood @site count: 2",
            ])
            .expects(&["20 Held site 8", "20 Cannot w supply site NoRoom"])
            .play(&[]);
        assert_eq!(trace.column("picked_up", "count"), "5 1");
    }
}

#[test]
fn scarce_material_finishes_as_many_sites_as_it_can() {
    for (stone, huts) in [(8, 1), (15, 1), (16, 2)] {
        for project in Project::colonies() {
            let stone = format!("s stone 20,2 count: {stone}");
            let crew = ["u worker 2,0", "v worker 20,0", "w worker 38,0", &stone];
            let sites = ["x hut_plan 0,4", "y hut_plan 20,4", "z hut_plan 39,4"];
            let project = project.actors(&[&crew[..], &sites].concat()).lasting(60.0);
            project.expects(&[&format!("60 Completed build {huts}")]).play(&[]);
        }
    }
}

#[test]
fn scarce_material_goes_to_the_site_that_it_is_enough_for() {
    let small = r#"ActorKind(tags: ["Object.Plan"], blueprint: true, materials: [(tag: "Item.Stone", count: 3)])"#;
    for project in Project::colonies() {
        let cast =
            ["w worker 0,0", "s stone 1,0 count: 3", "large hut_plan 2,0", "small shed 30,0"];
        project
            .with("actors/shed", small)
            .actors(&cast)
            .expects(&["20 Completed build 1"])
            .play(&[]);
    }
}

#[test]
fn a_load_is_filled_from_the_stacks_at_hand() {
    for project in Project::colonies() {
        let cast = [
            "w worker 9,0",
            "a stone 1,0 count: 2",
            "b stone 1,1",
            "c stone 1,0 count: 4",
            "x hut_plan 30,0",
        ];
        let trace = project.actors(&cast).expects(&["20 Held x 7"]).play(&[]);
        assert_eq!(trace.column("put_down", "count"), "5 2");
    }
}

#[test]
fn a_tree_can_walk_on_to_further_stacks() {
    let more = r#"(name: "More", actions: [(action: "find_material", with: {"more_within": Number(6)})],
        transitions: [(on: Succeeded, to: State("Fetch")), (on: Failed, to: Next)]), (name: "Bring""#;
    let stones = ["w worker 0,0", "a stone 1,0", "b stone 6,0", "c stone 11,0", "far stone 25,4"];
    for project in Project::colonies() {
        let project = project.edit("trees/carry", r#"(name: "Bring""#, more);
        let trace = project.actors(&[&stones[..], &["x hut_plan 0,4"]].concat()).play(&[]);
        assert_eq!(trace.column("put_down", "count"), "3 1");
    }
    let hauling =
        Project::colony().setting("haul: Always").edit("trees/carry", r#"(name: "Bring""#, more);
    let trace = hauling.actors(&[&stones[..], &["store shelf 0,4"]].concat()).play(&[]);
    assert_eq!(trace.column("put_down", "count"), "3 1");
}

#[test]
fn an_interrupted_worker_sets_its_load_down() {
    for project in Project::colonies() {
        project
            .edit("commands/carry", r#", on_end: [(action: "drop")]"#, "")
            .actors(&["w worker 0,0", "s stone 1,0 count: 8", "x hut_plan 20,0"])
            .expects(&["0.5 Held w 5", "1 Held w 0", "20 Completed build 1"])
            .play(&["1 Issue w walk 0,4"]);
    }
}

#[test]
fn stock_is_what_a_worker_can_use() {
    Project::colony()
        .map(&["......#..."])
        .actors(&[
            "w worker 0,0",
            "a stone 1,0",
            "store shelf 2,0",
            "b stone @store count: 2",
            "c stone 8,0 count: 4",
        ])
        .expects(&["0 Stock Stone 3", "1 Stock Stone 2", "2 Stock Stone 0", "3 Stock Stone 4"])
        .play(&["1 Forbid a true", "2 Forbid store true", "3 SetWall 6,0 false"]);
}

#[test]
fn idle_workers_step_aside_by_the_plain_move_if_no_command_is_named() {
    Project::colony()
        .edit("project", r#"step_aside: "walk""#, "")
        .map(&["........", "###.####", "###.####"])
        .actors(&[
            "w worker 0,0",
            r#"idler worker 3,2 preferences: {"build": 0, "supply": 0}"#,
            "s stone 1,0",
            "x wall_plan 3,1",
        ])
        .expects(&["20 Completed build 1"])
        .play(&[]);
}
