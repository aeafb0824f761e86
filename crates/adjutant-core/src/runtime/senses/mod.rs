//! The first part of [`Runtime::decide`], in which actors look and listen.

mod hearing;
mod memory;
mod sight;

pub use self::hearing::Noise;
pub use self::memory::Memory;
pub use self::sight::{Eye, Sighting, Visibility};
use super::world::World;
use super::{ActorId, EventKind, Host, Pack, Runtime, TreeEvent};
use crate::model::{Location, SenseChange};
use crate::recording::call::Call;

/// Actors look at least this often, and all in the same tick, so that none sees its foe first.
const LOOK_SECONDS: f64 = 0.15;

impl Runtime {
    /// Returns whom an actor sees or remembers, in no particular order.
    pub fn memories(&self, actor: ActorId) -> &[Memory] {
        self.world.facts.actor(actor).map_or(&[], |actor| &actor.memories)
    }

    /// Makes a noise, which actors hear at the start of the next tick. It carries `loudness` tiles.
    pub fn make_noise(&mut self, source: ActorId, at: Location, loudness: f64) {
        self.note_call(|| Call::MakeNoise(source, at, loudness));
        self.world.make_noise(source, at, loudness);
    }

    pub(super) fn sense(&mut self, host: &dyn Host) {
        let (pack, world) = (&*self.pack, &mut self.world);
        let interval = (LOOK_SECONDS * f64::from(pack.ticks_per_second())).max(1.0) as u64;
        let looks = world.facts.seed_tick().0.is_multiple_of(interval);
        if !pack.has_senses || (!looks && world.noises.is_empty()) {
            return world.noises.clear();
        }
        let mut perceivers = world.scratch.take_list();
        perceivers.extend(world.facts.actors.iter().filter_map(|(&id, actor)| {
            pack.kinds[actor.kind.filter(|_| !actor.is_gone)?].senses.as_ref().map(|_| id)
        }));
        world.scratch.indexes.open(host.allows_search_index());
        if looks {
            for &actor in &perceivers {
                world.look(pack, host, actor);
            }
        }
        world.listen(pack, host, &perceivers);
        world.scratch.indexes.close();
        world.scratch.return_list(perceivers);
    }
}

impl World {
    /// Tells the host and the actor's trees of a change.
    fn report_sense(
        &mut self,
        pack: &Pack,
        actor: ActorId,
        change: SenseChange,
        (other, at): (ActorId, Location),
        magnitude: f64,
    ) {
        self.emit(actor, EventKind::Sensed { other, change });
        if let Some(tag) = pack.sense_tags[change as usize] {
            let (source, target, place) = (Some(other), Some(other), Some(at));
            self.send_event(actor, TreeEvent { tag, source, target, magnitude, place });
        }
    }
}
