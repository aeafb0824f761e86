//! Progress reporting for long jobs, and cancellation from another thread.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Error;

#[derive(Debug, Default)]
pub struct Progress(Mutex<Status>);

#[derive(Clone, Copy, Debug, Default)]
pub struct Status {
    /// What is being done, such as "Reading files".
    pub phase: &'static str,
    /// Work that repeats until it finds something counts its rounds from 1.
    pub round: usize,
    pub done: usize,
    pub total: usize,
    pub is_cancelled: bool,
}

impl Progress {
    pub fn status(&self) -> Status {
        *self.lock()
    }

    /// The work ends with [`Error::Cancelled`] at its next step, having changed nothing.
    pub fn cancel(&self) {
        self.lock().is_cancelled = true;
    }

    pub fn begin(&self, phase: &'static str, total: usize) {
        let mut status = self.lock();
        (status.phase, status.done, status.total) = (phase, 0, total);
    }

    pub fn next_round(&self) {
        self.lock().round += 1;
    }

    pub fn step(&self) -> Result<(), Error> {
        let mut status = self.lock();
        status.done += 1;
        if status.is_cancelled { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn lock(&self) -> MutexGuard<'_, Status> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
