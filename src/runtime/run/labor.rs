//! The built-in actions of colony work. Arguments are read by their position in the catalog.

use super::Cx;
use super::action::Progress;
use super::builtin::{optional_count, optional_number};
use crate::model::catalog::Builtin;
use crate::runtime::decision::Failure;
use crate::runtime::eval::Frame;
use crate::runtime::facts::Toil;
use crate::runtime::program::Call;
use crate::runtime::{ActorId, Errand, EventKind, HostAction, Status};

/// Starts an action. `None` means that it failed.
pub fn start(
    cx: &mut Cx<'_>,
    builtin: Builtin,
    call: &Call,
    frame: &mut Frame,
) -> Option<Progress> {
    let (pack, unit) = (cx.pack, cx.unit);
    // The first argument is the actor that the action is about, and only `drop` may leave it out.
    let subject = match call.argument(0).filter(|_| builtin != Builtin::FindMaterial) {
        Some(code) => Some(cx.eval(frame).actor(code)?),
        None => None,
    };
    cx.require(subject.is_none_or(|actor| cx.world.facts.actor(actor).is_some()), Failure::Gone)?;
    let mut eval = cx.eval(frame);
    match builtin {
        Builtin::Work => {
            let ticks = pack.ticks(eval.number(call.argument(1)?)?).0;
            let rate = eval.number(call.argument(2)?)?.max(0.0);
            cx.world.emit(unit, EventKind::WorkBegun(subject?));
            if ticks > 0 {
                return Some(Progress::Working { on: subject?, share: rate / ticks as f64 });
            }
        }
        Builtin::FindMaterial => {
            let further = optional_number(&mut eval, call, 0)?;
            let errand = cx.world.facts.errand(unit).ok_or(Failure::NoMaterial);
            let errand = cx.or_fault(errand)?;
            let is_for_more = further.is_some() && is_in_hand(cx, errand);
            if is_for_more {
                cx.world.facts.set_errand(unit, Some(Errand { seeks_within: further, ..errand }));
            }
            if is_for_more || errand.material.is_none() {
                cx.world.emit(unit, EventKind::MaterialWanted);
            }
            return Some(if is_for_more { Progress::SeekingMore } else { Progress::Seeking });
        }
        Builtin::PickUp => {
            let count = optional_count(&mut eval, call, 1)?;
            let reach = optional_number(&mut eval, call, 2)??;
            cx.pick_up(subject?, count, reach)?;
        }
        Builtin::PutDown => {
            let reach = eval.number(call.argument(1)?)?;
            cx.put_down(subject, reach)?;
        }
        Builtin::UseUp => {
            let tag = call.argument(1).map_or(Some(None), |code| eval.tag(code).map(Some))?;
            let count = optional_count(&mut eval, call, 2)?;
            cx.use_up(subject?, tag, count)?;
        }
        Builtin::Transform => {
            let object = subject?;
            let kind = eval.facts.kind_of(object)?;
            let is_supplied = pack.kinds[kind].materials.iter().all(|&(tag, count)| {
                eval.count_items(eval.host.contents(object).iter().copied(), tag) >= count.into()
            });
            cx.require(is_supplied, Failure::TooFew)?;
            let will_block = pack.will_block(kind);
            let action = HostAction::Clear { object, will_block };
            return Some(Progress::start_transform(cx, object, action));
        }
        _ => return None,
    }
    Some(Progress::SUCCEEDED)
}

/// Adds one tick's `share` to what this order's command has done on an object.
pub fn work(cx: &mut Cx<'_>, on: ActorId, share: f64) -> Status {
    /// Summed shares can fall just short of 1 through rounding, which must not cost a tick.
    const EPSILON: f64 = 1e-9;

    let command = cx.order.map(|(_, command)| command);
    let Some(object) = cx.world.facts.actor_mut(on) else { return Status::Failed };
    let earlier = object.toil.iter().position(|toil| toil.command == command);
    let done = earlier.map_or(0.0, |position| object.toil.remove(position).done) + share;
    if done >= 1.0 - EPSILON {
        return Status::Succeeded;
    }
    object.toil.push(Toil { command, done });
    Status::Running
}

/// Checks whether the board has found material. When more is wanted, the carried stack is not it.
pub fn seek(cx: &Cx<'_>, is_for_more: bool) -> Status {
    match cx.world.facts.errand(cx.unit) {
        None => Status::Failed,
        Some(errand) if errand.material.is_none() || errand.seeks_within.is_some() => {
            Status::Running
        }
        Some(errand) => Status::from_success(!(is_for_more && is_in_hand(cx, errand))),
    }
}

fn is_in_hand(cx: &Cx<'_>, errand: Errand) -> bool {
    let stack = errand.material.and_then(|material| cx.world.facts.stack(cx.host, material));
    stack.is_some_and(|stack| stack.holder == Some(cx.unit))
}

/// Replaces an object whose place the host has cleared, or else changes nothing.
pub fn transform(cx: &mut Cx<'_>, object: ActorId) -> Option<()> {
    let (actor, at) = (cx.world.facts.actor(object)?, cx.host.position(object)?);
    let (kind, team) = (&cx.pack.kinds[actor.kind?], actor.team);
    let replace = |cx: &mut Cx<'_>| {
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
