//! Tags that a command requires, and that nothing in the project grants.

use std::collections::BTreeMap;

use adjutant_core::model::{
    ActionCall, AssetKind, Expr, RELATION_TAGS, ScriptStep, Table, Tag, TagList,
};

use super::{Checker, place_of};

pub fn required_tags_are_granted(cx: &mut Checker<'_>) {
    let mut cache: BTreeMap<&Tag, bool> = BTreeMap::new();
    // Report a tag where it is written, and not again in each child command.
    for (id, command) in &cx.project.commands {
        for list in [TagList::UnitHas, TagList::TargetHas] {
            let own =
                command.requires.get(list).iter().flatten().enumerate().map(|it| ("requires", it));
            let added =
                command.also_requires.get(list).iter().enumerate().map(|it| ("also_requires", it));
            for (field, (index, tag)) in own.chain(added) {
                if !*cache.entry(tag).or_insert_with(|| may_be_granted(cx, tag)) {
                    let place = place_of(AssetKind::Command, id).field(field);
                    cx.warn(
                        place.field(list.field_name()).index(index),
                        format!("{tag} is required, and nothing in the project grants it"),
                        "give it to an actor kind or by an action, or, if only the game grants it, to an actor in a scenario",
                    );
                }
            }
        }
    }
}

/// Checks the likeliest sources first. An undeclared tag passes, since it has its own error.
fn may_be_granted(cx: &Checker<'_>, wanted: &Tag) -> bool {
    let Checker { project, facts, .. } = cx;
    let grants = |tag: &Tag| tag.satisfies(wanted);
    let in_values = |values: &Table<Expr>| {
        values.values().any(|value| value.any(&|it| matches!(it, Expr::Tag(tag) if grants(tag))))
    };
    let in_calls = |calls: &[ActionCall]| {
        calls.iter().any(|it| in_values(&it.with) || in_values(&it.arguments))
    };
    let by_kind = || {
        project.kinds.flat().values().any(|kind| {
            let cooldowns = kind.abilities.iter().flat_map(|it| &it.cooldown).map(|it| &it.tag);
            let by_rule = kind.tag_rules.iter().map(|it| &it.tag);
            kind.tags.iter().chain(by_rule).chain(cooldowns).any(grants)
                || kind.abilities.iter().any(|ability| in_calls(&ability.effects))
        })
    };
    let adds_it = |it: &ScriptStep| matches!(it, ScriptStep::AddTag { tag, .. } if grants(tag));
    let by_scenario = || {
        project.scenarios.values().any(|scenario| {
            let groups = scenario.teams.iter().chain(&scenario.squads).flat_map(|it| &it.tags);
            scenario.actors.iter().flat_map(|it| &it.tags).chain(groups).any(grants)
                || scenario.script.iter().any(|(_, step)| adds_it(step))
        })
    };
    let by_command = || {
        project.commands.values().any(|it| {
            in_values(&it.parameters) || it.on_start.iter().chain(&it.on_end).any(|it| in_calls(it))
        })
    };
    by_kind()
        || RELATION_TAGS.iter().any(|&relation| grants(&relation.into()))
        || !project.tags.iter().any(|declared| grants(&declared.name))
        || project.unreadable_files().next().is_some()
        || facts.values().any(|tree| tree.tags.iter().any(grants))
        || by_command()
        || project.actions.values().any(|action| in_calls(&action.stand_in.effects))
        || by_scenario()
}
