//! Threads with room for work that recurses as deep as a tree is, which a usual stack cannot hold.

use std::thread::Builder;

/// Unoptimized, `ron` takes tens of kilobytes for each level. Only what is touched is ever mapped.
pub const BYTES: usize = 64 << 20;

pub fn thread() -> Builder {
    Builder::new().stack_size(BYTES)
}

/// Waits for `work`. It gives `None` on a platform that has no threads.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    std::thread::scope(|scope| {
        let finished = thread().spawn_scoped(scope, work).ok()?.join();
        Some(finished.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
