//! Modal dialogs. Only one is open at a time.

use std::path::PathBuf;

use adjutant_core::model::{AssetKind, AssetRef, ScenarioId, Source, capitalized, pluralize};
use adjutant_sandbox::game::GameSource;
use egui::{Align, Align2, Key, Layout, Modal, RichText, Ui};

use super::asset_dialogs::{self, NewAssetDialog};
use super::disk_changes::{self, AfterConflict};
use super::folder_dialog::FolderDialog;
use super::job::Job;
use super::keep_test::{self, KeepTestDialog};
use super::path_dialog::PathDialog;
use super::{PathPurpose, files, help, history, recovery_dialog, replay, start_page};
use crate::editor::document::Document;
use crate::editor::recovery::{OrphanedEdits, RecoveryFile};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self};
use crate::editor::workspace::{FolderAction, Prompt, Workspace};

pub const WIDTH: f32 = 440.0;
const WIDE: f32 = 620.0;

pub enum Dialog {
    Message {
        title: String,
        text: String,
    },
    /// Asks about unsaved edits before leaving. With none, it leaves at once.
    Unsaved(LeaveAction),
    Path(PathDialog),
    Import(Box<super::ImportDialog>),
    NewAsset(NewAssetDialog),
    KeepTest(KeepTestDialog),
    AcceptResults(ScenarioId),
    Duplicate(AssetRef, String),
    Rename(AssetRef, String),
    Folder(FolderDialog),
    Delete(AssetRef, Vec<Source>),
    Palette(super::Palette),
    Merge(Box<super::merging::MergeDialog>),
    /// Leads to the first merge conflict.
    FirstMerge,
    Attach(super::AttachDialog),
    Controls,
    History,
    DiscardedRuns,
    /// The start page, with the recent projects.
    Start(Vec<PathBuf>),
    Recover(Vec<OrphanedEdits>),
    Job(Box<Job>),
    /// Asks about files that have changed both here and on disk.
    Conflict(AfterConflict),
    /// Lists the files that no longer parse, and asks about them before leaving.
    Damaged(Option<LeaveAction>),
    FolderLost(Option<LeaveAction>),
    /// Shows the error, and offers another folder.
    SaveFailed(String, Option<LeaveAction>),
}

/// An action that closes the open project.
#[derive(Clone)]
pub enum LeaveAction {
    Quit,
    Open,
    NewProject,
    Reload,
    Sample(&'static str),
    Recent(PathBuf),
    Game(super::games::WaitingGame),
}

/// What the editor does after a frame of a dialog, or after a step of saving or opening.
pub enum Next {
    Stay,
    Close,
    Show(Dialog),
    Open(Box<Document>),
    /// Opens a game, with the project that was made from its pack.
    OpenGame(Box<(Document, GameSource)>),
    /// Opens recovered edits, whose recovery file this editor then keeps.
    Restore(Box<Document>, RecoveryFile),
    ClearRecent,
    Quit,
}

impl Dialog {
    pub fn from_prompt(prompt: Prompt, workspace: &Workspace) -> Self {
        match prompt {
            Prompt::NewAsset(kind) => Self::new_asset(kind),
            Prompt::NewAssetIn(folder) => Self::NewAsset(NewAssetDialog::in_folder(folder)),
            Prompt::Folder(action) => Self::folder(action),
            Prompt::IconFile(command, state) => {
                Self::path(PathPurpose::Icon(command, state), String::new())
            }
            Prompt::CsvFile(name, bytes) => Self::path(
                PathPurpose::Csv(bytes),
                files::suggested_path(workspace, &format!("_{name}.csv")),
            ),
            Prompt::AcceptResults(id) => Self::AcceptResults(id),
            Prompt::SettleMerge => Self::FirstMerge,
            Prompt::Sample(name) => Self::Unsaved(LeaveAction::Sample(name)),
        }
    }

    pub fn path(purpose: PathPurpose, suggested: String) -> Self {
        Self::Path(PathDialog::new(purpose, suggested))
    }

    pub fn new_asset(kind: AssetKind) -> Self {
        Self::NewAsset(NewAssetDialog::new(kind, None))
    }

    pub fn folder(action: FolderAction) -> Self {
        Self::Folder(FolderDialog::new(action))
    }

