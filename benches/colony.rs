//! How many times faster than real time `adjutant run` plays a large colony, and in how much
//! memory. The time includes loading and checking the project.
//!
//! `cargo bench --no-default-features --features cli --bench colony`

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

const ADJUTANT: &str = env!("CARGO_BIN_EXE_adjutant");
const GAME_SECONDS: usize = 120;
/// The map is a lattice of rooms this wide, with a doorway in each wall.
const ROOM: usize = 32;

struct Size {
    workers: usize,
    tasks: usize,
    side: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let sizes = [
        Size { workers: 50, tasks: 1_000, side: 160 },
        Size { workers: 500, tasks: 10_000, side: 512 },
    ];
    for size in &sizes {
        for scheme in ["AtPickup", "PerSource"] {
            let folder = tempfile::tempdir()?;
            let project = folder.path().join("colony");
            set_up(&project, size, scheme)?;
            let Size { workers, tasks, side } = size;
            println!(
                "{workers} workers, {tasks} tasks, {side}×{side}, {scheme}: {}",
                run(&project)?
            );
        }
    }
    Ok(())
}

/// The colony sample's own rules, on a large map.
fn set_up(project: &Path, size: &Size, scheme: &str) -> Result<(), Box<dyn Error>> {
    let made =
        Command::new(ADJUTANT).arg("new").arg(project).args(["--from", "colony"]).output()?;
    assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    let settings = fs::read_to_string(project.join("project.ron"))?;
    assert!(settings.contains("colony: ("), "the sample has no colony settings to add to");
    let settings = settings.replace("colony: (", &format!("colony: (supply: {scheme}, "));
    fs::write(project.join("project.ron"), settings)?;

    let mut land = Land::new(size.side);
    fs::write(project.join("scenarios/large.ron"), scenario(size, &mut land)?)?;
    let rows: Vec<_> = land.rows.iter().map(|row| String::from_utf8_lossy(row)).collect();
    let terrain = r#"{"r": (wall: true, kind: "rock"), "~": (cost: 3)}"#;
    Ok(fs::write(
        project.join("maps/large.ron"),
        format!("Map(rows: {rows:?}, terrain: {terrain})"),
    )?)
}

/// Seven in ten tasks are mining, two sweeping, and one building or its supply. New rock is marked
/// as fast as tasks are done, so the board stays full.
fn scenario(size: &Size, land: &mut Land) -> Result<String, std::fmt::Error> {
    let (mut actors, mut script) = (String::new(), String::new());
    let rooms = (size.side / ROOM).pow(2);
    let kinds = [
        ("worker", size.workers),
        ("vent", rooms),
        ("meal", rooms),
        ("shelf", 3 * rooms),
        ("stone", size.tasks / 5),
        ("wall_plan", size.tasks / 20),
    ];
    for (kind, count) in kinds {
        for number in 0..count {
            let ((x, y), name) = (land.free_tile(), format!("{kind} {number}"));
            let more = match kind {
                "worker" => {
                    let (hunger, oxygen) = (land.below(70), 30 + land.below(70));
                    format!(r#"attributes: {{"hunger": {hunger}, "oxygen": {oxygen}}}"#)
                }
                "meal" => "count: 10".to_owned(),
                "stone" => format!("count: 4, weight: {}", 1 + land.below(9)),
                "wall_plan" => format!("weight: {}", 1 + land.below(9)),
                _ => String::new(),
            };
            writeln!(actors, r#"(name: "{name}", kind: "{kind}", at: ({x}, {y}), {more}),"#)?;
            if kind == "stone" {
                writeln!(script, r#"(0, Post(task: "sweep", object: "{name}")),"#)?;
            }
        }
    }
    let later = (1..GAME_SECONDS).flat_map(|second| std::iter::repeat_n(second, size.workers / 10));
    for second in std::iter::repeat_n(0, size.tasks * 7 / 10).chain(later) {
        let (x, y) = land.free_tile();
        land.rows[y][x] = b'r';
        writeln!(script, r#"({second}, Designate(task: "mine", at: ({x}, {y}))),"#)?;
    }
    Ok(format!(
        r#"Scenario(map: "large", seconds: {GAME_SECONDS}, actors: [{actors}], script: [{script}])"#
    ))
}

struct Land {
    rows: Vec<Vec<u8>>,
    is_taken: Vec<bool>,
    random: Pcg32,
}

impl Land {
    fn new(side: usize) -> Self {
        let is_wall = |along: usize, across: usize| {
            along.is_multiple_of(ROOM) && !(14..18).contains(&(across % ROOM))
        };
        let tile = |x: usize, y: usize| match (x % ROOM, y % ROOM) {
            _ if is_wall(x, y) || is_wall(y, x) => b'#',
            (6..12, 6..12) => b'~',
            _ => b'.',
        };
        let rows = (0..side).map(|y| (0..side).map(|x| tile(x, y)).collect()).collect();
        Self { rows, is_taken: vec![false; side * side], random: Pcg32::seed_from_u64(1) }
    }

    fn below(&mut self, end: usize) -> usize {
        self.random.next_u32() as usize % end
    }

    fn free_tile(&mut self) -> (usize, usize) {
        let side = self.rows.len();
        loop {
            let (x, y) = (self.below(side), self.below(side));
            if self.rows[y][x] == b'.' && !std::mem::replace(&mut self.is_taken[y * side + x], true)
            {
                return (x, y);
            }
        }
    }
}

fn run(project: &Path) -> Result<String, Box<dyn Error>> {
    let started = Instant::now();
    let mut child = Command::new(ADJUTANT)
        .arg("run")
        .arg(project)
        .arg("large")
        .stdout(Stdio::piped())
        .spawn()?;
    let mut peak = None;
    while child.try_wait()?.is_none() {
        peak = peak_megabytes(child.id()).or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    let ratio = GAME_SECONDS as f64 / started.elapsed().as_secs_f64();
    let output = child.wait_with_output()?;
    assert!(output.status.success(), "the run failed");

    let summary = String::from_utf8(output.stdout)?;
    let work = summary
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("tasks") || line.starts_with("floods"));
    let memory = peak.map_or("memory not measured".to_owned(), |peak| format!("{peak} MB"));
    Ok(format!("{ratio:.1}x real time, {memory}\n    {}", work.collect::<Vec<_>>().join("; ")))
}

/// The most that a process has had resident, where the system tells.
fn peak_megabytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024 / 1_000_000)
}
