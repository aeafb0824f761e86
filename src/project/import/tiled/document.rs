//! What an import reads of a Tiled map, its tilesets and its templates.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::element::Element;
use super::geometry::Projection;
use super::properties::{Classes, Properties};
use super::tile_data::{Bounds, Gid, SAVE_AGAIN};
use crate::model::{Location, limits};
use crate::project::import::report::excerpt;
use crate::project::import::{Flaw, Refusal, read_text};

const MOST_LAYERS: usize = 4096;
const LONGEST_NAME: usize = 200;

pub struct Document<'e> {
    pub projection: Projection,
    pub is_infinite: bool,
    /// For an infinite map, these enclose all its chunks.
    pub bounds: Option<Bounds>,
    pub tilesets: Tilesets,
    pub layers: Vec<Layer<'e>>,
    pub images: Vec<String>,
    /// The names of the properties of the map and its layers.
    pub layer_properties: BTreeSet<String>,
}

pub struct Layer<'e> {
    /// The layer's unique name, after those of its groups, as in `group/layer`.
    pub path: String,
    /// The groups around the layer, outermost first, and then the layer itself.
    pub labels: Vec<Rc<Label>>,
    /// The offset in screen pixels, including that of its groups.
    pub offset: Location,
    pub content: Content<'e>,
}

pub struct Label {
    pub name: String,
    pub class: String,
    pub properties: Properties,
}

pub enum Content<'e> {
    /// The layer's element, which is unpacked only when the tiles are needed.
    Tiles(&'e Element),
    Objects(Vec<Object>),
}

#[derive(Clone, Default)]
pub struct Object {
    pub id: u32,
    pub name: Rc<str>,
    pub class: Rc<str>,
    pub at: Location,
    pub size: Location,
    /// The rotation in degrees.
    pub rotation: f64,
    pub shape: Shape,
    pub properties: Properties,
}

#[derive(Clone, Default)]
pub enum Shape {
    #[default]
    Rectangle,
    Ellipse,
    Point,
    Text,
    Polygon(Rc<[Location]>),
    Polyline(Rc<[Location]>),
    Tile(Rc<Tileset>, Gid),
}

#[derive(Default)]
pub struct Tileset {
    pub tile_size: Location,
    /// The offset in pixels at which its tiles are drawn.
    pub offset: Location,
    pub alignment: String,
    /// The tiles that have data of their own, by id.
    pub tiles: HashMap<u32, Tile>,
}

pub struct Tile {
    pub class: Rc<str>,
    /// The tile's properties without the defaults of its class.
    own_properties: Properties,
    pub properties: Properties,
    /// The size of the tile's image, if the tileset is a collection of images.
    pub size: Option<Location>,
    pub collision_shapes: Vec<Object>,
}

/// The tilesets, keyed by the global id of their first tile.
#[derive(Default)]
pub struct Tilesets(BTreeMap<u32, Rc<Tileset>>);

impl Tilesets {
    /// Returns the tileset of a tile, and the tile's id within it.
    pub fn find(&self, gid: Gid) -> Option<(&Rc<Tileset>, Gid)> {
        let (&first, tileset) = self.0.range(..=gid.number()).next_back()?;
        Some((tileset, gid.counted_from(first)))
    }

    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.0.values().flat_map(|tileset| tileset.tiles.values())
    }
}

impl Layer<'_> {
    pub fn objects(&self) -> &[Object] {
        if let Content::Objects(objects) = &self.content { objects } else { &[] }
    }
}

impl Object {
    pub fn tile(&self) -> Option<&Tile> {
        let Shape::Tile(tileset, gid) = &self.shape else { return None };
        tileset.tiles.get(&gid.number())
    }
}

