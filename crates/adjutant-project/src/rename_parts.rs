//! Renaming what lies within assets, with every use: states, variables, tags and the like.

use std::collections::BTreeSet;
use std::sync::Arc;

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{
    Action, ActionId, ActorName, AssetKind, AssetRef, Assets, Behavior, Choice, Command, CommandId,
    Destination, Expr, InputPart, Landmark, Link, NodeKey, NodePath, Posted, ScriptStep, Tag,
    TagList, Tree, TreeId, Trigger, Type, Walk, WalkItem, either_tree, find_action,
};

use super::{Project, ancestry, flatten};

impl Project {
    /// Renames the state at `path`, in its transitions and its layout too.
    pub fn rename_state(&mut self, tree: &str, path: &NodePath, old: &NodeKey, new: &NodeKey) {
        let Some(Tree::State(states)) = self.trees.get_mut(tree).map(Arc::make_mut) else { return };
        if let Some(state) = states.node_mut(path) {
            state.name = new.clone();
        }
        // If another state still has the old name, the references stay with that one.
        if states.find(old).is_some() {
            return;
        }
        let (from, to) = (Destination::State(old.clone()), Destination::State(new.clone()));
        states.edit_nodes(
            |state| state.transitions.iter().any(|transition| transition.to == from),
            |state| {
                for transition in state.transitions.iter_mut().filter(|it| it.to == from) {
                    transition.to = to.clone();
                }
            },
        );
        if let Some(layout) = self.layouts.get_mut(tree) {
            Arc::make_mut(layout).rename_node(old, new);
        }
    }

    /// Whether renaming a parameter or a variable of `owner` to `new` would clash with another.
    pub fn value_name_clashes(&self, owner: &AssetRef, old: &str, new: &str) -> bool {
        let (commands, trees) = self.assets_sharing_name(owner, old);
        let flat = commands.iter().map(|id| flatten(&ancestry(self, id)));
        let mut trees = trees.iter().filter_map(|id| self.trees.get(id));
        trees.any(|tree| tree.variables().contains_key(new))
            || flat.into_iter().any(|command| command.parameters.contains_key(new))
    }

    /// Returns the commands and trees that share the name `old` with `owner`. A parameter overrides
    /// a variable by name alone, so this follows inheritance and the trees that commands run.
    fn assets_sharing_name(
        &self,
        owner: &AssetRef,
        old: &str,
    ) -> (BTreeSet<CommandId>, BTreeSet<TreeId>) {
        let seed = |kind: AssetKind| (owner.kind == kind).then_some(owner.id.as_str());
        let mut commands = BTreeSet::from_iter(seed(AssetKind::Command).map(CommandId::from));
        let mut trees = BTreeSet::from_iter(seed(AssetKind::Tree).map(TreeId::from));
        let families = self.commands.keys().map(|id| {
            let chain = ancestry(self, id);
            let topmost = chain.iter().rposition(|(id, command)| {
                command.parameters.contains_key(old) || commands.contains(*id)
            })?;
            let family: Vec<CommandId> =
                chain[..=topmost].iter().map(|&(id, _)| id.clone()).collect();
            Some((family, flatten(&chain).runs.tree().map(|(_, tree)| tree.clone())))
        });
        let mut families: Vec<_> = families.flatten().collect();
        while let Some(tied) = families.iter().position(|(family, tree)| {
            family.iter().any(|id| commands.contains(id))
                || tree.as_ref().is_some_and(|tree| trees.contains(tree))
        }) {
            let (family, tree) = families.swap_remove(tied);
            commands.extend(family);
            trees.extend(tree);
        }
        (commands, trees)
    }

