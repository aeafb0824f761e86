//! A map from actors that needs no hashing for small ids, since a tape is read for every answer.

use rustc_hash::FxHashMap;

use crate::runtime::ActorId;

/// Most games count their actors up from zero.
const DIRECT_IDS: u64 = 1 << 20;
const VACANT: u32 = u32::MAX;

#[derive(Default)]
pub struct ActorTable<T> {
    direct: Vec<u32>,
    hashed: FxHashMap<ActorId, u32>,
    ids: Vec<ActorId>,
    values: Vec<T>,
}

impl<T: Default> ActorTable<T> {
    #[inline]
    pub fn get_mut(&mut self, actor: ActorId) -> Option<&mut T> {
        let slot = self.slot(actor)?;
        self.values.get_mut(slot)
    }

    pub fn entry(&mut self, actor: ActorId) -> &mut T {
        let slot = self.slot(actor).unwrap_or(self.values.len());
        if slot == self.values.len() {
            self.set_slot(actor, slot as u32);
            self.ids.push(actor);
            self.values.push(T::default());
        }
        &mut self.values[slot]
    }

    pub fn remove(&mut self, actor: ActorId) -> Option<T> {
        let slot = self.slot(actor)?;
        self.set_slot(*self.ids.last()?, slot as u32);
        self.set_slot(actor, VACANT);
        self.ids.swap_remove(slot);
        Some(self.values.swap_remove(slot))
    }

    #[inline]
    fn slot(&self, actor: ActorId) -> Option<usize> {
        let slot = match actor.0 {
            id @ ..DIRECT_IDS => self.direct.get(id as usize),
            _ => self.hashed.get(&actor),
        };
        slot.filter(|&&slot| slot != VACANT).map(|&slot| slot as usize)
    }

    fn set_slot(&mut self, actor: ActorId, slot: u32) {
        if actor.0 < DIRECT_IDS {
            self.direct.resize(self.direct.len().max(actor.0 as usize + 1), VACANT);
            self.direct[actor.0 as usize] = slot;
        } else if slot == VACANT {
            self.hashed.remove(&actor);
        } else {
            self.hashed.insert(actor, slot);
        }
    }
}
