//! Rules for parts of trees that can never run, or that do nothing.

use std::collections::HashSet;
use std::iter::successors;

use adjutant_core::model::{
    AssetKind, Content, Destination, Expr, NodeKey, NodePath, Place, Real, Select, State,
    Transition, Tree, TreeOf, Trigger, either_tree,
};

use super::{Checker, place_of};

fn state_tree<'a>(content: &'a Content, id: &str) -> Option<(Place, &'a TreeOf<State>)> {
    let Tree::State(tree) = &**content.trees.get(id)? else { return None };
    Some((place_of(AssetKind::Tree, id), tree))
}

pub fn transitions_can_be_taken(cx: &mut Checker<'_>, id: &str) {
    let Some((place, tree)) = state_tree(cx.content, id) else { return };
    let enterable = always_enterable_states(tree);
    for (path, state) in tree.runnable_nodes() {
        let has_next = path
            .parent()
            .and_then(|(parent, index)| tree.node(&parent)?.children.get(index + 1..))
            .is_some_and(|later| later.iter().any(|state| !state.disabled));
        for (index, transition) in state.transitions.iter().enumerate() {
            let at = || place.join(path.steps()).field("transitions").index(index);
            let goes_next =
                matches!(transition.to, Destination::Next | Destination::NextSelectable);
            let mut earlier = state.transitions[..index].iter();
            if goes_next && !has_next {
                let message = format!("\"{}\" has no next sibling to go to", state.name);
                cx.warn(at().field("to"), message, "choose another target");
            } else if earlier.any(|earlier| shadows(earlier, transition, &enterable)) {
                let message = "an earlier transition is always taken before this one is tried";
                cx.warn(at(), message, "move it up, or give the earlier one a condition");
            }
        }
    }
}

pub fn evaluators_work_something_out(cx: &mut Checker<'_>, id: &str) {
    let Some(tree) = cx.content.trees.get(id) else { return };
    for (name, value) in either_tree!(&**tree, tree => &tree.evaluators).iter() {
        if matches!(value, Expr::Var(read) if read == name) {
            cx.warn(
                place_of(AssetKind::Tree, id).field("evaluators").key(name),
                format!("this evaluator sets {name} to itself, and so does nothing"),
                "give it the formula that is to be worked out in every tick",
            );
        }
    }
}

/// Returns the states that a transition can always enter.
fn always_enterable_states(tree: &TreeOf<State>) -> HashSet<&NodeKey> {
    let (mut enterable, mut pending) = (HashSet::new(), vec![&*tree.root]);
    while let Some(state) = pending.pop() {
        if !state.disabled && state.enter_when == Expr::Always {
            enterable.extend(always_starts(state).then_some(&state.name));
            pending.extend(state.children.iter().map(|child| &**child));
        }
    }
    enterable
}

fn shadows(earlier: &Transition, later: &Transition, enterable: &HashSet<&NodeKey>) -> bool {
    let always_succeeds = match &earlier.to {
        Destination::Succeed | Destination::Fail => true,
        Destination::State(name) => enterable.contains(name),
        Destination::Next | Destination::NextSelectable => false,
    };
    let covers = match (&earlier.on, &later.on) {
        (Trigger::Completed, later) => later.is_completion(),
        (Trigger::Event(general), Trigger::Event(specific)) => specific.satisfies(general),
        (earlier, later) => earlier == later,
    };
    covers
        && earlier.when == Expr::Always
        && earlier.delay == Real::ZERO
        && (later.on.is_completion() || earlier.priority.rank() >= later.priority.rank())
        && always_succeeds
}

/// Warns of a state that its parent never selects, and that no transition leads to or under.
pub fn states_can_be_reached(cx: &mut Checker<'_>, id: &str) {
    let Some((place, tree)) = state_tree(cx.content, id) else { return };
    let nodes = tree.runnable_nodes();
    let transitions = nodes.iter().flat_map(|(_, state)| &state.transitions);
    let named: HashSet<_> = (transitions.map(|transition| &transition.to))
        .filter_map(|to| if let Destination::State(name) = to { Some(name) } else { None })
        .collect();
    let targets = nodes.iter().filter(|(_, state)| named.contains(&state.name));
    let ancestors = |path: &NodePath| successors(Some(path.clone()), |it| Some(it.parent()?.0));
    let on_the_way: HashSet<NodePath> = targets.flat_map(|(path, _)| ancestors(path)).collect();

    for (path, parent) in &nodes {
        let (mut is_selectable, mut follows, mut may_be_skipped_to) =
            (parent.select != Select::Enter, false, false);
        for (index, child) in parent.children.iter().enumerate().filter(|(_, it)| !it.disabled) {
            let is_reached = is_selectable || follows || may_be_skipped_to;
            if !is_reached && !on_the_way.contains(&path.child(index)) {
                cx.warn(
                    place.join(path.child(index).steps()).field("name"),
                    format!("nothing leads to the state \"{}\"", child.name),
                    "add a transition to it, or give the states before it an enter condition",
                );
            }
            let leads_to =
                |to: Destination| child.transitions.iter().any(|transition| transition.to == to);
            follows = leads_to(Destination::Next);
            may_be_skipped_to |= leads_to(Destination::NextSelectable);
            is_selectable &= parent.select != Select::InOrder || !always_starts(child);
        }
    }
}

fn always_starts(state: &State) -> bool {
    state.enter_when == Expr::Always
        && (state.children.iter().all(|child| child.disabled)
            || state.select == Select::Enter
            || (state.select == Select::InOrder
                && state.children.iter().any(|child| !child.disabled && always_starts(child))))
}
