//! This module chooses which states to enter. That changes nothing but the random number generator.

use super::states::StateTicker;
use crate::model::Select;
use crate::runtime::decision::{DecisionResult, NodeField};
use crate::runtime::index::NodeIndex;
use crate::runtime::program::StateDef;

impl StateTicker<'_, '_> {
    /// Fills `selected` with the states from the root, through `target`, to a leaf, and returns
    /// whether there is such a path. Only an inactive ancestor's enter condition is checked.
    pub(super) fn select(&mut self, target: NodeIndex) -> bool {
        let view = self.view;
        self.selected.clear();
        self.selected.extend(std::iter::successors(view[target].parent, |&it| view[it].parent));
        self.selected.reverse();
        for level in 0..self.selected.len() {
            let ancestor = self.selected[level];
            let is_active = self.run.path.iter().any(|active| active.state == ancestor);
            if !is_active && !self.can_enter(ancestor) {
                return false;
            }
        }
        self.descend(target)
    }

    fn can_enter(&mut self, state: NodeIndex) -> bool {
        let site = || self.view.site(state, NodeField::Condition);
        self.cx.eval(self.frame).check_condition(&self.view[state].enter_when, site)
    }

    fn descend(&mut self, index: NodeIndex) -> bool {
        let state = &self.view[index];
        if !self.can_enter(index) {
            return false;
        }
        self.selected.push(index);
        let found = match state.select {
            _ if state.children.is_empty() => true,
            Select::Enter => true,
            Select::InOrder => state.children.iter().any(|&child| self.descend(child)),
            Select::AtRandom | Select::HighestUtility | Select::WeightedByUtility => {
                self.descend_by_weight(state)
            }
        };
        if !found {
            self.selected.pop();
        }
        found
    }

    fn utility(&mut self, state: NodeIndex) -> Option<f64> {
        let code = &self.view[state].utility;
        let utility = self.cx.eval(self.frame).number(code);
        let site = || self.view.site(state, NodeField::Utility);
        self.cx.record(Some(code), || (site(), DecisionResult::Scored));
        utility
    }

    /// Tries the children in an order that their weights give, each once.
    fn descend_by_weight(&mut self, state: &StateDef) -> bool {
        // The candidates of all the levels of a search share one stack.
        let start = self.cx.world.scratch.candidates.len();
        for &child in &state.children {
            let weight =
                if state.select == Select::AtRandom { Some(1.0) } else { self.utility(child) };
            let weight = weight.filter(|&it| state.select == Select::HighestUtility || it > 0.0);
            self.cx.world.scratch.candidates.extend(weight.map(|weight| (child, weight)));
        }

        let mut found = false;
        while !found && self.cx.world.scratch.candidates.len() > start && !self.cx.is_stalled() {
            let world = &mut *self.cx.world;
            let mut weights = world.scratch.candidates[start..].iter().map(|&(_, weight)| weight);
            let last = weights.len() - 1;
            let picked = if state.select == Select::HighestUtility {
                let best = weights.enumerate().reduce(|a, b| if b.1 > a.1 { b } else { a });
                best.map(|(position, _)| position)
            } else {
                let mut left = world.rng.next_f64() * weights.clone().sum::<f64>();
                weights.position(|weight| {
                    left -= weight;
                    left < 0.0
                })
            };
            let (child, _) = world.scratch.candidates.remove(start + picked.unwrap_or(last));
            found = self.descend(child);
        }
        self.cx.world.scratch.candidates.truncate(start);
        found
    }
}
