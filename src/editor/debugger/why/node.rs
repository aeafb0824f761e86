//! Explains a node's last result, and why its transitions were taken or not.

use adjutant_core::model::{NodeKey, Tree, TreeId};
use adjutant_core::runtime::decision::NodeField;
use adjutant_sandbox::simulation::{NodeResult, TreeStatus};

use super::Describer;
use crate::editor::debugger::{describe_moment, sites};
use crate::editor::explanation::{Cause, Polarity};
use crate::editor::preview::Preview;

/// Returns the last decisions about a node, or about one of its transitions.
pub fn node_causes(
    preview: &Preview,
    sight: Option<&TreeStatus>,
    (id, key): (&TreeId, &NodeKey),
    transition: Option<usize>,
) -> Vec<Cause> {
    let (world, seen) = (&*preview.world, sight.and_then(|sight| sight.nodes.get(key)));
    let describer = Describer { world, project: preview.project() };
    let result = seen.and_then(|seen| seen.result);
    let mut causes = Vec::new();
    if transition.is_none() {
        causes.push(match result {
            None => Cause::new(Polarity::Neutral, "It has not been reached recently."),
            Some((_, NodeResult::Running)) => Cause::new(Polarity::For, "It is running."),
            Some((tick, result)) => {
                let bearing = match result {
                    NodeResult::Succeeded => Polarity::For,
                    NodeResult::Interrupted | NodeResult::Exited => Polarity::Neutral,
                    _ => Polarity::Against,
                };
                let time = describe_moment(world, tick);
                Cause::new(bearing, format!("Last result: {}, at {time}.", result.label()))
            }
        });
        let facets = seen
            .into_iter()
            .flat_map(|seen| &seen.decisions)
            .filter(|(facet, _)| !matches!(facet, NodeField::Transition(_)));
        causes.extend(facets.filter_map(|(_, ruled)| describer.cause(ruled)));
    }
    let Some(Tree::State(tree)) = world.pack().content.trees.get(id).map(|tree| &**tree) else {
        return causes;
    };
    let listed = tree
        .find(key)
        .and_then(|path| tree.node(&path))
        .into_iter()
        .flat_map(|state| state.transitions.iter().enumerate());
    for (at, authored) in listed.filter(|(at, _)| transition.is_none_or(|wanted| wanted == *at)) {
        let ruled = seen.and_then(|seen| seen.decisions.get(&NodeField::Transition(at)));
        causes.push(ruled.and_then(|ruled| describer.cause(ruled)).unwrap_or_else(|| {
            let why = match result.map(|(_, result)| result) {
                None | Some(NodeResult::CouldNotStart) => "its state has not been active",
                Some(NodeResult::Running) if authored.on.is_completion() => {
                    "its state has not completed"
                }
                Some(NodeResult::Running) => {
                    "no tick has run since its state was entered or watched"
                }
                Some(NodeResult::Interrupted | NodeResult::Exited) => "its state was left first",
                Some(_) => "another transition was taken when its state completed",
            };
            let field = sites::node_field(id, key, NodeField::Transition(at), world.pack());
            let name = describer.describe_transition(key, authored);
            let text = format!("{name} was not tried: {why}.");
            Cause::new(Polarity::Neutral, text).link_to(field.map(|it| it.place))
        }));
    }
    causes
}
