use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::path::PathBuf;

use proptest::array::uniform;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;

use super::regions::Region;
use super::*;

fn grid(rows: &[&str]) -> Grid {
    Grid::new(rows[0].len() as u16, rows.len() as u16, |tile| {
        b".GS".contains(&rows[tile.y as usize].as_bytes()[tile.x as usize])
    })
}

fn flood_distance(grid: &Grid, from: Tile, to: Tile) -> Option<Cost> {
    let mut field = DistanceField::default();
    field.flood(grid, from);
    field.distance_to(grid, to)
}

#[test]
fn a_diagonal_needs_both_sides_open() {
    let (from, to) = (Tile::new(0, 0), Tile::new(1, 1));
    assert_eq!(flood_distance(&grid(&["..", ".."]), from, to), Some(Cost::DIAGONAL));
    assert_eq!(flood_distance(&grid(&[".#", ".."]), from, to).map(Cost::tiles), Some(2.0));
    assert_eq!(flood_distance(&grid(&[".#", "#."]), from, to), None);
}

#[test]
fn a_blocked_tile_is_as_far_as_its_nearest_open_neighbor() {
    let distance = flood_distance(&grid(&["...#."]), Tile::new(0, 0), Tile::new(3, 0));
    assert_eq!(distance.map(Cost::tiles), Some(2.0));
}

fn tile(width: u16, height: u16) -> impl Strategy<Value = Tile> + Clone {
    (0..i32::from(width), 0..i32::from(height)).prop_map(|(x, y)| Tile::new(x, y))
}

/// Generates a grid on which each tile is blocked with the probability `walls`.
fn walled_grid(width: u16, height: u16, walls: f64) -> impl Strategy<Value = Grid> {
    vec(prop::bool::weighted(walls), usize::from(width * height)).prop_map(move |blocked| {
        Grid::new(width, height, |tile| !blocked[(tile.y * i32::from(width) + tile.x) as usize])
    })
}

#[test]
fn floods_routes_and_regions_agree_as_walls_come_and_go() {
    let mut unreachable = 0;
    property::check(1, property::list(uniform(tile(12, 9)), 600), |steps| {
        let mut grid = Grid::new(12, 9, |_| true);
        let (mut router, mut route) = (Router::default(), Vec::new());
        for [flipped, from, to] in steps {
            grid.set_open(flipped, !grid.is_open(flipped));
            assert_eq!(grid, Grid::new(12, 9, |tile| grid.is_open(tile)));

            if grid.is_open(to) {
                let found = router.find(&grid, from, &[to], &mut route);
                assert_eq!(found, flood_distance(&grid, from, to));
                assert_eq!(found.is_some(), Regions::new(&grid).connects(&grid, from, to));
                unreachable += usize::from(found.is_none());
            }
        }
    });
    assert!(unreachable > 10, "the walls never cut the map");
}

/// Calls `check` after each of many changes to random maps, with `N` random tiles.
fn for_each_random_map<const N: usize>(mut check: impl FnMut(&Grid, &Regions, [Tile; N])) {
    let maps = (1..=14u16, 1..=10u16).prop_flat_map(|(width, height)| {
        let tile = tile(width, height);
        let change = (tile.clone(), prop::bool::weighted(2.0 / 3.0), uniform(tile));
        let costs = vec(select(&[1, 1, 2, 9]), usize::from(width * height));
        (property::list(change, 60), walled_grid(width, height, 0.25), costs)
    });
    property::check(8, maps, |(changes, mut grid, costs)| {
        grid.tiles().zip(costs).for_each(|(tile, cost)| grid.set_cost(tile, cost));
        let mut regions = Regions::new(&grid);
        for (changed, is_open, tiles) in changes {
            grid.set_open(changed, is_open);
            regions.update(&grid, changed);
            check(&grid, &regions, tiles);
        }
    });
}

