//! Values that an attribute rule would overwrite at once.

use adjutant_core::model::{AssetKind, FlatKind};

use super::{Checker, place_of};

const FIX: &str = "keep that value in a second attribute, and have the rule read it";

pub fn nothing_is_overwritten(cx: &mut Checker<'_>) {
    let kinds = &cx.content.kinds;
    if kinds.values().all(|kind| kind.attribute_rules.is_empty()) {
        return;
    }
    for (id, kind) in kinds {
        for name in kind.attribute_rules.names() {
            if let Some(writer) = writer_of(cx, kind, name) {
                let place = place_of(AssetKind::ActorKind, id).field("attribute_rules").key(name);
                cx.warn(place, format!("this rule undoes what {writer} does to {name}"), FIX);
            }
        }
    }
    for (id, scenario) in cx.project.scenarios.iter() {
        for (index, actor) in scenario.actors.iter().enumerate() {
            let rules =
                kinds.get(&actor.kind).into_iter().flat_map(|it| it.attribute_rules.names());
            for name in rules.filter(|name| actor.attributes.contains_key(*name)) {
                let place = place_of(AssetKind::Scenario, id).field("actors").index(index);
                let message = format!("a rule of its kind sets {name} anew in every tick");
                cx.warn(place.field("attributes").key(name), message, FIX);
            }
        }
    }
}

/// Names something else that changes an attribute of the kind, or may do so.
fn writer_of(cx: &Checker<'_>, kind: &FlatKind, attribute: &str) -> Option<String> {
    let tree = || {
        let mut trees = cx.facts.iter();
        let (id, _) = trees.find(|(_, it)| it.written_attributes.contains(attribute))?;
        Some(format!("the tree \"{id}\""))
    };
    let price = || {
        let mut commands = cx.content.commands.iter();
        let (id, _) = commands.find(|(_, it)| it.cost.pays.contains_key(attribute))?;
        Some(format!("the price of \"{id}\""))
    };
    match () {
        () if kind.drifts.iter().any(|it| it.attribute == attribute) => Some("a drift".to_owned()),
        () if kind.abilities.iter().any(|it| it.cost.contains_key(attribute)) => {
            Some("the cost of an ability".to_owned())
        }
        () if cx.project.settings.health_attribute == attribute => Some("damage".to_owned()),
        () => tree().or_else(price),
    }
}
