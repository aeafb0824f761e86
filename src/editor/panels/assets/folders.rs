//! A folder's row in the list of assets, and dragging assets to it.

use adjutant_core::model::{AssetRef, Choice, id_to_title};
use adjutant_project::AssetFolder;
use egui::{Response, Stroke, StrokeKind, Ui, Vec2};

use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, ListRow, RowIcon, RowSuffix, glyphs};
use crate::editor::workspace::{FolderAction, Prompt, Workspace};

/// Shows the row of an asset kind or a folder with `count` assets. Returns whether it was clicked.
pub fn row_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    folder: &AssetFolder,
    count: usize,
    is_open: bool,
) -> bool {
    let (kind, depth, number) = (folder.kind, folder.names().count(), count.to_string());
    let group = format!("{}s", id_to_title(kind.label()));
    let (title, name) = match folder.names().last() {
        Some(name) => (name, format!("Folder {} of {group}", folder.path)),
        None => (&*group, group.clone()),
    };
    let glyphs = match depth {
        0 => [glyphs::CARET_RIGHT, glyphs::CARET_DOWN],
        _ => [glyphs::FOLDER, glyphs::FOLDER_OPEN],
    };
    let row = ListRow {
        is_strong: depth == 0,
        is_dim: depth > 0 && count == 0,
        indent: depth.min(super::MAX_INDENT),
        suffix: if is_open || count == 0 { RowSuffix::None } else { RowSuffix::Text(&number) },
        end_margin: theme::ICON + 2.0,
        ..ListRow::new(RowIcon::Glyph(glyphs[usize::from(is_open)]), title)
    };
    let row = row.show(ui, &name);
    let end = row.rect.shrink2(Vec2::new(6.0, 1.0));
    let add_name = format!("Add to {name}");
    let add = widgets::end_ui(ui, end, |ui| widgets::icon_button(ui, glyphs::PLUS, &add_name));
    if add.clicked() {
        workspace.prompt(Prompt::NewAssetIn(folder.clone()));
    }
    drop_target(ui, workspace, &row, folder);
    row.context_menu(|ui| {
        if ui.button(format!("New {}…", kind.label())).clicked() {
            workspace.prompt(Prompt::NewAssetIn(folder.clone()));
        }
        if ui.button("New folder…").clicked() {
            workspace.prompt(Prompt::Folder(FolderAction::Create(folder.clone())));
        }
        if depth > 0 && ui.button("Rename folder…").clicked() {
            workspace.prompt(Prompt::Folder(FolderAction::Rename(folder.clone())));
        }
        if depth > 0 && count == 0 && ui.button("Remove folder").clicked() {
            workspace.remove_folder(folder);
        }
    });
    row.clicked() && !add.clicked()
}

pub fn drag_source(ui: &Ui, row: &Response, asset: &AssetRef, title: &str) {
    row.dnd_set_drag_payload(asset.clone());
    if row.dragged() {
        let anchor = egui::PopupAnchor::Pointer;
        egui::Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), row.id, anchor)
            .gap(12.0)
            .show(|ui| ui.label(title));
    }
}

/// Moves an asset that is dropped on `row` into `folder`.
pub fn drop_target(ui: &Ui, workspace: &mut Workspace, row: &Response, folder: &AssetFolder) {
    let project = workspace.document.project();
    let would_move =
        |asset: &AssetRef| asset.kind == folder.kind && project.folder_of(asset) != *folder;
    if row.dnd_hover_payload::<AssetRef>().is_some_and(|asset| would_move(&asset)) {
        let stroke = Stroke::new(1.5, palette(ui).accent.text);
        ui.painter().rect_stroke(row.rect.shrink(1.0), theme::CORNER, stroke, StrokeKind::Inside);
        if let Some(asset) = row.dnd_release_payload::<AssetRef>() {
            workspace.move_asset(&asset, folder);
        }
    }
}
