//! Explains a node's last result, and why its transitions were taken or not.

use super::Teller;
use crate::editor::debugger::{sites, time_of};
use crate::editor::finding::{Bearing, Cause};
use crate::editor::preview::{NodeResult, Preview, TreeSight};
use crate::model::{NodeKey, Tree, TreeId};
use crate::runtime::decision::Facet;

/// Returns the last decisions about a node, or about one of its transitions.
pub fn of_node(
    preview: &Preview,
    sight: Option<&TreeSight>,
    (id, key): (&TreeId, &NodeKey),
    transition: Option<usize>,
) -> Vec<Cause> {
    let (sandbox, seen) = (&preview.sandbox, sight.and_then(|sight| sight.nodes.get(key)));
    let describer = Teller { sandbox, project: preview.project() };
    let result = seen.and_then(|seen| seen.result);
    let mut causes = Vec::new();
    if transition.is_none() {
        causes.push(match result {
            None => Cause::new(Bearing::Neutral, "It has not been reached recently."),
            Some((_, NodeResult::Running)) => Cause::new(Bearing::For, "It is running."),
            Some((tick, result)) => {
                let bearing = match result {
                    NodeResult::Succeeded => Bearing::For,
                    NodeResult::Left | NodeResult::Exited => Bearing::Neutral,
                    _ => Bearing::Against,
                };
                let time = time_of(sandbox, tick);
                Cause::new(bearing, format!("Last result: {}, at {time}.", result.label()))
            }
        });
        let facets = seen
            .into_iter()
            .flat_map(|seen| &seen.facets)
            .filter(|(facet, _)| !matches!(facet, Facet::Transition(_)));
        causes.extend(facets.filter_map(|(_, ruled)| describer.cause(ruled)));
    }
    let Some(Tree::State(tree)) = sandbox.pack().content.trees.get(id).map(|tree| &**tree) else {
        return causes;
    };
    let listed = tree
        .find(key)
        .and_then(|path| tree.node(&path))
        .into_iter()
        .flat_map(|state| state.transitions.iter().enumerate());
    for (at, authored) in listed.filter(|(at, _)| transition.is_none_or(|wanted| wanted == *at)) {
        let ruled = seen.and_then(|seen| seen.facets.get(&Facet::Transition(at)));
        causes.push(ruled.and_then(|ruled| describer.cause(ruled)).unwrap_or_else(|| {
            let why = match result.map(|(_, result)| result) {
                None | Some(NodeResult::Barred) => "its state has not been active",
                Some(NodeResult::Running) if authored.on.is_completion() => {
                    "its state has not completed"
                }
                Some(NodeResult::Running) => {
                    "no tick has run since its state was entered or watched"
                }
                Some(NodeResult::Left | NodeResult::Exited) => "its state was left first",
                Some(_) => "another transition was taken when its state completed",
            };
            let field = sites::of_node(id, key, Facet::Transition(at), sandbox.pack());
            let name = describer.transition_words(key, authored);
            let text = format!("{name} was not tried: {why}.");
            Cause::new(Bearing::Neutral, text).at(field.map(|it| it.place))
        }));
    }
    causes
}
