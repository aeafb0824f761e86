//! Clears the site of an object that is to be transformed: digs it out, or makes way for a wall.

use adjutant_core::colony::ColonyHost;
use adjutant_core::model::{GROUND, Location};
use adjutant_core::runtime::{ActionContext, ActorId, Pack, Status, Tick};
use adjutant_nav::{Tile, center_of};
use serde::Serialize;

use super::bodies::Role;
use super::world::World;

/// How long a builder waits for others to get out of the way, before it turns to other work.
const MAX_WAIT_SECONDS: f64 = 5.0;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Clearing {
    object: ActorId,
    will_block: bool,
    deadline: Tick,
    /// The object's state before it was cleared.
    undo: Option<UndoState>,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct UndoState {
    role: Role,
    /// The tile's map symbol, if it was dug out.
    symbol: Option<char>,
}

impl Clearing {
    pub fn new(object: ActorId, will_block: bool, cx: &ActionContext<'_>) -> Self {
        let deadline = cx.now() + cx.pack().ticks(MAX_WAIT_SECONDS);
        Self { object, will_block, deadline, undo: None }
    }
}

impl World {
    /// Runs one tick of a clearing, while its unit stands still. Returns `None` if it fails.
    pub(super) fn update_clearing(
        &mut self,
        clearing: &mut Clearing,
        cx: &ActionContext<'_>,
    ) -> Option<Status> {
        let (object, unit) = (clearing.object, cx.unit());
        let (site, here) = (self.tile(object)?, self.tile(unit)?);
        if clearing.will_block {
            let enclosure = self.enclosure(object);
            let is_inside = enclosure.covered.contains(&unit) || enclosure.shut_in.contains(&unit);
            let must_stay_out = |&actor: &ActorId| {
                self.kind_def(actor).is_some_and(|it| it.is_worker || it.is_blueprint)
            };
            let is_held_up = enclosure.covered.iter().any(|&actor| self.is_unit(actor))
                || enclosure.shut_in.iter().any(must_stay_out);
            if is_inside || is_held_up {
                (cx.now() < clearing.deadline).then_some(())?;
                // Two builders that stand on each other's sites would otherwise deadlock.
                let spot = if is_inside {
                    Some(self.spot_outside(object, cx.pack())?)
                } else {
                    self.way_out(object).filter(|_| self.is_wall_site(here, cx.pack()))
                };
                if let Some(spot) = spot {
                    self.navigator.begin_walk(cx, spot);
                }
                return Some(Status::Running);
            }
            // Items on the site would be walled in.
            for item in enclosure.covered {
                self.bodies.set_position(item, Some(center_of(here)));
                self.navigator.relocate(item, center_of(here));
            }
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

    /// Returns a tile next to a site that its wall will not enclose, preferably not another site.
    fn spot_outside(&self, site: ActorId, pack: &Pack) -> Option<Location> {
        let sides = self.outer_sides(self.area(site)?);
        sides.min_by_key(|&side| self.is_wall_site(side, pack)).map(center_of)
    }

    fn is_wall_site(&self, tile: Tile, pack: &Pack) -> bool {
        self.on_tile(tile).filter_map(|(_, body)| body.kind).any(|it| pack.will_block(it))
    }
}
