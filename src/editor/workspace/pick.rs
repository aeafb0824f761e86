//! Picking a place on the map for a field.

use crate::model::{ActorName, Location};

/// A field of the inspector that waits for a place on the map.
#[derive(Clone, PartialEq)]
pub struct Pick {
    pub field: egui::Id,
    /// Whether the field takes an area, which the user drags out.
    pub takes_area: bool,
    pub answer: Option<Picked>,
}

#[derive(Clone, PartialEq)]
pub struct Picked {
    pub at: Location,
    /// The opposite corner of an area.
    pub to: Option<Location>,
    /// The actor that was clicked.
    pub actor: Option<ActorName>,
}
