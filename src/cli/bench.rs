//! What the benchmarks time, and cannot reach through a subcommand.

use crate::project::{check, samples};
use crate::runtime::Tick;
use crate::sandbox::history::{DEFAULT_BUDGET_BYTES, History};
use crate::sandbox::{Sandbox, Setup};

/// A scenario of a sample, played as the editor plays it.
pub struct Recording {
    sandbox: Sandbox,
    history: Option<History>,
}

impl Recording {
    /// The most that a history may take.
    pub const BUDGET_BYTES: usize = DEFAULT_BUDGET_BYTES;

    /// With a history, or with its records thrown away.
    pub fn start(sample: &str, scenario: &str, has_history: bool) -> Self {
        let project = samples::load(sample);
        let pack = check(&project, None).pack;
        let mut sandbox = Setup { project, pack, scenario: scenario.into(), seed: None }.start();
        Self {
            history: has_history.then(|| History::new(&mut sandbox, DEFAULT_BUDGET_BYTES)),
            sandbox,
        }
    }

    /// Plays on, and gives the moment that it comes to.
    pub fn play(&mut self, seconds: f64) -> Tick {
        for _ in 0..self.sandbox.pack().ticks(seconds).0 {
            match &mut self.history {
                Some(history) => history.step(&mut self.sandbox),
                None => {
                    self.sandbox.step();
                    self.sandbox.take_records();
                }
            }
        }
        self.sandbox.now()
    }

    /// Goes to a moment.
    pub fn seek(&mut self, moment: Tick) {
        self.history.iter_mut().for_each(|history| history.seek(&mut self.sandbox, moment));
    }

    /// The history's own estimate of its size.
    pub fn bytes(&self) -> usize {
        self.history.as_ref().map_or(0, History::bytes)
    }

    /// Of the whole state.
    pub fn hash(&self) -> u64 {
        self.sandbox.hash()
    }
}
