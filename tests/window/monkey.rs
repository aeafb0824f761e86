//! Random clicks, drags and keys while the sandbox plays.
//!
//! `ADJUTANT_MONKEY="SAMPLE SEED STEPS"` chooses another run for the ignored test.

use std::collections::{BTreeMap, BTreeSet};

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::kittest::NodeT;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::desk::Desk;

/// One tick of the samples, so that the run does not depend on how fast this machine is.
const FRAME_SECONDS: f64 = 1.0 / 30.0;
/// Everything is undone this often: a project full of errors no longer reaches the sandbox.
const ROUND: usize = 200;

/// While a widget whose name starts so is there, nothing is pressed but Escape. The first is in each
/// dialog that asks for a path, which is the only way to another folder or program. The others save
/// or leave the project, and so end its history.
const DOORS: [&str; 10] = [
    "Browse…",
    "Reload from disk",
    "Don't save",
    "Pick Save",
    "Pick Open…",
    "Pick Quit",
    "Pick Start page",
    "Pick New project",
    "Pick Reload",
    "Pick Export",
];

const TEXTS: [&str; 24] = [
    "0",
    "1",
    "2.5",
    "7",
    "-1",
    "1e300",
    "-1e300",
    "1e-320",
    "18446744073709551616",
    "4294967295",
    "NaN",
    "inf",
    "move",
    "Status.Alive",
    "a.b",
    "a b_2",
    " ",
    "名前",
    "İßǅ",
    "e\u{301}\u{301}\u{200d}",
    "👩‍👩‍👧",
    "\u{202e}עברית\u{feff}",
    "\"#)*/ {",
    "One\nTwo\t\0",
];

/// What is asked of "Go to anything".
const GOALS: [&str; 12] = [
    "node", "node", "node", "command", "kind", "task", "scenario", "scenario", "map", "tag",
    "project", "tree",
];

/// The first words of widgets that a long run should have used.
const PLACES: [&str; 10] =
    ["Node", "Scene", "Ground", "Order", "Time", "Lane", "Tick", "Unit", "Pick", "Add"];

/// Left to itself it would seldom get deep into a panel. So it pays each a visit of this many steps.
const VISIT: usize = 25;
/// The widgets that lead to a panel, and about where that is, in percent of the window.
const TOURS: [(&[&str], [[f32; 2]; 2]); 10] = [
    (&["Design", "Go to anything"], [[14.0, 8.0], [76.0, 52.0]]),
    (&["Sandbox", "Edit the scene"], [[0.0, 11.0], [63.0, 70.0]]),
    (&["Design", "Go to anything"], [[76.0, 8.0], [100.0, 97.0]]),
    (&["Sandbox", "Play the scene"], [[0.0, 11.0], [63.0, 72.0]]),
    (&["Sandbox", "Events"], [[0.0, 75.5], [63.0, 97.0]]),
    (&["Design", "Go to anything"], [[76.0, 8.0], [100.0, 97.0]]),
    (&["Design", "Edit"], [[0.0, 8.0], [14.0, 97.0]]),
    (&["Sandbox", "Play the scene"], [[63.0, 8.0], [100.0, 97.0]]),
    (&["Sandbox", "Timeline"], [[0.0, 75.5], [63.0, 97.0]]),
    (&["Sandbox", "Compare"], [[0.0, 8.0], [63.0, 72.0]]),
];

struct Widget {
    name: String,
    rect: Rect,
    role: Role,
}

struct Monkey {
    desk: Desk,
    random: Pcg32,
    /// As of the last frame, with those of an open menu or dialog last.
    widgets: Vec<Widget>,
    /// Where most steps go for now.
    visited: Rect,
    used: BTreeSet<String>,
    steps_playing: usize,
    edits: usize,
}

