//! Many units that tick one behavior tree of 30 nodes.

use adjutant::Pack;

use crate::bonsai::Bonsai;
use crate::game::Game;
use crate::race::race;
use crate::sentry::Sentry;

const UNITS: u64 = 10_000;
/// A turn is this many ticks of every unit.
const TICKS: u64 = 40;
const ROUNDS: usize = 15;

pub fn compare(pack: Pack) {
    let sentries: Vec<Sentry> = (0..UNITS).map(Sentry::new).collect();
    let (mut game, mut bonsai) = (Game::new(pack, &sentries), Bonsai::new(&sentries));
    let seconds = race(
        ROUNDS,
        [&mut || (0..TICKS).for_each(|_| game.tick()), &mut || {
            (0..TICKS).for_each(|_| bonsai.tick())
        }],
    );

    // Each deed that ends rolls the sentry's dice, so one leaf out of turn would show.
    assert!(game.sentries().eq(bonsai.sentries()), "the two trees did different things");
    let has_done_it_all = |sentry: &Sentry| !sentry.tally.contains(&0);
    assert!(game.sentries().any(has_done_it_all), "part of the tree never ran");

    let [ours, theirs] = seconds.map(|seconds| seconds * 1e9 / (UNITS * TICKS) as f64);
    eprintln!("Nanoseconds for a unit's tick: adjutant {ours:.0}, bonsai-bt {theirs:.0}");
    println!("behavior tree vs bonsai-bt: {:.2}x", theirs / ours);
}
