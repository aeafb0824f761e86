//! A project that is made from a pack, for looking at a game whose project is not at hand.

use std::sync::Arc;

use adjutant_core::Pack;
use adjutant_core::model::{ActorKind, Command, FlatKind, Icon};

use super::{Project, icons};

impl Project {
    /// Returns a project that compiles to this pack. It has no inheritance, notes or layouts.
    pub fn from_pack(pack: &Pack) -> Self {
        let content = &pack.content;
        let mut project = Self {
            settings: Arc::clone(&content.settings),
            tags: Arc::clone(&content.tags),
            trees: content.trees.clone(),
            task_types: content.task_types.clone(),
            actions: content.actions.clone(),
            maps: content.maps.clone(),
            ..Self::default()
        };
        for (id, flat) in content.commands.iter() {
            let mut command = Command::from(&**flat);
            // A pack has only pictures of its icons.
            let likely =
                icons::builtin_names().filter(|name| id.contains(name)).max_by_key(|it| it.len());
            command.icons.normal =
                command.icons.normal.or(likely.map(|it| Icon::Builtin(it.to_owned())));
            project.commands.insert(id.clone(), Arc::new(command));
        }
        for (id, flat) in content.kinds.iter() {
            let mut kind = ActorKind::default();
            kind.override_with(flat, &FlatKind::default());
            project.kinds.insert(id.clone(), Arc::new(kind));
        }
        project
    }
}
