//! Turns the current run into a scenario with expectations.

use std::sync::Arc;

use egui::Ui;

use super::dialogs::{answer_ui, title_ui};
use super::{Dialog, Done, Job, Next};
use crate::editor::finding::{Bearing, Cause, Finding};
use crate::editor::preview::{Preview, Scene};
use crate::editor::workspace::Workspace;
use crate::editor::{trial, widgets};
use crate::model::{AssetKind, Map, Place, ScenarioId, Source, counted, in_words};
use crate::runtime::Tick;
use crate::sandbox::{Kept, Setup, Take};

pub struct KeepTest {
    name: String,
    /// Whether the test runs to the latest tick when an earlier tick is shown.
    is_whole: bool,
    is_new: bool,
}

impl KeepTest {
    pub fn new(preview: &mut Preview) -> Self {
        preview.is_playing = false;
        let subject = match &preview.scene {
            Scene::Scenario(id) => in_words(id),
            Scene::Trial(id) => id.as_deref().map_or("Practice".to_owned(), in_words),
        };
        Self { name: format!("{subject} test"), is_whole: true, is_new: true }
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &Workspace) -> Next {
        let preview = &workspace.preview;
        let now = if self.is_whole { preview.history.end() } else { preview.sandbox.now() };
        let inputs = || preview.history.inputs().filter(|played| played.tick <= now);
        let played = match inputs().count() {
            0 => String::new(),
            count => format!(" and your {}", counted(count, "input")),
        };
        title_ui(ui, "Keep as test");
        ui.weak(format!(
            "The first {}{played} become a scenario. It will expect the same orders at the same times, and the same state at the end.",
            preview.sandbox.describe_time(now),
        ));
        if preview.is_edited() {
            ui.colored_label(ui.visuals().warn_fg_color, "The project was edited during this run. The test follows it as it is now, from the start.");
        }
        let field = widgets::dialog_row(ui, "Name", "", |ui| {
            widgets::named(widgets::text_ui(ui, &mut self.name, ""), "Name of the test")
        });
        if preview.is_in_the_past() {
            let options = [
                (true, "The whole run", "Up to the latest tick."),
                (false, "Up to this moment", "Up to the tick that is shown."),
            ];
            widgets::dialog_row(ui, "Length", "", |ui| {
                widgets::segmented(ui, &mut self.is_whole, &options)
            });
        }
        if std::mem::take(&mut self.is_new) {
            widgets::take_keyboard(&field);
        }
        let id = workspace.document.project().free_id(AssetKind::Scenario, &self.name);
        let source = Source::Asset(AssetKind::Scenario.with_id(&id));
        ui.weak(format!("Its file will be {}.", workspace.document.project().path_of(&source)));
        answer_ui(ui, "Keep", self.name.trim().is_empty().then_some("Type a name first"), || {
            // What is shown is the end of the tick before, unless an input has come since.
            let end =
                inputs().map(|played| played.tick).fold(Tick(now.0.saturating_sub(1)), Tick::max);
            let take = Take { setup: preview.setup(), inputs: inputs().cloned().collect(), end };
            let map = take.setup.project.maps.get(trial::ID).cloned();
            make_test(take, |kept| Done::Kept(id, kept, map))
        })
    }
}

pub fn accept_ui(ui: &mut Ui, workspace: &Workspace, id: &ScenarioId) -> Next {
    title_ui(ui, &format!("Have {} expect what happens now?", in_words(id)));
    ui.label("Passing expectations stay. Failing ones are replaced with what happens in the run now, as in Keep as test. You can undo this.");
    answer_ui(ui, "Replace", None, || {
        let project = workspace.document.project().clone();
        let pack = Arc::clone(&workspace.document.checked().pack);
        let take = Setup { project, pack, scenario: id.clone(), seed: None }.whole_run();
        let id = id.clone();
        make_test(take, |kept| Done::Accepted(id, kept))
    })
}

fn make_test(take: Take, done: impl FnOnce(Box<Kept>) -> Done + Send + 'static) -> Next {
    Job::reading(
        "Making the test",
        |why| Dialog::failure("Cannot make the test", why),
        move |progress| Ok(done(Box::new(take.as_test(progress)?))),
    )
}

pub fn replace_expectations(workspace: &mut Workspace, id: &ScenarioId, kept: Kept) {
    let count = counted(kept.scenario.expect.len(), "expectation");
    workspace.document.edit("Expect what happens now", |project| {
        if let Some(scenario) = project.scenarios.get_mut(id) {
            Arc::make_mut(scenario).expect = kept.scenario.expect;
        }
    });
    workspace.notify(format!("{} has {count} now", in_words(id)));
}

/// Adds the test. A try scene's `map` is not an asset yet, so it is added too.
pub fn add_test(workspace: &mut Workspace, id: &str, kept: Kept, map: Option<Arc<Map>>) {
    let Kept { mut scenario, left_out } = kept;
    let count = counted(scenario.expect.len(), "expectation");
    workspace.document.edit("Keep as test", |project| {
        if let Some(map) = map {
            scenario.map = trial::keep_map(project, &map, id);
        }
        project.scenarios.insert(id.into(), Arc::new(scenario));
    });
    workspace.reveal(&Place::from(AssetKind::Scenario.with_id(id)).field("expect").index(0));
    workspace.focus.is_unasked = true;
    workspace.notify(format!("Kept {} with {count}", in_words(id)));
    if !left_out.is_empty() {
        workspace.finding = Some(Finding {
            title: "Some inputs are not in the test".to_owned(),
            context: "They are no longer valid in the edited project.".to_owned(),
            causes: left_out.into_iter().map(|text| Cause::new(Bearing::Against, text)).collect(),
        });
    }
}
