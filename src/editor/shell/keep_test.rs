//! Turns the current run into a scenario with expectations.

use std::sync::Arc;

use adjutant_core::model::{AssetKind, Map, Place, ScenarioId, Source, id_to_title, pluralize};
use adjutant_core::runtime::Tick;
use adjutant_sandbox::{CorrectedExpectations, GeneratedTest, RecordedRun, Setup};
use egui::Ui;

use super::dialogs::{confirm_ui, title_ui};
use super::{Dialog, Job, JobOutput, Next};
use crate::editor::explanation::{Cause, Explanation, Polarity};
use crate::editor::preview::{Preview, STILL_WORKING, Scene};
use crate::editor::workspace::Workspace;
use crate::editor::{try_scene, widgets};

pub struct KeepTestDialog {
    name: String,
    /// Whether the test runs to the latest tick when an earlier tick is shown.
    is_whole_run: bool,
    is_first_frame: bool,
}

impl KeepTestDialog {
    pub fn new(preview: &mut Preview) -> Self {
        preview.is_playing = false;
        let subject = match &preview.scene {
            Scene::Scenario(id) => id_to_title(id),
            Scene::TryScene(id) => id.as_deref().map_or("Practice".to_owned(), id_to_title),
        };
        Self { name: format!("{subject} test"), is_whole_run: true, is_first_frame: true }
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &Workspace) -> Next {
        let preview = &workspace.preview;
        let now = if self.is_whole_run { preview.history.end() } else { preview.world.now() };
        let inputs = || preview.history.inputs().filter(|it| it.tick <= now);
        let played = match inputs().count() {
            0 => String::new(),
            count => format!(" and your {}", pluralize(count, "input")),
        };
        title_ui(ui, "Keep as test");
        ui.weak(format!(
            "The first {}{played} become a scenario. It will expect the same orders at the same times, and the same state at the end.",
            preview.world.describe_time(now),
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
                widgets::segmented(ui, &mut self.is_whole_run, &options)
            });
        }
        if std::mem::take(&mut self.is_first_frame) {
            widgets::focus_and_select(&field);
        }
        let id = workspace.document.project().free_id(AssetKind::Scenario, &self.name);
        let source = Source::Asset(AssetKind::Scenario.with_id(&id));
        ui.weak(format!("Its file will be {}.", workspace.document.project().path_of(&source)));
        let obstacle = self.name.trim().is_empty().then_some("Type a name first");
        confirm_ui(ui, "Keep", obstacle.or(preview.is_behind().then_some(STILL_WORKING)), || {
            // What is shown is the end of the tick before, unless an input has come since.
            let end = inputs().map(|it| it.tick).fold(Tick(now.0.saturating_sub(1)), Tick::max);
            let recording =
                RecordedRun { setup: preview.setup(), inputs: inputs().cloned().collect(), end };
            let map = recording.setup.project.maps.get(try_scene::ID).cloned();
            make_test(recording, move |workspace, test| add_test(workspace, &id, test, map))
        })
    }
}

pub fn accept_ui(ui: &mut Ui, workspace: &Workspace, id: &ScenarioId) -> Next {
    title_ui(ui, &format!("Have {} expect what happens now?", id_to_title(id)));
    ui.label("Passing expectations stay. Each failing one takes the orders, the number or the place that the run has now, or is dropped if there is none. You can undo this.");
    confirm_ui(ui, "Replace", None, || {
        let project = workspace.document.project().clone();
        let pack = Arc::clone(&workspace.document.checked().pack);
        let setup = Setup { project, pack, scenario: id.clone(), seed: None };
        let on_failure = |why: &str| Dialog::failure("Cannot play the scenario", why);
        Job::start_read("Playing the scenario", on_failure, move |progress| {
            let corrected = setup.correct_expectations(progress)?;
            Ok(JobOutput::new(move |workspace| {
                replace_expectations(workspace, &setup.scenario, corrected);
                Next::Close
            }))
        })
    })
}

fn make_test(
    recording: RecordedRun,
    finish: impl FnOnce(&mut Workspace, GeneratedTest) + Send + 'static,
) -> Next {
    let on_failure = |why: &str| Dialog::failure("Cannot make the test", why);
    Job::start_read("Making the test", on_failure, move |progress| {
        let test = recording.to_test(progress)?;
        Ok(JobOutput::new(move |workspace| {
            finish(workspace, test);
            Next::Close
        }))
    })
}

fn replace_expectations(workspace: &mut Workspace, id: &ScenarioId, new: CorrectedExpectations) {
    workspace.document.edit("Expect what happens now", |project| {
        if let Some(scenario) = project.scenarios.get_mut(id) {
            Arc::make_mut(scenario).expect = new.expect;
        }
    });
    let (title, corrected) = (id_to_title(id), pluralize(new.corrected, "expectation"));
    workspace.notify(format!("{title}: {corrected} corrected, and {} dropped", new.dropped));
}

/// Adds the test. A try scene's `map` is not an asset yet, so it is added too.
fn add_test(workspace: &mut Workspace, id: &str, test: GeneratedTest, map: Option<Arc<Map>>) {
    let GeneratedTest { mut scenario, skipped_inputs } = test;
    let count = pluralize(scenario.expect.len(), "expectation");
    workspace.document.edit("Keep as test", |project| {
        if let Some(map) = map {
            scenario.map = try_scene::copy_map(project, &map, id);
        }
        project.scenarios.insert(id.into(), Arc::new(scenario));
    });
    workspace.reveal(&Place::from(AssetKind::Scenario.with_id(id)).field("expect").index(0));
    workspace.focus.is_auto_opened = true;
    workspace.notify(format!("Kept {} with {count}", id_to_title(id)));
    if !skipped_inputs.is_empty() {
        let causes = skipped_inputs.into_iter().map(|text| Cause::new(Polarity::Against, text));
        workspace.explanation = Some(Explanation {
            title: "Some inputs are not in the test".to_owned(),
            context: "They are no longer valid in the edited project.".to_owned(),
            causes: causes.collect(),
        });
    }
}
