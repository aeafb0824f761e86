//! Finds the variables and events that a part of a tree depends on.

use std::collections::BTreeSet;
use std::sync::Arc;

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{Expr, Walk, WalkItem, for_each_in_subtrees};

use super::CanvasNode;

#[derive(Default)]
pub struct VariableUsage {
    pub reads: BTreeSet<String>,
    pub writes: BTreeSet<String>,
    pub reads_event: bool,
}

impl VariableUsage {
    pub fn of_branches<N: CanvasNode>(tops: &[Arc<N>]) -> Self {
        let mut usage = Self::default();
        for_each_in_subtrees(&mut tops.to_vec(), |node| usage.record(node));
        usage
    }

    pub fn uses(&self, variable: &str) -> bool {
        self.reads.contains(variable) || self.writes.contains(variable)
    }

    pub fn record(&mut self, part: &mut impl Walk) {
        part.walk(&mut |item| match item {
            WalkItem::Call(call) => {
                self.writes.extend(call.into.values().cloned());
                if Builtin::reserved(&call.action) == Some(Builtin::SetVariable)
                    && let Some(Expr::Text(name) | Expr::Var(name)) = call.with.get("variable")
                {
                    self.writes.insert(name.clone());
                }
            }
            WalkItem::Expr(expr) => expr.visit_mut(&mut |expr| match expr {
                Expr::Var(name) => _ = self.reads.insert(name.clone()),
                Expr::EventSource | Expr::EventTarget | Expr::EventMagnitude => {
                    self.reads_event = true
                }
                _ => {}
            }),
        });
    }
}
