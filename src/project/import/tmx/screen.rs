//! Cutting a Tiled file down to what an import reads, and checking that against the limits.
//!
//! `tiled` trusts its input: it allocates by `tilecount`, recurses into groups and templates, and
//! keeps every layer in memory. It also refuses some of what Tiled writes, such as an unset color,
//! or tiles as XML. So it is handed only this copy.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};

use super::tile_data::{Bounds, Packing, SAVE_AGAIN};
use crate::model::limits;
use crate::project::import::Flaw;
use crate::project::import::report::excerpt;
use crate::project::ron_text::line_at;

/// Adding a map's side to a coordinate this far out still fits `tiled`'s 32 bits.
pub const FARTHEST_TILE: i64 = 1 << 30;
/// A tileset of no tiles, for which `tiled` allocates nothing.
const NO_TILES: &str = r#" tilecount="0" columns="0" tilewidth="1" tileheight="1""#;
/// More tile layers than a designer could choose from.
const MOST_LAYERS: usize = 4096;
/// So much of a layer's name tells it from the others.
const LONGEST_NAME: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Root {
    Map,
    /// A tileset or a template.
    Part,
}

#[derive(Default)]
pub struct Screened {
    pub xml: String,
    /// Each tile layer's name after those of its groups, as `group/layer`. No two are the same.
    pub layers: Vec<String>,
    /// The names of the image layers.
    pub images: Vec<String>,
    /// The names of the properties of the map and its layers.
    pub layer_properties: BTreeSet<String>,
    /// A map's tiles. An infinite map's are those of all its chunks.
    pub bounds: Option<Bounds>,
    pub objects: usize,
}

/// Of the tile layers, only the one at the position `walls` is kept.
pub fn screen(text: &str, root: Root, walls: Option<usize>) -> Result<Screened, Flaw> {
    if !text.trim_start().starts_with('<') {
        let fix = "In Tiled, save maps as .tmx, tilesets as .tsx and templates as .tx, not as JSON";
        return Err(Flaw::new("this is not XML", fix));
    }
    let mut reader = quick_xml::Reader::from_str(text);
    reader.expand_empty_elements(true);
    let mut screen = Screen { is_part: root == Root::Part, walls, ..Screen::default() };
    loop {
        let start = reader.buffer_position();
        let step = match reader.read_event() {
            Ok(Event::Start(tag)) => Element::new(&tag).and_then(|element| screen.open(element)),
            Ok(Event::End(_)) => screen.close(),
            Ok(Event::Text(text)) => screen.take_text(&text),
            Ok(Event::CData(text)) => screen.take_text(&text),
            Ok(Event::Eof) => Err(Flaw::new("the XML is cut short", SAVE_AGAIN)),
            Ok(_) => Ok(()),
            Err(error) => Err(not_xml(error)),
        };
        step.map_err(|flaw| flaw.at(line_at(text, text.floor_char_boundary(start)).0))?;
        if screen.open.is_empty() && !screen.out.xml.is_empty() {
            return Ok(screen.out);
        }
    }
}

fn not_xml(error: impl std::fmt::Display) -> Flaw {
    Flaw::new(format!("the XML is not well formed: {error}"), SAVE_AGAIN)
}

struct Element {
    name: String,
    attributes: HashMap<String, String>,
    is_kept: bool,
}

