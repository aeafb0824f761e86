//! The CPU time of the editor's frames, from input to triangles, in a window of 1600 × 940.
//!
//! `cargo bench --bench editor`, or with `-- samples`, `fight`, `colony`, `table` or `edits` for one part.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use adjutant::editor::Editor;
use eframe::App;
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};

use cpu_time::ThreadTime;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const ROUNDS: usize = 101;
const CROWD_MAP: [usize; 2] = [160, 100];

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let is_wanted = |part: &str| only.as_ref().is_none_or(|only| only == part);
    for (arrangement, key) in [("Design", Key::Num1), ("Sandbox", Key::Num2)] {
        for sample in ["outpost", "skirmish", "colony"].into_iter().filter(|_| is_wanted("samples"))
        {
            let mut window = Window::open(sample, |_| Ok(()))?;
            window.frame(shortcut(key));
            window.report(&format!("{sample}, {arrangement}"), 1200);
        }
        if is_wanted("fight") {
            let mut window = Window::open("skirmish", large_fight)?;
            window.frame(shortcut(key));
            crowd(&format!("a fight of 5,000, {arrangement}"), window, &["Blue", "Red"])?;
        }
        if is_wanted("colony") {
            let mut window = Window::open("colony", large_colony)?;
            window.frame(shortcut(key));
            crowd(&format!("a colony of 5,000, {arrangement}"), window, &[])?;
        }
    }
    if is_wanted("table") {
        table()?;
    }
    if is_wanted("edits") { edits() } else { Ok(()) }
}

/// The whole map, and then zoomed in just so far that detail shows, which is when there is most of it.
fn crowd(what: &str, mut window: Window, teams: &[&str]) -> Outcome<()> {
    const NOTE: &str = "in view. Zoom in for detail.";
    const FRAMES: usize = 60;
    // The first ticks start every unit at once.
    (0..40).for_each(|_| _ = window.frame(Vec::new()));
    let (ground, first) = (window.bounds("Ground")?, window.find("Unit unit 0")?);
    println!("{what}: {}", window.named(NOTE)?.0);
    window.click(first);
    window.report("    whole map, one selected", FRAMES);

    if teams.is_empty() {
        window.drag(ground.shrink(12.0).min, ground.shrink(12.0).max);
    }
    for (turn, team) in teams.iter().enumerate() {
        let chip = window.find(&format!("Select team {team}"))?;
        window
            .frame(vec![Event::ModifiersChanged(Modifiers { shift: turn > 0, ..Modifiers::NONE })]);
        window.click(chip);
    }
    window.frame(vec![Event::ModifiersChanged(Modifiers::NONE)]);
    window.frame(vec![Event::PointerMoved(ground.center())]);
    window.report("    whole map, all selected", FRAMES);

    for _ in 0..100 {
        if window.find(NOTE).is_ok() {
            window.frame(vec![Event::Zoom(1.05)]);
        }
    }
    let detailed = window.count(|name| name.starts_with("Actor "));
    window.report(&format!("    {detailed} in detail, all selected"), FRAMES);
    let order = window.find(if teams.is_empty() { "Order Mine" } else { "Order Attack" })?;
    window.click(order);
    window.frame(vec![Event::PointerMoved(ground.center())]);
    window.report("    the same, aiming at actors", FRAMES);
    window.click(first);
    window.report("    the same, one selected", FRAMES);

    window.frame(vec![Event::PointerMoved(ground.center())]);
    window.frame(vec![Event::Zoom(0.01)]);
    for tabs in [["Events", "Variables"], ["Matrix", "Task weights"]] {
        for tab in tabs {
            let at = window.find(tab)?;
            window.click(at);
        }
        window.report(&format!("    with {} and {}", tabs[0], tabs[1]), FRAMES);
    }
    Ok(())
}

