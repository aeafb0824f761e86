//! Tiled maps: one tile layer gives the walls, and objects give actors.

mod objects;
mod screen;
mod tile_data;

use std::cell::Cell;
use std::io::Cursor;
use std::path::Path;

use tiled::{Layer, LayerType, Orientation};

use super::report::{excerpt, quoted};
use super::{Flaw, Refusal, Report, Walls, read_text};
use crate::model::{GROUND, Location, Map, PlacedActor, WALL, limits};
use crate::project::Project;
use screen::{Root, screen};
use tile_data::{Bounds, SAVE_AGAIN};

/// What designers call the layer that blocks movement.
const WALL_NAMES: [&str; 6] = ["wall", "walls", "collision", "collisions", "obstacles", "solid"];
const UNSAID: &str = "the map does not say which layer holds the walls";
/// `tiled` copies a template into each object that uses it.
const TEMPLATE_BYTES: usize = 16 << 10;

pub fn read(
    file: &Path,
    text: &str,
    walls: &Walls,
    project: &Project,
    report: &mut Report,
) -> Result<(Vec<String>, Vec<PlacedActor>), Refusal> {
    let flawed = |flaw: Flaw| flaw.within(file);
    let layers = screen(text, Root::Map, None).map_err(flawed)?.layers;
    let chosen = choose(&layers, walls)?;
    let screened = screen(text, Root::Map, chosen).map_err(flawed)?;
    let map = load(file, &screened.xml)?;
    if !matches!(map.orientation, Orientation::Orthogonal | Orientation::Isometric) {
        let message = format!("the map is {}, and so no square grid", map.orientation);
        return Err(flawed(Flaw::new(message, "Use an orthogonal or an isometric map")));
    }

    let mut flat = Vec::new();
    flatten(map.layers(), Location::default(), &mut flat);
    let spots = objects::find(&map, &flat, project, report);
    let bounds = if map.infinite() {
        let tiles = spots.iter().filter_map(objects::Spot::tile).map(Bounds::of_tile);
        tiles.chain(screened.bounds).reduce(Bounds::union)
    } else {
        screened.bounds
    };
    let empty = || flawed(Flaw::new("the map has no tiles", "Paint some in Tiled"));
    let bounds = bounds.ok_or_else(empty)?;
    bounds.size().map_err(flawed)?;

    // The screen has let no other tile layer through.
    let wall_layer =
        flat.iter().find_map(|(layer, offset)| Some((layer.as_tile_layer()?, *offset)));
    let objects =
        flat.iter().filter_map(|(layer, _)| Some(layer.as_object_layer()?.objects().len()));
    if wall_layer.is_some() != chosen.is_some() || objects.sum::<usize>() != screened.objects {
        return Err(flawed(Flaw::new("not all of its layers could be read", SAVE_AGAIN)));
    }
    let is_wall = |x: i64, y: i64| {
        wall_layer.as_ref().is_some_and(|(layer, _)| layer.get_tile(x as i32, y as i32).is_some())
    };
    let row = |y| bounds.columns().map(|x| if is_wall(x, y) { WALL } else { GROUND }).collect();
    let ground = Map { rows: bounds.rows().map(row).collect(), ..Map::default() };

    let is_full = !ground.rows.iter().any(|row| row.contains(GROUND));
    let note = match (chosen.map(|index| layers[index].as_str()), walls) {
        (Some(name), Walls::Only) if is_full || !is_named_as_walls(name) => {
            let likely = (!is_full).then(|| name.to_owned());
            return Err(Refusal::WhichWalls { why: UNSAID.to_owned(), layers, likely });
        }
        (Some(name), Walls::Likely) if is_full => format!(
            "The layer {} fills the map, so the map is all wall. If it is a floor, import it again with --no-walls --replace.",
            excerpt(name)
        ),
        (Some(name), _) => format!("Each tile of the layer {} is a wall.", excerpt(name)),
        (None, Walls::Nowhere) => "The map has no walls, as asked.".to_owned(),
        (None, _) => "The map has no tile layer, and so no walls.".to_owned(),
    };
    report.remark(note);
    let mut others = layers;
    if let Some(chosen) = chosen {
        others.remove(chosen);
    }
    if !others.is_empty() {
        report.leave_out(format!("Other tile layers: {}.", quoted(&others)));
    }
    if !screened.images.is_empty() {
        report.leave_out(format!("Image layers: {}.", quoted(&screened.images)));
    }
    if !screened.layer_properties.is_empty() {
        report.leave_out(format!(
            "Properties of the map and its layers, which objects do not inherit: {}.",
            quoted(&Vec::from_iter(&screened.layer_properties))
        ));
    }
    if chosen.is_some() && wall_layer.is_some_and(|(_, offset)| offset != Location::default()) {
        report.leave_out("The wall layer's offset: walls stay on their tiles.".to_owned());
    }
    let (left, top) = (bounds.columns().start, bounds.rows().start);
    if (left, top) != (0, 0) {
        report.remark(format!("The map is infinite. Tiled's tile {left}, {top} is 0, 0 here."));
    }
    let origin = Location::new(left as f64, top as f64);
    let actors = objects::place(spots, origin, &ground, project, report);
    Ok((ground.rows, actors))
}

