//! The states of a default command or a brain, as spans of time.

use std::collections::VecDeque;

use adjutant_core::runtime::program::Nodes;
use adjutant_core::runtime::{NodeRef, Pack, Tick};

use super::Serial;

#[derive(Default)]
pub struct StateSpans {
    /// Spans do not overlap, and each is of the deepest state of the outermost tree.
    pub spans: VecDeque<StateSpan>,
    /// The active states, with the log entry in which each was entered.
    path: Vec<(NodeRef, Option<Serial>)>,
}

#[derive(Clone, Debug)]
pub struct StateSpan {
    pub from: Tick,
    /// The moment and the log entry at which it ended.
    pub end: Option<(Tick, Serial)>,
    pub state: NodeRef,
    /// The log entry in which it was entered, unless that was before the log.
    pub cause: Option<Serial>,
}

impl StateSpans {
    /// `active` are the running nodes of all trees, from the outside in.
    pub(super) fn starting_in(active: Vec<NodeRef>, pack: &Pack, from: Tick) -> Self {
        let is_state = |node: &&NodeRef| matches!(pack.trees[node.tree()].nodes, Nodes::States(_));
        let outermost = active.iter().find(is_state).map(NodeRef::tree);
        let states = active.into_iter().filter(|node| Some(node.tree()) == outermost);
        let path: Vec<(NodeRef, Option<Serial>)> = states.map(|state| (state, None)).collect();
        let open =
            path.last().cloned().map(|(state, cause)| StateSpan { from, end: None, state, cause });
        Self { spans: open.into_iter().collect(), path }
    }

    pub(super) fn add(&mut self, serial: Serial, moment: Tick, state: &NodeRef, is_entered: bool) {
        // The states of a command that it runs, such as each blow of an attack, are too fine.
        if self.path.first().is_some_and(|(root, _)| root.tree() != state.tree()) {
            return;
        } else if is_entered {
            self.path.push((state.clone(), Some(serial)));
        } else {
            self.path.pop();
        }
        if let Some(open) = self.spans.back_mut().filter(|span| span.end.is_none()) {
            open.end = Some((moment, serial));
            self.spans.pop_back_if(|span| span.from == moment);
        }
        let Some((state, cause)) = self.path.last().cloned() else { return };
        match self.spans.back_mut() {
            Some(last) if last.state == state && last.end.is_some_and(|(end, _)| end == moment) => {
                last.end = None
            }
            _ => self.spans.push_back(StateSpan { from: moment, end: None, state, cause }),
        }
    }

    /// Drops what ended before `start`.
    pub(super) fn forget_before(&mut self, start: Serial) {
        while self.spans.pop_front_if(|span| span.end.is_some_and(|(_, end)| end < start)).is_some()
        {
        }
    }
}
