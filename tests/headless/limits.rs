//! Each limit, just inside and just outside, under a cap on memory and time.

use std::fs;

use crate::support::{Answer, Project};

/// `make` gives a project of some size, which is clean at `limit` and refused one past it.
#[track_caller]
fn holds_at(limit: usize, words: &str, make: impl Fn(usize) -> Project) -> Answer {
    make(limit).call_capped("check p").exits(0);
    refused(&make(limit + 1), words)
}

#[track_caller]
fn refused(project: &Project, words: &str) -> Answer {
    let answer = project.call_capped("check p").exits(1).says(words);
    assert!(answer.err.len() < 50_000, "the refusal takes {} bytes", answer.err.len());
    answer
}

fn with(asset: &str, text: &str) -> Project {
    let project = Project::new();
    project.write(&format!("{asset}.ron"), text);
    project
}

fn joined(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

const FILE_BYTES: usize = 64 << 20;

#[test]
fn a_file() {
    holds_at(FILE_BYTES, "limit of 64 MiB", |bytes| {
        let start = "Command(endless: true) //";
        with("commands/c", &(start.to_owned() + &"x".repeat(bytes - start.len())))
    });
}

#[test]
fn a_file_that_is_larger_than_the_memory() {
    let project = Project::new();
    fs::File::create(project.path("p/maps/m.ron")).unwrap().set_len(3 << 30).unwrap();
    refused(&project, "limit of 64 MiB");
}

#[test]
fn the_largest_file_of_brackets() {
    refused(&with("commands/c", &"(".repeat(FILE_BYTES)), "limit of 64");
}

#[test]
#[ignore = "takes many seconds unoptimized"]
fn the_largest_file_of_commas() {
    refused(&with("commands/c", &",".repeat(FILE_BYTES)), "c.ron:1:1");
}

#[test]
fn an_id() {
    holds_at(200, "longer than 200 bytes", |bytes| {
        with(&format!("commands/{}", "a".repeat(bytes)), "Command(endless: true)")
    });
}

#[test]
fn the_depth_of_a_tree_a_condition_a_value_and_a_tag() {
    let nestings: [fn(usize) -> Project; 5] = [
        |depth| {
            let opened = joined(depth, |level| format!(r#"(name: "{level}", children: ["#));
            with("trees/t", &format!("StateTree(root: {opened}{})", "])".repeat(depth)))
        },
        |depth| {
            let opened = joined(depth - 1, |id| format!("(id: {id}, node: Invert, children: ["));
            let leaf = format!("(id: {depth}, node: Condition(Always))");
            with(
                "trees/t",
                &format!("BehaviorTree(root: {opened}{leaf}{})", "])".repeat(depth - 1)),
            )
        },
        |depth| {
            let condition = format!("{}Never{}", "Not(".repeat(depth - 1), ")".repeat(depth - 1));
            with("commands/c", &format!("Command(fails_when: {condition})"))
        },
        |depth| {
            let (opened, closed) = ("Add(Number(1), ".repeat(depth - 1), ")".repeat(depth - 1));
            let parameters = format!(r#"{{"seconds": {opened}Number(1){closed}}}"#);
            with("commands/c", &format!(r#"Command(parent: "pause", parameters: {parameters})"#))
        },
        |depth| {
            let tag = vec!["A"; depth].join(".");
            Project::new().edit("tags", "[", &format!(r#"[(name: "{tag}"),"#))
        },
    ];
    for nested in nestings {
        holds_at(64, "limit of 64", nested);
    }
    // Far past it, reading the file would overflow the stack.
    for nested in &nestings[..4] {
        refused(&nested(100_000), "limit of 64");
    }
}

#[test]
fn the_depth_of_inheritance() {
    let line = |commands: usize| {
        (1..commands).fold(with("commands/0", "Command(endless: true)"), |project, level| {
            project
                .with(&format!("commands/{level}"), &format!(r#"Command(parent: "{}")"#, level - 1))
        })
    };
    holds_at(64, "limit of 64", line).says("64.ron").says("has 1 error\n");
}

#[test]
fn a_chain_of_links() {
    holds_at(16, "limit of 16", |trees| {
        (1..trees).fold(with("trees/0", r#"StateTree(root: (name: "R"))"#), |project, level| {
            let tree = format!(r#"StateTree(root: (name: "R", link: (tree: "{}")))"#, level - 1);
            project.with(&format!("trees/{level}"), &tree)
        })
    });
}

/// A sequence of so many nodes in all.
fn sequence(nodes: usize, child: &str) -> String {
    let children = joined(nodes - 1, |id| format!("(id: {id}, node: {child}),\n"));
    format!("BehaviorTree(root: (id: {nodes}, node: Sequence, children: [{children}]))")
}

#[test]
fn the_nodes_of_a_tree() {
    holds_at(20_000, "limit of 20000", |nodes| {
        with("trees/t", &sequence(nodes, "Condition(Always)"))
    });
    let states = joined(20_000, |name| format!("(name: \"{name}\"),\n"));
    let tree = format!(r#"StateTree(root: (name: "R", children: [{states}]))"#);
    refused(&with("trees/t", &tree), "limit of 20000");
}

#[test]
fn the_nodes_of_a_tree_with_all_that_it_links_to() {
    // A root, and 99 links that each bring 201 nodes, make 19,999.
    let linking = sequence(100, r#"Subtree((tree: "part"))"#);
    holds_at(20_000, "limit of 20000", |nodes| {
        let more =
            joined(nodes - 19_999, |id| format!("(id: {}, node: Condition(Always)),", 200 + id));
        with("trees/part", &sequence(201, "Condition(Always)"))
            .with("trees/t", &linking.replacen('[', &format!("[{more}"), 1))
    });
}

fn map(width: usize, height: usize) -> Project {
    let rows = format!("\"{}\",\n", ".".repeat(width)).repeat(height);
    with("maps/field", &format!("Map(rows: [{rows}])"))
}

#[test]
fn a_map() {
    holds_at(4096, "limit of 4096 × 4096", |side| map(side, 8));
    holds_at(4096, "limit of 4096 × 4096", |side| map(8, side));
}

#[test]
#[ignore = "takes many seconds unoptimized"]
fn the_largest_map_is_played_on() {
    let project = map(4096, 4096).stands_at(4.0, "a", "9, 9");
    project.staged(&["0 Issue a walk 9,9"]).call_capped("run p s").exits(0).says("1 of 1 hold");
}

fn with_icon(file: &str) -> Project {
    with("commands/c", &format!(r#"Command(endless: true, icons: (normal: File("{file}")))"#))
}

fn with_image(file: &str, width: usize, height: usize) -> Project {
    let project = with_icon(file);
    image::RgbImage::new(width as u32, height as u32).save(project.path("p").join(file)).unwrap();
    project
}

#[test]
fn an_icon() {
    for file in ["a.png", "a.jpg"] {
        holds_at(4096, "limit of 4096 × 4096", |side| with_image(file, side, 1));
        holds_at(4096, "limit of 4096 × 4096", |side| with_image(file, 1, side));
    }
}

#[test]
#[ignore = "takes many seconds unoptimized"]
fn the_largest_icon_is_exported() {
    let project = with_image("a.png", 4096, 4096);
    project.call_capped("export p --out pack").exits(0);
    let size = image::image_dimensions(project.path("pack/icons/c.disabled.png")).unwrap();
    assert_eq!(size, (4096, 4096));
}

#[test]
fn the_tile_of_a_pattern_in_an_icon() {
    let filled = r#"<rect width="9" height="9" fill="url(#p)"/>"#;
    for (limit, shapes) in [
        (4096, filled.to_owned()),
        (4096, filled.replace("fill", "stroke")),
        (1024, format!(r#"<g transform="scale(4)">{filled}</g>"#)),
        (
            4096,
            format!(r#"<mask id="m">{filled}</mask><rect width="9" height="9" mask="url(#m)"/>"#),
        ),
    ] {
        holds_at(limit, "limit of 4096 × 4096", |side| {
            let project = with_icon("a.svg");
            let svg = format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128">
                <pattern id="p" patternUnits="userSpaceOnUse" width="{side}" height="8">
                <rect width="4" height="4"/></pattern>{shapes}</svg>"#
            );
            project.write("a.svg", svg);
            project
        });
    }
}

#[test]
fn the_tick_rate() {
    holds_at(1000, "limit of 1000", |rate| {
        Project::new().edit("project", "second: 10", &format!("second: {rate}"))
    });
}

#[test]
fn the_length_of_a_scenario() {
    holds_at(86_400, "limit of 86400 seconds", |seconds| {
        with("scenarios/s", &format!(r#"Scenario(map: "field", seconds: {seconds})"#))
    });
}

#[test]
#[ignore = "takes many seconds unoptimized"]
fn the_actors_of_a_scenario() {
    holds_at(100_000, "limit of 100000", |count| {
        let actors =
            joined(count, |name| format!("(name: \"{name}\", kind: \"stone\", at: (0, 0)),\n"));
        with("scenarios/s", &format!(r#"Scenario(map: "field", seconds: 1, actors: [{actors}])"#))
    });
}

#[track_caller]
fn trace(project: &Project, script: &[&str]) -> String {
    project.staged(script).call_capped("run p s --trace -").exits(0).out
}

const QUEUE_FULL: &str = r#""reason":"queue_full","limit":256"#;

#[test]
fn the_queue_of_a_unit() {
    // The first order starts, and so takes no place in the queue.
    let refusals = |queued: usize| {
        trace(&Project::new(), &vec!["0 Append a pause"; 1 + queued]).matches(QUEUE_FULL).count()
    };
    assert_eq!([256, 257].map(refusals), [0, 1]);
}

#[test]
fn the_orders_pending_for_a_unit() {
    let refusals = |pending: usize| {
        let calls =
            r#"(action: "issue_order", with: {"command": Command("nod")}),"#.repeat(pending);
        let project = with("commands/nod", "Command(policy: Instant)")
            .with("commands/c", &format!("Command(policy: Instant, on_start: [{calls}])"));
        trace(&project, &["0 Issue a c"]).matches(QUEUE_FULL).count()
    };
    assert_eq!([256, 257].map(refusals), [0, 1]);
}

#[test]
fn the_fuel_of_an_order() {
    // A call takes two steps, and the tree a few more.
    let ending = |steps: usize| {
        let calling = |action: &str, times: usize| {
            let calls = format!(r#"(action: "{action}"),"#).repeat(times);
            format!("Action(stand_in: (effects: [{calls}]))")
        };
        let tree = r#"StateTree(root: (name: "Loop", actions: [(action: "all")],
            transitions: [(on: Succeeded, to: Succeed)]))"#;
        let project = with("actions/one", "Action()")
            .with("actions/hundred", &calling("one", 99))
            .with("actions/all", &calling("hundred", steps / 200));
        trace(&project.with_tree("t", tree), &["0 Issue a t"])
    };
    let (inside, outside) = (ending(199_800), ending(200_000));
    assert!(inside.contains(r#""result":"succeeded""#) && !inside.contains("stalled"), "{inside}");
    let stall = outside.lines().find(|line| line.contains("stalled")).unwrap();
    assert!(stall.contains("Loop") && outside.contains(r#""result":"failed""#), "{outside}");
}

#[test]
#[ignore = "takes many seconds unoptimized"]
fn the_seeds_of_a_comparison() {
    let project = Project::new().lasting(0.1);
    project.staged(&[]).call_capped("compare p s --seeds 10000").exits(0);
    project.call_capped("compare p s --seeds 10001").exits(2).says("limit of 10000");
}

#[test]
fn the_values_of_a_comparison() {
    let project = Project::new().lasting(0.1);
    project.staged(&[]);
    let vary = |count: usize| {
        let rates: Vec<String> = (10..10 + count).map(|rate| rate.to_string()).collect();
        project.call_capped(&format!(
            "compare p s --seeds 1 --vary ticks_per_second={}",
            rates.join(",")
        ))
    };
    vary(64).exits(0);
    vary(65).exits(1).says("limit of 64");
}

#[test]
fn the_largest_tree_has_the_fuel_to_ask_every_state() {
    let no = "Compare(Number(1), Above, Number(2))";
    let when = format!("Any([{no}, {no}, {no}])");
    let states = joined(19_000, |name| format!("(name: \"{name}\", enter_when: {when}),\n"));
    let last = r#"(name: "Last", transitions: [(on: Completed, to: Succeed)])"#;
    let tree = format!(r#"StateTree(root: (name: "R", children: [{states} {last}]))"#);
    let trace = Project::new().with_tree("t", &tree).play(&["0 Issue a t"]);
    assert_eq!(trace.column("ended", "result"), "succeeded");
}
