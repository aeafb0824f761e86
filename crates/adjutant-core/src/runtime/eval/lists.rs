//! Expressions that collect and score lists of actors.

use super::Eval;
use crate::model::Operator;
use crate::runtime::program::Code;
use crate::runtime::{ActorId, Value};

impl Eval<'_> {
    pub fn number_for(&mut self, candidate: ActorId, code: &Code) -> Option<f64> {
        let outer = self.candidate.replace(candidate);
        let number = self.number(code);
        self.candidate = outer;
        number
    }

    /// Returns the first actor with the highest score.
    pub(super) fn best(&mut self, actors: &[ActorId], score: &Code) -> Option<ActorId> {
        let scored =
            actors.iter().filter_map(|&actor| Some((actor, self.number_for(actor, score)?)));
        let best = scored.reduce(|best, next| if next.1 > best.1 { next } else { best });
        best.map(|(actor, _)| actor)
    }

    pub(super) fn actors_value(&mut self, code: &Code) -> Option<Value> {
        self.with_actors(code, |_, actors| Some(Value::Actors(actors.into())))
    }

    pub(super) fn with_actors<T>(
        &mut self,
        code: &Code,
        then: impl FnOnce(&mut Self, &[ActorId]) -> Option<T>,
    ) -> Option<T> {
        let mut actors = self.scratch.take_list();
        let result = self.actors(code, &mut actors).and_then(|()| then(self, &actors));
        self.scratch.return_list(actors);
        result
    }

    /// Adds to `found` the actors that `code` gives and that are still in the world.
    pub fn actors(&mut self, code: &Code, found: &mut Vec<ActorId>) -> Option<()> {
        let before = found.len();
        let result = self.collect_actors(code, found);
        let value = || result.map(|()| Value::Actors(found[before..].into()));
        self.scratch.probe.record_value(code, value);
        result
    }

    fn collect_actors(&mut self, code: &Code, found: &mut Vec<ActorId>) -> Option<()> {
        self.scratch.use_fuel()?;
        let (facts, before) = (self.facts, found.len());
        let exists = |actor: &ActorId| facts.actor(*actor).is_some();
        match code {
            Code::Actors(items) => {
                return items.iter().try_for_each(|item| self.actors(item, found));
            }
            Code::Find(query) => return self.find(query, found),
            Code::Operator(operator @ (Operator::Seen | Operator::Known), operands) => {
                self.list_sensed(*operator, operands.first()?, found)?;
            }
            Code::Operator(Operator::Members, operands) => {
                let group =
                    self.actor_state(operands.first()?).and_then(|actor| actor.group.as_ref());
                found.extend(group.iter().flat_map(|group| &group.members).copied().filter(exists));
            }
            _ => match self.value(code)? {
                Value::Actor(actor) => found.extend(actor.filter(exists)),
                Value::Actors(actors) => found.extend(actors.iter().copied().filter(exists)),
                _ => return None,
            },
        }
        // Each actor costs fuel, or a list that is repeatedly joined to itself would fill memory.
        (before..found.len()).try_for_each(|_| self.scratch.use_fuel())
    }
}
