//! Rules for maps and the opening scenario, which only the sandbox uses.

use adjutant_core::model::{
    AssetKind, GROUND, Map, NameKind, Place, Problem, Source, WALL, limits,
};
use adjutant_nav::Grid;

use super::{RuleContext, place_of};

pub fn is_a_rectangle(
    RuleContext { project, .. }: &RuleContext<'_>,
    id: &str,
    problems: &mut Vec<Problem>,
) {
    problems.extend(first_row_error(&project.maps[id], place_of(AssetKind::Map, id).field("rows")));
}

fn first_row_error(map: &Map, place: Place) -> Option<Problem> {
    let (width, height) = (map.width(), map.rows.len());
    if width == 0 {
        let fix = "add rows of . for ground and # for walls";
        return Some(Problem::error(place, "the map has no tiles", fix));
    }
    if width.max(height) > limits::MAP_SIDE {
        let message =
            format!("the map is {width} × {height}, past the limit of {0} × {0}", limits::MAP_SIDE);
        return Some(Problem::error(place, message, "make it smaller"));
    }
    map.rows.iter().enumerate().find_map(|(index, row)| {
        if let Some((column, tile)) = row.chars().enumerate().find(|(_, tile)| {
            ![GROUND, WALL].contains(tile) && (!tile.is_ascii() || map.terrain_of(*tile).is_none())
        }) {
            let message = format!("{tile:?} at {column}, {index} is not a known tile");
            let fix = "use . for ground and # for walls, or add it to the map's `terrain`";
            return Some(Problem::error(place.index(index), message, fix));
        }
        (row.len() != width).then(|| {
            let message = format!("this row has {} tiles, and the first has {width}", row.len());
            Problem::error(place.index(index), message, "make all rows equally long")
        })
    })
}

pub fn terrain_is_valid(
    &RuleContext { project, .. }: &RuleContext<'_>,
    problems: &mut Vec<Problem>,
) {
    for (id, map) in &project.maps {
        for (symbol, terrain) in map.terrain.iter() {
            let place = place_of(AssetKind::Map, id).field("terrain").key(symbol);
            if !matches!(*symbol.as_bytes(), [byte] if byte.is_ascii_graphic() && ![GROUND, WALL].contains(&byte.into()))
            {
                let message = format!("{symbol:?} cannot stand for a tile");
                let fix = "use one ASCII letter, digit or symbol other than . and #";
                problems.push(Problem::error(place.clone(), message, fix));
            }
            if !(1..=Grid::MAX_COST.into()).contains(&terrain.cost) {
                let message = format!("the cost is {}", terrain.cost);
                let fix = format!("use 1 up to the limit of {}", Grid::MAX_COST);
                problems.push(Problem::error(place.field("cost"), message, fix));
            }
            if let Some(kind) =
                terrain.kind.as_ref().filter(|&kind| !project.kinds.contains_key(kind))
            {
                problems.push(Problem::unknown(
                    place.field("kind"),
                    NameKind::Asset(AssetKind::ActorKind),
                    kind,
                    project.ids(AssetKind::ActorKind),
                ));
            }
        }
    }
}

pub fn first_scenario_exists(
    &RuleContext { project, .. }: &RuleContext<'_>,
    problems: &mut Vec<Problem>,
) {
    if let Some(id) =
        project.settings.opens_with.as_ref().filter(|&id| !project.scenarios.contains_key(id))
    {
        let place = Place::from(Source::Settings).field("opens_with");
        let known = project.ids(AssetKind::Scenario);
        let problem = Problem::unknown(place, NameKind::Asset(AssetKind::Scenario), id, known);
        problems.push(Problem { severity: adjutant_core::model::Severity::Warning, ..problem });
    }
}
