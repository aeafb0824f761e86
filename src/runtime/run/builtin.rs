//! The built-in actions. Arguments are read by their position in the catalog.

use super::action::{Progress, next_handle, pass_values, write_output};
use super::timer::Deadline;
use super::{CommandRun, Cx};
use crate::model::catalog::Builtin;
use crate::model::{Policy, TargetType, Type};
use crate::runtime::decision::Failure;
use crate::runtime::eval::{Eval, Frame};
use crate::runtime::program::{Call, Code};
use crate::runtime::tags::{Grant, GrantSource};
use crate::runtime::{
    ActorId, EventKind, Goal, HostAction, Obedience, Order, Reason, Target, TreeEvent, Value, Way,
    Whom,
};

impl Call {
    pub(super) fn argument(&self, position: usize) -> Option<&Code> {
        self.arguments.get(position)?.as_ref()
    }
}

/// `None` means that an argument had no value, which fails the action.
pub fn start(
    cx: &mut Cx<'_>,
    builtin: Builtin,
    call: &Call,
    frame: &mut Frame,
) -> Option<Progress> {
    use Builtin::*;
    match builtin {
        Wait => {
            let seconds = cx.eval(frame).number(call.argument(0)?)?;
            let Deadline { tick, remainder } = cx.deadline(seconds);
            Some(Progress::Waiting(tick, remainder))
        }
        MoveTo | Follow | Flee | Wander | Face | Dash => {
            let action = movement(&mut cx.eval(frame), builtin, call)?;
            if call.is_lasting {
                cx.make_way_for(action);
            }
            Some(Progress::start_on_host(cx, action, &[], frame))
        }
        SetVariable => {
            let Code::Var(slot) = *call.argument(0)? else { return None };
            let value = cx.eval(frame).typed(call.argument(1)?, call.stores)?;
            frame.set(slot, value);
            Some(Progress::SUCCEEDED)
        }
        UseAbility => {
            let mut eval = cx.eval(frame);
            let (ability, target) = (eval.tag(call.argument(0)?)?, eval.target(call.argument(1)?)?);
            if eval.host.implements(builtin.id()) {
                let action = HostAction::UseAbility { ability, target };
                cx.make_way_for(action);
                return Some(Progress::start_on_host(cx, action, &[], frame));
            }
            let cast = eval.ready_ability(eval.unit?, ability).map(|ability| ability.cast_seconds);
            let seconds = cx.or_fault(cast)?;
            let Deadline { tick: until, remainder } = cx.deadline(seconds);
            Some(Progress::Casting { ability, until, remainder, target })
        }
        Spawn => spawn(cx, call, frame),
        Work | FindMaterial | PickUp | PutDown | UseUp | Transform => {
            super::labor::start(cx, builtin, call, frame)
        }
        RunCommand => run_command(cx, call, frame),
        AddTag | RemoveTag | HoldTag | ChangeAttribute | SetAttribute | Remember | SendEvent
        | Say | Remove | IssueOrder | AppendOrder | InsertOrder | CancelOrder | PostTask => {
            let mut actors = cx.world.scratch.take_list();
            let found = cx.eval(frame).actors(call.argument(0)?, &mut actors);
            let progress = found.and_then(|()| act_on(cx, &actors, builtin, call, frame));
            cx.world.scratch.return_list(actors);
            progress
        }
    }
}

