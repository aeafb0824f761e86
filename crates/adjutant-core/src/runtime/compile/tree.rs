//! This module compiles state trees and behavior trees into flat lists of nodes.

use std::collections::{HashMap, HashSet};

use super::{Compiler, Scope};
use crate::model::{
    Behavior, BehaviorNode, Destination, Expr, NameKind, Node, NodeKey, NodePath, Place, Problem,
    State, Transition, Tree, TreeOf, Trigger, Type, either_tree, limits,
};
use crate::runtime::index::{Idx, NodeIndex};
use crate::runtime::program::{
    BehaviorDef, Call, Code, EvaluatorDef, Nodes, StateDef, TransitionDef, TreeDef, Variable,
};
use crate::runtime::{CommandIndex, TreeIndex, Value};

type Indices = HashMap<NodeKey, NodeIndex>;

/// A wired node, with the indices of its parent and children.
struct FlatNode<'a, N> {
    node: &'a N,
    place: Place,
    parent: Option<NodeIndex>,
    children: Vec<NodeIndex>,
}

impl Compiler<'_> {
    /// Returns the parameters that all of `runners` supply, followed by the tree's own variables.
    pub(super) fn tree_variables(
        &mut self,
        tree: &Tree,
        runners: &[CommandIndex],
        place: &Place,
    ) -> Vec<Variable> {
        let pack = self.pack;
        let mut suppliers = runners.iter().map(|&command| &pack.commands[command].rules.parameters);
        let mut supplied = suppliers.next().cloned().unwrap_or_default();
        for parameters in suppliers {
            supplied.retain(|held| parameters.iter().any(|other| other.name == held.name));
        }
        supplied.retain(|held| !tree.variables().contains_key(&*held.name));
        for variable in &mut supplied {
            // The initial code would read the command's parameters by slot, which differs here.
            if !matches!(variable.initial, Code::Const(_)) {
                variable.initial = Code::Broken;
            }
        }
        self.variables(tree.variables(), supplied, &place.field("variables"))
    }

    pub(super) fn tree(&mut self, tree: &Tree, index: TreeIndex, place: &Place) -> TreeDef {
        let variables = &self.pack.trees[index].variables;
        let scope = Scope::of(variables);
        let mut def = either_tree!(tree, tree => self.tree_head(tree, scope, place));
        match tree {
            Tree::State(tree) => {
                if let Some((nodes, indices)) = self.flatten(tree, "name", place, &mut def) {
                    let skipped = tree.skipped_keys();
                    let states =
                        nodes.iter().map(|flat| self.state(flat, &indices, &skipped, scope));
                    def.nodes = Nodes::States(states.collect());
                }
            }
            Tree::Behavior(tree) => {
                if let Some((nodes, _)) = self.flatten(tree, "id", place, &mut def) {
                    let behaviors = nodes.iter().map(|flat| self.behavior_node(flat, scope));
                    let mut behaviors = Vec::from_iter(behaviors);
                    count_idle_ancestors(&mut behaviors);
                    def.nodes = Nodes::Behaviors(behaviors);
                }
            }
        }
        def
    }

    fn tree_head<N>(&mut self, tree: &TreeOf<N>, scope: Scope<'_>, place: &Place) -> TreeDef {
        self.begin_text_group("global");
        let kept_slots = tree.keep.iter().enumerate().filter_map(|(index, name)| {
            self.variable(name, scope.variables, &place.field("keep").index(index))
        });
        let kept_slots = kept_slots.collect();
        let evaluators = tree.evaluators.iter().enumerate().filter_map(|(at, (name, value))| {
            let place = place.field("evaluators").key(name);
            let slot = self.variable(name, scope.variables, &place)?;
            let holds = scope.variables[slot].value_type;
            let is_of_last_tick = |expr: &Expr| {
                matches!(expr, Expr::Var(read) if tree.evaluators.names().skip(at).any(|it| it == read))
            };
            // Keeping an actor is not cumulative, since its removal must be noticed at once.
            let is_cumulative =
                !matches!(holds, Type::Actor | Type::Actors) && value.any(&is_of_last_tick);
            Some(EvaluatorDef { slot, value: self.expr(value, holds, scope, &place), is_cumulative })
        });
        let evaluators = evaluators.collect();
        TreeDef {
            evaluators,
            can_defer_evaluators: tree.global_actions.is_empty()
                && tree.evaluators.iter().all(|(_, value)| is_deferrable(value)),
            kept_slots,
            variables: scope.variables.to_vec(),
            global_actions: self.calls(&tree.global_actions, scope, &place.field("global_actions")),
            keys: Vec::new(),
            nodes: Nodes::Broken,
        }
    }

    /// Numbers the wired nodes and stores their keys in `def`. Returns `None` past a limit.
    fn flatten<'t, N: Node>(
        &mut self,
        tree: &'t TreeOf<N>,
        key_field: &'static str,
        place: &Place,
        def: &mut TreeDef,
    ) -> Option<(Vec<FlatNode<'t, N>>, Indices)> {
        let nodes = tree.runnable_nodes();
        if nodes.len() > limits::TREE_NODES {
            // The check of links reports it.
            return None;
        }
        if tree.root.is_disabled() {
            let place = place.field("root").field("disabled");
            self.error(&place, "the root cannot be disabled", "enable it");
        }
        let mut flats: Vec<FlatNode<'t, N>> = Vec::new();
        let mut indices = HashMap::new();
        let mut ancestors: Vec<NodeIndex> = Vec::new();
        for (path, node) in nodes {
            let (index, place) = (NodeIndex::new(flats.len()), place.join(NodePath::steps(&path)));
            if path.depth() > limits::DEPTH {
                self.report_too_deep("node", &place);
                return None;
            }
            ancestors.truncate(path.depth() - 1);
            let parent = ancestors.last().copied();
            if let Some(parent) = parent {
                flats[parent.position()].children.push(index);
            }
            ancestors.push(index);
            let key = node.key();
            def.keys.push((*key).into());
            if *indices.entry(key.clone()).or_insert(index) != index {
                let message = format!("another node of this tree has the {key_field} \"{key}\"");
                let fix = format!("give each its own {key_field}");
                self.error(&place.field(key_field), message, fix);
            }
            flats.push(FlatNode { node, place, parent, children: Vec::new() });
        }
        Some((flats, indices))
    }

    fn state(
        &mut self,
        flat: &FlatNode<'_, State>,
        indices: &Indices,
        skipped: &HashSet<NodeKey>,
        scope: Scope<'_>,
    ) -> StateDef {
        let (state, place) = (flat.node, &flat.place);
        self.begin_text_group(&format!("nodes.{}", state.name));
        let mut actions = self.calls(&state.actions, scope, &place.field("actions"));
        actions.extend(state.link.iter().map(|link| self.link(link, scope, &place.field("link"))));
        let live = state.transitions.iter().enumerate().filter(|(_, it)| !it.leads_into(skipped));
        let transitions = live.filter_map(|(index, transition)| {
            let place = place.field("transitions").index(index);
            self.transition((index, transition), indices, scope, &place)
        });
        let transitions: Vec<TransitionDef> = transitions.collect();
        let triggered = transitions.iter().filter(|it| !it.on.is_completion());
        StateDef {
            trigger_ranks: triggered.fold(0, |ranks, it| ranks | 1 << it.priority.rank()),
            transitions,
            parent: flat.parent,
            children: flat.children.clone(),
            enter_when: self.condition(&state.enter_when, scope, &place.field("enter_when")),
            utility: state.utility.as_ref().map_or(Code::Const(Value::Number(1.0)), |utility| {
                self.expr(utility, Type::Number, scope, &place.field("utility"))
            }),
            select: state.select,
            is_uncancellable: state.uncancellable,
            actions,
            completes: state.completes,
        }
    }

    fn transition(
        &mut self,
        (position, transition): (usize, &Transition),
        indices: &Indices,
        scope: Scope<'_>,
        place: &Place,
    ) -> Option<TransitionDef> {
        let when = self.condition(&transition.when, scope, &place.field("when"));
        let delay_seconds = self.not_negative(transition.delay, "the delay", &place.field("delay"));
        let on = match &transition.on {
            Trigger::Completed => Some(Trigger::Completed),
            Trigger::Succeeded => Some(Trigger::Succeeded),
            Trigger::Failed => Some(Trigger::Failed),
            Trigger::Tick => Some(Trigger::Tick),
            Trigger::Event(tag) => self.tag(tag, &place.field("on")).map(Trigger::Event),
        };
        let to = match &transition.to {
            Destination::Next => Destination::Next,
            Destination::NextSelectable => Destination::NextSelectable,
            Destination::Succeed => Destination::Succeed,
            Destination::Fail => Destination::Fail,
            Destination::State(name) => {
                let Some(&index) = indices.get(name) else {
                    let mut known: Vec<_> = indices.iter().collect();
                    known.sort_unstable_by_key(|(_, index)| **index);
                    let known = known.into_iter().map(|(name, _)| &**name);
                    let what = NameKind::Other("connected state");
                    self.report(Problem::unknown(place.field("to"), what, name, known));
                    return None;
                };
                Destination::State(index)
            }
        };
        let priority = transition.priority;
        Some(TransitionDef { position, on: on?, when, priority, delay_seconds, to })
    }

    fn behavior_node(
        &mut self,
        flat: &FlatNode<'_, BehaviorNode>,
        scope: Scope<'_>,
    ) -> BehaviorDef {
        let (node, place) = (flat.node, &flat.place);
        self.begin_text_group(&format!("nodes.{}", node.id));
        let mut behavior = self.behavior(&node.node, scope, &place.field("node"));
        let allowed = node.node.allowed_child_count();
        if !allowed.contains(&flat.children.len()) {
            let (takes, fix) = match *allowed.end() {
                0 => ("no children", "move its children elsewhere"),
                _ if flat.children.is_empty() && !node.children.is_empty() => {
                    ("a child that is not disabled", "enable one of its children")
                }
                1 => ("exactly one child", "wire one child to it; a Sequence can hold several"),
                _ => ("at least one child", "wire a child to it"),
            };
            self.error(&place.field("node"), format!("{} takes {takes}", node.node.label()), fix);
            behavior = Behavior::Condition(Code::Broken);
        }
        let needs_evaluators = match &node.node {
            Behavior::Condition(it) => it.any(&|it| matches!(it, Expr::Var(_))),
            Behavior::Sequence | Behavior::ReactiveSequence => false,
            Behavior::Fallback | Behavior::ReactiveFallback => false,
            Behavior::Invert | Behavior::ForceSuccess | Behavior::ForceFailure => false,
            _ => true,
        };
        let children = flat.children.clone();
        BehaviorDef {
            id: node.id,
            parent: flat.parent,
            behavior,
            needs_evaluators,
            idle_ancestors: None,
            children,
        }
    }

    fn behavior(
        &mut self,
        behavior: &Behavior,
        scope: Scope<'_>,
        place: &Place,
    ) -> Behavior<Code, Call, Call> {
        use Behavior::*;
        let inner = place.index(0);
        let mut number = |value: &Expr, place: &Place| self.expr(value, Type::Number, scope, place);
        match behavior {
            Sequence => Sequence,
            Fallback => Fallback,
            ReactiveSequence => ReactiveSequence,
            ReactiveFallback => ReactiveFallback,
            Parallel { successes, failures } => Parallel {
                successes: successes.as_ref().map(|count| number(count, &place.field("successes"))),
                failures: failures.as_ref().map(|count| number(count, &place.field("failures"))),
            },
            Invert => Invert,
            ForceSuccess => ForceSuccess,
            ForceFailure => ForceFailure,
            Repeat(count) => Repeat(number(count, &inner)),
            RepeatForever => RepeatForever,
            Retry(count) => Retry(number(count, &inner)),
            Timeout(seconds) => Timeout(number(seconds, &inner)),
            Delay(seconds) => Delay(number(seconds, &inner)),
            Cooldown(seconds) => Cooldown(number(seconds, &inner)),
            Uncancellable => Uncancellable,
            Condition(condition) => Condition(self.condition(condition, scope, &inner)),
            Action(call) => Action(self.call(call, scope, &inner)),
            Subtree(link) => Subtree(self.link(link, scope, &inner)),
        }
    }
}

