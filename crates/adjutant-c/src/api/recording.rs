//! Recording, and attaching the editor

use std::time::Duration;

use super::{AdjResult, AdjWorld};
use crate::error::{Error, guard};
use crate::ffi::{List, Out, Text};
use crate::session::{WORLDS, change, read};

/// Records the game to a file from now on, for the editor to open. Each tick is written as it ends,
/// so the file survives a crash. It replaces an earlier recording, but no other file.
#[unsafe(no_mangle)]
pub extern "C" fn adj_record(world: AdjWorld, path: Text) -> AdjResult {
    change(world, |world| Ok(world.runtime.record(path.get()?)?))
}

/// Keeps the last seconds of the game in memory, or as many of them as fit in `megabytes`.
#[unsafe(no_mangle)]
pub extern "C" fn adj_record_last(world: AdjWorld, seconds: f64, megabytes: u32) -> AdjResult {
    change(world, |world| {
        let length = Duration::try_from_secs_f64(seconds)
            .map_err(|_| Error::argument(format!("{seconds} is no length of time")))?;
        world.runtime.record_last(length, (megabytes as usize).saturating_mul(1_000_000));
        Ok(())
    })
}

/// Returns the last seconds that have been kept, as the bytes of a file. Before a tick there are none.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_recording(world: AdjWorld, out: Out<'_, List<u8>>) -> AdjResult {
    WORLDS.salvage(world.id, out, |it, arena| {
        Ok(arena.list(it.world.runtime.recording().unwrap_or_default()))
    })
}

/// Stops recording and listening. It fails if the file was cut short, as by a full disk.
#[unsafe(no_mangle)]
pub extern "C" fn adj_stop_recording(world: AdjWorld) -> AdjResult {
    change(world, |world| Ok(world.runtime.stop_recording()?))
}

/// Goes on with the recording and the listening of the world that this one replaces, as when a
/// saved game is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn adj_take_over_recording(world: AdjWorld, replaced: AdjWorld) -> AdjResult {
    guard(|| {
        // One world is locked at a time, so the recording waits in a runtime of its own.
        let pack = WORLDS.with(world.id, |it| Ok(it.world.runtime.pack().clone()))?;
        let mut carrier = adjutant_core::Runtime::new(pack, 0);
        WORLDS.with(replaced.id, |it| {
            carrier.take_over_recording(&mut it.world.runtime);
            Ok(())
        })?;
        WORLDS.with(world.id, |it| {
            it.world.runtime.take_over_recording(&mut carrier);
            Ok(())
        })
    })
}

/// Lets this user's editor attach, under a name that it shows in its list of games. It listens on
/// loopback only, and keeps the last minute. WebAssembly cannot listen.
#[unsafe(no_mangle)]
pub extern "C" fn adj_listen(world: AdjWorld, name: Text) -> AdjResult {
    change(world, |world| listen(world, name.get()?))
}

/// Returns whether an attached editor has paused the game. Ticks then do nothing, and the game
/// should hold its own simulation too.
#[unsafe(no_mangle)]
pub extern "C" fn adj_is_paused(world: AdjWorld, out: Out<'_, bool>) -> AdjResult {
    read(world, out, |world, _| Ok(world.runtime.is_paused()))
}

#[cfg(feature = "link")]
fn listen(world: &mut adjutant_world::World, name: &str) -> crate::error::Result<()> {
    Ok(world.runtime.listen(name)?)
}

#[cfg(not(feature = "link"))]
fn listen(_: &mut adjutant_world::World, _: &str) -> crate::error::Result<()> {
    Err(Error::new(AdjResult::Io, "this build of the library has no link to the editor"))
}
