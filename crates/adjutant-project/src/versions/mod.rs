//! Several versions of a project: what differs between two, and merging the edits of two branches.
//!
//! Both come from one walk over the values of a file, in `combine`. It asks which side to take
//! wherever it cannot tell. A merge has a common base, so it asks only about true conflicts. A
//! comparison asks about every difference, and reverts one by taking the old side for it.

mod changes;
mod combine;
mod conflict;
pub mod git;
mod merge;
mod names;
mod nodes;
mod order;
mod pairing;
mod rules;
mod terrain;
#[cfg(test)]
mod tests;
mod wording;

pub use changes::{Change, ChangeKind, changes, changes_in, revert};
pub use conflict::{Conflict, ConflictChoice, our_side};
pub use merge::{MergedFile, UNREADABLE_CONFLICT, merge_by_lines, merge_file};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// In a comparison, this is the old version.
    Ours,
    Theirs,
}

impl Side {
    fn other(self) -> Self {
        if self == Self::Ours { Self::Theirs } else { Self::Ours }
    }
}

/// One thing as the common ancestor and two branches have it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Versions<U> {
        let Self { base, ours, theirs } = self;
        Versions { base: convert(base), ours: convert(ours), theirs: convert(theirs) }
    }

    pub fn as_ref(&self) -> Versions<&T> {
        Versions { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    fn zip<U>(self, other: Versions<U>) -> Versions<(T, U)> {
        let Self { base, ours, theirs } = self;
        Versions {
            base: (base, other.base),
            ours: (ours, other.ours),
            theirs: (theirs, other.theirs),
        }
    }

    fn get(self, side: Side) -> T {
        if side == Side::Ours { self.ours } else { self.theirs }
    }
}

impl<T> Versions<Option<T>> {
    fn transpose(self) -> Option<Versions<T>> {
        Some(Versions { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}