impl Element {
    fn new(tag: &BytesStart<'_>) -> Result<Self, Flaw> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (name, mut attributes) = (text(tag.local_name().as_ref()), HashMap::new());
        // The reader's own search for an attribute that is given twice is quadratic.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(not_xml)?;
            let (key, value) =
                (attribute.key.as_ref(), attribute.unescape_value().map_err(not_xml)?);
            if attributes.insert(text(key), value.into_owned()).is_some() {
                return Err(not_xml(format_args!("{} is given twice", excerpt(&text(key)))));
            }
        }
        Ok(Self { name, attributes, is_kept: false })
    }

    fn get(&self, key: &str) -> &str {
        self.attributes.get(key).map_or("", String::as_str)
    }

    /// Whether it stands for a tileset in another file.
    fn is_reference(&self) -> bool {
        self.name == "tileset" && !self.get("source").is_empty()
    }

    fn bad_number(&self, key: &str) -> Flaw {
        let message = match self.attributes.get(key) {
            Some(value) => {
                format!("{key}={} of this <{}> is no usable number", excerpt(value), self.name)
            }
            None => format!("this <{}> has no {key}", self.name),
        };
        Flaw::new(message, SAVE_AGAIN)
    }

    fn whole<T: std::str::FromStr>(&self, key: &str) -> Result<T, Flaw> {
        self.get(key).trim().parse().map_err(|_| self.bad_number(key))
    }

    /// Its width and height, from a corner.
    fn bounds(&self, corner: [i64; 2]) -> Result<Bounds, Flaw> {
        let (width, height) = (self.whole("width")?, self.whole("height")?);
        let (width, height) = crate::project::import::maps::size(width, height)?;
        Ok(Bounds::new(corner, [width as i64, height as i64]))
    }

    /// The attributes that are read of an element within `parent`, if it is read at all.
    fn wanted(&self, parent: &str) -> Option<&'static [&'static str]> {
        Some(match (parent, self.name.as_str()) {
            ("", "map") => &["orientation", "tilewidth", "tileheight", "infinite"],
            ("" | "map" | "template", "tileset") => &["firstgid", "source", "objectalignment"],
            ("tileset", "tile") => &["id"],
            ("map" | "group", "layer" | "group" | "objectgroup") => &["offsetx", "offsety"],
            ("objectgroup" | "template", "object") => {
                &["id", "name", "gid", "x", "y", "width", "height", "rotation", "template"]
            }
            ("object", "polygon" | "polyline") => &["points"],
            ("data", "chunk") => &["x", "y", "width", "height"],
            ("properties", "property") => &[],
            ("", "template") | ("layer", "data") | ("object" | "tile", "properties") => &[],
            _ => return None,
        })
    }
}

#[derive(Default)]
struct Screen {
    is_part: bool,
    walls: Option<usize>,
    out: Screened,
    /// The elements that have begun and not ended.
    open: Vec<Element>,
    is_infinite: bool,
    /// How many layers have had each name.
    names: HashMap<String, usize>,
    packing: Packing,
    /// The text of the wall layer's data, or of one of its chunks.
    tiles: String,
    wall_tiles: usize,
}

impl Screen {
    fn open(&mut self, mut element: Element) -> Result<(), Flaw> {
        if self.open.len() >= limits::DEPTH {
            let message = format!("this is nested deeper than the limit of {}", limits::DEPTH);
            return Err(Flaw::new(message, "Use fewer groups within groups"));
        }
        let (parent, is_within_kept) =
            self.open.last().map_or((String::new(), true), |it| (it.name.clone(), it.is_kept));
        let mut wanted = element.wanted(&parent).filter(|_| is_within_kept);
        let mut more = String::new();
        match (parent.as_str(), element.name.as_str()) {
            ("", name) if wanted.is_none() || self.is_part == (name == "map") => {
                let what = if self.is_part { "tileset or template" } else { "map" };
                let message = format!("this is no Tiled {what}: it starts with {}", excerpt(name));
                return Err(Flaw::new(message, "Choose a file that Tiled has saved as one"));
            }
            ("", "map") => more = self.open_map(&element)?,
            (_, "layer") if wanted.is_some() => match self.open_layer(&element)? {
                Some(size) => more = size,
                None => wanted = None,
            },
            (_, "imagelayer") if is_within_kept => {
                self.out.images.push(element.get("name").to_owned())
            }
            ("layer", "data") if is_within_kept => more = self.open_data(&element),
            ("data", "chunk") => self.open_chunk(&element)?,
            ("data" | "chunk", "tile") if is_within_kept => {
                let gid: u32 =
                    if element.get("gid").is_empty() { 0 } else { element.whole("gid")? };
                _ = write!(self.tiles, "{gid},");
            }
            (_, "tileset") if !element.is_reference() => more.push_str(NO_TILES),
            (_, "property") => more = self.open_property(&element),
            (_, "object" | "tile") if wanted.is_some() => more = self.open_object(&element)?,
            _ => {}
        }
        if let Some(wanted) = wanted {
            self.write(&element, wanted, &more)?;
        }
        element.is_kept = wanted.is_some() && !element.is_reference();
        self.open.push(element);
        Ok(())
    }

