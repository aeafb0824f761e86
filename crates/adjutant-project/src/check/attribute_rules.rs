//! Values that an attribute rule would overwrite at once.

use adjutant_core::model::AssetKind;

use super::{Checker, place_of};

const FIX: &str = "keep this value in another attribute, and have the rule read that";

pub fn nothing_is_overwritten(cx: &mut Checker<'_>) {
    let kinds = &cx.content.kinds;
    if kinds.values().all(|kind| kind.attribute_rules.is_empty()) {
        return;
    }
    let message = |name: &str| format!("an attribute rule sets {name} anew in every tick");
    for (id, kind) in kinds {
        for (index, drift) in kind.drifts.iter().enumerate() {
            if kind.attribute_rules.contains_key(&drift.attribute) {
                let place = place_of(AssetKind::ActorKind, id).field("drifts").index(index);
                cx.warn(place, message(&drift.attribute), FIX);
            }
        }
    }
    for (id, scenario) in cx.project.scenarios.iter() {
        for (index, actor) in scenario.actors.iter().enumerate() {
            let rules =
                kinds.get(&actor.kind).into_iter().flat_map(|it| it.attribute_rules.names());
            for name in rules.filter(|name| actor.attributes.contains_key(*name)) {
                let place = place_of(AssetKind::Scenario, id).field("actors").index(index);
                cx.warn(place.field("attributes").key(name), message(name), FIX);
            }
        }
    }
}
