//! The selected actor's tags, attributes, blackboard and variables, as they are now.
//!
//! Tags and attributes can be set by hand. That is an input to the run, and not a project edit.

use adjutant_core::model::{InputPart, RELATION_TAGS, Real, SENSE_TAGS, id_to_title};
use adjutant_core::runtime::{ActorId, AttributeIndex, GroupKind};
use adjutant_project::Input;
use adjutant_sandbox::WorldView;
use adjutant_sandbox::history::Serial;
use egui::{DragValue, Rect, Sense, Ui};

use super::attribute_plot::AttributePlot;
use crate::editor::preview::Preview;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item, ListRow, RowIcon, RowSuffix, glyphs};
use crate::editor::workspace::Workspace;

#[derive(Default)]
pub struct Variables {
    /// The plot that is open under its attribute's row.
    plot: Option<AttributePlot>,
}

impl Variables {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some(serial) = values_ui(ui, &mut workspace.preview, &mut self.plot) {
            workspace.explain(serial);
        }
    }
}

/// An actor that is gone has no values, but its plot tells how it came to that.
fn fallen_ui(
    ui: &mut Ui,
    preview: &Preview,
    actor: ActorId,
    plot: &mut Option<AttributePlot>,
) -> Option<Serial> {
    let attribute =
        plot.as_ref().map(AttributePlot::attribute).or(preview.world.pack().health_attribute());
    let mut to_explain = None;
    widgets::list_ui(ui, |ui| {
        heading_ui(ui, glyphs::USER, &format!("{} is gone", preview.world.name(actor)));
        if let Some(attribute) = attribute {
            heading_ui(ui, glyphs::CHART_LINE, preview.world.pack().attribute_name(attribute));
            let plot = plot.get_or_insert_with(|| AttributePlot::new(preview, actor, attribute));
            to_explain = plot.ui(ui, preview, actor);
        }
    });
    to_explain
}

/// Returns the change that the user wants explained.
fn values_ui(
    ui: &mut Ui,
    preview: &mut Preview,
    plot: &mut Option<AttributePlot>,
) -> Option<Serial> {
    let shown = preview.selection.first().copied().or(preview.fallen.map(|(_, actor)| actor));
    if let Some(actor) = shown.filter(|&it| !preview.world.runtime().contains(it)) {
        return fallen_ui(ui, preview, actor, plot);
    }
    let Some(&actor) = preview.selection.first() else {
        let hint = "Select an actor, a squad or a team on the map to see its variables, and to set its tags and attributes.";
        widgets::hint_ui(ui, hint);
        return None;
    };
    let (world, runtime, pack) = (&*preview.world, preview.world.runtime(), preview.world.pack());
    let (mut change, mut to_explain) = (None, None);
    widgets::list_ui(ui, |ui| {
        let name = world.name(actor);
        match preview.selection.len() - 1 {
            0 if runtime.is_unit(actor) => heading_ui(ui, glyphs::USER, name),
            0 if runtime.group_kind(actor).is_some() => heading_ui(ui, glyphs::USERS_THREE, name),
            0 => heading_ui(ui, glyphs::CUBE, name),
            others => heading_ui(ui, glyphs::USERS_THREE, &format!("{name} and {others} more")),
        }
        let margin = egui::Frame::new().inner_margin(egui::Margin::symmetric(12, 2));
        change = margin.show(ui, |ui| tags_ui(ui, world, actor)).inner;
        for running in runtime.running_trees(actor).iter().filter(|it| !it.variables.is_empty()) {
            heading_ui(ui, glyphs::TREE_STRUCTURE, &id_to_title(pack.tree_id(running.tree)));
            for (name, value) in &running.variables {
                let text = value.as_ref().map(|value| world.describe_value(value));
                value_ui(ui, name, text.as_deref().unwrap_or("no value"));
            }
        }
        if let Some(squad) = runtime.group_of(actor, GroupKind::Squad).filter(|&it| it != actor) {
            let mut own = attributes_of(world, squad);
            own.retain(|&attribute| is_used_by_kind(world, squad, attribute));
            if !own.is_empty() {
                let title = format!("Its squad, {}", world.name(squad));
                heading_ui(ui, glyphs::USERS_THREE, &title);
            }
            for attribute in own {
                let value = runtime.attribute(world.host(), squad, attribute);
                value_ui(ui, pack.attribute_name(attribute), &Real::new(value).to_string());
            }
        }
        heading_ui(ui, glyphs::HEARTBEAT, "Attributes");
        for attribute in attributes_of(world, actor) {
            let name = pack.attribute_name(attribute);
            let value = runtime.attribute(world.host(), actor, attribute);
            let is_open = plot.as_ref().is_some_and(|it| it.attribute() == attribute);
            let row = ui.push_id((actor, name), |ui| attribute_ui(ui, name, value, is_open));
            let (is_clicked, set) = row.inner;
            if let Some(plot) = plot.as_mut().filter(|_| is_open) {
                to_explain = plot.ui(ui, preview, actor);
            }
            if is_clicked {
                *plot = (!is_open).then(|| AttributePlot::new(preview, actor, attribute));
            }
            if let Some(to) = set.map(Real::new) {
                change = Some(Input::SetAttribute { actor, attribute, to });
            }
        }
        if runtime.blackboard(actor).next().is_some() {
            heading_ui(ui, glyphs::NOTE_PENCIL, "Blackboard");
        }
        for (name, value) in runtime.blackboard(actor) {
            value_ui(ui, name, &world.describe_value(value));
        }
    });
    let Some(change) = change else { return to_explain };
    let for_actor = |&actor: &ActorId| {
        let mut input = change.clone();
        for (_, part) in input.parts_mut() {
            if let InputPart::Actor(subject) = part {
                *subject = actor;
            }
        }
        input
    };
    let inputs: Vec<Input> = preview.selection.iter().map(for_actor).collect();
    preview.input(inputs);
    to_explain
}

