//! `Find`, and the first actor of a list.

use std::ops::ControlFlow;

use super::Eval;
use super::nearby::Search;
use crate::model::Operator;
use crate::runtime::kd_tree::Circle;
use crate::runtime::program::{Code, Query};
use crate::runtime::{ActorId, Value};

impl Query {
    fn search(&self, circle: Circle, wants_first: bool) -> Search<'_> {
        Search { circle, filter: &self.filter, own_filter: Some(&self.own_filter), wants_first }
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
                if self.scratch.probe.is_recording() {
                    // Recording must not use up the run's fuel, or its random numbers.
                    let (fuel, rng) = (self.scratch.fuel, self.rng.as_deref().cloned());
                    self.with_actors(list, |_, _| Some(()));
                    self.scratch.fuel = fuel;
                    self.rng.iter_mut().zip(rng).for_each(|(used, earlier)| **used = earlier);
                }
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
        if self.scratch.probe.is_recording() {
            // Recording must not use up the run's fuel.
            let (fuel, mut all) = (self.scratch.fuel, Vec::new());
            self.list_matches(query, circle, &mut all);
            self.scratch.fuel = fuel;
            self.scratch.probe.record_value(list, || Some(Value::Actors(all.into())));
        }
        let mut nearest = None;
        self.search(query.search(circle, true), &mut |this, actor| {
            nearest = this.matches_query(query, actor).then_some(actor);
            nearest.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        });
        Some(nearest)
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
