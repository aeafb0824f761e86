//! Creating, duplicating and deleting assets, with defaults that make the result ready to use.

use std::sync::Arc;

use adjutant_core::model::{
    Action, AssetKind, AssetRef, BodyShape, Choice, Command, CommandId, Expr, FlatKind, KindId,
    Map, PlacedActor, Posted, Real, Runs, Scenario, TargetType, TaskType, Tree, TreeKind,
    WhenBlocked, unique_name,
};

use super::assets::slug;
use super::icons::IconFile;
use super::{Project, ancestry, flatten};

const MAX_AUTO_ADD_CARDS: usize = 8;

#[derive(Default)]
pub struct NewAssetOptions {
    pub name: String,
    /// For a tree, its kind. For a command, the kind of the tree to make with it.
    pub tree: Option<TreeKind>,
    pub parent: Option<CommandId>,
    /// `None` inherits the parent's target type.
    pub target: Option<TargetType>,
}

impl Project {
    /// Adds a new asset, whose id must be unused.
    pub fn create(&mut self, asset: &AssetRef, options: &NewAssetOptions) {
        let id = asset.id.as_str();
        let name = options.name.trim().to_owned();
        let empty_map = || Arc::new(Map::walled(24, 14));
        match asset.kind {
            AssetKind::Command => {
                let runs = options.tree.map(|kind| {
                    let tree = AssetKind::Tree.with_id(&self.free_id(AssetKind::Tree, id));
                    self.create(&tree, options);
                    Runs::new(kind, tree.id.as_str().into())
                });
                let (parent, target) = (options.parent.clone(), options.target);
                let inherited = flatten(&ancestry(self, parent.as_deref().unwrap_or("")));
                // A template's description is inherited, but that of a concrete command is not.
                let description = target.filter(|_| !inherited.template).map(|_| String::new());
                let when_blocked =
                    target.map(|_| WhenBlocked::Wait).filter(|&it| it != inherited.when_blocked);
                let name = Some(name);
                let command = Command {
                    parent,
                    name,
                    description,
                    target,
                    runs,
                    when_blocked,
                    ..Command::default()
                };
                self.commands.insert(id.into(), Arc::new(command));
                let kinds = self.kinds_for_new_command(options.parent.as_ref());
                self.put_on_cards(&id.into(), options.parent.as_ref(), |kind| kinds.contains(kind));
            }
            AssetKind::Tree => {
                let tree = Tree::new(options.tree.unwrap_or_default(), &name);
                self.trees.insert(id.into(), Arc::new(tree));
            }
            AssetKind::ActorKind => {
                let is_plain =
                    |id: &CommandId| self.commands.get(id).is_some_and(|c| c.runs.is_none());
                let default_command = self
                    .kinds
                    .flat()
                    .values()
                    .find_map(|it| it.default_command.clone().filter(is_plain));
                let receivers = TreeKind::ALL.into();
                let mut kind =
                    FlatKind { name, default_command, receivers, ..self.kind_with_base_tags() };
                kind.body = Some(self.usual_body(&kind));
                self.kinds.insert(id.into(), Arc::new(kind.into()));
            }
            AssetKind::TaskType => {
                // Prefer the command of a task type that is posted by hand, as a new one is.
                let similar =
                    self.task_types.values().min_by_key(|other| other.posted != Posted::ByHand);
                let command =
                    similar.map_or_else(|| self.first_command(), |other| other.command.clone());
                let task_type = TaskType { name, command, ..TaskType::default() };
                self.task_types.insert(id.into(), Arc::new(task_type));
            }
            AssetKind::Action => {
                self.actions.insert(id.into(), Arc::new(Action { name, ..Action::default() }));
            }
            AssetKind::Map => _ = self.maps.insert(id.into(), empty_map()),
            AssetKind::Scenario => {
                let map = self.maps.keys().next().cloned().unwrap_or_else(|| id.into());
                self.maps.entry(map.clone()).or_insert_with(empty_map);
                let scenario = Scenario { map, seconds: Real::new(30.0), ..Scenario::default() };
                self.scenarios.insert(id.into(), Arc::new(scenario));
            }
        }
    }

