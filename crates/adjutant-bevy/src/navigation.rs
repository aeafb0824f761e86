//! Movement on a map, by the library's navigator.

use adjutant_core::colony::Enclosure;
use adjutant_core::runtime::program::KindDef;
use adjutant_core::{ActionContext, ActorId, Host, Location, Runtime, Status, Tick};
use adjutant_nav::{Area, Builder, Navigator, NavigatorHost, Tile, tile_of, wait_for_room};

use super::Actor;
use super::host::WorldHost;

impl NavigatorHost for WorldHost<'_> {
    fn navigator_mut(&mut self) -> &mut Navigator {
        self.state.to_mut().navigator.get_or_insert_default()
    }

    fn move_actor(&mut self, actor: ActorId, to: Location, facing: Option<Location>) {
        self.set_position(actor, to);
        if let Some(direction) = facing {
            self.face(actor, direction);
        }
    }
}

impl Builder for WorldHost<'_> {
    fn is_wall_site(&self, tile: Tile, cx: &ActionContext<'_>) -> bool {
        let kinds = self
            .actors_in(Area::from_corners(tile, tile))
            .into_iter()
            .filter_map(|it| cx.kind_def(it));
        kinds.flat_map(|kind| &kind.becomes).any(|&(product, _)| cx.pack().kinds[product].blocks)
    }
}

impl WorldHost<'_> {
    pub(super) fn navigator(&self) -> Option<&Navigator> {
        self.state.navigator.as_ref()
    }

    /// Returns a body's position at full precision, if its `Transform` still holds that rounded.
    /// So trees measure the same distances as they do in the sandbox.
    pub(super) fn refine(&self, actor: ActorId, stored: Location) -> Location {
        let ground = self.ground();
        let exact = self.navigator().and_then(|it| it.exact_position(actor));
        let exact = exact.map(|at| Location { z: stored.z, ..at });
        exact.filter(|&at| ground.location(ground.translation(at)) == stored).unwrap_or(stored)
    }

    /// Tells the navigator where buildings stand, since the game can add, move or disable any.
    pub(super) fn sync_buildings(&mut self, runtime: &Runtime) {
        if self.navigator().is_none() {
            return;
        }
        let pack = runtime.pack();
        for actor in runtime.actors() {
            let Some(kind) = runtime.kind_of(actor) else { continue };
            let takes_room =
                pack.kinds[kind].blocks || pack.kinds[kind].footprint != Default::default();
            match takes_room.then(|| self.position(actor)).flatten() {
                Some(at) => self.navigator_mut().place(pack, actor, kind, at),
                None => self.navigator_mut().remove(actor),
            }
        }
    }

    /// Runs one tick of making way for what an object becomes. Returns `None` if that fails.
    pub(super) fn clear_site(
        &mut self,
        cx: &mut ActionContext<'_>,
        object: ActorId,
        will_block: bool,
        started: Tick,
    ) -> Option<Status> {
        // Open ground has nothing to dig out, and shuts nobody in.
        let Some(at) = self.position(object).filter(|_| self.navigator().is_some()) else {
            return Some(Status::Succeeded);
        };
        if will_block && wait_for_room(self, cx, object, started)? == Status::Running {
            return Some(Status::Running);
        }
        self.navigator_mut().remove(object);
        self.navigator_mut().set_wall(tile_of(at), false);
        self.cleared = Some(object);
        Some(Status::Succeeded)
    }

    /// Returns where a new actor goes: on the nearest tile that has room for it, if there is one.
    pub(super) fn room_for(&self, kind: &KindDef, at: Location) -> Option<Location> {
        let is_solid = kind.blocks || kind.default_command.is_some();
        let gives_way = |&other: &ActorId| {
            self.stack(other).is_some()
                || self.cleared == Some(other)
                || (!is_solid && self.is_unit(other))
        };
        let is_free = |tile: Tile| {
            kind.stack_limit.is_some()
                || self.actors_in(Area::from_corners(tile, tile)).iter().all(gives_way)
        };
        Some(Location { z: at.z, ..self.navigator()?.room_near(at, kind.footprint, is_free)? })
    }

    pub(super) fn enclosure_of(&self, site: ActorId) -> Option<Enclosure> {
        let navigator = self.navigator()?;
        let area = navigator.area_of(site, self.position(site)?);
        let covered = self.actors_in(area).into_iter().filter(|&it| it != site).collect();
        let pocket = navigator.terrain().enclosed_by(area);
        let is_inside =
            |&id: &ActorId| self.position(id).is_some_and(|at| pocket.contains(&tile_of(at)));
        let mut shut_in = Vec::new();
        if !pocket.is_empty() {
            shut_in.extend(self.roster().ids().filter(is_inside));
            shut_in.sort_unstable();
        }
        Some(Enclosure::new(covered, shut_in))
    }

    /// Returns the actors that stand in an area, in order, without the items that they hold.
    pub(super) fn actors_in(&self, area: Area) -> Vec<ActorId> {
        let ([first, last], mut found) = (area.corners().map(Tile::center), Vec::new());
        if !self.find_actors((first + last) * 0.5, first.distance(last) / 2.0 + 1.0, &mut found) {
            found.extend(self.roster().ids());
        }
        found.retain(|&actor| {
            self.stack(actor).is_none_or(|stack| stack.holder.is_none())
                && self.position(actor).is_some_and(|at| area.contains(tile_of(at)))
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    pub(super) fn is_unit(&self, actor: ActorId) -> bool {
        let kind = self.get::<Actor>(actor).and_then(|it| self.pack.kind(it.kind()?));
        kind.is_some_and(|kind| self.pack.kinds[kind].default_command.is_some())
    }
}
