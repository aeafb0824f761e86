//! Rules for what only the sandbox uses.

use super::{Project, place_of};
use crate::model::{AssetKind, Content, GROUND, Map, Place, Problem, Source, WALL, limits};

pub fn maps_are_rectangles(project: &Project, _: &Content, problems: &mut Vec<Problem>) {
    let places =
        project.maps.iter().map(|(id, map)| (map, place_of(AssetKind::Map, id).field("rows")));
    problems.extend(places.filter_map(|(map, place)| first_fault(map, place)));
}

fn first_fault(map: &Map, place: Place) -> Option<Problem> {
    let (width, height) = (map.width(), map.rows.len());
    if width == 0 {
        return Some(Problem::error(
            place,
            "the map has no tiles",
            "add rows of . for ground and # for walls",
        ));
    }
    if width.max(height) > limits::MAP_SIDE {
        let message =
            format!("the map is {width} × {height}, past the limit of {0} × {0}", limits::MAP_SIDE);
        return Some(Problem::error(place, message, "make it smaller"));
    }
    map.rows.iter().enumerate().find_map(|(index, row)| {
        if let Some((column, tile)) =
            row.chars().enumerate().find(|(_, tile)| ![GROUND, WALL].contains(tile))
        {
            let message = format!("{tile:?} at {column}, {index} is no tile");
            return Some(Problem::error(
                place.index(index),
                message,
                "use . for ground and # for walls",
            ));
        }
        (row.len() != width).then(|| {
            let message = format!("this row has {} tiles, and the first has {width}", row.len());
            Problem::error(place.index(index), message, "make all rows equally long")
        })
    })
}

pub fn first_scenario_exists(project: &Project, _: &Content, problems: &mut Vec<Problem>) {
    if let Some(id) =
        project.settings.opens_with.as_ref().filter(|&id| !project.scenarios.contains_key(id))
    {
        let place = Place::from(Source::Settings).field("opens_with");
        let problem = Problem::unknown(place, "scenario", id, project.ids(AssetKind::Scenario));
        problems.push(Problem { severity: crate::model::Severity::Warning, ..problem });
    }
}
