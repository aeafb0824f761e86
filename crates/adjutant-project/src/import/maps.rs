//! Adding an imported map, and the scenario of its actors, without losing what is there.

use std::path::Path;
use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, AssetRef, Choice, Map, PlacedActor, Real, Scenario, Source, WALL, id_error, limits,
    pluralize,
};

use super::{FileError, ImportError, Options, Report, unreadable_error};
use crate::{Project, to_nfc};

/// Returns a map's width and height, if they are within the limit.
pub fn checked_size(width: u128, height: u128) -> Result<(usize, usize), FileError> {
    let side = limits::MAP_SIDE;
    if width.max(height) > side as u128 {
        let message = format!("the map is {width} × {height}, past the limit of {side} × {side}");
        Err(FileError::new(message, "Make it smaller"))
    } else if width.min(height) == 0 {
        let message = format!("the map is {width} × {height}, and so has no tiles");
        Err(FileError::new(message, "Give it a width and a height"))
    } else {
        Ok((width as usize, height as usize))
    }
}

/// One of several maps in a file.
pub struct Level {
    pub name: String,
    pub map: Map,
    pub actors: Vec<PlacedActor>,
}

/// Adds each level under its name, after the chosen id if there is one. Returns the first's file.
pub fn add_levels(
    project: &mut Project,
    file: &Path,
    levels: Vec<Level>,
    options: &Options,
    report: &mut Report,
) -> Result<Source, ImportError> {
    let (mut first, mut taken) = (None, Vec::new());
    for Level { name, map, actors } in levels {
        let id = options.id.as_ref().map_or(name.clone(), |prefix| format!("{prefix}_{name}"));
        match add(project, file, map, actors, &Options { id: Some(id), ..options.clone() }, report)
        {
            Ok(source) => _ = first.get_or_insert(source),
            Err(ImportError::IdTaken { assets, .. }) => taken.extend(assets),
            Err(error) => return Err(error),
        }
    }
    if !taken.is_empty() {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        return Err(ImportError::IdTaken { id: options.id.clone().unwrap_or(stem), assets: taken });
    }
    first.ok_or_else(|| FileError::new("it has no levels", "Add one").in_file(file))
}

/// Adds the map, and a scenario if there are actors. Returns the scenario's file or the map's.
pub fn add(
    project: &mut Project,
    file: &Path,
    Map { rows, routes, zones, .. }: Map,
    actors: Vec<PlacedActor>,
    options: &Options,
    report: &mut Report,
) -> Result<Source, ImportError> {
    let stem = || file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let id = to_nfc(&options.id.clone().unwrap_or_else(stem));
    if let Some(why) = id_error(&id) {
        return Err(ImportError::InvalidId { id, why });
    }
    let map = asset_for(project, AssetKind::Map, &id)?;
    let scenario = (!actors.is_empty()).then(|| asset_for(project, AssetKind::Scenario, &id));
    let scenario = scenario.transpose()?;

    let mut changed = Vec::new();
    let mut describe = |asset: &AssetRef, is_same: Option<bool>, content: String| {
        changed.extend((is_same == Some(false)).then(|| asset.clone()));
        let how = match is_same {
            None => "",
            Some(true) => " It was in the project already.",
            Some(false) => " They replace the ones that it had.",
        };
        let kind = asset.kind.label();
        report.add_imported(format!("The {kind} \"{}\": {content}.{how}", asset.id));
    };

    let walls = rows.iter().map(|row| row.matches(WALL).count()).sum();
    let width = rows.first().map_or(0, String::len);
    let mut content = format!("{width} × {} tiles, with {}", rows.len(), pluralize(walls, "wall"));
    for (count, noun) in [(routes.len(), "route"), (zones.len(), "zone")] {
        content.extend((count > 0).then(|| format!(", {}", pluralize(count, noun))));
    }
    let old = project.maps.get(map.id.as_str()).cloned();
    let new = Arc::make_mut(project.maps.entry(map.id.as_str().into()).or_default());
    new.rows = rows;
    // Those that were drawn in the editor stay, unless the file has one of the same name.
    new.routes.extend(routes.iter().map(|(name, points)| (name.clone(), points.clone())));
    new.zones.extend(zones.iter().map(|(name, areas)| (name.clone(), areas.clone())));
    describe(&map, old.map(|old| *old == *new), content);

    if let Some(asset) = &scenario {
        let old = project.scenarios.get(asset.id.as_str());
        let is_same = old.map(|old| old.actors == actors && *old.map == *map.id);
        describe(asset, is_same, pluralize(actors.len(), "actor"));
        let fresh = || Scenario { seconds: Real::new(30.0), ..Scenario::default() };
        let rest = old.map_or_else(fresh, |old| Scenario::clone(old));
        let new = Scenario { map: map.id.as_str().into(), actors, ..rest };
        project.scenarios.insert(asset.id.as_str().into(), Arc::new(new));
    } else if let Some(old) = project.scenarios.get(map.id.as_str())
        && *old.map == *map.id
        && !old.actors.is_empty()
    {
        report.note(format!(
            "No actors came in, so the scenario \"{}\" stays as it was, with its {}.",
            map.id,
            pluralize(old.actors.len(), "actor")
        ));
    }
    if !changed.is_empty() && !options.may_replace {
        return Err(ImportError::IdTaken { id, assets: changed });
    }
    Ok(Source::Asset(scenario.unwrap_or(map)))
}

/// Returns the asset with this id. Ids ignore case, so an existing asset's spelling is kept.
fn asset_for(project: &Project, kind: AssetKind, id: &str) -> Result<AssetRef, ImportError> {
    let is_meant = |other: &str| other.to_lowercase() == id.to_lowercase();
    let is_its_file = |source: &&Source| matches!(source, Source::Asset(it) if it.kind == kind && is_meant(&it.id));
    if let Some(source) = project.broken_files.keys().find(is_its_file) {
        return Err(unreadable_error(project, source));
    }
    Ok(kind.with_id(project.ids(kind).into_iter().find(|it| is_meant(it)).unwrap_or(id)))
}
