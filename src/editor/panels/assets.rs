//! The searchable list of assets, by folder, with commands and kinds shown by inheritance.

mod folders;
mod row;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use adjutant_core::model::{AssetKind, Choice, Source, id_to_title};
use adjutant_project::{AssetFolder, Project, ancestry};
use egui::Ui;

use crate::editor::theme;
use crate::editor::widgets::{self, Item, glyphs};
use crate::editor::workspace::{FolderAction, Prompt, Workspace};

const MAX_INDENT: usize = 6;

#[derive(Default)]
pub struct AssetList {
    filter: String,
    collapsed: Vec<AssetFolder>,
    /// The cached lines, and the project that they were built for.
    cached_lines: Option<(Project, Vec<Line>)>,
    /// The workspace's new folders when the lines were built.
    new_folders: BTreeSet<AssetFolder>,
    /// The focused source and the visible lines on the last frame.
    last_frame: (Option<Source>, Range<usize>),
}

enum Line {
    /// A folder and its asset count.
    Folder(AssetFolder, usize),
    /// A file and its indent.
    File(Source, usize),
}

impl AssetList {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let margin = egui::Margin { left: 12, right: 6, top: 8, bottom: 0 };
        egui::Frame::new().inner_margin(margin).show(ui, |ui| {
            let field = |ui: &mut Ui| widgets::text_ui(ui, &mut self.filter, "Filter");
            let filter = |ui: &mut Ui| widgets::flow(ui, "Filter assets", field);
            let new = |ui: &mut Ui| new_asset_ui(ui, workspace);
            if widgets::with_end(ui, theme::ROW + 4.0, filter, new).changed() {
                self.cached_lines = None;
            }
        });
        let project = workspace.document.project();
        let cached = self.cached_lines.take().filter(|(old, _)| {
            self.has_same_lines(old, project) && self.new_folders == workspace.new_folders
        });
        self.new_folders.clone_from(&workspace.new_folders);
        let project = project.clone();
        let lines = cached.map_or_else(|| self.lines(workspace), |(_, lines)| lines);
        let collapsed = self.collapsed.clone();
        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut scroll = egui::ScrollArea::vertical().auto_shrink(false);
        if let Some(line) = self.line_to_reveal(workspace.focus.source.as_ref(), &lines) {
            let offset = line as f32 * theme::ROW - ui.available_height() / 2.0;
            scroll = scroll.vertical_scroll_offset(offset.max(0.0));
        }
        scroll.show_rows(ui, theme::ROW, lines.len(), |ui, visible| {
            self.last_frame.1 = visible.clone();
            for line in &lines[visible] {
                match line {
                    Line::Folder(folder, count) => {
                        let is_open = self.is_open(folder);
                        let row =
                            |ui: &mut Ui| folders::row_ui(ui, workspace, folder, *count, is_open);
                        if ui.push_id(folder, row).inner {
                            self.collapsed.retain(|other| other != folder);
                            self.collapsed.extend(is_open.then(|| folder.clone()));
                        }
                    }
                    Line::File(source, indent) => {
                        _ = ui.push_id(source, |ui| row::row_ui(ui, workspace, source, *indent))
                    }
                }
            }
        });
        self.cached_lines = (self.collapsed == collapsed).then_some((project, lines));
    }

    /// Returns the line of an asset that was just focused elsewhere, if it is out of view.
    fn line_to_reveal(&mut self, focus: Option<&Source>, lines: &[Line]) -> Option<usize> {
        let (earlier, visible) = &mut self.last_frame;
        let focus = focus.filter(|&focus| earlier.as_ref() != Some(focus))?;
        let is_first = earlier.replace(focus.clone()).is_none();
        let line =
            lines.iter().position(|it| matches!(it, Line::File(file, _) if file == focus))?;
        // The last lines of the range may be only partly in view.
        let is_in_view =
            visible.contains(&line) && visible.contains(&(line + 2).min(lines.len() - 1));
        (!is_first && !is_in_view).then_some(line)
    }

    /// Returns whether the edits between two projects leave every line in place.
    fn has_same_lines(&self, old: &Project, new: &Project) -> bool {
        old.broken_files == new.broken_files
            && new.has_same_paths(old)
            && new.changed_sources(old).iter().all(|source| match source {
                Source::Asset(asset) => {
                    self.filter.trim().is_empty()
                        && old.contains(asset) == new.contains(asset)
                        && lineage(old, asset.kind, &asset.id)
                            == lineage(new, asset.kind, &asset.id)
                }
                _ => true,
            })
    }

    fn lines(&self, workspace: &Workspace) -> Vec<Line> {
        let project = workspace.document.project();
        let mut lines = Vec::new();
        for &kind in AssetKind::ALL {
            let folders = workspace.folders(kind).into_iter();
            let mut contents: BTreeMap<_, _> =
                folders.map(|it| (it, FolderContents::default())).collect();
            let matching = rows(project, kind).filter(|it| self.matches(project, &it.1));
            for (folder, source, depth) in matching {
                for ancestor in folder.ancestors() {
                    contents.entry(ancestor).or_default().count += 1;
                }
                contents.entry(folder).or_default().files.push((source, depth));
            }
            self.push_folder_lines(&AssetFolder::root(kind), &contents, &mut lines);
        }
        let strays =
            project.broken_files.keys().filter(|source| matches!(source, Source::Stray(_)));
        let singles = [Source::Tags, Source::Settings].into_iter().chain(strays.cloned());
        let singles = singles.filter(|it| self.matches(project, it));
        lines.extend(singles.map(|source| Line::File(source, 0)));
        lines
    }

    /// Adds the lines for a folder, then its subfolders, then its own files.
    fn push_folder_lines(
        &self,
        folder: &AssetFolder,
        all: &BTreeMap<AssetFolder, FolderContents>,
        lines: &mut Vec<Line>,
    ) {
        let FolderContents { count, files } = &all[folder];
        if *count > 0 || self.filter.trim().is_empty() {
            lines.push(Line::Folder(folder.clone(), *count));
        }
        if self.is_open(folder) {
            let after = all.range(folder..).map(|(it, _)| it);
            let within = after.take_while(|it| it.path.starts_with(&folder.path));
            for child in within.filter(|it| it.parent().as_ref() == Some(folder)) {
                self.push_folder_lines(child, all, lines);
            }
            let indent = |depth: usize| (1 + folder.names().count() + depth.min(4)).min(MAX_INDENT);
            lines.extend(files.iter().map(|(it, depth)| Line::File(it.clone(), indent(*depth))));
        }
    }

    fn is_open(&self, folder: &AssetFolder) -> bool {
        !self.filter.trim().is_empty() || !self.collapsed.contains(folder)
    }

    fn matches(&self, project: &Project, source: &Source) -> bool {
        let id = if let Source::Asset(asset) = source { asset.id.as_str() } else { "" };
        let wanted = self.filter.trim().to_lowercase();
        let text = || format!("{} {id}", project.title_of(source)).to_lowercase();
        wanted.is_empty() || text().contains(&wanted)
    }
}

