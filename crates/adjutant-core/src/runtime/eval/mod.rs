//! This module evaluates expressions. That changes nothing but the random number generator.

mod actor;
mod frame;
mod lists;
mod memories;
mod nearby;
mod operators;
mod places;
mod search;
mod stock;

pub use frame::{Frame, Scratch};
pub use nearby::ActorSearch;
pub use places::{PlaceVerdict, best_scored};
pub use stock::StockCache;

use super::decision::{DecisionResult, ExprTrace, Site};
use super::facts::Facts;
use super::index::ActionIndex;
use super::program::{Code, Variable};
use super::rng::SeededRng;
use super::value::lookup;
use super::{
    ActorId, Arguments, AttributeIndex, CommandIndex, Goal, Host, Order, Pack, TagIndex, Target,
    Value,
};
use crate::model::{Location, Operator, Type};

/// This limits how deep the stand-ins of conditions call each other, to keep the stack small.
const MAX_STAND_IN_DEPTH: usize = 4;

/// The task board's answer to whether a worker can get to an item.
pub type CanReach<'a> = &'a dyn Fn(ActorId, ActorId) -> bool;

/// An evaluator of code for one unit. `None` means that there is no value: a number is not finite,
/// an actor is missing, or the fuel ran out. A condition on such a value is false.
pub struct Eval<'a> {
    pub pack: &'a Pack,
    pub facts: &'a Facts,
    pub host: &'a dyn Host,
    scratch: &'a mut Scratch,
    pub unit: Option<ActorId>,
    frame: &'a Frame,
    /// A read-only query has no generator.
    rng: Option<&'a mut SeededRng>,
    pub candidate: Option<ActorId>,
    /// The place that is being judged.
    pub place: Option<Location>,
    stand_in_depth: usize,
    /// The unit, if it reads its own state through the snapshot. See [`super::snapshot`].
    snapshot_unit: Option<ActorId>,
    can_reach: Option<CanReach<'a>>,
    stocks: Option<&'a StockCache>,
}

impl<'a> Eval<'a> {
    #[inline]
    pub fn new(
        pack: &'a Pack,
        facts: &'a Facts,
        host: &'a dyn Host,
        scratch: &'a mut Scratch,
        unit: Option<ActorId>,
        frame: &'a Frame,
    ) -> Self {
        Self {
            pack,
            facts,
            host,
            scratch,
            unit,
            frame,
            rng: None,
            candidate: None,
            place: None,
            stand_in_depth: 0,
            snapshot_unit: unit.filter(|_| !facts.snapshot.is_empty()),
            can_reach: None,
            stocks: None,
        }
    }

    pub fn without_snapshot(self) -> Self {
        Self { snapshot_unit: None, ..self }
    }

    pub fn with_rng(mut self, rng: &'a mut SeededRng) -> Self {
        self.rng = Some(rng);
        self
    }

    pub fn with_reach(self, can_reach: CanReach<'a>) -> Self {
        Self { can_reach: Some(can_reach), ..self }
    }

    pub fn with_stocks(self, stocks: &'a StockCache) -> Self {
        Self { stocks: Some(stocks), ..self }
    }

    pub fn with_frame<'b>(&'b mut self, frame: &'b Frame) -> Eval<'b> {
        let rng = self.rng.as_deref_mut();
        Eval { scratch: self.scratch, frame, rng, candidate: None, place: None, ..*self }
    }

    /// Returns the frame of an order's command, with its parameters filled in.
    pub fn order_frame(&mut self, order: &Order) -> Frame {
        let parameters = &self.pack.commands[order.command].rules.parameters;
        let given = |name: &str| lookup(&order.arguments, name).map(Some);
        self.init_variables(Frame::new(order.target, order.issuer), parameters, given)
    }

