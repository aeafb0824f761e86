//! The colony sample's rules, with ten times the workers, the tasks and the area.

use std::fmt::Write;

use adjutant::colony::{ClaimChange, Record};

use crate::Outcome;
use crate::land::Land;
use crate::memory::megabytes;
use crate::play::{Case, Length, compare};

const GAME_SECONDS: usize = 120;
/// The map is a lattice of rooms this wide, with a doorway in each wall.
const ROOM: usize = 32;
const TERRAIN: &str = r#"{"r": (wall: true, kind: "rock"), "~": (cost: 3)}"#;
const SIZES: [Size; 2] = [
    Size { workers: 50, tasks: 1_000, side: 160 },
    Size { workers: 500, tasks: 10_000, side: 512 },
];

struct Size {
    workers: usize,
    tasks: usize,
    side: usize,
}

pub fn measure() -> Outcome<()> {
    let is_done = |record: &Record| matches!(record, Record::Board(event) if event.change == ClaimChange::Completed);
    for scheme in ["AtPickup", "PerSource"] {
        let [small, large] = SIZES.each_ref().map(|size| {
            let mut land = Land::new(size.side, tile);
            let scenario = scenario(size, scheme, &mut land)?;
            Case::new("colony", &land.map(TERRAIN), &scenario, size.workers)
        });
        let what = format!("500 workers vs 50, {scheme}");
        for each in compare(
            &what,
            [small?, large?],
            Length { seconds: GAME_SECONDS, turn_seconds: 5 },
            ("tasks done", is_done),
        ) {
            assert!(each >= 10.0, "a worker did only {each} tasks");
        }
    }
    megabytes("VmHWM").inspect(|peak| println!("peak memory, with both colonies: {peak:.0} MB"));
    Ok(())
}

fn tile(x: usize, y: usize) -> u8 {
    let is_wall = |along: usize, across: usize| {
        along.is_multiple_of(ROOM) && !(14..18).contains(&(across % ROOM))
    };
    match (x % ROOM, y % ROOM) {
        _ if is_wall(x, y) || is_wall(y, x) => b'#',
        (6..12, 6..12) => b'~',
        _ => b'.',
    }
}

/// Seven in ten tasks are mining, two sweeping, and one building or its supply. New rock is marked
/// as fast as tasks are done, so the board stays full.
fn scenario(size: &Size, scheme: &str, land: &mut Land) -> Outcome<String> {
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
        land.set((x, y), b'r');
        writeln!(script, r#"({second}, Designate(task: "mine", at: ({x}, {y}))),"#)?;
    }
    Ok(format!(
        r#"Scenario(map: "large", seconds: {GAME_SECONDS}, supply: {scheme}, actors: [{actors}], script: [{script}])"#
    ))
}
