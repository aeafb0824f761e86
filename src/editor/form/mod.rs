//! Editors for the parts that many assets share: references, tags, expressions and actions.
//!
//! These widgets change a draft, which the inspector then applies to the document.

mod abilities;
mod attribute_menu;
mod calls;
mod create;
mod curve;
mod expr;
mod expr_menu;
mod formula_box;
mod places;
mod presets;
mod tables;
mod tag_prompt;
mod uses;

pub use calls::action_items;
pub use create::group_name_ui;
pub use tables::{Renamed, pick_type, type_items};
pub use uses::USES_WIDTH;

use std::rc::Rc;

use adjutant_core::model::{
    AssetKind, AssetRef, Landmark, Material, Place, Tag, TagDeclaration, TaskTypeId, TreeId, Type,
};
use adjutant_core::runtime::Pack;
use adjutant_core::runtime::program::Variable;
use adjutant_project::{DeclarationKind, Project, ancestry};
use egui::{Response, Sense, Ui};

use super::preview::Preview;
use super::theme::{Tone, palette};
use super::widgets::{self, Item, glyphs};
use super::workspace::MapPick;

pub const MATERIALS_HELP: &str = "What must be brought before the work can begin.";

pub type ProjectChange = Box<dyn FnOnce(&mut Project)>;

/// The context of one inspector page, and the requests that its widgets make beyond the draft.
pub struct Form<'a> {
    pub project: &'a Project,
    pub pack: &'a Pack,
    pub variables: Vec<(String, Type)>,
    /// These are the names in the scenario, if one is being edited.
    pub actor_names: Option<Rc<[String]>>,
    pub in_end_actions: bool,
    /// The command or tree that is being edited.
    pub owner: Option<AssetRef>,
    /// This says what the current table declares project-wide, so that uses can be found.
    pub declaration_kind: Option<DeclarationKind>,
    /// If set, a kind created here takes no orders, and a command created here targets an actor.
    pub is_for_objects: bool,
    /// The sandbox and the edited tree, for values that are shown live.
    pub live: Option<(&'a Preview, Option<&'a TreeId>)>,
    has_candidate: bool,
    has_place: bool,
    defaults_to_candidate: bool,
    /// The edited value determines its variable's type, so it may be replaced by any type.
    can_change_type: bool,
    /// These tags were created from a menu, and are declared in the same edit.
    pub new_tags: Vec<TagDeclaration>,
    pub new_attributes: Vec<String>,
    /// These changes to other assets are applied before the draft, in the same edit.
    pub other_edits: Vec<ProjectChange>,
    /// This field is waiting for a click on the map.
    pub map_pick: Option<MapPick>,
    pub place_to_reveal: Option<Place>,
    pub asset_to_open: Option<AssetRef>,
}

impl<'a> Form<'a> {
    pub fn new(project: &'a Project, pack: &'a Pack) -> Self {
        Self {
            project,
            pack,
            variables: Vec::new(),
            actor_names: None,
            in_end_actions: false,
            owner: None,
            declaration_kind: None,
            is_for_objects: false,
            live: None,
            has_candidate: false,
            has_place: false,
            defaults_to_candidate: false,
            can_change_type: false,
            new_tags: Vec::new(),
            new_attributes: Vec::new(),
            other_edits: Vec::new(),
            map_pick: None,
            place_to_reveal: None,
            asset_to_open: None,
        }
    }

    pub fn actor_names(&self) -> Rc<[String]> {
        self.actor_names.clone().unwrap_or_default()
    }

    pub fn parameters_of(&self, command: &str) -> Vec<(String, Type)> {
        let index = self.pack.command(command);
        index.map_or(Vec::new(), |index| typed_names(&self.pack.commands[index].rules.parameters))
    }

    pub fn variables_of(&self, tree: &str) -> Vec<(String, Type)> {
        let index = self.pack.trees.find(tree);
        index.map_or(Vec::new(), |index| typed_names(&self.pack.trees[index].variables))
    }

    /// Returns the assets of a kind as menu items, except templates, which cannot be ordered.
    pub fn asset_items(&self, kind: AssetKind) -> Vec<Item<String>> {
        let is_template =
            |id: &str| kind == AssetKind::Command && self.project.commands[id].template;
        let ids = self.project.ids(kind).into_iter().filter(|id| !is_template(id));
        ids.map(|id| self.asset_item(kind, id)).collect()
    }

