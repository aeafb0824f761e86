//! Times rivals on one piece of work.

use cpu_time::ThreadTime;

/// Lets the sides take turns, and gives the median seconds of each one's turn.
///
/// The clock is the thread's own: on a busy machine a wall clock would flatter the quickest side,
/// whose turn is the least likely to be interrupted.
pub fn race<const N: usize>(rounds: usize, mut sides: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut turns = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (side, turns) in sides.iter_mut().zip(&mut turns) {
            let started = ThreadTime::now();
            side();
            turns.push(started.elapsed());
        }
    }
    turns.map(|mut turns| {
        turns.sort();
        turns[rounds / 2].as_secs_f64()
    })
}
