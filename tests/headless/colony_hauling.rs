//! Stacks, carrying and storage.

use crate::support::Project;

#[test]
fn loose_items_are_hauled_when_marked_or_always() {
    let hauled = |setting: &str| {
        let cast = ["w worker 0,0", "a stone 2,0", "b wood 4,0", "c wood 5,0", "store shelf 9,0"];
        let colony = Project::colony().setting(setting).actors(&cast);
        colony.play(&["0 Post a haul", "0 Forbid c true"]).column("completed", "object")
    };
    assert_eq!(hauled("haul: WhenMarked"), "a");
    assert_eq!(hauled("haul: Always"), "a b");
}

#[test]
fn a_stack_goes_in_loads_and_tops_up_the_stacks_in_store() {
    let trace = Project::colony()
        .edit("actors/shelf", "10", "50")
        .actors(&[
            "w worker 0,0",
            "s stone 2,0 count: 12",
            "store shelf 9,0",
            "old stone @store count: 14",
        ])
        .expects(&["20 Held store 26", "20 Stock Stone 26", "20 Posted haul 0"])
        .holds(20.0, r#"Compare(Amount(Actor("old")), Equal, Number(20))"#)
        .play(&["0 Post s haul"]);
    assert_eq!(trace.column("picked_up", "count"), "5 5 2");
    assert_eq!(trace.events("completed").len(), 3);
}

#[test]
fn an_item_goes_to_the_heaviest_then_nearest_store_that_takes_it() {
    let colony =
        Project::colony().with("actors/larder", r#"ActorKind(stores: ["Item.Meal"])"#).actors(&[
            "w worker 39,0",
            "s stone 10,0",
            "wrong larder 11,0 weight: 9",
            "far shelf 30,0",
            "near shelf 4,0",
        ]);
    let store = |step: &str| colony.play(&["0 Post s haul", step]).column("put_down", "into");
    assert_eq!(store("0 Weigh far 5"), "near");
    assert_eq!(store("0 Weigh far 6"), "far");
    assert_eq!(store("0 Forbid near true"), "far");
    assert_eq!(store("0.5 Remove near"), "far");
}

#[test]
fn hauling_waits_for_room_and_goes_on_when_there_is_some() {
    Project::colony()
        .actors(&["w worker 0,0", "s stone 2,0", "store shelf 9,0", "old wood @store count: 10"])
        .expects(&["4 Cannot w haul s NoRoom", "20 Held store 1"])
        .play(&["0 Post s haul", "5 Remove old"]);
}

#[test]
fn a_load_that_is_dropped_on_the_way_is_still_hauled() {
    Project::colony()
        .actors(&["w worker 0,0", "s stone 1,0 count: 7", "store shelf 20,0"])
        .expects(&["0.9 Held w 5", "1 Held w 0", "20 Held store 7"])
        .play(&["0 Post s haul", "1 Issue w walk 0,4"]);
}

#[test]
fn a_worker_that_can_carry_nothing_takes_no_load() {
    Project::colony()
        .edit("actors/worker", "capacity: 5", "capacity: 0")
        .actors(&["w worker 0,0", "s stone 1,0", "store shelf 3,0", "site hut_plan 5,0"])
        .expects(&["1 Cannot w haul s NoRoom", "1 Cannot w supply site NoRoom"])
        .play(&["0 Post s haul"]);
}

#[test]
fn a_hauler_turns_back_when_its_room_is_taken_by_hand() {
    let stow = r#"StateTree(root: (name: "Stow", transitions: [(on: Succeeded, to: Succeed)],
        actions: [(action: "drop", with: {"into": Target})]))"#;
    let trace = Project::colony()
        .with_tree("stow", stow)
        .adding("commands/stow", "target: Actor")
        .actors(&[
            "w worker 0,0",
            "s stone 1,0 count: 5",
            "store shelf 30,0",
            "old wood @store count: 5",
            r#"v worker 31,0 preferences: {"haul": 0}"#,
            "extra wood @v count: 2",
        ])
        .expects(&["20 Held store 10", "20 Stock Stone 5"])
        .play(&["0 Post s haul", "1 Issue v stow @store"]);
    assert_eq!(trace.column("released", "tick"), "10");
}

#[test]
fn a_worker_in_a_wall_is_not_held_up_by_an_item_and_stores_on_its_two_sides() {
    let trace = Project::colony()
        .map(&["........."])
        .actors(&["w worker 3,0", "s stone 2,0", "a shelf 5,0", "b shelf 6,0", "x post 8,0"])
        .play(&["0 SetWall 3,0 true", "0 Post s haul", "0 Post x chore"]);
    assert_eq!(trace.work(), "w chore x, w done");
}