/// The textbook search, which shares nothing with the grid but what is open and what it costs.
fn dijkstra(grid: &Grid, from: Tile) -> BTreeMap<Tile, Cost> {
    let (mut costs, mut frontier) = (BTreeMap::new(), BinaryHeap::from([(Reverse(0), from)]));
    while let Some((Reverse(cost), at)) = frontier.pop() {
        if costs.contains_key(&at) {
            continue;
        }
        costs.insert(at, Cost(cost));
        for to in at.neighbors().filter(|&to| grid.is_open(to)) {
            let is_straight = at.x == to.x || at.y == to.y;
            let corners = [Tile::new(at.x, to.y), Tile::new(to.x, at.y)];
            if is_straight || corners.iter().all(|&corner| grid.is_open(corner)) {
                let plain = if is_straight { 2378 } else { 3363 };
                let step = plain * u64::from(grid.cost(at) + grid.cost(to)) / 2;
                frontier.push((Reverse(cost + step), to));
            }
        }
    }
    costs
}

#[test]
fn a_flood_on_demand_a_full_one_and_a_route_equal_a_plain_search() {
    let (mut lazy, mut full, mut router) =
        (DistanceField::default(), DistanceField::default(), Router::default());
    let (mut stopped_early, mut past_limit, mut unreachable) = (0, 0, 0);
    for_each_random_map(|grid, _, [from, targets @ ..]: [Tile; 5]| {
        let costs = dijkstra(grid, from);
        full.flood(grid, from);
        lazy.start(grid, [from]);
        for (to, limit) in targets.into_iter().zip([3.0, f64::INFINITY, 0.0, 12.5]) {
            let exact = grid.approaches(to).filter_map(|near| costs.get(&near).copied()).min();
            let goals: Vec<Tile> = grid.approaches(to).collect();
            assert_eq!(full.distance_to(grid, to), exact);
            assert_eq!(router.find(grid, from, &goals, &mut Vec::new()), exact);
            let found = lazy.reach(grid, to, limit);
            assert_eq!(found, exact.filter(|cost| cost.tiles() <= limit));
            stopped_early += usize::from(found.is_some() && lazy.tiles_visited(grid) < costs.len());
            past_limit += usize::from(found != exact);
            unreachable += usize::from(exact.is_none());
        }
    });
    assert!(stopped_early > 20 && past_limit > 20 && unreachable > 20);
}

#[test]
fn a_flood_stays_exact_along_a_path_too_long_for_its_marks() {
    // These grids are too large to shrink or to print.
    property::check(1, Just(()).prop_perturb(|(), rng| rng), |mut rng| {
        let mut field = DistanceField::default();
        for (length, max_cost) in [(7_500, 1), (4_500, 9), (30, 1)] {
            let mut grid = Grid::new(length, 3, |tile| tile.y == 1 || rng.random_bool(0.75));
            grid.tiles().for_each(|tile| grid.set_cost(tile, rng.random_range(1..=max_cost)));
            let (from, costs) = (Tile::new(0, 1), dijkstra(&grid, Tile::new(0, 1)));
            field.flood(&grid, from);
            for tile in grid.tiles().filter(|&tile| grid.is_open(tile)) {
                assert_eq!(field.distance_to(&grid, tile), costs.get(&tile).copied(), "{tile:?}");
            }
            assert_eq!(field.tiles_visited(&grid), costs.len());
        }
    });
}

