//! The built-in actions of colony work.

use super::RunContext;
use super::action::ActionRun;
use crate::runtime::decision::Failure;
use crate::runtime::eval::Frame;
use crate::runtime::facts::WorkProgress;
use crate::runtime::{ActorId, EventKind, HostAction, ReservedItems, Status};

pub fn start_work(cx: &mut RunContext<'_>, on: ActorId, seconds: f64, rate: f64) -> ActionRun {
    cx.world.emit(cx.unit, EventKind::WorkBegun(on));
    match cx.pack.ticks(seconds).0 {
        0 => ActionRun::SUCCEEDED,
        ticks => ActionRun::Working { on, share: rate.max(0.0) / ticks as f64 },
    }
}

pub fn find_material(cx: &mut RunContext<'_>, more_within: Option<f64>) -> Option<ActionRun> {
    let reserved = cx.world.facts.reserved_items(cx.unit).ok_or(Failure::NoMaterial);
    let reserved = cx.ok_or_record(reserved)?;
    let is_for_more = more_within.is_some() && is_in_hand(cx, reserved);
    if is_for_more {
        let seeking = ReservedItems { seeks_within: more_within, ..reserved };
        cx.world.facts.set_reserved_items(cx.unit, Some(seeking));
    }
    if is_for_more || reserved.material.is_none() {
        cx.world.emit(cx.unit, EventKind::MaterialWanted);
    }
    Some(if is_for_more { ActionRun::AwaitingMore } else { ActionRun::AwaitingMaterial })
}

pub fn start_transform(
    cx: &mut RunContext<'_>,
    frame: &Frame,
    object: ActorId,
) -> Option<ActionRun> {
    let eval = cx.eval(frame);
    let kind = eval.facts.kind_of(object)?;
    let is_supplied = eval.pack.kinds[kind].materials.iter().all(|&(tag, count)| {
        eval.count_items(eval.host.contents(object).iter().copied(), tag) >= count.into()
    });
    cx.require(is_supplied, Failure::TooFewItems)?;
    let action = HostAction::Clear { object, will_block: cx.pack.will_block(kind) };
    Some(ActionRun::start_transform(cx, object, action))
}

/// Adds one tick's `share` to what this order's command has done on an object.
pub fn add_work(cx: &mut RunContext<'_>, on: ActorId, share: f64) -> Status {
    /// Summed shares can fall just short of 1 through rounding, which must not cost a tick.
    const EPSILON: f64 = 1e-9;

    let command = cx.order.map(|(_, command)| command);
    let Some(object) = cx.world.facts.actor_mut(on) else { return Status::Failed };
    let earlier = object.work_progress.iter().position(|progress| progress.command == command);
    let done = earlier.map_or(0.0, |position| object.work_progress.remove(position).done) + share;
    if done >= 1.0 - EPSILON {
        return Status::Succeeded;
    }
    object.work_progress.push(WorkProgress { command, done });
    Status::Running
}

/// Checks whether the board has found material. When more is wanted, the carried stack is not it.
pub fn poll_material(cx: &RunContext<'_>, is_for_more: bool) -> Status {
    match cx.world.facts.reserved_items(cx.unit) {
        None => Status::Failed,
        Some(reserved) if reserved.material.is_none() || reserved.seeks_within.is_some() => {
            Status::Running
        }
        Some(reserved) => Status::from_success(!(is_for_more && is_in_hand(cx, reserved))),
    }
}

fn is_in_hand(cx: &RunContext<'_>, reserved: ReservedItems) -> bool {
    let stack = reserved.material.and_then(|material| cx.world.facts.stack(cx.host, material));
    stack.is_some_and(|stack| stack.holder == Some(cx.unit))
}

/// Replaces an object whose place the host has cleared, or else changes nothing.
pub fn transform(cx: &mut RunContext<'_>, object: ActorId) -> Option<()> {
    let (actor, at) = (cx.world.facts.actor(object)?, cx.host.position(object)?);
    let (kind, team) = (&cx.pack.kinds[actor.kind?], actor.team);
    let replace = |cx: &mut RunContext<'_>| {
        if kind.stores.is_empty() {
            cx.use_up(object, None, None);
        }
        // A store's other contents are not materials, and drop to the ground.
        for &(tag, count) in kind.materials.iter().filter(|_| !kind.stores.is_empty()) {
            cx.use_up(object, Some(tag), Some(count));
        }
        cx.world.remove_actor(object);
    };
    cx.spawn(&kind.becomes, at, team, replace).map(drop)
}
