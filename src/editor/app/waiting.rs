//! Defers dialogs and saves until the running job has ended.

use egui::Ui;

use super::{Editor, first_sample};
use crate::editor::shell::{Dialog, Next};
use crate::editor::workspace::{Request, UiAction, Workspace};

pub(super) enum Waiting {
    Save,
    Dialog(Dialog),
}

impl Editor {
    pub(super) fn has_job(&self) -> bool {
        matches!(self.dialog, Some(Dialog::Job(_)))
    }

    /// Shows a dialog now, or once the running job has ended. Only the latest one is deferred.
    pub(super) fn ask(&mut self, dialog: Dialog) {
        if self.has_job() {
            self.waiting.retain(|it| !matches!(it, Waiting::Dialog(_)));
            self.waiting.push(Waiting::Dialog(dialog));
        } else {
            self.dialog = Some(dialog);
        }
    }

    pub(super) fn dialog_ui(&mut self, ctx: &egui::Context) {
        if let Some(Dialog::Job(job)) = &mut self.dialog
            && self.waiting.iter().any(|it| matches!(it, Waiting::Dialog(_)))
        {
            job.bring_forward();
        }
        if let Some(next) = self.dialog.as_mut().map(|it| it.show(ctx, &mut self.workspace)) {
            self.go_on(ctx, next);
        }
        match self.dialog {
            // Deferred requests are older than this frame's, so they run first.
            None => {
                for waiting in std::mem::take(&mut self.waiting) {
                    match waiting {
                        Waiting::Save => self.grant(ctx, Request::Action(UiAction::Save)),
                        Waiting::Dialog(dialog) => self.ask(dialog),
                    }
                    ctx.request_repaint();
                }
            }
            Some(Dialog::Job(_)) => {}
            // The job failed or asked a question. Deferred requests assumed that it would succeed,
            // so they are dropped, except for the offer to recover edits.
            Some(_) => self.waiting.retain(|it| matches!(it, Waiting::Dialog(Dialog::Recover(_)))),
        }
    }

    /// Shows the first project's loading progress. If it fails to open, a sample opens instead.
    pub(super) fn starting_ui(&mut self, ui: &Ui) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, ui.visuals().panel_fill);
        let ctx = ui.ctx();
        let next = self.dialog.as_mut().map(|job| job.show(ctx, &mut self.workspace));
        let next = match next.unwrap_or(Next::Close) {
            Next::Stay => return,
            Next::Close => Next::Ask(Dialog::Start(self.remembered.recent())),
            next => next,
        };
        if !matches!(next, Next::Open(_)) {
            self.workspace = Workspace::new(first_sample());
        }
        self.is_starting = false;
        self.go_on(ctx, next);
    }
}
