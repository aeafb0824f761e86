//! Turning a Tiled map's objects into a scenario's actors.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use tiled::{Layer, Object, ObjectAlignment, ObjectShape, Orientation, PropertyValue};

use super::screen::FARTHEST_TILE;
use crate::model::{ActorName, KindId, Location, Map, PlacedActor, Real, counted, suggest};
use crate::project::Project;
use crate::project::import::Report;
use crate::project::import::report::{excerpt, quoted};

/// An object whose class names an actor kind.
pub struct Spot {
    /// Tiled's own id.
    number: u32,
    name: String,
    kind: KindId,
    /// Its middle, in Tiled's tiles, of which whole coordinates are corners. A bodiless kind has none.
    middle: Option<Location>,
    /// By their names in lower case.
    properties: BTreeMap<String, String>,
}

impl Spot {
    pub fn tile(&self) -> Option<[i64; 2]> {
        let whole = |it: f64| (it.floor() as i64).clamp(-FARTHEST_TILE, FARTHEST_TILE);
        self.middle.map(|middle| [whole(middle.x), whole(middle.y)])
    }

    fn label(&self) -> String {
        let name = if self.name.is_empty() { &self.kind.0 } else { &self.name };
        format!("Object {}, {}", self.number, excerpt(name))
    }
}

pub fn find(
    map: &tiled::Map,
    layers: &[(Layer<'_>, Location)],
    project: &Project,
    report: &mut Report,
) -> Vec<Spot> {
    let (mut spots, mut kinds) = (Vec::new(), HashMap::new());
    let mut unknown = BTreeMap::<String, usize>::new();
    let object_layers = layers.iter().filter_map(|(layer, _)| layer.as_object_layer());
    let names: HashMap<u32, String> = object_layers
        .flat_map(|layer| layer.objects())
        .map(|object| (object.id(), object.name.trim().to_owned()))
        .filter(|(_, name)| !name.is_empty())
        .collect();
    for (layer, offset) in layers {
        for object in layer.as_object_layer().into_iter().flat_map(|layer| layer.objects()) {
            // An object that shows a tile takes from it what it does not set.
            let tile = object.get_tile().and_then(|tile| tile.get_tile());
            let inherited = tile.as_ref().filter(|_| object.user_type.is_empty());
            let class = inherited.map_or(&object.user_type, |tile| &tile.user_type).trim();
            let kind = kinds.entry(class.to_owned()).or_insert_with(|| kind_named(class, project));
            let Some(kind) = kind.clone() else {
                *unknown.entry(class.to_owned()).or_default() += 1;
                continue;
            };
            let properties: BTreeMap<&String, &PropertyValue> =
                tile.iter().flat_map(|tile| &tile.properties).chain(&object.properties).collect();
            let mut spot = Spot {
                number: object.id(),
                name: object.name.clone(),
                middle: (!project.kinds[&kind].bodiless).then(|| middle(map, &object, *offset)),
                kind,
                properties: BTreeMap::new(),
            };
            for (name, value) in properties {
                match text_of(name, value, &names) {
                    Ok(text) => {
                        spot.properties.extend(text.map(|it| (name.clone(), it.to_owned())))
                    }
                    Err(why) => {
                        report.leave_out(format!(
                            "{}: its {}, {why}.",
                            spot.label(),
                            excerpt(name)
                        ));
                    }
                }
            }
            spots.push(spot);
        }
    }
    for (class, count) in unknown {
        let objects = counted(count, "object");
        report.leave_out(if class.is_empty() {
            format!("{objects} with no class. An actor's class is the id of its kind.")
        } else {
            let fix = suggest(&class, project.kinds.keys().map(|id| &**id));
            format!("{objects} of the class {}, which is no actor kind; {fix}", excerpt(&class))
        });
        report.unknown_classes.extend((!class.is_empty()).then_some((class, count)));
    }
    spots
}

/// A property's value, if it is set. A team or a squad may be a link to an object, which stands
/// for that object's name among `names`.
fn text_of<'a>(
    name: &str,
    value: &'a PropertyValue,
    names: &'a HashMap<u32, String>,
) -> Result<Option<&'a str>, String> {
    match value {
        PropertyValue::StringValue(text) => Ok(Some(text.trim())),
        PropertyValue::ObjectValue(0) => Ok(None),
        PropertyValue::ObjectValue(id) if ["team", "squad"].contains(&name) => {
            let unnamed =
                || format!("since object {id}, which it links to, has no name or is gone");
            names.get(id).map(|name| Some(name.as_str())).ok_or_else(unnamed)
        }
        PropertyValue::ObjectValue(id) => Err(format!("which is a link to object {id}")),
        // The screen has made every other value text.
        _ => Ok(None),
    }
}