impl Monkey {
    fn below(&mut self, end: usize) -> usize {
        self.random.next_u32() as usize % end
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn has(&self, name: &str) -> bool {
        self.widgets.iter().any(|it| it.name == name)
    }

    fn shows(&self, words: &str) -> bool {
        self.widgets.iter().any(|it| it.name.contains(words))
    }

    fn is_at_a_door(&self) -> bool {
        self.widgets.iter().any(|it| DOORS.iter().any(|door| it.name.starts_with(door)))
    }

    fn is_asked(&self) -> bool {
        let ctx = &self.desk.harness.ctx;
        ctx.any_popup_open() || ctx.memory(|memory| memory.top_modal_layer().is_some())
    }

    fn frame(&mut self, events: Vec<Event>) {
        let harness = &mut self.desk.harness;
        let time = harness.ctx.input(|input| input.time) + FRAME_SECONDS;
        (harness.input_mut().time, harness.input_mut().events) = (Some(time), events);
        harness.step();
        let widgets = harness.root().children_recursive().filter_map(|node| {
            let access = node.accesskit_node();
            let name =
                access.label().or(access.value()).filter(|_| access.role() != Role::TextRun)?;
            access.has_bounds().then(|| Widget { name, rect: node.rect(), role: access.role() })
        });
        self.widgets = widgets.collect();
        for shape in &harness.output().shapes {
            if let egui::Shape::Text(text) = &shape.shape {
                assert!(!text.galley.text().starts_with('🔥'), "{}", text.galley.text());
            }
        }
    }

    fn idle(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.frame(Vec::new()));
    }

    /// A frame of input that could press something.
    fn act(&mut self, events: Vec<Event>) {
        if !self.is_at_a_door() {
            self.frame(events);
        }
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        // Enter answers a dialog in its first frame, which may come two frames after its cause.
        if key == Key::Enter {
            self.idle(2);
        }
        self.act(stroke(modifiers, key));
    }

    fn drag(&mut self, button: PointerButton, modifiers: Modifiers, way: &[Pos2]) {
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        let (first, last) = (way[0], way[way.len() - 1]);
        self.act(vec![
            Event::ModifiersChanged(modifiers),
            Event::PointerMoved(first),
            press(first, true),
        ]);
        way[1..].iter().for_each(|&at| self.act(vec![Event::PointerMoved(at)]));
        let last = if self.is_at_a_door() { Pos2::new(-99.0, -99.0) } else { last };
        self.frame(vec![Event::PointerMoved(last), press(last, false)]);
        self.frame(vec![Event::ModifiersChanged(Modifiers::NONE)]);
    }

    fn click(&mut self, at: Pos2) {
        self.drag(PointerButton::Primary, Modifiers::NONE, &[at]);
    }

    /// A place on a widget. Its first word is drawn first, or long lists would get all the clicks.
    fn place(&mut self, is_wanted: impl Fn(&Widget) -> bool) -> Option<Pos2> {
        let ctx = self.desk.harness.ctx.clone();
        let is_asked = self.is_asked() && self.below(8) > 0;
        let is_on_top = |at: Pos2| {
            ctx.layer_id_at(at).is_some_and(|layer| layer.order >= egui::Order::Foreground)
        };
        let is_near = |it: &Widget| self.visited.contains(it.rect.center());
        let stays = !is_asked && self.widgets.iter().any(|it| is_wanted(it) && is_near(it));
        let area = if stays && !self.random.next_u32().is_multiple_of(8) {
            self.visited
        } else {
            ctx.content_rect()
        };
        let mut by_word = BTreeMap::<String, Vec<Rect>>::new();
        let first = if is_asked { self.widgets.len().saturating_sub(24) } else { 0 };
        for widget in self.widgets[first..].iter().filter(|&it| is_wanted(it)) {
            let rect = widget.rect.intersect(area);
            if area.contains(widget.rect.center())
                && rect.is_positive()
                && widget.role != Role::Label
                && (!is_asked || is_on_top(rect.center()))
            {
                let word =
                    widget.name.split(' ').next().filter(|it| it.chars().all(char::is_alphabetic));
                by_word.entry(word.unwrap_or_default().to_owned()).or_default().push(rect);
            }
        }
        // What it has never used goes first, so that no change of layout hides a rare widget from it.
        let is_new = |word: &String| PLACES.contains(&word.as_str()) && !self.used.contains(word);
        if by_word.keys().any(is_new) {
            by_word.retain(|word, _| is_new(word));
        }
        let turn = self.below(by_word.len().max(1));
        let (word, rects) = by_word.into_iter().nth(turn)?;
        let rect = self.one_of(&rects);
        let share = [(); 2].map(|()| 0.1 + self.below(80) as f32 / 100.0);
        println!("  on {word} at {rect:?}");
        self.used.insert(word);
        Some(rect.lerp_inside(share))
    }

