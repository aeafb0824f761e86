//! Which values of which IntGrid layers are walls.

use std::collections::BTreeSet;

use super::document::{Document, IntGridValue, LayerDefinition, LayerType, Level};
use crate::import::maps::checked_size;
use crate::import::report::{excerpt, quoted};
use crate::import::wall_words::{means_collision, means_walls};
use crate::import::{FileError, ImportError, Preview, Report, WallChoice, Walls};

/// Names of values that can be walked on, even on a layer of collisions.
const PASSABLE: [&str; 9] =
    ["floor", "ground", "grass", "path", "road", "bridge", "ladder", "walkable", "empty"];
const MAX_PREVIEWS: usize = 16;

pub struct WallLayers<'a> {
    /// Each layer's name, with its values that are walls.
    layers: Vec<(&'a str, BTreeSet<u32>)>,
    /// The pixels of a tile.
    pub grid_size: u32,
}

fn is_named_as_wall(value: &IntGridValue) -> bool {
    value.identifier.as_deref().is_some_and(means_walls)
}

fn wall_values(layer: &LayerDefinition) -> impl Iterator<Item = &IntGridValue> {
    let is_picky =
        !means_collision(&layer.identifier) && layer.int_grid_values.iter().any(is_named_as_wall);
    layer.int_grid_values.iter().filter(move |value| {
        let name = value.identifier.as_deref().unwrap_or_default().to_lowercase();
        if is_picky {
            is_named_as_wall(value)
        } else {
            !PASSABLE.iter().any(|&it| it == name || name.strip_suffix('s') == Some(it))
        }
    })
}

impl<'a> WallLayers<'a> {
    pub fn choose(
        document: &'a Document,
        walls: &Walls,
        report: &mut Report,
    ) -> Result<Self, ImportError> {
        let all = Vec::from_iter(
            document.defs.layers.iter().filter(|it| it.layer_type == LayerType::IntGrid),
        );
        let ask = |why: String| {
            let preview = |layer: &LayerDefinition| {
                let (tiles, size) = WallLayers {
                    grid_size: document.default_grid_size,
                    ..WallLayers::of(document, &[layer])
                }
                .draw(document.levels.first()?)
                .ok()?;
                Some(Preview::of(&tiles, size))
            };
            let choices = all.iter().enumerate().map(|(at, layer)| WallChoice {
                layer: layer.identifier.clone(),
                preview: (at < MAX_PREVIEWS).then(|| preview(layer)).flatten(),
            });
            ImportError::AmbiguousWalls { why, choices: choices.collect() }
        };
        let is_marked = |it: &&LayerDefinition| {
            means_walls(&it.identifier) || it.int_grid_values.iter().any(is_named_as_wall)
        };
        let chosen: Vec<&LayerDefinition> = match walls {
            Walls::Nowhere => Vec::new(),
            Walls::Layers(names) => {
                let named = |name: &String| {
                    let layer =
                        all.iter().find(|it| it.identifier.eq_ignore_ascii_case(name.trim()));
                    layer.copied().ok_or_else(|| {
                        ask(format!("the project has no IntGrid layer {}", excerpt(name)))
                    })
                };
                names.iter().map(named).collect::<Result<_, _>>()?
            }
            Walls::AsMarked if all.iter().any(is_marked) => {
                all.iter().copied().filter(is_marked).collect()
            }
            Walls::AsMarked => match all[..] {
                [] => Vec::new(),
                [only] if only.int_grid_values.len() == 1 && wall_values(only).count() == 1 => {
                    vec![only]
                }
                _ => {
                    return Err(ask(
                        "the project does not say which IntGrid layers hold the walls".to_owned(),
                    ));
                }
            },
        };
        for layer in &chosen {
            let names =
                wall_values(layer).map(|it| it.identifier.clone().unwrap_or(it.value.to_string()));
            let (layer, values) = (excerpt(&layer.identifier), quoted(&Vec::from_iter(names)));
            report.note(format!("The walls come from the layer {layer}, where it has {values}."));
        }
        if chosen.is_empty() && *walls != Walls::Nowhere {
            report
                .note("The project has no IntGrid layer, so its levels are all ground.".to_owned());
        }
        Ok(Self::of(document, &chosen))
    }

    fn of(document: &Document, layers: &[&'a LayerDefinition]) -> Self {
        let values = |layer: &&'a LayerDefinition| {
            (&*layer.identifier, wall_values(layer).map(|it| it.value).collect())
        };
        let grid_size =
            layers.iter().map(|it| it.grid_size).min().unwrap_or(document.default_grid_size);
        Self { layers: layers.iter().map(values).collect(), grid_size }
    }

    pub fn size_of(&self, level: &Level) -> Result<(usize, usize), FileError> {
        let tiles = |pixels: u32| pixels.div_ceil(self.grid_size.max(1)).into();
        checked_size(tiles(level.px_wid), tiles(level.px_hei))
    }

    /// Returns whether each tile is a wall, row by row, and the level's size. A tile is what lies under its center.
    pub fn draw(&self, level: &Level) -> Result<(Vec<bool>, (usize, usize)), FileError> {
        let (width, height) = self.size_of(level)?;
        let mut tiles = vec![false; width * height];
        for (name, values) in &self.layers {
            let Some(layer) = level.layers().iter().find(|it| it.identifier == *name) else {
                continue;
            };
            if layer.int_grid_csv.len() as u64 != u64::from(layer.columns) * u64::from(layer.rows) {
                let message = format!(
                    "the layer {} does not have {} × {} values",
                    excerpt(name),
                    layer.columns,
                    layer.rows
                );
                return Err(FileError::new(message, "Save it again from LDtk"));
            }
            let cell = |tile: usize, offset: f64, count: u32| {
                let cell = ((tile as f64 + 0.5) * f64::from(self.grid_size) - offset)
                    / f64::from(layer.grid_size);
                (0.0..f64::from(count)).contains(&cell).then_some(cell as usize)
            };
            for (at, tile) in tiles.iter_mut().enumerate() {
                let cell = cell(at % width, layer.offset_x, layer.columns).zip(cell(
                    at / width,
                    layer.offset_y,
                    layer.rows,
                ));
                *tile |= cell.is_some_and(|(x, y)| {
                    values.contains(&layer.int_grid_csv[y * layer.columns as usize + x])
                });
            }
        }
        Ok((tiles, (width, height)))
    }

    pub fn count(&self) -> usize {
        self.layers.len()
    }
}
