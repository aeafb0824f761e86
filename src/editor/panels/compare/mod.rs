//! The Compare panel, which runs one scenario with several values of a setting, over many seeds.

mod grid;
mod plan_form;
mod plots;
mod report;

use std::task::Poll;
use std::time::Duration;

use adjutant_core::model::capitalized;
use adjutant_project::Project;
use adjutant_sandbox::compare::{Goal, Plan};
use egui::{Frame, Margin, ProgressBar, ScrollArea, Ui};

use crate::editor::dock_layout::Pane;
use crate::editor::preview::Scene;
use crate::editor::theme::{self, palette};
use crate::editor::thread::BackgroundTask;
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::{Prompt, Request, Workspace};
use plan_form::PlanForm;
use report::{ComparisonReport, ReportClick, RunChoice};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct ComparePanel {
    form: PlanForm,
    running: Option<RunningComparison>,
    /// The report stays until a later comparison finishes.
    report: Option<ComparisonReport>,
    /// The error of the last comparison, if it failed.
    failure: Option<String>,
}

impl ComparePanel {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.poll(ui.ctx());
        if !self.form.sync_scenario(workspace) {
            let hint =
                "Compare plays a scenario under several settings. Make one with the + in Assets.";
            return widgets::hint_ui(ui, hint);
        }
        let margin = Frame::new().inner_margin(Margin::symmetric(12, 8));
        margin.show(ui, |ui| self.controls_ui(ui, workspace));
        let Some(report) = &mut self.report else {
            let hint = match self.running {
                Some(_) => {
                    "Playing each value with the same seeds. You can go on working meanwhile."
                }
                None => {
                    "Pick what to vary, and press Run. Each value plays the scenario with the same seeds, and plots show what differs."
                }
            };
            return widgets::hint_ui(ui, hint);
        };
        ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top(), (1.0, palette(ui).line));
        ui.spacing_mut().scroll = widgets::visible_scroll_bars();
        let shown = ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| margin.show(ui, |ui| report.ui(ui, &workspace.document)).inner);
        match shown.inner {
            Some(ReportClick::Use(variant)) => {
                _ = use_variant(workspace, &report.results.plan, variant)
            }
            Some(ReportClick::Watch(run)) => open_run(workspace, &report.results.plan, run),
            None => {}
        }
    }

    fn controls_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let colors = palette(ui);
        let plan = ui.horizontal_wrapped(|ui| {
            self.form.ui(ui, &workspace.document);
            self.form.plan(&workspace.document)
        });
        let plan = plan.inner;
        ui.add_space(theme::GAP / 2.0);
        ui.horizontal_wrapped(|ui| {
            if let Some(running) = &self.running {
                if running.ui(ui) {
                    self.running = None;
                    workspace.notify("The comparison was cancelled");
                }
                return;
            }
            let run = widgets::primary_button(ui, plan.is_ok(), "Run");
            let run = widgets::named(run, "Run the comparison");
            let is_run =
                run.on_disabled_hover_text(plan.as_ref().err().map_or("", |why| why)).clicked();
            let project = workspace.document.project();
            let goal = self.form.goal_ui(ui, project).filter(|_| {
                let has_range = plan.as_ref().is_ok_and(|it| it.variations.len() == 1);
                let solve = ui.add_enabled(has_range, egui::Button::new("Solve"));
                let help = "Searches between the least and the greatest of the values.";
                solve
                    .on_hover_text(help)
                    .on_disabled_hover_text("Vary exactly one setting")
                    .clicked()
            });
            let started = match goal {
                Some(_) => self.form.search_plan(&workspace.document),
                None => plan.clone().ok().filter(|_| is_run),
            };
            if let Some(plan) = started {
                self.running = Some(RunningComparison::start(plan, goal, project.clone()));
                self.failure = None;
                ui.ctx().request_repaint();
            }
            let save = ui.add_enabled_ui(self.report.is_some(), |ui| {
                widgets::flat_button(ui, glyphs::FLOPPY_DISK, "Save CSV…")
            });
            let save = save.inner.on_hover_text("A line for each run, for a spreadsheet.");
            if save.on_disabled_hover_text("Run a comparison first").clicked()
                && let Some(report) = &self.report
            {
                workspace.prompt(Prompt::CsvFile("compare", report.results.to_csv()));
            }
            if self.report.as_mut().is_some_and(|it| it.is_stale(&workspace.document)) {
                let text = "Stale: edited since this run";
                widgets::chip(ui, text, colors.warning, egui::Sense::hover())
                    .on_hover_text("The project has changed since these results. Run again.");
            }
        });
        if let Some(why) = plan.as_ref().err().or(self.failure.as_ref()) {
            ui.colored_label(colors.bad.text, why);
        }
    }

    fn poll(&mut self, ctx: &egui::Context) {
        let Some(running) = &self.running else { return };
        match running.0.poll() {
            Poll::Pending => return ctx.request_repaint_after(REDRAW_INTERVAL),
            Poll::Ready(None) => {
                self.failure = Some("The comparison stopped on a bug in Adjutant".to_owned());
            }
            Poll::Ready(Some(Err(why))) => self.failure = Some(capitalized(&why)),
            Poll::Ready(Some(Ok(report))) => self.report = Some(report),
        }
        self.running = None;
    }
}

