//! Finding the areas that a wall cuts off from the rest of the map.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::{Area, Grid, Tile};

/// Returns the areas that a wall on `tile` cuts off, whether or not it is built yet. The largest
/// area counts as the outside, and is not listed.
///
/// Nothing is searched unless the wall separates its own neighbors, and then only as far as the
/// smaller parts reach.
#[doc(hidden)]
pub fn pockets(grid: &Grid, tile: Tile) -> Vec<Vec<Tile>> {
    let mut parts: Vec<Part> = separate_sides(grid, tile).map(Part::new).collect();
    let mut pockets = Vec::new();
    if parts.len() < 2 {
        return pockets;
    }
    let mut owners: FxHashMap<Tile, usize> =
        parts.iter().enumerate().map(|(owner, part)| (part.tiles[0], owner)).collect();
    let mut growing: Vec<usize> = (0..parts.len()).collect();

    // The smallest part grows, so the one that is left at the end is the largest.
    while let [_, _, ..] = growing[..]
        && let Some(&own) = growing.iter().min_by_key(|&&owner| parts[owner].tiles.len())
    {
        let Some(from) = parts[own].frontier.pop_front() else {
            growing.retain(|&other| other != own);
            pockets.push(std::mem::take(&mut parts[own].tiles));
            continue;
        };
        for next in from.sides().filter(|&next| next != tile && grid.is_open(next)) {
            match owners.entry(next) {
                Entry::Vacant(unowned) => {
                    unowned.insert(own);
                    parts[own].tiles.push(next);
                    parts[own].frontier.push_back(next);
                }
                Entry::Occupied(owned) if *owned.get() == own => {}
                Entry::Occupied(owned) => {
                    let met = *owned.get();
                    let Part { tiles, frontier } = std::mem::take(&mut parts[met]);
                    owners.extend(tiles.iter().map(|&tile| (tile, own)));
                    parts[own].tiles.extend(tiles);
                    parts[own].frontier.extend(frontier);
                    growing.retain(|&other| other != met);
                }
            }
        }
    }
    pockets
}

/// Returns all the tiles that a wall on every tile of an area would cut off.
pub fn pockets_of_area(grid: &Grid, area: Area) -> BTreeSet<Tile> {
    // Each tile is judged with those before it walled, which a single tile needs no copy for.
    let (mut grid, mut cut_off) = (Cow::Borrowed(grid), BTreeSet::new());
    for (count, tile) in (1..).zip(area.tiles()) {
        if grid.is_open(tile) {
            cut_off.extend(pockets(&grid, tile).into_iter().flatten());
        }
        if count < area.tile_count() {
            grid.to_mut().set_open(tile, false);
        }
    }
    cut_off.retain(|&tile| !area.contains(tile));
    cut_off
}

#[derive(Default)]
struct Part {
    tiles: Vec<Tile>,
    frontier: VecDeque<Tile>,
}

impl Part {
    fn new(start: Tile) -> Self {
        Self { tiles: vec![start], frontier: [start].into() }
    }
}

/// Returns one open side of `tile` from each group that the surrounding tiles connect.
fn separate_sides(grid: &Grid, tile: Tile) -> impl Iterator<Item = Tile> {
    /// The neighbors in clockwise order, with the orthogonal ones at even indices.
    const RING: [(i32, i32); 8] =
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
    let ring = RING.map(|(dx, dy)| tile.offset(dx, dy));
    let is_open = move |place: usize| grid.is_open(ring[place % ring.len()]);
    let ends_a_run =
        move |&side: &usize| is_open(side) && !(is_open(side + 1) && is_open(side + 2));
    (0..ring.len()).step_by(2).filter(ends_a_run).map(move |side| ring[side])
}