    /// Renames a command's parameter or a tree's variable, in every asset that shares it.
    pub fn rename_value(&mut self, owner: &AssetRef, old: &str, new: &str) {
        let (commands, trees) = self.assets_sharing_name(owner, old);

        for (_, command) in self.commands.iter_mut().filter(|(id, _)| commands.contains(*id)) {
            let command = Arc::make_mut(command);
            command.parameters.rename(old, new);
            rename_in_description(command, old, new);
            rename_variable(command, old, new);
        }
        for (id, tree) in &mut self.trees {
            let tree = Arc::make_mut(tree);
            for_each_link(tree, |link| {
                if trees.contains(&link.tree) {
                    link.with.rename(old, new);
                }
            });
            if trees.contains(id) {
                rename_variable(tree, old, new);
                either_tree!(tree, tree => {
                    tree.variables.rename(old, new);
                    tree.evaluators.rename(old, new);
                    tree.keep.iter_mut().for_each(|name| replace(name, old, new));
                });
            }
        }
        self.walk(&mut |item| {
            if let WalkItem::Call(call) = item
                && matches!(call.with.get("command"), Some(Expr::Command(id)) if commands.contains(id))
            {
                call.arguments.rename(old, new);
            }
        });
        for step in self.script_steps() {
            if let Some((command, _, arguments)) = step.order_mut()
                && commands.contains(command)
            {
                arguments.rename(old, new);
            }
        }
    }

    /// Renames an argument of a declared action or condition.
    pub fn rename_argument(&mut self, action: &str, old: &str, new: &str) {
        if let Some(declared) = self.actions.get_mut(action).map(Arc::make_mut) {
            declared.summary =
                declared.summary.replace(&format!("{{{old}}}"), &format!("{{{new}}}"));
            rename_variable(declared, old, new);
        }
        self.walk(&mut |item| match item {
            WalkItem::Call(call) if *call.action == *action => call.with.rename(old, new),
            WalkItem::Call(_) => {}
            WalkItem::Expr(expr) => expr.visit_mut(&mut |expr| match expr {
                Expr::Declared(id, with) if **id == *action => with.rename(old, new),
                _ => {}
            }),
        });
    }

    pub fn rename_output(&mut self, action: &str, old: &str, new: &str) {
        self.walk(&mut |item| match item {
            WalkItem::Call(call) if *call.action == *action => call.into.rename(old, new),
            _ => {}
        });
    }

    pub fn rename_attribute(&mut self, old: &str, new: &str) {
        self.rename_in_expressions(Type::Attribute, old, new);
        if self.settings.speed_attribute == old || self.settings.health_attribute == old {
            let settings = Arc::make_mut(&mut self.settings);
            replace(&mut settings.speed_attribute, old, new);
            replace(&mut settings.health_attribute, old, new);
        }
        let is_paid = |id: &&CommandId| flatten(&ancestry(self, id)).cost.pays.contains_key(old);
        // A price may show in a description that is inherited.
        let families = self.commands.keys().filter(is_paid).flat_map(|id| ancestry(self, id));
        for id in families.map(|(id, _)| id.clone()).collect::<BTreeSet<_>>() {
            if let Some(command) = self.commands.get_mut(&id).map(Arc::make_mut) {
                command.cost.iter_mut().for_each(|cost| cost.pays.rename(old, new));
                rename_in_description(command, old, new);
            }
        }
        for kind in self.kinds.values_mut().map(Arc::make_mut) {
            kind.attributes.rename(old, new);
            kind.attribute_rules.iter_mut().for_each(|rules| rules.rename(old, new));
            kind.drifts
                .iter_mut()
                .flatten()
                .for_each(|drift| replace(&mut drift.attribute, old, new));
            kind.abilities.iter_mut().flatten().for_each(|ability| ability.cost.rename(old, new));
        }
        for scenario in self.scenarios.values_mut().map(Arc::make_mut) {
            scenario.actors.iter_mut().for_each(|actor| actor.attributes.rename(old, new));
            for group in scenario.teams.iter_mut().chain(&mut scenario.squads) {
                group.attributes.rename(old, new);
            }
        }
        for task_type in self.task_types.values_mut().map(Arc::make_mut) {
            if let Posted::ForNeed { attribute, .. } = &mut task_type.posted {
                replace(attribute, old, new);
            }
        }
        for (_, part) in self.script_steps().flat_map(ScriptStep::parts_mut) {
            if let InputPart::Attribute(attribute) = part {
                replace(attribute, old, new);
            }
        }
    }

    /// Renames the actors that scenarios spawn in play, whose names are `old` and a number or tile.
    pub fn rename_spawned_actors(&mut self, old: &str, new: &str) {
        let renamed = |name: &ActorName| {
            let (kind, suffix) = name.rsplit_once(' ')?;
            (kind == old).then(|| (name.clone(), ActorName(format!("{new} {suffix}"))))
        };
        for scenario in self.scenarios.values_mut() {
            for (old, new) in scenario.later.iter().filter_map(renamed).collect::<Vec<_>>() {
                Arc::make_mut(scenario).rename_actor(&old, &new);
            }
        }
    }

