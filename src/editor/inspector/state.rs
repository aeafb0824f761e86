//! The page of a state.

use std::mem::discriminant;
use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, Destination, Expr, Link, Node, NodeKey, NodePath, State, Tag, Transition, TreeOf,
    Trigger, Type,
};
use adjutant_project::sentence::{destination_label, trigger_label};
use egui::Ui;

use super::ranking::ranking_ui;
use super::tree::placement_ui;
use super::{Page, notes_ui};
use crate::editor::form::Form;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, FieldPath, Item, NO_FIELD, glyphs, row, section};
use crate::editor::{canvas, judging};

pub fn state_ui(ui: &mut Ui, mut page: Page<'_, '_>, tree: &mut TreeOf<State>, path: &NodePath) {
    let Some(mut state) = tree.node(path).cloned() else { return };
    let parent = path.parent().and_then(|(parent, _)| tree.node(&parent));
    let is_scored = parent.is_some_and(judging::selects_by_utility);
    let mut renamed = None;

    section(ui, NO_FIELD, "State", |ui| {
        row(ui, "name", "Name", "Unique in its tree. Transitions follow a rename.", |ui| {
            let validate = |new: &str| {
                let tops = tree.loose.iter().chain([&tree.root]);
                let is_taken = tops.flat_map(|top| top.subtree()).any(|other| *other.name == *new);
                is_taken.then_some("Another state has that name")
            };
            renamed =
                widgets::name_ui(ui, &state.name, ui.available_size_before_wrap().x, validate);
        });
        placement_ui(ui, &mut page, tree, path);
        row(ui, "enter_when", "Enter when", "It can be selected only while this is true.", |ui| {
            page.form.condition_ui(ui, &mut state.enter_when, &Expr::Always);
        });
        if is_scored || state.utility.is_some() {
            let help = "Its score when its parent picks a child. The default is 1.";
            row(ui, "utility", "Utility", help, |ui| {
                page.form.optional_expr_ui(ui, &mut state.utility, Type::Number, "Set");
            });
        }
        if !state.children.is_empty() {
            let help = "How it picks among its children.";
            row(ui, "select", "Selects", help, |ui| widgets::choice_ui(ui, &mut state.select));
        }
        let help = "New orders wait, and an issued one takes over when it exits.";
        row(ui, "uncancellable", "While active", help, |ui| {
            widgets::switch_ui(ui, &mut state.uncancellable, "Uncancellable");
        });
    });
    if judging::selects_by_utility(&state) {
        let (preview, id) = (&page.workspace.preview, page.asset.id.as_str().into());
        section(ui, NO_FIELD, "Ranking", |ui| ranking_ui(ui, preview, &id, &state));
    }
    section(ui, "actions|link", "Actions", |ui| actions_ui(ui, page.form, &mut state));
    section(ui, "transitions", "Transitions", |ui| {
        let selected = page.workspace.focus.transition;
        let path_of = |index: usize| FieldPath::Index("transitions", index);
        let list = &mut state.transitions;
        widgets::keyed_boxes_ui(ui, path_of, "transition", list, selected, |ui, transition| {
            transition_ui(ui, page.form, transition, tree);
        });
        let add = widgets::add_button(ui, "Add transition");
        let to = widgets::pick(&add, || destination_items(tree));
        state.transitions.extend(to.map(canvas::new_transition));
    });
    notes_ui(ui, &mut state.notes);

    let old = state.name.clone();
    if tree.node(path) != Some(&state)
        && let Some(slot) = tree.node_mut(path)
    {
        *slot = state;
    }
    if let Some(new) = renamed.map(NodeKey) {
        let id = page.asset.id.clone();
        let path = path.clone();
        page.effects.also_edit(move |project| {
            project.rename_state(&id, &path, &old, &new);
            if let Some(layout) = project.layouts.get_mut(id.as_str()) {
                Arc::make_mut(layout).rename_node(&old, &new);
            }
        });
    }
}

fn actions_ui(ui: &mut Ui, form: &mut Form<'_>, state: &mut State) {
    form.calls_ui(ui, "actions", "action", &mut state.actions, true);
    let mut links: Vec<Link> = state.link.take().into_iter().collect();
    let path_of = |_: usize| FieldPath::Field("link");
    widgets::keyed_boxes_ui(ui, path_of, "link", &mut links, None, |ui, link| {
        let icon = (glyphs::LINK, palette(ui).accent.text);
        widgets::box_title(ui, NO_FIELD, "Link", icon, |ui| ui.label("Run another tree"));
        form.link_ui(ui, link);
    });
    state.link = links.pop();
    if state.link.is_none() {
        let button = widgets::flat_button(ui, glyphs::LINK, "Link a tree");
        let tree = form.pick_asset(&button, AssetKind::Tree, None).flatten();
        state.link = tree.map(|tree| Link { tree: tree.as_str().into(), ..Link::default() });
    }
    if state.actions.len() + state.link.iter().len() > 1 {
        row(ui, "completes", "Completes on", "One failure fails the state either way.", |ui| {
            widgets::choice_ui(ui, &mut state.completes)
        });
    }
}

fn transition_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    transition: &mut Transition,
    tree: &TreeOf<State>,
) {
    let icon = (glyphs::ARROW_BEND_DOWN_RIGHT, palette(ui).warning.text);
    widgets::box_title(ui, "to", "Transition", icon, |ui| {
        let button = widgets::dropdown(ui, trigger_label(&transition.on));
        let is_other = |picked: &Trigger| discriminant(picked) != discriminant(&transition.on);
        if let Some(picked) = widgets::pick(&button, trigger_items).filter(is_other) {
            transition.on = picked;
        }
        widgets::joining_word_ui(ui, "→");
        let button = widgets::dropdown(ui, destination_label(&transition.to));
        if let Some(picked) = widgets::pick(&button, || destination_items(tree)) {
            transition.to = picked;
        }
    });
    if let Trigger::Event(tag) = &mut transition.on {
        row(ui, "on", "Event", "", |ui| form.tag_ui(ui, tag));
    }
    let help = "It is taken only while this is true.";
    row(ui, "when", "If", help, |ui| form.condition_ui(ui, &mut transition.when, &Expr::Always));
    row(ui, "delay", "After", "The delay starts when the transition first passes.", |ui| {
        widgets::bounded_number_ui(ui, &mut transition.delay, 0.0, " s");
    });
    if !transition.on.is_completion() {
        row(ui, "priority", "Priority", "Of several that pass, the highest wins.", |ui| {
            widgets::choice_ui(ui, &mut transition.priority)
        });
    }
}

fn trigger_items() -> Vec<Item<Trigger>> {
    use Trigger::*;
    let triggers = [
        (Succeeded, "When this state, or one under it, succeeds."),
        (Failed, "When this state, or one under it, fails."),
        (Completed, "When this state, or one under it, succeeds or fails."),
        (Tick, "Tried on every tick while the state is active."),
        (Event(Tag::default()), "When the unit is sent an event with this tag, or one under it."),
    ];
    triggers.map(|(trigger, help)| Item::new(trigger_label(&trigger), trigger).help(help)).into()
}

fn destination_items(tree: &TreeOf<State>) -> Vec<Item<Destination>> {
    let states = tree.nodes().into_iter().map(|(_, state)| canvas::state_destination(&state.name));
    canvas::fixed_destinations().into_iter().chain(states).collect()
}
