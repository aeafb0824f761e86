//! Preemption stops a reactive node's running branch before a new branch has any effect.
//!
//! Whether an earlier child takes over is known only after it has run. So while it runs, the old
//! branch's actions are held here, and anything that is about to last stops them first.

use smallvec::SmallVec;

use super::RunContext;
use super::action::ActionRun;
use crate::model::Behavior;
use crate::runtime::eval::Frame;
use crate::runtime::index::NodeIndex;
use crate::runtime::program::BehaviorDef;
use crate::runtime::run::tree::TreeView;
use crate::runtime::{ExitReason, Goal, HostAction};

pub type NodeActions = SmallVec<[(NodeIndex, ActionRun); 2]>;

pub struct Preemption {
    /// The old branch's actions, in the order of their nodes.
    pub actions: NodeActions,
    /// The number of actions that have tried to preempt in this tick of the reactive node.
    pub attempts: usize,
    /// The number that tried in the last tick, and then did not take over. A walk that fails
    /// immediately in every tick must not restart the later branch each time.
    pub failed_attempts: usize,
}

impl Preemption {
    pub fn is_confirmed(&self) -> bool {
        self.attempts > self.failed_attempts
    }
}

impl RunContext<'_> {
    /// Call this before starting anything that will last, or that leads to something that does.
    #[inline]
    pub(super) fn preempt(&mut self) {
        if let Some(mut preemption) = self.preemption.take() {
            preemption.attempts += 1;
            if preemption.is_confirmed() {
                for (_, action) in preemption.actions.iter_mut().rev() {
                    action.halt(self, ExitReason::Interrupted);
                }
            }
            self.preemption = Some(preemption);
        }
    }

    /// Preempts for a host's action, unless the action will end as soon as it starts.
    pub(super) fn preempt_for(&mut self, action: HostAction<'_>) {
        if self.preemption.is_none() {
            return;
        }
        let (unit, frame) = (self.unit, Frame::default());
        let eval = self.eval(&frame);
        let ends = |goal: Goal| match goal {
            Goal::Actor(actor) => Some(eval.extent_of(unit)?.nearest_pair(eval.extent_of(actor)?)),
            Goal::Location(at) => eval.position(unit).zip(Some(at)),
        };
        let will_last = match action {
            HostAction::MoveTo { goal, within } => ends(goal).is_some_and(|(here, there)| {
                here.distance(there) > within || !eval.host.is_line_clear(here, there)
            }),
            HostAction::Flee { from, distance } => {
                ends(from).is_some_and(|(here, there)| here.distance(there) < distance)
            }
            HostAction::UseAbility { ability, .. } => eval.host.can_use(unit, ability),
            _ => true,
        };
        if will_last {
            self.preempt();
        }
    }
}

/// Returns whether the old branch will stop once `node` succeeds. `reactive` is the preempting
/// node, if it is in this tree, and `at_root` is the answer for the tree as a whole.
pub fn will_preempt(
    view: &TreeView<'_, BehaviorDef>,
    mut node: NodeIndex,
    reactive: Option<NodeIndex>,
    at_root: bool,
) -> bool {
    while let Some(parent) = view[node].parent {
        let behavior = &view[parent].behavior;
        if Some(parent) == reactive {
            return matches!(behavior, Behavior::ReactiveFallback);
        }
        let mut later = view[parent].children.iter().skip_while(|&&it| it != node).skip(1);
        match behavior {
            Behavior::Sequence | Behavior::ReactiveSequence => {
                if later.clone().any(|&it| can_last(view, it)) {
                    return true;
                }
                let is_action = |&it: &NodeIndex| matches!(view[it].behavior, Behavior::Action(_));
                if !later.all(is_action) {
                    return false;
                }
            }
            Behavior::Parallel { .. } if later.any(|&it| can_last(view, it)) => return true,
            Behavior::Invert | Behavior::ForceFailure => return false,
            _ => {}
        }
        node = parent;
    }
    at_root
}

fn can_last(view: &TreeView<'_, BehaviorDef>, node: NodeIndex) -> bool {
    match &view[node].behavior {
        Behavior::Action(call) | Behavior::Subtree(call) => call.is_lasting,
        Behavior::Delay(_) => true,
        _ => view[node].children.iter().any(|&child| can_last(view, child)),
    }
}
