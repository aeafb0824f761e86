//! A copy of the fixture project to change, and the binary's answers as text.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

/// Two enemies, four tiles apart.
const DUEL: &str = r#"
    (name: "a", kind: "trooper", at: (0, 0), team: "Red"),
    (name: "b", kind: "trooper", at: (4, 0), team: "Blue"),"#;

pub struct Project {
    dir: TempDir,
    actors: String,
    scenario_fields: String,
    expectations: Vec<String>,
    seconds: f64,
}

impl Project {
    pub fn new() -> Self {
        Self::copy_of("fixture", DUEL, 4.0)
    }

    /// The colony fixture, with nobody in it yet. Its field is 40 × 5 tiles of open ground.
    pub fn colony() -> Self {
        Self::copy_of("colony_fixture", "", 20.0)
    }

    /// A colony under each of the two supply schemes.
    pub fn colonies() -> [Self; 2] {
        ["supply: AtPickup", "supply: PerSource"].map(|scheme| Self::colony().setting(scheme))
    }

    fn copy_of(fixture: &str, actors: &str, seconds: f64) -> Self {
        let (actors, dir) = (actors.to_owned(), TempDir::new().unwrap());
        let (scenario_fields, expectations) = Default::default();
        let project = Self { dir, actors, scenario_fields, expectations, seconds };
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/headless").join(fixture);
        files_in(&folder).iter().for_each(|(file, bytes)| project.write(file, bytes));
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.dir.path().join(file)
    }

