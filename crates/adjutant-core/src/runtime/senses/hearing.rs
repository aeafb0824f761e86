//! Noises, and who hears them.

use super::memory::{Memory, remember};
use crate::model::{Location, SenseChange, limits};
use crate::runtime::eval::{Eval, Frame};
use crate::runtime::world::World;
use crate::runtime::{ActorId, EventKind, Host, Pack};

#[derive(Clone, Copy, Debug)]
pub struct Noise {
    pub source: ActorId,
    pub at: Location,
    pub loudness: f64,
}

impl Eval<'_> {
    fn hearing(&mut self) -> Option<f64> {
        let senses = self.working_senses()?;
        self.number(&senses.hearing).filter(|&hearing| hearing > 0.0)
    }

    /// If the unit hears a noise, returns whether it notices the one who made it.
    fn hears(&mut self, noise: Noise) -> Option<bool> {
        let range = (noise.loudness * self.hearing()?).min(limits::SENSE_RANGE);
        let ear = self.own_extent(self.unit?)?.nearest_to(noise.at);
        let carries = || self.host.map().is_none_or(|map| map.carries_sound(noise.at, ear, range));
        (noise.at.distance(ear) <= range && carries()).then_some(())?;
        let senses = self.working_senses()?;
        Some(self.notices(senses, noise.source))
    }
}

impl World {
    /// Returns `false` if the source has made too many noises in this turn.
    pub fn make_noise(&mut self, source: ActorId, at: Location, loudness: f64) -> bool {
        let own = self.noises.iter().rev().take_while(|noise| noise.source == source);
        let has_room = own.count() < limits::NOISES_PER_TICK;
        if has_room && at.is_finite() && loudness > 0.0 {
            let loudness = loudness.min(limits::SENSE_RANGE);
            self.noises.push(Noise { source, at, loudness });
            self.emit(source, EventKind::Noise { at, loudness });
        }
        has_room
    }

    pub(super) fn listen(&mut self, pack: &Pack, host: &dyn Host, perceivers: &[ActorId]) {
        if self.noises.is_empty() {
            return;
        }
        let hearings =
            perceivers.iter().filter_map(|&it| self.read(pack, host, it, |eval| eval.hearing()));
        let keenest = hearings.fold(0.0, f64::max);
        let (mut noises, mut listeners) =
            (std::mem::take(&mut self.noises), self.scratch.take_list());
        for noise in noises.drain(..) {
            let range =
                (noise.loudness * keenest).min(limits::SENSE_RANGE) + pack.longest_footprint;
            if !host.find_actors(noise.at, range, &mut listeners) {
                listeners.extend(perceivers);
            }
            listeners.sort_unstable();
            listeners.dedup();
            for listener in listeners.drain(..).filter(|&it| it != noise.source) {
                self.hear(pack, host, listener, noise);
            }
        }
        self.scratch.return_list(listeners);
        self.noises = noises;
    }

    fn hear(
        &mut self,
        pack: &Pack,
        host: &dyn Host,
        listener: ActorId,
        noise: Noise,
    ) -> Option<()> {
        let is_noticed = self.read(pack, host, listener, |eval| eval.hears(noise))?;
        let (Noise { source: other, at, loudness }, sensed) = (noise, self.facts.now);
        let recall = |world: &Self| {
            world.facts.actor(listener)?.memories.iter().copied().find(|it| it.other == other)
        };
        // The other may have left its sight since it last looked.
        if recall(self).is_some_and(|it| it.is_seen && it.sensed != sensed) {
            self.look(pack, host, listener);
        }
        let earlier = recall(self);
        // A thrown stone does not fool one who is watching the thrower.
        if !earlier.is_some_and(|it| it.is_seen) {
            let is_noticed = is_noticed || earlier.is_some_and(|it| it.is_noticed);
            let memory = Memory { other, at, sensed, is_seen: false, is_noticed };
            remember(&mut self.facts.actor_mut(listener)?.memories, memory);
        }
        self.report_sense(pack, listener, SenseChange::Heard, (other, at), loudness);
        Some(())
    }

    /// Evaluates for an actor with fresh fuel, and with no random numbers.
    fn read<T>(
        &mut self,
        pack: &Pack,
        host: &dyn Host,
        actor: ActorId,
        read: impl FnOnce(&mut Eval<'_>) -> T,
    ) -> T {
        self.scratch.refuel(pack);
        let frame = Frame::default();
        read(&mut Eval::new(pack, &self.facts, host, &mut self.scratch, Some(actor), &frame))
    }
}
