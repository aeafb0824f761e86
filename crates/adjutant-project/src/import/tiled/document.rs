//! What an import reads of a Tiled map, its tilesets and its templates.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use adjutant_core::model::{Location, limits};

use super::element::Element;
use super::geometry::Projection;
use super::properties::{ClassDefaults, Properties};
use super::tile_data::{Bounds, Gid, SAVE_AGAIN};
use crate::import::report::excerpt;
use crate::import::{FileError, ImportError, read_text};

const MAX_LAYERS: usize = 4096;
const MAX_NAME_CHARS: usize = 200;

#[derive(Default)]
pub struct Document<'e> {
    pub projection: Projection,
    pub is_infinite: bool,
    /// For an infinite map, these enclose all its chunks.
    pub bounds: Option<Bounds>,
    pub tilesets: Tilesets,
    pub layers: Vec<Layer<'e>>,
    pub image_layers: Vec<String>,
    /// The names of the properties of the map and its layers.
    pub layer_properties: BTreeSet<String>,
}

pub struct Layer<'e> {
    /// The layer's unique name, after those of its groups, as in `group/layer`.
    pub path: String,
    /// The groups around the layer, outermost first, and then the layer itself.
    pub ancestry: Vec<Rc<LayerInfo>>,
    /// The offset in screen pixels, including that of its groups.
    pub offset: Location,
    pub content: LayerContent<'e>,
}

pub struct LayerInfo {
    pub name: String,
    pub class: String,
    pub properties: Properties,
}

pub enum LayerContent<'e> {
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
        Some((tileset, gid.relative_to(first)))
    }

    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.0.values().flat_map(|tileset| tileset.tiles.values())
    }
}

impl Layer<'_> {
    pub fn objects(&self) -> &[Object] {
        if let LayerContent::Objects(objects) = &self.content { objects } else { &[] }
    }
}

impl Object {
    pub fn tile(&self) -> Option<&Tile> {
        let Shape::Tile(tileset, gid) = &self.shape else { return None };
        tileset.tiles.get(&gid.number())
    }
}

pub fn load<'e>(file: &Path, root: &'e Element) -> Result<Document<'e>, ImportError> {
    let classes = ClassDefaults::load_nearest(file)?;
    let (templates, bytes_read, object_count) = Default::default();
    let mut loader = Loader { map_file: file, classes, templates, bytes_read, object_count };
    let mut document = read_header(root).map_err(|error| root.with_line(error).in_file(file))?;
    document.tilesets = loader.tilesets(file, root)?;
    loader.layers(root, &[], Location::default(), &mut document)?;

    // Tile layers go first, so that the numbering of their duplicate names ignores object layers.
    let mut layers: Vec<&mut Layer<'e>> = document.layers.iter_mut().collect();
    layers.sort_by_key(|layer| matches!(layer.content, LayerContent::Objects(_)));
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
fn read_header<'e>(map: &Element) -> Result<Document<'e>, FileError> {
    require_root(map, "map")?;
    let orientation = map.get("orientation");
    if !["orthogonal", "isometric"].contains(&orientation) {
        let shown = excerpt(orientation);
        let message = format!("the map is {}, which is not a square grid", shown.trim_matches('"'));
        return Err(FileError::new(message, "Use an orthogonal or an isometric map"));
    }
    let side = |key: &str| map.required::<NonZeroU32>(key).map(|side| f64::from(side.get()));
    let tile_pixels = Location::new(side("tilewidth")?, side("tileheight")?);
    let is_infinite = ["1", "true"].contains(&map.get("infinite"));
    Ok(Document {
        projection: Projection { tile_pixels, is_isometric: orientation == "isometric" },
        is_infinite,
        bounds: (!is_infinite).then(|| Bounds::of(map, [0, 0])).transpose()?,
        ..Document::default()
    })
}

fn require_root(root: &Element, kind: &str) -> Result<(), FileError> {
    if root.name != kind {
        let message = format!("this is not a Tiled {kind}: it starts with {}", excerpt(&root.name));
        return Err(FileError::new(message, "Choose a file that Tiled has saved as one"));
    }
    Ok(())
}

struct Loader<'a> {
    map_file: &'a Path,
    classes: ClassDefaults,
    templates: HashMap<PathBuf, Object>,
    /// The total for tilesets and templates. It is limited as a sum, since one file has many paths.
    bytes_read: u64,
    object_count: usize,
}

