//! Actors that look for foes, and can have none.

use std::collections::BTreeSet;

use adjutant_core::model::{AssetKind, FlatKind, KindId, Scenario};

use super::{Checker, place_of};

pub fn fighters_have_teams(cx: &mut Checker<'_>) {
    let seeks_foes = |kind: &FlatKind| {
        let default = kind.default_command.as_ref().and_then(|id| cx.content.commands.get(id));
        let mut trees =
            default.and_then(|it| Some(it.runs.tree()?.1)).into_iter().chain(&kind.brain);
        trees.any(|tree| cx.facts.get(tree).is_some_and(|it| it.seeks_foes))
    };
    let fighters = cx.content.kinds.iter().filter(|(_, kind)| seeks_foes(kind));
    let fighters: BTreeSet<&KindId> = fighters.map(|(id, _)| id).collect();
    // With no teams at all, a scenario is about a fight only if it has several kinds of fighter.
    let is_fight = |scenario: &Scenario| {
        let mut kinds =
            scenario.actors.iter().map(|it| &it.kind).filter(|it| fighters.contains(it));
        let has_teams = scenario.actors.iter().any(|it| it.team.is_some());
        kinds.next().is_some_and(|first| has_teams || kinds.any(|other| other != first))
    };
    for (id, scenario) in cx.project.scenarios.iter().filter(|(_, it)| is_fight(it)) {
        let mut reported = BTreeSet::new();
        for (index, actor) in scenario.actors.iter().enumerate() {
            let is_alone = actor.team.is_none() && actor.squad.is_none();
            if is_alone && fighters.contains(&actor.kind) && reported.insert(&actor.kind) {
                let place = place_of(AssetKind::Scenario, id).field("actors").index(index);
                let message =
                    format!("{} searches for foes, and has none without a team", actor.name);
                cx.warn(place, message, "put it in a team");
            }
        }
    }
}
