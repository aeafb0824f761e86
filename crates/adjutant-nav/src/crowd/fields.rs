//! The distance fields that were used last. Whether one is kept never changes a result.

use crate::terrain::Passage;
use crate::{DistanceField, Tile};

/// A field of the largest map takes over 100 MB.
const MAX_FIELDS: usize = 4;

#[derive(Debug, Default)]
pub struct FieldCache {
    /// The one that was used last comes first.
    entries: Vec<Entry>,
    /// How many tiles the fields that are no longer kept had reached.
    dropped_tiles: usize,
}

#[derive(Debug, Default)]
struct Entry {
    /// The passage's size and revision.
    passage: (u8, u64),
    sources: Vec<Tile>,
    field: DistanceField,
}

impl FieldCache {
    /// Returns a field from `sources`, which spreads further on demand.
    pub fn get(&mut self, passage: &Passage, sources: &[Tile]) -> &mut DistanceField {
        let stamp = (passage.size(), passage.revision());
        let known = self.entries.iter().position(|it| it.passage == stamp && it.sources == sources);
        if known.is_none() && self.entries.len() < MAX_FIELDS {
            self.entries.push(Entry::default());
        }
        let position = known.unwrap_or(self.entries.len() - 1);
        self.entries[..=position].rotate_right(1);
        let entry = &mut self.entries[0];
        if known.is_none() {
            self.dropped_tiles += entry.field.tiles_marked();
            entry.passage = stamp;
            sources.clone_into(&mut entry.sources);
            entry.field.start(passage.grid(), sources.iter().copied());
        }
        &mut entry.field
    }

    /// Returns how many tiles all floods have reached so far.
    pub fn tiles_flooded(&self) -> usize {
        self.dropped_tiles + self.entries.iter().map(|it| it.field.tiles_marked()).sum::<usize>()
    }
}