impl Loader<'_> {
    /// Reads the tileset or the template that `file` names.
    fn read_external(
        &mut self,
        file: &Path,
        named: &str,
        kind: &str,
    ) -> Result<(PathBuf, Element), ImportError> {
        let path = file.with_file_name(named.replace('\\', "/"));
        let mut read = || {
            let text = read_text(&path)?;
            self.bytes_read += text.len() as u64;
            if self.bytes_read > limits::FILE_BYTES {
                let limit = limits::FILE_BYTES >> 20;
                let message = format!(
                    "with this, the tilesets and templates are past the limit of {limit} MiB"
                );
                return Err(FileError::new(message, "Use fewer"));
            }
            let root = Element::read(&text)?;
            require_root(&root, kind).map(|()| root)
        };
        let root = read().map_err(|error| {
            let message = format!("{}, and {} needs it", error.message, self.map_file.display());
            FileError { message, ..error }.in_file(&path)
        })?;
        Ok((path, root))
    }

    fn tilesets(&mut self, file: &Path, holder: &Element) -> Result<Tilesets, ImportError> {
        let mut tilesets = Tilesets::default();
        for element in holder.children_named("tileset") {
            let first = element.required("firstgid").map_err(|error| error.in_file(file))?;
            let source = element.non_empty("source");
            let external =
                source.map(|source| self.read_external(file, source, "tileset")).transpose()?;
            let (file, element) =
                external.as_ref().map_or((file, element), |(path, root)| (path, root));
            let tileset = self.tileset(element).map_err(|error| error.in_file(file))?;
            tilesets.0.insert(first, Rc::new(tileset));
        }
        Ok(tilesets)
    }

    fn tileset(&self, element: &Element) -> Result<Tileset, FileError> {
        let tile = |tile: &Element| {
            let shapes =
                tile.children_named("objectgroup").flat_map(|group| group.children_named("object"));
            let shapes = shapes.map(|it| read_object(it, Object::default(), &Tilesets::default()));
            let class = class_of(tile).unwrap_or_default();
            let own_properties = Properties::of(tile);
            // A tile may be only a part of its image.
            let sizes = [Some(tile), tile.child("image")].into_iter().flatten();
            let sizes = sizes.map(|it| read_xy(it, ["width", "height"], Location::default()));
            let size = sizes.flatten().find(|size| size.x > 0.0 && size.y > 0.0);
            let properties = self.classes.with_defaults(&class, &own_properties);
            let collision_shapes = shapes.collect::<Result<_, FileError>>()?;
            let id = tile.required("id")?;
            Ok((id, Tile { class, own_properties, properties, size, collision_shapes }))
        };
        let offset =
            element.child("tileoffset").map(|it| read_xy(it, ["x", "y"], Location::default()));
        Ok(Tileset {
            tile_size: read_xy(element, ["tilewidth", "tileheight"], Location::default())?,
            offset: offset.transpose()?.unwrap_or_default(),
            alignment: element.get("objectalignment").to_owned(),
            tiles: element.children_named("tile").map(tile).collect::<Result<_, FileError>>()?,
        })
    }

    fn layers<'e>(
        &mut self,
        group: &'e Element,
        around: &[Rc<LayerInfo>],
        offset: Location,
        document: &mut Document<'e>,
    ) -> Result<(), ImportError> {
        let file = self.map_file;
        let names = |it: &Element| {
            Vec::from_iter(Properties::of(it).merged().into_keys().map(str::to_owned))
        };
        document.layer_properties.extend(names(group));
        for element in &group.children {
            let in_file = |error: FileError| element.with_line(error).in_file(file);
            let name: String = element.get("name").chars().take(MAX_NAME_CHARS).collect();
            if element.name == "imagelayer" {
                document.image_layers.push(name);
                continue;
            } else if !["group", "layer", "objectgroup"].contains(&&*element.name) {
                continue;
            }
            let class = element.get("class").to_owned();
            let properties = self.classes.with_defaults(&class, &Properties::of(element));
            let ancestry = [around, &[Rc::new(LayerInfo { name, class, properties })]].concat();
            let offset = offset
                + read_xy(element, ["offsetx", "offsety"], Location::default()).map_err(in_file)?;
            let content = match element.name.as_str() {
                "group" => {
                    self.layers(element, &ancestry, offset, document)?;
                    continue;
                }
                "layer" => {
                    document.grow_to_chunks(element).map_err(in_file)?;
                    LayerContent::Tiles(element)
                }
                _ => {
                    let objects = element.children_named("object");
                    let objects = objects.map(|it| self.map_object(it, &document.tilesets));
                    LayerContent::Objects(objects.collect::<Result<_, _>>()?)
                }
            };
            if document.layers.len() == MAX_LAYERS {
                let message = format!("there are more layers than the limit of {MAX_LAYERS}");
                return Err(in_file(FileError::new(message, "Merge some")));
            }
            let path = Vec::from_iter(ancestry.iter().map(|info| info.name.as_str())).join("/");
            document.layer_properties.extend(names(element));
            document.layers.push(Layer { path, ancestry, offset, content });
        }
        Ok(())
    }

    /// Reads an object, with all that it inherits from its template, its tile and its class.
    fn map_object(
        &mut self,
        element: &Element,
        tilesets: &Tilesets,
    ) -> Result<Object, ImportError> {
        let file = self.map_file;
        self.object_count += 1;
        if self.object_count > limits::ACTORS {
            let message = format!("there are more objects than the limit of {}", limits::ACTORS);
            return Err(element.with_line(FileError::new(message, "Remove some")).in_file(file));
        }
        let template = element.non_empty("template");
        let template = template.map(|named| self.template(named)).transpose()?.unwrap_or_default();
        let mut object = read_object(element, template, tilesets).map_err(|it| it.in_file(file))?;
        if let Some(tile) = object.tile() {
            let class =
                Rc::clone(if object.class.is_empty() { &tile.class } else { &object.class });
            object.properties = object.properties.layered_over(&tile.own_properties);
            object.class = class;
        }
        object.properties = self.classes.with_defaults(&object.class, &object.properties);
        Ok(object)
    }

    fn template(&mut self, named: &str) -> Result<Object, ImportError> {
        if let Some(known) = self.templates.get(Path::new(named)) {
            return Ok(known.clone());
        }
        let (path, root) = self.read_external(self.map_file, named, "template")?;
        let tilesets = self.tilesets(&path, &root)?;
        let template = root.child("object").map(|it| read_object(it, Object::default(), &tilesets));
        let template =
            template.transpose().map_err(|error| error.in_file(&path))?.unwrap_or_default();
        self.templates.insert(named.into(), template.clone());
        Ok(template)
    }
}

