//! The indices that names become when a pack is compiled.
//!
//! A pack that replaces another is compiled over the old table of names, so an index keeps its
//! meaning for the life of a runtime, and nothing that holds one needs translating.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub trait Idx: Copy {
    fn new(position: usize) -> Self;
    fn position(self) -> usize;
}

macro_rules! indices {
    ($($(#[$meta:meta])* $name:ident;)+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(u32);

        impl Idx for $name {
            fn new(position: usize) -> Self {
                Self(position as u32)
            }

            fn position(self) -> usize {
                self.0 as usize
            }
        }
    )+};
}

indices! {
    /// A tag of a pack.
    TagIndex;
    /// An attribute of a pack.
    AttributeIndex;
    /// A command of a pack.
    CommandIndex;
    /// A tree of a pack.
    TreeIndex;
    /// An actor kind of a pack.
    KindIndex;
    /// A task type of a pack.
    TaskTypeIndex;
    /// An action or condition that a pack declares.
    ActionIndex;
    /// An entry of the blackboard.
    EntryIndex;
    /// A node of one tree. The root is the first.
    NodeIndex;
}

/// The positions of the relation tags, which every pack interns first.
impl TagIndex {
    pub(super) const RELATION: Self = Self(0);
    pub(super) const FRIENDLY: Self = Self(1);
    pub(super) const HOSTILE: Self = Self(2);
    pub(super) const NEUTRAL: Self = Self(3);
    pub(super) const SELF: Self = Self(4);
}

impl TaskTypeIndex {
    pub(crate) const FIRST: Self = Self(0);
}

impl NodeIndex {
    pub(super) const ROOT: Self = Self(0);
}

/// Definitions by index and by name. A name that an earlier pack had and this one lacks keeps
/// its index and a default definition, and is not *live*.
#[derive(Clone, Debug)]
pub struct Registry<I, T> {
    entries: IndexMap<String, (bool, T)>,
    index: PhantomData<I>,
}

impl<I: Idx, T: Default> Registry<I, T> {
    /// The names of `earlier`, none of them live.
    pub fn after(earlier: Option<&Self>) -> Self {
        let names = earlier.into_iter().flat_map(|earlier| earlier.entries.keys());
        let entries = names.map(|name| (name.clone(), (false, T::default()))).collect();
        Self { entries, index: PhantomData }
    }

    pub fn declare(&mut self, name: &str) -> I {
        let entry = self.entries.entry(name.to_owned());
        let index = I::new(entry.index());
        entry.or_default().0 = true;
        index
    }

    pub fn with<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        for name in names {
            self.declare(name);
        }
        self
    }

    pub fn find(&self, name: &str) -> Option<I> {
        let (position, _, (live, _)) = self.entries.get_full(name)?;
        live.then(|| I::new(position))
    }

    pub fn get(&self, index: I) -> Option<&T> {
        let (_, (live, definition)) = self.entries.get_index(index.position())?;
        live.then_some(definition)
    }

    /// Empty for an index from an unrelated pack.
    pub fn name(&self, index: I) -> &str {
        self.entries.get_index(index.position()).map_or("", |(name, _)| name)
    }

    /// How many indices there are, live or not.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The live entries.
    pub fn iter(&self) -> impl Iterator<Item = (I, &str, &T)> {
        let entries = self.entries.iter().enumerate().filter(|(_, (_, (live, _)))| *live);
        entries.map(|(at, (name, (_, definition)))| (I::new(at), name.as_str(), definition))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(_, name, _)| name)
    }

    /// Whether every index of `earlier` means the same here.
    pub fn extends(&self, earlier: &Self) -> bool {
        self.entries.keys().take(earlier.entries.len()).eq(earlier.entries.keys())
    }
}

impl<I: Idx, T> Index<I> for Registry<I, T> {
    type Output = T;

    fn index(&self, index: I) -> &T {
        &self.entries[index.position()].1
    }
}

impl<I: Idx, T> IndexMut<I> for Registry<I, T> {
    fn index_mut(&mut self, index: I) -> &mut T {
        &mut self.entries[index.position()].1
    }
}
