//! Importing a file: the questions that it raises, and its summary.

use std::path::{Path, PathBuf};

use adjutant_core::model::{
    AssetKind, AssetRef, Choice, Problem, Source, capitalized, pluralize, unique_name,
};
use adjutant_project::import::{self, ImportError, Imported, ImportedContent, Options, Report};
use adjutant_project::sheet::Subject;
use adjutant_project::{Project, ProjectFile};
use egui::{Label, ScrollArea, Ui};

use super::dialogs::{buttons_ui, confirm_ui, default_button, ok_button_ui, title_ui};
use super::job::{Job, JobOutput};
use super::path_dialog::PathDialog;
use super::presets::KindPreset;
use super::wall_layers::WallLayerPicker;
use super::{Dialog, Next, PathPurpose};
use crate::editor::dock_layout::Pane;
use crate::editor::theme::{self, palette};
use crate::editor::widgets;
use crate::editor::workspace::{Request, Workspace};

/// A taller list scrolls, so that the dialog fits the smallest window.
const LIST_HEIGHT: f32 = 340.0;

/// The Problems panel has the rest.
const MAX_PROBLEMS: usize = 3;

/// A map with more classes than this is not using them for kinds of actor.
const MAX_CLASSES: usize = 100;

/// A file to import, and the user's answers about it so far.
#[derive(Clone)]
pub struct ImportAttempt {
    file: PathBuf,
    options: Options,
    /// The actor kinds to create for the map's objects, once the user has been asked.
    kinds: Option<Vec<(String, KindPreset)>>,
}

/// A Tiled object class that matches no actor kind, and the preset chosen for it.
pub struct UnknownClass {
    name: String,
    count: usize,
    preset: Option<KindPreset>,
}

pub enum ImportDialog {
    /// A file that was dropped on the window. Like any dialog, it waits for a running job.
    Dropped(PathBuf),
    Walls {
        attempt: ImportAttempt,
        picker: WallLayerPicker,
    },
    Classes {
        attempt: ImportAttempt,
        classes: Vec<UnknownClass>,
    },
    /// Asks for another id, and offers to replace these assets.
    Id {
        attempt: ImportAttempt,
        why: String,
        taken: Vec<AssetRef>,
        id: String,
    },
    /// Shows what a table of numbers would change, before it does.
    Preview {
        name: String,
        subject: Subject,
        imported: Box<Imported>,
    },
    Summary {
        name: String,
        report: Report,
        problems: Vec<Problem>,
        has_changed: bool,
    },
}

pub fn import(workspace: &Workspace, file: PathBuf) -> Next {
    ImportAttempt { file, options: Options::default(), kinds: None }.start(workspace)
}

pub fn export_tags(workspace: &Workspace, file: PathBuf) -> Next {
    let project = workspace.document.project().clone();
    let asked = file.clone();
    let on_failure = move |why: &str| ask_again(PathPurpose::ExportTags, &asked, why);
    Job::start_write("Exporting the tags", on_failure, move |_| {
        let outcome = import::export_tags(&project, &file);
        Ok(JobOutput::new(move |workspace| match outcome {
            Ok(summary) => {
                workspace.notify(summary);
                Next::Close
            }
            Err(why) => Next::Show(ask_again(PathPurpose::ExportTags, &file, &why.to_string())),
        }))
    })
}

fn ask_again(purpose: PathPurpose, file: &Path, why: &str) -> Dialog {
    // The field above already shows the path, and capitalizing the message would misspell it.
    let own = file.display().to_string();
    let rest = why.strip_prefix(&own).map(|rest| rest.trim_start_matches([':', ',', ' ']));
    let why = rest.map_or_else(|| format!("In {why}."), |rest| format!("{rest}."));
    Dialog::Path(PathDialog::with_error(purpose, file, &why))
}

impl ImportAttempt {
    fn start(self, workspace: &Workspace) -> Next {
        let mut project = workspace.document.project().clone();
        for (name, preset) in self.kinds.iter().flatten() {
            preset.create(&mut project, name);
        }
        let on_failure = |why: &str| Dialog::failure("Nothing was imported", why);
        Job::start_read("Importing", on_failure, move |progress| {
            progress.begin("Reading the file", 0);
            let outcome = import::import(&project, &self.file, &self.options);
            Ok(JobOutput::new(move |workspace| self.finish(workspace, outcome)))
        })
    }

