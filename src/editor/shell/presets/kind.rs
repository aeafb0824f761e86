//! Presets for new actor kinds.

use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, Choice, Command, CommandId, FlatKind, Footprint, KindId, Tag, TagDeclaration,
    TargetType, capitalized,
};
use adjutant_project::{NewAssetOptions, Project, ancestry, flatten};

use super::icon;

const STACK_SIZE: u32 = 20;
const WORKER_CAPACITY: u32 = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KindPreset {
    #[default]
    Unit,
    Worker,
    Building,
    Object,
    Item,
    Group,
}

impl Choice for KindPreset {
    const ALL: &'static [Self] =
        &[Self::Unit, Self::Worker, Self::Building, Self::Object, Self::Item, Self::Group];

    fn label(self) -> &'static str {
        match self {
            Self::Unit => "Unit",
            Self::Worker => "Worker",
            Self::Building => "Building",
            Self::Object => "Object",
            Self::Item => "Item",
            Self::Group => "Group",
        }
    }

    fn help(self) -> &'static str {
        match self {
            Self::Unit => "A unit takes orders, as a soldier does.",
            Self::Worker => "A worker is a unit that picks its own tasks when it is idle.",
            Self::Building => "A building stands on several tiles, and units walk around it.",
            Self::Object => "An object is what tasks are done on, such as a bed or a machine.",
            Self::Item => "An item lies in stacks, and can be carried, stored and used up.",
            Self::Group => {
                "A group is not on the map. It gives a squad or a team tag rules and a brain."
            }
        }
    }
}

impl KindPreset {
    pub fn create(self, project: &mut Project, name: &str) -> KindId {
        let id = KindId(project.free_id(AssetKind::ActorKind, name));
        let options = NewAssetOptions { name: name.to_owned(), ..NewAssetOptions::default() };
        project.create(&AssetKind::ActorKind.with_id(&id), &options);
        let unit = FlatKind::clone(&project.kinds.flat()[&id]);
        let bare = FlatKind { name: unit.name.clone(), ..FlatKind::default() };
        let own = unique_tag_name(project, name);
        let (kind, icons): (_, &[&str]) = match self {
            Self::Unit => (unit, &["person"]),
            Self::Worker => (make_worker(project, FlatKind { body: None, ..unit }), &["person"]),
            Self::Building => {
                let tags = vec![declare_tag(project, "Object", &own)];
                let footprint = Some(Footprint(2, 2));
                // The rules make it alive, so that it can be attacked, and can be given a command.
                let FlatKind { tag_rules, receivers, .. } = unit;
                (
                    FlatKind { tags, footprint, blocks: true, tag_rules, receivers, ..bare },
                    &["house", "tower"],
                )
            }
            Self::Object => (
                FlatKind { tags: vec![declare_tag(project, "Object", &own)], ..bare },
                &["crate", "machine", "house", "shelf", "rock", "plant"],
            ),
            Self::Item => {
                let tags = vec![declare_tag(project, "Item", &own)];
                (FlatKind { tags, stack: Some(STACK_SIZE), ..bare }, &["ore", "ingot", "meal"])
            }
            Self::Group => (FlatKind { bodiless: true, ..bare }, &["banner"]),
        };
        let is_taken =
            |icon: &str| project.kinds.flat().values().any(|it| it.icon.as_deref() == Some(icon));
        let icon =
            Some(icon::for_name(name).unwrap_or(icon::first_unused(icons, is_taken)).to_owned());
        project.kinds.insert(id.clone(), Arc::new(FlatKind { icon, ..kind }.into()));
        id
    }
}

/// Copies the needs and card of an existing worker. The first worker can only idle and walk.
fn make_worker(project: &mut Project, mut unit: FlatKind) -> FlatKind {
    if let Some(model) = project.kinds.flat().values().find(|kind| kind.worker) {
        let FlatKind { drifts, commands, capacity, default_command, .. } = FlatKind::clone(model);
        return FlatKind { worker: true, drifts, commands, capacity, default_command, ..unit };
    }
    let is_walk = |id: &&CommandId| flatten(&ancestry(project, id)).target == TargetType::Location;
    let walk = project.kinds.flat().values().flat_map(|kind| &kind.commands).find(is_walk).cloned();
    let idle = unit.default_command.get_or_insert_with(|| idle_command(project)).clone();
    let commands = [idle].into_iter().chain(walk).collect();
    FlatKind { worker: true, commands, capacity: Some(WORKER_CAPACITY), ..unit }
}

/// Creates an idle command, for a project that has none.
fn idle_command(project: &mut Project) -> CommandId {
    let id = CommandId(project.free_id(AssetKind::Command, "idle"));
    let command = Command { name: Some("Idle".into()), endless: Some(true), ..Command::default() };
    project.commands.insert(id.clone(), Arc::new(command));
    id
}

/// Numbers the tag of a second kind with the same name, or the first one's tasks would post on it.
fn unique_tag_name(project: &Project, name: &str) -> String {
    match project.kinds.flat().values().filter(|kind| kind.name == name).count() {
        0 | 1 => name.to_owned(),
        count => format!("{name} {count}"),
    }
}

/// Declares and returns the tag under `family` that is named after a kind: `Object.WaterPump`.
pub fn declare_tag(project: &mut Project, family: &str, name: &str) -> Tag {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let own: String = words.map(capitalized).collect();
    let tag = Tag(if own.is_empty() { family.to_owned() } else { format!("{family}.{own}") });
    if project.tags.iter().all(|known| known.name.case_folded() != tag.case_folded()) {
        let declaration = TagDeclaration { name: tag.clone(), description: String::new() };
        Arc::make_mut(&mut project.tags).push(declaration);
    }
    tag
}