    fn write(&mut self) {
        let times = if self.below(20) == 0 { 300 } else { 1 };
        let text = self.one_of(&TEXTS).repeat(times);
        println!("  writes {:?}", text.chars().take(24).collect::<String>());
        let is_pasted = text.contains(char::is_control) || self.below(4) == 0;
        self.act(vec![if is_pasted { Event::Paste(text) } else { Event::Text(text) }]);
    }

    fn go_to_anything(&mut self) {
        self.key(Modifiers::COMMAND, Key::K);
        self.idle(2);
        if !self.has("Browse…") {
            let goal = self.one_of(&GOALS);
            self.frame(vec![Event::Text(goal.to_owned())]);
            self.place(|it| it.name.starts_with("Pick ")).into_iter().for_each(|at| self.click(at));
        }
    }

    fn step(&mut self) -> Option<()> {
        use Key::*;
        use PointerButton::{Middle, Primary, Secondary};
        const SURFACES: [&str; 7] =
            ["Node ", "Scene", "Ground", "Placed ", "Actor ", "Order ", "Transition "];
        let is_surface = |it: &Widget| {
            it.name == "Time" || SURFACES.iter().any(|name| it.name.starts_with(name))
        };
        let (none, command, shift) = (Modifiers::NONE, Modifiers::COMMAND, Modifiers::SHIFT);
        let held = self.one_of(&[none, none, none, none, none, shift, command, Modifiers::ALT]);
        let choice = if self.is_asked() { self.below(50) } else { self.below(100) };
        println!("  choice {choice}");
        match choice {
            0..33 => {
                let at = self.place(|_| true)?;
                self.click(at);
            }
            33..42 => {
                let at = self.place(|it| {
                    matches!(it.role, Role::TextInput | Role::MultilineTextInput | Role::SpinButton)
                })?;
                self.click(at);
                if self.below(4) > 0 {
                    self.key(command, A);
                }
                self.write();
                let end = self.one_of(&[Enter, Tab, Tab, Escape]);
                self.key(none, end);
            }
            42..44 => self.write(),
            44..50 => {
                let key = self.one_of(&[
                    Delete, Backspace, Space, Enter, Escape, Tab, ArrowDown, ArrowLeft, ArrowRight,
                    End, F, F2, A, M, R, S, Num3,
                ]);
                // With Ctrl, S would save.
                self.key(if held.command { none } else { held }, key);
            }
            50..62 => {
                let (at, button) =
                    (self.place(is_surface)?, self.one_of(&[Primary, Primary, Secondary]));
                (0..self.one_of(&[1, 1, 1, 2])).for_each(|_| self.drag(button, held, &[at]));
            }
            62..72 => {
                let from = self.place(is_surface)?;
                let to = self.place(is_surface)?;
                let button = self.one_of(&[Primary, Primary, Primary, Primary, Secondary, Middle]);
                self.drag(button, held, &[from, from.lerp(to, 0.5), to]);
            }
            72..76 => {
                let (from, to) = (self.place(|_| true)?, self.place(|_| true)?);
                self.drag(Primary, none, &[from, from.lerp(to, 0.5), to]);
            }
            76..79 => {
                let at = self.place(|_| true)?;
                self.drag(Secondary, none, &[at]);
            }
            79..83 => {
                let (at, amount) = (self.place(|_| true)?, self.below(800) as f32 - 500.0);
                let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
                let wheel =
                    Event::MouseWheel { unit, delta: vec2(0.0, amount), phase, modifiers: held };
                self.act(vec![Event::PointerMoved(at), wheel]);
                self.idle(1);
            }
            83..90 => {
                let at = self.place(|it| it.role == Role::Button)?;
                self.click(at);
            }
            90..92 => self.go_to_anything(),
            92..94 => self.copy_and_paste(),
            _ => {
                let (modifiers, key) = self.one_of(&[
                    (command, Z),
                    (command, Y),
                    (command, D),
                    (command, A),
                    (command, N),
                    (command, R),
                    (command, Comma),
                    (command, Period),
                    (command | shift, R),
                    (command | shift, H),
                    (none, Delete),
                    (none, Space),
                ]);
                self.key(modifiers, key);
                self.idle(1);
            }
        }
        Some(())
    }