    /// The job's modal dialog has prevented edits since the import began.
    fn finish(self, workspace: &mut Workspace, outcome: Result<Imported, ImportError>) -> Next {
        let (name, project) = (self.file_name(), workspace.document.project());
        let why = outcome.as_ref().err().map(ImportError::to_string).unwrap_or_default();
        let dialog = match outcome {
            Ok(Imported { report, .. })
                if self.kinds.is_none() && !report.unknown_classes.is_empty() =>
            {
                let classes = report.unknown_classes.into_iter().take(MAX_CLASSES);
                let preset = Some(KindPreset::Object);
                let classes = classes.map(|(name, count)| UnknownClass { name, count, preset });
                ImportDialog::Classes { attempt: self, classes: classes.collect() }
            }
            Ok(imported @ Imported { content: ImportedContent::Numbers(subject), .. }) => {
                ImportDialog::Preview { name, subject, imported: Box::new(imported) }
            }
            Ok(Imported {
                project,
                mut report,
                content: ImportedContent::File(file_to_show),
                problems,
                ..
            }) => {
                for (name, preset) in self.kinds.iter().flatten() {
                    let preset = preset.label().to_lowercase();
                    report.note(format!("\"{name}\" is a new kind of {preset}."));
                }
                let has_changed = !project.changed_sources(workspace.document.project()).is_empty();
                workspace.document.edit(&format!("Import {name}"), |old| *old = project);
                if file_to_show == Source::Tags {
                    workspace.requests.push(Request::ShowPane(Pane::Inspector));
                } else {
                    workspace.edit_scene();
                }
                workspace.open(file_to_show);
                ImportDialog::Summary { name, report, problems, has_changed }
            }
            Err(ImportError::InvalidFile(..)) => {
                return Next::Show(ask_again(PathPurpose::Import, &self.file, &why));
            }
            Err(ImportError::AmbiguousWalls { choices, .. }) => {
                ImportDialog::Walls { attempt: self, picker: WallLayerPicker::new(choices) }
            }
            Err(ImportError::InvalidId { id, .. }) => {
                let id = free_id(project, &project.free_id(AssetKind::Map, &id));
                ImportDialog::Id { attempt: self, why, taken: Vec::new(), id }
            }
            Err(ImportError::IdTaken { id, assets }) => {
                ImportDialog::Id { attempt: self, why, taken: assets, id: free_id(project, &id) }
            }
        };
        Next::Show(Dialog::Import(Box::new(dialog)))
    }

    fn file_name(&self) -> String {
        self.file.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn retry_with(&self, workspace: &Workspace, answer: impl FnOnce(&mut Options)) -> Next {
        let mut attempt = self.clone();
        answer(&mut attempt.options);
        attempt.start(workspace)
    }
}

/// A map and its scenario share their id, so it must be free for both.
fn id_error(project: &Project, id: &str) -> Option<&'static str> {
    let mut kinds = [AssetKind::Map, AssetKind::Scenario].into_iter();
    kinds.find_map(|kind| project.new_id_error(kind, id, None))
}

fn free_id(project: &Project, wanted: &str) -> String {
    // With a number added, the longest ids would never be free.
    let stem = &wanted[..wanted.floor_char_boundary(100)];
    unique_name(stem.trim_end_matches(['.', ' ']), '_', |id| id_error(project, id).is_some())
}

impl ImportDialog {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Next {
        match self {
            Self::Dropped(file) => import(workspace, file.clone()),
            Self::Walls { attempt, picker } => {
                let walls = picker.ui(ui, &attempt.file_name());
                let why_not = walls.is_none().then_some("Tick a layer, or No walls");
                let set_walls = |options: &mut Options| options.walls = walls.unwrap_or_default();
                confirm_ui(ui, "Import", why_not, || attempt.retry_with(workspace, set_walls))
            }
            Self::Classes { attempt, classes } => classes_ui(ui, workspace, attempt, classes),
            Self::Id { attempt, why, taken, id } => id_ui(ui, workspace, attempt, why, taken, id),
            Self::Preview { name, subject, imported } => {
                preview_ui(ui, workspace, name, *subject, imported)
            }
            Self::Summary { name, report, problems, has_changed } => {
                title_ui(ui, &format!("Imported {name}"));
                list_ui(ui, |ui| {
                    problems_ui(ui, workspace.document.project(), problems);
                    report_ui(ui, report);
                });
                ui.weak(if *has_changed {
                    "A single undo reverts the import."
                } else {
                    "The project is unchanged."
                });
                ok_button_ui(ui)
            }
        }
    }
}

fn preview_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    name: &str,
    subject: Subject,
    imported: &Imported,
) -> Next {
    let Imported { project, base, report, problems, .. } = imported;
    let changed = project.changed_sources(base);
    title_ui(ui, &format!("Import {name}?"));
    list_ui(ui, |ui| {
        problems_ui(ui, project, problems);
        report_ui(ui, report);
    });
    if changed.is_empty() {
        ui.label("Its numbers are the project's already, so there is nothing to change.");
        return ok_button_ui(ui);
    }
    ui.weak("Nothing has changed yet. A single undo will revert the import.");
    // Another program may have changed a file while this dialog was open.
    let is_stale = changed.iter().any(|it| workspace.document.project().source_differs(base, it));
    let why_not = is_stale.then_some("The project has changed meanwhile. Import the file again.");
    confirm_ui(ui, "Apply", why_not, || {
        workspace.document.edit(&format!("Import {name}"), |old| {
            changed.into_iter().for_each(|it| old.copy_file_from(project, &ProjectFile::Text(it)));
        });
        workspace.requests.push(Request::ShowTable(subject));
        Next::Close
    })
}

