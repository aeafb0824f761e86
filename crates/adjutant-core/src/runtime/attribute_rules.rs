//! Attributes that follow from a formula of the actor's kind, such as a speed that a tag halves.

use super::eval::Frame;
use super::world::World;
use super::{ActorId, AttributeIndex, ChangeCause, Host, Pack};

/// An actor's attribute, with its old value and its new one.
pub type AttributeWrite = ((ActorId, AttributeIndex), [f64; 2]);

impl World {
    pub(super) fn apply_all_attribute_rules(&mut self, pack: &Pack, host: &mut dyn Host) {
        let mut actors = self.scratch.take_list();
        actors.extend_from_slice(&self.ticking_actors);
        self.apply_attribute_rules(pack, host, &actors);
        self.scratch.return_list(actors);
    }

    /// Applies every actor's first rule, then every second one, and so on. Each pass reads before it
    /// writes, so the order of the actors does not matter to a rule that reads another's attribute.
    pub(super) fn apply_attribute_rules(
        &mut self,
        pack: &Pack,
        host: &mut dyn Host,
        actors: &[ActorId],
    ) {
        for position in 0..pack.most_attribute_rules {
            let mut writes = std::mem::take(&mut self.scratch.attribute_writes);
            writes
                .extend(actors.iter().filter_map(|&id| self.rule_write(pack, host, id, position)));
            for (key, change) in writes.drain(..) {
                self.write_attribute(pack, host, key, change, Some(ChangeCause::Rule(position)));
            }
            self.scratch.attribute_writes = writes;
            self.apply_tag_rules(pack, host);
        }
    }

    fn rule_write(
        &mut self,
        pack: &Pack,
        host: &dyn Host,
        id: ActorId,
        position: usize,
    ) -> Option<AttributeWrite> {
        let rule = pack.kinds[self.facts.kind_of(id)?].attribute_rules.get(position);
        let &(attribute, ref formula) = rule.filter(|_| !host.is_disabled(id))?;
        self.scratch.refuel(pack);
        let frame = Frame::default();
        let mut eval = self.eval(pack, host, Some(id), &frame).without_snapshot();
        let (new, old) = (eval.number(formula)?, eval.live_attribute(id, attribute)?);
        (new.is_finite() && new != old).then_some(((id, attribute), [old, new]))
    }
}