fn new_asset_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let item = |&kind: &AssetKind| {
        let item = Item::new(id_to_title(kind.label()), Some(kind));
        item.help(kind.help()).glyph(widgets::asset_glyph(kind))
    };
    let picked = widgets::pick(&widgets::icon_button(ui, glyphs::PLUS, "New asset"), || {
        let folder = Item::new("Folder", None).help("A folder beside the asset that is selected.");
        AssetKind::ALL.iter().map(item).chain([folder.glyph(glyphs::FOLDER)]).collect()
    });
    let Some(kind) = picked else { return };
    let beside = workspace.focus.asset().map(|it| workspace.document.project().folder_of(it));
    let parent = beside.unwrap_or(AssetFolder::root(AssetKind::Command));
    workspace.prompt(kind.map_or(Prompt::Folder(FolderAction::Create(parent)), Prompt::NewAsset));
}

#[derive(Default)]
struct FolderContents {
    /// The asset count, including subfolders.
    count: usize,
    /// Each file with its inheritance depth.
    files: Vec<(Source, usize)>,
}

/// Returns the assets of a kind, each with its folder and inheritance depth. A child follows its
/// parent, and broken files come last.
fn rows(project: &Project, kind: AssetKind) -> impl Iterator<Item = (AssetFolder, Source, usize)> {
    let folder_of = move |id: &str| project.folder_of(&kind.with_id(id));
    let lines = project.ids(kind).into_iter().map(|id| {
        let from_root = lineage(project, kind, id).into_iter().rev();
        (from_root.filter(|&ancestor| folder_of(ancestor) == folder_of(id)).collect(), id)
    });
    let sorted: BTreeMap<Vec<&str>, &str> = lines.collect();
    let broken = project.broken_files.keys().filter_map(move |source| match source {
        Source::Asset(asset) if asset.kind == kind => Some((asset.id.as_str(), 0)),
        _ => None,
    });
    let all = sorted.into_iter().map(|(line, id)| (id, line.len() - 1)).chain(broken);
    all.map(move |(id, depth)| (folder_of(id), Source::Asset(kind.with_id(id)), depth))
}

/// Returns the ids of an asset and its ancestors, nearest first.
fn lineage<'a>(project: &'a Project, kind: AssetKind, id: &'a str) -> Vec<&'a str> {
    match kind {
        AssetKind::Command => ancestry(project, id).into_iter().map(|(id, _)| &**id).collect(),
        AssetKind::ActorKind => {
            project.kinds.ancestry(id).into_iter().map(|(id, _)| &**id).collect()
        }
        _ => vec![id],
    }
}
