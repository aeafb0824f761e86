//! The script of a scenario that is made from a game: what actors cannot start with.

use adjutant_core::model::{Expr, InputOf, Real, ScriptStep};
use adjutant_core::recording::call::Call;
use adjutant_core::{ActorId, Location, Order, Pack, Target, Value, Way, Whom};

use super::{Maker, SECONDS};
use crate::{HistoryView, WorldView};

/// Returns the places that the orders of the script will aim at.
pub fn places_ordered(
    world: &dyn WorldView,
    history: &dyn HistoryView,
) -> impl Iterator<Item = Location> {
    let (runtime, now) = (world.runtime(), world.now());
    let held = runtime
        .actors()
        .flat_map(|it| runtime.current_order(it).into_iter().chain(runtime.queue(it)));
    let mut targets = Vec::from_iter(held.map(|it| it.order.target));
    for (_, call) in history.game_calls(now..=now + world.pack().ticks(SECONDS)) {
        match call {
            Call::Give(_, Order { target, .. }, _) | Call::GiveSmart(_, target, _) => {
                targets.push(target)
            }
            Call::DispatchRequests(all) => {
                targets.extend(all.iter().flat_map(|it| &it.order).map(|it| it.0.target))
            }
            _ => {}
        }
    }
    targets.into_iter().filter_map(|it| if let Target::Location(at) = it { Some(at) } else { None })
}

