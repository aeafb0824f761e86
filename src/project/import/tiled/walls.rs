//! Finding a map's walls, or the layers to choose from if the map does not mark them.

use std::collections::{BTreeSet, HashMap};

use super::document::{Content, Document, Layer, Object, Tile};
use super::geometry::Outline;
use super::objects::Cast;
use super::raster::{Effort, Mask, tile_at};
use super::tile_data::{Bounds, Gid, for_each_tile};
use crate::model::counted;
use crate::project::import::report::{excerpt, quoted};
use crate::project::import::{Flaw, Preview, Report, WallChoice, Walls};

const UNSAID: &str = "the map does not say which layers hold the walls";
/// How far from its cell a tile's collision shapes count.
const STAMP_REACH: i64 = 64;
const PREVIEWS: usize = 64;
const PREVIEW_SIDE: usize = 128;

pub enum Doubt {
    Flawed(Flaw),
    Unclear { why: String, choices: Vec<WallChoice> },
}

impl From<Flaw> for Doubt {
    fn from(error: Flaw) -> Self {
        Self::Flawed(error)
    }
}

pub struct WallFinder<'a> {
    pub map: &'a Document<'a>,
    pub cast: &'a Cast,
    pub effort: &'a Effort,
}

/// The walls so far, and where they came from.
struct Found {
    mask: Mask,
    /// This set and the next two hold layer indices.
    whole_layers: BTreeSet<usize>,
    marked_tiles: BTreeSet<usize>,
    shapes: BTreeSet<usize>,
    /// How many lines run only along the edges of tiles.
    edge_lines: usize,
}

