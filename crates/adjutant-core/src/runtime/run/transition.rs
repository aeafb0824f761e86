//! The checks of a single transition.

use super::RunContext;
use super::tree::TreeView;
use crate::model::Trigger;
use crate::runtime::decision::{DecisionResult, NodeField, TransitionResult};
use crate::runtime::eval::Frame;
use crate::runtime::index::NodeIndex;
use crate::runtime::program::{StateDef, TransitionDef};
use crate::runtime::{Pack, TreeEvent};

pub fn check_condition(
    cx: &mut RunContext<'_>,
    transition: &TransitionDef,
    frame: &Frame,
) -> Result<(), TransitionResult> {
    if cx.eval(frame).holds(&transition.when) {
        Ok(())
    } else {
        Err(TransitionResult::ConditionFalse)
    }
}

pub fn listens_for(pack: &Pack, transition: &TransitionDef, event: TreeEvent) -> bool {
    let lineage = pack.tags.get(event.tag).map_or(&[][..], |tag| &tag.lineage);
    matches!(transition.on, Trigger::Event(tag) if lineage.contains(&tag))
}

/// Checks a tick or event transition. `event` must be one that it listens for, and is left in the
/// frame if the check passes.
pub fn check_trigger(
    cx: &mut RunContext<'_>,
    transition: &TransitionDef,
    event: Option<TreeEvent>,
    frame: &mut Frame,
) -> Result<(), TransitionResult> {
    if transition.on == Trigger::Tick {
        return check_condition(cx, transition, frame);
    }
    let earlier = frame.event.replace(event.ok_or(TransitionResult::NoEvent)?);
    check_condition(cx, transition, frame).inspect_err(|_| frame.event = earlier)
}

pub fn record_transition(
    cx: &mut RunContext<'_>,
    view: &TreeView<'_, StateDef>,
    owner: NodeIndex,
    transition: &TransitionDef,
    passage: TransitionResult,
) {
    let site = || view.site(owner, NodeField::Transition(transition.position));
    cx.record(Some(&transition.when), || (site(), DecisionResult::Transition(passage)));
}
