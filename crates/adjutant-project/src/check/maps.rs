//! Rules for maps, their routes and zones, and the opening scenario.

use adjutant_core::model::{
    AssetKind, Choice, GROUND, Location, Map, NameKind, Place, Problem, Severity, Source, WALL,
    limits,
};
use adjutant_core::runtime::compile::LandmarkUse;
use adjutant_nav::Grid;

use super::{Checker, place_of};

pub fn is_a_rectangle(cx: &mut Checker<'_>, id: &str) {
    let place = place_of(AssetKind::Map, id).field("rows");
    cx.problems.extend(first_row_error(&cx.project.maps[id], place));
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
    let is_known = |tile: char| {
        [GROUND, WALL].contains(&tile) || (tile.is_ascii() && map.terrain_of(tile).is_some())
    };
    map.rows.iter().enumerate().find_map(|(index, row)| {
        if let Some((column, tile)) = row.chars().enumerate().find(|&(_, it)| !is_known(it)) {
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

pub fn terrain_is_valid(cx: &mut Checker<'_>) {
    for (id, map) in &cx.project.maps {
        for (symbol, terrain) in map.terrain.iter() {
            let place = place_of(AssetKind::Map, id).field("terrain").key(symbol);
            let is_free = |tile: char| tile.is_ascii_graphic() && tile != GROUND && tile != WALL;
            if symbol.len() != 1 || !symbol.chars().all(is_free) {
                let message = format!("{symbol:?} cannot stand for a tile");
                let fix = "use one ASCII letter, digit or symbol other than . and #";
                cx.error(place.clone(), message, fix);
            }
            if !(1..=Grid::MAX_COST.into()).contains(&terrain.cost) {
                let message = format!("the cost is {}", terrain.cost);
                let fix = format!("use 1 up to the limit of {}", Grid::MAX_COST);
                cx.error(place.field("cost"), message, fix);
            }
            if let Some(kind) = &terrain.kind
                && !cx.project.kinds.contains_key(kind)
            {
                let place = place.field("kind");
                cx.problems.push(cx.project.unknown_asset(place, AssetKind::ActorKind, kind));
            }
        }
    }
}

pub fn landmarks_are_on_the_map(cx: &mut Checker<'_>, id: &str) {
    let (map, file) = (&*cx.project.maps[id], place_of(AssetKind::Map, id));
    let is_on_map = |cx: &mut Checker<'_>, at: Location, place: Place| {
        let tile = map.tile_at(at);
        if tile.is_none() {
            cx.error(place, format!("{at} is off the map"), "use a tile that is on it");
        }
        tile
    };
    for (name, points) in map.routes.iter() {
        let place = file.field("routes").key(name);
        if points.is_empty() {
            cx.warn(
                place.clone(),
                format!("the route \"{name}\" has no points"),
                "add some, or remove it",
            );
        } else if points.len() > limits::POINTS {
            let message = format!("the route has more points than the limit of {}", limits::POINTS);
            cx.error(place.clone(), message, "remove some");
        }
        for (index, &at) in points.iter().enumerate().take(limits::POINTS) {
            if is_on_map(cx, at, place.index(index)).is_some_and(|tile| map.is_wall(tile)) {
                cx.warn(
                    place.index(index),
                    format!("{at} is inside a wall"),
                    "move it to an open tile",
                );
            }
        }
    }
    for (name, areas) in map.zones.iter() {
        let place = file.field("zones").key(name);
        if areas.is_empty() {
            cx.warn(
                place.clone(),
                format!("the zone \"{name}\" has no tiles"),
                "add a rectangle, or remove it",
            );
        }
        for (index, area) in areas.iter().enumerate() {
            is_on_map(cx, area.from, place.index(index).field("from"));
            is_on_map(cx, area.to, place.index(index).field("to"));
        }
    }
}

/// A tree may run on any map, so it is enough that one has each name.
pub fn landmarks_exist(cx: &mut Checker<'_>) {
    let is_map = |source: &Source| matches!(source, Source::Asset(it) if it.kind == AssetKind::Map);
    if cx.project.broken_files.keys().any(is_map) {
        return;
    }
    let maps = cx.project.maps.values().map(|map| &**map);
    let problems =
        cx.pack.cache.landmarks().filter_map(|used| unknown_landmark(used, maps.clone()));
    cx.problems.extend(problems);
}

/// Returns an error if none of the maps has the route or the zone.
pub fn unknown_landmark<'a>(
    LandmarkUse { landmark, name, place }: &LandmarkUse,
    maps: impl Iterator<Item = &'a Map> + Clone,
) -> Option<Problem> {
    let known = maps.flat_map(|map| map.names_of(*landmark));
    known.clone().all(|it| it != name).then(|| {
        let mut problem =
            Problem::unknown(place.clone(), NameKind::Other(landmark.label()), name, known);
        problem.fix.push_str(" (or draw it on a map)");
        problem
    })
}

pub fn first_scenario_exists(cx: &mut Checker<'_>) {
    if let Some(id) = &cx.project.settings.opens_with
        && !cx.project.scenarios.contains_key(id)
    {
        let place = Place::from(Source::Settings).field("opens_with");
        let problem = cx.project.unknown_asset(place, AssetKind::Scenario, id);
        cx.problems.push(Problem { severity: Severity::Warning, ..problem });
    }
}
