//! Choosing between the two versions in a file that a merge has left in conflict.

use std::path::PathBuf;

use adjutant_core::model::{Source, capitalized, pluralize};
use adjutant_project::ron_text;
use adjutant_project::versions::{Conflict, Side, git};
use adjutant_project::{Folder, disk, write_file};
use egui::{Button, RichText, Ui};

use super::dialogs::{buttons_ui, title_ui};
use super::{Dialog, Next};
use crate::editor::theme::palette;
use crate::editor::widgets;
use crate::editor::workspace::Workspace;

const SIDES: [(Side, &str); 2] = [(Side::Ours, "Ours"), (Side::Theirs, "Theirs")];

pub struct MergeDialog {
    source: Source,
    path: PathBuf,
    /// The file as it was when the dialog opened.
    marked: String,
    conflict: Conflict,
    /// The names of our branch and theirs, if git knows them.
    branches: Option<[String; 2]>,
    picks: Vec<Option<Side>>,
    error: Option<String>,
}

/// Returns the dialog of a conflict that the user has not been asked about.
pub fn take_new_conflict(workspace: &mut Workspace) -> Option<Dialog> {
    let files = Vec::from_iter(workspace.conflicted_files().cloned());
    workspace.offered_conflicts.retain(|it| files.contains(it));
    let new = files.into_iter().find(|it| workspace.offered_conflicts.insert(it.clone()))?;
    MergeDialog::new(workspace, &new).map(|it| Dialog::Merge(Box::new(it)))
}

pub fn conflict_warning(workspace: &Workspace) -> Option<(String, Dialog)> {
    let count = workspace.conflicted_files().count();
    (count > 0).then(|| (pluralize(count, "merge conflict"), Dialog::FirstMerge))
}

pub fn first_conflict(workspace: &Workspace) -> Next {
    let dialog = workspace.conflicted_files().find_map(|it| MergeDialog::new(workspace, it));
    let why = "Neither side of the conflict can be read on its own. Settle it in a text editor: Problems has the place.";
    Next::Show(dialog.map_or_else(
        || Dialog::failure("Cannot show the conflict", why),
        |it| Dialog::Merge(Box::new(it)),
    ))
}

pub fn set_up_merging(workspace: &Workspace) -> Dialog {
    let root = workspace.document.folder().map(Folder::root).unwrap_or(".".as_ref());
    let program = std::env::current_exe().map_err(|error| error.to_string());
    match program.and_then(|it| git::set_up_merging(root, &it).map_err(|error| error.to_string())) {
        Ok(()) => Dialog::Message {
            title: "Git now merges this project by meaning".to_owned(),
            text: "Commit the project's .gitattributes file. Everyone on the team does this once in their own clone.".to_owned(),
        },
        Err(why) => Dialog::failure("Cannot set up merging", why),
    }
}

fn read(path: &std::path::Path) -> Option<String> {
    Some(ron_text::decode(&disk::read_file(path).ok()?).0)
}

impl MergeDialog {
    fn new(workspace: &Workspace, source: &Source) -> Option<Self> {
        let folder = workspace.latest_folder()?;
        let (project, file) = (workspace.document.project(), folder.project().path_of(source));
        let path = folder.root().join(&file);
        let marked = read(&path)?;
        let mut conflict = Conflict::find(project, source, &marked)?;
        if let Some(base) = git::merge_base_text(folder.root(), &file) {
            conflict.compare_with_base(project, &base);
        }
        Some(Self {
            branches: git::merging_branches(folder.root()),
            source: source.clone(),
            path,
            marked,
            picks: vec![None; conflict.choices.len()],
            conflict,
            error: None,
        })
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Next {
        // The merge was aborted, or settled in another program.
        if !workspace.is_conflicted(&self.source) {
            return Next::Close;
        }
        title_ui(
            ui,
            &format!("Merge conflict in {}", workspace.document.project().caption(&self.source)),
        );
        let who = match &self.branches {
            Some([ours, theirs]) => {
                format!("Ours is the branch “{ours}”, and theirs is “{theirs}”")
            }
            None => "Ours is the version that was there before the merge".to_owned(),
        };
        ui.weak(match self.picks.is_empty() {
            true => "The two versions mean the same, so there is nothing to choose.".to_owned(),
            false => format!("Two branches have changed the same thing. {who}. Choose a version for each, and afterwards mark the file as resolved with git add."),
        });
        egui::ScrollArea::vertical()
            .max_height(360.0)
            .min_scrolled_height(360.0)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                for (choice, pick) in self.conflict.choices.iter().zip(&mut self.picks) {
                    ui.horizontal_wrapped(|ui| {
                        ui.label(widgets::strong(&capitalized(&choice.subject), ui));
                        choice
                            .original
                            .iter()
                            .for_each(|it| _ = ui.weak(format!("Before, in this file: {it}")));
                    });
                    ui.columns_const(|columns: &mut [Ui; 2]| {
                        for ((ui, (side, name)), option) in
                            columns.iter_mut().zip(SIDES).zip(&choice.options)
                        {
                            let button = Button::new(RichText::new(format!("{name}: {option}")))
                                .wrap()
                                .selected(*pick == Some(side));
                            if ui.add(button).clicked() {
                                *pick = Some(side);
                            }
                        }
                    });
                }
            });
        self.error.iter().for_each(|error| _ = ui.colored_label(palette(ui).bad.text, error));
        let sides: Option<Vec<Side>> = self.picks.iter().copied().collect();
        // There is no default button, since this can appear while the user is typing.
        buttons_ui(ui, |ui| {
            let write = widgets::primary_button(ui, sides.is_some(), "Write the file")
                .on_disabled_hover_text("Choose a version for each first");
            let is_put_off = ui.button("Decide later").clicked();
            for (side, name) in SIDES.into_iter().rev() {
                if ui.button(format!("All {}", name.to_lowercase())).clicked() {
                    self.picks.fill(Some(side));
                }
            }
            match sides.filter(|_| write.clicked()).map(|sides| self.write(&sides)) {
                Some(Ok(())) => return Next::Close,
                Some(Err(why)) => self.error = Some(why),
                None => {}
            }
            if is_put_off { Next::Close } else { Next::Stay }
        })
    }

    fn write(&self, sides: &[Side]) -> Result<(), String> {
        let text = self
            .conflict
            .resolved(sides)
            .ok_or("These choices do not fit together. Take more from one side.")?;
        if read(&self.path).as_ref() != Some(&self.marked) {
            return Err("Another program has changed the file meanwhile, so nothing was written."
                .to_owned());
        }
        write_file(&self.path, text.into_bytes()).map_err(|error| capitalized(&error.to_string()))
    }
}
