//! Runs long work off the UI thread.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::task::Poll;
use std::thread::JoinHandle;
use std::time::Duration;

use adjutant_core::runtime::large_stack;
use adjutant_project::Progress;

pub fn spawn(work: impl FnOnce() + Send + 'static) -> JoinHandle<()> {
    large_stack::thread().spawn(work).expect("the system can start a thread")
}

/// Work that reports its progress, and that is cancelled when this is dropped.
pub struct BackgroundTask<T> {
    pub progress: Arc<Progress>,
    results: Receiver<T>,
}

impl<T: Send + 'static> BackgroundTask<T> {
    pub fn start(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        Self::stream(|progress, results| _ = results.send(work(progress)))
    }

    /// Starts work that sends several results.
    pub fn stream(work: impl FnOnce(&Progress, &Sender<T>) + Send + 'static) -> Self {
        let (sender, results) = mpsc::channel();
        let progress = Arc::<Progress>::default();
        let shared = Arc::clone(&progress);
        progress.begin("Starting", 0);
        spawn(move || work(&shared, &sender));
        Self { progress, results }
    }

    /// Returns the next result, or `None` once the work has ended. A missing result means a panic.
    pub fn poll(&self) -> Poll<Option<T>> {
        self.wait(Duration::ZERO)
    }

    /// Does as [`Self::poll`], but waits up to `limit` for a result.
    pub fn wait(&self, limit: Duration) -> Poll<Option<T>> {
        match self.results.recv_timeout(limit) {
            Err(RecvTimeoutError::Timeout) => Poll::Pending,
            result => Poll::Ready(result.ok()),
        }
    }
}

impl<T> Drop for BackgroundTask<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
