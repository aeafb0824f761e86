//! The geometry of a round body among square tiles.

use crate::terrain::Passage;
use crate::vec2::{Vec2, ceil, floor};
use crate::{Area, Grid, Terrain, Tile};

const HALF_TILE: Vec2 = Vec2(0.5, 0.5);
/// A body may overlap a wall by this much, so that one as wide as a gap passes it with ease.
const WALL_SLACK: f64 = 0.05;
/// Not even a squeezing body brings its center nearer to a wall than this.
const MIN_CLEARANCE: f64 = 0.03;
/// Two bodies that squeeze past each other keep this share of their radii apart.
const SQUEEZED_SHARE: f64 = 0.94;
/// How far a body that is inside a wall looks for a way out, in tiles.
const MAX_ESCAPE_TILES: i32 = 64;
const EPSILON: f64 = 1e-6;

/// The map as a body of one radius meets it.
#[derive(Clone, Copy)]
pub struct Walls<'a> {
    pub terrain: &'a Terrain,
    /// The tiles that a center can be in.
    pub floor: &'a Passage,
    pub passage: &'a Passage,
    pub radius: f64,
    /// How far the body's center keeps from walls.
    pub clearance: f64,
}

impl<'a> Walls<'a> {
    /// The terrain must have prepared its passages for size 1 and for this radius.
    pub fn new(terrain: &'a Terrain, radius: f64) -> Option<Self> {
        let (floor, passage) = (terrain.passage(1)?, terrain.passage(Passage::size_for(radius))?);
        let clearance = radius.min(f64::from(passage.size()) / 2.0 - WALL_SLACK);
        Some(Self { terrain, floor, passage, radius, clearance })
    }

