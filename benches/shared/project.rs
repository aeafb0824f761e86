//! Entry points for the benchmarks, for work that no subcommand reaches.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use adjutant::samples;
use adjutant_core::colony::Record;
use adjutant_core::runtime::Tick;
use adjutant_project::{Checked, Folder, Progress, Project, check, export};
use adjutant_sandbox::history::{DEFAULT_BUDGET_BYTES, History};
use adjutant_sandbox::{Sandbox, Setup};

/// A project that has been read from its folder.
pub struct OpenedProject(Folder);

/// A project that has been checked, and has no errors.
pub struct CheckedProject {
    project: Project,
    checked: Checked,
}

impl OpenedProject {
    /// Writes a copy of a sample, for a benchmark to add files to.
    pub fn create(root: &Path, sample: &str) -> Result<Self, Box<dyn Error>> {
        Ok(Self(Folder::create(root, &samples::load(sample))?))
    }

    /// Reads every file.
    pub fn open(root: &Path) -> Result<Self, Box<dyn Error>> {
        Ok(Self(Folder::open(root)?))
    }

    /// Fails with the first problem, even a warning.
    pub fn check(&self) -> Result<CheckedProject, Box<dyn Error>> {
        let (project, checked) = (self.0.project().clone(), check(self.0.project(), None));
        match checked.problems.first() {
            Some(problem) => Err(format!("{problem:?}").into()),
            None => Ok(CheckedProject { project, checked }),
        }
    }
}

impl CheckedProject {
    /// Exports the pack, and returns the number of files written.
    pub fn export(&self, out: &Path) -> Result<usize, Box<dyn Error>> {
        Ok(export(&self.project, &self.checked, None, out, &Progress::default())?.files)
    }

    /// Starts a scenario without recording a history.
    pub fn start(&self, scenario: &str) -> Recording {
        let (project, pack) = (self.project.clone(), Arc::clone(&self.checked.pack));
        let sandbox = Setup { project, pack, scenario: scenario.into(), seed: None }.start();
        Recording { sandbox, history: None }
    }
}

/// A scenario, played as the editor plays it.
pub struct Recording {
    sandbox: Sandbox,
    history: Option<History>,
}

impl Recording {
    /// The memory limit of a history.
    pub const BUDGET_BYTES: usize = DEFAULT_BUDGET_BYTES;

    /// Starts a sample's scenario. Without a history, its records are discarded.
    pub fn start(sample: &str, scenario: &str, has_history: bool) -> Self {
        let project = samples::load(sample);
        let pack = check(&project, None).pack;
        let mut sandbox = Setup { project, pack, scenario: scenario.into(), seed: None }.start();
        Self {
            history: has_history.then(|| History::new(&mut sandbox, DEFAULT_BUDGET_BYTES)),
            sandbox,
        }
    }

    /// Plays for `seconds`, and returns the tick reached.
    pub fn play(&mut self, seconds: f64) -> Tick {
        self.play_observed(seconds, |_| ())
    }

    /// Like [`Self::play`], but passes each record to `observe` if there is no history.
    pub fn play_observed(&mut self, seconds: f64, mut observe: impl FnMut(&Record)) -> Tick {
        for _ in 0..self.sandbox.pack().ticks(seconds).0 {
            match &mut self.history {
                Some(history) => history.step(&mut self.sandbox),
                None => {
                    self.sandbox.step();
                    self.sandbox.take_records().iter().for_each(&mut observe);
                }
            }
        }
        self.sandbox.now()
    }

    /// Jumps to a tick in the history.
    pub fn seek(&mut self, tick: Tick) {
        self.history.iter_mut().for_each(|history| history.seek(&mut self.sandbox, tick));
    }

    /// Returns the history's own estimate of its size.
    pub fn history_bytes(&self) -> usize {
        self.history.as_ref().map_or(0, |it| it.view().bytes())
    }

    /// Returns the hash of the whole simulation state.
    pub fn hash(&self) -> u64 {
        self.sandbox.hash()
    }
}
