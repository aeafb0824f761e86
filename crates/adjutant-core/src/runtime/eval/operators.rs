//! The evaluation of each operator.

use super::Eval;
use crate::model::catalog::Builtin;
use crate::model::{Location, Operator, Type};
use crate::runtime::movement::{DIRECTION_GRAIN, quantize_step};
use crate::runtime::program::Code;
use crate::runtime::{ActorId, Tick, Ticks, Value};

impl Eval<'_> {
    pub(super) fn apply_operator(
        &mut self,
        operator: Operator,
        operands: &[Code],
        whole: &Code,
    ) -> Option<Value> {
        use Operator::*;
        let frame = self.frame;
        let (a, b) = (operands.first(), operands.get(1));
        let actor = match operator {
            Unit => self.unit,
            Target => return Some(frame.target.into()),
            Issuer => frame.issuer,
            Candidate => self.candidate,
            Material => self.unit.and_then(|unit| self.facts.reserved_items(unit)?.material),
            Destination => self.unit.and_then(|unit| self.facts.reserved_items(unit)?.destination),
            EventSource => frame.event.and_then(|event| event.source),
            EventTarget => frame.event.and_then(|event| event.target),
            SquadOf => self.actor_state(a?).and_then(|actor| actor.squad),
            TeamOf => self.actor_state(a?).and_then(|actor| actor.team),
            LeaderOf => self.actor_state(a?).and_then(|actor| actor.group.as_ref()?.leader()),
            IssuerOf => self.actor_state(a?).and_then(|actor| actor.current_order?.issuer),
            TargetOf => self.actor_state(a?).and_then(|actor| actor.current_order?.target.actor()),
            First => self.first(a?)?,
            Best => self.with_actors(a?, |this, actors| Some(this.best(actors, b?)))?,
            Members | Seen | Known => return self.actors_value(whole),
            Area | Ring => return None,
            Place => return self.place.map(Value::Location),
            EventPlace => return frame.event?.place.map(Value::Location),
            LastKnown => return Some(Value::Location(self.memory(a?, b?)?.at)),
            Facing => {
                let actor = self.actor(a?)?;
                let facing = self.host.facing(self.body_of(actor)?)?.normalized()?;
                return Some(Value::Direction(quantize_step(facing, DIRECTION_GRAIN)));
            }
            Toward => {
                let (from, to) = self.extent(a?)?.nearest_pair(self.extent(b?)?);
                return (to - from).normalized().map(Value::Direction);
            }
            Position => return self.location(a?).map(Value::Location),
            Offset => {
                let at = self.location(a?)?;
                let by = Location::new(self.number(b?)?, self.number(operands.get(2)?)?);
                return self.convert(Value::Location(at + by), Type::Location);
            }
            OrderSucceeded | OrderFailed | OrderCancelled | OrderDisplaced | Not | Chance
            | Exists | IsIdle | IsDoing | IsKind | Same | CanUse | ClearLine | Touches | Sees
            | ChancePerSecond | InCover => {
                return Some(Value::Bool(self.bool_operator(operator, a, b).unwrap_or(false)));
            }
            EventMagnitude | Negate | Add | Subtract | Multiply | Divide | Min | Max | Clamp
            | Random | Distance | Count | Sum | Stock | Held | Amount | Cost | Time | Abs
            | Power | Round | Floor | Ceil | Angle | PathLength | SinceSensed | Remainder | If => {
                let number = self.number_operator(operator, operands)?;
                return number.is_finite().then_some(Value::Number(number));
            }
        };
        Some(Value::Actor(actor))
    }

    pub(super) fn bool_operator(
        &mut self,
        operator: Operator,
        a: Option<&Code>,
        b: Option<&Code>,
    ) -> Option<bool> {
        Some(match operator {
            Operator::Not => !self.holds(a?),
            Operator::Chance => self.number(a?)? > self.random(),
            Operator::ChancePerSecond => {
                let chance = self.number(a?)?;
                self.chance_per_tick(chance) > self.random()
            }
            Operator::Sees => {
                let memory = self.memory(a?, b?)?;
                memory.is_seen && self.facts.actor(memory.other).is_some()
            }
            Operator::Exists => self.actor_state(a?).is_some(),
            Operator::IsIdle => self.facts.is_idle(self.actor(a?)?),
            Operator::Touches => {
                let (actor, other) = (self.actor(a?)?, self.actor(b?)?);
                self.touches(actor, other)? || self.touches(other, actor)?
            }
            Operator::ClearLine => {
                let (from, to) = self.extent(a?)?.nearest_pair(self.extent(b?)?);
                self.host.is_line_clear(from, to)
            }
            Operator::InCover => {
                let (place, threat) = self.extent(a?)?.nearest_pair(self.extent(b?)?);
                self.is_in_cover(place, threat)
            }
            Operator::IsDoing => {
                let id = self.actor(a?)?;
                let actor = self.facts.actor(id)?;
                let kind = actor.kind.filter(|_| self.facts.is_idle(id));
                let default = kind.and_then(|kind| self.pack.kinds[kind].default_command);
                actor.current_order.map(|order| order.command).or(default)? == self.command(b?)?
            }
            Operator::IsKind => Value::Kind(self.actor_state(a?)?.kind?) == self.value(b?)?,
            Operator::Same => self.value(a?)? == self.value(b?)?,
            Operator::CanUse => {
                let (ability, unit) = (self.tag(a?)?, self.unit?);
                if self.host.implements(Builtin::UseAbility.id()) {
                    self.host.can_use(unit, ability)
                } else {
                    let failure = self.ready_ability(unit, ability).err();
                    let is_ready = failure.is_none();
                    self.scratch.probe.record_value_failure(a?, failure);
                    is_ready
                }
            }
            ending => self.frame.ending == Some(ending),
        })
    }

    fn number_operator(&mut self, operator: Operator, operands: &[Code]) -> Option<f64> {
        use Operator::*;
        let (a, b) = (operands.first(), operands.get(1));
        match operator {
            EventMagnitude => return Some(self.frame.event.map_or(0.0, |event| event.magnitude)),
            Negate => return Some(-self.number(a?)?),
            Time => return Some(self.pack.seconds(self.facts.now - Tick(0))),
            If => {
                let chosen = if self.holds(a?) { b } else { operands.get(2) };
                return self.number(chosen?);
            }
            Abs => return Some(self.number(a?)?.abs()),
            Round => return Some(self.number(a?)?.round()),
            Floor => return Some(self.number(a?)?.floor()),
            Ceil => return Some(self.number(a?)?.ceil()),
            Angle => return Some(self.direction(a?)?.degrees_to(self.direction(b?)?).abs()),
            PathLength => {
                let (from, to) = (self.extent(a?)?, self.extent(b?)?);
                return self.path_length(from, to);
            }
            SinceSensed => {
                let memory = self.memory(a?, b?)?;
                let age = self.pack.seconds(self.facts.now - memory.sensed);
                return Some(if memory.is_seen { 0.0 } else { age });
            }
            Distance => return Some(self.extent(a?)?.distance(self.extent(b?)?)),
            Stock => return self.tag(a?).map(|tag| self.stock(tag)),
            Held => {
                let (holder, tag) = (self.actor(a?)?, self.tag(b?)?);
                return Some(self.count_items(self.host.contents(holder).iter().copied(), tag));
            }
            Amount => return Some(self.facts.stack(self.host, self.actor(a?)?)?.count.into()),
            Cost => {
                let (ability, attribute) = (self.tag(a?)?, self.attribute_name(b?)?);
                let kind = &self.pack.kinds[self.facts.kind_of(self.unit?)?];
                let cost = kind.ability(ability)?.cost.iter().find(|&&(of, _)| of == attribute);
                return Some(cost.map_or(0.0, |&(_, cost)| cost));
            }
            Count => return self.with_actors(a?, |_, actors| Some(actors.len() as f64)),
            Sum => {
                return self.with_actors(a?, |this, actors| {
                    let add = |sum: f64, &actor: &ActorId| Some(sum + this.number_for(actor, b?)?);
                    actors.iter().try_fold(0.0, add)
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
            Remainder => floored_remainder(a, b),
            Power => libm::pow(a, b),
            Min => a.min(b),
            Max => a.max(b),
            Clamp => a.max(b).min(self.number(operands.get(2)?)?),
            Random => a + (b - a) * self.random(),
            _ => return None,
        })
    }

    pub(super) fn chance_per_tick(&self, per_second: f64) -> f64 {
        1.0 - libm::pow(1.0 - per_second.clamp(0.0, 1.0), self.pack.seconds(Ticks(1)))
    }

    /// A read-only query has no generator, and uses 0.5.
    fn random(&mut self) -> f64 {
        self.rng.as_mut().map_or(0.5, |rng| rng.next_f64())
    }
}

/// The result has the sign of `b`, and never reaches it.
fn floored_remainder(a: f64, b: f64) -> f64 {
    let rest = a % b;
    let rest = if (rest < 0.0) == (b < 0.0) { rest } else { rest + b };
    if rest == b { 0.0 } else { rest }
}
