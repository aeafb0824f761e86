//! Clears the site of an object that is to be transformed: digs it out, or makes way for a wall.

use adjutant_core::model::GROUND;
use adjutant_core::runtime::{ActionContext, ActorId, Status, Tick};
use adjutant_nav::{Builder, Tile, wait_for_room};
use serde::{Deserialize, Serialize};

use super::bodies::Role;
use super::host::WorldHost;

/// It is saved in this form, so the names of its fields stay.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Clearing {
    object: ActorId,
    will_block: bool,
    started: Tick,
    /// The object's state before it was cleared.
    undo: Option<UndoState>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct UndoState {
    role: Role,
    /// The tile's map symbol, if it was dug out.
    symbol: Option<char>,
}

impl Clearing {
    pub fn new(object: ActorId, will_block: bool, cx: &ActionContext<'_>) -> Self {
        Self { object, will_block, started: cx.now(), undo: None }
    }
}

impl WorldHost {
    /// Runs one tick of a clearing. Returns `None` if it fails.
    pub(super) fn update_clearing(
        &mut self,
        clearing: &mut Clearing,
        cx: &mut ActionContext<'_>,
    ) -> Option<Status> {
        let (object, site) = (clearing.object, self.tile(clearing.object)?);
        // Only the navigator can have the builder step aside.
        if clearing.will_block
            && !self.delegation.game_moves
            && wait_for_room(self, cx, object, clearing.started)? == Status::Running
        {
            return Some(Status::Running);
        }
        let body = self.bodies.get_mut(object)?;
        let role = std::mem::replace(&mut body.role, Role::Cleared);
        self.navigator.remove(object);
        let is_dug = role == Role::TileProxy || self.terrain().is_wall(site);
        let symbol = is_dug.then(|| self.terrain().symbol(site));
        if is_dug {
            self.navigator.terrain_mut().set_symbol(site, GROUND);
        }
        clearing.undo = Some(UndoState { role, symbol });
        Some(Status::Succeeded)
    }

    /// Restores a cleared object after its action has failed.
    pub(super) fn undo_clearing(&mut self, clearing: Clearing) -> Option<()> {
        let (object, UndoState { role, symbol }) = (clearing.object, clearing.undo?);
        let site = self.tile(object)?;
        self.bodies.get_mut(object)?.role = role;
        self.apply_kind(object);
        symbol.map(|symbol| self.navigator.terrain_mut().set_symbol(site, symbol))
    }
}

impl Builder for WorldHost {
    fn is_wall_site(&self, tile: Tile, cx: &ActionContext<'_>) -> bool {
        self.on_tile(tile).filter_map(|(_, body)| body.kind).any(|it| cx.pack().will_block(it))
    }
}