/// Returns whether it makes no difference if an expression is never evaluated. It must draw no
/// random number, ask the game nothing, and be too simple to use up the fuel.
fn is_deferrable(expr: &Expr) -> bool {
    use Expr::*;
    let is_plain = match expr {
        Find { when, .. } => !when.any(&|it| matches!(it, Find { .. } | Seen(_) | Known(_))),
        First(_) | Seen(_) | Known(_) | Count(_) | Unit | Target | Candidate | Nobody => true,
        Always | Never | Number(_) | Var(_) | Attribute(..) | Position(_) | Distance(..) => true,
        HasTag(..) | Exists(_) | Compare(..) | All(_) | Any(_) | Not(_) => true,
        Add(..) | Subtract(..) | Multiply(..) | Divide(..) | Negate(_) => true,
        _ => false,
    };
    is_plain && expr.children().into_iter().all(is_deferrable)
}

/// Parents must come before their children.
fn count_idle_ancestors(nodes: &mut [BehaviorDef]) {
    use Behavior::{Fallback, ForceFailure, ForceSuccess, Invert, RepeatForever, Sequence};
    for position in 0..nodes.len() {
        nodes[position].idle_ancestors =
            match nodes[position].parent.map(|it| &nodes[it.position()]) {
                None => Some(0),
                Some(BehaviorDef {
                    behavior:
                        Sequence | Fallback | Invert | ForceSuccess | ForceFailure | RepeatForever,
                    idle_ancestors,
                    ..
                }) => idle_ancestors.map(|count| count + 1),
                Some(_) => None,
            };
    }
}