    fn copy_and_paste(&mut self) {
        let event = if self.below(3) == 0 { Event::Cut } else { Event::Copy };
        self.act(vec![event]);
        let commands = &self.desk.harness.output().platform_output.commands;
        let copied = commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(Event::Paste(text.clone())),
            _ => None,
        });
        self.act(copied.into_iter().collect());
    }

    /// Waits a little for long work, and backs out of what must not be answered.
    fn recover(&mut self) {
        for _ in 0..50 {
            if self.has("Progress") && self.has("Cancel") {
                std::thread::sleep(std::time::Duration::from_millis(20));
                self.idle(1);
            }
        }
        for _ in 0..100 {
            if !(self.is_at_a_door() || self.has("Progress") && self.has("Cancel")) {
                return;
            }
            self.frame(stroke(Modifiers::NONE, Key::Escape));
            self.idle(1);
        }
        panic!("Escape does not close {:?}", self.desk.labels());
    }

    fn back_out(&mut self) {
        for _ in 0..4 {
            self.frame(stroke(Modifiers::NONE, Key::Escape));
            self.idle(1);
        }
    }

    fn visit(&mut self, turn: usize) {
        let (way, corners) = TOURS[turn % TOURS.len()];
        self.back_out();
        for &name in ["View", "Reset panels, theme and size"].iter().chain(way) {
            match self.widgets.iter().find(|it| it.name == name).map(|it| it.rect.center()) {
                _ if name == "Go to anything" => self.go_to_anything(),
                Some(at) => self.click(at),
                None => {}
            }
            self.idle(1);
        }
        let window = self.desk.harness.ctx.content_rect();
        self.visited = corners.map(|at| window.lerp_inside(egui::Vec2::from(at) / 100.0)).into();
        self.recover();
    }

    fn play(&mut self, steps: std::ops::Range<usize>) {
        for step in steps {
            println!("step {step}");
            if step % VISIT == 0 {
                self.visit(step / VISIT);
            }
            if !self.has("Pause") && !self.is_asked() && self.below(2) == 0 {
                self.key(Modifiers::COMMAND, Key::P);
            }
            self.steps_playing += usize::from(self.has("Pause"));
            self.step();
            self.recover();
        }
        self.back_out();
    }

    /// Says how many steps it went.
    fn travel(&mut self, key: Key, end: &str) -> usize {
        let is_at_end = |_: &usize| {
            self.key(Modifiers::COMMAND, key);
            self.idle(1);
            self.shows(end)
        };
        (0..=ROUND).find(is_at_end).expect("the history has an end")
    }

    fn undo_everything(&mut self) {
        // A notice of the same words may still be there.
        self.desk.wait(10.0);
        self.edits += self.travel(Key::Z, "There is nothing to undo");
        self.desk.sees(" · saved");
    }
}