fn classes_ui(
    ui: &mut Ui,
    workspace: &Workspace,
    attempt: &ImportAttempt,
    classes: &mut [UnknownClass],
) -> Next {
    title_ui(ui, "What are these objects?");
    ui.weak("These classes match no actor kind. Choose a type for each to create its kind.");
    let presets = KindPreset::ALL.iter().filter(|&&preset| preset != KindPreset::Group);
    let presets = presets.map(|&preset| (Some(preset), preset.label(), preset.help()));
    let mut options = vec![(None, "Leave out", "These objects are not imported.")];
    options.extend(presets);
    list_ui(ui, |ui| {
        for UnknownClass { name, count, preset } in classes.iter_mut() {
            widgets::dialog_row(ui, name, "", |ui| {
                widgets::segmented(ui, preset, &options);
                ui.weak(format!("× {count}"));
            });
        }
    });
    confirm_ui(ui, "Import", None, || {
        let kinds = classes.iter().filter_map(|class| Some((class.name.clone(), class.preset?)));
        ImportAttempt { kinds: Some(kinds.collect()), ..attempt.clone() }.start(workspace)
    })
}

fn id_ui(
    ui: &mut Ui,
    workspace: &Workspace,
    attempt: &ImportAttempt,
    why: &str,
    taken: &[AssetRef],
    id: &mut String,
) -> Next {
    title_ui(ui, if taken.is_empty() { "Choose an id" } else { "Keep both, or replace?" });
    ui.label(capitalized(&format!("{why}.")));
    if !taken.is_empty() {
        ui.weak("Replacing changes a map's tiles and a scenario's actors, and keeps the rest.");
    }
    widgets::dialog_row(ui, "New id", "", |ui| widgets::text_ui(ui, id, "An id"));
    let error =
        id_error(workspace.document.project(), id).map(|why| format!("Cannot use this id: {why}."));
    if let Some(error) = &error {
        ui.colored_label(palette(ui).bad.text, error);
    }
    buttons_ui(ui, |ui| {
        let verb = if taken.is_empty() { "Import" } else { "Keep both" };
        let is_kept = default_button(ui, verb, error.as_deref());
        let is_replaced = !taken.is_empty() && ui.button("Replace").clicked();
        match (is_kept, is_replaced, ui.button("Cancel").clicked()) {
            (_, _, true) => Next::Close,
            (_, true, _) => attempt.retry_with(workspace, |options| options.may_replace = true),
            (true, ..) => attempt.retry_with(workspace, |options| options.id = Some(id.clone())),
            _ => Next::Stay,
        }
    })
}

fn list_ui(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().scroll = widgets::visible_scroll_bars();
        let area = ScrollArea::vertical().auto_shrink([false, true]);
        area.min_scrolled_height(LIST_HEIGHT).max_height(LIST_HEIGHT).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = theme::GAP / 2.0;
            rows(ui);
        })
    });
}

fn report_ui(ui: &mut Ui, report: &Report) {
    for (index, (heading, lines)) in report.sections().enumerate() {
        ui.add_space(if index == 0 { 0.0 } else { theme::GAP });
        ui.label(widgets::strong(heading, ui));
        for line in lines {
            bullet_ui(ui, line);
        }
    }
}

fn problems_ui(ui: &mut Ui, project: &Project, problems: &[Problem]) {
    let (errors, warnings): (Vec<&Problem>, Vec<&Problem>) =
        problems.iter().partition(|it| it.is_error());
    let (bad, strong) = (palette(ui).bad.text, palette(ui).strong);
    for (problems, noun, color) in [(errors, "new error", bad), (warnings, "new warning", strong)] {
        if problems.is_empty() {
            continue;
        }
        let heading = format!("The project has {}", pluralize(problems.len(), noun));
        ui.label(widgets::strong(&heading, ui).color(color));
        for problem in problems.iter().take(MAX_PROBLEMS) {
            let path = project.path_of(&problem.place.source);
            bullet_ui(ui, format!("{path}: {} ({})", problem.message, problem.fix));
        }
        if problems.len() > MAX_PROBLEMS {
            bullet_ui(ui, "The Problems panel lists the rest.".to_owned());
        }
        ui.add_space(theme::GAP);
    }
}

fn bullet_ui(ui: &mut Ui, line: String) {
    ui.horizontal_top(|ui| {
        ui.weak("•");
        ui.add(Label::new(line).wrap().selectable(true));
    });
}