/// The kind with this id, or else the only one with this name. Case and spaces do not count.
fn kind_named(class: &str, project: &Project) -> Option<KindId> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    let (wanted, kinds) = (Some(plain(class)).filter(|it| !it.is_empty())?, &project.kinds);
    let tests: [&dyn Fn(&KindId) -> bool; 3] =
        [&|id| **id == *class, &|id| plain(id) == wanted, &|id| plain(&kinds[id].name) == wanted];
    tests.into_iter().find_map(|test| {
        match kinds.keys().filter(|id| test(id)).collect::<Vec<_>>()[..] {
            [only] => Some(only.clone()),
            _ => None,
        }
    })
}

/// The middle of an object in tiles. `offset` is that of its layer, in pixels on the screen.
fn middle(map: &tiled::Map, object: &Object<'_>, offset: Location) -> Location {
    let (width, height) = (f64::from(map.tile_width), f64::from(map.tile_height));
    let is_isometric = map.orientation == Orientation::Isometric;
    // An isometric map measures both of its axes in tile heights.
    let along_axes = |it: Location| {
        Location::new(it.x / if is_isometric { height } else { width }, it.y / height)
    };
    let on_screen = |it: Location| {
        let (x, y) = (it.x / width, it.y / height);
        if is_isometric { Location::new(y + x, y - x) } else { Location::new(x, y) }
    };
    let (sin, cos) = f64::from(object.rotation).to_radians().sin_cos();
    let turned = |it: Location| Location::new(it.x * cos - it.y * sin, it.x * sin + it.y * cos);

    let half = match &object.shape {
        ObjectShape::Rect { width, height } => {
            Location::new((*width).into(), (*height).into()) * 0.5
        }
        ObjectShape::Polygon { points } | ObjectShape::Polyline { points } => {
            let corners = points.iter().map(|&(x, y)| Location::new(x.into(), y.into()));
            corners.fold(Location::default(), |sum, it| sum + it)
                * (1.0 / points.len().max(1) as f64)
        }
        // The screen has made every other shape a rectangle.
        _ => Location::default(),
    };
    let to_middle = match object.get_tile() {
        Some(tile) => {
            let (right, down) = from_anchor(tile.get_tileset().object_alignment, is_isometric);
            // Old maps give a tile object no size.
            let half =
                if half == Location::default() { Location::new(width, height) * 0.5 } else { half };
            on_screen(turned(Location::new(half.x * right, half.y * down)))
        }
        None if is_isometric => {
            let shown = Location::new((half.x - half.y) * width / height, half.x + half.y) * 0.5;
            on_screen(turned(shown))
        }
        None => on_screen(turned(half)),
    };
    let middle =
        along_axes(Location::new(object.x.into(), object.y.into())) + to_middle + on_screen(offset);
    // Rounding hides the last digits, in which platforms' sines differ.
    let rounded = |it: f64| Real::new((it * 1000.0).round() / 1000.0).get();
    Location::new(rounded(middle.x), rounded(middle.y))
}

/// Which way the middle of a tile object lies from the point that it is placed by.
fn from_anchor(alignment: ObjectAlignment, is_isometric: bool) -> (f64, f64) {
    use ObjectAlignment::*;
    let right = match alignment {
        Unspecified if is_isometric => 0.0,
        Unspecified | TopLeft | Left | BottomLeft => 1.0,
        Top | Center | Bottom => 0.0,
        TopRight | Right | BottomRight => -1.0,
    };
    let down = match alignment {
        TopLeft | Top | TopRight => 1.0,
        Left | Center | Right => 0.0,
        Unspecified | BottomLeft | Bottom | BottomRight => -1.0,
    };
    (right, down)
}