    pub fn asset_item(&self, kind: AssetKind, id: &str) -> Item<String> {
        Item::new(self.project.title(&kind.with_id(id)), id.to_owned())
            .glyph(widgets::asset_glyph(kind))
    }

    pub fn asset_ui(&mut self, ui: &mut Ui, kind: AssetKind, id: &mut String) {
        let button = self.asset_button(ui, kind, Some(id), "");
        if let Some(picked) = self.pick_asset(&button, kind, None).flatten() {
            *id = picked;
        }
        self.go_to_ui(ui, kind, id);
    }

    /// Edits an optional reference. `none` is the text for an empty one.
    pub fn optional_asset_ui<Id>(
        &mut self,
        ui: &mut Ui,
        kind: AssetKind,
        id: &mut Option<Id>,
        none: &str,
    ) where
        Id: std::ops::Deref<Target = str> + for<'s> From<&'s str>,
    {
        let button = self.asset_button(ui, kind, id.as_deref(), none);
        if let Some(picked) = self.pick_asset(&button, kind, Some(none)) {
            *id = picked.as_deref().map(Id::from);
        }
        if let Some(id) = id.as_deref() {
            self.go_to_ui(ui, kind, id);
        }
    }

    /// Edits the parent of `child`, a command or an actor kind. Its descendants are not offered.
    pub fn parent_ui<Id>(&self, ui: &mut Ui, kind: AssetKind, parent: &mut Option<Id>, child: &str)
    where
        Id: std::ops::Deref<Target = str> + for<'s> From<&'s str>,
    {
        let button = self.asset_button(ui, kind, parent.as_deref(), "None");
        let items = || {
            let is_descendant = |id: &str| match kind {
                AssetKind::Command => ancestry(self.project, id).iter().any(|it| it.0.0 == child),
                _ => self.project.kinds.ancestry(id).iter().any(|it| it.0.0 == child),
            };
            let others = self.project.ids(kind).into_iter().filter(|id| !is_descendant(id));
            let others = others.map(|id| self.asset_item(kind, id).map(|_| Some(id.into())));
            [Item::new("None", None).glyph(glyphs::PROHIBIT)].into_iter().chain(others).collect()
        };
        if let Some(picked) = widgets::pick(&button, items) {
            *parent = picked;
        }
    }

    pub fn asset_button(
        &self,
        ui: &mut Ui,
        kind: AssetKind,
        id: Option<&str>,
        none: &str,
    ) -> Response {
        let title = match id.map(|id| kind.with_id(id)) {
            None => none.to_owned(),
            Some(asset) if asset.id.is_empty() => "Choose…".to_owned(),
            Some(asset) if self.project.contains(&asset) => self.project.title(&asset),
            Some(asset) => format!("{} (missing)", asset.id),
        };
        widgets::dropdown(ui, &title)
    }

    /// Shows a button that opens the asset, if it exists.
    pub fn go_to_ui(&mut self, ui: &mut Ui, kind: AssetKind, id: &str) {
        let asset = kind.with_id(id);
        let name = format!("Go to {}", self.project.title(&asset));
        if self.project.contains(&asset)
            && widgets::icon_button(ui, glyphs::ARROW_SQUARE_OUT, &name).clicked()
        {
            self.asset_to_open = Some(asset);
        }
    }

    pub fn tag_ui(&mut self, ui: &mut Ui, tag: &mut Tag) {
        let text = if tag.0.is_empty() { "Choose a tag…" } else { &tag.0 };
        let chip = self.tag_chip(ui, tag, text, palette(ui).plain());
        if tag.0.is_empty() {
            tag_prompt::open_if_requested(&chip);
        }
        if let Some(Some(picked)) = self.pick_tag(&chip, false) {
            *tag = picked;
        }
    }

    /// Edits an optional tag. `none` is the text for a missing one.
    pub fn optional_tag_ui(&mut self, ui: &mut Ui, tag: &mut Option<Tag>, none: &str) {
        let button = match tag {
            Some(tag) => self.tag_chip(ui, tag, &tag.0, palette(ui).plain()),
            None => widgets::word_button(ui, none, true),
        };
        if let Some(picked) = self.pick_tag(&button, tag.is_some()) {
            *tag = picked;
        }
    }

    pub fn materials_ui(&mut self, ui: &mut Ui, materials: &mut Vec<Material>) {
        ui.vertical(|ui| {
            widgets::lines_ui(ui, "material", materials, |ui, material| {
                widgets::count_ui(ui, &mut material.count, 1, " ×");
                self.tag_ui(ui, &mut material.tag);
            });
            let add = widgets::add_button(ui, "Add material");
            let added = self.pick_tag(&add, false).flatten();
            materials.extend(added.map(|tag| Material { tag, count: 1 }));
        });
    }

