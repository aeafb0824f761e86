//! Picking a place on the map for a field.

use crate::model::{ActorName, Location};

/// A field of the inspector that waits for a place on the map.
#[derive(Clone, PartialEq)]
pub struct Pick {
    pub field: egui::Id,
    /// The field takes an area, which a drag gives.
    pub takes_area: bool,
    pub answer: Option<Picked>,
}

#[derive(Clone, PartialEq)]
pub struct Picked {
    pub at: Location,
    /// The opposite corner of an area.
    pub to: Option<Location>,
    /// Who was clicked.
    pub actor: Option<ActorName>,
}
