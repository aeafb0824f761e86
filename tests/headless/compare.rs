//! `adjutant compare`: its measures, its table, its CSV, and what it refuses.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Project, call_in};

type Run = BTreeMap<String, String>;

fn runs_in(csv: &str) -> Vec<Run> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[track_caller]
pub fn runs(project: &Project, arguments: &str) -> Vec<Run> {
    runs_in(&project.call(&format!("compare p s --csv - {arguments}")).exits(0).out)
}

pub fn column<'a>(runs: &'a [Run], name: &str) -> Vec<&'a str> {
    runs.iter().map(|run| run[name].as_str()).collect()
}

/// One worker walks 20 tiles to a chore of a second, and another may not.
fn chore() -> Project {
    let actors = ["a worker 0,0", r#"b worker 0,4 preferences: {"chore": 0}"#, "post post 21,0"];
    let project = Project::colony().actors(&actors).lasting(8.0);
    project.staged(&["0 Post post chore"]);
    project
}

/// The same, but the work takes a random time.
fn chancy_chore() -> Project {
    let seconds = r#"Attribute(Target, "effort")"#;
    chore().edit("trees/toil", seconds, "Random(Number(1), Number(4))")
}

#[test]
fn the_measures_are_those_of_the_run() {
    let runs = runs(&chore(), "--seeds 1 --vary attributes.speed=10,5,1");
    assert_eq!(column(&runs, "value"), ["10", "5", "1"]);
    assert_eq!(column(&runs, "tasks_done"), ["1", "1", "0"]);
    let near = |run: usize, name: &str, expected: f64, slack: f64| {
        let measured: f64 = runs[run][name].parse().unwrap();
        assert!((measured - expected).abs() <= slack, "{name} of run {run} is {measured}");
    };
    for (run, seconds) in [(0, 3.0), (1, 5.0)] {
        near(run, "seconds_to_finish", seconds, 0.25);
        near(run, "tiles_walked", 20.0, 0.5);
        near(run, "idle_percent", 50.0, 2.0);
    }
    assert_eq!(runs[2]["seconds_to_finish"], "");
    near(2, "tiles_walked", 8.0, 0.15);
}

#[test]
fn work_ends_after_the_script_and_whatever_the_needs() {
    let finish = |project: &Project| -> f64 {
        runs(project, "--seeds 1")[0]["seconds_to_finish"].parse().unwrap()
    };
    let project = Project::colony().actors(&["a worker 0,0", "post post 1,0", "vent vent 9,0"]);
    let once = finish(project.staged(&["0 Post post chore"]));
    assert!((1.0..1.5).contains(&once), "{once}");
    let twice = finish(project.staged(&["0 Post post chore", "10 Post post chore"]));
    assert!((twice - once - 10.0).abs() < 1e-6, "{twice}");
    project.staged(&["0 Post post chore", "10 SetAttribute a oxygen 20"]);
    assert_eq!(finish(&project), once);
    assert_eq!(runs(&project, "--seeds 1")[0]["tasks_done"], "2");
}

#[test]
fn refusals_are_those_of_the_trace() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let call = |job: &str, more: &[&str]| {
        call_in(root, &[&[job, "projects/skirmish", "courage_and_morale"], more].concat()).out
    };
    let runs = runs_in(&call("compare", &["--seeds", "4", "--csv", "-"]));
    for run in &runs {
        let trace = call("run", &["--seed", &run["seed"], "--trace", "-"]);
        assert_eq!(run["refusals"], trace.matches(r#""reason":"refused""#).count().to_string());
    }
    assert!(runs.iter().any(|run| run["refusals"] != runs[0]["refusals"]));
}

#[test]
fn a_variant_is_the_run_of_the_edited_project() {
    let project = chancy_chore();
    let runs = runs(&project, "--seeds 2 --vary actors.worker.attributes.speed=10,7");
    assert_eq!(column(&runs, "seed"), ["0", "1", "0", "1"]);
    let edited = project.adding("actors/worker", r#"attributes: {"speed": 7}"#);
    for run in &runs[2..] {
        let hash = run["hash"].trim_start_matches("0x");
        edited.call(&format!("run p s --seed {}", run["seed"])).says(&format!("hash: {hash}"));
    }
    assert_ne!(runs[0]["hash"], runs[2]["hash"]);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let project = chancy_chore();
    let on = |threads: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_adjutant"));
        command.args(["compare", "p", "s", "--seeds", "12", "--csv", "-"]);
        let output =
            command.current_dir(project.path("")).env("RAYON_NUM_THREADS", threads).output();
        runs_in(&String::from_utf8(output.unwrap().stdout).unwrap())
    };
    let runs = on("1");
    assert_eq!((runs.len(), &runs), (24, &on("7")));
    assert!(runs.iter().any(|run| run["seconds_to_finish"] != runs[0]["seconds_to_finish"]));
}

#[test]
fn the_supply_scheme_is_varied_unasked_and_over_the_scenario_s_own() {
    let actors = ["a worker 3,0", "b worker 16,0", "hut hut_plan 2,0", "s stone 15,0 count: 8"];
    let project = Project::colony().actors(&actors).scenario_fields("supply: PerSource,");
    let project = project.edit("actors/worker", "capacity: 5", "capacity: 8");
    let runs = runs(project.staged(&[]), "--seeds 1");
    assert_eq!(column(&runs, "value"), ["PerSource", "AtPickup"]);
    let walked = |run: usize| runs[run]["tiles_walked"].parse::<f64>().unwrap();
    assert!(walked(0) + 8.0 < walked(1), "the worker by the stone has the shorter trip");

    let answer = Project::new().call("compare p demo --seeds 3").exits(0);
    answer.says("demo, as it is, 3 seeds from").says("The seed changed no measure");
}

#[test]
fn the_table_marks_only_what_the_seeds_cannot_explain() {
    let project = chancy_chore();
    let answer = project.call("compare p s --seeds 6 --vary attributes.speed=10,5").exits(0);
    assert_eq!(answer.err, "", "there is no progress bar off a terminal");
    let line_of = |measure: &str| {
        answer.out.lines().skip_while(|line| !line.starts_with(measure)).nth(2).unwrap()
    };
    assert!(
        line_of("Time to finish").contains("+1.9") && line_of("Time to finish").ends_with('*'),
        "{}",
        answer.out
    );
    assert!(line_of("Tasks done").ends_with("same"), "{}", answer.out);
    assert!(!answer.out.contains("changed no measure"));

    project.call("compare p s --seeds 2 --vary tasks.mine.weight").says("The setting changed no");
    project.call("compare p s --seeds 2 --vary attributes.speed=10,1").says("2 of 4 runs did not");
}

#[test]
fn every_listed_setting_can_be_varied_around_its_value() {
    let project = chore();
    let list = project.call("compare p s --list").exits(0).says("takeover_margin=2\n");
    let list = list.says("scenario.b.preferences.chore=0\n").says("scenario.post.weight=5\n").out;
    for (setting, value) in list.lines().filter_map(|line| line.split_once('=')) {
        let runs = runs(&project, &format!("--seeds 1 --vary {setting}"));
        assert!(runs.len() > 1 && runs[0]["value"] == value, "{setting}");
    }
}

#[test]
fn names_stay_text_in_the_csv() {
    let project = chore();
    let scenario = fs::read_to_string(project.path("p/scenarios/s.ron")).unwrap();
    project.write("scenarios/=1+2, 三.ron", scenario.replace(r#""a""#, r#""x=\"y\",\nz""#));
    let setting = "scenario.x=\"y\",\nz.preferences.chore";
    let vary = format!("{setting}=1,0");
    let call = ["compare", "p", "=1+2, 三", "--seeds", "1", "--vary", &vary, "--csv", "runs.csv"];
    call_in(&project.path(""), &call).exits(0).says("Tasks done");
    let runs = runs_in(&fs::read_to_string(project.path("runs.csv")).unwrap());
    assert_eq!((&*runs[0]["scenario"], &*runs[0]["setting"]), ("'=1+2, 三", setting));
    assert_eq!(column(&runs, "tasks_done"), ["1", "0"]);
}

#[test]
fn bad_input_is_refused_with_its_fix() {
    let project = chore();
    project.call("compare p s").exits(2).says("--seeds");
    for seeds in ["0", "10001", "99999999999999999999", "many"] {
        project.call(&format!("compare p s --seeds {seeds}")).exits(2).says("limit of 10000");
    }
    project.call("compare p x --seeds 1").exits(1).says("has no scenario \"x\"");
    let values = |count: u32| (1..=count).map(|it| it.to_string()).collect::<Vec<_>>().join(",");
    assert_eq!(runs(&project, &format!("--seeds 1 --vary flood_budget={}", values(64))).len(), 64);
    for (arguments, words) in [
        ("--vary suply=PerSource", "did you mean \"supply\"?"),
        ("--vary mine.weight=1,2", "did you mean \"tasks.mine.weight\"?"),
        ("--vary supply=Fast", "use AtPickup or PerSource"),
        ("--vary supply=per-source,PerSource", "PerSource is given twice"),
        ("--vary supply=", "from 1 value"),
        (&format!("--vary flood_budget={}", values(65)), "limit of 64"),
        ("--vary tasks.mine.weight=NaN", "use a number"),
        ("--vary tasks.mine.weight=1e999", "use a number"),
        ("--vary tasks.mine.slots=1.5", "use a whole number"),
        ("--vary tasks.mine.slots=4294967296", "use a whole number"),
        ("--vary tasks.mine.weight=1,-1", "with tasks.mine.weight at -1, the weight"),
        ("--vary takeover_margin=None,1", "swap tasks for ever"),
        ("--vary ticks_per_second=0", "limit of 1000"),
        ("--csv nowhere/runs.csv", "cannot write the CSV to nowhere/runs.csv"),
        ("--csv p", "not a plain file"),
    ] {
        let answer = project.call(&format!("compare p s --seeds 1 {arguments}"));
        assert_eq!(answer.exits(1).says(words).out, "");
    }
    let broken = project.edit("tasks/chore", "toil", "tiol");
    broken.call("compare p s --seeds 1").exits(1).says("has 1 error");
}