impl Document<'_> {
    fn grow_to_chunks(&mut self, layer: &Element) -> Result<(), FileError> {
        for chunk in layer.children_named("data").flat_map(|data| data.children_named("chunk")) {
            if !self.is_infinite {
                let message = "the map has chunks, but is not marked as infinite";
                return Err(FileError::new(message, SAVE_AGAIN));
            }
            let own = Bounds::of_chunk(chunk)?;
            let all = self.bounds.map_or(own, |others| others.union(own));
            all.size().map_err(|error| chunk.with_line(error))?;
            self.bounds = Some(all);
        }
        Ok(())
    }
}

/// Reads an object's or a tile's class. Only Tiled 1.9 wrote it as `class` and not `type`.
fn class_of(element: &Element) -> Option<Rc<str>> {
    element.non_empty("type").or(element.non_empty("class")).map(Rc::from)
}

fn read_xy(element: &Element, [x, y]: [&str; 2], default: Location) -> Result<Location, FileError> {
    let (x, y) = (element.float(x)?, element.float(y)?);
    Ok(Location::new(x.unwrap_or(default.x), y.unwrap_or(default.y)))
}

fn read_object(
    element: &Element,
    template: Object,
    tilesets: &Tilesets,
) -> Result<Object, FileError> {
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
            "polygon" => Shape::Polygon(read_points(child)?),
            "polyline" => Shape::Polyline(read_points(child)?),
            _ => continue,
        };
    }
    Ok(Object {
        id: element.optional("id")?.unwrap_or_default(),
        name: element.non_empty("name").map_or(template.name, Rc::from),
        class: class_of(element).unwrap_or(template.class),
        at: read_xy(element, ["x", "y"], Location::default())?,
        size: read_xy(element, ["width", "height"], template.size)?,
        rotation: element.float("rotation")?.unwrap_or(template.rotation),
        shape,
        properties: Properties::of(element).layered_over(&template.properties),
    })
}

fn read_points(element: &Element) -> Result<Rc<[Location]>, FileError> {
    let number = |text: &str| text.parse().ok().filter(|it: &f64| (*it as f32).is_finite());
    let points = element.get("points").split_whitespace().map(|point| {
        point.split_once(',').and_then(|(x, y)| Some(Location::new(number(x)?, number(y)?)))
    });
    points.collect::<Option<_>>().ok_or_else(|| element.bad_number("points"))
}