    /// Returns the root template, which has the requirements that most commands share.
    pub fn base_command(&self) -> Option<&CommandId> {
        self.commands.iter().find(|(_, it)| it.template && it.parent.is_none()).map(|(id, _)| id)
    }

    /// Returns a new body for a kind. If a rule gives the kind a tag that the base command
    /// requires, such as that it is alive, the body lasts only while it has that tag.
    pub fn usual_body(&self, kind: &FlatKind) -> BodyShape {
        let required = self.kind_with_base_tags().tag_rules;
        let rule =
            required.into_iter().find(|it| kind.tag_rules.iter().any(|own| own.tag == it.tag));
        let when = rule.map(|rule| Expr::HasTag(Box::new(Expr::Unit), rule.tag));
        BodyShape { when: when.unwrap_or_default(), ..BodyShape::default() }
    }

    /// Returns a kind that gets the base command's required tags in the way that existing units
    /// do. Without those tags it would reject nearly every order.
    fn kind_with_base_tags(&self) -> FlatKind {
        let base = self.base_command().map(|id| flatten(&ancestry(self, id))).unwrap_or_default();
        let units = || self.kinds.flat().values().filter(|kind| kind.default_command.is_some());
        let mut kind = FlatKind::default();
        for required in &base.requires.unit_has {
            let rule = units().flat_map(|it| &it.tag_rules).find(|it| it.tag.satisfies(required));
            match rule {
                Some(rule) => kind.tag_rules.push(rule.clone()),
                None => kind.tags.push(required.clone()),
            }
        }
        kind
    }

    /// Returns the first command that is not a template, or an empty id.
    pub fn first_command(&self) -> CommandId {
        let givable = self.commands.iter().find(|(_, command)| !command.template);
        givable.map(|(id, _)| id.clone()).unwrap_or_default()
    }

    /// Makes a copy with this name and an id to match, and returns it.
    pub fn duplicate(&mut self, asset: &AssetRef, title: &str) -> AssetRef {
        fn own<T: Clone>(asset: Option<&mut Arc<T>>) -> Option<&mut T> {
            asset.map(Arc::make_mut)
        }
        let copy = asset.kind.with_id(&self.free_id(asset.kind, title));
        let id = copy.id.as_str();
        self.copy(asset, id);
        let name = match asset.kind {
            AssetKind::Command => own(self.commands.get_mut(id)).map(|command| {
                command.hotkey = None;
                command.name.get_or_insert_default()
            }),
            AssetKind::ActorKind => {
                own(self.kinds.get_mut(id)).map(|kind| kind.name.get_or_insert_default())
            }
            AssetKind::TaskType => own(self.task_types.get_mut(id)).map(|task| &mut task.name),
            AssetKind::Action => own(self.actions.get_mut(id)).map(|action| &mut action.name),
            AssetKind::Tree | AssetKind::Map | AssetKind::Scenario => None,
        };
        if let Some(name) = name {
            title.trim().clone_into(name);
        }
        if asset.kind == AssetKind::Command {
            self.copy_own_tree(&asset.id, id);
            let original = CommandId::from(asset.id.as_str());
            let kinds = self.kinds.flat().clone();
            let has_original = |kind: &KindId| kinds[kind].commands.contains(&original);
            self.put_on_cards(&id.into(), Some(&original), has_original);
        }
        copy
    }

    /// Copies a tree that has its command's id, so that editing the copy leaves the original alone.
    fn copy_own_tree(&mut self, original: &str, copy: &str) {
        let runs = self.commands.get(copy).and_then(|command| command.runs.as_ref()?.tree());
        let own = runs.filter(|(_, tree)| ***tree == *original && self.trees.contains_key(*tree));
        let Some((kind, _)) = own else { return };
        let tree = self.free_id(AssetKind::Tree, copy);
        self.copy(&AssetKind::Tree.with_id(original), &tree);
        if let Some(command) = self.commands.get_mut(copy) {
            Arc::make_mut(command).runs = Some(Runs::new(kind, tree.as_str().into()));
        }
    }

