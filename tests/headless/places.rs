//! Choosing places, and the arithmetic that scores them.

use crate::support::Project;

/// The nook at 1, 0 is near to 3, 0 in a straight line, and far on foot.
const YARD: [&str; 4] = ["..#....", "..#..#.", "..#....", "......."];

fn yard() -> Project {
    let zones = r#"zones: {"nook": [(from: (2, 1), to: (0, 0))]}"#;
    Project::new()
        .ground(&YARD)
        .adding("maps/field", zones)
        .actors(&["a trooper 3,0", "b trooper 3,1"])
}

fn is(query: &str, at: &str) -> String {
    format!("Compare(Distance(BestPlace({query}), Location({at})), Below, Number(0.001))")
}

#[test]
fn the_best_place_has_the_highest_score_of_those_that_pass() {
    let hidden = "among: Area(@a, Number(6)), when: Not(ClearLine(Place, @a))";
    let rightmost = "score: Distance(Place, Location(-99, 0))";
    yard()
        .holds(0.0, &is(&format!("{hidden}, score: Negate(Distance(@a, Place))"), "1, 0"))
        .holds(0.0, &is(&format!("{hidden}, score: Negate(PathLength(@a, Place))"), "6, 1"))
        .holds(0.0, &is(&format!(r#"among: Zone("nook"), {rightmost}"#), "1, 1"))
        .holds(0.0, &is(&format!("among: Area(@a, Number(2)), {rightmost}"), "5, 0"))
        // The point at 5, 1 is in a wall.
        .holds(0.0, &is(&format!("among: Ring(@b, Number(2), Number(4)), {rightmost}"), "3, 3"))
        .play(&[]);
}

#[test]
fn a_place_without_a_score_is_left_out_and_no_place_is_no_value() {
    let query = |score: &str| format!("among: Area(@a, Number(1)), score: {score}");
    let nowhere = format!("Distance(@a, BestPlace({}))", query("Divide(Number(1), Number(0))"));
    let not_own = query("Divide(Number(1), Multiply(Distance(Place, @a), Distance(Place, @b)))");
    yard().gives(0.0, &nowhere, None).holds(0.0, &is(&not_own, "4, 0")).play(&[]);
}

#[test]
fn cover_is_a_wall_right_in_front_even_one_that_can_be_seen_over() {
    let project = Project::new().with(
        "maps/field",
        r#"Map(rows: ["........", "........", "..=.....", "........", "........"], terrain: {"=": (wall: true, opaque: false)})"#,
    );
    let project = project
        .with("actors/crate", "ActorKind(blocks: true)")
        .actors(&["a trooper 1,2", "x crate 6,0"]);
    let in_cover =
        |place: &str, threat: &str| format!("InCover(Location({place}), Location({threat}))");
    let covered = [("1, 2", "7, 2"), ("1, 2", "4, 4"), ("1, 1", "4, 4"), ("7, 0", "0, 0")];
    let exposed = [
        ("1, 2", "1, 0"),
        ("1, 2", "2, 4"),
        ("1, 2", "0, 2"),
        ("5, 2", "0, 2"),
        ("0, 2", "7, 2"),
        ("4, 2", "0, 2"),
        ("2, 0", "2, 4"),
        ("2, 4", "2, 0"),
        ("1, 2", "2, 2"),
        ("1, 1", "7, 1"),
        ("1, 2", "1, 2"),
        ("0, 4", "-5, 4"),
    ];
    let conditions = covered.map(|(place, threat)| in_cover(place, threat)).into_iter();
    let conditions = conditions
        .chain(exposed.map(|(place, threat)| format!("Not({})", in_cover(place, threat))));
    conditions
        .fold(project, |project, it| project.holds(0.0, &it))
        .holds(0.0, "ClearLine(@a, Location(7, 2))")
        .play(&[]);
}

#[test]
fn a_remainder_wraps_around_and_an_if_needs_only_one_side() {
    let nothing = "Divide(Number(1), Number(0))";
    yard()
        .gives(2.5, "Remainder(Time, Number(2))", Some(0.5))
        .gives(0.0, "Remainder(Number(-1), Number(4))", Some(3.0))
        .gives(0.0, "Remainder(Number(1), Number(0))", None)
        .gives(0.0, "Remainder(Number(8), Number(-4))", Some(0.0))
        .gives(0.0, "Remainder(Number(-1e-20), Number(4))", Some(0.0))
        .holds(0.0, "Compare(Remainder(Number(1.7), Number(0.1)), AtLeast, Number(0))")
        .gives(0.0, &format!("If(Always, Number(2), {nothing})"), Some(2.0))
        .gives(0.0, &format!("If(Never, {nothing}, Number(3))"), Some(3.0))
        .play(&[]);
}

#[test]
fn a_path_length_goes_around_walls_and_counts_mud() {
    let project = Project::new().ground(&[".#.#.", ".~.#."]).actors(&["a trooper 0,0"]);
    (project.gives(0.0, "PathLength(@a, Location(2, 0))", Some(8.0)))
        .gives(0.0, "PathLength(Location(2, 0), @a)", Some(8.0))
        .gives(0.0, "PathLength(@a, @a)", Some(0.0))
        .gives(0.0, "PathLength(@a, Location(4, 0))", None)
        .gives(2.0, "PathLength(@a, Location(4, 0))", Some(10.0))
        .play(&["1 SetWall 3,0 false"]);
}

#[test]
fn a_walk_between_buildings_leaves_from_any_side() {
    let rows = ["####.....", "...#.....", "...#.....", "........."];
    let project = Project::new().ground(&rows).actors(&["x hall 1,1", "y hall 6,1"]);
    (project.with("actors/hall", "ActorKind(blocks: true, footprint: (2, 2))"))
        .gives(0.0, "PathLength(@x, @y)", Some(2.0))
        .gives(0.0, "PathLength(@y, @x)", Some(2.0))
        .play(&[]);
}

#[test]
fn units_that_choose_in_one_tick_keep_apart() {
    let go = r#"(action: "move_to", with: {"to": BestPlace(among: Area(Location(6, 3), Number(3)),
        score: Negate(Distance(Place, Location(6, 3))), apart: Number(2))})"#;
    let apart = "Compare(Distance(@a, @b), AtLeast, Number(2))";
    let one_is_there = "Min(Distance(@a, Location(6, 3)), Distance(@b, Location(6, 3)))";
    let project = yard().with_calls(&[go]).holds(3.0, apart).gives(3.0, one_is_there, Some(0.0));
    project.play(&["0 Issue a t", "0 Issue b t"]);
}

