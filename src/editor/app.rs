//! The editor app: draws one frame and handles the requests that it produced.

mod deferred;

use std::path::{Path, PathBuf};
use std::time::Duration;

use adjutant_core::Tick;
use adjutant_core::model::{AssetKind, IconState};
use adjutant_core::recording::link::GAMES_FOLDER;
use adjutant_project::{Folder, Project, import};
use adjutant_sandbox::game::Recording;
use egui::{CentralPanel, Frame, Margin, Panel, Theme, Ui, ViewportCommand};

use super::dock_layout::{Arrangement, Pane};
use super::document::Document;
use super::preview::Pacing;
use super::recovery::{self, Recovery};
use super::shell::{self, Dialog, Dock, LeaveAction, Next, PathPurpose};
use super::user_state::{SCALE_RANGE, UserState, ViewSettings};
use super::watcher::Watcher;
use super::workspace::{Direction, FolderAction, Request, UiAction, Workspace};
use super::{debugger, fonts, ime, theme};
use crate::samples;
use deferred::Deferred;

const NOTICE_SECONDS: f64 = 6.0;

/// The editor, as an `eframe` app.
pub struct Editor {
    workspace: Workspace,
    dock: Dock,
    dialog: Option<Dialog>,
    manual: shell::Manual,
    /// Requests that wait for the running job to end.
    deferred: Vec<Deferred>,
    /// Whether the project named on the command line is still loading.
    is_starting: bool,
    /// The status bar message and its expiry time in seconds.
    notice: Option<(String, f64)>,
    title: String,
    may_close: bool,
    /// Whether scenarios are tested after each edit, or only when asked.
    tests_automatically: bool,
    user_state: UserState,
    recovery: Option<Recovery>,
    watcher: Option<Watcher>,
    /// The folder in which running games list themselves.
    games_folder: Option<PathBuf>,
}

impl Editor {
    /// Loads the project in `folder` on this thread, or a copy of the first sample. This editor
    /// stores no settings or recovery file, and tests scenarios only on request.
    pub fn new(ctx: &egui::Context, folder: Option<&Path>) -> Result<Self, String> {
        let folder = folder.map(Folder::open).transpose().map_err(|error| error.to_string())?;
        let document = folder.map_or_else(first_sample, Document::in_folder);
        Ok(Self::with_document(ctx, document, None, Pacing::Lockstep))
    }

    /// Creates the editor for a real window. It loads the project in `folder` on another thread,
    /// and stores its settings and recovery files in the folder `state`.
    pub fn start(
        ctx: &egui::Context,
        folder: Option<&Path>,
        state: Option<&Path>,
        pacing: Pacing,
    ) -> Self {
        let document =
            folder.map_or_else(first_sample, |_| Document::unsaved_copy(Project::default()));
        let mut editor = Self::with_document(ctx, document, state, pacing);
        editor.tests_automatically = true;
        if let Some(root) = folder {
            editor.apply_next(ctx, shell::open_project(root.to_owned()));
            editor.is_starting = true;
        }
        let orphans = state.map(recovery::find_orphans).unwrap_or_default();
        if !orphans.is_empty() {
            editor.open_dialog(Dialog::Recover(orphans));
        } else if folder.is_none() && !editor.user_state.is_first_start() {
            editor.open_dialog(Dialog::Start(editor.user_state.recent()));
        }
        editor
    }

    fn with_document(
        ctx: &egui::Context,
        document: Document,
        state: Option<&Path>,
        pacing: Pacing,
    ) -> Self {
        fonts::install(ctx);
        theme::install(ctx);
        ime::install(ctx);
        ctx.add_plugin(super::widgets::FocusGuard);
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        // A blinking cursor would keep an idle window repainting.
        ctx.all_styles_mut(|style| style.visuals.text_cursor.blink = false);

        let user_state = UserState::load(state);
        let mut dock = Dock::default();
        dock.set_view(ctx, user_state.view());
        Self {
            workspace: Workspace::new(document, pacing),
            dock,
            dialog: None,
            manual: shell::Manual::default(),
            deferred: Vec::new(),
            is_starting: false,
            notice: None,
            title: String::new(),
            may_close: false,
            tests_automatically: false,
            user_state,
            recovery: state.map(|state| Recovery::start(ctx, state)),
            watcher: None,
            games_folder: state.map(|state| state.join(GAMES_FOLDER)),
        }
    }