    pub fn rename_blackboard_entry(&mut self, old: &str, new: &str) {
        self.rename_in_expressions(Type::Entry, old, new);
    }

    /// Renames a map's route or zone, and its uses. Those outside the map's scenarios keep the old
    /// name if another map has it too.
    pub fn rename_landmark(&mut self, map: &str, landmark: Landmark, old: &str, new: &str) {
        let of = if landmark == Landmark::Route { Type::Route } else { Type::Places };
        if let Some(map) = self.maps.get_mut(map).map(Arc::make_mut) {
            match landmark {
                Landmark::Route => map.routes.rename(old, new),
                Landmark::Zone => map.zones.rename(old, new),
            }
        }
        let actions = self.actions.clone();
        for scenario in self.scenarios.values_mut().filter(|it| *it.map == *map).map(Arc::make_mut)
        {
            rename_in(scenario, &actions, of, old, new);
            let routes = scenario.actors.iter_mut().flat_map(|actor| &mut actor.route);
            routes.filter(|_| of == Type::Route).for_each(|route| replace(route, old, new));
        }
        if self.maps.values().all(|map| map.names_of(landmark).all(|name| name != old)) {
            self.rename_in_expressions(of, old, new);
        }
    }

    fn rename_in_expressions(&mut self, of: Type, old: &str, new: &str) {
        let actions = self.actions.clone();
        rename_in(self, &actions, of, old, new);
    }

    /// Renames a tag and those under it, where they are declared and where they are used.
    pub fn rename_tag(&mut self, old: &Tag, new: &Tag) {
        self.for_each_tag(&|tag| {
            if tag.satisfies(old) {
                let below = tag.0.split('.').skip(old.ancestors_and_self().count());
                *tag = Tag([new.0.as_str()].into_iter().chain(below).collect::<Vec<_>>().join("."));
            }
        });
    }

    /// Lets `rename` change each tag that is declared or used.
    pub(super) fn for_each_tag(&mut self, rename: &dyn Fn(&mut Tag)) {
        Arc::make_mut(&mut self.tags).iter_mut().for_each(|declared| rename(&mut declared.name));
        self.for_each_expr(|expr| {
            expr.visit_mut(&mut |expr| match expr {
                Expr::Tag(tag) | Expr::HasTag(_, tag) => rename(tag),
                Expr::Find { has, lacks, .. } => has.iter_mut().chain(lacks).for_each(rename),
                _ => {}
            });
        });
        for command in self.commands.values_mut().map(Arc::make_mut) {
            let switches = command.switches.iter_mut();
            switches.flat_map(|it| it.tag.iter_mut().chain(&mut it.among)).for_each(rename);
            for &list in TagList::ALL {
                let required = command.requires.get_mut(list).iter_mut().flatten();
                required.chain(command.also_requires.get_mut(list)).for_each(rename);
            }
        }
        for tree in self.trees.values_mut().map(Arc::make_mut) {
            let Tree::State(tree) = tree else { continue };
            tree.for_each_node_mut(|state| {
                for transition in &mut state.transitions {
                    if let Trigger::Event(tag) = &mut transition.on {
                        rename(tag);
                    }
                }
            });
        }
        for kind in self.kinds.values_mut().map(Arc::make_mut) {
            let materials = kind.materials.iter_mut().flatten().map(|material| &mut material.tag);
            let rules = kind.tag_rules.iter_mut().flatten().map(|rule| &mut rule.tag);
            let listed = kind.tags.iter_mut().chain(&mut kind.stores).flatten();
            listed.chain(materials).chain(rules).for_each(rename);
            for ability in kind.abilities.iter_mut().flatten() {
                let cooldowns = ability.cooldown.iter_mut().map(|cooldown| &mut cooldown.tag);
                cooldowns.chain([&mut ability.tag]).for_each(rename);
            }
        }
        for task_type in self.task_types.values_mut().map(Arc::make_mut) {
            let materials = task_type.materials.iter_mut().map(|material| &mut material.tag);
            materials.chain(&mut task_type.objects).for_each(rename);
        }
        for scenario in self.scenarios.values_mut().map(Arc::make_mut) {
            let groups = scenario.teams.iter_mut().chain(&mut scenario.squads);
            let actor_tags = scenario.actors.iter_mut().flat_map(|actor| &mut actor.tags);
            actor_tags.chain(groups.flat_map(|group| &mut group.tags)).for_each(rename);
        }
        for (_, part) in self.script_steps().flat_map(ScriptStep::parts_mut) {
            if let InputPart::Tag(tag) = part {
                rename(tag);
            }
        }
    }