pub fn load<'e>(file: &Path, root: &'e Element) -> Result<Document<'e>, Refusal> {
    let classes = Classes::around(file)?;
    let (templates, bytes_read, objects) = Default::default();
    let mut loader = Loader { map: file, classes, templates, bytes_read, objects };
    let mut document = outline(root).map_err(|error| root.place(error).within(file))?;
    document.tilesets = loader.tilesets(file, root)?;
    loader.layers(root, &[], Location::default(), &mut document)?;

    // Tile layers go first, so that the numbering of their duplicate names ignores object layers.
    let mut layers: Vec<&mut Layer<'e>> = document.layers.iter_mut().collect();
    layers.sort_by_key(|layer| matches!(layer.content, Content::Objects(_)));
    let mut counts: HashMap<String, usize> = HashMap::new();
    for layer in layers {
        while let Some(count) = counts.get_mut(&layer.path) {
            *count += 1;
            layer.path = format!("{} #{count}", layer.path);
        }
        counts.insert(layer.path.clone(), 1);
    }
    Ok(document)
}

/// Reads the map without its tilesets and layers.
fn outline<'e>(map: &Element) -> Result<Document<'e>, Flaw> {
    if map.name != "map" {
        let message = format!("this is not a Tiled map: it starts with {}", excerpt(&map.name));
        return Err(Flaw::new(message, "Choose a file that Tiled has saved as one"));
    }
    let is_isometric = match map.get("orientation") {
        "orthogonal" | "isometric" => map.get("orientation") == "isometric",
        other => {
            let message = format!(
                "the map is {}, which is not a square grid",
                excerpt(other).trim_matches('"')
            );
            return Err(Flaw::new(message, "Use an orthogonal or an isometric map"));
        }
    };
    let side = |key: &str| map.whole::<NonZeroU32>(key).map(|side| f64::from(side.get()));
    let projection =
        Projection { tile: Location::new(side("tilewidth")?, side("tileheight")?), is_isometric };
    let is_infinite = ["1", "true"].contains(&map.get("infinite"));
    let bounds = (!is_infinite).then(|| Bounds::of(map, [0, 0])).transpose()?;
    let (tilesets, layers, images, layer_properties) = Default::default();
    Ok(Document { projection, is_infinite, bounds, tilesets, layers, images, layer_properties })
}

struct Loader<'a> {
    map: &'a Path,
    classes: Classes,
    templates: HashMap<PathBuf, Object>,
    /// The total for tilesets and templates. It is limited as a sum, since one file has many paths.
    bytes_read: u64,
    objects: usize,
}

