//! Buttons that find the uses of a tag, an attribute or a blackboard entry, or remove it.

use std::sync::Arc;

use adjutant_core::model::{
    Node, NodePath, Place, Source, Step, either_tree, id_to_title, pluralize,
};
use adjutant_project::{DeclarationKind, Project};
use egui::{Popup, PopupCloseBehavior, SetOpenCommand, Ui};

use super::Form;
use crate::editor::theme;
use crate::editor::widgets::{self, ListRow, RowIcon, RowSuffix, glyphs};

/// This is the width that [`Form::uses_and_remove_ui`] takes.
pub const USES_WIDTH: f32 = 2.0 * theme::ROW - 2.0;

#[derive(Clone)]
struct UsesPopup {
    uses: Arc<[Place]>,
    is_removing: bool,
}

impl Form<'_> {
    /// Shows both buttons, and returns whether to remove the name. If it is in use, it asks first.
    pub fn uses_and_remove_ui(&mut self, ui: &mut Ui, kind: DeclarationKind, name: &str) -> bool {
        let remove = widgets::icon_button(ui, glyphs::TRASH, &format!("Remove {name}"));
        let find =
            widgets::icon_button(ui, glyphs::MAGNIFYING_GLASS, &format!("Find uses of {name}"));
        let id = find.id.with("uses");
        let opens = remove.clicked() || find.clicked();
        if opens {
            let uses: Arc<[Place]> = self.project.uses_of_name(kind, name).into();
            let is_removing = remove.clicked();
            if is_removing && uses.is_empty() {
                return true;
            }
            ui.data_mut(|data| data.insert_temp(id, UsesPopup { uses, is_removing }));
        }
        let popup = Popup::from_response(&remove)
            .id(id)
            .align(egui::RectAlign::BOTTOM_END)
            .open_memory(opens.then_some(SetOpenCommand::Bool(true)))
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let shown = popup.gap(2.0).show(|ui| {
            let popup: Option<UsesPopup> = ui.data(|data| data.get_temp(id));
            popup.is_some_and(|popup| self.uses_popup_ui(ui, name, &popup))
        });
        shown.is_some_and(|shown| shown.inner)
    }

    fn uses_popup_ui(&mut self, ui: &mut Ui, name: &str, popup: &UsesPopup) -> bool {
        ui.set_width(380.0);
        let title = match popup.uses.len() {
            0 => format!("Nothing uses {name}"),
            count => format!("{name} has {}", pluralize(count, "use")),
        };
        ui.label(widgets::strong(&title, ui));
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().scroll = widgets::visible_scroll_bars();
            let height = popup.uses.len().min(10) as f32 * theme::ROW;
            let list = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            list.show_rows(ui, theme::ROW, popup.uses.len(), |ui, shown| {
                for place in popup.uses.iter().take(shown.end).skip(shown.start) {
                    if use_row_ui(ui, self.project, place).clicked() {
                        self.place_to_reveal = Some(place.clone());
                        ui.close();
                    }
                }
            });
        });
        let is_removed = popup.is_removing && {
            ui.weak("If it is removed, Problems lists each use that breaks.");
            widgets::button(ui, glyphs::TRASH, "Remove it anyway").clicked()
        };
        if is_removed {
            ui.close();
        }
        is_removed
    }
}

fn use_row_ui(ui: &mut Ui, project: &Project, place: &Place) -> egui::Response {
    let (glyph, tree) = match &place.source {
        Source::Asset(it) => (widgets::asset_glyph(it.kind), project.trees.get(it.id.as_str())),
        _ => (glyphs::GEAR_SIX, None),
    };
    let path = NodePath::from_steps(&place.steps);
    let node = tree
        .zip(path.as_ref())
        .and_then(|(tree, path)| either_tree!(&**tree, tree => tree.node(path).map(Node::title)));
    let within = &place.steps[path.map_or(0, |path| path.steps().len())..];
    let fields = (0..within.len()).filter_map(|start| describe_field(&within[start..]));
    let location = node.into_iter().chain(fields).take(2).collect::<Vec<String>>().join(" › ");
    let title = project.title_of(&place.source);
    let icon = RowIcon::Glyph(glyph);
    let row = ListRow { suffix: RowSuffix::Text(&location), ..ListRow::new(icon, &title) };
    row.show(ui, &format!("Use in {}: {location}", project.path_of(&place.source)))
}

/// Describes the field that `steps` start with, such as "Tag rule 1". It is only for display.
fn describe_field(steps: &[Step]) -> Option<String> {
    let (field, index) = match steps {
        [Step::Field(_), Step::Key(key), ..] => return Some(key.clone()),
        [Step::Field("node"), ..] => return None,
        [Step::Field(field), Step::Index(index), ..] => (*field, *index),
        [Step::Field(field), ..] => return Some(id_to_title(field)),
        _ => return None,
    };
    let noun = match field {
        "abilities" => "ability",
        "expect" => "expectation",
        "on_start" => "start action",
        "on_end" => "end action",
        "refuses" => "refusal",
        "script" => "step",
        "actions" | "actors" | "drifts" | "effects" | "global_actions" | "materials" | "needs"
        | "squads" | "tag_rules" | "teams" | "transitions" => field.trim_end_matches('s'),
        // In any other field, the index is of an operand or a tag.
        _ => return Some(id_to_title(field)),
    };
    Some(format!("{} {}", id_to_title(noun), index + 1))
}