    fn frame_ui(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        let workspace = &mut self.workspace;
        workspace.document.track_gesture(ctx);
        let job = self.dialog.as_ref().and_then(Dialog::background_job);
        if self.dialog.is_none() || job.is_some() {
            workspace.requests.extend(UiAction::pressed(ctx).into_iter().map(Request::Action));
        }
        workspace.preview.advance(ctx.input(|input| input.stable_dt).into());

        let bar = Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(12, 0));
        Panel::top("menus")
            .frame(bar)
            .exact_size(theme::TOP_BAR)
            .show(ui, |ui| shell::top_bar_ui(ui, workspace, self.dock.arrangement));
        shell::game_bar_ui(ui, workspace);
        let notice = self.notice.as_ref().map(|(notice, _)| notice.as_str());
        let recovery_error = self.recovery.as_ref().and_then(Recovery::last_error);
        let status = |ui: &mut Ui| {
            shell::status_bar_ui(ui, workspace, notice, recovery_error.as_deref(), job)
        };
        let panel = Panel::bottom("status").frame(bar).exact_size(26.0);
        let warning = panel.show(ui, |ui| ui.horizontal_centered(status).inner).inner;
        let between_bars = ui.available_rect_before_wrap();
        CentralPanel::no_frame().show(ui, |ui| self.dock.ui(ui, workspace));
        debugger::explanation_ui(ctx, between_bars, workspace);

