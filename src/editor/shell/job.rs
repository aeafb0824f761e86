//! Long work on another thread, behind a dialog that shows its progress and can cancel it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

use egui::{Button, ProgressBar, Ui};

use super::dialogs::{buttons_ui, title_ui};
use super::{Dialog, Leaving, Next, files};
use crate::editor::document::Document;
use crate::editor::recovery::Slot;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, thread, widgets};
use crate::project::{Error, Folder, Progress};

const REDRAW: Duration = Duration::from_millis(50);

pub struct Job {
    title: &'static str,
    progress: Arc<Progress>,
    outcome: Receiver<Result<Done, Error>>,
    on_failure: Box<dyn Fn(&str) -> Dialog + Send>,
    /// Then it may be too late to cancel, and only the outcome tells.
    writes: bool,
}

pub enum Done {
    Opened(Box<Document>),
    Restored(Box<Document>, Slot),
    Saved(Box<Folder>, Option<Leaving>),
    /// So many files, to this folder.
    Exported(usize, PathBuf),
}

impl Job {
    pub fn reading(
        title: &'static str,
        on_failure: impl Fn(&str) -> Dialog + Send + 'static,
        work: impl FnOnce(&Progress) -> Result<Done, Error> + Send + 'static,
    ) -> Next {
        Self::start(title, false, Box::new(on_failure), work)
    }

    pub fn writing(
        title: &'static str,
        on_failure: impl Fn(&str) -> Dialog + Send + 'static,
        work: impl FnOnce(&Progress) -> Result<Done, Error> + Send + 'static,
    ) -> Next {
        Self::start(title, true, Box::new(on_failure), work)
    }

    fn start(
        title: &'static str,
        writes: bool,
        on_failure: Box<dyn Fn(&str) -> Dialog + Send>,
        work: impl FnOnce(&Progress) -> Result<Done, Error> + Send + 'static,
    ) -> Next {
        let ((sender, outcome), progress) = (mpsc::channel(), Arc::<Progress>::default());
        let shared = Arc::clone(&progress);
        thread::spawn(move || _ = sender.send(work(&shared)));
        Next::Ask(Dialog::Job(Box::new(Self { title, progress, outcome, on_failure, writes })))
    }

    pub fn writes(&self) -> bool {
        self.writes
    }

    pub fn cancel(&self) -> Next {
        self.progress.cancel();
        if self.writes { Next::Stay } else { Next::Close }
    }

    pub fn ui(&self, ui: &mut Ui, workspace: &mut Workspace) -> Next {
        let status = self.progress.status();
        title_ui(ui, self.title);
        ui.weak(match status.total {
            _ if status.is_cancelled => "Stopping…".to_owned(),
            0 => format!("{}…", status.phase),
            total => format!("{}: {} of {total}", status.phase, status.done),
        });
        let bar = ProgressBar::new(status.done as f32 / status.total.max(1) as f32);
        widgets::named(ui.add(bar.desired_height(theme::GAP)), "Progress");
        let cancel =
            buttons_ui(ui, |ui| ui.add_enabled(!status.is_cancelled, Button::new("Cancel")));
        if cancel.on_disabled_hover_text("It is stopping").clicked() {
            return self.cancel();
        }
        ui.ctx().request_repaint_after(REDRAW);
        match self.outcome.try_recv() {
            Err(TryRecvError::Empty) => Next::Stay,
            Err(TryRecvError::Disconnected) => {
                Next::Ask((self.on_failure)("it ended on a fault in Adjutant"))
            }
            Ok(Err(Error::Cancelled)) => {
                workspace.notify("Cancelled. No file was changed.");
                Next::Close
            }
            Ok(Err(error)) => Next::Ask((self.on_failure)(&error.to_string())),
            Ok(Ok(done)) => done.finish(workspace),
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Done {
    fn finish(self, workspace: &mut Workspace) -> Next {
        match self {
            Self::Opened(document) => Next::Open(document),
            Self::Restored(document, slot) => Next::Restore(document, slot),
            Self::Saved(folder, then) => {
                workspace.document.move_to(*folder);
                workspace.outside = super::Outside::default();
                files::saved(workspace, then)
            }
            Self::Exported(count, out) => {
                workspace.notify(format!("Exported {count} files to {}", out.display()));
                workspace.exported_to = Some(out);
                Next::Close
            }
        }
    }
}
