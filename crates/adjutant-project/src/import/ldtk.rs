//! LDtk projects: each level's walls, and its entities as actors, routes and zones.

mod document;
mod walls;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use adjutant_core::model::{GROUND, KindId, Location, Map, WALL, ZoneArea, limits, unique_name};
use serde_json::Value;

use super::actors::{ActorObject, kind_named, place_actors, report_unknown_class, to_map};
use super::report::excerpt;
use super::{FileError, ImportError, Report, Walls, maps, tiled};
use crate::Project;
use document::{Document, Entity, Layer, Level};
use walls::WallLayers;

/// The tiles of all levels, counted once for each layer of walls.
const MAX_TILES: usize = 1 << 26;

/// Whether JSON is LDtk's, which can also be saved with the extension `.json`.
pub fn is_meant(text: &str) -> bool {
    text.trim_start().starts_with('{')
        && text.contains("\"jsonVersion\"")
        && text.contains("\"defs\"")
}

pub fn read(
    file: &Path,
    text: &str,
    walls: &Walls,
    project: &Project,
    report: &mut Report,
) -> Result<Vec<maps::Level>, ImportError> {
    let document = Document::load(file, text)?;
    let walls = WallLayers::choose(&document, walls, report)?;
    let sizes = document.levels.iter().filter_map(|level| walls.size_of(level).ok());
    let tiles = sizes.map(|(width, height)| width * height).sum::<usize>() * walls.count().max(1);
    let entities =
        document.levels.iter().flat_map(Level::layers).map(|it| it.entity_instances.len());
    if tiles > MAX_TILES || entities.sum::<usize>() > limits::ACTORS {
        let message = format!(
            "its levels are past the limit of {MAX_TILES} tiles or {} entities together",
            limits::ACTORS
        );
        return Err(FileError::new(message, "Split the project").in_file(file));
    }
    let mut reader =
        LevelReader { project, walls, report, classes: BTreeMap::new(), names: HashSet::new() };
    let levels = document.levels.iter().map(|level| {
        let in_level = |error: FileError| FileError {
            message: format!("in the level {}, {}", excerpt(&level.identifier), error.message),
            ..error
        };
        reader.level(level).map_err(|error| in_level(error).in_file(file))
    });
    let levels = levels.collect::<Result<_, _>>()?;
    for (class, (kind, count)) in reader.classes {
        if kind.is_none() && count > 0 {
            report_unknown_class((class, count), project, report);
        }
    }
    Ok(levels)
}

struct LevelReader<'a, 'r> {
    project: &'a Project,
    walls: WallLayers<'a>,
    report: &'r mut Report,
    /// The kind that each entity's name stands for, and how many there are.
    classes: BTreeMap<&'a str, (Option<KindId>, usize)>,
    /// The levels so far, in lower case.
    names: HashSet<String>,
}

impl<'a> LevelReader<'a, '_> {
    fn level(&mut self, level: &'a Level) -> Result<maps::Level, FileError> {
        let (tiles, (width, _)) = self.walls.draw(level)?;
        let rows = tiles
            .chunks(width)
            .map(|row| row.iter().map(|&it| if it { WALL } else { GROUND }).collect());
        let (mut map, mut objects) = (Map { rows: rows.collect(), ..Map::default() }, Vec::new());
        for layer in level.layers() {
            for entity in &layer.entity_instances {
                objects.extend(self.entity(level, layer, entity, &mut map));
            }
        }
        let actors = place_actors(objects, Location::default(), &map, self.project, self.report);
        let name =
            unique_name(&level.identifier, '_', |it| self.names.contains(&it.to_lowercase()));
        self.names.insert(name.to_lowercase());
        Ok(maps::Level { name, map, actors })
    }

    /// Adds a zone or a route to the map, and returns the entity if it is an actor.
    fn entity(
        &mut self,
        level: &Level,
        layer: &Layer,
        entity: &'a Entity,
        map: &mut Map,
    ) -> Option<ActorObject> {
        let tile = f64::from(self.walls.grid_size.max(1));
        let in_tiles = |x: f64, y: f64| {
            Location::new((x + layer.offset_x) / tile, (y + layer.offset_y) / tile)
        };
        let point = |part: f64| {
            let Entity { px, pivot, width, height, .. } = entity;
            in_tiles(px[0] + (part - pivot[0]) * width, px[1] + (part - pivot[1]) * height)
        };
        let fields = entity.field_instances.iter().filter_map(|field| {
            Some((
                field.identifier.to_lowercase(),
                tiled::json::text_of(&field.value)?.trim().to_owned(),
            ))
        });
        let mut properties = BTreeMap::from_iter(fields);
        let name = properties.remove("name").unwrap_or_default();
        let title = if name.is_empty() { &entity.identifier } else { &name };
        let cells = entity.field_instances.iter().find_map(|field| {
            let center = |it: &Value, key: &str| {
                Some((it[key].as_f64()? + 0.5) * f64::from(layer.grid_size))
            };
            let cells = field
                .value
                .as_array()?
                .iter()
                .map(|it| Some(in_tiles(center(it, "cx")?, center(it, "cy")?)));
            cells.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
        });

        let project = self.project;
        let (kind, count) = self
            .classes
            .entry(&entity.identifier)
            .or_insert_with(|| (kind_named(&entity.identifier, project), 0));
        let (kind, is) =
            (kind.clone(), |class: &str| entity.identifier.eq_ignore_ascii_case(class));
        *count += usize::from(!is("zone") && !is("route"));
        let origin = format!(
            "In {} at {}",
            excerpt(&level.identifier),
            to_map(point(0.5), Location::default())
        );
        if let Some(cells) = cells.filter(|_| kind.is_some() || is("route")) {
            let points = Vec::from_iter(
                [point(0.5)].into_iter().chain(cells).map(|it| to_map(it, Location::default())),
            );
            if points.len() <= limits::POINTS
                && points.iter().all(|&it| it.is_finite() && map.tile_at(it).is_some())
            {
                let numbered = format!("{title} {}", map.routes.len() + 1);
                let route = if map.routes.contains_key(title) { numbered } else { title.clone() };
                map.routes.insert(route.clone(), points);
                properties.entry("route".to_owned()).or_insert(route);
            } else {
                self.report.add_skipped(format!(
                    "{origin}, {}: its route, which is too long or leaves the map.",
                    excerpt(title)
                ));
            }
        }
        if kind.is_none() && is("zone") {
            let last = [map.width(), map.rows.len()].map(|side| (side - 1) as f64);
            let on_map = |at: Location, inward: f64| {
                Location::new(
                    (at.x + inward).floor().clamp(0.0, last[0]),
                    (at.y + inward).floor().clamp(0.0, last[1]),
                )
            };
            let area = ZoneArea { from: on_map(point(0.0), 0.499), to: on_map(point(1.0), -0.499) };
            map.zones
                .entry(title.clone())
                .or_default()
                .extend([area].into_iter().filter(|it| it.from.is_finite() && it.to.is_finite()));
        }
        let kind = kind?;
        let position = (!project.kinds.flat()[&kind].bodiless).then(|| point(0.5));
        Some(ActorObject { origin, name, kind, position, properties })
    }
}