impl Loader<'_> {
    /// Reads the tileset or the template that `file` names.
    fn part(
        &mut self,
        file: &Path,
        named: &str,
        kind: &str,
    ) -> Result<(PathBuf, Element), Refusal> {
        let path = file.with_file_name(named.replace('\\', "/"));
        let mut read = || {
            let text = read_text(&path)?;
            self.bytes_read += text.len() as u64;
            if self.bytes_read > limits::FILE_BYTES {
                let message = "with this, the tilesets and templates are past the limit of 64 MiB";
                return Err(Flaw::new(message, "Use fewer"));
            }
            let root = Element::read(&text)?;
            let message =
                format!("this is not a Tiled {kind}: it starts with {}", excerpt(&root.name));
            let other = Flaw::new(message, "Choose a file that Tiled has saved as one");
            if root.name == kind { Ok(root) } else { Err(other) }
        };
        let root = read().map_err(|error| {
            let message = format!("{}, and {} needs it", error.message, self.map.display());
            Flaw { message, ..error }.within(&path)
        })?;
        Ok((path, root))
    }

    fn tilesets(&mut self, file: &Path, holder: &Element) -> Result<Tilesets, Refusal> {
        let mut tilesets = Tilesets::default();
        for element in holder.all("tileset") {
            let first = element.whole("firstgid").map_err(|error| error.within(file))?;
            let source = Some(element.get("source")).filter(|source| !source.is_empty());
            let part = source.map(|source| self.part(file, source, "tileset")).transpose()?;
            let (file, element) =
                part.as_ref().map_or((file, element), |(path, root)| (path, root));
            let tileset = self.tileset(element).map_err(|error| error.within(file))?;
            tilesets.0.insert(first, Rc::new(tileset));
        }
        Ok(tilesets)
    }

    fn tileset(&self, element: &Element) -> Result<Tileset, Flaw> {
        let tile = |tile: &Element| {
            let shapes = tile.all("objectgroup").flat_map(|group| group.all("object"));
            let shapes = shapes.map(|it| object(it, Object::default(), &Tilesets::default()));
            let class = class_of(tile).unwrap_or_default();
            let own_properties = Properties::of(tile);
            // A tile may be only a part of its image.
            let sizes = [Some(tile), tile.child("image")].into_iter().flatten();
            let sizes = sizes.map(|it| pair(it, ["width", "height"], Location::default()));
            let size = sizes.flatten().find(|size| size.x > 0.0 && size.y > 0.0);
            let properties = self.classes.complete(&class, &own_properties);
            let collision_shapes = shapes.collect::<Result<_, Flaw>>()?;
            let id = tile.whole("id")?;
            Ok((id, Tile { class, own_properties, properties, size, collision_shapes }))
        };
        let offset =
            element.child("tileoffset").map(|it| pair(it, ["x", "y"], Location::default()));
        Ok(Tileset {
            tile_size: pair(element, ["tilewidth", "tileheight"], Location::default())?,
            offset: offset.transpose()?.unwrap_or_default(),
            alignment: element.get("objectalignment").to_owned(),
            tiles: element.all("tile").map(tile).collect::<Result<_, Flaw>>()?,
        })
    }

    fn layers<'e>(
        &mut self,
        group: &'e Element,
        around: &[Rc<Label>],
        offset: Location,
        document: &mut Document<'e>,
    ) -> Result<(), Refusal> {
        let file = self.map;
        let names = |it: &Element| {
            Vec::from_iter(Properties::of(it).merged().into_keys().map(str::to_owned))
        };
        document.layer_properties.extend(names(group));
        for element in &group.children {
            let in_file = |error: Flaw| element.place(error).within(file);
            let name: String = element.get("name").chars().take(LONGEST_NAME).collect();
            if element.name == "imagelayer" {
                document.images.push(name);
                continue;
            } else if !["group", "layer", "objectgroup"].contains(&&*element.name) {
                continue;
            }
            let class = element.get("class").to_owned();
            let properties = self.classes.complete(&class, &Properties::of(element));
            let labels = [around, &[Rc::new(Label { name, class, properties })]].concat();
            let offset = offset
                + pair(element, ["offsetx", "offsety"], Location::default()).map_err(in_file)?;
            let content = match element.name.as_str() {
                "group" => {
                    self.layers(element, &labels, offset, document)?;
                    continue;
                }
                "layer" => {
                    document.take_in_chunks(element).map_err(in_file)?;
                    Content::Tiles(element)
                }
                _ => {
                    let objects =
                        element.all("object").map(|it| self.placed(it, &document.tilesets));
                    Content::Objects(objects.collect::<Result<_, _>>()?)
                }
            };
            if document.layers.len() == MOST_LAYERS {
                let message = format!("there are more layers than the limit of {MOST_LAYERS}");
                return Err(in_file(Flaw::new(message, "Merge some")));
            }
            let path = Vec::from_iter(labels.iter().map(|label| label.name.as_str())).join("/");
            document.layer_properties.extend(names(element));
            document.layers.push(Layer { path, labels, offset, content });
        }
        Ok(())
    }

    /// Reads an object, with all that it inherits from its template, its tile and its class.
    fn placed(&mut self, element: &Element, tilesets: &Tilesets) -> Result<Object, Refusal> {
        self.objects += 1;
        if self.objects > limits::ACTORS {
            let message = format!("there are more objects than the limit of {}", limits::ACTORS);
            return Err(element.place(Flaw::new(message, "Remove some")).within(self.map));
        }
        let template = Some(element.get("template")).filter(|named| !named.is_empty());
        let template = template.map(|named| self.template(named)).transpose()?.unwrap_or_default();
        let mut object =
            object(element, template, tilesets).map_err(|error| error.within(self.map))?;
        if let Some(tile) = object.tile() {
            let class =
                Rc::clone(if object.class.is_empty() { &tile.class } else { &object.class });
            object.properties = object.properties.over(&tile.own_properties);
            object.class = class;
        }
        object.properties = self.classes.complete(&object.class, &object.properties);
        Ok(object)
    }

    fn template(&mut self, named: &str) -> Result<Object, Refusal> {
        if let Some(known) = self.templates.get(Path::new(named)) {
            return Ok(known.clone());
        }
        let (path, root) = self.part(self.map, named, "template")?;
        let tilesets = self.tilesets(&path, &root)?;
        let template = root.child("object").map(|it| object(it, Object::default(), &tilesets));
        let template =
            template.transpose().map_err(|error| error.within(&path))?.unwrap_or_default();
        self.templates.insert(named.into(), template.clone());
        Ok(template)
    }
}

