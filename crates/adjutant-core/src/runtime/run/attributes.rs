//! The built-in actions that write an attribute. Their arguments read the actor as `Candidate`.

use super::RunContext;
use super::arguments::Arg;
use crate::model::catalog::types::{Attribute, Number};
use crate::runtime::ActorId;
use crate::runtime::eval::Frame;

pub fn change(
    cx: &mut RunContext<'_>,
    frame: &Frame,
    actor: ActorId,
    change: (Arg<'_, Attribute>, Arg<'_, Number>),
    bounds: (Option<Arg<'_, Number>>, Option<Arg<'_, Number>>),
) -> Option<()> {
    let mut eval = cx.eval(frame);
    eval.candidate = Some(actor);
    let (attribute, amount) = eval.get(change)?;
    let old = eval.live_attribute(actor, attribute)?;
    let (min, max) = eval.get(bounds)?;
    // A bound stops the change; it does not pull back a value that was already past it.
    let floor = min.map_or(f64::NEG_INFINITY, |min| min.min(old));
    let ceiling = max.map_or(f64::INFINITY, |max| max.max(old));
    let new = Some((old + amount).clamp(floor, ceiling)).filter(|new| new.is_finite())?;
    cx.world.write_attribute(cx.pack, cx.host, (actor, attribute), [old, new], None);
    Some(())
}

pub fn set(
    cx: &mut RunContext<'_>,
    frame: &Frame,
    actor: ActorId,
    assignment: (Arg<'_, Attribute>, Arg<'_, Number>),
) -> Option<()> {
    let mut eval = cx.eval(frame);
    eval.candidate = Some(actor);
    let (attribute, mut new) = eval.get(assignment)?;
    let old = eval.live_attribute(actor, attribute);
    if let Some((old, seen)) = old.zip(eval.attribute(actor, attribute))
        && old != seen
        && !eval.facts.snapshot.is_overwritten(actor, attribute)
    {
        // A unit that sets its own attribute must not undo another's change that it cannot see yet.
        new = (new + (old - seen)).max(new.min(old).min(0.0));
    }
    new.is_finite().then_some(())?;
    cx.world.write_attribute(cx.pack, cx.host, (actor, attribute), [old.unwrap_or(new), new], None);
    let snapshot = &mut cx.world.facts.snapshot;
    if actor != cx.unit {
        snapshot.mark_overwritten(actor, attribute);
    } else if snapshot.is_overwritten(actor, attribute) {
        snapshot.forget_attribute(actor, attribute);
    }
    Some(())
}
