//! Picking a place on the map for a field.

use adjutant_core::model::{ActorName, AssetKind, Location};

use super::Workspace;

/// A field of the inspector that waits for a place on the map.
#[derive(Clone, PartialEq)]
pub struct MapPick {
    pub field: egui::Id,
    /// Whether the field takes an area, which the user drags out.
    pub takes_area: bool,
    pub result: Option<PickedPlace>,
}

#[derive(Clone, PartialEq)]
pub struct PickedPlace {
    pub at: Location,
    /// The opposite corner of an area.
    pub to: Option<Location>,
    /// The actor that was clicked.
    pub actor: Option<ActorName>,
}

impl Workspace {
    /// A pick needs the map in Edit. One for a tree or the like puts the map back when it ends.
    pub fn set_pick(&mut self, pick: Option<MapPick>) {
        if pick.is_some() && pick != self.focus.pick {
            let is_for_scene = self
                .focus
                .asset()
                .is_some_and(|it| matches!(it.kind, AssetKind::Map | AssetKind::Scenario));
            if self.focus.pick.is_none() {
                self.focus.plays_after_pick = !self.focus.is_editing_scene && !is_for_scene;
            }
            self.edit_scene();
        } else if pick.is_none() && self.focus.pick.is_some() && self.focus.plays_after_pick {
            self.focus.is_editing_scene = false;
        }
        self.focus.pick = pick;
    }
}
