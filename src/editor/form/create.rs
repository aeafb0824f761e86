//! Menus that can also create an asset, a team or a squad.

use std::sync::Arc;

use adjutant_core::model::{ActorName, AssetKind, Choice, FlatKind, TargetType, TreeKind};
use adjutant_core::runtime::GroupKind;
use adjutant_project::NewAssetOptions;
use egui::{Key, Popup, PopupCloseBehavior, Response, SetOpenCommand, Ui};

use super::{Form, name_items};
use crate::editor::widgets::{self, Item, glyphs};

enum AssetChoice {
    Existing(Option<String>),
    /// An empty name opens a prompt for one.
    New(TreeKind, String),
}

impl Form<'_> {
    /// Shows a menu of the assets of a kind, with an entry for `none` if that is given. An asset
    /// that is created from the menu is added to the project in the same edit.
    pub fn pick_asset(
        &mut self,
        button: &Response,
        kind: AssetKind,
        none: Option<&str>,
    ) -> Option<Option<String>> {
        use AssetChoice::*;
        let is_tree = kind == AssetKind::Tree;
        let noun =
            |tree: TreeKind| if is_tree { tree.label() } else { kind.label() }.to_lowercase();
        let choice = widgets::pick_with(button, true, |typed| {
            let none = none.map(|it| Item::new(it, Existing(None)).glyph(glyphs::PROHIBIT));
            let existing = self.asset_items(kind).into_iter();
            let trees = if is_tree { TreeKind::ALL } else { &[TreeKind::StateTree] };
            let new = trees.iter().map(|&tree| {
                let label = format!("New {}", noun(tree));
                // Typing the entry's own label searches for it, and does not name the asset.
                let is_search =
                    typed.len() >= 3 && label.to_lowercase().starts_with(&typed.to_lowercase());
                let item = if is_search || typed.is_empty() {
                    Item::new(format!("{label}…"), New(tree, String::new()))
                } else {
                    Item::new(format!("{label} “{typed}”"), New(tree, typed.to_owned()))
                };
                item.glyph(glyphs::PLUS)
            });
            let existing = existing.map(|item| item.map(|id| Existing(Some(id))));
            none.into_iter().chain(existing).chain(new).collect()
        });
        let id = button.id.with("new asset");
        match choice {
            Some(Existing(existing)) => return Some(existing),
            Some(New(tree, name)) if name.is_empty() => {
                // Open the prompt next frame, so that the same click or Enter does not confirm it.
                button.ctx.data_mut(|data| data.insert_temp(id, (tree, name)));
                button.ctx.data_mut(|data| data.insert_temp(id, true));
                button.ctx.request_repaint();
                return None;
            }
            Some(New(tree, name)) => {
                return Some(Some(self.create_asset(kind, tree, name)));
            }
            None => {}
        }
        let opens = button.ctx.data_mut(|data| data.remove_temp::<bool>(id)).is_some();
        let popup = Popup::from_response(button)
            .id(id)
            .open_memory(opens.then_some(SetOpenCommand::Bool(true)))
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let shown = popup.gap(2.0).show(|ui| {
            let (tree, mut name): (TreeKind, String) = ui.data(|data| data.get_temp(id))?;
            let is_done = name_prompt_ui(ui, &noun(tree), &mut name);
            ui.data_mut(|data| data.insert_temp(id, (tree, name.clone())));
            is_done.then(|| (tree, name.trim().to_owned()))
        });
        let (tree, name) = shown?.inner?;
        Some(Some(self.create_asset(kind, tree, name)))
    }

    /// Queues the creation of an asset, and returns the id that it will have.
    fn create_asset(&mut self, kind: AssetKind, tree: TreeKind, name: String) -> String {
        let id = self.project.free_id(kind, &name);
        // Most commands should inherit the requirements of the project's root template.
        let template =
            self.project.commands.iter().find(|(_, it)| it.template && it.parent.is_none());
        let target = if self.is_for_objects { TargetType::Actor } else { TargetType::NoTarget };
        let asset = kind.with_id(&id);
        let parent = template.map(|(id, _)| id.clone());
        let options = NewAssetOptions { name, tree: Some(tree), parent, target: Some(target) };
        let is_object = self.is_for_objects && kind == AssetKind::ActorKind;
        self.other_edits.push(Box::new(move |project| {
            project.create(&asset, &options);
            if is_object && let Some(made) = project.kinds.get_mut(asset.id.as_str()) {
                *made = Arc::new(FlatKind { name: options.name, ..FlatKind::default() }.into());
            }
        }));
        id
    }
}

/// Returns whether the name was confirmed.
fn name_prompt_ui(ui: &mut Ui, noun: &str, name: &mut String) -> bool {
    ui.set_width(240.0);
    let label = format!("Name of the new {noun}");
    ui.label(widgets::strong(&label, ui));
    let is_entered = widgets::take_key(ui, Key::Enter);
    let field = widgets::flow(ui, &label, |ui| widgets::text_ui(ui, name, ""));
    if ui.memory(|memory| memory.focused().is_none()) || name.is_empty() {
        field.request_focus();
    }
    let has_name = !name.trim().is_empty();
    let create = widgets::primary_button(ui, has_name, "Create");
    let is_done =
        create.on_disabled_hover_text("Type a name").clicked() || (is_entered && has_name);
    if is_done {
        ui.close();
    }
    is_done
}

/// Shows a menu of teams or squads, in which typing a new name creates one. `taken` has every name
/// in the scenario. Returns whether anything was picked.
pub fn group_name_ui(
    ui: &mut Ui,
    kind: GroupKind,
    name: &mut Option<ActorName>,
    groups: &[String],
    taken: &[String],
) -> bool {
    let (noun, usual) = match kind {
        GroupKind::Team => ("team", ["Blue", "Red"]),
        GroupKind::Squad => ("squad", ["Alpha", "Bravo"]),
    };
    let none = format!("No {noun}");
    let button = widgets::dropdown(ui, name.as_deref().unwrap_or(&none));
    let picked = widgets::pick_with(&button, true, |typed| {
        let new = if typed.is_empty() { &usual[..] } else { &[typed] };
        let new = new.iter().filter(|&new| taken.iter().all(|name| name != new)).map(|&new| {
            Item::new(format!("New {noun} “{new}”"), new.to_owned()).glyph(glyphs::PLUS)
        });
        let named = name_items(groups).into_iter().chain(new).map(|item| item.map(Some));
        [Item::new(&none, None).glyph(glyphs::PROHIBIT)].into_iter().chain(named).collect()
    });
    picked.map(|picked| *name = picked.map(ActorName)).is_some()
}
