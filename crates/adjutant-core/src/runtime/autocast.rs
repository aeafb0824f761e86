//! Orders that a unit gives itself.

use super::eval::Frame;
use super::facts::Facts;
use super::held_order::HeldOrder;
use super::run::RunContext;
use super::unit::{Unit, kind_def};
use super::{ActorId, CommandIndex, Obedience, Order, Pack, Runtime, Target, Value, Way};
use crate::recording::call::Call;

/// A cast that fails at once, say for want of a path, must not keep the unit from its order.
pub const RETRY_SECONDS: f64 = 1.0;

impl Runtime {
    /// Returns whether a unit autocasts a command, or `None` if it cannot.
    pub fn is_autocast_on(&self, unit: ActorId, command: CommandIndex) -> Option<bool> {
        self.kind_def(unit)?.card.contains(&command).then_some(())?;
        is_on(&self.pack, &self.world.facts, unit, command)
    }

    /// Turns a command's autocast on or off, for a unit or for each member of a group.
    pub fn set_autocast(&mut self, unit: ActorId, command: CommandIndex, is_on: bool) {
        self.note_call(|| Call::SetAutocast(unit, command, is_on));
        for unit in self.expand_groups(&[unit]) {
            if let Some(actor) = self.world.facts.actor_mut(unit) {
                let choices = &mut actor.controls.get_or_insert_default().autocasts;
                choices.retain(|&(other, _)| other != command);
                choices.push((command, is_on));
            }
        }
    }
}

fn is_on(pack: &Pack, facts: &Facts, unit: ActorId, command: CommandIndex) -> Option<bool> {
    let autocast = pack.commands.get(command)?.autocast.as_ref()?;
    let mut choices = facts.actor(unit)?.controls.iter().flat_map(|it| &it.autocasts);
    Some(choices.find(|&&(it, _)| it == command).map_or(autocast.is_on, |&(_, is_on)| is_on))
}

impl Unit {
    /// Gives the first command of the card that has a target and passes its checks.
    pub(super) fn autocast(&mut self, cx: &mut RunContext<'_>) -> Option<()> {
        let kind = kind_def(cx).filter(|_| cx.world.facts.now >= self.next_autocast)?;
        let is_free = self.current.as_ref().map_or_else(
            || cx.world.facts.is_idle(cx.unit),
            |held| {
                cx.pack.commands[held.order.command].allows_autocast
                    && !held.is_autocast
                    && held.can_restart(cx)
                    && self.run.is_some()
                    && !self.is_uncancellable(cx.pack)
                    && !self.is_full(Some(kind))
            },
        );
        is_free.then_some(())?;
        let current = self.current.as_ref().map(|held| held.order.command).or(kind.default_command);
        let mut others = kind.card.iter().filter(|&&command| Some(command) != current);
        let order = others.find_map(|&command| ready_order(cx, command))?;
        let held = HeldOrder {
            is_autocast: true,
            obedience: Some((cx.unit, Obedience::Obeys)),
            ..HeldOrder::new(cx.world.next_order_id(), order)
        };
        self.give(cx, held, Way::InsertFront);
        Some(())
    }
}

/// Makes every check in silence, so that an order which would be rejected is never given.
fn ready_order(cx: &mut RunContext<'_>, command: CommandIndex) -> Option<Order> {
    let def = cx.pack.commands.get(command)?;
    let autocast = def.autocast.as_ref()?;
    is_on(cx.pack, &cx.world.facts, cx.unit, command)?.then_some(())?;
    cx.switch_run(None, 0, false);
    let frame = Frame::default();
    let mut eval = cx.eval(&frame);
    eval.holds(&autocast.when).then_some(())?;
    let target = match &autocast.target {
        Some(target) => {
            let value = eval.value(target).filter(|it| !matches!(it, Value::Actor(None)))?;
            eval.target_for(def.rules.target, value)?
        }
        None => Target::None,
    };
    let order = Order::new(command, target);
    let passes = cx.check(&order, |check| {
        check.is_admitted()
            && check.price().is_ok()
            && check.check_target().is_ok()
            && check.ask_obedience() == Obedience::Obeys
    });
    passes.then_some(order)
}
