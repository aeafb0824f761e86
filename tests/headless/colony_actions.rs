//! The actions of colony work, in a tree that a direct order runs.

use crate::support::Project;

const CAST: [&str; 7] = [
    "w worker 0,0",
    "s stone 1,0 count: 9",
    "far stone 9,0",
    "store shelf 0,1",
    "logs wood @store count: 6",
    "r rock 1,1",
    "x post 30,0",
];

/// Has `w` run calls in turn on a target, each given as `action arguments`, and gives how it ended.
fn run(target: &str, calls: &[&str], expected: &[&str]) -> String {
    let states = calls.iter().enumerate().map(|(index, call)| {
        let (action, with) = call.split_once(' ').unwrap_or((call, ""));
        let next = if index + 1 == calls.len() { "Succeed" } else { "Next" };
        format!(
            r#"(name: "{index}", actions: [(action: "{action}", with: {{{with}}})],
                transitions: [(on: Succeeded, to: {next}), (on: Failed, to: Fail)]),"#
        )
    });
    let tree =
        format!(r#"StateTree(root: (name: "Root", children: [{}]))"#, String::from_iter(states));
    let trace = Project::colony()
        .with_tree("act", &tree)
        .adding("commands/act", "target: Actor, outlives_target: true")
        .actors(&CAST)
        .expects(expected)
        .play(&[&format!("0 Issue w act @{target}")]);
    let end = trace.events("ended")[0];
    format!("{} in {} s", end["result"].as_str().unwrap(), (end["tick"].as_u64().unwrap() + 5) / 10)
}

const DONE: &str = "succeeded in 0 s";
const FAILED: &str = "failed in 0 s";
const TAKE: &str = r#"pick_up "item": Target"#;

#[test]
fn work_takes_its_time_over_its_rate() {
    assert_eq!(run("r", &[r#"work "seconds": Number(6)"#], &[]), "succeeded in 6 s");
    assert_eq!(
        run("r", &[r#"work "seconds": Number(6), "rate": Number(3)"#], &[]),
        "succeeded in 2 s"
    );
}

#[test]
fn pick_up_takes_what_is_asked_and_can_be_carried_from_within_reach() {
    assert_eq!(run("s", &[TAKE], &["1 Held w 5", "1 Stock Stone 10"]), DONE);
    assert_eq!(run("s", &[r#"pick_up "item": Target, "count": Number(2)"#], &["1 Held w 2"]), DONE);
    assert_eq!(run("logs", &[TAKE], &["1 Held w 5", "1 Held store 1"]), DONE);
    assert_eq!(run("s", &[TAKE, TAKE], &["1 Held w 4", "1 Stock Stone 10"]), DONE);
    assert_eq!(run("far", &[TAKE], &["1 Held w 0"]), FAILED);
    assert_eq!(run("r", &[TAKE], &["1 Held w 0"]), FAILED);
}

#[test]
fn drop_needs_room_and_puts_nothing_inside_an_item() {
    let stow = r#"drop "into": First(Find(around: Unit, radius: Number(2), when: IsKind(Candidate, Kind("shelf"))))"#;
    let take_four = r#"pick_up "item": Target, "count": Number(4)"#;
    assert_eq!(run("s", &[TAKE, "drop"], &["1 Held w 0", "1 Stock Stone 10"]), DONE);
    assert_eq!(run("s", &[take_four, stow], &["1 Held store 10"]), DONE);
    assert_eq!(run("s", &[TAKE, stow], &["1 Held store 6", "1 Held w 5"]), FAILED);
    assert_eq!(run("s", &[TAKE, r#"drop "into": Target"#], &["1 Held w 5"]), FAILED);
}

#[test]
fn use_up_takes_all_that_is_asked_or_nothing() {
    assert_eq!(run("s", &["use_up"], &["1 Stock Stone 1"]), DONE);
    assert_eq!(run("store", &[r#"use_up "count": Number(4)"#], &["1 Stock Wood 2"]), DONE);
    assert_eq!(run("store", &[r#"use_up "count": Number(7)"#], &["1 Stock Wood 6"]), FAILED);
    let stones = r#"use_up "tag": Tag("Item.Stone"), "count": Number(1)"#;
    assert_eq!(run("store", &[stones], &["1 Stock Wood 6"]), FAILED);
}

#[test]
fn transform_replaces_an_object_and_spills_what_it_stores() {
    assert_eq!(run("r", &["transform"], &["1 Stock Stone 13"]), DONE);
    assert_eq!(run("store", &["transform"], &["1 Stock Wood 6"]), DONE);
}

#[test]
fn post_task_posts_once_and_only_on_what_suits() {
    let post = |task: &str| format!(r#"post_task "task": TaskType("{task}")"#);
    run("x", &[&post("chore"), &post("chore")], &["1 Posted chore 1", "20 Completed chore 1"]);
    run("x", &[&post("mine")], &["1 Posted mine 0"]);
}

#[test]
fn spawn_makes_items_in_full_stacks_and_other_actors_one_by_one() {
    let spawn = |kind: &str, count: u32| {
        format!(r#"spawn "kind": Kind("{kind}"), "count": Number({count})"#)
    };
    assert_eq!(run("x", &[&spawn("meal", 45)], &["1 Stock Meal 45", "1 Posted eat 3"]), DONE);
    assert_eq!(run("x", &[&spawn("vent", 4)], &["1 Posted breathe 4"]), DONE);
    assert_eq!(run("x", &[&spawn("vent", 0)], &["1 Posted breathe 0"]), DONE);
}
