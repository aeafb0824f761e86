//! Whether one transition passes.

use super::Cx;
use super::tree::Shape;
use crate::model::Trigger;
use crate::runtime::decision::{Facet, Passage, Ruling};
use crate::runtime::eval::Frame;
use crate::runtime::index::NodeIndex;
use crate::runtime::program::{StateDef, TransitionDef};

pub fn holds(cx: &mut Cx<'_>, transition: &TransitionDef, frame: &Frame) -> Result<(), Passage> {
    if cx.eval(frame).holds(&transition.when) { Ok(()) } else { Err(Passage::Barred) }
}

/// Whether a tick or event transition passes. An event that it passes on is left in the frame.
pub fn passes(
    cx: &mut Cx<'_>,
    transition: &TransitionDef,
    heard: u64,
    frame: &mut Frame,
) -> Result<(), Passage> {
    let Trigger::Event(tag) = transition.on else { return holds(cx, transition, frame) };
    let (earlier, mut next, mut why_not) = (frame.event, 0, Passage::NoEvent);
    while let Some(&delivery) = cx.world.facts.actor(cx.unit).and_then(|unit| unit.inbox.get(next))
    {
        next += 1;
        let lineage = cx.pack.tags.get(delivery.event.tag).map_or(&[][..], |tag| &tag.lineage);
        if delivery.serial > heard && lineage.contains(&tag) {
            frame.event = Some(delivery.event);
            let Err(barred) = holds(cx, transition, frame) else { return Ok(()) };
            why_not = barred;
        }
    }
    frame.event = earlier;
    Err(why_not)
}

/// Tells a probe what came of one of the transitions of `owner`.
pub fn note(
    cx: &mut Cx<'_>,
    shape: &Shape<'_, StateDef>,
    owner: NodeIndex,
    transition: &TransitionDef,
    passage: Passage,
) {
    let site = || shape.site(owner, Facet::Transition(transition.position));
    cx.note(Some(&transition.when), || (site(), Ruling::Passage(passage)));
}
