//! What each built-in action does when it starts. `None` always means that the action has failed.

use super::action::{ActionRun, next_handle, write_output};
use super::arguments::{Arg, Evaluate};
use super::production::ProductionRun;
use super::route::RouteWalk;
use super::timer::Deadline;
use super::{RunContext, attributes, labor, orders, turning};
use crate::model::catalog::{Builtin, BuiltinCall, types};
use crate::runtime::decision::{Failure, Limit};
use crate::runtime::eval::{Eval, Frame};
use crate::runtime::program::Call;
use crate::runtime::tags::{Grant, GrantSource};
use crate::runtime::{ActorId, EventKind, Goal, HostAction, TreeEvent, Value, Way, Whom};

pub fn start(
    cx: &mut RunContext<'_>,
    builtin: Builtin,
    call: &Call,
    frame: &mut Frame,
) -> Option<ActionRun> {
    use BuiltinCall::*;
    let pack = cx.pack;
    match builtin.bind(&call.arguments)? {
        Wait { seconds } => {
            let seconds = cx.eval(frame).get(seconds)?;
            let Deadline { tick, remainder } = cx.deadline(seconds);
            Some(ActionRun::Waiting(tick, remainder))
        }
        MoveTo { to, within } => start_movement(cx, call, frame, |eval| {
            Some(HostAction::MoveTo { goal: eval.goal(to.0)?, within: eval.magnitude(within)? })
        }),
        Follow { actor, within } => start_movement(cx, call, frame, |eval| {
            let Goal::Actor(actor) = eval.goal(actor.0)? else { return None };
            Some(HostAction::Follow { actor, within: eval.magnitude(within)? })
        }),
        Flee { from, distance } => start_movement(cx, call, frame, |eval| {
            Some(HostAction::Flee { from: eval.goal(from.0)?, distance: eval.magnitude(distance)? })
        }),
        Wander { around, radius } => start_movement(cx, call, frame, |eval| {
            Some(HostAction::Wander { around: eval.get(around)?, radius: eval.magnitude(radius)? })
        }),
        Face { toward } => start_movement(cx, call, frame, |eval| {
            Some(HostAction::Face { direction: eval.get(toward)? })
        }),
        Dash { toward, distance, speed } => start_movement(cx, call, frame, |eval| {
            let direction = eval.get(toward)?;
            let distance = eval.magnitude(distance)?;
            Some(HostAction::Dash { direction, distance, speed: eval.magnitude(speed)? })
        }),
        AddTag { actor, tag, seconds } => {
            for_each_actor(cx, frame, actor, (tag, seconds), |cx, actor, &(tag, seconds)| {
                cx.world.add_tag(pack, actor, tag, seconds.map(|it| pack.ticks(it)));
            })
        }
        RemoveTag { actor, tag } => for_each_actor(cx, frame, actor, tag, |cx, actor, &tag| {
            cx.world.remove_tag(pack, actor, tag);
        }),
        HoldTag { actor, tag } => {
            let mut holders = cx.world.scratch.take_list();
            let mut eval = cx.eval(frame);
            let Some(tag) = eval.actors(actor.0, &mut holders).and_then(|()| eval.get(tag)) else {
                cx.world.scratch.return_list(holders);
                return None;
            };
            let handle = next_handle(cx);
            cx.preempt();
            for &actor in &holders {
                cx.world.grant(pack, actor, Grant { tag, source: GrantSource::Action(handle) });
            }
            Some(ActionRun::HoldingTag(handle, holders))
        }
        ChangeAttribute { actor, attribute, by, min, max } => {
            with_actors(cx, frame, actor, |cx, actors| {
                let change =
                    |&it: &ActorId| attributes::change(cx, frame, it, (attribute, by), (min, max));
                actors.iter().try_for_each(change)
            })
        }
        SetAttribute { actor, attribute, to } => with_actors(cx, frame, actor, |cx, actors| {
            actors.iter().try_for_each(|&actor| attributes::set(cx, frame, actor, (attribute, to)))
        }),
        SetVariable { variable, to } => {
            let slot = cx.eval(frame).get(variable)?;
            let value = cx.eval(frame).value_as(to.0, call.stored_type)?;
            frame.set(slot, value);
            Some(ActionRun::SUCCEEDED)
        }
        Remember { actor, entry, r#as } => with_actors(cx, frame, actor, |cx, actors| {
            let entry = cx.eval(frame).get(entry)?;
            let value = cx.eval(frame).value_as(r#as.0, call.stored_type)?;
            for &actor in actors {
                let blackboard = &mut cx.world.facts.actor_mut(actor)?.blackboard;
                blackboard.retain(|(held, _)| *held != entry);
                blackboard.push((entry, value.clone()));
                cx.world.mark_changed(actor);
            }
            Some(())
        }),
        SendEvent { actor, event, target, magnitude, at } => {
            with_actors(cx, frame, actor, |cx, actors| {
                let mut eval = cx.eval(frame);
                let event = TreeEvent {
                    tag: eval.get(event)?,
                    source: eval.unit,
                    target: eval.get(target),
                    magnitude: eval.get(magnitude)?,
                    place: eval.get(at)?,
                };
                for &actor in actors {
                    cx.world.send_event(actor, event);
                    cx.world.emit(cx.unit, EventKind::Sent { to: actor, tag: event.tag });
                }
                Some(())
            })
        }
        Say { actor, text } => for_each_actor(cx, frame, actor, text, |cx, actor, text| {
            cx.world.emit(actor, EventKind::Said(text.clone()));
        }),
        UseAbility { ability, target } => {
            let mut eval = cx.eval(frame);
            let (ability, target) = eval.get((ability, target))?;
            if eval.host.implements(builtin.id()) {
                let action = HostAction::UseAbility { ability, target };
                cx.preempt_for(action);
                return Some(ActionRun::start_on_host(cx, action, &[], frame));
            }
            let cast = eval.ready_ability(eval.unit?, ability).map(|ability| ability.cast_seconds);
            let seconds = cx.ok_or_record(cast)?;
            let Deadline { tick: until, remainder } = cx.deadline(seconds);
            Some(ActionRun::Casting { ability, until, remainder, target })
        }
        Spawn { kind, at, group, count } => {
            let mut eval = cx.eval(frame);
            let (kind, at) = eval.get((kind, at))?;
            let group = match group {
                Some(group) => eval.get(group),
                None => eval.facts.actors.get(&eval.unit?)?.team,
            };
            let count = eval.get(count)?.map_or(1, |count| count as u32);
            let actor = cx.spawn(&[(kind, count)], at, group, |_| ())?;
            write_output(cx, &call.outputs, frame, "actor", Value::Actor(actor));
            Some(ActionRun::SUCCEEDED)
        }
        Produce { kind, seconds, .. } => {
            let (kind, seconds) = cx.eval(frame).get((kind, seconds))?;
            Some(ActionRun::Producing(Box::new(ProductionRun::start(cx, kind, seconds))))
        }
        SetRally { to } => {
            let to = cx.eval(frame).get(to)?.finite_or_none();
            cx.world.facts.actor_mut(cx.unit)?.controls.get_or_insert_default().rally_point = to;
            Some(ActionRun::SUCCEEDED)
        }
        Remove { actor } => with_actors(cx, frame, actor, |cx, actors| {
            for &actor in actors {
                cx.world.remove_actor(actor);
            }
            Some(())
        }),
        Work { on, seconds, rate } => {
            let on = existing_actor(cx, frame, on)?;
            let (seconds, rate) = cx.eval(frame).get((seconds, rate))?;
            Some(labor::start_work(cx, on, seconds, rate))
        }
        FindMaterial { more_within } => {
            let more_within = cx.eval(frame).get(more_within)?;
            labor::find_material(cx, more_within)
        }
        PickUp { item, count, within } => {
            let item = existing_actor(cx, frame, item)?;
            let (count, within) = cx.eval(frame).get((count, within))?;
            cx.pick_up(item, count.map(|count| count as u32), within)
                .and(Some(ActionRun::SUCCEEDED))
        }
        PutDown { into, within } => {
            let into = into.map_or(Some(None), |into| existing_actor(cx, frame, into).map(Some))?;
            let within = cx.eval(frame).get(within)?;
            cx.put_down(into, within).and(Some(ActionRun::SUCCEEDED))
        }
        UseUp { from, tag, count } => {
            let from = existing_actor(cx, frame, from)?;
            let (tag, count) = cx.eval(frame).get((tag, count))?;
            cx.use_up(from, tag, count.map(|count| count as u32)).and(Some(ActionRun::SUCCEEDED))
        }
        Transform { object } => {
            let object = existing_actor(cx, frame, object)?;
            labor::start_transform(cx, frame, object)
        }
        PostTask { object, task, alert } => {
            for_each_actor(cx, frame, object, (task, alert), |cx, actor, &(task_type, is_alert)| {
                cx.world.emit(actor, EventKind::TaskWanted { task_type, is_alert });
            })
        }
        RunCommand { command, target } => {
            let order = orders::build(cx, call, frame, command, target)?;
            orders::run_command(cx, frame, order)
        }
        ref giving @ (IssueOrder { unit, command, target, only_best }
        | AppendOrder { unit, command, target, only_best }
        | InsertOrder { unit, command, target, only_best }) => {
            let way = match giving {
                IssueOrder { .. } => Way::Issue,
                AppendOrder { .. } => Way::Append,
                _ => Way::InsertFront,
            };
            with_actors(cx, frame, unit, |cx, units| {
                let whom =
                    if cx.eval(frame).get(only_best)? { Whom::MostSuitable } else { Whom::All };
                let order = orders::build(cx, call, frame, command, target)?.issued_by(cx.unit);
                cx.world.post_order(units.to_vec(), order, way, whom);
                Some(())
            })
        }
        SmartOrder { unit, target } => with_actors(cx, frame, unit, |cx, units| {
            let target = cx.eval(frame).get(target)?;
            cx.post_smart(units, target);
            Some(())
        }),
        CancelOrder { unit } => with_actors(cx, frame, unit, |cx, units| {
            cx.world.post_cancel(units.to_vec());
            Some(())
        }),
        MakeNoise { loudness, at } => {
            let mut eval = cx.eval(frame);
            let (loudness, at) = eval.get((loudness, at))?;
            let at = at.or_else(|| eval.position(eval.unit?))?;
            let has_room = cx.world.make_noise(cx.unit, at, loudness);
            cx.require(has_room, Failure::OverLimit(Limit::Noises)).and(Some(ActionRun::SUCCEEDED))
        }
        Turn { toward, degrees_per_second } => {
            let mut eval = cx.eval(frame);
            let (toward, rate) = (eval.target(toward.0)?, eval.magnitude(degrees_per_second)?);
            Some(turning::start(cx, toward, rate))
        }
        WaitUntil { that } => {
            let holds = cx.eval(frame).get(that)?;
            Some(if holds { ActionRun::SUCCEEDED } else { ActionRun::WaitingUntil })
        }
        WalkRoute { route, .. } => {
            let route = cx.eval(frame).get(route)?;
            RouteWalk::start(cx, route, call, frame)
        }
    }
}

