//! Explains a node's last result, and why its transitions were taken or not.

use adjutant_core::model::{NodeKey, Tree, TreeId};
use adjutant_core::runtime::decision::NodeField;
use adjutant_sandbox::simulation::{NodeResult, TreeStatus};

use super::Describer;
use crate::editor::debugger::{describe_moment, sites};
use crate::editor::explanation::{Cause, Polarity::*};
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
