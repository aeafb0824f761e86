//! The parts of LDtk's JSON that an import reads.

use std::path::Path;

use adjutant_core::model::limits;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::disk;
use crate::import::report::excerpt;
use crate::import::{FileError, ImportError, read_text};

const MAX_LEVELS: usize = 1_000;
const SAVE_AGAIN: &str = "Open it in LDtk 1.0 or later, and save it again";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub default_grid_size: u32,
    pub defs: Definitions,
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct World {
    identifier: String,
    levels: Vec<Level>,
}

#[derive(Deserialize)]
pub struct Definitions {
    pub layers: Vec<LayerDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerDefinition {
    pub identifier: String,
    #[serde(rename = "__type")]
    pub layer_type: LayerType,
    pub grid_size: u32,
    #[serde(default)]
    pub int_grid_values: Vec<IntGridValue>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum LayerType {
    IntGrid,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct IntGridValue {
    pub value: u32,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    pub px_wid: u32,
    pub px_hei: u32,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: u32,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: f64,
    pub int_grid_csv: Vec<u32>,
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    /// The point of its rectangle that is at `px`, from 0, 0 at the top left to 1, 1.
    #[serde(rename = "__pivot")]
    pub pivot: [f64; 2],
    pub px: [f64; 2],
    pub width: f64,
    pub height: f64,
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub struct Field {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__value")]
    pub value: serde_json::Value,
}

impl Level {
    pub fn layers(&self) -> &[Layer] {
        self.layer_instances.as_deref().unwrap_or_default()
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, FileError> {
    serde_json::from_str(text).map_err(|error| {
        FileError::new(format!("this is not what LDtk writes: {error}"), SAVE_AGAIN)
            .at_line(error.line())
    })
}

impl Document {
    /// Gathers the levels of all worlds and files in `levels`, under names that differ.
    pub fn load(file: &Path, text: &str) -> Result<Self, ImportError> {
        let mut document: Self = parse(text).map_err(|error| error.in_file(file))?;
        let refuse = |message: String, fix: &str| Err(FileError::new(message, fix).in_file(file));
        let names = Vec::from_iter(
            document.worlds.iter().flat_map(|it| &it.levels).map(|it| it.identifier.to_lowercase()),
        );
        if names.len() + document.levels.len() > MAX_LEVELS {
            return refuse(
                format!("it has more levels than the limit of {MAX_LEVELS}"),
                "Split the project",
            );
        }
        for World { identifier: world, levels } in std::mem::take(&mut document.worlds) {
            document.levels.extend(levels.into_iter().map(|level| {
                let is_shared =
                    names.iter().filter(|it| **it == level.identifier.to_lowercase()).count() > 1;
                let identifier = if is_shared {
                    format!("{world}_{}", level.identifier)
                } else {
                    level.identifier
                };
                Level { identifier, ..level }
            }));
        }
        let mut bytes_left = 4 * limits::FILE_BYTES as usize;
        for level in document.levels.iter_mut().filter(|it| it.layer_instances.is_none()) {
            let Some(path) =
                level.external_rel_path.as_deref().filter(|it| disk::is_plain_path(it))
            else {
                return refuse(
                    format!(
                        "the level {} has no file in the project's folder",
                        excerpt(&level.identifier)
                    ),
                    SAVE_AGAIN,
                );
            };
            let path = file.with_file_name(path);
            let text = read_text(&path).map_err(|error| error.in_file(&path))?;
            let Some(left) = bytes_left.checked_sub(text.len()) else {
                return refuse(
                    "its levels are larger than the limit of 256 MiB together".to_owned(),
                    "Split the project",
                );
            };
            bytes_left = left;
            level.layer_instances =
                parse::<Level>(&text).map_err(|error| error.in_file(&path))?.layer_instances;
        }
        Ok(document)
    }
}