        self.manual.ui(ctx);
        self.dialog_ui(ctx);
        self.handle_dropped_files(ctx);
        if let Some(warning) = warning {
            self.open_dialog(warning);
            ctx.request_repaint();
        }
        let revision = self.workspace.document.revision();
        for request in std::mem::take(&mut self.workspace.requests) {
            self.handle_request(ctx, request);
            ctx.request_repaint();
        }
        self.sync_with_disk(ctx);
        self.workspace.sync_focus();
        self.workspace.sync_tabs();
        self.workspace.preview.apply_edits(&self.workspace.document);
        let Workspace { document, preview, tester, requests, .. } = &mut self.workspace;
        let summary = tester.update(ctx, document, self.tests_automatically);
        requests.extend(preview.message.take().or(summary).map(Request::Notice));
        if revision != document.revision() || !requests.is_empty() {
            ctx.request_repaint();
        } else if let Some(delay) = preview.repaint_delay() {
            ctx.request_repaint_after(delay);
        }
        if let Some(recovery) = &mut self.recovery {
            recovery.sync(&self.workspace.document);
        }
        // Avoid writing the settings on every frame of a drag.
        if !ctx.input(|input| input.pointer.any_down()) {
            self.user_state.store_view(self.dock.view(ctx));
        }
        self.update_window(ctx);
    }

    /// Watches the project's folder and applies changes made by other programs.
    fn sync_with_disk(&mut self, ctx: &egui::Context) {
        let document = &self.workspace.document;
        let root = document.folder().map(Folder::root);
        if root != self.watcher.as_ref().map(Watcher::root) {
            self.watcher = document.folder().map(|folder| Watcher::start(ctx, folder));
            if let Some(root) = root {
                self.user_state.add_recent(root);
            }
        }
        if let Some(root) = root {
            self.workspace.export.sync(root, &mut self.user_state);
            self.user_state.sync_breakpoints(root, &mut self.workspace.preview);
        }
        // A job works on the project as it was when the job began.
        if self.has_job() {
            return;
        }
        let Some(watcher) = &mut self.watcher else { return };
        if let Some(scan) = watcher.poll(ctx, document, self.workspace.disk_changes.has_conflicts())
        {
            shell::apply_scan(&mut self.workspace, scan);
            ctx.request_repaint();
        }
        if self.dialog.is_none()
            && let Some(dialog) = self
                .workspace
                .disk_changes
                .take_new_dialog()
                .or_else(|| shell::take_new_conflict(&mut self.workspace))
        {
            self.apply_next(ctx, Next::Show(dialog));
        }
    }

    fn handle_request(&mut self, ctx: &egui::Context, request: Request) {
        match request {
            // The running save does not include edits made since it began.
            Request::Action(UiAction::Save) if self.has_job() => self.deferred.push(Deferred::Save),
            Request::Action(action) => match action.disabled_reason(&self.workspace) {
                Some(why) => self.workspace.notify(why),
                None => match self.perform(ctx, action) {
                    Next::Show(dialog) if self.has_job() => self.open_dialog(dialog),
                    next => self.apply_next(ctx, next),
                },
            },
            Request::Prompt(prompt) => {
                self.open_dialog(Dialog::from_prompt(prompt, &self.workspace))
            }
            Request::ShowPane(pane) => self.dock.show(pane),
            Request::CloseFocusedView => {
                self.workspace.swap_views();
                self.workspace.tabs.beside = None;
            }
            Request::ShowTable(subject) => {
                self.dock.table().show(subject);
                self.dock.show(Pane::Table);
            }
            Request::ChangeTree(change) => {
                self.dock.canvas(&self.workspace).apply(ctx, &mut self.workspace, *change)
            }
            Request::Notice(notice) => {
                self.notice = Some((notice, ctx.input(|input| input.time) + NOTICE_SECONDS))
            }
        }
    }

    fn perform(&mut self, ctx: &egui::Context, action: UiAction) -> Next {
        use UiAction::*;
        let workspace = &mut self.workspace;
        let dialog = match (action, workspace.focus.asset().cloned()) {
            (Save, _) => return shell::save(workspace, None),
            (Export, _) => return shell::export(workspace),
            (ExportOnSave, _) => return shell::toggle_export_on_save(workspace),
            (Import, _) => Dialog::path(PathPurpose::Import, String::new()),
            (ExportTags, _) => Dialog::path(PathPurpose::ExportTags, String::new()),
            (StartPage, _) => Dialog::Start(self.user_state.recent()),
            (History, _) => Dialog::History,
            (NewProject, _) => Dialog::Unsaved(LeaveAction::NewProject),
            (Open, _) => Dialog::Unsaved(LeaveAction::Open),
            (Reload, _) => Dialog::Unsaved(LeaveAction::Reload),
            (Quit, _) => Dialog::Unsaved(LeaveAction::Quit),
            (SaveAs, _) => Dialog::path(PathPurpose::Save(None), String::new()),
            (NewCommand, _) => Dialog::new_asset(AssetKind::Command),
            (Derive, Some(asset)) => Dialog::derive(&asset),
            (RenameAsset, Some(asset)) => Dialog::Rename(asset.clone(), asset.id),
            (MoveAsset, Some(asset)) => Dialog::folder(FolderAction::Move(asset)),
            (DeleteAsset, Some(asset)) => {
                let uses = workspace.document.uses().users_of(&asset).cloned().collect();
                Dialog::Delete(asset, uses)
            }
            (Palette, _) => Dialog::Palette(shell::Palette::new(workspace.document.project())),
            (SetUpMerging, _) => shell::set_up_merging(workspace),
            (Replay, _) => return shell::start_replay(&mut workspace.preview, None),
            (BringBack, _) => Dialog::DiscardedRuns,
            (KeepTest, _) => Dialog::KeepTest(shell::KeepTestDialog::new(&mut workspace.preview)),
            (Attach, _) => Dialog::Attach(shell::AttachDialog::new(self.games_folder.clone())),
            (OpenRecording, _) => Dialog::path(PathPurpose::Recording, String::new()),
            (SaveRecording, _) => {
                shell::save_recording_dialog(workspace, &*workspace.preview.history)
            }
            (ReturnToGame, _) => return shell::return_to_game(workspace),
            (Controls, _) => Dialog::Controls,
            (About, _) => Dialog::about(),
            (DuplicateAsset, Some(asset)) => {
                let name = format!("{} copy", workspace.document.project().title(&asset));
                Dialog::Duplicate(asset, name)
            }
            _ => {
                self.perform_without_dialog(ctx, action);
                return Next::Stay;
            }
        };
        Next::Show(dialog)
    }

    fn perform_without_dialog(&mut self, ctx: &egui::Context, action: UiAction) {
        use UiAction::*;
        let workspace = &mut self.workspace;
        let preview = &mut workspace.preview;
        match action {
            Undo | Redo => {
                // A focused text field would keep showing its old text.
                ctx.memory_mut(egui::Memory::stop_text_input);
                let done = workspace.document.steps_done();
                workspace.go_to_undo_step(if action == Undo { done - 1 } else { done + 1 });
            }
            Design => self.dock.arrange(Arrangement::Design),
            Sandbox => self.dock.arrange(Arrangement::Sandbox),
            Back => workspace.go(Direction::Back),
            Forward => workspace.go(Direction::Forward),
            KeepTab => workspace.focus.source.iter().for_each(|it| workspace.tabs.keep(it)),
            NextTab => workspace.next_tab(),
            CloseTab => {
                workspace.focus.source.clone().iter().for_each(|it| workspace.close_tab(it))
            }
            Split => {
                workspace.split();
                self.dock.show(Pane::Tree);
            }
            Unsplit => workspace.tabs.beside = None,
            Maximize => self.dock.toggle_maximized(),
            Changes => self.dock.show(Pane::Changes),
            Manual => self.manual.open_at(self.dock.pointed_at, workspace),
            Table => self.dock.show(Pane::Table),
            Compare => self.dock.show(Pane::Compare),
            ResetPanels => self.dock.reset_panels(),
            SwitchTheme if ctx.theme() == Theme::Dark => ctx.set_theme(Theme::Light),
            SwitchTheme => ctx.set_theme(Theme::Dark),
            ResetView => self.dock.set_view(ctx, &ViewSettings::default()),
            Larger => set_scale(ctx, workspace, |tenths| tenths + 1.0),
            Smaller => set_scale(ctx, workspace, |tenths| tenths - 1.0),
            NormalSize => set_scale(ctx, workspace, |_| 10.0),
            Restart => preview.restart(),
            StepBack => preview.seek_by(-1),
            Present => preview.seek(Tick(u64::MAX)),
            MakeScenario => shell::make_scenario(workspace),
            LeaveGame => preview.play(preview.scene.clone()),
            TestAll => workspace.tester.test_all(),
            PlayPause => preview.toggle_playing(),
            Step => {
                preview.is_playing = false;
                workspace.focus.is_editing_scene = false;
                preview.step();
            }
            _ => {}
        }
    }

    fn apply_next(&mut self, ctx: &egui::Context, next: Next) {
        match next {
            Next::Stay => return,
            Next::Close => self.dialog = None,
            Next::Show(dialog) => {
                // An open menu would keep keyboard focus.
                egui::Popup::close_all(ctx);
                self.dialog = Some(dialog);
            }
            Next::Open(document) => {
                self.workspace = Workspace::new(*document, self.workspace.preview.pacing);
                self.dialog = None;
                self.dock.reset_panel_states();
            }
            Next::OpenGame(opened) => {
                let (document, source) = *opened;
                self.apply_next(ctx, Next::Open(Box::new(document)));
                self.workspace.is_from_pack = true;
                self.workspace.show_game(source);
                self.workspace.open_busy_command();
            }
            Next::Restore(document, file) => {
                if let Some(recovery) = &mut self.recovery {
                    recovery.adopt(file);
                }
                self.apply_next(ctx, Next::Open(document));
            }
            Next::ClearRecent => {
                self.user_state.clear_recent();
                self.dialog = Some(Dialog::Start(Vec::new()));
            }
            Next::Quit => {
                if let Some(recovery) = self.recovery.take() {
                    recovery.discard();
                }
                self.may_close = true;
                self.dialog = None;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        ctx.request_repaint();
    }

    /// Imports a dropped tag list or map. A dropped image becomes the focused command's icon.
    fn handle_dropped_files(&mut self, ctx: &egui::Context) {
        let first = ctx.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()));
        let Some(file) = first else { return };
        if ctx.input(|input| input.raw.dropped_files.len()) > 1 {
            return self
                .open_dialog(Dialog::failure("Nothing was imported", "Drop one file at a time."));
        }
        if Recording::is_meant(&file) {
            if let Next::Show(job) = shell::open_project(file) {
                self.open_dialog(job);
            }
            return;
        }
        if import::is_meant_for_import(&file) {
            return self.open_dialog(Dialog::Import(Box::new(shell::ImportDialog::Dropped(file))));
        }
        let focused = self.workspace.focus.asset();
        let Some(command) = focused.filter(|asset| asset.kind == AssetKind::Command) else {
            return self.workspace.notify("To use an image as an icon, pick a command first");
        };
        let command = command.id.as_str().into();
        if let Err(why) = shell::use_icon(&mut self.workspace, &command, IconState::Normal, &file) {
            self.open_dialog(Dialog::failure("Cannot use that file", why));
        }
    }

    fn update_window(&mut self, ctx: &egui::Context) {
        let document = &self.workspace.document;
        let mark = if document.unsaved().is_empty() { "" } else { "• " };
        let title = format!("{mark}{} – Adjutant", document.project().settings.name);
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        let now = ctx.input(|input| input.time);
        self.notice.take_if(|(_, until)| *until <= now);
        if let Some((_, until)) = self.notice {
            ctx.request_repaint_after(Duration::from_secs_f64(until - now));
        }
    }
}

