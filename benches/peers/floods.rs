//! The distance from one tile to every other.

use adjutant::grid::{DistanceField, Grid, Tile};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::maps::Map;
use crate::race::race;
use crate::searches::{Bracket, BreadthFirst, Dense, Heap, Pathfinding, STRAIGHT, UNREACHED};

const PEERS: [&str; 4] = ["binary-heap", "bracket-pathfinding", "pathfinding", "breadth-first"];
/// A turn is one flood from each of this many tiles.
const SOURCES: usize = 6;
const ROUNDS: usize = 5;

pub fn compare(maps: &[Map]) {
    eprintln!("Nanoseconds for a tile: adjutant, {}", PEERS.join(", "));
    let seconds: Vec<[f64; 5]> = maps.iter().map(measure).collect();
    for (side, peer) in (1..).zip(PEERS) {
        let logarithms = seconds.iter().map(|seconds| (seconds[side] / seconds[0]).ln());
        let mean = (logarithms.sum::<f64>() / maps.len() as f64).exp();
        println!("distance field vs {peer}: {mean:.2}x");
    }
}

fn measure(Map { name, grid }: &Map) -> [f64; 5] {
    let (dense, sources) = (Dense::new(grid), sources(grid));
    let (mut field, mut heap, mut bracket) =
        (DistanceField::default(), Heap::default(), Bracket::new(&dense));
    let (mut pathfinding, mut breadth) = (Pathfinding::default(), BreadthFirst::default());

    let mut tiles = 0;
    for &source in &sources {
        let from = dense.index(source);
        field.flood(grid, source);
        heap.flood(&dense, from);
        bracket.flood(&dense, from);
        pathfinding.flood(&dense, from);
        breadth.flood(&dense, from);
        tiles += field.tiles_visited(grid);
        assert!(heap.costs == pathfinding.costs, "{name}: the peers differ from {source:?}");
        for (index, tile) in grid.tiles().enumerate().filter(|&(_, tile)| grid.is_open(tile)) {
            let ours = field.distance_to(grid, tile).map(|cost| cost.tiles());
            let in_tiles = |cost: f64| cost / f64::from(STRAIGHT);
            let exact = Some(heap.costs[index]).filter(|&cost| cost != UNREACHED);
            assert_eq!(ours, exact.map(|cost| in_tiles(cost.into())), "{name}: {tile:?}");
            let rounded = Some(bracket.0.map[index]).filter(|&cost| cost != f32::MAX);
            let steps = Some(breadth.steps[index]).filter(|&steps| steps != UNREACHED);
            let is_agreed = match (ours, rounded, steps) {
                (Some(ours), Some(rounded), Some(steps)) => {
                    (ours - in_tiles(rounded.into())).abs() <= ours * 1e-4
                        && (ours..=ours * 1.4143).contains(&steps.into())
                }
                others => others == (None, None, None),
            };
            assert!(is_agreed, "{name}: {tile:?} is at {ours:?}, {rounded:?} and {steps:?}");
        }
    }

    let starts = || sources.iter().map(|&source| dense.index(source));
    let seconds = race(
        ROUNDS,
        [
            &mut || sources.iter().for_each(|&source| field.flood(grid, source)),
            &mut || starts().for_each(|from| heap.flood(&dense, from)),
            &mut || starts().for_each(|from| bracket.flood(&dense, from)),
            &mut || starts().for_each(|from| pathfinding.flood(&dense, from)),
            &mut || starts().for_each(|from| breadth.flood(&dense, from)),
        ],
    );
    let columns = seconds.map(|seconds| format!("{:8.1}", seconds * 1e9 / tiles as f64));
    eprintln!("{name:>16}{}", columns.concat());
    seconds
}

/// Random open tiles, leaving out those in pockets, from which a flood would cover next to nothing.
fn sources(grid: &Grid) -> Vec<Tile> {
    let open: Vec<Tile> = grid.tiles().filter(|&tile| grid.is_open(tile)).collect();
    let (mut random, mut field) = (Pcg32::seed_from_u64(1), DistanceField::default());
    let picks = (0..100).filter_map(|_| open.get(random.next_u32() as usize % open.len().max(1)));
    let is_in_the_open = |&tile: &Tile| {
        field.flood(grid, tile);
        field.tiles_visited(grid) > open.len() / 4
    };
    let sources: Vec<Tile> = picks.copied().filter(is_in_the_open).take(SOURCES).collect();
    assert_eq!(sources.len(), SOURCES, "the map has no large region");
    sources
}
