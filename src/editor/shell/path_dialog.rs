//! Asking for a path. It can always be typed, since not every system has a file dialog.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use adjutant_core::model::{CommandId, IconState, capitalized, pluralize};
use adjutant_core::recording::frame;
use adjutant_project::import::EXTENSIONS;
use egui::Ui;

use super::dialogs::{confirm_ui, title_ui};
use super::{LeaveAction, Next, files, games};
use crate::editor::theme::palette;
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::Workspace;

/// Without a system dialog, `rfd` returns as if cancelled, but faster than a person could.
const MIN_HUMAN_RESPONSE: Duration = Duration::from_millis(700);

#[derive(Clone)]
pub enum PathPurpose {
    Open,
    Recording,
    NewProject,
    Save(Option<LeaveAction>),
    Export,
    /// Holds the bytes to write.
    Csv(Vec<u8>),
    SaveRecording(Vec<u8>),
    Import,
    ExportTags,
    Icon(CommandId, IconState),
}

pub struct PathDialog {
    purpose: PathPurpose,
    path: String,
    error: Option<String>,
    /// The result channel and start time of the system's file dialog, while it is open.
    browsing: Option<(Receiver<Option<PathBuf>>, Instant)>,
    wants_focus: bool,
}

/// File filters are case-sensitive on Linux.
fn in_both_cases(extensions: &[&str]) -> Vec<String> {
    extensions.iter().flat_map(|it| [it.to_lowercase(), it.to_uppercase()]).collect()
}

impl PathPurpose {
    fn title_and_verb(&self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("Open a project", "Open"),
            Self::Recording => ("Open a recording", "Open"),
            Self::NewProject => ("New project", "Create"),
            Self::Save(_) => ("Save the project", "Save"),
            Self::Export => ("Export the pack", "Export pack"),
            Self::Csv(_) => ("Save as CSV", "Save CSV"),
            Self::SaveRecording(_) => ("Save the recording", "Save recording"),
            Self::Import => ("Import tags, numbers or a map", "Import"),
            Self::ExportTags => ("Export tags for Unreal", "Export tags"),
            Self::Icon(..) => ("Use an image as an icon", "Use"),
        }
    }

    fn help(&self) -> &'static str {
        match self {
            Self::Open => "The folder that holds its project.ron.",
            Self::Recording => "An .adjrec file that a game has recorded. It needs no project.",
            Self::NewProject => {
                "A new or empty folder. It starts with the general-purpose commands."
            }
            Self::Save(_) => "A new or empty folder.",
            Self::Export => "The folder that your game loads. Other files in it stay.",
            Self::Csv(_) => "A .csv file. An existing file is replaced.",
            Self::SaveRecording(_) => "An .adjrec file. An existing file is replaced.",
            Self::Import if crate::editor::supports_file_drop() => {
                "Unreal gameplay tags (.ini or .csv), a table of numbers (.csv), a Tiled map (.tmx or .tmj), an LDtk project (.ldtk) or a Moving AI map (.map). You can also drop one on the window."
            }
            Self::Import => {
                "Unreal gameplay tags (.ini or .csv), a table of numbers (.csv), a Tiled map (.tmx or .tmj), an LDtk project (.ldtk) or a Moving AI map (.map)."
            }
            Self::ExportTags => {
                "Config/DefaultGameplayTags.ini, or an .ini file in Config/Tags. An existing file keeps its own tags, settings and redirects."
            }
            Self::Icon(..) => "A PNG, JPEG or SVG file. It is copied into the project.",
        }
    }
}

impl PathDialog {
    pub fn new(purpose: PathPurpose, path: String) -> Self {
        Self { purpose, path, error: None, browsing: None, wants_focus: true }
    }

