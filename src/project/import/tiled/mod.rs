//! Tiled maps, in XML or JSON: their walls, and the objects that are actors.

mod document;
mod element;
mod geometry;
mod json;
mod marks;
mod objects;
mod properties;
mod raster;
mod tile_data;
mod walls;

use std::path::Path;

use super::report::quoted;
use super::{Flaw, Refusal, Report, Walls};
use crate::model::{GROUND, Location, Map, PlacedActor, WALL};
use crate::project::Project;
use element::Element;
use objects::Cast;
use raster::Effort;
use walls::{Doubt, WallFinder};

pub fn read(
    file: &Path,
    text: &str,
    walls: &Walls,
    project: &Project,
    report: &mut Report,
) -> Result<(Vec<String>, Vec<PlacedActor>), Refusal> {
    let (in_file, effort) = (|error: Flaw| error.within(file), &Effort::default());
    let root = Element::read(text).map_err(in_file)?;
    let map = &document::load(file, &root)?;
    let cast = Cast::find(map, project, effort, report).map_err(in_file)?;
    let mask =
        WallFinder { map, cast: &cast, effort }.find(walls, report).map_err(
            |error| match error {
                Doubt::Flawed(error) => in_file(error),
                Doubt::Unclear { why, choices } => Refusal::WhichWalls { why, choices },
            },
        )?;
    let rows = mask.walls.chunks(mask.bounds.columns().count());
    let rows =
        rows.map(|row| row.iter().map(|&is_wall| if is_wall { WALL } else { GROUND }).collect());
    let ground = Map { rows: rows.collect(), ..Map::default() };

    if !map.images.is_empty() {
        report.leave_out(format!("Image layers: {}.", quoted(&map.images)));
    }
    if !map.layer_properties.is_empty() {
        report.leave_out(format!(
            "Properties of the map and its layers, which objects do not inherit: {}.",
            quoted(&Vec::from_iter(&map.layer_properties))
        ));
    }
    let (left, top) = (mask.bounds.columns().start, mask.bounds.rows().start);
    if (left, top) != (0, 0) {
        report.remark(format!("The map is infinite. Tiled's tile {left}, {top} is 0, 0 here."));
    }
    let origin = Location::new(left as f64, top as f64);
    let actors = objects::place(cast.spots, origin, &ground, project, report);
    Ok((ground.rows, actors))
}
