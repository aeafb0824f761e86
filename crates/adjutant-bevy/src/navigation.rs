//! Movement on a map, by the library's navigator.

use adjutant_core::{ActorId, Host, Location, Runtime};
use adjutant_nav::{Navigator, NavigatorHost, tile_of};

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
        let pack = runtime.pack();
        for actor in runtime.actors().take(if self.navigator().is_some() { usize::MAX } else { 0 })
        {
            let Some(kind) = runtime.kind_of(actor) else { continue };
            let takes_room =
                pack.kinds[kind].blocks || pack.kinds[kind].footprint != Default::default();
            match takes_room.then(|| self.position(actor)).flatten() {
                Some(at) => self.navigator_mut().place(pack, actor, kind, at),
                None => self.navigator_mut().remove(actor),
            }
        }
    }

    /// Frees the place of an object that is about to be replaced, and digs out its tile.
    pub(super) fn clear_site(&mut self, object: ActorId) {
        if let Some(at) = self.position(object).filter(|_| self.navigator().is_some()) {
            self.navigator_mut().remove(object);
            self.navigator_mut().set_wall(tile_of(at), false);
        }
    }
}
