//! Finds the variables and events that a part of a tree depends on.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::CanvasNode;
use crate::model::catalog::Builtin;
use crate::model::{Expr, Stop, Walk, for_each_in_branches};

#[derive(Default)]
pub struct Usage {
    pub reads: BTreeSet<String>,
    pub writes: BTreeSet<String>,
    pub reads_event: bool,
}

impl Usage {
    pub fn of_branches<N: CanvasNode>(tops: &[Arc<N>]) -> Self {
        let mut usage = Self::default();
        for_each_in_branches(&mut tops.to_vec(), |node| usage.note(node));
        usage
    }

    pub fn has(&self, variable: &str) -> bool {
        self.reads.contains(variable) || self.writes.contains(variable)
    }

    pub fn note(&mut self, part: &mut impl Walk) {
        part.walk(&mut |stop| match stop {
            Stop::Call(call) => {
                self.writes.extend(call.into.values().cloned());
                if Builtin::from_id(&call.action) == Some(Builtin::SetVariable)
                    && let Some(Expr::Text(name) | Expr::Var(name)) = call.with.get("variable")
                {
                    self.writes.insert(name.clone());
                }
            }
            Stop::Expr(expr) => expr.visit_mut(&mut |expr| match expr {
                Expr::Var(name) => _ = self.reads.insert(name.clone()),
                Expr::EventSource | Expr::EventTarget | Expr::EventMagnitude => {
                    self.reads_event = true
                }
                _ => {}
            }),
        });
    }
}