#[test]
fn a_zone_includes_its_corners_in_either_order() {
    let inside = |at: &str| format!(r#"InZone(Location({at}), "nook")"#);
    (yard().holds(0.0, &inside("0, 0")).holds(0.0, &inside("2.4, 1.4")))
        .holds(0.0, &format!("Not({})", inside("1, 1.6")))
        .play(&[]);
}

#[test]
fn curves_and_arithmetic_give_what_a_designer_expects() {
    let curve = |x: f64| format!("Curve(Number({x}), [(0, 1), (5, 0.2), (9, 0)])");
    let cases = [
        (curve(-3.0), Some(1.0)),
        (curve(2.5), Some(0.6)),
        (curve(5.0), Some(0.2)),
        (curve(99.0), Some(0.0)),
        ("Power(Number(9), Number(0.5))".into(), Some(3.0)),
        ("Power(Number(-9), Number(0.5))".into(), None),
        ("Round(Number(-2.5))".into(), Some(-3.0)),
        ("Floor(Number(-2.5))".into(), Some(-3.0)),
        ("Ceil(Number(-2.5))".into(), Some(-2.0)),
        ("Angle(Direction(1, 0), Direction(-1, -1))".into(), Some(135.0)),
        ("Time".into(), Some(1.5)),
    ];
    let project = cases.iter().fold(yard(), |project, (it, value)| project.gives(1.5, it, *value));
    project.play(&[]);
}

#[test]
fn a_chance_per_second_does_not_depend_on_the_tick_rate() {
    let tree = r#"StateTree(root: (name: "Root", actions: [$wait(99)],
        transitions: [(on: Tick, when: ChancePerSecond(Number(0.5)), to: Succeed)]))"#;
    let cast = Vec::from_iter((0..400).map(|it| format!(r#"u{it} trooper 0,0 squad: "q""#)));
    for rate in ["5", "60"] {
        let project = Project::new().actors(&Vec::from_iter(cast.iter().map(String::as_str)));
        let project = project.edit("project", "second: 10", &format!("second: {rate}"));
        let trace = project.with_tree("t", tree).lasting(1.0).play(&["0 Issue q t"]);
        let ended = trace.events("ended").into_iter().filter(|it| it["unit"] != "q").count();
        assert!((170..=250).contains(&ended), "{ended} at {rate}");
    }
}

#[test]
fn a_query_that_cannot_be_is_an_error_with_a_fix() {
    for (to, words) in [
        ("BestPlace(among: Area(Unit, Number(1e9)), score: Number(1))", "limit of 256"),
        ("BestPlace(among: Ring(Unit, Number(1), Number(1e9)), score: Number(1))", "limit of 1"),
        (r#"BestPlace(among: Zone("noko"), score: Number(1))"#, r#"did you mean "nook""#),
        ("Place", "in the condition or the score of BestPlace"),
        ("Offset(Unit, Curve(Number(1), []), Number(0))", "point"),
        ("Offset(Unit, Curve(Number(1), [(2, 0), (1, 0)]), Number(0))", "point"),
    ] {
        let call = format!(r#"(action: "move_to", with: {{"to": {to}}})"#);
        yard().with_calls(&[&call]).call("check p").exits(1).says(words);
    }
}

#[test]
fn no_query_hangs_a_tick() {
    let rows = vec![".".repeat(300); 300];
    let area = |radius: &str| format!("among: Area(Unit, {radius})");
    let inner = format!(
        "BestPlace({}, score: PathLength(Place, Offset(Place, Number(90), Number(0))))",
        area("Number(60)")
    );
    for query in [
        format!(
            r#"{}, score: Number(1)"#,
            area(r#"Multiply(Number(1e99), Attribute(Unit, "health"))"#)
        ),
        format!("{}, score: Distance(Place, {inner})", area("Number(60)")),
    ] {
        let call = format!(r#"(action: "move_to", with: {{"to": BestPlace({query})}})"#);
        let project = Project::new().ground(&Vec::from_iter(rows.iter().map(String::as_str)));
        let project = project.actors(&["a trooper 100,100"]).with_calls(&[&call]);
        let out = project.staged(&["0 Issue a t"]).call_capped("run p s --trace -").out;
        assert!(out.contains(r#""failed""#), "{out}");
    }
}
