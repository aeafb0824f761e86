//! Turning a Tiled map's lines into routes, and its other shapes into zones.

use adjutant_core::model::{Choice, Landmark, Location, Map, ZoneArea, limits};

use super::document::{Object, Shape};
use super::geometry::Outline;
use super::raster::{WallMask, WorkBudget};
use super::tile_data::Bounds;
use crate::import::actors::to_map;
use crate::import::report::excerpt;
use crate::import::{FileError, Report};

pub struct LandmarkObject {
    pub landmark: Landmark,
    pub name: String,
    pub outline: Outline,
}

/// Returns what an object that is neither an actor nor a wall stands for, and under which name.
pub fn landmark_of(object: &Object) -> Option<(Landmark, String)> {
    let class =
        Landmark::ALL.iter().copied().find(|it| object.class.eq_ignore_ascii_case(it.label()));
    let name = object.name.trim();
    let landmark = match (&object.shape, class) {
        (
            Shape::Polyline(_) | Shape::Polygon(_) | Shape::Rectangle | Shape::Ellipse,
            Some(class),
        ) => class,
        _ if name.is_empty() => return None,
        (Shape::Polyline(_), _) => Landmark::Route,
        (Shape::Polygon(_) | Shape::Rectangle | Shape::Ellipse, _) if object.class.is_empty() => {
            Landmark::Zone
        }
        _ => return None,
    };
    let numbered = || format!("{} {}", landmark.label(), object.id);
    Some((landmark, if name.is_empty() { numbered() } else { name.to_owned() }))
}

/// `origin` is the Tiled tile that is 0, 0 in `map`. Shapes that share a name make one zone.
pub fn add_landmarks(
    objects: Vec<LandmarkObject>,
    origin: Location,
    map: &mut Map,
    budget: &WorkBudget,
    report: &mut Report,
) -> Result<(), FileError> {
    for LandmarkObject { landmark, name, outline } in objects {
        let problem = match landmark {
            Landmark::Route => add_route(&name, &outline, origin, map).err(),
            Landmark::Zone => {
                let areas = covered_areas(&outline, origin, map, budget)?;
                let is_empty = areas.is_empty();
                if !is_empty {
                    map.zones.entry(name.clone()).or_default().extend(areas);
                }
                is_empty.then(|| "it covers no tile of the map".to_owned())
            }
        };
        if let Some(why) = problem {
            report.add_skipped(format!("The {} {}: {why}.", landmark.label(), excerpt(&name)));
        }
    }
    Ok(())
}

fn add_route(name: &str, outline: &Outline, origin: Location, map: &mut Map) -> Result<(), String> {
    let points: Vec<Location> = outline.points.iter().map(|&at| to_map(at, origin)).collect();
    if let Some(at) = points.iter().find(|&&at| !at.is_finite() || map.tile_at(at).is_none()) {
        Err(format!("its point at {at} is off the map"))
    } else if points.is_empty() || points.len() > limits::POINTS {
        Err(format!("it has {} points, and a route has 1 to {}", points.len(), limits::POINTS))
    } else if map.routes.contains_key(name) {
        Err("an earlier line has the same name".to_owned())
    } else {
        map.routes.insert(name.to_owned(), points);
        Ok(())
    }
}

/// Returns the tiles of the map under a shape, as rectangles.
fn covered_areas(
    outline: &Outline,
    origin: Location,
    map: &Map,
    budget: &WorkBudget,
) -> Result<Vec<ZoneArea>, FileError> {
    let Some(around) = Bounds::enclosing(&outline.points) else { return Ok(Vec::new()) };
    let (left, top) = (origin.x as i64, origin.y as i64);
    let first = [around.columns().start.max(left), around.rows().start.max(top)];
    let end = [
        around.columns().end.min(left + map.width() as i64),
        around.rows().end.min(top + map.rows.len() as i64),
    ];
    if first[0] >= end[0] || first[1] >= end[1] {
        return Ok(Vec::new());
    }
    let mut mask =
        WallMask::new(Bounds::new(first, [end[0] - first[0], end[1] - first[1]]), budget)?;
    mask.draw(outline, budget)?;
    let tiles: Vec<Location> =
        mask.tiles().map(|[x, y]| Location::new(x as f64, y as f64) - origin).collect();
    let mut areas: Vec<ZoneArea> = Vec::new();
    for run in tiles.chunk_by(|a, b| *a + Location::new(1.0, 0.0) == *b) {
        let (from, to) = (run[0], run[run.len() - 1]);
        match areas.last_mut() {
            Some(above) if above.from.x == from.x && above.to + Location::new(0.0, 1.0) == to => {
                above.to = to
            }
            _ => areas.push(ZoneArea { from, to }),
        }
    }
    Ok(areas)
}
