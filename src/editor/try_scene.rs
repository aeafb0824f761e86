//! A small generated scene, for trying a command without setting up a scenario.

use std::sync::Arc;

use adjutant_core::model::{
    ActorName, AssetKind, CommandId, Expr, FlatCommand, KindId, Location, Map, MapId, PlacedActor,
    Real, Scenario, ScenarioId, ScriptStep, Tag, TargetType, Tree, Walk, Way, id_to_title,
};
use adjutant_core::runtime::Pack;
use adjutant_project::Project;

use super::outline::CommandOutline;

/// The id of the scene and its map. No asset can have it.
pub const ID: &str = "?";

/// Returns a copy of the project with the scene added: a unit that can take `command`, a friend,
/// a foe, and some of the objects that the command searches for.
pub fn add_to_copy(project: &Project, pack: &Pack, command: Option<&CommandId>) -> Project {
    let blank = FlatCommand::default();
    let flat =
        command.and_then(|id| pack.content.commands.get(id)).map_or(&blank, |command| command);
    let mut scenario = Scenario { map: ID.into(), seconds: Real::new(60.0), ..Scenario::default() };
    if let Some(kind) = best_kind(project, command, flat) {
        let is_relation = |tag: &Tag, relation: &str| tag.satisfies(&relation.into());
        // A tag that a rule grants must be left to the rule, or the actor could never lose it.
        let has_rule = |tag: &Tag| {
            project.kinds.flat()[kind].tag_rules.iter().any(|rule| rule.tag.satisfies(tag))
        };
        let is_given = |tag: &&Tag| !is_relation(tag, "Relation") && !has_rule(tag);
        let actor = |name: &str, team: &str, (x, y): (f64, f64), tags: &[Tag]| PlacedActor {
            name: name.into(),
            kind: kind.clone(),
            at: Some(Location::new(x, y)),
            team: Some(team.into()),
            tags: tags.iter().filter(is_given).cloned().collect(),
            ..PlacedActor::default()
        };
        let (unit_has, target_has) = (&flat.requires.unit_has, &flat.requires.target_has);
        scenario.actors = vec![
            actor("Unit", "Blue", (3.0, 4.0), unit_has),
            actor("Friend", "Blue", (7.0, 8.0), target_has),
            actor("Foe", "Red", (16.0, 4.0), target_has),
        ];
        let outline = command.and_then(|id| CommandOutline::of(&pack.content, id));
        let uses_ability = outline.is_some_and(|it| !it.ability_uses().is_empty());
        if flat.target == TargetType::Location && uses_ability {
            // An area of the usual size takes in the first of these, and not the second.
            let foes = [("Foe 2", (14.0, 7.0)), ("Foe 3", (19.0, 7.0))];
            scenario.actors.extend(foes.map(|(name, at)| actor(name, "Red", at, target_has)));
        }
        scenario.actors.extend(searched_objects(project, flat));
        let wants = |relation: &str| target_has.iter().any(|tag| is_relation(tag, relation));
        let target = match flat.target {
            TargetType::NoTarget => None,
            TargetType::Actor if wants("Relation.Self") => Some(Expr::Actor("Unit".into())),
            TargetType::Actor if wants("Relation.Friendly") => Some(Expr::Actor("Friend".into())),
            TargetType::Actor => Some(Expr::Actor("Foe".into())),
            TargetType::Location => {
                Some(Expr::Location(Real::new(15.0), Real::new(5.0), Real::ZERO))
            }
            TargetType::Direction => Some(Expr::Direction(Real::ONE, Real::ZERO, Real::ZERO)),
        };
        if let Some(command) = command.cloned() {
            let unit = "Unit".into();
            let step = ScriptStep::order(Way::Issue, unit, Vec::new(), command, target, false);
            scenario.script.push((Real::ZERO, step));
        }
    }
    let mut project = project.clone();
    project.maps.insert(ID.into(), Arc::new(Map::walled(22, 12)));
    project.scenarios.insert(ID.into(), Arc::new(scenario));
    project
}

/// Adds the scene in `source`, which [`add_to_copy`] returned, to a project as a scenario.
pub fn save_as_scenario(project: &mut Project, source: &Project, id: &ScenarioId) {
    if let Some((scenario, map)) = source.scenarios.get(ID).zip(source.maps.get(ID)) {
        let scenario = Scenario { map: copy_map(project, map, id), ..Scenario::clone(scenario) };
        project.scenarios.insert(id.clone(), Arc::new(scenario));
    }
}

/// Gives `scenario` a copy of the scene's map. Painting a shared one would break other tests.
pub fn copy_map(project: &mut Project, map: &Arc<Map>, scenario: &str) -> MapId {
    let id = MapId(project.free_id(AssetKind::Map, scenario));
    project.maps.insert(id.clone(), Arc::clone(map));
    id
}

/// Returns a row of objects of each kind that matches a search in the command's tree.
fn searched_objects(project: &Project, command: &FlatCommand) -> Vec<PlacedActor> {
    const ROWS: [f64; 3] = [10.0, 1.0, 6.0];
    const COLUMNS: [f64; 4] = [5.0, 10.0, 14.0, 19.0];
    let Some(tree) = command.runs.tree().and_then(|(_, id)| project.trees.get(id)) else {
        return Vec::new();
    };
    let mut searches: Vec<Vec<Tag>> = Vec::new();
    Tree::clone(tree).for_each_expr(|expr| {
        expr.visit_mut(&mut |part| match part {
            Expr::Find { has, .. } if !has.is_empty() => searches.push(has.clone()),
            _ => {}
        })
    });
    let kinds = project.kinds.flat().iter().filter(|(_, kind)| {
        let has = |wanted: &Tag| kind.tags.iter().any(|tag| tag.satisfies(wanted));
        let is_object = kind.default_command.is_none() && !kind.bodiless;
        is_object && searches.iter().any(|tags| tags.iter().all(has))
    });
    let rows = kinds.zip(ROWS).flat_map(|((id, _), y)| {
        COLUMNS.into_iter().zip(1..).map(move |(x, number)| PlacedActor {
            name: ActorName(format!("{} {number}", id_to_title(id))),
            kind: id.clone(),
            at: Some(Location::new(x, y)),
            ..PlacedActor::default()
        })
    });
    rows.collect()
}

/// Picks a unit kind that can run the command's tree, and ideally lists it and has no brain.
fn best_kind<'a>(
    project: &'a Project,
    id: Option<&CommandId>,
    command: &FlatCommand,
) -> Option<&'a KindId> {
    let kinds = project.kinds.flat().iter().rev();
    let units = kinds.filter(|(_, kind)| kind.default_command.is_some() && !kind.bodiless);
    let best = units.max_by_key(|(_, kind)| {
        let can_run = command.runs.tree().is_none_or(|(tree, _)| kind.receivers.contains(&tree));
        (
            can_run,
            id.is_some_and(|id| kind.commands.contains(id)),
            // One that lists no commands has them all on its card.
            id.is_some() && kind.commands.is_empty(),
            kind.brain.is_none(),
            kind.commands.len(),
        )
    });
    best.map(|(id, _)| id)
}
