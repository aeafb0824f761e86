//! Finding a map's walls, or the layers to choose from if the map does not mark them.

use std::collections::{BTreeSet, HashMap};

use adjutant_core::model::pluralize;

use super::document::{Document, Layer, LayerContent, Object, Tile};
use super::geometry::Outline;
use super::objects::ActorObjects;
use super::raster::{WallMask, WorkBudget, tile_at};
use super::tile_data::{Bounds, Gid, for_each_tile};
use crate::import::report::{excerpt, quoted};
use crate::import::{FileError, Preview, Report, WallChoice, Walls};

const NO_WALL_LAYER: &str = "the map does not say which layers hold the walls";
/// How far from its cell a tile's collision shapes count.
const MAX_SHAPE_REACH: i64 = 64;
const MAX_PREVIEWS: usize = 64;

pub enum WallError {
    InvalidFile(FileError),
    Ambiguous { why: String, choices: Vec<WallChoice> },
}

impl From<FileError> for WallError {
    fn from(error: FileError) -> Self {
        Self::InvalidFile(error)
    }
}

pub struct WallFinder<'a> {
    pub map: &'a Document<'a>,
    pub actors: &'a ActorObjects,
    pub budget: &'a WorkBudget,
}

/// The walls so far, and where they came from.
struct FoundWalls {
    mask: WallMask,
    /// This set and the next two hold layer indices.
    whole_layers: BTreeSet<usize>,
    marked_tiles: BTreeSet<usize>,
    shapes: BTreeSet<usize>,
    /// How many lines run only along the edges of tiles.
    edge_lines: usize,
}