    pub fn grid(&self) -> &'a Grid {
        self.floor.grid()
    }

    pub fn is_open(&self, at: Vec2) -> bool {
        self.grid().is_open(at.tile())
    }

    /// Returns the clearance at which two such bodies pass in the narrowest corridor that fits one.
    pub fn squeezed_clearance(&self) -> f64 {
        let lane = f64::from(self.passage.size()) / 2.0 - SQUEEZED_SHARE * self.radius;
        lane.max(MIN_CLEARANCE).min(self.clearance)
    }

    /// Returns whether the body can go straight without touching a wall.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.is_sweep_clear(from, to, self.clearance)
    }

    /// Returns whether the body can go straight, if it slides along the corners that it grazes.
    pub fn is_passable(&self, from: Vec2, to: Vec2) -> bool {
        // It must be too wide for the next smaller gap, and must not aim right at a corner.
        let least = f64::from(self.passage.size() - 1) / 2.0 + 0.01;
        self.is_sweep_clear(from, to, least.max(0.35 * self.clearance))
    }

    /// Returns whether a line keeps its distance from each wall. Where an end is already nearer
    /// to one, the line only must not come nearer still.
    pub fn is_sweep_clear(&self, from: Vec2, to: Vec2, clearance: f64) -> bool {
        let is_steep = (to.1 - from.1).abs() > (to.0 - from.0).abs();
        let turned = |it: Vec2| if is_steep { Vec2(it.1, it.0) } else { it };
        let (a, b, margin) = (turned(from), turned(to), clearance + 0.5);
        let slope = if a.0 == b.0 { 0.0 } else { (b.1 - a.1) / (b.0 - a.0) };
        let (low, high) = (a.0.min(b.0), a.0.max(b.0));
        let (first, last) = (ceil(low - margin), floor(high + margin));
        let is_column_clear = |column: i32| {
            let height = |x: f64| a.1 + (x.max(low).min(high) - a.0) * slope;
            let ends = [-margin, margin].map(|side| height(f64::from(column) + side));
            let top = ceil(ends[0].min(ends[1]) - margin);
            let bottom = floor(ends[0].max(ends[1]) + margin);
            (top..=bottom).all(|row| {
                let tile = if is_steep { Tile::new(row, column) } else { Tile::new(column, row) };
                self.grid().is_open(tile) || keeps_off(from, to, tile, clearance)
            })
        };
        // What is in the way is usually near the start.
        if a.0 <= b.0 {
            (first..=last).all(is_column_clear)
        } else {
            (first..=last).rev().all(is_column_clear)
        }
    }

    /// Returns the length of a line, with each stretch counted as often as its tile costs.
    pub fn line_cost(&self, from: Vec2, to: Vec2) -> f64 {
        const SAMPLES_PER_TILE: f64 = 4.0;
        let (grid, length) = (self.grid(), from.distance(to));
        if !grid.has_costs() {
            return length;
        }
        let longest = f64::from(grid.width()) + f64::from(grid.height());
        let samples = (length.min(longest) * SAMPLES_PER_TILE).ceil().max(1.0);
        let at = |sample: u32| from + (to - from) * ((f64::from(sample) + 0.5) / samples);
        let total: u32 = (0..samples as u32).map(|it| u32::from(grid.cost(at(it).tile()))).sum();
        length * (f64::from(total) / samples)
    }

    /// Calls `each` with the outward normal and the distance of every wall within `reach`.
    pub fn for_each_near(&self, at: Vec2, reach: f64, mut each: impl FnMut(Vec2, f64)) {
        let (grid, own, corner) = (self.grid(), at.tile(), Vec2(reach, reach));
        if reach <= 1.0 && grid.is_open_around(own) {
            return;
        }
        for tile in Area::from_corners((at - corner).tile(), (at + corner).tile()).tiles() {
            if grid.is_open(tile) {
                continue;
            }
            // A tile behind another adds nothing, and its corner would snag a sliding body.
            let (dx, dy) = (own.x.cmp(&tile.x) as i32, own.y.cmp(&tile.y) as i32);
            let is_hidden = (dx != 0 && !grid.is_open(tile.offset(dx, 0)))
                || (dy != 0 && !grid.is_open(tile.offset(0, dy)));
            let away = at - nearest_point(tile, at);
            let distance = away.length();
            if !is_hidden && distance < reach {
                let normal = if distance > 0.0 { away } else { Vec2(dx.into(), dy.into()) };
                each(normal.unit(), distance);
            }
        }
    }

    /// Returns the place near an open one at which the body touches no wall, if there is one.
    pub fn fit(&self, wanted: Vec2) -> Option<Vec2> {
        let mut at = wanted;
        for _ in 0..4 {
            let mut deepest = (Vec2::ZERO, self.clearance - EPSILON);
            self.for_each_near(at, self.clearance, |normal, distance| {
                if distance < deepest.1 {
                    deepest = (normal, distance);
                }
            });
            if deepest.0 == Vec2::ZERO {
                return self.is_open(at).then_some(at);
            }
            at += deepest.0 * (self.clearance - deepest.1);
        }
        None
    }

    /// Returns the nearest open node that a straight line leads to.
    pub fn node_near(&self, at: Vec2) -> Option<Tile> {
        let (passage, own) = (self.passage, self.passage.node_at(at));
        if passage.grid().is_open(own) {
            return Some(own);
        }
        let is_usable = |node: &Tile| {
            passage.grid().is_open(*node) && self.is_sweep_clear(at, passage.center(*node), 0.01)
        };
        let distance = |node: &Tile| at.distance(passage.center(*node));
        (1..=i32::from(passage.size() / 2 + 1)).find_map(|radius| {
            own.ring(radius).filter(is_usable).min_by(|a, b| distance(a).total_cmp(&distance(b)))
        })
    }

    /// Returns where a body whose center is in a wall gets out soonest.
    pub fn way_out(&self, at: Vec2) -> Option<Vec2> {
        let distance = |tile: &Tile| at.distance((*tile).into());
        let exit = (1..=MAX_ESCAPE_TILES).find_map(|radius| {
            let open = at.tile().ring(radius).filter(|&tile| self.grid().is_open(tile));
            open.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        });
        exit.map(Vec2::from)
    }

    /// Returns whether a place is in a gap that is less than `width` wide.
    pub fn is_narrower(&self, at: Vec2, heading: Vec2, width: f64) -> bool {
        if width <= 2.2 && self.grid().is_open_around(at.tile()) {
            return false;
        }
        // The long diagonals find the bend of a corridor, where both axes are open.
        let axes = [Vec2(1.0, 0.0), Vec2(0.0, 1.0), Vec2(1.0, 1.0), Vec2(1.0, -1.0), heading];
        axes.into_iter().any(|along| self.is_narrower_across(at, along, width))
    }

    fn is_narrower_across(&self, at: Vec2, heading: Vec2, width: f64) -> bool {
        const STEP: f64 = 0.25;
        let room = |side: Vec2| {
            let distances = (1..=(width / STEP) as u32).map(|count| f64::from(count) * STEP);
            distances.into_iter().find(|&distance| !self.is_open(at + side * distance))
        };
        let sides = room(heading.right()).and_then(|it| Some(it + room(heading.right() * -1.0)?));
        sides.is_some_and(|total| total - STEP < width)
    }
}

fn nearest_point(tile: Tile, to: Vec2) -> Vec2 {
    to.clamp(Vec2::from(tile) - HALF_TILE, Vec2::from(tile) + HALF_TILE)
}

/// Returns whether a line stays `clearance` from a tile, or else as far as its nearer end is.
fn keeps_off(from: Vec2, to: Vec2, tile: Tile, clearance: f64) -> bool {
    let at_ends = [from, to].map(|end| end.distance(nearest_point(tile, end)));
    let least = clearance.min(at_ends[0]).min(at_ends[1]) - EPSILON;
    if least <= 0.0 {
        return true;
    }
    let (center, line) = (Vec2::from(tile), to - from);
    let overlaps_box = (from.0.min(to.0) <= center.0 + 0.5 && from.0.max(to.0) >= center.0 - 0.5)
        && (from.1.min(to.1) <= center.1 + 0.5 && from.1.max(to.1) >= center.1 - 0.5);
    let crosses =
        overlaps_box && line.cross(center - from).abs() <= 0.5 * (line.0.abs() + line.1.abs());
    let corners = [HALF_TILE, HALF_TILE.right(), HALF_TILE * -1.0, HALF_TILE.right() * -1.0];
    !crosses && corners.iter().all(|&it| (center + it).distance_to_segment(from, to) >= least)
}
