//! The built-in actions that give or run a command.

use super::action::{ActionRun, pass_values};
use super::arguments::Arg;
use super::{CommandRun, RunContext};
use crate::model::catalog::types;
use crate::model::{Policy, TargetType};
use crate::runtime::decision::Failure;
use crate::runtime::eval::{Eval, Frame};
use crate::runtime::program::Call;
use crate::runtime::{EventKind, Obedience, Order, Reason, Target, Value};

impl Eval<'_> {
    /// Converts a value to a type of target. A tree may aim at an actor's place, or toward it.
    pub fn target_for(&self, wanted: TargetType, value: Value) -> Option<Target> {
        let Some(wanted_type) = wanted.value_type() else { return Some(Target::None) };
        match self.convert(value, wanted_type)? {
            Value::Actor(actor) => actor.map(Target::Actor),
            Value::Location(at) | Value::Direction(at) => {
                Some(Target::Location(at).coerce_to(wanted))
            }
            _ => None,
        }
    }
}

pub fn build(
    cx: &mut RunContext<'_>,
    call: &Call,
    frame: &Frame,
    command: Arg<'_, types::Command>,
    target: Arg<'_, types::Target>,
) -> Option<Order> {
    let mut eval = cx.eval(frame);
    let command = eval.get(command)?;
    let wanted = eval.pack.commands.get(command)?.rules.target;
    let given = eval.get(target)?;
    let target = eval.target_for(wanted, given.into()).unwrap_or(given.coerce_to(wanted));
    let order = Order::new(command, target);
    let passed = pass_values(cx, call, frame)?;
    Some(passed.into_iter().fold(order, |order, (name, value)| order.with_argument(&name, value)))
}

pub fn run_command(cx: &mut RunContext<'_>, frame: &Frame, order: Order) -> Option<ActionRun> {
    let order = Order { issuer: frame.issuer, ..order };
    let checked = cx.check(&order, |check| check.admit()).and_then(|()| {
        if let Obedience::Refuses(says) = cx.check(&order, |check| check.ask_obedience()) {
            cx.world.emit(cx.unit, EventKind::Said(says.clone()));
            return Err(Reason::Refused { by: cx.unit, says });
        }
        cx.check(&order, |check| check.check_target())
    });
    cx.ok_or_record(checked.map_err(Failure::Rejected))?;
    let paid = cx.pay_within_order(&order).map_err(Failure::Rejected);
    let refund = cx.ok_or_record(paid)?;
    let started = cx.inside(order.command, |cx| CommandRun::start(cx, &order, &[]));
    let mut run = CommandRun { refund, ..started };
    if cx.pack.commands[order.command].rules.policy == Policy::Uncancellable {
        run.take_cancel_lock(cx);
    }
    Some(ActionRun::Command(Box::new(run)))
}
