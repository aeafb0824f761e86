//! Rules for parts of state trees that can never run.

use std::collections::HashSet;

use adjutant_core::model::{
    AssetKind, Content, Destination, Expr, NodeKey, NodePath, Place, Problem, Real, Select, State,
    Transition, Tree, TreeOf, Trigger,
};

use super::{RuleContext, place_of};

fn state_tree<'a>(content: &'a Content, id: &str) -> Option<(Place, &'a TreeOf<State>)> {
    let Tree::State(tree) = &**content.trees.get(id)? else { return None };
    Some((place_of(AssetKind::Tree, id), tree))
}

pub fn transitions_can_be_taken(
    &RuleContext { content, .. }: &RuleContext<'_>,
    id: &str,
    problems: &mut Vec<Problem>,
) {
    let Some((place, tree)) = state_tree(content, id) else { return };
    let enterable = always_enterable_states(tree);
    for (path, state) in tree.runnable_nodes() {
        let has_next = path
            .parent()
            .and_then(|(parent, index)| tree.node(&parent)?.children.get(index + 1..))
            .is_some_and(|later| later.iter().any(|state| !state.disabled));
        for (index, transition) in state.transitions.iter().enumerate() {
            let at = || place.join(path.steps()).field("transitions").index(index);
            if !has_next && matches!(transition.to, Destination::Next | Destination::NextSelectable)
            {
                let message = format!("\"{}\" has no next sibling to go to", state.name);
                problems.push(Problem::warning(at().field("to"), message, "choose another target"));
            } else if state.transitions[..index]
                .iter()
                .any(|earlier| shadows(earlier, transition, &enterable))
            {
                let message = "an earlier transition is always taken before this one is tried";
                let fix = "move it up, or give the earlier one a condition";
                problems.push(Problem::warning(at(), message, fix));
            }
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
pub fn states_can_be_reached(
    &RuleContext { content, .. }: &RuleContext<'_>,
    id: &str,
    problems: &mut Vec<Problem>,
) {
    let Some((place, tree)) = state_tree(content, id) else { return };
    let nodes = tree.runnable_nodes();
    let transitions = nodes.iter().flat_map(|(_, state)| &state.transitions);
    let named: HashSet<_> = (transitions.map(|transition| &transition.to))
        .filter_map(|to| if let Destination::State(name) = to { Some(name) } else { None })
        .collect();
    let targets = nodes.iter().filter(|(_, state)| named.contains(&state.name));
    let on_the_way: HashSet<NodePath> = targets
        .flat_map(|(path, _)| {
            std::iter::successors(Some(path.clone()), |path| Some(path.parent()?.0))
        })
        .collect();

    for (path, parent) in &nodes {
        let (mut is_selectable, mut follows, mut may_be_skipped_to) =
            (parent.select != Select::Enter, false, false);
        for (index, child) in parent.children.iter().enumerate().filter(|(_, it)| !it.disabled) {
            if !(is_selectable
                || follows
                || may_be_skipped_to
                || on_the_way.contains(&path.child(index)))
            {
                problems.push(Problem::warning(
                    place.join(path.child(index).steps()).field("name"),
                    format!("nothing leads to the state \"{}\"", child.name),
                    "add a transition to it, or give the states before it an enter condition",
                ));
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
