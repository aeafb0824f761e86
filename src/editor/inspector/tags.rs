//! The page of the project's tags.

use adjutant_core::model::{Tag, TagDeclaration, unique_name};
use adjutant_project::DeclarationKind;
use egui::Ui;

use super::{PageEffects, header_ui};
use crate::editor::form::{Form, USES_WIDTH};
use crate::editor::theme;
use crate::editor::widgets::{self, FieldPath, HighlightPhase, RowIcon, glyphs};

#[derive(Clone, Default)]
struct Filter {
    query: String,
    /// The tag that was last edited stays in view, even if it no longer matches.
    edited: Option<usize>,
}

pub fn tags_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    effects: &mut PageEffects,
    tags: &mut Vec<TagDeclaration>,
) {
    header_ui(ui, RowIcon::Glyph(glyphs::TAG), "Tags", "Dotted names for states", |_| ());
    ui.add_space(theme::GAP);
    let id = ui.id().with("filter");
    let is_sought = widgets::pending_highlight(ui) == Some(HighlightPhase::Unfold);
    let mut filter: Filter =
        ui.data(|data| data.get_temp(id)).filter(|_| !is_sought).unwrap_or_default();
    widgets::flow(ui, "Filter the tags", |ui| {
        let field = widgets::text_ui(ui, &mut filter.query, "Filter by name or description");
        filter.edited.take_if(|_| field.changed());
    });
    ui.add_space(theme::GAP / 2.0);
    let query = filter.query.trim().to_lowercase();
    let mut removed = None;
    let mut shown = 0;
    for (index, tag) in tags.iter_mut().enumerate() {
        let matches = |text: &String| query.is_empty() || text.to_lowercase().contains(&query);
        if filter.edited != Some(index) && !matches(&tag.name.0) && !matches(&tag.description) {
            continue;
        }
        shown += 1;
        widgets::culled_ui(ui, index, shown, |ui| {
            let name = tag.name.clone();
            let validate = |new: &str| {
                let is_taken =
                    new.to_lowercase() != name.case_folded() && form.pack.tag(new).is_some();
                Tag::from(new).syntax_error().or(is_taken.then_some("That tag exists already"))
            };
            let room = ui.available_rect_before_wrap();
            let is_narrow = room.width() < 440.0;
            let fields = |ui: &mut Ui| {
                let path = FieldPath::Index("", index);
                widgets::field_flow(ui, path, &format!("Tag {}", index + 1), |ui| {
                    let width =
                        ui.available_size_before_wrap().x / if is_narrow { 1.0 } else { 2.0 };
                    let renamed = widgets::name_ui(ui, &name.0, width, validate);
                    if is_narrow {
                        ui.end_row();
                        ui.add_space(theme::GAP);
                    }
                    let text = widgets::paragraph_ui(ui, &mut tag.description, "Description");
                    let text = widgets::named(text, &format!("Description of tag {}", index + 1));
                    (text.changed(), renamed)
                })
            };
            let (is_described, renamed) = widgets::with_end(ui, USES_WIDTH, fields, |_| ());
            ui.add_space(if is_narrow { theme::GAP / 2.0 } else { 0.0 });
            if is_described || renamed.is_some() {
                filter.edited = Some(index);
            }
            let buttons = |ui: &mut Ui| form.uses_and_remove_ui(ui, DeclarationKind::Tag, &name.0);
            if widgets::end_ui(ui, room, buttons) {
                removed = Some(index);
            }
            if let Some(new) = renamed {
                effects.also_edit(move |project| project.rename_tag(&name, &Tag(new)));
            }
        });
    }
    if shown == 0 && !tags.is_empty() {
        ui.weak("No tag matches.");
    }
    if let Some(index) = removed {
        tags.remove(index);
        filter.edited = None;
    }
    if widgets::add_button(ui, "Add tag").clicked() {
        let name = Tag(unique_name("Status.New", '_', |name| form.pack.tag(name).is_some()));
        filter.edited = Some(tags.len());
        tags.push(TagDeclaration { name, description: String::new() });
    }
    ui.data_mut(|data| data.insert_temp(id, filter));
}
