//! Explains a node's last result, and why its transitions were taken or not.

use adjutant_core::model::{NodeKey, Real, State, Tree, TreeId};
use adjutant_core::runtime::decision::{NodeField, TracedValue};
use adjutant_sandbox::WorldView;
use adjutant_sandbox::simulation::{NodeResult, TreeStatus};

use super::Describer;
use crate::editor::debugger::{describe_moment, sites};
use crate::editor::explanation::{Cause, Polarity::*};
use crate::editor::judging::selects_by_utility;
use crate::editor::preview::Preview;

/// Returns the last decisions about a node, or about one of its transitions.
pub fn node_causes(
    preview: &Preview,
    status: Option<&TreeStatus>,
    (id, key): (&TreeId, &NodeKey),
    transition: Option<usize>,
) -> Vec<Cause> {
    use NodeResult::*;
    let (world, node) = (&*preview.world, status.and_then(|status| status.nodes.get(key)));
    let describer = Describer { world, project: preview.project() };
    let result = node.and_then(|node| node.result);
    let mut causes = Vec::new();
    if transition.is_none() {
        causes.push(match result {
            None => Cause::new(Neutral, "It has not been reached recently."),
            Some((_, Running)) => Cause::new(For, "It is running."),
            Some((tick, result)) => {
                let polarity = match result {
                    Succeeded => For,
                    Interrupted | Exited => Neutral,
                    _ => Against,
                };
                let time = describe_moment(world, tick);
                Cause::new(polarity, format!("Last result: {}, at {time}.", result.label()))
            }
        });
        let decisions = node.into_iter().flat_map(|node| &node.decisions);
        let decisions = decisions.filter(|(field, _)| !matches!(field, NodeField::Transition(_)));
        causes.extend(decisions.filter_map(|(_, decision)| describer.cause(decision)));
    }
    let Some(Tree::State(tree)) = world.pack().content.trees.get(id).map(|tree| &**tree) else {
        return causes;
    };
    let state = tree.find(key).and_then(|path| tree.node(&path));
    let parent = state.filter(|it| transition.is_none() && selects_by_utility(it));
    causes.extend(
        parent.zip(status).and_then(|(parent, status)| ranking_cause(world, parent, status)),
    );
    let listed = state.into_iter().flat_map(|state| state.transitions.iter().enumerate());
    for (at, authored) in listed.filter(|(at, _)| transition.is_none_or(|wanted| wanted == *at)) {
        let decision = node.and_then(|node| node.decisions.get(&NodeField::Transition(at)));
        causes.push(decision.and_then(|decision| describer.cause(decision)).unwrap_or_else(|| {
            let why = match result.map(|(_, result)| result) {
                None | Some(CouldNotStart) => "its state has not been active",
                Some(Running) if authored.on.is_completion() => "its state has not completed",
                Some(Running) => "no tick has run since its state was entered or watched",
                Some(Interrupted | Exited) => "its state was left first",
                Some(_) => "another transition was taken when its state completed",
            };
            let field = sites::node_field(id, key, NodeField::Transition(at), world.pack());
            let name = describer.describe_transition(key, authored);
            let text = format!("{name} was not tried: {why}.");
            Cause::new(Neutral, text).link_to(field.map(|it| it.place))
        }));
    }
    causes
}

/// Ranks the children of a state by the utilities that they had when it last chose among them.
fn ranking_cause(world: &dyn WorldView, parent: &State, status: &TreeStatus) -> Option<Cause> {
    let scored = parent.children.iter().filter_map(|child| {
        let node = status.nodes.get(&child.name)?;
        let decision = &node.decisions.get(&NodeField::Utility)?.decision;
        let utility = if let TracedValue::Value(it) = &decision.traces.first()?.value {
            it.as_number()
        } else {
            None
        };
        let is_barred = node.result == Some((decision.tick, NodeResult::CouldNotStart));
        Some((decision.tick, &child.name, utility, is_barred))
    });
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by(|a, b| b.2.unwrap_or(f64::MIN).total_cmp(&a.2.unwrap_or(f64::MIN)));
    let time = describe_moment(world, scored.iter().map(|(tick, ..)| *tick).max()?);
    let cause = Cause::new(Neutral, format!("It last ranked its children at {time}."));
    Some(scored.into_iter().zip(1..).fold(cause, |cause, ((_, name, utility, is_barred), rank)| {
        let utility = utility.map_or("no value".to_owned(), |it| Real::new(it).to_string());
        let note = if is_barred { ", but could not start" } else { "" };
        cause.with_detail(format!("{rank}. {name}"), format!("{utility}{note}"))
    }))
}
