//! The checks of a single transition.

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

pub fn listens_for(pack: &Pack, transition: &TransitionDef, event: TreeEvent) -> bool {
    let lineage = pack.tags.get(event.tag).map_or(&[][..], |tag| &tag.lineage);
    matches!(transition.on, Trigger::Event(tag) if lineage.contains(&tag))
}

/// Checks a tick or event transition. `event` must be one that it listens for, and is left in the
/// frame if the check passes.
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

pub fn note(
    cx: &mut Cx<'_>,
    view: &Shape<'_, StateDef>,
    owner: NodeIndex,
    transition: &TransitionDef,
    passage: Passage,
) {
    let site = || view.site(owner, Facet::Transition(transition.position));
    cx.note(Some(&transition.when), || (site(), Ruling::Passage(passage)));
}