/// `origin` is the tile of Tiled's that is the first of `map`. What cannot stand there is left out.
pub fn place(
    spots: Vec<Spot>,
    origin: Location,
    map: &Map,
    project: &Project,
    report: &mut Report,
) -> Vec<PlacedActor> {
    let (mut placed, mut unused) = (Vec::new(), BTreeSet::new());
    for spot in spots {
        // Here, whole coordinates are the centers of tiles.
        let rounded = |it: f64| ((it - 0.5) * 1000.0).round() / 1000.0 + 0.0;
        let at =
            spot.middle.map(|it| Location::new(rounded(it.x - origin.x), rounded(it.y - origin.y)));
        let is_unit = project.kinds[&spot.kind].default_command.is_some();
        let fault = at.and_then(|at| match map.tile_at(at) {
            None => Some(format!("it is off the map, at {at}")),
            Some(tile) if is_unit && map.is_wall(tile) => {
                Some(format!("it is inside a wall, at {at}"))
            }
            Some(_) => None,
        });
        if let Some(fault) = fault {
            report.leave_out(format!("{}: {fault}.", spot.label()));
            continue;
        }
        let mut actor = PlacedActor { kind: spot.kind.clone(), at, ..PlacedActor::default() };
        for (name, value) in &spot.properties {
            match set_property(&mut actor, name, value, project) {
                Some(true) => {}
                Some(false) => report.leave_out(format!(
                    "{}: its {name} of {}, which is not a number that it can have.",
                    spot.label(),
                    excerpt(value)
                )),
                None => _ = unused.insert(name.clone()),
            }
        }
        placed.push((spot, actor));
    }
    if !unused.is_empty() {
        let unused = quoted(&Vec::from_iter(unused));
        report.leave_out(format!(
            "Properties that are no team, squad, count or attribute: {unused}."
        ));
    }
    give_names(placed, report)
}

/// Whether the value will do, or `None` if the property means nothing to an actor.
fn set_property(
    actor: &mut PlacedActor,
    name: &str,
    value: &str,
    project: &Project,
) -> Option<bool> {
    let group = (!value.is_empty()).then(|| value.into());
    match (name, project.kinds[&actor.kind].stack) {
        ("team", _) => actor.team = group,
        ("squad", _) => actor.squad = group,
        ("count", Some(most)) => {
            actor.count = value.parse().ok().filter(|count| (1..=most).contains(count));
            return Some(actor.count.is_some());
        }
        _ => {
            let name = project.settings.attributes.names().find(|it| it.to_lowercase() == name)?;
            let number = value.parse().ok().filter(|number: &f64| number.is_finite());
            actor.attributes.extend(number.map(|number| (name.to_owned(), Real::new(number))));
            return Some(number.is_some());
        }
    }
    Some(true)
}

/// Objects keep their names where they can. The others are numbered.
fn give_names(mut placed: Vec<(Spot, PlacedActor)>, report: &mut Report) -> Vec<PlacedActor> {
    let mut taken: HashSet<ActorName> =
        placed.iter().filter_map(|(_, it)| it.squad.clone()).collect();
    for (spot, actor) in placed.iter_mut().filter(|(spot, _)| !spot.name.is_empty()) {
        if taken.insert(spot.name.as_str().into()) {
            actor.name = spot.name.as_str().into();
        }
    }
    let mut counts = HashMap::<&str, usize>::new();
    for (spot, actor) in placed.iter_mut().filter(|(_, actor)| actor.name.is_empty()) {
        let stem = if spot.name.is_empty() { &spot.kind.0 } else { &spot.name };
        let count = counts.entry(stem).or_insert(usize::from(!spot.name.is_empty()));
        while actor.name.is_empty() || !taken.insert(actor.name.clone()) {
            *count += 1;
            actor.name = ActorName(format!("{stem} {count}"));
        }
        if !spot.name.is_empty() {
            report.remark(format!(
                "{}: its name is taken, so it is {}.",
                spot.label(),
                excerpt(&actor.name)
            ));
        }
    }
    placed.into_iter().map(|(_, actor)| actor).collect()
}
