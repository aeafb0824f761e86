//! `Find`, and the first actor of a list.

use std::ops::ControlFlow;

use super::Eval;
use super::nearby::ActorSearch;
use crate::model::Operator;
use crate::runtime::kd_tree::Circle;
use crate::runtime::program::{Code, Query};
use crate::runtime::{ActorId, Value};

impl Query {
    fn search(&self, circle: Circle, wants_first: bool) -> ActorSearch<'_> {
        ActorSearch {
            circle,
            filter: &self.filter,
            own_filter: Some(&self.own_filter),
            wants_first,
        }
    }
}

impl Eval<'_> {
    /// Adds the actors that match a query to `found`, nearest first.
    pub(super) fn find(&mut self, query: &Query, found: &mut Vec<ActorId>) -> Option<()> {
        let circle = self.circle(query)?;
        self.list_matches(query, circle, found);
        self.scratch.use_fuel()
    }

    /// Returns the first actor of a list. The inner `None` means that the list is empty.
    pub(super) fn first(&mut self, list: &Code) -> Option<Option<ActorId>> {
        match list {
            Code::Find(query) if !query.uses_rng => self.nearest(list, query),
            Code::Operator(operator @ (Operator::Seen | Operator::Known), operands) => {
                self.for_the_probe(|this| _ = this.with_actors(list, |_, _| Some(())));
                self.nearest_sensed(*operator, operands.first()?)
            }
            _ => self.with_actors(list, |_, actors| Some(actors.first().copied())),
        }
    }

    fn nearest(&mut self, list: &Code, query: &Query) -> Option<Option<ActorId>> {
        let Some(circle) = self.scratch.use_fuel().and_then(|()| self.circle(query)) else {
            self.scratch.probe.record_value(list, || None);
            return None;
        };
        self.for_the_probe(|this| {
            let mut all = Vec::new();
            this.list_matches(query, circle, &mut all);
            this.scratch.probe.record_value(list, || Some(Value::Actors(all.into())));
        });
        let mut nearest = None;
        self.search(query.search(circle, true), &mut |this, actor| {
            nearest = this.matches_query(query, actor).then_some(actor);
            nearest.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        });
        Some(nearest)
    }

    /// Evaluates what only the debugger shows, which must use up nothing of the run's.
    #[inline]
    fn for_the_probe(&mut self, evaluate: impl FnOnce(&mut Self)) {
        if self.scratch.probe.is_recording() {
            let (meters, rng) =
                ((self.scratch.fuel, self.scratch.floods.clone()), self.rng.as_deref().cloned());
            evaluate(self);
            (self.scratch.fuel, self.scratch.floods) = meters;
            self.rng.iter_mut().zip(rng).for_each(|(used, earlier)| **used = earlier);
        }
    }

    fn list_matches(&mut self, query: &Query, circle: Circle, found: &mut Vec<ActorId>) {
        self.search(query.search(circle, false), &mut |this, actor| {
            found.extend(this.matches_query(query, actor).then_some(actor));
            ControlFlow::Continue(())
        });
    }

    fn matches_query(&mut self, query: &Query, candidate: ActorId) -> bool {
        let outer = self.candidate.replace(candidate);
        let is_match = self.holds(&query.when);
        self.candidate = outer;
        is_match
    }

    fn circle(&mut self, query: &Query) -> Option<Circle> {
        Some(Circle { center: self.extent(&query.around)?, radius: self.number(&query.radius)? })
    }
}
