//! Bodies: what ten times as many cost, what their routes cost, and how another crate does.

use adjutant::grid::{DistanceField, Grid, Tile};
use adjutant::{ActorId, Body, Goal, Location, MovePhase, Navigator};
use adjutant_core::model::Extent;
use adjutant_nav::crowd::{Aim, Crowd, Request};
use adjutant_nav::{Terrain, center_of};

use crate::maps::Map;
use crate::orca::Orca;
use crate::race::{race, take_turns};

pub const RADIUS: f64 = 0.4;
pub const SPEED: f64 = 3.0;
pub const TICK_SECONDS: f64 = 1.0 / 30.0;
const TICKS_PER_TURN: usize = 30;
/// The side of the square in which two groups of 25 swap sides.
const ARENA: i32 = 20;
const CROSSING_SECONDS: usize = 10;
const MARCHERS: usize = 1_000;
const MARCH_SECONDS: usize = 60;

/// Where a body starts, and where it is sent.
pub type Errand = (Location, Location);

struct Walkers {
    terrain: Terrain,
    crowd: Crowd,
    bodies: Vec<Body>,
    /// A goal is taken once it is reached.
    goals: Vec<Option<Location>>,
    ticks: u64,
}

impl Walkers {
    fn new(grid: &Grid, errands: &[Errand]) -> Self {
        let body = |(&(from, _), id): (&Errand, u64)| Body::new(ActorId(id), from, RADIUS, SPEED);
        Self {
            terrain: Navigator::on_grid(grid).terrain().clone(),
            crowd: Crowd::default(),
            bodies: errands.iter().zip(0..).map(body).collect(),
            goals: errands.iter().map(|&(_, to)| Some(to)).collect(),
            ticks: 0,
        }
    }

    fn tick(&mut self) {
        for (&Body { actor, at, radius, .. }, goal) in self.bodies.iter().zip(&mut self.goals) {
            goal.take_if(|&mut to| {
                let aim = Aim::Reach { goal: Goal::Location(to), within: 0.0 };
                let request = Request { actor, at, radius, aim, target: Extent::point(to) };
                self.crowd.pursue(&mut self.terrain, request) == Some(Ok(()))
            });
        }
        self.ticks += 1;
        self.crowd
            .advance(&mut self.terrain, &MovePhase::new(&self.bodies, TICK_SECONDS, self.ticks));
        for body in &mut self.bodies {
            body.at = self.crowd.position(body.actor).unwrap_or(body.at);
        }
    }

    fn places(&self) -> Vec<Location> {
        self.bodies.iter().map(|body| body.at).collect()
    }
}

pub fn compare(maps: &[Map]) {
    compare_crossings();
    let mut ratios: Vec<[f64; 2]> = maps.iter().filter_map(measure_march).collect();
    for (measure, what) in ["time to plan", "tiles searched in a minute"].into_iter().enumerate() {
        ratios.sort_by(|a, b| a[measure].total_cmp(&b[measure]));
        let [median, worst] = [ratios.len() / 2, ratios.len() - 1].map(|it| ratios[it][measure]);
        println!(
            "1,000 bodies to one place vs one flood, {what}: {median:.2}x, at worst {worst:.2}x"
        );
    }
}

/// Returns an open map with as many arenas as `count` bodies need, and their errands.
fn crossings(count: i32) -> (Grid, Vec<Errand>) {
    let across = (count / 50).isqrt() + 1;
    let errand = |member: i32| {
        let (arena, side, rank) = (member / 50, member / 25 % 2, member % 25);
        let (left, top) = (arena % across * ARENA, arena / across * ARENA);
        let place =
            |side: i32| center_of(Tile::new(left + 1 + 13 * side + rank / 5, top + 7 + rank % 5));
        (place(side), place(1 - side))
    };
    let side = (across * ARENA) as u16;
    (Grid::new(side, side, |_| true), (0..count).map(errand).collect())
}

