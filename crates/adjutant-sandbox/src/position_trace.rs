//! The trace's lines about where actors are.

use adjutant_core::model::Location;
use adjutant_core::runtime::{ActorId, Tick};
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::WorldView;

/// Remembers where each actor was last reported to be.
#[derive(Debug, Default)]
pub struct PositionTrace {
    reported: FxHashMap<ActorId, Location>,
}

impl PositionTrace {
    /// Returns a line for each actor that has appeared or moved since the last call.
    pub fn lines(&mut self, view: &dyn WorldView, tick: Tick) -> Vec<String> {
        let (runtime, world) = (view.runtime(), view.host());
        let is_on_map = |&actor: &ActorId| {
            let is_held = world.stack(actor).is_some_and(|stack| stack.holder.is_some());
            runtime.group_kind(actor).is_none() && !is_held
        };
        let places =
            runtime.actors().filter(is_on_map).filter_map(|it| Some((it, world.position(it)?)));
        let places: Vec<(ActorId, Location)> = places.collect();
        let moved = places.iter().filter(|(actor, at)| self.reported.get(actor) != Some(at));
        let line = |&(actor, at): &(ActorId, Location)| json!({"tick": tick, "event": "moved", "actor": view.name(actor), "x": at.x, "y": at.y});
        let lines = moved.map(|it| line(it).to_string()).collect();
        self.reported.clear();
        self.reported.extend(places);
        lines
    }
}
