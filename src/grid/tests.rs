use std::path::PathBuf;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::*;

fn grid(rows: &[&str]) -> Grid {
    Grid::new(rows[0].len() as u16, rows.len() as u16, |tile| {
        b".GS".contains(&rows[tile.y as usize].as_bytes()[tile.x as usize])
    })
}

fn flooded(grid: &Grid, from: Tile, to: Tile) -> Option<Cost> {
    let mut field = DistanceField::default();
    field.flood(grid, from);
    field.distance_to(grid, to)
}

#[test]
fn a_diagonal_needs_both_sides_open() {
    let (from, to) = (Tile::new(0, 0), Tile::new(1, 1));
    assert_eq!(flooded(&grid(&["..", ".."]), from, to), Some(Cost::DIAGONAL));
    assert_eq!(flooded(&grid(&[".#", ".."]), from, to).map(Cost::tiles), Some(2.0));
    assert_eq!(flooded(&grid(&[".#", "#."]), from, to), None);
}

#[test]
fn a_blocked_tile_is_as_far_as_its_nearest_open_neighbor() {
    let distance = flooded(&grid(&["...#."]), Tile::new(0, 0), Tile::new(3, 0));
    assert_eq!(distance.map(Cost::tiles), Some(2.0));
}

#[test]
fn floods_routes_and_regions_agree_as_walls_come_and_go() {
    let mut random = Pcg32::seed_from_u64(7);
    let mut tile = || Tile::new((random.next_u32() % 12) as i32, (random.next_u32() % 9) as i32);
    let mut grid = Grid::new(12, 9, |_| true);
    let (mut router, mut route) = (Router::default(), Vec::new());
    let mut unreachable = 0;
    for _ in 0..600 {
        let flipped = tile();
        grid.set_open(flipped, !grid.is_open(flipped));
        assert_eq!(grid, Grid::new(12, 9, |tile| grid.is_open(tile)));

        let (from, to) = (tile(), tile());
        if grid.is_open(to) {
            let found = router.find(&grid, from, &[to], &mut route);
            assert_eq!(found, flooded(&grid, from, to));
            assert_eq!(found.is_some(), Regions::new(&grid).connects(&grid, from, to));
            unreachable += usize::from(found.is_none());
        }
    }
    assert!(unreachable > 10, "the walls never cut the map");
}

#[test]
#[ignore = "needs the folder that ADJUTANT_CORPUS names"]
fn path_lengths_match_the_moving_ai_benchmarks() {
    let corpus = std::env::var_os("ADJUTANT_CORPUS").expect("ADJUTANT_CORPUS is set");
    let mut maps = 0;
    for entry in PathBuf::from(corpus).join("movingai").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "map") {
            continue;
        }
        maps += 1;
        let text = std::fs::read_to_string(&path).unwrap();
        let grid = grid(&text.lines().skip(4).filter(|row| !row.is_empty()).collect::<Vec<_>>());
        let cases = std::fs::read_to_string(path.with_extension("map.scen")).unwrap();
        let cases: Vec<&str> = cases.lines().skip(1).filter(|row| !row.is_empty()).collect();
        for case in cases.iter().step_by(cases.len() / 100) {
            let fields: Vec<f64> = case.split_whitespace().skip(4).flat_map(str::parse).collect();
            let tile = |at: usize| Tile::new(fields[at] as i32, fields[at + 1] as i32);
            let length = flooded(&grid, tile(0), tile(2)).unwrap().tiles();
            assert!((length - fields[4]).abs() < 0.01, "{path:?}: {case} gave {length}");
        }
    }
    assert!(maps > 0);
}
