//! Whether one transition passes.

use super::Cx;
use super::tree::Shape;
use crate::model::Trigger;
use crate::runtime::decision::{Facet, Passage, Ruling};
use crate::runtime::eval::Frame;
use crate::runtime::index::NodeIndex;
use crate::runtime::program::{StateDef, TransitionDef};
use crate::runtime::{Pack, TreeEvent};

pub fn holds(cx: &mut Cx<'_>, transition: &TransitionDef, frame: &Frame) -> Result<(), Passage> {
    if cx.eval(frame).holds(&transition.when) { Ok(()) } else { Err(Passage::Barred) }
}

/// Whether a transition is one for this event.
pub fn listens_for(pack: &Pack, transition: &TransitionDef, event: TreeEvent) -> bool {
    let lineage = pack.tags.get(event.tag).map_or(&[][..], |tag| &tag.lineage);
    matches!(transition.on, Trigger::Event(tag) if lineage.contains(&tag))
}

/// Whether a tick or event transition passes, where `event` is one that it listens for. An event
/// that it passes on is left in the frame.
pub fn passes(
    cx: &mut Cx<'_>,
    transition: &TransitionDef,
    event: Option<TreeEvent>,
    frame: &mut Frame,
) -> Result<(), Passage> {
    if transition.on == Trigger::Tick {
        return holds(cx, transition, frame);
    }
    let earlier = frame.event.replace(event.ok_or(Passage::NoEvent)?);
    holds(cx, transition, frame).inspect_err(|_| frame.event = earlier)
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
