//! Long work on another thread, behind a dialog that shows its progress and can cancel it.
//!
//! A save needs no dialog: it shows in the status bar while the user keeps working.

use std::task::Poll;
use std::time::Duration;

use adjutant_core::model::capitalized;
use adjutant_project::{Error, Progress};
use egui::{Button, ProgressBar, Ui};

use super::dialogs::{buttons_ui, title_ui};
use super::{Dialog, LeaveAction, Next};
use crate::editor::thread::BackgroundTask;
use crate::editor::widgets::glyphs;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};

const REDRAW_INTERVAL: Duration = Duration::from_millis(50);

pub struct Job {
    title: &'static str,
    work: BackgroundTask<Result<JobOutput, Error>>,
    on_failure: Box<dyn Fn(&str) -> Dialog + Send>,
    /// Whether it writes files. If so, only its result shows whether a cancel came in time.
    writes: bool,
    is_in_background: bool,
}

/// What remains to be done on the window's thread, once a job's work has succeeded.
pub struct JobOutput {
    pub finish: Box<dyn FnOnce(&mut Workspace) -> Next + Send>,
    /// Whether a late cancel still counts, since this step of a save has written nothing yet.
    pub is_cancellable: bool,
}

impl JobOutput {
    pub fn new(finish: impl FnOnce(&mut Workspace) -> Next + Send + 'static) -> Self {
        Self { finish: Box::new(finish), is_cancellable: false }
    }
}

impl Job {
    pub fn start_read(
        title: &'static str,
        on_failure: impl Fn(&str) -> Dialog + Send + 'static,
        work: impl FnOnce(&Progress) -> Result<JobOutput, Error> + Send + 'static,
    ) -> Next {
        Self::start(title, Box::new(on_failure), work).into()
    }

    pub fn start_write(
        title: &'static str,
        on_failure: impl Fn(&str) -> Dialog + Send + 'static,
        work: impl FnOnce(&Progress) -> Result<JobOutput, Error> + Send + 'static,
    ) -> Next {
        Self { writes: true, ..Self::start(title, Box::new(on_failure), work) }.into()
    }

    /// Starts a step of saving to the project's folder. It blocks editing only if `then` is set.
    pub(super) fn start_save(
        then: Option<LeaveAction>,
        work: impl FnOnce(&Progress, Option<LeaveAction>) -> Result<JobOutput, Error> + Send + 'static,
    ) -> Next {
        let (is_in_background, after_failure) = (then.is_none(), then.clone());
        let on_failure = move |why: &str| {
            Dialog::SaveFailed(capitalized(&format!("{why}.")), after_failure.clone())
        };
        let work = move |progress: &Progress| work(progress, then);
        let job = Self::start("Saving the project", Box::new(on_failure), work);
        Self { writes: true, is_in_background, ..job }.into()
    }

    fn start(
        title: &'static str,
        on_failure: Box<dyn Fn(&str) -> Dialog + Send>,
        work: impl FnOnce(&Progress) -> Result<JobOutput, Error> + Send + 'static,
    ) -> Self {
        let work = BackgroundTask::start(work);
        Self { title, work, on_failure, writes: false, is_in_background: false }
    }

    pub fn is_in_background(&self) -> bool {
        self.is_in_background
    }

    /// Shows the job's dialog, so that the user sees why another request has to wait.
    pub fn bring_forward(&mut self) {
        self.is_in_background = false;
    }

    pub fn writes(&self) -> bool {
        self.writes
    }

    pub fn cancel(&self) -> Next {
        self.work.progress.cancel();
        if self.writes { Next::Stay } else { Next::Close }
    }

    pub fn ui(&self, ui: &mut Ui, workspace: &mut Workspace) -> Next {
        let status = self.work.progress.status();
        title_ui(ui, self.title);
        ui.weak(match status.total {
            _ if status.is_cancelled => "Stopping…".to_owned(),
            0 => format!("{}…", status.phase),
            total => format!("{}: {} of {total}", status.phase, status.done),
        });
        self.bar_ui(ui, ui.available_width());
        let cancel =
            buttons_ui(ui, |ui| ui.add_enabled(!status.is_cancelled, Button::new("Cancel")));
        if cancel.on_disabled_hover_text("Already stopping").clicked() {
            return self.cancel();
        }
        self.poll(ui.ctx(), workspace)
    }

    /// Shows the job's progress in the status bar, from right to left.
    pub(super) fn status_ui(&self, ui: &mut Ui) {
        if widgets::icon_button(ui, glyphs::X, "Cancel the save").clicked() {
            self.work.progress.cancel();
        }
        self.bar_ui(ui, 96.0);
        ui.weak("Saving…");
    }

    fn bar_ui(&self, ui: &mut Ui, width: f32) {
        let status = self.work.progress.status();
        let bar = ProgressBar::new(status.done as f32 / status.total.max(1) as f32);
        ui.visuals_mut().extreme_bg_color = theme::palette(ui).hover;
        widgets::named(ui.add(bar.desired_width(width).desired_height(theme::GAP)), "Progress");
    }

    /// Applies the job's result, if it has ended.
    pub(super) fn poll(&self, ctx: &egui::Context, workspace: &mut Workspace) -> Next {
        ctx.request_repaint_after(REDRAW_INTERVAL);
        let Poll::Ready(result) = self.work.poll() else { return Next::Stay };
        let is_cancelled = self.work.progress.status().is_cancelled;
        match result {
            Some(Ok(output)) if !(output.is_cancellable && is_cancelled) => {
                (output.finish)(workspace)
            }
            Some(Ok(_) | Err(Error::Cancelled)) => {
                workspace.notify("Cancelled. No file was changed.");
                Next::Close
            }
            Some(Err(error)) => Next::Show((self.on_failure)(&error.to_string())),
            None => Next::Show((self.on_failure)("it stopped on a bug in Adjutant")),
        }
    }
}

impl From<Job> for Next {
    fn from(job: Job) -> Self {
        Self::Show(Dialog::Job(Box::new(job)))
    }
}
