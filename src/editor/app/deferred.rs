//! Defers dialogs and saves until the running job has ended.

use egui::Ui;

use super::{Editor, first_sample};
use crate::editor::shell::{Dialog, Next};
use crate::editor::workspace::{Request, UiAction, Workspace};

pub(super) enum Deferred {
    Save,
    Dialog(Dialog),
}

impl Editor {
    pub(super) fn has_job(&self) -> bool {
        matches!(self.dialog, Some(Dialog::Job(_)))
    }

    /// Shows a dialog now, or once the running job has ended. Only the latest one is deferred.
    pub(super) fn open_dialog(&mut self, dialog: Dialog) {
        if self.has_job() {
            self.deferred.retain(|it| !matches!(it, Deferred::Dialog(_)));
            self.deferred.push(Deferred::Dialog(dialog));
        } else {
            self.dialog = Some(dialog);
        }
    }

    pub(super) fn dialog_ui(&mut self, ctx: &egui::Context) {
        if let Some(Dialog::Job(job)) = &mut self.dialog
            && self.deferred.iter().any(|it| matches!(it, Deferred::Dialog(_)))
        {
            job.bring_forward();
        }
        if let Some(next) = self.dialog.as_mut().map(|it| it.show(ctx, &mut self.workspace)) {
            self.apply_next(ctx, next);
        }
        match self.dialog {
            // Deferred requests are older than this frame's, so they run first.
            None => {
                for request in std::mem::take(&mut self.deferred) {
                    match request {
                        Deferred::Save => self.handle_request(ctx, Request::Action(UiAction::Save)),
                        Deferred::Dialog(dialog) => self.open_dialog(dialog),
                    }
                    ctx.request_repaint();
                }
            }
            Some(Dialog::Job(_)) => {}
            // The job failed or asked a question. Deferred requests assumed that it would succeed,
            // so they are dropped, except for the offer to recover edits.
            Some(_) => {
                self.deferred.retain(|it| matches!(it, Deferred::Dialog(Dialog::Recover(_))))
            }
        }
    }

    /// Shows the first project's loading progress. If it fails to open, a sample opens instead.
    pub(super) fn starting_ui(&mut self, ui: &Ui) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, ui.visuals().panel_fill);
        let ctx = ui.ctx();
        let next = self.dialog.as_mut().map(|job| job.show(ctx, &mut self.workspace));
        let next = match next.unwrap_or(Next::Close) {
            Next::Stay => return,
            Next::Close => Next::Show(Dialog::Start(self.user_state.recent())),
            next => next,
        };
        if !matches!(next, Next::Open(_) | Next::OpenGame(_)) {
            self.workspace = Workspace::new(first_sample(), self.workspace.preview.pacing);
        }
        self.is_starting = false;
        self.apply_next(ctx, next);
    }
}
