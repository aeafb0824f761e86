//! This module chooses which states to enter. That changes nothing but the random number generator.

use super::RunContext;
use super::tree::TreeView;
use crate::model::Select;
use crate::runtime::decision::{DecisionResult, NodeField};
use crate::runtime::eval::Frame;
use crate::runtime::index::NodeIndex;
use crate::runtime::program::StateDef;

/// Fills `path` with the states from the root, through `target`, to a leaf, and returns whether
/// such a path exists. An ancestor's enter condition is checked only if it is not active.
pub fn select(
    cx: &mut RunContext<'_>,
    view: &TreeView<'_, StateDef>,
    frame: &Frame,
    target: NodeIndex,
    is_active: impl Fn(NodeIndex) -> bool,
    path: &mut Vec<NodeIndex>,
) -> bool {
    path.clear();
    path.extend(std::iter::successors(view[target].parent, |&state| view[state].parent));
    path.reverse();
    path.iter().all(|&state| is_active(state) || can_enter(cx, view, frame, state))
        && descend(cx, view, frame, target, path)
}

fn can_enter(
    cx: &mut RunContext<'_>,
    view: &TreeView<'_, StateDef>,
    frame: &Frame,
    state: NodeIndex,
) -> bool {
    cx.eval(frame)
        .check_condition(&view[state].enter_when, || view.site(state, NodeField::Condition))
}

fn descend(
    cx: &mut RunContext<'_>,
    view: &TreeView<'_, StateDef>,
    frame: &Frame,
    index: NodeIndex,
    path: &mut Vec<NodeIndex>,
) -> bool {
    let state = &view[index];
    if !can_enter(cx, view, frame, index) {
        return false;
    }
    path.push(index);
    let found = match state.select {
        _ if state.children.is_empty() => true,
        Select::Enter => true,
        Select::InOrder => {
            state.children.iter().any(|&child| descend(cx, view, frame, child, path))
        }
        Select::AtRandom | Select::HighestUtility | Select::WeightedByUtility => {
            descend_by_weight(cx, view, frame, state, path)
        }
    };
    if !found {
        path.pop();
    }
    found
}

/// Tries the children in an order that their weights give, each once.
fn descend_by_weight(
    cx: &mut RunContext<'_>,
    view: &TreeView<'_, StateDef>,
    frame: &Frame,
    state: &StateDef,
    path: &mut Vec<NodeIndex>,
) -> bool {
    // The candidates of all the levels of a search share one stack.
    let start = cx.world.scratch.candidates.len();
    for &child in &state.children {
        let weight = match state.select {
            Select::AtRandom => Some(1.0),
            _ => {
                let weight = cx.eval(frame).number(&view[child].utility);
                cx.record(Some(&view[child].utility), || {
                    (view.site(child, NodeField::Utility), DecisionResult::Scored)
                });
                weight
            }
        };
        let can_win = |weight: &f64| state.select == Select::HighestUtility || *weight > 0.0;
        cx.world.scratch.candidates.extend(weight.filter(can_win).map(|weight| (child, weight)));
    }

    let mut found = false;
    while !found && cx.world.scratch.candidates.len() > start && !cx.is_stalled() {
        let weights = cx.world.scratch.candidates[start..].iter().map(|&(_, weight)| weight);
        let last = weights.len() - 1;
        let picked = if state.select == Select::HighestUtility {
            let best =
                weights.enumerate().reduce(|best, next| if next.1 > best.1 { next } else { best });
            best.map(|(position, _)| position)
        } else {
            let mut left = cx.world.rng.next_f64() * weights.clone().sum::<f64>();
            weights.clone().position(|weight| {
                left -= weight;
                left < 0.0
            })
        };
        let (child, _) = cx.world.scratch.candidates.remove(start + picked.unwrap_or(last));
        found = descend(cx, view, frame, child, path);
    }
    cx.world.scratch.candidates.truncate(start);
    found
}
