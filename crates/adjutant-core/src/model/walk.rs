//! A visitor over every action call and every expression in an asset.

use super::{
    ActionCall, AfterFailure, Behavior, BehaviorNode, Expectation, Expr, Formation, Map, Node,
    Policy, Posted, Runs, Scenario, ScriptStep, Switch, Table, TargetType, TaskType, Tree, TreeOf,
    WhenBlocked, WhenDisplaced, either_tree,
};

pub enum WalkItem<'a> {
    /// An action call. Its arguments are visited next, as expressions.
    Call(&'a mut ActionCall),
    /// An outermost expression.
    Expr(&'a mut Expr),
}

pub trait Walk {
    fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>));

    fn for_each_expr(&mut self, mut visit: impl FnMut(&mut Expr))
    where
        Self: Sized,
    {
        self.walk(&mut |item| {
            if let WalkItem::Expr(expr) = item {
                visit(expr);
            }
        });
    }
}

/// Implements [`Walk`] for structs. Each field is either walked or named as holding no expression,
/// so a new one cannot be forgotten.
macro_rules! walk_fields {
    ($($ty:ident { $($field:ident),+; $($plain:ident),* })+) => {$(
        impl Walk for super::$ty {
            fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
                let Self { $($field,)+ $($plain: _,)* } = self;
                $($field.walk(visit);)+
            }
        }
    )+};
}

walk_fields! {
    Cost { from, pays; refund, paid }
    Autocast { target, when; on }
    Need { that; reason, hides }
    Refusal { when; says }
    State { enter_when, utility, actions, link, transitions; name, disabled, select, uncancellable,
        completes, children, notes }
    Transition { when; on, priority, delay, to }
    Link { with; tree }
    ActorKind { drifts, attribute_rules, tag_rules, abilities, body, senses;
        parent, name, icon, tags, attributes,
        default_command, commands, card, smart, queue_limit, receivers, brain, worker, blocks,
        bodiless, stack, capacity, stores, blueprint, materials, becomes, footprint, notes }
    FlatKind { drifts, attribute_rules, tag_rules, abilities, body, senses;
        name, icon, tags, attributes,
        default_command, commands, card, smart, queue_limit, receivers, brain, worker, blocks,
        bodiless, stack, capacity, stores, blueprint, materials, becomes, footprint }
    Senses { sight, angle, near, hearing, memory, notices, when; }
    BodyShape { when; radius }
    Drift { when; attribute, per_second, until }
    TagRule { when; tag }
    Ability { effects; tag, cast_seconds, cost, cooldown }
    Action { arguments, outputs, stand_in; name, help, summary, form, role, notes }
    Argument { default; takes, optional, help }
    StandIn { seconds, effects, result; }
}

/// Implements [`Walk`] for the types of a command's fields that hold no expression.
macro_rules! walk_past {
    ($($ty:ty),+) => {$(
        impl Walk for $ty {
            fn walk(&mut self, _: &mut dyn FnMut(WalkItem<'_>)) {}
        }
    )+};
}

walk_past! {
    bool, String, Policy, TargetType, Runs, AfterFailure, WhenBlocked, WhenDisplaced, Formation,
    Map, Switch
}

impl Walk for Expr {
    fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
        visit(WalkItem::Expr(self));
    }
}

impl Walk for ActionCall {
    fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
        visit(WalkItem::Call(self));
        self.with.walk(visit);
        self.arguments.walk(visit);
        self.when.walk(visit);
    }
}

impl Walk for TaskType {
    fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
        if let Posted::While(condition) = &mut self.posted {
            condition.walk(visit);
        }
        self.factors.walk(visit);
    }
}

impl Walk for BehaviorNode {
    fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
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
    fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
        self.variables.walk(visit);
        self.evaluators.walk(visit);
        self.global_actions.walk(visit);
        self.for_each_node_mut(|node| node.walk(visit));
    }
}

impl Walk for Tree {
    fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
        either_tree!(self, tree => tree.walk(visit));
    }
}

impl<T: Walk> Walk for Option<T> {
    fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
        if let Some(item) = self {
            item.walk(visit);
        }
    }
}

impl<T: Walk> Walk for Vec<T> {
    fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
        self.iter_mut().for_each(|item| item.walk(visit));
    }
}

impl<T: Walk> Walk for Table<T> {
    fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
        self.values_mut().for_each(|item| item.walk(visit));
    }
}

impl Walk for Scenario {
    fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
        self.ends_when.walk(visit);
        self.measures.walk(visit);
        for (_, step) in &mut self.script {
            if let Some((_, target, arguments)) = step.order_mut() {
                target.walk(visit);
                arguments.walk(visit);
            } else if let ScriptStep::Smart { target, .. } = step {
                target.walk(visit);
            }
        }
        for (_, expectation) in &mut self.expect {
            if let Expectation::Holds(condition) = expectation {
                condition.walk(visit);
            }
        }
    }
}
