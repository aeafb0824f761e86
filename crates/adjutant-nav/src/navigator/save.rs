//! Saving and restoring a navigator. The saved types are the file format, so their names stay.

use std::collections::BTreeMap;
use std::sync::Arc;

use adjutant_core::model::{Extent, Map, limits};
use adjutant_core::runtime::OrderedMap;
use adjutant_core::runtime::hash::hash_of;
use adjutant_core::runtime::save::{SavedForm, YAxis, btree_map_of, read_state, write_state};
use adjutant_core::runtime::validate::{InvalidState, ensure, ensure_no_overflow};
use adjutant_core::{
    ActionHandle, ActorId, Goal, Location, RestoreError, saved_enums, saved_structs,
};
use serde::{Deserialize, Serialize, Serializer};

use super::{Motions, Navigator, Site};
use crate::Tile;
use crate::crowd::save_format::SavedCrowd;
use crate::flee::FleeState;
use crate::motion::{Motion, Walk};
use crate::terrain::Blocker;

const SAVE_KIND: &str = "navigator";

/// All but the map as it was at the start.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedState {
    changed: BTreeMap<Tile, (char, u8)>,
    /// How often a tile has been blocked, opened, and changed for bodies.
    counts: [u64; 3],
    sites: OrderedMap<ActorId, SavedSite>,
    motions: BTreeMap<ActionHandle, SavedMotion>,
    latest: OrderedMap<ActorId, ActionHandle>,
    crowd: SavedCrowd,
}

saved_structs! {
    SavedSite for Site {
        extent: Extent = extent,
        blocker: Option<SavedBlocker> = blocker,
        has_body: bool = has_body,
    }
    SavedWalk for Walk {
        goal: Goal = goal,
        within: f64 = within,
        planned_for: Option<Tile> = planned_for,
        route: Vec<Tile> = route,
        rest_length: f64 = rest_length,
        checked_at: u64 = checked_at,
        partial_since: Option<u64> = partial_since,
    }
    SavedFlight for FleeState {
        from: Goal = from,
        distance: f64 = distance,
        route: Vec<Tile> = route,
        planned_for: Option<(Tile, u64)> = planned_for,
    }
}

saved_enums! {
    SavedBlocker for Blocker {
        Building = Building,
        Unit = Unit,
    }
    SavedMotion for Motion {
        Walk(walk: SavedWalk) = Walk,
        Follow(walk: SavedWalk) = Follow,
        Flee(flight: SavedFlight) = Flee,
        Dash { direction: Location = direction, left: f64 = left, speed: f64 = speed } = Dash,
    }
}

impl SavedForm<Self> for Tile {
    fn save(live: &Self) -> Self {
        *live
    }

    fn restore(self, _: YAxis) -> Self {
        self
    }
}

impl Navigator {
    /// Returns the whole state as text, including the map. Save the runtime at the same moment.
    pub fn save(&self) -> String {
        write_state(SAVE_KIND, &(self.terrain.map(), self.saved_state()))
    }

    /// Restores what [`Self::save`] returned. Every move continues exactly as it would have.
    pub fn restore(saved: &str) -> Result<Self, RestoreError> {
        let (map, saved): (Arc<Map>, SavedState) = read_state(SAVE_KIND, saved)?;
        saved.validate().map_err(InvalidState::into_error)?;
        let mut navigator = Self::from_map(map);
        for (tile, (symbol, cost)) in saved.changed {
            navigator.terrain.set_ground(tile, symbol, cost);
        }
        for (actor, site) in saved.sites {
            navigator.set_site(actor, Some(site.restore(YAxis::Down)));
        }
        navigator.terrain.set_counts(saved.counts);
        let motions =
            saved.motions.into_iter().map(|(handle, it)| (handle, it.restore(YAxis::Down)));
        navigator.motions = Motions::from_parts(btree_map_of(motions), saved.latest);
        navigator.crowd = saved.crowd.restore(YAxis::Down);
        Ok(navigator)
    }

    /// Returns a hash of all that has changed since the map was loaded, for peers to compare.
    pub fn state_hash(&self) -> u64 {
        hash_of(&self.saved_state())
    }

    #[doc(hidden)]
    pub fn serialize_state<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.saved_state().serialize(serializer)
    }

    fn saved_state(&self) -> SavedState {
        SavedState {
            changed: self.terrain.changed().clone(),
            counts: self.terrain.counts(),
            sites: SavedForm::save(&self.sites),
            motions: btree_map_of(
                self.motions.all().map(|(handle, it)| (handle, SavedForm::save(it))),
            ),
            latest: self.motions.latest_handles(),
            crowd: SavedForm::save(&self.crowd),
        }
    }
}

impl SavedState {
    fn validate(&self) -> Result<(), InvalidState> {
        ensure_no_overflow(&self.counts)?;
        let fits = |site: &SavedSite| {
            site.extent.footprint.0.max(site.extent.footprint.1) <= limits::FOOTPRINT_SIDE
        };
        ensure(self.sites.values().all(fits), "a footprint is too large")?;
        self.crowd.validate()
    }
}
