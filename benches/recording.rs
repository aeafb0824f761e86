//! What recording costs a game of 1,000 units, in time, on disk and in memory.
//!
//! `cargo bench --no-default-features --features world,link --bench recording`

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use adjutant::world::{Ground, GroupOrder, NewActor, World, WorldOptions};
use adjutant::{GroupKind, Location, Order, Pack, Target};
use cpu_time::ThreadTime;

use memory::megabytes;

#[path = "shared/memory.rs"]
mod memory;

const SECONDS: u32 = 60;
const BUDGET_BYTES: usize = 16_000_000;

/// A hundred squads of ten stand as on a chessboard. In a fight, they are too tough to fall.
fn army(pack: &Arc<Pack>, is_fight: bool) -> Result<World, Box<dyn Error>> {
    let mut options = WorldOptions::default();
    options.ground = Ground::Open { width: 100, height: 100 };
    let mut world = World::new(Arc::clone(pack), options)?;
    let teams = ["Blue", "Red"].map(|name| world.add_actor(NewActor::group(GroupKind::Team, name)));
    let (kind, health) = pack.kind("soldier").zip(pack.health_attribute()).ok_or("no soldier")?;
    let command =
        pack.command(if is_fight { "attack_move" } else { "patrol" }).ok_or("no command")?;
    for (column, row) in (0..100_u32).map(|squad| (squad % 10, squad / 10)) {
        let units = Vec::from_iter((0..10).map(|n| {
            let at = Location::new((10 * column + 2 + n % 5).into(), (10 * row + 4 + n / 5).into());
            let mut soldier = NewActor::of_kind(kind, at);
            soldier.attributes.push((health, 1e6));
            let unit = world.add_actor(soldier);
            world.join(unit, teams[usize::from(is_fight && (column + row) % 2 == 1)]);
            unit
        }));
        let goal = Location::new((10 * (column ^ 1) + 5).into(), (10 * row + 5).into());
        world.give([GroupOrder::new(units, Order::new(command, Target::Location(goal)))]);
    }
    Ok(world)
}

/// Returns the processor time of one second, and of its slowest tick.
fn play_second(world: &mut World) -> [Duration; 2] {
    let ticks = Vec::from_iter((0..world.pack().ticks_per_second()).map(|_| {
        let started = ThreadTime::now();
        world.tick();
        world.drain_records().for_each(drop);
        started.elapsed()
    }));
    [ticks.iter().sum(), ticks.into_iter().max().unwrap_or_default()]
}

fn main() -> Result<(), Box<dyn Error>> {
    let (pack, folder) = (Arc::new(Pack::load("assets/skirmish")?), tempfile::tempdir()?);
    let mut world = army(&pack, false)?;
    (0..10).for_each(|_| _ = play_second(&mut world));
    let before = megabytes("VmRSS");
    world.runtime_mut().record_last(Duration::MAX, BUDGET_BYTES);
    (0..3 * SECONDS).for_each(|_| _ = play_second(&mut world));
    let grown = megabytes("VmHWM")
        .zip(before)
        .map_or("not measured".to_owned(), |(now, before)| format!("{:.0} MB", now - before));
    let kept = world.runtime().recording().map_or(0, |it| it.len());
    println!(
        "three minutes in a budget of {} MB: {:.1} MB kept, the process grew by {grown} at most",
        BUDGET_BYTES / 1_000_000,
        kept as f64 / 1e6
    );

    for (name, is_fight) in [("fight", true), ("patrol", false)] {
        let file = folder.path().join(name);
        let mut worlds = [army(&pack, is_fight)?, army(&pack, is_fight)?, army(&pack, is_fight)?];
        worlds[1].runtime_mut().record(&file)?;
        worlds[2].runtime_mut().listen_in(folder.path(), name)?;
        // The runs take turns by the second, so that a change in the machine's load hits all.
        let (mut times, mut slowest) = ([Duration::ZERO; 3], [Duration::ZERO; 3]);
        for turn in (0..SECONDS as usize).flat_map(|second| (0..3).map(move |it| (second + it) % 3))
        {
            let [total, longest] = play_second(&mut worlds[turn]);
            times[turn] += total;
            slowest[turn] = slowest[turn].max(longest);
        }
        assert_eq!(worlds[0].state_hash(), worlds[1].state_hash(), "recording changed the run");
        println!(
            "a {name} of 1,000: recorded vs plain {:.3}x, listening vs plain {:.3}x; {:.1} MB a minute; a tick takes {:.1} ms, the slowest {:.0} ms vs {:.0} ms",
            times[1].div_duration_f64(times[0]),
            times[2].div_duration_f64(times[0]),
            file.metadata()?.len() as f64 / 1e6,
            times[0].as_secs_f64() * 1e3 / f64::from(SECONDS * pack.ticks_per_second()),
            slowest[1].as_secs_f64() * 1e3,
            slowest[0].as_secs_f64() * 1e3,
        );
    }
    Ok(())
}
