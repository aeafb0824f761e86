//! The moves in progress, by unit and by action.

use std::collections::BTreeMap;

use adjutant_core::runtime::{ActorMap, OrderedMap};
use adjutant_core::{ActionHandle, ActorId};

use crate::motion::Motion;

#[derive(Clone, Debug, Default)]
pub struct Motions {
    /// The latest move of each unit. If a unit with a body has several, this one moves it.
    latest: ActorMap<(ActionHandle, Motion)>,
    /// The other moves. Units seldom have any.
    earlier: BTreeMap<ActionHandle, Motion>,
}

impl Motions {
    pub fn from_parts(
        mut all: BTreeMap<ActionHandle, Motion>,
        latest: OrderedMap<ActorId, ActionHandle>,
    ) -> Self {
        let latest = latest.into_iter();
        let latest = latest.filter_map(|(unit, handle)| Some((unit, all.remove_entry(&handle)?)));
        Self { latest: OrderedMap::from_iter(latest).into(), earlier: all }
    }

    pub fn all(&self) -> impl Iterator<Item = (ActionHandle, &Motion)> {
        let latest = self.latest.values().map(|(handle, motion)| (*handle, motion));
        latest.chain(self.earlier.iter().map(|(&handle, motion)| (handle, motion)))
    }

    pub fn latest_handles(&self) -> OrderedMap<ActorId, ActionHandle> {
        self.latest.iter().map(|(&unit, &(handle, _))| (unit, handle)).collect()
    }

    #[inline]
    pub fn latest(&self, unit: ActorId) -> Option<&(ActionHandle, Motion)> {
        self.latest.get(&unit)
    }

    #[inline]
    pub fn get_mut(&mut self, unit: ActorId, handle: ActionHandle) -> Option<&mut Motion> {
        match self.latest.get_mut(&unit) {
            Some((latest, motion)) if *latest == handle => Some(motion),
            _ => self.earlier.get_mut(&handle),
        }
    }

    /// Makes the move its unit's latest. It replaces one with the same handle.
    pub fn insert(&mut self, unit: ActorId, handle: ActionHandle, motion: Motion) {
        self.earlier.remove(&handle);
        match self.latest.get_mut(&unit) {
            Some((latest, restarted)) if *latest == handle => *restarted = motion,
            Some(latest) => self.earlier.extend([std::mem::replace(latest, (handle, motion))]),
            None => _ = self.latest.insert(unit, (handle, motion)),
        }
    }

    /// Returns whether the move is its unit's latest, which it becomes if the unit has none.
    #[inline]
    pub fn take_lead(&mut self, unit: ActorId, handle: ActionHandle) -> bool {
        if !self.latest.contains_key(&unit)
            && let Some(entry) = self.earlier.remove_entry(&handle)
        {
            self.latest.insert(unit, entry);
        }
        self.is_latest(unit, handle)
    }

    /// Returns whether the move was its unit's latest.
    pub fn remove(&mut self, unit: ActorId, handle: ActionHandle) -> bool {
        self.earlier.remove(&handle);
        self.is_latest(unit, handle) && self.latest.swap_remove(&unit).is_some()
    }

    fn is_latest(&self, unit: ActorId, handle: ActionHandle) -> bool {
        self.latest(unit).is_some_and(|(latest, _)| *latest == handle)
    }
}

#[cfg(test)]
mod tests {
    use adjutant_core::Location;

    use super::*;

    #[test]
    fn a_restarted_move_replaces_itself_among_overlapping_moves() {
        let mut motions = Motions::default();
        for (handle, left) in [(1, 1.0), (1, 2.0), (2, 3.0), (1, 4.0)] {
            let dash = Motion::Dash { direction: Location::new(1.0, 0.0), left, speed: 1.0 };
            motions.insert(ActorId(0), ActionHandle(handle), dash);
        }
        let left = Vec::from_iter(motions.all().filter_map(|(handle, motion)| match motion {
            Motion::Dash { left, .. } => Some((handle.0, *left)),
            _ => None,
        }));
        assert_eq!(left, [(1, 4.0), (2, 3.0)]);
    }
}