fn compare_crossings() {
    let [(few_grid, few_errands), (grid, errands)] = [1_000, 10_000].map(crossings);
    let (mut few, mut many) =
        (Walkers::new(&few_grid, &few_errands), Walkers::new(&grid, &errands));
    let mut orca = Orca::new(&errands);
    let (mut seconds, mut nearest) = ([0.0; 3], [f64::MAX; 2]);
    for _ in 0..CROSSING_SECONDS {
        let turns = take_turns(
            1,
            [
                &mut || (0..TICKS_PER_TURN).for_each(|_| few.tick()),
                &mut || (0..TICKS_PER_TURN).for_each(|_| many.tick()),
                &mut || (0..TICKS_PER_TURN).for_each(|_| orca.tick()),
            ],
        );
        seconds = std::array::from_fn(|side| seconds[side] + turns[side][0]);
        nearest =
            [nearest[0].min(least_gap(&many.places())), nearest[1].min(least_gap(&orca.places()))];
    }
    println!("10,000 bodies vs 1,000: {:.1}x", seconds[1] / seconds[0]);
    println!("bodies vs dodgy_2d: {:.2}x", seconds[2] / seconds[1]);
    for (side, (name, places)) in
        [("adjutant", many.places()), ("dodgy_2d", orca.places())].into_iter().enumerate()
    {
        let arrived =
            places.iter().zip(&errands).filter(|(at, (_, to))| at.distance(*to) < 1.0).count();
        let (tick, gap) =
            (seconds[side + 1] * 1e3 / (CROSSING_SECONDS * TICKS_PER_TURN) as f64, nearest[side]);
        println!(
            "    {name}: {tick:.1} ms a tick, {arrived} within a tile of their goal, nearest pair at {gap:.2} of its radii"
        );
    }
}

/// Returns the least distance between two bodies of one arena, as a share of their radii.
fn least_gap(places: &[Location]) -> f64 {
    let pairs = places.chunks(50).flat_map(|arena| {
        (0..arena.len()).flat_map(move |a| (0..a).map(move |b| arena[a].distance(arena[b])))
    });
    pairs.fold(f64::MAX, f64::min) / (2.0 * RADIUS)
}

/// Sends a crowd from one end of a map to the other. Returns the time of its first tick beyond
/// that of its second, and the tiles that it searches, both as multiples of a flood's.
fn measure_march(Map { name, grid }: &Map) -> Option<[f64; 2]> {
    let mut field = DistanceField::default();
    let mut by_distance = |from: Tile| {
        field.flood(grid, from);
        let open = grid.tiles().filter(|&tile| grid.is_open(tile));
        let mut tiles: Vec<_> =
            open.filter_map(|it| Some((field.distance_to(grid, it)?, it))).collect();
        tiles.sort_unstable();
        tiles.into_iter().map(|(_, tile)| tile).collect::<Vec<Tile>>()
    };
    let open: Vec<Tile> = grid.tiles().filter(|&tile| grid.is_open(tile)).collect();
    let camp = *by_distance(open[open.len() / 2]).last()?;
    let tiles = Some(by_distance(camp)).filter(|tiles| tiles.len() >= 50 * MARCHERS)?;
    let goal = *tiles.last()?;
    let errands: Vec<Errand> =
        tiles[..MARCHERS].iter().map(|&it| (center_of(it), center_of(goal))).collect();

    // The tables that a map needs once are built first, and so is the memory of a field.
    let mut ready = Walkers::new(grid, &errands);
    let goals = std::mem::replace(&mut ready.goals, vec![None; MARCHERS]);
    ready.tick();
    let mut ticks: [Vec<f64>; 2] = Default::default();
    for round in 0..7 {
        // Each round has another goal, so that no field is used again.
        let goal = tiles.iter().rev().nth(round).copied().map(center_of);
        ready.goals.fill(goal);
        let [turns] = take_turns(2, [&mut || ready.tick()]);
        ticks.iter_mut().zip(turns).for_each(|(all, turn)| all.push(turn));
    }
    let [first, second] = ticks.map(|all| all[4..].iter().sum::<f64>() / 3.0);
    let [flood] = race(5, [&mut || field.flood(grid, goal)]);

    let mut march = Walkers { goals, ..Walkers::new(grid, &errands) };
    (0..MARCH_SECONDS * TICKS_PER_TURN).for_each(|_| march.tick());
    let ratios = [(first - second) / flood, march.crowd.search_work() as f64 / tiles.len() as f64];
    eprintln!(
        "{name}: a flood takes {:.2} ms, and a tick {:.2} ms; {ratios:.2?}",
        flood * 1e3,
        second * 1e3
    );
    Some(ratios)
}
