//! An editor on a copy of a sample, with a designer's hands on it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use adjutant::editor::{Editor, Pacing};
use adjutant::samples;
use adjutant_project::Folder;
use eframe::App;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

pub struct Desk {
    pub harness: Harness<'static, Option<Editor>>,
    pub dir: tempfile::TempDir,
}

impl Desk {
    /// Paused, just after the first tick.
    pub fn new(sample: &str) -> Self {
        Self::prepared(sample, |_| ())
    }

    /// `prepare` changes the project's files before they are opened.
    pub fn prepared(sample: &str, prepare: impl FnOnce(PathBuf)) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let project = dir.path().join("project");
        make_project(&project, sample);
        prepare(project.clone());
        let mut desk = Self::launch(dir, Some(project), None);
        desk.click("Pause");
        desk
    }

    /// An editor as it starts, which keeps its state in `state`. Dropping it is like a crash.
    pub fn start(project: Option<&Path>, state: &Path) -> Self {
        let dir = tempfile::tempdir().unwrap();
        Self::launch(dir, project.map(Path::to_owned), Some(state.to_owned()))
    }

    fn launch(dir: tempfile::TempDir, project: Option<PathBuf>, state: Option<PathBuf>) -> Self {
        let frame = move |ui: &mut egui::Ui, editor: &mut Option<Editor>| {
            let editor = editor.get_or_insert_with(|| match &state {
                None => Editor::new(ui.ctx(), project.as_deref()).unwrap(),
                Some(state) => {
                    Editor::start(ui.ctx(), project.as_deref(), Some(state), Pacing::Lockstep)
                }
            });
            let mut frame = eframe::Frame::_new_kittest();
            editor.logic(ui.ctx(), &mut frame);
            editor.ui(ui, &mut frame);
        };
        // Tall, so that the inspector seldom scrolls; and with frames too short for a tick.
        let builder = Harness::builder().with_size([1700.0, 1900.0]).with_step_dt(0.001);
        let mut desk = Self { harness: builder.build_ui_state(frame, None), dir };
        desk.settle();
        desk
    }

    /// Draws a few frames, and waits for any long work.
    pub fn settle(&mut self) {
        self.harness.step();
        // Work that ends in the next two frames needs its three to settle as well.
        let was_working = self.has("Progress");
        self.harness.run_steps(2);
        if was_working || self.has("Progress") {
            self.until("the work to end", |desk| !desk.has("Progress"));
            self.settle();
        }
    }

    /// Draws frames until another thread has made something so.
    #[track_caller]
    pub fn until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        eventually(what, || {
            self.harness.step();
            is_so(self)
        });
        self.harness.run_steps(3);
    }

    #[track_caller]
    pub fn comes_to_see(&mut self, words: &str) {
        self.until(words, |desk| desk.shows(words));
    }

    pub fn shows(&self, words: &str) -> bool {
        self.labels().iter().any(|label| label.contains(words))
    }

    pub fn labels(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        nodes.filter_map(|node| node.label().or(node.value())).collect()
    }

    #[track_caller]
    pub fn label_starting(&self, start: &str) -> String {
        let found = self.labels().into_iter().find(|label| label.starts_with(start));
        found.unwrap_or_else(|| panic!("no {start:?} in {:?}", self.labels()))
    }

    /// The time and the tick, as the top bar shows them.
    pub fn clock(&self) -> String {
        self.labels().into_iter().find(|label| label.contains(" s, tick ")).unwrap()
    }

    /// The lines of text in the last frame that end in an ellipsis for lack of room.
    pub fn cut_texts(&self) -> Vec<String> {
        let texts = self.harness.output().shapes.iter().filter_map(|it| match &it.shape {
            egui::Shape::Text(text) if text.galley.elided => Some(text.galley.text().to_owned()),
            _ => None,
        });
        texts.collect()
    }

    pub fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    #[track_caller]
    pub fn sees(&self, words: &str) {
        assert!(self.shows(words), "no {words:?} in {:?}", self.labels());
    }

    /// The middle of the last widget of that name, which is in the topmost menu or dialog.
    #[track_caller]
    pub fn at(&self, label: &str) -> Pos2 {
        let Some(node) = self.harness.query_all_by_label(label).last() else {
            panic!("no {label:?} in {:?}", self.labels())
        };
        node.rect().center()
    }

    #[track_caller]
    pub fn click_first(&mut self, label: &str) {
        let first = self.harness.get_all_by_label(label).next().unwrap().rect();
        self.click_at(first.center(), PointerButton::Primary, Modifiers::NONE);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_at(self.at(label), PointerButton::Primary, Modifiers::NONE);
    }

    pub fn click_at(&mut self, pos: Pos2, button: PointerButton, modifiers: Modifiers) {
        self.point_at(pos);
        for pressed in [true, false] {
            self.harness.event_modifiers(
                Event::PointerButton { pos, button, pressed, modifiers },
                modifiers,
            );
        }
        self.settle();
        // Two clicks are never a double-click.
        self.wait(1.0);
    }

    pub fn point_at(&mut self, pos: Pos2) {
        self.harness.hover_at(pos);
        self.harness.run_steps(2);
    }

    /// Lets real time pass.
    pub fn wait(&mut self, seconds: f64) {
        self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + seconds);
        self.harness.run_steps(2);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.point_at(from);
        self.harness.event(button(from, true));
        self.point_at(from.lerp(to, 0.5));
        self.point_at(to);
        self.harness.event(button(to, false));
        self.settle();
    }

    #[track_caller]
    pub fn drag_between(&mut self, from: &str, to: &str) {
        self.drag(self.at(from), self.at(to));
    }

    #[track_caller]
    pub fn drag_by(&mut self, label: &str, by: [f32; 2]) {
        self.drag(self.at(label), self.at(label) + Vec2::from(by));
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn shortcut(&mut self, key: Key) {
        self.press(Modifiers::COMMAND, key);
    }

    /// One letter at a time, into whatever has the keyboard.
    pub fn type_text(&mut self, text: &str) {
        text.chars().for_each(|letter| self.harness.event(Event::Text(letter.into())));
        self.settle();
    }

    /// Replaces the text of a field.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.shortcut(Key::A);
        self.type_text(text);
    }

    #[track_caller]
    pub fn rename_id(&mut self, asset: &str, id: &str) {
        self.click_at(self.at(asset), PointerButton::Secondary, Modifiers::NONE);
        self.click("Rename id…");
        self.fill("Id", id);
        self.click("Rename");
    }

    /// Searches the open menu, and takes the first match.
    pub fn search(&mut self, words: &str) {
        self.type_text(words);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Takes the first match in the command palette.
    pub fn go_to(&mut self, words: &str) {
        self.shortcut(Key::K);
        self.search(words);
    }

    /// Types into the field that has just taken the keyboard.
    pub fn enter(&mut self, text: &str) {
        self.settle();
        self.search(text);
    }

    pub fn pick_in(&mut self, menu: &str, words: &str) {
        self.click(menu);
        self.search(words);
    }

    pub fn fill_in(&mut self, label: &str, text: &str) {
        self.fill(label, text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Answers a dialog that asks for a path.
    pub fn answer_path(&mut self, path: PathBuf) {
        self.click("Path");
        self.shortcut(Key::A);
        self.harness.event(Event::Paste(path.display().to_string()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn step(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.harness.key_press_modifiers(Modifiers::COMMAND, Key::Period));
        self.settle();
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.dir.path().join("project").join(file)
    }

    /// Saves, and gives a file's text with each run of space made one blank.
    pub fn saved(&mut self, file: &str) -> String {
        self.shortcut(Key::S);
        let text = std::fs::read_to_string(self.path(file)).unwrap();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

pub fn make_project(root: &Path, sample: &str) {
    Folder::create(root, &samples::load(sample)).unwrap();
}

/// Waits for another thread or process. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest =
            rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in its turn in {text}")).1;
    }
}
