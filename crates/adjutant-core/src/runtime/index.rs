//! The indices that names become when a pack is compiled.
//!
//! A pack that replaces another is compiled over the old table of names, so an index keeps its
//! meaning for the life of a runtime, and nothing that holds one needs translating.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::model::SpellChecker;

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

/// A table of definitions by index and by name. A name that only an earlier pack had keeps its
/// index and a default definition, but is not *live*. A clone shares the names and definitions.
#[derive(Clone, Debug)]
pub struct Registry<I, T> {
    names: Arc<IndexSet<String>>,
    /// Each entry has a flag that says whether it is live.
    entries: Vec<(bool, Arc<T>)>,
    /// It is built for the first name that is not found.
    spell_checker: OnceLock<Arc<SpellChecker>>,
    index: PhantomData<I>,
}

impl<I, T> Default for Registry<I, T> {
    fn default() -> Self {
        Self {
            names: Arc::default(),
            entries: Vec::new(),
            spell_checker: OnceLock::new(),
            index: PhantomData,
        }
    }
}

impl<I: Idx, T: Default> Registry<I, T> {
    /// Creates a registry with the names of `earlier`, none of them live.
    pub fn with_names_of(earlier: &Self) -> Self {
        let entries = vec![(false, Arc::default()); earlier.len()];
        Self { names: Arc::clone(&earlier.names), entries, ..Self::default() }
    }

    /// Creates a registry with these names in this order, none of them live.
    pub fn from_names(names: &[String]) -> Self {
        let names: IndexSet<String> = names.iter().cloned().collect();
        let entries = vec![(false, Arc::default()); names.len()];
        Self { names: Arc::new(names), entries, ..Self::default() }
    }

    pub fn all_names(&self) -> Vec<String> {
        self.names.iter().cloned().collect()
    }

    /// Returns whether an index is in range, live or not.
    pub fn contains(&self, index: I) -> bool {
        index.position() < self.len()
    }

    pub fn declare(&mut self, name: &str) -> I {
        let position = self.names.get_index_of(name).unwrap_or_else(|| {
            self.entries.push((true, Arc::default()));
            Arc::make_mut(&mut self.names).insert_full(name.to_owned()).0
        });
        self.entries[position].0 = true;
        self.spell_checker.take();
        I::new(position)
    }

    pub fn define(&mut self, index: I, definition: T) {
        self.entries[index.position()].1 = Arc::new(definition);
    }

    pub fn retire(&mut self, index: I) {
        self.entries[index.position()] = (false, Arc::default());
        self.spell_checker.take();
    }

    pub fn with_declared<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        for name in names {
            self.declare(name);
        }
        self
    }

    pub fn find(&self, name: &str) -> Option<I> {
        self.names.get_index_of(name).filter(|&position| self.entries[position].0).map(I::new)
    }

    pub fn get(&self, index: I) -> Option<&T> {
        let (is_live, definition) = self.entries.get(index.position())?;
        is_live.then_some(definition)
    }

    /// Returns the name, which is empty for an index from an unrelated pack.
    pub fn name(&self, index: I) -> &str {
        self.names.get_index(index.position()).map_or("", |name| name)
    }

    /// Counts all indices, live or not.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Iterates over the live entries.
    pub fn iter(&self) -> impl Iterator<Item = (I, &str, &T)> {
        let entries =
            self.names.iter().zip(&self.entries).enumerate().filter(|(_, (_, (live, _)))| *live);
        entries.map(|(at, (name, (_, definition)))| (I::new(at), name.as_str(), &**definition))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(_, name, _)| name)
    }

    /// Returns the names that an unknown one may be a misspelling of.
    pub fn names_like(&self, name: &str) -> Vec<&str> {
        self.spell_checker.get_or_init(|| Arc::new(SpellChecker::new(self.names()))).shortlist(name)
    }

    /// Returns whether every index of `earlier` means the same here.
    pub fn extends(&self, earlier: &Self) -> bool {
        Arc::ptr_eq(&self.names, &earlier.names)
            || self.names.iter().take(earlier.len()).eq(earlier.names.iter())
    }
}

impl<I: Idx, T> Index<I> for Registry<I, T> {
    type Output = T;

    fn index(&self, index: I) -> &T {
        &self.entries[index.position()].1
    }
}

impl<I: Idx, T: Clone> IndexMut<I> for Registry<I, T> {
    fn index_mut(&mut self, index: I) -> &mut T {
        Arc::make_mut(&mut self.entries[index.position()].1)
    }
}
