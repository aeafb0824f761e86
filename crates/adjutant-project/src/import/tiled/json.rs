//! Tiled's JSON files, as the elements that their XML would have.

use serde_json::{Map, Value, json};

use super::element::Element;
use super::tile_data::SAVE_AGAIN;
use crate::import::FileError;

type Fields = Map<String, Value>;

pub fn parse(text: &str) -> Result<Value, FileError> {
    serde_json::from_str(text).map_err(|error| {
        FileError::new(format!("the JSON is not well formed: {error}"), SAVE_AGAIN)
            .at_line(error.line())
    })
}

pub fn read(text: &str) -> Result<Element, FileError> {
    let root = parse(text)?;
    // Files have had a `type` since Tiled 1.0.
    let name = match root["type"].as_str() {
        Some(name) => name,
        None if root.get("orientation").is_some() => "map",
        None if root.get("tilewidth").is_some() => "tileset",
        None => "{",
    };
    Ok(element(name, &root))
}

/// Returns a string, a number or a boolean as the text of an XML attribute.
pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        // A script may write a whole number as 16.0.
        Value::Number(number) => number.as_f64().map(|number| number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}

fn element(name: &str, value: &Value) -> Element {
    let mut element = Element { name: name.to_owned(), ..Element::default() };
    let Some(fields) = value.as_object() else { return element };
    for (key, value) in fields {
        let list = value.as_array().into_iter().flatten();
        let each = |name: &'static str| list.clone().map(move |item| self::element(name, item));
        let children = &mut element.children;
        match key.as_str() {
            "layers" => children.extend(list.map(layer)),
            "tilesets" => children.extend(each("tileset")),
            "tiles" => children.extend(each("tile")),
            "objects" => children.extend(each("object")),
            "properties" => children.push(properties(value)),
            "polygon" | "polyline" => children.push(points(key, value)),
            "data" | "chunks" if name == "layer" => children.push(data(fields)),
            "ellipse" | "capsule" | "point" if *value == true => {
                children.push(self::element(key, value))
            }
            _ if value.is_object() => children.push(self::element(key, value)),
            _ => element.attributes.extend(text_of(value).map(|text| (key.clone(), text))),
        }
    }
    if let Some((width, height)) = fields.get("imagewidth").zip(fields.get("imageheight")) {
        element.children.push(self::element("image", &json!({"width": width, "height": height})));
    }
    element
}

fn layer(value: &Value) -> Element {
    let kind = value["type"].as_str().unwrap_or_default();
    element(if kind == "tilelayer" { "layer" } else { kind }, value)
}

/// Reads a list of properties, or the object keyed by name that was used before Tiled 1.2.
fn properties(value: &Value) -> Element {
    let listed = value.as_array().into_iter().flatten().map(|it| element("property", it));
    let named = value.as_object().into_iter().flatten();
    let named = named.map(|(name, it)| element("property", &json!({"name": name, "value": it})));
    Element { children: listed.chain(named).collect(), ..element("properties", &Value::Null) }
}

fn points(name: &str, value: &Value) -> Element {
    let points =
        value.as_array().into_iter().flatten().map(|it| format!("{},{} ", it["x"], it["y"]));
    element(name, &json!({"points": String::from_iter(points)}))
}

fn data(layer: &Fields) -> Element {
    let tiles = |data: Option<&Value>| match data {
        Some(Value::Array(gids)) => {
            gids.iter().map(|gid| format!("{},", text_of(gid).unwrap_or_default())).collect()
        }
        data => data.and_then(text_of).unwrap_or_default(),
    };
    let chunks = layer.get("chunks").and_then(Value::as_array).into_iter().flatten();
    let chunks =
        chunks.map(|chunk| Element { text: tiles(chunk.get("data")), ..element("chunk", chunk) });
    let packing = ["encoding", "compression"].into_iter();
    let packing = packing.filter_map(|key| Some((key.to_owned(), text_of(layer.get(key)?)?)));
    Element {
        attributes: packing.collect(),
        children: chunks.collect(),
        text: tiles(layer.get("data")),
        ..element("data", &Value::Null)
    }
}