    pub fn about() -> Self {
        let (description, license) = (env!("CARGO_PKG_DESCRIPTION"), env!("CARGO_PKG_LICENSE"));
        let title = format!("Adjutant {}", env!("CARGO_PKG_VERSION"));
        Self::Message { title, text: format!("{description}\n\nLicensed under {license}.") }
    }

    pub fn derive(parent: &AssetRef) -> Self {
        Self::NewAsset(NewAssetDialog::deriving_from(parent))
    }

    pub fn failure(title: &str, why: impl ToString) -> Self {
        Self::Message { title: title.to_owned(), text: capitalized(&why.to_string()) }
    }

    /// Returns this dialog's job, if it runs without blocking the window.
    pub fn background_job(&self) -> Option<&Job> {
        match self {
            Self::Job(job) if job.is_in_background() => Some(job),
            _ => None,
        }
    }

    pub fn show(&mut self, ctx: &egui::Context, workspace: &mut Workspace) -> Next {
        if let Self::Unsaved(leaving) = self
            && workspace.document.unsaved().is_empty()
        {
            return files::leave_or_ask(workspace, leaving.clone());
        }
        if let Some(job) = self.background_job() {
            return job.poll(ctx, workspace);
        }
        let id = egui::Id::new(("dialog", std::mem::discriminant(self)));
        let frame = egui::Frame::window(&ctx.global_style());
        let mut area = Modal::default_area(id);
        // This dialog's height changes. If it were centered, rows would move under the pointer.
        if matches!(self, Self::NewAsset(_)) {
            area = area.anchor(Align2::CENTER_TOP, [0.0, ctx.content_rect().height() * 0.18]);
        }
        close_tooltips_below(ctx);
        let shown = Modal::new(id).area(area).frame(frame).show(ctx, |ui| {
            ui.set_width(
                if matches!(
                    self,
                    Self::Palette(_)
                        | Self::Controls
                        | Self::Merge(_)
                        | Self::Conflict(_)
                        | Self::Import(_)
                ) {
                    WIDE
                } else {
                    WIDTH
                },
            );
            ui.spacing_mut().item_spacing.y = theme::GAP;
            self.content_ui(ui, workspace)
        });
        match self {
            _ if !matches!(shown.inner, Next::Stay) => shown.inner,
            // A stray click beside these must not stop the work, hide the offer, or lose a form.
            Self::Job(_)
            | Self::Recover(_)
            | Self::Merge(_)
            | Self::NewAsset(_)
            | Self::Import(_)
            | Self::Path(_)
            | Self::KeepTest(_)
                if shown.backdrop_response.clicked() =>
            {
                Next::Stay
            }
            _ if !shown.should_close() => Next::Stay,
            Self::Job(job) => job.cancel(),
            _ => Next::Close,
        }
    }

    fn content_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Next {
        match self {
            Self::Message { title, text } => {
                title_ui(ui, title);
                ui.add(egui::Label::new(text.as_str()).selectable(true));
                ok_button_ui(ui)
            }
            Self::Unsaved(leaving) => unsaved_ui(ui, workspace, leaving.clone()),
            Self::Path(dialog) => dialog.ui(ui, workspace),
            Self::Import(dialog) => dialog.ui(ui, workspace),
            Self::NewAsset(dialog) => dialog.ui(ui, workspace),
            Self::KeepTest(dialog) => dialog.ui(ui, workspace),
            Self::AcceptResults(id) => keep_test::accept_ui(ui, workspace, id),
            Self::Duplicate(asset, name) => asset_dialogs::duplicate_ui(ui, workspace, asset, name),
            Self::Rename(asset, id) => asset_dialogs::rename_ui(ui, workspace, asset, id),
            Self::Folder(dialog) => dialog.ui(ui, workspace),
            Self::Delete(asset, uses) => asset_dialogs::delete_ui(ui, workspace, asset, uses),
            Self::Palette(palette) => palette.ui(ui, workspace),
            Self::Merge(dialog) => dialog.ui(ui, workspace),
            Self::FirstMerge => super::merging::first_conflict(workspace),
            Self::Attach(dialog) => dialog.ui(ui, workspace),
            Self::Controls => help::controls_ui(ui),
            Self::History => history::history_ui(ui, workspace),
            Self::DiscardedRuns => replay::discarded_runs_ui(ui, workspace),
            Self::Start(recent) => start_page::start_ui(ui, recent),
            Self::Recover(orphans) => recovery_dialog::offer_ui(ui, orphans),
            Self::Job(job) => job.ui(ui, workspace),
            Self::Conflict(then) => disk_changes::conflict_ui(ui, workspace, then),
            Self::Damaged(leaving) => disk_changes::damaged_ui(ui, workspace, leaving),
            Self::FolderLost(then) => disk_changes::folder_lost_ui(ui, workspace, then),
            Self::SaveFailed(why, then) => files::save_failed_ui(ui, workspace, why, then),
        }
    }
}

pub fn title_ui(ui: &mut Ui, title: &str) {
    ui.label(RichText::new(title).heading().color(palette(ui).strong));
}

/// Lays out a dialog's buttons from right to left.
pub fn buttons_ui<R>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(theme::GAP);
    ui.spacing_mut().interact_size.y = theme::ROW;
    let size = egui::vec2(ui.available_width(), theme::ROW);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), buttons).inner
}