    pub fn tags_ui(&mut self, ui: &mut Ui, tags: &mut Vec<Tag>, tone: Tone) {
        self.named_tags_ui(ui, &widgets::row_name(ui), tags, tone);
    }

    fn named_tags_ui(&mut self, ui: &mut Ui, name: &str, tags: &mut Vec<Tag>, tone: Tone) {
        tags.retain_mut(|tag| {
            let chip = self.tag_chip(ui, tag, &tag.0, tone);
            match self.pick_tag(&chip, true) {
                Some(Some(picked)) => *tag = picked,
                Some(None) => return false,
                None => {}
            }
            true
        });
        let add = widgets::icon_button(ui, glyphs::PLUS, &format!("Add a tag to {name}"));
        let added = self.pick_tag(&add, false).flatten();
        let is_new = |added: &Tag| tags.iter().all(|tag| tag.case_folded() != added.case_folded());
        tags.extend(added.filter(is_new));
    }

    fn tag_chip(&self, ui: &mut Ui, tag: &Tag, text: &str, tone: Tone) -> Response {
        let tone = if self.pack.tag(&tag.0).is_some() { tone } else { palette(ui).warning };
        widgets::chip(ui, text, tone, Sense::click())
    }

    /// Shows a menu of tags, which can also create one. `Some(None)` asks to remove the tag.
    pub fn pick_tag(&mut self, button: &Response, can_remove: bool) -> Option<Option<Tag>> {
        let picked = widgets::pick_with(button, true, |typed| {
            let mut names: Vec<&str> =
                self.pack.tags.iter().map(|(.., it)| &*it.spelling).collect();
            names.sort_by_key(|name| name.to_lowercase());
            let known = names.into_iter().map(|name| {
                let declared = self.project.tags.iter().find(|tag| tag.name.0 == name);
                Item::new(name, Some(Tag::from(name)))
                    .help(declared.map_or("", |tag| &tag.description))
            });
            let is_new =
                Tag::from(typed).syntax_error().is_none() && self.pack.tag(typed).is_none();
            let create = is_new.then(|| {
                Item::new(format!("New tag “{typed}”"), Some(typed.into())).glyph(glyphs::PLUS)
            });
            let remove = (can_remove && typed.is_empty())
                .then(|| Item::new("Remove from the list", None).glyph(glyphs::X));
            remove.into_iter().chain(known).chain(create).collect()
        })?;
        if let Some(tag) = &picked {
            self.declare_tag(tag);
        }
        Some(picked)
    }

    pub fn first_task_type(&self) -> TaskTypeId {
        self.project.task_types.keys().next().cloned().unwrap_or_default()
    }

    fn landmark_names(&self, landmark: Landmark) -> Vec<String> {
        self.project.landmark_names(landmark).into_iter().map(str::to_owned).collect()
    }

    fn entry_names(&self) -> Vec<String> {
        self.project.settings.blackboard.keys().cloned().collect()
    }

    pub fn attribute_names(&self) -> Vec<String> {
        self.project.settings.attributes.keys().cloned().collect()
    }

    pub fn variable_names(&self) -> Vec<String> {
        self.variables.iter().map(|(name, _)| name.clone()).collect()
    }
}

fn typed_names(variables: &[Variable]) -> Vec<(String, Type)> {
    variables.iter().map(|variable| (variable.name.to_string(), variable.value_type)).collect()
}

pub fn type_in(variables: &[(String, Type)], name: &str) -> Option<Type> {
    variables.iter().find(|(other, _)| other == name).map(|&(_, ty)| ty)
}

pub fn name_choice_ui(ui: &mut Ui, name: &mut String, names: &[String]) {
    let button = widgets::word_button(ui, if name.is_empty() { "Choose…" } else { name }, true);
    if let Some(picked) = widgets::pick(&button, || name_items(names)) {
        *name = picked;
    }
}

pub fn name_items(names: &[String]) -> Vec<Item<String>> {
    names.iter().map(|name| Item::new(name, name.clone())).collect()
}

pub fn optional_name_items(names: &[String], none: &str) -> Vec<Item<Option<String>>> {
    let names = names.iter().map(|name| Item::new(name, Some(name.clone())));
    [Item::new(none, None)].into_iter().chain(names).collect()
}