#[test]
fn passing_over_steps_on_plain_ground_changes_no_distance_and_no_count() {
    let mut field = DistanceField::default();
    let shapes = (1..=24u16, 1..=24u16, 0..5u8, select(&[0, 5, 10, 15]));
    let maps = shapes.prop_flat_map(|(width, height, walls, repaints)| {
        let tile = tile(width, height);
        let repaint = (tile.clone(), select(&[2, 2, 2, 3, 9, 9]), tile.clone());
        let grid = walled_grid(width, height, f64::from(walls) * 0.08);
        (property::list(repaint, repaints), btree_set(tile, 1..=2), grid)
    });
    property::check(120, maps, |(repaints, sources, mut grid)| {
        for (costly, cost, plain) in repaints {
            grid.set_cost(costly, cost);
            grid.set_cost(plain, 1);
        }
        let mut costs = BTreeMap::new();
        for (tile, cost) in sources.iter().flat_map(|&source| dijkstra(&grid, source)) {
            costs.entry(tile).and_modify(|least| *least = cost.min(*least)).or_insert(cost);
        }

        field.start(&grid, sources.iter().copied());
        let (mut visited, nowhere) = (sources, Tile::new(-5, -5));
        let mut nearest_first = Vec::from_iter(costs);
        nearest_first.sort_by_key(|&(_, cost)| cost);
        let depth = |(_, cost): &(Tile, Cost)| cost.tiles().floor();
        for ring in nearest_first.chunk_by(|a, b| depth(a) == depth(b)) {
            field.reach(&grid, nowhere, depth(&ring[0]));
            assert_eq!(field.tiles_visited(&grid), visited.len());
            for &(tile, cost) in ring {
                assert!(!grid.is_open(tile) || field.distance_to(&grid, tile) == Some(cost));
                visited.extend(grid.steps_from(tile));
            }
        }
    });
}

fn tiles_by_region(grid: &Grid, regions: &Regions) -> BTreeSet<BTreeSet<Tile>> {
    let mut parts: BTreeMap<Region, BTreeSet<Tile>> = BTreeMap::new();
    for (region, tile) in
        grid.tiles().filter_map(|tile| Some((regions.region_at(grid, tile)?, tile)))
    {
        parts.entry(region).or_default().insert(tile);
    }
    parts.into_values().collect()
}

pub fn assert_labels_are_fresh(grid: &Grid, regions: &Regions) {
    assert_eq!(tiles_by_region(grid, regions), tiles_by_region(grid, &Regions::new(grid)));
}

#[test]
fn updated_regions_equal_a_fresh_labelling() {
    let mut counts = Vec::new();
    for_each_random_map(|grid, regions, []| {
        assert_labels_are_fresh(grid, regions);
        counts.push(tiles_by_region(grid, regions).len());
    });
    assert!(counts.windows(2).filter(|pair| pair[0] < pair[1]).count() > 10, "too few splits");
    assert!(counts.windows(2).filter(|pair| pair[0] > pair[1]).count() > 10, "too few joins");
}

#[test]
fn pockets_are_all_that_a_wall_parts_but_the_largest() {
    let mut pocket_counts = BTreeSet::new();
    for_each_random_map(|grid, _, [wall]| {
        let mut walled = grid.clone();
        walled.set_open(wall, false);
        let mut around = tiles_by_region(&walled, &Regions::new(&walled));
        around.retain(|part| wall.sides().any(|side| part.contains(&side)));
        let largest = around.iter().map(BTreeSet::len).max();
        let found = pockets(grid, wall);
        pocket_counts.insert(found.len());
        for pocket in found {
            assert!(around.remove(&pocket.into_iter().collect()), "a pocket is no whole part");
        }
        assert_eq!(Vec::from_iter(around.iter().map(BTreeSet::len)), Vec::from_iter(largest));
    });
    assert!(pocket_counts.is_superset(&[0, 1, 2].into()), "{pocket_counts:?}");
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
            let length = flood_distance(&grid, tile(0), tile(2)).unwrap().tiles();
            assert!((length - fields[4]).abs() < 0.01, "{path:?}: {case} gave {length}");
        }
    }
    assert!(maps > 0);
}

#[test]
fn a_wall_of_several_tiles_cuts_off_what_none_of_them_would_alone() {
    let grid = grid(&["#..#", "#..#", "....", "....", "...."]);
    let doorway = Area::from_corners(Tile::new(1, 1), Tile::new(2, 1));
    let shut_in = BTreeSet::from([Tile::new(1, 0), Tile::new(2, 0)]);
    assert_eq!(super::pockets::pockets_of_area(&grid, doorway), shut_in);
}
