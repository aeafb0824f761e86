//! The maps to flood: the Moving AI benchmarks, or made-up ones of the same kinds.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use adjutant::grid::{Grid, Tile};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct Map {
    pub name: String,
    pub grid: Grid,
}

pub fn maps() -> io::Result<Vec<Map>> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    let folder = env::var_os("ADJUTANT_CORPUS").map_or_else(beside, PathBuf::from).join("movingai");
    let mut paths = Vec::new();
    if folder.is_dir() {
        paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "map"));
    paths.sort();
    if paths.is_empty() {
        eprintln!("No maps in {}, so these are generated.", folder.display());
        return Ok(generated());
    }
    paths.iter().map(|path| read(path)).collect()
}

fn read(path: &Path) -> io::Result<Map> {
    let text = fs::read_to_string(path)?;
    let rows: Vec<&[u8]> =
        text.lines().skip(4).map(str::as_bytes).filter(|row| !row.is_empty()).collect();
    let width = rows.iter().map(|row| row.len()).min().unwrap_or(0);
    let is_open = |tile: Tile| b".GS".contains(&rows[tile.y as usize][tile.x as usize]);
    Ok(Map {
        name: path.file_stem().unwrap_or_default().display().to_string(),
        grid: Grid::new(width as u16, rows.len() as u16, is_open),
    })
}

fn generated() -> Vec<Map> {
    let mut random = Pcg32::seed_from_u64(1);
    let mut scatter = |percent: u32| Grid::new(512, 512, |_| random.next_u32() % 100 >= percent);
    let rooms = |side: i32| {
        let is_wall = |along: i32, across: i32| {
            let door = 1 + (along / side * 5 + across / side * 3) % (side - 1);
            along % side == 0 && across % side != door
        };
        Grid::new(512, 512, |Tile { x, y }| !is_wall(x, y) && !is_wall(y, x))
    };
    let grids = [
        ("rooms of 8", rooms(8)),
        ("rooms of 32", rooms(32)),
        ("10% scattered", scatter(10)),
        ("35% scattered", scatter(35)),
    ];
    grids.map(|(name, grid)| Map { name: name.to_owned(), grid }).into()
}