/// The position of the wall layer among the tile `layers`, if there are any.
fn choose(layers: &[String], walls: &Walls) -> Result<Option<usize>, Refusal> {
    let matching = |is_it: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..layers.len()).filter(|&index| is_it(&layers[index])).collect()
    };
    let likely = match matching(&is_named_as_walls)[..] {
        [only] => Some(only),
        _ => None,
    };
    let why = match walls {
        Walls::Named(name) => {
            let folded = name.trim().to_lowercase();
            let tests: [&dyn Fn(&str) -> bool; 3] = [
                &|path| path == name,
                &|path| path.strip_suffix(name.as_str()).is_some_and(|it| it.ends_with('/')),
                &|path| format!("/{}", path.to_lowercase()).ends_with(&format!("/{folded}")),
            ];
            match tests.into_iter().map(matching).find(|found| !found.is_empty()).as_deref() {
                Some(&[only]) => return Ok(Some(only)),
                Some(_) => format!("the map has several tile layers named {}", excerpt(name)),
                None => format!("the map has no tile layer {}", excerpt(name)),
            }
        }
        Walls::Nowhere => return Ok(None),
        _ if layers.len() <= 1 => return Ok(layers.first().map(|_| 0)),
        Walls::Likely if likely.is_some() => return Ok(likely),
        _ => UNSAID.to_owned(),
    };
    let likely = likely.map(|index| layers[index].clone());
    Err(Refusal::WhichWalls { why, layers: layers.to_vec(), likely })
}

fn is_named_as_walls(path: &str) -> bool {
    WALL_NAMES.contains(&path.rsplit('/').next().unwrap_or(path).trim().to_lowercase().as_str())
}

/// Reads a screened map, and screens each tileset and template that it asks for.
fn load(file: &Path, xml: &str) -> Result<tiled::Map, Refusal> {
    let (is_first, bytes_read) = (Cell::new(true), Cell::new(0));
    let reader = |path: &Path| -> Result<Cursor<String>, Refusal> {
        if is_first.replace(false) {
            return Ok(Cursor::new(xml.to_owned()));
        }
        let part = read_part(path, &bytes_read).map_err(|flaw| Flaw {
            message: format!("{}, and {} needs it", flaw.message, file.display()),
            ..flaw
        });
        part.map(Cursor::new).map_err(|flaw| flaw.within(path))
    };
    let other = |why: String| Flaw::new(why, "Open it in Tiled, and save it again").within(file);
    tiled::Loader::with_reader(reader).load_tmx_map(file).map_err(|error| match error {
        tiled::Error::ResourceLoadingError { err, .. } => {
            err.downcast().map_or_else(|err| other(err.to_string()), |refusal| *refusal)
        }
        error => other(format!("it, or a file that it names, is damaged: {error}")),
    })
}

/// A tileset or a template. One file has many paths, so the limit is on all of them together.
fn read_part(path: &Path, bytes_read: &Cell<u64>) -> Result<String, Flaw> {
    let text = read_text(path)?;
    bytes_read.set(bytes_read.get() + text.len() as u64);
    if bytes_read.get() > limits::FILE_BYTES {
        let message = "with this, the tilesets and templates are past the limit of 64 MiB";
        return Err(Flaw::new(message, "Use fewer"));
    }
    let xml = screen(&text, Root::Part, None)?.xml;
    if xml.starts_with("<template") && xml.len() > TEMPLATE_BYTES {
        let message = "this template is past the limit of 16 KiB";
        return Err(Flaw::new(message, "In Tiled, detach its objects from it"));
    }
    Ok(xml)
}

/// Every layer that is no group, with its offset in pixels and that of the groups around it.
fn flatten<'map>(
    layers: impl Iterator<Item = Layer<'map>>,
    around: Location,
    flat: &mut Vec<(Layer<'map>, Location)>,
) {
    for layer in layers {
        let offset = around + Location::new(layer.offset_x.into(), layer.offset_y.into());
        match layer.layer_type() {
            LayerType::Group(group) => flatten(group.layers(), offset, flat),
            _ => flat.push((layer, offset)),
        }
    }
}
