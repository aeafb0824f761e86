//! Long work on another thread, behind a dialog that shows its progress and can cancel it.
//!
//! A save needs no dialog: it shows in the status bar while the user keeps working.

use std::path::PathBuf;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use adjutant_core::model::{Map, ScenarioId, capitalized};
use adjutant_project::import::{ImportError, Imported};
use adjutant_project::{Error, Exported, Folder, Progress};
use adjutant_sandbox::{GeneratedTest, Replay, Setup};
use egui::{Button, ProgressBar, Ui};

use super::dialogs::{buttons_ui, title_ui};
use super::{Dialog, LeaveAction, Next, export_on_save, files, import, keep_test, replay};
use crate::editor::document::Document;
use crate::editor::preview::DiscardedRun;
use crate::editor::recovery::RecoveryFile;
use crate::editor::thread::BackgroundTask;
use crate::editor::watcher::Scan;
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

pub enum JobOutput {
    Opened(Box<Document>),
    Restored(Box<Document>, RecoveryFile),
    /// The scan of the folder that comes before a save.
    Scanned(Box<Scan>, Option<LeaveAction>),
    Saved(Box<Folder>, Option<LeaveAction>),
    /// The export's result and its folder.
    Exported(Exported, PathBuf),
    ExportedOnSave(Result<Exported, Error>, Option<LeaveAction>),
    Imported(Box<(import::ImportAttempt, Result<Imported, ImportError>)>),
    /// The export's summary and its file.
    TagsExported(Result<String, ImportError>, PathBuf),
    Replayed(Box<(Replay, Setup)>),
    RunRestored(Box<DiscardedRun>, Box<(Replay, Setup)>),
    /// A new test's id and contents, with its map if that is not an asset yet.
    TestMade(String, Box<GeneratedTest>, Option<Arc<Map>>),
    /// New expectations for this scenario.
    ResultsAccepted(ScenarioId, Box<GeneratedTest>),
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
        let mut job = Self::start(title, Box::new(on_failure), work);
        job.writes = true;
        job.into()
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
        let mut job = Self::start("Saving the project", Box::new(on_failure), work);
        job.writes = true;
        job.is_in_background = is_in_background;
        job.into()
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
        match self.work.poll() {
            Poll::Pending => Next::Stay,
            Poll::Ready(None) => Next::Show((self.on_failure)("it stopped on a bug in Adjutant")),
            Poll::Ready(Some(Err(Error::Cancelled))) => cancelled(workspace),
            // Nothing has been written yet, so the save can still be cancelled.
            Poll::Ready(Some(Ok(JobOutput::Scanned(..))))
                if self.work.progress.status().is_cancelled =>
            {
                cancelled(workspace)
            }
            Poll::Ready(Some(Err(error))) => Next::Show((self.on_failure)(&error.to_string())),
            Poll::Ready(Some(Ok(done))) => done.finish(workspace),
        }
    }
}

fn cancelled(workspace: &mut Workspace) -> Next {
    workspace.notify("Cancelled. No file was changed.");
    Next::Close
}

impl From<Job> for Next {
    fn from(job: Job) -> Self {
        Self::Show(Dialog::Job(Box::new(job)))
    }
}

impl JobOutput {
    fn finish(self, workspace: &mut Workspace) -> Next {
        match self {
            Self::Opened(document) => Next::Open(document),
            Self::Restored(document, slot) => Next::Restore(document, slot),
            Self::Scanned(scan, then) => files::save_after_scan(workspace, *scan, then),
            Self::Saved(folder, then) => files::finish_save(workspace, *folder, then),
            Self::Replayed(replayed) => {
                replay::adopt_replay(workspace, replayed.0, replayed.1);
                Next::Close
            }
            Self::RunRestored(run, replayed) => {
                replay::restore_discarded(workspace, *run, replayed.0, replayed.1);
                Next::Close
            }
            Self::TestMade(id, kept, map) => {
                keep_test::add_test(workspace, &id, *kept, map);
                Next::Close
            }
            Self::ResultsAccepted(id, kept) => {
                keep_test::replace_expectations(workspace, &id, *kept);
                Next::Close
            }
            Self::Exported(Exported { files, note }, out) => {
                let note = note.map_or(String::new(), |note| format!(". {note}."));
                workspace.notify(format!("Exported {files} files to {}{note}", out.display()));
                workspace.export.record_export(out);
                Next::Close
            }
            Self::ExportedOnSave(outcome, then) => export_on_save::finish(workspace, outcome, then),
            Self::Imported(done) => done.0.finish(workspace, done.1),
            Self::TagsExported(outcome, file) => {
                import::finish_tag_export(workspace, outcome, &file)
            }
        }
    }
}
