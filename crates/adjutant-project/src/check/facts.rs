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
    /// Whether it walks to the target, which must then be a place or an actor.
    pub walks_to_target: bool,
    /// The kinds that it spawns beside the unit, and those that it spawns at the target.
    pub spawns_at_unit: Vec<Expr>,
    pub spawns_at_target: Vec<Expr>,
    /// The attributes that its actions set or change.
    pub written_attributes: BTreeSet<String>,
    /// Whether it searches for foes.
    pub seeks_foes: bool,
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
                use Builtin::{Flee, Follow, MoveTo, Remove, Spawn, Wander};
                let builtin = Builtin::find(&content.actions, &call.action);
                facts.walks |= matches!(builtin, Some(MoveTo | Follow | Flee | Wander));
                facts.walks_to_target |= builtin == Some(MoveTo)
                    && call.when == Expr::Always
                    && call.with.get("to").is_none_or(|it| *it == Expr::Target);
                let spawned = call.with.get("kind").filter(|_| builtin == Some(Spawn)).cloned();
                match call.with.get("at") {
                    None | Some(Expr::Unit) => facts.spawns_at_unit.extend(spawned),
                    Some(Expr::Target) => facts.spawns_at_target.extend(spawned),
                    Some(_) => {}
                }
                if matches!(builtin, Some(Builtin::ChangeAttribute | Builtin::SetAttribute))
                    && let Some(Expr::Text(name)) = call.with.get("attribute")
                {
                    facts.written_attributes.insert(name.clone());
                }
                facts.can_end |=
                    builtin == Some(Remove) && call.with.get("actor") == Some(&Expr::Unit);
                let Some(action) = find_action(&content.actions, &call.action) else { return };
                facts.roles.insert(action.role);
                facts.reads_target |= action.arguments.iter().any(|(name, argument)| {
                    argument.default == Some(Expr::Target) && call.with.get(name).is_none()
                });
            }
            WalkItem::Expr(expr) => expr.visit_mut(&mut |expr| match expr {
                Expr::Target => facts.reads_target = true,
                Expr::Find { has, .. } => facts.seeks_foes |= has.iter().any(is_hostile),
                Expr::Var(name) => _ = facts.variables.insert(name.clone()),
                Expr::Tag(tag) => _ = facts.tags.insert(tag.clone()),
                _ => {}
            }),
        });
        facts
    }
}

fn is_hostile(tag: &Tag) -> bool {
    tag.satisfies(&Tag("Relation.Hostile".to_owned()))
}
