//! Tiled maps, in XML or JSON: their walls, actors, routes and zones.

mod document;
mod element;
mod geometry;
pub(super) mod json;
mod landmarks;
mod objects;
mod properties;
mod raster;
mod tile_data;
mod wall_marks;
mod walls;

use std::path::Path;

use adjutant_core::model::{GROUND, Location, Map, PlacedActor, WALL};

use super::report::quoted;
use super::{FileError, ImportError, Report, Walls};
use crate::Project;
use element::Element;
use objects::ActorObjects;
use raster::WorkBudget;
use walls::{WallError, WallFinder};

pub fn read(
    file: &Path,
    text: &str,
    walls: &Walls,
    project: &Project,
    report: &mut Report,
) -> Result<(Map, Vec<PlacedActor>), ImportError> {
    let (in_file, budget) = (|error: FileError| error.in_file(file), &WorkBudget::default());
    let root = Element::read(text).map_err(in_file)?;
    let map = &document::load(file, &root)?;
    let actors = ActorObjects::find(map, project, budget, report).map_err(in_file)?;
    let finder = WallFinder { map, actors: &actors, budget };
    let mask = finder.find(walls, report).map_err(|error| match error {
        WallError::InvalidFile(error) => in_file(error),
        WallError::Ambiguous { why, choices } => ImportError::AmbiguousWalls { why, choices },
    })?;
    let rows = mask.walls.chunks(mask.bounds.columns().count());
    let rows =
        rows.map(|row| row.iter().map(|&is_wall| if is_wall { WALL } else { GROUND }).collect());
    let mut ground = Map { rows: rows.collect(), ..Map::default() };

    if !map.image_layers.is_empty() {
        report.add_skipped(format!("Image layers: {}.", quoted(&map.image_layers)));
    }
    if !map.layer_properties.is_empty() {
        report.add_skipped(format!(
            "Properties of the map and its layers, which objects do not inherit: {}.",
            quoted(&Vec::from_iter(&map.layer_properties))
        ));
    }
    let (left, top) = (mask.bounds.columns().start, mask.bounds.rows().start);
    if (left, top) != (0, 0) {
        report.note(format!("The map is infinite. Tiled's tile {left}, {top} is 0, 0 here."));
    }
    let origin = Location::new(left as f64, top as f64);
    landmarks::add_landmarks(actors.landmarks, origin, &mut ground, budget, report)
        .map_err(in_file)?;
    let actors = super::actors::place_actors(actors.objects, origin, &ground, project, report);
    Ok((ground, actors))
}
