//! The built-in actions of colony work. Arguments are read by their position in the catalog.

use super::Cx;
use super::action::Progress;
use super::builtin::{optional_count, optional_number};
use crate::model::catalog::Builtin;
use crate::runtime::decision::Failure;
use crate::runtime::eval::Frame;
use crate::runtime::facts::Toil;
use crate::runtime::program::Call;
use crate::runtime::{ActorId, EventKind, HostAction, Status};

/// `None` fails the action.
pub fn start(
    cx: &mut Cx<'_>,
    builtin: Builtin,
    call: &Call,
    frame: &mut Frame,
) -> Option<Progress> {
    let (pack, unit) = (cx.pack, cx.unit);
    // The first argument of each is the actor that it is about, and only `drop` may leave it out.
    let subject = match call.argument(0) {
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
            let errand = cx.world.facts.errand(unit).ok_or(Failure::NoMaterial);
            if cx.or_fault(errand)?.material.is_none() {
                cx.world.emit(unit, EventKind::MaterialWanted);
            }
            return Some(Progress::Seeking);
        }
        Builtin::PickUp => {
            let (count, reach) =
                (optional_count(&mut eval, call, 1)?, optional_number(&mut eval, call, 2)??);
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
            let clearing = Box::new(Progress::start_on_host(cx, action, &[], frame));

            return Some(Progress::Transforming { object, clearing });
        }
        _ => return None,
    }
    Some(Progress::SUCCEEDED)
}

/// Adds one tick's `share` to what this order's command has done on an object.
pub fn work(cx: &mut Cx<'_>, on: ActorId, share: f64) -> Status {
    /// Sums of shares fall a hair short of the whole, which must not cost a tick.
    const SLACK: f64 = 1e-9;

    let command = cx.order.map(|(_, command)| command);
    let Some(object) = cx.world.facts.actor_mut(on) else { return Status::Failed };
    let earlier = object.toil.iter().position(|toil| toil.command == command);
    let done = earlier.map_or(0.0, |position| object.toil.remove(position).done) + share;
    if done >= 1.0 - SLACK {
        return Status::Succeeded;
    }
    object.toil.push(Toil { command, done });
    Status::Running
}

/// Whether the board has answered.
pub fn seek(cx: &Cx<'_>) -> Status {
    match cx.world.facts.errand(cx.unit) {
        None => Status::Failed,
        Some(errand) if errand.material.is_some() => Status::Succeeded,
        Some(_) => Status::Running,
    }
}

/// Replaces an object whose place the host has cleared.
pub fn transform(cx: &mut Cx<'_>, object: ActorId) -> Option<()> {
    let (kind, at) = (cx.world.facts.actor(object)?.kind?, cx.host.position(object)?);
    let team = cx.world.facts.actor(object)?.team;
    cx.use_up(object, None, None)?;
    cx.world.remove_actor(object);
    let products = &cx.pack.kinds[kind].becomes;
    products.iter().try_for_each(|&(kind, count)| cx.spawn(kind, at, count, team).map(drop))
}
