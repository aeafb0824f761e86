//! Times rivals on one piece of work.

use cpu_time::ThreadTime;

/// Lets the sides take turns, and gives the median seconds of each one's turn.
pub fn race<const N: usize>(rounds: usize, sides: [&mut dyn FnMut(); N]) -> [f64; N] {
    take_turns(rounds, sides).map(median)
}

pub fn median(mut turns: Vec<f64>) -> f64 {
    turns.sort_by(f64::total_cmp);
    turns[turns.len() / 2]
}

/// The seconds of each turn of each side.
///
/// The clock is the thread's own: on a busy machine a wall clock would flatter the quickest side,
/// whose turn is the least likely to be interrupted.
pub fn take_turns<const N: usize>(
    rounds: usize,
    mut sides: [&mut dyn FnMut(); N],
) -> [Vec<f64>; N] {
    let mut turns = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (side, turns) in sides.iter_mut().zip(&mut turns) {
            let started = ThreadTime::now();
            side();
            turns.push(started.elapsed().as_secs_f64());
        }
    }
    turns
}