/// Gives the project a variant's values, as one step that can be undone.
fn use_variant(workspace: &mut Workspace, plan: &Plan, variant: usize) -> Option<()> {
    let variant = plan.variants().into_iter().nth(variant)?;
    let mut changed = workspace.document.project().clone();
    if let Err(error) = plan.apply(&variant, &mut changed) {
        workspace.notify(capitalized(&error.to_string()));
        return None;
    } else if !changed.changed_sources(workspace.document.project()).is_empty() {
        workspace.document.edit(&format!("Try {}", variant.label()), |project| *project = changed);
        let project = workspace.document.project();
        let values = plan.variations.iter().zip(&variant.0);
        let values = values
            .map(|(it, value)| format!("{} is now {}", it.setting().label(project), value.label()));
        workspace
            .notify(format!("{}. Undo takes that back", Vec::from_iter(values).join(", and ")));
    }
    Some(())
}

/// Plays a run, with its values and its seed.
fn open_run(workspace: &mut Workspace, plan: &Plan, RunChoice { variant, seed }: RunChoice) {
    let Some(()) = use_variant(workspace, plan, variant) else { return };
    workspace.preview.apply_edits(&workspace.document);
    workspace.preview.seed = Some(seed);
    workspace.preview.play(Scene::Scenario(plan.scenario.clone()));
    workspace.requests.push(Request::ShowPane(Pane::Map));
}

struct RunningComparison(BackgroundTask<Result<ComparisonReport, String>>);

impl RunningComparison {
    fn start(plan: Plan, goal: Option<Goal>, project: Project) -> Self {
        Self(BackgroundTask::start(move |progress| {
            let report = match goal {
                Some(goal) => plan
                    .solve(&goal, &project, progress)
                    .map(|it| ComparisonReport::of_solution(it, project)),
                None => plan.run(&project, progress).map(|it| ComparisonReport::new(it, project)),
            };
            report.map_err(|error| error.to_string())
        }))
    }

    /// Returns whether Cancel was clicked.
    fn ui(&self, ui: &mut Ui) -> bool {
        let cancel = ui.add(egui::Button::new("Cancel").min_size(egui::vec2(72.0, theme::ROW)));
        let status = self.0.progress.status();
        let share = status.done as f32 / status.total.max(1) as f32;
        if status.round > 0 {
            ui.label(format!("Round {}", status.round));
        }
        ui.add_sized([36.0, theme::ROW], egui::Label::new(format!("{:.0}%", share * 100.0)));
        let bar = ui.add(ProgressBar::new(share).desired_height(theme::GAP));
        widgets::named(bar, "Progress of the comparison");
        widgets::named(cancel, "Cancel the comparison").clicked()
    }
}