impl Maker<'_> {
    pub(super) fn script(&self, history: &dyn HistoryView) -> Vec<(Real, ScriptStep)> {
        let (runtime, pack, now) = (self.world.runtime(), self.world.pack(), self.world.now());
        let mut steps = self.task_steps();
        // Tags come last, since one such as Stunned would have the orders rejected.
        steps.extend(runtime.actors().flat_map(|actor| self.held_orders(actor)));
        steps.extend(runtime.actors().flat_map(|actor| self.state_steps(actor)));
        let mut script = Vec::from_iter(steps.into_iter().map(|step| (Real::ZERO, step)));
        for (tick, call) in history.game_calls(now..=now + pack.ticks(SECONDS)) {
            let seconds = Real::new((pack.seconds(tick - now) * 1e3).round() / 1e3);
            // The game may have got its command after the scenario's moment.
            let pack = history.world_for(self.world, tick).pack();
            let steps = self.steps_of(pack, call.fits(pack).then_some(call), tick == now);
            script.extend(steps.into_iter().map(|step| (seconds, step)));
        }
        script
    }

    fn task_steps(&self) -> Vec<ScriptStep> {
        let by_hand =
            self.world.board().tasks().into_iter().filter(|it| self.world.has_tool(it.task_type));
        let steps = by_hand.filter_map(|posted| {
            let task = self.world.pack().task_type_id(posted.task_type).into();
            Some(match self.name(Some(posted.object)) {
                Some(object) => InputOf::Post { task, object },
                None => InputOf::Designate { task, at: self.place_of(posted.object)?, to: None },
            })
        });
        steps.collect()
    }

    /// The task board gives its own orders again by itself.
    fn held_orders(&self, unit: ActorId) -> impl Iterator<Item = ScriptStep> {
        let runtime = self.world.runtime();
        let held = runtime.current_order(unit).into_iter().chain(runtime.queue(unit));
        let given = held.filter(|it| self.world.board().task_of_order(it.id).is_none());
        let pack = self.world.pack();
        given.filter_map(move |it| self.order_step(pack, &[unit], it.order, Way::Append, Whom::All))
    }

    fn state_steps(&self, actor: ActorId) -> Vec<ScriptStep> {
        let (runtime, pack, board) = (self.world.runtime(), self.world.pack(), self.world.board());
        let Some(name) = self.name(Some(actor)) else { return Vec::new() };
        let mut steps = Vec::from_iter(runtime.own_tags(actor).filter_map(|(tag, time_left)| {
            let seconds = Some(Real::hundredths(pack.seconds(time_left?)));
            Some(InputOf::AddTag { actor: name.clone(), tag: pack.tag_name(tag).into(), seconds })
        }));
        for (command, id, def) in pack.commands.iter().filter(|_| runtime.is_unit(actor)) {
            let usual = def.autocast.as_ref().map(|it| it.is_on);
            if let Some(on) = runtime.is_autocast_on(actor, command).filter(|&on| Some(on) != usual)
            {
                steps.push(InputOf::SetAutocast { unit: name.clone(), command: id.into(), on });
            }
        }
        steps.extend(
            board.is_forbidden(actor).then(|| InputOf::Forbid { object: name.clone(), on: true }),
        );
        steps.extend(board.is_alert(actor).then_some(InputOf::Alert { object: name, on: true }));
        steps
    }

    /// Of the orders that the game gave at the first moment, those that were taken are held already.
    fn steps_of(&self, pack: &Pack, call: Option<Call>, is_first_moment: bool) -> Vec<ScriptStep> {
        let runtime = self.world.runtime();
        let order_step = |units: &[ActorId], order: &Order, way: Way, whom: Whom| {
            let members = runtime.expand_groups(units).into_iter();
            let mut held = members
                .flat_map(|it| runtime.current_order(it).into_iter().chain(runtime.queue(it)));
            let is_held = is_first_moment && held.any(|it| it.order.command == order.command);
            self.order_step(pack, units, order, way, whom).filter(|_| !is_held)
        };
        let step = match call {
            Some(Call::Give(unit, order, way)) => order_step(&[unit], &order, way, Whom::All),
            Some(Call::DispatchRequests(requests)) => {
                let steps = requests.iter().filter_map(|request| {
                    let (order, way, whom) = request.order.as_ref()?;
                    order_step(&request.recipients, order, *way, *whom)
                });
                return steps.collect();
            }
            _ if is_first_moment => None,
            Some(Call::GiveSmart(units, target, way)) => {
                let mut names = units.into_iter().filter_map(|unit| self.name(Some(unit)));
                let parts = names.next().zip(self.target(target));
                parts.map(|(unit, target)| InputOf::Smart {
                    unit,
                    also: names.collect(),
                    target,
                    way,
                })
            }
            Some(Call::Cancel(unit)) => self.name(Some(unit)).map(|unit| InputOf::Cancel { unit }),
            Some(Call::ClearQueue(unit)) => {
                self.name(Some(unit)).map(|unit| InputOf::ClearQueue { unit })
            }
            _ => None,
        };
        step.into_iter().collect()
    }

    fn order_step(
        &self,
        pack: &Pack,
        units: &[ActorId],
        order: &Order,
        way: Way,
        whom: Whom,
    ) -> Option<ScriptStep> {
        let mut names = units.iter().filter_map(|&unit| self.name(Some(unit)));
        let (unit, command) = (names.next()?, pack.command_id(order.command).into());
        let (target, only_best) = (self.target(order.target)?, whom == Whom::MostSuitable);
        let mut step = ScriptStep::order(way, unit, names.collect(), command, target, only_best);
        let (.., arguments) = step.order_mut()?;
        arguments.extend(
            order
                .arguments()
                .filter_map(|(name, it)| Some((name.to_owned(), self.literal(pack, it)?))),
        );
        if let InputOf::Issue { issuer, .. }
        | InputOf::Append { issuer, .. }
        | InputOf::InsertFront { issuer, .. } = &mut step
        {
            *issuer = self.name(order.issuer);
        }
        Some(step)
    }

    /// The outer `None` means a target that the scenario does not have.
    fn target(&self, target: Target) -> Option<Option<Expr>> {
        let literal = || self.literal(self.world.pack(), &target.into());
        if target == Target::None { Some(None) } else { literal().map(Some) }
    }

    fn literal(&self, pack: &Pack, value: &Value) -> Option<Expr> {
        let real = Real::new;
        Some(match *value {
            Value::Number(number) => Expr::Number(real(number)),
            Value::Bool(true) => Expr::Always,
            Value::Bool(false) => Expr::Never,
            Value::Text(ref text) => Expr::Text(text.to_string()),
            Value::Tag(tag) => Expr::Tag(pack.tag_name(tag).into()),
            Value::Location(at) => self
                .ground
                .place(at)
                .map(|at| Expr::Location(real(at.x), real(at.y), Real::ZERO))?,
            Value::Direction(to) => Expr::Direction(real(to.x), real(to.y), real(to.z)),
            Value::Actor(actor) => Expr::Actor(self.name(actor)?),
            Value::Command(command) => Expr::Command(pack.command_id(command).into()),
            Value::Kind(kind) => Expr::Kind(pack.kind_id(kind).into()),
            Value::TaskType(task_type) => Expr::TaskType(pack.task_type_id(task_type).into()),
            Value::Actors(_) => return None,
        })
    }
}
