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