fn start_movement(
    cx: &mut RunContext<'_>,
    call: &Call,
    frame: &mut Frame,
    action: impl FnOnce(&mut Eval<'_>) -> Option<HostAction<'static>>,
) -> Option<ActionRun> {
    let action = action(&mut cx.eval(frame))?;
    if call.is_lasting {
        cx.preempt_for(action);
    }
    Some(ActionRun::start_on_host(cx, action, &[], frame))
}

/// Runs an instant action on a list of actors. An empty list succeeds.
fn with_actors(
    cx: &mut RunContext<'_>,
    frame: &Frame,
    actors: Arg<'_, types::Actors>,
    apply: impl FnOnce(&mut RunContext<'_>, &[ActorId]) -> Option<()>,
) -> Option<ActionRun> {
    let mut list = cx.world.scratch.take_list();
    let result = cx.eval(frame).actors(actors.0, &mut list).and_then(|()| apply(cx, &list));
    cx.world.scratch.return_list(list);
    result.and(Some(ActionRun::SUCCEEDED))
}

/// Evaluates the actors, then the other `arguments` once, and applies those to each actor.
fn for_each_actor<A: Evaluate>(
    cx: &mut RunContext<'_>,
    frame: &Frame,
    actors: Arg<'_, types::Actors>,
    arguments: A,
    apply: impl Fn(&mut RunContext<'_>, ActorId, &A::Output),
) -> Option<ActionRun> {
    with_actors(cx, frame, actors, |cx, actors| {
        let values = cx.eval(frame).get(arguments)?;
        for &actor in actors {
            apply(cx, actor, &values);
        }
        Some(())
    })
}

fn existing_actor(
    cx: &mut RunContext<'_>,
    frame: &Frame,
    actor: Arg<'_, types::Actor>,
) -> Option<ActorId> {
    let actor = cx.eval(frame).get(actor)?;
    cx.require(cx.world.facts.actor(actor).is_some(), Failure::ActorGone).and(Some(actor))
}