impl WallFinder<'_> {
    pub fn find(&self, walls: &Walls, report: &mut Report) -> Result<Mask, Doubt> {
        let chosen: BTreeSet<usize> = match walls {
            Walls::Nowhere => BTreeSet::new(),
            Walls::Layers(names) => {
                names.iter().map(|it| self.layer_named(it)).collect::<Result<_, _>>()?
            }
            Walls::AsMarked => self.positions(|layer| {
                layer.is_marked() || (!is_tiles(layer) && layer.is_named_as_walls())
            }),
        };
        let mut found = self.blank(&chosen)?;
        for (at, layer) in self.map.layers.iter().enumerate().filter(|_| *walls != Walls::Nowhere) {
            self.draw(at, layer, chosen.contains(&at), &mut found)?;
        }
        let has_marks = [&found.whole_layers, &found.marked_tiles, &found.shapes]
            .iter()
            .any(|it| !it.is_empty());
        if *walls == Walls::AsMarked && !has_marks {
            self.go_by_names(&mut found)?;
        }
        self.describe(&found, walls, report);
        Ok(found.mask)
    }

    fn go_by_names(&self, found: &mut Found) -> Result<(), Doubt> {
        let named = self.positions(|layer| is_tiles(layer) && layer.is_named_as_walls());
        // Beside a layer named "Collision", one named "Walls" may be their art.
        let is_clear =
            named.len() == 1 || named.iter().all(|&at| self.map.layers[at].is_named_as_collision());
        for &at in named.iter().filter(|_| is_clear) {
            self.draw(at, &self.map.layers[at], true, found)?;
        }
        let is_unclear = !is_clear || named.is_empty() || found.mask.walls.iter().all(|&it| it);
        if is_unclear && self.map.layers.iter().any(is_tiles) {
            Err(self.ask(UNSAID.to_owned()))
        } else {
            Ok(())
        }
    }

    fn positions(&self, pick: impl Fn(&Layer<'_>) -> bool) -> BTreeSet<usize> {
        let layers = self.map.layers.iter().enumerate();
        layers.filter(|(_, layer)| pick(layer)).map(|(at, _)| at).collect()
    }

    fn layer_named(&self, name: &str) -> Result<usize, Doubt> {
        let folded = format!("/{}", name.trim().to_lowercase());
        let tests: [&dyn Fn(&str) -> bool; 3] = [
            &|path| path == name,
            &|path| path.strip_suffix(name).is_some_and(|it| it.ends_with('/')),
            &|path| format!("/{}", path.to_lowercase()).ends_with(&folded),
        ];
        let matches =
            tests.into_iter().map(|test| Vec::from_iter(self.positions(|layer| test(&layer.path))));
        match matches.into_iter().find(|found| !found.is_empty()).as_deref() {
            Some(&[only]) => Ok(only),
            Some(_) => Err(self.ask(format!("the map has several layers named {}", excerpt(name)))),
            None => Err(self.ask(format!("the map has no layer {}", excerpt(name)))),
        }
    }

    fn ask(&self, why: String) -> Doubt {
        let offered =
            self.positions(|layer| is_tiles(layer) || self.shapes(layer, true).next().is_some());
        let choices = offered.iter().enumerate().map(|(count, &at)| {
            let layer = &self.map.layers[at];
            let preview = (count < PREVIEWS).then(|| {
                let mut found = self.blank(&offered).ok()?;
                self.draw(at, layer, true, &mut found).ok().map(|()| preview(&found.mask))
            });
            WallChoice { layer: layer.path.clone(), preview: preview.flatten() }
        });
        Doubt::Unclear { why, choices: choices.collect() }
    }

    /// Returns the outlines of a layer's wall objects. An actor's shape is never a wall.
    fn shapes(&self, layer: &Layer<'_>, is_chosen: bool) -> impl Iterator<Item = Outline> {
        let is_wall = move |it: &&Object| self.cast.kind_of(it).is_none() && it.is_wall(is_chosen);
        let walls = layer.objects().iter().filter(is_wall);
        let outlines = walls.flat_map(|object| self.map.projection.outlines(object, layer.offset));
        // The caller that draws them reports an exhausted budget.
        outlines.take_while(|outline| self.effort.spend(outline.points.len()).is_ok())
    }

    /// An infinite map is as large as its chunks, its actors and the shapes of its walls.
    fn blank(&self, chosen: &BTreeSet<usize>) -> Result<Found, Flaw> {
        let layers = self.map.layers.iter().enumerate().filter(|_| self.map.is_infinite);
        let shapes = layers.flat_map(|(at, layer)| self.shapes(layer, chosen.contains(&at)));
        let actors = self.cast.places().filter(|_| self.map.is_infinite);
        let actors = actors.map(|it| Bounds::of_tile(tile_at(it)));
        let parts =
            shapes.filter_map(|it| Bounds::around(&it.points)).chain(actors).chain(self.map.bounds);
        let bounds = parts.reduce(Bounds::union);
        let bounds =
            bounds.ok_or_else(|| Flaw::new("the map has no tiles", "Paint some in Tiled"))?;
        let (whole_layers, marked_tiles, shapes, edge_lines) = Default::default();
        let mask = Mask::new(bounds, self.effort)?;
        Ok(Found { mask, whole_layers, marked_tiles, shapes, edge_lines })
    }

    /// Draws the whole layer if it `is_chosen`, and otherwise only what is marked in it.
    fn draw(
        &self,
        at: usize,
        layer: &Layer<'_>,
        is_chosen: bool,
        found: &mut Found,
    ) -> Result<(), Flaw> {
        if !is_chosen && layer.is_exempt() {
            return Ok(());
        }
        let Content::Tiles(element) = layer.content else {
            for outline in self.shapes(layer, is_chosen) {
                found.edge_lines += usize::from(!found.mask.draw(&outline, self.effort)?);
                found.shapes.insert(at);
            }
            return self.effort.spend(0);
        };
        if !is_chosen && !self.map.tilesets.tiles().any(Tile::is_marked) {
            return Ok(());
        }
        // On an isometric map, an offset lifts a layer to a height.
        let shift = self.map.projection.in_tiles(layer.offset);
        let shift = [shift.x, shift.y]
            .map(|it| if self.map.projection.is_isometric { 0 } else { it.round() as i64 });
        let (mut stamps, mut is_drawn) = (HashMap::<Gid, Vec<[i64; 2]>>::new(), false);
        for_each_tile(element, self.map, self.effort, |tile, gid| {
            if !is_chosen && !stamps.contains_key(&gid) {
                stamps.insert(gid, self.stamp(gid)?);
            }
            let stamp: &[[i64; 2]] = if is_chosen { &[[0, 0]] } else { &stamps[&gid] };
            for step in stamp {
                let at = [0, 1].map(|axis| (tile[axis] + step[axis]).saturating_add(shift[axis]));
                found.mask.set(at);
                is_drawn = true;
            }
            self.effort.spend(stamp.len().saturating_sub(1))
        })?;
        let sources = if is_chosen { &mut found.whole_layers } else { &mut found.marked_tiles };
        sources.extend(is_drawn.then_some(at));
        Ok(())
    }

    /// Returns the cells that a tile blocks when it is painted at 0, 0.
    fn stamp(&self, gid: Gid) -> Result<Vec<[i64; 2]>, Flaw> {
        let Some((tileset, gid)) = self.map.tilesets.find(gid) else { return Ok(Vec::new()) };
        let Some(tile) = tileset.tiles.get(&gid.number()).filter(|it| it.is_marked()) else {
            return Ok(Vec::new());
        };
        let outlines = self.map.projection.tile_outlines(tileset, tile, gid);
        let reach = Bounds::new([-STAMP_REACH; 2], [2 * STAMP_REACH; 2]);
        let around =
            outlines.iter().filter_map(|it| Bounds::around(&it.points)).reduce(Bounds::union);
        let bounds = around.filter(|&it| it.union(reach) == reach);
        let mut mask = Mask::new(bounds.unwrap_or(Bounds::of_tile([0, 0])), self.effort)?;
        outlines.iter().try_for_each(|outline| mask.draw(outline, self.effort).map(drop))?;
        Ok(Some(Vec::from_iter(mask.tiles())).filter(|it| !it.is_empty()).unwrap_or(vec![[0, 0]]))
    }

    fn describe(&self, found: &Found, walls: &Walls, report: &mut Report) {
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
            report.remark(format!("The map has no walls{how}."));
        }
        for (layers, before, after) in sources {
            if !layers.is_empty() {
                report.remark(format!("{before} {}{after}.", named(layers)));
            }
        }
        let others = &(&self.positions(is_tiles) - &found.whole_layers) - &found.marked_tiles;
        if !others.is_empty() {
            report.leave_out(format!("The tile {}.", named(&others)));
        }
        let used = &found.whole_layers | &found.shapes;
        let named_so = self
            .positions(|it| it.is_named_as_walls() && (is_tiles(it) || !it.objects().is_empty()));
        let passed = &named_so - &used;
        if *walls != Walls::Nowhere && !passed.is_empty() {
            report.remark(format!(
                "Judging by name, the {} may hold walls too. Names count only if nothing is marked as a wall; --walls adds a layer.",
                named(&passed)
            ));
        }
        if found.mask.walls.iter().all(|&is_wall| is_wall) {
            let note =
                "The map is all wall. If that is its floor, import it again with other layers.";
            report.remark(note.to_owned());
        }
        if found.edge_lines > 0 {
            let lines = counted(found.edge_lines, "collision line");
            report.leave_out(format!(
                "{lines} along the edges of tiles, since a wall takes a whole tile."
            ));
        }
    }
}

fn is_tiles(layer: &Layer<'_>) -> bool {
    matches!(layer.content, Content::Tiles(_))
}

fn preview(mask: &Mask) -> Preview {
    let (width, height) = mask.bounds.size().unwrap_or((1, 1));
    let step = width.max(height).div_ceil(PREVIEW_SIDE);
    let size = [width.div_ceil(step), height.div_ceil(step)];
    let mut walls = vec![false; size[0] * size[1]];
    for (at, _) in mask.walls.iter().enumerate().filter(|(_, is_wall)| **is_wall) {
        walls[at / width / step * size[0] + at % width / step] = true;
    }
    Preview { size, walls }
}