/// Changes the interface's scale, which `change` gets and returns in tenths.
fn set_scale(ctx: &egui::Context, workspace: &mut Workspace, change: fn(f32) -> f32) {
    let tenths = change((ctx.zoom_factor() * 10.0).round());
    let scale = (tenths / 10.0).clamp(*SCALE_RANGE.start(), *SCALE_RANGE.end());
    ctx.set_zoom_factor(scale);
    workspace.notify(format!("Interface at {:.0}%", scale * 100.0));
}

fn first_sample() -> Document {
    Document::unsaved_copy(samples::load(samples::FIRST_SAMPLE))
}

impl eframe::App for Editor {
    /// This runs for a hidden window too, which can also be asked to close.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        let has_edits = self.workspace.document.has_work_at_risk();
        let is_writing = matches!(&self.dialog, Some(Dialog::Job(job)) if job.writes());
        let is_closing = ctx.input(|input| input.viewport().close_requested()) && !self.may_close;
        if is_closing && (has_edits || is_writing) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            // Work that only reads is not worth waiting for.
            self.dialog.take_if(|_| !is_writing);
            self.open_dialog(Dialog::Unsaved(LeaveAction::Quit));
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if !fonts::are_ready(ui.ctx()) {
            ui.ctx().request_repaint();
        } else if self.is_starting {
            self.starting_ui(ui);
        } else {
            self.frame_ui(ui);
        }
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}