fn stroke(modifiers: Modifiers, key: Key) -> Vec<Event> {
    let key = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    vec![key(true), key(false)]
}

/// Each file's bytes, by its path.
fn files_in(folder: &std::path::Path) -> BTreeMap<std::path::PathBuf, Vec<u8>> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| match std::fs::read(&path) {
        Ok(bytes) => BTreeMap::from([(path, bytes)]),
        Err(_) => files_in(&path),
    });
    files.collect()
}

fn run(sample: &str, size: [f32; 2], seed: u64, steps: usize) -> Monkey {
    let (mut desk, random) = (Desk::new(sample), Pcg32::seed_from_u64(seed));
    desk.harness.set_size(size.into());
    let (files, (widgets, used)) = (files_in(desk.dir.path()), Default::default());
    let mut monkey =
        Monkey { desk, random, widgets, visited: Rect::NOTHING, used, steps_playing: 0, edits: 0 };
    monkey.idle(2);
    for first in (0..steps).step_by(ROUND) {
        monkey.play(first..steps.min(first + ROUND));
        monkey.undo_everything();
        // "Saved" means "as it was opened" only if nothing has been saved since.
        assert!(files == files_in(monkey.desk.dir.path()), "a file was written");
    }
    println!(
        "{} edits, {} steps playing, on {:?}",
        monkey.edits, monkey.steps_playing, monkey.used
    );
    monkey
}

#[test]
fn nothing_panics_and_undoing_restores_the_outpost() {
    assert!(run("outpost", [1600.0, 940.0], 1, 75).edits > 0);
}

#[test]
fn nothing_panics_and_undoing_restores_the_skirmish_in_the_smallest_window() {
    assert!(run("skirmish", [960.0, 600.0], 2, 75).edits > 0);
}

#[test]
#[ignore = "it takes a minute or two"]
fn thousands_of_steps_reach_every_place_and_can_all_be_undone() {
    let choice = std::env::var("ADJUTANT_MONKEY").unwrap_or("outpost 3 2000".to_owned());
    let [sample, seed, steps] = choice.split(' ').collect::<Vec<_>>().try_into().unwrap();
    let (seed, steps): (u64, usize) = (seed.parse().unwrap(), steps.parse().unwrap());
    let size = if seed.is_multiple_of(4) { [960.0, 600.0] } else { [1600.0, 940.0] };
    let monkey = run(sample, size, seed, steps);
    assert!(monkey.edits >= steps / 50 && monkey.steps_playing >= steps / 2);
    let missed: Vec<_> = PLACES.iter().filter(|&&it| !monkey.used.contains(it)).collect();
    assert!(missed.is_empty(), "it never used {missed:?}");
}

#[test]
fn two_nodes_of_one_title_both_show_their_results() {
    let mut desk = Desk::prepared("starter", |project| {
        let wait = |id: u32, seconds: f64| {
            let action = format!(r#"(action: "wait", with: {{"seconds": Number({seconds:?})}})"#);
            format!(r#"(id: {id}, name: "Twin", node: Action({action})),"#)
        };
        let children = wait(2, 0.1) + &wait(3, 0.1) + &wait(4, 9.0);
        let tree = format!("BehaviorTree(root: (id: 1, node: Sequence, children: [{children}]))");
        std::fs::write(project.join("trees/patrol.ron"), tree).unwrap();
    });
    desk.click("Command Patrol");
    desk.step(15);
    assert_eq!(desk.labels().iter().filter(|it| *it == "Twin succeeded").count(), 2);
}

#[test]
fn focus_on_a_widget_that_is_not_drawn_does_not_crash_a_screen_reader() {
    let mut desk = Desk::new("starter");
    let ask = |ui: &mut egui::Ui| ui.memory_mut(|it| it.request_focus(egui::Id::new("gone")));
    desk.harness.ctx.on_begin_pass("focus", std::sync::Arc::new(ask));
    desk.settle();
    desk.sees(" · saved");
}