    /// Fills in the variables of `frame`, from `given` where it knows the name, or else from their
    /// initial code. A variable stays empty if that yields no value.
    pub fn init_variables<'v>(
        &mut self,
        mut frame: Frame,
        variables: &[Variable],
        given: impl Fn(&str) -> Option<Option<&'v Value>>,
    ) -> Frame {
        if !variables.is_empty() {
            frame.variables = self.scratch.take_values();
        }
        for &Variable { ref name, value_type, ref initial } in variables {
            let value = match given(name) {
                Some(value) => value.and_then(|value| self.convert(value.clone(), value_type)),
                None => self.with_frame(&frame).value_as(initial, value_type),
            };
            frame.variables.push(value);
        }
        frame
    }

    #[inline]
    pub fn holds(&mut self, code: &Code) -> bool {
        match code {
            _ if self.scratch.probe.is_attached() => self.holds_as_value(code),
            Code::Const(value) => {
                self.scratch.use_fuel().is_some() && matches!(value, Value::Bool(true))
            }
            Code::HasTag(..)
            | Code::Compare(..)
            | Code::All(_)
            | Code::Any(_)
            | Code::Operator(Operator::Not | Operator::Exists | Operator::IsDoing, _) => {
                self.scratch.use_fuel().is_some() && self.test(code)
            }
            _ => self.holds_as_value(code),
        }
    }

    #[inline(never)]
    fn holds_as_value(&mut self, code: &Code) -> bool {
        matches!(self.value(code), Some(Value::Bool(true)))
    }

    /// Evaluates the commonest conditions, which always have a value.
    fn test(&mut self, code: &Code) -> bool {
        match code {
            Code::HasTag(actor, tag) => {
                self.actor(actor).is_some_and(|actor| self.has_tag(actor, *tag))
            }
            Code::Compare(left, comparison, right) => {
                let (left, right) = (self.number(left), self.number(right));
                matches!((left, right), (Some(left), Some(right)) if comparison.holds(left, right))
            }
            Code::All(items) => items.iter().all(|item| self.holds(item)),
            Code::Any(items) => items.iter().any(|item| self.holds(item)),
            Code::Operator(Operator::Not, operands) => {
                operands.first().is_some_and(|operand| !self.holds(operand))
            }
            Code::Operator(operator, operands) => {
                self.bool_operator(*operator, operands.first(), operands.get(1)).unwrap_or(false)
            }
            _ => false,
        }
    }

    /// Evaluates the condition at `site`, and records the result in the probe.
    #[inline(always)]
    pub fn check_condition(&mut self, code: &Code, site: impl FnOnce() -> Site) -> bool {
        let holds = self.holds(code);
        if self.scratch.probe.is_attached() {
            self.record(Some(code), || (site(), DecisionResult::Condition(holds)));
        }
        holds
    }

    /// Records a decision in the probe, with the trace of `code`.
    #[inline(never)]
    pub fn record(
        &mut self,
        code: Option<&Code>,
        decision: impl FnOnce() -> (Site, DecisionResult),
    ) {
        let probe = &mut self.scratch.probe;
        if probe.is_recording() {
            let (site, result) = decision();
            let traces = probe.take_traces(code.map(Some).into_iter());
            probe.record(self.facts.now, site, result, traces);
        }
    }

    pub fn take_traces(&mut self, codes: &[&Code]) -> Vec<ExprTrace> {
        self.scratch.probe.take_traces(codes.iter().copied().map(Some))
    }

    /// Returns the probability that a condition is true, treating its chances as independent.
    pub fn probability(&mut self, code: &Code) -> f64 {
        let chance = match code {
            Code::All(items) => items.iter().map(|item| self.probability(item)).product(),
            Code::Any(items) => {
                1.0 - items.iter().map(|item| 1.0 - self.probability(item)).product::<f64>()
            }
            Code::Operator(Operator::Not, operands) => 1.0 - self.probability(&operands[0]),
            Code::Operator(Operator::Chance, operands) => {
                self.number(&operands[0]).map_or(0.0, |chance| chance.clamp(0.0, 1.0))
            }
            Code::Operator(Operator::ChancePerSecond, operands) => {
                self.number(&operands[0]).map_or(0.0, |chance| self.chance_per_tick(chance))
            }
            _ => f64::from(self.holds(code)),
        };
        let is_uncertain = chance > 0.0 && chance < 1.0;
        let found = if is_uncertain { Value::Number(chance) } else { Value::Bool(chance == 1.0) };
        self.scratch.probe.record_value(code, || Some(found));
        chance
    }

    #[inline]
    pub fn number(&mut self, code: &Code) -> Option<f64> {
        match code {
            _ if self.scratch.probe.is_attached() => self.number_as_value(code),
            Code::Const(value) => self.scratch.use_fuel().and(value.as_number()),
            Code::Var(slot) => {
                self.scratch.use_fuel().and_then(|()| self.variable(*slot)?.as_number())
            }
            Code::Attribute(actor, attribute) => {
                self.scratch.use_fuel()?;
                let actor = self.actor(actor)?;
                self.attribute(actor, *attribute)
            }
            _ => self.number_as_value(code),
        }
    }

    #[inline(never)]
    fn number_as_value(&mut self, code: &Code) -> Option<f64> {
        self.value(code)?.as_number()
    }

    #[inline]
    fn variable(&self, slot: usize) -> Option<&'a Value> {
        self.frame.variables.get(slot)?.as_ref()
    }

    /// Evaluates `code` as an actor, which may have been removed.
    #[inline]
    pub fn actor(&mut self, code: &Code) -> Option<ActorId> {
        match self.named_actor(code) {
            Some(actor) => self.scratch.use_fuel().and(Some(actor)),
            None => self.actor_as_value(code),
        }
    }

    /// Returns the actor that `code` merely names, which spares building a value. It uses no fuel.
    #[inline]
    fn named_actor(&self, code: &Code) -> Option<ActorId> {
        match code {
            _ if self.scratch.probe.is_attached() => None,
            Code::Operator(Operator::Unit, _) => self.unit,
            Code::Operator(Operator::Target, _) => self.frame.target.actor(),
            Code::Operator(Operator::Candidate, _) => self.candidate,
            Code::Var(slot) => match self.variable(*slot)? {
                Value::Actor(actor) => *actor,
                _ => None,
            },
            _ => None,
        }
    }

    #[inline(never)]
    fn actor_as_value(&mut self, code: &Code) -> Option<ActorId> {
        match self.value(code)? {
            Value::Actor(actor) => actor,
            _ => None,
        }
    }

    pub fn tag(&mut self, code: &Code) -> Option<TagIndex> {
        match self.value(code)? {
            Value::Tag(tag) => Some(tag),
            _ => None,
        }
    }

    pub fn command(&mut self, code: &Code) -> Option<CommandIndex> {
        match self.value(code)? {
            Value::Command(command) => Some(command),
            _ => None,
        }
    }

    pub fn attribute_name(&mut self, code: &Code) -> Option<AttributeIndex> {
        match code {
            Code::AttributeName(attribute) => Some(*attribute),
            _ => match self.value(code)? {
                Value::Text(name) => self.pack.attribute(name.as_str()),
                _ => None,
            },
        }
    }

    pub fn location(&mut self, code: &Code) -> Option<Location> {
        match self.value_as(code, Type::Location)? {
            Value::Location(at) => Some(at),
            _ => None,
        }
    }

    /// Evaluates `code` as a unit vector.
    pub fn direction(&mut self, code: &Code) -> Option<Location> {
        match self.value_as(code, Type::Direction)? {
            Value::Direction(toward) => toward.normalized(),
            _ => None,
        }
    }

    pub fn target(&mut self, code: &Code) -> Option<Target> {
        match self.value(code)? {
            Value::Actor(actor) => Some(actor.map_or(Target::None, Target::Actor)),
            Value::Location(at) => Some(Target::Location(at)),
            Value::Direction(toward) => Some(Target::Direction(toward)),
            _ => None,
        }
    }

    /// Evaluates `code` as a goal. An actor stays an actor, so that the host can track it.
    pub fn goal(&mut self, code: &Code) -> Option<Goal> {
        match self.value(code)? {
            Value::Actor(actor) => self.body_of(actor?).map(Goal::Actor),
            Value::Location(at) => Some(Goal::Location(at)),
            _ => None,
        }
    }

    #[inline]
    pub fn value_as(&mut self, code: &Code, wanted: Type) -> Option<Value> {
        match self.value(code)? {
            actor @ Value::Actor(_) if wanted == Type::Actor => Some(actor),
            value => self.convert(value, wanted),
        }
    }

    pub fn convert(&self, value: Value, wanted: Type) -> Option<Value> {
        let toward = |at: Location| Some(Value::Direction(at - self.position(self.unit?)?));
        match (wanted, &value) {
            (_, Value::Number(number)) if !number.is_finite() => None,
            (_, Value::Location(at) | Value::Direction(at)) if !at.is_finite() => None,
            (Type::Location, Value::Actor(actor)) => self.position((*actor)?).map(Value::Location),
            (Type::Direction, Value::Actor(actor)) => toward(self.position((*actor)?)?),
            (Type::Direction, Value::Location(at)) => toward(*at),
            (Type::Actors, Value::Actor(actor)) => {
                Some(Value::Actors(actor.iter().copied().collect()))
            }
            (Type::Any, _)
            | (Type::Number, Value::Number(_))
            | (Type::Bool, Value::Bool(_))
            | (Type::Text, Value::Text(_))
            | (Type::Tag, Value::Tag(_))
            | (Type::Location | Type::Target, Value::Location(_))
            | (Type::Direction | Type::Target, Value::Direction(_))
            | (Type::Actor | Type::Target, Value::Actor(_))
            | (Type::Actors, Value::Actors(_))
            | (Type::Command, Value::Command(_))
            | (Type::TaskType, Value::TaskType(_))
            | (Type::Kind, Value::Kind(_)) => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub fn value(&mut self, code: &Code) -> Option<Value> {
        if self.scratch.probe.is_attached() {
            self.compute_traced(code)
        } else {
            self.compute(code)
        }
    }

    #[cold]
    fn compute_traced(&mut self, code: &Code) -> Option<Value> {
        let value = self.compute(code);
        self.scratch.probe.record_value(code, || value.clone());
        value
    }

    fn compute(&mut self, code: &Code) -> Option<Value> {
        self.scratch.use_fuel()?;
        let holds = match code {
            Code::Broken | Code::AttributeName(_) | Code::EntryName(_) | Code::Zone(_) => {
                return None;
            }
            Code::Const(value) => return Some(value.clone()),
            Code::Var(slot) => return self.variable(*slot).cloned(),
            Code::Attribute(actor, attribute) => {
                let actor = self.actor(actor)?;
                return self.attribute(actor, *attribute).map(Value::Number);
            }
            Code::Blackboard(actor, entry) => {
                let written = &self.actor_state(actor)?.blackboard;
                return match written.iter().find(|(held, _)| held == entry) {
                    Some((_, value)) => Some(value.clone()),
                    None => self.value(&self.pack.entries[*entry].initial),
                };
            }
            Code::Actors(_) | Code::Find(_) => return self.actors_value(code),
            Code::BestPlace(query) => return self.best_place(query).map(Value::Location),
            Code::Curve(input, curve) => return curve.at(self.number(input)?).map(Value::Number),
            Code::InZone(at, name) => self.is_in_zone(at, name).unwrap_or(false),
            Code::Operator(operator, operands) => {
                return self.apply_operator(*operator, operands, code);
            }
            Code::HasTag(..) | Code::Compare(..) | Code::All(_) | Code::Any(_) => self.test(code),
            Code::Declared(index, arguments) => self.declared_condition(*index, arguments)?,
        };
        Some(Value::Bool(holds))
    }

    /// Evaluates the arguments of a declared action or condition into a scratch buffer.
    pub fn arguments(
        &mut self,
        index: ActionIndex,
        given: &[Option<Code>],
    ) -> Option<Vec<Option<Value>>> {
        let declared = self.pack.actions[index].declared.arguments.values();
        let mut values = self.scratch.take_values();
        let found = given.iter().zip(declared).try_for_each(|(code, argument)| {
            values.push(match code {
                Some(code) => Some(self.value_as(code, argument.takes)?),
                None => None,
            });
            Some(())
        });
        if found.is_none() {
            self.scratch.return_values(values);
            return None;
        }
        Some(values)
    }

    #[inline(never)]
    fn declared_condition(&mut self, index: ActionIndex, given: &[Option<Code>]) -> Option<bool> {
        let pack = self.pack;
        let values = self.arguments(index, given)?;
        let (id, def) = (pack.actions.name(index), &pack.actions[index]);
        if self.host.implements(id) {
            let arguments = Arguments { declared: &def.declared, values: &values };
            let holds = self.host.condition(id, self.unit, arguments);
            self.scratch.return_values(values);
            return Some(holds);
        }
        if self.stand_in_depth == MAX_STAND_IN_DEPTH {
            self.scratch.fuel = 0;
            return None;
        }
        let frame = Frame { variables: values, ..Frame::new(self.frame.target, self.frame.issuer) };
        let mut inner = self.with_frame(&frame);
        inner.stand_in_depth += 1;
        let holds = inner.holds(&def.result);
        self.scratch.return_values(frame.variables);
        Some(holds)
    }
}
