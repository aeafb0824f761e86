//! A project's actor kinds, as authored and with what they inherit filled in.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use adjutant_core::model::{ActorKind, Assets, FlatKind, KindId};

use super::inherit::{changed_with_descendants, lineage};

/// It dereferences to the kinds as authored. The flat ones are worked out when they are next read.
#[derive(Clone, Debug, Default)]
pub struct Kinds {
    authored: Assets<KindId, ActorKind>,
    current: OnceLock<Flattened>,
    /// The last that were worked out, of which those that an edit does not affect are kept.
    earlier: Flattened,
}

#[derive(Clone, Debug, Default)]
struct Flattened {
    authored: Assets<KindId, ActorKind>,
    flat: Assets<KindId, FlatKind>,
}

impl Kinds {
    pub fn flat(&self) -> &Assets<KindId, FlatKind> {
        let flatten_changed = || {
            let mut flat = self.earlier.flat.clone();
            for id in changed_with_descendants(&self.authored, &self.earlier.authored) {
                match self.authored.get(&id) {
                    Some(kind) => {
                        flat.insert(id.clone(), kind.flatten_onto(&self.inherited(&id)).into())
                    }
                    None => flat.remove(&id),
                };
            }
            Flattened { authored: self.authored.clone(), flat }
        };
        &self.current.get_or_init(flatten_changed).flat
    }

    /// Returns a kind and its ancestors, nearest first.
    pub fn ancestry(&self, id: &str) -> Vec<(&KindId, &ActorKind)> {
        lineage(&self.authored, id)
    }

    /// Returns what a kind gets from its ancestors.
    pub fn inherited(&self, id: &str) -> FlatKind {
        let from_root = self.ancestry(id).into_iter().skip(1).rev();
        from_root.fold(FlatKind::default(), |parent, (_, kind)| kind.flatten_onto(&parent))
    }

    /// Returns the kind that sets a field for `id`, which is `id` itself if none does.
    pub fn owner_of<'a>(&'a self, id: &'a str, field: &str) -> &'a str {
        let owner = self.ancestry(id).into_iter().find(|(_, kind)| !kind.inherits(field));
        owner.map_or(id, |(id, _)| id)
    }

    /// Changes a kind as it is in play, by overriding what differs.
    pub fn edit(&mut self, id: &str, change: impl FnOnce(&mut FlatKind)) {
        let (inherited, Some(own)) = (self.inherited(id), self.authored.get(id)) else { return };
        let (mut flat, mut kind) = (own.flatten_onto(&inherited), ActorKind::clone(own));
        change(&mut flat);
        kind.override_with(&flat, &inherited);
        if kind != **own {
            self.insert(id.into(), Arc::new(kind));
        }
    }

    /// Makes the children of a kind those of its parent, without changing them in play.
    pub fn reparent_children(&mut self, id: &str) {
        let Some(parent) = self.authored.get(id).map(|it| it.parent.clone()) else { return };
        let children = self.authored.iter().filter(|(_, it)| it.parent.as_deref() == Some(id));
        let children = Vec::from_iter(children.map(|(child, kind)| {
            // In a cycle of two, the grandparent is the child itself.
            let parent = parent.clone().filter(|it| it != child && **it != *id);
            let orphan = ActorKind { parent, ..ActorKind::clone(kind) };
            (child.clone(), orphan, kind.flatten_onto(&self.inherited(child)))
        }));
        for (child, kind, flat) in children {
            self.insert(child.clone(), Arc::new(kind));
            self.edit(&child, |kind| *kind = flat);
        }
    }

    /// Offers every kind to `change`, parents first, so that a child may find it inherited already.
    pub fn edit_each(&mut self, mut change: impl FnMut(&KindId, &mut FlatKind)) {
        let mut ids: Vec<KindId> = self.authored.keys().cloned().collect();
        ids.sort_by_cached_key(|id| self.ancestry(id).len());
        ids.iter().for_each(|id| self.edit(id, |kind| change(id, kind)));
    }
}

impl Deref for Kinds {
    type Target = Assets<KindId, ActorKind>;

    fn deref(&self) -> &Self::Target {
        &self.authored
    }
}

impl DerefMut for Kinds {
    fn deref_mut(&mut self) -> &mut Self::Target {
        if let Some(current) = self.current.take() {
            self.earlier = current;
        }
        &mut self.authored
    }
}
