//! Working out values and conditions. Evaluating changes nothing but the dice.

use serde::{Deserialize, Serialize};

use super::index::{ActionIndex, NodeIndex};
use super::program::{AbilityDef, Code, Query, Variable};
use super::world::{Actor, Dice, Facts};
use super::{
    ActorId, Arguments, AttributeIndex, CommandIndex, Goal, Host, Pack, Relation, TagIndex, Target,
    TreeEvent, Value,
};
use crate::model::catalog::Builtin;
use crate::model::{Location, Operator, Type, limits};

/// How deep stand-ins of conditions may call each other, which keeps the stack small.
const STAND_IN_DEPTH: usize = 4;

/// What one running command or tree reads.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    pub target: Target,
    pub issuer: Option<ActorId>,
    pub variables: Vec<Option<Value>>,
    /// The event that a transition heard last.
    pub event: Option<TreeEvent>,
    /// For end actions: the reading, such as `OrderFailed`, that holds.
    #[serde(skip)]
    pub ending: Option<Operator>,
}

impl Frame {
    pub fn new(target: Target, issuer: Option<ActorId>) -> Self {
        Self { target, issuer, ..Self::default() }
    }

    pub fn set(&mut self, slot: usize, value: Value) {
        if let Some(variable) = self.variables.get_mut(slot) {
            *variable = Some(value);
        }
    }
}

/// The fuel, and buffers that are reused so that a steady tick need not allocate.
#[derive(Clone, Debug)]
pub struct Scratch {
    pub fuel: u32,
    lists: Vec<Vec<ActorId>>,
    pub selected: Vec<NodeIndex>,
    pub candidates: Vec<(NodeIndex, f64)>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { fuel: limits::FUEL, lists: Vec::new(), selected: Vec::new(), candidates: Vec::new() }
    }
}

impl Scratch {
    pub fn refuel(&mut self) {
        self.fuel = limits::FUEL;
    }

    /// Uses one step of fuel, if there is any.
    pub fn burn(&mut self) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(())
    }

    pub fn take_list(&mut self) -> Vec<ActorId> {
        self.lists.pop().unwrap_or_default()
    }

    pub fn return_list(&mut self, mut list: Vec<ActorId>) {
        list.clear();
        self.lists.push(list);
    }
}

/// Evaluates code for one unit. `None` means that there is no value: a number that is not
/// finite, an attribute of nobody, or no fuel. A condition on such a value does not hold.
pub struct Eval<'a> {
    pub pack: &'a Pack,
    pub facts: &'a Facts,
    pub host: &'a dyn Host,
    scratch: &'a mut Scratch,
    pub unit: Option<ActorId>,
    frame: &'a Frame,
    /// A query has none.
    dice: Option<&'a mut Dice>,
    pub candidate: Option<ActorId>,
    stand_in_depth: usize,
}

