//! Assets of one kind, by id.

use std::cmp::Ordering;
use std::collections::{BTreeMap, btree_map};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// A copy-on-write map: clones share the map until one changes, and unchanged assets even then.
#[derive(Debug)]
pub struct Assets<Id, T>(Arc<BTreeMap<Id, Arc<T>>>);

impl<Id: Ord, T> Assets<Id, T> {
    /// Returns the sorted ids of the assets that the two do not share. They may still be equal.
    pub fn unshared_ids<'a>(&'a self, other: &'a Self) -> Vec<&'a Id> {
        let mut ids = Vec::new();
        if Arc::ptr_eq(&self.0, &other.0) {
            return ids;
        }
        let (mut ours, mut theirs) = (self.iter().peekable(), other.iter().peekable());
        loop {
            let order = match (ours.peek(), theirs.peek()) {
                (None, None) => return ids,
                (Some((a, _)), Some((b, _))) => a.cmp(b),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
            };
            match (ours.next_if(|_| order.is_le()), theirs.next_if(|_| order.is_ge())) {
                (Some((_, a)), Some((_, b))) if Arc::ptr_eq(a, b) => {}
                (ours, theirs) => ids.extend(ours.or(theirs).map(|(id, _)| id)),
            }
        }
    }

    pub fn changed_ids<'a>(&'a self, other: &'a Self) -> Vec<&'a Id>
    where
        T: PartialEq,
    {
        let mut ids = self.unshared_ids(other);
        ids.retain(|&id| self.get(id) != other.get(id));
        ids
    }

    pub fn subset<'a>(&self, ids: impl IntoIterator<Item = &'a Id>) -> Self
    where
        Id: Clone + 'a,
    {
        ids.into_iter().filter_map(|id| Some((id.clone(), Arc::clone(self.get(id)?)))).collect()
    }
}

impl<Id, T> Clone for Assets<Id, T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<Id, T> Default for Assets<Id, T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<Id: Ord, T: PartialEq> PartialEq for Assets<Id, T> {
    fn eq(&self, other: &Self) -> bool {
        self.unshared_ids(other).into_iter().all(|id| self.get(id) == other.get(id))
    }
}

impl<Id, T> Deref for Assets<Id, T> {
    type Target = BTreeMap<Id, Arc<T>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<Id: Clone, T> DerefMut for Assets<Id, T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        Arc::make_mut(&mut self.0)
    }
}

impl<Id: Ord, T> FromIterator<(Id, Arc<T>)> for Assets<Id, T> {
    fn from_iter<I: IntoIterator<Item = (Id, Arc<T>)>>(assets: I) -> Self {
        // Collecting would compile a sorting algorithm for each kind of asset.
        let mut map = BTreeMap::new();
        map.extend(assets);
        Self(Arc::new(map))
    }
}

impl<'a, Id, T> IntoIterator for &'a Assets<Id, T> {
    type Item = (&'a Id, &'a Arc<T>);
    type IntoIter = btree_map::Iter<'a, Id, Arc<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, Id: Clone, T> IntoIterator for &'a mut Assets<Id, T> {
    type Item = (&'a Id, &'a mut Arc<T>);
    type IntoIter = btree_map::IterMut<'a, Id, Arc<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