    pub fn with_error(purpose: PathPurpose, path: &Path, why: &str) -> Self {
        Self { error: Some(capitalized(why)), ..Self::new(purpose, path.display().to_string()) }
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Next {
        let (title, verb) = self.purpose.title_and_verb();
        title_ui(ui, title);
        ui.weak(self.purpose.help());
        self.poll_file_dialog(ui.ctx());
        let mut is_browse_clicked = false;
        let text = |ui: &mut Ui| widgets::text_ui(ui, &mut self.path, "Type a path, or browse");
        let field = |ui: &mut Ui| widgets::flow(ui, "Path", text);
        let field = widgets::with_end(ui, 104.0, field, |ui| {
            is_browse_clicked = widgets::button(ui, glyphs::FOLDER_OPEN, "Browse…").clicked()
        });
        if std::mem::take(&mut self.wants_focus) {
            widgets::focus_and_select(&field);
        }
        if is_browse_clicked && self.browsing.is_none() {
            self.browse(title);
        }
        if matches!(self.purpose, PathPurpose::Export) {
            workspace.export.switch_ui(ui);
            export_caveats_ui(ui, workspace);
        }
        if matches!(self.purpose, PathPurpose::Recording | PathPurpose::Open)
            && let Some(dialog) = games::discard_warning_ui(ui, workspace)
        {
            return Next::Show(dialog);
        }
        if let Some(error) = &self.error {
            ui.colored_label(palette(ui).bad.text, error);
        }
        let why_not = self.path.trim().is_empty().then_some("Type a path first");
        confirm_ui(ui, verb, why_not, || {
            files::use_path(workspace, self.purpose.clone(), expand_path(&self.path))
        })
    }

    /// Opens the system's file dialog on its own thread, so that the window keeps drawing.
    fn browse(&mut self, title: &str) {
        let (sender, receiver) = mpsc::channel();
        let typed = expand_path(&self.path);
        let purpose = self.purpose.clone();
        let start = typed.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let start = std::path::absolute(start).unwrap_or_else(|_| start.to_owned());
        let dialog = rfd::FileDialog::new().set_title(title).set_directory(start);
        let file_name = typed.file_name().unwrap_or_default().to_string_lossy().into_owned();
        std::thread::spawn(move || {
            use PathPurpose::*;
            let images = in_both_cases(&["png", "jpg", "jpeg", "svg"]);
            let picked = match purpose {
                Icon(..) => dialog.add_filter("Images", &images).pick_file(),
                Recording => dialog.add_filter("Recordings", &[frame::EXTENSION]).pick_file(),
                Import => {
                    dialog.add_filter("Tags and maps", &in_both_cases(&EXTENSIONS)).pick_file()
                }
                ExportTags => dialog.set_file_name("DefaultGameplayTags.ini").save_file(),
                Csv(_) => dialog.add_filter("CSV", &["csv"]).set_file_name(file_name).save_file(),
                SaveRecording(_) => dialog.set_file_name(file_name).save_file(),
                _ => dialog.pick_folder(),
            };
            _ = sender.send(picked);
        });
        self.browsing = Some((receiver, Instant::now()));
    }

    fn poll_file_dialog(&mut self, ctx: &egui::Context) {
        let Some((receiver, since)) = &self.browsing else { return };
        match receiver.try_recv() {
            Err(TryRecvError::Empty) => {
                return ctx.request_repaint_after(Duration::from_millis(50));
            }
            Ok(Some(path)) => (self.path, self.error) = (path.display().to_string(), None),
            _ if since.elapsed() < MIN_HUMAN_RESPONSE => {
                self.error =
                    Some("This system has no file dialog. Type the path instead.".to_owned());
            }
            _ => {}
        }
        self.browsing = None;
        self.wants_focus = true;
    }
}

/// Shows warnings that do not prevent an export.
fn export_caveats_ui(ui: &mut Ui, workspace: &Workspace) {
    let failing = workspace.tester.failing().count();
    if failing > 0 {
        let text = format!("The project has {}.", pluralize(failing, "failing scenario"));
        ui.colored_label(palette(ui).warning.text, text);
    }
    if !workspace.document.unsaved().is_empty() {
        ui.weak("The pack will have your unsaved edits. Exporting does not save them.");
    }
}

/// Removes surrounding quotes from a typed path, and expands a leading `~`.
fn expand_path(typed: &str) -> PathBuf {
    let path = Path::new(typed.trim().trim_matches('"'));
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}
