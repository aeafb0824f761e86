//! Walking the routes of a map. A unit walks one tile in a tick.

use std::collections::BTreeSet;

use crate::support::{Project, Trace};

fn with_routes(arguments: &str) -> Project {
    let routes = r#"routes: {"round": [(2, 0), (5, 0), (5, 3)], "spot": [(0, 0)]}"#;
    let project = Project::new().adding("maps/field", routes);
    (project.actors(&[r#"a trooper 0,0 route: "round""#, "b trooper 0,1"]))
        .with_calls(&[&format!(r#"(action: "walk_route", with: {{{arguments}}})"#)])
}

/// Which of the three points `a` comes to, in turn.
fn visits(project: &Project, script: &[&str]) -> String {
    let out = project.staged(script).call("run p s --trace - --detail positions").exits(0).out;
    let trace = Trace::of(&out);
    let moves = trace.events("moved").into_iter().filter(|line| line["actor"] == "a");
    let points = moves.filter_map(|line| {
        let is_here = |&(x, y): &(f64, f64)| line["x"] == x && line["y"] == y;
        [(2.0, 0.0), (5.0, 0.0), (5.0, 3.0)].iter().position(is_here)
    });
    points.map(|point| point.to_string()).collect()
}

#[test]
fn a_route_is_walked_once_or_in_a_loop_or_back_and_forth() {
    for (arguments, points) in
        [("", "012"), (r#""loop": Always"#, "012012"), (r#""back_and_forth": Always"#, "0121012")]
    {
        assert_eq!(visits(&with_routes(arguments).lasting(2.2), &["0 Issue a t"]), points);
    }
    assert_eq!(with_routes("").play(&["0 Issue a t"]).orders("a"), "0: t started; 8: t succeeded");
    let paused = with_routes(r#""pause": Number(1)"#).stands_at(1.0, "a", "2, 0");
    assert_eq!(paused.play(&["0 Issue a t"]).orders("a"), "0: t started; 38: t succeeded");
}

#[test]
fn an_interrupted_unit_goes_on_and_one_that_has_finished_starts_over() {
    let script = ["0 Issue a t", "0.3 Issue a walk 8,3", "1.5 Issue a t", "3 Issue a t"];
    assert_eq!(visits(&with_routes("").lasting(5.0), &script), "012012");
}

#[test]
fn a_walk_that_is_interrupted_in_its_last_pause_does_not_start_over() {
    let project = with_routes(r#""pause": Number(1)"#).lasting(6.0);
    let script = ["0 Issue a t", r#"3.2 InsertFront a pause arguments: {"seconds": Number(0.1)}"#];
    assert_eq!(visits(&project, &script), "012");
}

#[test]
fn a_named_route_comes_before_the_units_own_and_none_fails() {
    let named = with_routes(r#""route": Text("spot"), "loop": Always"#);
    named
        .stands_at(1.0, "a", "0, 0")
        .stands_at(1.0, "b", "0, 0")
        .play(&["0 Issue a t", "0 Issue b t"]);
    assert!(with_routes("").play(&["0 Issue b t"]).orders("b").ends_with("failed"));
}

#[test]
fn an_unknown_or_misplaced_route_is_an_error_with_a_fix() {
    let says = |project: Project, words| project.staged(&[]).call("check p").exits(1).says(words);
    says(with_routes(r#""route": Text("rond")"#), r#"did you mean "round""#);
    says(with_routes("").actors(&[r#"a trooper 0,0 route: "rond""#]), r#"did you mean "round""#);
    says(with_routes("").actors(&["a trooper 0,0 facing: (0, 0)"]), "no direction");
    says(with_routes("").edit("maps/field", "(5, 3)", "(50, 3)"), "off the map");
}

#[test]
fn a_crowd_passes_a_corner_without_each_touching_it_and_a_lone_body_touches_it() {
    let touches = |count: usize, points: &str, arguments: &str| {
        let place = |index: usize| format!("u{index} trooper {},{}", index % 4, index / 4);
        let actors = Vec::from_iter((0..count).map(place));
        let walk =
            format!(r#"(action: "walk_route", with: {{"route": Text("lane"), {arguments}}})"#);
        let project = Project::new()
            .ground(&[".............."; 10])
            .adding("maps/field", &format!(r#"routes: {{"lane": [{points}]}}"#))
            .adding("actors/trooper", "body: (radius: 0.4)")
            .actors(&Vec::from_iter(actors.iter().map(String::as_str)))
            .with_calls(&[&walk, r#"(action: "remove", with: {"actor": Unit})"#])
            .lasting(30.0);
        let script = Vec::from_iter((0..count).map(|index| format!("0 Issue u{index} t")));
        let script = Vec::from_iter(script.iter().map(String::as_str));
        let run = project.staged(&script).call("run p s --trace - --detail positions");
        let trace = Trace::of(&run.exits(0).out);
        assert_eq!(trace.events("removed").len(), count);
        let is_at_corner = |x: f64, y: f64| (x - 9.0).hypot(y - 2.0) < 0.2;
        let moves = trace.events("moved").into_iter();
        let moves =
            moves.filter(|it| is_at_corner(it["x"].as_f64().unwrap(), it["y"].as_f64().unwrap()));
        BTreeSet::from_iter(moves.map(|it| it["actor"].to_string())).len()
    };
    assert_eq!(touches(1, "(9, 2), (9, 8)", ""), 1);
    for arguments in ["", r#""pause": Number(0.2)"#] {
        let count = touches(20, "(9, 2), (9, 8)", arguments);
        assert!(count < 10, "{count}");
    }
    assert!(touches(20, "(9, 8), (9, 2)", "") > 10, "the end is not passed");
}