/// Shows a button that Enter also presses, unless another button or a menu has focus.
pub fn default_button(ui: &mut Ui, text: &str, disabled_reason: Option<&str>) -> bool {
    let is_enabled = disabled_reason.is_none();
    let is_free = ui.memory(|memory| memory.focused().is_none()) || ui.ctx().text_edit_focused();
    let is_entered = is_enabled && is_free && ui.input(|input| input.key_pressed(Key::Enter));
    let button = widgets::primary_button(ui, is_enabled, text);
    button.on_disabled_hover_text(disabled_reason.unwrap_or_default()).clicked() || is_entered
}

pub fn ok_button_ui(ui: &mut Ui) -> Next {
    if buttons_ui(ui, |ui| default_button(ui, "OK", None)) { Next::Close } else { Next::Stay }
}

/// Shows Cancel, and a button that calls `confirm`. If that is disabled, the reason is its tooltip.
pub fn confirm_ui(
    ui: &mut Ui,
    text: &str,
    disabled_reason: Option<&str>,
    confirm: impl FnOnce() -> Next,
) -> Next {
    let buttons =
        |ui: &mut Ui| (default_button(ui, text, disabled_reason), ui.button("Cancel").clicked());
    match buttons_ui(ui, buttons) {
        (_, true) => Next::Close,
        (true, _) => confirm(),
        _ => Next::Stay,
    }
}

/// Lists the first few lines, and counts the rest.
pub fn bullets_ui(ui: &mut Ui, mut lines: impl Iterator<Item = String>) {
    const MAX_LISTED: usize = 8;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for line in lines.by_ref().take(MAX_LISTED) {
            ui.weak(format!("•  {line}"));
        }
        if let more @ 1.. = lines.count() {
            ui.weak(format!("and {more} more"));
        }
    });
}

fn unsaved_ui(ui: &mut Ui, workspace: &mut Workspace, leaving: LeaveAction) -> Next {
    title_ui(ui, "Save your changes?");
    let changes = pluralize(workspace.document.unsaved().len(), "unsaved change");
    ui.label(format!("{changes} would be lost:"));
    bullets_ui(ui, workspace.document.at_risk_captions().into_iter());
    buttons_ui(ui, |ui| {
        let save = default_button(ui, "Save", None);
        match (save, ui.button("Cancel").clicked(), ui.button("Don't save").clicked()) {
            (_, true, _) => Next::Close,
            (_, _, true) => files::leave(workspace, leaving),
            (true, ..) => files::save(workspace, Some(leaving)),
            _ => Next::Stay,
        }
    })
}

/// A tooltip stays for as long as the pointer rests on its widget, even behind a dialog. So a
/// dialog that opens under one forgets the pointer until it moves.
fn close_tooltips_below(ctx: &egui::Context) {
    let opens_under_tooltip = ctx.memory(|memory| {
        let is_tooltip = |layer: &egui::LayerId| layer.order == egui::Order::Tooltip;
        memory.top_modal_layer().is_none()
            && memory.areas().visible_layer_ids().iter().any(is_tooltip)
    });
    if opens_under_tooltip {
        ctx.input_mut(|input| input.pointer = egui::PointerState::default());
    }
}
