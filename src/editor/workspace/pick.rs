//! Picking a place on the map for a field.

use adjutant_core::model::{ActorName, Location};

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