impl Document<'_> {
    fn take_in_chunks(&mut self, layer: &Element) -> Result<(), Flaw> {
        for chunk in layer.all("data").flat_map(|data| data.all("chunk")) {
            if !self.is_infinite {
                let message = "the map has chunks, but is not marked as infinite";
                return Err(Flaw::new(message, SAVE_AGAIN));
            }
            let own = Bounds::of_chunk(chunk)?;
            let all = self.bounds.map_or(own, |others| others.union(own));
            all.size().map_err(|error| chunk.place(error))?;
            self.bounds = Some(all);
        }
        Ok(())
    }
}

/// Reads an object's or a tile's class. Only Tiled 1.9 wrote it as `class` and not `type`.
fn class_of(element: &Element) -> Option<Rc<str>> {
    ["type", "class"]
        .map(|key| element.get(key))
        .into_iter()
        .find(|it| !it.is_empty())
        .map(Rc::from)
}

fn pair(element: &Element, [x, y]: [&str; 2], default: Location) -> Result<Location, Flaw> {
    Ok(Location::new(element.real(x)?.unwrap_or(default.x), element.real(y)?.unwrap_or(default.y)))
}

fn object(element: &Element, template: Object, tilesets: &Tilesets) -> Result<Object, Flaw> {
    let mut shape = template.shape;
    if let Some(gid) = element.optional("gid")?.and_then(Gid::new) {
        let found = tilesets.find(gid).map(|(tileset, gid)| (Rc::clone(tileset), gid));
        let (tileset, gid) = found.unwrap_or((Rc::default(), gid));
        shape = Shape::Tile(tileset, gid);
    }
    for child in &element.children {
        shape = match child.name.as_str() {
            "ellipse" => Shape::Ellipse,
            "point" => Shape::Point,
            "text" => Shape::Text,
            "polygon" => Shape::Polygon(points(child)?),
            "polyline" => Shape::Polyline(points(child)?),
            _ => continue,
        };
    }
    Ok(Object {
        id: element.optional("id")?.unwrap_or_default(),
        name: Some(element.get("name")).filter(|it| !it.is_empty()).map_or(template.name, Rc::from),
        class: class_of(element).unwrap_or(template.class),
        at: pair(element, ["x", "y"], Location::default())?,
        size: pair(element, ["width", "height"], template.size)?,
        rotation: element.real("rotation")?.unwrap_or(template.rotation),
        shape,
        properties: Properties::of(element).over(&template.properties),
    })
}

fn points(element: &Element) -> Result<Rc<[Location]>, Flaw> {
    let number = |text: &str| text.parse().ok().filter(|it: &f64| (*it as f32).is_finite());
    let points = element.get("points").split_whitespace().map(|point| {
        point.split_once(',').and_then(|(x, y)| Some(Location::new(number(x)?, number(y)?)))
    });
    points.collect::<Option<_>>().ok_or_else(|| element.bad_number("points"))
}
