//! Attributes that follow from a formula of the actor's kind, such as a speed that a tag halves.

use super::eval::Frame;
use super::world::World;
use super::{ActorId, ChangeCause, Host, Pack};

impl World {
    /// Runs between rounds, so that no unit's turn order decides what it reads.
    pub(super) fn apply_attribute_rules(&mut self, pack: &Pack, host: &mut dyn Host) {
        for position in 0..self.ticking_actors.len() {
            self.apply_attribute_rules_of(pack, host, self.ticking_actors[position]);
        }
    }

    fn apply_attribute_rules_of(&mut self, pack: &Pack, host: &mut dyn Host, id: ActorId) {
        let Some(kind) = self.facts.kind_of(id) else { return };
        let rules = &pack.kinds[kind].attribute_rules;
        if rules.is_empty() || host.is_disabled(id) {
            return;
        }
        let frame = Frame::default();
        self.scratch.refuel(pack);
        for (position, &(attribute, ref formula)) in rules.iter().enumerate() {
            let mut eval = self.eval(pack, host, Some(id), &frame);
            let new = eval.number(formula).filter(|it| it.is_finite());
            if let Some((old, new)) = eval.live_attribute(id, attribute).zip(new)
                && old != new
            {
                let cause = Some(ChangeCause::Rule(position));
                self.write_attribute(pack, host, (id, attribute), [old, new], cause);
            }
        }
    }
}
