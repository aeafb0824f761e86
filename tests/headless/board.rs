//! Weights, claims and releases.

use serde_json::json;

use crate::support::Project;

fn claimed(project: &Project, script: &[&str]) -> Vec<String> {
    let trace = project.play(script);
    let text = |line: &serde_json::Value, key: &str| line[key].as_str().unwrap().to_owned();
    let claims = trace.events("claimed").into_iter();
    claims.map(|line| text(line, "unit") + &text(line, "object")).collect()
}

#[test]
fn a_weight_is_the_product_of_four_with_the_real_path() {
    let project = Project::new()
        .actors(&[r#"w laborer 0,3 preferences: {"dig": 3}"#, "x stone 0,5 weight: 7"]);
    let trace = project.play(&["0 Post x dig"]);
    let claim = trace.events("claimed")[0];
    assert_eq!(claim["distance"], 20.0);
    assert_eq!(
        claim["weight"],
        json!({"type": 2.0, "object": 7.0, "preference": 3.0, "position": 0.5, "total": 21.0})
    );
    assert_eq!(trace.claims(), "0: w claimed x; 24: w completed x");
}

#[test]
fn the_heaviest_goes_first_and_ties_go_to_the_older() {
    let project =
        Project::new().actors(&["w laborer 5,0", "x stone 4,0", "y stone 6,0", "z stone 9,0"]);
    assert_eq!(claimed(&project, &["0 Post y tidy", "0 Post x tidy"]), ["wy", "wx"]);
    assert_eq!(claimed(&project, &["0 Post x tidy", "0 Post y tidy"]), ["wx", "wy"]);
    assert_eq!(claimed(&project, &["0 Post x tidy", "0 Post z dig"]), ["wz", "wx"]);
}

#[test]
fn a_contested_task_goes_to_whom_it_weighs_most_and_the_other_takes_its_next() {
    let project =
        Project::new().actors(&["v laborer 0,0", "w laborer 5,0", "x stone 6,0", "y stone 0,1"]);
    assert_eq!(claimed(&project, &["0 Post x dig"]), ["wx"]);
    assert_eq!(claimed(&project, &["0 Post x dig", "0 Post y tidy"]), ["wx", "vy"]);
}

#[test]
fn never_unreachable_and_unable_are_not_claimed() {
    let project = Project::new().actors(&[
        r#"w laborer 0,0 preferences: {"dig": 0}"#,
        r#"v laborer 0,1 tags: ["Held.Stunned"]"#,
        "t trooper 0,2",
        "x stone 1,0",
        "sealed stone 11,6",
    ]);
    assert_eq!(claimed(&project, &["0 Post x dig", "0 Post sealed tidy"]), [""; 0]);
}

#[test]
fn a_task_is_taken_up_when_a_way_opens() {
    let project = Project::new().actors(&["w laborer 9,3", "gate boulder 9,4", "x stone 9,6"]);
    let claims = project.play(&["0 Post x dig", "1 Remove gate"]).claims();
    assert_eq!(claims, "10: w claimed x; 17: w completed x");
}

#[test]
fn an_object_on_a_blocked_tile_is_measured_to_its_nearest_open_neighbor() {
    for object in ["x boulder 3,3", "x stone 3,4"] {
        let trace = Project::new().actors(&["w laborer 0,3", object]).play(&["0 Post x dig"]);
        assert_eq!(trace.events("claimed")[0]["distance"], 2.0);
        assert_eq!(trace.events("completed").len(), 1);
    }
}

#[test]
fn a_direct_order_releases_the_claim_and_the_task_is_not_resumed() {
    let project = Project::new().actors(&["w laborer 0,0", "x stone 1,0"]);
    for way in ["Issue", "InsertFront"] {
        let trace = project.play(&["0 Post x dig", &format!("0.2 {way} w pause")]);
        assert_eq!(
            trace.claims(),
            "0: w claimed x; 2: w released x; 13: w claimed x; 18: w completed x"
        );
        assert_eq!(trace.events("started").len(), 3);
    }
}

#[test]
fn removing_the_worker_or_the_object_leaves_no_claim() {
    let project = Project::new().actors(&["w laborer 0,0", "v laborer 3,0", "x stone 1,0"]);
    let claims = |step: &str| project.play(&["0 Post x dig", step]).claims();
    assert_eq!(claims("0.2 Remove x"), "0: w claimed x; 2: w released x");
    assert_eq!(
        claims("0.2 Remove w"),
        "0: w claimed x; 2: w released x, v claimed x; 8: v completed x"
    );
}

#[test]
fn a_task_that_fails_backs_off_for_longer_each_time() {
    let project = Project::new()
        .edit("commands/toil", "target", "fails_when: Always, target")
        .actors(&["w laborer 0,0", "x stone 1,0"]);
    let trace = project.play(&["0 Post x dig"]);
    let ticks: Vec<_> = trace.events("claimed").iter().map(|line| &line["tick"]).collect();
    assert_eq!(ticks, [0, 10, 30]);
}

#[test]
fn rounding_does_not_break_a_tie() {
    let project =
        Project::new().actors(&["w laborer 0,0", "x stone 1,0 weight: 3", "y stone 8,0 weight: 4"]);
    assert_eq!(claimed(&project, &["0 Post x tidy", "0 Post y tidy"]), ["wx", "wy"]);
    assert_eq!(claimed(&project, &["0 Post y tidy", "0 Post x tidy"]), ["wy", "wx"]);
}

#[test]
fn an_order_that_aims_at_an_objects_place_is_cancelled_with_it() {
    let project =
        Project::new().edit("tasks/dig", "toil", "walk").actors(&["w laborer 0,0", "x stone 9,0"]);
    let claims = project.play(&["0 Post x dig", "0.2 Remove x"]).claims();
    assert_eq!(claims, "0: w claimed x; 2: w released x");
}