    /// Writes a file of the project, which is the folder `p`.
    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path("p").join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Adds `{asset}.ron`, in which `$say(words)` and `$wait(seconds)` stand for those calls.
    pub fn with(self, asset: &str, text: &str) -> Self {
        let text = expand(text, "$say(", r#"(action: "say", with: {"text": Text("?")})"#);
        let text = expand(&text, "$wait(", r#"(action: "wait", with: {"seconds": Number(?)})"#);
        self.write(&format!("{asset}.ron"), text);
        self
    }

    pub fn edit(self, asset: &str, old: &str, new: &str) -> Self {
        let text = fs::read_to_string(self.path(&format!("p/{asset}.ron"))).unwrap();
        assert!(text.contains(old), "{asset} has no {old}");
        self.with(asset, &text.replacen(old, new, 1))
    }

    /// Adds fields to an asset that does not have them.
    pub fn adding(self, asset: &str, fields: &str) -> Self {
        self.edit(asset, "(", &format!("({fields}, "))
    }

    /// Adds to a colony's settings.
    pub fn setting(self, fields: &str) -> Self {
        self.edit("project", "colony: (", &format!("colony: ({fields}, "))
    }

    /// Replaces the field. `r` is rock to mine, and `~` is mud that costs 5.
    pub fn map(self, rows: &[&str]) -> Self {
        let terrain = r#"{"r": (wall: true, kind: "rock"), "~": (cost: 5)}"#;
        self.with("maps/field", &format!("Map(rows: {rows:?}, terrain: {terrain})"))
    }

    /// Replaces the troopers' field, and with it the scenario that is laid out for it. `~` is mud,
    /// `w` is water and `s` is smoke.
    pub fn ground(self, rows: &[&str]) -> Self {
        fs::remove_file(self.path("p/scenarios/demo.ron")).unwrap();
        let terrain = r#"{"~": (cost: 5), "w": (wall: true, opaque: false), "s": (opaque: true)}"#;
        self.with("maps/field", &format!("Map(rows: {rows:?}, terrain: {terrain})"))
    }

    /// Adds the command `t`, which makes these calls in turn and then succeeds.
    pub fn with_calls(self, calls: &[&str]) -> Self {
        let nodes = (2..).zip(calls).map(|(id, call)| format!("(id: {id}, node: Action({call})),"));
        let nodes: String = nodes.collect();
        let tree = format!("BehaviorTree(root: (id: 1, node: Sequence, children: [{nodes}]))");
        self.with("trees/t", &tree).with("commands/t", r#"Command(runs: BehaviorTree("t"))"#)
    }

    pub fn lasting(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// Adds a tree, and a command of the same id that runs it.
    pub fn with_tree(self, id: &str, tree: &str) -> Self {
        let kind = tree.split('(').next().unwrap().trim();
        let command = format!(r#"Command(endless: true, runs: {kind}("{id}"))"#);
        self.with(&format!("trees/{id}"), tree).with(&format!("commands/{id}"), &command)
    }

    /// Replaces the two troopers. Each is `name kind x,y` or `name kind @holder`, then any further
    /// fields.
    pub fn actors(mut self, actors: &[&str]) -> Self {
        let placed = actors.iter().map(|actor| {
            let [name, kind, at, more] = words(actor);
            let place = match at.strip_prefix('@') {
                Some(holder) => format!(r#"inside: "{holder}""#),
                None => format!("at: ({at})"),
            };
            format!(r#"(name: "{name}", kind: "{kind}", {place}, {more}),"#)
        });
        self.actors = placed.collect();
        self
    }

    pub fn scenario_fields(mut self, fields: &str) -> Self {
        fields.clone_into(&mut self.scenario_fields);
        self
    }

    /// See [`expectation`] for the lines.
    pub fn expects(mut self, lines: &[&str]) -> Self {
        self.expectations.extend(lines.iter().map(|line| expectation(line)));
        self
    }

    /// In the condition, `@a` stands for `Actor("a")`.
    pub fn holds(mut self, seconds: f64, condition: &str) -> Self {
        let mut parts = condition.split('@');
        let first = parts.next().unwrap().to_owned();
        let condition = parts
            .fold(first, |text, part| format!("{text}Actor(\"{}\"){}", &part[..1], &part[1..]));
        self.expectations.push(format!("({seconds}, Holds({condition})),"));
        self
    }

    pub fn stands_at(self, seconds: f64, actor: &str, at: &str) -> Self {
        let distance = format!(r#"Distance(Actor("{actor}"), Location({at}))"#);
        self.holds(seconds, &format!("Compare({distance}, Below, Number(0.01))"))
    }

    /// Expects a number, or with `None` that it has no value.
    pub fn gives(self, seconds: f64, number: &str, value: Option<f64>) -> Self {
        let condition = match value {
            Some(value) => {
                format!("Compare(Abs(Subtract({number}, Number({value}))), Below, Number(0.001))")
            }
            None => format!("Not(Compare({number}, Above, Number(-1e300)))"),
        };
        self.holds(seconds, &condition)
    }

    pub fn has(self, seconds: f64, actor: &str, attribute: &str, value: f64) -> Self {
        let held = format!(r#"Attribute(Actor("{actor}"), "{attribute}")"#);
        self.holds(seconds, &format!("Compare({held}, Equal, Number({value}))"))
    }

    /// Plays the scenario, in which every expectation must hold. See [`step`] for the script.
    #[track_caller]
    pub fn play(&self, script: &[&str]) -> Trace {
        Trace::of(&self.staged(script).call("run p s --trace -").exits(0).out)
    }

    /// Plays the scenario, and gives how many floods ran and how many tiles they visited.
    #[track_caller]
    pub fn floods(&self, script: &[&str]) -> (u64, u64) {
        let out = self.staged(script).call("run p s").exits(0).out;
        let [floods, _, tiles, _] = words(out.split_once("floods: ").unwrap().1);
        (floods.trim_end_matches(',').parse().unwrap(), tiles.parse().unwrap())
    }

    /// Writes the scenario `s`.
    pub fn staged(&self, script: &[&str]) -> &Self {
        let Self { scenario_fields: fields, actors, seconds, .. } = self;
        let script: String = script.iter().map(|line| step(line)).collect();
        let scenario = format!(
            "Scenario(map: \"field\", seconds: {seconds}, {fields}\nactors: [{actors}],\nscript: [{script}],\nexpect: [{}])",
            self.expectations.join("\n")
        );
        self.write("scenarios/s.ron", scenario);
        self
    }

    /// Calls the binary from the folder that holds the project.
    pub fn call(&self, arguments: &str) -> Answer {
        call_in(self.dir.path(), &arguments.split_whitespace().collect::<Vec<_>>())
    }

    /// The same, with 2 GiB of memory and five minutes of processor time, on Linux.
    pub fn call_capped(&self, arguments: &str) -> Answer {
        if !cfg!(target_os = "linux") {
            return self.call(arguments);
        }
        let script = r#"ulimit -v 2097152 && ulimit -t 300 && exec "$@""#;
        let mut command = Command::new("sh");
        command.args(["-c", script, "sh", env!("CARGO_BIN_EXE_adjutant")]);
        // Each thread reserves memory, so the cap would otherwise depend on the number of cores.
        command.env("RAYON_NUM_THREADS", "2").env("MALLOC_ARENA_MAX", "2");
        answer_of(command.current_dir(self.dir.path()).args(arguments.split_whitespace()))
    }

    #[track_caller]
    pub fn pack(&self) -> adjutant::Pack {
        self.call("export p --out pack").exits(0);
        adjutant::Pack::load(self.path("pack")).unwrap()
    }
}

fn expand(text: &str, opener: &str, call: &str) -> String {
    let mut parts = text.split(opener);
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        let (argument, rest) = part.split_once(')').unwrap();
        text + &call.replace('?', argument) + rest
    })
}

/// The first words of a line, and then the rest of it.
fn words<const N: usize>(line: &str) -> [&str; N] {
    let mut words = line.splitn(N, ' ');
    std::array::from_fn(|_| words.next().unwrap_or(""))
}

/// A step of a script from `seconds Verb actor what`, then any further fields. An order's
/// further fields may start with `@name` or `x,y` for its target. The tools that take an area are
/// `Designate task x,y x,y` and `Place kind x,y x,y`.
fn step(line: &str) -> String {
    let [seconds, verb, actor, what, more] = words(line);
    let fields = match verb {
        "Issue" | "Append" | "InsertFront" => {
            let [target, rest] = words(more);
            let more = match target.strip_prefix('@') {
                Some(name) => format!(r#"target: Actor("{name}"), {rest}"#),
                None if target.contains(',') => format!("target: Location({target}), {rest}"),
                None => more.to_owned(),
            };
            format!(r#"unit: "{actor}", command: "{what}", {more}"#)
        }
        "Smart" => match what.strip_prefix('@') {
            Some(name) => format!(r#"unit: "{actor}", target: Actor("{name}"), {more}"#),
            None => format!(r#"unit: "{actor}", target: Location({what}), {more}"#),
        },
        "SetAutocast" => format!(r#"unit: "{actor}", command: "{what}", on: {more}"#),
        "Cancel" | "ClearQueue" => format!(r#"unit: "{actor}""#),
        "Remove" => format!(r#"actor: "{actor}""#),
        "AddTag" | "RemoveTag" => format!(r#"actor: "{actor}", tag: "{what}", {more}"#),
        "SetAttribute" => format!(r#"actor: "{actor}", attribute: "{what}", to: {more}"#),
        "SendEvent" => format!(r#"actor: "{actor}", event: "{what}", {more}"#),
        "Post" => format!(r#"object: "{actor}", task: "{what}""#),
        "Designate" | "Place" => {
            let field = if verb == "Place" { "kind" } else { "task" };
            let to = if more.is_empty() { what } else { more };
            format!(r#"{field}: "{actor}", at: ({what}), to: ({to})"#)
        }
        "Withdraw" => format!(r#"object: "{actor}""#),
        "Weigh" => format!(r#"object: "{actor}", weight: {what}"#),
        "Alert" | "Forbid" => format!(r#"object: "{actor}", on: {what}"#),
        "Prefer" => format!(r#"unit: "{actor}", task: "{what}", preference: {more}"#),
        "DoNow" => format!(r#"unit: "{actor}", task: "{what}", object: "{more}""#),
        "SetWall" => format!("at: ({actor}), wall: {what}"),
        _ => panic!("{verb} is no step"),
    };
    format!("({seconds}, {verb}({fields})),\n")
}

/// An expectation from its time in seconds, and then one of `Working unit task object`,
/// `Cannot unit task object Why`, `Posted task count`, `Completed task count`, `Stock Item count`
/// and `Held holder count`.
fn expectation(line: &str) -> String {
    let [seconds, verb, a, b, c, d] = words(line);
    let equals = |value: String| format!("Holds(Compare({value}, Equal, Number({b})))");
    let expected = match verb {
        "Working" => format!(r#"Working(unit: "{a}", task: "{b}", object: "{c}")"#),
        "Cannot" => format!(r#"Cannot(unit: "{a}", task: "{b}", object: "{c}", because: {d})"#),
        "Posted" => format!(r#"Posted(task: "{a}", count: {b})"#),
        "Completed" => format!(r#"Completed(task: "{a}", at_least: {b}, at_most: {b})"#),
        "Stock" => equals(format!(r#"Stock(Tag("Item.{a}"))"#)),
        "Held" => equals(format!(r#"Held(Actor("{a}"), Tag("Item"))"#)),
        _ => panic!("{verb} is no expectation"),
    };
    format!("({seconds}, {expected}),")
}

pub fn call_in(folder: &Path, arguments: &[&str]) -> Answer {
    let mut command = Command::new(env!("CARGO_BIN_EXE_adjutant"));
    command.env("ADJUTANT_STATE_DIR", folder.join(".state"));
    answer_of(command.current_dir(folder).args(arguments))
}

fn answer_of(command: &mut Command) -> Answer {
    let output = command.output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    // Paths in messages read the same on every system.
    let err = text(output.stderr).replace('\\', "/");
    Answer { status: output.status.code(), out: text(output.stdout), err }
}

pub struct Answer {
    status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Answer {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.err);
        self
    }

    /// Either stream must hold the words.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let all = format!("{}{}", self.out, self.err);
        assert!(all.contains(words), "{words:?} is not in:\n{all}");
        self
    }
}

/// Every file under a folder, by its path from there.
pub fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let inner = files_in(&entry.path()).into_iter();
            files.extend(inner.map(|(file, bytes)| (format!("{name}/{file}"), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// The lines of a trace. Its views give `tick: event, event; tick: event`.
pub struct Trace(pub Vec<Json>);

impl Trace {
    pub fn of(lines: &str) -> Self {
        Self(lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
    }

    pub fn events(&self, event: &str) -> Vec<&Json> {
        self.0.iter().filter(|line| line["event"] == event).collect()
    }

    /// The life of a unit's orders, such as `0: walk started; 3: walk succeeded`.
    pub fn orders(&self, unit: &str) -> String {
        self.view(|line, text| {
            let is_shown = text("unit") == unit && line.get("state").is_none();
            let what = if text("event") == "ended" { text("result") } else { text("event") };
            let words = format!("{} {what} {}", line["command"].as_str()?, text("reason"));
            is_shown.then(|| words.trim_end().to_owned())
        })
    }

    /// What trees did: `+State`, `-State`, what was said, and how orders ended.
    pub fn story(&self) -> String {
        self.view(|_, text| match text("event") {
            "entered" => Some(format!("+{}", text("state"))),
            "exited" => Some(format!("-{}", text("state"))),
            "said" => Some(text("says").to_owned()),
            "stalled" => Some(format!("stalled in {}/{}", text("tree"), text("node"))),
            "ended" => Some(text("result").to_owned()),
            _ => None,
        })
    }

    pub fn claims(&self) -> String {
        self.view(|line, text| {
            line.get("task").map(|_| ["unit", "event", "object"].map(text).join(" "))
        })
    }

    /// Each claim and its end, without ticks: `w chore x, w done` or `w chore x, w forbidden`.
    pub fn work(&self) -> String {
        let lines = self.0.iter().filter(|line| line.get("task").is_some()).map(|line| {
            let text = |key: &str| line[key].as_str().unwrap();
            match text("event") {
                "claimed" => ["unit", "task", "object"].map(text).join(" "),
                "completed" => format!("{} done", text("unit")),
                _ => ["unit", "why"].map(text).join(" "),
            }
        });
        lines.collect::<Vec<_>>().join(", ")
    }

    /// One key of every line of an event, such as `5 3` for the counts that were picked up.
    pub fn column(&self, event: &str, key: &str) -> String {
        let values = self.events(event).into_iter().map(|line| match &line[key] {
            Json::String(text) => text.clone(),
            value => value.to_string(),
        });
        values.collect::<Vec<_>>().join(" ")
    }

    pub fn view<'a>(
        &'a self,
        show: impl Fn(&'a Json, &dyn Fn(&str) -> &'a str) -> Option<String>,
    ) -> String {
        let mut ticks: BTreeMap<u64, Vec<String>> = BTreeMap::new();
        for line in &self.0 {
            if let Some(words) = show(line, &|key| line[key].as_str().unwrap_or("")) {
                ticks.entry(line["tick"].as_u64().unwrap()).or_default().push(words);
            }
        }
        let ticks = ticks.iter().map(|(tick, events)| format!("{tick}: {}", events.join(", ")));
        ticks.collect::<Vec<_>>().join("; ")
    }
}
