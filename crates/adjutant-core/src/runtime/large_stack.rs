//! Threads with a large stack, for work that recurses as deep as a tree is.

use std::thread::Builder;

/// In a debug build, `ron` uses tens of kilobytes per level. Only touched pages are mapped.
pub const STACK_BYTES: usize = 64 << 20;

pub fn thread() -> Builder {
    Builder::new().stack_size(STACK_BYTES)
}

/// Runs `work` on such a thread and waits. Returns `None` on a platform without threads.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    std::thread::scope(|scope| {
        let finished = thread().spawn_scoped(scope, work).ok()?.join();
        Some(finished.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
