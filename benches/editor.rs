//! The CPU time of the editor's frames, from input to triangles, in a window of 1600 × 940.
//!
//! `cargo bench --bench editor`

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use adjutant::editor::Editor;
use eframe::App;
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const ROUNDS: usize = 101;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    for sample in ["outpost", "skirmish", "colony"] {
        for (arrangement, key) in [("Design", Key::Num1), ("Sandbox", Key::Num2)] {
            let mut window = Window::open(sample, |_| Ok(()))?;
            window.frame(shortcut(key));
            let mut times: Vec<Duration> = (0..1200).map(|_| window.frame(Vec::new())).collect();
            times.sort();
            let [usual, slow] = [600, 1188].map(|rank| 100.0 * times[rank].div_duration_f64(FRAME));
            println!(
                "{sample} playing, {arrangement}: {usual:.0}% of a 60 Hz frame, {slow:.0}% at the 99th percentile"
            );
        }
    }

    let mut trees = [paused(|it| large_tree(it, 100))?, paused(|it| large_tree(it, 2000))?];
    let [few, many] = trees.each_mut().map(Window::nodes_in_view);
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
        let (started, mut frame) = (Instant::now(), eframe::Frame::_new_kittest());
        let mut output = self.ctx.run_ui(input, |ui| {
            self.editor.logic(ui.ctx(), &mut frame);
            self.editor.ui(ui, &mut frame);
        });
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        self.widgets = output.platform_output.accesskit_update;
        started.elapsed()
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

    fn nodes_in_view(&mut self) -> usize {
        self.widgets().filter(|it| it.label().is_some_and(|name| name.starts_with("Node "))).count()
    }

    /// The middle of a widget whose name ends so.
    fn find(&mut self, name: &str) -> Outcome<Pos2> {
        let found = self
            .widgets()
            .find(|it| it.label().or(it.value()).is_some_and(|label| label.ends_with(name)));
        let bounds =
            found.and_then(|it| it.bounds()).ok_or(format!("the window shows no {name:?}"))?;
        Ok(Pos2::new((bounds.x0 + bounds.x1) as f32 / 2.0, (bounds.y0 + bounds.y1) as f32 / 2.0))
    }

    fn click(&mut self, pos: Pos2) {
        self.change(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.change(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        }
    }
}