impl WallFinder<'_> {
    pub fn find(&self, walls: &Walls, report: &mut Report) -> Result<WallMask, WallError> {
        let chosen: BTreeSet<usize> = match walls {
            Walls::Nowhere => BTreeSet::new(),
            Walls::Layers(names) => {
                names.iter().map(|it| self.layer_named(it)).collect::<Result<_, _>>()?
            }
            Walls::AsMarked => self.layer_indices(|layer| {
                layer.is_marked_as_walls() || (!is_tile_layer(layer) && layer.is_named_as_walls())
            }),
        };
        let mut found = self.empty_walls(&chosen)?;
        for (at, layer) in self.map.layers.iter().enumerate().filter(|_| *walls != Walls::Nowhere) {
            self.draw(at, layer, chosen.contains(&at), &mut found)?;
        }
        let sources = [&found.whole_layers, &found.marked_tiles, &found.shapes];
        if *walls == Walls::AsMarked && sources.iter().all(|it| it.is_empty()) {
            self.find_by_names(&mut found)?;
        }
        self.write_report(&found, walls, report);
        Ok(found.mask)
    }

    fn find_by_names(&self, found: &mut FoundWalls) -> Result<(), WallError> {
        let named = self.layer_indices(|layer| is_tile_layer(layer) && layer.is_named_as_walls());
        // Beside a layer named "Collision", one named "Walls" may be their art.
        let is_clear =
            named.len() == 1 || named.iter().all(|&at| self.map.layers[at].is_named_as_collision());
        for &at in named.iter().filter(|_| is_clear) {
            self.draw(at, &self.map.layers[at], true, found)?;
        }
        let is_unclear = !is_clear || named.is_empty() || found.mask.walls.iter().all(|&it| it);
        if is_unclear && self.map.layers.iter().any(is_tile_layer) {
            Err(self.ambiguity_error(NO_WALL_LAYER.to_owned()))
        } else {
            Ok(())
        }
    }

    fn layer_indices(&self, pick: impl Fn(&Layer<'_>) -> bool) -> BTreeSet<usize> {
        let layers = self.map.layers.iter().enumerate();
        layers.filter(|(_, layer)| pick(layer)).map(|(at, _)| at).collect()
    }

    fn layer_named(&self, name: &str) -> Result<usize, WallError> {
        let folded = format!("/{}", name.trim().to_lowercase());
        let tests: [&dyn Fn(&str) -> bool; 3] = [
            &|path| path == name,
            &|path| path.strip_suffix(name).is_some_and(|it| it.ends_with('/')),
            &|path| format!("/{}", path.to_lowercase()).ends_with(&folded),
        ];
        let mut matches = tests.into_iter().map(|test| self.layer_indices(|it| test(&it.path)));
        let why = match matches.find(|found| !found.is_empty()).map(Vec::from_iter).as_deref() {
            Some(&[only]) => return Ok(only),
            Some(_) => format!("the map has several layers named {}", excerpt(name)),
            None => format!("the map has no layer {}", excerpt(name)),
        };
        Err(self.ambiguity_error(why))
    }

    fn ambiguity_error(&self, why: String) -> WallError {
        let offered = self.layer_indices(|layer| {
            is_tile_layer(layer) || self.shapes(layer, true).next().is_some()
        });
        let choices = offered.iter().enumerate().map(|(count, &at)| {
            let layer = &self.map.layers[at];
            let preview = (count < MAX_PREVIEWS).then(|| {
                let mut found = self.empty_walls(&offered).ok()?;
                self.draw(at, layer, true, &mut found).ok().map(|()| preview(&found.mask))
            });
            WallChoice { layer: layer.path.clone(), preview: preview.flatten() }
        });
        WallError::Ambiguous { why, choices: choices.collect() }
    }

    /// Returns the outlines of a layer's wall objects. An actor's shape is never a wall.
    fn shapes(&self, layer: &Layer<'_>, is_chosen: bool) -> impl Iterator<Item = Outline> {
        let is_wall =
            move |it: &&Object| self.actors.kind_of(it).is_none() && it.is_wall(is_chosen);
        let walls = layer.objects().iter().filter(is_wall);
        let outlines = walls.flat_map(|object| self.map.projection.outlines(object, layer.offset));
        // The caller that draws them reports an exhausted budget.
        outlines.take_while(|outline| self.budget.spend(outline.points.len()).is_ok())
    }

    /// An infinite map is as large as its chunks, its actors and the shapes of its walls.
    fn empty_walls(&self, chosen: &BTreeSet<usize>) -> Result<FoundWalls, FileError> {
        let layers = self.map.layers.iter().enumerate().filter(|_| self.map.is_infinite);
        let shapes = layers.flat_map(|(at, layer)| self.shapes(layer, chosen.contains(&at)));
        let actors = self.actors.positions().filter(|_| self.map.is_infinite);
        let actors = actors.map(|it| Bounds::of_tile(tile_at(it)));
        let shapes = shapes.filter_map(|it| Bounds::enclosing(&it.points));
        let bounds = shapes.chain(actors).chain(self.map.bounds).reduce(Bounds::union);
        let bounds =
            bounds.ok_or_else(|| FileError::new("the map has no tiles", "Paint some in Tiled"))?;
        let (whole_layers, marked_tiles, shapes, edge_lines) = Default::default();
        let mask = WallMask::new(bounds, self.budget)?;
        Ok(FoundWalls { mask, whole_layers, marked_tiles, shapes, edge_lines })
    }

    /// Draws the whole layer if it `is_chosen`, and otherwise only what is marked in it.
    fn draw(
        &self,
        at: usize,
        layer: &Layer<'_>,
        is_chosen: bool,
        found: &mut FoundWalls,
    ) -> Result<(), FileError> {
        if !is_chosen && layer.is_marked_passable() {
            return Ok(());
        }
        let LayerContent::Tiles(element) = layer.content else {
            for outline in self.shapes(layer, is_chosen) {
                found.edge_lines += usize::from(!found.mask.draw(&outline, self.budget)?);
                found.shapes.insert(at);
            }
            return self.budget.spend(0);
        };
        if !is_chosen && !self.map.tilesets.tiles().any(Tile::is_marked_as_wall) {
            return Ok(());
        }
        // On an isometric map, an offset lifts a layer to a height.
        let shift = self.map.projection.in_tiles(layer.offset);
        let shift = [shift.x, shift.y]
            .map(|it| if self.map.projection.is_isometric { 0 } else { it.round() as i64 });
        let (mut cache, mut is_drawn) = (HashMap::<Gid, Vec<[i64; 2]>>::new(), false);
        for_each_tile(element, self.map, self.budget, |tile, gid| {
            if !is_chosen && !cache.contains_key(&gid) {
                cache.insert(gid, self.blocked_offsets(gid)?);
            }
            let offsets: &[[i64; 2]] = if is_chosen { &[[0, 0]] } else { &cache[&gid] };
            for step in offsets {
                let at = [0, 1].map(|axis| (tile[axis] + step[axis]).saturating_add(shift[axis]));
                found.mask.set(at);
                is_drawn = true;
            }
            self.budget.spend(offsets.len().saturating_sub(1))
        })?;
        let sources = if is_chosen { &mut found.whole_layers } else { &mut found.marked_tiles };
        sources.extend(is_drawn.then_some(at));
        Ok(())
    }

    /// Returns the cells that a tile blocks when it is painted at 0, 0.
    fn blocked_offsets(&self, gid: Gid) -> Result<Vec<[i64; 2]>, FileError> {
        let Some((tileset, gid)) = self.map.tilesets.find(gid) else { return Ok(Vec::new()) };
        let tile = tileset.tiles.get(&gid.number()).filter(|it| it.is_marked_as_wall());
        let Some(tile) = tile else { return Ok(Vec::new()) };
        let outlines = self.map.projection.tile_outlines(tileset, tile, gid);
        let reach = Bounds::new([-MAX_SHAPE_REACH; 2], [2 * MAX_SHAPE_REACH; 2]);
        let around =
            outlines.iter().filter_map(|it| Bounds::enclosing(&it.points)).reduce(Bounds::union);
        let bounds = around.filter(|&it| it.union(reach) == reach);
        let mut mask = WallMask::new(bounds.unwrap_or(Bounds::of_tile([0, 0])), self.budget)?;
        outlines.iter().try_for_each(|outline| mask.draw(outline, self.budget).map(drop))?;
        Ok(Some(Vec::from_iter(mask.tiles())).filter(|it| !it.is_empty()).unwrap_or(vec![[0, 0]]))
    }

    fn write_report(&self, found: &FoundWalls, walls: &Walls, report: &mut Report) {
        let named = |layers: &BTreeSet<usize>| {
            let names = Vec::from_iter(layers.iter().map(|&at| &self.map.layers[at].path));
            format!("layer{} {}", if names.len() == 1 { "" } else { "s" }, quoted(&names))
        };
        let sources = [
            (&found.whole_layers, "Each tile of the", " is a wall"),
            (&found.marked_tiles, "Tiles that their tileset marks are walls, on the", ""),
            (&found.shapes, "Shapes on the", " are walls"),
        ];
        if sources.iter().all(|(layers, ..)| layers.is_empty()) {
            let how = if *walls == Walls::Nowhere { ", as asked" } else { "" };
            report.note(format!("The map has no walls{how}."));
        }
        for (layers, before, after) in sources {
            if !layers.is_empty() {
                report.note(format!("{before} {}{after}.", named(layers)));
            }
        }
        let others =
            &(&self.layer_indices(is_tile_layer) - &found.whole_layers) - &found.marked_tiles;
        if !others.is_empty() {
            report.add_skipped(format!("The tile {}.", named(&others)));
        }
        let used = &found.whole_layers | &found.shapes;
        let named_so = self.layer_indices(|it| {
            it.is_named_as_walls() && (is_tile_layer(it) || !it.objects().is_empty())
        });
        let passed = &named_so - &used;
        if *walls != Walls::Nowhere && !passed.is_empty() {
            report.note(format!(
                "Judging by name, the {} may hold walls too. Names count only if nothing is marked as a wall; --walls adds a layer.",
                named(&passed)
            ));
        }
        if found.mask.walls.iter().all(|&is_wall| is_wall) {
            let note =
                "The map is all wall. If that is its floor, import it again with other layers.";
            report.note(note.to_owned());
        }
        if found.edge_lines > 0 {
            let lines = pluralize(found.edge_lines, "collision line");
            report.add_skipped(format!(
                "{lines} along the edges of tiles, since a wall takes a whole tile."
            ));
        }
    }
}

fn is_tile_layer(layer: &Layer<'_>) -> bool {
    matches!(layer.content, LayerContent::Tiles(_))
}

fn preview(mask: &WallMask) -> Preview {
    Preview::of(&mask.walls, mask.bounds.size().unwrap_or((1, 1)))
}
