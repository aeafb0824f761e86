//! Reaching every action call and every expression in an asset.

use super::{
    Action, ActionCall, ActorKind, Behavior, BehaviorNode, Command, Expectation, Expr, FlatCommand,
    Need, Node, Posted, Refusal, Scenario, State, Table, TaskType, Tree, TreeOf, either_tree,
};

/// What a [`Walk`] stops at.
pub enum Stop<'a> {
    /// Its arguments follow as expressions.
    Call(&'a mut ActionCall),
    /// An outermost expression.
    Expr(&'a mut Expr),
}

/// Something that holds action calls and expressions.
pub trait Walk {
    fn walk(&mut self, visit: &mut dyn FnMut(Stop<'_>));

    /// Visits each outermost expression.
    fn for_each_expr(&mut self, mut visit: impl FnMut(&mut Expr))
    where
        Self: Sized,
    {
        self.walk(&mut |stop| {
            if let Stop::Expr(expr) = stop {
                visit(expr);
            }
        });
    }
}

/// Implements [`Walk`] for structs by walking the listed fields.
macro_rules! walk_fields {
    ($($ty:ty { $($field:tt),+ })+) => {$(
        impl Walk for $ty {
            fn walk(&mut self, visit: &mut dyn FnMut(Stop<'_>)) {
                $(self.$field.walk(visit);)+
            }
        }
    )+};
}

walk_fields! {
    Command { parameters, needs, refuses, valid_target, succeeds_when, fails_when, on_start, on_end }
    FlatCommand { parameters, needs, refuses, valid_target, succeeds_when, fails_when, on_start, on_end }
    Need { that }
    Refusal { when }
    State { enter_when, utility, actions, link, transitions }
    super::Transition { when }
    super::Link { with }
    ActorKind { drifts, tag_rules, abilities }
    super::Drift { when }
    super::TagRule { when }
    super::Ability { effects }
    Action { arguments, outputs, stand_in }
    super::Argument { default }
    super::StandIn { seconds, effects, result }
}

impl Walk for Expr {
    fn walk(&mut self, visit: &mut dyn FnMut(Stop<'_>)) {
        visit(Stop::Expr(self));
    }
}

impl Walk for ActionCall {
    fn walk(&mut self, visit: &mut dyn FnMut(Stop<'_>)) {
        visit(Stop::Call(self));
        self.with.walk(visit);
        self.arguments.walk(visit);
        self.when.walk(visit);
    }
}

impl Walk for TaskType {
    fn walk(&mut self, visit: &mut dyn FnMut(Stop<'_>)) {
        if let Posted::While(condition) = &mut self.posted {
            condition.walk(visit);
        }
        self.factors.walk(visit);
    }
}

impl Walk for BehaviorNode {
    fn walk(&mut self, visit: &mut dyn FnMut(Stop<'_>)) {
        use Behavior::*;
        match &mut self.node {
            Parallel { successes, failures } => {
                successes.walk(visit);
                failures.walk(visit);
            }
            Repeat(expr) | Retry(expr) | Timeout(expr) | Delay(expr) | Cooldown(expr)
            | Condition(expr) => expr.walk(visit),
            Action(call) => call.walk(visit),
            Subtree(link) => link.walk(visit),
            Sequence | Fallback | ReactiveSequence | ReactiveFallback | Invert | ForceSuccess
            | ForceFailure | RepeatForever | Uncancellable => {}
        }
    }
}

impl<N: Node + Walk> Walk for TreeOf<N> {
    fn walk(&mut self, visit: &mut dyn FnMut(Stop<'_>)) {
        self.variables.walk(visit);
        self.evaluators.walk(visit);
        self.global_actions.walk(visit);
        self.for_each_node_mut(|node| node.walk(visit));
    }
}

impl Walk for Tree {
    fn walk(&mut self, visit: &mut dyn FnMut(Stop<'_>)) {
        either_tree!(self, tree => tree.walk(visit));
    }
}

impl<T: Walk> Walk for Option<T> {
    fn walk(&mut self, visit: &mut dyn FnMut(Stop<'_>)) {
        self.iter_mut().for_each(|item| item.walk(visit));
    }
}

impl<T: Walk> Walk for Vec<T> {
    fn walk(&mut self, visit: &mut dyn FnMut(Stop<'_>)) {
        self.iter_mut().for_each(|item| item.walk(visit));
    }
}

impl<T: Walk> Walk for Table<T> {
    fn walk(&mut self, visit: &mut dyn FnMut(Stop<'_>)) {
        self.values_mut().for_each(|item| item.walk(visit));
    }
}

impl Walk for Scenario {
    fn walk(&mut self, visit: &mut dyn FnMut(Stop<'_>)) {
        for (_, step) in &mut self.script {
            if let Some((_, target, arguments)) = step.order_mut() {
                target.walk(visit);
                arguments.walk(visit);
            }
        }
        for (_, expectation) in &mut self.expect {
            if let Expectation::Holds(condition) = expectation {
                condition.walk(visit);
            }
        }
    }
}
