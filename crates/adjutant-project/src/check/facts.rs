//! A cached summary of each tree, so that rules for other assets need not walk it again.

use std::collections::{BTreeMap, BTreeSet};

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{
    Content, Destination, Expr, Node, Role, Tag, Tree, TreeId, Walk, WalkItem, either_tree,
    find_action,
};

pub type Facts = BTreeMap<TreeId, TreeFacts>;

#[derive(Debug, Default, PartialEq)]
pub struct TreeFacts {
    pub can_end: bool,
    pub reads_target: bool,
    /// Whether it moves the unit at the unit's own speed.
    pub walks: bool,
    /// The variables that it declares or reads, which are those that a parameter can set.
    pub variables: BTreeSet<String>,
    pub links: BTreeSet<TreeId>,
    /// The roles of the actions that it calls.
    pub roles: BTreeSet<Role>,
    /// The tags that it uses as values, and so may grant.
    pub tags: BTreeSet<Tag>,
}

impl TreeFacts {
    pub fn of(tree: &Tree, content: &Content) -> Self {
        let mut facts = Self::default();
        either_tree!(tree, tree => {
            facts.variables.extend(tree.variables.names().map(str::to_owned));
            let nodes = tree.runnable_nodes();
            facts.links.extend(nodes.iter().filter_map(|(_, node)| Some(node.link()?.tree.clone())));
        });
        facts.can_end = match tree {
            Tree::State(tree) => tree.runnable_nodes().into_iter().any(|(_, state)| {
                let mut possible = state.transitions.iter().filter(|it| it.when != Expr::Never);
                possible.any(|it| matches!(it.to, Destination::Succeed | Destination::Fail))
            }),
            Tree::Behavior(_) => true,
        };
        tree.runnable().walk(&mut |item| match item {
            WalkItem::Call(call) => {
                use Builtin::{Flee, Follow, MoveTo, Wander};
                facts.walks |= matches!(
                    Builtin::find(&content.actions, &call.action),
                    Some(MoveTo | Follow | Flee | Wander)
                );
                facts.roles.extend(find_action(&content.actions, &call.action).map(|it| it.role));
            }
            WalkItem::Expr(expr) => expr.visit_mut(&mut |expr| match expr {
                Expr::Target => facts.reads_target = true,
                Expr::Var(name) => _ = facts.variables.insert(name.clone()),
                Expr::Tag(tag) => _ = facts.tags.insert(tag.clone()),
                _ => {}
            }),
        });
        facts
    }
}