/// Returns all attributes, starting with those that the actor's kind sets or drifts.
fn attributes_of(world: &dyn WorldView, actor: ActorId) -> Vec<AttributeIndex> {
    let mut all: Vec<_> = world.pack().attributes.iter().map(|(attribute, ..)| attribute).collect();
    all.sort_by_key(|&attribute| !is_used_by_kind(world, actor, attribute));
    all
}

/// Every actor has every attribute, but its kind tells which of them matter.
fn is_used_by_kind(world: &dyn WorldView, actor: ActorId, attribute: AttributeIndex) -> bool {
    world.runtime().kind_def(actor).is_some_and(|kind| {
        kind.drifts.iter().any(|drift| drift.attribute == attribute)
            || kind.attribute_rules.iter().any(|&(ruled, _)| ruled == attribute)
            || kind.attributes.iter().any(|&(set, _)| set == attribute)
    })
}

/// Returns whether the row was clicked, and the value that was entered in it.
fn attribute_ui(ui: &mut Ui, name: &str, value: f64, is_open: bool) -> (bool, Option<f64>) {
    let icon = RowIcon::Glyph(if is_open { glyphs::CARET_DOWN } else { glyphs::CHART_LINE });
    let row = ListRow { end_margin: 64.0, ..ListRow::new(icon, name) };
    let row = row.show(ui, &format!("Attribute {name}")).on_hover_text("Click to see its history");
    (row.clicked(), number_ui(ui, row.rect, name, value))
}

/// Returns a new value once it is entered or the drag ends, so that a drag is one input.
fn number_ui(ui: &mut Ui, rect: Rect, name: &str, value: f64) -> Option<f64> {
    let id = ui.id().with("held");
    // While the field is being edited, it ignores changes to the attribute. An unfinished edit is
    // dropped when the row is no longer drawn.
    let pass = ui.ctx().cumulative_pass_nr();
    let editing =
        ui.data(|data| data.get_temp::<(u64, f64, f64)>(id)).filter(|(last, ..)| last + 1 == pass);
    let (_, first, mut shown) = editing.unwrap_or((pass, value, value));
    let field = DragValue::new(&mut shown)
        .speed((first.abs() * 0.01).clamp(0.2, 1e6))
        .custom_formatter(move |value, _| Real::hundredths(value).to_string())
        .custom_parser(widgets::parse_number);
    let field = widgets::end_ui(ui, rect.shrink2(egui::vec2(12.0, 1.0)), |ui| ui.add(field));
    let field = widgets::named(field, &format!("Set {name}"))
        .on_hover_text("Drag or type to set it for the selection, in this run.");
    if field.has_focus() || field.dragged() {
        ui.data_mut(|data| data.insert_temp(id, (pass, first, shown)));
        return None;
    }
    ui.data_mut(|data| data.remove::<(u64, f64, f64)>(id));
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    // A field that was focused but not changed returns the rounded value that it showed.
    (!is_cancelled && ![first, Real::hundredths(first).get()].contains(&shown))
        .then(|| Real::new(shown).get())
}

fn tags_ui(ui: &mut Ui, world: &dyn WorldView, actor: ActorId) -> Option<Input> {
    widgets::flow(ui, "Tags", |ui| {
        let mut change = None;
        for (tag, text) in widgets::tag_labels(world, actor) {
            let chip = widgets::chip(ui, &text, palette(ui).plain(), Sense::click());
            let remove =
                Item::new("Take it away", Input::RemoveTag { actor, tag }).glyph(glyphs::X);
            let help = "A tag that a tag rule grants cannot be removed.";
            change = change.or(widgets::pick(&chip, || vec![remove.help(help)]));
        }
        let add = widgets::add_button(ui, "Give a tag").on_hover_text("For this run only.");
        let items = || {
            let tags = world.pack().tags.iter().map(|(tag, _, it)| (it.spelling.as_str(), tag));
            let mut tags: Vec<_> = tags
                .filter(|(name, _)| !RELATION_TAGS.contains(name) && !SENSE_TAGS.contains(name))
                .collect();
            tags.sort_by_key(|(name, _)| name.to_lowercase());
            let item = |(name, tag)| Item::new(name, Input::AddTag { actor, tag, seconds: None });
            tags.into_iter().map(item).collect()
        };
        change.or(widgets::pick(&add, items))
    })
}

fn heading_ui(ui: &mut Ui, glyph: &str, title: &str) {
    let row = ListRow::new(RowIcon::Glyph(glyph), title);
    ListRow { is_strong: true, sense: Sense::hover(), ..row }
        .show(ui, &format!("Values of {title}"));
}

fn value_ui(ui: &mut Ui, name: &str, value: &str) {
    let row = ListRow { indent: 1, sense: Sense::hover(), ..ListRow::new(RowIcon::None, name) };
    ListRow { suffix: RowSuffix::Text(value), ..row }.show(ui, &format!("{name} = {value}"));
}