impl<'a> Eval<'a> {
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
            dice: None,
            candidate: None,
            stand_in_depth: 0,
        }
    }

    pub fn with_dice(mut self, dice: &'a mut Dice) -> Self {
        self.dice = Some(dice);
        self
    }

    /// The same evaluator, reading another frame.
    pub fn within<'b>(&'b mut self, frame: &'b Frame) -> Eval<'b> {
        Eval {
            scratch: self.scratch,
            frame,
            dice: self.dice.as_deref_mut(),
            candidate: None,
            ..*self
        }
    }

    /// Gives `frame` its variables: from `given` where it has a value, else from their own code.
    /// One that cannot be worked out has no value.
    pub fn fill<'v>(
        &mut self,
        mut frame: Frame,
        variables: &[Variable],
        given: impl Fn(&str) -> Option<&'v Value>,
    ) -> Frame {
        for variable in variables {
            let value = match given(&variable.name) {
                Some(value) => self.convert(value.clone(), variable.holds),
                None => self.within(&frame).typed(&variable.initial, variable.holds),
            };
            frame.variables.push(value);
        }
        frame
    }

    pub fn holds(&mut self, code: &Code) -> bool {
        self.value(code) == Some(Value::Bool(true))
    }

    /// How likely a condition is to hold, taking its chances as independent.
    pub fn probability(&mut self, code: &Code) -> f64 {
        match code {
            Code::All(items) => items.iter().map(|item| self.probability(item)).product(),
            Code::Any(items) => {
                1.0 - items.iter().map(|item| 1.0 - self.probability(item)).product::<f64>()
            }
            Code::Operator(Operator::Not, operands) => 1.0 - self.probability(&operands[0]),
            Code::Operator(Operator::Chance, operands) => {
                self.number(&operands[0]).map_or(0.0, |chance| chance.clamp(0.0, 1.0))
            }
            _ => f64::from(self.holds(code)),
        }
    }

    pub fn number(&mut self, code: &Code) -> Option<f64> {
        match self.value(code)? {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The actor, unless it is nobody. It may be gone.
    pub fn actor(&mut self, code: &Code) -> Option<ActorId> {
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
        match self.typed(code, Type::Location)? {
            Value::Location(at) => Some(at),
            _ => None,
        }
    }

    /// Of length one.
    pub fn direction(&mut self, code: &Code) -> Option<Location> {
        match self.typed(code, Type::Direction)? {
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

    /// An actor with a body stays an actor, so that the host can track it.
    pub fn goal(&mut self, code: &Code) -> Option<Goal> {
        match self.value(code)? {
            Value::Actor(actor) => self.body_of(actor?).map(Goal::Actor),
            Value::Location(at) => Some(Goal::Location(at)),
            _ => None,
        }
    }

    pub fn typed(&mut self, code: &Code, wanted: Type) -> Option<Value> {
        let value = self.value(code)?;
        self.convert(value, wanted)
    }

    /// The value as the type `wanted`, if it can stand for one.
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
            | (Type::Kind, Value::Kind(_)) => Some(value),
            _ => None,
        }
    }

    pub fn value(&mut self, code: &Code) -> Option<Value> {
        self.scratch.burn()?;
        let holds = match code {
            Code::Broken | Code::AttributeName(_) | Code::EntryName(_) => return None,
            Code::Const(value) => return Some(value.clone()),
            Code::Var(slot) => return self.frame.variables.get(*slot)?.clone(),
            Code::Attribute(actor, attribute) => {
                let actor = self.actor(actor)?;
                return self.attribute(actor, *attribute).map(Value::Number);
            }
            Code::Blackboard(actor, entry) => {
                let written =
                    self.state_of(actor)?.blackboard.iter().find(|(held, _)| held == entry);
                return match written {
                    Some((_, value)) => Some(value.clone()),
                    None => self.value(&self.pack.entries[*entry].initial),
                };
            }
            Code::Actors(_) | Code::Find(_) => return self.actors_value(code),
            Code::Operator(operator, operands) => return self.operate(*operator, operands, code),
            Code::HasTag(actor, tag) => {
                self.actor(actor).is_some_and(|actor| self.has_tag(actor, *tag))
            }
            Code::Compare(left, comparison, right) => match (self.number(left), self.number(right))
            {
                (Some(left), Some(right)) => comparison.holds(left, right),
                _ => false,
            },
            Code::All(items) => items.iter().all(|item| self.holds(item)),
            Code::Any(items) => items.iter().any(|item| self.holds(item)),
            Code::Declared(index, arguments) => self.declared_condition(*index, arguments)?,
        };
        Some(Value::Bool(holds))
    }

    fn operate(&mut self, operator: Operator, operands: &[Code], whole: &Code) -> Option<Value> {
        use Operator::*;
        let frame = self.frame;
        let (a, b) = (operands.first(), operands.get(1));
        let actor = match operator {
            Unit => self.unit,
            Target => return Some(frame.target.into()),
            Issuer => frame.issuer,
            Candidate => self.candidate,
            EventSource => frame.event.and_then(|event| event.source),
            EventTarget => frame.event.and_then(|event| event.target),
            SquadOf => self.state_of(a?).and_then(|actor| actor.squad),
            TeamOf => self.state_of(a?).and_then(|actor| actor.team),
            LeaderOf => self.state_of(a?).and_then(|actor| actor.group.as_ref()?.leader()),
            IssuerOf => self.state_of(a?).and_then(|actor| actor.doing?.issuer),
            TargetOf => self.state_of(a?).and_then(|actor| actor.doing?.target.actor()),
            First => self.over_actors(a?, |_, actors| Some(actors.first().copied()))?,
            Best => self.over_actors(a?, |this, actors| Some(this.best(actors, b?)))?,
            Members => return self.actors_value(whole),
            Position => return self.location(a?).map(Value::Location),
            Offset => {
                let at = self.location(a?)?;
                let by = Location::new(self.number(b?)?, self.number(operands.get(2)?)?);
                return self.convert(Value::Location(at + by), Type::Location);
            }
            OrderSucceeded | OrderFailed | OrderCancelled | OrderDisplaced | Not | Chance
            | Exists | IsIdle | IsDoing | IsKind | Same | CanUse => {
                return Some(Value::Bool(self.test(operator, a, b).unwrap_or(false)));
            }
            EventMagnitude | Negate | Add | Subtract | Multiply | Divide | Min | Max | Clamp
            | Random | Distance | Count | Sum => {
                let number = self.calculate(operator, operands)?;
                return number.is_finite().then_some(Value::Number(number));
            }
        };
        Some(Value::Actor(actor))
    }

    fn test(&mut self, operator: Operator, a: Option<&Code>, b: Option<&Code>) -> Option<bool> {
        Some(match operator {
            Operator::Not => !self.holds(a?),
            Operator::Chance => self.number(a?)? > self.roll(),
            Operator::Exists => self.state_of(a?).is_some(),
            Operator::IsIdle => self.state_of(a?)?.doing.is_none(),
            Operator::IsDoing => {
                let actor = self.state_of(a?)?;
                let default = actor.kind.and_then(|kind| self.pack.kinds[kind].default_command);
                actor.doing.map(|doing| doing.command).or(default)? == self.command(b?)?
            }
            Operator::IsKind => Value::Kind(self.state_of(a?)?.kind?) == self.value(b?)?,
            Operator::Same => self.value(a?)? == self.value(b?)?,
            Operator::CanUse => {
                let (ability, unit) = (self.tag(a?)?, self.unit?);
                if self.host.implements(Builtin::UseAbility.id()) {
                    self.host.can_use(unit, ability)
                } else {
                    self.ready_ability(unit, ability).is_some()
                }
            }
            ending => self.frame.ending == Some(ending),
        })
    }

    fn calculate(&mut self, operator: Operator, operands: &[Code]) -> Option<f64> {
        use Operator::*;
        let (a, b) = (operands.first(), operands.get(1));
        match operator {
            EventMagnitude => return Some(self.frame.event.map_or(0.0, |event| event.magnitude)),
            Negate => return Some(-self.number(a?)?),
            Distance => return Some(self.location(a?)?.distance(self.location(b?)?)),
            Count => return self.over_actors(a?, |_, actors| Some(actors.len() as f64)),
            Sum => {
                return self.over_actors(a?, |this, actors| {
                    actors
                        .iter()
                        .try_fold(0.0, |sum, &actor| Some(sum + this.number_for(actor, b?)?))
                });
            }
            _ => {}
        }
        let (a, b) = (self.number(a?)?, self.number(b?)?);
        Some(match operator {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a / b,
            Min => a.min(b),
            Max => a.max(b),
            Clamp => a.max(b).min(self.number(operands.get(2)?)?),
            Random => a + (b - a) * self.roll(),
            _ => return None,
        })
    }

    /// A query takes the middle roll.
    fn roll(&mut self) -> f64 {
        self.dice.as_mut().map_or(0.5, |dice| dice.roll())
    }

    /// The number that `code` gives with `candidate` as the candidate.
    pub fn number_for(&mut self, candidate: ActorId, code: &Code) -> Option<f64> {
        let outer = self.candidate.replace(candidate);
        let number = self.number(code);
        self.candidate = outer;
        number
    }

    /// The first of the highest score.
    fn best(&mut self, actors: &[ActorId], score: &Code) -> Option<ActorId> {
        let scored =
            actors.iter().filter_map(|&actor| Some((actor, self.number_for(actor, score)?)));
        scored
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
            .map(|(actor, _)| actor)
    }

    fn actors_value(&mut self, code: &Code) -> Option<Value> {
        self.over_actors(code, |_, actors| Some(Value::Actors(actors.into())))
    }

    fn over_actors<T>(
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
        self.scratch.burn()?;
        let (facts, before) = (self.facts, found.len());
        let exists = |actor: &ActorId| facts.actor(*actor).is_some();
        match code {
            Code::Actors(items) => {
                return items.iter().try_for_each(|item| self.actors(item, found));
            }
            Code::Find(query) => return self.find(query, found),
            Code::Operator(Operator::Members, operands) => {
                let group = self.state_of(operands.first()?).and_then(|actor| actor.group.as_ref());
                found.extend(group.iter().flat_map(|group| &group.members).copied().filter(exists));
            }
            _ => match self.value(code)? {
                Value::Actor(actor) => found.extend(actor.filter(exists)),
                Value::Actors(actors) => found.extend(actors.iter().copied().filter(exists)),
                _ => return None,
            },
        }
        // Or a list that is joined to itself again and again would fill the memory.
        (before..found.len()).try_for_each(|_| self.scratch.burn())
    }

    fn find(&mut self, query: &Query, found: &mut Vec<ActorId>) -> Option<()> {
        let (center, radius) = (self.location(&query.around)?, self.number(&query.radius)?);
        let mut near = self.scratch.take_list();
        if !self.host.find_actors(center, radius, &mut near) {
            near.extend(self.facts.actors.keys());
        }
        let (host, facts) = (self.host, self.facts);
        let distance =
            |actor: ActorId| host.position(actor).map_or(f64::INFINITY, |at| at.distance(center));
        near.retain(|&actor| {
            facts.actor(actor).is_some()
                && query.has.iter().all(|&tag| self.has_tag(actor, tag))
                && !query.lacks.iter().any(|&tag| self.has_tag(actor, tag))
                && distance(actor) <= radius
        });
        near.sort_unstable_by(|&a, &b| distance(a).total_cmp(&distance(b)).then(a.cmp(&b)));

        let outer = self.candidate;
        found.extend(near.iter().filter(|&&actor| {
            self.candidate = Some(actor);
            self.holds(&query.when)
        }));
        self.candidate = outer;
        self.scratch.return_list(near);
        self.scratch.burn()
    }

    /// The values of a declared action's or condition's arguments.
    pub fn arguments(
        &mut self,
        index: ActionIndex,
        given: &[Option<Code>],
    ) -> Option<Vec<Option<Value>>> {
        let declared = self.pack.actions[index].declared.arguments.values();
        let values = given.iter().zip(declared).map(|(code, argument)| match code {
            Some(code) => self.typed(code, argument.takes).map(Some),
            None => Some(None),
        });
        values.collect()
    }

    fn declared_condition(&mut self, index: ActionIndex, given: &[Option<Code>]) -> Option<bool> {
        let (pack, values) = (self.pack, self.arguments(index, given)?);
        let (id, def) = (pack.actions.name(index), &pack.actions[index]);
        if self.host.implements(id) {
            let arguments = Arguments { declared: &def.declared, values: &values };
            return Some(self.host.condition(id, self.unit, arguments));
        }
        if self.stand_in_depth == STAND_IN_DEPTH {
            self.scratch.fuel = 0;
            return None;
        }
        let frame = Frame { variables: values, ..Frame::new(self.frame.target, self.frame.issuer) };
        let mut inner = self.within(&frame);
        inner.stand_in_depth += 1;
        Some(inner.holds(&def.result))
    }

    fn state_of(&mut self, actor: &Code) -> Option<&'a Actor> {
        self.facts.actor(self.actor(actor)?)
    }

    /// A group stands where its leader does.
    fn body_of(&self, actor: ActorId) -> Option<ActorId> {
        match &self.facts.actor(actor)?.group {
            Some(group) => group.leader(),
            None => Some(actor),
        }
    }

    pub fn position(&self, actor: ActorId) -> Option<Location> {
        self.host.position(self.body_of(actor)?).filter(|at| at.is_finite())
    }

    pub fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        let kind = self.facts.actor(actor)?.kind;
        let stored = self.host.attribute(actor, attribute);
        Some(stored.unwrap_or_else(|| self.pack.default_attribute(kind, attribute)))
            .filter(|value| value.is_finite())
    }

    /// Counts the relation tags that the actor has as seen from the unit.
    pub fn has_tag(&self, id: ActorId, tag: TagIndex) -> bool {
        let Some(actor) = self.facts.actor(id) else { return false };
        if actor.tags.has(tag) {
            return true;
        }
        let Some(unit) = self.unit.filter(|_| tag <= TagIndex::SELF) else { return false };
        match tag {
            TagIndex::RELATION => true,
            TagIndex::SELF => id == unit,
            _ => {
                let by_teams =
                    || match (self.facts.actors.get(&unit).and_then(|u| u.team), actor.team) {
                        (Some(ours), Some(theirs)) if ours == theirs => Relation::Friendly,
                        (Some(_), Some(_)) => Relation::Hostile,
                        _ => Relation::Neutral,
                    };
                tag == match self.host.relation(unit, id).unwrap_or_else(by_teams) {
                    Relation::Friendly => TagIndex::FRIENDLY,
                    Relation::Hostile => TagIndex::HOSTILE,
                    Relation::Neutral => TagIndex::NEUTRAL,
                }
            }
        }
    }

    /// The ability of the unit's kind, if the unit can pay for it and it is not cooling down.
    pub fn ready_ability(&self, unit: ActorId, tag: TagIndex) -> Option<&'a AbilityDef> {
        self.pack.kinds[self.facts.actor(unit)?.kind?].ability(tag).filter(|ability| {
            let can_pay = |&(attribute, cost): &(AttributeIndex, f64)| {
                self.attribute(unit, attribute).is_some_and(|held| held >= cost)
            };
            ability.cost.iter().all(can_pay)
                && !ability.cooldown.is_some_and(|(tag, _)| self.facts.has_tag(unit, tag))
        })
    }
}
