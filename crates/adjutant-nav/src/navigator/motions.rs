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

    pub fn insert(&mut self, unit: ActorId, handle: ActionHandle, motion: Motion) {
        match self.latest.get_mut(&unit) {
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