    fn script_steps(&mut self) -> impl Iterator<Item = &mut ScriptStep> {
        let scenarios = self.scenarios.values_mut().map(Arc::make_mut);
        scenarios.flat_map(|scenario| &mut scenario.script).map(|(_, step)| step)
    }
}

impl Walk for Project {
    fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
        Arc::make_mut(&mut self.settings).blackboard.walk(visit);
        self.commands.values_mut().for_each(|asset| Arc::make_mut(asset).walk(visit));
        self.trees.values_mut().for_each(|asset| Arc::make_mut(asset).walk(visit));
        self.kinds.values_mut().for_each(|asset| Arc::make_mut(asset).walk(visit));
        self.task_types.values_mut().for_each(|asset| Arc::make_mut(asset).walk(visit));
        self.actions.values_mut().for_each(|asset| Arc::make_mut(asset).walk(visit));
        self.scenarios.values_mut().for_each(|asset| Arc::make_mut(asset).walk(visit));
    }
}

fn replace(name: &mut String, old: &str, new: &str) {
    if name == old {
        new.clone_into(name);
    }
}

fn rename_in_description(command: &mut Command, old: &str, new: &str) {
    if let Some(text) = &mut command.description {
        *text = text.replace(&format!("{{{old}}}"), &format!("{{{new}}}"));
    }
}

/// Renames something in expressions, and in the arguments that name one. A zone is of `Places`.
fn rename_in(
    holder: &mut impl Walk,
    actions: &Assets<ActionId, Action>,
    of: Type,
    old: &str,
    new: &str,
) {
    holder.walk(&mut |item| match item {
        WalkItem::Call(call) => {
            let declared = find_action(actions, &call.action);
            for (argument, value) in call.with.iter_mut() {
                let argument = declared.and_then(|action| action.arguments.get(argument));
                if let Expr::Text(name) = value
                    && argument.is_some_and(|it| it.takes == of)
                {
                    replace(name, old, new);
                }
            }
        }
        WalkItem::Expr(expr) => expr.visit_mut(&mut |expr| match (of, expr) {
            (Type::Attribute, Expr::Attribute(_, name))
            | (Type::Entry, Expr::Blackboard(_, name))
            | (Type::Places, Expr::Zone(name) | Expr::InZone(_, name)) => replace(name, old, new),
            (Type::Attribute, Expr::Cost(_, attribute)) => {
                if let Expr::Text(name) = &mut **attribute {
                    replace(name, old, new);
                }
            }
            _ => {}
        }),
    });
}

/// Renames a variable wherever one asset reads or writes it.
fn rename_variable(asset: &mut impl Walk, old: &str, new: &str) {
    asset.walk(&mut |item| match item {
        WalkItem::Call(call) => {
            call.into.values_mut().for_each(|name| replace(name, old, new));
            if let Some(Expr::Text(name)) = call.with.get_mut("variable")
                && *call.action == *Builtin::SetVariable.id()
            {
                replace(name, old, new);
            }
        }
        WalkItem::Expr(expr) => expr.visit_mut(&mut |expr| {
            if let Expr::Var(name) = expr {
                replace(name, old, new);
            }
        }),
    });
}

pub(super) fn for_each_link(tree: &mut Tree, mut visit: impl FnMut(&mut Link)) {
    match tree {
        Tree::State(tree) => {
            tree.for_each_node_mut(|state| state.link.iter_mut().for_each(&mut visit))
        }
        Tree::Behavior(tree) => tree.for_each_node_mut(|node| {
            if let Behavior::Subtree(link) = &mut node.node {
                visit(link);
            }
        }),
    }
}