    fn write(&mut self, element: &Element, wanted: &[&str], more: &str) -> Result<(), Flaw> {
        let xml = &mut self.out.xml;
        _ = write!(xml, "<{}{more}", element.name);
        for &key in wanted {
            let Some(value) = element.attributes.get(key).map(|value| value.trim()) else {
                continue;
            };
            let is_sound = match key {
                // One template cannot use another, and it must not use itself.
                "template" if self.is_part => continue,
                "id" | "gid" | "firstgid" => value.parse::<u32>().is_ok(),
                "x" | "y" | "width" | "height" | "rotation" | "offsetx" | "offsety" => {
                    value.parse().is_ok_and(f32::is_finite)
                }
                _ => true,
            };
            if !is_sound {
                return Err(element.bad_number(key));
            }
            _ = write!(xml, r#" {key}="{}""#, escape(value));
        }
        // `tiled` would take a reference's end tag for that of the map.
        xml.push_str(if element.is_reference() { "/>" } else { ">" });
        if element.name == "map" {
            // Without it, `tiled` takes a tile that is in no tileset for no tile.
            _ = write!(xml, r#"<tileset firstgid="1"{NO_TILES}/>"#);
        }
        Ok(())
    }

    fn open_map(&mut self, map: &Element) -> Result<String, Flaw> {
        for key in ["tilewidth", "tileheight"] {
            map.whole::<std::num::NonZeroU32>(key)?;
        }
        self.is_infinite = map.get("infinite").trim() == "1";
        if !self.is_infinite {
            self.out.bounds = Some(map.bounds([0, 0])?);
        }
        Ok(format!(r#" version="1"{}"#, self.size_attributes()?))
    }

    /// An infinite map's own size means nothing.
    fn size_attributes(&self) -> Result<String, Flaw> {
        let bounds = self.out.bounds.filter(|_| !self.is_infinite);
        let (width, height) = bounds.map_or(Ok((0, 0)), Bounds::size)?;
        Ok(format!(r#" width="{width}" height="{height}""#))
    }

    /// Notes a tile layer, and gives its size if it is the one with the walls.
    fn open_layer(&mut self, layer: &Element) -> Result<Option<String>, Flaw> {
        if self.out.layers.len() == MOST_LAYERS {
            let message = format!("there are more tile layers than the limit of {MOST_LAYERS}");
            return Err(Flaw::new(message, "Merge some"));
        }
        let names = self.open[1..].iter().chain([layer]).map(|it| it.get("name").trim());
        let names: Vec<String> = names.map(|it| it.chars().take(LONGEST_NAME).collect()).collect();
        let mut path = names.join("/");
        while let Some(count) = self.names.get_mut(&path) {
            *count += 1;
            path = format!("{path} #{count}");
        }
        self.names.insert(path.clone(), 1);
        self.out.layers.push(path);
        if self.walls != Some(self.out.layers.len() - 1) {
            return Ok(None);
        }
        if !self.is_infinite && Some(layer.bounds([0, 0])?) != self.out.bounds {
            return Err(Flaw::new("the wall layer has another size than the map", SAVE_AGAIN));
        }
        self.size_attributes().map(Some)
    }

    fn open_data(&mut self, data: &Element) -> String {
        let [encoding, compression] = ["encoding", "compression"].map(|key| data.get(key).trim());
        // Tiles that are elements are gathered as CSV.
        let encoding = if encoding.is_empty() { "csv" } else { encoding };
        self.packing =
            Packing { encoding: encoding.to_owned(), compression: compression.to_owned() };
        let written = [("encoding", encoding), ("compression", compression)].into_iter();
        let written = written.filter(|(_, value)| !value.is_empty());
        written.map(|(key, value)| format!(r#" {key}="{}""#, escape(value))).collect()
    }

    fn open_chunk(&mut self, chunk: &Element) -> Result<(), Flaw> {
        if !self.is_infinite {
            return Err(Flaw::new("the map has chunks, but is not marked as infinite", SAVE_AGAIN));
        }
        let near = |key: &str| {
            let range = -FARTHEST_TILE..FARTHEST_TILE;
            Some(chunk.whole(key)?)
                .filter(|it| range.contains(it))
                .ok_or_else(|| chunk.bad_number(key))
        };
        let own = chunk.bounds([near("x")?, near("y")?])?;
        let all = self.out.bounds.map_or(own, |others| others.union(own));
        self.out.bounds = Some(all);
        all.size().map(drop)
    }

    /// Gives an object's or a tile's class. Tiled 1.9 alone wrote it as `class`, which `tiled`
    /// does not let override a template's.
    fn open_object(&mut self, object: &Element) -> Result<String, Flaw> {
        self.out.objects += usize::from(object.name == "object");
        if self.out.objects > limits::ACTORS {
            let message = format!("there are more objects than the limit of {}", limits::ACTORS);
            return Err(Flaw::new(message, "Remove some"));
        }
        let class =
            ["type", "class"].map(|key| object.get(key)).into_iter().find(|it| !it.is_empty());
        Ok(class.map_or_else(String::new, |class| format!(r#" type="{}""#, escape(class))))
    }

    /// Gives a property as text, or as a link to an object. In lower case, an object's own `Team`
    /// overrides the `team` of its template or its tile.
    fn open_property(&mut self, property: &Element) -> String {
        let (name, value) = (property.get("name"), property.get("value"));
        let is_layer = |it: &Element| {
            ["map", "group", "layer", "objectgroup", "imagelayer"].contains(&it.name.as_str())
        };
        if self.open.iter().rev().skip(1).all(is_layer) {
            self.out.layer_properties.insert(name.to_owned());
        }
        let folded = name.trim().to_lowercase();
        let name = escape(&folded);
        if property.get("type") == "object" {
            let id: u32 = value.trim().parse().unwrap_or_default();
            format!(r#" name="{name}" type="object" value="{id}""#)
        } else {
            format!(r#" name="{name}" value="{}""#, escape(value))
        }
    }

    fn take_text(&mut self, text: &[u8]) -> Result<(), Flaw> {
        if self.open.last().is_some_and(|it| it.is_kept && ["data", "chunk"].contains(&&*it.name)) {
            self.tiles.push_str(str::from_utf8(text).map_err(not_xml)?);
        }
        Ok(())
    }

    fn close(&mut self) -> Result<(), Flaw> {
        let Some(element) = self.open.pop().filter(|it| it.is_kept) else { return Ok(()) };
        let tiles = std::mem::take(&mut self.tiles);
        let bounds = match element.name.as_str() {
            "chunk" => Some(element.bounds([0, 0])?),
            "data" if !self.is_infinite => self.out.bounds,
            "data" if !tiles.trim().is_empty() => {
                return Err(Flaw::new(
                    "the map is infinite, but its tiles are in no chunks",
                    SAVE_AGAIN,
                ));
            }
            "layer" if !self.is_infinite && self.wall_tiles == 0 => {
                return Err(Flaw::new("the wall layer has no data", SAVE_AGAIN));
            }
            _ => None,
        };
        if let Some(size) = bounds.map(Bounds::size).transpose()? {
            self.wall_tiles += size.0 * size.1;
            if self.wall_tiles > limits::MAP_SIDE.pow(2) {
                return Err(Flaw::new("the wall layer's data covers tiles twice", SAVE_AGAIN));
            }
            self.out.xml.push_str(&self.packing.measured(&tiles, size)?);
        }
        _ = write!(self.out.xml, "</{}>", element.name);
        Ok(())
    }
}
