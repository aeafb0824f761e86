//! A map by actor that seldom has to hash.

use std::ops::{Deref, Index, IndexMut};

use serde::{Serialize, Serializer};

use super::{ActorId, OrderedMap};

/// A small table would be built again at nearly every insertion.
const MIN_SLOTS: usize = 16;

/// An [`OrderedMap`] with a direct-mapped table in front. Games count their ids up, or take them
/// from a pool, so the low bits of an id nearly always lead straight to its entry.
#[derive(Clone, Debug)]
pub struct ActorMap<V> {
    entries: OrderedMap<ActorId, V>,
    table: Table,
}

#[derive(Clone, Debug, Default)]
struct Table {
    /// Its length is zero or a power of two.
    slots: Vec<Slot>,
    /// Whether an id has found no slot, so that one that is not here must be hashed after all.
    has_overflowed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    /// The bits of the id that do not choose the slot.
    high_bits: u32,
    position: u32,
}

impl Slot {
    const VACANT: Self = Self { high_bits: u32::MAX, position: u32::MAX };
}

impl Table {
    #[inline]
    fn split(&self, id: ActorId) -> (usize, u64) {
        let len = self.slots.len();
        (id.0 as usize & len.wrapping_sub(1), id.0.wrapping_shr(len.trailing_zeros()))
    }

    #[inline]
    fn get(&self, id: ActorId) -> Option<usize> {
        let (index, high_bits) = self.split(id);
        let slot = self.slots.get(index)?;
        (u64::from(slot.high_bits) == high_bits && slot.position != Slot::VACANT.position)
            .then_some(slot.position as usize)
    }

    fn set(&mut self, id: ActorId, position: usize) {
        let (index, high_bits) = self.split(id);
        let is_free = self.slots[index].position == Slot::VACANT.position || self.get(id).is_some();
        match u32::try_from(high_bits).ok().filter(|_| is_free) {
            Some(high_bits) => self.slots[index] = Slot { high_bits, position: position as u32 },
            None => self.has_overflowed = true,
        }
    }

    fn remove(&mut self, id: ActorId) {
        if self.get(id).is_some() {
            let (index, _) = self.split(id);
            self.slots[index] = Slot::VACANT;
        }
    }

    fn rebuild(&mut self, ids: &mut dyn ExactSizeIterator<Item = &ActorId>) {
        let len = (2 * ids.len()).next_power_of_two().max(self.slots.len()).max(MIN_SLOTS);
        self.slots.clear();
        self.slots.resize(len, Slot::VACANT);
        self.has_overflowed = false;
        ids.enumerate().for_each(|(position, &id)| self.set(id, position));
    }
}

#[allow(missing_docs, reason = "each does what it does in the map behind it")]
impl<V> ActorMap<V> {
    #[inline]
    pub fn get_index_of(&self, id: &ActorId) -> Option<usize> {
        match self.table.get(*id) {
            None if self.table.has_overflowed => self.look_up(*id),
            position => position,
        }
    }

    #[cold]
    #[inline(never)]
    fn look_up(&self, id: ActorId) -> Option<usize> {
        self.entries.get_index_of(&id)
    }

    #[inline]
    pub fn contains_key(&self, id: &ActorId) -> bool {
        self.get_index_of(id).is_some()
    }

    #[inline]
    pub fn get(&self, id: &ActorId) -> Option<&V> {
        Some(self.entries.get_index(self.get_index_of(id)?)?.1)
    }

    #[inline]
    pub fn get_mut(&mut self, id: &ActorId) -> Option<&mut V> {
        Some(self.entries.get_index_mut(self.get_index_of(id)?)?.1)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&ActorId, &mut V)> {
        self.entries.iter_mut()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.entries.values_mut()
    }

    /// Returns the entry's position.
    pub fn insert(&mut self, id: ActorId, value: V) -> usize {
        let (position, _) = self.entries.insert_full(id, value);
        if 2 * self.entries.len() > self.table.slots.len() {
            self.table.rebuild(&mut self.entries.keys());
        } else {
            self.table.set(id, position);
        }
        position
    }

    pub fn swap_remove(&mut self, id: &ActorId) -> Option<V> {
        let position = self.get_index_of(id)?;
        let (_, value) = self.entries.swap_remove_index(position)?;
        self.table.remove(*id);
        if let Some((&moved, _)) = self.entries.get_index(position) {
            self.table.set(moved, position);
        }
        Some(value)
    }

    pub fn retain(&mut self, keeps: impl FnMut(&ActorId, &mut V) -> bool) {
        self.entries.retain(keeps);
        self.table.rebuild(&mut self.entries.keys());
    }
}

impl<V> Default for ActorMap<V> {
    fn default() -> Self {
        Self { entries: OrderedMap::default(), table: Table::default() }
    }
}

impl<V> From<OrderedMap<ActorId, V>> for ActorMap<V> {
    fn from(entries: OrderedMap<ActorId, V>) -> Self {
        let mut table = Table::default();
        table.rebuild(&mut entries.keys());
        Self { entries, table }
    }
}

impl<V> Deref for ActorMap<V> {
    type Target = OrderedMap<ActorId, V>;

    fn deref(&self) -> &Self::Target {
        &self.entries
    }
}

impl<V> Index<usize> for ActorMap<V> {
    type Output = V;

    #[inline]
    fn index(&self, position: usize) -> &V {
        &self.entries[position]
    }
}

impl<V> IndexMut<usize> for ActorMap<V> {
    #[inline]
    fn index_mut(&mut self, position: usize) -> &mut V {
        &mut self.entries[position]
    }
}

impl<V> Index<&ActorId> for ActorMap<V> {
    type Output = V;

    fn index(&self, id: &ActorId) -> &V {
        self.get(id).expect("the actor is in the map")
    }
}

impl<V> IndexMut<&ActorId> for ActorMap<V> {
    fn index_mut(&mut self, id: &ActorId) -> &mut V {
        self.get_mut(id).expect("the actor is in the map")
    }
}

impl<V: Serialize> Serialize for ActorMap<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.entries.serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn id() -> impl Strategy<Value = ActorId> {
        let high = prop::sample::select(&[0, 0, 16, 64, 1 << 32, 1 << 60, u64::MAX << 5]);
        (0..24_u64, high).prop_map(|(low, high)| ActorId(low | high))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

        #[test]
        fn it_agrees_with_a_plain_map(changes in prop::collection::vec((0..9_u8, id()), 0..120)) {
            let (mut ours, mut plain) = (ActorMap::default(), OrderedMap::default());
            for &(change, id) in &changes {
                match change {
                    0 => {
                        ours.retain(|other, _| other.0 % 5 != id.0 % 5);
                        plain.retain(|other: &ActorId, _| other.0 % 5 != id.0 % 5);
                    }
                    1..4 => prop_assert_eq!(ours.swap_remove(&id), plain.swap_remove(&id)),
                    _ => prop_assert_eq!(ours.insert(id, change), plain.insert_full(id, change).0),
                }
                for (_, id) in &changes {
                    prop_assert_eq!(ours.get_index_of(id), plain.get_index_of(id));
                }
            }
        }
    }
}
