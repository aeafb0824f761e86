//! Sight, hearing and memory. A unit walks one tile in a tick, which is a tenth of a second.

use crate::support::{Project, Trace};

const OPEN: [&str; 9] = ["............"; 9];
const NOISE: &str = r#"(action: "make_noise", with: {"loudness": Number(4)})"#;

/// The kind `guard` has these senses.
fn watch(senses: &str, rows: &[&str], actors: &[&str]) -> Project {
    let kind = r#"default_command: "idle", receivers: [StateTree, BehaviorTree], tags: ["Alive"]"#;
    let project = Project::new().ground(rows).actors(actors);
    project.with("actors/guard", &format!("ActorKind({kind}, senses: ({senses}))"))
}

/// Such as `0: g saw a; 4: g lost a`.
fn sensed(trace: &Trace) -> String {
    trace.view(|line, text| {
        line.get("other").map(|_| ["actor", "event", "other"].map(text).join(" "))
    })
}

#[test]
fn an_actor_sees_what_is_in_range_and_in_its_cone_or_near() {
    let cases = [
        ("9,4", true),
        ("9.01,4", false),
        ("6,6", true),
        ("6,6.01", false),
        ("3,4", true),
        ("2.9,4", false),
    ];
    for (at, is_seen) in cases {
        let cast = [r#"g guard 4,4 team: "Red""#, &format!(r#"a trooper {at} team: "Blue""#)];
        let project = watch("sight: Number(5), angle: Number(90), near: Number(1)", &OPEN, &cast);
        let expected = if is_seen { "0: g saw a" } else { "" };
        assert_eq!(sensed(&project.play(&[])), expected, "{at}");
    }
}

#[test]
fn water_is_seen_across_and_smoke_and_buildings_are_not() {
    for (row, more, is_seen) in
        [(".w.", "0,0", true), (".s.", "0,0", false), (".#.", "0,0", false), ("...", "1,1", false)]
    {
        let stone = format!("s boulder {more}");
        let cast = [r#"g guard 0,1 team: "Red""#, r#"a trooper 2,1 team: "Blue""#, &stone];
        let holds = |it: &str| if is_seen { it.to_owned() } else { format!("Not({it})") };
        let project = watch("", &["...", row], &cast).holds(0.2, &holds("Sees(@g, @a)"));
        project.holds(0.2, &holds("ClearLine(@a, @g)")).play(&[]);
    }
}

#[test]
fn only_those_who_are_noticed_are_seen_and_the_nearest_comes_first() {
    let cast = [
        r#"g guard 0,0 team: "Red""#,
        r#"f trooper 1,0 team: "Red""#,
        r#"a trooper 5,0 team: "Blue""#,
        r#"b trooper 3,0 team: "Blue""#,
    ];
    let project = watch("", &OPEN, &cast).gives(0.2, "Count(Seen(@g))", Some(2.0));
    project.holds(0.2, "Same(First(Seen(@g)), @b)").play(&[]);
    let project = watch(r#"notices: HasTag(Candidate, "Timid")"#, &OPEN, &cast);
    let trace = project.play(&["1 AddTag f Timid", "2 RemoveTag f Timid"]);
    assert_eq!(sensed(&trace), "10: g saw f; 20: g lost f");
}

#[test]
fn a_memory_stays_where_the_other_was_last_seen_until_it_is_forgotten() {
    let cast = [r#"g guard 0,0 team: "Red", squad: "q""#, r#"a trooper 2,0 team: "Blue""#];
    let project = watch("sight: Number(4), memory: Number(2)", &OPEN, &cast)
        .gives(0.5, "SinceSensed(@g, @a)", Some(0.0))
        .holds(2.5, "Same(LastKnown(@g, @a), Location(4, 0))")
        .holds(2.5, "Same(LastKnown(@q, @a), Location(4, 0))")
        .holds(2.5, "All([Same(First(Known(@q)), @a), Not(Sees(@q, @a))])")
        .gives(2.5, "SinceSensed(@g, @a)", Some(1.3))
        .gives(3.5, "Distance(@g, LastKnown(@g, @a))", None)
        .gives(3.5, "Count(Known(@q))", Some(0.0));
    let trace = project.play(&["1 Issue a walk 11,0"]);
    assert_eq!(sensed(&trace), "0: g saw a; 13: g lost a; 32: g forgot a");
}

#[test]
fn walking_and_turning_move_the_cone() {
    let cast = [r#"g guard 6,4 team: "Red", facing: (1, 0)"#, r#"a trooper 1,4 team: "Blue""#];
    let turn =
        r#"(action: "turn", with: {"toward": Direction(-1, 0), "degrees_per_second": Number(90)})"#;
    let project = || watch("angle: Number(20)", &OPEN, &cast).with_calls(&[turn]);
    let halfway = project().gives(1.05, "Angle(Facing(@g), Direction(1, 0))", Some(99.0));
    let trace = halfway.play(&["0 Issue g t"]);
    assert_eq!(trace.orders("g"), "0: t started; 20: t succeeded");
    assert_eq!(sensed(&trace), "20: g saw a");
    assert_eq!(sensed(&project().play(&["1 Issue g walk 5,4"])), "11: g saw a");
}

#[test]
fn a_noise_goes_around_opaque_walls_and_across_water() {
    for (wall, hearing, is_heard) in
        [("#", 1.0, false), ("#", 2.0, true), ("w", 1.0, true), ("s", 1.0, true), (".", 0.4, false)]
    {
        let row = format!(".{wall}.");
        let cast = [r#"g guard 0,0 team: "Red""#, r#"a trooper 2,0 team: "Blue""#];
        let senses = format!("sight: Number(0), hearing: Number({hearing})");
        let project = watch(&senses, &[&row, &row, "..."], &cast).with_calls(&[NOISE]);
        let expected = if is_heard { "0: g heard a" } else { "" };
        assert_eq!(sensed(&project.play(&["0 Issue a t"])), expected, "{wall} {hearing}");
    }
}

#[test]
fn a_tree_hears_where_a_stone_lands() {
    let cast = [r#"g guard 0,0 team: "Red""#, r#"a trooper 11,8 team: "Blue""#];
    let throw = r#"(action: "make_noise", with: {"loudness": Number(4), "at": Location(0, 3)})"#;
    let tree = r#"StateTree(root: (name: "Root", children: [
        (name: "Doze", actions: [$wait(99)], transitions: [(on: Event("Sense.Heard"), to: Next)]),
        (name: "Look", completes: All, actions: [
            (action: "add_tag", with: {"actor": EventTarget, "tag": Tag("Timid")}),
            (action: "move_to", with: {"to": EventPlace}),
            $wait(99),
        ]),
    ]))"#;
    let project = watch("", &OPEN, &cast).with_calls(&[throw]).with_tree("doze", tree);
    (project.stands_at(2.0, "g", "0, 3").holds(2.0, r#"HasTag(@a, "Timid")"#))
        .holds(2.0, "Same(LastKnown(@g, @a), Location(0, 3))")
        .play(&["0 Issue g doze", "1 Issue a t"]);
}

#[test]
fn senses_that_are_switched_off_lose_what_they_saw() {
    let cast = [r#"g guard 0,0 team: "Red""#, r#"a trooper 2,0 team: "Blue""#];
    let project = watch(r#"when: Not(HasTag(Unit, "Busy"))"#, &OPEN, &cast).with_calls(&[NOISE]);
    let trace = project.play(&["1 AddTag g Busy", "2 Issue a t"]);
    assert_eq!(sensed(&trace), "0: g saw a; 10: g lost a");
}

#[test]
fn wait_until_succeeds_once_its_condition_holds() {
    let wait = r#"(action: "wait_until", with: {"that": HasTag(Unit, "Timid")})"#;
    let trace = Project::new().with_calls(&[wait]).play(&["0 Issue a t", "1.5 AddTag a Timid"]);
    assert_eq!(trace.orders("a"), "0: t started; 15: t succeeded");
}

#[test]
fn the_states_of_a_default_command_are_in_the_trace_when_asked_for() {
    let tree = r#"StateTree(root: (name: "Root", children: [(name: "Doze", actions: [
        (action: "send_event", with: {"event": Tag("Noise.Loud")}), $wait(99),
    ])]))"#;
    let project = Project::new().with_tree("doze", tree).actors(&["a trooper 0,0"]);
    let project = project.edit("actors/trooper", r#""idle""#, r#""doze""#);
    assert_eq!(project.play(&[]).story(), "");
    let trace = Trace::of(&project.call("run p s --trace - --detail states").exits(0).out);
    assert_eq!(trace.story(), "0: +Root, +Doze");
    assert_eq!(trace.column("entered", "command"), "doze doze");
    assert_eq!(trace.column("sent", "tag"), "Noise.Loud");
}

#[test]
fn a_project_keeps_its_own_action_and_tag_of_a_new_name() {
    let own = r#"Action(stand_in: (effects: [$say(mine)]))"#;
    let project = Project::new().with("actions/turn", own).with_calls(&[r#"(action: "turn")"#]);
    let project = project.edit("tags", "[", r#"[(name: "Sense.Saw"),"#);
    let trace = project
        .holds(1.0, r#"HasTag(@a, "Sense.Saw")"#)
        .play(&["0 Issue a t", "0 AddTag a Sense.Saw"]);
    assert_eq!(trace.column("said", "says"), "mine");
}

#[test]
fn senses_that_cannot_be_are_errors_with_a_fix() {
    for (senses, words) in [
        ("sight: Number(1e9)", "limit of 256"),
        ("sight: Always", "guard.ron:1:"),
        ("angle: Number(400)", "360"),
        ("memory: Number(-1)", "guard.ron:1:"),
        ("notices: Chance(Number(0.5))", "cannot use random numbers"),
        ("sigth: Number(1)", "sight"),
        (r#"notices: HasTag(Candidate, "Timd")"#, "Timid"),
    ] {
        watch(senses, &OPEN, &[]).call("check p").exits(1).says(words);
    }
    let blind = Project::new()
        .with_calls(&[r#"(action: "wait_until", with: {"that": Exists(First(Seen(Unit)))})"#]);
    blind.call("check p").exits(0).says("no actor kind has senses");
}

#[test]
fn computed_senses_of_any_size_hang_no_tick() {
    let huge = "Multiply(Number(1e150), Attribute(Unit, \"health\"))";
    let senses = ["sight", "near", "hearing", "memory", "angle"].map(|it| format!("{it}: {huge}"));
    let cast = [r#"g guard 0,0 team: "Red""#, r#"a trooper 11,8 team: "Blue""#];
    let noise = format!(r#"(action: "make_noise", with: {{"loudness": {huge}}})"#);
    let project = watch(&senses.join(","), &OPEN, &cast).with_calls(&[&noise]);
    assert_eq!(sensed(&project.play(&["0 Issue a t"])), "0: g saw a, g heard a");
}

#[test]
fn a_noise_just_after_a_sighting_is_remembered_and_keeps_its_maker_known() {
    let noise = r#"(action: "make_noise", with: {"at": Location(1, 6)})"#;
    let cast = [r#"g guard 0,0 team: "Red""#, r#"a trooper 2,0 team: "Blue""#];
    for tick in 30..34 {
        let project = watch(r#"notices: Not(HasTag(Candidate, "Timid"))"#, &OPEN, &cast);
        let project = project.edit("project", "second: 10", "second: 30").with_calls(&[noise]);
        let time = f64::from(tick) / 30.0;
        (project.holds(2.0, "Same(LastKnown(@g, @a), Location(1, 6))"))
            .holds(2.0, "Same(First(Known(@g)), @a)")
            .play(&[&format!("{time} AddTag a Timid"), &format!("{time} Issue a t")]);
    }
}

#[test]
fn a_building_is_seen_if_any_of_its_edge_is() {
    let cast = [r#"g guard 0,1 team: "Red""#, r#"h hall 4,0 team: "Blue""#];
    let project = watch("", &[".......", "...#...", "......."], &cast);
    let project = project.with("actors/hall", "ActorKind(blocks: true, footprint: (3, 3))");
    assert_eq!(sensed(&project.play(&[])), "0: g saw h");
}
