//! Worlds

use adjutant_core::{DriftEntries, Hauling, SupplyScheme};
use adjutant_world::{Ground, Movement, World, WorldOptions};

use super::{AdjPack, AdjResult, AdjTick};
use crate::error::{Error, guard};
use crate::ffi::{Checked, Out, Text, c_enum};
use crate::handles::write;
use crate::session::{Session, WORLDS, change, read};

/// Actors on a map, with their orders and their task board.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjWorld {
    /// Zero is no world.
    pub id: u32,
}

c_enum! {
    /// Who carries out moves.
    pub enum AdjMovement {
        /// Adjutant's navigator does, exactly as in the editor. The game reads the poses.
        Navigator,
        /// The game does. It gets each move as an action, and writes the poses.
        Game,
    }
}

c_enum! {
    /// How workers choose the material for a building site.
    pub enum AdjSupply {
        /// The project's setting decides.
        AsInPack,
        /// A worker chooses a site first, and looks for material afterwards.
        AtPickup,
        /// A worker weighs the whole trip, by way of each of several stacks.
        PerSource,
    }
}

c_enum! {
    /// Which loose items workers carry to a store.
    pub enum AdjHauling {
        /// The project's setting decides.
        AsInPack,
        /// They carry those that have been marked.
        WhenMarked,
        /// They carry all of them.
        Always,
    }
}

/// The settings of a new world. With neither a map nor a size, the ground has no tiles and no
/// edges, and the game must move the units.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjWorldOptions {
    /// The id of one of the pack's maps.
    pub map: Text,
    /// With no map, the number of columns of open tiles.
    pub width: u32,
    /// With no map, the number of rows of open tiles.
    pub height: u32,
    /// The seed of the random numbers.
    pub seed: u64,
    /// Who moves the units.
    pub movement: Checked<AdjMovement>,
    /// The supply scheme.
    pub supply: Checked<AdjSupply>,
    /// What is hauled.
    pub hauling: Checked<AdjHauling>,
}

/// Creates a world with no actors.
#[unsafe(no_mangle)]
pub extern "C" fn adj_world_new(
    pack: AdjPack,
    options: AdjWorldOptions,
    out: Out<'_, AdjWorld>,
) -> AdjResult {
    write(out, || {
        let mut own = WorldOptions::default();
        own.seed = options.seed;
        own.ground = match (options.map.get()?, options.width, options.height) {
            ("", 0, 0) => Ground::Unbounded,
            ("", width, height) => Ground::Open { width, height },
            (id, 0, 0) => Ground::Map(id.to_owned()),
            _ => return Err(Error::argument("give a map or a size, and not both")),
        };
        own.movement = match options.movement.get()? {
            AdjMovement::Navigator => Movement::Navigator,
            AdjMovement::Game => Movement::Game,
        };
        own.supply = match options.supply.get()? {
            AdjSupply::AsInPack => None,
            AdjSupply::AtPickup => Some(SupplyScheme::AtPickup),
            AdjSupply::PerSource => Some(SupplyScheme::PerSource),
        };
        own.hauling = match options.hauling.get()? {
            AdjHauling::AsInPack => None,
            AdjHauling::WhenMarked => Some(Hauling::WhenMarked),
            AdjHauling::Always => Some(Hauling::Always),
        };
        Session::open(World::new(pack.get()?, own)?)
    })
}

/// Restores a saved world. With the same pack, it goes on exactly as it would have. With a patched
/// one, it goes on as after a reload. Set the question handler again, and ask for the journal again.
#[unsafe(no_mangle)]
pub extern "C" fn adj_world_restore(
    pack: AdjPack,
    saved: Text,
    out: Out<'_, AdjWorld>,
) -> AdjResult {
    write(out, || Session::open(World::restore(saved.get()?, pack.get()?).map_err(Error::data)?))
}

/// Frees a world, and all that its calls have returned.
#[unsafe(no_mangle)]
pub extern "C" fn adj_world_free(world: AdjWorld) -> AdjResult {
    guard(|| WORLDS.remove(world.id))
}

/// Runs one tick. The events and the actions are then those of this tick and of the calls before it.
#[unsafe(no_mangle)]
pub extern "C" fn adj_tick(world: AdjWorld) -> AdjResult {
    guard(|| {
        WORLDS.with(world.id, |Session { world, events, actions }| {
            world.tick();
            events.clear();
            events.extend(world.drain_records());
            actions.clear();
            actions.extend(world.drain_actions());
            Ok(())
        })
    })
}

/// Returns the tick that will run next.
#[unsafe(no_mangle)]
pub extern "C" fn adj_now(world: AdjWorld, out: Out<'_, AdjTick>) -> AdjResult {
    read(world, out, |world, _| Ok(AdjTick(world.runtime.now().0)))
}

/// Returns a hash of the whole state. It is the one that `adjutant run` prints, on every system.
#[unsafe(no_mangle)]
pub extern "C" fn adj_state_hash(world: AdjWorld, out: Out<'_, u64>) -> AdjResult {
    read(world, out, |world, _| Ok(world.state_hash()))
}

/// Returns the whole state as text. Save just after a tick, since events are no part of it.
#[unsafe(no_mangle)]
pub extern "C" fn adj_save(world: AdjWorld, out: Out<'_, Text>) -> AdjResult {
    read(world, out, |world, arena| Ok(arena.text(&world.save())))
}

/// Switches to another version of the pack, while the world goes on.
#[unsafe(no_mangle)]
pub extern "C" fn adj_reload(world: AdjWorld, pack: AdjPack) -> AdjResult {
    guard(|| {
        let pack = pack.get()?;
        WORLDS.with(world.id, |session| {
            session.world.rebind(pack);
            Ok(())
        })
    })
}

/// Adds to the events every change of an attribute or a tag, and the choice of each smart order.
#[unsafe(no_mangle)]
pub extern "C" fn adj_keep_journal(world: AdjWorld) -> AdjResult {
    change(world, |world| {
        world.runtime.keep_journal(DriftEntries::Summed);
        Ok(())
    })
}