/// Makes a scenario on an open field the one that the project opens with.
fn open_with_crowd(project: &Path, rocks: &[[usize; 2]], fields: &str) -> Outcome<()> {
    let mut rows = vec![vec![b'.'; CROWD_MAP[0]]; CROWD_MAP[1]];
    rocks.iter().for_each(|&[x, y]| rows[y][x] = b'r');
    let rows: Vec<_> = rows.iter().map(|row| String::from_utf8_lossy(row)).collect();
    let terrain = if rocks.is_empty() { "" } else { r#""r": (wall: true, kind: "rock")"# };
    fs::write(
        project.join("maps/crowd.ron"),
        format!("Map(rows: {rows:?}, terrain: {{{terrain}}})"),
    )?;
    fs::remove_dir_all(project.join("scenarios"))?;
    fs::create_dir(project.join("scenarios"))?;
    let scenario = format!(r#"Scenario(map: "crowd", seconds: 600, {fields})"#);
    fs::write(project.join("scenarios/crowd.ron"), scenario)?;
    let settings = fs::read_to_string(project.join("project.ron"))?;
    let kept: Vec<&str> = settings.lines().filter(|line| !line.contains("opens_with")).collect();
    Ok(fs::write(project.join("project.ron"), kept.join("\n"))?)
}

/// 200 squads of 25 in a checkerboard, each sent into its neighbor. Weak blows make it last.
fn large_fight(project: &Path) -> Outcome<()> {
    let (mut actors, mut script) = (String::new(), String::new());
    for squad in 0..200 {
        let (column, row) = (squad % 20, squad / 20);
        let team = ["Blue", "Red"][(column + row) % 2];
        for member in 0..25 {
            let (x, y) = (8 * column + 1 + member % 5, 10 * row + 2 + member / 5);
            let number = 25 * squad + member;
            writeln!(
                actors,
                r#"(name: "unit {number}", kind: "soldier", at: ({x}, {y}), team: "{team}",
                    squad: "squad {squad}", attributes: {{"damage": 1}}),"#
            )?;
        }
        let (x, y) = (8 * (column ^ 1) + 3, 10 * row + 4);
        writeln!(
            script,
            r#"(0, Issue(unit: "squad {squad}", command: "attack_move", target: Location({x}, {y}))),"#
        )?;
    }
    open_with_crowd(project, &[], &format!("actors: [{actors}], script: [{script}]"))
}

/// 1,000 workers among objects, most of which have tasks. Over 5,000 stay in view as the work goes on.
fn large_colony(project: &Path) -> Outcome<()> {
    let [width, height] = CROWD_MAP;
    // A stride that shares no factor with the area comes to each tile once.
    let mut tiles = (0..).map(|it| it * 6007 % (width * height)).map(|it| [it % width, it / width]);
    let (mut actors, mut script) = (String::new(), String::new());
    let kinds = [("worker", 1000), ("stone", 1000), ("wall_plan", 400), ("shelf", 400)];
    for (kind, count) in kinds.into_iter().chain([("vent", 100), ("meal", 100)]) {
        for (number, [x, y]) in tiles.by_ref().take(count).enumerate() {
            let name = format!("{} {number}", if kind == "worker" { "unit" } else { kind });
            writeln!(actors, r#"(name: "{name}", kind: "{kind}", at: ({x}, {y})),"#)?;
            if kind == "stone" {
                writeln!(script, r#"(0, Post(task: "sweep", object: "{name}")),"#)?;
            }
        }
    }
    let rocks: Vec<[usize; 2]> = tiles.take(3200).collect();
    for [x, y] in &rocks {
        writeln!(script, r#"(0, Designate(task: "mine", at: ({x}, {y}))),"#)?;
    }
    open_with_crowd(project, &rocks, &format!("actors: [{actors}], script: [{script}]"))
}

fn edits() -> Outcome<()> {
    let mut trees = [paused(|it| large_tree(it, 100))?, paused(|it| large_tree(it, 2000))?];
    let [few, many] = trees.each_mut().map(|it| it.count(|name| name.starts_with("Node ")));
    let what = format!("a frame with 2,000 nodes ({many} in view) vs 100 ({few} in view)");
    compare(&what, &mut trees, |window| window.frame(Vec::new()));

    let mut projects =
        [paused(|it| many_commands(it, 100))?, paused(|it| many_commands(it, 1000))?];
    for (what, field) in [("a description", "Description"), ("a name", "Name")] {
        let fields = [projects[0].find(field)?, projects[1].find(field)?];
        projects.iter_mut().zip(fields).for_each(|(window, at)| window.click(at));
        compare(&format!("editing {what} among 1,000 commands vs 100"), &mut projects, |window| {
            window.change(vec![Event::Text("x".to_owned())])
        });
    }
    compare("an undo and a redo among 1,000 commands vs 100", &mut projects, |window| {
        window.change(shortcut(Key::Z)) + window.change(shortcut(Key::Y))
    });
    for window in &mut projects {
        window.find("1 unsaved change")?;
    }
    Ok(())
}

fn table() -> Outcome<()> {
    let mut windows = [paused(|it| many_kinds(it, 100))?, paused(|it| many_kinds(it, 1000))?];
    for window in &mut windows {
        window.frame(shortcut(Key::Num2));
        for label in ["View", "Table of numbers", "a0001, trait 1: 2"] {
            let at = window.find(label)?;
            window.click(at);
        }
    }
    let key = |key: Key| Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    compare("typing into a cell among 1,000 kinds vs 100", &mut windows, |window| {
        window.change(vec![Event::Text("+=1".to_owned())]);
        let time = window.change(vec![key(Key::Enter)]);
        window.change(vec![key(Key::ArrowUp)]);
        time
    });
    for window in &mut windows {
        window.find(&format!("a0001, trait 1: {}", 2 + ROUNDS))?;
    }
    compare("a frame that scrolls the table of 1,000 kinds vs 100", &mut windows, |window| {
        window.frame(vec![key(Key::ArrowDown), key(Key::ArrowRight)])
    });
    Ok(())
}

/// Each inherits from the soldier, and sets every one of 100 attributes.
fn many_kinds(project: &Path, count: usize) -> Outcome<()> {
    let values = |base: usize| {
        String::from_iter((0..100).map(|it| format!(r#""trait {it}": {},"#, base + it)))
    };
    let settings = fs::read_to_string(project.join("project.ron"))?;
    let attributes = format!("attributes: {{{}", values(0));
    fs::write(project.join("project.ron"), settings.replace("attributes: {", &attributes))?;
    for number in 0..count {
        let (id, values) = (format!("a{number:04}"), values(number));
        let kind =
            format!(r#"ActorKind(parent: "soldier", name: "{id}", attributes: {{{values}}})"#);
        fs::write(project.join(format!("actors/{id}.ron")), kind)?;
    }
    Ok(())
}

/// The two take turns, so that both meet the same noise.
fn compare(what: &str, windows: &mut [Window; 2], mut work: impl FnMut(&mut Window) -> Duration) {
    let rounds: Vec<[Duration; 2]> =
        (0..ROUNDS).map(|_| windows.each_mut().map(&mut work)).collect();
    let [small, large] = [0, 1].map(|side| {
        let mut times: Vec<Duration> = rounds.iter().map(|round| round[side]).collect();
        times.sort();
        times[ROUNDS / 2]
    });
    println!("{what}: {:.2}x ({large:.2?} vs {small:.2?})", large.div_duration_f64(small));
}

/// The starter project with more in it. It opens on the command whose id comes first.
fn paused(add: impl FnOnce(&Path) -> Outcome<()>) -> Outcome<Window> {
    let mut window = Window::open("starter", |project| {
        let scenario = r#"Scenario(map: "field", seconds: 9, actors: [(name: "a", kind: "soldier", at: (2, 2))])"#;
        fs::write(project.join("scenarios/first_orders.ron"), scenario)?;
        add(project)
    })?;
    window.frame(shortcut(Key::P));
    window.find("No problems")?;
    Ok(window)
}

/// Ten children to a state, in rows of five, so that the two trees look alike around their roots.
fn large_tree(project: &Path, nodes: usize) -> Outcome<()> {
    fn state(number: usize, nodes: usize) -> String {
        let children: String =
            (10 * number + 1..(10 * number + 11).min(nodes)).map(|it| state(it, nodes)).collect();
        format!(
            r#"(name: "State {number}", select: AtRandom, actions: [(action: "wait")],
                transitions: [(on: Failed, to: Fail)], children: [{children}]),"#
        )
    }
    let place = |it: usize| format!(r#""State {it}": ({}, {}),"#, (it + 2) % 5 * 260, it / 5 * 125);
    let places: String = (0..nodes).map(place).collect();
    fs::write(project.join("trees/a.layout.ron"), format!("(nodes: {{{places}}})"))?;
    fs::write(project.join("trees/a.ron"), format!("StateTree(root: {})", state(0, nodes)))?;
    Ok(fs::write(project.join("commands/a.ron"), r#"Command(runs: StateTree("a"))"#)?)
}

/// Each inherits from the template, and has a tree of its own.
fn many_commands(project: &Path, count: usize) -> Outcome<()> {
    let tree = fs::read_to_string(project.join("trees/move.ron"))?;
    for id in (0..count).map(|number| format!("a{number:04}")) {
        let command = format!(
            r#"Command(parent: "unit_order", name: "{id}", target: Location, runs: StateTree("{id}"))"#
        );
        fs::write(project.join(format!("commands/{id}.ron")), command)?;
        fs::write(project.join(format!("trees/{id}.ron")), &tree)?;
    }
    Ok(())
}

fn shortcut(key: Key) -> Vec<Event> {
    let modifiers = Modifiers::COMMAND;
    [true, false]
        .map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
        .into()
}

struct Window {
    ctx: Context,
    editor: Editor,
    frames: u32,
    /// What screen readers were last told, while they are listened for.
    widgets: Option<egui::accesskit::TreeUpdate>,
    _folder: tempfile::TempDir,
}

impl Window {
    fn open(sample: &str, prepare: impl FnOnce(&Path) -> Outcome<()>) -> Outcome<Self> {
        let (folder, ctx) = (tempfile::tempdir()?, Context::default());
        let project = folder.path().join("project");
        let made = Command::new(env!("CARGO_BIN_EXE_adjutant"))
            .arg("new")
            .arg(&project)
            .args(["--from", sample])
            .output()?;
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
        prepare(&project)?;
        let editor = Editor::new(&ctx, Some(&project))?;
        let mut window = Self { ctx, editor, frames: 0, widgets: None, _folder: folder };
        (0..5).for_each(|_| _ = window.frame(Vec::new()));
        Ok(window)
    }

    fn frame(&mut self, events: Vec<Event>) -> Duration {
        self.frames += 1;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1600.0, 940.0))),
            time: Some((FRAME * self.frames).as_secs_f64()),
            events,
            ..RawInput::default()
        };
        let (started, mut frame) = (ThreadTime::now(), eframe::Frame::_new_kittest());
        let mut output = self.ctx.run_ui(input, |ui| {
            self.editor.logic(ui.ctx(), &mut frame);
            self.editor.ui(ui, &mut frame);
        });
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        self.widgets = output.platform_output.accesskit_update;
        started.elapsed()
    }

    /// The clock is this thread's, so the ticks themselves do not count.
    fn report(&mut self, what: &str, frames: usize) {
        let mut times: Vec<Duration> = (0..frames).map(|_| self.frame(Vec::new())).collect();
        times.sort();
        let mean = times.iter().sum::<Duration>() / frames as u32;
        let at = |percentile: usize| times[frames * percentile / 100];
        let [mean, quick, slow] =
            [mean, at(25), at(99)].map(|time| 100.0 * time.div_duration_f64(FRAME));
        println!(
            "{what}: {mean:.0}% of a 60 Hz frame; {quick:.0}% at the 25th and {slow:.0}% at the 99th percentile"
        );
    }

    /// The frame that makes a change, and the next, in which the views catch up.
    fn change(&mut self, events: Vec<Event>) -> Duration {
        self.frame(events) + self.frame(Vec::new())
    }

    fn widgets(&mut self) -> impl Iterator<Item = &egui::accesskit::Node> {
        self.ctx.enable_accesskit();
        self.change(Vec::new());
        self.ctx.disable_accesskit();
        self.widgets.iter().flat_map(|tree| &tree.nodes).map(|(_, node)| node)
    }

    fn count(&mut self, is_counted: fn(&str) -> bool) -> usize {
        self.widgets().filter(|it| it.label().is_some_and(is_counted)).count()
    }

    /// The whole name of a widget whose name ends so, and where it is.
    fn named(&mut self, ending: &str) -> Outcome<(String, Rect)> {
        let found = self.widgets().find_map(|it| {
            Some((it.label().or(it.value()).filter(|name| name.ends_with(ending))?, it.bounds()?))
        });
        let (name, bounds) = found.ok_or(format!("the window shows no {ending:?}"))?;
        let [x0, y0, x1, y1] = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|it| it as f32);
        Ok((name.to_owned(), Rect::from_x_y_ranges(x0..=x1, y0..=y1)))
    }

    fn bounds(&mut self, ending: &str) -> Outcome<Rect> {
        Ok(self.named(ending)?.1)
    }

    fn find(&mut self, ending: &str) -> Outcome<Pos2> {
        Ok(self.bounds(ending)?.center())
    }

    fn click(&mut self, pos: Pos2) {
        self.drag(pos, pos);
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        for (pos, pressed) in [(from, true), (to, false)] {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.change(vec![Event::PointerMoved(pos)]);
            self.change(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        }
    }
}