fn movement(eval: &mut Eval<'_>, builtin: Builtin, call: &Call) -> Option<HostAction<'static>> {
    let first = call.argument(0)?;
    let size = |eval: &mut Eval<'_>, at: usize| Some(eval.number(call.argument(at)?)?.max(0.0));
    Some(match builtin {
        Builtin::MoveTo => HostAction::MoveTo { goal: eval.goal(first)?, within: size(eval, 1)? },
        Builtin::Follow => {
            let Goal::Actor(actor) = eval.goal(first)? else { return None };
            HostAction::Follow { actor, within: size(eval, 1)? }
        }
        Builtin::Flee => HostAction::Flee { from: eval.goal(first)?, distance: size(eval, 1)? },
        Builtin::Wander => {
            HostAction::Wander { around: eval.location(first)?, radius: size(eval, 1)? }
        }
        Builtin::Face => HostAction::Face { direction: eval.direction(first)? },
        Builtin::Dash => HostAction::Dash {
            direction: eval.direction(first)?,
            distance: size(eval, 1)?,
            speed: size(eval, 2)?,
        },
        _ => return None,
    })
}

/// Runs an action whose first argument is a list of actors. An empty list succeeds.
fn act_on(
    cx: &mut Cx<'_>,
    actors: &[ActorId],
    builtin: Builtin,
    call: &Call,
    frame: &Frame,
) -> Option<Progress> {
    use Builtin::*;
    let (pack, unit) = (cx.pack, cx.unit);
    let mut eval = cx.eval(frame);
    match builtin {
        AddTag => {
            let tag = eval.tag(call.argument(1)?)?;
            let span = optional_number(&mut eval, call, 2)?.map(|seconds| pack.ticks(seconds));
            for &actor in actors {
                cx.world.add_tag(pack, actor, tag, span);
            }
        }
        RemoveTag => {
            let tag = eval.tag(call.argument(1)?)?;
            for &actor in actors {
                cx.world.remove_tag(pack, actor, tag);
            }
        }
        HoldTag => {
            let tag = eval.tag(call.argument(1)?)?;
            let handle = next_handle(cx);
            let grant = Grant { tag, source: GrantSource::Action(handle) };
            cx.make_way();
            for &actor in actors {
                cx.world.grant(pack, actor, grant);
            }
            let mut holders = cx.world.scratch.take_list();
            holders.extend(actors);
            return Some(Progress::Holding(handle, holders));
        }
        ChangeAttribute | SetAttribute => {
            for &actor in actors {
                write_attribute(cx, actor, builtin, call, frame)?;
            }
        }
        Remember => {
            let Code::EntryName(entry) = *call.argument(1)? else { return None };
            let value = eval.typed(call.argument(2)?, call.stores)?;
            for &actor in actors {
                let blackboard = &mut cx.world.facts.actor_mut(actor)?.blackboard;
                blackboard.retain(|(held, _)| *held != entry);
                blackboard.push((entry, value.clone()));
                cx.world.mark_changed(actor);
            }
        }
        SendEvent => {
            let event = TreeEvent {
                tag: eval.tag(call.argument(1)?)?,
                source: Some(unit),
                target: eval.actor(call.argument(2)?),
                magnitude: eval.number(call.argument(3)?)?,
            };
            for &actor in actors {
                cx.world.send_event(actor, event);
            }
        }
        Say => {
            let Value::Text(words) = eval.value(call.argument(1)?)? else { return None };
            for &actor in actors {
                cx.world.emit(actor, EventKind::Said(words.clone()));
            }
        }
        Remove => {
            for &actor in actors {
                cx.world.remove_actor(actor);
            }
        }
        PostTask => {
            let Value::TaskType(task_type) = eval.value(call.argument(1)?)? else { return None };
            let wanted =
                EventKind::TaskWanted { task_type, is_alert: eval.holds(call.argument(2)?) };
            for &actor in actors {
                cx.world.emit(actor, wanted.clone());
            }
        }
        CancelOrder => cx.world.post_cancel(actors.to_vec()),
        IssueOrder | AppendOrder | InsertOrder => {
            let whom = if eval.holds(call.argument(3)?) { Whom::MostSuitable } else { Whom::All };
            let way = match builtin {
                IssueOrder => Way::Issue,
                AppendOrder => Way::Append,
                _ => Way::InsertFront,
            };
            let order = order(cx, call, 1, frame)?.issued_by(unit);
            cx.world.post_order(actors.to_vec(), order, way, whom);
        }
        _ => return None,
    }
    Some(Progress::SUCCEEDED)
}

/// The outer `None` is an argument with no value, and the inner one an argument left out.
pub(super) fn optional_number(
    eval: &mut Eval<'_>,
    call: &Call,
    position: usize,
) -> Option<Option<f64>> {
    call.argument(position).map_or(Some(None), |code| eval.number(code).map(Some))
}

/// Evaluates a number of items, rounded down.
pub(super) fn optional_count(
    eval: &mut Eval<'_>,
    call: &Call,
    position: usize,
) -> Option<Option<u32>> {
    Some(optional_number(eval, call, position)?.map(|count| count as u32))
}

fn write_attribute(
    cx: &mut Cx<'_>,
    actor: ActorId,
    builtin: Builtin,
    call: &Call,
    frame: &Frame,
) -> Option<()> {
    let mut eval = cx.eval(frame);
    eval.candidate = Some(actor);
    let attribute = eval.attribute_name(call.argument(1)?)?;
    let mut value = eval.number(call.argument(2)?)?;
    let old = eval.live_attribute(actor, attribute);
    if builtin == Builtin::ChangeAttribute {
        let old = old?;
        // A bound stops the change; it does not pull back a value that was already past it.
        let floor =
            optional_number(&mut eval, call, 3)?.map_or(f64::NEG_INFINITY, |min| min.min(old));
        let ceiling =
            optional_number(&mut eval, call, 4)?.map_or(f64::INFINITY, |max| max.max(old));
        value = (old + value).clamp(floor, ceiling);
    } else if let Some((old, seen)) = old.zip(eval.attribute(actor, attribute))
        && old != seen
        && !eval.facts.outset.is_overwritten(actor, attribute)
    {
        // A unit that sets its own attribute must not undo another's change that it cannot see yet.
        value = (value + (old - seen)).max(value.min(old).min(0.0));
    }
    let old = old.unwrap_or(value);
    value.is_finite().then_some(())?;
    cx.world.write_attribute(cx.pack, cx.host, (actor, attribute), old, value);
    let outset = &mut cx.world.facts.outset;
    if builtin == Builtin::SetAttribute && actor != cx.unit {
        outset.note_overwritten(actor, attribute);
    } else if builtin == Builtin::SetAttribute && outset.is_overwritten(actor, attribute) {
        outset.forget_attribute(actor, attribute);
    }
    Some(())
}

fn spawn(cx: &mut Cx<'_>, call: &Call, frame: &mut Frame) -> Option<Progress> {
    let mut eval = cx.eval(frame);
    let Value::Kind(kind) = eval.value(call.argument(0)?)? else { return None };
    let at = eval.location(call.argument(1)?)?;
    let group = match call.argument(2) {
        Some(group) => eval.actor(group),
        None => eval.facts.actors.get(&eval.unit?)?.team,
    };
    let count = optional_count(&mut eval, call, 3)?.unwrap_or(1);
    let actor = cx.spawn(&[(kind, count)], at, group, |_| ())?;
    write_output(cx, &call.outputs, frame, "actor", Value::Actor(actor));
    Some(Progress::SUCCEEDED)
}

/// Builds the order for a call whose command argument is at `position`, with the target next.
fn order(cx: &mut Cx<'_>, call: &Call, position: usize, frame: &Frame) -> Option<Order> {
    let mut eval = cx.eval(frame);
    let command = eval.command(call.argument(position)?)?;
    let wanted = eval.pack.commands.get(command)?.rules.target;
    let given = eval.target(call.argument(position + 1)?)?;
    // A tree may aim a command at an actor's place, or toward it.
    let stand_in = match wanted {
        TargetType::Location => eval.convert(given.into(), Type::Location),
        TargetType::Direction => eval.convert(given.into(), Type::Direction),
        TargetType::NoTarget | TargetType::Actor => None,
    };
    let target = match stand_in {
        Some(Value::Location(at) | Value::Direction(at)) => Target::Location(at),
        _ => given,
    };
    let order = Order::new(command, target.as_type(wanted));
    let passed = pass_values(cx, call, frame)?;
    Some(passed.into_iter().fold(order, |order, (name, value)| order.with_argument(&name, value)))
}

fn run_command(cx: &mut Cx<'_>, call: &Call, frame: &Frame) -> Option<Progress> {
    let order = Order { issuer: frame.issuer, ..order(cx, call, 0, frame)? };
    let checked = cx.check(&order, |check| check.admit()).and_then(|()| {
        if let Obedience::Refuses(says) = cx.check(&order, |check| check.obedience()) {
            cx.world.emit(cx.unit, EventKind::Said(says.clone()));
            return Err(Reason::Refused { by: cx.unit, says });
        }
        cx.check(&order, |check| check.target_is_valid())
    });
    cx.or_fault(checked.map_err(Failure::Rejected))?;
    let mut run = CommandRun::start(cx, &order, &[]);
    if cx.pack.commands[order.command].rules.policy == Policy::Uncancellable {
        run.guard(cx);
    }
    Some(Progress::Command(Box::new(run)))
}