    /// Removes an asset, and its entries on command cards and in workers' preferences. Its children
    /// keep what they had from it, and inherit from its parent.
    pub fn delete(&mut self, asset: &AssetRef) {
        match asset.kind {
            AssetKind::Command => self.reparent_child_commands(&asset.id),
            AssetKind::ActorKind => self.kinds.reparent_children(&asset.id),
            _ => {}
        }
        self.remove(asset);
        if asset.kind == AssetKind::TaskType {
            let has_it = |actor: &PlacedActor| actor.preferences.contains_key(&asset.id);
            for scenario in self.scenarios.values_mut().filter(|it| it.actors.iter().any(has_it)) {
                for actor in &mut Arc::make_mut(scenario).actors {
                    actor.preferences.shift_remove(&asset.id);
                }
            }
        }
        if asset.kind == AssetKind::Command {
            self.put_on_cards(&asset.id.as_str().into(), None, |_| false);
        }
    }

    fn reparent_child_commands(&mut self, id: &str) {
        let Some(parent) = self.commands.get(id).cloned() else { return };
        for (own, child) in self.commands.iter_mut().filter(|it| it.1.parent.as_deref() == Some(id))
        {
            let child = Arc::make_mut(child);
            child.absorb(&parent);
            // In a cycle of two, the grandparent is the child itself.
            child.parent.take_if(|it| it == own || **it == *id);
        }
    }

    /// Puts a command on the cards of some of the kinds that list their commands, and takes it off
    /// the rest. It goes into the submenu that has `like`.
    pub fn put_on_cards(
        &mut self,
        command: &CommandId,
        like: Option<&CommandId>,
        is_wanted: impl Fn(&KindId) -> bool,
    ) {
        self.kinds.edit_each(|id, kind| {
            if !is_wanted(id) {
                kind.card.pages_mut().for_each(|slots| _ = slots.shift_remove(&**command));
                let count = kind.commands.len();
                kind.commands.retain(|other| other != command);
                // An empty card would show every command.
                if kind.commands.is_empty() && count > 0 {
                    kind.commands.extend(kind.default_command.clone());
                }
            } else if !kind.commands.is_empty() && !kind.commands.contains(command) {
                kind.commands.push(command.clone());
                if let Some(submenu) = like.and_then(|like| kind.card.page_of(like)) {
                    kind.card.move_to_page(command, Some(submenu));
                }
            }
        });
    }

    /// Returns the kinds whose command cards should show a new command: those that show `like`,
    /// or else all that list their commands, if there are only a few.
    pub fn kinds_for_new_command(&self, like: Option<&CommandId>) -> Vec<KindId> {
        let like = like
            .filter(|&like| self.kinds.flat().values().any(|kind| kind.commands.contains(like)));
        let kinds = self.kinds.flat().iter().filter(|(_, kind)| {
            like.map_or(!kind.commands.is_empty(), |like| kind.commands.contains(like))
        });
        let kinds: Vec<KindId> = kinds.map(|(id, _)| id.clone()).collect();
        if like.is_none() && kinds.len() > MAX_AUTO_ADD_CARDS { Vec::new() } else { kinds }
    }

    /// Adds an icon and returns its path. `is_on_disk` finds files that no command refers to.
    pub fn add_icon(
        &mut self,
        name: &str,
        icon: Arc<IconFile>,
        is_on_disk: impl Fn(&str) -> bool,
    ) -> String {
        let extension =
            image::guess_format(&icon.bytes).map_or("svg", |format| format.extensions_str()[0]);
        let path_of = |stem: &str| format!("icons/{stem}.{extension}");
        let is_taken = |stem: &str| match self.icon_files.get(&path_of(stem)) {
            Some(held) => *held != icon,
            None => is_on_disk(&path_of(stem)),
        };
        let path = path_of(&unique_name(&slug(name, "icon"), '_', is_taken));
        self.icon_files.insert(path.clone(), icon);
        path
    }
}
